//! The one place that knows each node's children.

use super::{Expr, ExprId, ExprKind, Module, Stmt, StmtId, StmtKind};
use crate::arena::List;
use crate::lang::BinaryOp;
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Stmt(StmtId),
    Expr(ExprId),
}

/// The operands of an expression, in the order they are written. They leave the module free to be changed.
#[derive(Clone, Copy)]
pub struct Operands {
    pub count: usize,
    direct: [ExprId; 3],
    listed: List<ExprId>,
}

impl Operands {
    #[inline]
    pub fn get(&self, module: &Module, position: usize) -> ExprId {
        if self.listed.is_empty() { self.direct[position] } else { module[self.listed.id(position)] }
    }
}

impl ExprKind {
    #[inline]
    pub fn operands(self) -> Operands {
        let unused = ExprId::new(0);
        let (direct, count, listed) = match self {
            ExprKind::Error | ExprKind::Literal | ExprKind::Variable(_) => ([unused; 3], 0, List::EMPTY),
            ExprKind::Unary { operand: only, .. }
            | ExprKind::Field { base: only, .. }
            | ExprKind::Swizzle { base: only, .. }
            | ExprKind::Length(only)
            | ExprKind::Referent(only) => ([only, unused, unused], 1, List::EMPTY),
            ExprKind::Binary { left, right, .. }
            | ExprKind::Assign { target: left, value: right, .. }
            | ExprKind::Index { base: left, index: right } => ([left, right, unused], 2, List::EMPTY),
            ExprKind::Select { condition, accept, reject } => ([condition, accept, reject], 3, List::EMPTY),
            ExprKind::Construct(arguments) | ExprKind::Call { arguments, .. } | ExprKind::Builtin { arguments, .. } => {
                ([unused; 3], arguments.len(), arguments)
            }
        };
        Operands { count, direct, listed }
    }

    /// The operands that are not in a list of arguments.
    pub fn direct_operands_mut(&mut self) -> impl Iterator<Item = &mut ExprId> {
        let operands = match self {
            ExprKind::Error | ExprKind::Literal | ExprKind::Variable(_) => [None, None, None],
            ExprKind::Construct(_) | ExprKind::Call { .. } | ExprKind::Builtin { .. } => [None, None, None],
            ExprKind::Unary { operand: only, .. }
            | ExprKind::Field { base: only, .. }
            | ExprKind::Swizzle { base: only, .. }
            | ExprKind::Length(only)
            | ExprKind::Referent(only) => [Some(only), None, None],
            ExprKind::Binary { left, right, .. }
            | ExprKind::Assign { target: left, value: right, .. }
            | ExprKind::Index { base: left, index: right } => [Some(left), Some(right), None],
            ExprKind::Select { condition, accept, reject } => [Some(condition), Some(accept), Some(reject)],
        };
        operands.into_iter().flatten()
    }

    /// The arguments of a call or a constructor.
    pub fn arguments_mut(&mut self) -> Option<&mut List<ExprId>> {
        match self {
            ExprKind::Construct(arguments) | ExprKind::Call { arguments, .. } | ExprKind::Builtin { arguments, .. } => {
                Some(arguments)
            }
            _ => None,
        }
    }
}

impl Module {
    /// The operands of an expression, in the order they are written.
    #[inline]
    pub fn operands(&self, kind: ExprKind) -> impl Iterator<Item = ExprId> + Clone {
        let operands = kind.operands();
        (0..operands.count).map(move |position| operands.get(self, position))
    }

    /// Whether all of them pass a test. It is for walks of a whole module, which an iterator would slow down.
    #[cfg(feature = "foreign")]
    #[cfg_attr(for_speed, inline(always))]
    pub fn all_operands(&self, kind: &ExprKind, mut test: impl FnMut(ExprId) -> bool) -> bool {
        match *kind {
            ExprKind::Error | ExprKind::Literal | ExprKind::Variable(_) => true,
            ExprKind::Unary { operand: only, .. }
            | ExprKind::Field { base: only, .. }
            | ExprKind::Swizzle { base: only, .. }
            | ExprKind::Length(only)
            | ExprKind::Referent(only) => test(only),
            ExprKind::Binary { left, right, .. }
            | ExprKind::Assign { target: left, value: right, .. }
            | ExprKind::Index { base: left, index: right } => test(left) && test(right),
            ExprKind::Select { condition, accept, reject } => test(condition) && test(accept) && test(reject),
            ExprKind::Construct(arguments) | ExprKind::Call { arguments, .. } | ExprKind::Builtin { arguments, .. } => {
                self[arguments].iter().all(|&argument| test(argument))
            }
        }
    }

    /// The expressions so far, in runs, but for those of the functions that the shader cannot reach. Take each run
    /// from [`reached_run`](Self::reached_run), which leaves the module free to be changed.
    pub fn reached_runs(&self) -> Range<usize> {
        0..self.notes.unreached.len() + 1
    }

    pub fn reached_run(&self, run: usize) -> List<Expr> {
        let unreached = &self.notes.unreached;
        let start = run.checked_sub(1).map_or(0, |before| unreached[before].end);
        List::between(start, unreached.get(run).map_or(self.exprs.all().len(), |body| body.start))
    }

    /// Calls `each` on the statements and expressions directly below `node`, in the order they are written.
    pub fn for_each_child(&self, node: Node, mut each: impl FnMut(Node)) {
        let stmt = match node {
            Node::Expr(expr) => return self.operands(self[expr].kind).map(Node::Expr).for_each(each),
            Node::Stmt(stmt) => stmt,
        };
        let mut visit = |exprs: &[Option<ExprId>], stmts: List<Stmt>| {
            exprs.iter().flatten().for_each(|&expr| each(Node::Expr(expr)));
            stmts.ids().for_each(|stmt| each(Node::Stmt(stmt)));
        };
        match self[stmt].kind {
            StmtKind::Declare(variable) => visit(&[self[variable].initializer], List::EMPTY),
            StmtKind::Expr(expr) => visit(&[Some(expr)], List::EMPTY),
            StmtKind::Return(value) => visit(&[value], List::EMPTY),
            StmtKind::Block(stmts) | StmtKind::Sequence(stmts) => visit(&[], stmts),
            StmtKind::If { condition, accept, reject, .. } => {
                visit(&[Some(condition)], accept);
                visit(&[], reject);
            }
            StmtKind::Loop(repeat) => {
                visit(&[], repeat.init);
                visit(&[repeat.condition, repeat.step], repeat.body);
            }
            StmtKind::Switch { selector, cases, .. } => {
                visit(&[Some(selector)], List::EMPTY);
                self[cases].iter().for_each(|case| visit(&[case.label], case.body));
            }
            StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Discard
            | StmtKind::TerminateInvocation
            | StmtKind::Demote => {}
        }
    }

    /// Visits `node` and what lies below it, parents first. `visit` says whether to go on into a node's children.
    pub fn walk(&self, node: Node, visit: &mut impl FnMut(Node) -> bool) {
        if visit(node) {
            self.for_each_child(node, |child| self.walk(child, visit));
        }
    }

    /// Like [`walk`](Self::walk) in an expression, but leaves out what folded values and constant conditions keep from running.
    pub fn walk_live(&self, expr: ExprId, visit: &mut impl FnMut(ExprId) -> bool) {
        if !visit(expr) || self[expr].value.is_some() {
            return;
        }
        match self[expr].kind {
            ExprKind::Select { condition, accept, reject } => {
                if let Some(holds) = self.bool_value(condition) {
                    return self.walk_live(if holds { accept } else { reject }, visit);
                }
            }
            ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, .. }
                if self.bool_value(left) == Some(op == BinaryOp::Or) =>
            {
                return;
            }
            _ => {}
        }
        self.operands(self[expr].kind).for_each(|operand| self.walk_live(operand, visit));
    }

    /// The first expression, at or below `root`, that `is_wanted` picks.
    pub fn find_expr(&self, root: Node, mut is_wanted: impl FnMut(ExprId) -> bool) -> Option<ExprId> {
        let mut found = None;
        self.walk(root, &mut |node| {
            if let (Node::Expr(expr), None) = (node, found) {
                found = is_wanted(expr).then_some(expr);
            }
            found.is_none()
        });
        found
    }
}
