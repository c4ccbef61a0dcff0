//! The functions on an integer's bits.

use super::{Component, UNDEFINED};
use crate::ir::Bits;
use crate::lang::Scalar;

fn width(scalar: Scalar) -> u32 {
    8 * scalar.as_built().bytes()
}

/// The mask of `count` bits from `offset` up, if they all lie inside the number.
fn field_mask(scalar: Scalar, offset: Bits, count: Bits) -> Option<u64> {
    let fits = offset.0 + count.0 <= width(scalar).into();
    fits.then(|| if count.0 == 0 { 0 } else { u64::MAX >> (u64::BITS - count.uint()) << offset.0 })
}

pub fn extract(scalar: Scalar, value: Bits, offset: Bits, count: Bits) -> Component {
    match field_mask(scalar, offset, count) {
        None => UNDEFINED,
        Some(0) => Ok(Bits(0)),
        Some(mask) => {
            let (at_top, down) = (value.0 << mask.leading_zeros(), u64::BITS - count.uint());
            let field = if scalar.is_signed() { (at_top as i64 >> down).into() } else { (at_top >> down).into() };
            Ok(Bits::of_integer(scalar, field))
        }
    }
}

pub fn insert(scalar: Scalar, [base, inserted, offset, count]: [Bits; 4]) -> Component {
    let Some(mask) = field_mask(scalar, offset, count) else { return UNDEFINED };
    Ok(Bits(base.0 & !mask | inserted.0.wrapping_shl(offset.uint()) & mask))
}

pub fn reverse(scalar: Scalar, value: Bits) -> Bits {
    Bits(value.0.reverse_bits() >> (u64::BITS - width(scalar)))
}

pub fn lowest_set(value: Bits) -> i32 {
    if value.0 == 0 { -1 } else { value.0.trailing_zeros() as i32 }
}

/// For a negative number, the highest bit that is clear.
pub fn highest_set(scalar: Scalar, value: Bits) -> i32 {
    let number = value.integer(scalar);
    let bits = if number < 0 { !number } else { number } as u64;
    63 - bits.leading_zeros() as i32
}
