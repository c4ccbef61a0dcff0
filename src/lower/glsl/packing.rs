//! The packing functions of ESSL 3.00, which desktop GLSL got late.

use crate::lang::Builtin;
use crate::lower::context::Lowering;
use crate::lower::library;

/// Each with the first version whose drivers all have it.
const LATE: [(Builtin, u32); 6] = [
    (Builtin::PackUnorm2x16, 410),
    (Builtin::UnpackUnorm2x16, 410),
    (Builtin::PackSnorm2x16, 420),
    (Builtin::UnpackSnorm2x16, 420),
    (Builtin::PackHalf2x16, 420),
    (Builtin::UnpackHalf2x16, 420),
];

/// Replaces the packing functions that the version lacks by code of our own.
pub fn emulate_packing(cx: &mut Lowering) {
    // For any other source, this was settled before the version was chosen.
    if cx.module.is_essl() {
        replace_packing(cx, cx.header.edition.number());
    }
}

pub fn replace_packing(cx: &mut Lowering, version: u32) {
    for (builtin, first_version) in LATE {
        if version < first_version {
            library::replace_calls(cx, builtin, |_| true);
        }
    }
}
