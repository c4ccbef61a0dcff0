//! FXC cannot store into a vector or a matrix at a run-time index.

use crate::ir::{ExprId, ExprKind, Module};
use crate::lang::BinaryOp;
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::hoist::{direction, one};
use crate::lower::shape::foreign::scan::Scan;
use crate::lower::shape::foreign::temporaries::Prelude;
use crate::source::Span;

/// Makes such a store a choice among those at each index.
///
/// Requires: an assignment or a step is a whole statement.
pub fn store_at_fixed_indices(cx: &mut Lowering) {
    let module = &mut *cx.module;
    if module.notes.dynamic_indices.is_empty() {
        return;
    }
    let mut scan = Scan::new(module);
    while let Some(id) = scan.find(module, |expr| matches!(expr.kind, ExprKind::Assign { .. } | ExprKind::Unary { .. }))
    {
        let (op, target, value) = match module[id].kind {
            ExprKind::Assign { op, target, value } if open_index(module, target).is_some() => (op, target, value),
            ExprKind::Unary { op, operand } if op.writes() && open_index(module, operand).is_some() => {
                (Some(direction(op)), operand, one(module, operand))
            }
            _ => continue,
        };
        let (mut prelude, target) = (Prelude::default(), module.duplicate(target));
        prelude.pin(module, target, false);
        let value = prelude.share(module, value, "value");
        let choice = choose(module, op, target, value);
        prelude.replace(module, id, choice);
        cx.record.foreign.needs_hoisting = true;
    }
}

/// The last run-time index into a vector or a matrix, and how many values it can have.
fn open_index(module: &Module, place: ExprId) -> Option<(ExprId, u32)> {
    let base = module[place].kind.base().filter(|&base| module[base].ty.is_numeric())?;
    match module[place].kind {
        ExprKind::Index { index, .. } if module[index].value.is_none() => {
            Some((index, module.types.indexed(module[base].ty)?.1.fixed()?))
        }
        _ => open_index(module, base),
    }
}

fn choose(module: &mut Module, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> ExprId {
    let Some((index, count)) = open_index(module, target) else {
        let value = module.duplicate(value);
        return module.assign(op, target, value, Span::NONE);
    };
    let (tested, mut later) = (module.duplicate(index), None);
    for position in (0..count).rev() {
        let position = module.splat(module[tested].ty, position);
        module[index] = module[position];
        let (fixed, tested) = (module.duplicate(target), module.duplicate(tested));
        let (store, is_it) = (choose(module, op, fixed, value), module.operate(tested, BinaryOp::Equal, position));
        later = Some(later.map_or(store, |later| module.select(is_it, store, later, Span::NONE)));
    }
    later.unwrap_or(value)
}
