//! The sizes of types, as the module's own offsets and strides give them. One pass finds all, since parts come first.

use crate::read::Result;
use crate::read::binary::index::Module;
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use hashbrown::HashMap;
use spirv::{Decoration, Op};

const REFERENCE_BYTES: u32 = 8;

#[derive(Default)]
pub struct Extents {
    /// Of the integer and `bool` constants, with no specialization.
    values: HashMap<Id, u32>,
    sizes: HashMap<Id, u32>,
}

impl Extents {
    pub fn of(module: &Module) -> Result<Extents> {
        let mut extents = Extents::default();
        for instruction in module.globals() {
            let Some(position) = instruction.result_position() else { continue };
            let (id, word) = (instruction.operand(position)?, instruction.word);
            if let Some(shape) = module.definition(id, word)?.shape {
                extents.sizes.extend(extents.measure(module, id, shape).map(|size| (id, size)));
            } else {
                let value = module.bits(id, word)?.map(|bits| bits.uint()).or_else(|| extents.compute(instruction));
                extents.values.extend(value.map(|value| (id, value)));
            }
        }
        Ok(extents)
    }

    pub fn size(&self, ty: Id) -> Option<u32> {
        self.sizes.get(&ty).copied()
    }

    pub fn value(&self, constant: Id) -> Option<u32> {
        self.values.get(&constant).copied()
    }

    fn measure(&self, module: &Module, ty: Id, shape: Shape) -> Option<u32> {
        match shape {
            Shape::Numeric(numeric) => Some(numeric.scalar.bytes() * u32::from(numeric.rows)),
            Shape::Pointer { .. } => Some(REFERENCE_BYTES),
            Shape::Array { length: None, .. } => Some(0),
            Shape::Array { length: Some(length), .. } => {
                module.decoration(ty, Decoration::ArrayStride)?.checked_mul(self.value(length)?)
            }
            Shape::Struct(members) => {
                let offset = |position| module.decoration(Subject::member(ty, position), Decoration::Offset);
                let last = (0..members.len()).max_by_key(|&position| offset(position))?;
                offset(last)?.checked_add(self.member_size(module, Subject::member(ty, last), members[last])?)
            }
            _ => None,
        }
    }

    fn member_size(&self, module: &Module, member: Subject, ty: Id) -> Option<u32> {
        match module.shape(ty, 0).ok()? {
            Shape::Numeric(matrix) if matrix.columns > 1 => {
                let vectors = if module.has(member, Decoration::RowMajor) { matrix.rows } else { matrix.columns };
                module.decoration(member, Decoration::MatrixStride)?.checked_mul(vectors.into())
            }
            // It may be declared after the structure.
            Shape::Pointer { .. } => Some(REFERENCE_BYTES),
            _ => self.size(ty),
        }
    }

    /// The operations that go into the length of an array.
    fn compute(&self, instruction: &Instruction) -> Option<u32> {
        let (&operation, operands) =
            instruction.from(2).split_first().filter(|_| instruction.op == Op::SpecConstantOp)?;
        let operand = |position: usize| self.value(*operands.get(position)?);
        let (left, right) = (operand(0)?, operand(1).or((operands.len() == 1).then_some(0))?);
        let (signed_left, signed_right) = (left.cast_signed(), right.cast_signed());
        Some(match Op::from_u32(operation)? {
            Op::SConvert | Op::UConvert => left,
            Op::SNegate => left.wrapping_neg(),
            Op::Not => !left,
            Op::IAdd => left.wrapping_add(right),
            Op::ISub => left.wrapping_sub(right),
            Op::IMul => left.wrapping_mul(right),
            Op::UDiv => left.checked_div(right)?,
            Op::UMod => left.checked_rem(right)?,
            Op::SDiv => signed_left.checked_div(signed_right)?.cast_unsigned(),
            Op::SRem => signed_left.checked_rem(signed_right)?.cast_unsigned(),
            Op::SMod if signed_right > 0 => signed_left.rem_euclid(signed_right).cast_unsigned(),
            Op::ShiftLeftLogical => left.checked_shl(right)?,
            Op::ShiftRightLogical => left.checked_shr(right)?,
            Op::ShiftRightArithmetic => signed_left.checked_shr(right)?.cast_unsigned(),
            Op::BitwiseAnd | Op::LogicalAnd => left & right,
            Op::BitwiseOr | Op::LogicalOr => left | right,
            Op::BitwiseXor => left ^ right,
            Op::IEqual | Op::LogicalEqual | Op::LogicalNot => (left == right).into(),
            Op::INotEqual | Op::LogicalNotEqual => (left != right).into(),
            Op::ULessThan => (left < right).into(),
            Op::ULessThanEqual => (left <= right).into(),
            Op::UGreaterThan => (left > right).into(),
            Op::UGreaterThanEqual => (left >= right).into(),
            Op::SLessThan => (signed_left < signed_right).into(),
            Op::SLessThanEqual => (signed_left <= signed_right).into(),
            Op::SGreaterThan => (signed_left > signed_right).into(),
            Op::SGreaterThanEqual => (signed_left >= signed_right).into(),
            Op::Select => operand(if left == 0 { 2 } else { 1 })?,
            _ => return None,
        })
    }
}
