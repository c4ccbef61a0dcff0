//! Passes that fit a module to a target which is not GLSL. They run after all others, and leave a writer only to spell.

mod arithmetic;
pub mod blocks;
pub mod calls;
mod comparisons;
mod constructors;
mod conventions;
mod counters;
#[cfg(feature = "desktop-in")]
mod desktop;
mod flow;
#[cfg(feature = "foreign")]
pub mod foreign;
mod handles;
mod memory;
mod outputs;
mod precision;
mod rectangles;
mod refusals;
mod structures;
mod survey;

use super::context::Lowering;
use super::{embedding, passes, safety};
use crate::ir::{ExprId, VariableId};
use crate::lang::Type;
use crate::target::Capabilities;
use hashbrown::HashMap;
use std::ops::ControlFlow;

passes! {
    #[cfg(feature = "vulkan-in")]
    refusals::refuse_for_opengl: has(SPIRV) & has(LOOSE_UNIFORMS),
    refusals::refuse_inexpressible,
    #[cfg(feature = "desktop-in")]
    desktop::modernize_builtins,
    #[cfg(feature = "desktop-in")]
    super::desktop::interface::drop_uniform_initializers: lacks(LOOSE_UNIFORMS),
    safety::locals::hoist_case_declarations: lacks(CASE_DECLARATIONS),
    outputs::locate_builtin_outputs: lacks(COLOR_BUILTINS),
    #[cfg(feature = "foreign")]
    foreign::refuse_missing: has(FOREIGN),
    #[cfg(all(feature = "foreign", feature = "vulkan-in"))]
    foreign::choose_buffer_kinds: has(FOREIGN),
    memory::pack_buffers_tightly: option(std430_buffers),

    // These follow the source's precisions, so they come before the passes that add code.
    precision::store_half_uniforms: has(SPIRV) & option(half_float_uniforms),
    precision::relax_high_precision: has(SPIRV) & option(relax_high_precision),
    precision::ignore_precision: has(SPIRV) & option(ignore_precision),
    precision::even_out_selections: has(SPIRV) & option(avoid_mixed_precision_select),
    precision::quantize_relaxed_floats: has(SPIRV) & option(quantize_relaxed_floats),

    conventions::adjust_position,
    conventions::follow_base_instance: option(subtract_base_instance),
    conventions::orient_fragments,
    conventions::invert_fragment_w: has(DIRECT3D),
    conventions::swap_winding,
    // A plane's image lies as the framebuffer does, so it must not be read at a mirrored `gl_FragCoord`.
    embedding::planes::lower_planes: lacks(PLANES),

    // Each needs the one before it.
    structures::split_structures: lacks(NESTED_HANDLES),
    #[cfg(feature = "foreign")]
    foreign::note_emulated_samplers: has(FOREIGN),
    #[cfg(all(feature = "foreign", feature = "vulkan-in"))]
    foreign::note_compared_parameters: has(FOREIGN),
    calls::specialize_calls: lacks(HANDLE_PARAMETERS),
    handles::flatten_handle_arrays: lacks(NESTED_HANDLES),
    counters::counters_to_buffers: lacks(ATOMIC_COUNTERS),
    rectangles::scale_rectangle_coordinates: lacks(RECTANGLES),
    memory::store_floats_as_bits: has(SPIRV) & option(r32f_as_r32ui),
    memory::mark_aliased: has(SPIRV) & option(aliased_unless_restrict),
    #[cfg(feature = "foreign")]
    foreign::supply_missing: has(FOREIGN),

    // These follow the survey's lists, and so move no node.
    survey::survey,
    arithmetic::guard_conversions: lacks(TOTAL_ARITHMETIC) & lacks(TOTAL_CONVERSIONS) & option(guard_arithmetic),
    arithmetic::guard_divisions: lacks(TOTAL_ARITHMETIC) & option(guard_arithmetic),
    arithmetic::divide_exactly: has(SPIRV) & option(exact_self_division),
    constructors::split_constructors: lacks(MATRIX_CONSTRUCTORS),
    comparisons::compare_aggregates: lacks(AGGREGATE_EQUALITY),

    flow::demote_on_discard: has(SPIRV) & option(discard_demotes),
    flow::wrap_switches: has(SPIRV) & option(wrap_switch_in_if_true),
    #[cfg(feature = "foreign")]
    foreign::simplify_code: has(FOREIGN),
}

pub fn reshape(cx: &mut Lowering) {
    cx.record.reset();
    // These passes rewrite the helpers of earlier ones too, which may then call theirs.
    cx.scratch.last_helper = None;
    _ = run_passes(cx);
}

/// What these passes note for each other, and for `bind`.
#[derive(Default)]
pub struct Record {
    /// For a uniform that stands for handles in structures or in arrays of arrays, each dimension along their path:
    /// where in its name the index goes, and the length.
    pub dimensions: HashMap<VariableId, Vec<(usize, u32)>>,
    /// The types of lone samplers that a function cannot be passed either.
    pub bound_samplers: Vec<Type>,
    /// For the stages after this one, if it has combined any.
    #[cfg(feature = "vulkan-in")]
    pub sampler_names: Option<super::SamplerNames>,
    #[cfg(feature = "foreign")]
    pub foreign: foreign::Record,
    /// `/` and `%` on integers, with or without `=`.
    divisions: Vec<ExprId>,
    /// The constructors of integers that take a float.
    conversions: Vec<ExprId>,
    /// The constructors that make or take a matrix.
    matrix_constructors: Vec<ExprId>,
    /// `==` and `!=` on arrays and structures.
    comparisons: Vec<ExprId>,
}

impl Record {
    fn reset(&mut self) {
        self.dimensions.clear();
        self.bound_samplers.clear();
        #[cfg(feature = "foreign")]
        self.foreign.reset();
        for list in [&mut self.divisions, &mut self.conversions, &mut self.matrix_constructors, &mut self.comparisons] {
            list.clear();
        }
    }
}
