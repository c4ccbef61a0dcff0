//! Turns preprocessed tokens into the grammar's terminals. This is where a name becomes a keyword.

use super::recovery::Repair;
use super::tree::Literal;
use crate::lang::{BinaryOp, Keyword, Meaning, Name, QualifierWord, Stage, SyntaxWord, Type, UnaryOp};
use crate::preprocess::Directives;
use crate::source::{Source, Token, TokenKind};

/// Tokens that the grammar treats alike share a terminal, which keeps its tables small.
#[derive(Clone, Copy, Debug)]
pub enum Terminal {
    Name(Name),
    Literal(Literal),
    Type(Type),
    Void,
    Qualifier(QualifierWord),
    Word(SyntaxWord),
    /// `+` or `-`, which can be unary or binary.
    Sign(BinaryOp),
    Binary(BinaryOp),
    Prefix(UnaryOp),
    /// `++` or `--`, by whether it adds.
    Step(bool),
    CompoundAssign(BinaryOp),
    Punctuation(TokenKind),
    /// A statement or declaration that error recovery leaves out.
    Broken,
    /// Something that no rule takes.
    Invalid,
}

/// Locations are the indices of tokens.
pub struct Terminals<'a> {
    tokens: &'a [Token],
    directives: &'a Directives,
    stage: Stage,
    repairs: &'a [Repair],
    position: u32,
    /// The position of the next repair, or else of the end.
    stop: u32,
}

impl<'a> Terminals<'a> {
    pub fn new(source: &'a Source, directives: &'a Directives, repairs: &'a [Repair], position: u32) -> Terminals<'a> {
        let repairs = &repairs[repairs.partition_point(|repair| repair.span.start < position)..];
        let (tokens, stage) = (source.tokens.as_slice(), source.map.stage);
        Terminals { tokens, directives, stage, repairs, position, stop: next_stop(tokens, repairs) }
    }

    #[cold]
    fn repair(&mut self) -> Option<(u32, Terminal, u32)> {
        let (repair, rest) = self.repairs.split_first()?;
        (self.repairs, self.position, self.stop) = (rest, repair.span.end, next_stop(self.tokens, rest));
        let terminal =
            if repair.span.is_empty() { Terminal::Punctuation(TokenKind::Semicolon) } else { Terminal::Broken };
        Some((repair.span.start, terminal, repair.span.end))
    }

    #[inline]
    fn word(&self, name: Name) -> Terminal {
        let Some(keyword) = Keyword::named(name) else { return Terminal::Name(name) };
        if !is_keyword(keyword, self.directives, self.stage, self.position) {
            return if is_reserved(keyword, self.directives) { Terminal::Invalid } else { Terminal::Name(name) };
        }
        match keyword.meaning {
            Meaning::Type(Type::VOID) => Terminal::Void,
            Meaning::Type(ty) => Terminal::Type(ty),
            Meaning::Qualifier(word) => Terminal::Qualifier(word),
            Meaning::Syntax(word) => Terminal::Word(word),
            Meaning::Bool(value) => Terminal::Literal(Literal::Bool(value)),
            Meaning::Yuv(standard) => Terminal::Literal(Literal::Yuv(standard)),
            Meaning::None => Terminal::Invalid,
        }
    }
}

/// Whether the word has its meaning at this token.
#[inline]
pub fn is_keyword(keyword: &Keyword, directives: &Directives, stage: Stage, token: u32) -> bool {
    let (gate, version) = (keyword.gate.get(), directives.version);
    gate.is_core(version, stage) || gate.is_open(version, stage, directives.extensions_at(token).enabled)
}

/// Whether the word is barred as a name, while it does not have its meaning.
pub fn is_reserved(keyword: &Keyword, directives: &Directives) -> bool {
    keyword.is_reserved_in(directives.version) && (directives.is_webgl || !keyword.only_webgl)
}

fn next_stop(tokens: &[Token], repairs: &[Repair]) -> u32 {
    repairs.first().map_or(tokens.len() as u32 - 1, |repair| repair.span.start)
}

impl Iterator for Terminals<'_> {
    type Item = (u32, Terminal, u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.position >= self.stop {
            return self.repair();
        }
        let token = self.tokens[self.position as usize];
        let terminal = match token.kind {
            TokenKind::Name => self.word(token.name()),
            TokenKind::Int => Terminal::Literal(Literal::Int(token.value as i32)),
            TokenKind::Uint => Terminal::Literal(Literal::Uint(token.value)),
            TokenKind::Float => Terminal::Literal(Literal::Float(f32::from_bits(token.value))),
            TokenKind::Plus => Terminal::Sign(BinaryOp::Add),
            TokenKind::Minus => Terminal::Sign(BinaryOp::Subtract),
            TokenKind::Bang => Terminal::Prefix(UnaryOp::Not),
            TokenKind::Tilde => Terminal::Prefix(UnaryOp::BitNot),
            TokenKind::Increment => Terminal::Step(true),
            TokenKind::Decrement => Terminal::Step(false),
            TokenKind::PlusAssign => Terminal::CompoundAssign(BinaryOp::Add),
            TokenKind::MinusAssign => Terminal::CompoundAssign(BinaryOp::Subtract),
            TokenKind::StarAssign => Terminal::CompoundAssign(BinaryOp::Multiply),
            TokenKind::SlashAssign => Terminal::CompoundAssign(BinaryOp::Divide),
            TokenKind::PercentAssign => Terminal::CompoundAssign(BinaryOp::Remainder),
            TokenKind::ShiftLeftAssign => Terminal::CompoundAssign(BinaryOp::ShiftLeft),
            TokenKind::ShiftRightAssign => Terminal::CompoundAssign(BinaryOp::ShiftRight),
            TokenKind::AmpersandAssign => Terminal::CompoundAssign(BinaryOp::BitAnd),
            TokenKind::CaretAssign => Terminal::CompoundAssign(BinaryOp::BitXor),
            TokenKind::BarAssign => Terminal::CompoundAssign(BinaryOp::BitOr),
            kind => kind.binary_op().map_or(Terminal::Punctuation(kind), Terminal::Binary),
        };
        self.position += 1;
        Some((self.position - 1, terminal, self.position))
    }
}
