//! What subgroups have and Metal's SIMD-groups lack: masks, and the functions of ballots. `builtins/library/ballots.glsl`
//! computes those from the number of an invocation.

use crate::diagnostic::Code;
use crate::ir::{ExprId, ExprKind, Module, Storage};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Stage, Type};
use crate::lower::context::Lowering;
use crate::lower::library;
use crate::lower::reach::written_exprs;
use crate::lower::shape::foreign::temporaries::Prelude;
use crate::target::Spelling;
use crate::target::msl::subgroup_function;

/// The number of an invocation, where a run of them starts or before which it ends.
#[derive(Clone, Copy)]
enum Bound {
    First,
    Own,
    Next,
    Size,
}

impl Bound {
    fn value(self, module: &mut Module) -> ExprId {
        let builtin = match self {
            Bound::First => return module.uint(0),
            Bound::Own | Bound::Next => BuiltinVariable::SubgroupInvocationID,
            Bound::Size => BuiltinVariable::SubgroupSize,
        };
        let variable = module.need_builtin(builtin, Type::UINT, Storage::Input);
        let number = module.mention(variable);
        let Bound::Next = self else { return number };
        let one = module.uint(1);
        module.operate(number, BinaryOp::Add, one)
    }
}

const MASKS: [(BuiltinVariable, [Bound; 2]); 5] = [
    (BuiltinVariable::SubgroupLtMask, [Bound::First, Bound::Own]),
    (BuiltinVariable::SubgroupLeMask, [Bound::First, Bound::Next]),
    (BuiltinVariable::SubgroupEqMask, [Bound::Own, Bound::Next]),
    (BuiltinVariable::SubgroupGeMask, [Bound::Own, Bound::Size]),
    (BuiltinVariable::SubgroupGtMask, [Bound::Next, Bound::Size]),
];

fn may_have_subgroups(module: &Module) -> bool {
    !module.is_essl() || !module.notes.used_extensions.is_empty()
}

/// Makes each mask a plain variable, which `main` fills first.
pub fn compute_subgroup_masks(cx: &mut Lowering) {
    if !may_have_subgroups(cx.module) {
        return;
    }
    for (builtin, bounds) in MASKS {
        let Some(mask) = cx.module.builtin_variable(builtin).filter(|&mask| cx.module.reaches(mask)) else { continue };
        cx.module.demote(mask, builtin.spelling(), Storage::Global);
        let bounds = bounds.map(|bound| bound.value(cx.module));
        let (target, value) = (cx.module.mention(mask), library::call(cx, "invocations_between", &bounds));
        cx.start_main_with(|cx| cx.emit_store(target, value));
    }
}

/// Rewrites the calls that the target's row leaves to this pass, and refuses any subgroup function in a vertex shader.
pub fn supply_subgroup_functions(cx: &mut Lowering) {
    if !may_have_subgroups(cx.module) {
        return;
    }
    let spelling = |kind| match kind {
        ExprKind::Builtin { overload, .. } if overload.get().has_effects => subgroup_function(overload.get()),
        _ => Spelling::Missing,
    };
    for call in written_exprs(cx.module, |expr| spelling(expr.kind) != Spelling::Missing) {
        if cx.module.stage == Stage::Vertex {
            cx.report(Code::TargetLacksFeature, cx.module[call].span, "Metal has no subgroups in vertex shaders");
            return;
        }
        if spelling(cx.module[call].kind) == Spelling::Special {
            rewrite(cx, call);
        }
    }
}

fn rewrite(cx: &mut Lowering, call: ExprId) {
    let ExprKind::Builtin { overload, arguments } = cx.module[call].kind else { return };
    let (first, second) = (cx.module[arguments.id(0)], cx.module[arguments].get(1).copied());
    let (function, bound) = match overload.get().builtin {
        Builtin::SubgroupInverseBallot | Builtin::SubgroupBallotBitExtract => ("has_vote", Bound::Own),
        Builtin::SubgroupBallotBitCount => ("count_votes", Bound::Size),
        Builtin::SubgroupBallotInclusiveBitCount => ("count_votes", Bound::Next),
        Builtin::SubgroupBallotExclusiveBitCount => ("count_votes", Bound::Own),
        Builtin::SubgroupBallotFindLSB => ("first_vote", Bound::Size),
        Builtin::SubgroupBallotFindMSB => ("last_vote", Bound::Size),
        _ => return compare_with_first(cx.module, call, first),
    };
    let invocation = second.unwrap_or_else(|| bound.value(cx.module));
    let result = library::call(cx, function, &[first, invocation]);
    cx.module.replace(call, result);
}

/// `subgroupAllEqual`
fn compare_with_first(module: &mut Module, call: ExprId, value: ExprId) {
    let mut prelude = Prelude::default();
    let own = prelude.share(module, value, "value");
    let copy = module.duplicate(own);
    let first = module.call_builtin(Builtin::SubgroupBroadcastFirst, &[copy]);
    let is_equal = module.operate(own, BinaryOp::Equal, first);
    let verdict = module.call_builtin(Builtin::SubgroupAll, &[is_equal]);
    prelude.replace(module, call, verdict);
}
