//! Whether a shader is OpenGL's or Vulkan's, where a survey of its words and of its project does not tell.
//!
//! If it suits both, a check need not know. A translation must: OpenGL's depth would be remapped, and its bindings moved.

use super::Project;
use super::finding::Problem;
use super::input::Input;
use super::reading::{Api, Reading, Trial};
use super::role::Subject;
use super::unit::Unit;
use crate::compiler::Compiler;
use crate::config::Config;
use crate::lang::{Spec, Version};
use std::path::Path;
use std::sync::Arc;

impl<'a> Project<'a> {
    /// As [`prepare`](Self::prepare), for a target that is not OpenGL's. From GLSL 4.50 on, a program that is valid for
    /// Vulkan is then taken for Vulkan's, unless its settings or its project say otherwise. `configure` may change the
    /// configuration in which that is tried, which it is given with the shader's path.
    ///
    /// # Errors
    ///
    /// As for `prepare`, or if `configure` gives a reason.
    pub fn prepare_preferring_vulkan(
        &'a self,
        units: &[Arc<Unit>],
        variant: Option<&str>,
        compiler: &mut Compiler,
        configure: &dyn Fn(&Path, &mut Config) -> Result<(), String>,
    ) -> Result<Vec<Input<'a>>, Box<Problem>> {
        let inputs = self.prepare(units, variant)?;
        if !inputs.iter().all(|input| self.may_be_for_vulkan(&input.subject, &input.reading)) {
            return Ok(inputs);
        }
        let mut for_vulkan = Vec::new();
        for Input { subject, reading, unit, .. } in &inputs {
            let read = || self.input(subject, Reading { api: Api::Vulkan, ..reading.clone() }, variant);
            if !self.habits(unit.path()).is_only_for_vulkan() {
                let mut trial = read()?;
                configure(unit.path(), &mut trial.config).map_err(|message| Problem::new(unit.path(), message))?;
                if !trial.compile(compiler, Compiler::check_in).is_valid() {
                    return Ok(inputs);
                }
            }
            for_vulkan.push(read()?);
        }
        Ok(for_vulkan)
    }

    /// A trial, or the same as Vulkan's if that has less to report. So every word that only Vulkan has is a sign of it.
    pub(super) fn or_for_vulkan(
        &'a self,
        plain: Trial<'a>,
        variant: Option<&str>,
        compiler: &mut Compiler,
    ) -> Result<Trial<'a>, Box<Problem>> {
        let Input { subject, reading, .. } = &plain.input;
        if plain.shader.diagnostics().is_empty() || !self.may_be_for_vulkan(subject, reading) {
            return Ok(plain);
        }
        let for_vulkan = self.trial(subject, Reading { api: Api::Vulkan, ..reading.clone() }, variant, compiler)?;
        let reports = |trial: &Trial| (trial.errors().count(), trial.shader.diagnostics().len());
        Ok(if reports(&for_vulkan) < reports(&plain) { for_vulkan } else { plain })
    }

    /// The plain reading, for which nothing is compiled unless it may be Vulkan's all the same.
    pub(super) fn plain_or_vulkan_reading(
        &'a self,
        subject: &Arc<Subject<'a>>,
        variant: Option<&str>,
    ) -> Result<Reading, Box<Problem>> {
        let reading = self.plain_reading(subject);
        if subject.is_part() || !self.may_be_for_vulkan(subject, &reading) {
            return Ok(reading);
        }
        let compiler = &mut Compiler::new(Spec::Gl);
        let plain = self.trial(subject, reading, variant, compiler)?;
        Ok(self.or_for_vulkan(plain, variant, compiler)?.input.reading)
    }

    fn may_be_for_vulkan(&self, subject: &Subject, reading: &Reading) -> bool {
        cfg!(feature = "vulkan-in")
            && subject.settings.spec.is_none()
            && reading.spec() == Spec::Gl
            && reading.version.is_at_least(Version::Gl450)
            && !self.habits(subject.unit.path()).is_only_for_opengl()
    }
}
