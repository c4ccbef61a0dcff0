//! The ways out of a function.

use super::unreachable::may_end;
use crate::ir::{ExprId, FunctionId, Node, Stmt, StmtKind};
use crate::lang::Type;
use crate::lower::context::Lowering;

/// Puts what `leave` emits in the place of each `return`, whose value it is given, and at the end of the function.
pub fn leave_through(cx: &mut Lowering, function: FunctionId, leave: impl Fn(&mut Lowering, Option<ExprId>)) {
    let (module, mut returns) = (&*cx.module, Vec::new());
    let body = module[function].body.unwrap_or_default();
    let is_plain_return = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Return(None));
    let may_return = module[function].result != Type::VOID || module.stmts.all().iter().any(is_plain_return);
    for stmt in body.ids().filter(|_| may_return) {
        module.walk(Node::Stmt(stmt), &mut |node| {
            let Node::Stmt(id) = node else { return false };
            if let StmtKind::Return(value) = module[id].kind {
                returns.push((id, value));
            }
            !matches!(module[id].kind, StmtKind::Declare(_) | StmtKind::Expr(_))
        });
    }
    let may_end = returns.is_empty() || may_end(cx.module, body);
    for (id, value) in returns {
        cx.module[id].kind = StmtKind::Sequence(cx.stmts(|cx| leave(cx, value)));
    }
    if may_end {
        let ending = cx.stmts(|cx| leave(cx, None));
        cx.module[function].body = Some(cx.module.join(body, ending));
    }
}
