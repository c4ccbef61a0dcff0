//! Scalars. A float is the shortest text that reads back to the same bits.

use super::expressions::PREFIX;
use super::{Language, Writer};
use crate::ir::Bits;
use crate::lang::{Scalar, Type};

impl<L: Language> Writer<'_, L> {
    /// Most numbers in a shader are one digit.
    #[cfg_attr(for_speed, inline(always))]
    pub fn scalar(&mut self, scalar: Scalar, bits: Bits, floor: u8) {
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
        let scalar = scalar.as_built();
        let has_sign = (scalar.is_float() || scalar.is_signed()) && bits.0 >> (8 * scalar.bytes() - 1) != 0;
        self.enclose(has_sign && PREFIX < floor, |writer| match scalar.as_built() {
            Scalar::Float => writer.float(bits.float()),
            // Its digits alone do not fit into an `int`.
            Scalar::Int if bits.int() == i32::MIN => writer.text.push("(-2147483647 - 1)"),
            Scalar::Int => writer.text.number(bits.int()),
            Scalar::Uint => {
                writer.text.number(bits.uint());
                writer.text.push("u");
            }
            Scalar::Bool => writer.text.push(if bits.bool() { "true" } else { "false" }),
            _ if scalar.is_float() && !bits.real(scalar).is_finite() => {
                writer.text.push(Type::vector(scalar, 1).keyword().unwrap_or_default());
                writer.enclose(true, |writer| L::not_finite(writer, bits.real(scalar) as f32));
            }
            _ => writer.text.push(&bits.spell(scalar)),
        });
    }

    #[inline]
    pub fn float(&mut self, value: f32) {
        if value.is_finite() {
            self.text.push(zmij::Buffer::new().format_finite(value))
        } else {
            L::not_finite(self, value)
        }
    }
}
