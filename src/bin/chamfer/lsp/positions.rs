//! Between bytes of a text, and the protocol's lines and columns.

use chamfer::project::Place;
use lsp_types::{Position, Range};

/// What a column counts.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 => "utf-16",
            Encoding::Utf32 => "utf-32",
        }
    }

    pub fn named(name: &str) -> Option<Encoding> {
        [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn length(self, text: &str) -> usize {
        match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16 => text.encode_utf16().count(),
            Encoding::Utf32 => text.chars().count(),
        }
    }

    /// A position past the end of its line or of the text means that end, and one inside a character its start.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let bytes = text.as_bytes();
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&end| !bytes[end..].starts_with(b"\r\n"));
        let mut line_starts = std::iter::once(0).chain(line_ends.map(|end| end + 1));
        let mut offset = line_starts.nth(position.line as usize).unwrap_or(text.len());
        let mut column = 0;
        for character in text[offset..].chars().take_while(|character| !matches!(character, '\n' | '\r')) {
            column += self.length(character.encode_utf8(&mut [0; 4]));
            if column > position.character as usize {
                break;
            }
            offset += character.len_utf8();
        }
        offset
    }

    pub fn range(self, place: &Place) -> Range {
        let position = |line: usize, column: usize, offset: usize| {
            let before = place.file.text().get(..offset).unwrap_or_default();
            // If the line starts as many bytes back as it has characters, they are all ASCII.
            let starts_line = |bytes: &[u8]| matches!(bytes.last(), None | Some(b'\n' | b'\r'));
            let character = match starts_line(&before.as_bytes()[..before.len().saturating_sub(column - 1)]) {
                true => column - 1,
                false => self.length(before.rsplit(['\n', '\r']).next().unwrap_or_default()),
            };
            Position { line: line as u32 - 1, character: character as u32 }
        };
        Range {
            start: position(place.line, place.column, place.bytes.start),
            end: position(place.end_line, place.end_column, place.bytes.end),
        }
    }
}
