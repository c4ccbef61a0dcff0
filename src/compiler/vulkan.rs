//! SPIR-V and the layout of its interface, as the handle offers them.

use super::Compiler;
use crate::config::VulkanVersion;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::spirv;
use crate::link::{Connection, Program};
use crate::naming::Naming;
use crate::reflect::Reflection;
use crate::shader::Shader;
use crate::source::Source;
use crate::translation::TranslateError;
use crate::vulkan::{self, Assigner, Pipeline, Refusal, VulkanLayout};

#[derive(Default)]
pub(super) struct SpirvBuffers {
    assigner: Assigner,
    /// Made on first use, since its tables are larger than all the rest of a handle.
    emitter: Option<Box<spirv::Buffers>>,
}

impl SpirvBuffers {
    pub fn release(&mut self) {
        self.emitter = None;
    }
}

impl Compiler {
    /// Gives the whole pipeline its locations and bindings, which `write_spirv` then reads.
    pub(super) fn assign_interface(
        &mut self,
        shaders: &[&Shader],
        connections: &[Connection],
    ) -> Result<(), TranslateError> {
        let pipeline = Pipeline::new(shaders.iter().map(|shader| shader.module()), connections);
        let assigned = self.back.spirv.assigner.assign(pipeline, &self.config);
        assigned.map_err(|refusal| TranslateError::new(Some(refusal.stage), reported(&refusal, shaders)))
    }

    pub(super) fn write_spirv(
        &mut self,
        source: &Source,
        vulkan: VulkanVersion,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<u32>> {
        let SpirvBuffers { assigner, emitter } = &mut self.back.spirv;
        let (module, assignment) = (&self.back.lowered.module, &assigner.assignment);
        let (emitter, mut words) = (emitter.get_or_insert_default(), Vec::new());
        let input = spirv::Input { module, source, assignment, config: &self.config, vulkan };
        spirv::emit(input, emitter, &mut words).map_err(|refusal| refusal.report(source, diagnostics)).ok()?;
        Some(words)
    }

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
        let layout = assigned.and_then(|()| vulkan::describe(&assigner.assignment, pipeline, &stages, config));
        layout.map_err(|refusal| reported(&refusal, shaders))
    }
}

fn reported(refusal: &Refusal, shaders: &[&Shader]) -> Vec<Diagnostic> {
    let mut diagnostics = Diagnostics::new(1);
    let culprit = shaders.iter().filter(|shader| shader.stage() == refusal.stage);
    culprit.for_each(|shader| refusal.report(shader.source(), &mut diagnostics));
    diagnostics.into_vec()
}
