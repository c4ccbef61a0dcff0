//! The reader's larger tables and texts, which the handle keeps from one module to the next.

use super::binary::index::Tables;
use super::code::values::State;
use super::globals::names::Names;
use super::text::{Buffer, Section};

#[derive(Default)]
pub struct Buffers {
    pub(super) words: Vec<u32>,
    pub(super) tables: Tables,
    pub(super) states: Vec<State>,
    pub(super) names: Names,
    pub(super) pieces: Buffer,
    pub(super) declarations: Section,
    pub(super) functions: Section,
    /// The GLSL of the last module.
    pub whole: Section,
}

impl Buffers {
    /// The size of the last module or of what was written for it, whichever is larger.
    pub fn used_bytes(&self) -> usize {
        size_of_val(&self.words[..]).max(self.pieces.len()).max(self.whole.len())
    }
}

/// An empty list in the storage of this one, for elements that differ only in what they borrow.
pub fn emptied<Old, New>(list: Vec<Old>) -> Vec<New> {
    list.into_iter().filter_map(|_| None).collect()
}
