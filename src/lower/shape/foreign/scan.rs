//! Finding a pass's work in the arena. What that costs is branches that the processor cannot foresee, so nodes are tested
//! in runs, without one.

use crate::arena::Id;
use crate::ir::{Expr, ExprId, Module};

const RUN: usize = u64::BITS as usize;

/// A way through the expressions that a module has when it starts. The module may change between its steps.
pub struct Scan {
    /// The start of the next run.
    next: usize,
    end: usize,
    /// A bit for each node of the run before it that has passed the test, and is yet to be given.
    found: u64,
}

impl Scan {
    pub fn new(module: &Module) -> Scan {
        Scan { next: 0, end: module.exprs.all().len(), found: 0 }
    }

    /// A node may have changed since it was tested.
    #[inline]
    pub fn find(&mut self, module: &Module, is_wanted: impl Fn(&Expr) -> bool) -> Option<ExprId> {
        while self.found == 0 {
            let run = module.exprs.all().get(self.next..self.end.min(self.next + RUN))?;
            self.found = run.iter().rev().fold(0, |found, expr| found << 1 | u64::from(is_wanted(expr)));
            self.next += RUN;
        }
        let position = self.next - RUN + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(Id::new(position))
    }
}
