//! The linter, as the handle offers it.

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::link::Program;
use crate::lint::{self, Job, Settings};
use crate::shader::Shader;

impl Compiler {
    /// Everything that an author should be told of a shader: **its own diagnostics** and the linter's findings, in the
    /// order of the text. Show this in place of [`Shader::diagnostics`], so that nothing is said twice.
    ///
    /// The rules run only on a valid shader, and change neither its verdict nor its info log. See
    /// [`lint`](crate::lint) for an example.
    pub fn lint(&mut self, shader: &Shader, settings: &Settings) -> Vec<Diagnostic> {
        self.run_linter(&[shader], None, settings)
    }

    /// Like [`lint`](Self::lint) on each shader of a program, with the rules across stages, and then **the diagnostics
    /// of the link**. That a shader did not compile is not said again.
    pub fn lint_program(&mut self, program: &Program, settings: &Settings) -> Vec<Diagnostic> {
        self.run_linter(program.shaders(), Some(program), settings)
    }

    fn run_linter(&mut self, shaders: &[&Shader], program: Option<&Program>, settings: &Settings) -> Vec<Diagnostic> {
        let job = Job { shaders, program, config: &self.config, settings };
        let diagnostics = lint::run(job, &mut self.front.linter);
        shaders.iter().for_each(|shader| self.release_if_large(shader));
        diagnostics
    }
}
