//! What GLSL converts, repeats or drops without a word.

use super::scan::Scan;
use super::temporaries::{composed, run_of};
use super::{constants, matrices};
use crate::arena::List;
use crate::ir::{Expr, ExprId, ExprKind, Module};
use crate::lang::{BinaryOp, Builtin, Numeric, OverloadId, Scalar, Type, UnaryOp};
use crate::lower::context::Lowering;
use crate::lower::drivers::constructors::shape;
use crate::lower::shape::survey::is_matrix;
use crate::target::Capabilities;

/// Requires: only the constructor of a matrix takes a matrix.
///
/// Ensures:
/// - A vector is made of one vector of its size, of one scalar of its component type, or of just enough parts of that type.
///   A scalar is made of a scalar, and has no swizzle. Nor has a swizzle.
/// - Both sides of `&`, `|`, `^`, `<<` and `>>` have one size, and a shift's count is unsigned and as wide as its left side.
/// - All arguments of `min`, `max`, `clamp`, `step` and `smoothstep` have one type.
/// - There is no `^^` and no `+` before an operand, and matrices are as [`matrices::spell_out`] leaves them.
pub fn spell_out_operands(cx: &mut Lowering) {
    let tames_constants = !cx.config.target.backend().can.contains(Capabilities::LENIENT_CONSTANTS);
    let module = &mut *cx.module;
    let mut scan = Scan::new(module);
    while let Some(id) = scan.find(module, may_need_spelling) {
        let Expr { kind, ty, value: None, .. } = module[id] else { continue };
        match kind {
            ExprKind::Construct(arguments) => match ty.as_numeric() {
                Some(whole) if !whole.is_matrix() => fit_arguments(module, id, whole, arguments),
                _ => {}
            },
            ExprKind::Swizzle { base, .. } if shape(module, base).is_scalar() => {
                let repeated = module.cast(ty, base);
                replace_by_operand(module, id, repeated);
            }
            ExprKind::Swizzle { base, swizzle: outer } => {
                if let ExprKind::Swizzle { base, swizzle } = module[base].kind {
                    module[id].kind = ExprKind::Swizzle { base, swizzle: composed(swizzle, outer.components()) };
                }
            }
            ExprKind::Unary { op: UnaryOp::Plus, operand } => replace_by_operand(module, id, operand),
            ExprKind::Unary { .. } if is_matrix(ty) => matrices::spell_out(module, id),
            ExprKind::Binary { op, left, right } | ExprKind::Assign { op: Some(op), target: left, value: right } => {
                if is_matrix(module[left].ty) || is_matrix(module[right].ty) {
                    matrices::spell_out(module, id);
                    continue;
                }
                if tames_constants && ty.scalar().is_some_and(Scalar::is_integer) {
                    constants::tame_operand(module, op, right);
                }
                fit_operands(module, id, op, [left, right]);
            }
            ExprKind::Builtin { .. } if is_matrix(ty) => matrices::spell_out(module, id),
            ExprKind::Builtin { overload, arguments } => {
                widen_arguments(module, id, overload, arguments);
                if tames_constants {
                    constants::tame_call(module, id);
                }
            }
            _ => {}
        }
    }
}

/// A quick test, which leaves out what shaders mostly consist of.
#[inline]
fn may_need_spelling(expr: &Expr) -> bool {
    use ExprKind::*;
    // The first codes are those of `float` and its vectors.
    let is_plain_arithmetic = matches!(expr.kind, Binary { .. }) & (expr.ty.code() <= Type::VEC4.code());
    let only_names = matches!(expr.kind, Literal | Variable(_) | Index { .. } | Field { .. } | Call { .. } | Error);
    !(is_plain_arithmetic | only_names | expr.value.is_some())
}

/// The operand may be yet to be visited, so it keeps its place, under a sequence that `hoist_effects` takes away.
fn replace_by_operand(module: &mut Module, id: ExprId, operand: ExprId) {
    module[id].kind = ExprKind::Binary { op: BinaryOp::Comma, left: module.int(0), right: operand };
}

fn fit_arguments(module: &mut Module, id: ExprId, whole: Numeric, arguments: List<ExprId>) {
    let mut missing = whole.rows;
    for slot in arguments.ids() {
        let mut argument = module[slot];
        let Some(part) = module[argument].ty.as_numeric().filter(|part| !part.is_matrix() && missing > 0) else {
            return;
        };
        let count = part.rows.min(missing);
        missing -= count;
        if count < part.rows {
            argument = module.components(argument, run_of(0, count));
        }
        if count < whole.rows {
            argument = module.cast(Type::vector(whole.scalar, count), argument);
        } else if module[argument].ty == module[id].ty {
            return replace_by_operand(module, id, argument);
        }
        module[slot] = argument;
    }
}

fn fit_operands(module: &mut Module, id: ExprId, op: BinaryOp, [left, right]: [ExprId; 2]) {
    let ty = module[id].ty;
    let (new_op, first, second) = match op {
        BinaryOp::Xor => (BinaryOp::NotEqual, left, right),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
            let unsigned = ty.scalar().map_or(Scalar::Uint, Scalar::unsigned);
            let count = module.cast(module[right].ty.with_scalar(unsigned), right);
            (op, left, module.cast(ty.with_scalar(unsigned), count))
        }
        BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => (op, module.cast(ty, left), module.cast(ty, right)),
        _ => return,
    };
    module[id].kind = match module[id].kind {
        ExprKind::Assign { .. } => ExprKind::Assign { op: Some(new_op), target: first, value: second },
        _ => ExprKind::Binary { op: new_op, left: first, right: second },
    };
}

fn widen_arguments(module: &mut Module, id: ExprId, overload: OverloadId, arguments: List<ExprId>) {
    use Builtin::*;
    let (builtin, ty) = (overload.get().builtin, module[id].ty);
    if !matches!(builtin, Min | Max | Clamp | Step | Smoothstep)
        || overload.get().parameters().iter().all(|&it| it == ty)
    {
        return;
    }
    let Some(overload) = builtin.overload(&[ty; 3][..arguments.len()]) else { return };
    arguments.ids().for_each(|slot| module[slot] = module.cast(ty, module[slot]));
    module[id].kind = ExprKind::Builtin { overload, arguments };
}
