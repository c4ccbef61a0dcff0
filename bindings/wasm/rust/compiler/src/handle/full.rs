//! What only `chamfer/full` has: lints, SPIR-V, and what to bind.

use super::Handle;
use super::program::{link, stages};
use crate::report::{Report, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Handle {
    /// A report of the first shader, or of all as a program, with the linter's findings.
    pub fn lint(&mut self, links: bool) -> String {
        let joined = self.join_stages();
        let stages = stages(&self.shaders, &joined);
        let diagnostics = if links {
            self.compiler.lint_program(&link(&self.compiler, &stages), &self.settings.lints)
        } else {
            self.compiler.lint(&self.shaders[0].shader, &self.settings.lints)
        };
        json(&Report::new(&diagnostics, &stages))
    }

    /// What to bind for the translation of the shader that was added at `position`, if that is WGSL, HLSL or Metal.
    pub fn bindings(&self, position: usize) -> Option<String> {
        let target = self.compiler.config().target;
        let translation = self.translation(position).filter(|_| target.lists_bindings())?;
        Some(json(&translation.bindings()))
    }

    /// What to bind for the first shader, or for all as a program, if the output is for Vulkan and can hold them.
    pub fn vulkan_layout(&mut self, links: bool) -> Option<String> {
        if !self.compiler.config().target.is_for_vulkan() {
            return None;
        }
        let layout = if links {
            let joined = self.join_stages();
            self.compiler.program_vulkan_layout(&link(&self.compiler, &stages(&self.shaders, &joined)))
        } else {
            self.compiler.vulkan_layout(&self.shaders[0].shader)
        };
        Some(json(&layout.ok()?))
    }

    /// The translation of the shader that was added at `position`, if it is SPIR-V.
    pub fn words(&self, position: usize) -> Option<Vec<u32>> {
        self.translation(position)?.spirv().map(<[u32]>::to_vec)
    }
}
