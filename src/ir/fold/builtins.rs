//! Built-in functions. A call is a constant expression exactly if it can be evaluated here.

use super::operators::{compare, component};
use super::packing::{Encoding, pack, unpack};
use super::{Component, Folded, Operand, UNDEFINED, integer, matrix};
use crate::arena::List;
use crate::ir::{Bits, ExprId, Module};
use crate::lang::{BinaryOp, Builtin, Overload, Scalar};
use std::cmp::Ordering;

pub fn builtin(module: &Module, overload: &Overload, arguments: List<ExprId>) -> Option<Folded> {
    // Missing arguments repeat the last one, and are never looked at.
    let operand = |position: usize| Operand::of(module, *module[arguments].get(position).or(module[arguments].last())?);
    let operands = [operand(0)?, operand(1)?, operand(2)?, operand(3)?];
    if let Some(folded) = on_whole_values(overload, operands) {
        return Some(folded);
    }
    let positions = 0..overload.result.as_numeric()?.components();
    positions.map(|position| on_components(overload, operands.map(|operand| operand.at(position)))).collect()
}

fn on_whole_values(overload: &Overload, [a, b, c, _]: [Operand; 4]) -> Option<Folded> {
    use Builtin::*;
    let dot = |a: Operand, b: Operand| a.reals().zip(b.reals()).map(|(a, b)| a * b).sum::<f64>();
    let result = overload.result.as_numeric()?;
    let length = |reals: &mut dyn Iterator<Item = f64>| reals.map(|real| real * real).sum::<f64>().sqrt();
    let one = |real: f64| Folded::one(Bits::of_real(result.scalar, real));
    let each = |component: &dyn Fn(usize) -> f64| matrix::from_fn(result, &|_, row| component(row));
    let scaled = |factor: f64| each(&|axis| factor * a.element(0, axis));
    let blend = |of_a: f64, of_b: f64| each(&|axis| of_a * a.element(0, axis) + of_b * b.element(0, axis));
    Some(match overload.builtin {
        Length => one(length(&mut a.reals())),
        Distance => one(length(&mut a.reals().zip(b.reals()).map(|(a, b)| a - b))),
        Dot => one(dot(a, b)),
        Cross => {
            let term = |i: usize, j: usize| a.element(0, i % 3) * b.element(0, j % 3);
            each(&|axis| term(axis + 1, axis + 2) - term(axis + 2, axis + 1))
        }
        Normalize => match length(&mut a.reals()) {
            0.0 => a.reals().map(|_| UNDEFINED).collect(),
            length => each(&|axis| a.element(0, axis) / length),
        },
        Faceforward => scaled(if dot(c, b) < 0.0 { 1.0 } else { -1.0 }),
        Reflect => blend(1.0, -2.0 * dot(a, b)),
        Refract => {
            let (eta, cosine) = (c.element(0, 0), dot(a, b));
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { each(&|_| 0.0) } else { blend(eta, -(eta * cosine + k.sqrt())) }
        }
        OuterProduct => matrix::from_fn(result, &|column, row| a.element(0, row) * b.element(0, column)),
        Transpose => matrix::from_fn(result, &|column, row| a.element(row, column)),
        Determinant => one(matrix::determinant(a)),
        Inverse => matrix::inverse(a),
        Any => Folded::one(a.scalars.iter().any(|bits| bits.bool())),
        All => Folded::one(a.scalars.iter().all(|bits| bits.bool())),
        PackSnorm2x16 | PackSnorm4x8 => pack(Encoding::Snorm, a),
        PackUnorm2x16 | PackUnorm4x8 => pack(Encoding::Unorm, a),
        PackHalf2x16 => pack(Encoding::Half, a),
        UnpackSnorm2x16 | UnpackSnorm4x8 => unpack(Encoding::Snorm, a.at(0), result.rows.into()),
        UnpackUnorm2x16 | UnpackUnorm4x8 => unpack(Encoding::Unorm, a.at(0), result.rows.into()),
        UnpackHalf2x16 => unpack(Encoding::Half, a.at(0), result.rows.into()),
        PackDouble2x32 | PackInt2x32 | PackUint2x32 | PackFloat2x16 if Scalar::HAS_OTHER_WIDTHS => {
            Folded::one(Bits(a.at(0).0 | a.at(1).0 << (4 * result.scalar.bytes())))
        }
        UnpackDouble2x32 | UnpackInt2x32 | UnpackUint2x32 | UnpackFloat2x16 if Scalar::HAS_OTHER_WIDTHS => {
            let half = |position: u32| {
                Bits::of_integer(result.scalar, (a.at(0).0 >> (position * 8 * result.scalar.bytes())).into())
            };
            (0..2).map(half).collect()
        }
        _ => return None,
    })
}

fn on_components(overload: &Overload, [a, b, c, d]: [Bits; 4]) -> Option<Component> {
    use Builtin::*;
    let scalar = overload.parameters().first()?.scalar()?;
    let is_signed = scalar.is_signed();
    let is_less = |left, right| compare(scalar, left, right) == Some(Ordering::Less);
    let operator = |op| Some(component(op, scalar, a, b));
    let bits = match overload.builtin {
        LessThan => return operator(BinaryOp::Less),
        LessThanEqual => return operator(BinaryOp::LessEqual),
        GreaterThan => return operator(BinaryOp::Greater),
        GreaterThanEqual => return operator(BinaryOp::GreaterEqual),
        Equal => return operator(BinaryOp::Equal),
        NotEqual => return operator(BinaryOp::NotEqual),
        MatrixCompMult => return operator(BinaryOp::Multiply),
        BitfieldExtract => return Some(integer::extract(scalar, a, b, c)),
        BitfieldInsert => return Some(integer::insert(scalar, [a, b, c, d])),
        Clamp if is_less(c, b) => return Some(UNDEFINED),
        Min if is_less(b, a) => b,
        Max | Clamp if is_less(a, b) => b,
        Clamp if is_less(c, a) => c,
        Min | Max | Clamp => a,
        Mix if overload.parameters()[2].scalar() == Some(Scalar::Bool) => {
            if c.bool() {
                b
            } else {
                a
            }
        }
        Abs if is_signed => Bits::of_integer(scalar, a.integer(scalar).abs()),
        Sign if is_signed => Bits::of_integer(scalar, a.integer(scalar).signum()),
        Not => (!a.bool()).into(),
        Isnan => a.real(scalar).is_nan().into(),
        Isinf => a.real(scalar).is_infinite().into(),
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => a,
        DoubleBitsToInt64 | DoubleBitsToUint64 | Int64BitsToDouble | Uint64BitsToDouble => a,
        BitfieldReverse => integer::reverse(scalar, a),
        BitCount => a.0.count_ones().into(),
        FindLSB => Bits::of_integer(overload.result.scalar()?, integer::lowest_set(a).into()),
        FindMSB => Bits::of_integer(overload.result.scalar()?, integer::highest_set(scalar, a).into()),
        Ldexp if b.int() > if scalar == Scalar::Double { 1024 } else { 128 } => return Some(UNDEFINED),
        Ldexp => Bits::of_real(scalar, a.real(scalar) * 2f64.powi(b.int() / 2) * 2f64.powi(b.int() - b.int() / 2)),
        _ => return on_floats(overload, scalar, [a, b, c].map(|bits| bits.real(scalar))),
    };
    Some(Ok(bits))
}

/// Computes in double precision, so that the result does not depend on the platform's single-precision library.
fn on_floats(overload: &Overload, scalar: Scalar, [x, y, z]: [f64; 3]) -> Option<Component> {
    use Builtin::*;
    let takes_two = overload.parameters().len() == 2;
    let is_undefined = match overload.builtin {
        Asin | Acos => x.abs() > 1.0,
        Atan => takes_two && x == 0.0 && y == 0.0,
        Acosh => x < 1.0,
        Atanh => x.abs() >= 1.0,
        Pow => x < 0.0 || x == 0.0 && y <= 0.0,
        Log | Log2 | Inversesqrt => x <= 0.0,
        Sqrt => x < 0.0,
        Smoothstep => x == y,
        _ => false,
    };
    let value = match overload.builtin {
        Radians => x.to_radians(),
        Degrees => x.to_degrees(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan if takes_two => x.atan2(y),
        Atan => x.atan(),
        Sinh => x.sinh(),
        Cosh => x.cosh(),
        Tanh => x.tanh(),
        Asinh => x.asinh(),
        Acosh => x.acosh(),
        Atanh => x.atanh(),
        Pow => x.powf(y),
        Exp => x.exp(),
        Log => x.ln(),
        Exp2 => x.exp2(),
        Log2 => x.log2(),
        Sqrt => x.sqrt(),
        Inversesqrt => x.sqrt().recip(),
        Abs => x.abs(),
        Sign if x == 0.0 => 0.0,
        Sign => x.signum(),
        Floor => x.floor(),
        Trunc => x.trunc(),
        // ESSL leaves the direction of a tie open, and GPUs round to even.
        Round | RoundEven => x.round_ties_even(),
        Ceil => x.ceil(),
        Fract => x - x.floor(),
        Mod => modulo(scalar, x, y),
        Mix => x * (1.0 - z) + y * z,
        Step if y < x => 0.0,
        Step => 1.0,
        Smoothstep => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Fma => x * y + z,
        DFdx | DFdy | Fwidth => 0.0,
        _ => return None,
    };
    Some(if is_undefined { UNDEFINED } else { Ok(Bits::of_real(scalar, value)) })
}

/// Each step is rounded as a GPU rounds it, or `mod(1.0, 0.1)` would be a whole step off. Where that rounding leaves
/// the range from 0 to `y`, the exact remainder stands in.
fn modulo(scalar: Scalar, x: f64, y: f64) -> f64 {
    let rounded = |value: f64| Bits::of_real(scalar, value).real(scalar);
    let remainder = x - rounded(y * rounded(x / y).floor());
    if (0.0..1.0).contains(&(remainder / y)) { remainder } else { (x * y.signum()).rem_euclid(y) * y.signum() }
}
