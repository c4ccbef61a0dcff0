//! Making global variables the members of a block.

use crate::ir::{ExprKind, Field, Module, Qualifiers, StructKind, Usage, Variable, VariableId};
use crate::lang::Name;
use crate::source::Span;

/// The member that stands for a global.
pub fn member_for(global: &Variable) -> Field {
    let Variable { name, ty, qualifiers, builtin, usage, span, .. } = *global;
    Field { name, ty, qualifiers, builtin, usage, span }
}

/// A block without an instance name, which is not yet among the globals.
pub fn add_block(
    module: &mut Module,
    name: &str,
    members: impl IntoIterator<Item = Field>,
    qualifiers: Qualifiers,
) -> VariableId {
    let (name, fields) = (module.names.add(name), module.types.fields.add_list(members));
    let span = module[fields].first().map_or(Span::NONE, |first| first.span);
    let ty = module.types.add_struct(name, StructKind::Block, fields, span);
    let block = Variable::new(Name::EMPTY, ty, qualifiers, span);
    module.variables.add(Variable { usage: Usage::GENERATED | Usage::USED, ..block })
}

/// A global, and the member of a block that takes its place.
#[derive(Clone, Copy)]
pub struct Move {
    pub global: VariableId,
    pub block: VariableId,
    pub member: u32,
}

/// Rewrites each mention. A block takes the place of its first member among the globals.
pub fn move_into_blocks(module: &mut Module, moves: impl IntoIterator<Item = Move>) {
    let mut homes = vec![None; module.variables.all().len()];
    for Move { global, block, member } in moves {
        homes[global.index()] = Some((block, member));
        homes[block.index()] = Some((block, member));
    }
    // A block's own entry says that it is yet to be listed.
    module.globals.retain_mut(|global| {
        let Some((block, _)) = homes[global.index()] else { return true };
        *global = block;
        homes[block.index()].take().is_some()
    });
    for run in module.reached_runs() {
        for id in module.reached_run(run).ids() {
            if let ExprKind::Variable(global) = module[id].kind
                && let Some((block, index)) = homes[global.index()]
            {
                module[id].kind = ExprKind::Field { base: module.variable(block, module[id].span), index };
            }
        }
    }
}
