//! The parser: tokens in, a syntax tree out. The grammar itself is `grammar/essl.lalrpop`.
//!
//! Depends on `preprocess` for its output, and on `source`, `diagnostic` and `lang`.

mod builder;
mod chain;
mod explain;
mod feed;
mod recovery;
mod terminal;
pub mod tree;
mod values;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused)]
    grammar,
    "/essl.rs"
);

use crate::diagnostic::Diagnostics;
use crate::lang::Version;
use crate::preprocess::Directives;
use crate::source::{Source, Span};
use builder::Builder;
use feed::{Feed, KnownTerminals};
use lalrpop_util::ParseError;
use recovery::Repairs;
use tree::{DeclarationKind, Tree};

/// After a syntax error, the declaration around it is parsed again. This bounds the tokens that are read twice.
const REPARSE_BUDGET: u32 = 1 << 20;

/// The parser's tree and working storage, which a handle keeps between compiles.
#[derive(Default)]
pub struct Parser {
    builder: Builder,
    terminals: [KnownTerminals; Version::ALL.len()],
}

impl Parser {
    pub fn tree(&self) -> &Tree {
        &self.builder.tree
    }

    pub fn take_tree(&mut self) -> Tree {
        std::mem::take(&mut self.builder.tree)
    }

    /// A statement with a syntax error becomes a `Broken` node, and parsing goes on after it.
    pub fn parse(&mut self, source: &Source, directives: &Directives, diagnostics: &mut Diagnostics) {
        let (builder, known) = (&mut self.builder, &mut self.terminals[directives.version as usize]);
        builder.reset();
        let end = source.tokens.len() as u32 - 1;
        // Hardly any shader has more than two expressions for three tokens.
        builder.tree.exprs.reserve(source.tokens.len() * 2 / 3);
        let mut repairs = Repairs::default();
        let mut budget = REPARSE_BUDGET;
        let mut goes_on = !directives.is_cut_short;
        while goes_on {
            let terminals = Feed::new(source, directives, known, repairs.all(), builder.parsed_up_to);
            let (position, expected) = match grammar::UnitParser::new().parse(builder, source, terminals) {
                Ok(()) => return,
                Err(ParseError::UnrecognizedToken { token: (position, ..), expected }) => (position, expected),
                Err(ParseError::UnrecognizedEof { expected, .. }) => (end, expected),
                Err(_) => break,
            };
            builder.abandon_declaration();
            let error = explain::SyntaxError { source, directives, position, expected };
            let is_repaired = repairs.add(&error, builder.parsed_up_to, diagnostics);
            budget = budget.saturating_sub(position - builder.parsed_up_to);
            goes_on = is_repaired && budget > 0 && !diagnostics.is_full();
        }
        let rest = builder.declaration(DeclarationKind::Broken, Span::new(builder.parsed_up_to, end));
        builder.tree.unit.push(rest);
        builder.tree.is_cut_short = true;
    }
}
