//! The functions on an integer's bits.

use super::{Component, UNDEFINED};
use crate::ir::Bits;

/// The mask of `count` bits from `offset` up, if they all lie inside a word.
fn field_mask(offset: Bits, count: Bits) -> Option<u32> {
    let fits = u64::from(offset.0) + u64::from(count.0) <= u32::BITS.into();
    fits.then(|| (((1u64 << count.0) - 1) << offset.0) as u32)
}

pub fn extract(value: Bits, offset: Bits, count: Bits, is_signed: bool) -> Component {
    match field_mask(offset, count) {
        None => UNDEFINED,
        Some(0) => Ok(Bits(0)),
        Some(mask) => {
            let (at_top, down) = (value.0 << mask.leading_zeros(), u32::BITS - count.0);
            Ok(if is_signed { (at_top as i32 >> down).into() } else { Bits(at_top >> down) })
        }
    }
}

pub fn insert(base: Bits, inserted: Bits, offset: Bits, count: Bits) -> Component {
    let Some(mask) = field_mask(offset, count) else { return UNDEFINED };
    Ok(Bits(base.0 & !mask | inserted.0.wrapping_shl(offset.0) & mask))
}

pub fn lowest_set(value: Bits) -> Bits {
    if value.0 == 0 { (-1).into() } else { Bits(value.0.trailing_zeros()) }
}

/// For a negative number, the highest bit that is clear.
pub fn highest_set(value: Bits, is_signed: bool) -> Bits {
    let bits = if is_signed && value.int() < 0 { !value.0 } else { value.0 };
    (31 - bits.leading_zeros() as i32).into()
}
