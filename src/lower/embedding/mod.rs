//! Passes that give a shader WebGL's features on a driver that lacks them. The embedder sets the uniforms that they add.

mod clipping;
mod draw_parameters;
mod inactive;
mod multiview;
mod plane_storage;
mod planes;
mod spirv;

pub use clipping::{flip_clip_origin, mask_clip_distances};
pub use draw_parameters::emulate_draw_parameters;
pub use inactive::remove_inactive_variables;
pub use multiview::instance_views;
pub use planes::lower_planes;
pub use spirv::refuse_in_spirv;
