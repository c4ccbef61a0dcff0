//! What each word of a shader stands for.
//!
//! The parser leaves out a statement that is half typed, and a whole function that lacks its `}`. So declarations,
//! scopes and types are found here by punctuation alone, and wherever the checker did read a name, its choice holds.

mod checked;
mod declarations;
mod macros;
mod operands;
mod symbols;
mod tokens;
mod words;

pub use macros::{Macro, Macros};
pub use operands::distance;
pub use symbols::{Element, Kind, Shape, Symbol, SymbolId, Symbols, Target};
pub use tokens::Tokens;
pub use words::{Line, Words};

use crate::ir::Module;
use crate::source::{Location, Source, TokenKind};

pub struct Index<'a> {
    pub tokens: Tokens<'a>,
    pub symbols: Symbols<'a>,
    pub words: Words,
    pub macros: Macros<'a>,
    /// By token: what a name stands for.
    pub targets: Vec<Option<Target>>,
    /// By token: the type of the operand that it ends, or for a comma, of the argument.
    pub shapes: Vec<Shape>,
}

/// What a written word stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Referent<'a> {
    Name(Target),
    /// All the macros of one name count as one.
    Macro(&'a str),
    /// The word that declares it.
    MacroParameter(usize),
}

impl<'a> Index<'a> {
    pub fn new(source: &'a Source, module: &'a Module) -> Index<'a> {
        let tokens = Tokens { source, module };
        let (symbols, mut targets) = declarations::find(tokens);
        let shapes = operands::infer(tokens, &symbols, &checked::targets(tokens, &symbols), &mut targets);
        let words = Words::read(source);
        Index { macros: Macros::find(source, &words), tokens, symbols, words, targets, shapes }
    }

    pub fn spelling(&self, word: usize) -> &'a str {
        self.tokens.source.map.text(self.words[word].range)
    }

    pub fn locate_word(&self, word: usize) -> Location {
        self.tokens.source.map.locate(self.words[word].range)
    }

    /// The place in the text that the preprocessor read, for a place in a file.
    pub fn offset(&self, file: usize, offset: usize) -> Option<u32> {
        self.tokens.source.map.offset_as_read(file, offset)
    }

    pub fn referent(&self, position: usize) -> Option<Referent<'a>> {
        let name = || self.target(position).map(Referent::Name);
        self.macro_referent(position).or_else(|| self.is_operand(position).then(name)?)
    }

    /// The macro, or the parameter of one, that a word stands for.
    pub fn macro_referent(&self, position: usize) -> Option<Referent<'a>> {
        match self.macros.parameter_uses.get(&position) {
            Some(&parameter) => Some(Referent::MacroParameter(parameter)),
            None => {
                (self.is_operand(position) && self.is_macro(position)).then(|| Referent::Macro(self.spelling(position)))
            }
        }
    }

    /// Whether it is a name, and not the one that says which directive its line is.
    fn is_operand(&self, position: usize) -> bool {
        let word = self.words[position];
        word.kind == TokenKind::Name && word.directive != Some(position.wrapping_sub(1))
    }

    fn is_macro(&self, position: usize) -> bool {
        let (word, spelling) = (self.words[position], self.spelling(position));
        match self.line_of(position) {
            Line::Code if !word.is_off => {
                let is_called = self.words.kind(position + 1) == TokenKind::LeftParen;
                self.macros.in_force(spelling, position).is_some_and(|it| it.parameters.is_none() || is_called)
            }
            Line::Code | Line::Define => !self.macros.named(spelling).is_empty(),
            Line::Condition | Line::Undefine => spelling != "defined",
            _ => false,
        }
    }

    pub fn line_of(&self, word: usize) -> Line {
        self.words.line_of(word, self.tokens.source)
    }

    /// The type of the operand before a dot.
    pub fn shape_before(&self, dot: usize) -> Shape {
        match (self.words[dot].token, dot.checked_sub(1)) {
            (Some(token), _) => self.shapes[token as usize],
            (None, name) => {
                let target = name.and_then(|name| self.target(name));
                target.map_or(Shape::UNKNOWN, |target| self.symbols.shape_of(target, self.tokens))
            }
        }
    }

    /// The type of the argument that a comma ends.
    pub fn argument_before(&self, comma: usize) -> Shape {
        self.words[comma].token.map_or(Shape::UNKNOWN, |token| self.shapes[token as usize])
    }

    /// A name that never reached the parser, as in switched-off text or an unused macro, is looked up where it stands.
    fn target(&self, position: usize) -> Option<Target> {
        if let Some(token) = self.words[position].token {
            return self.targets[token as usize];
        }
        if !matches!(self.line_of(position), Line::Code | Line::Define) {
            return None;
        }
        let follows_dot = |word: usize| word >= 2 && self.words.kind(word - 1) == TokenKind::Dot;
        let mut first = position;
        while follows_dot(first) {
            first -= 2;
        }
        let root = self.symbols.look_up(self.spelling(first), self.words[first].tokens_before, self.tokens)?;
        (first + 2..=position).step_by(2).try_fold(root, |base, word| {
            self.symbols.member(self.symbols.shape_of(base, self.tokens), self.spelling(word), self.tokens)
        })
    }
}
