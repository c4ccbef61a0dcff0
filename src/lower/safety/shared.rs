//! The memory of a work group.

use crate::ir::{StmtKind, Storage, Usage, VariableId};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Stage, Type};
use crate::lower::context::Lowering;

/// Starts `shared` variables and a task's payload at zero. The invocations divide an array among them, and then wait
/// for each other.
///
/// Why: the memory holds what an earlier work group left there, perhaps one of another program.
pub fn zero_shared(cx: &mut Lowering) {
    if !matches!(cx.module.stage, Stage::Compute | Stage::Task | Stage::Mesh) {
        return;
    }
    let module = &*cx.module;
    let is_shared =
        |storage| storage == Storage::Shared || storage == Storage::TaskPayload && module.stage == Stage::Task;
    let is_wanted = |&id: &VariableId| is_shared(module[id].storage()) && module[id].usage.contains(Usage::USED);
    let variables: Vec<_> = module.globals.iter().copied().filter(is_wanted).collect();
    if variables.is_empty() {
        return;
    }
    let invocation = cx.module.need_builtin(BuiltinVariable::LocalInvocationIndex, Type::UINT, Storage::Input);
    cx.start_main_with(|cx| {
        for shared in variables {
            zero_together(cx, shared, invocation);
        }
        for builtin in [Builtin::MemoryBarrierShared, Builtin::Barrier] {
            let call = cx.module.call_builtin(builtin, &[]);
            cx.emit_kind(StmtKind::Expr(call));
        }
    });
}

fn zero_together(cx: &mut Lowering, shared: VariableId, invocation: VariableId) {
    let (target, invocation) = (cx.module.mention(shared), cx.module.mention(invocation));
    let length = cx.module.types.lengths(cx.module[shared].ty).next().and_then(|length| length.fixed());
    let layout = &cx.module.layout;
    let fixed_size = layout.local_size.filter(|_| layout.local_size_ids == [None; 3]);
    if let (Some(length), Some(size)) = (length, fixed_size)
        && !cx.config.options.init_without_loops
    {
        let start = cx.module.cast(Type::INT, invocation);
        return cx.zero_in_loop(target, length, start, size.into_iter().fold(1, u32::saturating_mul));
    }
    let first = cx.module.uint(0);
    let is_first = cx.module.operate(invocation, BinaryOp::Equal, first);
    cx.emit_if(is_first, |cx| cx.zero(target));
}
