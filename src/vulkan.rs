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
// Plain data, which `bind` fills. Depends on `config` and `lang`.

use crate::config::Slot;
use crate::lang::{Format, Stage, Type};
use std::fmt::Write;

pub(crate) const UNIFORM_BLOCK_NAME: &str = "gl_DefaultUniformBlock";

/// All that a Vulkan pipeline needs to know about the SPIR-V of one shader or of one linked program.
///
/// It lists what some stage uses statically, even if only in dead code.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VulkanLayout {
    /// The bindings of the descriptor set layouts, by set and then by binding.
    pub descriptors: Vec<Descriptor>,
    /// The inputs of the first stage: for a vertex shader, its attributes.
    pub inputs: Vec<StageVariable>,
    /// What each stage but the last hands to the next.
    pub varyings: Vec<StageVariable>,
    /// The outputs of the last stage: for a fragment shader, its color attachments.
    pub outputs: Vec<StageVariable>,
    /// One for each stage that uses push constants, or for several whose ranges are the same.
    pub push_constants: Vec<PushConstants>,
    /// The specialization constants, by id.
    pub constants: Vec<Constant>,
    /// The size of a work group, of the first stage that has one.
    pub local_size: Option<[u32; 3]>,
    /// The ids of the specialization constants that can take the place of each axis of that size.
    pub local_size_ids: [Option<u32>; 3],
}

/// One `VkPushConstantRange`, and what to put there.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PushConstants {
    /// The name of the block.
    pub name: String,
    /// The stages that use it.
    pub stages: Vec<Stage>,
    /// Where its first member starts, in bytes. It is a multiple of 4.
    pub offset: u32,
    /// The bytes from there to the end of its last member. It is a multiple of 4.
    pub size: u32,
    /// Their offsets count from 0, and not from the start of the range.
    pub members: Vec<Member>,
}

/// What one `VkSpecializationMapEntry` can set.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Constant {
    /// Its name in the first stage that has it.
    pub name: String,
    /// Its `constant_id`.
    pub id: u32,
    /// A scalar type. A `bool` is set as a `VkBool32`.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Type,
    /// The bits of its default, such as [`f32::to_bits`] gives.
    pub default_bits: u64,
    /// The stages that declare it.
    pub stages: Vec<Stage>,
}

impl VulkanLayout {
    /// The descriptor with this [`name`](Descriptor::name).
    pub fn descriptor(&self, name: &str) -> Option<&Descriptor> {
        self.descriptors.iter().find(|descriptor| descriptor.name == name)
    }

    /// The block of the loose uniforms, `gl_DepthRange` among them, if any is used.
    pub fn uniform_block(&self) -> Option<&Descriptor> {
        self.descriptor(UNIFORM_BLOCK_NAME)
    }

    /// The number of descriptor set layouts in the pipeline layout. Some may be empty.
    pub fn set_count(&self) -> u32 {
        self.descriptors.last().map_or(0, |descriptor| descriptor.slot.set.saturating_add(1))
    }
}

/// The type of a descriptor. As a number, it is the `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum DescriptorKind {
    /// A `sampler` by itself.
    Sampler = 0,
    /// A sampler such as `sampler2D`.
    CombinedImageSampler = 1,
    /// A texture without a sampler, such as `texture2D`.
    SampledImage = 2,
    /// An image or a pixel-local plane.
    StorageImage = 3,
    /// A `samplerBuffer`.
    UniformTexelBuffer = 4,
    /// An `imageBuffer`.
    StorageTexelBuffer = 5,
    /// A uniform block, or the loose uniforms.
    UniformBuffer = 6,
    /// A `buffer` block, or the atomic counters of one binding.
    StorageBuffer = 7,
    /// A `subpassInput`, or what framebuffer fetch reads.
    InputAttachment = 10,
    /// An `accelerationStructureEXT`.
    AccelerationStructure = 1_000_150_000,
}

/// One `VkDescriptorSetLayoutBinding`, and what to put there.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Descriptor {
    /// A block's name, or the path of a sampler or an image without its indices, such as `lights.shadow`. Those that the
    /// source does not declare are `gl_DefaultUniformBlock`, `gl_AtomicCounterBlock_N`, `gl_ColorAttachment_N`,
    /// `gl_DepthAttachment` and `gl_StencilAttachment`.
    pub name: String,
    /// Its set and binding.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub slot: Slot,
    /// Its type.
    pub kind: DescriptorKind,
    /// Its number of array elements: 1 for no array, and 0 for one that the pipeline layout sizes.
    pub count: u32,
    /// The stages that use it.
    pub stages: Vec<Stage>,
    /// The `layout(binding)` of the source: the unit that OpenGL would bind its first element to.
    pub gl_binding: Option<u32>,
    /// The type of a sampler or an image, as the module declares it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Option<Type>,
    /// The format of a storage image's view.
    pub format: Option<Format>,
    /// The `InputAttachmentIndex` of an input attachment.
    pub attachment_index: Option<u32>,
    /// The bytes that a buffer must have. An array that the buffer sizes counts as one element.
    pub size: Option<u32>,
    /// What a buffer holds. Where stages see it through different blocks, these are the members of all of them.
    pub members: Vec<Member>,
    /// Each dimension along its path: where in `name` the index goes, and the length.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) dimensions: Vec<(usize, u32)>,
}

impl Descriptor {
    /// OpenGL's name for one of its `count` elements, such as `lights[1].shadow[0]`.
    pub fn element_name(&self, element: u32) -> String {
        let (mut name, mut written, mut stride) = (String::new(), 0, self.count);
        for &(position, length) in &self.dimensions {
            stride = (stride / length).max(1);
            _ = write!(name, "{}[{}]", &self.name[written..position], element / stride % length);
            written = position;
        }
        name + &self.name[written..]
    }
}

/// A scalar, vector or matrix in a buffer, or an array of such. A `bool` takes 32 bits, and any value but 0 is true.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Member {
    /// Its name as `getActiveUniform` gives it, such as `lights[1].color`. That of an array ends in `[0]`.
    pub name: String,
    /// The type of one element.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Type,
    /// The number of elements: 1 for no array, and 0 for one that the buffer sizes.
    pub size: u32,
    /// In bytes, from the start of the buffer.
    pub offset: u32,
    /// The bytes between its elements, or 0.
    pub array_stride: u32,
    /// The bytes between a matrix's columns, or its rows if it is `row_major`; or 0.
    pub matrix_stride: u32,
    /// Whether it is a matrix that is stored by rows.
    pub row_major: bool,
    /// Whether its components are 16-bit floats, side by side, as the option `half_float_uniforms` asks.
    pub half: bool,
    /// A storage block lists only the first element of an array of structures or of arrays. This is their number: 0 if
    /// the buffer sets it, and 1 if there is no such array.
    pub top_level_array_size: u32,
    /// The bytes between those elements, or 0.
    pub top_level_array_stride: u32,
}

/// An input or an output that has a location.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct StageVariable {
    /// Its name, or for a block that of its type.
    pub name: String,
    /// The stage that declares it: for a varying, the one that writes it.
    pub stage: Stage,
    /// Its type without array dimensions, unless that is a structure or a block.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Option<Type>,
    /// Its first location.
    pub location: u32,
    /// How many it takes: one for each element of an array and each column of a matrix.
    pub locations: u32,
    /// Its first component, where varyings share a location.
    pub component: u32,
    /// The input of dual-source blending that a fragment output feeds.
    pub index: u32,
}
