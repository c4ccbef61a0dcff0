//! Names. Each is spelled once, in its declaration, and every use copies that piece of the output.
//!
//! A name that no one looks up, and that could collide, is numbered: `_3_color`.

use super::Writer;
use super::text::Piece;
use crate::arena::{Id, List, Reuse, reusable};
use crate::ir::{Field, FunctionId, Module, StructKind, Usage, VariableId};
use crate::lang::{Builtin, Name, StructId, Type};
use crate::naming::{Mapped, Naming};
use crate::sort::sort_rare;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A numbered name keeps this much of the name in the source.
const LONGEST_HINT: usize = 32;

/// What stages must agree on is named after something else, with this prefix. No numbered name has the number 0.
const DERIVED_PREFIX: &str = "_0";

/// A derived name keeps all of the name that it is derived from, and must still suit WebGL 1.
const LONGEST_ORIGIN: usize = 250;

#[derive(Default)]
pub struct Declared {
    variables: Vec<Piece>,
    functions: Vec<Piece>,
    structs: Vec<Piece>,
    fields: Vec<Piece>,
    /// Sorted: the numbers that kept names start with.
    taken: Vec<u32>,
    last_number: u32,
}

reusable!(Declared { storage: variables, functions, structs, fields, taken; values: last_number });

/// Hashes lengths and discriminants as 64 bits, so that WebAssembly and 32-bit builds write the same names.
#[derive(Default)]
struct SameEverywhere(DefaultHasher);

impl Hasher for SameEverywhere {
    fn finish(&self) -> u64 {
        self.0.finish()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write(&(number as u64).to_le_bytes());
    }
}

impl Declared {
    pub fn start(&mut self, module: &Module, naming: &Naming) {
        self.reset();
        self.variables.resize(module.variables.all().len(), Piece::default());
        self.functions.resize(module.functions.all().len(), Piece::default());
        self.structs.resize(module.types.structs().count(), Piece::default());
        self.fields.resize(module.types.fields.all().len(), Piece::default());
        if naming.keeps_names() {
            self.taken.extend(module.names.own().filter_map(|name| leading_number(module.name(name))));
            sort_rare(&mut self.taken);
        }
    }

    fn is_taken(&self, number: u32) -> bool {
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

impl Writer<'_> {
    #[inline]
    pub(super) fn declare_variable(&mut self, id: VariableId) {
        let (variable, start) = (&self.module[id], self.text.len());
        if variable.storage().is_interface() && !variable.usage.intersects(Usage::GENERATED | Usage::VERBATIM) {
            self.mapped(self.naming.of(self.module, variable.name));
        } else {
            self.private_name(variable.name, variable.usage);
        }
        self.declared.variables[id.index()] = self.text.since(start);
    }

    pub(super) fn declare_function(&mut self, id: FunctionId) {
        let (function, start) = (&self.module[id], self.text.len());
        if self.module.main == Some(id) {
            self.text.push("main");
        } else {
            self.private_name(function.name, function.usage);
        }
        self.declared.functions[id.index()] = self.text.since(start);
    }

    /// All that stages must agree on in a nameless structure, whose fields' types have been declared.
    pub(super) fn digest(&self, id: StructId) -> u64 {
        let (module, mut hasher) = (self.module, SameEverywhere::default());
        for field in &module[module.types[id].fields] {
            let element = module.types.innermost(field.ty);
            let structure = element.as_struct().map(|id| self.text.bytes(self.declared.structs[id.0 as usize]));
            (module.name(field.name), element.keyword(), structure).hash(&mut hasher);
            module.types.lengths(field.ty).for_each(|length| length.fixed().hash(&mut hasher));
        }
        hasher.finish()
    }

    /// Lets a nameless structure be an earlier one with the same digest, unless their precisions differ.
    pub(super) fn share_names(&mut self, id: StructId, twin: StructId) -> bool {
        let [own, earlier] = [id, twin].map(|id| self.module.types[id].fields);
        let precisions = |fields: List<Field>| self.module[fields].iter().map(|field| field.qualifiers.precision);
        let is_alike = precisions(own).eq(precisions(earlier));
        if is_alike {
            let Declared { structs, fields, .. } = self.declared;
            structs[id.0 as usize] = structs[twin.0 as usize];
            own.ids().zip(earlier.ids()).for_each(|(own, earlier)| fields[own.index()] = fields[earlier.index()]);
        }
        is_alike
    }

    /// A nameless structure that other stages may have too is named after its `digest`.
    pub(super) fn declare_struct(&mut self, id: StructId, digest: Option<u64>) {
        let (definition, start) = (&self.module.types[id], self.text.len());
        match digest.filter(|_| !self.declared.is_taken(0)) {
            Some(digest) => self.text.push(&format!("{DERIVED_PREFIX}s{digest:016x}")),
            None if self.header.transposed.binary_search_by_key(&id.0, |it| it.0).is_ok() => {
                self.transposed(definition.name);
            }
            None if definition.kind == StructKind::Local && self.header.marks_local_structs => {
                self.text.push("_webgl_struct");
                self.numbered(definition.name);
            }
            None if definition.kind == StructKind::Local || definition.name == Name::EMPTY => {
                self.numbered(definition.name);
            }
            None => self.mapped(self.naming.of(self.module, definition.name)),
        }
        self.declared.structs[id.0 as usize] = self.text.since(start);
    }

    pub(super) fn declare_field(&mut self, owner: Type, id: Id<Field>) {
        let start = self.text.len();
        self.mapped(self.naming.of_field(self.module, owner, self.module[id].name));
        self.declared.fields[id.index()] = self.text.since(start);
    }

    #[inline]
    pub(super) fn variable_name(&mut self, id: VariableId) {
        self.repeat_or_builtin(self.declared.variables[id.index()], |module| module[id].name);
    }

    #[inline]
    pub(super) fn function_name(&mut self, id: FunctionId) {
        self.repeat_or_builtin(self.declared.functions[id.index()], |module| module[id].name);
    }

    pub(super) fn struct_name(&mut self, id: StructId) {
        self.repeat_or_builtin(self.declared.structs[id.0 as usize], |module| module.types[id].name);
    }

    #[inline]
    pub(super) fn field_name(&mut self, id: Id<Field>) {
        self.repeat_or_builtin(self.declared.fields[id.index()], |module| module[id].name);
    }

    /// What the output has not declared, the target has.
    #[inline]
    fn repeat_or_builtin(&mut self, piece: Piece, name: impl FnOnce(&Module) -> Name) {
        if piece.is_empty() {
            self.text.push(self.module.name(name(self.module)));
        } else {
            self.text.repeat(piece);
        }
    }

    #[inline]
    fn private_name(&mut self, name: Name, usage: Usage) {
        if usage.contains(Usage::VERBATIM) {
            return self.text.push(self.module.name(name));
        }
        let mapped = self.naming.of(self.module, name);
        let may_hide = || Builtin::named(name).is_some() || name.in_targets().is_some() || name == Name::MAIN;
        if usage.intersects(Usage::SHADOWS | Usage::GENERATED) || matches!(mapped, Mapped::Kept(_)) && may_hide() {
            self.numbered(name);
        } else {
            self.mapped(mapped);
        }
    }

    #[inline]
    fn mapped(&mut self, mapped: Mapped) {
        mapped.write_to(&mut self.text).expect("text takes all that is written");
    }

    fn numbered(&mut self, name: Name) {
        self.text.push("_");
        self.text.number(self.declared.next_number());
        // A caller who hashes names keeps the shader's own from the driver.
        let hint = if self.naming.hashes_names() { "" } else { self.module.name(name).trim_start_matches('_') };
        if !hint.is_empty() {
            self.text.push("_");
            self.text.push(&hint[..hint.len().min(LONGEST_HINT)]);
        }
    }

    fn transposed(&mut self, origin: Name) {
        if self.declared.is_taken(0) || self.module.name(origin).len() > LONGEST_ORIGIN {
            return self.numbered(origin);
        }
        self.text.push(DERIVED_PREFIX);
        self.text.push("t");
        self.mapped(self.naming.of(self.module, origin));
    }
}
