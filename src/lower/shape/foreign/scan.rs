//! Finding a pass's work in the arena. Most nodes are none of it, so the search is a loop of its own.

use crate::arena::Id;
use crate::ir::{Expr, ExprId, Module};

/// A way through the expressions that a module has when it starts. The module may change between its steps.
pub struct Scan {
    next: usize,
    end: usize,
}

impl Scan {
    pub fn new(module: &Module) -> Scan {
        Scan { next: 0, end: module.exprs.all().len() }
    }

    #[inline]
    pub fn find(&mut self, module: &Module, is_wanted: impl FnMut(&Expr) -> bool) -> Option<ExprId> {
        self.next += module.exprs.all()[self.next..self.end].iter().position(is_wanted)? + 1;
        Some(Id::new(self.next - 1))
    }
}
