//! The lowest layer: from text to tokens with their values, and the search through switched-off text.

use super::Preprocessor;
use crate::diagnostic::Code;
use crate::source::{TextRange, Token, TokenFlags, TokenKind};
use logos::Logos;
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

    pub fn end_token(&self) -> Token {
        Token::new(TokenKind::End, self.end as u32)
    }

    /// A lexer is only a slice and two offsets, so making one for each token costs nothing, and borrows nothing for long.
    #[inline(always)]
    pub fn lex(&mut self, text: &str) -> (TokenKind, Range<usize>) {
        let mut lexer = TokenKind::lexer(&text.as_bytes()[..self.end]);
        lexer.bump(self.position);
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

/// The tokens of a text as they are written, with line ends and without comments.
pub fn raw_tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let mut reader = Reader::new(TextRange::new(0, text.len().min(u32::MAX as usize)));
    let tokens = std::iter::repeat_with(move || reader.lex(text)).take_while(|(kind, _)| *kind != TokenKind::End);
    tokens.filter(|(kind, _)| *kind != TokenKind::Comment)
}

impl Preprocessor<'_> {
    /// The next token of the text, line ends included.
    #[inline(always)]
    pub(super) fn read(&mut self) -> Token {
        loop {
            let text = self.source.map.buffer();
            let (kind, range) = self.reader.lex(text);
            let len = range.len().min(u16::MAX.into()) as u16;
            let mut token = Token { len, ..Token::new(kind, range.start as u32) };
            match kind {
                TokenKind::Name => token.value = self.buffers.interner.intern(text, range, self.names).index() as u32,
                TokenKind::Int | TokenKind::Uint => evaluate_integer(&mut token, &text[range]),
                TokenKind::Float => evaluate_float(&mut token, &text[range]),
                TokenKind::Comment => continue,
                TokenKind::OpenComment => {
                    self.report_open_comment(range);
                    continue;
                }
                TokenKind::MalformedNumber | TokenKind::Invalid | TokenKind::Hash => token.flags = TokenFlags::SUSPECT,
                _ => return token,
            }
            if usize::from(len) > self.longest_token {
                self.report_long_token(token);
            }
            return token;
        }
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

fn evaluate_integer(token: &mut Token, spelling: &str) {
    let digits = if token.kind == TokenKind::Uint { &spelling[..spelling.len() - 1] } else { spelling };
    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u32::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    note_oddities(token, value.is_err(), token.kind == TokenKind::Uint);
    token.value = value.unwrap_or(u32::MAX);
}

fn evaluate_float(token: &mut Token, spelling: &str) {
    let unsuffixed = spelling.strip_suffix(['f', 'F']);
    let value: f32 = unsuffixed.unwrap_or(spelling).parse().unwrap_or_default();
    note_oddities(token, value.is_infinite(), unsuffixed.is_some());
    token.value = value.to_bits();
}

fn note_oddities(token: &mut Token, overflows: bool, has_suffix: bool) {
    token.flags.set(TokenFlags::OVERFLOWED, overflows);
    token.flags.set(TokenFlags::SUFFIXED, has_suffix);
    token.flags.set(TokenFlags::SUSPECT, overflows || has_suffix);
}
