//! Names. Each is spelled once, in its declaration, and every use copies that piece of the output.
//!
//! A name that no one looks up, and that could collide, is numbered: `_3_color`.

use super::buffer::Piece;
use super::{Language, Writer};
use crate::arena::{Id, Reuse, reusable};
use crate::ir::{Field, FunctionId, Module, Usage, VariableId};
use crate::lang::{Builtin, Name, StructId, Type};
use crate::naming::{Mapped, Naming};
use crate::sort::sort_by_rank;

/// A numbered name keeps this much of the name in the source.
const LONGEST_HINT: usize = 32;

#[derive(Default)]
pub struct Declared {
    pub(super) variables: Vec<Piece>,
    pub(super) functions: Vec<Piece>,
    structs: Vec<Piece>,
    pub(super) fields: Vec<Piece>,
    /// Sorted: the numbers that kept names start with.
    taken: Vec<u32>,
    last_number: u32,
}

reusable!(Declared { storage: variables, functions, structs, fields, taken; values: last_number });

impl Declared {
    pub fn start(&mut self, module: &Module, naming: &Naming) {
        self.reset();
        self.variables.resize(module.variables.all().len(), Piece::default());
        self.functions.resize(module.functions.all().len(), Piece::default());
        self.structs.resize(module.types.structs().count(), Piece::default());
        self.fields.resize(module.types.fields.all().len(), Piece::default());
        if naming.keeps_names() {
            self.taken.extend(module.names.own().filter_map(|name| leading_number(module.name(name))));
            sort_by_rank(&mut self.taken, |&number| (number as usize, 0));
        }
    }

    /// Whether a kept name starts as the numbered names with this number do.
    pub fn is_taken(&self, number: u32) -> bool {
        self.taken.binary_search(&number).is_ok()
    }

    fn next_number(&mut self) -> u32 {
        self.last_number += 1;
        while self.is_taken(self.last_number) {
            self.last_number += 1;
        }
        self.last_number
    }
}

fn leading_number(spelling: &str) -> Option<u32> {
    spelling.strip_prefix('_')?.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

impl<L: Language> Writer<'_, L> {
    #[cfg_attr(for_speed, inline(always))]
    pub fn declare_variable(&mut self, id: VariableId) {
        let (variable, start) = (&self.module[id], self.text.len());
        self.declared_name(variable.name, variable.usage, variable.storage().is_interface());
        self.declared.variables[id.index()] = self.text.since(start);
    }

    pub fn declare_function(&mut self, id: FunctionId) {
        let (function, start) = (&self.module[id], self.text.len());
        if self.module.main == Some(id) {
            self.text.push("main");
        } else {
            self.declared_name(function.name, function.usage, false);
        }
        self.declared.functions[id.index()] = self.text.since(start);
    }

    /// `write` spells the name.
    pub fn declare_struct(&mut self, id: StructId, write: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        write(self);
        self.declared.structs[id.0 as usize] = self.text.since(start);
    }

    /// Lets a structure go by the names of another, which has been declared and has as many fields.
    pub fn share_names(&mut self, id: StructId, twin: StructId) {
        let Declared { structs, fields, .. } = self.declared;
        structs[id.0 as usize] = structs[twin.0 as usize];
        for (own, earlier) in self.module.types[id].fields.ids().zip(self.module.types[twin].fields.ids()) {
            fields[own.index()] = fields[earlier.index()];
        }
    }

    /// The name that a structure has been declared with.
    pub fn struct_spelling(&self, id: StructId) -> &[u8] {
        self.text.bytes(self.declared.structs[id.0 as usize])
    }

    pub fn declare_field(&mut self, owner: Type, id: Id<Field>) {
        let start = self.text.len();
        self.mapped(self.naming.of_field(self.module, owner, self.module[id].name));
        self.declared.fields[id.index()] = self.text.since(start);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn variable_name(&mut self, id: VariableId) {
        self.repeat_or_builtin(self.declared.variables[id.index()], |module| module[id].name);
    }

    #[inline]
    pub fn function_name(&mut self, id: FunctionId) {
        self.repeat_or_builtin(self.declared.functions[id.index()], |module| module[id].name);
    }

    pub fn struct_name(&mut self, id: StructId) {
        self.repeat_or_builtin(self.declared.structs[id.0 as usize], |module| module.types[id].name);
    }

    #[inline]
    pub fn field_name(&mut self, id: Id<Field>) {
        self.repeat_or_builtin(self.declared.fields[id.index()], |module| module[id].name);
    }

    /// What the output has not declared, the target has.
    #[cfg_attr(for_speed, inline(always))]
    fn repeat_or_builtin(&mut self, piece: Piece, name: impl FnOnce(&Module) -> Name) {
        if piece.is_empty() { self.verbatim(name(self.module)) } else { self.text.repeat(piece) }
    }

    #[inline(never)]
    fn verbatim(&mut self, name: Name) {
        self.text.push(self.module.name(name));
    }

    #[cfg_attr(for_speed, inline(always))]
    fn declared_name(&mut self, name: Name, usage: Usage, is_interface: bool) {
        // A name of the shader's own, which the language does not know, can hide nothing of the target's.
        if name.is_fixed() || usage.intersects(Usage::VERBATIM | Usage::SHADOWS | Usage::GENERATED) {
            self.special_name(name, usage, is_interface);
        } else {
            self.mapped(self.naming.of(self.module, name));
        }
    }

    #[inline(never)]
    fn special_name(&mut self, name: Name, usage: Usage, is_interface: bool) {
        if usage.contains(Usage::VERBATIM) {
            return self.verbatim(name);
        }
        let mapped = self.naming.of(self.module, name);
        let is_taken = || Builtin::named(name).is_some() || name.in_targets().is_some() || name == Name::MAIN;
        let may_hide = || usage.contains(Usage::SHADOWS) || matches!(mapped, Mapped::Kept(_)) && is_taken();
        if usage.contains(Usage::GENERATED) || !is_interface && may_hide() {
            self.numbered(name);
        } else {
            self.mapped(mapped);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn mapped(&mut self, mapped: Mapped) {
        mapped.write_to(&mut self.text).expect("text takes all that is written");
    }

    pub fn numbered(&mut self, name: Name) {
        self.text.push("_");
        self.text.number(self.declared.next_number());
        // A caller who hashes names keeps the shader's own from the driver.
        let hint = if self.naming.hashes_names() { "" } else { self.module.name(name).trim_start_matches('_') };
        if !hint.is_empty() {
            self.text.push("_");
            self.text.push(&hint[..hint.len().min(LONGEST_HINT)]);
        }
    }
}
