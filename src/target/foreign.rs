//! What else must be known of WGSL, HLSL and Metal.

use crate::lang::{BinaryOp, BuiltinVariable, Format, Overload, Stage, Stages, Type};

/// The row of a language that is not GLSL.
#[derive(Debug)]
pub struct Foreign {
    /// As a sentence names it.
    pub name: &'static str,
    pub stages: Stages,
    /// Whether it has a like of a number, a vector, a matrix or a handle.
    pub holds: fn(Type) -> bool,
    /// Whether it can declare an image with this format, or with none.
    pub holds_image: fn(Option<Format>) -> bool,
    /// For a built-in input or output.
    pub variable: fn(BuiltinVariable, Stage) -> Supply,
    /// For a call that is left once lookups and the operations on a matrix's components are gone.
    pub function: fn(&Overload) -> Spelling,
    pub numbering: Numbering,
    /// The words that no name can be, between blanks. A line that starts with `#` is a comment.
    pub reserved: &'static str,
}

/// What stands for a built-in variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// One of the target's own, by this name.
    Port(&'static str),
    /// A varying that the stage before writes too. For a distance in a fragment shader.
    Varying,
    /// A loose uniform of its own name, which the caller sets.
    Uniform,
    /// A plain variable. `gl_PointCoord` and `gl_HelperInvocation` get a value.
    Private,
    Missing,
}

/// How the call of a built-in function is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A name or a pattern, as `Writer::spelled_call` takes it.
    Call(&'static str),
    Operator(BinaryOp),
    /// In a way that only the writer knows.
    Special,
    /// It is a statement, which is left out.
    Nothing,
    /// As the call of its like in `builtins/library/`.
    Library,
    /// As the call of its overload for numbers of 32 bits, with conversions around it.
    #[cfg_attr(not(feature = "msl"), expect(dead_code, reason = "only Metal has narrower numbers"))]
    Widened,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    UniformBuffer,
    StorageBuffer,
    Texture,
    Sampler,
    Image,
}

/// How resources get their numbers.
#[derive(Debug)]
pub struct Numbering {
    /// Whether they lie in groups, which the stages of a program share. If not, each stage numbers its own.
    pub has_groups: bool,
    /// The run of numbers that a resource takes one of, by its kind and by whether it is only read.
    pub family: fn(ResourceKind, bool) -> Family,
}

#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// One of its kinds, which tells it from the others.
    pub kind: ResourceKind,
    /// As a sentence names several, such as `sampler registers`.
    pub name: &'static str,
    pub count: u32,
}
