//! The targets that see a whole program: lower every stage, bind them, then write each.

use super::Compiler;
use crate::arena::Reuse;
use crate::bind::Binder;
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics, Place, Refusal};
use crate::ir::Module;
use crate::link::Connection;
use crate::lower::{self, Lowered, Neighbours};
use crate::shader::Shader;
use crate::translation::{TranslateError, Translation};
use std::borrow::Cow;

#[derive(Default)]
pub(super) struct Pipeline {
    /// One for each stage of the largest program so far.
    pub stages: Vec<Lowered>,
    pub binder: Binder,
}

impl Pipeline {
    /// Where the module of a program's stage goes, before it is lowered.
    pub fn module(&mut self, position: usize) -> &mut Module {
        if self.stages.len() <= position {
            self.stages.resize_with(position + 1, Lowered::default);
        }
        &mut self.stages[position].module
    }

    pub fn copy_modules(&mut self, shaders: &[&Shader]) {
        for (position, shader) in shaders.iter().enumerate() {
            self.module(position).copy_from(shader.module());
        }
    }

    /// Gives each stage's warnings.
    pub fn lower_and_bind(
        &mut self,
        shaders: &[&Shader],
        connections: &[Connection],
        config: &Config,
    ) -> Result<Vec<Diagnostics>, TranslateError> {
        let config = &*for_source(config, &self.stages[0].module);
        let (stages, mut warnings) = (&mut self.stages[..shaders.len()], Vec::with_capacity(shaders.len()));
        for (position, shader) in shaders.iter().enumerate() {
            let neighbours = Neighbours::before(stages.get(position + 1).map(|next| &next.module));
            let mut diagnostics = Diagnostics::new(config.limits.diagnostics);
            lower::lower(shader.source(), config, &neighbours, &mut stages[position], &mut diagnostics);
            if diagnostics.has_errors() {
                return Err(TranslateError::new(Some(stages[position].module.stage), diagnostics.into_vec()));
            }
            warnings.push(diagnostics);
        }
        #[cfg(feature = "desktop-in")]
        let connections = &with_fixed_varyings(stages, connections);
        self.binder.bind(stages, connections, config).map_err(|refusal| reported(refusal, shaders))?;
        if self.binder.has_guessed {
            let message = "the other stages of the program were not seen, so they may get other locations and bindings";
            let help = "translate the stages together, or give each varying a location and each descriptor a binding";
            warnings[0].report(shaders[0].source(), Code::NumbersAssumed, Place::Nowhere, message).help(help);
        }
        if let Some(attribute) = self.binder.moved_attribute() {
            let message = "this attribute has a later location here, since one of doubles before it takes two a column";
            let report = warnings[0].report(
                shaders[0].source(),
                Code::NumbersAssumed,
                stages[0].module[attribute].span,
                message,
            );
            report.help("take the locations from the layout, or leave room in the source");
        }
        Ok(warnings)
    }
}

/// Vulkan GLSL is written for Vulkan's conventions and numbers, and as a rule by the program's own authors. SPIR-V for
/// OpenGL has the conventions of its source too.
fn for_source<'a>(config: &'a Config, module: &Module) -> Cow<'a, Config> {
    let is_for_opengl = config.follows_gl_spirv();
    if !module.is_for_vulkan() && !is_for_opengl {
        return Cow::Borrowed(config);
    }
    let mut config = config.clone();
    let options = &mut config.options;
    (options.remap_depth, options.keep_orientation) = (false, true);
    options.subtract_base_instance &= !is_for_opengl;
    if config.target.is_for_vulkan() {
        options.keep_bindings = true;
        if !options.harden_vulkan {
            (options.clamp_indices, options.guard_arithmetic) = (false, false);
            (options.init_locals, options.init_outputs, options.init_position, options.init_shared) =
                (false, false, false, false);
        }
    }
    Cow::Owned(config)
}

impl Compiler {
    /// Translates the modules that lie in the [`Pipeline`]. Of `shaders` it reads only the text.
    pub(super) fn translate_pipeline(
        &mut self,
        shaders: &[&Shader],
        connections: &[Connection],
    ) -> Result<Vec<Translation>, TranslateError> {
        let is_large = shaders.iter().any(|shader| self.is_large(shader));
        let bound = self.back.pipeline.lower_and_bind(shaders, connections, &self.config);
        let result = bound.and_then(|warnings| self.write_bound(shaders, warnings));
        let bytes = result.as_ref().ok().and_then(|all| all.iter().map(Translation::bytes).max());
        self.release_back_unless_small(is_large, bytes);
        result
    }

    #[cfg_attr(not(any(feature = "spirv", feature = "foreign")), expect(unused_variables))]
    fn write_bound(
        &mut self,
        shaders: &[&Shader],
        warnings: Vec<Diagnostics>,
    ) -> Result<Vec<Translation>, TranslateError> {
        match self.config.target {
            #[cfg(feature = "spirv")]
            crate::Target::Spirv(vulkan) => self.write_spirv(shaders, warnings, vulkan),
            // OpenGL takes SPIR-V 1.0, as Vulkan 1.0 does.
            #[cfg(feature = "vulkan-in")]
            crate::Target::OpenGlSpirv => self.write_spirv(shaders, warnings, crate::VulkanVersion::V1_0),
            #[cfg(feature = "vulkan-in")]
            crate::Target::Vulkan => self.write_vulkan_glsl(shaders, warnings),
            #[cfg(feature = "foreign")]
            _ => self.write_foreign(shaders, warnings),
            #[cfg(not(feature = "foreign"))]
            _ => unreachable!("no other target of this build is bound"),
        }
    }
}

/// The link knew them only as built-ins.
#[cfg(feature = "desktop-in")]
fn with_fixed_varyings<'a>(stages: &[Lowered], connections: &'a [Connection]) -> std::borrow::Cow<'a, [Connection]> {
    let mut all = std::borrow::Cow::Borrowed(connections);
    for (Lowered { module: producer, .. }, Lowered { module: consumer, .. }) in stages.iter().zip(&stages[1..]) {
        if !producer.version.is_es() {
            let connect =
                |(output, input)| Connection { producer: producer.stage, output, consumer: consumer.stage, input };
            all.to_mut().extend(lower::fixed_varyings(producer, consumer).into_iter().map(connect));
        }
    }
    all
}

pub(super) fn reported(refusal: Refusal, shaders: &[&Shader]) -> TranslateError {
    let mut diagnostics = Diagnostics::new(1);
    if let Some(culprit) = shaders.iter().find(|shader| shader.source().map.stage == refusal.stage) {
        diagnostics.report(culprit.source(), refusal.code, refusal.span, refusal.message);
    }
    TranslateError::new(Some(refusal.stage), diagnostics.into_vec())
}
