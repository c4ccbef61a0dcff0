//! From text to words and directives.
//!
//! The preprocessor removes line continuations before it reads. Here they stay, so that offsets are those of the file:
//! one counts as a blank, and a token that is broken over two lines becomes two words.

use super::{DirectiveLine, Word};
use crate::preprocess::{Directive, next_kind};
use crate::source::{TextRange, TokenKind, line_end_length, string_length};
use logos::{Lexer, Logos};

pub fn read(text: &str) -> (Vec<Word>, Vec<DirectiveLine<'_>>) {
    let mut reader = Reader {
        text,
        words: Vec::with_capacity(text.len() / 4),
        directives: Vec::new(),
        hash: None,
        line_ends: 0,
        is_at_line_start: true,
    };
    let mut lexer = TokenKind::lexer(text.as_bytes());
    lexer.bump(text.len() - text.trim_start_matches('\u{FEFF}').len());
    while let Some(kind) = next_kind(&mut lexer) {
        let start = lexer.span().start;
        match kind {
            Ok(TokenKind::Newline) => {
                reader.end_line(start);
                reader.line_ends = reader.line_ends.saturating_add(count_line_ends(lexer.slice()));
            }
            Ok(TokenKind::Comment) => {
                continue_comment(&mut lexer);
                reader.push(TokenKind::Comment, start, lexer.span().end);
            }
            Ok(kind) => reader.push(kind, start, lexer.span().end),
            Err(()) if is_continuation(&lexer) => lexer.bump(line_end_length(lexer.remainder())),
            Err(()) if lexer.slice() == b"\"" && reader.awaits_format() => {
                let length = string_length(lexer.remainder());
                lexer.bump(length.unwrap_or(0));
                reader.push(length.map_or(TokenKind::Invalid, |_| TokenKind::Quoted), start, lexer.span().end);
            }
            Err(()) => {
                while !text.is_char_boundary(lexer.span().end) {
                    lexer.bump(1);
                }
                reader.push(TokenKind::Invalid, start, lexer.span().end);
            }
        }
    }
    reader.end_line(text.len());
    (reader.words, reader.directives)
}

struct Reader<'a> {
    text: &'a str,
    words: Vec<Word>,
    directives: Vec<DirectiveLine<'a>>,
    /// The `#` of the directive that is being read.
    hash: Option<usize>,
    /// Since the last word.
    line_ends: u8,
    /// Whether only blanks and comments stand before this place in its line.
    is_at_line_start: bool,
}

impl Reader<'_> {
    #[inline]
    fn push(&mut self, kind: TokenKind, start: usize, end: usize) {
        if kind == TokenKind::Hash && self.is_at_line_start {
            self.hash = Some(self.words.len());
        }
        self.is_at_line_start &= kind == TokenKind::Comment;
        self.words.push(Word {
            kind,
            range: TextRange::new(start, end),
            line_ends_before: std::mem::take(&mut self.line_ends),
            is_in_directive: self.hash.is_some(),
        });
    }

    /// Only here does GLSL have a string. Any other quote is a sign of another language.
    fn awaits_format(&self) -> bool {
        let last_two =
            self.words.last_chunk().map(|words: &[Word; 2]| words.map(|word| &self.text[word.range.bytes()]));
        last_two == Some(["debugPrintfEXT", "("])
    }

    fn end_line(&mut self, end: usize) {
        self.is_at_line_start = true;
        let Some(hash) = self.hash.take() else { return };
        let name = self.words[hash + 1..].iter().find(|word| !word.is_comment());
        let name = name.map_or("", |word| &self.text[word.range.bytes()]);
        self.directives.push(DirectiveLine {
            name,
            kind: Directive::from_spelling(name),
            words: hash..self.words.len(),
            range: TextRange { start: self.words[hash].range.start, end: end as u32 },
        });
    }
}

/// Whether what was just read ends in a backslash, and its line ends there.
fn is_continuation(lexer: &Lexer<TokenKind>) -> bool {
    lexer.slice().ends_with(b"\\") && line_end_length(lexer.remainder()) > 0
}

fn continue_comment(lexer: &mut Lexer<TokenKind>) {
    while is_continuation(lexer) {
        lexer.bump(line_end_length(lexer.remainder()));
        let rest = lexer.remainder();
        lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
    }
}

fn count_line_ends(blanks: &[u8]) -> u8 {
    let ends = (0..blanks.len()).filter(|&start| line_end_length(&blanks[start..]) == 1);
    ends.count().try_into().unwrap_or(u8::MAX)
}
