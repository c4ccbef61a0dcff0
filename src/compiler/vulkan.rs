//! The layout of SPIR-V's interface, as the handle offers it.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::link::{Connection, Program};
use crate::naming::Naming;
use crate::reflect::Reflection;
use crate::shader::Shader;
use crate::vulkan::{self, Assigner, Pipeline, VulkanLayout};

impl Compiler {
    /// What to bind for the SPIR-V of a shader that is translated alone. The errors are those that keep it from having any.
    pub fn vulkan_layout(&self, shader: &Shader) -> Result<VulkanLayout, Vec<Diagnostic>> {
        self.layout_of(&[shader], &[], shader.diagnostics())
    }

    /// What to bind for the SPIR-V of a linked program. The errors are those that keep it from having any.
    pub fn program_vulkan_layout(&self, program: &Program) -> Result<VulkanLayout, Vec<Diagnostic>> {
        self.layout_of(program.shaders(), program.connections(), program.diagnostics())
    }

    fn layout_of(
        &self,
        shaders: &[&Shader],
        connections: &[Connection],
        earlier: &[Diagnostic],
    ) -> Result<VulkanLayout, Vec<Diagnostic>> {
        if earlier.iter().any(Diagnostic::is_error) {
            return Err(earlier.iter().filter(|it| it.is_error()).cloned().collect());
        }
        let config = &self.config;
        let pipeline = Pipeline::new(shaders.iter().map(|shader| shader.module()), connections);
        let stages: Vec<_> = shaders.iter().map(|it| Reflection::new(it, config, Naming::new(config, []))).collect();
        let mut assigner = Assigner::default();
        let assigned = assigner.assign(pipeline, config);
        assigned.and_then(|()| vulkan::describe(&assigner.assignment, pipeline, &stages, config)).map_err(|refusal| {
            let mut diagnostics = Diagnostics::new(1);
            let culprit = shaders.iter().filter(|shader| shader.stage() == refusal.stage);
            culprit.for_each(|shader| refusal.report(shader.source(), &mut diagnostics));
            diagnostics.into_vec()
        })
    }
}
