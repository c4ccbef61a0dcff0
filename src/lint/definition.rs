//! What a rule is made of.

use super::findings::Findings;
use super::subject::Subject;
use crate::diagnostic::{Diagnostic, Rule, RulePage};

pub struct Definition {
    pub page: RulePage,
    pub runs: Runs,
    pub check: fn(&Subject, &mut Findings),
    /// Whether a warning of the compiler says what this rule would, so that it is shown under the rule's name.
    pub adopts: fn(&Diagnostic) -> bool,
}

impl Definition {
    pub fn rule(&'static self) -> Rule {
        Rule(&self.page)
    }
}

/// When a rule runs whose level no one chose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    Always,
    /// It runs, but reports only what the shader itself bears out. See [`Findings::is_requested`].
    OnEvidence,
    OnRequest,
}

/// Declares the rule of a file: its page, then its name and the other fields of its [`Definition`].
///
/// The doc comment is the manual page. Its first paragraph is the summary. Blocks marked `glsl bad` must draw the rule
/// and blocks marked `glsl good` nothing; the words after that, and several blocks in a row, are as in the catalogue.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:literal, $runs:ident, $check:expr) => {
        $crate::lint::definition::rule!($(#[doc = $doc])+ $name, $runs, $check, |_| false);
    };
    ($(#[doc = $doc:literal])+ $name:literal, $runs:ident, $check:expr, $adopts:expr) => {
        pub static RULE: $crate::lint::definition::Definition = $crate::lint::definition::Definition {
            page: $crate::diagnostic::RulePage { name: $name, doc_comment: concat!($($doc, "\n"),+) },
            runs: $crate::lint::definition::Runs::$runs,
            check: $check,
            adopts: $adopts,
        };
    };
}
pub(crate) use rule;
