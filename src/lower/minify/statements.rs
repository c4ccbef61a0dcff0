//! Drops statements that do nothing, and joins those that are shorter as one.

use super::DEEPEST;
use super::census::{Census, Effects, for_each_index_access};
use super::expressions::{is_same_place, negated, simplify};
use crate::arena::List;
use crate::ir::{Block, ExprId, ExprKind, Loop, LoopKind, Module, Stmt, StmtKind, Storage, VariableId};
use crate::lang::{BinaryOp, Type, UnaryOp};
use crate::source::Span;

/// Whether it changed anything.
///
/// Ensures: no statement is a block or a sequence, so one scope may have two variables of one name.
pub fn simplify_statements(module: &mut Module, census: &Census) -> bool {
    let declared_at = vec![None; module.variables.all().len()];
    let mut simplifier = Simplifier { module, census, pending: Vec::new(), start: 0, declared_at, has_changed: false };
    for position in 0..simplifier.module.call_order.len() {
        let function = simplifier.module.call_order[position];
        let Some(body) = simplifier.module[function].body else { continue };
        let mut body = simplifier.block(body, false);
        if let Some(Stmt { kind: StmtKind::Return(None), .. }) = simplifier.module[body].last() {
            body = body.first(body.len() - 1);
        }
        simplifier.module[function].body = Some(body);
    }
    simplifier.has_changed
}

struct Simplifier<'a> {
    module: &'a mut Module,
    census: &'a Census,
    /// The new statements of the open blocks. `None` is one that has been taken back.
    pending: Vec<Option<StmtKind>>,
    /// Where the innermost block starts in `pending`.
    start: usize,
    /// Where each local's declaration is in `pending`.
    declared_at: Vec<Option<usize>>,
    has_changed: bool,
}

fn is_jump(kind: StmtKind) -> bool {
    use StmtKind::*;
    matches!(kind, Break | Continue | Return(_) | Discard | TerminateInvocation)
}

impl Simplifier<'_> {
    /// A later `case` can see what this one declares, even behind a jump.
    fn block(&mut self, old: Block, is_case: bool) -> Block {
        let outer = std::mem::replace(&mut self.start, self.pending.len());
        self.gather(old, is_case);
        let start = std::mem::replace(&mut self.start, outer);
        let count = self.pending[start..].iter().flatten().count();
        let stmts = self.pending.drain(start..).flatten().map(Stmt::generated);
        self.has_changed |= count != old.len();
        if count > old.len() {
            return self.module.stmts.add_list(stmts);
        }
        let new = old.first(count);
        self.module[new].iter_mut().zip(stmts).for_each(|(slot, stmt)| *slot = stmt);
        new
    }

    fn last(&self) -> Option<StmtKind> {
        *self.pending[self.start..].last()?
    }

    fn push(&mut self, kind: StmtKind) {
        self.pending.push(Some(kind));
    }

    fn gather(&mut self, stmts: List<Stmt>, is_case: bool) {
        for id in stmts.ids() {
            match self.module[id].kind {
                StmtKind::Block(inner) | StmtKind::Sequence(inner) => self.gather(inner, is_case),
                StmtKind::Declare(local) if is_case => self.declare(local),
                _ if self.last().is_some_and(is_jump) => {}
                kind => self.stmt(kind),
            }
        }
    }

    fn stmt(&mut self, kind: StmtKind) {
        match kind {
            StmtKind::Declare(local) => self.declare(local),
            StmtKind::Expr(expr) => {
                simplify(self.module, expr);
                self.unused_value(expr);
            }
            StmtKind::If { condition, accept, reject, .. } => self.branch(condition, accept, reject),
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Switch { selector, cases, .. } => {
                simplify(self.module, selector);
                for case in cases.ids() {
                    self.module[case].body = self.block(self.module[case].body, true);
                }
                self.push(kind);
            }
            StmtKind::Return(Some(value)) => {
                simplify(self.module, value);
                self.return_value(value);
            }
            _ => self.push(kind),
        }
    }

    fn declare(&mut self, local: VariableId) {
        let value = self.module[local].initializer;
        if let Some(value) = value {
            simplify(self.module, value);
        }
        if !self.census.uses(local).is_none() {
            self.declared_at[local.index()] = Some(self.pending.len());
            self.push(StmtKind::Declare(local));
        } else if let Some(value) = value {
            self.unused_value(value);
        }
    }

    fn unused_value(&mut self, expr: ExprId) {
        match self.module[expr].kind {
            ExprKind::Binary { op: BinaryOp::Comma, left, right } => {
                self.unused_value(left);
                self.unused_value(right);
            }
            ExprKind::Assign { target, value, .. } if self.is_never_read(target) => self.unused_value(value),
            ExprKind::Assign { op: None, target, value } => match self.take_back_declaration(target) {
                Some(local) => {
                    self.module[local].initializer = Some(value);
                    self.push(StmtKind::Declare(local));
                }
                None => self.push(StmtKind::Expr(expr)),
            },
            _ if self.census.is_pure(self.module, expr) => {}
            _ => {
                shorten_step(self.module, expr);
                self.push(StmtKind::Expr(expr));
            }
        }
    }

    fn is_never_read(&self, place: ExprId) -> bool {
        let mut effects = Effects::empty();
        let module = &*self.module;
        let mention =
            for_each_index_access(module, place, &mut |it| effects |= self.census.effects_of_access(module, it));
        let ExprKind::Variable(variable) = module[mention].kind else { return false };
        matches!(module[variable].storage(), Storage::Local | Storage::Global | Storage::ParameterIn)
            && module[variable].builtin.is_none()
            && self.census.uses(variable).reads == 0
            && !effects.intersects(Effects::WRITES)
    }

    /// For the first mention of a local of this block, if that sets all of it.
    fn take_back_declaration(&mut self, target: ExprId) -> Option<VariableId> {
        let ExprKind::Variable(local) = self.module[target].kind else { return None };
        let position = self.declared_at[local.index()].filter(|&position| position >= self.start)?;
        let is_replaced = self.census.uses(local).first == Some(target)
            && matches!(self.pending.get(position), Some(&Some(StmtKind::Declare(it))) if it == local)
            && self.module[local].initializer.is_none_or(|value| self.census.is_pure(self.module, value));
        if !is_replaced {
            return None;
        }
        self.pending[position] = None;
        Some(local)
    }

    fn branch(&mut self, mut condition: ExprId, accept: Block, reject: Block) {
        simplify(self.module, condition);
        if let Some(holds) = self.module.bool_value(condition) {
            self.has_changed = true;
            return self.gather(if holds { accept } else { reject }, false);
        }
        let (mut accept, mut reject) = (self.block(accept, false), self.block(reject, false));
        if accept.is_empty() && reject.is_empty() {
            return self.unused_value(condition);
        }
        if accept.is_empty() {
            (condition, accept, reject) = (negated(self.module, condition), reject, accept);
        }
        if let Some(assignment) = self.assign_either(condition, accept, reject) {
            self.has_changed = true;
            return self.unused_value(assignment);
        }
        if let [Stmt { kind: StmtKind::If { condition: inner, accept: body, reject: none, .. }, .. }] =
            self.module[accept]
            && reject.is_empty()
            && none.is_empty()
            && self.have_room(&[condition, inner])
        {
            (condition, accept) = (self.module.operate(condition, BinaryOp::And, inner), body);
        }
        if !self.module[accept].last().is_some_and(|last| is_jump(last.kind)) {
            return self.push(StmtKind::If { condition, accept, reject, hint: None });
        }
        // What follows a jump needs no `else`.
        self.push(StmtKind::If { condition, accept, reject: List::EMPTY, hint: None });
        for id in reject.ids() {
            match self.module[id].kind {
                StmtKind::Return(Some(value)) => self.return_value(value),
                kind => self.push(kind),
            }
        }
    }

    /// `x = condition ? a : b`, for branches that only assign one place.
    fn assign_either(&mut self, condition: ExprId, accept: Block, reject: Block) -> Option<ExprId> {
        let assignment = |block: Block| match self.module[block] {
            [Stmt { kind: StmtKind::Expr(expr), .. }] => match self.module[expr].kind {
                ExprKind::Assign { op: None, target, value } => Some((target, value)),
                _ => None,
            },
            _ => None,
        };
        let ((target, one), (other_target, other)) = (assignment(accept)?, assignment(reject)?);
        if !is_same_place(self.module, target, other_target) {
            return None;
        }
        let value = self.either(condition, one, other)?;
        Some(self.module.assign(None, target, value, Span::NONE))
    }

    /// Takes in each `if (condition) return other;` that stands right before it.
    fn return_value(&mut self, mut value: ExprId) {
        while let Some(StmtKind::If { condition, accept, reject, .. }) = self.last()
            && let [Stmt { kind: StmtKind::Return(Some(other)), .. }] = self.module[accept]
            && reject.is_empty()
            && let Some(either) = self.either(condition, other, value)
        {
            self.pending.pop();
            self.has_changed = true;
            value = either;
        }
        self.push(StmtKind::Return(Some(value)));
    }

    /// An operation without a precision of its own would take that of the other branch.
    fn either(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) -> Option<ExprId> {
        let ty = self.module[accept].ty;
        let stands_alone = |value: ExprId| {
            !ty.takes_precision() || self.module[value].precision.is_some() || self.module[value].value.is_some()
        };
        let fits = ty.is_numeric() && stands_alone(accept) && stands_alone(reject);
        if !fits || !self.have_room(&[condition, accept, reject]) {
            return None;
        }
        if ty == Type::BOOL && self.module.bool_value(reject) == Some(false) {
            return Some(match self.module.bool_value(accept) {
                Some(true) => condition,
                _ => self.module.operate(condition, BinaryOp::And, accept),
            });
        }
        Some(self.module.select(condition, accept, reject, Span::NONE))
    }

    fn have_room(&self, operands: &[ExprId]) -> bool {
        operands.iter().all(|&operand| self.module[operand].depth < DEEPEST)
    }

    /// The header keeps its form, which Appendix A of ESSL 1.00 prescribes.
    fn repeat(&mut self, mut repeat: Loop) {
        let fits_header =
            matches!(self.module[repeat.init], [Stmt { kind: StmtKind::Declare(_) | StmtKind::Expr(_), .. }]);
        if !fits_header || repeat.kind != LoopKind::For {
            self.gather(std::mem::take(&mut repeat.init), false);
        }
        for expr in repeat.condition.into_iter().chain(repeat.step) {
            simplify(self.module, expr);
        }
        if let Some(step) = repeat.step {
            shorten_step(self.module, step);
        }
        repeat.body = self.block(repeat.body, false);
        self.push(StmtKind::Loop(repeat));
    }
}

/// `i += 1` as `i++`, where its value is not used.
fn shorten_step(module: &mut Module, step: ExprId) {
    let ExprKind::Assign { op, target, value } = module[step].kind else { return };
    let op = match (op, module.integer_value(value)) {
        (Some(BinaryOp::Add), Some(1)) => UnaryOp::PostIncrement,
        (Some(BinaryOp::Subtract), Some(1)) => UnaryOp::PostDecrement,
        _ => return,
    };
    module[step].kind = ExprKind::Unary { op, operand: target };
}
