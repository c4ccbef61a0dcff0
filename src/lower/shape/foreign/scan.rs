//! Finding a pass's work in the arena. Most nodes are none of it, so the search is a loop of its own.

use crate::arena::Id;
use crate::ir::{Expr, ExprId, Module};
use std::ops::Range;

/// A way through the expressions that a module has when it starts, but for those of the functions that the shader cannot
/// reach. The module may change between its steps.
pub struct Scan {
    runs: Range<usize>,
    /// What is left of the current run.
    left: Range<usize>,
    end: usize,
}

impl Scan {
    pub fn new(module: &Module) -> Scan {
        Scan { runs: module.reached_runs(), left: 0..0, end: module.exprs.all().len() }
    }

    #[inline]
    pub fn find(&mut self, module: &Module, mut is_wanted: impl FnMut(&Expr) -> bool) -> Option<ExprId> {
        loop {
            if let Some(skipped) = module.exprs.all()[self.left.clone()].iter().position(&mut is_wanted) {
                return self.left.nth(skipped).map(Id::new);
            }
            let run = module.reached_run(self.runs.next()?);
            let start = run.ids().next().map_or(self.end, Id::index).min(self.end);
            self.left = start..self.end.min(start + run.len());
        }
    }
}

/// Whether a [`Scan`] would find anything.
#[inline]
pub fn has_any(module: &Module, is_wanted: impl FnMut(&Expr) -> bool) -> bool {
    Scan::new(module).find(module, is_wanted).is_some()
}
