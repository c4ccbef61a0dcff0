//! Outputs that some drivers do not treat as the API says.

use crate::ir::VariableId;
use crate::lang::{Builtin, BuiltinVariable, Resource, Stage};
use crate::lower::context::Lowering;

/// Clamps `gl_PointSize` to the range that the context reports.
pub fn clamp_point_size(cx: &mut Lowering) {
    if cx.module.stage == Stage::Vertex {
        let range = [Resource::MinPointSize, Resource::MaxPointSize].map(|limit| cx.config.resources[limit] as f32);
        clamp_at_end(cx, BuiltinVariable::PointSize, range);
    }
}

/// Clamps `gl_FragDepth` to the range of a depth buffer.
pub fn clamp_frag_depth(cx: &mut Lowering) {
    clamp_at_end(cx, BuiltinVariable::FragDepth, [0.0, 1.0]);
    clamp_at_end(cx, BuiltinVariable::FragDepthEXT, [0.0, 1.0]);
}

fn clamp_at_end(cx: &mut Lowering, builtin: BuiltinVariable, [low, high]: [f32; 2]) {
    let Some(target) = cx.module.mention_used(builtin) else { return };
    let arguments = [cx.module.duplicate(target), cx.module.float(low), cx.module.float(high)];
    let clamped = cx.module.call_builtin(Builtin::Clamp, &arguments);
    cx.end_main_with(|cx| cx.emit_store(target, clamped));
}

/// Writes the location 0, which a lone fragment output has without saying. Among several, the API assigns them.
pub fn locate_fragment_output(cx: &mut Lowering) {
    let module = &mut *cx.module;
    let is_output = |&id: &VariableId| module[id].storage().is_output() && module[id].builtin.is_none();
    let outputs: Vec<_> = module.globals.iter().copied().filter(is_output).collect();
    if let ([lone], Stage::Fragment) = (&outputs[..], module.stage)
        && !module[*lone].qualifiers.layout.yuv
    {
        module[*lone].qualifiers.layout.location.get_or_insert(0);
    }
}
