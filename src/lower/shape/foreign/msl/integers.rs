//! Signed arithmetic, which wraps in GLSL. In C++ an overflow is undefined behaviour, and in Metal so is `%` of a negative.

use crate::ir::{Expr, ExprId, ExprKind, Module};
use crate::lang::{BinaryOp, Builtin, Scalar, Type, UnaryOp};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::hoist::{direction, one};
use crate::lower::shape::foreign::scan::Scan;
use crate::lower::shape::foreign::temporaries::Prelude;
use crate::source::Span;

/// Computes `+`, `-`, `*`, `<<` and `abs` on unsigned integers, and `%` from the quotient.
///
/// Requires: `keep_endless_loops` has listed the steps that cannot overflow.
pub fn wrap_signed_arithmetic(cx: &mut Lowering) {
    let (module, safe_steps) = (&mut *cx.module, &cx.record.foreign.msl.safe_steps);
    let mut scan = Scan::new(module);
    while let Some(id) = scan.find(module, may_compute_integers) {
        let Expr { kind, ty, value: None, .. } = module[id] else { continue };
        if !ty.scalar().is_some_and(Scalar::is_signed) {
            continue;
        }
        let mut prelude = Prelude::default();
        let result = match kind {
            ExprKind::Binary { op, left, right } if is_partial(op) && !counts_back(module, op, left, right) => {
                compute(module, &mut prelude, op, ty, [left, right])
            }
            ExprKind::Assign { op: Some(op), target, value } if is_partial(op) && !safe_steps.contains(&id) => {
                update(module, &mut prelude, op, target, value)
            }
            ExprKind::Unary { op: UnaryOp::Negate, operand } => negated(module, operand),
            ExprKind::Builtin { overload, arguments } if overload.get().builtin == Builtin::Abs => {
                let value = prelude.share(module, module[arguments.id(0)], "value");
                let copy = module.duplicate(value);
                let opposite = negated(module, copy);
                module.call_builtin(Builtin::Max, &[value, opposite])
            }
            ExprKind::Unary { op, operand } if op.writes() && !safe_steps.contains(&id) => {
                step(module, &mut prelude, op, operand)
            }
            _ => continue,
        };
        prelude.replace(module, id, result);
    }
}

#[inline]
fn may_compute_integers(expr: &Expr) -> bool {
    use ExprKind::*;
    let computes = matches!(expr.kind, Unary { .. } | Binary { .. } | Assign { .. } | Builtin { .. });
    // The codes before it are those of floats.
    computes & (expr.ty.code() >= Type::INT.code())
}

fn is_partial(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Subtract | Multiply | ShiftLeft | Remainder)
}

/// Whether it is such as `array.length() - 1`.
fn counts_back(module: &Module, op: BinaryOp, left: ExprId, right: ExprId) -> bool {
    op == BinaryOp::Subtract
        && matches!(module[left].kind, ExprKind::Length(_))
        && module.integer_value(right).is_some_and(|amount| amount >= 0)
}

/// A chain of operations is converted only at its ends.
fn unsigned(module: &mut Module, value: ExprId) -> ExprId {
    let signed = module[value].ty;
    let ty = signed.with_scalar(signed.scalar().map_or(Scalar::Uint, Scalar::unsigned));
    match module[value].kind {
        ExprKind::Construct(arguments) if arguments.len() == 1 && module[module[arguments.id(0)]].ty == ty => {
            module[arguments.id(0)]
        }
        _ => module.cast(ty, value),
    }
}

fn negated(module: &mut Module, value: ExprId) -> ExprId {
    let (ty, operand) = (module[value].ty, unsigned(module, value));
    let wrapped = module.unary(UnaryOp::Negate, operand, Span::NONE);
    module.cast(ty, wrapped)
}

fn compute(module: &mut Module, prelude: &mut Prelude, op: BinaryOp, ty: Type, operands: [ExprId; 2]) -> ExprId {
    if op != BinaryOp::Remainder {
        let [left, right] = operands.map(|operand| unsigned(module, operand));
        let wrapped = module.operate(left, op, right);
        return module.cast(ty, wrapped);
    }
    let [dividend, divisor] = prelude.share_both(module, operands);
    let [left, right] = [dividend, divisor].map(|operand| module.duplicate(operand));
    let quotient = module.operate(left, BinaryOp::Divide, right);
    let multiple = module.operate(quotient, BinaryOp::Multiply, divisor);
    module.operate(dividend, BinaryOp::Subtract, multiple)
}

fn update(module: &mut Module, prelude: &mut Prelude, op: BinaryOp, target: ExprId, value: ExprId) -> ExprId {
    prelude.pin(module, target, module[value].has_side_effects());
    let earlier = module.duplicate(target);
    let result = compute(module, prelude, op, module[target].ty, [earlier, value]);
    module.assign(None, target, result, Span::NONE)
}

/// The value of `i++` is the new one less 1, so that a statement needs no temporary.
fn step(module: &mut Module, prelude: &mut Prelude, op: UnaryOp, target: ExprId) -> ExprId {
    let (ty, amount) = (module[target].ty, one(module, target));
    let assignment = update(module, prelude, direction(op), target, amount);
    if !op.is_postfix() {
        return assignment;
    }
    let back = if direction(op) == BinaryOp::Add { BinaryOp::Subtract } else { BinaryOp::Add };
    let amount = one(module, target);
    compute(module, prelude, back, ty, [assignment, amount])
}
