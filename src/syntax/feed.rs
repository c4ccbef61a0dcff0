//! Feeds preprocessed tokens to the parser, with the repairs that error recovery made. Here a name becomes a keyword.

use super::recovery::Repair;
use super::terminal::Terminal;
use crate::lang::{Dialect, Keyword, Meaning, Stage, SyntaxWord};
use crate::preprocess::Directives;
use crate::source::{Source, Token, TokenKind};
use std::hint::select_unpredictable;

/// A slot for each kind of token, then one for each keyword, and one for all other names.
const KIND_SLOTS: usize = TokenKind::End as usize + 1;
const SLOTS: usize = KIND_SLOTS + Keyword::COUNT + 1;

/// The terminals of the tokens that mean the same in every shader of one dialect, noted when they are first met.
/// Deciding anew takes several branches that the processor cannot predict.
pub struct KnownTerminals {
    dialect: Option<Dialect>,
    slots: [Option<Terminal>; SLOTS],
}

impl Default for KnownTerminals {
    fn default() -> KnownTerminals {
        KnownTerminals { dialect: None, slots: [None; SLOTS] }
    }
}

impl KnownTerminals {
    /// Forgets what held for another dialect.
    pub fn turn_to(&mut self, dialect: Dialect) {
        if self.dialect.replace(dialect) != Some(dialect) {
            self.slots[KIND_SLOTS..].fill(None);
        }
    }
}

/// Locations are the indices of tokens.
pub struct Feed<'a> {
    source: &'a Source,
    directives: &'a Directives,
    known: &'a mut KnownTerminals,
    repairs: &'a [Repair],
    /// The tokens before the next repair, or else before the end.
    tokens: &'a [Token],
    position: usize,
}

impl<'a> Feed<'a> {
    pub fn new(
        source: &'a Source,
        directives: &'a Directives,
        known: &'a mut KnownTerminals,
        repairs: &'a [Repair],
        position: u32,
    ) -> Feed<'a> {
        let repairs = &repairs[repairs.partition_point(|repair| repair.span.start < position)..];
        Feed { source, directives, known, repairs, tokens: unrepaired(source, repairs), position: position as usize }
    }

    #[cold]
    fn repair(&mut self) -> Option<Terminal> {
        let (repair, rest) = self.repairs.split_first()?;
        (self.repairs, self.tokens, self.position) = (rest, unrepaired(self.source, rest), repair.span.end as usize);
        Some(if repair.span.is_empty() { Terminal::Semicolon } else { Terminal::Broken })
    }

    /// The terminal of the present token, which has none in its slot.
    #[cold]
    fn classify(&mut self, slot: usize) -> Terminal {
        let (token, directives) = (self.tokens[self.position], self.directives);
        let is_always_core =
            |keyword: &Keyword| Stage::ALL.iter().all(|&stage| keyword.gate.get().is_core(directives.dialect(), stage));
        match token.as_name().and_then(Keyword::named) {
            None => *self.known.slots[slot].insert(Terminal::of_token(token.kind)),
            Some(keyword) if keyword.is_foreign_to(directives.dialect()) => {
                *self.known.slots[slot].insert(Terminal::Name)
            }
            Some(keyword) if is_always_core(keyword) => {
                *self.known.slots[slot].insert(Terminal::of_keyword(keyword.meaning))
            }
            Some(keyword) if is_keyword(keyword, directives, self.source.map.stage, self.position as u32) => {
                let is_lone_unsigned = keyword.meaning == Meaning::Syntax(SyntaxWord::Unsigned)
                    && self.source.spelling(self.source.token(self.position as u32 + 1)) != "int";
                if is_lone_unsigned { Terminal::Invalid } else { Terminal::of_keyword(keyword.meaning) }
            }
            Some(keyword) if is_reserved(keyword, directives) => Terminal::Reserved,
            Some(_) => Terminal::Name,
        }
    }
}

impl Iterator for Feed<'_> {
    type Item = (u32, Terminal, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let start = self.position;
        let Some(token) = self.tokens.get(start) else {
            return self.repair().map(|terminal| (start as u32, terminal, self.position as u32));
        };
        let slot_of_name = KIND_SLOTS + (token.value as usize).min(Keyword::COUNT);
        let slot = select_unpredictable(token.kind == TokenKind::Name, slot_of_name, token.kind as usize);
        let terminal = self.known.slots[slot].unwrap_or_else(|| self.classify(slot));
        self.position = start + 1;
        Some((start as u32, terminal, start as u32 + 1))
    }
}

fn unrepaired<'a>(source: &'a Source, repairs: &[Repair]) -> &'a [Token] {
    &source.tokens[..repairs.first().map_or(source.tokens.len() - 1, |repair| repair.span.start as usize)]
}

/// Whether the word has its meaning at this token.
pub fn is_keyword(keyword: &Keyword, directives: &Directives, stage: Stage, token: u32) -> bool {
    keyword.gate.get().is_open(directives.dialect(), stage, directives.extensions_at(token).enabled)
}

/// Whether the word is barred as a name, while it does not have its meaning.
pub fn is_reserved(keyword: &Keyword, directives: &Directives) -> bool {
    keyword.is_reserved_in(directives.dialect())
        && (directives.is_webgl || !keyword.only_webgl || !directives.version.is_es())
}
