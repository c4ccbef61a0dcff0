//! Built-in functions, from `builtins/functions.txt`.

use super::set::set_of;
use super::{Dim, GateId, Name, Precision, Scalar, Texel, Texture, TextureClass, Type};

/// One concrete signature of a built-in function.
#[derive(Debug)]
pub struct Overload {
    pub builtin: Builtin,
    pub result: Type,
    pub precision: ResultPrecision,
    /// Whether it writes an argument or memory, or orders invocations.
    pub has_effects: bool,
    pub gate: GateId,
    /// The first parameter, or `void`. It rules out most overloads without a look at the others.
    pub first: Type,
    /// Where its parameters lie in `PARAMETERS` and `ROLES`. Overloads with equal lists share one.
    start: u16,
    count: u8,
}

#[derive(Clone, Copy, Debug)]
pub enum ResultPrecision {
    Fixed(Precision),
    /// The highest precision among this many leading arguments.
    OfFirst(u8),
}

/// What a parameter is for, where the checker or a back end must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    Out,
    Bias,
    Lod,
    Gradient,
    /// The reference value of a depth comparison.
    Compare,
    Sample,
    /// A constant texel offset.
    Offset,
    /// Four constant texel offsets; the parameter's type is that of one.
    Offsets,
    /// The constant component to gather.
    Component,
    /// Any constant expression.
    Constant,
    /// The size of a subgroup's clusters: a constant power of two.
    #[cfg_attr(not(feature = "desktop-in"), expect(dead_code))]
    Cluster,
    /// A buffer or shared variable that is updated in place.
    Memory,
    /// A buffer or shared variable that is read in place.
    #[cfg_attr(not(feature = "vulkan-in"), expect(dead_code))]
    Loaded,
    /// The lowest level of detail.
    #[cfg_attr(not(feature = "vulkan-in"), expect(dead_code))]
    Clamp,
    /// A fragment input itself, not its value.
    Interpolant,
    /// An image that is read, written, or both at once.
    Read,
    Written,
    Updated,
}

/// An overload's place in the table of all overloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverloadId(u16);

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

impl Overload {
    pub const MAX_PARAMETERS: usize = MAX_PARAMETERS;

    #[inline]
    pub fn parameters(&self) -> &[Type] {
        &PARAMETERS[self.start.into()..][..self.count.into()]
    }

    #[inline]
    pub fn roles(&self) -> &[Role] {
        &ROLES[self.start.into()..][..self.count.into()]
    }
}

impl OverloadId {
    /// For tables that run beside that of the overloads.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn get(self) -> &'static Overload {
        &OVERLOADS[self.index()]
    }
}

impl Builtin {
    #[inline]
    pub fn named(name: Name) -> Option<Builtin> {
        name.position_in(Name::FUNCTIONS).map(|position| Self::ALL[position])
    }

    pub fn name(self) -> Name {
        Name::in_group(Name::FUNCTIONS, self as usize)
    }

    #[inline]
    pub fn spelling(self) -> &'static str {
        self.name().fixed_spelling()
    }

    /// Its overloads in all versions, stages and extensions.
    #[inline]
    pub fn overloads(self) -> impl Iterator<Item = OverloadId> + Clone {
        let is_named = (self as usize) < Self::ALL.len();
        if is_named { OVERLOAD_BOUNDS[self as usize]..OVERLOAD_BOUNDS[self as usize + 1] } else { 0..0 }.map(OverloadId)
    }

    /// The function that does its work from ESSL 3.00 and GLSL 1.30 on.
    pub fn modern(self) -> Builtin {
        MODERN[self as usize]
    }

    /// The first overload with exactly these parameters, whatever its gate.
    pub fn overload(self, parameters: &[Type]) -> Option<OverloadId> {
        self.overloads().find(|id| id.get().parameters() == parameters)
    }
}

set_of! {
    /// A set of built-in functions.
    pub struct BuiltinSet(Builtin);
}
