//! Functions that an old version lacks, and that our library has.

use crate::config::Target;
use crate::lang::{Builtin, Extension, Scalar, Version};
use crate::lower::context::Lowering;
use crate::lower::glsl::packing::replace_packing;
use crate::lower::library;

/// Where the target names its version. A source that takes a function from an extension keeps it.
pub fn replace_late_functions(cx: &mut Lowering) {
    if cx.module.is_essl() {
        return;
    }
    let extensions = cx.module.notes.used_extensions;
    let mixes_only_floats = match cx.config.target {
        Target::Essl300 => true,
        Target::Essl => cx.config.target_essl == Some(Version::Es300),
        Target::GlslCore(version) => {
            if !extensions.contains(Extension::ARB_shading_language_packing) {
                replace_packing(cx, version.number());
            }
            version.number() < 450
        }
        _ => false,
    };
    if mixes_only_floats && !extensions.contains(Extension::EXT_shader_integer_mix) {
        library::replace_calls(cx, Builtin::Mix, |mix| mix.result.scalar() != Some(Scalar::Float));
    }
}
