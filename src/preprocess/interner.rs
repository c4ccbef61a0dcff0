//! Finds the [`Name`] of an identifier. This is the only hash of an identifier in the whole compile.

use crate::lang::{Name, Names};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;
use std::ops::Range;

/// A name's first bytes, padded with zeros. Most names are shorter, and then compare in one step.
type Key = u128;
const KEY_BYTES: usize = size_of::<Key>();

/// By the length of a short name, the bits of the key that it fills.
static MASKS: [Key; KEY_BYTES] = {
    let (mut masks, mut length) = ([0; KEY_BYTES], 1);
    while length < KEY_BYTES {
        masks[length] = masks[length - 1] << 8 | 0xFF;
        length += 1;
    }
    masks
};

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
            interner.insert(name, interner.entry(name.fixed_spelling()));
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
    #[inline(always)]
    pub fn intern(&mut self, text: &str, range: Range<usize>, names: &mut Names) -> Name {
        if let Some(&mask) = MASKS.get(range.len())
            && let Some(&bytes) = text.as_bytes()[range.start..].first_chunk()
        {
            let key = Key::from_le_bytes(bytes) & mask;
            let hash = self.hasher.hash_one(key);
            return match self.table.find(hash, |name| self.entries[name.index()].key == key) {
                Some(&name) => name,
                None => self.add(&text[range], Entry { key, hash }, names),
            };
        }
        self.intern_unusual(&text[range], names)
    }

    /// A name that is long, or at the very end of the text.
    #[inline(never)]
    fn intern_unusual(&mut self, spelling: &str, names: &mut Names) -> Name {
        let entry = self.entry(spelling);
        let matches = |name: &Name| self.entries[name.index()].key == entry.key && names.get(*name) == spelling;
        self.table.find(entry.hash, matches).copied().unwrap_or_else(|| self.add(spelling, entry, names))
    }

    #[inline(never)]
    fn add(&mut self, spelling: &str, entry: Entry, names: &mut Names) -> Name {
        let name = names.add(spelling);
        self.insert(name, entry);
        name
    }

    #[inline]
    fn entry(&self, spelling: &str) -> Entry {
        if let Some(&bytes) = spelling.as_bytes().first_chunk() {
            return Entry { key: Key::from_le_bytes(bytes), hash: self.hasher.hash_one(spelling.as_bytes()) };
        }
        let mut padded = [0; KEY_BYTES];
        padded[..spelling.len()].copy_from_slice(spelling.as_bytes());
        let key = Key::from_le_bytes(padded);
        Entry { key, hash: self.hasher.hash_one(key) }
    }

    #[inline]
    fn insert(&mut self, name: Name, entry: Entry) {
        self.entries.push(entry);
        self.table.insert_unique(entry.hash, name, |name| self.entries[name.index()].hash);
    }
}
