//! What text output will hold: the reachable functions and the initializers, but not what lies below a literal.

use crate::ir::{Expr, ExprId, ExprKind, Module, Node};

/// Calls `each` on every expression that the output holds, parents first.
pub fn for_each_written(module: &Module, mut each: impl FnMut(ExprId)) {
    walk_written(module, &mut each);
}

/// A score of passes share this one copy of the walk.
#[inline(never)]
fn walk_written(module: &Module, each: &mut dyn FnMut(ExprId)) {
    if module.is_full() {
        return;
    }
    let initializers = module.globals.iter().filter_map(|&global| module[global].initializer);
    for root in initializers.map(Node::Expr).chain(module.reachable_stmts().map(Node::Stmt)) {
        module.walk(root, &mut |node| {
            let Node::Expr(expr) = node else { return true };
            let is_literal = module[expr].becomes_literal();
            if !is_literal {
                each(expr);
            }
            !is_literal
        });
    }
}

/// The expressions of the output that `is_wanted` picks, each after those below it. If the module has none at all,
/// this is one scan of the arena.
#[inline]
pub fn written_exprs(module: &Module, is_wanted: impl Fn(&Expr) -> bool) -> Vec<ExprId> {
    let mut found = Vec::new();
    let has_any = |run| module[module.reached_run(run)].iter().any(|expr| is_wanted(expr) && !expr.becomes_literal());
    if module.reached_runs().any(has_any) {
        for_each_written(module, |expr| {
            if is_wanted(&module[expr]) {
                found.push(expr);
            }
        });
        found.reverse();
    }
    found
}

/// For each variable, whether the output mentions it.
pub fn mentioned_variables(module: &Module) -> Vec<bool> {
    let mut is_mentioned = vec![false; module.variables.all().len()];
    for_each_written(module, |expr| {
        if let ExprKind::Variable(variable) = module[expr].kind {
            is_mentioned[variable.index()] = true;
        }
    });
    is_mentioned
}
