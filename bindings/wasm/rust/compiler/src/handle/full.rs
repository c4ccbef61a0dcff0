//! What only `chamfer/full` has: lints and SPIR-V.

use super::Handle;
use crate::report::{Report, json};
use chamfer::Shader;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Handle {
    /// A report of the first shader, or of all as a program, with the linter's findings.
    pub fn lint(&mut self, links: bool) -> String {
        let shaders: Vec<&Shader> = self.shaders.iter().map(|named| &named.shader).collect();
        let diagnostics = match links.then(|| self.compiler.link(&shaders)) {
            Some(program) => self.compiler.lint_program(&program, &self.settings.lints),
            None => self.compiler.lint(shaders[0], &self.settings.lints),
        };
        json(&Report::new(&diagnostics, &self.shaders))
    }

    /// The translation of the shader that was added at `position`, if it is SPIR-V.
    pub fn words(&self, position: usize) -> Option<Vec<u32>> {
        self.translation(position)?.spirv().map(<[u32]>::to_vec)
    }
}
