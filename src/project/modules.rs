//! SPIR-V modules among a project's files. Each entry point stands as the Vulkan GLSL that it is read as.

use super::Project;
use super::coverage::{Coverage, Covered, Inferred};
use super::files::{SourceFile, folder_of};
use super::finding::Problem;
use super::input::Input;
use super::outcome::merge_repeats;
use super::pairing::{Candidate, pair};
use super::placing::findings;
use super::report::Report;
use super::role::{Role, Subject};
use super::settings::Settings;
use super::unit::Unit;
use crate::compiler::Compiler;
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::{Spec, Stage};
use crate::read::Reading;
use crate::shader::Shader;
use hashbrown::HashMap;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One entry point of a SPIR-V module, for [`Project::read_modules`].
#[derive(Clone, Debug)]
pub struct ModuleEntry {
    /// Where the module lies, which gives its `chamfer.toml` and its partners.
    pub path: PathBuf,
    /// The module.
    pub bytes: Arc<[u8]>,
    /// Which entry point it is, and how it is read.
    pub reading: Reading,
}

impl<'a> Project<'a> {
    /// Reads entry points of modules, and groups them into programs as [`plan`](Self::plan) groups sources. Each comes
    /// with an input whose text is its Vulkan GLSL. `configure` may change the configuration of each module, which it is
    /// given with its path, so that the shader is checked for its target.
    ///
    /// # Errors
    ///
    /// If `chamfer.toml` cannot be read, or `configure` gives a reason.
    pub fn read_modules(
        &'a self,
        entries: &[ModuleEntry],
        compiler: &mut Compiler,
        configure: &dyn Fn(&Path, &mut Config) -> Result<(), String>,
    ) -> Result<Vec<Vec<(Input<'a>, Shader)>>, Box<Problem>> {
        let (mut read, mut candidates) = (HashMap::new(), Vec::new());
        for entry in entries {
            let (input, shader) = self.read_module(entry, compiler, configure)?;
            let may_link =
                shader.is_valid() && input.stage != Stage::Compute && input.subject.settings.link != Some(false);
            candidates.push(Candidate { unit: input.unit.clone(), stage: input.stage, may_link });
            read.insert(Arc::as_ptr(&input.unit), (input, shader));
        }
        let take = |units: Vec<Arc<Unit>>| units.iter().filter_map(|unit| read.remove(&Arc::as_ptr(unit))).collect();
        Ok(pair(&candidates, self.pairing).into_iter().map(take).collect())
    }

    /// Checks and links entry points of modules, and adds them to a report. No lint runs on text that nobody wrote.
    pub fn check_modules(&'a self, entries: &[ModuleEntry], compiler: &mut Compiler, report: &mut Report) {
        let programs = self.read_modules(entries, compiler, &|_, _| Ok(())).unwrap_or_else(|problem| {
            report.problems.push(*problem);
            Vec::new()
        });
        for stages in &programs {
            let compiled: Vec<(&Input, &Shader)> = stages.iter().map(|(input, shader)| (input, shader)).collect();
            for &(input, shader) in &compiled {
                report.findings.extend(findings(&[(input, shader)], shader.diagnostics()));
                let (place, inferred) = (input.unit.start(), Inferred::default());
                report.covered.push(Covered { place, coverage: Coverage::Full, inferred });
            }
            report.shaders += stages.len();
            if stages.len() > 1 {
                compiler.config_mut().clone_from(&compiled[0].0.config);
                let program = compiler.link(&Vec::from_iter(compiled.iter().map(|&(_, shader)| shader)));
                let is_sure = |it: &&Diagnostic| {
                    !matches!(it.code, Code::MissingOutput | Code::VaryingMismatch)
                        || !may_lack_a_stage(stages, &programs)
                };
                let sure: Vec<_> = program.diagnostics().iter().filter(is_sure).cloned().collect();
                report.findings.extend(findings(&compiled, &sure));
                report.programs += 1;
            }
        }
        report.covered.sort_by(|first, second| first.place.file.path().cmp(second.place.file.path()));
        merge_repeats(&mut report.findings);
    }

    fn read_module(
        &'a self,
        entry: &ModuleEntry,
        compiler: &mut Compiler,
        configure: &dyn Fn(&Path, &mut Config) -> Result<(), String>,
    ) -> Result<(Input<'a>, Shader), Box<Problem>> {
        let ModuleEntry { path, bytes, reading } = entry;
        let settings = self.settings_for_module(path)?;
        *compiler.config_mut() = settings.config(Spec::Vulkan).map_err(|message| Problem::new(path, message))?;
        configure(path, compiler.config_mut()).map_err(|message| Problem::new(path, message))?;
        let shader = compiler.read_spirv(bytes, reading);
        let is_unread = shader.diagnostics().iter().any(|it| it.code == Code::UnreadableModule);
        let text = shader.file_text(0).filter(|_| !is_unread).unwrap_or_default();
        let unit = Unit::of_module(&SourceFile::new(path, text), reading.entry_point.as_deref().unwrap_or("main"));
        let (reach, role) = (self.reach(&unit, &settings), Role::Shader(shader.stage()));
        let subject = Arc::new(Subject { unit, settings: Cow::Owned(settings), reach, role, is_stage_inferred: false });
        let mut input = self.input(&subject, self.plain_reading(&subject), None)?;
        input.config.clone_from(compiler.config());
        Ok((input, shader))
    }

    /// What concerns source text was settled when the module was made.
    fn settings_for_module(&self, path: &Path) -> Result<Settings, Box<Problem>> {
        Ok(Settings {
            spec: Some(Spec::Vulkan),
            version: None,
            defines: Vec::new(),
            preludes: Some(Vec::new()),
            variants: None,
            ..self.settings_for(path)?.into_owned()
        })
    }
}

/// Whether a module that stands alone beside a pair may belong between the two.
fn may_lack_a_stage(stages: &[(Input, Shader)], programs: &[Vec<(Input, Shader)>]) -> bool {
    let [_, (fragment, _)] = stages else { return false };
    programs.iter().filter(|other| other.len() == 1).flatten().any(|(input, _)| {
        matches!(input.stage, Stage::Geometry | Stage::TessEvaluation)
            && folder_of(input.unit.path()) == folder_of(fragment.unit.path())
    })
}
