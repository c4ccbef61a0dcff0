//! Constants. Numbers are written where they are used; arrays, structures and specialization constants are declared.

use super::qualifiers::Layout;
use crate::lang::{Bits, Numeric, Scalar};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::code::values::{Meaning, PREFIX, Traits, Value};
use crate::read::text::{put, text};
use crate::read::{Reader, Result};
use spirv::{BuiltIn, Decoration, Op};

impl Reader<'_> {
    /// The value of an id that no function has defined.
    #[inline(never)]
    pub(in crate::read) fn constant(&mut self, id: Id) -> Result<Value> {
        let (instruction, word) = (*self.module.instruction(id, self.word)?, self.word);
        if !self.module.is_global(id, word)? && instruction.op != Op::Undef {
            return self.refuse(format!("%{id} is used where it is not defined"));
        }
        let value = if matches!(instruction.op, Op::Constant | Op::ConstantTrue | Op::ConstantFalse) {
            self.scalar_constant(id, instruction.operand(0)?)?
        } else {
            // What is built now belongs to no statement of the function.
            let body = std::mem::take(&mut self.body);
            self.word = instruction.word;
            let value = self.nested(|this| this.global_value(&instruction, id))?;
            (self.body, self.word) = (body, word);
            value
        };
        self.state(id)?.meaning = Meaning::Value(value);
        Ok(value)
    }

    fn global_value(&mut self, instruction: &Instruction, id: Id) -> Result<Value> {
        use Op::*;
        let ty = self.type_of(id)?;
        let value = match instruction.op {
            SpecConstant | SpecConstantTrue | SpecConstantFalse => return self.specialization_constant(id, ty),
            _ if self.module.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) => {
                let size = Value::atom(text!(self, "gl_WorkGroupSize"), Traits::empty());
                let ty = self.numeric(ty)?;
                return Ok(self.cast(size, Numeric { scalar: Scalar::Uint, ..ty }, ty.scalar));
            }
            ConstantNull | Undef => self.zero(ty)?,
            ConstantComposite | ConstantCompositeReplicateEXT => self.composite(instruction)?,
            SpecConstantComposite | SpecConstantCompositeReplicateEXT => {
                self.require_for_specialized(ty)?;
                self.composite(instruction)?
            }
            SpecConstantOp => {
                let operands: Vec<u32> = [ty, id].into_iter().chain(instruction.from(3).iter().copied()).collect();
                self.expression(&instruction.with_operation(instruction.choice(2, Op::from_u32)?, &operands))?
            }
            _ => return self.refuse(format!("%{id} is no value of this entry point")),
        };
        match self.shape(ty)? {
            Shape::Numeric(matrix) if matrix.is_matrix() && self.state(id)?.uses.count > 1 => {
                self.declare_constant(id, Layout::default(), value)
            }
            Shape::Numeric(_) if !matches!(instruction.op, SpecConstantOp | SpecConstantComposite) => {
                Ok(Value { traits: Traits::empty(), ..value })
            }
            Shape::Pointer { .. } | Shape::CooperativeMatrix(_) => Ok(value),
            // No constant of GLSL holds a reference.
            _ if self.holds(ty, |shape| matches!(shape, Shape::Pointer { .. }))? => Ok(value),
            _ => self.declare_constant(id, Layout::default(), value),
        }
    }

    /// Without an extension, GLSL makes only vectors and cooperative matrices of constants that are still open.
    fn require_for_specialized(&mut self, ty: Id) -> Result<()> {
        let is_plain = match self.shape(ty)? {
            Shape::Numeric(numeric) => !numeric.is_matrix(),
            shape => matches!(shape, Shape::CooperativeMatrix(_)),
        };
        let is_open = |constant: &Instruction| constant.operand(1).is_ok_and(|id| self.specialized(id).is_none());
        if !is_plain && self.module.specializations.iter().any(is_open) {
            self.require("GL_EXT_spec_constant_composites");
        }
        Ok(())
    }

    fn declare_constant(&mut self, id: Id, layout: Layout, value: Value) -> Result<Value> {
        let name = self.name_global(id)?;
        let declaration = self.declaration(self.type_of(id)?, name)?;
        self.declarations.mark(self.word);
        put!(self.declarations, layout, "const ", declaration, " = ", value.text, ";\n");
        Ok(Value::atom(name, Traits::empty()))
    }

    fn scalar_constant(&mut self, id: Id, ty: Id) -> Result<Value> {
        let (scalar, bits) = (self.numeric(ty)?.scalar, self.module.bits(id, self.word)?.unwrap_or_default());
        // A narrow number may have its sign in the rest of its word.
        Ok(self.literal(Bits::of_integer(scalar, bits.0.into()), scalar))
    }

    /// The value that the caller gives a specialization constant, if any.
    pub(super) fn specialized(&self, id: Id) -> Option<f64> {
        let number = self.module.decoration(id, Decoration::SpecId)?;
        self.reading.constants.iter().rev().find(|(own, _)| *own == number).map(|&(_, value)| value)
    }

    fn specialization_constant(&mut self, id: Id, ty: Id) -> Result<Value> {
        let scalar = self.numeric(ty)?.scalar;
        if let Some(value) = self.specialized(id) {
            let value = self.literal(Bits(value.to_bits()).convert(Scalar::Double, scalar), scalar);
            return self.declare_constant(id, Layout::default(), value);
        }
        let Some(number) = self.module.decoration(id, Decoration::SpecId) else { return self.scalar_constant(id, ty) };
        // GLSL has the work group's size under this name only.
        if let Some(axis) = self.local_size.iter().flatten().position(|&size| size == id) {
            let size = Value::atom(text!(self, "gl_WorkGroupSize.", &"xyz"[axis..=axis]), Traits::empty());
            return Ok(self.cast(size, Numeric { scalar: Scalar::Uint, columns: 1, rows: 1 }, scalar));
        }
        if let Some(&first) = self.specializations.get(&number).filter(|&&first| first != id) {
            return self.second_name(id, first);
        }
        let (default, mut layout) = (self.scalar_constant(id, ty)?, Layout::default());
        self.add_item(&mut layout, ("constant_id = ", number));
        self.declare_constant(id, layout, default)
    }

    /// GLSL gives a `constant_id` to one constant only, so another with the same number must follow from that one.
    fn second_name(&mut self, id: Id, first: Id) -> Result<Value> {
        let (own, other) = (self.numeric_of(id)?.scalar, self.numeric_of(first)?.scalar);
        let converts = own == other || !own.is_float() && !other.is_float() && other != Scalar::Bool;
        let default = self.module.bits(first, self.word)?.map(|bits| bits.convert(other, own).0);
        if !converts || default != self.module.bits(id, self.word)?.map(|bits| bits.0) {
            return self
                .lack("two specialization constants that differ and have one number, unless it is given a value");
        }
        let value = self.converted(first, own)?;
        self.declare_constant(id, Layout::default(), value)
    }

    /// They belong to the interface, used or not.
    pub(super) fn declare_specialization_constants(&mut self) -> Result<()> {
        // Where two have one number, a `bool` can follow from an integer, but not the other way round.
        let all = self.module.specializations.iter();
        for instruction in all.clone().filter(|it| it.op == Op::SpecConstant).chain(all.clone()) {
            let id = instruction.operand(1)?;
            // An axis of the work group may share its number with a constant, also in GLSL.
            let is_axis = self.local_size.is_some_and(|axes| axes.contains(&id));
            if let Some(number) = self.module.decoration(id, Decoration::SpecId).filter(|_| !is_axis) {
                self.specializations.entry(number).or_insert(id);
            }
        }
        for instruction in all.clone() {
            self.word = instruction.word;
            self.value(instruction.operand(1)?)?;
        }
        let number_of = |it: &Instruction| self.module.decoration(it.operand(1).ok()?, Decoration::SpecId);
        match self.reading.constants.iter().find(|&&(number, _)| all.clone().all(|it| number_of(it) != Some(number))) {
            Some((number, _)) => crate::read::refuse(0, format!("the module has no specialization constant {number}")),
            None => Ok(()),
        }
    }

    pub(in crate::read) fn literal(&mut self, bits: Bits, scalar: Scalar) -> Value {
        self.require_scalar(scalar);
        let mut digits = zmij::Buffer::new();
        let text = match scalar {
            Scalar::Float | Scalar::Float16 | Scalar::Double if !bits.real(scalar).is_finite() => {
                let single = bits.convert(scalar, Scalar::Float).uint();
                let value =
                    Value::atom(text!(self, format!("uintBitsToFloat({single:#X}u)").as_str()), Traits::empty());
                self.cast(value, Numeric { scalar: Scalar::Float, columns: 1, rows: 1 }, scalar).text
            }
            Scalar::Int if bits.int() >= 0 => text!(self, bits.uint()),
            Scalar::Uint => text!(self, bits.uint(), "u"),
            Scalar::Float => text!(self, digits.format_finite(bits.float())),
            _ => text!(self, bits.spell(scalar).as_str()),
        };
        let value = Value::atom(text, Traits::empty());
        if self.buffer.get(text).starts_with(b"-") { Value { precedence: PREFIX, ..value } } else { value }
    }

    pub(in crate::read) fn zero(&mut self, ty: Id) -> Result<Value> {
        let parts = match self.shape(ty)? {
            Shape::Numeric(numeric) if numeric.is_scalar() => return Ok(self.literal(Bits(0), numeric.scalar)),
            Shape::Numeric(numeric) => vec![self.literal(Bits(0), numeric.scalar)],
            Shape::CooperativeMatrix([component, ..]) => vec![self.nested(|this| this.zero(component))?],
            Shape::Pointer { .. } => vec![self.literal(Bits(0), Scalar::Uint64)],
            Shape::Array { element, .. } => {
                vec![self.nested(|this| this.zero(element))?; self.count_of_parts(ty)? as usize]
            }
            Shape::Struct(members) => {
                members.iter().map(|&member| self.nested(|this| this.zero(member))).collect::<Result<_>>()?
            }
            _ => return self.lack("a handle that points nowhere"),
        };
        self.aggregate(ty, &parts)
    }
}
