//! The outputs of a mesh shader, which exist only once it has said how many there are.

use crate::ir::{ExprId, ExprKind, FunctionId, Module, StmtKind, Storage, VariableId};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Precision, Stage, Type};
use crate::lower::context::Lowering;
use crate::lower::reach::written_exprs;

/// Calls `SetMeshOutputsEXT` through a function in which one invocation then zeroes the outputs, and all wait for it.
/// It holds the counts to those of the layout.
///
/// Why: a write before that call, or past its counts, is undefined (SPV_EXT_mesh_shader).
pub fn zero_mesh_outputs(cx: &mut Lowering) {
    if cx.module.stage != Stage::Mesh {
        return;
    }
    let calls = written_exprs(cx.module, |expr| match expr.kind {
        ExprKind::Builtin { overload, .. } => overload.get().builtin == Builtin::SetMeshOutputsEXT,
        _ => false,
    });
    let mut setter = None;
    for call in calls {
        let ExprKind::Builtin { arguments, .. } = cx.module[call].kind else { continue };
        cx.module[call].kind = ExprKind::Call { function: *setter.get_or_insert_with(|| define_setter(cx)), arguments };
    }
}

fn define_setter(cx: &mut Lowering) -> FunctionId {
    let module = &mut *cx.module;
    let is_output =
        |&id: &VariableId| module[id].storage() == Storage::Output && (!module.is_builtin(id) || module.reaches(id));
    let outputs: Vec<_> = module.globals.iter().copied().filter(is_output).collect();
    let invocation = module.need_builtin(BuiltinVariable::LocalInvocationIndex, Type::UINT, Storage::Input);
    let count = |name| module.draft_variable(name, Type::UINT, Storage::ParameterIn, Some(Precision::High));
    let parameters = ["vertices", "primitives"].map(count);
    let function = module.add_function("setMeshOutputs", (Type::VOID, None), parameters);
    let [vertices, primitives] = [0, 1].map(|position| module[function].parameters.id(position));
    cx.define_helper(function, |cx| {
        let layout = cx.module.layout;
        for (count, most) in [(vertices, layout.max_vertices), (primitives, layout.max_primitives)] {
            let (target, wanted) = (cx.module.mention(count), cx.module.mention(count));
            let most = cx.module.uint(most.unwrap_or(0));
            let granted = cx.module.call_builtin(Builtin::Min, &[wanted, most]);
            cx.emit_store(target, granted);
        }
        let counts = [vertices, primitives].map(|count| cx.module.mention(count));
        emit_call(cx, Builtin::SetMeshOutputsEXT, &counts);
        let (invocation, first) = (cx.module.mention(invocation), cx.module.uint(0));
        let is_first = cx.module.operate(invocation, BinaryOp::Equal, first);
        cx.emit_if(is_first, |cx| {
            for output in outputs {
                let count = if is_per_primitive(cx.module, output) { primitives } else { vertices };
                let array = cx.module.mention(output);
                cx.zero_first_elements(array, count);
            }
        });
        emit_call(cx, Builtin::Barrier, &[]);
    });
    function
}

fn is_per_primitive(module: &Module, output: VariableId) -> bool {
    let members = &module[module.types.fields_of(module.types.innermost(module[output].ty))];
    module[output].qualifiers.is_per_primitive() || members.iter().any(|member| member.qualifiers.is_per_primitive())
}

fn emit_call(cx: &mut Lowering, builtin: Builtin, arguments: &[ExprId]) {
    let call = cx.module.call_builtin(builtin, arguments);
    cx.emit_kind(StmtKind::Expr(call));
}
