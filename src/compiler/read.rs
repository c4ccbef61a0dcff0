//! A SPIR-V module as a shader.

use super::Compiler;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Place};
use crate::lang::{Spec, Stage};
use crate::read::{self, Buffers, Reading, Unreadable};
use crate::shader::Shader;

impl Compiler {
    /// Reads one entry point of a SPIR-V module, in either byte order, as a shader of Vulkan GLSL. It can be reflected,
    /// linked and translated like any other, and [`file_text(0)`](Shader::file_text) is its GLSL.
    ///
    /// The compiler's spec must be [`Spec::Vulkan`]. A module that cannot be read gives an invalid shader, whose error
    /// names the word of the module. `docs/reading-spirv.md` has an example.
    pub fn read_spirv(&mut self, module: &[u8], reading: &Reading) -> Shader {
        let stage = reading.stage.unwrap_or(Stage::Vertex);
        if self.config.spec != Spec::Vulkan {
            let problem = format!("a SPIR-V module is read under the spec `vulkan`, not `{}`", self.config.spec);
            return self.refuse_module(stage, Code::UnreadableModule, problem);
        }
        let mut buffers = self.front.reader.take().unwrap_or_default();
        let shader = match read::read(module, reading, &self.config.limits, &mut buffers) {
            Ok(stage) => self.check_decompiled(stage, &buffers),
            Err(refusal) => return self.refuse_module(stage, Code::UnreadableModule, refusal.to_string()),
        };
        if buffers.used_bytes() <= self.config.limits.reused_source_bytes as usize {
            self.front.reader = Some(buffers);
        }
        shader
    }

    /// The module's author did not write the text, so its warnings are dropped and its errors name words.
    fn check_decompiled(&mut self, stage: Stage, Buffers { whole: section, .. }: &Buffers) -> Shader {
        let mut shader = self.check(stage, section.text());
        let found = std::mem::replace(&mut shader.diagnostics, Diagnostics::new(self.config.limits.diagnostics));
        let name_word = |mut error: Diagnostic| {
            let word = error.location.as_ref().map_or(0, |location| section.word_at(location.bytes.start));
            error.message = Unreadable { word, message: error.message }.to_string();
            (error.help, error.fix) = (None, None);
            error
        };
        let errors: Vec<_> = found.into_vec().into_iter().filter(Diagnostic::is_error).map(name_word).collect();
        shader.diagnostics.add_errors(&errors);
        shader
    }

    fn refuse_module(&mut self, stage: Stage, code: Code, problem: String) -> Shader {
        let mut shader = self.run_preprocessor(stage, &["#version 460\n"], None);
        shader.diagnostics = Diagnostics::new(self.config.limits.diagnostics);
        shader.diagnostics.report(&shader.storage.source, code, Place::Nowhere, problem);
        shader
    }
}
