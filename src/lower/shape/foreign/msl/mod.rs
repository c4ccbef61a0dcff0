//! Passes that only Metal needs. Most keep a shader from what C++ leaves undefined.

mod fetches;
mod inputs;
mod integers;
mod interpolants;
mod lengths;
mod loops;
mod placement;
#[cfg(feature = "desktop-in")]
mod subgroups;

pub use fetches::guard_fetches;
pub use inputs::{make_inputs_global, refuse_unfit_ports};
pub use integers::wrap_signed_arithmetic;
pub use interpolants::interpolate_ports;
pub use lengths::ask_for_buffer_sizes;
pub use loops::keep_endless_loops;
pub use placement::place_fields;
#[cfg(feature = "desktop-in")]
pub use subgroups::{compute_subgroup_masks, supply_subgroup_functions};

use crate::arena::Id;
use crate::ir::{ExprId, Field, VariableId};
use crate::lang::Type;
use hashbrown::{HashMap, HashSet};

/// What these passes note for each other, and for the writer.
#[derive(Default)]
pub struct Record {
    /// The vectors in buffers that are declared as packed, since they take no more room than their components.
    pub packed: HashSet<Id<Field>>,
    /// The bytes of padding before a field, and at the end of a structure.
    pub gaps: HashMap<Id<Field>, u32>,
    pub tails: HashMap<Type, u32>,
    /// The inputs that are declared as `interpolant`.
    pub interpolants: HashSet<Id<Field>>,
    /// Each of these globals stands for the input at this position among the ports, until there is a structure of those.
    placeholders: HashMap<VariableId, usize>,
    /// The steps of loops that end before their counter overflows.
    safe_steps: HashSet<ExprId>,
}

impl Record {
    pub(super) fn clear(&mut self) {
        self.packed.clear();
        self.gaps.clear();
        self.tails.clear();
        self.interpolants.clear();
        self.placeholders.clear();
        self.safe_steps.clear();
    }
}
