//! `#pragma glslify: name = require(…)` and `#pragma glslify: import(…)`.
//!
//! The modules are not read, since glslify renames what they declare. The names that they bring are taken on trust.

use crate::diagnostic::{Code, Diagnostic};
use crate::shader::Shader;

const PRAGMA: &str = "glslify";

/// What the pragmas of one shader bring.
#[derive(Default)]
pub struct Imports<'a> {
    required: Vec<&'a str>,
    /// Whether `import` puts in a whole file, which may declare anything.
    has_whole_file: bool,
}

impl<'a> Imports<'a> {
    /// The compiler has warned of each pragma that it read, so the text need not be searched.
    pub fn of(shader: &'a Shader) -> Imports<'a> {
        let mut imports = Imports::default();
        let pragmas = shader.diagnostics().iter().filter(|diagnostic| is_pragma(diagnostic));
        for command in pragmas.filter_map(|pragma| command_of(pragma, shader)) {
            let end = command.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(command.len());
            match command.split_at(end) {
                (name, rest) if rest.trim_start().starts_with('=') => imports.required.push(name),
                (word, _) => imports.has_whole_file |= word == "import",
            }
        }
        imports
    }

    /// Whether the diagnostic would be gone once glslify had run.
    pub fn account_for(&self, diagnostic: &Diagnostic) -> bool {
        let is_required = || self.required.contains(&diagnostic.token());
        match diagnostic.code {
            Code::Undeclared => self.has_whole_file || is_required(),
            // Modules stand in for the built-ins of later versions, such as `inverse`.
            Code::Unavailable | Code::NoMatchingOverload => is_required(),
            Code::MissingPrecision | Code::UndefinedFunction | Code::InvalidMain => self.has_whole_file,
            _ => is_pragma(diagnostic),
        }
    }

    /// Whether they are all that keeps `shader` from being valid.
    pub fn account_for_errors(&self, shader: &Shader) -> bool {
        shader.diagnostics().iter().filter(|it| it.is_error()).all(|error| self.account_for(error))
    }
}

fn is_pragma(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::UnknownPragma && diagnostic.token() == PRAGMA
}

/// The text from the first word after `glslify:`.
fn command_of<'a>(pragma: &Diagnostic, shader: &'a Shader) -> Option<&'a str> {
    let at = pragma.location.as_ref()?;
    let rest = shader.file_text(at.file)?.get(at.bytes.end..)?;
    Some(rest.trim_start().strip_prefix(':')?.trim_start())
}
