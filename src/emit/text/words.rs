//! The commonest words of the output, padded to one size, so that choosing and copying one takes no branch.

use crate::lang::{BinaryOp, Precision, Type};

const WORD_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub struct Word {
    pub padded: [u8; WORD_BYTES],
    pub len: u8,
}

impl Word {
    const EMPTY: Word = Word { padded: [0; WORD_BYTES], len: 0 };

    pub const fn of(piece: &str) -> Word {
        Word::EMPTY.then(piece)
    }

    const fn then(mut self, piece: &str) -> Word {
        let (_, free) = self.padded.split_at_mut(self.len as usize);
        free.split_at_mut(piece.len()).0.copy_from_slice(piece.as_bytes());
        self.len += piece.len() as u8;
        self
    }

    /// With the spaces around it.
    #[inline]
    pub fn operator(op: BinaryOp) -> &'static Word {
        const WORDS: [Word; BinaryOp::ALL.len()] = operators(" ");
        &WORDS[op as usize]
    }

    /// With the spaces around it.
    #[inline]
    pub fn assignment(op: Option<BinaryOp>) -> &'static Word {
        const COMPOUND: [Word; BinaryOp::ALL.len()] = operators("= ");
        op.map_or(const { &Word::of(" = ") }, |op| &COMPOUND[op as usize])
    }

    /// With the space after it.
    #[inline]
    pub fn precision(precision: Option<Precision>) -> &'static Word {
        const fn word(precision: Precision) -> Word {
            Word::of(precision.spelling()).then(" ")
        }
        const WORDS: [Word; 4] = [word(Precision::Low), word(Precision::Medium), word(Precision::High), Word::EMPTY];
        &WORDS[precision.map_or(WORDS.len() - 1, |precision| precision as usize)]
    }

    /// The keyword of a scalar, a vector or a matrix.
    #[inline]
    pub fn numeric_type(ty: Type) -> Option<&'static Word> {
        static WORDS: [Word; Type::VOID.code()] = {
            let (mut words, mut code) = ([Word::EMPTY; Type::VOID.code()], 0);
            while code < words.len() {
                if let Some(keyword) = Type::keyword_of_code(code) {
                    words[code] = Word::of(keyword);
                }
                code += 1;
            }
            words
        };
        WORDS.get(ty.code())
    }
}

const fn operators(ending: &str) -> [Word; BinaryOp::ALL.len()] {
    let mut words = [Word::EMPTY; BinaryOp::ALL.len()];
    let mut position = 0;
    while position < words.len() {
        let op = BinaryOp::ALL[position];
        let space = if matches!(op, BinaryOp::Comma) { "" } else { " " };
        words[position] = Word::of(space).then(op.spelling()).then(ending);
        position += 1;
    }
    words
}
