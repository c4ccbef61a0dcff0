//! Linking and reflection, as the handle offers them.

use super::Compiler;
use crate::link::{self, Program, Scope};
use crate::naming::Naming;
use crate::reflect::{Reflection, TooLarge};
use crate::shader::Shader;

impl Compiler {
    /// Checks that the shaders, in any order, make one program, as `linkProgram` does.
    ///
    /// ```
    /// use chamfer::{Compiler, Spec, Stage};
    ///
    /// let mut compiler = Compiler::new(Spec::WebGl);
    /// let vertex = compiler.check(Stage::Vertex, "attribute vec4 at; void main() { gl_Position = at; }");
    /// let fragment = compiler.check(Stage::Fragment, "uniform lowp vec4 tint; void main() { gl_FragColor = tint; }");
    /// let program = compiler.link(&[&vertex, &fragment]);
    /// assert!(program.is_valid(), "{}", program.info_log());
    /// assert_eq!(program.uniforms()[0].name, "tint");
    /// ```
    pub fn link<'a>(&self, shaders: &[&'a Shader]) -> Program<'a> {
        link::link(shaders, Scope::Whole, &self.config)
    }

    /// Links a separable program, which may be any part of a pipeline, down to one shader.
    ///
    /// The inputs of its first stage and the outputs of its last all count against the limits.
    pub fn link_separable<'a>(&self, shaders: &[&'a Shader]) -> Program<'a> {
        link::link(shaders, Scope::Separable, &self.config)
    }

    /// What a shader declares, with the names that this compiler's target and options give. See
    /// [`reflect`](crate::reflect) for an example.
    ///
    /// For a shader with errors, it has the declarations that could be understood.
    pub fn reflect<'a>(&self, shader: &'a Shader) -> Result<Reflection<'a>, TooLarge> {
        Reflection::new(shader, &self.config, Naming::new(&self.config, [shader.module()])).bounded()
    }
}
