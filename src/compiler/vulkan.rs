//! SPIR-V and the layout of its interface, as the handle offers them.

use super::Compiler;
use super::pipeline::{Pipeline, reported};
use crate::bind;
use crate::config::{Config, Target, VulkanVersion};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::spirv;
use crate::link::{Connection, Program};
use crate::lower::Lowered;
use crate::naming::Naming;
use crate::reflect::Reflection;
use crate::shader::Shader;
use crate::translation::{Output, TranslateError, Translation};
use crate::vulkan::VulkanLayout;

impl Compiler {
    pub(super) fn write_spirv(
        &mut self,
        shaders: &[&Shader],
        warnings: Vec<Diagnostics>,
        vulkan: VulkanVersion,
    ) -> Result<Vec<Translation>, TranslateError> {
        let (emitter, settings) = (self.back.spirv.get_or_insert_default(), spirv::Settings::new(&self.config, vulkan));
        let write = |((Lowered { module, .. }, shader), warnings): ((&Lowered, &&Shader), Diagnostics)| {
            let words = spirv::emit(module, shader.source(), settings, emitter).map_err(|it| reported(it, shaders))?;
            Ok(Translation::new(module.stage, Output::Spirv(words), warnings.into_vec()))
        };
        self.back.pipeline.stages.iter().zip(shaders).zip(warnings).map(write).collect()
    }

    #[cfg(feature = "vulkan-in")]
    pub(super) fn write_vulkan_glsl(
        &mut self,
        shaders: &[&Shader],
        warnings: Vec<Diagnostics>,
    ) -> Result<Vec<Translation>, TranslateError> {
        let (config, stages) = (&self.config, &mut self.back.pipeline.stages[..shaders.len()]);
        let naming = Naming::new(config, stages.iter().map(|stage| &stage.module));
        let mut translations = Vec::with_capacity(shaders.len());
        for ((stage, shader), mut diagnostics) in stages.iter_mut().zip(shaders).zip(warnings) {
            let (source, kind) = (shader.source(), stage.module.stage);
            crate::lower::finish_vulkan_glsl(source, config, stage, &mut diagnostics);
            let output = match diagnostics.has_errors() {
                true => None,
                false => {
                    super::translate::write_glsl(stage, source, &naming, config, &mut self.back.text, &mut diagnostics)
                }
            };
            match output {
                Some(output) => translations.push(Translation::new(kind, output, diagnostics.into_vec())),
                None => return Err(TranslateError::new(Some(kind), diagnostics.into_vec())),
            }
        }
        Ok(translations)
    }

    /// What to bind for the SPIR-V of a shader that is translated alone. The errors are those that keep it from having any.
    pub fn vulkan_layout(&self, shader: &Shader) -> Result<VulkanLayout, Vec<Diagnostic>> {
        self.layout_of(&[shader], &[], &[shader.diagnostics(), shader.link_errors()].concat())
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
        let config = &Config { target: Target::Spirv(VulkanVersion::V1_0), ..self.config.clone() };
        let errors =
            |error: TranslateError| error.diagnostics().iter().filter(|it| it.is_error()).cloned().collect::<Vec<_>>();
        let mut buffers = Pipeline::default();
        buffers.copy_modules(shaders);
        buffers.lower_and_bind(shaders, connections, config).map_err(errors)?;
        let mut reflections = Vec::new();
        for (shader, Lowered { module, .. }) in shaders.iter().zip(&buffers.stages) {
            reflections.push(Reflection::of_module(shader, module, config, Naming::new(config, [])));
        }
        bind::describe(&buffers.binder, &buffers.stages, &reflections, config)
            .map_err(|it| errors(reported(it, shaders)))
    }
}
