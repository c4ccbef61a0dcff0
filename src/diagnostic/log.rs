//! The info log, in the format that browsers print and that their users' tools parse.

use super::{Diagnostic, Severity};
use std::fmt::{self, Write};

/// One line for each diagnostic: `ERROR: 0:12: 'x' : what is wrong`.
pub fn info_log(diagnostics: &[Diagnostic]) -> String {
    const USUAL_LINE_BYTES: usize = 128;
    let mut log = String::with_capacity(diagnostics.len() * USUAL_LINE_BYTES);
    for diagnostic in diagnostics {
        writeln!(log, "{diagnostic}").expect("a string takes all that is written");
    }
    log
}

/// Its line of the info log, which is printable ASCII whatever the shader holds.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if self.severity == Severity::Error { "ERROR: " } else { "WARNING: " })?;
        if let Some(position) = self.log_position {
            match position.line {
                0 => write!(formatter, "{}:? : '", position.string)?,
                line => write!(formatter, "{}:{line}: '", position.string)?,
            }
            write_printable(formatter, &self.token)?;
            formatter.write_str("' : ")?;
        }
        write_printable(formatter, &self.message)
    }
}

fn write_printable(formatter: &mut fmt::Formatter, text: &str) -> fmt::Result {
    if is_printable(text) {
        return formatter.write_str(text);
    }
    text.chars().try_for_each(|character| match character {
        ' '..='~' => formatter.write_char(character),
        _ => write!(formatter, "{}", character.escape_default()),
    })
}

/// Whether it is all printable ASCII. With no early exit, this looks at many bytes at once.
pub(super) fn is_printable(text: &str) -> bool {
    text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
}
