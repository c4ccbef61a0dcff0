//! Runs the back half: names, passes and a writer.

use super::Compiler;
use crate::arena::Reuse;
use crate::diagnostic::{Code, Diagnostics, Place};
use crate::emit::{glsl, text};
use crate::ir::{QualifierFlags, Qualifiers, VariableId};
use crate::lang::Stage;
use crate::link::Program;
use crate::lower::{self, Edition, Lowered, Neighbours};
use crate::naming::Naming;
use crate::shader::Shader;
use crate::source::Source;
use crate::translation::{Output, TranslateError, Translation};

/// Storage is kept for output of up to this many times `reused_source_bytes`.
const OUTPUT_PER_SOURCE: usize = 4;

/// The storage of the back half, which keeps its capacity from one shader to the next.
#[derive(Default)]
pub(super) struct BackBuffers {
    pub lowered: Lowered,
    pub text: text::Buffers,
    #[cfg(feature = "shape")]
    pub pipeline: super::pipeline::Pipeline,
    /// Made on first use, since its tables are larger than all the rest of a handle.
    #[cfg(feature = "spirv")]
    pub spirv: Option<Box<crate::emit::spirv::Buffers>>,
}

/// One shader on its way through the back half, once its module is in [`BackBuffers::lowered`].
struct Job<'a> {
    source: &'a Source,
    naming: &'a Naming,
    neighbours: &'a Neighbours,
    is_large: bool,
    diagnostics: Diagnostics,
}

impl Compiler {
    /// Checks and translates a shader in one step. It is faster than [`check`](Self::check) and
    /// [`translate`](Self::translate), since no [`Shader`] is kept for links or reflection.
    ///
    /// ```
    /// use chamfer::{Compiler, Spec, Stage};
    ///
    /// let mut compiler = Compiler::new(Spec::WebGl);
    /// let translation = compiler.compile(Stage::Vertex, "void main() { gl_PointSize = 1.0 + 1.0; }")?;
    /// assert!(translation.text().unwrap().contains("gl_PointSize = 2.0;"));
    ///
    /// let error = compiler.compile(Stage::Vertex, "void main() { size = 1.0; }").unwrap_err();
    /// assert_eq!(error.to_string(), "ERROR: 0:1: 'size' : undeclared identifier `size`\n");
    /// # Ok::<(), chamfer::TranslateError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the shader is not valid, or the target cannot hold it. The shader's own warnings are in either result.
    pub fn compile(&mut self, stage: Stage, source: &str) -> Result<Translation, TranslateError> {
        let mut shader = self.check(stage, source);
        let result = refuse_invalid(&shader).and_then(|()| {
            let translated = self.translate_in_place(&mut shader);
            let own = std::mem::take(&mut shader.diagnostics).into_vec();
            match translated {
                Ok(translation) => Ok(translation.after(own)),
                Err(error) => Err(error.after(own)),
            }
        });
        self.recycle(shader);
        result
    }

    /// The passes get the shader's own module, and not a copy. It is left with one that is good only as storage.
    fn translate_in_place(&mut self, shader: &mut Shader) -> Result<Translation, TranslateError> {
        #[cfg(feature = "shape")]
        if self.config.target.is_bound() {
            std::mem::swap(self.back.pipeline.module(0), &mut shader.storage.module);
            return self.translate_pipeline(&[shader], &[]).map(|mut only| only.remove(0));
        }
        let naming = Naming::new(&self.config, [shader.module()]);
        let (is_large, diagnostics) = (self.is_large(shader), self.name_warnings(shader, &naming));
        std::mem::swap(&mut self.back.lowered.module, &mut shader.storage.module);
        let neighbours = &Neighbours::default();
        self.lower_and_write(Job { source: shader.source(), naming: &naming, neighbours, is_large, diagnostics })
    }

    /// Translates a shader to the target of the [`Config`](crate::Config).
    ///
    /// ```
    /// use chamfer::{Compiler, Spec, Stage};
    ///
    /// let mut compiler = Compiler::new(Spec::WebGl);
    /// let shader = compiler.check(Stage::Vertex, "attribute vec4 p; void main() { gl_Position = p; }");
    /// let translation = compiler.translate(&shader)?;
    /// assert!(translation.text().unwrap().contains("attribute highp vec4 _up;"));
    /// # Ok::<(), chamfer::TranslateError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the shader is not valid, or the target cannot hold it.
    pub fn translate(&mut self, shader: &Shader) -> Result<Translation, TranslateError> {
        refuse_invalid(shader)?;
        #[cfg(feature = "shape")]
        if self.config.target.is_bound() {
            self.back.pipeline.copy_modules(&[shader]);
            return self.translate_pipeline(&[shader], &[]).map(|mut only| only.remove(0));
        }
        let naming = Naming::new(&self.config, [shader.module()]);
        self.translate_stage(shader, &naming, &Neighbours::default())
    }

    /// Translates the shaders of a program, so that they agree on names, version and qualifiers. The translations are
    /// in the order of [`Program::shaders`].
    ///
    /// # Errors
    ///
    /// If the program is not valid, or the target cannot hold one of its shaders.
    pub fn translate_program(&mut self, program: &Program) -> Result<Vec<Translation>, TranslateError> {
        if !program.is_valid() {
            return Err(TranslateError::new(None, program.diagnostics().to_vec()));
        }
        #[cfg(feature = "shape")]
        if self.config.target.is_bound() {
            self.back.pipeline.copy_modules(program.shaders());
            return self.translate_pipeline(program.shaders(), program.connections());
        }
        let modules = program.shaders().iter().map(|shader| shader.module());
        #[cfg(feature = "vulkan-in")]
        let (renames, misfits, uniform_names) = (
            lower::find_namesakes(modules.clone(), &self.config),
            lower::find_misfits(modules.clone()),
            lower::SamplerNames::of(modules.clone()),
        );
        let naming = Naming::new(&self.config, modules);
        let (mut translations, mut version) = (Vec::<Translation>::new(), 0);
        while let Some(shader) = program.shaders().get(translations.len()) {
            let needs_partners = self.config.target.is_desktop() || !shader.module().is_essl();
            let partners = needs_partners.then(|| partners(program, shader));
            let next = program.shaders().get(translations.len() + 1).map(|next| next.module());
            let neighbours = Neighbours {
                version,
                partners,
                is_fed: !translations.is_empty(),
                #[cfg(feature = "vulkan-in")]
                renames: renames.clone(),
                #[cfg(feature = "vulkan-in")]
                misfits: misfits.clone(),
                #[cfg(feature = "vulkan-in")]
                sampler_names: (translations.iter().rev().find_map(|it| it.sampler_names.as_deref()))
                    .unwrap_or(&uniform_names)
                    .clone(),
                ..Neighbours::before(next)
            };
            let translation = self.translate_stage(shader, &naming, &neighbours)?;
            let needed = translation.edition().map_or(0, Edition::number);
            // The stages share one version, so a stage that needs more than the ones before it starts them over.
            if needed > version && !translations.is_empty() {
                translations.clear();
            } else {
                translations.push(translation);
            }
            version = version.max(needed);
        }
        Ok(translations)
    }

    fn translate_stage(
        &mut self,
        shader: &Shader,
        naming: &Naming,
        neighbours: &Neighbours,
    ) -> Result<Translation, TranslateError> {
        let (is_large, diagnostics) = (self.is_large(shader), self.name_warnings(shader, naming));
        self.back.lowered.module.copy_from(shader.module());
        self.lower_and_write(Job { source: shader.source(), naming, neighbours, is_large, diagnostics })
    }

    fn name_warnings(&self, shader: &Shader, naming: &Naming) -> Diagnostics {
        let mut diagnostics = Diagnostics::new(self.config.limits.diagnostics);
        if naming.keeps_names() {
            super::names::report_prefixes(shader, naming, &mut diagnostics);
        }
        diagnostics
    }

    fn lower_and_write(&mut self, job: Job) -> Result<Translation, TranslateError> {
        let Job { source, naming, neighbours, is_large, mut diagnostics } = job;
        match self.config.target.missing_feature() {
            Some(feature) => {
                let message = format!("this build of chamfer lacks the feature `{feature}`");
                diagnostics.report(source, Code::TargetLacksFeature, Place::Nowhere, message);
            }
            None => lower::lower(source, &self.config, neighbours, &mut self.back.lowered, &mut diagnostics),
        }
        let output = if diagnostics.has_errors() {
            None
        } else {
            write_glsl(&self.back.lowered, source, naming, &self.config, &mut self.back.text, &mut diagnostics)
        };
        #[cfg(feature = "vulkan-in")]
        let sampler_names = self.back.lowered.record.sampler_names.take().map(Box::new);
        self.release_back_unless_small(is_large, output.as_ref().map(Output::bytes));
        let Some(output) = output else {
            return Err(TranslateError::new(Some(source.map.stage), diagnostics.into_vec()));
        };
        let translation = Translation::new(source.map.stage, output, diagnostics.into_vec());
        #[cfg(feature = "vulkan-in")]
        let translation = translation.with_sampler_names(sampler_names);
        Ok(translation)
    }

    /// Frees what a large shader, or one that was refused, has grown.
    pub(super) fn release_back_unless_small(&mut self, is_large: bool, output_bytes: Option<usize>) {
        let reusable = self.config.limits.reused_source_bytes as usize * OUTPUT_PER_SOURCE;
        if is_large || output_bytes.is_none_or(|bytes| bytes > reusable) {
            self.back = BackBuffers::default();
        }
    }
}

pub(super) fn write_glsl(
    lowered: &Lowered,
    source: &Source,
    naming: &Naming,
    config: &crate::Config,
    buffers: &mut text::Buffers,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    let limit = config.limits.output_bytes;
    let Some(code) = glsl::write(lowered, naming, limit as usize, buffers) else {
        let message = format!("the translation is longer than {limit} bytes (limit `output_bytes`)");
        diagnostics.report(source, Code::LimitExceeded, Place::Nowhere, message);
        return None;
    };
    Some(Output::Text { code, edition: lowered.header.edition })
}

fn refuse_invalid(shader: &Shader) -> Result<(), TranslateError> {
    if shader.is_valid() && shader.link_errors().is_empty() {
        Ok(())
    } else {
        Err(TranslateError::new(Some(shader.stage()), [shader.diagnostics(), shader.link_errors()].concat()))
    }
}

/// Each input and output of `shader` that is connected, with the qualifiers of its other end.
fn partners(program: &Program, shader: &Shader) -> Vec<(VariableId, Qualifiers)> {
    let ends = program.connections().iter().filter_map(|connection| {
        let (own, stage, other) = match shader.stage() {
            stage if stage == connection.producer => (connection.output, connection.consumer, connection.input),
            stage if stage == connection.consumer => (connection.input, connection.producer, connection.output),
            _ => return None,
        };
        let module = program.shader(stage)?.module();
        let mut qualifiers = module[other].qualifiers;
        if module.layout.invariant_all {
            qualifiers.flags |= QualifierFlags::INVARIANT;
        }
        Some((own, qualifiers))
    });
    ends.collect()
}
