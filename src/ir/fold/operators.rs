//! Operators and numeric constructors.

use super::{Component, Folded, Operand, UNDEFINED, matrix};
use crate::arena::List;
use crate::ir::{Bits, ExprId, Module, Types};
use crate::lang::{BinaryOp, Scalar, Type, TypeKind, UnaryOp};
use std::cmp::Ordering;

pub fn unary(module: &Module, op: UnaryOp, operand: ExprId) -> Option<Folded> {
    let operand = Operand::of(module, operand)?;
    let scalar = operand.shape.scalar;
    let apply = |bits: Bits| match op {
        UnaryOp::Negate if scalar.is_float() => Bits(bits.0 ^ 1 << (8 * scalar.bytes() - 1)),
        UnaryOp::Negate => Bits::of_integer(scalar, -bits.integer(scalar)),
        UnaryOp::Not => Bits::from(!bits.bool()),
        UnaryOp::BitNot => Bits::of_integer(scalar, !bits.integer(scalar)),
        _ => bits,
    };
    Some(operand.scalars.iter().copied().map(apply).collect())
}

pub fn binary(module: &mut Module, op: BinaryOp, left: ExprId, right: ExprId, result: Type) -> Option<Folded> {
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        let ty = module[left].ty;
        // Every level of the type is visited on the way to each scalar.
        if !module.constants.spend(module.types.scalars(ty).saturating_mul(module.types.depth(ty))) {
            return None;
        }
        let are_equal = equal(&module.types, ty, module.value(left)?, module.value(right)?);
        return Some(Folded::one(are_equal == (op == BinaryOp::Equal)));
    }
    let (left, right) = (Operand::of(module, left)?, Operand::of(module, right)?);
    let is_linear_algebra =
        (left.shape.is_matrix() || right.shape.is_matrix()) && !left.shape.is_scalar() && !right.shape.is_scalar();
    if op == BinaryOp::Multiply && is_linear_algebra {
        return Some(matrix::product(left, right));
    }
    let positions = 0..result.as_numeric()?.components();
    Some(positions.map(|position| component(op, left.shape.scalar, left.at(position), right.at(position))).collect())
}

pub(super) fn component(op: BinaryOp, scalar: Scalar, left: Bits, right: Bits) -> Component {
    let order = compare(scalar, left, right);
    let holds = match op {
        BinaryOp::Less => order.is_some_and(Ordering::is_lt),
        BinaryOp::Greater => order.is_some_and(Ordering::is_gt),
        BinaryOp::LessEqual => order.is_some_and(Ordering::is_le),
        BinaryOp::GreaterEqual => order.is_some_and(Ordering::is_ge),
        BinaryOp::Equal => order == Some(Ordering::Equal),
        BinaryOp::NotEqual | BinaryOp::Xor => order != Some(Ordering::Equal),
        BinaryOp::And => left.bool() && right.bool(),
        BinaryOp::Or => left.bool() || right.bool(),
        _ if scalar.is_float() => return float_arithmetic(op, scalar, left.real(scalar), right.real(scalar)),
        _ => return integer_arithmetic(op, scalar, left, right),
    };
    Ok(holds.into())
}

pub(super) fn compare(scalar: Scalar, left: Bits, right: Bits) -> Option<Ordering> {
    if scalar.is_float() {
        left.real(scalar).partial_cmp(&right.real(scalar))
    } else {
        Some(left.integer(scalar).cmp(&right.integer(scalar)))
    }
}

fn float_arithmetic(op: BinaryOp, scalar: Scalar, left: f64, right: f64) -> Component {
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        _ => left / right,
    };
    let is_undefined = result.is_nan() && !left.is_nan() && !right.is_nan();
    let bits = Bits::of_real(scalar, result);
    if is_undefined { Err(bits) } else { Ok(bits) }
}

fn integer_arithmetic(op: BinaryOp, scalar: Scalar, left: Bits, right: Bits) -> Component {
    let (a, b, (_, highest)) = (left.integer(scalar), right.integer(scalar), scalar.range());
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => return Err(Bits::of_integer(scalar, highest)),
        BinaryOp::Divide => (a / b).min(highest),
        BinaryOp::Remainder if a < 0 || b < 0 => return UNDEFINED,
        BinaryOp::Remainder => a % b,
        // The count has a type of its own. A negative one has its top bit set, and so is too large.
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if right.0 >= (8 * scalar.bytes()).into() => return UNDEFINED,
        BinaryOp::ShiftLeft => a << right.0,
        BinaryOp::ShiftRight => a >> right.0,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitXor => a ^ b,
        _ => a | b,
    };
    Ok(Bits::of_integer(scalar, value))
}

/// Equal bits are not enough: the two zeros are equal, and a NaN is not equal to itself.
fn equal(types: &Types, ty: Type, left: &[Bits], right: &[Bits]) -> bool {
    match ty.kind() {
        TypeKind::Array(id) => {
            let element = types[id].element;
            let size = types.scalars(element).max(1) as usize;
            left.chunks(size).zip(right.chunks(size)).all(|(left, right)| equal(types, element, left, right))
        }
        TypeKind::Struct(id) => {
            let mut end = 0;
            types.fields[types[id].fields].iter().all(|field| {
                let start = end;
                end += types.scalars(field.ty) as usize;
                equal(types, field.ty, &left[start..end], &right[start..end])
            })
        }
        _ => {
            let scalar = ty.scalar().unwrap_or(Scalar::Uint);
            left.iter().zip(right).all(|(&left, &right)| compare(scalar, left, right) == Some(Ordering::Equal))
        }
    }
}

pub fn construct(module: &Module, ty: Type, arguments: List<ExprId>) -> Option<Folded> {
    let shape = ty.as_numeric()?;
    let first = Operand::of(module, *module[arguments].first()?)?;
    if arguments.len() == 1 && first.shape.is_scalar() {
        let scalar = first.at(0).convert(first.shape.scalar, shape.scalar);
        return Some(match shape.is_matrix() {
            true => matrix::from_fn(shape, &|column, row| if column == row { scalar.real(shape.scalar) } else { 0.0 }),
            false => std::iter::repeat_n(scalar, shape.components()).collect(),
        });
    }
    if shape.is_matrix() && first.shape.is_matrix() {
        let is_inside = |column, row| column < first.shape.columns.into() && row < first.shape.rows.into();
        let element =
            |column, row| if is_inside(column, row) { first.element(column, row) } else { (column == row).into() };
        return Some(matrix::from_fn(shape, &element));
    }
    let operands = module[arguments].iter().filter_map(|&argument| Operand::of(module, argument));
    let converted =
        operands.flat_map(|it| it.scalars.iter().map(move |bits| bits.convert(it.shape.scalar, shape.scalar)));
    Some(converted.take(shape.components()).collect())
}
