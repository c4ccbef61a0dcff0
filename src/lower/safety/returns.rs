//! Functions that can run off their end.

use super::zero::zero_value;
use crate::ir::{Block, Module, StmtKind};
use crate::lang::Type;
use crate::lower::context::Lowering;

/// Ends each function that has a result with `return` and zero, unless it plainly returns before.
///
/// Why: the result would be whatever a register holds, and some drivers refuse such a function.
pub fn return_zero(cx: &mut Lowering) {
    for position in 0..cx.module.call_order.len() {
        let id = cx.module.call_order[position];
        let function = cx.module[id];
        let Some(body) = function.body else { continue };
        if function.result == Type::VOID || always_returns(cx.module, body) {
            continue;
        }
        let ending = cx.stmts(|cx| {
            let zero = zero_value(cx.module, function.result).unwrap_or_else(|| {
                let result = cx.module.add_local("result", function.result, function.result_precision);
                cx.declare_zeroed(result);
                cx.module.mention(result)
            });
            cx.emit_kind(StmtKind::Return(Some(zero)));
        });
        cx.module[id].body = Some(cx.module.join(body, ending));
    }
}

fn always_returns(module: &Module, block: Block) -> bool {
    module[block].last().is_some_and(|last| match last.kind {
        StmtKind::Return(_) => true,
        StmtKind::Block(inner) | StmtKind::Sequence(inner) => always_returns(module, inner),
        StmtKind::If { accept, reject, .. } => always_returns(module, accept) && always_returns(module, reject),
        _ => false,
    })
}
