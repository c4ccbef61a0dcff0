//! Texels that are read without a sampler. Metal does not test their coordinates.

use crate::arena::List;
use crate::ir::{Bits, ExprId, ExprKind, Module};
use crate::lang::{BinaryOp, Builtin, Scalar, Type};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::intrinsics::{Intrinsics, Operation, Parts};
use crate::lower::shape::foreign::scan::Scan;
use crate::lower::shape::foreign::temporaries::Prelude;
use crate::source::Span;

/// With `clamp_indices`, makes a fetch outside its texture give zero.
///
/// Ensures: the level of a size, which Metal asks for axis by axis, may be evaluated again.
pub fn guard_fetches(cx: &mut Lowering) {
    let (module, intrinsics) = (&mut *cx.module, &mut cx.record.foreign.intrinsics);
    if !intrinsics.has(Operation::Fetch) && !intrinsics.has(Operation::Size) {
        return;
    }
    let mut scan = Scan::new(module);
    while let Some(id) = scan.find(module, |expr| matches!(expr.kind, ExprKind::Call { .. })) {
        let ExprKind::Call { function, arguments } = module[id].kind else { continue };
        let Some(intrinsic) = intrinsics.get(function) else { continue };
        let is_guarded = intrinsic.operation == Operation::Fetch && cx.config.options.clamp_indices;
        if !is_guarded && intrinsic.operation != Operation::Size {
            continue;
        }
        let prelude = share_arguments(module, arguments);
        let mut result = module.exprs.add(module[id]);
        if is_guarded {
            let is_inside = is_inside(module, intrinsics, intrinsic.parts(&module[arguments]));
            let zero = module.splat(module[id].ty, Bits(0));
            result = module.select(is_inside, result, zero, Span::NONE);
        }
        prelude.replace(module, id, result);
    }
}

fn share_arguments(module: &mut Module, arguments: List<ExprId>) -> Prelude {
    let mut prelude = Prelude::default();
    let has_effects = module[arguments].iter().any(|&argument| module[argument].has_side_effects());
    let share = if has_effects { Prelude::keep } else { Prelude::share };
    for slot in arguments.ids().skip(1) {
        module[slot] = share(&mut prelude, module, module[slot], "at");
    }
    prelude
}

/// As unsigned integers, negative ones are too high. The level is tested before the size at it is asked for.
fn is_inside(module: &mut Module, intrinsics: &mut Intrinsics, parts: Parts) -> ExprId {
    let mut verdict = None;
    for (index, query) in [
        (parts.level, Operation::Levels),
        (parts.layer, Operation::Layers),
        (parts.sample, Operation::Samples),
        (parts.coordinate, Operation::Size),
    ] {
        let is_first = |module: &Module, index| query != Operation::Size && module.integer_value(index) == Some(0);
        let Some(index) = index.filter(|&index| !is_first(module, index)) else { continue };
        let (ty, subject) = (module[index].ty.with_scalar(Scalar::Uint), module.duplicate(parts.subject));
        let level = parts.level.filter(|_| query == Operation::Size).map(|level| module.duplicate(level));
        let (index, count) =
            (module.duplicate(index), intrinsics.call(module, query, ty, Parts { level, ..Parts::of(subject) }));
        let index = module.cast(ty, index);
        let test = is_below(module, index, count);
        verdict = Some(verdict.map_or(test, |earlier| module.operate(earlier, BinaryOp::And, test)));
    }
    verdict.expect("a fetch has a coordinate")
}

fn is_below(module: &mut Module, index: ExprId, count: ExprId) -> ExprId {
    if module[index].ty == Type::UINT {
        return module.operate(index, BinaryOp::Less, count);
    }
    let each = module.call_builtin(Builtin::LessThan, &[index, count]);
    module.call_builtin(Builtin::All, &[each])
}
