//! Operands that `,` cannot have in the target.

use super::context::Lowering;
use super::reach::written_exprs;
use crate::arena::List;
use crate::ir::{Contents, Expr, ExprId, ExprKind, Loop, Module, StmtKind, Storage};
use crate::lang::{BinaryOp, Type};
use crate::source::Span;

/// Takes samplers and their kin out of sequences.
///
/// Why: browsers accept them there, but the specifications let a sampler only be indexed, selected from and passed.
///
/// Ensures: no operand of `,` is or holds an opaque type.
pub fn unwrap_opaque_sequences(cx: &mut Lowering) {
    if cx.module.notes.has_opaque_sequence {
        unwrap_sequences(cx, Contents::OPAQUE);
    }
}

/// Takes all that holds something `barred` out of sequences. Every effect keeps its turn, and needs no temporary:
///
/// - `texture((i++, s), uv)` becomes `(i++, texture(s, uv))`.
/// - `f(i, (i++, s))` becomes `call(i, (i++, true), s)`, where `call` hands its other arguments to `f`.
pub fn unwrap_sequences(cx: &mut Lowering, barred: Contents) {
    for id in written_exprs(cx.module, |_| true) {
        let module = &mut *cx.module;
        match module[id].kind {
            ExprKind::Binary { op: BinaryOp::Comma, left, .. } => reduce_to_effects(module, left, barred),
            ExprKind::Field { base, .. } | ExprKind::Index { base, .. } | ExprKind::Length(base) => {
                if let Some(effects) = take_effects(module, base, barred) {
                    run_before(module, id, effects);
                }
            }
            ExprKind::Builtin { arguments, .. } | ExprKind::Call { arguments, .. } | ExprKind::Construct(arguments) => {
                unwrap_arguments(cx, id, arguments, barred);
            }
            _ => {}
        }
    }
    drop_unused_values(cx.module, barred);
}

/// Where a statement throws away something `barred`, leaves only what that does.
pub fn drop_unused_values(module: &mut Module, barred: Contents) {
    for id in module.stmts.ids() {
        if let StmtKind::Expr(unused) | StmtKind::Loop(Loop { step: Some(unused), .. }) = module[id].kind
            && !acts_as_whole(&module[unused])
        {
            reduce_to_effects(module, unused, barred);
        }
    }
}

fn holds(module: &Module, expr: ExprId, barred: Contents) -> bool {
    module.types.contents(module[expr].ty).intersects(barred)
}

fn reduce_to_effects(module: &mut Module, unused: ExprId, barred: Contents) {
    if holds(module, unused, barred) {
        let mut effects = Vec::new();
        gather_effects(module, unused, barred, &mut effects);
        let rest = sequence_of(module, &effects).unwrap_or_else(|| module.splat(Type::BOOL, false));
        module.replace(unused, rest);
    }
}

/// Whether its effects are more than those of its operands in turn. Desktop GLSL has such expressions that give arrays.
fn acts_as_whole(expr: &Expr) -> bool {
    expr.has_side_effects()
        && matches!(expr.kind, ExprKind::Assign { .. } | ExprKind::Call { .. } | ExprKind::Select { .. })
}

fn gather_effects(module: &mut Module, expr: ExprId, barred: Contents, effects: &mut Vec<ExprId>) {
    if holds(module, expr, barred) && !acts_as_whole(&module[expr]) {
        for operand in Vec::from_iter(module.operands(module[expr].kind)) {
            gather_effects(module, operand, barred, effects);
        }
    } else if module[expr].has_side_effects() {
        if holds(module, expr, barred) {
            module.wrap(expr, |module, whole| first_part(module, whole, barred));
        }
        effects.push(expr);
    }
}

/// The first element or field, at the depth where it is no longer barred.
fn first_part(module: &mut Module, mut part: ExprId, barred: Contents) -> ExprId {
    while holds(module, part, barred) {
        part = if module[part].ty.is_array() {
            let zero = module.int(0);
            module.index(part, zero, Span::NONE)
        } else if module[part].ty.as_struct().is_some() {
            module.field(part, 0, Span::NONE)
        } else {
            break;
        };
    }
    part
}

/// Cuts a barred sequence down to its last operand, and gives what those before it do.
fn take_effects(module: &mut Module, operand: ExprId, barred: Contents) -> Option<ExprId> {
    let mut effects = Vec::new();
    while let ExprKind::Binary { op: BinaryOp::Comma, left, right } = module[operand].kind
        && holds(module, operand, barred)
    {
        gather_effects(module, left, barred, &mut effects);
        module.replace(operand, right);
    }
    sequence_of(module, &effects)
}

/// It is balanced, since a chain would be as deep as a constructor has arguments, and later walks recurse.
pub fn sequence_of(module: &mut Module, operands: &[ExprId]) -> Option<ExprId> {
    if operands.len() < 2 {
        return operands.first().copied();
    }
    let (first, last) = operands.split_at(operands.len().div_ceil(2));
    let (first, last) = (sequence_of(module, first)?, sequence_of(module, last)?);
    Some(sequence(module, first, last))
}

fn sequence(module: &mut Module, left: ExprId, right: ExprId) -> ExprId {
    module.binary(BinaryOp::Comma, left, right, module[right].ty, Span::NONE)
}

fn run_before(module: &mut Module, expr: ExprId, effects: ExprId) {
    module.wrap(expr, |module, rest| sequence(module, effects, rest));
}

fn unwrap_arguments(cx: &mut Lowering, call: ExprId, arguments: List<ExprId>, barred: Contents) {
    let module = &mut *cx.module;
    let effects: Vec<_> = arguments.ids().map(|position| take_effects(module, module[position], barred)).collect();
    let Some(last) = effects.iter().rposition(Option::is_some) else { return };
    let is_builtin = matches!(module[call].kind, ExprKind::Builtin { .. });
    match effects[..=last] {
        // WebGL 2 bars `void` from sequences too. Its one such function takes a plane, which no index selects.
        [Some(first)] if is_builtin && module[call].ty == Type::VOID && cx.config.spec.is_webgl() => {
            run_before(module, module[arguments.id(1)], first);
        }
        [Some(first)] if is_builtin || module[call].ty.is_numeric() => run_before(module, call, first),
        _ => pass_effects_as_arguments(cx, call, arguments, &effects),
    }
}

/// `effects` has what must run before each of the `arguments`.
fn pass_effects_as_arguments(cx: &mut Lowering, call: ExprId, arguments: List<ExprId>, effects: &[Option<ExprId>]) {
    let highest = Some(cx.highest_precision());
    let module = &mut *cx.module;
    let Expr { mut kind, ty, precision, .. } = module[call];
    let callee = if let ExprKind::Call { function, .. } = kind { Some(function) } else { None };
    let (mut passed, mut parameters, mut handed_on) = (Vec::new(), Vec::new(), Vec::new());
    for (position, &effects) in effects.iter().enumerate() {
        if let Some(effects) = effects {
            let done = module.splat(Type::BOOL, true);
            passed.push(sequence(module, effects, done));
            parameters.push(module.draft_variable("done", Type::BOOL, Storage::ParameterIn, None));
        }
        let argument = module[arguments.id(position)];
        handed_on.push(passed.len());
        passed.push(argument);
        parameters.push(match callee {
            Some(callee) => module.draft_like("argument", module[callee].parameters.id(position)),
            None => module.draft_variable("argument", module[argument].ty, Storage::ParameterIn, highest),
        });
    }
    let function = module.add_function("call", (ty, precision), parameters);
    let parameters = module[function].parameters;
    let mentions: Vec<_> = handed_on.into_iter().map(|position| module.mention(parameters.id(position))).collect();
    if let Some(arguments) = kind.arguments_mut() {
        *arguments = module.arguments.add_list(mentions);
    }
    let inner = module.exprs.add(Expr { kind, ..module[call] });
    module[call].kind = ExprKind::Call { function, arguments: module.arguments.add_list(passed) };
    cx.define_helper_after(callee, function, |cx| {
        cx.emit_kind(if ty == Type::VOID { StmtKind::Expr(inner) } else { StmtKind::Return(Some(inner)) });
    });
}
