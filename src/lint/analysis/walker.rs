//! The results of the walk, and its state.

use super::assigned::{Assigned, Assignment, Components, UnsetRead};
use super::origins::{Control, Origins};
use crate::arena::{Reuse, reusable};
use crate::ir::{ExprId, FunctionId, Module, StmtId, Storage, VariableId};
use crate::lang::{BinaryOp, Builtin};

/// An expression that can run, and when it does.
#[derive(Clone, Copy)]
pub struct Site {
    pub expr: ExprId,
    pub function: FunctionId,
    pub control: Control,
    /// A `discard` that may have run before it, in this function or in one that it called.
    pub discard: Option<StmtId>,
}

/// A binary operator or an assignment that can run.
#[derive(Clone, Copy)]
pub struct Operation {
    pub expr: ExprId,
    pub function: FunctionId,
    /// `None` for a plain assignment.
    pub op: Option<BinaryOp>,
    pub left: ExprId,
    pub right: ExprId,
}

#[derive(Clone, Copy, Default)]
pub struct ExprFacts {
    pub origins: Origins,
    /// For a use of a variable, the expression whose value it surely has there.
    pub definition: Option<ExprId>,
}

#[derive(Clone, Copy, Default)]
pub struct VariableFacts {
    /// What is read and written anywhere. A dynamic index stands for every element.
    pub read: Components,
    pub written: Components,
    /// Whether it takes part in a comparison, so that the shader may have ruled out some of its values.
    pub is_compared: bool,
    pub(super) origins: Origins,
    /// The last value that was assigned to all of it, and where.
    pub(super) definition: Option<(ExprId, Region)>,
    pub(super) declared_in: Region,
    /// What is written by statements that do not also read it, as `sum += x` does.
    pub(super) set_afresh: Components,
    /// The token of the last such statement.
    pub(super) last_set_afresh: u32,
    /// The token of the last statement that read it, and what that read.
    pub(super) last_read: (u32, Components),
}

#[derive(Clone, Copy, Default)]
pub struct FunctionFacts {
    pub(super) result: Origins,
    pub discard: Option<StmtId>,
    /// Whether every path through it discards.
    pub(super) never_returns: bool,
}

/// A function's body, a branch or a loop's body: code that runs or does not as a whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Region {
    /// The regions around it.
    pub(super) depth: u32,
    /// Its number among all regions of the shader.
    pub(super) serial: u32,
}

/// Each list has callees' entries before their callers'.
#[derive(Default)]
pub struct Analysis {
    pub builtin_calls: Vec<(Builtin, Site)>,
    /// Calls of the shader's own functions.
    pub calls: Vec<Site>,
    pub operations: Vec<Operation>,
    /// The targets of what is assigned to the colours of a fragment shader.
    pub color_writes: Vec<Site>,
    /// Whether anything is looked up in a sampler that is `lowp` by default.
    pub samples_lowp: bool,
    /// Global variables, and the local ones whose declarations can run.
    pub declarations: Vec<VariableId>,
    pub unset_reads: Vec<UnsetRead>,
    /// The functions whose closing brace can be reached.
    pub open_ended: Vec<FunctionId>,
    /// Statements after which nothing in their block can run, each with the one that follows it.
    pub dead_ends: Vec<(StmtId, StmtId)>,
    pub(super) exprs: Vec<ExprFacts>,
    pub(super) variables: Vec<VariableFacts>,
    pub(super) functions: Vec<FunctionFacts>,
    pub(super) assigned: Assigned,
    /// The serial numbers of the open regions.
    pub(super) regions: Vec<u32>,
    /// Reads in loops, which an assignment further down may come before in a later pass.
    pub(super) reads_in_loops: Vec<UnsetRead>,
    /// Reads of globals outside `main`, which any assignment may come before.
    pub(super) reads_of_globals: Vec<UnsetRead>,
}

reusable!(Analysis {
    storage: builtin_calls, calls, operations, color_writes, declarations, unset_reads, open_ended, dead_ends, exprs,
        variables, functions, assigned, regions, reads_in_loops, reads_of_globals;
    values: samples_lowp;
});

impl Analysis {
    /// Becomes the analysis of `module`, which must be sound.
    pub fn redo(&mut self, module: &Module) {
        self.reset();
        self.exprs.resize(module.exprs.all().len(), ExprFacts::default());
        self.variables.resize(module.variables.all().len(), VariableFacts::default());
        self.functions.resize(module.functions.all().len(), FunctionFacts::default());
        self.assigned.make_room(module.variables.all().len());
        let Some(function) = module.main else { return };
        let mut walker = Walker { module, analysis: self, function, at: Position::default(), serial: 0 };
        module.globals.iter().for_each(|&global| walker.declare_global(global));
        module.call_order.iter().for_each(|&function| walker.walk_function(function));
        let never_set = |read: &UnsetRead| self.variables[read.variable.index()].set_afresh & read.components == 0;
        self.unset_reads.extend(self.reads_of_globals.iter().copied().filter(never_set));
    }

    pub fn origins(&self, expr: ExprId) -> Origins {
        self.exprs[expr.index()].origins
    }

    pub fn variable(&self, variable: VariableId) -> &VariableFacts {
        &self.variables[variable.index()]
    }

    pub fn function(&self, function: FunctionId) -> &FunctionFacts {
        &self.functions[function.index()]
    }
}

pub(super) struct Walker<'a> {
    pub module: &'a Module,
    pub analysis: &'a mut Analysis,
    pub function: FunctionId,
    pub at: Position,
    /// The regions so far.
    pub serial: u32,
}

/// What holds where the walk is in a function.
#[derive(Default)]
pub(super) struct Position {
    /// The first token of the statement.
    pub statement: u32,
    /// The enclosing conditions.
    pub control: Control,
    /// The conditions under which some pixels have left the function, and the innermost loop or `switch`.
    pub returned: Control,
    pub jumped: Control,
    pub discard: Option<StmtId>,
    /// The depth of the innermost loop's body, or 0.
    pub loop_depth: u32,
    /// Whether the code surely runs in the first pass of the only enclosing loop.
    pub is_in_first_pass: bool,
    /// The comparisons that the expression is a part of.
    pub comparisons: u32,
}

impl Walker<'_> {
    fn declare_global(&mut self, global: VariableId) {
        if self.module[global].initializer.is_some() {
            self.declare(global);
        } else {
            self.analysis.declarations.push(global);
        }
    }

    pub fn declare(&mut self, variable: VariableId) {
        self.analysis.declarations.push(variable);
        self.analysis.variables[variable.index()].declared_in = self.region();
        match self.module[variable].initializer {
            Some(value) => {
                let origins = self.value(value);
                self.store(variable, origins, Some(value));
            }
            None => self.analysis.assigned.start(variable, Assignment::NONE),
        }
    }

    fn walk_function(&mut self, id: FunctionId) {
        let function = &self.module[id];
        let Some(body) = function.body else { return };
        (self.function, self.at) = (id, Position::default());
        self.open_region();
        for (position, parameter) in function.parameters.ids().enumerate() {
            self.analysis.variables[parameter.index()].declared_in = self.region();
            match self.module[parameter].storage() {
                Storage::ParameterOut => self.analysis.assigned.start(parameter, Assignment::NONE),
                _ => self.store(parameter, Origins::of_parameter(position), None),
            }
        }
        if self.module.main == Some(id) {
            self.unset_globals();
        }
        let exits = self.block(body);
        self.analysis.open_ended.extend(exits.falls().then_some(id));
        self.analysis.functions[id.index()].discard = self.at.discard;
        self.analysis.functions[id.index()].never_returns = exits.is_empty();
        self.close_region();
    }

    /// `main` comes last, so what any other function writes is known, and counts as written from the start.
    fn unset_globals(&mut self) {
        for &global in &self.module.globals {
            if self.is_unset_global(global) {
                self.analysis.assigned.start(global, Assignment::of(self.analysis.variable(global).written));
            }
        }
    }

    pub fn is_unset_global(&self, variable: VariableId) -> bool {
        self.module[variable].storage() == Storage::Global && self.module[variable].initializer.is_none()
    }

    pub fn region(&self) -> Region {
        Region { depth: self.analysis.regions.len() as u32, serial: self.analysis.regions.last().copied().unwrap_or(0) }
    }

    pub fn is_open(&self, region: Region) -> bool {
        region.depth > 0 && self.analysis.regions.get(region.depth as usize - 1) == Some(&region.serial)
    }

    pub fn open_region(&mut self) {
        self.serial += 1;
        self.analysis.regions.push(self.serial);
    }

    pub fn close_region(&mut self) {
        self.analysis.regions.pop();
    }

    pub fn site(&self, expr: ExprId) -> Site {
        let control = self.at.control.and(self.at.jumped).and(self.at.returned);
        Site { expr, function: self.function, control, discard: self.at.discard }
    }
}
