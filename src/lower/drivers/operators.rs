//! Operators that some drivers get wrong.

use crate::ir::ExprKind;
use crate::lang::{BinaryOp, Type, UnaryOp};
use crate::lower::context::Lowering;

/// Writes `a && b` as `a ? b : false`, and `a || b` as `a ? true : b`.
pub fn unfold_short_circuit(cx: &mut Lowering) {
    let module = &mut *cx.module;
    for id in module.exprs.ids() {
        if let ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right } = module[id].kind {
            let decided = module.splat(Type::BOOL, op == BinaryOp::Or);
            let (accept, reject) = if op == BinaryOp::Or { (decided, right) } else { (right, decided) };
            module[id].kind = ExprKind::Select { condition: left, accept, reject };
        }
    }
}

/// Writes `-x` on a `float` as `0.0 - x`.
pub fn rewrite_float_negation(cx: &mut Lowering) {
    let module = &mut *cx.module;
    for id in module.exprs.ids() {
        if let (ExprKind::Unary { op: UnaryOp::Negate, operand }, Type::FLOAT) = (module[id].kind, module[id].ty) {
            module[id].kind = ExprKind::Binary { op: BinaryOp::Subtract, left: module.float(0.0), right: operand };
        }
    }
}
