//! A GLSL ES validator and translator.

#![forbid(unsafe_code)]

mod arena;
mod config;
mod diagnostic;
mod emit;
mod ir;
mod lang;
mod link;
mod lower;
mod naming;
pub mod reflect;
mod shader;
mod source;

pub use config::{
    ChoiceInfo, Config, FragmentSync, GlslVersion, NameHash, OptionInfo, Options, PixelLocalStorage, Target,
    VulkanVersion,
};
pub use diagnostic::{Code, Diagnostic, Fix, Label, Severity};
pub use lang::{Extension, Extensions, Limits, Resource, Resources, Spec, Stage, Version};
pub use link::{ActiveBlock, Program};
pub use shader::Shader;
pub use source::Location;
