//! Passes that keep a shader from reading or writing what is not its own.

mod clamp;
mod globals;
mod locals;
mod outputs;
mod returns;
mod shared;
mod zero;

pub use clamp::clamp_indices;
pub use globals::defer_initializers;
pub use locals::{hoist_case_declarations, zero_locals};
pub use outputs::zero_outputs;
pub use returns::return_zero;
pub use shared::zero_shared;
