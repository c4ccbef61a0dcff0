//! Pointers and handles, which stay paths in the text: access chains, loads and stores.

use super::values::{Meaning, POSTFIX, Traits, Value};
use crate::lang::{Numeric, Scalar};
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::text;
use crate::read::{Reader, Result};
use spirv::{Decoration, Op, StorageClass};

#[derive(Clone, Copy)]
pub struct Place {
    pub path: Value,
    /// The type of what is there.
    pub ty: Id,
    pub root: Id,
    pub class: StorageClass,
    pub form: Form,
}

/// How the GLSL at a place differs from its SPIR-V type.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    /// A block, or an array with another length. It is no value, so it is loaded and stored part by part.
    Parts,
    /// Its numbers have this type, as those of many built-ins do.
    Retyped(Scalar),
    /// A built-in that is yet to be named, since a path to it may need the index of a vertex first.
    Builtin(Subject),
    /// A texture and a sampler, the first of this length, that the lookup combines.
    Pair(u32),
    /// An image and a coordinate, for an atomic function.
    Texel,
}

impl Place {
    pub fn of_variable(root: Id, path: Value, ty: Id, class: StorageClass) -> Place {
        Place { path, ty, root, class, form: Form::Plain }
    }
}

/// An index into a composite.
#[derive(Clone, Copy)]
pub enum Step {
    Fixed(u32),
    Computed(Value),
}

impl Reader<'_> {
    #[inline]
    pub(in crate::read) fn is_handle(&self, ty: Id) -> Result<bool> {
        let element = self.innermost(ty)?;
        Ok(matches!(self.shape(element)?, Shape::Image(_) | Shape::SampledImage(_) | Shape::Opaque(_)))
    }

    #[inline]
    pub(super) fn place(&mut self, id: Id) -> Result<Place> {
        if let Meaning::Place(place) = self.state(id)?.meaning { Ok(place) } else { self.place_of_reference(id) }
    }

    fn place_of_reference(&mut self, id: Id) -> Result<Place> {
        match self.shape(self.type_of(id)?)? {
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } => {
                let reference = self.value(id)?;
                self.referent(id, reference, pointee)
            }
            _ => self.lack(format!("the pointer or handle %{id}, which is chosen at run time")),
        }
    }

    /// A reference to anything but a structure has one member, `value`.
    fn referent(&mut self, root: Id, reference: Value, ty: Id) -> Result<Place> {
        let is_block = matches!(self.shape(ty)?, Shape::Struct(_));
        let text = text!(self, reference.at(POSTFIX), if is_block { "" } else { ".value" });
        let place =
            Place::of_variable(root, Value::atom(text, reference.traits), ty, StorageClass::PhysicalStorageBuffer);
        Ok(Place { form: if is_block { Form::Parts } else { Form::Plain }, ..place })
    }

    pub(super) fn place_as_value(&mut self, id: Id, place: Place) -> Result<Value> {
        match place.class {
            StorageClass::PhysicalStorageBuffer => self.nested(|this| this.address_of(id)),
            _ if self.is_handle(place.ty)? && place.form == Form::Plain => Ok(place.path),
            _ => self.lack("a pointer as a value"),
        }
    }

    pub(super) fn define_place(&mut self, instruction: &Instruction, place: Place) -> Result<()> {
        self.state(instruction.operand(1)?)?.meaning = Meaning::Place(place);
        Ok(())
    }

    pub(super) fn local_variable(&mut self, instruction: &Instruction) -> Result<()> {
        let [ty, id] = instruction.take(0)?;
        let Shape::Pointer { pointee, .. } = self.shape(ty)? else {
            return self.refuse("a variable needs a pointer type");
        };
        let name = Value::atom(self.name_local(id)?, Traits::LOCAL);
        let place = Place::of_variable(id, name, pointee, StorageClass::Function);
        self.define_place(instruction, place)?;
        instruction.from(3).first().map_or(Ok(()), |&initializer| self.store_id(place, initializer))
    }

    pub(super) fn access_chain(&mut self, instruction: &Instruction) -> Result<()> {
        let [_, id, base] = instruction.take(0)?;
        let mut indices = instruction.from(3);
        let mut place = match instruction.op {
            Op::PtrAccessChain => match (self.offset_reference(base, instruction.operand(3)?)?, &indices[1..]) {
                (reference, []) => return self.define(instruction, reference),
                (reference, rest) => {
                    indices = rest;
                    let pointee = self.place(base)?.ty;
                    self.referent(base, reference, pointee)?
                }
            },
            _ => self.place(base)?,
        };
        for &index in indices {
            let step = match self.op_of(index)? {
                Op::SpecConstant if self.module.has(index, Decoration::SpecId) => {
                    Step::Computed(self.index(index, id, &place)?)
                }
                Op::Constant | Op::ConstantNull | Op::SpecConstant => self.fixed_index(index, place.ty)?,
                _ => Step::Computed(self.index(index, id, &place)?),
            };
            place = self.part(place, step)?;
        }
        self.define_place(instruction, place)
    }

    /// SPIR-V leaves an index past the end undefined, and optimizers leave such in dead code. GLSL refuses it.
    fn fixed_index(&self, index: Id, ty: Id) -> Result<Step> {
        let count = match self.shape(ty)? {
            Shape::Numeric(numeric) => (if numeric.is_matrix() { numeric.columns } else { numeric.rows }).into(),
            Shape::Array { length: Some(length), .. } if self.op_of(length)? == Op::Constant => {
                self.module.constant(length, self.word)?
            }
            _ => u32::MAX,
        };
        Ok(Step::Fixed(self.module.constant(index, self.word)?.min(count.saturating_sub(1))))
    }

    /// A run-time index of the access chain `chain`.
    fn index(&mut self, index: Id, chain: Id, place: &Place) -> Result<Value> {
        let scalar = self.numeric_of(index)?.scalar;
        let mut value = self.converted(index, Scalar::integer(4, scalar.is_signed()))?;
        // A control shader may write only through this very name.
        if self.buffer.get(value.text) == b"uint(gl_InvocationID)" {
            value.text = text!(self, "gl_InvocationID");
        }
        let is_descriptor = place.path.text == self.state(place.root)?.name
            && matches!(
                place.class,
                StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer
            )
            && matches!(self.shape(place.ty)?, Shape::Array { .. });
        if is_descriptor && [index, chain].iter().any(|&id| self.module.has(id, Decoration::NonUniform)) {
            self.require("GL_EXT_nonuniform_qualifier");
            value = self.call("nonuniformEXT", &[value]);
        }
        Ok(value)
    }

    /// An element, a member, a column or a component.
    pub(in crate::read) fn part(&mut self, mut place: Place, step: Step) -> Result<Place> {
        if let Form::Builtin(subject) = place.form {
            match self.builtin_part(place, subject, step)? {
                Some(part) => return Ok(part),
                None => place = self.named_builtin(place, subject)?,
            }
        }
        let (path, ty) = self.value_part(place.path, place.ty, step)?;
        let form = match (place.form, self.shape(place.ty)?) {
            (Form::Parts, Shape::Array { element, .. }) if self.is_block(self.innermost(element)?, place.class)? => {
                Form::Parts
            }
            (Form::Parts, _) => Form::Plain,
            (form, _) => form,
        };
        Ok(Place { path, ty, form, ..place })
    }

    /// The same of a value of the type `ty`, with the part's type.
    pub(in crate::read) fn value_part(&mut self, whole: Value, ty: Id, step: Step) -> Result<(Value, Id)> {
        let part = match (self.shape(ty)?, step) {
            (Shape::Struct(members), Step::Fixed(member)) if (member as usize) < members.len() => {
                let name = self.member_name(ty, member as usize)?;
                // The members of a block without a name are globals.
                let text = if whole.text.is_empty() { name } else { text!(self, whole.at(POSTFIX), ".", name) };
                return Ok((Value::atom(text, whole.traits), members[member as usize]));
            }
            (Shape::Array { element, .. } | Shape::CooperativeMatrix([element, ..]), _) => element,
            (Shape::Numeric(numeric), _) if !numeric.is_scalar() => {
                let part = self.module.instruction(ty, self.word)?.operand(1)?;
                match step {
                    Step::Fixed(position) if numeric.is_vector() => {
                        return Ok((self.swizzle(whole, numeric.rows, &[position])?, part));
                    }
                    _ => part,
                }
            }
            _ => return self.refuse("the type has no such part"),
        };
        Ok((self.indexed(whole, step), part))
    }

    pub(in crate::read) fn indexed(&mut self, whole: Value, step: Step) -> Value {
        match step {
            Step::Fixed(position) => Value::atom(text!(self, whole.at(POSTFIX), "[", position, "]"), whole.traits),
            Step::Computed(index) => {
                Value::atom(text!(self, whole.at(POSTFIX), "[", index.text, "]"), whole.traits | index.traits)
            }
        }
    }

    /// The path of a place that is about to be read or written.
    pub(super) fn reach(&mut self, place: Place) -> Result<Value> {
        if place.class == StorageClass::Function {
            self.mention(place.root)?;
        }
        let is_fixed = match place.class {
            StorageClass::Input | StorageClass::UniformConstant | StorageClass::PushConstant => true,
            StorageClass::Uniform => !self.is_buffer(place.root)?,
            _ => false,
        };
        Ok(Value { traits: if is_fixed { place.path.traits } else { place.path.traits | Traits::READS }, ..place.path })
    }

    /// How many parts a place is loaded and stored in. `None` if it is one value.
    #[inline]
    fn part_count(&mut self, place: &mut Place) -> Result<Option<u32>> {
        match place.form {
            Form::Plain => return Ok(None),
            Form::Builtin(subject) => *place = self.named_builtin(*place, subject)?,
            _ => {}
        }
        Ok(match self.shape(place.ty)? {
            _ if place.form == Form::Plain => None,
            Shape::Struct(members) => Some(members.len() as u32),
            Shape::Array { length: Some(length), .. } => Some(self.module.constant(length, self.word)?),
            Shape::Numeric(_) => None,
            _ => return self.lack("a load or store of all of this"),
        })
    }

    pub(super) fn load(&mut self, mut place: Place) -> Result<Value> {
        let Some(count) = self.part_count(&mut place)? else {
            self.state(place.root)?.is_read = true;
            let value = self.reach(place)?;
            let Form::Retyped(scalar) = place.form else { return Ok(value) };
            let wanted = self.numeric(place.ty)?;
            // A conversion of a built-in is as plain as the built-in.
            return Ok(Value { traits: value.traits, ..self.cast(value, Numeric { scalar, ..wanted }, wanted.scalar) });
        };
        let load_part =
            |position| self.nested(|this| this.part(place, Step::Fixed(position)).and_then(|part| this.load(part)));
        let parts = (0..count).map(load_part).collect::<Result<Vec<Value>>>()?;
        self.aggregate(place.ty, &parts)
    }

    pub(super) fn load_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let place = self.place(instruction.operand(2)?)?;
        if !self.is_handle(place.ty)? {
            let value = self.load(place)?;
            return self.define(instruction, value);
        }
        // Some compilers keep a handle in a local variable, which stands for what was last stored in it.
        match self.body.handles.get(&place.root).filter(|_| place.class == StorageClass::Function) {
            Some(&stored) => self.define_place(instruction, stored),
            None => self.define_place(instruction, place),
        }
    }

    pub(in crate::read) fn store_id(&mut self, mut place: Place, value: Id) -> Result<()> {
        if self.is_handle(place.ty)? {
            let handle = self.place(value)?;
            let is_first =
                self.body.handles.insert(place.root, handle).is_none_or(|old| old.path.text == handle.path.text);
            let is_whole = place.class == StorageClass::Function && place.path.text == self.state(place.root)?.name;
            return if is_first && is_whole { Ok(()) } else { self.lack("a variable that holds several handles") };
        }
        let value = match self.part_count(&mut place)? {
            Some(_) => self.stored_if(value, Traits::COMPUTED | Traits::READS)?,
            None => self.value(value)?,
        };
        self.store(place, value)
    }

    pub(in crate::read) fn store(&mut self, mut place: Place, mut value: Value) -> Result<()> {
        if let Some(count) = self.part_count(&mut place)? {
            return (0..count).map(Step::Fixed).try_for_each(|step| {
                let (part, (value, _)) = (self.part(place, step)?, self.value_part(value, place.ty, step)?);
                self.nested(|this| this.store(part, value))
            });
        }
        if let Form::Retyped(scalar) = place.form {
            value = self.cast(value, self.numeric(place.ty)?, scalar);
        }
        let root = self.state(place.root)?;
        root.is_written |= place.class != StorageClass::PhysicalStorageBuffer;
        let is_whole_local = place.class == StorageClass::Function && place.path.text == root.name;
        if is_whole_local && !self.has_specialized_length(place.ty)? {
            return self.assign_local(place.root, value.text);
        }
        self.reach(place).and_then(|target| self.copy_parts(target, value, place.ty))
    }

    pub(super) fn array_length(&mut self, instruction: &Instruction) -> Result<Value> {
        let [block, member] = instruction.take(2)?;
        let array = self.place(block).and_then(|block| self.part(block, Step::Fixed(member)))?.path;
        let text = text!(self, "uint(", array.text, ".length())");
        Ok(Value::atom(text, array.traits | Traits::COMPUTED))
    }
}
