//! Shaders with their tokens edited, through the minifier as the command line runs it.

#![no_main]

use chamfer::project::{Project, Settings};
use chamfer::{Code, Compiler, Diagnostic};
use chamfer_fuzz::{Case, mutate_tokens};
use std::collections::BTreeMap;
use std::path::PathBuf;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let case = Case::parse(text);
    let mut compiler = Compiler::new(case.spec);
    for &(stage, source) in &case.shaders {
        let path = PathBuf::from(format!("/project/a.{}", stage.suffix()));
        let files = BTreeMap::from([(path.clone(), source.to_owned())]);
        let mut settings = Settings::default();
        (settings.spec, settings.preludes) = (Some(case.spec), Some(Vec::new()));
        let project = Project::new(&files, settings);
        for units in project.plan(&[path], &mut compiler).programs {
            for mut input in project.prepare(&units, None).unwrap_or_default() {
                input.is_for_output = true;
                let was_valid = input.compile(&mut compiler, Compiler::check_in).is_valid();
                let Ok(minified) = chamfer::minify::shader(&project, &input, &mut compiler) else { continue };
                let again = input.compile(&mut compiler, |compiler, stage, _, surroundings| {
                    compiler.check_in(stage, &minified.text, surroundings)
                });
                let is_past_a_limit = |it: &Diagnostic| it.code == Code::LimitExceeded;
                let holds = !was_valid || again.is_valid() || again.diagnostics().iter().any(is_past_a_limit);
                assert!(holds, "{}\n{}", again.info_log(), minified.text);
            }
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_tokens(buffer, size, most, seed)
});
