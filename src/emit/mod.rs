//! The back ends. They write what `lower` has prepared, and decide nothing that a pass could.
//!
//! Each says what it depends on. Neither depends on the other.

pub mod glsl;
#[cfg(feature = "spirv")]
pub mod spirv;
