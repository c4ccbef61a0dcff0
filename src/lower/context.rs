//! What a pass works with.

use crate::arena::{List, Reuse, reusable};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics, Place, Report};
use crate::ir::{FunctionId, Module, Stmt, StmtKind};
use crate::lang::{Precision, Resource, Stage, Type, Version};
use crate::source::Source;
use hashbrown::HashMap;

/// What the passes leave for a back end. It lives on the compiler's handle, and keeps its capacity.
#[derive(Default)]
pub struct Lowered {
    pub module: Module,
    scratch: Scratch,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// Statements on their way into a list.
    pending: Vec<Stmt>,
    /// The function that zeroes each large structure.
    pub zeroing_functions: HashMap<Type, FunctionId>,
    /// Statements that zeroing has made so far.
    pub zeroing_stmts: u32,
    /// The checker's part of `call_order` starts here.
    helpers: usize,
}

reusable!(Scratch { storage: pending, zeroing_functions; values: zeroing_stmts, helpers });

pub struct Lowering<'a> {
    pub module: &'a mut Module,
    pub config: &'a Config,
    pub(super) scratch: &'a mut Scratch,
    source: &'a Source,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        lowered: &'a mut Lowered,
        source: &'a Source,
        config: &'a Config,
        diagnostics: &'a mut Diagnostics,
    ) -> Lowering<'a> {
        lowered.scratch.reset();
        Lowering { module: &mut lowered.module, config, scratch: &mut lowered.scratch, source, diagnostics }
    }

    /// Refuses the shader. No pass runs after this one.
    pub fn refuse(&mut self, code: Code, place: impl Into<Place>, message: impl Into<String>) -> Report<'_> {
        self.diagnostics.report(self.source, code, place, message)
    }

    pub fn has_failed(&self) -> bool {
        self.diagnostics.has_errors()
    }

    pub(super) fn verify(&self, culprit: &str) {
        if cfg!(debug_assertions)
            && let Err(problem) = self.module.verify()
        {
            panic!("{culprit} broke the IR: {problem}");
        }
    }

    /// The list of the statements that `build` emits. Calls may nest.
    pub fn stmts(&mut self, build: impl FnOnce(&mut Self)) -> List<Stmt> {
        let start = self.scratch.pending.len();
        build(self);
        self.module.stmts.add_from(&mut self.scratch.pending, start)
    }

    /// Adds a statement to the list that [`stmts`](Self::stmts) is building.
    pub fn emit(&mut self, stmt: Stmt) {
        self.scratch.pending.push(stmt);
    }

    pub fn emit_kind(&mut self, kind: StmtKind) {
        self.emit(Stmt::generated(kind));
    }

    /// Makes what `build` emits run before all that `main` does so far.
    pub fn start_main_with(&mut self, build: impl FnOnce(&mut Self)) {
        let stmts = self.stmts(build);
        self.module.prepend(self.module.entry_point(), stmts);
    }

    /// Makes what `build` emits run after all that `main` does so far.
    pub fn end_main_with(&mut self, build: impl FnOnce(&mut Self)) {
        let stmts = self.stmts(build);
        self.module.append_to_main(stmts);
    }

    /// Gives a function its body, and a place after the earlier helpers and before the shader's own functions.
    pub fn define_helper(&mut self, function: FunctionId, build: impl FnOnce(&mut Self)) {
        self.module[function].body = Some(self.stmts(build));
        self.module.call_order.insert(self.scratch.helpers, function);
        self.scratch.helpers += 1;
    }

    /// The highest precision that this shader may use.
    pub fn highest_precision(&self) -> Precision {
        let is_optional = self.module.version == Version::Es100 && self.module.stage == Stage::Fragment;
        let is_missing = is_optional && self.config.resources[Resource::FragmentPrecisionHigh] == 0;
        if is_missing { Precision::Medium } else { Precision::High }
    }
}
