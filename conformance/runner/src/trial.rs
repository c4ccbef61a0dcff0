//! Takes one case through its verdict, and through each output to a driver and its judge.

use crate::case::{Case, Executable};
use crate::driver::{Api, Code, Drivers, hlsl, wgsl};
use crate::judge::Judge;
use crate::output::{self, OptionSet, Output};
use crate::report::{Finding, Outcome};
use crate::scene::Pixels;
use anyhow::{Context, Result, ensure};
use chamfer::{Compiler, Resources, Shader, Spec, Target, TranslateError, Translation, Version};

/// The name of the one trial that draws nothing.
pub const VERDICT: &str = "verdict";

pub struct Trials {
    compiler: Compiler,
    drivers: Drivers,
    glslang: hlsl::Glslang,
    outputs: Vec<Output>,
    option_sets: Vec<OptionSet>,
    /// What draws the untranslated text.
    source_api: Api,
    shows_code: bool,
    /// What the current case has drawn. Options often change nothing, and the driver's compiler is what takes time.
    drawn: Vec<(Api, Code, Vec<Pixels>)>,
}

impl Trials {
    pub fn new(outputs: Vec<Output>, option_sets: Vec<OptionSet>, source_api: Api, shows_code: bool) -> Result<Trials> {
        let for_source = outputs.first().map(|_| Output::Source);
        let drivers = Drivers::open(outputs.iter().copied().chain(for_source).map(|it| it.api(source_api)))?;
        Ok(Trials {
            compiler: Compiler::new(Spec::WebGl),
            drivers,
            glslang: hlsl::Glslang::default(),
            outputs,
            option_sets,
            source_api,
            shows_code,
            drawn: Vec::new(),
        })
    }

    pub fn run(&mut self, case: &Case, mut report: impl FnMut(Finding)) {
        let verdict = self.check_verdict(case);
        let executable = case.executable.as_ref().filter(|_| verdict.is_ok());
        report(Finding { trial: VERDICT.to_owned(), outcome: outcome_of(verdict) });
        let Some(executable) = executable else { return };
        self.drawn.clear();
        let is_es100 = chamfer::declared_version(&case.shaders[0].source).is_none_or(|it| it == Version::Es100);
        for output in self.outputs.clone() {
            if executable.leaves_out.contains(&output) || output == Output::Essl300 && !is_es100 {
                continue;
            }
            for options in self.option_sets.clone() {
                let trial = format!("{}, {}", output::name(output), output::name(options));
                report(Finding { trial, outcome: self.try_output(case, executable, output, options) });
            }
        }
    }

    fn check(&mut self, case: &Case, output: Output, options: OptionSet) -> Result<Vec<Shader>> {
        let config = self.compiler.config_mut();
        *config = case.settings.config(options.options())?;
        config.target = output.target();
        Ok(case.shaders.iter().map(|shader| self.compiler.check(shader.stage, &shader.source)).collect())
    }

    fn check_verdict(&mut self, case: &Case) -> Result<()> {
        let shaders = self.check(case, Output::Essl, OptionSet::Default)?;
        let compiles: Vec<_> = shaders.iter().map(Shader::is_valid).collect();
        let mut log: String = shaders.iter().map(Shader::info_log).collect();
        let links = (case.link && !compiles.contains(&false)).then(|| {
            let program = self.compiler.link(&Vec::from_iter(&shaders));
            log += &program.info_log();
            program.is_valid()
        });
        let expected = &case.expect;
        ensure!(expected.is_met(&compiles, links), "expected {expected}, but compiles: {compiles:?}\n{}", log.trim());
        Ok(())
    }

    fn try_output(&mut self, case: &Case, executable: &Executable, output: Output, options: OptionSet) -> Outcome {
        match self.examine(case, executable, output, options) {
            Err(error) if error.is::<TranslateError>() => {
                let mut refusals = error.downcast_ref().into_iter().flat_map(TranslateError::diagnostics);
                let lacks_feature = refusals.all(|refusal| refusal.code == chamfer::Code::TargetLacksFeature);
                // Every output holds a generated program.
                let is_generated = matches!(executable.judge, Judge::LikeSource);
                if lacks_feature && output.may_refuse() && !is_generated {
                    Outcome::NotHeld
                } else {
                    outcome_of(Err(error))
                }
            }
            // Our own cases get no such excuse: some are about what only the translation promises.
            Err(error)
                if matches!(executable.judge, Judge::White)
                    && self.examine(case, executable, Output::Source, OptionSet::Default).is_err() =>
            {
                Outcome::SourceWrongToo(format!("{error:#}"))
            }
            result => outcome_of(result),
        }
    }

    fn examine(&mut self, case: &Case, executable: &Executable, output: Output, options: OptionSet) -> Result<()> {
        let source = match executable.judge {
            Judge::LikeSource => {
                self.draw(case, executable, Output::Source, OptionSet::Default).context("the source")?
            }
            _ => Vec::new(),
        };
        executable.judge.examine(&self.draw(case, executable, output, options)?, &source)
    }

    /// The minifier adds no safety, which many cases rely on. So it gets ESSL that has it.
    fn minify(&self, stages: &[Translation]) -> Result<Vec<Translation>> {
        let mut config = self.compiler.config().clone();
        config.target = Target::Minified;
        // An option may have raised the version, or asked for an extension and more outputs.
        config.spec = Spec::Gles32;
        config.resources = Resources::ordinary(config.spec);
        let mut compiler = Compiler::new(config);
        let minify = |stage: &Translation| Ok(compiler.compile(stage.stage(), stage.text().unwrap_or_default())?);
        stages.iter().map(minify).collect()
    }

    fn draw(
        &mut self,
        case: &Case,
        executable: &Executable,
        output: Output,
        options: OptionSet,
    ) -> Result<Vec<Pixels>> {
        let shaders = self.check(case, output, options)?;
        let program = self.compiler.link(&Vec::from_iter(&shaders));
        let code = match output {
            Output::Source => Code::Source(case.shaders.iter().map(|it| (it.stage, it.source.clone())).collect()),
            Output::Minified => {
                let safe = self.compiler.translate_program(&program)?;
                Code::of(self.minify(&safe)?)
            }
            Output::Wgsl => wgsl::compile(&self.compiler.translate_program(&program)?, self.compiler.config())?,
            Output::Hlsl => self.glslang.compile(&self.compiler.translate_program(&program)?)?,
            Output::Msl => Code::of_metal(&self.compiler.translate_program(&program)?)?,
            _ => Code::of(self.compiler.translate_program(&program)?),
        };
        let api = output.api(self.source_api);
        if let Some((.., frames)) = self.drawn.iter().find(|drawn| drawn.0 == api && drawn.1 == code) {
            return Ok(frames.clone());
        }
        if self.shows_code {
            code.texts().iter().for_each(|(_, text)| eprintln!("// {}: {}\n{text}", case.id, output::name(output)));
        }
        let frames = self.drivers.draw(api, &self.compiler, &program, &code, &executable.scene)?;
        self.drawn.push((api, code, frames.clone()));
        Ok(frames)
    }
}

fn outcome_of(result: Result<()>) -> Outcome {
    result.map_or_else(|error| Outcome::Wrong(format!("{error:#}")), |()| Outcome::Right)
}
