//! What a module for OpenGL has, and one for Vulkan lacks: loose uniforms and atomic counters.

use super::emitter::Emitter;
use crate::ir::{Contents, ExprId, VariableId};
use crate::lang::{Builtin, Overload, Type};
use spirv::{Capability, Decoration, MemorySemantics, Op, StorageClass, Word};

impl Emitter<'_> {
    #[inline]
    pub fn is_for_opengl(&self) -> bool {
        self.module.follows_gl_spirv()
    }

    /// A uniform that is no block, no sampler and no image.
    pub fn declare_loose_uniform(&mut self, id: VariableId) {
        let variable = &self.module[id];
        let layout = &variable.qualifiers.layout;
        if self.module.types.contents(variable.ty).contains(Contents::ATOMIC_COUNTER) {
            self.out.require(Capability::AtomicStorage);
            let pointer = self.declare_plain(id, StorageClass::AtomicCounter);
            self.out.decorate_with(pointer, Decoration::Binding, layout.binding.unwrap_or(0));
            self.out.decorate_with(pointer, Decoration::Offset, layout.offset.unwrap_or(0));
        } else {
            let pointer = self.declare_plain(id, StorageClass::UniformConstant);
            self.out.decorate_with(pointer, Decoration::Location, layout.location.unwrap_or(0));
        }
    }

    #[inline(never)]
    pub fn count(&mut self, op: Op, overload: &Overload, arguments: &[ExprId]) -> Word {
        if arguments.len() > 1 {
            self.out.require(Capability::AtomicStorageOps);
        }
        let pointer = self.place(arguments[0]).pointer;
        let before = self.atomic(op, overload, pointer, &arguments[1..]);
        if overload.builtin != Builtin::AtomicCounterDecrement {
            return before;
        }
        // Alone among these functions, it gives the new value.
        let one = self.uint(1);
        self.op(Op::ISub, Type::UINT, [before, one])
    }

    /// What a barrier must name to order the counters.
    pub fn counter_memory(&mut self) -> MemorySemantics {
        let module = self.module;
        let is_counter = |&id: &VariableId| module.types.contents(module[id].ty).contains(Contents::ATOMIC_COUNTER);
        if !self.is_for_opengl() || !module.globals.iter().any(is_counter) {
            return MemorySemantics::empty();
        }
        self.out.require(Capability::AtomicStorage);
        MemorySemantics::ATOMIC_COUNTER_MEMORY
    }
}
