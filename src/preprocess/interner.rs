//! Finds the [`Name`] of an identifier. This is the only hash of an identifier in the whole compile.

use crate::lang::{Name, Names};
use foldhash::SharedSeed;
use foldhash::fast::{RandomState, SeedableRandomState};
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};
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

/// At most half of the slots are taken.
const FIXED_SLOT_BITS: u32 = (2 * Name::FIXED_COUNT).next_power_of_two().ilog2();
const EMPTY_SLOT: u16 = u16::MAX;

/// The fixed names, each in the first free slot from its own on. It is built with the crate, so that a new handle has
/// nothing to set up.
static FIXED_SLOTS: [u16; 1 << FIXED_SLOT_BITS] = {
    let (mut slots, mut index) = ([EMPTY_SLOT; 1 << FIXED_SLOT_BITS], 0);
    while index < Name::FIXED_COUNT {
        let spelling = Name::from_index(index).fixed_spelling();
        let mut slot = fixed_slot(key_of(spelling), spelling.len());
        while slots[slot] != EMPTY_SLOT {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = index as u16;
        index += 1;
    }
    slots
};

const RECENT_SLOT_BITS: u32 = 9;

/// A short name that was met lately.
#[derive(Clone, Copy)]
struct Recent {
    /// As bytes, which need no padding.
    key: [u8; KEY_BYTES],
    name: Name,
    /// The last shader for which it holds. A fixed name holds for all.
    last_shader: u32,
}

/// The names that one shader has shown so far, fixed or not.
pub struct Interner {
    /// Answers nine lookups in ten with one comparison. Names that share a slot only cost each other that shortcut.
    recent: Box<[Recent; 1 << RECENT_SLOT_BITS]>,
    /// The number of the present shader.
    shader: u32,
    /// Seeded, since names are hostile.
    hasher: SeedableRandomState,
    own_seed: u64,
    table: HashTable<Name>,
}

impl Default for Interner {
    fn default() -> Interner {
        const USUAL_NAMES: usize = 100;
        let vacant = Recent { key: [0; KEY_BYTES], name: Name::from_index(0), last_shader: 0 };
        Interner {
            recent: Box::new([vacant; 1 << RECENT_SLOT_BITS]),
            shader: 0,
            hasher: SeedableRandomState::random(),
            own_seed: RandomState::default().hash_one(0),
            table: HashTable::with_capacity(USUAL_NAMES),
        }
    }
}

impl Interner {
    pub fn reset(&mut self, callers_seed: u64) {
        if self.shader == u32::MAX {
            *self = Interner::default();
        }
        self.shader += 1;
        self.hasher = SeedableRandomState::with_seed(self.own_seed ^ callers_seed, SharedSeed::global_random());
        self.table.clear();
    }

    /// The name that is spelled at `range` of `text`. The rest of the text lets the key be read in one piece.
    #[inline(always)]
    pub fn intern(&mut self, text: &str, range: Range<usize>, names: &mut Names) -> Name {
        if let Some(&mask) = MASKS.get(range.end - range.start)
            && let Some(&bytes) = text.as_bytes().get(range.start..).and_then(<[u8]>::first_chunk)
        {
            let key = Key::from_le_bytes(bytes) & mask;
            let recent = &self.recent[slot_of(key, RECENT_SLOT_BITS)];
            if Key::from_le_bytes(recent.key) == key && recent.last_shader >= self.shader {
                return recent.name;
            }
        }
        self.intern_anew(text, range, names)
    }

    #[inline(never)]
    fn intern_anew(&mut self, text: &str, range: Range<usize>, names: &mut Names) -> Name {
        let bytes = text.as_bytes().get(range.start..).and_then(<[u8]>::first_chunk);
        let spelling = &text[range];
        let mask = MASKS.get(spelling.len());
        let key =
            bytes.map_or_else(|| key_of(spelling), |&bytes| Key::from_le_bytes(bytes) & mask.unwrap_or(&Key::MAX));
        let hash = hash_of(&self.hasher, spelling);
        let known = self.table.find(hash, |&name| names.bytes(name) == spelling.as_bytes()).copied();
        let name = known.unwrap_or_else(|| {
            let name = fixed_name_with_key(spelling, key).unwrap_or_else(|| names.add(spelling));
            self.table.insert_unique(hash, name, |&name| hash_of(&self.hasher, names.get(name)));
            name
        });
        if mask.is_some() {
            let last_shader = if name.is_fixed() { u32::MAX } else { self.shader };
            self.recent[slot_of(key, RECENT_SLOT_BITS)] = Recent { key: key.to_le_bytes(), name, last_shader };
        }
        name
    }
}

#[inline]
fn hash_of(hasher: &SeedableRandomState, spelling: &str) -> u64 {
    let mut state = hasher.build_hasher();
    state.write(spelling.as_bytes());
    state.finish()
}

const fn key_of(spelling: &str) -> Key {
    if let Some(&bytes) = spelling.as_bytes().first_chunk() {
        return Key::from_le_bytes(bytes);
    }
    let mut padded = [0; KEY_BYTES];
    padded.split_at_mut(spelling.len()).0.copy_from_slice(spelling.as_bytes());
    Key::from_le_bytes(padded)
}

/// The keyword, built-in or other name that the tables have with this spelling.
#[cfg(any(feature = "spirv-in", feature = "tools"))]
pub fn fixed_name(spelling: &str) -> Option<Name> {
    fixed_name_with_key(spelling, key_of(spelling))
}

#[inline]
fn fixed_name_with_key(spelling: &str, key: Key) -> Option<Name> {
    let mut slot = fixed_slot(key, spelling.len());
    while FIXED_SLOTS[slot] != EMPTY_SLOT {
        let name = Name::from_index(FIXED_SLOTS[slot].into());
        if name.fixed_bytes() == spelling.as_bytes() {
            return Some(name);
        }
        slot = (slot + 1) % FIXED_SLOTS.len();
    }
    None
}

/// Long names often start alike, so their length counts too.
const fn fixed_slot(key: Key, length: usize) -> usize {
    slot_of(key ^ length as Key, FIXED_SLOT_BITS)
}

/// Fibonacci hashing. It needs no seed, since no shader can make a search by it longer.
#[inline]
const fn slot_of(key: Key, bits: u32) -> usize {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let folded = key as u64 ^ ((key >> u64::BITS) as u64).rotate_left(u32::BITS - 3);
    (folded.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - bits)) as usize
}

#[test]
fn a_recent_name_ends_with_its_shader() {
    let text = "first second and more text";
    // The count of shaders starts again on the way.
    let mut interner = Interner { shader: u32::MAX - 2, ..Interner::default() };
    for range in [0..5, 6..12, 0..5, 6..12] {
        let mut names = Names::default();
        interner.reset(0);
        let name = interner.intern(text, range.clone(), &mut names);
        assert_eq!(names.get(name), &text[range]);
    }
}

#[test]
fn the_callers_seed_changes_the_hashes() {
    let mut interner = Interner::default();
    for spelling in ["short", "a_name_that_is_longer_than_its_key"] {
        let hashes = [1, 2].map(|seed| {
            interner.reset(seed);
            hash_of(&interner.hasher, spelling)
        });
        assert_ne!(hashes[0], hashes[1]);
    }
}
