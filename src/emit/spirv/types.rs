//! Types, each declared once, when it is first needed.
//!
//! What lies in a buffer has a type of its own for each layout: it states offsets and strides, and holds a `bool` as a
//! `uint`.

use super::capabilities;
use super::emitter::{Emitter, is_relaxed};
use super::limits::Limit;
use super::writer::SpirvVersion;
use crate::diagnostic::Code;
use crate::ir::block_layout::{PlacedField, Rules};
use crate::ir::{Array, Contents, Field, Length, Storage, StructKind};
use crate::lang::{Memory, Numeric, Scalar, StructId, Type, TypeKind};
use hashbrown::HashMap;
use spirv::{Capability, Decoration, Op, StorageClass, Word};

/// The rules of the buffer that a value lies in, if it does.
pub type Layout = Option<Rules>;

/// The 32-bit types come first. The table of pointers holds no others, which keeps it small.
const NUMERIC_CODES: usize = Type::vector(Scalar::Double, 1).code();
const STORAGE_CLASSES: usize = StorageClass::StorageBuffer as usize + 1;

/// 0 stands for a type that is not declared yet.
pub struct TypeIds {
    /// By [`Type::code`].
    builtin: [Word; Type::BUILTIN_CODES],
    /// By code, and then by storage class.
    numeric_pointers: [[Word; STORAGE_CLASSES]; NUMERIC_CODES],
    /// The codes whose entries in those two tables must be cleared. They are few.
    used_codes: Vec<usize>,
    aggregates: HashMap<(Type, Layout), Word>,
}

impl Default for TypeIds {
    fn default() -> TypeIds {
        let numeric_pointers = [[0; STORAGE_CLASSES]; NUMERIC_CODES];
        TypeIds {
            builtin: [0; Type::BUILTIN_CODES],
            numeric_pointers,
            used_codes: Vec::new(),
            aggregates: HashMap::new(),
        }
    }
}

impl TypeIds {
    pub fn clear(&mut self) {
        for code in self.used_codes.drain(..) {
            self.builtin[code] = 0;
            if let Some(pointers) = self.numeric_pointers.get_mut(code) {
                pointers.fill(0);
            }
        }
        self.aggregates.clear();
    }
}

impl Emitter<'_> {
    #[inline(always)]
    pub fn type_id(&mut self, ty: Type) -> Word {
        match self.tables.types.builtin.get(ty.code()) {
            Some(&id) if id != 0 => id,
            _ => self.laid_type_id(ty, None),
        }
    }

    pub fn laid_type_id(&mut self, ty: Type, layout: Layout) -> Word {
        if ty.code() < Type::BUILTIN_CODES {
            let ty = stored_type(ty, layout);
            if self.tables.types.builtin[ty.code()] == 0 {
                self.tables.types.builtin[ty.code()] = self.declare_type(ty, None);
                self.tables.types.used_codes.push(ty.code());
            }
            return self.tables.types.builtin[ty.code()];
        }
        let layout = layout.filter(|_| ty.as_reference().is_none()).map(|rules| self.essential_rules(ty, rules));
        if let Some(&id) = self.tables.types.aggregates.get(&(ty, layout)) {
            return id;
        }
        self.tables.referents.open_types += 1;
        let id = self.declare_type(ty, layout);
        self.tables.types.aggregates.insert((ty, layout), id);
        self.tables.referents.open_types -= 1;
        self.define_references();
        id
    }

    /// Without the matrix order, where that changes nothing.
    pub fn essential_rules(&self, ty: Type, rules: Rules) -> Rules {
        Rules { row_major: rules.row_major && self.module.types.contents(ty).contains(Contents::MATRIX), ..rules }
    }

    #[inline(always)]
    pub fn pointer_type_id(&mut self, class: StorageClass, ty: Type, layout: Layout) -> Word {
        let known = self.tables.types.numeric_pointers.get(stored_type(ty, layout).code());
        match known.and_then(|pointers| pointers.get(class as usize)) {
            Some(&id) if id != 0 => id,
            _ => self.find_pointer_type(class, ty, layout),
        }
    }

    #[inline(never)]
    fn find_pointer_type(&mut self, class: StorageClass, ty: Type, layout: Layout) -> Word {
        let pointee = self.laid_type_id(ty, layout);
        let id = self.pointer_to(class, pointee);
        let code = stored_type(ty, layout).code();
        if let Some(known) = self.tables.types.numeric_pointers.get_mut(code).and_then(|it| it.get_mut(class as usize))
        {
            *known = id;
        }
        id
    }

    pub fn pointer_to(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.out.shared_type(Op::TypePointer, &[class as Word, pointee])
    }

    /// An array that has no stride. Only one of descriptors may have no length.
    pub fn array_type_id(&mut self, element: Word, length: Length) -> Word {
        if length == Length::Runtime {
            self.out.require(Capability::RuntimeDescriptorArray);
            return self.out.shared_type(Op::TypeRuntimeArray, &[element]);
        }
        let length = self.length_id(length);
        self.out.shared_type(Op::TypeArray, &[element, length])
    }

    fn declare_type(&mut self, ty: Type, layout: Layout) -> Word {
        match ty.kind() {
            TypeKind::Numeric(numeric) => self.declare_numeric(numeric),
            TypeKind::Texture(texture) => self.texture_type_id(texture, None),
            TypeKind::AtomicCounter => self.type_id(Type::UINT),
            TypeKind::Sampler => self.out.shared_type(Op::TypeSampler, &[]),
            TypeKind::Array(id) => self.declare_array(self.module.types[id], layout),
            TypeKind::Struct(id) => self.declare_struct(ty, id, layout),
            TypeKind::AccelerationStructure | TypeKind::RayQuery => self.declare_ray_type(ty),
            _ => match (self.module.types.as_reference(ty), self.module.types.as_cooperative(ty)) {
                (Some(&reference), _) => self.declare_reference(reference),
                (_, Some(&matrix)) => self.declare_cooperative(matrix),
                _ => self.out.shared_type(Op::TypeVoid, &[]),
            },
        }
    }

    fn declare_numeric(&mut self, numeric: Numeric) -> Word {
        let (op, operands): (Op, &[Word]) = match numeric.scalar {
            _ if numeric.is_matrix() => {
                (Op::TypeMatrix, &[self.type_id(Type::vector(numeric.scalar, numeric.rows)), numeric.columns.into()])
            }
            _ if numeric.is_vector() => {
                (Op::TypeVector, &[self.type_id(Type::vector(numeric.scalar, 1)), numeric.rows.into()])
            }
            Scalar::Bool => (Op::TypeBool, &[]),
            scalar if scalar.is_float() => (Op::TypeFloat, &[8 * scalar.bytes()]),
            scalar => (Op::TypeInt, &[8 * scalar.bytes(), scalar.is_signed().into()]),
        };
        match capabilities::of_scalar(numeric.scalar) {
            Some(capability) if numeric.scalar.bytes() < 4 => self.tables.narrow_arithmetic.push(capability),
            Some(capability) => self.out.require(capability),
            None => {}
        }
        let id = self.out.fresh_id();
        self.out.globals.add_list(op, [id], operands);
        id
    }

    fn declare_array(&mut self, array: Array, layout: Layout) -> Word {
        let element = self.laid_type_id(array.element, layout);
        // An array of blocks is an array of descriptors, which do not lie in one buffer.
        let Some(rules) = layout.filter(|_| !self.module.types.is_block(array.element)) else {
            return self.array_type_id(element, array.length);
        };
        let id = self.out.fresh_id();
        match array.length {
            Length::Fixed(_) | Length::Specialized { .. } => {
                let length = self.length_id(array.length);
                self.out.globals.add(Op::TypeArray, [id, element, length]);
            }
            Length::Runtime | Length::Implicit => self.out.globals.add(Op::TypeRuntimeArray, [id, element]),
        }
        self.out.decorate_with(id, Decoration::ArrayStride, self.layouts.array_stride(array.element, rules));
        id
    }

    fn declare_struct(&mut self, ty: Type, id: StructId, layout: Layout) -> Word {
        let (module, types) = (self.module, &self.module.types);
        let definition = &types[id];
        self.is_within(Limit::TYPE_DEPTH, types.depth(ty) as usize + 2, definition.span);
        let rules = layout.unwrap_or_default();
        if layout.is_some() && self.layouts.extent(ty, rules).size > i32::MAX as u32 {
            self.refuse(Code::SpirvLimit, definition.span, "this takes more than 2 GiB in a buffer".to_owned());
        }
        let (id, mark) = (self.out.fresh_id(), self.mark());
        self.name(id, module.name(definition.name));
        for (index, placed) in (0..).zip(self.layouts.fields(ty, rules)) {
            let field = &module[placed.field];
            self.add_member(id, index, field, layout.map(|_| placed));
            if definition.kind == StructKind::Block && layout.is_none() {
                self.decorate_varying(id, Some(index), &field.qualifiers, field.builtin);
                // Its decoration needs the capability, even where the member is never used.
                if let Some(builtin @ crate::lang::BuiltinVariable::PrimitiveShadingRateEXT) = field.builtin {
                    self.require_for_builtin(builtin, field.span);
                }
            }
        }
        self.is_within(Limit::MEMBERS, definition.fields.len(), definition.span);
        self.out.globals.add_list(Op::TypeStruct, [id], &self.tables.operands[mark..]);
        self.tables.operands.truncate(mark);
        if definition.kind == StructKind::Block {
            let is_buffer = module[definition.fields.id(0)].qualifiers.storage == Storage::Buffer;
            let is_old_buffer = is_buffer && self.buffer_class() == StorageClass::Uniform;
            self.out.decorate(id, if is_old_buffer { Decoration::BufferBlock } else { Decoration::Block });
        }
        id
    }

    /// Pushes the type of a member of the structure `id`, and decorates the member. In a buffer, it is `placed`.
    fn add_member(&mut self, id: Word, index: u32, member: &Field, placed: Option<PlacedField>) {
        let ty = self.laid_type_id(member.ty, placed.map(|placed| placed.rules));
        self.push(ty);
        self.name_member(id, index, self.module.name(member.name));
        if is_relaxed(member.qualifiers.precision) {
            self.out.annotate(id, Some(index), Decoration::RelaxedPrecision, None);
        }
        let Some(PlacedField { offset, rules, .. }) = placed else { return };
        self.out.annotate(id, Some(index), Decoration::Offset, Some(offset));
        if let Some(matrix) = self.module.types.innermost(member.ty).as_numeric().filter(|it| it.is_matrix()) {
            let order = if rules.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
            self.out.annotate(id, Some(index), order, None);
            self.out.annotate(id, Some(index), Decoration::MatrixStride, Some(rules.matrix_stride(matrix)));
        }
        // `Restrict` belongs on the variable.
        self.decorate_memory(id, Some(index), member.qualifiers.memory - Memory::RESTRICT);
    }

    /// The storage class of storage buffers.
    pub fn buffer_class(&self) -> StorageClass {
        let needs_it = self.has_memory_model() || !self.module.types.references().is_empty();
        if self.out.version >= SpirvVersion(3) || needs_it {
            StorageClass::StorageBuffer
        } else {
            StorageClass::Uniform
        }
    }

    pub fn decorate_memory(&mut self, id: Word, member: Option<u32>, memory: Memory) {
        if memory.is_empty() {
            return;
        }
        let memory = if self.has_memory_model() { memory - Memory::COHERENT - Memory::VOLATILE } else { memory };
        let decorations = [
            (Memory::COHERENT | Memory::VOLATILE, Decoration::Coherent),
            (Memory::VOLATILE, Decoration::Volatile),
            (Memory::RESTRICT, Decoration::Restrict),
            (Memory::READ_ONLY, Decoration::NonWritable),
            (Memory::WRITE_ONLY, Decoration::NonReadable),
        ];
        for (_, decoration) in decorations.into_iter().filter(|(flags, _)| memory.intersects(*flags)) {
            self.out.annotate(id, member, decoration, None);
        }
    }
}

#[inline(always)]
fn stored_type(ty: Type, layout: Layout) -> Type {
    if layout.is_some() && ty.scalar() == Some(Scalar::Bool) { ty.with_scalar(Scalar::Uint) } else { ty }
}
