//! Passes that keep a shader's meaning, and steer it around a bug of some driver. `Options` says which bug.

mod blocks;
mod constructors;
mod functions;
mod loops;
mod operators;
mod outputs;
mod row_major;
mod swizzles;

pub use blocks::{regenerate_struct_names, use_unused_blocks};
pub use constructors::scalarize_constructors;
pub use functions::{emulate_functions, pack_at_high_precision, rewrite_texel_fetch_offset};
pub use loops::{add_true_to_loop_conditions, rewrite_do_while};
pub use operators::{rewrite_float_negation, unfold_short_circuit};
pub use outputs::{clamp_frag_depth, clamp_point_size, locate_fragment_output};
pub use row_major::rewrite_row_major;
pub use swizzles::{split_swizzled_assignments, unswizzle_dynamic_indices};
