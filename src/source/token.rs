//! Preprocessing tokens, and the lexer that logos makes from their patterns.

use super::{Expansion, TextRange};
use crate::arena::Id;
use crate::lang::Name;
use logos::{Lexer, Logos};
use std::ops::Range;

/// Keywords are names here: what a word means depends on the version, and is settled after preprocessing.
///
/// Without optimisation, each step between two states of the lexer is a call. So only single characters may repeat in
/// a pattern, and comments are tokens: a run of skipped ones would overflow the stack.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false, skip br"[ \t\x0B\x0C]+")]
#[rustfmt::skip]
pub enum TokenKind {
    #[regex(br"[A-Za-z_][A-Za-z0-9_]*")] Name,
    #[regex(br"0[xX][0-9a-fA-F]+|0[0-7]*|[1-9][0-9]*", priority = 4)] Int,
    #[regex(br"(0[xX][0-9a-fA-F]+|0[0-7]*|[1-9][0-9]*)[uU]", priority = 4)] Uint,
    #[regex(br"(([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)[fF]?", priority = 3)] Float,
    /// A number with a suffix for its width, such as `1.0lf` or `1ul`.
    #[regex(br"(0[xX][0-9a-fA-F]+|0[0-7]*|[1-9][0-9]*)[uU]?[lLsS]", priority = 4)]
    #[regex(br"(([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)[lLhH][fF]", priority = 3)] SizedNumber,
    #[regex(br"[0-9][A-Za-z0-9_]*(\.[A-Za-z0-9_]*)?|\.[0-9][A-Za-z0-9_]*", priority = 1)] MalformedNumber,

    // One pattern for all of `LONE_CHARACTERS` spares the lexer a jump that is hard to predict.
    #[regex(br"[()\[\]{},:;?~]", lone_character)]
    LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace, Comma, Colon, Semicolon, Question, Tilde,
    #[token(b".")] Dot,
    #[token(b"!")] Bang,
    #[token(b"++")] Increment,
    #[token(b"--")] Decrement,
    #[token(b"+")] Plus,
    #[token(b"-")] Minus,
    #[token(b"*")] Star,
    #[token(b"/")] Slash,
    #[token(b"%")] Percent,
    #[token(b"<<")] ShiftLeft,
    #[token(b">>")] ShiftRight,
    #[token(b"<")] Less,
    #[token(b">")] Greater,
    #[token(b"<=")] LessEqual,
    #[token(b">=")] GreaterEqual,
    #[token(b"==")] Equal,
    #[token(b"!=")] NotEqual,
    #[token(b"&")] Ampersand,
    #[token(b"^")] Caret,
    #[token(b"|")] Bar,
    #[token(b"&&")] And,
    #[token(b"^^")] Xor,
    #[token(b"||")] Or,
    #[token(b"=")] Assign,
    #[token(b"+=")] PlusAssign,
    #[token(b"-=")] MinusAssign,
    #[token(b"*=")] StarAssign,
    #[token(b"/=")] SlashAssign,
    #[token(b"%=")] PercentAssign,
    #[token(b"<<=")] ShiftLeftAssign,
    #[token(b">>=")] ShiftRightAssign,
    #[token(b"&=")] AmpersandAssign,
    #[token(b"^=")] CaretAssign,
    #[token(b"|=")] BarAssign,

    #[token(b"#")] Hash,
    /// One or more line ends, with the blanks that follow them.
    #[regex(br"[\r\n][ \t\r\n]*")] Newline,
    #[token(b"//", skip_line_comment)]
    #[token(b"/*", skip_block_comment)] Comment,
    /// A `/*` that nothing closes.
    OpenComment,
    /// Text in double quotes. The reader makes these, where the shader has them.
    Quoted,
    /// A character that GLSL does not have.
    Invalid,
    /// In a macro's body, the parameter whose position is the token's value.
    Parameter,
    /// In a macro's body, `##`.
    Paste,
    /// Among pending tokens, the end of the expansion of the macro that the token names.
    EndOfMacro,
    End,
}

/// By its character, each token that is never the start of a longer one.
static LONE_CHARACTERS: [TokenKind; 256] = {
    let mut kinds = [TokenKind::Invalid; 256];
    kinds[b'(' as usize] = TokenKind::LeftParen;
    kinds[b')' as usize] = TokenKind::RightParen;
    kinds[b'[' as usize] = TokenKind::LeftBracket;
    kinds[b']' as usize] = TokenKind::RightBracket;
    kinds[b'{' as usize] = TokenKind::LeftBrace;
    kinds[b'}' as usize] = TokenKind::RightBrace;
    kinds[b',' as usize] = TokenKind::Comma;
    kinds[b':' as usize] = TokenKind::Colon;
    kinds[b';' as usize] = TokenKind::Semicolon;
    kinds[b'?' as usize] = TokenKind::Question;
    kinds[b'~' as usize] = TokenKind::Tilde;
    kinds
};

#[inline]
fn lone_character(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    lexer.source().get(lexer.span().start).map_or(TokenKind::Invalid, |&byte| LONE_CHARACTERS[usize::from(byte)])
}

#[inline(always)]
fn skip_line_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

#[inline(always)]
fn skip_block_comment(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    let rest = lexer.remainder();
    let closing_slash = memchr::memchr_iter(b'/', rest).find(|&slash| slash > 0 && rest[slash - 1] == b'*');
    lexer.bump(closing_slash.map_or(rest.len(), |slash| slash + 1));
    if closing_slash.is_some() { TokenKind::Comment } else { TokenKind::OpenComment }
}

impl TokenKind {
    /// Whether it is an operator or a separator, which has no value and is always sound.
    #[inline]
    pub fn is_punctuation(self) -> bool {
        (TokenKind::LeftParen as u8..=TokenKind::BarAssign as u8).contains(&(self as u8))
    }

    /// The binary operator that this token spells, `,` aside.
    #[inline]
    pub fn binary_op(self) -> Option<crate::lang::BinaryOp> {
        use crate::lang::BinaryOp;
        Some(match self {
            TokenKind::Plus => BinaryOp::Add,
            TokenKind::Minus => BinaryOp::Subtract,
            TokenKind::Star => BinaryOp::Multiply,
            TokenKind::Slash => BinaryOp::Divide,
            TokenKind::Percent => BinaryOp::Remainder,
            TokenKind::ShiftLeft => BinaryOp::ShiftLeft,
            TokenKind::ShiftRight => BinaryOp::ShiftRight,
            TokenKind::Less => BinaryOp::Less,
            TokenKind::Greater => BinaryOp::Greater,
            TokenKind::LessEqual => BinaryOp::LessEqual,
            TokenKind::GreaterEqual => BinaryOp::GreaterEqual,
            TokenKind::Equal => BinaryOp::Equal,
            TokenKind::NotEqual => BinaryOp::NotEqual,
            TokenKind::Ampersand => BinaryOp::BitAnd,
            TokenKind::Caret => BinaryOp::BitXor,
            TokenKind::Bar => BinaryOp::BitOr,
            TokenKind::And => BinaryOp::And,
            TokenKind::Xor => BinaryOp::Xor,
            TokenKind::Or => BinaryOp::Or,
            _ => return None,
        })
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// A name that was met inside its own macro, and is never expanded.
        const INERT = 1;
        /// A number too large for its type.
        const OVERFLOWED = 1 << 1;
        /// A float that ends in `f`.
        const SUFFIXED = 1 << 2;
        /// A token that the preprocessor made, such as the value of `__LINE__`, so its text is not its spelling.
        const COMPUTED = 1 << 3;
        /// A token that needs a diagnostic if it reaches the parser.
        const SUSPECT = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// Saturates, far above the longest valid token.
    pub len: u16,
    /// A name's index, or the bits of a number.
    pub value: u32,
    /// Where it was written.
    pub offset: u32,
    /// The use of a macro that it came through.
    pub expansion: Option<Id<Expansion>>,
}

const _: () = assert!(size_of::<Token>() == 16);

impl Token {
    pub fn new(kind: TokenKind, offset: u32) -> Token {
        Token { kind, flags: TokenFlags::empty(), len: 0, value: 0, offset, expansion: None }
    }

    #[inline]
    pub fn spanning(kind: TokenKind, bytes: Range<usize>) -> Token {
        Token { len: bytes.len().min(u16::MAX.into()) as u16, ..Token::new(kind, bytes.start as u32) }
    }

    /// Only for the kinds that hold a name.
    #[inline]
    pub fn name(self) -> Name {
        Name::from_index(self.value as usize)
    }

    pub fn as_name(self) -> Option<Name> {
        (self.kind == TokenKind::Name).then(|| self.name())
    }

    pub fn range(self) -> TextRange {
        TextRange { start: self.offset, end: self.offset + u32::from(self.len) }
    }
}
