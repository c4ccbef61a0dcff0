//! `gl_DrawID`, `gl_BaseVertex` and `gl_BaseInstance`.

use crate::ir::Module;
use crate::lang::{BinaryOp, BuiltinVariable, Extension, Name, Type};
use crate::lower::context::Lowering;

/// Reads the parameters of a draw from uniforms, as far as the options ask.
///
/// Why: the embedder splits a multi-draw into single draws, of which the driver knows no more than usual.
pub fn emulate_draw_parameters(cx: &mut Lowering) {
    let (module, options) = (&mut *cx.module, &cx.config.options);
    if options.emulate_draw_id {
        read_from_uniform(module, BuiltinVariable::DrawID, Name::ANGLE_DRAWID);
        module.notes.used_extensions = module.notes.used_extensions - Extension::ANGLE_multi_draw.into();
    }
    if options.emulate_base_vertex_base_instance {
        let extension = Extension::ANGLE_base_vertex_base_instance_shader_builtin;
        read_from_uniform(module, BuiltinVariable::BaseVertex, Name::ANGLE_BASEVERTEX);
        read_from_uniform(module, BuiltinVariable::BaseInstance, Name::ANGLE_BASEINSTANCE);
        module.notes.used_extensions = module.notes.used_extensions - extension.into();
        if options.add_base_vertex_to_vertex_id && module.notes.enabled_extensions.contains(extension) {
            add_base_vertex(module);
        }
    }
}

fn read_from_uniform(module: &mut Module, builtin: BuiltinVariable, name: Name) {
    let Some(variable) = module.builtin_variable(builtin) else { return };
    let uniform = module.need_uniform(name, Type::INT);
    module.replace_mentions(variable, |module| module.mention(uniform));
    module.globals.retain(|&global| global != variable);
}

fn add_base_vertex(module: &mut Module) {
    let Some(vertex) = module.builtin_variable(BuiltinVariable::VertexID) else { return };
    let base = module.need_uniform(Name::ANGLE_BASEVERTEX, Type::INT);
    module.replace_mentions(vertex, |module| {
        let (vertex, base) = (module.mention(vertex), module.mention(base));
        module.operate(vertex, BinaryOp::Add, base)
    });
}
