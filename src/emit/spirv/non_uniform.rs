//! Indices into arrays of descriptors: the capabilities of a computed one, and `nonuniformEXT`.

use super::emitter::Emitter;
use crate::ir::{ExprId, Storage};
use crate::lang::{Dim, TextureClass, TypeKind};
use spirv::{Capability, Decoration, Word};

impl Emitter<'_> {
    /// Vulkan wants the decoration on each value that an access takes its descriptor from.
    #[inline]
    pub fn keep_non_uniform(&mut self, id: Word, is_non_uniform: bool) -> Word {
        if is_non_uniform {
            self.out.require(Capability::ShaderNonUniform);
            self.out.decorate(id, Decoration::NonUniform);
        }
        id
    }

    /// Declares what `array[index]` needs, if the array is one of descriptors. Says whether the index is not uniform.
    pub fn require_for_descriptor_index(&mut self, array: ExprId, index: ExprId) -> bool {
        use Capability::*;
        let module = self.module;
        let Some(variable) = module.root_variable(array).filter(|_| module[index].value.is_none()) else {
            return false;
        };
        let element = module.types.innermost(module[array].ty);
        // These have no capabilities of their own.
        if matches!(element.kind(), TypeKind::AccelerationStructure | TypeKind::RayQuery) {
            return module.is_non_uniform(index);
        }
        let texture = element.as_texture().map(|texture| (texture.class, texture.dim));
        let [computed, non_uniform] = match (module[variable].storage(), texture) {
            (_, Some((_, Dim::Subpass | Dim::SubpassMultisample))) => {
                [InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing]
            }
            (_, Some((TextureClass::Image, Dim::Buffer))) => {
                [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing]
            }
            (_, Some((TextureClass::Image, _))) => {
                [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing]
            }
            (_, Some((_, Dim::Buffer))) => {
                [UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing]
            }
            (_, Some(_)) => [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing],
            _ if !module.types.is_block(module[array].ty) => {
                [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing]
            }
            (Storage::Uniform, None) => [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing],
            (Storage::Buffer, None) => [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing],
            _ => return false,
        };
        let is_non_uniform = module.is_non_uniform(index);
        self.out.require(if is_non_uniform { non_uniform } else { computed });
        is_non_uniform
    }
}
