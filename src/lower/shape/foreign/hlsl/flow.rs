//! Loops and `switch`es as FXC takes them.

use crate::arena::List;
use crate::ir::{Case, ExprId, ExprKind, Loop, LoopKind, Module, Node, Stmt, StmtId, StmtKind, Usage};
use crate::lang::{BinaryOp, Type, UnaryOp};
use crate::lower::context::Lowering;
use crate::source::Span;

/// Ensures: no `continue` leaves a `switch`, and a `switch` has a label. Only a `for` has a first clause, which is one plain
/// statement, and no loop plainly lacks a way out.
pub fn fit_control_flow(cx: &mut Lowering) {
    let module = &mut *cx.module;
    if !module.stmts.all().iter().any(|stmt| is_loop_or_switch(stmt.kind)) {
        return;
    }
    let mut found = Vec::new();
    for root in module.reachable_stmts() {
        module.walk(Node::Stmt(root), &mut |node| {
            let Node::Stmt(id) = node else { return false };
            found.extend(Some(id).filter(|&id| is_loop_or_switch(module[id].kind)));
            !matches!(module[id].kind, StmtKind::Declare(_) | StmtKind::Expr(_))
        });
    }
    for id in found.into_iter().rev() {
        match module[id].kind {
            StmtKind::Loop(repeat) if is_endless(module, &repeat) => count_rounds(module, id, repeat),
            StmtKind::Loop(repeat) => open_first_clause(module, id, repeat),
            _ => fit_switch(module, id),
        }
    }
}

fn is_loop_or_switch(kind: StmtKind) -> bool {
    matches!(kind, StmtKind::Loop(_) | StmtKind::Switch { .. })
}

/// Whether nothing in it leaves it, or changes what its condition reads.
fn is_endless(module: &Module, repeat: &Loop) -> bool {
    let may_change = |id: ExprId| match module[id].kind {
        ExprKind::Variable(variable) => module[variable].usage.contains(Usage::WRITTEN),
        ExprKind::Call { .. } => true,
        _ => false,
    };
    let may_fail = |condition| {
        module.bool_value(condition) == Some(false) || module.find_expr(Node::Expr(condition), may_change).is_some()
    };
    !repeat.condition.is_some_and(may_fail) && !is_left(module, repeat.body, true)
}

/// Whether a `return`, or with `by_break` a `break` that belongs to them, may leave these statements.
fn is_left(module: &Module, stmts: List<Stmt>, by_break: bool) -> bool {
    module[stmts].iter().any(|stmt| match stmt.kind {
        StmtKind::Return(_) => true,
        StmtKind::Break => by_break,
        StmtKind::Block(inner) | StmtKind::Sequence(inner) => is_left(module, inner, by_break),
        StmtKind::If { condition, accept, reject, .. } => {
            let mut ways = [(accept, false), (reject, true)].into_iter();
            ways.any(|(way, unless)| module.bool_value(condition) != Some(unless) && is_left(module, way, by_break))
        }
        StmtKind::Loop(inner) => is_left(module, inner.body, false),
        StmtKind::Switch { cases, .. } => module[cases].iter().any(|case| is_left(module, case.body, false)),
        _ => false,
    })
}

/// Microsoft's compilers refuse a loop that never ends, even where it never runs. This one ends after 2³² rounds.
fn count_rounds(module: &mut Module, id: StmtId, repeat: Loop) {
    let rounds = module.add_local("rounds", Type::UINT, None);
    module[rounds].initializer = Some(module.uint(0));
    module[rounds].usage |= Usage::WRITTEN;
    let ([stepped, tested], zero) = ([rounds; 2].map(|it| module.mention(it)), module.uint(0));
    let step = Stmt::generated(StmtKind::Expr(module.unary(UnaryOp::PostIncrement, stepped, Span::NONE)));
    let (has_wrapped, leave) =
        (module.operate(tested, BinaryOp::Equal, zero), module.stmts.add_list([Stmt::generated(StmtKind::Break)]));
    let counting = [step, module.when(has_wrapped, leave)];
    let counting = module.stmts.add_list(counting);
    let counted = Loop { body: module.join(counting, repeat.body), ..repeat };
    let stmts = module.stmts.add_list([StmtKind::Declare(rounds), StmtKind::Loop(counted)].map(Stmt::generated));
    module[id].kind = StmtKind::Sequence(stmts);
    open_first_clause(module, stmts.id(1), counted);
}

fn open_first_clause(module: &mut Module, id: StmtId, repeat: Loop) {
    let is_plain = match module[repeat.init] {
        [] => true,
        [Stmt { kind: StmtKind::Expr(_), .. }] => repeat.kind == LoopKind::For,
        [Stmt { kind: StmtKind::Declare(local), .. }] => {
            let is_call = |value: ExprId| matches!(module[value].kind, ExprKind::Builtin { .. });
            repeat.kind == LoopKind::For && !module[local].initializer.is_some_and(is_call)
        }
        _ => false,
    };
    if !is_plain {
        let rest = module.stmts.add_list([Stmt::generated(StmtKind::Loop(Loop { init: List::EMPTY, ..repeat }))]);
        module[id].kind = StmtKind::Block(module.join(repeat.init, rest));
    }
}

fn fit_switch(module: &mut Module, id: StmtId) {
    let mut continues = Vec::new();
    module.walk(Node::Stmt(id), &mut |node| {
        let Node::Stmt(inner) = node else { return false };
        continues.extend(Some(inner).filter(|&inner| matches!(module[inner].kind, StmtKind::Continue)));
        !matches!(module[inner].kind, StmtKind::Loop(_))
    });
    // FXC drops the body of a lone `default`.
    if let StmtKind::Switch { selector, cases, .. } = module[id].kind
        && let [Case { body, .. }] = module[cases]
    {
        let condition = Some(module.splat(Type::BOOL, false));
        module[id].kind = StmtKind::Loop(Loop {
            kind: LoopKind::DoWhile,
            init: List::EMPTY,
            condition,
            step: None,
            body,
            hint: None,
        });
        if module[selector].has_side_effects() {
            let unread = module.add_local("selector", module[selector].ty, None);
            module[unread].initializer = Some(selector);
            module.expand(id, [Stmt::generated(StmtKind::Declare(unread)), module[id]]);
        }
    }
    if continues.is_empty() {
        return;
    }
    let flag = module.add_local("continues", Type::BOOL, None);
    module[flag].initializer = Some(module.splat(Type::BOOL, false));
    module[flag].usage |= Usage::WRITTEN;
    for jump in continues {
        let (target, yes) = (module.mention(flag), module.splat(Type::BOOL, true));
        let note = module.store(target, yes);
        module.expand(jump, [note, Stmt::generated(StmtKind::Break)]);
    }
    let (is_set, jump) = (module.mention(flag), module.stmts.add_list([Stmt::generated(StmtKind::Continue)]));
    let stmts = [Stmt::generated(StmtKind::Declare(flag)), module[id], module.when(is_set, jump)];
    module.expand(id, stmts);
}
