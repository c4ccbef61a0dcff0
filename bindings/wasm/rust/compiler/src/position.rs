//! From the library's byte offsets to JavaScript's, which count UTF-16 code units.

/// The way from bytes to code units in one text.
pub struct Utf16Offsets {
    /// For each character outside ASCII: where it ends, and by how much bytes outnumber code units up to there.
    surpluses: Vec<(usize, usize)>,
}

impl Utf16Offsets {
    pub fn new(text: &str) -> Utf16Offsets {
        let mut surplus = 0;
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let surpluses = wide.map(|(start, character)| {
            surplus += character.len_utf8() - character.len_utf16();
            (start + character.len_utf8(), surplus)
        });
        Utf16Offsets { surpluses: surpluses.collect() }
    }

    pub fn of(&self, byte: usize) -> usize {
        let earlier = &self.surpluses[..self.surpluses.partition_point(|&(end, _)| end <= byte)];
        byte - earlier.last().map_or(0, |&(_, surplus)| surplus)
    }
}
