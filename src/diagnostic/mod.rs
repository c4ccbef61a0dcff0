//! Coded messages about a shader. The info log, the terminal's rendering and JSON are views of one [`Diagnostic`].
//!
//! Depends on `source`, `lang` and `sort`.

mod catalogue;
mod log;
#[cfg(feature = "shape")]
mod refusal;
mod render;
mod report;
mod rule;
mod suggest;
mod unavailable;

pub use catalogue::Code;
pub use log::info_log;
#[cfg(feature = "shape")]
pub use refusal::Refusal;
#[cfg(feature = "tools")]
pub use render::{Drawing, Mark};
pub use render::{Style, one_line, render};
pub use report::{Diagnostics, Place, Report};
pub use rule::Rule;
#[cfg(feature = "tools")]
pub use rule::RulePage;
pub use suggest::{Glance, closest, one_of};
pub use unavailable::Unavailable;

use crate::lang::{Stage, words};
use crate::source::{Location, LogPosition};

words! {
    /// Whether a diagnostic changes the verdict.
    pub enum Severity {
        Warning = "warning",
        Error = "error",
    }
}

/// One mistake, or one doubt.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind of mistake it is.
    pub code: Code,
    /// Whether it changes the verdict.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong, unless the whole shader or program is.
    pub location: Option<Location>,
    /// Other places that explain it.
    pub labels: Vec<Label>,
    /// What to do about it. It may have several lines.
    pub help: Option<String>,
    /// An edit that mends it.
    pub fix: Option<Fix>,
    /// The offending token, as the info log names it.
    token: String,
    log_position: Option<LogPosition>,
    /// The shader that it is about, even if it has no location.
    pub(crate) stage: Stage,
}

/// A second place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// The place, which for a link error may lie in another stage.
    pub location: Location,
    /// What stands there.
    pub message: String,
}

/// An edit that mends a diagnostic.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace; empty for an insertion.
    pub location: Location,
    /// What to put there.
    pub replacement: String,
    /// Whether it is surely what the author meant, so that a tool may apply it unasked.
    pub is_certain: bool,
}

impl Diagnostic {
    /// Whether it makes the compile or link fail.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Its place in the order of the text.
    pub(crate) fn position(&self) -> (usize, usize) {
        self.location.as_ref().map_or((usize::MAX, 0), |at| (at.file, at.bytes.start))
    }

    pub(crate) fn token(&self) -> &str {
        &self.token
    }
}
