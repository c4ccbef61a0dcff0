//! Where a rule reports. What lies in a prelude, is allowed by a comment, or has been said already goes no further.

use super::allow::Allowances;
use crate::diagnostic::{Code, Diagnostics, Place, Report, Severity};
use crate::shader::Shader;
use crate::source::Span;
use hashbrown::HashSet;

pub struct Findings<'a> {
    pub(super) shader: &'a Shader,
    pub(super) allowances: &'a Allowances<'a>,
    pub(super) diagnostics: &'a mut Diagnostics,
    pub(super) code: Code,
    pub(super) severity: Severity,
    /// Where this rule has reported. One use of a macro can bring the same mistake many times.
    pub(super) reported: HashSet<u32>,
    /// Whether the caller chose the rule's level.
    pub is_requested: bool,
}

impl Findings<'_> {
    /// Whether further findings would be dropped, so that a rule need not word them.
    pub fn is_full(&self) -> bool {
        self.diagnostics.is_full_of(self.severity)
    }

    pub fn report_unused(&mut self, span: Span, kind: &str, name: &str) {
        if !self.is_full() {
            self.report(span, ["the ", kind, " `", name, "` is never used"].concat());
        }
    }

    pub fn report(&mut self, place: impl Into<Place>, message: impl Into<String>) -> Report<'_> {
        let (source, place) = (self.shader.source(), place.into());
        let is_wanted = place.range(source).is_some_and(|range| {
            let (file, line) = source.map.file_and_line(range.start);
            !self.shader.is_foreign(file)
                && !self.allowances.allow(self.code.id(), file, line)
                && self.reported.insert(range.start)
        });
        match is_wanted {
            true => self.diagnostics.report_as(self.severity, source, self.code, place, message.into()),
            false => Report::dropped(source),
        }
    }
}
