//! FXC cannot store at a run-time index into an array in a structure, unless that structure lies in an array too. Reads are
//! treated like stores. Its internal error X8000, on a read from a copy of inputs, is not cured by this.

use crate::ir::{ExprId, ExprKind, FunctionId, Length, Module, StmtKind, Storage, Usage, Variable, VariableId};
use crate::lang::Type;
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::returns::leave_through;
use crate::lower::shape::foreign::scan::Scan;
use hashbrown::HashMap;

/// Makes each such variable the one element of an array. A parameter is copied into a local one, and back.
///
/// Requires: what `hoist_effects` ensures. Outputs have become private variables.
pub fn box_indexed_structures(cx: &mut Lowering) {
    let (module, mut boxes) = (&mut *cx.module, HashMap::new());
    if module.notes.dynamic_indices.is_empty() {
        return;
    }
    let mut scan = Scan::new(module);
    while let Some(id) = scan.find(module, |expr| matches!(expr.kind, ExprKind::Index { .. })) {
        if let Some(structure) = indexed_structure(module, id) {
            boxes.entry(structure).or_insert_with(|| add_box(module, structure));
        }
    }
    if boxes.is_empty() {
        return;
    }
    for id in module.exprs.ids() {
        if let ExprKind::Variable(variable) = module[id].kind
            && let Some(&array) = boxes.get(&variable)
        {
            let content = content_of(module, array);
            module.replace(id, content);
        }
    }
    for function in cx.module.call_order.clone() {
        let parameters = cx.module[function].parameters.ids();
        let copies: Vec<_> = parameters.filter_map(|id| Some((id, *boxes.get(&id)?))).collect();
        if !copies.is_empty() {
            copy_parameters(cx, function, &copies);
        }
    }
}

/// The structure whose array is indexed at run time, if it is the invocation's own and is written.
fn indexed_structure(module: &Module, element: ExprId) -> Option<VariableId> {
    let ExprKind::Index { base, index } = module[element].kind else { return None };
    let root = module.root_variable(base).filter(|_| module[index].value.is_none() && module[base].ty.is_array())?;
    let (Variable { ty, usage, .. }, storage) = (module[root], module[root].storage());
    let is_private = matches!(storage, Storage::Local | Storage::Global) || storage.is_parameter();
    (ty.as_struct().is_some() && is_private && usage.contains(Usage::WRITTEN)).then_some(root)
}

/// The variable itself with its new type, or for a parameter a local.
fn add_box(module: &mut Module, structure: VariableId) -> VariableId {
    let Variable { ty, initializer, name, .. } = module[structure];
    let array = module.types.array_of(ty, Length::Fixed(1));
    if module[structure].storage().is_parameter() {
        let local = module.add_local("", array, None);
        (module[local].name, module[local].usage) = (name, module[local].usage | Usage::WRITTEN);
        return local;
    }
    let initializer = initializer.map(|value| module.make(array, &[value]));
    (module[structure].ty, module[structure].initializer) = (array, initializer);
    structure
}

fn content_of(module: &mut Module, array: VariableId) -> ExprId {
    let array = module.mention(array);
    module.element(array, 0)
}

fn copy_parameters(cx: &mut Lowering, function: FunctionId, copies: &[(VariableId, VariableId)]) {
    let start = cx.stmts(|cx| {
        for &(parameter, local) in copies {
            let ty = cx.module[local].ty;
            if cx.module[parameter].storage() != Storage::ParameterOut {
                let given = cx.module.mention(parameter);
                cx.module[local].initializer = Some(cx.module.make(ty, &[given]));
            }
            cx.emit_kind(StmtKind::Declare(local));
        }
    });
    cx.module.prepend(function, start);
    let mut written_back = copies.to_vec();
    written_back.retain(|&(parameter, _)| cx.module[parameter].storage().is_written_back());
    if written_back.is_empty() {
        return;
    }
    leave_through(cx, function, |cx, value| {
        // The value may write what is copied.
        let result = value.map(|value| {
            let result = cx.module.add_local("result", cx.module[value].ty, None);
            cx.module[result].initializer = Some(value);
            cx.emit_kind(StmtKind::Declare(result));
            cx.module.mention(result)
        });
        for &(parameter, local) in &written_back {
            let (target, content) = (cx.module.mention(parameter), content_of(cx.module, local));
            cx.emit_store(target, content);
        }
        if result.is_some() || cx.module[function].result == Type::VOID {
            cx.emit_kind(StmtKind::Return(result));
        }
    });
}
