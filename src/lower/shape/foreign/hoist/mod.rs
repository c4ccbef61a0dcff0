//! Assignments, `++`, `,` and much of `?:` become statements, in GLSL's order of evaluation.

mod calls;
mod calm;
mod choices;
mod loops;
mod order;
mod stores;

use super::intrinsics::Intrinsics;
use crate::arena::List;
use crate::ir::{Contents, Expr, ExprId, ExprKind, Module, Stmt, StmtId, StmtKind, Storage, VariableId};
use crate::lang::BinaryOp;
use crate::lower::context::Lowering;
use crate::target::{Capabilities, Foreign};
use order::{History, Operand};
pub use stores::{direction, one};

/// The targets' compilers recurse on expressions, and some give up at a few hundred levels.
const DEEPEST: u16 = 48;

/// Ensures:
/// - An assignment or a step is a whole statement, or a loop's step, which may be several joined by `,`. `++` and `--`
///   stand only on integer scalars, and `,` nowhere else.
/// - An expression gives GLSL's result in any order of evaluation that the target may choose.
/// - An `out` or `inout` argument is a whole local variable, which the call is given once.
/// - `atomicCompSwap` is the whole initializer of a declaration, and its arguments may be evaluated again.
/// - A target has one swizzle at most, and no index into that.
/// - `Usage::WRITTEN` is set on each variable that is assigned, and no [temporary](super::temporaries) waits.
pub fn hoist_effects(cx: &mut Lowering) {
    let (module, record) = (&mut *cx.module, &mut cx.record.foreign);
    let buffers = &mut record.hoisting;
    buffers.start(module);
    let backend = cx.config.target.backend();
    let (can, target, intrinsics) = (backend.can, backend.foreign(), &record.intrinsics);
    let Buffers { pending, operands, history, is_temporary, writes_globals } = buffers;
    let mut hoister =
        Hoister { module, can, target, intrinsics, pending, operands, history, is_temporary, writes_globals };
    for position in 0..hoister.module.globals.len() {
        if let Some(constant) = hoister.module[hoister.module.globals[position]].initializer {
            hoister.expr(constant);
        }
    }
    for position in 0..hoister.module.call_order.len() {
        let (function, start) = (hoister.module.call_order[position], hoister.history.now());
        hoister.stmts(hoister.module[function].body.unwrap_or_default());
        hoister.writes_globals[function.index()] = hoister.history.has_written_a_global(start);
    }
}

/// The pass's storage, which keeps its capacity.
#[derive(Default)]
pub struct Buffers {
    pending: Vec<Stmt>,
    operands: Vec<Operand>,
    history: History,
    is_temporary: Vec<bool>,
    writes_globals: Vec<bool>,
}

impl Buffers {
    fn start(&mut self, module: &mut Module) {
        self.pending.clear();
        self.operands.clear();
        self.history.clear();
        self.writes_globals.clear();
        self.writes_globals.resize(module.functions.all().len(), false);
        self.is_temporary.clear();
        self.is_temporary.resize(module.variables.all().len(), false);
        for temporary in module.globals.extract_if(.., |id| module.variables[*id].storage() == Storage::Local) {
            self.is_temporary[temporary.index()] = true;
        }
    }
}

/// What is left in an expression once its statements have been lifted out.
#[derive(Clone, Copy, Default)]
struct Rest {
    depth: u16,
    /// It calls something that writes.
    has_effect: bool,
    /// It calls a function or reads a texture, and so should run only where the source runs it.
    is_costly: bool,
}

impl Rest {
    #[inline]
    fn beside(self, other: Rest) -> Rest {
        Rest {
            depth: self.depth.max(other.depth),
            has_effect: self.has_effect | other.has_effect,
            is_costly: self.is_costly | other.is_costly,
        }
    }
}

struct Hoister<'a> {
    module: &'a mut Module,
    can: Capabilities,
    target: &'static Foreign,
    intrinsics: &'a Intrinsics,
    /// The statements that take the place of those being rewritten, innermost last.
    pending: &'a mut Vec<Stmt>,
    /// The operands of the expressions being rewritten, innermost last.
    operands: &'a mut Vec<Operand>,
    history: &'a mut History,
    is_temporary: &'a [bool],
    /// For each function so far, whether it writes more than its own variables.
    writes_globals: &'a mut [bool],
}

impl Hoister<'_> {
    fn emit(&mut self, kind: StmtKind) {
        self.pending.push(Stmt::generated(kind));
    }

    /// The statements that `build` emits, and its result.
    fn apart<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (List<Stmt>, T) {
        let start = self.pending.len();
        let result = build(self);
        (self.module.stmts.add_from(self.pending, start), result)
    }

    fn stmts(&mut self, stmts: List<Stmt>) {
        for id in stmts.ids() {
            if !self.passes_over(self.module[id].kind) {
                self.stmt(id);
            }
        }
    }

    fn stmt(&mut self, id: StmtId) {
        let (start, kind) = (self.pending.len(), self.module[id].kind);
        match kind {
            StmtKind::Declare(local) => self.declare(local),
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(stmts) | StmtKind::Sequence(stmts) => return self.stmts(stmts),
            StmtKind::If { condition, accept, reject, .. } => {
                if !self.is_calm(condition, DEEPEST) {
                    self.expr(condition);
                }
                self.stmts(accept);
                self.stmts(reject);
                self.emit(kind);
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Switch { selector, cases, .. } => {
                self.expr(selector);
                cases.ids().for_each(|case| self.stmts(self.module[case].body));
                self.emit(kind);
            }
            StmtKind::Return(Some(value)) => {
                self.expr(value);
                self.emit(kind);
            }
            StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation => {
                return self.history.write_globals();
            }
            StmtKind::Return(None) | StmtKind::Break | StmtKind::Continue => return,
        }
        self.module[id].kind = match self.pending[start..] {
            [only] => only.kind,
            _ => StmtKind::Sequence(self.module.stmts.add_from(self.pending, start)),
        };
        self.pending.truncate(start);
    }

    fn declare(&mut self, local: VariableId) {
        match self.module[local].initializer {
            Some(value) if self.is_choice(value) => match self.choose(value, &mut Some(local)) {
                Some(_) => self.emit(StmtKind::Declare(local)),
                None => self.declare_before_branch(local),
            },
            Some(value) => {
                self.expr(value);
                self.take_over_temporary(local, value);
                self.emit(StmtKind::Declare(local));
            }
            None => self.emit(StmtKind::Declare(local)),
        }
    }

    /// A local that would only copy the temporary just before it starts as that would.
    fn take_over_temporary(&mut self, local: VariableId, value: ExprId) {
        if let ExprKind::Variable(temporary) = self.module[value].kind
            && temporary.index() >= self.is_temporary.len()
            && self.pending.pop_if(|last| matches!(last.kind, StmtKind::Declare(it) if it == temporary)).is_some()
        {
            self.module[local].initializer = self.module[temporary].initializer.take();
        }
    }

    /// Emits all that an expression does, where nothing takes its value.
    fn effect(&mut self, id: ExprId) {
        let Expr { kind, value, .. } = self.module[id];
        match kind {
            _ if value.is_some() => {}
            ExprKind::Assign { .. } => {
                self.assign(id, false);
            }
            ExprKind::Unary { op, .. } if op.writes() => {
                self.assign(id, false);
            }
            ExprKind::Select { condition, accept, reject } => self.branch_on(condition, Some(accept), Some(reject)),
            ExprKind::Binary { op: BinaryOp::And, left, right } => self.branch_on(left, Some(right), None),
            ExprKind::Binary { op: BinaryOp::Or, left, right } => self.branch_on(left, None, Some(right)),
            ExprKind::Call { .. } | ExprKind::Builtin { .. } if self.may_do_something(kind) => self.call_for_effect(id),
            _ => {
                let operands: Vec<_> = self.module.operands(kind).collect();
                operands.into_iter().for_each(|operand| self.effect(operand));
            }
        }
    }

    /// Emits what must run before an expression, and leaves the rest in its place.
    #[inline]
    fn expr(&mut self, id: ExprId) -> Rest {
        let expr = &self.module[id];
        if matches!(expr.kind, ExprKind::Variable(_)) || expr.becomes_literal() {
            return Rest::default();
        }
        self.compound(id)
    }

    fn compound(&mut self, id: ExprId) -> Rest {
        let (kind, start) = (self.module[id].kind, self.operands.len());
        let rest = match kind {
            ExprKind::Error | ExprKind::Literal | ExprKind::Variable(_) => return Rest::default(),
            ExprKind::Assign { .. } => return self.assigned_value(id),
            ExprKind::Unary { op, .. } if op.writes() => return self.assigned_value(id),
            ExprKind::Unary { operand, .. } | ExprKind::Referent(operand) => self.expr(operand),
            ExprKind::Binary { op: BinaryOp::Comma, left, right } => {
                self.effect(left);
                self.module.replace(id, right);
                // The target would fold what is around a constant, and refuse what GLSL leaves to run time.
                if self.module[id].value.is_some() && self.module[id].ty.is_numeric() {
                    self.keep_now(id, "value");
                }
                return self.expr(id);
            }
            ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right } => {
                self.logical(id, op, left, right)
            }
            ExprKind::Binary { left, right, .. } => {
                self.push_operand(left);
                self.push_operand(right);
                self.settle(start, self.is_ordered())
            }
            ExprKind::Select { .. } => self.selection(id),
            ExprKind::Length(base) => self.length(id, base),
            ExprKind::Index { .. } | ExprKind::Field { .. } | ExprKind::Swizzle { .. } => {
                self.push_indices(id);
                self.settle(start, self.is_ordered())
            }
            ExprKind::Construct(arguments) => {
                arguments.ids().for_each(|argument| self.push_operand(self.module[argument]));
                self.settle(start, self.is_ordered())
            }
            ExprKind::Call { .. } | ExprKind::Builtin { .. } => self.call_for_value(id),
        };
        if rest.depth < DEEPEST || !self.can_keep(id) {
            return Rest { depth: rest.depth + 1, ..rest };
        }
        self.keep_now(id, "part");
        Rest::default()
    }

    fn length(&mut self, id: ExprId, base: ExprId) -> Rest {
        let fixed = self.module.types.indexed(self.module[base].ty).and_then(|(_, length)| length.fixed());
        let Some(length) = fixed else {
            let start = self.operands.len();
            self.push_indices(base);
            return self.settle(start, self.is_ordered());
        };
        self.effect(base);
        let literal = self.module.int(length as i32);
        self.module.replace(id, literal);
        Rest::default()
    }

    fn is_ordered(&self) -> bool {
        self.can.contains(Capabilities::ORDERED_OPERANDS)
    }

    /// Whether a local can hold it, and would be of any use.
    fn can_keep(&self, id: ExprId) -> bool {
        let Expr { ty, value, .. } = self.module[id];
        value.is_none() && !self.module.types.contents(ty).intersects(Contents::OPAQUE | Contents::UNSIZED)
    }

    /// Moves an expression into a new local, and gives the declaration of that.
    fn keep(&mut self, id: ExprId, hint: &str) -> (VariableId, Stmt) {
        let Expr { ty, precision, .. } = self.module[id];
        let local = self.module.add_local(hint, ty, precision);
        self.module.wrap(id, |module, value| {
            module[local].initializer = Some(value);
            module.mention(local)
        });
        (local, Stmt::generated(StmtKind::Declare(local)))
    }

    fn keep_now(&mut self, id: ExprId, hint: &str) -> VariableId {
        let (local, declaration) = self.keep(id, hint);
        self.pending.push(declaration);
        local
    }
}
