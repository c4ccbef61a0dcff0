//! A GLSL validator and translator: the browser's verdict on a shader, its reflection, and safe code for a driver.
//!
//! Build a [`Compiler`] once, and use it for every shader.
//!
//! ```
//! use chamfer::{Compiler, Spec, Stage};
//!
//! let mut compiler = Compiler::new(Spec::WebGl);
//! let shader = compiler.check(Stage::Vertex, "void main() { gl_PointSize = 1; }");
//! assert!(!shader.is_valid());
//! assert_eq!(shader.info_log(), "ERROR: 0:1: '1' : expected `float`, found `int`\n");
//! ```
//!
//! The library has no `unsafe` and no global state, and touches no file, clock or environment.

#![forbid(unsafe_code)]
// The stages offer some things only for other features, and the linker drops those.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]
// WGSL, HLSL and Metal share their passes, and each takes only some of what those offer.
#![cfg_attr(all(feature = "foreign", not(feature = "cli")), allow(unused_imports))]

mod arena;
pub mod ast;
#[cfg(feature = "shape")]
mod bind;
#[cfg(feature = "foreign")]
pub mod bindings;
mod check;
mod claims;
mod compiler;
mod config;
mod diagnostic;
#[cfg(feature = "tools")]
pub mod editor;
mod emit;
#[cfg(feature = "tools")]
pub mod format;
mod ir;
mod lang;
mod link;
#[cfg(feature = "tools")]
pub mod lint;
mod lower;
#[cfg(feature = "tools")]
pub mod minify;
mod naming;
mod preprocess;
#[cfg(feature = "tools")]
pub mod project;
#[cfg(feature = "spirv-in")]
mod read;
pub mod reflect;
mod shader;
mod sort;
mod source;
mod syntax;
mod target;
mod translation;
#[cfg(feature = "tools")]
pub mod upgrade;
#[cfg(feature = "shape")]
pub mod vulkan;
#[cfg(feature = "tools")]
mod written;

pub use compiler::{Compiler, Preprocessed};
pub use config::{
    ChoiceInfo, Config, FragmentSync, GlslVersion, NameHash, OptionInfo, Options, PixelLocalStorage, Setting,
    SettingError, Slot, Target, VulkanChoices, VulkanVersion,
};
pub use diagnostic::{Code, Diagnostic, Fix, Label, Severity, Style, info_log, one_line};
pub use lang::{Extension, Extensions, Limits, Resource, Resources, Spec, Stage, Version};
pub use link::{ActiveBlock, Program};
pub use preprocess::{Include, NamedText, Resolver, Surroundings, declared_version};
#[cfg(feature = "spirv-in")]
pub use read::{EntryPoint, Reading, Unreadable, spirv_entry_points};
pub use shader::{Shader, ShaderFiles, render};
pub use source::Location;
pub use translation::{TranslateError, Translation};

/// The examples in the manual.
#[cfg(all(doctest, feature = "spirv"))]
#[doc = include_str!("../README.md")]
#[cfg_attr(feature = "tools", doc = include_str!("../docs/ast.md"))]
#[cfg_attr(feature = "desktop-in", doc = include_str!("../docs/desktop.md"))]
#[cfg_attr(all(feature = "vulkan-in", feature = "spirv"), doc = include_str!("../docs/vulkan-glsl.md"))]
#[doc = include_str!("../docs/limits.md")]
#[doc = include_str!("../docs/options.md")]
#[doc = include_str!("../docs/outputs.md")]
#[cfg_attr(feature = "spirv-in", doc = include_str!("../docs/reading-spirv.md"))]
#[doc = include_str!("../docs/spirv.md")]
#[cfg_attr(feature = "hlsl", doc = include_str!("../docs/hlsl.md"))]
#[cfg_attr(feature = "wgsl", doc = include_str!("../docs/wgsl.md"))]
#[cfg_attr(feature = "msl", doc = include_str!("../docs/msl.md"))]
struct Manual;
