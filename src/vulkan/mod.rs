//! What a Vulkan program binds, and where, to run translated SPIR-V. `docs/spirv.md` explains each part.
//!
//! ```
//! use chamfer::vulkan::DescriptorKind;
//! use chamfer::{Compiler, Spec, Stage};
//!
//! let mut compiler = Compiler::new(Spec::WebGl);
//! let source = "uniform sampler2D map; uniform lowp vec2 at; void main() { gl_FragColor = texture2D(map, at); }";
//! let shader = compiler.check(Stage::Fragment, source);
//! let layout = compiler.vulkan_layout(&shader).unwrap();
//! assert_eq!(layout.uniform_block().unwrap().members[0].name, "at");
//! let map = layout.descriptor("map").unwrap();
//! assert_eq!((map.kind, map.slot.set, map.slot.binding), (DescriptorKind::CombinedImageSampler, 0, 1));
//! ```
//
// The back end reads the `Assignment`, and the public layout is made from the same one.
// Depends on `lower`, `link`, `reflect`, `ir`, `diagnostic`, `source`, `config` and `lang`.

mod assignment;
mod describe;
mod descriptors;
mod handles;
mod layout;
mod locations;
mod policy;
mod slots;

pub use layout::{Descriptor, DescriptorKind, Member, StageVariable, VulkanLayout};

pub(crate) use assignment::{
    Aspect, Assignment, COUNTER_BLOCK_PREFIX, Fetch, HEIGHT_NAME, Origin, Pipeline, Placement, Refusal,
    UNIFORM_BLOCK_NAME,
};
pub(crate) use describe::describe;
pub(crate) use handles::{Handle, Handles, is_opaque};
pub(crate) use locations::{blend_index, has_located_members, is_builtin, member_locations};
pub(crate) use policy::{broadcast_count, emulating_uniform, may_flip, stored_format};

use crate::config::{Config, Slot};

/// An assignment, with the storage that making one needs.
#[derive(Default)]
pub(crate) struct Assigner {
    pub assignment: Assignment,
    locations: locations::Scratch,
    taken_slots: hashbrown::HashSet<Slot>,
}

impl Assigner {
    /// Forgets the last pipeline, and places everything of this one.
    pub fn assign(&mut self, pipeline: Pipeline, config: &Config) -> Result<(), Refusal> {
        self.assignment.start(pipeline);
        locations::assign(&mut self.assignment, pipeline, config, &mut self.locations)?;
        descriptors::gather(&mut self.assignment, pipeline, config)?;
        slots::assign(&mut self.assignment, pipeline, &config.vulkan, &mut self.taken_slots)
    }
}
