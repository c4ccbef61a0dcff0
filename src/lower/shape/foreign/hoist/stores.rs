//! Assignments and steps.

use super::{Hoister, Rest};
use crate::ir::{Bits, ExprId, ExprKind, Module, Node, StmtKind, Storage, Swizzle, VariableId};
use crate::lang::{BinaryOp, Scalar, Type, UnaryOp};
use crate::lower::shape::foreign::temporaries::{composed, is_repeatable, pick, run_of};
use crate::source::Span;
use crate::target::Capabilities;

impl Hoister<'_> {
    /// Emits an assignment or a step, and leaves its value in its place.
    pub(super) fn assigned_value(&mut self, id: ExprId) -> Rest {
        let moved = self.module.exprs.add(self.module[id]);
        let value = match self.module[moved].kind {
            ExprKind::Unary { op, operand } if op.is_postfix() => {
                self.fix_place(operand);
                let earlier = self.module.duplicate(operand);
                self.keep_now(earlier, "previous");
                self.assign(moved, false);
                earlier
            }
            _ => {
                let target = self.assign(moved, true);
                self.module.duplicate(target)
            }
        };
        self.module.replace(id, value);
        Rest::default()
    }

    /// Evaluates the indices of a place, so that it stays the same when it is written.
    fn fix_place(&mut self, place: ExprId) {
        let (start, root) = (self.operands.len(), self.module.root_variable(place));
        self.push_indices(place);
        self.pin(start, |_, variable| Some(variable) != root);
        self.settle(start, false);
    }

    /// Emits an assignment or a step, and gives its target. With `is_read_again`, that may be duplicated.
    pub(super) fn assign(&mut self, id: ExprId, is_read_again: bool) -> ExprId {
        let (mut op, target, mut value) = match self.module[id].kind {
            ExprKind::Assign { op, target, value } => (op, target, value),
            ExprKind::Unary { op, operand } => (Some(direction(op)), operand, one(self.module, operand)),
            _ => return id,
        };
        let Some(root) = self.module.root_variable(target) else { return target };
        if self.is_temporary.get(root.index()) == Some(&true) {
            self.module[root].initializer = Some(value);
            self.declare(root);
            return target;
        }
        if op.is_none() && matches!(self.module[target].kind, ExprKind::Variable(_)) && self.is_choice(value) {
            if self.choose(value, &mut Some(root)).is_some() {
                self.emit(StmtKind::Expr(id));
            }
            self.history.write(self.module, root);
            return target;
        }
        flatten_swizzles(self.module, target);
        let split = self.swizzle_to_split(target);
        let may_be_overwritten = op.is_some() && self.module[value].has_side_effects();
        if is_read_again || split.is_some() || may_be_overwritten {
            self.fix_place(target);
        }
        let start = self.operands.len();
        self.push_indices(target);
        self.push_operand(value);
        let mut rest = self.settle(start, false);
        // Browsers and drivers read the target of `+=` after its right side has run.
        if op.is_some() && rest.has_effect && may_write(self.module, value, root) {
            self.keep_now(value, "value");
            rest = Rest::default();
        }
        if let Some(op) = op.take_if(|_| split.is_some()) {
            let left = self.module.duplicate(target);
            value = self.module.binary(op, left, value, self.module[target].ty, Span::NONE);
        }
        self.history.write(self.module, root);
        if let Some((vector, swizzle)) = split {
            self.store_components(vector, swizzle, value, rest.has_effect);
            return target;
        }
        let is_counter = matches!(self.module[target].ty, Type::INT | Type::UINT);
        if !is_counter || !matches!(self.module[id].kind, ExprKind::Unary { .. }) {
            self.module[id].kind = ExprKind::Assign { op, target, value };
        }
        self.emit(StmtKind::Expr(id));
        target
    }

    pub(super) fn swizzle_to_split(&self, target: ExprId) -> Option<(ExprId, Swizzle)> {
        let ExprKind::Swizzle { base, swizzle } = self.module[target].kind else { return None };
        (swizzle.components().len() > 1 && !self.can.contains(Capabilities::SWIZZLE_STORES)).then_some((base, swizzle))
    }

    /// `v.xy = e` becomes `v = vec4(e, v.zw)`. Components that other invocations may write are left alone.
    fn store_components(&mut self, vector: ExprId, swizzle: Swizzle, value: ExprId, has_effect: bool) {
        let (module, components) = (&mut *self.module, swizzle.components());
        let (ty, root) = (module[vector].ty, module.root_variable(vector));
        let (start, end, size) =
            (components[0], components[0] + components.len() as u8, module.types.scalars(ty) as u8);
        let is_own = root.is_some_and(|root| !matches!(module[root].storage(), Storage::Buffer | Storage::Shared));
        if is_own && !has_effect && components.iter().copied().eq(start..end) {
            let before = (start > 0).then(|| pick(module, vector, run_of(0, start)));
            let after = (end < size).then(|| pick(module, vector, run_of(end, size)));
            let parts: Vec<_> = [before, Some(value), after].into_iter().flatten().collect();
            let whole = if parts.len() == 1 { value } else { module.make(ty, &parts) };
            let target = module.duplicate(vector);
            return self.pending.push(module.store(target, whole));
        }
        if !is_repeatable(module, value) || module.root_variable(value) == root {
            self.keep_now(value, "value");
        }
        for (position, &component) in (0..).zip(components) {
            let (target, part) = (pick(self.module, vector, &[component]), pick(self.module, value, &[position]));
            let store = self.module.store(target, part);
            self.pending.push(store);
        }
    }
}

/// Whether the calls in `value` can reach a variable.
fn may_write(module: &Module, value: ExprId, variable: VariableId) -> bool {
    let storage = module[variable].storage();
    let mut is_reached = storage != Storage::Local && !storage.is_parameter();
    module.walk(Node::Expr(value), &mut |node| {
        is_reached |=
            matches!(node, Node::Expr(id) if matches!(module[id].kind, ExprKind::Variable(it) if it == variable));
        !is_reached
    });
    is_reached
}

pub fn direction(step: UnaryOp) -> BinaryOp {
    if matches!(step, UnaryOp::PreIncrement | UnaryOp::PostIncrement) { BinaryOp::Add } else { BinaryOp::Subtract }
}

/// A 1 of the type of the operand's components.
pub fn one(module: &mut Module, operand: ExprId) -> ExprId {
    let scalar = module[operand].ty.scalar().unwrap_or(Scalar::Int);
    module.splat(Type::vector(scalar, 1), Bits(1).convert(Scalar::Int, scalar))
}

/// Writes `v.zyx.xy` as `v.zy`, and `v.zx[i]` as `v[ivec2(2, 0)[i]]`.
fn flatten_swizzles(module: &mut Module, place: ExprId) {
    while let Some(inner) = module[place].kind.base()
        && let ExprKind::Swizzle { base, swizzle } = module[inner].kind
    {
        module[place].kind = match module[place].kind {
            ExprKind::Swizzle { swizzle: outer, .. } => {
                ExprKind::Swizzle { base, swizzle: composed(swizzle, outer.components()) }
            }
            ExprKind::Index { index, .. } => {
                let components: Vec<_> = swizzle.components().iter().map(|&component| Bits(component.into())).collect();
                let table = module.literal(Type::vector(Scalar::Int, components.len() as u8), &components, Span::NONE);
                ExprKind::Index { base, index: module.index(table, index, Span::NONE) }
            }
            _ => return,
        };
    }
}
