//! Constant values. A value is its scalars in a row: matrices by columns, then arrays and structures in order.
//! Its type gives its shape, so a part of a value is just a later place in the same row.

use super::{ExprId, Module};
use crate::arena::{Id, reusable};
use crate::lang::{Scalar, Type};

/// One scalar of any type. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(pub u32);

impl Bits {
    pub fn float(self) -> f32 {
        f32::from_bits(self.0)
    }

    pub fn int(self) -> i32 {
        self.0 as i32
    }

    pub fn bool(self) -> bool {
        self.0 != 0
    }

    /// What a constructor makes of it.
    pub fn convert(self, from: Scalar, to: Scalar) -> Bits {
        match (from, to) {
            (Scalar::Float, Scalar::Int) => (self.float() as i32).into(),
            // Undefined in ESSL; GPUs go through `int`.
            (Scalar::Float, Scalar::Uint) if self.float() < 0.0 => (self.float() as i32).into(),
            (Scalar::Float, Scalar::Uint) => Bits(self.float() as u32),
            (Scalar::Float, Scalar::Bool) => (self.float() != 0.0).into(),
            (Scalar::Int, Scalar::Float) => (self.int() as f32).into(),
            (Scalar::Uint | Scalar::Bool, Scalar::Float) => (self.0 as f32).into(),
            (_, Scalar::Bool) => self.bool().into(),
            _ => self,
        }
    }
}

impl From<f32> for Bits {
    fn from(value: f32) -> Bits {
        Bits(value.to_bits())
    }
}

impl From<i32> for Bits {
    fn from(value: i32) -> Bits {
        Bits(value as u32)
    }
}

impl From<bool> for Bits {
    fn from(value: bool) -> Bits {
        Bits(value.into())
    }
}

/// The scalars of all values of a module.
#[derive(Default)]
pub struct Constants {
    scalars: Vec<Bits>,
    /// Scalars copied or compared for arrays and structures, which unlike other values can be of any size.
    spent: u64,
    /// Past this, arrays and structures are no longer folded.
    pub budget: u32,
}

reusable!(Constants { storage: scalars; values: spent, budget });

impl Constants {
    #[inline]
    pub fn add(&mut self, scalars: &[Bits]) -> Id<Bits> {
        let start = self.next();
        self.scalars.extend_from_slice(scalars);
        start
    }

    #[inline]
    pub fn get(&self, start: Id<Bits>, count: u32) -> &[Bits] {
        &self.scalars[start.index()..][..count as usize]
    }

    pub fn len(&self) -> usize {
        self.scalars.len()
    }

    pub fn is_over_budget(&self) -> bool {
        self.spent > self.budget.into()
    }

    pub(super) fn next(&self) -> Id<Bits> {
        Id::new(self.scalars.len())
    }

    pub(super) fn append_copy(&mut self, start: Id<Bits>, count: u32) {
        self.scalars.extend_from_within(start.index()..start.index() + count as usize);
    }

    /// Whether the budget has room for work on so many scalars.
    pub(super) fn spend(&mut self, count: u32) -> bool {
        self.spent += u64::from(count);
        !self.is_over_budget()
    }
}

impl Module {
    /// The scalars of an expression's value, if it has one.
    #[inline]
    pub fn value(&self, expr: ExprId) -> Option<&[Bits]> {
        let expr = &self[expr];
        Some(self.constants.get(expr.value?, self.types.scalars(expr.ty)))
    }

    /// The value of an `int` or a `uint`.
    #[inline]
    pub fn integer_value(&self, expr: ExprId) -> Option<i64> {
        match (self[expr].ty, self.value(expr)?) {
            (Type::INT, [bits]) => Some(bits.int().into()),
            (Type::UINT, [bits]) => Some(bits.0.into()),
            _ => None,
        }
    }

    pub fn bool_value(&self, expr: ExprId) -> Option<bool> {
        self.value(expr).filter(|_| self[expr].ty == Type::BOOL).map(|scalars| scalars[0].bool())
    }
}
