//! Shorter forms of single expressions, with the same value at the same precision.

use crate::arena::List;
use crate::ir::{Bits, Expr, ExprId, ExprKind, Module, Swizzle};
use crate::lang::{BinaryOp, Builtin, Numeric, Precision, Scalar, Type, UnaryOp};
use crate::source::Span;

/// Simplifies `id` and all below it, and brings their depths up to date.
pub fn simplify(module: &mut Module, id: ExprId) {
    if module[id].becomes_literal() {
        return;
    }
    let (operands, mut depth) = (module[id].kind.operands(), 0);
    for position in 0..operands.count {
        let operand = operands.get(module, position);
        simplify(module, operand);
        depth = depth.max(module[operand].depth);
    }
    module[id].depth = depth.saturating_add(1);
    match module[id].kind {
        ExprKind::Index { base, index } => name_component(module, id, base, index),
        ExprKind::Swizzle { base, swizzle } => join_swizzles(module, id, base, swizzle),
        ExprKind::Construct(arguments) if module[id].ty.is_numeric() => simplify_constructor(module, id, arguments),
        ExprKind::Binary { op, left, right } => simplify_operation(module, id, op, left, right),
        ExprKind::Assign { op: None, target, value } => make_compound(module, id, target, value),
        ExprKind::Assign { op: Some(op), target, value } => unsplat_operand(module, op, value, target),
        ExprKind::Unary { op: UnaryOp::Plus, operand } => module.replace(id, operand),
        ExprKind::Builtin { overload, arguments } => unsplat_arguments(module, id, overload.get().builtin, arguments),
        _ => {}
    }
}

/// The precision that an operand gives its operation, once it is written.
pub fn written_precision(expr: &Expr) -> Option<Precision> {
    expr.precision.filter(|_| !expr.becomes_literal())
}

pub fn negated(module: &mut Module, condition: ExprId) -> ExprId {
    match &mut module[condition].kind {
        ExprKind::Unary { op: UnaryOp::Not, operand } => return *operand,
        ExprKind::Binary { op: op @ BinaryOp::Equal, .. } => *op = BinaryOp::NotEqual,
        ExprKind::Binary { op: op @ BinaryOp::NotEqual, .. } => *op = BinaryOp::Equal,
        _ => return module.unary(UnaryOp::Not, condition, Span::NONE),
    }
    condition
}

/// Whether both are one variable, or one fixed part of it.
pub fn is_same_place(module: &Module, one: ExprId, other: ExprId) -> bool {
    use ExprKind::*;
    let is_same_step = match (module[one].kind, module[other].kind) {
        (Variable(one), Variable(other)) => return one == other,
        (Field { index: one, .. }, Field { index: other, .. }) => one == other,
        (Swizzle { swizzle: one, .. }, Swizzle { swizzle: other, .. }) => one == other,
        (Index { index: one, .. }, Index { index: other, .. }) => {
            module.integer_value(one).is_some() && module.integer_value(one) == module.integer_value(other)
        }
        _ => false,
    };
    let bases = module[one].kind.base().zip(module[other].kind.base());
    is_same_step && bases.is_some_and(|(one, other)| is_same_place(module, one, other))
}

fn shape(module: &Module, id: ExprId) -> Option<Numeric> {
    module[id].ty.as_numeric()
}

/// `v[0]` as `v.x`.
fn name_component(module: &mut Module, id: ExprId, base: ExprId, index: ExprId) {
    if let Some(position) = module.integer_value(index).filter(|_| shape(module, base).is_some_and(Numeric::is_vector))
    {
        join_swizzles(module, id, base, Swizzle::new(&[position as u8]));
    }
}

/// `v.zyx.x` as `v.z`, and `v.xyz` as `v`.
fn join_swizzles(module: &mut Module, id: ExprId, mut base: ExprId, mut swizzle: Swizzle) {
    if let (ExprKind::Swizzle { base: vector, swizzle: inner }, None) = (module[base].kind, module[base].value) {
        let joined: Vec<_> = swizzle.components().iter().map(|&it| inner.components()[usize::from(it)]).collect();
        (base, swizzle) = (vector, Swizzle::new(&joined));
    }
    if module[base].ty == module[id].ty && swizzle.components().iter().zip(0..).all(|(&it, place)| it == place) {
        module.replace(id, base);
    } else {
        module[id].kind = ExprKind::Swizzle { base, swizzle };
    }
}

fn simplify_constructor(module: &mut Module, id: ExprId, arguments: List<ExprId>) {
    let ty = module[id].ty;
    if shape(module, id).is_some_and(Numeric::is_vector) && arguments.len() > 1 {
        let mut parts: Vec<ExprId> = Vec::new();
        let total: u32 = module[arguments].iter().map(|&it| module.types.scalars(module[it].ty)).sum();
        for position in arguments.ids() {
            let argument = module[position];
            let inner = spliced(module, id, argument).filter(|_| total == module.types.scalars(ty));
            for part in inner.map_or(vec![argument], |inner| module[inner].to_vec()) {
                if !parts.last().is_some_and(|&last| extend_swizzle(module, last, part)) {
                    parts.push(part);
                }
            }
        }
        if parts[..] != module[arguments] {
            module[id].kind = ExprKind::Construct(module.arguments.add_list(parts));
        }
    }
    if let ExprKind::Construct(remaining) = module[id].kind
        && let [only] = module[remaining]
        && module[only].ty == ty
    {
        module.replace(id, only);
    }
}

/// The arguments of `vec2(a, b)` in `vec4(vec2(a, b), c)`, which can stand in its place.
fn spliced(module: &Module, outer: ExprId, inner: ExprId) -> Option<List<ExprId>> {
    let ExprKind::Construct(arguments) = module[inner].kind else { return None };
    let total: u32 = module[arguments].iter().map(|&it| module.types.scalars(module[it].ty)).sum();
    let is_alike = module[inner].ty.scalar() == module[outer].ty.scalar()
        && module[inner].precision == module[outer].precision
        && module[arguments].iter().all(|&it| shape(module, it).is_some_and(|shape| !shape.is_matrix()));
    (is_alike && module[inner].value.is_none() && total == module.types.scalars(module[inner].ty)).then_some(arguments)
}

/// Turns `v.x` into `v.xy` if `next` is `v.y`.
fn extend_swizzle(module: &mut Module, id: ExprId, next: ExprId) -> bool {
    let (ExprKind::Swizzle { base, swizzle }, ExprKind::Swizzle { base: other, swizzle: more }) =
        (module[id].kind, module[next].kind)
    else {
        return false;
    };
    let components = [swizzle.components(), more.components()].concat();
    let can_join = components.len() <= 4 && module[id].value.is_none() && is_same_place(module, base, other);
    if can_join {
        let joined = module.components(base, &components);
        module.replace(id, joined);
        join_swizzles(module, id, base, Swizzle::new(&components));
    }
    can_join
}

fn simplify_operation(module: &mut Module, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) {
    unsplat_operand(module, op, right, left);
    if !matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
        unsplat_operand(module, op, left, right);
    }
    let is_neutral = |operand: ExprId, neutral: u32| {
        let (Some(shape), Some(&[bits])) = (shape(module, operand), module.value(operand)) else { return false };
        module[operand].becomes_literal() && bits == Bits::from(neutral).convert(Scalar::Uint, shape.scalar)
    };
    // `-0.0 + 0.0` is not `-0.0`.
    let is_integer = module[id].ty.scalar().is_some_and(Scalar::is_integer);
    match op {
        BinaryOp::Multiply | BinaryOp::Divide if is_neutral(right, 1) => module.replace(id, left),
        BinaryOp::Multiply if is_neutral(left, 1) => module.replace(id, right),
        BinaryOp::Subtract if is_neutral(right, 0) => module.replace(id, left),
        BinaryOp::Add if is_integer && is_neutral(right, 0) => module.replace(id, left),
        BinaryOp::Add if is_integer && is_neutral(left, 0) => module.replace(id, right),
        _ => {}
    }
}

/// `v * vec3(x)` as `v * x`.
fn unsplat_operand(module: &mut Module, op: BinaryOp, operand: ExprId, other: ExprId) {
    let is_arithmetic = matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide);
    if is_arithmetic && module[operand].ty == module[other].ty && is_splat(module, operand) {
        unsplat(module, operand);
    }
}

/// `max(v, vec3(x))` as `max(v, x)`, where there is such an overload.
fn unsplat_arguments(module: &mut Module, id: ExprId, builtin: Builtin, arguments: List<ExprId>) {
    let positions = match builtin {
        Builtin::Min | Builtin::Max | Builtin::Mod => 1..2,
        Builtin::Clamp => 1..3,
        Builtin::Mix => 2..3,
        Builtin::Step => 0..1,
        Builtin::Smoothstep => 0..2,
        _ => return,
    };
    let splats = module[arguments][positions.clone()].to_vec();
    if !splats.iter().all(|&argument| is_splat(module, argument)) {
        return;
    }
    let mut types: Vec<_> = module[arguments].iter().map(|&argument| module[argument].ty).collect();
    for ty in &mut types[positions] {
        *ty = ty.scalar().map_or(*ty, |scalar| Type::vector(scalar, 1));
    }
    if let Some(overload) = builtin.overload(&types) {
        splats.into_iter().for_each(|argument| unsplat(module, argument));
        module[id].kind = ExprKind::Builtin { overload, arguments };
    }
}

/// Whether it is written as a vector made from one scalar of its own kind.
fn is_splat(module: &Module, id: ExprId) -> bool {
    let Some(shape) = shape(module, id).filter(|shape| shape.is_vector()) else { return false };
    match (module.value(id), module[id].kind) {
        (Some(scalars), _) => module[id].becomes_literal() && scalars.iter().all(|&bits| bits == scalars[0]),
        (None, ExprKind::Construct(arguments)) => {
            matches!(module[arguments], [only] if module[only].ty == Type::vector(shape.scalar, 1))
        }
        _ => false,
    }
}

fn unsplat(module: &mut Module, id: ExprId) {
    match (module[id].kind, module[id].value, module[id].ty.scalar()) {
        (ExprKind::Construct(arguments), None, _) => module.replace(id, module[arguments.id(0)]),
        // A value starts with its first scalar.
        (_, _, Some(scalar)) => {
            module[id] = Expr { kind: ExprKind::Literal, ty: Type::vector(scalar, 1), ..module[id] }
        }
        _ => {}
    }
}

/// `x = x + y` as `x += y`.
fn make_compound(module: &mut Module, id: ExprId, target: ExprId, value: ExprId) {
    use BinaryOp::*;
    let ExprKind::Binary { op, left, right } = module[value].kind else { return };
    let has_compound = !op.is_comparison() && !matches!(op, And | Xor | Or | Comma);
    let is_matrix = |operand| shape(module, operand).is_none_or(Numeric::is_matrix);
    let commutes = op == Add || op == Multiply && !is_matrix(left) && !is_matrix(right);
    let other = match is_same_place(module, target, left) {
        true => right,
        false if commutes && is_same_place(module, target, right) => left,
        false => return,
    };
    if has_compound && module[value].value.is_none() && !module[other].has_side_effects() {
        module[id].kind = ExprKind::Assign { op: Some(op), target, value: other };
    }
}
