//! The grammar's terminals. They carry no values: an action that needs one takes it from the token.

use crate::lang::{Meaning, SyntaxWord, Type};
use crate::source::TokenKind;

/// Tokens that the grammar treats alike share a terminal, which keeps its tables small.
///
/// The order is that of the grammar's `extern` block, so that finding a terminal's column in the tables costs nothing.
/// It is as wide as a location, so that the parser has no padding to copy.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
#[rustfmt::skip]
pub enum Terminal {
    Name, Literal, Type, Qualifier,
    /// `+` or `-`, which can be unary or binary.
    Sign,
    /// Any other binary operator, or a compound assignment.
    Binary,
    Prefix,
    /// `++` or `--`.
    Step,
    /// A statement or declaration that error recovery leaves out.
    Broken,
    Void,
    LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
    Dot, Comma, Colon, Semicolon, Question, Assign,
    /// A word that is a whole statement, such as `break`.
    Jump,
    Case, Default, Do, Else, For, If, Layout, Precision, Return, Struct, Switch, While,
    NonUniform, Subroutine, Unsigned, Cooperative,
    /// A word that the dialect bars as a name.
    Reserved,
    /// Something that no rule takes.
    Invalid,
}

impl Terminal {
    pub fn of_token(kind: TokenKind) -> Terminal {
        use TokenKind::*;
        match kind {
            Name => Terminal::Name,
            Int | Uint | Float | SizedNumber | Quoted => Terminal::Literal,
            Plus | Minus => Terminal::Sign,
            Star | Slash | Percent | ShiftLeft | ShiftRight | Ampersand | Caret | Bar => Terminal::Binary,
            Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual | And | Xor | Or => Terminal::Binary,
            Bang | Tilde => Terminal::Prefix,
            Increment | Decrement => Terminal::Step,
            PlusAssign | MinusAssign | StarAssign | SlashAssign | PercentAssign => Terminal::Binary,
            ShiftLeftAssign | ShiftRightAssign | AmpersandAssign | CaretAssign | BarAssign => Terminal::Binary,
            LeftParen => Terminal::LeftParen,
            RightParen => Terminal::RightParen,
            LeftBracket => Terminal::LeftBracket,
            RightBracket => Terminal::RightBracket,
            LeftBrace => Terminal::LeftBrace,
            RightBrace => Terminal::RightBrace,
            Dot => Terminal::Dot,
            Comma => Terminal::Comma,
            Colon => Terminal::Colon,
            Semicolon => Terminal::Semicolon,
            Question => Terminal::Question,
            Assign => Terminal::Assign,
            _ => Terminal::Invalid,
        }
    }

    pub fn of_keyword(meaning: Meaning) -> Terminal {
        match meaning {
            Meaning::Type(Type::VOID) => Terminal::Void,
            Meaning::Type(_) => Terminal::Type,
            Meaning::Qualifier(_) => Terminal::Qualifier,
            Meaning::Bool(_) | Meaning::Yuv(_) => Terminal::Literal,
            Meaning::None => Terminal::Invalid,
            Meaning::Syntax(word) => match word {
                SyntaxWord::Break | SyntaxWord::Continue | SyntaxWord::Discard | SyntaxWord::TerminateInvocation => {
                    Terminal::Jump
                }
                SyntaxWord::Demote | SyntaxWord::IgnoreIntersection | SyntaxWord::TerminateRay => Terminal::Jump,
                SyntaxWord::CooperativeMatrix => Terminal::Cooperative,
                SyntaxWord::NonUniform => Terminal::NonUniform,
                SyntaxWord::Subroutine => Terminal::Subroutine,
                SyntaxWord::Unsigned => Terminal::Unsigned,
                SyntaxWord::Case => Terminal::Case,
                SyntaxWord::Default => Terminal::Default,
                SyntaxWord::Do => Terminal::Do,
                SyntaxWord::Else => Terminal::Else,
                SyntaxWord::For => Terminal::For,
                SyntaxWord::If => Terminal::If,
                SyntaxWord::Layout => Terminal::Layout,
                SyntaxWord::Precision => Terminal::Precision,
                SyntaxWord::Return => Terminal::Return,
                SyntaxWord::Struct => Terminal::Struct,
                SyntaxWord::Switch => Terminal::Switch,
                SyntaxWord::While => Terminal::While,
            },
        }
    }
}
