//! Constants, each declared once.

use super::emitter::Emitter;
use super::limits::Limit;
use crate::arena::Id;
use crate::ir::Bits;
use crate::lang::{Numeric, Scalar, Type};
use crate::source::Span;
use spirv::{Op, StorageClass, Word};

impl Emitter<'_> {
    pub fn scalar(&mut self, scalar: Scalar, bits: Bits) -> Word {
        match self.tables.scalars.get(&scalar_key(scalar, bits)) {
            Some(&id) => id,
            None => self.declare_scalar(scalar, bits),
        }
    }

    #[inline(never)]
    fn declare_scalar(&mut self, scalar: Scalar, bits: Bits) -> Word {
        let id = self.add_scalar([Op::ConstantFalse, Op::ConstantTrue, Op::Constant], scalar, bits);
        self.tables.scalars.insert(scalar_key(scalar, bits), id);
        id
    }

    /// Adds a constant by the one of the three instructions that fits it.
    pub fn add_scalar(&mut self, [no, yes, number]: [Op; 3], scalar: Scalar, bits: Bits) -> Word {
        let (ty, id) = (self.type_id(Type::vector(scalar, 1)), self.out.fresh_id());
        match scalar {
            Scalar::Bool => self.out.globals.add(if bits.bool() { yes } else { no }, [ty, id]),
            _ if scalar.bytes() > 4 => self.out.globals.add(number, [ty, id, bits.uint(), (bits.0 >> 32) as Word]),
            // A narrow integer fills its word with its sign.
            _ => self.out.globals.add(number, [ty, id, bits.integer(scalar) as Word]),
        }
        id
    }

    pub fn uint(&mut self, value: u32) -> Word {
        self.scalar(Scalar::Uint, Bits::from(value))
    }

    pub fn int(&mut self, value: u32) -> Word {
        self.scalar(Scalar::Int, Bits::from(value))
    }

    pub fn float(&mut self, value: f32) -> Word {
        self.scalar(Scalar::Float, value.into())
    }

    /// A scalar or vector whose components are all this small whole number.
    pub fn filled(&mut self, ty: Type, value: u32) -> Word {
        let numeric = shape(ty);
        self.numeric_constant(numeric, &[Bits::from(value).convert(Scalar::Uint, numeric.scalar); 4])
    }

    pub fn zero(&mut self, ty: Type) -> Word {
        let ty = self.type_id(ty);
        self.out.shared_constant(Op::ConstantNull, ty, &[])
    }

    /// The value of type `ty` that starts at `start`.
    #[inline(never)]
    pub fn constant(&mut self, ty: Type, start: Id<Bits>, span: Span) -> Word {
        let constants = &self.module.constants;
        match ty.as_numeric() {
            Some(numeric) if numeric.is_scalar() => self.scalar(numeric.scalar, constants.get(start, 1)[0]),
            Some(numeric) => self.vector_or_matrix(numeric, constants.get(start, numeric.components() as u32)),
            None => self.aggregate_constant(ty, start, span),
        }
    }

    #[inline(always)]
    pub fn numeric_constant(&mut self, numeric: Numeric, scalars: &[Bits]) -> Word {
        if numeric.is_scalar() {
            self.scalar(numeric.scalar, scalars[0])
        } else {
            self.vector_or_matrix(numeric, scalars)
        }
    }

    #[inline(never)]
    fn vector_or_matrix(&mut self, numeric: Numeric, scalars: &[Bits]) -> Word {
        let (part, count) = match numeric.is_matrix() {
            true => (Numeric { columns: 1, ..numeric }, usize::from(numeric.columns)),
            false => (Numeric { rows: 1, ..numeric }, usize::from(numeric.rows)),
        };
        let mut parts = [0; 4];
        if numeric.is_vector() && scalars[1..count].iter().all(|bits| bits.0 == scalars[0].0) {
            parts.fill(self.scalar(numeric.scalar, scalars[0]));
        } else {
            for (id, scalars) in parts[..count].iter_mut().zip(scalars.chunks(part.components())) {
                *id = self.numeric_constant(part, scalars);
            }
        }
        self.composite_constant(Type::from_numeric(numeric), &parts[..count])
    }

    pub fn composite_constant(&mut self, ty: Type, parts: &[Word]) -> Word {
        let ty = self.type_id(ty);
        self.out.shared_constant(Op::ConstantComposite, ty, parts)
    }

    #[inline(never)]
    fn aggregate_constant(&mut self, ty: Type, start: Id<Bits>, span: Span) -> Word {
        if let Some(&id) = self.tables.aggregates.get(&(start, ty)) {
            return id;
        }
        let types = &self.module.types;
        let is_zero = self.module.constants.get(start, types.scalars(ty)).iter().all(|bits| bits.0 == 0);
        let id = if is_zero || !self.is_within(Limit::INSTRUCTION_WORDS, self.part_count(ty) as usize + 3, span) {
            self.zero(ty)
        } else {
            let (mark, mut next) = (self.mark(), start.index());
            for position in 0..self.part_count(ty) {
                let part = self.part_type(ty, position);
                let id = self.constant(part, Id::new(next), span);
                self.push(id);
                next += types.scalars(part) as usize;
            }
            let type_id = self.type_id(ty);
            let id = self.out.shared_constant(Op::ConstantComposite, type_id, &self.tables.operands[mark..]);
            self.tables.operands.truncate(mark);
            id
        };
        self.tables.aggregates.insert((start, ty), id);
        id
    }

    /// The one private variable that holds a constant.
    pub fn constant_variable(&mut self, ty: Type, constant: Word) -> Word {
        if let Some(&id) = self.tables.constant_variables.get(&constant) {
            return id;
        }
        let pointee = self.type_id(ty);
        let id = self.global_variable(StorageClass::Private, pointee, Some(constant));
        self.tables.constant_variables.insert(constant, id);
        id
    }

    /// The number of elements in an array, or of fields in a structure.
    pub fn part_count(&self, ty: Type) -> u32 {
        match self.module.types.as_array(ty) {
            Some(array) => array.length.fixed().unwrap_or(0),
            None => self.module.types.fields_of(ty).len() as u32,
        }
    }

    pub fn part_type(&self, ty: Type, position: u32) -> Type {
        match self.module.types.as_array(ty) {
            Some(array) => array.element,
            None => self.module[self.module.types.fields_of(ty).id(position as usize)].ty,
        }
    }
}

#[inline]
fn scalar_key(scalar: Scalar, bits: Bits) -> u128 {
    (scalar as u128) << 64 | u128::from(bits.0)
}

/// The shape of a type that the checker has found to be numeric.
#[inline(always)]
pub fn shape(ty: Type) -> Numeric {
    debug_assert!(ty.is_numeric(), "{ty:?} is not numeric");
    ty.as_numeric().unwrap_or(Numeric { scalar: Scalar::Float, columns: 1, rows: 1 })
}
