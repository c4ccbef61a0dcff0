//! Passes that fit a module to a version of ESSL or desktop GLSL.

mod builtin_variables;
mod essl;
mod fragment_outputs;
mod glsl;
mod invariance;
mod needs;
mod opaque_sequences;
mod packing;
mod precision;
mod samplers;
mod webgl2;

pub use builtin_variables::adapt_builtin_variables;
pub use essl::choose_essl;
pub use fragment_outputs::{broadcast_frag_color, declare_fragment_outputs};
pub use glsl::choose_glsl;
pub use invariance::settle_invariance;
pub use opaque_sequences::unwrap_opaque_sequences;
pub use packing::emulate_packing;
pub use precision::keep_constant_precision;
pub use samplers::select_samplers;
pub use webgl2::{drop_surplus_attributes, fill_void_operands};
