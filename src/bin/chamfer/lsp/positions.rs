//! Between bytes of a text, and the protocol's lines and columns.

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
        text.chars().map(|character| self.width(character)).sum()
    }

    pub fn width(self, character: char) -> usize {
        match self {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    /// A position past the end of its line or of the text means that end, and one inside a character its start.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let mut offset = line_starts(text).nth(position.line as usize).unwrap_or(text.len());
        let mut column = 0;
        for character in text[offset..].chars().take_while(|character| !matches!(character, '\n' | '\r')) {
            column += self.width(character);
            if column > position.character as usize {
                break;
            }
            offset += character.len_utf8();
        }
        offset
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&end| !bytes[end..].starts_with(b"\r\n"));
    std::iter::once(0).chain(line_ends.map(|end| end + 1))
}

/// Gives the position of any offset of a text, without reading its line again.
pub struct Lines {
    starts: Vec<usize>,
    /// For each character that is not ASCII: where it ends, and by how many the bytes up to there outnumber the columns.
    surpluses: Vec<(usize, usize)>,
}

impl Lines {
    pub fn new(text: &str, encoding: Encoding) -> Lines {
        let (mut surpluses, mut surplus) = (Vec::new(), 0);
        let start = encoding_rs::Encoding::ascii_valid_up_to(text.as_bytes());
        for (offset, character) in text[start..].char_indices().filter(|(_, character)| !character.is_ascii()) {
            surplus += character.len_utf8() - encoding.width(character);
            surpluses.push((start + offset + character.len_utf8(), surplus));
        }
        Lines { starts: line_starts(text).collect(), surpluses }
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character = self.columns_before(offset) - self.columns_before(self.starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    fn columns_before(&self, offset: usize) -> usize {
        let earlier = &self.surpluses[..self.surpluses.partition_point(|&(end, _)| end <= offset)];
        offset - earlier.last().map_or(0, |&(_, surplus)| surplus)
    }
}
