//! Copies of arrays whose length is a specialization constant, which GLSL does not assign whole.

use super::places::Step;
use super::statements::{Condition, Statement};
use super::values::Value;
use crate::lang::{BinaryOp, Bits, Scalar};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::text::text;
use crate::read::{Reader, Result};

impl Reader<'_> {
    pub(super) fn has_specialized_length(&self, ty: Id) -> Result<bool> {
        Ok(self.module.definition(ty, self.word)?.has_specialized_length)
    }

    pub(super) fn copy_parts(&mut self, target: Value, source: Value, ty: Id) -> Result<()> {
        let copy_part = |this: &mut Self, step| {
            let ((target, ty), (source, _)) = (this.value_part(target, ty, step)?, this.value_part(source, ty, step)?);
            this.copy_parts(target, source, ty)
        };
        match self.shape(ty)? {
            _ if !self.has_specialized_length(ty)? => self.assign(target, source),
            Shape::Array { length: Some(length), .. } => {
                let (index, zero) = (self.temporary("int", "index"), self.literal(Bits(0), Scalar::Int));
                self.assign(index, zero);
                let length = self.converted(length, Scalar::Int)?;
                let condition =
                    Some(Condition { value: self.binary(index, BinaryOp::Less, length), is_negated: false });
                let body = self.scoped(|this| copy_part(this, Step::Computed(index)))?;
                let step = vec![text!(self, index.text, "++")];
                self.emit(Statement::Loop { condition, step, body, mentions: self.body.mentions });
            }
            _ => (0..self.count_of_parts(ty)?)
                .try_for_each(|member| self.nested(|this| copy_part(this, Step::Fixed(member))))?,
        }
        Ok(())
    }
}
