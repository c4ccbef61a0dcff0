//! Evaluates operators, constructors and built-in functions on constants.
//!
//! Floats of every width are computed as `f64`, and narrowed once.
//! Where GLSL leaves a result undefined, the value is the one that browsers give, and is marked.

mod builtins;
mod integer;
mod matrix;
mod operators;
mod packing;

pub use builtins::builtin;
pub use operators::{binary, construct, unary};

use super::{Bits, ExprId, Module};
use crate::lang::Numeric;

/// A scalar, vector or matrix that has just been computed.
#[derive(Clone, Copy, Default)]
pub struct Folded {
    scalars: [Bits; 16],
    len: usize,
    pub is_undefined: bool,
}

impl Folded {
    pub fn scalars(&self) -> &[Bits] {
        &self.scalars[..self.len]
    }

    fn one(scalar: impl Into<Bits>) -> Folded {
        std::iter::once(scalar.into()).collect()
    }
}

/// One computed scalar: defined, or with the stand-in for an undefined result.
type Component = Result<Bits, Bits>;

/// The stand-in for most undefined results.
const UNDEFINED: Component = Err(Bits(0));

impl FromIterator<Component> for Folded {
    fn from_iter<I: IntoIterator<Item = Component>>(components: I) -> Folded {
        let mut folded = Folded::default();
        for component in components {
            let (Ok(bits) | Err(bits)) = component;
            folded.scalars[folded.len] = bits;
            folded.len += 1;
            folded.is_undefined |= component.is_err();
        }
        folded
    }
}

impl FromIterator<Bits> for Folded {
    fn from_iter<I: IntoIterator<Item = Bits>>(scalars: I) -> Folded {
        scalars.into_iter().map(Component::Ok).collect()
    }
}

/// A constant scalar, vector or matrix that is being read.
#[derive(Clone, Copy)]
struct Operand<'a> {
    shape: Numeric,
    scalars: &'a [Bits],
}

impl<'a> Operand<'a> {
    fn of(module: &'a Module, expr: ExprId) -> Option<Operand<'a>> {
        Some(Operand { shape: module[expr].ty.as_numeric()?, scalars: module.value(expr)? })
    }

    /// A scalar stands for every component.
    fn at(self, position: usize) -> Bits {
        self.scalars[position.min(self.scalars.len() - 1)]
    }

    fn reals(self) -> impl Iterator<Item = f64> + Clone + use<'a> {
        self.scalars.iter().map(move |bits| bits.real(self.shape.scalar))
    }

    fn element(self, column: usize, row: usize) -> f64 {
        self.scalars[column * usize::from(self.shape.rows) + row].real(self.shape.scalar)
    }
}
