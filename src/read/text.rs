//! Pieces of GLSL text. All lie in one buffer, so that an expression is a range, and building one allocates nothing.

/// Most pieces are no longer. A copy of this fixed size, whose surplus the next piece overwrites, beats a call of `memcpy`.
const SHORT: usize = 32;

/// A range of the [`Buffer`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Text {
    start: u32,
    end: u32,
}

impl Text {
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn first(self, bytes: usize) -> Text {
        Text { end: self.start + bytes as u32, ..self }
    }

    pub fn after(self, bytes: usize) -> Text {
        Text { start: self.start + bytes as u32, ..self }
    }
}

/// What can be written: a word, a number, a [`Text`], or a pair of such.
pub trait Piece: Sized {
    /// Its texts lie in `from`, or else in `to` itself.
    fn write(self, to: &mut Buffer, from: Option<&Buffer>);

    /// Writes it as the first piece of a new text, and tells where that starts.
    #[cfg_attr(for_speed, inline(always))]
    fn open(self, to: &mut Buffer) -> u32 {
        let start = to.len as u32;
        self.write(to, None);
        start
    }
}

impl Piece for &[u8] {
    #[cfg_attr(for_speed, inline(always))]
    fn write(self, to: &mut Buffer, _: Option<&Buffer>) {
        to.push_first(self.len(), self);
    }
}

impl Piece for &str {
    #[cfg_attr(for_speed, inline(always))]
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        self.as_bytes().write(to, from);
    }
}

impl Piece for u32 {
    fn write(self, to: &mut Buffer, _: Option<&Buffer>) {
        match self {
            0..10 => to.push_first(1, &[b'0' + self as u8]),
            _ => itoa::Buffer::new().format(self).write(to, None),
        }
    }
}

impl Piece for Text {
    #[inline]
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        let start = self.start as usize;
        match from.unwrap_or(to).bytes.get(start..start + SHORT).and_then(<[u8]>::first_chunk::<SHORT>) {
            Some(&padded) if self.len() <= SHORT => to.push_first(self.len(), &padded),
            _ => to.push_long(self, from),
        }
    }

    /// The last text of the buffer goes on where it is, so a path costs only its steps.
    #[inline]
    fn open(self, to: &mut Buffer) -> u32 {
        if self.end as usize != to.len {
            self.write(to, None);
        }
        (to.len - self.len()) as u32
    }
}

impl<First: Piece, Second: Piece> Piece for (First, Second) {
    #[cfg_attr(for_speed, inline(always))]
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        self.0.write(to, from);
        self.1.write(to, from);
    }

    #[cfg_attr(for_speed, inline(always))]
    fn open(self, to: &mut Buffer) -> u32 {
        let start = self.0.open(to);
        self.1.write(to, None);
        start
    }
}

impl<Present: Piece> Piece for Option<Present> {
    #[cfg_attr(for_speed, inline(always))]
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        if let Some(piece) = self {
            piece.write(to, from);
        }
    }
}

impl<Each: Piece + Copy> Piece for &Vec<Each> {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        self.iter().for_each(|piece| piece.write(to, from));
    }
}

/// Several pieces as one.
macro_rules! pieces {
    ($only:expr) => { $only };
    ($first:expr, $($rest:expr),+ $(,)?) => { ($first, $crate::read::text::pieces!($($rest),+)) };
}

/// The pieces, one after the other, as a new [`Text`] of the reader's buffer.
macro_rules! text {
    ($reader:expr, $($piece:expr),+ $(,)?) => {
        // The pieces may borrow the reader, and their temporaries live to the end of the `match`.
        match $crate::read::text::pieces!($($piece),+) {
            pieces => $reader.buffer.join(pieces),
        }
    };
}

/// Adds the pieces to a [`Section`] of the reader.
macro_rules! put {
    ($reader:ident.$section:ident, $($piece:expr),+ $(,)?) => {
        match $crate::read::text::pieces!($($piece),+) {
            pieces => $reader.$section.put(pieces, &$reader.buffer),
        }
    };
}
pub(super) use {pieces, put, text};

/// ASCII text, and room after it.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, text: Text) -> &[u8] {
        &self.bytes[text.start as usize..text.end as usize]
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn join(&mut self, pieces: impl Piece) -> Text {
        Text { start: pieces.open(self), end: self.len as u32 }
    }

    /// `head(a, b)`
    #[inline]
    pub fn call(&mut self, head: Text, arguments: impl IntoIterator<Item = Text>) -> Text {
        let start = (head, "(").open(self);
        for (position, argument) in arguments.into_iter().enumerate() {
            ((position > 0).then_some(", "), argument).write(self, None);
        }
        ")".write(self, None);
        Text { start, end: self.len as u32 }
    }

    /// Copies all of `padded`, and keeps `len` bytes of it.
    #[cfg_attr(for_speed, inline(always))]
    pub fn push_first(&mut self, len: usize, padded: &[u8]) {
        let start = self.len;
        match self.bytes.get_mut(start..start + padded.len()) {
            Some(room) => room.copy_from_slice(padded),
            None => self.grow_with(padded),
        }
        self.len = start + len;
    }

    #[cold]
    fn grow_with(&mut self, more: &[u8]) {
        self.make_room(more.len());
        self.bytes[self.len..][..more.len()].copy_from_slice(more);
    }

    fn make_room(&mut self, bytes: usize) {
        let needed = self.len + bytes;
        if needed > self.bytes.len() {
            self.bytes.resize(needed + needed / 2 + 16 * SHORT, 0);
        }
    }

    #[inline(never)]
    fn push_long(&mut self, text: Text, from: Option<&Buffer>) {
        if let Some(from) = from {
            return from.get(text).write(self, None);
        }
        self.make_room(text.len());
        self.bytes.copy_within(text.start as usize..text.end as usize, self.len);
        self.len += text.len();
    }
}

/// Finished lines, and the instructions that they come from.
#[derive(Default)]
pub struct Section {
    text: Buffer,
    /// From each byte of the text on, the word of the module.
    marks: Vec<(u32, u32)>,
}

impl Section {
    pub fn clear(&mut self) {
        self.text.clear();
        self.marks.clear();
    }

    pub fn len(&self) -> usize {
        self.text.len
    }

    pub fn mark(&mut self, word: u32) {
        self.marks.push((self.text.len as u32, word));
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn put(&mut self, pieces: impl Piece, from: &Buffer) {
        pieces.write(&mut self.text, Some(from));
    }

    pub fn append(&mut self, other: &Section) {
        let start = self.text.len as u32;
        self.marks.extend(other.marks.iter().map(|&(byte, word)| (start + byte, word)));
        other.text.bytes[..other.len()].write(&mut self.text, None);
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.text.bytes[..self.len()]).expect("only ASCII is written")
    }

    /// The word of the module that a byte of the text comes from.
    pub fn word_at(&self, byte: usize) -> u32 {
        let before = self.marks.partition_point(|&(start, _)| start as usize <= byte);
        self.marks[..before].last().map_or(0, |&(_, word)| word)
    }
}
