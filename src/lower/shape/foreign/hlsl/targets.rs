//! The render targets.

use crate::diagnostic::{Code, Place};
use crate::lang::Stage;
use crate::lower::context::Lowering;

/// `D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT`, which Direct3D 12 has kept.
const RENDER_TARGETS: u32 = 8;

pub fn refuse_surplus_targets(cx: &mut Lowering) {
    let outputs = &cx.record.foreign.outputs;
    if cx.module.stage == Stage::Fragment && outputs.iter().any(|output| output.location >= RENDER_TARGETS) {
        cx.report(Code::TargetLacksFeature, Place::Nowhere, format!("HLSL has only {RENDER_TARGETS} render targets"));
    }
}
