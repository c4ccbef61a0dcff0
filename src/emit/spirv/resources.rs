//! Global variables other than inputs and outputs, each declared when it is first needed.

use super::emitter::{Emitter, Home, is_relaxed};
use super::writer::SpirvVersion;
use crate::ir::block_layout::Rules;
use crate::ir::{Contents, QualifierFlags, Storage, VariableId};
use crate::lang::Memory;
use spirv::{Decoration, Op, StorageClass, Word};

impl Emitter<'_> {
    pub fn global_variable(&mut self, class: StorageClass, pointee: Word, initializer: Option<Word>) -> Word {
        let (ty, id) = (self.pointer_to(class, pointee), self.out.fresh_id());
        self.out.globals.add_list(Op::Variable, [ty, id, class as Word], initializer.as_slice());
        if matches!(class, StorageClass::Input | StorageClass::Output) || self.out.version >= SpirvVersion(4) {
            self.tables.interface.push(id);
        }
        self.global_variables += 1;
        id
    }

    /// The home of a variable. A global gets one if it has none yet.
    #[inline]
    pub fn home(&mut self, id: VariableId) -> Home {
        if let Home::None = self.tables.homes[id.index()] {
            self.declare_global(id);
        }
        self.tables.homes[id.index()]
    }

    #[inline(never)]
    fn declare_global(&mut self, id: VariableId) {
        const DESCRIBED: Contents = Contents::BLOCK.union(Contents::SAMPLER).union(Contents::IMAGE);
        let variable = &self.module[id];
        let contents = self.module.types.contents(variable.ty);
        match variable.storage() {
            Storage::Uniform if self.is_for_opengl() && !contents.intersects(DESCRIBED) => {
                self.declare_loose_uniform(id)
            }
            Storage::Uniform if self.module.types.is_opaque(variable.ty) => self.declare_handle(id),
            Storage::Uniform | Storage::Buffer => self.declare_block(id),
            Storage::Input | Storage::Output | Storage::InputOutput => self.declare_stage_variable(id),
            storage if storage.is_payload() => self.declare_payload(id),
            Storage::Shared if self.module.types.is_block(variable.ty) => self.declare_shared_block(id),
            Storage::Shared => {
                self.declare_plain(id, StorageClass::Workgroup);
            }
            _ if variable.qualifiers.layout.constant_id.is_some() || variable.qualifiers.is_specialized() => {
                self.declare_specialization_constant(id)
            }
            _ => {
                self.declare_plain(id, StorageClass::Private);
            }
        }
    }

    /// Declares a variable with its name, its precision and its constant initializer.
    pub fn declare_plain(&mut self, id: VariableId, class: StorageClass) -> Word {
        let variable = &self.module[id];
        let pointee = self.type_id(variable.ty);
        // An input that no stage writes must not show what the memory held.
        let is_unfed = class == StorageClass::Private && variable.storage() == Storage::Input;
        let initializer = variable
            .initializer
            .map(|it| if class == StorageClass::Workgroup { self.zero(variable.ty) } else { self.value(it) })
            .or_else(|| is_unfed.then(|| self.zero(variable.ty)));
        let pointer = self.global_variable(class, pointee, initializer);
        self.keep_aliased(pointer, variable.ty);
        self.describe(pointer, id);
        self.require_narrow_storage(id, class);
        self.tables.homes[id.index()] = Home::Memory(pointer, class);
        pointer
    }

    /// Gives `target` a variable's name and precision.
    pub fn describe(&mut self, target: Word, id: VariableId) {
        self.name(target, self.module.name(self.module[id].name));
        if is_relaxed(self.module[id].qualifiers.precision) {
            self.out.decorate(target, Decoration::RelaxedPrecision);
        }
    }

    fn declare_descriptor(&mut self, id: VariableId, class: StorageClass, pointee: Word) -> Word {
        let (pointer, layout) = (self.global_variable(class, pointee, None), &self.module[id].qualifiers.layout);
        if !layout.push_constant && !layout.shader_record {
            self.out.decorate_with(pointer, Decoration::DescriptorSet, layout.set.unwrap_or(0));
            self.out.decorate_with(pointer, Decoration::Binding, layout.binding.unwrap_or(0));
        }
        if let Some(location) = layout.location.filter(|_| self.is_for_opengl()) {
            self.out.decorate_with(pointer, Decoration::Location, location);
        }
        if let Some(index) = layout.input_attachment_index {
            self.out.decorate_with(pointer, Decoration::InputAttachmentIndex, index);
        }
        self.describe(pointer, id);
        self.require_narrow_storage(id, class);
        self.tables.homes[id.index()] = Home::Memory(pointer, class);
        pointer
    }

    fn declare_block(&mut self, id: VariableId) {
        let (module, variable) = (self.module, &self.module[id]);
        let is_buffer = variable.storage() == Storage::Buffer;
        let class = match is_buffer {
            true if variable.qualifiers.layout.shader_record => StorageClass::ShaderRecordBufferKHR,
            true => self.buffer_class(),
            false if variable.qualifiers.layout.push_constant => StorageClass::PushConstant,
            false => StorageClass::Uniform,
        };
        let pointee = self.laid_type_id(variable.ty, Some(Rules::of_block(&variable.qualifiers)));
        let pointer = self.declare_descriptor(id, class, pointee);
        if is_buffer {
            let members = &module[module.types.fields_of(module.types.innermost(variable.ty))];
            self.decorate_aliasing(
                pointer,
                id,
                members.iter().all(|it| it.qualifiers.memory.contains(Memory::RESTRICT)),
            );
        }
    }

    /// A sampler, an image or the like, or an array of them.
    fn declare_handle(&mut self, id: VariableId) {
        let (types, variable) = (&self.module.types, &self.module[id]);
        let mut pointee = self.handle_type_id(types.innermost(variable.ty), variable.qualifiers.layout.format);
        if let Some(array) = types.as_array(variable.ty) {
            pointee = self.array_type_id(pointee, array.length);
        }
        let (pointer, memory) =
            (self.declare_descriptor(id, StorageClass::UniformConstant, pointee), variable.qualifiers.memory);
        if types.contents(variable.ty).contains(Contents::IMAGE) {
            self.decorate_memory(pointer, None, memory - Memory::RESTRICT);
            self.decorate_aliasing(pointer, id, memory.contains(Memory::RESTRICT));
        }
    }

    fn decorate_aliasing(&mut self, pointer: Word, id: VariableId, is_restricted: bool) {
        if is_restricted {
            self.out.decorate(pointer, Decoration::Restrict);
        } else if self.module[id].qualifiers.flags.contains(QualifierFlags::ALIASED) {
            self.out.decorate(pointer, Decoration::Aliased);
        }
    }
}
