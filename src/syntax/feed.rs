//! Feeds preprocessed tokens to the parser, with the repairs that error recovery made. Here a name becomes a keyword.

use super::recovery::Repair;
use super::terminal::Terminal;
use crate::lang::{Keyword, Stage};
use crate::preprocess::Directives;
use crate::source::{Source, Token};

/// Locations are the indices of tokens.
pub struct Feed<'a> {
    source: &'a Source,
    directives: &'a Directives,
    repairs: &'a [Repair],
    /// The tokens before the next repair, or else before the end.
    tokens: &'a [Token],
    position: u32,
}

impl<'a> Feed<'a> {
    pub fn new(source: &'a Source, directives: &'a Directives, repairs: &'a [Repair], position: u32) -> Feed<'a> {
        let repairs = &repairs[repairs.partition_point(|repair| repair.span.start < position)..];
        Feed { source, directives, repairs, tokens: unrepaired(source, repairs), position }
    }

    #[cold]
    fn repair(&mut self) -> Option<(u32, Terminal, u32)> {
        let (repair, rest) = self.repairs.split_first()?;
        (self.repairs, self.tokens, self.position) = (rest, unrepaired(self.source, rest), repair.span.end);
        let terminal = if repair.span.is_empty() { Terminal::Semicolon } else { Terminal::Broken };
        Some((repair.span.start, terminal, repair.span.end))
    }

    #[inline]
    fn word(&self, keyword: &Keyword) -> Terminal {
        if is_keyword(keyword, self.directives, self.source.map.stage, self.position) {
            Terminal::of_keyword(keyword.meaning)
        } else if is_reserved(keyword, self.directives) {
            Terminal::Invalid
        } else {
            Terminal::Name
        }
    }
}

impl Iterator for Feed<'_> {
    type Item = (u32, Terminal, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let Some(&token) = self.tokens.get(self.position as usize) else { return self.repair() };
        let terminal = match token.as_name().and_then(Keyword::named) {
            Some(keyword) => self.word(keyword),
            None => Terminal::of_token(token.kind),
        };
        self.position += 1;
        Some((self.position - 1, terminal, self.position))
    }
}

fn unrepaired<'a>(source: &'a Source, repairs: &[Repair]) -> &'a [Token] {
    &source.tokens[..repairs.first().map_or(source.tokens.len() - 1, |repair| repair.span.start as usize)]
}

/// Whether the word has its meaning at this token.
#[inline(always)]
pub fn is_keyword(keyword: &Keyword, directives: &Directives, stage: Stage, token: u32) -> bool {
    keyword.gate.get().is_core(directives.version, stage) || is_brought_by_extension(keyword, directives, stage, token)
}

#[cold]
fn is_brought_by_extension(keyword: &Keyword, directives: &Directives, stage: Stage, token: u32) -> bool {
    keyword.gate.get().is_open(directives.version, stage, directives.extensions_at(token).enabled)
}

/// Whether the word is barred as a name, while it does not have its meaning.
pub fn is_reserved(keyword: &Keyword, directives: &Directives) -> bool {
    keyword.is_reserved_in(directives.version) && (directives.is_webgl || !keyword.only_webgl)
}
