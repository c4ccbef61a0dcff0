//! Cases that fall through into the next.

use crate::arena::List;
use crate::ir::{Case, ExprId, Module, Stmt, StmtId, StmtKind, VariableId};
use crate::lang::{BinaryOp, Type, UnaryOp};
use crate::lower::context::Lowering;
use crate::source::Span;

/// Labels in a row, and the statements after the last of them.
struct Group {
    labels: Vec<Case>,
    body: List<Stmt>,
}

/// Joins the cases that fall into each other into one, where each part but the last asks whether it was jumped over.
///
/// Requires: only the last case declares anything outside braces.
///
/// Ensures: a `switch` has a `default` with a body of its own, and each case that has statements ends with a jump, as the
/// last one does.
pub fn unfall_switches(cx: &mut Lowering) {
    for id in cx.module.stmts.ids() {
        if let StmtKind::Switch { selector, cases, .. } = cx.module[id].kind {
            unfall(cx, id, selector, cases);
        }
    }
}

fn unfall(cx: &mut Lowering, id: StmtId, selector: ExprId, cases: List<Case>) {
    let groups = groups(cx.module, cases);
    let jumps: Vec<_> = groups.iter().map(|group| ends_with_jump(cx.module, group.body)).collect();
    let (mut kept_selector, mut new_cases, mut start) = (None, Vec::new(), 0);
    for last in (0..groups.len()).filter(|&position| jumps[position]) {
        let run = &groups[std::mem::replace(&mut start, last + 1)..=last];
        let body = match run {
            [only] => only.body,
            _ => {
                let ty = cx.module[selector].ty;
                let local = *kept_selector.get_or_insert_with(|| cx.module.add_local("selector", ty, None));
                join(cx, run, local)
            }
        };
        // Beside `default` other labels say nothing, and FXC can lose the body that they share with it.
        let labels = || run.iter().flat_map(|group| &group.labels);
        let has_default = labels().any(|case| case.label.is_none());
        let needed = labels().filter(|case| !has_default || case.label.is_none());
        new_cases.extend(needed.map(|&label| Case { body: List::EMPTY, ..label }));
        new_cases.last_mut().into_iter().for_each(|last| last.body = body);
    }
    let module = &mut *cx.module;
    let mut switch = module[id];
    if let StmtKind::Switch { selector, cases, .. } = &mut switch.kind {
        *cases = module.cases.add_list(new_cases);
        if let Some(local) = kept_selector {
            module[local].initializer = Some(std::mem::replace(selector, module.mention(local)));
            return module.expand(id, [Stmt::generated(StmtKind::Declare(local)), switch]);
        }
    }
    module[id] = switch;
}

/// The last one ends with a jump, and one has the `default`.
fn groups(module: &mut Module, cases: List<Case>) -> Vec<Group> {
    let (mut groups, mut labels) = (Vec::new(), Vec::new());
    for &case in &module[cases] {
        labels.push(case);
        if last_stmt(module, case.body).is_some() {
            groups.push(Group { labels: std::mem::take(&mut labels), body: case.body });
        }
    }
    let leave = |module: &mut Module| module.stmts.add_list([Stmt::generated(StmtKind::Break)]);
    if let Some(last) = groups.last_mut().filter(|last| !ends_with_jump(module, last.body)) {
        let exit = leave(module);
        last.body = module.join(last.body, exit);
    }
    if module[cases].iter().all(|case| case.label.is_some()) {
        labels.push(Case { label: None, body: List::EMPTY, span: Span::NONE });
    }
    if !labels.is_empty() {
        groups.push(Group { labels, body: leave(module) });
    }
    groups
}

fn last_stmt(module: &Module, stmts: List<Stmt>) -> Option<StmtKind> {
    module[stmts].iter().rev().find_map(|stmt| match stmt.kind {
        StmtKind::Block(inner) | StmtKind::Sequence(inner) => last_stmt(module, inner),
        kind => Some(kind),
    })
}

fn ends_with_jump(module: &Module, stmts: List<Stmt>) -> bool {
    match last_stmt(module, stmts) {
        Some(StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)) => true,
        Some(StmtKind::If { accept, reject, .. }) => ends_with_jump(module, accept) && ends_with_jump(module, reject),
        _ => false,
    }
}

/// The body of a run of several groups.
fn join(cx: &mut Lowering, run: &[Group], selector: VariableId) -> List<Stmt> {
    cx.stmts(|cx| {
        let entered = (run.len() > 2).then(|| cx.module.add_local("entered", Type::BOOL, None));
        for (position, group) in run[..run.len() - 1].iter().enumerate() {
            let mut condition = is_entry(cx.module, &run[position..], selector);
            if let Some(entered) = entered {
                if position == 0 {
                    cx.module[entered].initializer = Some(condition);
                    cx.emit_kind(StmtKind::Declare(entered));
                } else {
                    let [target, earlier] = [entered; 2].map(|flag| cx.module.mention(flag));
                    let either = cx.module.operate(earlier, BinaryOp::Or, condition);
                    cx.emit_store(target, either);
                }
                condition = cx.module.mention(entered);
            }
            let branch = cx.module.when(condition, group.body);
            cx.emit(branch);
        }
        cx.emit_kind(StmtKind::Sequence(run[run.len() - 1].body));
    })
}

/// Whether the `switch` has jumped to the first of these groups, given that it has jumped to one of them.
fn is_entry(module: &mut Module, groups: &[Group], selector: VariableId) -> ExprId {
    let has_default = groups[0].labels.iter().any(|case| case.label.is_none());
    let tested = if has_default { &groups[1..] } else { &groups[..1] };
    let labels: Vec<_> = tested.iter().flat_map(|group| &group.labels).filter_map(|case| case.label).collect();
    let matches = equals_any(module, selector, &labels);
    if has_default { module.unary(UnaryOp::Not, matches, Span::NONE) } else { matches }
}

/// A chain would be as deep as it is long, and later walks recurse.
fn equals_any(module: &mut Module, selector: VariableId, labels: &[ExprId]) -> ExprId {
    if let [only] = *labels {
        let (value, label) = (module.mention(selector), module.duplicate(only));
        let label = module.cast(module[value].ty, label);
        return module.operate(value, BinaryOp::Equal, label);
    }
    let (first, last) = labels.split_at(labels.len().div_ceil(2));
    let [first, last] = [first, last].map(|half| equals_any(module, selector, half));
    module.operate(first, BinaryOp::Or, last)
}
