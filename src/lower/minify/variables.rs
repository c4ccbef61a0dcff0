//! Puts the value of a variable in the place of its mentions, where that is shorter.

use super::DEEPEST;
use super::census::{Access, Census, Effects, for_each_access, for_each_index_access, is_local};
use super::expressions::written_precision;
use super::literals::spelled_length;
use crate::arena::List;
use crate::ir::{
    Contents, Expr, ExprFlags, ExprId, ExprKind, Module, QualifierFlags, Stmt, StmtKind, Storage, VariableId,
};
use crate::lang::{BinaryOp, Precision, ResultPrecision};

/// About what a declaration takes beside its value, and what `const` adds.
const DECLARATION_BYTES: usize = 7;
const CONST_BYTES: usize = 6;

/// Whether it changed anything.
pub fn inline_variables(module: &mut Module, census: &Census) -> bool {
    let count = module.variables.all().len();
    let (declared, written) = (vec![None; count], vec![0; count]);
    let mut inliner = Inliner {
        module,
        census,
        now: 0,
        declared,
        written,
        last: Last::default(),
        accesses: Vec::new(),
        has_changed: false,
    };
    for position in 0..inliner.module.call_order.len() {
        let function = inliner.module.call_order[position];
        inliner.stmts(inliner.module[function].body.unwrap_or_default());
    }
    inliner.has_changed
}

/// A place in the code, which counts up in the order of the text.
type Time = u32;

/// When each thing last happened that a value may not be moved past.
#[derive(Clone, Copy, Default)]
struct Last {
    memory_write: Time,
    jump: Time,
    /// The start of the innermost loop, and of the innermost branch or loop.
    loop_start: Time,
    branch_start: Time,
}

struct Inliner<'a> {
    module: &'a mut Module,
    census: &'a Census,
    now: Time,
    /// For each local that may move, where it is declared.
    declared: Vec<Option<Time>>,
    /// For each variable, where it was last written.
    written: Vec<Time>,
    last: Last,
    /// Those of the present expression.
    accesses: Vec<Access>,
    has_changed: bool,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Site {
    /// The precision that its user has without it.
    given: Option<Precision>,
    depth: u16,
    /// It is not evaluated each time that its statement is.
    is_conditional: bool,
    /// In an index, a constant that is out of range would be an error.
    is_in_index: bool,
}

impl Site {
    /// A value that is only copied can have any precision.
    const ROOT: Site = Site { given: Some(Precision::High), depth: 0, is_conditional: false, is_in_index: false };
}

impl Inliner<'_> {
    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    fn stmts(&mut self, stmts: List<Stmt>) {
        stmts.ids().for_each(|stmt| self.stmt(self.module[stmt].kind));
    }

    fn stmt(&mut self, kind: StmtKind) {
        match kind {
            StmtKind::Declare(local) => {
                self.root(self.module[local].initializer);
                self.declared[local.index()] = Some(self.tick());
            }
            StmtKind::Expr(expr) => self.root(Some(expr)),
            StmtKind::Block(stmts) | StmtKind::Sequence(stmts) => self.stmts(stmts),
            StmtKind::If { condition, accept, reject, .. } => {
                self.root(Some(condition));
                self.in_branch(|this| this.stmts(accept));
                self.in_branch(|this| this.stmts(reject));
            }
            StmtKind::Loop(repeat) => {
                self.stmts(repeat.init);
                for stmt in repeat.init.ids() {
                    if let StmtKind::Declare(index) = self.module[stmt].kind {
                        self.declared[index.index()] = None;
                    }
                }
                self.in_branch(|this| {
                    this.last.loop_start = this.now;
                    this.root(repeat.condition);
                    this.root(repeat.step);
                    this.stmts(repeat.body);
                });
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.root(Some(selector));
                for case in cases.ids() {
                    self.root(self.module[case].label);
                    self.in_branch(|this| this.stmts(this.module[case].body));
                }
            }
            StmtKind::Return(value) => {
                self.root(value);
                self.last.jump = self.tick();
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard | StmtKind::TerminateInvocation => {
                self.last.jump = self.tick();
            }
            StmtKind::Demote => {
                self.last.jump = self.tick();
                self.last.memory_write = self.now;
            }
        }
    }

    fn in_branch(&mut self, inside: impl FnOnce(&mut Self)) {
        let Last { loop_start, branch_start, .. } = self.last;
        self.last.branch_start = self.tick();
        inside(self);
        self.last = Last { loop_start, branch_start, ..self.last };
    }

    /// Drivers disagree on the order within an expression. So all its writes count as first, but for the outermost.
    fn root(&mut self, root: Option<ExprId>) {
        let Some(root) = root else { return };
        let mut accesses = std::mem::take(&mut self.accesses);
        let stored = match self.module[root].kind {
            ExprKind::Assign { target, value, .. } => {
                for_each_access(self.module, value, &mut |access| accesses.push(access));
                let mention = for_each_index_access(self.module, target, &mut |access| accesses.push(access));
                self.module.root_variable(mention).map(|variable| Access::Write { variable, mention })
            }
            _ => {
                for_each_access(self.module, root, &mut |access| accesses.push(access));
                None
            }
        };
        accesses.drain(..).for_each(|access| self.note(access));
        self.accesses = accesses;
        self.visit(root, Site::ROOT);
        if let Some(stored) = stored {
            self.note(stored);
        }
    }

    fn note(&mut self, access: Access) {
        if let Access::Write { variable, .. } = access {
            self.written[variable.index()] = self.tick();
        }
        if self.census.effects_of_access(self.module, access).contains(Effects::WRITES_MEMORY) {
            self.last.memory_write = self.tick();
            // The function may discard.
            if matches!(access, Access::Call(_)) {
                self.last.jump = self.now;
            }
        }
    }

    fn visit(&mut self, id: ExprId, site: Site) {
        if let ExprKind::Variable(variable) = self.module[id].kind {
            return self.inline(id, variable, site);
        }
        if self.module[id].becomes_literal() {
            return;
        }
        let kind = self.module[id].kind;
        let operands = kind.operands();
        // An array or a structure has no precision to work out, and may have very many parts.
        let is_aggregate = !self.module[id].ty.is_numeric() && matches!(kind, ExprKind::Construct(_));
        for position in 0..operands.count {
            let operand = operands.get(self.module, position);
            let given = if is_aggregate { Site::ROOT.given } else { self.given(id, position, site.given) };
            let may_skip =
                matches!(kind, ExprKind::Select { .. } | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. });
            let is_conditional = site.is_conditional || may_skip && position > 0;
            let is_in_index = site.is_in_index || matches!(kind, ExprKind::Index { .. }) && position > 0;
            self.visit(operand, Site { given, depth: site.depth + 1, is_conditional, is_in_index });
        }
        if self.passes_value_on(id) {
            let sources = self.module.operands(kind).take(if kind.base().is_some() { 1 } else { usize::MAX });
            self.module[id].precision = sources.filter_map(|it| written_precision(&self.module[it])).max();
        }
    }

    /// Whether it only picks from its operands or gathers them, and so loses nothing at their own precision.
    fn passes_value_on(&self, id: ExprId) -> bool {
        let module = &*self.module;
        match module[id].kind {
            ExprKind::Swizzle { .. } | ExprKind::Index { .. } | ExprKind::Select { .. } => true,
            ExprKind::Construct(arguments) if module[id].ty.is_numeric() => {
                let is_alike =
                    |&it: &ExprId| module[it].ty.scalar() == module[id].ty.scalar() || module[it].becomes_literal();
                module[arguments].iter().all(is_alike)
            }
            _ => false,
        }
    }

    /// The precision that the operation `id` has without its operand at `position`.
    fn given(&self, id: ExprId, position: usize, outer: Option<Precision>) -> Option<Precision> {
        let deciding = match self.module[id].kind {
            ExprKind::Assign { op: None, .. } | ExprKind::Call { .. } => 0,
            ExprKind::Index { .. } | ExprKind::Binary { op: BinaryOp::ShiftLeft | BinaryOp::ShiftRight, .. } => 1,
            ExprKind::Binary { op: BinaryOp::Comma, .. } => return None,
            ExprKind::Builtin { overload, .. } => match overload.get().precision {
                ResultPrecision::OfFirst(count) => count.into(),
                ResultPrecision::Fixed(_) => 0,
            },
            _ => usize::MAX,
        };
        if position >= deciding {
            return Site::ROOT.given;
        }
        let operands = self.module.operands(self.module[id].kind).enumerate();
        let others = operands.take(deciding).filter(|&(other, _)| other != position);
        let own = others.filter_map(|(_, other)| written_precision(&self.module[other])).max();
        if self.passes_value_on(id) { own.max(outer) } else { own }
    }

    fn inline(&mut self, mention: ExprId, id: VariableId, site: Site) {
        let (variable, uses) = (self.module[id], self.census.uses(id));
        let Some(value) = variable.initializer.filter(|_| uses.writes == 0) else { return };
        let is_plain = matches!(variable.storage(), Storage::Local | Storage::Global)
            && !variable.qualifiers.flags.contains(QualifierFlags::PRECISE)
            && !self.module.types.contents(variable.ty).contains(Contents::ARRAY);
        if !is_plain || !keeps_precision(&self.module[value], variable.qualifiers.precision, site) {
            return;
        }
        if self.module[value].value.is_some() && variable.ty.is_numeric() {
            let length = spelled_length(self.module, value);
            let is_const = variable.qualifiers.is_const();
            let declaration = length + DECLARATION_BYTES + if is_const { CONST_BYTES } else { 0 };
            let is_shorter = uses.reads as usize * (length - 1) <= declaration;
            if is_shorter
                && (is_const || !site.is_in_index)
                && keeps_precision_as_literal(variable.qualifiers.precision, site)
            {
                let literal =
                    Expr { kind: ExprKind::Literal, precision: None, flags: ExprFlags::CONSTANT, ..self.module[value] };
                self.module[mention] = literal;
                self.has_changed = true;
            }
            return;
        }
        let is_alias = matches!(self.module[value].kind, ExprKind::Variable(other) if is_local(self.module, other));
        if (is_alias || uses.reads == 1) && self.can_move(id, value, site) {
            self.module[mention] = self.module[value];
            if uses.reads == 1 {
                self.module[id].initializer = None;
            }
            self.has_changed = true;
        }
    }

    fn can_move(&self, local: VariableId, value: ExprId, site: Site) -> bool {
        let Some(declared) = self.declared[local.index()] else { return false };
        let module = &*self.module;
        let (mut effects, mut is_stale, mut is_fixed, mut is_constant) = (Effects::empty(), false, true, true);
        for_each_access(module, value, &mut |access| {
            effects |= self.census.effects_of_access(module, access);
            match access {
                Access::Read { variable, .. } => {
                    is_stale |= self.written[variable.index()] > declared;
                    is_fixed &= self.census.uses(variable).writes == 0;
                    is_constant &= module[variable].qualifiers.is_const();
                }
                Access::Call(_) => is_constant = false,
                _ => {}
            }
        });
        // In a loop it would be computed many times, and see the writes of the round before.
        let is_free = is_fixed && matches!(module[value].kind, ExprKind::Variable(_)) && effects.is_empty();
        let enters_loop = self.last.loop_start > declared && !is_free;
        let changes_flow = site.is_conditional || self.last.branch_start.max(self.last.jump) > declared;
        let is_barred = effects.intersects(Effects::WRITES)
            || effects.contains(Effects::READS_MEMORY) && self.last.memory_write > declared
            || effects.contains(Effects::NEEDS_NEIGHBOURS) && changes_flow
            || is_constant && site.is_in_index;
        !is_stale && !enters_loop && !is_barred && site.depth + height(module, value) <= DEEPEST
    }
}

/// Whether all operations keep their precisions if `value` stands for a variable that has `declared`.
fn keeps_precision(value: &Expr, declared: Option<Precision>, site: Site) -> bool {
    match value.precision {
        _ if declared.is_none() || value.value.is_some() => true,
        // It would take the precision of its user.
        None => site.given == declared,
        own => own == declared || own < declared && keeps_precision_as_literal(declared, site),
    }
}

fn keeps_precision_as_literal(declared: Option<Precision>, site: Site) -> bool {
    site.given >= declared
}

/// The stored depth does not know of what has been inlined.
fn height(module: &Module, id: ExprId) -> u16 {
    let below = module.operands(module[id].kind).filter(|_| !module[id].becomes_literal());
    below.map(|operand| height(module, operand)).max().unwrap_or(0) + 1
}
