//! Applies the changes of one message to a text.

use super::positions::Encoding;
use lsp_types::{Position, TextDocumentContentChangeEvent as Change};

pub fn apply(text: &str, changes: &[Change], encoding: Encoding) -> String {
    let mut cursor = Cursor::at_start(text, encoding);
    for change in changes {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => cursor = Cursor::at_start(&whole.text, encoding),
            Change::TextDocumentContentChangePartial(part) => {
                cursor.move_to(part.range.start);
                let (length, position) = (cursor.before.len(), cursor.position);
                cursor.move_to(part.range.end.max(position));
                cursor.before.truncate(length);
                cursor.position = position;
                part.text.chars().for_each(|character| cursor.push(character));
            }
        }
    }
    cursor.before.extend(cursor.passed_back.chars().rev());
    cursor.before + cursor.unread
}

/// A text that is split at a place. Each change costs only the way from the one before, so replacing every match in a
/// file takes one pass.
struct Cursor<'a> {
    before: String,
    /// The start of what follows, backwards.
    passed_back: String,
    /// The rest of what follows.
    unread: &'a str,
    position: Position,
    encoding: Encoding,
}

impl<'a> Cursor<'a> {
    fn at_start(unread: &'a str, encoding: Encoding) -> Cursor<'a> {
        let before = String::with_capacity(unread.len());
        Cursor { before, passed_back: String::new(), unread, position: Position::default(), encoding }
    }

    /// A position past the end of its line or of the text means that end, and one inside a character its start.
    fn move_to(&mut self, wanted: Position) {
        while self.position > wanted {
            self.step_back();
        }
        if self.passed_back.is_empty() {
            self.skip_lines_before(wanted.line);
        }
        while let Some(next) = self.passed_back.chars().next_back().or(self.unread.chars().next()) {
            let fits = !matches!(next, '\n' | '\r') && self.position.character + self.width(next) <= wanted.character;
            if !(fits || self.position.line < wanted.line || self.completes_line_end(next)) {
                break;
            }
            if self.passed_back.pop().is_none() {
                self.unread = &self.unread[next.len_utf8()..];
            }
            self.push(next);
        }
    }

    fn skip_lines_before(&mut self, line: u32) {
        while self.position.line < line
            && let Some(end) = memchr::memchr2(b'\n', b'\r', self.unread.as_bytes())
        {
            self.before.push_str(&self.unread[..end]);
            self.push(self.unread.as_bytes()[end].into());
            self.unread = &self.unread[end + 1..];
        }
    }

    fn push(&mut self, character: char) {
        match character {
            _ if self.completes_line_end(character) => {}
            '\n' | '\r' => self.position = Position { line: self.position.line + 1, character: 0 },
            _ => self.position.character += self.width(character),
        }
        self.before.push(character);
    }

    fn step_back(&mut self) {
        let Some(character) = self.before.pop() else { return };
        self.passed_back.push(character);
        match character {
            _ if self.completes_line_end(character) => {}
            '\n' | '\r' => {
                let line = self.before.rsplit(['\n', '\r']).next().unwrap_or_default();
                self.position = Position { line: self.position.line - 1, character: self.encoding.length(line) as u32 };
            }
            _ => self.position.character -= self.width(character),
        }
    }

    fn completes_line_end(&self, next: char) -> bool {
        next == '\n' && self.before.ends_with('\r')
    }

    fn width(&self, character: char) -> u32 {
        self.encoding.width(character) as u32
    }
}
