//! One number of any type.

use super::{Scalar, ScalarKind, Type};
use half::f16;

/// One scalar of any type: its own bits, and zeros above them. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(pub u64);

impl Bits {
    pub fn float(self) -> f32 {
        f32::from_bits(self.uint())
    }

    pub fn int(self) -> i32 {
        self.0 as i32
    }

    pub fn uint(self) -> u32 {
        self.0 as u32
    }

    pub fn bool(self) -> bool {
        self.0 != 0
    }

    /// Its value, as a floating-point `scalar` of any width.
    #[inline]
    pub fn real(self, scalar: Scalar) -> f64 {
        match scalar.as_built() {
            Scalar::Double => f64::from_bits(self.0),
            Scalar::Float16 => f16::from_bits(self.0 as u16).to_f64(),
            _ => self.float().into(),
        }
    }

    /// The nearest floating-point `scalar`.
    #[inline]
    pub fn of_real(scalar: Scalar, value: f64) -> Bits {
        // The sign and payload of a computed NaN differ between processors, and the output must not.
        let value = if value.is_nan() { f64::NAN } else { value };
        match scalar.as_built() {
            Scalar::Double => Bits(value.to_bits()),
            Scalar::Float16 => Bits(f16::from_f64(value).to_bits().into()),
            _ if value.is_nan() => f32::NAN.into(),
            _ => (value as f32).into(),
        }
    }

    /// Its value, as an integer `scalar` of any width.
    #[inline]
    pub fn integer(self, scalar: Scalar) -> i128 {
        let spare = u64::BITS - 8 * scalar.as_built().bytes();
        if scalar.is_signed() { ((self.0 << spare) as i64 >> spare).into() } else { self.0.into() }
    }

    /// The low bits of `value`, as many as `scalar` has.
    #[inline]
    pub fn of_integer(scalar: Scalar, value: i128) -> Bits {
        Bits(value as u64 & u64::MAX >> (u64::BITS - 8 * scalar.as_built().bytes()))
    }

    /// As GLSL writes a finite value of `scalar`.
    pub fn spell(self, scalar: Scalar) -> String {
        let digits = match scalar.kind() {
            ScalarKind::Bool => return self.bool().to_string(),
            ScalarKind::Float if scalar == Scalar::Double => zmij::Buffer::new().format(self.real(scalar)).to_owned(),
            ScalarKind::Float => zmij::Buffer::new().format(self.real(scalar) as f32).to_owned(),
            ScalarKind::Signed => (self.integer(scalar) as i64).to_string(),
            ScalarKind::Unsigned => self.0.to_string(),
        };
        match scalar.suffix() {
            Some(suffix) => digits + suffix,
            None => format!("{}({digits})", Type::vector(scalar, 1).keyword().unwrap_or_default()),
        }
    }

    /// What a constructor makes of it.
    #[inline]
    pub fn convert(self, from: Scalar, to: Scalar) -> Bits {
        if from == to { self } else { self.convert_to_other(from.as_built(), to.as_built()) }
    }

    fn convert_to_other(self, from: Scalar, to: Scalar) -> Bits {
        match (from.kind(), to.kind()) {
            (ScalarKind::Float, ScalarKind::Float) => Bits::of_real(to, self.real(from)),
            (ScalarKind::Float, ScalarKind::Bool) => (self.real(from) != 0.0).into(),
            (ScalarKind::Float, _) => {
                // A negative float has no defined `uint`; GPUs go through `int`.
                let (real, lowest) = (self.real(from), -1 << (8 * to.bytes() - 1));
                let whole = if real < 0.0 { i128::from(real as i64) } else { i128::from(real as u64) };
                Bits::of_integer(to, whole.max(lowest).min(to.range().1))
            }
            (ScalarKind::Signed, ScalarKind::Float) => Bits::of_real(to, self.integer(from) as i64 as f64),
            (_, ScalarKind::Float) => Bits::of_real(to, self.0 as f64),
            (_, ScalarKind::Bool) => self.bool().into(),
            _ => Bits::of_integer(to, self.integer(from)),
        }
    }
}

impl From<f32> for Bits {
    fn from(value: f32) -> Bits {
        value.to_bits().into()
    }
}

impl From<u32> for Bits {
    fn from(value: u32) -> Bits {
        Bits(value.into())
    }
}

impl From<i32> for Bits {
    fn from(value: i32) -> Bits {
        (value as u32).into()
    }
}

impl From<bool> for Bits {
    fn from(value: bool) -> Bits {
        Bits(value.into())
    }
}

/// A number whose type is not `float`, `int` or `uint`, such as `1.0lf` or `1ul`. It displays as GLSL writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizedNumber {
    scalar: Scalar,
    /// As bytes, which keep the nodes of the syntax tree small.
    bits: [u8; 8],
}

impl SizedNumber {
    pub(crate) fn new(scalar: Scalar, bits: Bits) -> SizedNumber {
        SizedNumber { scalar, bits: bits.0.to_le_bytes() }
    }

    /// The type and the digits of a literal with a suffix such as `lf` or `ul`.
    pub(crate) fn split(spelling: &str) -> (Scalar, &str) {
        let suffixed = |scalar: Scalar| {
            let suffix = scalar.suffix()?;
            let (digits, end) = spelling.split_at_checked(spelling.len().checked_sub(suffix.len())?)?;
            end.eq_ignore_ascii_case(suffix).then_some((scalar, digits))
        };
        let scalars = [Scalar::Double, Scalar::Float16, Scalar::Uint64, Scalar::Int64, Scalar::Uint16, Scalar::Int16];
        scalars.into_iter().find_map(suffixed).unwrap_or((Scalar::Int64, spelling))
    }

    /// The value of such a literal, and whether it fits its type.
    pub(crate) fn parse(spelling: &str) -> (SizedNumber, bool) {
        let (scalar, digits) = SizedNumber::split(spelling);
        if scalar.is_float() {
            let bits = Bits::of_real(scalar, digits.parse().unwrap_or_default());
            return (SizedNumber::new(scalar, bits), bits.real(scalar).is_finite());
        }
        let value = integer_of(digits).unwrap_or(u64::MAX);
        let bits = Bits::of_integer(scalar, value.into());
        (SizedNumber::new(scalar, bits), integer_of(digits) == Some(bits.0))
    }

    pub(crate) fn bits(self) -> Bits {
        Bits(u64::from_le_bytes(self.bits))
    }

    /// Its type.
    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    /// Its value, if its type is a floating-point one.
    pub fn as_float(self) -> Option<f64> {
        self.scalar.is_float().then(|| self.bits().real(self.scalar))
    }

    /// Its value, if its type is an integer one.
    pub fn as_integer(self) -> Option<i128> {
        self.scalar.is_integer().then(|| self.bits().integer(self.scalar))
    }
}

/// The value of decimal, octal or hexadecimal digits, if it has at most 64 bits.
pub(crate) fn integer_of(digits: &str) -> Option<u64> {
    match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16).ok(),
        [b'0', ..] => u64::from_str_radix(digits, 8).ok(),
        _ => digits.parse().ok(),
    }
}

/// The `float` that is nearest to a literal without its suffix.
#[inline]
pub(crate) fn float_of(digits: &str) -> f32 {
    #[cfg(target_family = "wasm")]
    let value = lexical_parse_float::FromLexical::from_lexical(digits.as_bytes());
    #[cfg(not(target_family = "wasm"))]
    let value = digits.parse();
    value.unwrap_or_default()
}

impl std::fmt::Display for SizedNumber {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&self.bits().spell(self.scalar))
    }
}
