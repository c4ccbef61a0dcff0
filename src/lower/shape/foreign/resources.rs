//! Arrays of samplers, images and blocks.

use super::scan::Scan;
use crate::diagnostic::Code;
use crate::ir::{Contents, Expr, ExprId, ExprKind, Length, Module, StmtKind, Storage, Usage, Variable, VariableId};
use crate::lang::{BinaryOp, Precision, Role, Type};
use crate::lower::context::Lowering;
use crate::lower::reach::for_each_written;
use crate::sort::sort_by_rank;
use hashbrown::HashSet;
use std::fmt::Write;

/// Gives each element that the shader mentions a variable of its own. What takes an element at a run-time index becomes
/// the call of a function that tests the index.
///
/// Requires: no function takes such an array.
pub fn split_resource_arrays(cx: &mut Lowering) {
    let module = &*cx.module;
    if !module.globals.iter().any(|&id| is_resource_array(module, id)) {
        return;
    }
    for site in sites(module) {
        select(cx, site);
    }
    let (module, mut scan) = (&*cx.module, Scan::new(cx.module));
    let picks = std::iter::from_fn(|| scan.find(module, may_pick_resource)).filter(|&id| !module[id].ty.is_array());
    let mut mentions: Vec<_> = picks.filter_map(|id| Some((fixed_element(module, id)?, id))).collect();
    // Elements get their numbers in the order that they are added.
    sort_by_rank(&mut mentions, |&((array, position), _)| (array.index(), position as usize));
    for alike in mentions.chunk_by(|one, next| one.0 == next.0) {
        let (array, position) = alike[0].0;
        let element = add_element(cx, array, position);
        alike.iter().for_each(|&(_, id)| cx.module[id].kind = ExprKind::Variable(element));
    }
}

fn may_pick_resource(expr: &Expr) -> bool {
    !expr.ty.is_numeric() && matches!(expr.kind, ExprKind::Index { .. })
}

fn is_resource_array(module: &Module, id: VariableId) -> bool {
    let Variable { ty, qualifiers, .. } = module[id];
    ty.is_array()
        && matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
        && module.types.contents(ty).intersects(Contents::BLOCK | Contents::OPAQUE)
}

/// The array that a chain of constant indices starts from, and the position that they come to.
fn fixed_element(module: &Module, chain: ExprId) -> Option<(VariableId, u32)> {
    match module[chain].kind {
        ExprKind::Variable(array) => is_resource_array(module, array).then_some((array, 0)),
        ExprKind::Index { base, index } => {
            let (array, outer) = fixed_element(module, base)?;
            let length = module.types.lengths(module[base].ty).next()?.fixed().unwrap_or(0);
            Some((array, outer.saturating_mul(length).saturating_add(module.integer_value(index)? as u32)))
        }
        _ => None,
    }
}

fn add_element(cx: &mut Lowering, array: VariableId, position: u32) -> VariableId {
    let module = &mut *cx.module;
    let (whole, ty) = (module[array], module.types.innermost(module[array].ty));
    let path = module.name(module.types.as_struct(ty).map_or(whole.name, |block| block.name));
    let own_dimensions =
        || module.types.lengths(whole.ty).map(|it| (path.len(), it.fixed().unwrap_or(u32::MAX))).collect();
    let dimensions: Vec<_> = cx.record.dimensions.get(&array).cloned().unwrap_or_else(own_dimensions);
    let (mut name, mut end, mut outer) = (String::new(), path.len(), position);
    for &(at, length) in dimensions.iter().rev() {
        let mut piece = String::new();
        write!(piece, "[{}]{}", outer % length, &path[at..end]).expect("a string takes all that is written");
        name.insert_str(0, &piece);
        (end, outer) = (at, outer / length);
    }
    name.insert_str(0, &path[..end]);
    let mut element = Variable { name: module.names.add(&name), ty, usage: whole.usage | Usage::GENERATED, ..whole };
    element.qualifiers.layout.binding = whole.qualifiers.layout.binding.map(|first| first.saturating_add(position));
    let element = module.add_global(element);
    cx.record.foreign.element_of.insert(element, array);
    element
}

/// The first run-time index into an array of resources along a chain, with what it indexes.
fn pivot(module: &Module, chain: ExprId) -> Option<(ExprId, ExprId)> {
    if let (ExprKind::Construct(pair), Some(_)) = (module[chain].kind, module[chain].ty.as_texture()) {
        return module[pair].iter().find_map(|&handle| pivot(module, handle));
    }
    let base = module[chain].kind.base()?;
    let own = || match module[chain].kind {
        ExprKind::Index { index, .. } if module[index].value.is_none() => {
            fixed_element(module, base).map(|_| (base, index))
        }
        _ => None,
    };
    pivot(module, base).or_else(own)
}

/// The operands of an expression, each with whether it is taken as a place or a handle, and not for its value.
fn operands(module: &Module, id: ExprId) -> Vec<(ExprId, bool)> {
    let kind = module[id].kind;
    let is_place = |position: usize| match kind {
        ExprKind::Assign { .. } | ExprKind::Length(_) => position == 0,
        ExprKind::Unary { op, .. } => op.writes(),
        ExprKind::Call { function, .. } => module[module[function].parameters.id(position)].storage().is_written_back(),
        ExprKind::Builtin { overload, .. } => matches!(overload.get().roles()[position], Role::Out | Role::Memory),
        _ => kind.base().is_some() && position == 0,
    };
    let is_handle = |operand: ExprId| module.types.contents(module[operand].ty).intersects(Contents::OPAQUE);
    module.operands(kind).enumerate().map(|(position, it)| (it, is_place(position) || is_handle(it))).collect()
}

fn pivot_of_site(module: &Module, site: ExprId) -> Option<(ExprId, ExprId)> {
    let in_operand = || operands(module, site).into_iter().filter(|it| it.1).find_map(|it| pivot(module, it.0));
    pivot(module, site).or_else(in_operand)
}

/// The smallest expressions that give a value, and need such an element for it. Each follows those inside it.
fn sites(module: &Module) -> Vec<ExprId> {
    let (mut sites, mut places) = (Vec::new(), HashSet::new());
    let mut scan = Scan::new(module);
    if !std::iter::from_fn(|| scan.find(module, may_pick_resource)).any(|id| pivot(module, id).is_some()) {
        return sites;
    }
    for_each_written(module, |id| {
        if pivot_of_site(module, id).is_some() {
            sites.extend(Some(id).filter(|id| !places.contains(id)));
            places.extend(operands(module, id).into_iter().filter(|it| it.1).map(|it| it.0));
        }
    });
    sites.reverse();
    sites
}

/// Lists what a function must be passed to evaluate a site: all that is neither constant nor a global place.
fn list_inputs(module: &Module, id: ExprId, inputs: &mut Vec<(ExprId, Storage)>) {
    let is_global =
        |root: VariableId| module[root].storage() != Storage::Local && !module[root].storage().is_parameter();
    for (operand, is_place) in operands(module, id) {
        match is_place {
            true if module.root_variable(operand).is_some_and(is_global) => list_inputs(module, operand, inputs),
            true if matches!(module[operand].kind, ExprKind::Construct(_)) => list_inputs(module, operand, inputs),
            true if !module.types.is_opaque(module[operand].ty) => inputs.push((operand, Storage::ParameterInOut)),
            _ if module[operand].becomes_literal() || is_constant_offsets(module, operand) => {}
            _ => inputs.push((operand, Storage::ParameterIn)),
        }
    }
}

/// A constant must stay one, and a local one cannot be named.
fn is_constant_offsets(module: &Module, id: ExprId) -> bool {
    module[id].value.is_some()
        && !matches!(module[id].kind, ExprKind::Variable(it) if module[it].storage() == Storage::Local)
}

fn select(cx: &mut Lowering, site: ExprId) {
    let Some((array, index)) = pivot_of_site(cx.module, site).filter(|_| !cx.has_failed()) else { return };
    let module = &mut *cx.module;
    let Some(Length::Fixed(length)) = module.types.lengths(module[array].ty).next() else {
        let (span, target) = (module[site].span, cx.config.target.backend().foreign().name);
        cx.report(Code::TargetLacksFeature, span, format!("{target} has no arrays of resources without a size"));
        return;
    };
    for operand in module.operands(module[site].kind).collect::<Vec<_>>() {
        if module[operand].value.is_some() && module[operand].ty.is_numeric() {
            module[operand].kind = ExprKind::Literal;
        }
    }
    let mut inputs = Vec::new();
    list_inputs(module, site, &mut inputs);
    let draft = |&(input, storage): &(ExprId, Storage)| {
        let hint = if input == index { "index" } else { "argument" };
        module.draft_variable(hint, module[input].ty, storage, Some(Precision::High))
    };
    let drafts: Vec<_> = inputs.iter().map(draft).collect();
    let Expr { ty, kind, precision, .. } = module[site];
    let function = module.add_function("with_element", (ty, precision), drafts);
    let mut arguments = Vec::new();
    for (&(input, _), parameter) in inputs.iter().zip(module[function].parameters.ids()) {
        module.wrap(input, |module, argument| {
            arguments.push(argument);
            module.mention(parameter)
        });
    }
    let tested = module.duplicate(index);
    let callee = if let ExprKind::Call { function, .. } = kind { Some(function) } else { None };
    cx.define_helper_after(callee, function, |cx| {
        for element in 0..length {
            if cx.has_failed() {
                return;
            }
            let position = cx.module.splat(cx.module[tested].ty, element);
            cx.module[index] = cx.module[position];
            let instance = cx.module.duplicate(site);
            select(cx, instance);
            if element + 1 == length {
                return emit_return(cx, instance);
            }
            let tested = cx.module.duplicate(tested);
            let is_it = cx.module.operate(tested, BinaryOp::Equal, position);
            cx.emit_if(is_it, |cx| emit_return(cx, instance));
        }
    });
    cx.module[site].kind = ExprKind::Call { function, arguments: cx.module.arguments.add_list(arguments) };
}

fn emit_return(cx: &mut Lowering, value: ExprId) {
    if cx.module[value].ty == Type::VOID {
        cx.emit_kind(StmtKind::Expr(value));
        cx.emit_kind(StmtKind::Return(None));
    } else {
        cx.emit_kind(StmtKind::Return(Some(value)));
    }
}
