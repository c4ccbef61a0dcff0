//! Outputs that a shader may leave unwritten.

use crate::ir::{StmtKind, Storage, Usage, VariableId};
use crate::lang::{Builtin, BuiltinVariable, Stage, Type};
use crate::lower::context::Lowering;
use crate::source::Span;

/// Starts outputs at zero, as far as the options ask.
///
/// Why: an unwritten output hands whatever its register holds to the next stage, or to the framebuffer.
pub fn zero_outputs(cx: &mut Lowering) {
    let (options, stage) = (&cx.config.options, cx.module.stage);
    let zeroes_all =
        options.init_outputs && stage != Stage::Mesh || options.init_fragment_outputs && stage == Stage::Fragment;
    let forces_position = stage == Stage::Vertex && options.init_position;
    let forces_point_size = stage == Stage::Vertex && options.init_point_size;
    let is_forced = |builtin| match builtin {
        BuiltinVariable::Position => forces_position,
        BuiltinVariable::PointSize => forces_point_size,
        _ => false,
    };
    cx.start_main_with(|cx| {
        let (mut has_patch, mut invocation) = (false, None);
        let count = if zeroes_all { cx.module.globals.len() } else { 0 };
        for position in 0..count {
            let global = cx.module.globals[position];
            let variable = &cx.module[global];
            // Any write to a built-in such as `gl_FragDepth` changes what the pipeline does.
            let needs_zero = |builtin| !is_forced(builtin) && cx.module.reaches(global);
            if variable.storage() == Storage::Output && variable.builtin.is_none_or(needs_zero) {
                has_patch |= stage == Stage::TessControl && cx.module.is_per_patch(global);
                zero_output(cx, global, &mut invocation);
            }
        }
        if forces_position {
            zero_builtin(cx, BuiltinVariable::Position, Type::VEC4);
        }
        if forces_point_size {
            zero_builtin(cx, BuiltinVariable::PointSize, Type::FLOAT);
        }
        // Each invocation zeroes the patch's outputs, and none may do so after another has written them.
        if has_patch {
            let barrier = cx.module.call_builtin(Builtin::Barrier, &[]);
            cx.emit_kind(StmtKind::Expr(barrier));
        }
    });
}

/// `invocation` remembers `gl_InvocationID`, since finding that takes a search of the globals.
fn zero_output(cx: &mut Lowering, output: VariableId, invocation: &mut Option<VariableId>) {
    let target = cx.module.mention(output);
    match (cx.module.stage, cx.module.types.as_array(cx.module[output].ty).copied()) {
        (Stage::TessControl, Some(_)) if !cx.module.is_per_patch(output) => {
            let invocation = *invocation.get_or_insert_with(|| {
                cx.module.need_builtin(BuiltinVariable::InvocationID, Type::INT, Storage::Input)
            });
            let index = cx.module.mention(invocation);
            let own = cx.module.index(target, index, Span::NONE);
            cx.zero(own);
        }
        // These take only constant indices.
        (stage, Some(array)) if stage == Stage::Fragment || cx.module[output].builtin.is_some() => {
            let length = array.length.fixed().unwrap_or(0);
            let is_frag_data = cx.module[output].builtin == Some(BuiltinVariable::FragData);
            cx.zero_each_element(target, if is_frag_data { length.min(cx.draw_buffers()) } else { length });
        }
        _ => cx.zero(target),
    }
}

/// A shader that redeclares `gl_PerVertex` has only the members that it lists.
fn zero_builtin(cx: &mut Lowering, builtin: BuiltinVariable, ty: Type) {
    let module = &mut *cx.module;
    let is_listed = |&global: &VariableId| module[global].usage.contains(Usage::PER_VERTEX_MEMBER);
    if module.builtin_variable(builtin).is_some() || !module.globals.iter().any(is_listed) {
        let variable = module.need_builtin(builtin, ty, Storage::Output);
        cx.zero_variable(variable);
    }
}
