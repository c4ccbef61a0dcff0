//! Linking and reflection, as the handle offers them.

use super::Compiler;
use crate::link::{self, Program, Scope};
use crate::shader::Shader;

impl Compiler {
    /// Checks that the shaders make one program.
    pub fn link<'a>(&self, shaders: &[&'a Shader]) -> Program<'a> {
        link::link(shaders, Scope::Whole, &self.config)
    }
}
