//! How the stages report: a bounded list of diagnostics, and a builder for the latest one.

use super::{Code, Diagnostic, Fix, Label, Severity};
use crate::sort::sort_by_rank;
use crate::source::{Source, Span, TextRange, Token};

/// The info log quotes no more of a token than this.
const LONGEST_QUOTE: usize = 1024;

/// What a diagnostic points at.
#[derive(Clone, Copy)]
pub enum Place {
    Tokens(Span),
    /// A token that is not, or not yet, among the preprocessed ones.
    Token(Token),
    Text(TextRange),
    /// The whole shader or program.
    Nowhere,
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        if span.is_empty() { Place::Nowhere } else { Place::Tokens(span) }
    }
}

impl From<Token> for Place {
    fn from(token: Token) -> Place {
        Place::Token(token)
    }
}

impl From<TextRange> for Place {
    fn from(range: TextRange) -> Place {
        Place::Text(range)
    }
}

impl Place {
    pub fn range(self, source: &Source) -> Option<TextRange> {
        match self {
            Place::Tokens(span) => Some(source.range(span)),
            Place::Token(token) => Some(source.visible_range(token)),
            Place::Text(range) => Some(range),
            Place::Nowhere => None,
        }
    }

    fn first_token(self, source: &Source) -> Option<Token> {
        match self {
            Place::Tokens(span) => Some(source.token(span.start)),
            Place::Token(token) => Some(token),
            Place::Text(_) | Place::Nowhere => None,
        }
    }
}

#[derive(Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: u32,
    warnings: u32,
    limit: u32,
}

impl Diagnostics {
    /// An empty list that takes `limit` errors and as many warnings.
    pub fn new(limit: u32) -> Diagnostics {
        Diagnostics { limit: limit.max(1), ..Diagnostics::default() }
    }

    pub fn all(&self) -> &[Diagnostic] {
        &self.list
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that a stage may as well stop.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.errors > self.limit
    }

    pub fn is_full_of(&self, severity: Severity) -> bool {
        (if severity == Severity::Error { self.errors } else { self.warnings }) > self.limit
    }

    /// Reports with the severity that the catalogue gives `code`.
    #[cold]
    #[inline(never)]
    pub fn report<'a>(
        &'a mut self,
        source: &'a Source,
        code: Code,
        place: impl Into<Place>,
        message: impl Into<String>,
    ) -> Report<'a> {
        self.report_as(code.severity(), source, code, place.into(), message.into())
    }

    #[cold]
    #[inline(never)]
    pub fn report_as<'a>(
        &'a mut self,
        severity: Severity,
        source: &'a Source,
        code: Code,
        place: Place,
        message: String,
    ) -> Report<'a> {
        let count = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        *count = count.saturating_add(1);
        if *count <= self.limit {
            self.list.push(located(severity, source, code, place, message));
            return Report { diagnostic: self.list.last_mut(), source };
        }
        if *count == self.limit + 1 {
            let message = format!("more than {} {severity}s (limit `diagnostics`); the rest are left out", self.limit);
            self.list.push(located(severity, source, Code::LimitExceeded, Place::Nowhere, message));
        }
        Report { diagnostic: None, source }
    }

    /// Adds errors that were found earlier.
    pub fn add_errors(&mut self, errors: &[Diagnostic]) {
        self.errors = self.errors.saturating_add(errors.len() as u32);
        self.list.extend_from_slice(errors);
    }

    /// Puts the diagnostics of all stages into the order of the text.
    pub fn sort(&mut self) {
        sort_by_rank(&mut self.list, Diagnostic::position);
    }
}

fn located(severity: Severity, source: &Source, code: Code, place: Place, message: String) -> Diagnostic {
    let range = place.range(source);
    let token = place.first_token(source);
    let quoted = source.map.text(token.map(Token::range).or(range).unwrap_or_default());
    // Browsers count everything that a macro brings to the line on which its call ends.
    let call_end = token.and_then(|token| token.expansion).map(|id| source.expansions[id].call.end - 1);
    let label = token.and_then(|token| source.brought_by(token).map(|expansion| (token, expansion)));
    let label = label.filter(|(token, _)| token.len > 0).map(|(token, _)| Label {
        location: source.map.locate(token.range()),
        message: "the macro brings it from here".to_owned(),
    });
    let first_line = quoted.lines().next().unwrap_or_default();
    let end = first_line.char_indices().nth(LONGEST_QUOTE).map_or(first_line.len(), |(end, _)| end);
    Diagnostic {
        code,
        severity,
        message,
        location: range.map(|range| source.map.locate(range)),
        labels: label.into_iter().collect(),
        help: None,
        stage: source.map.stage,
        fix: None,
        token: first_line[..end].to_owned(),
        log_position: range.map(|range| source.map.log_position(call_end.unwrap_or(range.start))),
    }
}

/// Adds to the diagnostic just reported, or does nothing if that was one too many.
///
/// Hundreds of places report, so what copies a message or finds a place stays out of line.
pub struct Report<'a> {
    diagnostic: Option<&'a mut Diagnostic>,
    source: &'a Source,
}

impl<'a> Report<'a> {
    /// A report that goes nowhere.
    pub fn dropped(source: &'a Source) -> Report<'a> {
        Report { diagnostic: None, source }
    }

    #[inline(never)]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        if let Some(diagnostic) = &mut self.diagnostic {
            diagnostic.help = Some(help.into());
        }
        self
    }

    #[inline(never)]
    pub fn help_if(self, help: Option<impl Into<String>>) -> Self {
        match help {
            Some(help) => self.help(help),
            None => self,
        }
    }

    #[inline(never)]
    pub fn label(self, place: impl Into<Place>, message: impl Into<String>) -> Self {
        let source = self.source;
        self.label_in(source, place.into(), message.into())
    }

    /// Shows people another place than the one that the info log names, which must be a browser's.
    pub fn shown_at(mut self, place: impl Into<Place>) -> Self {
        if let (Some(diagnostic), Some(range)) = (&mut self.diagnostic, place.into().range(self.source)) {
            diagnostic.location = Some(self.source.map.locate(range));
            diagnostic.labels.clear();
        }
        self
    }

    /// A label in another shader of the program.
    #[inline(never)]
    pub fn label_in(mut self, source: &Source, place: Place, message: String) -> Self {
        if let (Some(diagnostic), Some(range)) = (&mut self.diagnostic, place.range(source)) {
            diagnostic.labels.push(Label { location: source.map.locate(range), message });
        }
        self
    }

    /// An edit that is surely right.
    #[inline(never)]
    pub fn fix(self, place: impl Into<Place>, replacement: impl Into<String>) -> Self {
        self.edit(place.into(), replacement.into(), true)
    }

    /// An edit that is likely right.
    #[inline(never)]
    pub fn guess(self, place: impl Into<Place>, replacement: impl Into<String>) -> Self {
        self.edit(place.into(), replacement.into(), false)
    }

    fn edit(mut self, place: Place, replacement: String, is_certain: bool) -> Self {
        let is_verbatim = match place {
            Place::Tokens(span) => self.source.is_verbatim(span),
            Place::Token(token) => token.expansion.is_none(),
            Place::Text(_) | Place::Nowhere => true,
        };
        if let (Some(diagnostic), Some(range), true) = (&mut self.diagnostic, place.range(self.source), is_verbatim) {
            let joins_tokens = replacement.is_empty() && stands_between_tokens(self.source.map.buffer(), range);
            let replacement = if joins_tokens { " ".to_owned() } else { replacement };
            diagnostic.fix = Some(Fix { location: self.source.map.locate(range), replacement, is_certain });
        }
        self
    }
}

/// Whether the characters on both sides of `range` could be read as one token if it were gone.
fn stands_between_tokens(text: &str, range: TextRange) -> bool {
    let may_join = |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_graphic() && !b"(){}[],;".contains(it));
    let (before, after) = (&text.as_bytes()[..range.start as usize], &text.as_bytes()[range.end as usize..]);
    may_join(before.last()) && may_join(after.first())
}
