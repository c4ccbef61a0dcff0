//! One look at every expression, on behalf of several passes that seldom have work.

use super::Record;
use crate::ir::{ExprKind, Module, Node};
use crate::lang::{BinaryOp, Numeric, Scalar, Type};
use crate::lower::context::Lowering;

/// Fills the lists of the [`Record`].
pub fn survey(cx: &mut Lowering) {
    let module: &Module = cx.module;
    let Record { divisions, conversions, matrix_constructors, comparisons, .. } = cx.record;
    let reached = module.reached_runs().flat_map(|run| module.reached_run(run).ids());
    for (id, expr) in reached.map(|id| (id, &module[id])).filter(|(_, expr)| expr.value.is_none()) {
        match expr.kind {
            ExprKind::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, .. }
            | ExprKind::Assign { op: Some(BinaryOp::Divide | BinaryOp::Remainder), .. }
                if is_integer(expr.ty) =>
            {
                divisions.push(id);
            }
            ExprKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, .. }
                if !module[left].ty.is_numeric() =>
            {
                comparisons.push(id);
            }
            ExprKind::Construct(arguments) if expr.ty.is_numeric() => {
                let mut types = module[arguments].iter().map(|&argument| module[argument].ty);
                if is_matrix(expr.ty) || types.clone().any(is_matrix) {
                    matrix_constructors.push(id);
                }
                if is_integer(expr.ty) && types.any(is_float) {
                    conversions.push(id);
                }
            }
            _ => {}
        }
    }
    if module.is_for_vulkan() && cx.config.options.guard_arithmetic {
        // A specialization constant can call no function, and is computed before any invocation runs.
        let mut is_specialized = vec![false; module.exprs.all().len()];
        let constants =
            module.globals.iter().map(|&id| &module[id]).filter(|global| global.qualifiers.is_specialized());
        for initializer in constants.filter_map(|constant| constant.initializer) {
            module.walk(Node::Expr(initializer), &mut |node| {
                if let Node::Expr(id) = node {
                    is_specialized[id.index()] = true;
                }
                true
            });
        }
        divisions.retain(|id| !is_specialized[id.index()]);
    }
}

fn is_integer(ty: Type) -> bool {
    ty.scalar().is_some_and(Scalar::is_integer)
}

pub fn is_float(ty: Type) -> bool {
    ty.scalar().is_some_and(Scalar::is_float)
}

pub fn is_matrix(ty: Type) -> bool {
    ty.as_numeric().is_some_and(Numeric::is_matrix)
}
