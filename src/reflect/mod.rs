//! What a shader offers to the API and to other stages: variables, blocks, names and facts about its stage.
//!
//! ```
//! use chamfer::{Compiler, Spec, Stage};
//!
//! let mut compiler = Compiler::new(Spec::WebGl);
//! let shader = compiler.check(Stage::Vertex, "uniform vec4 at, spare; void main() { gl_Position = at; }");
//! let reflection = compiler.reflect(&shader)?;
//! let active: Vec<_> = reflection.uniforms().filter(|it| it.is_active()).map(|it| it.name()).collect();
//! assert_eq!(active, ["at"]);
//! # Ok::<(), chamfer::reflect::TooLarge>(())
//! ```
//
// Everything here is a view of the module, and nothing runs unless it is asked for.
// Depends on `shader`, `naming`, `ir`, `source`, `config`, `lang`, `arena` and `sort`.
// `declared` is the reader's, and is only offered here.

mod activity;
mod block;
mod budget;
mod flatten;
mod gl;
mod grid;
mod names;
mod outlined;
mod packing;
mod reflection;
#[cfg(feature = "serde")]
mod serialize;
mod stage;
mod tally;
mod variable;

pub use crate::lang::{
    BlendEquation, DepthLayout, Dim, Format, Interpolation, Memory, Numeric, Packing, Precision, Primitive, Sampling,
    Scalar, ScalarKind, Spacing, Texel, Texture, TextureClass, Type, TypeKind, Winding,
};
#[cfg(feature = "spirv-in")]
pub use crate::read::declared;
pub use block::Block;
pub use flatten::Entry;
pub use packing::{Placement, RegisterMap};
pub use reflection::{Reflection, TooLarge};
pub use stage::StageInfo;
pub use variable::Variable;

#[cfg(doctest)]
#[doc = include_str!("../../docs/reflection.md")]
struct Manual;

pub(crate) use budget::Budget;
pub(crate) use flatten::COUNTER_BYTES;
#[cfg(feature = "shape")]
pub(crate) use flatten::Path;
pub(crate) use grid::{COLUMNS, Grid};
pub(crate) use outlined::Outlined;
pub(crate) use packing::Shapes;
pub(crate) use reflection::uniform_rows;
pub(crate) use tally::Tally;
