//! IR to IR: makes a checked module safe, and fit for its target. A pass is a file, and [`PASSES`] is the one table
//! that says which run for which target, in which order, and why.
//!
//! Passes work on a copy of the module, in place (see `ir/rewrite.rs`). On the default path none walks the tree: each
//! reads the module's notes or scans one arena, and so costs next to nothing when it has no work.
//!
//! Depends on `ir`, `config`, `diagnostic`, `source` and `lang`.

mod context;
mod drivers;
mod embedding;
mod header;
mod reach;
mod safety;
mod stage_layout;
mod stand_in;
mod text;

pub use context::{Lowered, Lowering, Neighbours};
pub use header::{Dialect, Directive, Header};

use crate::arena::Reuse;
use crate::config::Config;
use crate::diagnostic::Diagnostics;
use crate::ir::Module;
use crate::source::Source;

struct Pass {
    name: &'static str,
    applies: fn(&Config) -> bool,
    run: fn(&mut Lowering),
}

/// Each row is a pass, and the targets and options for which it runs.
macro_rules! passes {
    ($($pass:path: |$config:pat_param| $applies:expr,)*) => {
        const PASSES: &[Pass] = &[$(Pass { name: stringify!($pass), applies: |$config| $applies, run: $pass }),*];
    };
}

passes! {
    // These change no code.
    embedding::refuse_in_spirv: |config| !config.target.is_text(),
    stage_layout::assume_stage_layout: |config| !config.target.is_text(),

    // Next the passes that follow the checker's notes, before any node has moved.
    text::keep_constant_precision: |config| config.target.is_essl(),
    safety::clamp_indices: |config| config.options.clamp_indices,

    // These reshape the shader's own code, and what they add is made safe with it.
    text::unwrap_opaque_sequences: |config| config.target.is_text(),
    text::fill_void_operands: |config| config.target.is_essl(),
    text::drop_surplus_attributes: |config| config.target.is_essl(),

    // What a pass puts at the start of `main` runs before what earlier passes put there. So globals are zero when their
    // initializers run, and outputs before those may write them. Zeroing would make every output active.
    safety::defer_initializers: |_| true,
    drivers::use_unused_blocks: |config| config.target.is_text() && config.options.use_unused_blocks,
    embedding::remove_inactive_variables: |config| config.options.remove_inactive_variables,
    safety::hoist_case_declarations: |config| config.options.init_locals,
    safety::zero_locals: |config| config.options.init_locals,
    safety::zero_shared: |config| config.options.init_shared,
    safety::zero_outputs: |_| true,
    safety::return_zero: |_| true,

    // These set up before the initializers run, and write each variable that they add.
    embedding::emulate_draw_parameters: |config| config.target.is_text(),
    embedding::instance_views: |config| config.target.is_text() && config.options.instanced_multiview,
    embedding::lower_planes: |config| config.target.is_text(),
    embedding::mask_clip_distances: |config| config.target.is_text() && config.options.emulate_clip_distance_state,
    embedding::flip_clip_origin: |config| config.target.is_text() && config.options.emulate_clip_origin,
    text::broadcast_frag_color: |config| config.target.is_text(),

    // A work-around covers the code of the passes before it, so those that add code come first.
    drivers::clamp_point_size: |config| config.options.clamp_point_size,
    drivers::clamp_frag_depth: |config| config.options.clamp_frag_depth,
    drivers::locate_fragment_output: |config| config.target.is_text() && config.options.explicit_fragment_locations,
    drivers::rewrite_row_major: |config| config.target.is_text() && config.options.rewrite_row_major,
    drivers::rewrite_texel_fetch_offset: |config| config.target.is_text() && config.options.rewrite_texel_fetch_offset,
    drivers::pack_at_high_precision: |config| config.target.is_essl() && config.options.pack_at_high_precision,
    drivers::emulate_functions: |config| config.target.is_text(),
    drivers::rewrite_do_while: |config| config.target.is_text() && config.options.rewrite_do_while,
    drivers::unfold_short_circuit: |config| config.target.is_text() && config.options.unfold_short_circuit,
    drivers::add_true_to_loop_conditions: |config| config.target.is_text() && config.options.add_true_to_loop_conditions,
    drivers::rewrite_float_negation: |config| config.target.is_text() && config.options.rewrite_float_negation,
    drivers::split_swizzled_assignments: |config| config.target.is_text() && config.options.split_swizzled_assignments,
    drivers::unswizzle_dynamic_indices: |config| config.target.is_text() && config.options.unswizzle_dynamic_indices,
    drivers::scalarize_constructors: |config| config.target.is_text() && config.options.scalarize_constructors,
    drivers::regenerate_struct_names: |config| config.target.is_text() && config.options.regenerate_struct_names,

    // Only now is it known what the text must hold. The passes after these depend on its version.
    text::choose_essl: |config| config.target.is_essl(),
    text::choose_glsl: |config| config.target.is_desktop(),
    text::adapt_builtin_variables: |config| config.target.is_text(),
    text::declare_fragment_outputs: |config| config.target.is_text(),
    text::select_samplers: |config| config.target.is_text(),
    text::emulate_packing: |config| config.target.is_desktop(),
    text::settle_invariance: |config| config.target.is_text(),
}

/// Fills `lowered` from a sound module. If the target cannot hold the shader, `diagnostics` has an error afterwards.
pub fn lower(
    module: &Module,
    source: &Source,
    config: &Config,
    neighbours: &Neighbours,
    lowered: &mut Lowered,
    diagnostics: &mut Diagnostics,
) {
    lowered.module.copy_from(module);
    let mut lowering = Lowering::new(lowered, source, config, neighbours, diagnostics);
    lowering.verify("the checker");
    for pass in PASSES.iter().filter(|pass| (pass.applies)(config)) {
        (pass.run)(&mut lowering);
        if lowering.has_failed() {
            return;
        }
        lowering.place_helpers();
        lowering.verify(pass.name);
    }
}
