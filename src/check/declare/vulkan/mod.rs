//! The declarations of Vulkan GLSL: GL_KHR_vulkan_glsl, and the extensions that only Vulkan has.

mod blocks;
mod constants;
mod mesh;
mod qualifiers;
mod stage;
mod variables;

pub use qualifiers::Site;

use crate::check::Checker;
use crate::ir::{ExprId, VariableId};
use crate::lang::{Feature, Type};
use hashbrown::HashMap;

/// What the earlier parts of a shader for Vulkan mean for the later ones.
#[derive(Clone, Default)]
pub struct VulkanState {
    /// What each specialization constant is unless the pipeline says otherwise.
    defaults: HashMap<VariableId, ExprId>,
    /// The constants that a `constant_id` has been given to.
    constant_ids: HashMap<u32, VariableId>,
    /// The axes of the local size that some layout has given.
    local_size: [Option<u32>; 3],
    /// The three constants that make up `gl_WorkGroupSize`, if it is specialized.
    size_constants: Option<[VariableId; 3]>,
    /// The payloads by their location, and by whether they are for callable shaders.
    pub payloads: HashMap<(u32, bool), VariableId>,
    /// The size of each referent that arithmetic has asked for.
    pub referent_sizes: HashMap<Type, u32>,
    /// Constructors of handles, and strings, that no built-in function has taken yet.
    pub untaken: Vec<ExprId>,
}

impl Checker<'_> {
    #[inline(always)]
    pub(in crate::check) fn is_vulkan(&self) -> bool {
        Feature::Vulkan.is_in(self.dialect)
    }

    /// For Vulkan or for OpenGL. Both have specialization constants, and block layouts that leave a driver no choice.
    #[inline(always)]
    pub(in crate::check) fn is_for_spirv(&self) -> bool {
        Feature::Vulkan.is_built() && self.is_for_spirv
    }
}
