//! Passes for the languages that are text, and not GLSL: WGSL, HLSL and Metal. Their rows are in three tables: two that
//! `shape`'s own table runs, and one for after the program is bound.

mod blocks;
mod buffers;
mod constants;
mod discards;
mod entry;
mod functions;
#[cfg(feature = "hlsl")]
mod hlsl;
mod hoist;
mod intrinsics;
mod lookups;
mod matrices;
mod missing;
#[cfg(feature = "msl")]
mod msl;
mod operands;
mod parameters;
mod ports;
mod resources;
mod returns;
mod samplers;
mod scan;
mod switches;
mod temporaries;
mod unreachable;
mod uses;
#[cfg(feature = "vulkan-in")]
mod vulkan;

pub use buffers::{Holder, Layouts, Room};
#[cfg(feature = "hlsl")]
pub use entry::primitives::PATCH_VERTICES;
#[cfg(feature = "hlsl")]
pub use hlsl::drop_unmentioned_long_arrays;
pub use intrinsics::{Operation, Parts};
pub use lookups::{is_layered_cube, note_emulated_samplers};
pub use missing::{is_lone_sampler, is_port, refuse_missing, unheld};
pub use ports::{Port, agree_on_ports};
pub use uses::Use;
#[cfg(feature = "vulkan-in")]
pub use vulkan::{choose_buffer_kinds, note_compared_parameters};

use crate::config::Slot;
use crate::ir::{Contents, ExprId, VariableId};
use crate::lower::context::Lowering;
use crate::lower::passes;
use crate::target::{Capabilities, ResourceKind};
use hashbrown::HashMap;
use std::ops::ControlFlow;

passes! {
    fn supply;
    #[cfg(all(feature = "msl", feature = "desktop-in"))]
    crate::lower::desktop::depth::drop_late_depth: has(METAL),
    #[cfg(all(feature = "msl", feature = "desktop-in"))]
    msl::compute_subgroup_masks: has(METAL),
    missing::supply_variables,
    #[cfg(feature = "hlsl")]
    entry::primitives::emit_something: has(DIRECT3D),
    resources::split_resource_arrays,
    #[cfg(feature = "vulkan-in")]
    vulkan::type_compared_handles,
    lookups::plain_lookups,
    #[cfg(feature = "msl")]
    msl::guard_fetches: has(METAL),
    #[cfg(all(feature = "msl", feature = "desktop-in"))]
    msl::supply_subgroup_functions: has(METAL),
    functions::supply_functions,
}

passes! {
    fn simplify;
    functions::supply_selections: has(DIRECT3D),
    operands::spell_out_operands,
    #[cfg(feature = "msl")]
    msl::keep_endless_loops: has(METAL),
    #[cfg(feature = "msl")]
    msl::wrap_signed_arithmetic: has(METAL),
    constants::compute_infinities: lacks(LENIENT_CONSTANTS),
    discards::leave_loops_once_discarded,
    switches::unfall_switches,
    // From here on, an expression has no effect but through a call.
    hoist::hoist_effects,
    unreachable::drop_unreachable_code,
    parameters::copy_written_parameters: lacks(MUTABLE_PARAMETERS),
    uses::survey_uses,
    samplers::share_samplers,
    #[cfg(feature = "msl")]
    msl::ask_for_buffer_sizes: has(METAL),
}

passes! {
    fn finish;
    buffers::lay_out_buffers,
    buffers::hoist_again,
    #[cfg(feature = "hlsl")]
    fit_to_hlsl: has(DIRECT3D),
    blocks::name_blocks: lacks(NAMELESS_BLOCKS),
    #[cfg(feature = "msl")]
    msl::place_fields: has(METAL),
    #[cfg(feature = "msl")]
    msl::interpolate_ports: has(METAL),
    entry::wrap_entry,
    #[cfg(feature = "hlsl")]
    hlsl::box_indexed_structures: has(DIRECT3D),
    #[cfg(feature = "msl")]
    msl::refuse_unfit_ports: has(METAL),
    #[cfg(feature = "msl")]
    msl::make_inputs_global: has(METAL),
}

#[cfg(feature = "hlsl")]
passes! {
    fn hlsl_passes;
    hlsl::refuse_long_arrays,
    hlsl::refuse_surplus_targets,
    entry::primitives::wrap_primitive_entry,
    buffers::hoist_again,
    hlsl::address_buffers,
    buffers::hoist_again,
    hlsl::store_at_fixed_indices,
    hlsl::name_aggregates,
    buffers::hoist_again,
    hlsl::fit_control_flow,
}

#[cfg(feature = "hlsl")]
fn fit_to_hlsl(cx: &mut Lowering) {
    cx.scratch.last_helper = None;
    let _: ControlFlow<()> = hlsl_passes(cx);
}

/// Brings in what stands for the variables, resources and functions that the target lacks.
pub fn supply_missing(cx: &mut Lowering) {
    let _: ControlFlow<()> = supply(cx);
    // Later passes rewrite the library's functions too, which may then call theirs.
    cx.scratch.last_helper = None;
}

/// Leaves only the operations and statements that the target has.
pub fn simplify_code(cx: &mut Lowering) {
    let _: ControlFlow<()> = simplify(cx);
}

/// Follows the offsets and the locations that binding has given.
pub fn follow_bindings(cx: &mut Lowering) {
    let _: ControlFlow<()> = finish(cx);
}

/// What these passes and `bind` note for each other, and for the writer.
#[derive(Default)]
pub struct Record {
    pub intrinsics: intrinsics::Intrinsics,
    pub uses: uses::Uses,
    pub layouts: Layouts,
    /// What the stage is bound, by number.
    pub resources: Vec<Resource>,
    /// By location.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The array that a resource was an element of. It has OpenGL's name for that element.
    pub element_of: HashMap<VariableId, VariableId>,
    /// The inputs and outputs that are not declared, each with the field or the parameter to write in its place.
    pub aliases: Vec<(VariableId, ExprId)>,
    pub borrowed_samplers: Vec<samplers::Borrowed>,
    /// What the target cannot hold in a structure.
    pub unheld: Contents,
    /// The uniforms that tell of a sampler, by that and by their prefix.
    settings: HashMap<(VariableId, &'static str), VariableId>,
    #[cfg(feature = "msl")]
    pub msl: msl::Record,
    #[cfg(feature = "hlsl")]
    pub primitives: entry::primitives::Primitives,
    /// Whether the module has a call of a built-in function that nothing stands for. It may be out of reach.
    may_lack_a_function: bool,
    needs_hoisting: bool,
    /// Whether the parts of inputs must reach their variables as more than plain copies.
    hides_inputs: bool,
    hoisting: hoist::Buffers,
}

impl Record {
    pub fn alias(&self, variable: VariableId) -> Option<ExprId> {
        self.aliases.iter().find(|alias| alias.0 == variable).map(|alias| alias.1)
    }

    pub(super) fn reset(&mut self) {
        self.intrinsics.clear();
        self.layouts.clear();
        self.element_of.clear();
        self.borrowed_samplers.clear();
        self.settings.clear();
        #[cfg(feature = "msl")]
        self.msl.clear();
        #[cfg(feature = "hlsl")]
        std::mem::take(&mut self.primitives);
        self.aliases.clear();
        (self.may_lack_a_function, self.needs_hoisting, self.hides_inputs) = (false, false, false);
    }
}

/// A buffer, a texture or an image; or the sampler that goes with the texture in `variable`.
#[derive(Clone, Copy)]
pub struct Resource {
    pub variable: VariableId,
    pub kind: ResourceKind,
    pub access: Access,
    pub slot: Slot,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    /// Only an image.
    Write,
    ReadWrite,
}
