//! Loops that may never end. C++ lets the compiler assume that one without an effect does, and so drop the tests and the
//! clamps that follow from its condition.

use crate::ir::{ExprId, ExprKind, Loop, Module, Stmt, StmtKind, Storage, VariableId};
use crate::lang::{BinaryOp, Memory, Scalar, Type};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::hoist::direction;

/// Below so many steps from zero, a step still changes a float.
const EXACT_STEPS: f64 = (1 << 22) as f64;

/// Starts each round with a `volatile` store, which is an effect, unless the loop plainly ends.
pub fn keep_endless_loops(cx: &mut Lowering) {
    let (module, mut writes) = (&mut *cx.module, None);
    if !module.stmts.all().iter().any(|stmt| matches!(stmt.kind, StmtKind::Loop(_))) {
        return;
    }
    for id in module.stmts.ids() {
        let StmtKind::Loop(repeat) = module[id].kind else { continue };
        if repeat.condition.is_some_and(|condition| module.bool_value(condition) == Some(false)) {
            continue;
        }
        let writes = writes.get_or_insert_with(|| count_writes(module));
        if let Some(step) = counting_step(module, &repeat, writes) {
            cx.record.foreign.msl.safe_steps.insert(step);
            continue;
        }
        let effect = module.add_local("may_never_end", Type::BOOL, None);
        module[effect].qualifiers.memory = Memory::VOLATILE;
        module[effect].initializer = Some(module.splat(Type::BOOL, true));
        let start = module.stmts.add_list([Stmt::generated(StmtKind::Declare(effect))]);
        module[id].kind = StmtKind::Loop(Loop { body: module.join(start, repeat.body), ..repeat });
    }
}

/// For each variable, the number of places that may write it.
fn count_writes(module: &Module) -> Vec<u8> {
    let mut counts = vec![0u8; module.variables.all().len()];
    let mut count = |place: ExprId| {
        if let Some(root) = module.root_variable(place) {
            counts[root.index()] = counts[root.index()].saturating_add(1);
        }
    };
    for expr in module.reached_runs().flat_map(|run| &module[module.reached_run(run)]) {
        match expr.kind {
            ExprKind::Assign { target, .. } => count(target),
            ExprKind::Unary { op, operand } if op.writes() => count(operand),
            ExprKind::Call { function, arguments } => {
                let passed = module[arguments].iter().zip(&module[module[function].parameters]);
                passed.filter(|(_, parameter)| parameter.storage().is_written_back()).for_each(|(&it, _)| count(it));
            }
            ExprKind::Builtin { overload, arguments } if overload.get().has_effects => {
                module[arguments].iter().for_each(|&argument| count(argument));
            }
            _ => {}
        }
    }
    counts
}

/// The step of a loop whose counter nothing else writes, and which passes its bound before it could overflow or stall.
fn counting_step(module: &Module, repeat: &Loop, writes: &[u8]) -> Option<ExprId> {
    let (counter, stride) = stride_of(module, repeat.step?)?;
    let ExprKind::Binary { op, left, right } = module[repeat.condition?].kind else { return None };
    let is_tested = matches!(module[left].kind, ExprKind::Variable(tested) if tested == counter);
    let (is_upwards, is_strict) = match op {
        BinaryOp::Less | BinaryOp::LessEqual => (true, op == BinaryOp::Less),
        BinaryOp::Greater | BinaryOp::GreaterEqual => (false, op == BinaryOp::Greater),
        _ => return None,
    };
    let is_own = module[counter].storage() == Storage::Local && writes.get(counter.index()) == Some(&1);
    if !is_tested || !is_own || stride == 0.0 || is_upwards != (stride > 0.0) {
        return None;
    }
    let (scalar, bound) = (module[counter].ty.scalar().filter(|scalar| scalar.bytes() == 4)?, number(module, right));
    let ends = if scalar.is_float() {
        let start = number(module, module[counter].initializer?)?;
        [start, bound?].iter().all(|end| end.abs() < stride.abs() * EXACT_STEPS)
    } else {
        let edge = if is_upwards { scalar.range().1 } else { scalar.range().0 } as f64;
        let room = (edge - bound.unwrap_or(edge)).abs() + f64::from(u8::from(is_strict));
        stride.abs() <= room
    };
    repeat.step.filter(|_| ends)
}

/// The variable that an expression adds a constant to, and that constant.
fn stride_of(module: &Module, step: ExprId) -> Option<(VariableId, f64)> {
    let (target, op, amount) = match module[step].kind {
        ExprKind::Unary { op, operand } if op.writes() => (operand, direction(op), 1.0),
        ExprKind::Assign { op: Some(op), target, value } => (target, op, number(module, value)?),
        _ => return None,
    };
    match (module[target].kind, op) {
        (ExprKind::Variable(counter), BinaryOp::Add) => Some((counter, amount)),
        (ExprKind::Variable(counter), BinaryOp::Subtract) => Some((counter, -amount)),
        _ => None,
    }
}

fn number(module: &Module, constant: ExprId) -> Option<f64> {
    let (scalar, &[bits]) = (module[constant].ty.scalar()?, module.value(constant)?) else { return None };
    Some(bits.convert(scalar, Scalar::Double).real(Scalar::Double))
}
