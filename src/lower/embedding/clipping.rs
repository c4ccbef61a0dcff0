//! The state of clipping, for drivers that have none, or ignore it.

use crate::diagnostic::{Code, Place};
use crate::ir::StmtKind;
use crate::lang::{BinaryOp, BuiltinVariable, Name, Stage, Type, Version};
use crate::lower::context::Lowering;
use crate::source::Span;

/// Sets each clip distance whose bit is clear in `angle_ClipDistanceEnabled` to 0, which clips nothing.
pub fn mask_clip_distances(cx: &mut Lowering) {
    if cx.module.stage != Stage::Vertex {
        return;
    }
    let Some(distances) = cx.module.mention_used(BuiltinVariable::ClipDistance) else { return };
    if cx.module.version == Version::Es100 {
        let message = "the option `emulate_clip_distance_state` needs the bitwise operators of ESSL 3.00";
        cx.report(Code::OptionUnavailable, Place::Nowhere, message);
        return;
    }
    let enabled = cx.module.need_uniform(Name::ANGLE_CLIPDISTANCEENABLED, Type::UINT);
    cx.end_main_with(|cx| {
        for plane in 0..cx.module.types.element_count(cx.module[distances].ty).min(u32::BITS) {
            let module = &mut *cx.module;
            let (mask, bit, none) = (module.mention(enabled), module.uint(1 << plane), module.uint(0));
            let masked = module.operate(mask, BinaryOp::BitAnd, bit);
            let is_off = module.operate(masked, BinaryOp::Equal, none);
            let distances = module.duplicate(distances);
            let distance = module.element(distances, plane);
            cx.emit_if(is_off, |cx| cx.zero(distance));
        }
    });
}

/// Multiplies `gl_Position.y` by `angle_ClipOrigin`, which is what `EXT_clip_control` does for an upper-left origin.
pub fn flip_clip_origin(cx: &mut Lowering) {
    if cx.module.stage != Stage::Vertex {
        return;
    }
    let Some(position) = cx.module.mention_used(BuiltinVariable::Position) else { return };
    let origin = cx.module.need_uniform(Name::ANGLE_CLIPORIGIN, Type::FLOAT);
    cx.end_main_with(|cx| {
        let (y, sign) = (cx.module.components(position, &[1]), cx.module.mention(origin));
        let flip = cx.module.assign(Some(BinaryOp::Multiply), y, sign, Span::NONE);
        cx.emit_kind(StmtKind::Expr(flip));
    });
}
