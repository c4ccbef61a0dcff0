//! The result of a translation. Depends on `diagnostic` and `lang`.

use crate::diagnostic::{self, Diagnostic};
use crate::lang::Stage;
use crate::lower::Edition;
use std::fmt;

/// One shader in the target's language.
#[derive(Clone, Debug)]
pub struct Translation {
    stage: Stage,
    output: Output,
    warnings: Vec<Diagnostic>,
    /// For the later stages of its program.
    #[cfg(feature = "vulkan-in")]
    pub(crate) sampler_names: Option<Box<crate::lower::SamplerNames>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Output {
    Text {
        code: String,
        edition: Edition,
    },
    #[cfg_attr(not(feature = "spirv"), expect(dead_code, reason = "only the SPIR-V back end makes it"))]
    Spirv(Vec<u32>),
    #[cfg(feature = "foreign")]
    Bound {
        code: String,
        bindings: Vec<crate::bindings::Binding>,
    },
}

impl Output {
    pub fn bytes(&self) -> usize {
        match self {
            Output::Text { code, .. } => code.len(),
            #[cfg(feature = "foreign")]
            Output::Bound { code, .. } => code.len(),
            Output::Spirv(words) => size_of_val(words.as_slice()),
        }
    }
}

impl Translation {
    pub(crate) fn new(stage: Stage, output: Output, warnings: Vec<Diagnostic>) -> Translation {
        Translation {
            stage,
            output,
            warnings,
            #[cfg(feature = "vulkan-in")]
            sampler_names: None,
        }
    }

    #[cfg(feature = "vulkan-in")]
    pub(crate) fn with_sampler_names(self, sampler_names: Option<Box<crate::lower::SamplerNames>>) -> Translation {
        Translation { sampler_names, ..self }
    }

    /// Puts earlier warnings before its own.
    pub(crate) fn after(mut self, earlier: Vec<Diagnostic>) -> Translation {
        self.warnings = joined(earlier, self.warnings);
        self
    }

    /// The stage of its shader.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The code, unless the target is SPIR-V. It is printable ASCII and line feeds, without quotes or backslashes.
    pub fn text(&self) -> Option<&str> {
        match &self.output {
            Output::Text { code, .. } => Some(code),
            #[cfg(feature = "foreign")]
            Output::Bound { code, .. } => Some(code),
            Output::Spirv(_) => None,
        }
    }

    /// The same, without a copy.
    pub fn into_text(self) -> Option<String> {
        match self.output {
            Output::Text { code, .. } => Some(code),
            #[cfg(feature = "foreign")]
            Output::Bound { code, .. } => Some(code),
            Output::Spirv(_) => None,
        }
    }

    /// The number in the `#version` of desktop GLSL, which [`Target::Glsl`](crate::Target::Glsl) leaves to the shader.
    pub fn glsl_version(&self) -> Option<u32> {
        self.edition().filter(|edition| !edition.is_es()).map(Edition::number)
    }

    pub(crate) fn edition(&self) -> Option<Edition> {
        match self.output {
            Output::Text { edition, .. } => Some(edition),
            _ => None,
        }
    }

    /// The module's words, if the target is SPIR-V.
    pub fn spirv(&self) -> Option<&[u32]> {
        match &self.output {
            Output::Spirv(words) => Some(words),
            _ => None,
        }
    }

    /// What to bind for WGSL, HLSL or Metal: what the code uses, and no more. It is empty for any other target.
    #[cfg(feature = "foreign")]
    pub fn bindings(&self) -> &[crate::bindings::Binding] {
        match &self.output {
            Output::Bound { bindings, .. } => bindings,
            _ => &[],
        }
    }

    #[cfg(feature = "shape")]
    pub(crate) fn bytes(&self) -> usize {
        self.output.bytes()
    }

    /// What the translation has to say beyond the shader's own diagnostics, such as a name that it could not keep.
    /// From [`Compiler::compile`](crate::Compiler::compile), the shader's own warnings come first.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// Why there is no translation. It displays as an info log.
#[derive(Clone, Debug)]
pub struct TranslateError {
    stage: Option<Stage>,
    diagnostics: Vec<Diagnostic>,
}

impl TranslateError {
    pub(crate) fn new(stage: Option<Stage>, diagnostics: Vec<Diagnostic>) -> TranslateError {
        TranslateError { stage, diagnostics }
    }

    /// Puts earlier warnings before its own diagnostics.
    pub(crate) fn after(mut self, earlier: Vec<Diagnostic>) -> TranslateError {
        self.diagnostics = joined(earlier, self.diagnostics);
        self
    }

    /// The stage of the shader that is to blame, or `None` if the program did not link.
    pub fn stage(&self) -> Option<Stage> {
        self.stage
    }

    /// At least one error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for TranslateError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&diagnostic::info_log(&self.diagnostics))
    }
}

impl std::error::Error for TranslateError {}

#[inline]
fn joined(mut first: Vec<Diagnostic>, second: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if first.is_empty() {
        return second;
    }
    first.extend(second);
    first
}
