//! Interned identifiers. Keywords and built-in names have the same index in every shader.

use crate::arena::reusable;
use std::ops::Range;

/// An identifier. Two are equal exactly if they are spelled alike, within one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

include!(concat!(env!("OUT_DIR"), "/names.rs"));

impl Name {
    #[inline]
    pub(crate) const fn from_index(index: usize) -> Name {
        Name(index as u32)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether the language knows the name, so that it has this index in every shader.
    #[inline]
    pub(crate) fn is_fixed(self) -> bool {
        self.index() < Self::FIXED_COUNT
    }

    /// What the name means in the output, though not in ESSL.
    pub(crate) fn in_targets(self) -> Option<TargetWord> {
        [(Self::ADDED_FUNCTIONS, TargetWord::AddedFunction), (Self::ADDED_VARIABLES, TargetWord::AddedVariable)]
            .into_iter()
            .find_map(|(group, word)| group.contains(&self.0).then_some(word))
    }

    pub(crate) fn all_fixed() -> impl Iterator<Item = Name> {
        (0..Self::FIXED_COUNT).map(Name::from_index)
    }

    #[inline]
    pub(crate) const fn fixed_spelling(self) -> &'static str {
        let (start, end) = (FIXED_BOUNDS[self.index()] as usize, FIXED_BOUNDS[self.index() + 1] as usize);
        FIXED_TEXT.split_at(end).0.split_at(start).1
    }

    /// Unlike the spelling, these are found without reading them.
    #[inline]
    pub(crate) fn fixed_bytes(self) -> &'static [u8] {
        &FIXED_TEXT.as_bytes()[FIXED_BOUNDS[self.index()].into()..FIXED_BOUNDS[self.index() + 1].into()]
    }

    /// What this build leaves out comes after the end of its group, and has no name.
    #[inline]
    pub(super) const fn in_group(group: Range<u32>, position: usize) -> Name {
        let index = group.start + position as u32;
        if index < group.end { Name(index) } else { Name::EMPTY }
    }

    #[inline]
    pub(super) fn position_in(self, group: Range<u32>) -> Option<usize> {
        group.contains(&self.0).then(|| (self.0 - group.start) as usize)
    }
}

/// The kinds of name in `builtins/targets.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetWord {
    AddedFunction,
    AddedVariable,
}

/// The spellings of one shader's names.
#[derive(Default)]
pub struct Names {
    text: String,
    /// Where each name that is not fixed lies in `text`.
    bounds: Vec<(u32, u32)>,
}

reusable!(Names { storage: text, bounds; values: });

impl Names {
    /// Adds a name without looking for an equal one; that is the interner's job.
    #[inline]
    pub fn add(&mut self, spelling: &str) -> Name {
        let name = Name::from_index(self.count());
        let start = self.text.len() as u32;
        self.text.push_str(spelling);
        self.bounds.push((start, self.text.len() as u32));
        name
    }

    #[inline]
    pub fn get(&self, name: Name) -> &str {
        match name.index().checked_sub(Name::FIXED_COUNT) {
            None => name.fixed_spelling(),
            Some(position) => {
                let (start, end) = self.bounds[position];
                &self.text[start as usize..end as usize]
            }
        }
    }

    /// Unlike the spelling, these are found without reading them.
    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        match name.index().checked_sub(Name::FIXED_COUNT) {
            None => name.fixed_bytes(),
            Some(position) => {
                let (start, end) = self.bounds[position];
                &self.text.as_bytes()[start as usize..end as usize]
            }
        }
    }

    /// Whether any name that the shader brought may have `gl_` or `__` in it. One look at all names, which has no early
    /// exit and so takes many bytes at once, is cheaper than one at each.
    pub fn may_have_reserved_part(&self) -> bool {
        let from = |start| self.text.as_bytes().get(start..).unwrap_or_default().iter().copied();
        let triples = from(0).zip(from(1)).zip(from(2));
        self.text.starts_with("__")
            || triples.fold(false, |found, ((first, second), third)| {
                found | (third == b'_') & ((second == b'_') | (first == b'g') & (second == b'l'))
            })
    }

    /// One more than the highest index, fixed names included.
    pub fn count(&self) -> usize {
        Name::FIXED_COUNT + self.bounds.len()
    }

    /// The names that this shader brought.
    pub fn own(&self) -> impl Iterator<Item = Name> + use<> {
        (Name::FIXED_COUNT..self.count()).map(Name::from_index)
    }
}
