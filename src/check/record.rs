//! What the checker made of the tree's nodes, which it notes only for tools.
//!
//! Variables, fields and structures need no note, since the module has the span of each one's name.

use crate::arena::{Id, Reuse};
use crate::ir::{ExprId, FunctionId};
use crate::lang::Type;
use crate::syntax::tree::{Expr, Identifier, TypeSpecifier};

#[derive(Clone, Default)]
pub struct Record {
    pub is_wanted: bool,
    /// Each as it is written, before any conversion.
    pub exprs: Vec<(Id<Expr>, ExprId)>,
    /// Without their array sizes.
    pub types: Vec<(Id<TypeSpecifier>, Type)>,
    /// The name in each prototype and definition.
    pub functions: Vec<(Identifier, FunctionId)>,
}

impl Record {
    #[inline(always)]
    pub(super) fn is_on(&self) -> bool {
        cfg!(feature = "tools") && self.is_wanted
    }

    #[inline(always)]
    pub(super) fn note_expr(&mut self, written: Id<Expr>, checked: ExprId) {
        if self.is_on() {
            push(&mut self.exprs, (written, checked));
        }
    }

    #[inline(always)]
    pub(super) fn note_type(&mut self, written: Id<TypeSpecifier>, element: Type) {
        if self.is_on() {
            push(&mut self.types, (written, element));
        }
    }

    #[inline(always)]
    pub(super) fn note_function(&mut self, name: Identifier, function: FunctionId) {
        if self.is_on() {
            push(&mut self.functions, (name, function));
        }
    }
}

/// Out of the way of a compile that records nothing.
#[cold]
#[inline(never)]
fn push<T>(list: &mut Vec<T>, entry: T) {
    list.push(entry);
}

impl Reuse for Record {
    fn reset(&mut self) {
        *self = Record { is_wanted: self.is_wanted, ..Record::default() };
    }

    fn copy_from(&mut self, other: &Record) {
        self.clone_from(other);
    }
}
