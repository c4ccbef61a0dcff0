//! Whose conventions a shader keeps, if its words suit both OpenGL and Vulkan. A check need not know, but a translation
//! must: OpenGL's depth would be remapped, and its bindings moved.

use super::Project;
use super::finding::Problem;
use super::input::Input;
use super::reading::{Api, Reading};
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
        if !inputs.iter().all(|input| self.may_be_for_vulkan(input)) {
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

    fn may_be_for_vulkan(&self, Input { subject, reading, unit, .. }: &Input) -> bool {
        subject.settings.spec.is_none()
            && reading.spec() == Spec::Gl
            && reading.version.is_at_least(Version::Gl450)
            && !self.habits(unit.path()).is_only_for_opengl()
    }
}
