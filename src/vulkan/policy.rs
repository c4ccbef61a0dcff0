//! Consequences of the options on which the back end and the layout must agree.

use crate::config::{Config, Options};
use crate::ir::Module;
use crate::lang::{Extension, Format, Resource};

/// Whether y is flipped, or can be by the specialization constant.
pub fn may_flip(options: &Options) -> bool {
    options.flip_y || options.flip_y_by_constant
}

/// The format of the view that an image is bound through.
pub fn stored_format(written: Option<Format>, options: &Options) -> Option<Format> {
    if written == Some(Format::R32f) && options.r32f_as_r32ui { Some(Format::R32ui) } else { written }
}

/// The number of draw buffers that `gl_FragColor` goes to.
pub fn broadcast_count(module: &Module, config: &Config) -> u32 {
    let is_broadcast = module.notes.enabled_extensions.contains(Extension::EXT_draw_buffers);
    if is_broadcast {
        config.resources.count(Resource::MaxDrawBuffers).clamp(1, super::locations::MOST_LOCATIONS)
    } else {
        1
    }
}
