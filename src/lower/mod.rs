//! IR to IR: makes a checked module safe, and fit for its target. A pass is a file, and `passes!` is the one table
//! that says which run for which target, in which order, and why.
//!
//! Passes work on a module of their own, in place (see `ir/rewrite.rs`). On the default path none walks the tree: each
//! reads the module's notes or scans one arena, and so costs next to nothing when it has no work.
//!
//! Depends on `target`, `ir`, `config`, `diagnostic`, `source` and `lang`, and on `preprocess` for the language's names.

mod context;
mod header;
mod library;
#[cfg(feature = "desktop-in")]
mod luminance;
mod reach;
mod sequences;
#[cfg(feature = "shape")]
pub mod shape;
mod stage_layout;
mod vulkan_only;

/// Passes that keep a shader from reading or writing what is not its own.
mod safety {
    pub mod clamp;
    pub mod emitted;
    pub mod globals;
    pub mod locals;
    #[cfg(feature = "vulkan-in")]
    pub mod mesh;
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
    pub mod marks;
    pub mod multiview;
    mod plane_storage;
    pub mod planes;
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
mod glsl {
    pub mod blocks;
    pub mod builtin_variables;
    pub mod desktop;
    pub mod essl;
    pub mod fragment_outputs;
    pub mod invariance;
    mod needs;
    pub mod packing;
    pub mod precision;
    pub mod samplers;
    pub mod webgl2;
}

#[cfg(feature = "desktop-in")]
mod desktop;
#[cfg(feature = "vulkan-in")]
mod vulkan_glsl;

pub use context::{Lowered, Neighbours};
#[cfg(all(feature = "desktop-in", feature = "shape"))]
pub use desktop::fixed_function::fixed_varyings;
pub use header::{Directive, Edition, Header, StructMark};
pub use library::Library;
#[cfg(feature = "vulkan-in")]
pub use vulkan_glsl::{
    namesakes::find_namesakes, output::finish_vulkan_glsl, samplers::SamplerNames, varyings::find_misfits,
};

use crate::config::{Config, Target};
use crate::diagnostic::Diagnostics;
use crate::source::Source;
use crate::target::Capabilities;
use context::Lowering;
use std::ops::ControlFlow;

/// Each row is a pass, and after `:` all that must hold for it to run: the target `has` or `lacks` a
/// [capability](Capabilities), or an `option` is on.
macro_rules! passes {
    (fn $name:ident; $($(#[$attribute:meta])* $pass:path $(: $($test:ident($what:ident))&+)?,)*) => {
        fn $name(cx: &mut Lowering) -> ControlFlow<()> {
            $(
                $(#[$attribute])*
                if true $($(&& passes!(@$test $what, cx))+)? {
                    $pass(cx);
                    cx.finish_pass(stringify!($pass))?;
                }
            )*
            ControlFlow::Continue(())
        }
    };
    (@has $capability:ident, $cx:ident) => { $cx.config.target.backend().can.contains(Capabilities::$capability) };
    (@lacks $capability:ident, $cx:ident) => { !$cx.config.target.backend().can.contains(Capabilities::$capability) };
    (@option $option:ident, $cx:ident) => { $cx.config.options.$option };
    ($($rows:tt)*) => { passes! { fn run_passes; $($rows)* } };
}
#[cfg(feature = "shape")]
use passes;

#[cfg(feature = "tools")]
mod minify;

passes! {
    // This changes no code.
    stage_layout::assume_stage_layout: lacks(OPEN_STAGE_LAYOUT),

    #[cfg(feature = "vulkan-in")]
    vulkan_glsl::namesakes::rename_namesakes: has(OPENGL),
    #[cfg(feature = "vulkan-in")]
    vulkan_glsl::varyings::refit_varyings: has(OPENGL),
    #[cfg(feature = "vulkan-in")]
    vulkan_glsl::for_opengl::adapt_globals: has(OPENGL),
    #[cfg(feature = "vulkan-in")]
    vulkan_glsl::constants::settle_constants,

    // Next the passes that follow the checker's notes, before any node has moved.
    glsl::precision::keep_constant_precision: has(OPERAND_PRECISION),
    safety::clamp::clamp_indices: option(clamp_indices),

    // These reshape the shader's own code, and what they add is made safe with it.
    #[cfg(feature = "desktop-in")]
    desktop::plain::write_plainly,
    #[cfg(feature = "desktop-in")]
    desktop::depth::drop_late_depth: has(ESSL),
    sequences::unwrap_opaque_sequences,
    glsl::webgl2::unwrap_array_sequences: has(ESSL),
    glsl::webgl2::fill_void_operands: has(ESSL),
    #[cfg(feature = "desktop-in")]
    glsl::webgl2::select_aggregates: has(ESSL),
    glsl::webgl2::drop_surplus_attributes: has(ESSL),

    #[cfg(feature = "hlsl")]
    shape::foreign::drop_unmentioned_long_arrays: has(DIRECT3D),

    // What a pass puts at the start of `main` runs before what earlier passes put there. So globals are zero when their
    // initializers run, and outputs before those may write them. Zeroing would make every output active.
    safety::globals::defer_initializers,
    #[cfg(feature = "desktop-in")]
    desktop::fixed_function::replace_fixed_function,
    drivers::blocks::use_unused_blocks: has(OPENGL) & option(use_unused_blocks),
    embedding::inactive::remove_inactive_variables: option(remove_inactive_variables),
    safety::locals::hoist_case_declarations: option(init_locals),
    safety::locals::zero_locals: lacks(ZEROED_VARIABLES) & option(init_locals),
    safety::locals::zero_out_parameters: has(ZEROED_VARIABLES) & option(init_locals),
    safety::shared::zero_shared: lacks(ZEROED_VARIABLES) & option(init_shared),
    #[cfg(feature = "msl")]
    safety::shared::zero_shared: has(METAL) & option(init_shared),
    safety::outputs::zero_outputs: lacks(ZEROED_VARIABLES) & lacks(DIRECT3D),
    #[cfg(feature = "vulkan-in")]
    safety::mesh::zero_mesh_outputs: option(init_outputs),
    safety::emitted::keep_emitted_outputs: option(init_outputs),
    safety::returns::return_zero,

    // These set up before the initializers run, and write each variable that they add.
    embedding::draw_parameters::emulate_draw_parameters,
    embedding::multiview::instance_views: has(OPENGL) & option(instanced_multiview),
    embedding::planes::lower_planes: has(PLANES),
    embedding::clipping::mask_clip_distances: has(OPENGL) & option(emulate_clip_distance_state),
    embedding::clipping::flip_clip_origin: has(OPENGL) & option(emulate_clip_origin),
    glsl::fragment_outputs::broadcast_frag_color,

    // A work-around covers the code of the passes before it, so those that add code come first.
    drivers::outputs::clamp_point_size: option(clamp_point_size),
    drivers::outputs::clamp_frag_depth: option(clamp_frag_depth),
    drivers::outputs::locate_fragment_output: has(OPENGL) & option(explicit_fragment_locations),
    drivers::row_major::rewrite_row_major: has(OPENGL) & option(rewrite_row_major),
    drivers::functions::rewrite_texel_fetch_offset: has(OPENGL) & option(rewrite_texel_fetch_offset),
    drivers::functions::pack_at_high_precision: has(ESSL) & option(pack_at_high_precision),
    drivers::loops::rewrite_do_while: has(OPENGL) & option(rewrite_do_while),
    drivers::operators::unfold_short_circuit: has(OPENGL) & option(unfold_short_circuit),
    drivers::loops::add_true_to_loop_conditions: has(OPENGL) & option(add_true_to_loop_conditions),
    drivers::operators::rewrite_float_negation: has(OPENGL) & option(rewrite_float_negation),
    drivers::swizzles::split_swizzled_assignments: has(OPENGL) & option(split_swizzled_assignments),
    drivers::swizzles::unswizzle_dynamic_indices: has(OPENGL) & option(unswizzle_dynamic_indices),
    drivers::constructors::scalarize_constructors: has(OPENGL) & option(scalarize_constructors),
    drivers::blocks::regenerate_struct_names: has(OPENGL) & option(regenerate_struct_names),
    // What comes from the library is written so that it needs no work-around.
    drivers::functions::emulate_functions: has(OPENGL),

    #[cfg(feature = "shape")]
    shape::reshape: lacks(OPENGL),

    #[cfg(feature = "vulkan-in")]
    vulkan_glsl::for_opengl::adapt_resources: has(OPENGL),
    #[cfg(feature = "desktop-in")]
    desktop::stand_ins::replace_late_functions: has(OPENGL),

    // Only now is it known what the text must hold. The passes after these depend on its version.
    #[cfg(feature = "desktop-in")]
    desktop::edition::choose_edition: has(OPENGL),
    glsl::essl::choose_essl: has(ESSL),
    glsl::desktop::choose_glsl: has(DESKTOP_GLSL),
    glsl::builtin_variables::adapt_builtin_variables: has(OPENGL),
    glsl::fragment_outputs::declare_fragment_outputs: has(OPENGL),
    embedding::marks::mark_fragment_outputs: has(OPENGL) & option(mark_fragment_outputs),
    glsl::blocks::fix_block_layouts: has(OPENGL),
    glsl::samplers::select_samplers: has(OPENGL),
    glsl::packing::emulate_packing: has(DESKTOP_GLSL),
    glsl::invariance::settle_invariance: has(OPENGL),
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
    if vulkan_only::refuse(&mut lowering) {
        return;
    }
    // A break only says that no further pass is to run. The diagnostics say why.
    let _: ControlFlow<()> = match config.target {
        #[cfg(feature = "tools")]
        Target::Minified => minify::minify(&mut lowering),
        #[cfg(not(feature = "tools"))]
        Target::Minified => {
            let message = "this build of chamfer lacks the feature `tools`, which has the minifier";
            lowering.report(crate::Code::TargetLacksFeature, crate::diagnostic::Place::Nowhere, message);
            return;
        }
        _ => run_passes(&mut lowering),
    };
}

/// Runs the passes of WGSL, HLSL and Metal that come after binding.
#[cfg(feature = "foreign")]
pub fn follow_bindings(source: &Source, config: &Config, lowered: &mut Lowered, diagnostics: &mut Diagnostics) {
    shape::foreign::follow_bindings(&mut Lowering::new(lowered, source, config, &Neighbours::default(), diagnostics));
}
