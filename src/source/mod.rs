//! A shader's text and its tokens, and the way from a place in either to a line and a column.
//!
//! Depends on `lang` and `arena`. The preprocessor fills a [`Source`]; every later stage only reads it.

mod map;
mod token;

pub use map::{Location, LogPosition, Origin, SourceMap, TextRange, string_length};
#[cfg(feature = "tools")]
pub use map::{line_end_length, line_end_of};
pub use token::{Token, TokenFlags, TokenKind};

use crate::arena::{Arena, reusable};

/// A run of tokens, counted after preprocessing. [`Ast::locate`](crate::ast::Ast::locate) gives its place in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first token.
    pub start: u32,
    /// The token after the last one.
    pub end: u32,
}

impl Span {
    /// The span of what no one wrote: built-ins, and the nodes that passes add.
    pub(crate) const NONE: Span = Span { start: 0, end: 0 };

    pub(crate) fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub(crate) fn token(index: u32) -> Span {
        Span { start: index, end: index + 1 }
    }

    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub(crate) fn first_token(self) -> Span {
        Span::token(self.start)
    }

    pub(crate) fn last_token(self) -> Span {
        Span::token(self.end.saturating_sub(1))
    }

    pub(crate) fn next_token(self) -> Span {
        Span::token(self.end)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// One use of a macro in the text. What that macro expands in turn belongs to the same use.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub call: TextRange,
}

#[derive(Default)]
pub struct Source {
    pub map: SourceMap,
    /// The tokens after preprocessing. The last one is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub expansions: Arena<Expansion>,
    /// The text that conditionals switch off, each up to the `#` of the directive that ends it.
    pub skipped: Vec<TextRange>,
}

reusable!(Source { storage: map, tokens, expansions, skipped; values: });

impl Source {
    pub fn token(&self, index: u32) -> Token {
        self.tokens[(index as usize).min(self.tokens.len() - 1)]
    }

    pub fn tokens_in(&self, span: Span) -> &[Token] {
        self.tokens.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn spelling(&self, token: Token) -> &str {
        self.map.text(token.range())
    }

    /// The use of a macro that brought `token` from somewhere else. An argument stands where it was written.
    pub fn brought_by(&self, token: Token) -> Option<Expansion> {
        let expansion = self.expansions[token.expansion?];
        (!expansion.call.contains(token.offset)).then_some(expansion)
    }

    /// Where a reader sees `token`: where it was written, or where the macro that brought it was used.
    pub fn visible_range(&self, token: Token) -> TextRange {
        self.brought_by(token).map_or(token.range(), |expansion| expansion.call)
    }

    /// Where a reader sees `span`.
    pub fn range(&self, span: Span) -> TextRange {
        let first = self.visible_range(self.token(span.start));
        let last = self.visible_range(self.token(span.end.saturating_sub(1)));
        let is_one_piece = first.start <= last.start && self.map.same_file(first.start, last.start);
        if is_one_piece { TextRange { start: first.start, end: last.end } } else { first }
    }

    /// Whether `span` stands in the text as it is, so that a fix may replace it.
    pub fn is_verbatim(&self, span: Span) -> bool {
        self.tokens_in(span).iter().all(|token| token.expansion.is_none())
    }

    /// Where a line may be added before all declarations, if there is such a place, and the line end to give it.
    pub fn line_of_first_token(&self) -> (Option<u32>, &'static str) {
        let first = self.tokens.iter().find_map(|&token| self.map.in_own_text(self.visible_range(token)));
        let first = self.map.locate(first.unwrap_or_default());
        let start = self.map.line_starts(first.file)[first.line - 1];
        let before = self.map.text(TextRange { start, end: self.map.range_of(&first).start }).trim_start();
        // A line that starts with `#` is the `#include` that brings the token, unless a comment ends in it.
        let is_first_in_line = before.is_empty() || before.starts_with('#') && !before.contains("*/");
        (is_first_in_line.then_some(start), self.map.line_end())
    }

    pub fn locate(&self, span: Span) -> Location {
        self.map.locate(self.range(span))
    }
}
