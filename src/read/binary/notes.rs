//! The decorations and the names of ids and of members.

use super::index::Module;
use super::shapes::Shape;
use super::words::{Id, Instruction};
use crate::read::{Result, refuse};
use spirv::{Decoration, Op};

const NO_MEMBER: u32 = u32::MAX;
/// The end of a list.
const NO_OPERAND: u32 = u32::MAX;

/// What a decoration or a name is on: an id, or a member of a structure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Subject(Id, u32);

impl Subject {
    pub fn member(structure: Id, position: usize) -> Subject {
        Subject(structure, position as u32)
    }
}

impl From<Id> for Subject {
    fn from(id: Id) -> Subject {
        Subject(id, NO_MEMBER)
    }
}

bitflags::bitflags! {
    /// A set of decorations, without their operands.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Decorations: u64 {
        const _ = !0;
    }
}

impl Decorations {
    pub const fn of(list: &[Decoration]) -> Decorations {
        match list {
            [] => Decorations::empty(),
            [first, rest @ ..] => Decorations::one(*first).union(Decorations::of(rest)),
        }
    }

    #[inline]
    pub const fn one(decoration: Decoration) -> Decorations {
        let set = Decorations::numbered(decoration as u32);
        debug_assert!(!set.is_empty(), "this decoration has no bit");
        set
    }

    /// Those of the core have a bit each, and of the others the few that the reader heeds.
    #[inline]
    const fn numbered(number: u32) -> Decorations {
        const NON_UNIFORM: u32 = Decoration::NonUniform as u32;
        const PER_PRIMITIVE: u32 = Decoration::PerPrimitiveEXT as u32;
        const PER_VERTEX: u32 = Decoration::PerVertexKHR as u32;
        Decorations::from_bits_retain(match number {
            0..=60 => 1 << number,
            NON_UNIFORM => 1 << 61,
            PER_PRIMITIVE => 1 << 62,
            PER_VERTEX => 1 << 63,
            _ => 0,
        })
    }

    #[inline]
    pub fn has(self, decoration: Decoration) -> bool {
        self.intersects(Decorations::one(decoration))
    }
}

/// What is said of one subject.
#[derive(Clone, Copy)]
pub struct Note {
    decorations: Decorations,
    /// Where its list starts among the operands. It has one at most for each decoration, so it stays short.
    operands: u32,
    /// One more than the position of the instruction that names it.
    name: u32,
}

impl Note {
    pub const BLANK: Note = Note { decorations: Decorations::empty(), operands: NO_OPERAND, name: 0 };
}

/// The first operand of a decoration, as a link of a list.
#[derive(Clone, Copy)]
pub struct Operand {
    decoration: u32,
    value: u32,
    next: u32,
}

impl<'a> Module<'a> {
    /// Notes precede their subjects in a module, so they are read once all is defined. Those of groups come last.
    pub(super) fn read_notes(&mut self, positions: &[u32], most_from_groups: usize) -> Result<()> {
        let mut groups = Vec::new();
        for &position in positions {
            let instruction = self.instructions[position as usize];
            let is_on_member = matches!(instruction.op, Op::MemberName | Op::MemberDecorate);
            let member = if is_on_member { instruction.operand(1)? } else { NO_MEMBER };
            let (subject, rest) = (Subject(instruction.operand(0)?, member), 1 + usize::from(is_on_member));
            match instruction.op {
                Op::GroupDecorate | Op::GroupMemberDecorate => groups.push(instruction),
                Op::Name | Op::MemberName => {
                    if let Some(note) = self.own_note(subject) {
                        self.notes[note].name = position + 1;
                    }
                }
                _ => {
                    let value = instruction.operands.get(rest + 1).copied().unwrap_or(0);
                    self.decorate(subject, instruction.operand(rest)?, value);
                }
            }
        }
        self.apply_groups(&groups, most_from_groups)
    }

    fn apply_groups(&mut self, groups: &[Instruction], mut room: usize) -> Result<()> {
        for instruction in groups {
            let operands: Vec<Operand> = self.operands_of(self.note(instruction.operand(0)?.into())).collect();
            for subject in instruction.from(1).chunks_exact(if instruction.op == Op::GroupDecorate { 1 } else { 2 }) {
                let Some(rest) = room.checked_sub(operands.len()) else {
                    return refuse(instruction.word, "groups give more decorations than the module has words");
                };
                room = rest;
                let subject = Subject(subject[0], subject.get(1).copied().unwrap_or(NO_MEMBER));
                operands.iter().for_each(|operand| self.decorate(subject, operand.decoration, operand.value));
            }
        }
        Ok(())
    }

    #[inline]
    fn decorate(&mut self, subject: Subject, decoration: u32, value: u32) {
        let (Some(note), added) = (self.own_note(subject), Decorations::numbered(decoration)) else { return };
        let note = &mut self.notes[note];
        if !note.decorations.contains(added) {
            note.decorations |= added;
            let next = std::mem::replace(&mut note.operands, self.operands.len() as u32);
            self.operands.push(Operand { decoration, value, next });
            if subject.1 != NO_MEMBER
                && decoration != Decoration::RelaxedPrecision as u32
                && let Some(slot) = self.find(subject.0)
            {
                self.definitions[slot].has_qualified_member = true;
            }
        }
    }

    /// Gives the subject a note if it has none yet. `None` if the module has no such subject.
    #[inline]
    fn own_note(&mut self, subject: Subject) -> Option<usize> {
        let slot = self.find(subject.0)?;
        if self.definitions[slot].note == 0 {
            self.definitions[slot].note = self.notes.len() as u32;
            self.notes.push(Note::BLANK);
        }
        Some(self.note_position(subject)).filter(|&position| position != 0)
    }

    /// Each member has a note of its own, after that of its structure. The first note is blank, and stands for the rest.
    #[inline]
    pub fn note_position(&self, Subject(id, member): Subject) -> usize {
        let Some(definition) = self.find(id).map(|slot| &self.definitions[slot]) else { return 0 };
        match definition.shape {
            _ if member == NO_MEMBER => definition.note as usize,
            Some(Shape::Struct(members)) if (member as usize) < members.len() => {
                (definition.note + 1 + member) as usize
            }
            _ => 0,
        }
    }

    pub fn note_count(&self) -> usize {
        self.notes.len()
    }

    #[inline]
    fn note(&self, subject: Subject) -> &Note {
        &self.notes[self.note_position(subject)]
    }

    fn operands_of(&self, note: &Note) -> impl Iterator<Item = Operand> {
        let at = |position: u32| self.operands.get(position as usize).copied();
        std::iter::successors(at(note.operands), move |operand| at(operand.next))
    }

    #[inline]
    pub fn decorations(&self, subject: impl Into<Subject>) -> Decorations {
        self.note(subject.into()).decorations
    }

    #[inline]
    pub fn has(&self, subject: impl Into<Subject>, decoration: Decoration) -> bool {
        self.decorations(subject).has(decoration)
    }

    /// The decoration's first operand, or 0 if it takes none.
    #[inline]
    pub fn decoration(&self, subject: impl Into<Subject>, decoration: Decoration) -> Option<u32> {
        let note = Some(self.note(subject.into())).filter(|note| note.decorations.has(decoration))?;
        self.operands_of(note).find(|operand| operand.decoration == decoration as u32).map(|operand| operand.value)
    }

    /// The words of its name, which ends at a zero byte.
    #[inline]
    pub fn name(&self, subject: impl Into<Subject>) -> Option<&'a [u32]> {
        let instruction = &self.instructions[self.note(subject.into()).name.checked_sub(1)? as usize];
        Some(instruction.from(if instruction.op == Op::Name { 1 } else { 2 }))
    }
}
