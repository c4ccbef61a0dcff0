//! The lowest layer: from text to tokens with their values, and the search through switched-off text.

use super::scan::{Copier, next_kind, scan, value_of_other};
use super::{Buffers, Preprocessor};
use crate::diagnostic::Code;
use crate::lang::Feature;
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
        let (kind, range) = match next_kind(&mut lexer) {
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
    pub(super) fn copy_plain_tokens(&mut self) {
        let mut tokens = std::mem::take(&mut self.source.tokens);
        self.copy_tokens(&mut tokens, false);
        self.source.tokens = tokens;
    }

    /// In a directive it copies macros too, and stops after the end of the line.
    pub(super) fn copy_tokens(&mut self, output: &mut Vec<Token>, is_in_directive: bool) {
        let text = self.source.map.buffer();
        let Buffers { interner, macros, .. } = &mut *self.buffers;
        let mut copier = Copier {
            text,
            count_at_line_start: if self.reader.is_at_line_start { output.len() } else { usize::MAX },
            output,
            interner,
            macros,
            names: self.names,
            longest_token: self.longest_token,
            is_in_directive,
        };
        let mut lexer = self.reader.lexer(text);
        let stop = scan(&mut lexer, Some(&mut copier));
        self.reader.is_at_line_start = copier.output.len() == copier.count_at_line_start;
        self.reader.position = lexer.span().start;
        if stop == Some(Ok(TokenKind::Newline)) {
            output.push(Token::spanning(TokenKind::Newline, lexer.span()));
            self.reader.position = lexer.span().end;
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
