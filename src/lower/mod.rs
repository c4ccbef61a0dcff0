//! IR to IR: makes a checked module safe, and fit for its target. A pass is a file, and `passes!` is the one table
//! that says which run for which target, in which order, and why.
//!
//! Passes work on a module of their own, in place (see `ir/rewrite.rs`). On the default path none walks the tree: each
//! reads the module's notes or scans one arena, and so costs next to nothing when it has no work.
//!
//! Depends on `ir`, `config`, `diagnostic`, `source` and `lang`.

mod context;
mod header;
mod reach;
mod stage_layout;
mod stand_in;

/// Passes that keep a shader from reading or writing what is not its own.
mod safety {
    pub mod clamp;
    pub mod globals;
    pub mod locals;
    pub mod outputs;
    pub mod returns;
    pub mod shared;
    mod zero;
}

/// Passes that give a shader WebGL's features on a driver that lacks them. The embedder sets the uniforms that they add.
mod embedding {
    pub mod clipping;
    pub mod draw_parameters;
    pub mod inactive;
    pub mod multiview;
    mod plane_storage;
    pub mod planes;
    pub mod spirv;
}

/// Passes that keep a shader's meaning, and steer it around a bug of some driver. `Options` says which bug.
mod drivers {
    pub mod blocks;
    pub mod constructors;
    pub mod functions;
    pub mod loops;
    pub mod operators;
    pub mod outputs;
    pub mod row_major;
    pub mod swizzles;
}

/// Passes that fit a module to a version of ESSL or desktop GLSL.
mod text {
    pub mod builtin_variables;
    pub mod essl;
    pub mod fragment_outputs;
    pub mod glsl;
    pub mod invariance;
    mod needs;
    pub mod opaque_sequences;
    pub mod packing;
    pub mod precision;
    pub mod samplers;
    pub mod webgl2;
}

pub use context::{Lowered, Neighbours};
pub use header::{Dialect, Directive, Header};
#[cfg(feature = "spirv")]
pub use text::fragment_outputs::broadcast_count;

use crate::config::Config;
use crate::diagnostic::Diagnostics;
use crate::source::Source;
use context::Lowering;
use std::ops::ControlFlow;

/// Each row is a pass, and the targets and options for which it runs.
macro_rules! passes {
    ($($pass:path: |$config:pat_param| $applies:expr,)*) => {
        fn run_passes(cx: &mut Lowering) -> ControlFlow<()> {
            $(
                let $config = cx.config;
                if $applies {
                    $pass(cx);
                    cx.finish_pass(stringify!($pass))?;
                }
            )*
            ControlFlow::Continue(())
        }
    };
}

passes! {
    // These change no code.
    embedding::spirv::refuse_in_spirv: |config| !config.target.is_text(),
    stage_layout::assume_stage_layout: |config| !config.target.is_text(),

    // Next the passes that follow the checker's notes, before any node has moved.
    text::precision::keep_constant_precision: |config| config.target.is_essl(),
    safety::clamp::clamp_indices: |config| config.options.clamp_indices,

    // These reshape the shader's own code, and what they add is made safe with it.
    text::opaque_sequences::unwrap_opaque_sequences: |config| config.target.is_text(),
    text::webgl2::fill_void_operands: |config| config.target.is_essl(),
    text::webgl2::drop_surplus_attributes: |config| config.target.is_essl(),

    // What a pass puts at the start of `main` runs before what earlier passes put there. So globals are zero when their
    // initializers run, and outputs before those may write them. Zeroing would make every output active.
    safety::globals::defer_initializers: |_| true,
    drivers::blocks::use_unused_blocks: |config| config.target.is_text() && config.options.use_unused_blocks,
    embedding::inactive::remove_inactive_variables: |config| config.options.remove_inactive_variables,
    safety::locals::hoist_case_declarations: |config| config.options.init_locals,
    safety::locals::zero_locals: |config| config.options.init_locals,
    safety::shared::zero_shared: |config| config.options.init_shared,
    safety::outputs::zero_outputs: |_| true,
    safety::returns::return_zero: |_| true,

    // These set up before the initializers run, and write each variable that they add.
    embedding::draw_parameters::emulate_draw_parameters: |config| config.target.is_text(),
    embedding::multiview::instance_views: |config| config.target.is_text() && config.options.instanced_multiview,
    embedding::planes::lower_planes: |config| config.target.is_text(),
    embedding::clipping::mask_clip_distances:
        |config| config.target.is_text() && config.options.emulate_clip_distance_state,
    embedding::clipping::flip_clip_origin: |config| config.target.is_text() && config.options.emulate_clip_origin,
    text::fragment_outputs::broadcast_frag_color: |config| config.target.is_text(),

    // A work-around covers the code of the passes before it, so those that add code come first.
    drivers::outputs::clamp_point_size: |config| config.options.clamp_point_size,
    drivers::outputs::clamp_frag_depth: |config| config.options.clamp_frag_depth,
    drivers::outputs::locate_fragment_output:
        |config| config.target.is_text() && config.options.explicit_fragment_locations,
    drivers::row_major::rewrite_row_major: |config| config.target.is_text() && config.options.rewrite_row_major,
    drivers::functions::rewrite_texel_fetch_offset:
        |config| config.target.is_text() && config.options.rewrite_texel_fetch_offset,
    drivers::functions::pack_at_high_precision:
        |config| config.target.is_essl() && config.options.pack_at_high_precision,
    drivers::functions::emulate_functions: |config| config.target.is_text(),
    drivers::loops::rewrite_do_while: |config| config.target.is_text() && config.options.rewrite_do_while,
    drivers::operators::unfold_short_circuit: |config| config.target.is_text() && config.options.unfold_short_circuit,
    drivers::loops::add_true_to_loop_conditions:
        |config| config.target.is_text() && config.options.add_true_to_loop_conditions,
    drivers::operators::rewrite_float_negation:
        |config| config.target.is_text() && config.options.rewrite_float_negation,
    drivers::swizzles::split_swizzled_assignments:
        |config| config.target.is_text() && config.options.split_swizzled_assignments,
    drivers::swizzles::unswizzle_dynamic_indices:
        |config| config.target.is_text() && config.options.unswizzle_dynamic_indices,
    drivers::constructors::scalarize_constructors:
        |config| config.target.is_text() && config.options.scalarize_constructors,
    drivers::blocks::regenerate_struct_names:
        |config| config.target.is_text() && config.options.regenerate_struct_names,

    // Only now is it known what the text must hold. The passes after these depend on its version.
    text::essl::choose_essl: |config| config.target.is_essl(),
    text::glsl::choose_glsl: |config| config.target.is_desktop(),
    text::builtin_variables::adapt_builtin_variables: |config| config.target.is_text(),
    text::fragment_outputs::declare_fragment_outputs: |config| config.target.is_text(),
    text::samplers::select_samplers: |config| config.target.is_text(),
    text::packing::emulate_packing: |config| config.target.is_desktop(),
    text::invariance::settle_invariance: |config| config.target.is_text(),
}

/// Rewrites the sound module in `lowered`. If the target cannot hold the shader, `diagnostics` has an error afterwards.
pub fn lower(
    source: &Source,
    config: &Config,
    neighbours: &Neighbours,
    lowered: &mut Lowered,
    diagnostics: &mut Diagnostics,
) {
    let mut lowering = Lowering::new(lowered, source, config, neighbours, diagnostics);
    lowering.verify("the checker");
    _ = run_passes(&mut lowering);
}
