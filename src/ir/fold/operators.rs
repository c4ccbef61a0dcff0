//! Operators and numeric constructors.

use super::{Component, Folded, Operand, UNDEFINED, matrix};
use crate::arena::List;
use crate::ir::{Bits, ExprId, Module, Types};
use crate::lang::{BinaryOp, Scalar, Type, TypeKind, UnaryOp};
use std::cmp::Ordering;

pub fn unary(module: &Module, op: UnaryOp, operand: ExprId) -> Option<Folded> {
    let operand = Operand::of(module, operand)?;
    let apply = |bits: Bits| match op {
        UnaryOp::Negate if operand.shape.scalar == Scalar::Float => Bits::from(-bits.float()),
        UnaryOp::Negate => Bits(bits.0.wrapping_neg()),
        UnaryOp::Not => Bits::from(!bits.bool()),
        UnaryOp::BitNot => Bits(!bits.0),
        _ => bits,
    };
    Some(operand.scalars.iter().copied().map(apply).collect())
}

pub fn binary(module: &mut Module, op: BinaryOp, left: ExprId, right: ExprId, result: Type) -> Option<Folded> {
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        let ty = module[left].ty;
        // Every level of the type is visited on the way to each scalar.
        module.constants.spend(module.types.scalars(ty).saturating_mul(module.types.depth(ty))).then_some(())?;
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
        _ if scalar == Scalar::Float => return float_arithmetic(op, left.float(), right.float()),
        _ => return integer_arithmetic(op, scalar == Scalar::Int, left, right),
    };
    Ok(holds.into())
}

pub(super) fn compare(scalar: Scalar, left: Bits, right: Bits) -> Option<Ordering> {
    match scalar {
        Scalar::Float => left.float().partial_cmp(&right.float()),
        Scalar::Int => Some(left.int().cmp(&right.int())),
        Scalar::Uint | Scalar::Bool => Some(left.0.cmp(&right.0)),
    }
}

fn float_arithmetic(op: BinaryOp, left: f32, right: f32) -> Component {
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        _ => left / right,
    };
    // The sign and payload of a computed NaN differ between processors, and the output must not.
    match result.is_nan() {
        true if left.is_nan() || right.is_nan() => Ok(f32::NAN.into()),
        true => Err(f32::NAN.into()),
        false => Ok(result.into()),
    }
}

fn integer_arithmetic(op: BinaryOp, is_signed: bool, left: Bits, right: Bits) -> Component {
    let (a, b) = (left.0, right.0);
    let bits = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => {
            return Err(if is_signed { i32::MAX.into() } else { Bits(u32::MAX) });
        }
        BinaryOp::Divide if is_signed => left.int().saturating_div(right.int()) as u32,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder if is_signed && (left.int() < 0 || right.int() < 0) => return UNDEFINED,
        BinaryOp::Remainder => a % b,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if b >= u32::BITS => return UNDEFINED,
        BinaryOp::ShiftLeft => a << b,
        BinaryOp::ShiftRight if is_signed => (left.int() >> b) as u32,
        BinaryOp::ShiftRight => a >> b,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitXor => a ^ b,
        _ => a | b,
    };
    Ok(Bits(bits))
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
            true => matrix::from_fn(shape, |column, row| if column == row { scalar.float() } else { 0.0 }),
            false => std::iter::repeat_n(scalar, shape.components()).collect(),
        });
    }
    if shape.is_matrix() && first.shape.is_matrix() {
        let is_inside = |column, row| column < first.shape.columns.into() && row < first.shape.rows.into();
        let element =
            |column, row| if is_inside(column, row) { first.element(column, row) } else { (column == row).into() };
        return Some(matrix::from_fn(shape, element));
    }
    let operands = module[arguments].iter().filter_map(|&argument| Operand::of(module, argument));
    let converted =
        operands.flat_map(|it| it.scalars.iter().map(move |bits| bits.convert(it.shape.scalar, shape.scalar)));
    Some(converted.take(shape.components()).collect())
}
