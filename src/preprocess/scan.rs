//! The loop around the lexer, which gives tokens their values and copies those that need nothing more.

use super::interner::Interner;
use super::macros::Macros;
use crate::lang::{Names, float_of, integer_of};
use crate::source::{Token, TokenFlags, TokenKind};
use logos::Lexer;
use std::hint::black_box;
use std::ops::Range;

/// What the lexer gives: a token's kind, an invalid character, or the end.
type Lexed = Option<Result<TokenKind, ()>>;

/// Where tokens go, and what it takes to complete them.
pub struct Copier<'a> {
    pub text: &'a str,
    pub output: &'a mut Vec<Token>,
    /// The length that the output had when the last line started.
    pub count_at_line_start: usize,
    pub interner: &'a mut Interner,
    pub macros: &'a Macros,
    pub names: &'a mut Names,
    pub longest_token: usize,
    pub is_in_directive: bool,
}

/// Use this in place of `lexer.next()`; see [`scan`].
#[inline]
pub fn next_kind(lexer: &mut Lexer<TokenKind>) -> Lexed {
    scan(lexer, None)
}

/// Reads up to the first token that `copier` does not take.
///
/// This is the crate's only call of the lexer. So link-time optimisation inlines it here, which takes a sixth off
/// its time. `black_box` keeps the compiler from making a second call for when there is no copier.
#[inline(never)]
pub fn scan(lexer: &mut Lexer<TokenKind>, mut copier: Option<&mut Copier>) -> Lexed {
    loop {
        let lexed = lexer.next();
        let (Some(Ok(kind)), Some(copier)) = (lexed, black_box(&mut copier)) else { return lexed };
        if !copier.take(kind, lexer) {
            return lexed;
        }
    }
}

impl Copier<'_> {
    /// Copies or passes over the token that was just read, unless the upper layers must see it.
    #[inline(always)]
    fn take(&mut self, kind: TokenKind, lexer: &mut Lexer<TokenKind>) -> bool {
        let range = lexer.span();
        let length = range.end - range.start;
        let (value, flags) = match kind {
            _ if kind.is_punctuation() => NO_VALUE,
            TokenKind::Name if length <= self.longest_token => {
                let name = self.interner.intern(self.text, range.clone(), self.names);
                if self.macros.find(name).is_some() && !self.is_in_directive {
                    return false;
                }
                (name.index() as u32, TokenFlags::empty())
            }
            TokenKind::Newline => {
                self.count_at_line_start = self.output.len();
                return !self.is_in_directive;
            }
            TokenKind::Comment => return true,
            _ => match value_of_other(kind, self.text, range.clone()) {
                (_, flags) if flags.contains(TokenFlags::SUSPECT) || length > self.longest_token => return false,
                value => value,
            },
        };
        if self.output.len() == self.output.capacity() {
            return false;
        }
        self.output.push(Token { kind, flags, len: length as u16, value, offset: range.start as u32, expansion: None });
        // How much white space follows is hard to predict, so the usual kinds are passed without a loop.
        match lexer.source().get(range.end) {
            Some(b'\n') if !self.is_in_directive => {
                self.count_at_line_start = self.output.len();
                lexer.bump(lexer.remainder().first_chunk().copied().map_or(1, line_break_length));
            }
            Some(&next) => lexer.bump(usize::from(next == b' ')),
            None => {}
        }
        true
    }
}

/// How many of the bytes are a line feed and an indent of spaces or of tabs.
#[inline]
fn line_break_length(bytes: [u8; 16]) -> usize {
    let length_with = |indent: u8| {
        let mut usual = [indent; 16];
        usual[0] = b'\n';
        (u128::from_le_bytes(bytes) ^ u128::from_le_bytes(usual)).trailing_zeros() as usize / 8
    };
    length_with(b' ').max(length_with(b'\t'))
}

/// These travel in registers. A whole token would be put together in memory, and reading it back at once stalls.
type Value = (u32, TokenFlags);
const NO_VALUE: Value = (0, TokenFlags::empty());

/// The value of a token that is no name.
#[inline(never)]
pub fn value_of_other(kind: TokenKind, text: &str, range: Range<usize>) -> Value {
    match kind {
        TokenKind::Int | TokenKind::Uint => integer_value(&text[range], kind == TokenKind::Uint),
        TokenKind::Float => float_value(&text[range]),
        TokenKind::SizedNumber | TokenKind::MalformedNumber => (0, TokenFlags::SUSPECT),
        TokenKind::Invalid | TokenKind::Hash | TokenKind::OpenComment => (0, TokenFlags::SUSPECT),
        _ => NO_VALUE,
    }
}

fn integer_value(spelling: &str, has_suffix: bool) -> Value {
    let digits = &spelling[..spelling.len() - usize::from(has_suffix)];
    let value = integer_of(digits).and_then(|value| u32::try_from(value).ok());
    let flags = oddities(value.is_none(), has_suffix);
    (value.unwrap_or(u32::MAX), flags)
}

fn float_value(spelling: &str) -> Value {
    let unsuffixed = spelling.strip_suffix(['f', 'F']);
    let value = float_of(unsuffixed.unwrap_or(spelling));
    (value.to_bits(), oddities(value.is_infinite(), unsuffixed.is_some()))
}

fn oddities(overflows: bool, has_suffix: bool) -> TokenFlags {
    let mut flags = TokenFlags::empty();
    flags.set(TokenFlags::OVERFLOWED, overflows);
    flags.set(TokenFlags::SUFFIXED, has_suffix);
    flags.set(TokenFlags::SUSPECT, overflows || has_suffix);
    flags
}
