//! The passes that only HLSL needs.

mod addresses;
mod aggregates;
mod boxes;
mod components;
mod flow;
mod long_arrays;
mod targets;

pub use addresses::address_buffers;
pub use aggregates::name_aggregates;
pub use boxes::box_indexed_structures;
pub use components::store_at_fixed_indices;
pub use flow::fit_control_flow;
pub use long_arrays::{drop_unmentioned_long_arrays, refuse_long_arrays};
pub use targets::refuse_surplus_targets;
