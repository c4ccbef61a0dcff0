//! Consequences of the options on which the back end and the layout must agree.

use super::locations::MOST_LOCATIONS;
use crate::config::{Config, Options};
use crate::ir::{Module, Variable};
use crate::lang::{BuiltinVariable, Format, Name};
use crate::lower;

/// Whether y is flipped, or can be by the specialization constant.
pub fn may_flip(options: &Options) -> bool {
    options.flip_y || options.flip_y_by_constant
}

/// The format of the view that an image is bound through.
pub fn stored_format(written: Option<Format>, options: &Options) -> Option<Format> {
    if written == Some(Format::R32f) && options.r32f_as_r32ui { Some(Format::R32ui) } else { written }
}

/// The loose uniform that stands for a built-in input, if the options ask for one.
pub fn emulating_uniform(variable: &Variable, options: &Options) -> Option<Name> {
    match variable.builtin? {
        BuiltinVariable::DrawID if options.emulate_draw_id => Some(Name::ANGLE_DRAWID),
        BuiltinVariable::BaseVertex if options.emulate_base_vertex_base_instance => Some(Name::ANGLE_BASEVERTEX),
        BuiltinVariable::BaseInstance if options.emulate_base_vertex_base_instance => Some(Name::ANGLE_BASEINSTANCE),
        _ => None,
    }
}

/// The number of draw buffers that `gl_FragColor` goes to.
pub fn broadcast_count(module: &Module, config: &Config) -> u32 {
    lower::broadcast_count(module, config).min(MOST_LOCATIONS)
}
