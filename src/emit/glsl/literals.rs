//! Values. A float is the shortest text that reads back to the same bits.

use super::Writer;
use super::expressions::{ASSIGNMENT, PREFIX};
use crate::arena::Id;
use crate::ir::Bits;
use crate::lang::{Numeric, Scalar, Type, YuvStandard};
use crate::lower::Dialect;

impl Writer<'_> {
    #[inline(never)]
    pub(super) fn literal(&mut self, ty: Type, value: Id<Bits>, floor: u8) {
        match ty.as_numeric() {
            Some(shape) if shape.is_scalar() => {
                self.scalar(shape.scalar, self.module.constants.get(value, 1)[0], floor)
            }
            _ => self.other_literal(ty, value),
        }
    }

    #[inline(never)]
    fn other_literal(&mut self, ty: Type, value: Id<Bits>) {
        let Some(shape) = ty.as_numeric() else {
            let standard = self.module.constants.get(value, 1)[0];
            return self.text.push(YuvStandard::ALL[standard.0 as usize].spelling());
        };
        let scalars = self.module.constants.get(value, shape.components() as u32);
        self.type_name(ty);
        self.text.push("(");
        self.scalar(shape.scalar, scalars[0], ASSIGNMENT);
        if !is_made_of_first(shape, scalars) {
            for &bits in &scalars[1..] {
                self.text.push(", ");
                self.scalar(shape.scalar, bits, ASSIGNMENT);
            }
        }
        self.text.push(")");
    }

    /// Most numbers in a shader are one digit.
    #[cfg_attr(for_speed, inline(always))]
    fn scalar(&mut self, scalar: Scalar, bits: Bits, floor: u8) {
        let digit = bits.float() as u8;
        match scalar {
            Scalar::Float if digit < 10 && bits == f32::from(digit).into() => {
                self.text.push_first(3, [b'0' + digit, b'.', b'0']);
            }
            Scalar::Int if bits.0 < 10 => self.text.push_first(1, [b'0' + bits.0 as u8]),
            _ => self.any_scalar(scalar, bits, floor),
        }
    }

    #[inline(never)]
    fn any_scalar(&mut self, scalar: Scalar, bits: Bits, floor: u8) {
        let has_sign = scalar != Scalar::Uint && bits.int() < 0;
        self.enclose(has_sign && PREFIX < floor, |writer| match scalar {
            Scalar::Float => writer.float(bits.float()),
            // Its digits alone do not fit into an `int`.
            Scalar::Int if bits.int() == i32::MIN => writer.text.push("(-2147483647 - 1)"),
            Scalar::Int => writer.text.number(bits.int()),
            Scalar::Uint => {
                writer.text.number(bits.0);
                writer.text.push("u");
            }
            Scalar::Bool => writer.text.push(if bits.bool() { "true" } else { "false" }),
        });
    }

    #[inline]
    fn float(&mut self, value: f32) {
        if value.is_finite() {
            self.text.push(zmij::Buffer::new().format_finite(value))
        } else {
            self.not_finite(value)
        }
    }

    #[cold]
    fn not_finite(&mut self, value: f32) {
        if !self.dialect.is_modern() {
            return self.float(if value.is_nan() { 0.0 } else { f32::MAX.copysign(value) });
        }
        if matches!(self.dialect, Dialect::Desktop(..330)) {
            self.text.push("(");
            self.float(if value.is_nan() { 0.0 } else { value.signum() });
            return self.text.push(" / 0.0)");
        }
        self.text.push(&format!("uintBitsToFloat({:#010X}u)", value.to_bits()));
    }
}

/// Whether a constructor makes all of it from its first scalar.
fn is_made_of_first(shape: Numeric, scalars: &[Bits]) -> bool {
    if !shape.is_matrix() {
        return scalars.iter().all(|&bits| bits == scalars[0]);
    }
    let rows = usize::from(shape.rows);
    (0..).zip(scalars).all(|(at, &bits)| bits == if at / rows == at % rows { scalars[0] } else { Bits(0) })
}
