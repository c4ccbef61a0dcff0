//! The growing output. Most pieces are a few bytes long, so a copy of fixed size that is then cut back beats a call of
//! `memcpy`.

use std::fmt;

/// The size of such a copy.
const CHUNK: usize = 32;

const INDENT: usize = 4;

#[derive(Default)]
pub struct Text(Vec<u8>);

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

impl Text {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline(always)]
    pub fn push(&mut self, piece: &str) {
        self.0.extend_from_slice(piece.as_bytes());
    }

    #[inline]
    pub fn push_byte(&mut self, ascii: u8) {
        self.0.push(ascii);
    }

    /// A word and the space after it.
    #[inline]
    pub fn word(&mut self, word: &str) {
        self.push(word);
        self.push(" ");
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) {
        self.push(itoa::Buffer::new().format(number));
    }

    #[inline]
    pub fn indent(&mut self, depth: usize) {
        let end = self.len() + depth * INDENT;
        if depth * INDENT <= CHUNK {
            self.0.extend_from_slice(&[b' '; CHUNK]);
            self.0.truncate(end);
        } else {
            self.0.resize(end, b' ');
        }
    }

    /// What has been written from `start` on.
    #[inline]
    pub fn since(&self, start: usize) -> Piece {
        Piece { start: start as u32, len: (self.len() - start) as u32 }
    }

    pub fn bytes(&self, piece: Piece) -> &[u8] {
        &self.0[piece.start as usize..][..piece.len as usize]
    }

    #[inline]
    pub fn repeat(&mut self, piece: Piece) {
        let (start, len) = (piece.start as usize, piece.len as usize);
        let end = self.len() + len;
        match self.0.get(start..).and_then(<[u8]>::first_chunk::<CHUNK>) {
            Some(&chunk) if len <= CHUNK => {
                self.0.extend_from_slice(&chunk);
                self.0.truncate(end);
            }
            _ => self.0.extend_from_within(start..start + len),
        }
    }

    pub fn to_code(&self) -> String {
        std::str::from_utf8(&self.0).expect("only ASCII is written").to_owned()
    }
}

impl fmt::Write for Text {
    #[inline]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.push(piece);
        Ok(())
    }
}
