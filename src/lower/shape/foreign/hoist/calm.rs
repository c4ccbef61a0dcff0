//! Statements that need no rewriting, as most do. Telling that takes a fraction of the time of keeping their order.

use super::{DEEPEST, Hoister};
use crate::ir::{ExprId, ExprKind, FunctionId, StmtKind};
use crate::lang::BinaryOp;
use crate::target::Capabilities;

impl Hoister<'_> {
    /// Whether it is a declaration, an assignment or a `return` that can stay as it is. It then notes what that writes.
    pub(super) fn passes_over(&mut self, kind: StmtKind) -> bool {
        match kind {
            StmtKind::Declare(local) => self.module[local].initializer.is_none_or(|value| self.is_calm(value, DEEPEST)),
            StmtKind::Return(Some(value)) => self.is_calm(value, DEEPEST),
            StmtKind::Expr(effect) => {
                let ExprKind::Assign { target, value, .. } = self.module[effect].kind else { return false };
                let root = self.module.root_variable(target).filter(|_| self.is_plain_store(target, value));
                let root = root.filter(|root| self.is_temporary.get(root.index()) != Some(&true));
                root.inspect(|&root| self.history.write(self.module, root)).is_some()
            }
            _ => false,
        }
    }

    fn is_plain_store(&self, target: ExprId, value: ExprId) -> bool {
        let is_swizzle = |base: ExprId| matches!(self.module[base].kind, ExprKind::Swizzle { .. });
        !self.module[target].kind.base().is_some_and(is_swizzle)
            && self.swizzle_to_split(target).is_none()
            && self.is_calm(target, DEEPEST)
            && self.is_calm(value, DEEPEST)
    }

    /// Whether it writes nothing, has only operators that the target has, and is no more than `levels` deep.
    #[inline(always)]
    pub(super) fn is_calm(&self, id: ExprId, levels: u16) -> bool {
        let expr = &self.module[id];
        matches!(expr.kind, ExprKind::Variable(_)) || expr.becomes_literal() || self.is_calm_below(&expr.kind, levels)
    }

    fn is_calm_below(&self, kind: &ExprKind, levels: u16) -> bool {
        let is_calm_itself = match *kind {
            ExprKind::Assign { .. } | ExprKind::Length(_) | ExprKind::Binary { op: BinaryOp::Comma, .. } => false,
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => self.can.contains(Capabilities::SHORT_CIRCUIT),
            ExprKind::Select { condition, .. } => {
                self.can.contains(Capabilities::LAZY_SELECT) && self.module[condition].value.is_none()
            }
            ExprKind::Unary { op, .. } => !op.writes(),
            ExprKind::Builtin { overload, .. } => !overload.get().has_effects,
            ExprKind::Call { function, .. } => self.writes_nothing(function),
            _ => true,
        };
        is_calm_itself && levels > 0 && self.module.all_operands(kind, |operand| self.is_calm(operand, levels - 1))
    }

    fn writes_nothing(&self, function: FunctionId) -> bool {
        if let Some(intrinsic) = self.intrinsics.get(function) {
            return !intrinsic.operation.writes();
        }
        let parameters = &self.module[self.module[function].parameters];
        !self.writes_globals[function.index()] && !parameters.iter().any(|it| it.storage().is_written_back())
    }
}
