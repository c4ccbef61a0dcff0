//! The types of single numbers.

/// What the components of a scalar, vector or matrix are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `float`
    Float,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `bool`
    Bool,
    /// `double`
    Double,
    /// `int64_t`
    Int64,
    /// `uint64_t`
    Uint64,
    /// `float16_t`
    Float16,
    /// `int16_t`
    Int16,
    /// `uint16_t`
    Uint16,
    /// `int8_t`
    Int8,
    /// `uint8_t`
    Uint8,
}

/// A [`Scalar`] without its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    /// Floating point.
    Float,
    /// An integer with a sign.
    Signed,
    /// An integer without one.
    Unsigned,
    /// `bool`
    Bool,
}

impl Scalar {
    pub(crate) const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Float, Int, Uint, Bool, Double, Int64, Uint64, Float16, Int16, Uint16, Int8, Uint8]
    };

    /// Whether a source or a pass of this build can make a number that has not 32 bits.
    pub(crate) const HAS_OTHER_WIDTHS: bool = cfg!(any(feature = "desktop-in", feature = "shape"));

    /// The same, but a build without other widths knows that it is one of GLSL ES's four, and drops the code for the rest.
    #[inline(always)]
    pub(crate) fn as_built(self) -> Scalar {
        match self {
            _ if Scalar::HAS_OTHER_WIDTHS => self,
            Scalar::Float | Scalar::Int | Scalar::Uint => self,
            _ => Scalar::Bool,
        }
    }

    /// What kind of number it is.
    #[inline]
    pub const fn kind(self) -> ScalarKind {
        match self {
            Scalar::Float | Scalar::Double | Scalar::Float16 => ScalarKind::Float,
            Scalar::Int | Scalar::Int64 | Scalar::Int16 | Scalar::Int8 => ScalarKind::Signed,
            Scalar::Uint | Scalar::Uint64 | Scalar::Uint16 | Scalar::Uint8 => ScalarKind::Unsigned,
            Scalar::Bool => ScalarKind::Bool,
        }
    }

    /// The room that it takes in a buffer, where a `bool` is as large as a `uint`.
    #[inline]
    pub const fn bytes(self) -> u32 {
        match self {
            Scalar::Double | Scalar::Int64 | Scalar::Uint64 => 8,
            Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Bool => 4,
            Scalar::Float16 | Scalar::Int16 | Scalar::Uint16 => 2,
            Scalar::Int8 | Scalar::Uint8 => 1,
        }
    }

    /// Whether it is a floating-point type of any width.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), ScalarKind::Float)
    }

    /// Whether it is an integer type of any width.
    #[inline]
    pub const fn is_integer(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed | ScalarKind::Unsigned)
    }

    /// Whether it is an integer type with a sign.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self.kind(), ScalarKind::Signed)
    }

    /// What follows the digits of its literals. The 8-bit types have no literals.
    pub(crate) fn suffix(self) -> Option<&'static str> {
        Some(match self {
            Scalar::Float | Scalar::Int => "",
            Scalar::Uint => "u",
            Scalar::Double => "lf",
            Scalar::Int64 => "l",
            Scalar::Uint64 => "ul",
            Scalar::Float16 => "hf",
            Scalar::Int16 => "s",
            Scalar::Uint16 => "us",
            Scalar::Bool | Scalar::Int8 | Scalar::Uint8 => return None,
        })
    }

    /// The integer of this many bytes.
    #[cfg(any(feature = "shape", feature = "spirv-in"))]
    pub(crate) fn integer(bytes: u32, is_signed: bool) -> Scalar {
        let [unsigned, signed] = match bytes {
            1 => [Scalar::Uint8, Scalar::Int8],
            2 => [Scalar::Uint16, Scalar::Int16],
            4 => [Scalar::Uint, Scalar::Int],
            _ => [Scalar::Uint64, Scalar::Int64],
        };
        if is_signed { signed } else { unsigned }
    }

    /// The unsigned integer of the same width.
    #[cfg(feature = "shape")]
    pub(crate) fn unsigned(self) -> Scalar {
        Scalar::integer(self.bytes(), false)
    }

    /// What is no integer stays as it is.
    #[cfg(feature = "spirv-in")]
    pub(crate) fn with_sign(self, is_signed: bool) -> Scalar {
        if self.is_integer() { Scalar::integer(self.bytes(), is_signed) } else { self }
    }

    /// The lowest and the highest value of an integer type.
    pub(crate) fn range(self) -> (i128, i128) {
        let values = 1 << (8 * self.bytes());
        if self.is_signed() { (-values / 2, values / 2 - 1) } else { (0, values - 1) }
    }
}
