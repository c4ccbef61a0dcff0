//! What a program binds, and where, to run translated WGSL, HLSL or Metal. `docs/wgsl.md` explains each part.
//
// Plain data, which `bind` fills. Depends on `vulkan` and `lang`.

use crate::lang::{Format, Type};
pub use crate::vulkan::Member;

/// One thing that the caller supplies or receives. An array of resources has one for each element that is used.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "kind", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Binding {
    /// An input of a vertex shader.
    Attribute(Located),
    /// An output of a fragment shader.
    Output(Located),
    /// A uniform block, or the loose uniforms.
    UniformBuffer(Buffer),
    /// A `buffer` block, or the atomic counters of one binding.
    StorageBuffer(Buffer),
    /// The texture of a sampler.
    Texture(Handle),
    /// The sampler object that goes with the texture of the same name. One that is only fetched from has none.
    Sampler(Handle),
    /// An image.
    Image(Handle),
    /// The local size of a compute shader.
    Workgroup {
        /// Along x, y and z.
        size: [u32; 3],
    },
}

impl Binding {
    /// OpenGL's name for it, such as `lights[1].map` or `Camera[0]`. That of the work group is empty.
    pub fn name(&self) -> &str {
        match self {
            Binding::Attribute(Located { name, .. }) | Binding::Output(Located { name, .. }) => name,
            Binding::UniformBuffer(Buffer { name, .. }) | Binding::StorageBuffer(Buffer { name, .. }) => name,
            Binding::Texture(handle) | Binding::Sampler(handle) | Binding::Image(handle) => &handle.name,
            Binding::Workgroup { .. } => "",
        }
    }
}

/// A scalar, a vector or a matrix at a location.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Located {
    /// Its name in the source, with the index if it is an element.
    pub name: String,
    /// Its type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Type,
    /// Its first location. A matrix takes one for each column.
    pub location: u32,
    /// The input of dual-source blending that an output feeds.
    pub index: u32,
}

/// A uniform or storage buffer.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Buffer {
    /// The block's name. Those that the source does not declare are `gl_DefaultUniformBlock` and `gl_AtomicCounterBlock_N`.
    pub name: String,
    /// Its group, which is 0 where the language has none.
    pub group: u32,
    /// Its number.
    pub binding: u32,
    /// The bytes that it must have. An array that the buffer sizes counts as one element.
    pub size: u32,
    /// What it holds.
    pub members: Vec<Member>,
    /// Whether it is declared as only read.
    pub read_only: bool,
}

/// A texture, a sampler or an image.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Handle {
    /// Its path in the source.
    pub name: String,
    /// Its group, which is 0 where the language has none.
    pub group: u32,
    /// Its number.
    pub binding: u32,
    /// Its type in the source.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Type,
    /// The format of an image.
    pub format: Option<Format>,
    /// Whether it is declared as only read.
    pub read_only: bool,
    /// Whether it is an image that is declared as only written.
    pub write_only: bool,
    /// The other textures that are sampled with this sampler, where the language has too few for each to have its own.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub shared_with: Vec<String>,
}
