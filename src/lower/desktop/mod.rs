//! Passes for a source in desktop GLSL, or in Vulkan GLSL. Each returns at once for one in ESSL.

pub mod depth;
pub mod edition;
pub mod fixed_function;
pub mod interface;
mod needs;
pub mod plain;
pub mod stand_ins;
