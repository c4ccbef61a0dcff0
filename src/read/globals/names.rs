//! Names. The module's own are kept as far as GLSL allows, and what has none is called after its id.

use crate::lang::{Builtin, Keyword};
use crate::preprocess::fixed_name;
use crate::read::binary::index::Module;
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::text::{Buffer, Text, text};
use crate::read::{Reader, Result};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::{BuildHasher, Hasher};

const LONGEST_NAME: usize = 200;
const MOST_KEPT_NAMES: usize = 1000;

/// What each byte of a name becomes. A zero ends the name, and so does `(`: glslang has a function's parameters there.
static LETTERS: [u8; 256] = {
    let (mut letters, mut byte) = ([0; 256], 1);
    while byte < letters.len() {
        letters[byte] = if (byte as u8).is_ascii_alphanumeric() { byte as u8 } else { b'_' };
        byte += 1;
    }
    letters[b'(' as usize] = 0;
    letters
};

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Global,
    Function,
    Structure,
}

struct Taken {
    name: Text,
    hash: u64,
    /// The last that was put after it.
    number: u32,
}

#[derive(Default)]
pub struct Names {
    hasher: DefaultHashBuilder,
    /// By their scopes.
    taken: [HashTable<Taken>; 3],
    /// By the positions of their notes.
    members: Vec<Text>,
}

impl Names {
    pub fn reset(&mut self, module: &Module) {
        self.leave(Scope::Global);
        self.members.clear();
        self.members.resize(module.note_count(), Text::default());
    }

    pub fn leave_function(&mut self) {
        self.leave(Scope::Function);
    }

    /// Clearing a table costs as much as it ever held, so a large one is dropped.
    fn leave(&mut self, scope: Scope) {
        match &mut self.taken[scope as usize] {
            table if table.capacity() > MOST_KEPT_NAMES => *table = HashTable::new(),
            table => table.clear(),
        }
    }

    /// Takes the name for the scope, unless it is seen there already. Then it gives what has it.
    fn take(&mut self, name: Text, scope: Scope, buffer: &Buffer) -> Option<&mut Taken> {
        let (mut hasher, spelling) = (self.hasher.build_hasher(), buffer.get(name));
        hasher.write(spelling);
        let hash = hasher.finish();
        let is_same = |taken: &Taken| taken.hash == hash && buffer.get(taken.name) == spelling;
        // A global may be named while a function is read, and must not be hidden in it.
        let seen = if scope == Scope::Structure { &[Scope::Structure][..] } else { &[Scope::Global, Scope::Function] };
        if let Some(&owner) = seen.iter().find(|&&seen| self.taken[seen as usize].find(hash, is_same).is_some()) {
            return self.taken[owner as usize].find_mut(hash, is_same);
        }
        self.taken[scope as usize].insert_unique(hash, Taken { name, hash, number: 0 }, |taken| taken.hash);
        None
    }
}

impl Reader<'_> {
    /// `name`, with a number after it if that is needed to set it apart.
    fn claim(&mut self, name: Text, scope: Scope) -> Text {
        while let Some(taken) = self.names.take(name, scope, &self.buffer) {
            taken.number += 1;
            let gap = (!self.buffer.get(name).ends_with(b"_")).then_some("_");
            let numbered = text!(self, name, gap, taken.number);
            if self.names.take(numbered, scope, &self.buffer).is_none() {
                return numbered;
            }
        }
        name
    }

    /// The nearest identifier that GLSL leaves to shaders, and that no id is called. `None` if nothing is left of the name.
    fn identifier(&mut self, subject: Subject, is_member: bool) -> Option<Text> {
        let words = self.module.name(subject)?;
        let mut letters = [0; LONGEST_NAME];
        let spelling = spell(words, &mut letters);
        if !spelling.iter().any(u8::is_ascii_alphabetic) {
            return None;
        }
        if matches!(spelling, [b'0'..=b'9', ..] | [b'g', b'l', b'_', ..] | [b'G', b'L', b'_', ..]) {
            return Some(text!(self, "_", spelling));
        }
        let fixed = str::from_utf8(spelling).ok().and_then(fixed_name);
        let is_reserved = fixed
            .is_some_and(|it| Keyword::named(it).is_some() || !is_member && Builtin::named(it).is_some())
            || spelling == b"VULKAN"
            || spelling == b"main" && !is_member;
        Some(text!(self, spelling, is_reserved.then_some("_")))
    }

    pub(in crate::read) fn name_global(&mut self, id: Id) -> Result<Text> {
        let name = self.fresh_global(id, None);
        self.state(id)?.name = name;
        Ok(name)
    }

    /// A name after that of `id`, which another thing may have already.
    pub(super) fn fresh_global(&mut self, id: Id, suffix: Option<&str>) -> Text {
        let name = text!(self, self.wanted_global(id), suffix);
        self.claim(name, Scope::Global)
    }

    /// The name of `id` if no other thing has it.
    pub(super) fn wanted_global(&mut self, id: Id) -> Text {
        let is_type = self.module.find(id).is_some_and(|slot| self.module.definitions[slot].shape.is_some());
        self.identifier(id.into(), false).unwrap_or_else(|| text!(self, if is_type { "Type" } else { "_" }, id))
    }

    pub(in crate::read) fn name_local(&mut self, id: Id) -> Result<Text> {
        let mut name = self.state(id)?.name;
        if name.is_empty() {
            name = match self.identifier(id.into(), false) {
                Some(name) => self.claim(name, Scope::Function),
                None => text!(self, "_", id),
            };
            self.state(id)?.name = name;
        }
        Ok(name)
    }

    /// For a variable of the function.
    pub(in crate::read) fn unique_name(&mut self, hint: &str) -> Text {
        let name = text!(self, hint);
        self.claim(name, Scope::Function)
    }

    #[inline]
    pub(in crate::read) fn member_name(&mut self, structure: Id, position: usize) -> Result<Text> {
        let note = self.module.note_position(Subject::member(structure, position));
        if self.names.members[note].is_empty() {
            self.name_members(structure, false)?;
        }
        Ok(self.names.members[note])
    }

    /// Tells whether they were yet to be named. With `are_global`, they are those of a block without a name.
    pub(super) fn name_members(&mut self, structure: Id, are_global: bool) -> Result<bool> {
        let Shape::Struct(members) = self.shape(structure)? else { return Ok(false) };
        let first = self.module.note_position(Subject::member(structure, 0));
        if !self.names.members[first].is_empty() {
            return Ok(false);
        }
        for position in 0..members.len() {
            let own = self.identifier(Subject::member(structure, position), !are_global);
            let name = own.unwrap_or_else(|| text!(self, "member", position as u32));
            self.names.members[first + position] =
                self.claim(name, if are_global { Scope::Global } else { Scope::Structure });
        }
        self.names.leave(Scope::Structure);
        Ok(true)
    }
}

/// The name in letters, digits and underscores, of which GLSL allows no two in a row.
fn spell<'l>(words: &[u32], letters: &'l mut [u8; LONGEST_NAME]) -> &'l [u8] {
    let (mut length, mut last) = (0, 0);
    for word in words.iter().take(LONGEST_NAME / 4) {
        for byte in word.to_le_bytes() {
            match LETTERS[usize::from(byte)] {
                0 => return &letters[..length],
                b'_' if last == b'_' => {}
                letter => (letters[length], length, last) = (letter, length + 1, letter),
            }
        }
    }
    &letters[..length]
}
