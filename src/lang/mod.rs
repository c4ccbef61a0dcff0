//! The vocabulary that every stage shares: versions, stages, types, qualifiers, and the tables of `builtins/`.
//!
//! Depends only on `arena`.

mod bits;
mod conversion;
mod dialect;
mod extension;
mod functions;
mod gate;
mod keywords;
mod layout;
mod layout_words;
mod limits;
mod names;
mod operators;
mod qualifiers;
mod resources;
mod scalar;
mod set;
mod spec;
mod stage;
mod types;
mod variables;

pub use bits::{Bits, SizedNumber};
pub(crate) use bits::{float_of, integer_of};
pub use conversion::Conversion;
pub use dialect::{Dialect, Dialects, Profile, Version};
pub use extension::{Behavior, Extension, Extensions};
pub use functions::{Builtin, BuiltinSet, Overload, OverloadId, ResultPrecision, Role};
pub use gate::{Feature, Features, Gate, GateId};
pub use keywords::{Keyword, Meaning, QualifierWord, SyntaxWord, YuvStandard};
pub use layout::{BlendEquation, DepthLayout, Format, Interlock, MatrixOrder, Packing, Primitive, Spacing, Winding};
pub use layout_words::{LayoutKey, LayoutWord, Layouts};
pub use limits::Limits;
pub use names::{Name, Names, TargetWord};
pub use operators::{BinaryOp, UnaryOp};
pub use qualifiers::{Interpolation, Memory, Precision, Sampling};
pub use resources::{Resource, Resources};
pub use scalar::{Scalar, ScalarKind};
pub use spec::Spec;
pub use stage::{Stage, Stages};
pub use types::{
    ArrayId, COMPONENT_SETS, CooperativeId, Dim, Numeric, ReferenceId, StructId, Texel, Texture, TextureClass, Type,
    TypeKind,
};
pub use variables::{BuiltinConstant, BuiltinStruct, BuiltinVariable, Element, Shape, VariableForm};

/// Declares an enum whose variants are spelled as words, with the way from each to the other.
macro_rules! words {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $spelling:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $(#[$doc])* $variant,)*
        }

        #[allow(dead_code, reason = "not every list of words is read in both directions")]
        impl $name {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const SPELLINGS: &[&str] = &[$($spelling),*];

            /// How it is written.
            pub const fn spelling(self) -> &'static str {
                Self::SPELLINGS[self as usize]
            }

            /// The one that is written as `spelling`.
            pub fn from_spelling(spelling: &str) -> Option<Self> {
                $crate::lang::position_of(spelling, Self::SPELLINGS).map(|position| Self::ALL[position])
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(self.spelling())
            }
        }
    };
}
pub(crate) use words;

/// One search serves every list of [`words`].
#[inline(never)]
pub(crate) fn position_of(spelling: &str, spellings: &[&str]) -> Option<usize> {
    spellings.iter().position(|known| *known == spelling)
}
