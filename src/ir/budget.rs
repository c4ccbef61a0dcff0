//! The bound on a module's memory, which holds whatever a pass does.
//!
//! A few tokens can ask a pass for any amount of code. So once a module [is full](Module::is_full), it stops growing:
//! a new expression is a leaf that only has the right type. The pass runs to its end on those, and finds nothing in
//! them to work on. Then the shader is refused.

use super::{Expr, ExprFlags, ExprId, ExprKind, Module};
use crate::arena::{Arena, reusable};
use crate::lang::Type;
use crate::source::Span;
use hashbrown::HashMap;
use std::ops::{Deref, DerefMut};

/// The arena of expressions. Every other node is made around one.
#[derive(Default)]
pub struct Exprs {
    arena: Arena<Expr>,
    /// The most nodes of the module. The checker's are bounded by its tokens, so it has none.
    limit: Limit,
    placeholders: HashMap<Type, ExprId>,
}

#[derive(Clone, Copy)]
struct Limit(usize);

impl Default for Limit {
    fn default() -> Limit {
        Limit(usize::MAX)
    }
}

reusable!(Exprs { storage: arena, placeholders; values: limit });

impl Exprs {
    #[inline]
    pub fn add(&mut self, expr: Expr) -> ExprId {
        if self.exceeds(self.arena.all().len()) { self.placeholder(expr.ty) } else { self.arena.add(expr) }
    }

    #[inline]
    fn exceeds(&self, nodes: usize) -> bool {
        nodes > self.limit.0
    }

    /// The one leaf that stands for all new expressions of a type, in a full module.
    #[cold]
    pub(super) fn placeholder(&mut self, ty: Type) -> ExprId {
        let (kind, flags) = (ExprKind::Error, ExprFlags::empty());
        let leaf = Expr { kind, ty, precision: None, flags, depth: 1, value: None, span: Span::NONE };
        let id = *self.placeholders.entry(ty).or_insert_with(|| self.arena.add(leaf));
        // A pass may have rewritten it.
        self.arena[id] = leaf;
        id
    }
}

impl Deref for Exprs {
    type Target = Arena<Expr>;
    #[inline]
    fn deref(&self) -> &Arena<Expr> {
        &self.arena
    }
}

impl DerefMut for Exprs {
    #[inline]
    fn deref_mut(&mut self) -> &mut Arena<Expr> {
        &mut self.arena
    }
}

impl Module {
    pub fn limit_nodes(&mut self, limit: u32) {
        self.exprs.limit = Limit(limit as usize);
    }

    /// Whether it has more nodes than its limit. It is then good for nothing but a refusal.
    #[inline]
    pub fn is_full(&self) -> bool {
        let code = self.exprs.all().len() + self.arguments.all().len() + self.stmts.all().len();
        let declarations = self.variables.all().len() + self.functions.all().len() + self.types.fields.all().len();
        self.exprs.exceeds(code + self.cases.all().len() + declarations)
    }
}
