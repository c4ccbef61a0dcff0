//! Arithmetic on buffer references, for which GLSL has only their addresses.

use super::values::Value;
use crate::lang::{BinaryOp, Numeric, Scalar};
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::{Reader, Result};
use spirv::{Decoration, Op};

const ADDRESS: Numeric = Numeric { scalar: Scalar::Uint64, columns: 1, rows: 1 };

impl Reader<'_> {
    /// The reference `count` elements after `base`.
    pub(super) fn offset_reference(&mut self, base: Id, count: Id) -> Result<Value> {
        let (ty, address) = (self.type_of(base)?, self.address(base)?);
        let sum = self.past_elements(address, self.module.decoration(ty, Decoration::ArrayStride), count)?;
        self.aggregate(ty, &[sum])
    }

    /// A reference to what an access chain leads to.
    pub(super) fn address_of(&mut self, chain: Id) -> Result<Value> {
        let instruction = *self.module.instruction(chain, self.word)?;
        let (base, mut indices) = (instruction.operand(2)?, instruction.from(3));
        let (mut address, mut ty) = (self.address(base)?, self.place(base)?.ty);
        if instruction.op == Op::PtrAccessChain {
            let stride = self.module.decoration(self.type_of(base)?, Decoration::ArrayStride);
            (address, indices) = (self.past_elements(address, stride, instruction.operand(3)?)?, instruction.from(4));
        }
        for &index in indices {
            (address, ty) = self.address_of_part(address, ty, index)?;
        }
        self.aggregate(instruction.operand(0)?, &[address])
    }

    /// With the part's type.
    fn address_of_part(&mut self, address: Value, ty: Id, index: Id) -> Result<(Value, Id)> {
        let (stride, element) = match self.shape(ty)? {
            Shape::Struct(members) => {
                let position = self.module.constant(index, self.word)? as usize;
                let offset = self.module.decoration(Subject::member(ty, position), Decoration::Offset);
                let (Some(offset), Some(&member)) = (offset, members.get(position)) else {
                    return self.refuse("the structure has no such member with an offset");
                };
                let offset = self.literal(offset.into(), Scalar::Uint64);
                return Ok((self.binary(address, BinaryOp::Add, offset), member));
            }
            Shape::Array { element, .. } => (self.module.decoration(ty, Decoration::ArrayStride), element),
            Shape::Numeric(vector) if vector.is_vector() => {
                (Some(vector.scalar.bytes()), self.module.instruction(ty, self.word)?.operand(1)?)
            }
            _ => (None, ty),
        };
        Ok((self.past_elements(address, stride, index)?, element))
    }

    fn address(&mut self, reference: Id) -> Result<Value> {
        let reference = self.value(reference)?;
        Ok(self.construct(ADDRESS, &[reference]))
    }

    fn past_elements(&mut self, address: Value, stride: Option<u32>, count: Id) -> Result<Value> {
        let Some(stride) = stride else { return self.lack("arithmetic on this pointer") };
        let count = self.signed(count, true)?;
        let (count, stride) = (self.construct(ADDRESS, &[count]), self.literal(stride.into(), Scalar::Uint64));
        let offset = self.binary(count, BinaryOp::Multiply, stride);
        Ok(self.binary(address, BinaryOp::Add, offset))
    }
}
