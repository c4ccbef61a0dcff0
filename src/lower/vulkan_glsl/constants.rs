//! Specialization constants.

use crate::ir::{ExprId, ExprKind, Module, Node, QualifierFlags, Storage, VariableId};
use crate::lower::context::Lowering;
use crate::target::Capabilities;
use hashbrown::HashSet;

/// Makes each a constant with its default value. With `override_constants`, those that size nothing stay as they are, and
/// what is computed from them becomes a plain variable.
///
/// Ensures: every length that is known is fixed, no constant index is past it, and nothing `shared` has an initializer.
pub fn settle_constants(cx: &mut Lowering) {
    if !cx.module.is_for_spirv() || cx.config.target.is_for_vulkan() || !cx.config.target.is_text() {
        return;
    }
    let may_stay = cx.config.options.override_constants && cx.has(Capabilities::FOREIGN | Capabilities::OVERRIDES);
    let module = &mut *cx.module;
    let sizing = if may_stay { sizing_constants(module) } else { HashSet::new() };
    module.types.fix_specialized_lengths();
    module.layout.local_size_ids = [None; 3];
    let mut has_settled = false;
    for &id in &module.globals {
        let variable = &mut module.variables[id];
        variable.initializer = variable.initializer.filter(|_| variable.storage() != Storage::Shared);
        let qualifiers = &mut variable.qualifiers;
        if !qualifiers.is_specialized() {
            continue;
        }
        has_settled = true;
        qualifiers.flags = QualifierFlags::empty();
        if !may_stay || sizing.contains(&id) {
            (qualifiers.flags, qualifiers.layout.constant_id) = (QualifierFlags::CONST, None);
        }
    }
    if has_settled {
        for id in module.exprs.ids() {
            clamp_settled_index(module, id);
            fold_again(module, id);
        }
    }
}

/// Those on which the length of an array or the size of a work group depends.
fn sizing_constants(module: &Module) -> HashSet<VariableId> {
    let variables = module.variables.all().iter().map(|variable| variable.ty);
    let types = variables.chain(module.types.fields.all().iter().map(|field| field.ty));
    let mut sizing: HashSet<_> = types.flat_map(|ty| module.types.lengths(ty)).filter_map(|it| it.constant()).collect();
    for &id in module.globals.iter().rev() {
        let number = module[id].qualifiers.layout.constant_id;
        let sizes_group = module.layout.local_size_ids.iter().flatten().any(|&axis| Some(axis.into()) == number);
        let is_sizing = sizes_group || module[id].builtin.is_some() || sizing.contains(&id);
        let Some(value) = module[id].initializer.filter(|_| is_sizing) else { continue };
        sizing.insert(id);
        module.walk(Node::Expr(value), &mut |node| {
            if let Node::Expr(part) = node
                && let ExprKind::Variable(operand) = module[part].kind
            {
                sizing.insert(operand);
            }
            true
        });
    }
    sizing
}

/// Code for other values of a constant may index past the length that its default gives. Only SPIR-V allows that.
fn clamp_settled_index(module: &mut Module, id: ExprId) {
    if let ExprKind::Index { base, index } = module[id].kind
        && let Some(position) = module.integer_value(index)
        && let Some(length) = module.types.indexed(module[base].ty).and_then(|(_, length)| length.fixed())
        && !(0..length.into()).contains(&position)
    {
        let last = length.saturating_sub(1);
        let index = module.uint(if position < 0 { 0 } else { last });
        module[id].kind = ExprKind::Index { base, index };
    }
}

/// Requires: its operands have had their turn.
fn fold_again(module: &mut Module, id: ExprId) {
    let (kind, ty, span) = (module[id].kind, module[id].ty, module[id].span);
    let is_known = module.operands(kind).all(|operand| module[operand].value.is_some());
    let again = match kind {
        _ if module[id].value.is_some() => return,
        ExprKind::Length(array) => module.length(array, span),
        _ if !is_known => return,
        ExprKind::Variable(variable) if module[variable].qualifiers.is_const() => module.variable(variable, span),
        ExprKind::Unary { op, operand } => module.unary(op, operand, span),
        ExprKind::Binary { op, left, right } => module.binary(op, left, right, ty, span),
        ExprKind::Select { condition, accept, reject } => module.select(condition, accept, reject, span),
        ExprKind::Index { base, index } => module.index(base, index, span),
        ExprKind::Field { base, index } => module.field(base, index, span),
        ExprKind::Swizzle { base, swizzle } => module.swizzle(base, swizzle, span),
        ExprKind::Construct(arguments) => module.construct(ty, arguments, span),
        ExprKind::Builtin { overload, arguments } => module.builtin(overload, arguments, span),
        _ => return,
    };
    (module[id].value, module[id].flags) = (module[again].value, module[again].flags);
    module[again].kind = ExprKind::Error;
}
