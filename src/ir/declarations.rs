//! Variables, functions and their qualifiers.

use super::{Block, ExprId};
use crate::arena::{Id, List};
use crate::lang::{
    BuiltinVariable, Format, Interpolation, MatrixOrder, Memory, Name, Packing, Precision, Sampling, Stage, Type,
};
use crate::source::Span;

pub type VariableId = Id<Variable>;
pub type FunctionId = Id<Function>;

/// A variable of any kind, a parameter, or an interface block, whose type is then a block or an array of one.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// [`Name::EMPTY`] for a block with no instance name, and for a parameter without a name.
    pub name: Name,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// That of a uniform is a constant, which holds until the API sets another.
    pub initializer: Option<ExprId>,
    pub builtin: Option<BuiltinVariable>,
    pub usage: Usage,
    /// The name in its declaration, or the block's name.
    pub span: Span,
}

impl Variable {
    pub fn new(name: Name, ty: Type, qualifiers: Qualifiers, span: Span) -> Variable {
        Variable { name, ty, qualifiers, initializer: None, builtin: None, usage: Usage::empty(), span }
    }

    #[inline]
    pub fn storage(&self) -> Storage {
        self.qualifiers.storage
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: Name,
    pub result: Type,
    pub result_precision: Option<Precision>,
    /// Those of the definition, if there is one.
    pub parameters: List<Variable>,
    /// `None` for a function that is only declared.
    pub body: Option<Block>,
    pub usage: Usage,
    /// The name in its definition, or else in its first declaration.
    pub span: Span,
}

bitflags::bitflags! {
    /// What the source does with a variable, a field or a function, anywhere at all.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        /// Statically used: mentioned in some expression.
        const USED = 1;
        /// Assigned, stepped or passed as `out`, in whole or in part.
        const WRITTEN = 1 << 1;
        /// Its name hides another declaration. Output renames it, so that passes may move code across scopes.
        const SHADOWS = 1 << 2;
        /// A built-in that the source declares again.
        const REDECLARED = 1 << 3;
        /// Made by a pass. Its name is only a hint, and output makes it unique.
        const GENERATED = 1 << 4;
        /// The precision is written in the declaration, and is not a default.
        const EXPLICIT_PRECISION = 1 << 5;
        /// Made by a pass, under a name that output keeps.
        const VERBATIM = 1 << 6;
        /// A built-in output that the source lists in `out gl_PerVertex { … };`.
        const PER_VERTEX_MEMBER = 1 << 7;
    }
}

/// Where a variable lives. `attribute` and `varying` are inputs and outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// Also the storage of a structure's fields.
    #[default]
    Local,
    Global,
    ParameterIn,
    ParameterOut,
    ParameterInOut,
    Input,
    Output,
    /// A fragment output that starts as the framebuffer's value.
    InputOutput,
    Uniform,
    Buffer,
    Shared,
    PixelLocal,
    PixelLocalIn,
    PixelLocalOut,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
    /// What a task shader hands to its mesh shaders.
    TaskPayload,
}

impl Storage {
    pub fn is_parameter(self) -> bool {
        matches!(self, Storage::ParameterIn | Storage::ParameterOut | Storage::ParameterInOut)
    }

    /// Whether a call writes back the argument of such a parameter.
    pub fn is_written_back(self) -> bool {
        matches!(self, Storage::ParameterOut | Storage::ParameterInOut)
    }

    pub fn is_output(self) -> bool {
        matches!(self, Storage::Output | Storage::InputOutput)
    }

    pub fn is_pixel_local(self) -> bool {
        matches!(self, Storage::PixelLocal | Storage::PixelLocalIn | Storage::PixelLocalOut)
    }

    /// Whether it is handed between the shaders of ray tracing, or from a task to its meshes, as a whole.
    pub fn is_payload(self) -> bool {
        cfg!(feature = "vulkan-in") && self as u8 >= Storage::RayPayload as u8
    }

    /// Whether the API or another stage knows the variable by its name.
    pub fn is_interface(self) -> bool {
        !matches!(self, Storage::Local | Storage::Global | Storage::Shared)
            && !self.is_parameter()
            && !self.is_payload()
    }
}

/// A block's members have the block's storage, and whatever they inherit from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub storage: Storage,
    /// Written or default; present exactly if the type, or its element type, takes one.
    pub precision: Option<Precision>,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub flags: QualifierFlags,
    pub memory: Memory,
    pub layout: Layout,
}

impl Qualifiers {
    pub fn plain(storage: Storage, precision: Option<Precision>) -> Qualifiers {
        Qualifiers { storage, precision, ..Qualifiers::default() }
    }

    #[inline]
    pub fn is_const(&self) -> bool {
        self.flags.contains(QualifierFlags::CONST)
    }

    /// As declared: `#pragma STDGL invariant(all)` is in the [`StageLayout`](super::StageLayout).
    pub fn is_invariant(&self) -> bool {
        self.flags.contains(QualifierFlags::INVARIANT)
    }

    /// Whether such a variable has an element for each vertex of a primitive or patch, or for each primitive of a mesh.
    #[inline]
    pub fn is_per_vertex(&self, stage: Stage) -> bool {
        let is_arrayed = match self.storage {
            Storage::Input => {
                matches!(stage, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry)
                    || cfg!(feature = "vulkan-in") && self.interpolation == Some(Interpolation::PerVertex)
            }
            Storage::Output => matches!(stage, Stage::TessControl | Stage::Mesh),
            _ => false,
        };
        is_arrayed && !self.is_patch()
    }

    #[inline]
    pub fn is_specialized(&self) -> bool {
        cfg!(feature = "vulkan-in") && self.flags.contains(QualifierFlags::SPECIALIZED)
    }

    pub fn is_per_primitive(&self) -> bool {
        self.flags.contains(QualifierFlags::PER_PRIMITIVE)
    }

    pub fn is_patch(&self) -> bool {
        self.flags.contains(QualifierFlags::PATCH)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct QualifierFlags: u16 {
        const CONST = 1;
        const INVARIANT = 1 << 1;
        const PRECISE = 1 << 2;
        const PATCH = 1 << 3;
        /// Set by a pass: another buffer or image may be the same memory.
        const ALIASED = 1 << 4;
        /// A local `const` whose value is known only at run time.
        const READ_ONLY = 1 << 5;
        /// `nonuniformEXT`
        const NON_UNIFORM = 1 << 6;
        /// A specialization constant, which is a `READ_ONLY` global. With a `constant_id` its initializer is the default.
        /// Without one it is computed from earlier constants, when the pipeline is made.
        const SPECIALIZED = 1 << 7;
        /// `perprimitiveEXT`
        const PER_PRIMITIVE = 1 << 8;
    }
}

/// The layout qualifiers of one variable, block or member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// As written: members of a block do not inherit it.
    pub location: Option<u32>,
    /// The first component that it takes of its location.
    pub component: Option<u8>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub input_attachment_index: Option<u32>,
    /// It makes a global with an initializer a specialization constant.
    pub constant_id: Option<u32>,
    /// Every atomic counter has one, written or not. A member of a block without one follows the member before it.
    pub offset: Option<u32>,
    /// The blend input that a fragment output feeds: 0 or 1.
    pub index: Option<u8>,
    pub format: Option<Format>,
    /// Every uniform and buffer block has one, written or not.
    pub packing: Option<Packing>,
    /// Every uniform and buffer block has one, and so has each of its members.
    pub matrix_order: Option<MatrixOrder>,
    pub noncoherent: bool,
    /// Of a uniform block.
    pub push_constant: bool,
    /// Of a buffer block.
    pub shader_record: bool,
    pub yuv: bool,
    /// A geometry shader's output has one if the shader names any.
    pub stream: Option<u8>,
    /// Where transform feedback puts it. Each captured member of a block has its own.
    pub capture: Option<Capture>,
}

/// From `xfb_buffer` and `xfb_offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub buffer: u8,
    pub offset: u16,
}
