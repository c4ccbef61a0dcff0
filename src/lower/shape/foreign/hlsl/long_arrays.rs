//! Arrays with more elements than FXC takes. It counts those of all dimensions together.

use crate::diagnostic::Code;
use crate::ir::{Module, Node, StmtKind, Storage, Variable, VariableId};
use crate::lower::context::Lowering;
use crate::lower::reach::mentioned_variables;

const LONGEST: u32 = 1 << 16;

fn is_long(module: &Module, variable: &Variable) -> bool {
    variable.ty.is_array() && module.types.element_count(variable.ty) > LONGEST
}

fn has_long_array(module: &Module) -> bool {
    module.variables.all().iter().any(|variable| is_long(module, variable))
}

/// Leaves out each of which at most the length is asked. It must run before variables are zeroed, which mentions them.
pub fn drop_unmentioned_long_arrays(cx: &mut Lowering) {
    let module = &mut *cx.module;
    if !has_long_array(module) {
        return;
    }
    let is_mentioned = mentioned_variables(module);
    let is_needless = |(id, variable): (VariableId, &Variable)| {
        let is_private = matches!(variable.storage(), Storage::Local | Storage::Global);
        is_private && is_long(module, variable) && variable.initializer.is_none() && !is_mentioned[id.index()]
    };
    let is_needless: Vec<_> = module.variables.entries().map(is_needless).collect();
    module.globals.retain(|global| !is_needless[global.index()]);
    for id in module.stmts.ids() {
        if matches!(module[id].kind, StmtKind::Declare(local) if is_needless[local.index()]) {
            module.expand(id, []);
        }
    }
}

pub fn refuse_long_arrays(cx: &mut Lowering) {
    let module = &*cx.module;
    let is_long = |id: VariableId| is_long(module, &module[id]);
    if !has_long_array(module) {
        return;
    }
    let mut long = module.globals.iter().copied().find(|&id| is_long(id));
    for root in module.reachable_stmts() {
        module.walk(Node::Stmt(root), &mut |node| {
            let Node::Stmt(id) = node else { return false };
            if let StmtKind::Declare(local) = module[id].kind {
                long = long.or(is_long(local).then_some(local));
            }
            true
        });
    }
    if let Some(span) = long.map(|id| module[id].span) {
        cx.report(Code::TargetLacksFeature, span, format!("HLSL has no arrays of more than {LONGEST} elements"));
    }
}
