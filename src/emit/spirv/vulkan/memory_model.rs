//! What loads, stores, atomic instructions and barriers say about memory: its alignment, and under Vulkan's memory model
//! its coherence, which the older model has as decorations.

use crate::diagnostic::Code;
use crate::emit::spirv::emitter::Emitter;
use crate::emit::spirv::places::Place;
use crate::emit::spirv::writer::SpirvVersion;
use crate::ir::{Contents, ExprId, Modes, Storage, VariableId};
use crate::lang::{Builtin, Memory, Scalar, Type};
use spirv::{Capability, ImageOperands, MemoryAccess, MemorySemantics, Op, Scope, StorageClass, Word};

/// How a place is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Access {
    pub memory: Memory,
    /// What its address is a multiple of, if it is reached through a reference, and else 0.
    pub alignment: u32,
}

impl Access {
    /// The same for an address that is some multiple of `bytes` further on.
    pub fn moved_by(self, bytes: u32) -> Access {
        Access { alignment: 1 << (self.alignment | bytes).trailing_zeros().min(31), ..self }
    }
}

/// From the widest to the narrowest.
const SCOPES: [(Memory, Scope); 5] = [
    (Memory::DEVICE_COHERENT, Scope::Device),
    (Memory::COHERENT.union(Memory::QUEUE_FAMILY_COHERENT).union(Memory::VOLATILE), Scope::QueueFamily),
    (Memory::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
    (Memory::WORKGROUP_COHERENT, Scope::Workgroup),
    (Memory::SUBGROUP_COHERENT, Scope::Subgroup),
];

impl Emitter<'_> {
    #[inline]
    pub fn has_memory_model(&self) -> bool {
        cfg!(feature = "vulkan-in") && self.module.layout.modes.contains(Modes::MEMORY_MODEL)
    }

    pub fn access_to_variable(&self, id: VariableId) -> Access {
        let variable = &self.module[id];
        let memory = match variable.storage() {
            Storage::Shared | Storage::TaskPayload if self.has_memory_model() => Memory::WORKGROUP_COHERENT,
            Storage::Input if variable.builtin.is_some_and(|builtin| self.may_change(builtin)) => Memory::VOLATILE,
            _ => variable.qualifiers.memory,
        };
        Access { memory, alignment: 0 }
    }

    /// The id of a scope. The widest one that needs no feature of the device stands for `None`.
    pub fn scope_id(&mut self, scope: Option<Scope>) -> Word {
        if scope == Some(Scope::Device) && self.has_memory_model() {
            self.out.require(Capability::VulkanMemoryModelDeviceScope);
        }
        let widest = if self.has_memory_model() { Scope::QueueFamily } else { Scope::Device };
        self.uint(scope.unwrap_or(widest) as Word)
    }

    fn coherence(&mut self, memory: Memory) -> Option<Word> {
        let (_, scope) = SCOPES.iter().find(|(flags, _)| self.has_memory_model() && memory.intersects(*flags))?;
        Some(self.scope_id(Some(*scope)))
    }

    /// Pushes the memory operands of a load or a store.
    pub fn push_memory_operands(&mut self, place: &Place, is_store: bool) {
        let Access { memory, alignment } = place.access;
        let is_input = place.class == StorageClass::Input;
        let scope = if is_input { None } else { self.coherence(memory) };
        let has = |flags| self.has_memory_model() && memory.intersects(flags);
        let mut mask = MemoryAccess::empty();
        mask.set(MemoryAccess::VOLATILE, has(Memory::VOLATILE));
        mask.set(MemoryAccess::ALIGNED, alignment > 0);
        mask.set(MemoryAccess::NONTEMPORAL, memory.contains(Memory::NON_TEMPORAL));
        mask.set(
            if is_store { MemoryAccess::MAKE_POINTER_AVAILABLE } else { MemoryAccess::MAKE_POINTER_VISIBLE },
            scope.is_some(),
        );
        mask.set(MemoryAccess::NON_PRIVATE_POINTER, scope.is_some() || has(Memory::NON_PRIVATE));
        let alignment = (alignment > 0).then(|| alignment.max(self.largest_scalar(place.ty)));
        if !mask.is_empty() {
            self.tables.operands.extend([mask.bits()].into_iter().chain(alignment).chain(scope));
        }
    }

    /// In bytes. Vulkan takes no smaller alignment.
    fn largest_scalar(&self, ty: Type) -> u32 {
        let is_wide = self.module.types.contents(ty).intersects(Contents::WIDE | Contents::REFERENCE);
        self.module.types.innermost(ty).scalar().map_or(if is_wide { 8 } else { 1 }, Scalar::bytes)
    }

    /// Pushes the image operands of a read or a write of `image`.
    pub fn push_texel_operands(&mut self, image: ExprId, sample: Option<Word>, is_write: bool) {
        let memory = self.module.root_variable(image).map_or(Memory::empty(), |id| self.module[id].qualifiers.memory);
        let scope = self.coherence(memory);
        let has = |flags| self.has_memory_model() && memory.intersects(flags);
        let mut mask = ImageOperands::empty();
        mask.set(ImageOperands::SAMPLE, sample.is_some());
        mask.set(
            if is_write { ImageOperands::MAKE_TEXEL_AVAILABLE } else { ImageOperands::MAKE_TEXEL_VISIBLE },
            scope.is_some(),
        );
        mask.set(ImageOperands::NON_PRIVATE_TEXEL, scope.is_some() || has(Memory::NON_PRIVATE));
        mask.set(ImageOperands::VOLATILE_TEXEL, has(Memory::VOLATILE));
        // It is only a hint, which earlier versions cannot give.
        mask.set(
            ImageOperands::NONTEMPORAL,
            memory.contains(Memory::NON_TEMPORAL) && self.out.version >= SpirvVersion(6),
        );
        if !mask.is_empty() {
            self.tables.operands.extend([mask.bits()].into_iter().chain(sample).chain(scope));
        }
    }

    /// The scope and the semantics of an atomic instruction, and the semantics if a comparison fails. `written` are the
    /// arguments that give them, if the call has any.
    pub fn atomic_ordering(&mut self, written: &[ExprId]) -> [Word; 3] {
        let Some((&scope, pairs)) = written.split_first() else {
            let (scope, relaxed) = (self.scope_id(None), self.uint(MemorySemantics::RELAXED.bits()));
            return [scope, relaxed, relaxed];
        };
        [self.written_scope(scope), self.semantics(&pairs[..2]), self.semantics(&pairs[pairs.len() - 2..])]
    }

    fn written_scope(&mut self, scope: ExprId) -> Word {
        match self.module.integer_value(scope).and_then(|number| Scope::from_u32(number as u32)) {
            Some(known) => self.scope_id(Some(known)),
            None => self.value(scope),
        }
    }

    /// GLSL keeps the storage classes apart from the other bits.
    fn semantics(&mut self, parts: &[ExprId]) -> Word {
        let bits: Option<Vec<i64>> = parts.iter().map(|&part| self.module.integer_value(part)).collect();
        if bits.is_none() {
            let message = "SPIR-V takes no specialization constant for memory semantics";
            self.refuse(Code::NotInVulkan, self.module[parts[0]].span, message.to_owned());
        }
        self.uint(bits.into_iter().flatten().fold(0, |all, bits| all | bits as u32))
    }

    /// `controlBarrier`, and the `memoryBarrier` that has arguments.
    pub fn scoped_barrier(&mut self, builtin: Builtin, arguments: &[ExprId]) -> Word {
        let [scope, semantics, _] = self.atomic_ordering(&arguments[arguments.len() - 3..]);
        if builtin == Builtin::ControlBarrier {
            let execution = self.value(arguments[0]);
            self.out.body.add(Op::ControlBarrier, [execution, scope, semantics]);
        } else {
            self.out.body.add(Op::MemoryBarrier, [scope, semantics]);
        }
        0
    }

    pub fn require_for_atomic(&mut self, op: Op, scalar: Scalar) {
        match (op, scalar) {
            (Op::AtomicFAddEXT, Scalar::Double) => self.out.require(Capability::AtomicFloat64AddEXT),
            (Op::AtomicFAddEXT, Scalar::Float16) => {
                self.out.require(Capability::AtomicFloat16AddEXT);
                // The capability has an extension of its own, which lacks the instruction.
                self.out.require_extension("SPV_EXT_shader_atomic_float_add");
            }
            (Op::AtomicFAddEXT, _) => self.out.require(Capability::AtomicFloat32AddEXT),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => self.out.require(match scalar {
                Scalar::Float16 => Capability::AtomicFloat16MinMaxEXT,
                Scalar::Double => Capability::AtomicFloat64MinMaxEXT,
                _ => Capability::AtomicFloat32MinMaxEXT,
            }),
            (_, Scalar::Int64 | Scalar::Uint64) => self.out.require(Capability::Int64Atomics),
            _ => {}
        }
    }
}
