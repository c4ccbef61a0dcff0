//! Loops that some drivers get wrong.

use crate::ir::{Loop, LoopKind, StmtKind};
use crate::lang::{BinaryOp, Type, UnaryOp};
use crate::lower::context::Lowering;
use crate::source::Span;

/// Appends `&& true` to the condition of each `for` and `while`.
pub fn add_true_to_loop_conditions(cx: &mut Lowering) {
    let module = &mut *cx.module;
    for id in module.stmts.ids() {
        if let StmtKind::Loop(Loop { kind: LoopKind::For | LoopKind::While, condition: Some(condition), .. }) =
            module[id].kind
        {
            module.wrap(condition, |module, condition| {
                let always = module.splat(Type::BOOL, true);
                module.operate(condition, BinaryOp::And, always)
            });
        }
    }
}

/// Writes `do body while (condition);` so that `continue` still leads to the test:
///
/// ```glsl
/// bool again = false;
/// while (true) { if (again) { if (!condition) break; } again = true; body }
/// ```
pub fn rewrite_do_while(cx: &mut Lowering) {
    for id in cx.module.stmts.ids() {
        let StmtKind::Loop(old @ Loop { kind: LoopKind::DoWhile, condition: Some(condition), .. }) = cx.module[id].kind
        else {
            continue;
        };
        let again = cx.module.add_local("again", Type::BOOL, None);
        let body = cx.stmts(|cx| {
            let (is_again, is_over) = (cx.module.mention(again), cx.module.unary(UnaryOp::Not, condition, Span::NONE));
            cx.emit_if(is_again, |cx| cx.emit_if(is_over, |cx| cx.emit_kind(StmtKind::Break)));
            let (target, value) = (cx.module.mention(again), cx.module.splat(Type::BOOL, true));
            cx.emit_store(target, value);
            cx.emit_kind(StmtKind::Sequence(old.body));
        });
        let condition = Some(cx.module.splat(Type::BOOL, true));
        cx.module[id].kind = StmtKind::Block(cx.stmts(|cx| {
            cx.declare_zeroed(again);
            cx.emit_kind(StmtKind::Loop(Loop { kind: LoopKind::While, condition, body, ..old }));
        }));
    }
}
