//! The result of a link.

use crate::config::Config;
use crate::diagnostic::{self, Diagnostic, Diagnostics};
use crate::ir::VariableId;
use crate::lang::Stage;
use crate::reflect::Reflection;
use crate::shader::Shader;
use std::fmt;

/// The shaders of one pipeline, whether they fit together, and what the API would list for them.
///
/// It comes from [`Compiler::link`](crate::Compiler::link). The lists of a program that did not link are empty.
pub struct Program<'a> {
    pub(super) shaders: Vec<&'a Shader>,
    /// One for each shader, unless the shaders do not even make a pipeline.
    pub(super) stages: Vec<Reflection<'a>>,
    /// The spec, resources and limits of the link.
    pub(super) config: Config,
    pub(super) diagnostics: Diagnostics,
    pub(super) connections: Vec<Connection>,
}

/// An output of one stage, and the input of the next that it feeds. Both are the shaders' own, and never built-in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Connection {
    pub producer: Stage,
    pub output: VariableId,
    pub consumer: Stage,
    pub input: VariableId,
}

impl<'a> Program<'a> {
    /// Whether it linked.
    pub fn is_valid(&self) -> bool {
        !self.diagnostics.has_errors()
    }

    /// The errors and warnings of the link. The shaders keep their own.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.all()
    }

    /// Its diagnostics as text, for `getProgramInfoLog`.
    pub fn info_log(&self) -> String {
        diagnostic::info_log(self.diagnostics())
    }

    /// Its shaders, in the order that the pipeline runs them.
    pub fn shaders(&self) -> &[&'a Shader] {
        &self.shaders
    }

    /// Its shader of this stage.
    pub fn shader(&self, stage: Stage) -> Option<&'a Shader> {
        self.shaders.iter().copied().find(|shader| shader.stage() == stage)
    }

    /// Every matched pair, used or not, by stage and then in the order of the inputs' declarations.
    pub(crate) fn connections(&self) -> &[Connection] {
        &self.connections
    }
}

impl fmt::Debug for Program<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Program");
        fields.field("shaders", &self.shaders).field("diagnostics", &self.diagnostics()).finish_non_exhaustive()
    }
}
