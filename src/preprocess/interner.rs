//! Finds the [`Name`] of an identifier. This is the only hash of an identifier in the whole compile.

use crate::lang::{Name, Names};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;
use std::ops::Range;

/// A name's first bytes, padded with zeros. Most names are shorter, and then compare in one step.
type Key = u128;
const KEY_BYTES: usize = size_of::<Key>();

/// Room for the fixed names and those of a large shader.
const INITIAL_CAPACITY: usize = 1792;

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    hash: u64,
}

pub struct Interner {
    /// Seeded, since names are hostile.
    hasher: DefaultHashBuilder,
    table: HashTable<Name>,
    /// By name.
    entries: Vec<Entry>,
}

impl Default for Interner {
    fn default() -> Interner {
        let mut interner = Interner {
            hasher: DefaultHashBuilder::default(),
            table: HashTable::with_capacity(INITIAL_CAPACITY),
            entries: Vec::with_capacity(INITIAL_CAPACITY),
        };
        for name in Name::all_fixed() {
            let spelling = name.fixed_spelling();
            interner.insert(name, interner.entry(spelling.as_bytes(), 0..spelling.len()));
        }
        interner
    }
}

impl Interner {
    /// Forgets all but the fixed names.
    pub fn reset(&mut self) {
        for (index, entry) in self.entries.iter().enumerate().skip(Name::FIXED_COUNT) {
            if let Ok(found) = self.table.find_entry(entry.hash, |name| name.index() == index) {
                found.remove();
            }
        }
        self.entries.truncate(Name::FIXED_COUNT);
    }

    /// The name that is spelled at `range` of `text`. The rest of the text lets the key be read in one piece.
    #[inline]
    pub fn intern(&mut self, text: &str, range: Range<usize>, names: &mut Names) -> Name {
        let entry = self.entry(text.as_bytes(), range.clone());
        let is_short = range.len() < KEY_BYTES;
        let matches = |name: &Name| {
            self.entries[name.index()].key == entry.key && (is_short || *names.get(*name) == text[range.clone()])
        };
        if let Some(&name) = self.table.find(entry.hash, matches) {
            return name;
        }
        let name = names.add(&text[range]);
        self.insert(name, entry);
        name
    }

    #[inline]
    fn entry(&self, text: &[u8], range: Range<usize>) -> Entry {
        let rest = &text[range.start..];
        let padded = || std::array::from_fn(|position| rest.get(position).copied().unwrap_or(0));
        let key = Key::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
        if range.len() >= KEY_BYTES {
            return Entry { key, hash: self.hasher.hash_one(&text[range]) };
        }
        let key = key & ((1 << (8 * range.len())) - 1);
        Entry { key, hash: self.hasher.hash_one(key) }
    }

    fn insert(&mut self, name: Name, entry: Entry) {
        self.entries.push(entry);
        self.table.insert_unique(entry.hash, name, |name| self.entries[name.index()].hash);
    }
}
