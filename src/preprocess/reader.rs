//! The lowest layer: from text to tokens with their values, and the search through switched-off text.

use super::{Buffers, Preprocessor};
use crate::diagnostic::Code;
use crate::lang::{Feature, float_of, integer_of};
use crate::source::{TextRange, Token, TokenFlags, TokenKind, string_length};
use logos::{Lexer, Logos};
use std::ops::Range;

/// A place in the source map's buffer.
#[derive(Clone, Copy, Default)]
pub struct Reader {
    position: usize,
    end: usize,
    /// Whether only blanks and comments stand between the last line end and here.
    pub is_at_line_start: bool,
}

impl Reader {
    pub fn new(range: TextRange) -> Reader {
        Reader { position: range.start as usize, end: range.end as usize, is_at_line_start: true }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn skip_to_end(&mut self) {
        self.position = self.end;
    }

    /// The text from here to the end of the line, and where it starts.
    pub fn rest_of_line<'t>(&self, text: &'t str) -> (usize, &'t str) {
        let rest = &text[self.position..self.end];
        (self.position, &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())])
    }

    pub fn move_to(&mut self, position: usize) {
        self.position = position;
    }

    /// The next token that is no comment or line end.
    pub fn lex_visible(&mut self, text: &str) -> (TokenKind, Range<usize>) {
        loop {
            let token = self.lex(text);
            if !matches!(token.0, TokenKind::Comment | TokenKind::Newline) {
                return token;
            }
        }
    }

    /// Makes a string of the invalid character that was just read, if it is a quote that closes in its line.
    #[cold]
    fn lex_string(&mut self, text: &str, character: Range<usize>) -> (TokenKind, Range<usize>) {
        if &text[character.clone()] == "\""
            && let Some(length) = string_length(self.rest_of_line(text).1.as_bytes())
        {
            self.position += length;
            return (TokenKind::Quoted, character.start..self.position);
        }
        (TokenKind::Invalid, character)
    }

    pub fn end_token(&self) -> Token {
        Token::new(TokenKind::End, self.end as u32)
    }

    /// A lexer is only a slice and two offsets, so making a new one costs nothing, and borrows nothing for long.
    #[inline]
    fn lexer<'t>(&self, text: &'t str) -> Lexer<'t, TokenKind> {
        let mut lexer = TokenKind::lexer(&text.as_bytes()[..self.end]);
        lexer.bump(self.position);
        lexer
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn lex(&mut self, text: &str) -> (TokenKind, Range<usize>) {
        let mut lexer = self.lexer(text);
        let (kind, range) = match lexer.next() {
            Some(Ok(kind)) => (kind, lexer.span()),
            Some(Err(())) => {
                let start = lexer.span().start;
                (TokenKind::Invalid, start..start + text[start..].chars().next().map_or(1, char::len_utf8))
            }
            None => (TokenKind::End, self.end..self.end),
        };
        self.position = range.end;
        (kind, range)
    }
}

impl Preprocessor<'_> {
    /// The next token of the text, line ends included.
    pub(super) fn read(&mut self) -> Token {
        let (kind, range) = self.next_kind();
        let text = self.source.map.buffer();
        let (value, flags) = match kind {
            TokenKind::Name => {
                (self.buffers.interner.intern(text, range.clone(), self.names).index() as u32, TokenFlags::empty())
            }
            _ => value_of_other(kind, text, range.clone()),
        };
        Token { value, flags, ..Token::spanning(kind, range) }
    }

    /// The same without its value, for a token of which only the spelling matters.
    pub(super) fn read_spelled(&mut self) -> Token {
        let (kind, range) = self.next_kind();
        Token::spanning(kind, range)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn next_kind(&mut self) -> (TokenKind, Range<usize>) {
        loop {
            match self.reader.lex(self.source.map.buffer()) {
                (TokenKind::Comment, _) => {}
                (TokenKind::OpenComment, range) => self.report_open_comment(range),
                (TokenKind::Invalid, range) if self.has(Feature::StringLiteral) => {
                    return self.reader.lex_string(self.source.map.buffer(), range);
                }
                (kind, range) => {
                    if range.len() > self.longest_token && kind != TokenKind::Newline {
                        self.report_long_token(Token::spanning(kind, range.clone()));
                    }
                    return (kind, range);
                }
            }
        }
    }

    /// Copies tokens to the output for as long as the upper layers would only hand them on, which is nearly all of a
    /// shader. It stops before a directive, a macro or a mistake, and where the output would have to grow.
    #[inline(never)]
    pub(super) fn copy_plain_tokens(&mut self) {
        let mut tokens = std::mem::take(&mut self.source.tokens);
        self.copy_tokens::<false>(&mut tokens);
        self.source.tokens = tokens;
    }

    /// The same for a directive, where it copies macros too, and stops after the end of the line.
    #[inline(never)]
    pub(super) fn copy_line(&mut self, line: &mut Vec<Token>) {
        self.copy_tokens::<true>(line);
    }

    #[inline(always)]
    fn copy_tokens<const IN_DIRECTIVE: bool>(&mut self, output: &mut Vec<Token>) {
        let text = self.source.map.buffer();
        let (Buffers { interner, macros, .. }, names) = (&mut *self.buffers, &mut *self.names);
        let mut count_at_line_start = if self.reader.is_at_line_start { output.len() } else { usize::MAX };
        let mut lexer = self.reader.lexer(text);
        while let Some(Ok(kind)) = lexer.next() {
            let range = lexer.span();
            let length = range.end - range.start;
            let (value, flags) = match kind {
                _ if kind.is_punctuation() => NO_VALUE,
                TokenKind::Name if length <= self.longest_token => {
                    let name = interner.intern(text, range.clone(), names);
                    if !IN_DIRECTIVE && macros.find(name).is_some() {
                        break;
                    }
                    (name.index() as u32, TokenFlags::empty())
                }
                TokenKind::Newline if IN_DIRECTIVE => {
                    if output.len() < output.capacity() {
                        output.push(Token::spanning(kind, range.clone()));
                        self.reader.position = range.end;
                        return;
                    }
                    break;
                }
                TokenKind::Newline => {
                    count_at_line_start = output.len();
                    continue;
                }
                TokenKind::Comment => continue,
                _ => match value_of_other(kind, text, range.clone()) {
                    (_, flags) if flags.contains(TokenFlags::SUSPECT) || length > self.longest_token => break,
                    value => value,
                },
            };
            if output.len() == output.capacity() {
                break;
            }
            output.push(Token { kind, flags, len: length as u16, value, offset: range.start as u32, expansion: None });
            // How much white space follows is hard to predict, so the usual kinds are passed without a loop.
            match lexer.source().get(range.end) {
                Some(b'\n') if !IN_DIRECTIVE => {
                    count_at_line_start = output.len();
                    lexer.bump(lexer.remainder().first_chunk().copied().map_or(1, line_break_length));
                }
                Some(&next) => lexer.bump(usize::from(next == b' ')),
                None => {}
            }
        }
        self.reader.is_at_line_start = output.len() == count_at_line_start;
        self.reader.position = lexer.span().start;
    }

    /// Moves to the next `#` that starts a line, and tells whether there is one. Nothing on the way is tokenised.
    pub(super) fn skip_to_directive(&mut self) -> bool {
        loop {
            let text = self.source.map.buffer();
            let rest = &text.as_bytes()[self.reader.position..self.reader.end];
            let Some(found) = memchr::memchr2(b'#', b'/', rest) else {
                self.reader.skip_to_end();
                return false;
            };
            if let Some(last) = rest[..found].iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | b'\x0B' | b'\x0C')) {
                self.reader.is_at_line_start = matches!(last, b'\n' | b'\r');
            }
            self.reader.position += found;
            match self.reader.lex(text) {
                (TokenKind::Hash, _) if self.reader.is_at_line_start => return true,
                (TokenKind::Comment, _) => {}
                (TokenKind::OpenComment, range) => self.report_open_comment(range),
                _ => self.reader.is_at_line_start = false,
            }
        }
    }

    #[cold]
    fn report_open_comment(&mut self, comment: Range<usize>) {
        // Browsers report the end of the file.
        self.report(Code::UnterminatedComment, self.reader.end_token(), "the text ends inside a comment")
            .label(TextRange::new(comment.start, comment.start + 2), "nothing closes this");
        self.stop();
    }

    #[cold]
    fn report_long_token(&mut self, token: Token) {
        self.report(Code::TokenTooLong, token, format!("a token may have at most {} characters", self.longest_token));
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
fn value_of_other(kind: TokenKind, text: &str, range: Range<usize>) -> Value {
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
