//! The output, in a buffer that does not grow while it is written.
//!
//! Most pieces are a few bytes long. A copy of fixed size, whose surplus the next piece overwrites, beats a call of
//! `memcpy`; and with no call to make room, a write is a few instructions. What does not fit is dropped, and leaves the
//! text [overflowed](Text::has_overflowed).

use super::words::Word;
use std::fmt;

/// The size of the longest such copy, and so what the buffer holds beyond its room.
pub const SLACK: usize = 32;

const INDENT: usize = 4;

pub struct Text<'a> {
    buffer: &'a mut [u8],
    len: u32,
}

/// A piece of the text so far.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    start: u32,
    len: u32,
}

impl Piece {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

impl<'a> Text<'a> {
    /// The length of `buffer` must fit into a `u32`.
    pub fn new(buffer: &'a mut [u8]) -> Text<'a> {
        Text { buffer, len: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether it has reached into the slack, so that something may be missing.
    #[inline]
    pub fn has_overflowed(&self) -> bool {
        self.len() + SLACK > self.buffer.len()
    }

    /// An overflow is not taken back.
    pub fn truncate(&mut self, len: usize) {
        if !self.has_overflowed() {
            self.len = self.len.min(len as u32);
        }
    }

    /// Copies all of `padded`, and keeps `len` bytes of it.
    #[inline(always)]
    fn push_padded(&mut self, padded: &[u8], len: usize) {
        let start = self.len();
        match self.buffer.get_mut(start..start + padded.len()) {
            Some(room) => {
                room.copy_from_slice(padded);
                self.len += len as u32;
            }
            None => self.len = self.buffer.len() as u32,
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn push(&mut self, piece: &str) {
        self.push_padded(piece.as_bytes(), piece.len());
    }

    /// Unlike a choice between two pieces, this copies a fixed size.
    #[cfg(feature = "foreign")]
    #[cfg_attr(for_speed, inline(always))]
    pub fn push_if(&mut self, condition: bool, piece: &str) {
        if condition {
            self.push(piece);
        }
    }

    /// The first `len` of a few ASCII characters.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, len: usize, ascii: [u8; N]) {
        self.push_padded(&ascii, len);
    }

    #[inline(always)]
    pub fn push_word(&mut self, word: &Word) {
        self.push_padded(&word.padded, word.len.into());
    }

    /// A keyword and the space after it.
    pub fn keyword(&mut self, keyword: &str) {
        self.push(keyword);
        self.push(" ");
    }

    pub fn number(&mut self, number: impl itoa::Integer) {
        self.push(itoa::Buffer::new().format(number));
    }

    #[inline]
    pub fn indent(&mut self, depth: usize) {
        let mut missing = depth * INDENT;
        while missing > SLACK {
            self.push_first(SLACK, [b' '; SLACK]);
            missing -= SLACK;
        }
        self.push_first(missing, [b' '; SLACK]);
    }

    /// What has been written from `start` on.
    #[inline]
    pub fn since(&self, start: usize) -> Piece {
        Piece { start: start as u32, len: self.len - start as u32 }
    }

    pub fn bytes(&self, piece: Piece) -> &[u8] {
        &self.buffer[piece.start as usize..][..piece.len as usize]
    }

    #[inline(always)]
    pub fn repeat(&mut self, piece: Piece) {
        let (start, len) = (piece.start as usize, piece.len as usize);
        match self.buffer.get(start..start + SLACK).and_then(<[u8]>::first_chunk::<SLACK>) {
            Some(&padded) if len <= SLACK => self.push_first(len, padded),
            _ => self.repeat_long(piece),
        }
    }

    #[cold]
    fn repeat_long(&mut self, piece: Piece) {
        let (start, end) = (piece.start as usize, self.len());
        let len = (piece.len as usize).min(self.buffer.len() - end);
        self.buffer.copy_within(start..start + len, end);
        self.len += len as u32;
    }

    pub fn to_code(&self) -> String {
        std::str::from_utf8(&self.buffer[..self.len()]).expect("only ASCII is written").to_owned()
    }
}

impl fmt::Write for Text<'_> {
    #[cfg_attr(for_speed, inline(always))]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.push(piece);
        Ok(())
    }
}
