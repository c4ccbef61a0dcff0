//! The back ends. They write what `lower` has prepared, and decide nothing that a pass could.

pub mod glsl;
#[cfg(feature = "spirv")]
pub mod spirv;
