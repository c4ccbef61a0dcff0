//! The built-in functions that the target lacks, or has only for other types.

use super::scan::Scan;
use crate::arena::{Id, List};
use crate::ir::{Expr, ExprId, ExprKind, Module};
use crate::lang::{Overload, Scalar, ScalarKind, Type};
use crate::lower::context::Lowering;
use crate::lower::library;
use crate::target::{Foreign, Spelling};

/// Replaces them by those of the library, or by their overloads for 32 bits.
pub fn supply_functions(cx: &mut Lowering) {
    let (target, mut scan) = (cx.config.target.backend().foreign(), Scan::new(cx.module));
    while let Some(call) = scan.find(cx.module, |expr| matches!(expr.kind, ExprKind::Builtin { .. })) {
        supply(cx, target, call);
    }
}

#[inline]
fn supply(cx: &mut Lowering, target: &Foreign, call: ExprId) {
    let Expr { kind: ExprKind::Builtin { overload, arguments }, value: None, .. } = cx.module[call] else { return };
    let overload = overload.get();
    match (target.function)(overload) {
        Spelling::Library if overload.parameters().iter().all(|ty| ty.is_plain_numeric()) => {
            let function = library::import(cx, overload.builtin.spelling(), overload.parameters());
            cx.module[call].kind = ExprKind::Call { function, arguments };
        }
        Spelling::Widened => widen(cx, target, call, overload, arguments),
        Spelling::Library | Spelling::Missing => cx.record.foreign.may_lack_a_function = true,
        _ => {}
    }
}

#[cold]
fn widen(cx: &mut Lowering, target: &Foreign, call: ExprId, overload: &Overload, arguments: List<ExprId>) {
    let widened = |slot: Id<ExprId>| {
        let argument = cx.module[slot];
        cx.module.cast(in_32_bits(cx.module[argument].ty), argument)
    };
    let arguments: Vec<_> = arguments.ids().map(widened).collect();
    let wide = cx.module.call_builtin(overload.builtin, &arguments);
    supply(cx, target, wide);
    let result = cx.module.cast(overload.result, wide);
    cx.module.replace(call, result);
}

fn in_32_bits(ty: Type) -> Type {
    ty.with_scalar(match ty.scalar().map(Scalar::kind) {
        Some(ScalarKind::Float) => Scalar::Float,
        Some(ScalarKind::Signed) => Scalar::Int,
        _ => Scalar::Uint,
    })
}

/// The same for the `mix` in the guard of a division, and in what has come from the library. It calls nothing, and so
/// may come before every guard.
pub fn supply_selections(cx: &mut Lowering) {
    if cx.record.divisions.is_empty() && cx.scratch.imported.is_empty() {
        return;
    }
    supply_functions(cx);
    let Module { call_order, functions, names, .. } = &mut *cx.module;
    let is_imported = |function| cx.scratch.imported.iter().any(|&(_, copy)| copy == function);
    call_order.sort_by_key(|&id| !(is_imported(id) && names.get(functions[id].name).starts_with("mix")));
}
