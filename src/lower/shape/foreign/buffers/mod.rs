//! Buffers, and the memory of a work group, in types that the target lays out as GLSL does.

mod conversions;
mod forms;
mod stores;

pub use forms::{Holder, Layouts, Room};

use super::hoist::{direction, hoist_effects, one};
use super::scan::Scan;
use super::temporaries::{Prelude, outermost_exprs};
use crate::ir::block_layout::{BlockLayouts, Rules};
use crate::ir::{Expr, ExprId, ExprKind, FunctionId, Module, Storage, VariableId};
use crate::lang::{Role, Scalar, Type};
use crate::lower::context::Lowering;
use crate::source::Span;
use crate::target::Capabilities;
use conversions::Direction;
use forms::{Atomicity, Form, Forms};
use hashbrown::{HashMap, HashSet};

/// Converts on each load and store where the stored type is another.
///
/// Requires: what `hoist_effects` ensures, which still holds afterwards.
///
/// Ensures: in a block, a `bool` is a `uint` and a row-major matrix its transpose. In `std140`, what lies 16 bytes from its
/// neighbour in an array or a matrix has four components. [`Layouts`] has the place of each field. If atomics have types
/// of their own, only atomic functions and intrinsics touch those, and an atomic vector is an array.
pub fn lay_out_buffers(cx: &mut Lowering) {
    let mut rewriter = Rewriter::default();
    let holders = rewriter.holders(cx.module, cx.config.target.backend().can);
    for (variable, form) in holders {
        rewriter.retype(cx, variable, form);
        if cx.module[variable].storage() == Storage::Uniform {
            cx.record.foreign.layouts.note_uniform(&cx.module.types, form.ty);
        }
    }
    rewriter.read_flags(cx);
    if rewriter.converted.is_empty() {
        return;
    }
    let (roots, globals) = (outermost_exprs(cx.module), cx.module.globals.len());
    roots.into_iter().for_each(|root| rewriter.visit(cx, root));
    let needs_hoisting = rewriter.has_sequences || cx.module.globals.len() > globals;
    cx.record.foreign.needs_hoisting = needs_hoisting;
}

/// For what the passes since the last time have added.
pub fn hoist_again(cx: &mut Lowering) {
    if std::mem::take(&mut cx.record.foreign.needs_hoisting) {
        hoist_effects(cx);
    }
}

#[derive(Default)]
struct Rewriter {
    forms: Forms,
    /// The members of blocks and the shared variables that are not plain, with the forms that they had.
    converted: HashMap<Holder, Form>,
    converters: HashMap<(Form, Direction), FunctionId>,
    has_sequences: bool,
}

/// An expression of the stored type, and what it holds.
#[derive(Clone, Copy)]
struct Place {
    stored: ExprId,
    form: Form,
}

impl Rewriter {
    /// The variables that may need another type. Of those with one block type, it has only one.
    fn holders(&mut self, module: &Module, can: Capabilities) -> Vec<(VariableId, Form)> {
        let mut atomic_types = HashSet::new();
        let is_writable = |&id: &VariableId| matches!(module[id].storage(), Storage::Buffer | Storage::Shared);
        if !can.contains(Capabilities::UNTYPED_ATOMICS) && module.globals.iter().any(is_writable) {
            for memory in module.exprs.all().iter().filter_map(|expr| atomic_operand(module, expr.kind)) {
                self.forms.touched.extend(holder_of(module, memory));
                atomic_types.extend(module.root_variable(memory).map(|root| module.types.innermost(module[root].ty)));
            }
        }
        let (layouts, mut holders, mut blocks) = (BlockLayouts::new(&module.types), Vec::new(), HashSet::new());
        for &id in &module.globals {
            let (ty, qualifiers) = (module[id].ty, &module[id].qualifiers);
            if !matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer | Storage::Shared) {
                continue;
            }
            let atomicity = match atomic_types.contains(&module.types.innermost(ty)) {
                true if self.forms.touched.contains(&Holder::Variable(id)) => Atomicity::Throughout,
                true => Atomicity::InFields,
                false => Atomicity::Never,
            };
            let rules = match qualifiers.storage {
                Storage::Uniform | Storage::Buffer if module.types.is_block(ty) && blocks.insert(ty) => {
                    Some(Rules::of_block(qualifiers))
                }
                Storage::Shared if atomicity != Atomicity::Never => None,
                _ => continue,
            };
            rules.into_iter().for_each(|rules| self.forms.measure(&module.types, &layouts, ty, rules));
            holders.push((id, Form { ty, rules, is_element: false, atomicity }));
        }
        holders
    }

    /// A block keeps its type, whose members change.
    fn retype(&mut self, cx: &mut Lowering, variable: VariableId, form: Form) {
        if form.rules.is_none() {
            cx.module[variable].ty = self.retype_holder(cx, Holder::Variable(variable), form);
            return;
        }
        self.forms.claim(cx.module, &mut cx.record.foreign.layouts, form, form.ty);
        for member in cx.module.types.fields_of(form.ty).ids() {
            let form = self.forms.of_field(cx.module, form, member);
            cx.module[member].ty = self.retype_holder(cx, Holder::Field(member), form);
        }
    }

    fn retype_holder(&mut self, cx: &mut Lowering, holder: Holder, form: Form) -> Type {
        if self.is_plain(cx, form) {
            return form.ty;
        }
        self.converted.insert(holder, form);
        cx.record.foreign.layouts.atomics.extend(form.is_atomic().then_some(holder));
        self.stored(cx, form)
    }

    fn is_plain(&mut self, cx: &mut Lowering, form: Form) -> bool {
        self.forms.is_plain(cx.module, &mut cx.record.foreign.layouts, form)
    }

    fn stored(&mut self, cx: &mut Lowering, form: Form) -> Type {
        self.forms.stored(cx.module, &mut cx.record.foreign.layouts, form)
    }

    /// Converts the `bool`s of uniform blocks, which are only read. Often there is no more to do, and so no walk.
    fn read_flags(&mut self, cx: &mut Lowering) {
        let is_flag = |module: &Module, holder: &Holder, form: &Form| {
            let is_uniform =
                matches!(*holder, Holder::Field(member) if module[member].qualifiers.storage == Storage::Uniform);
            is_uniform && form.ty.scalar() == Some(Scalar::Bool)
        };
        if !self.converted.iter().any(|(holder, form)| is_flag(cx.module, holder, form)) {
            return;
        }
        let selects_bools =
            |expr: &Expr| matches!(expr.kind, ExprKind::Field { .. }) && expr.ty.scalar() == Some(Scalar::Bool);
        let mut scan = Scan::new(cx.module);
        while let Some(id) = scan.find(cx.module, selects_bools) {
            let ExprKind::Field { base, index } = cx.module[id].kind else { continue };
            let member = Holder::Field(cx.module.field_of(base, index));
            if self.converted.get(&member).is_some_and(|form| is_flag(cx.module, &member, form)) {
                self.read(cx, id);
            }
        }
        self.converted.retain(|holder, form| !is_flag(cx.module, holder, form));
    }

    /// Whether a chain leads through a member or a variable that is not plain.
    fn is_converted(&self, module: &Module, chain: ExprId) -> bool {
        match module[chain].kind {
            ExprKind::Variable(id) => {
                module[id].storage() == Storage::Shared && self.converted.contains_key(&Holder::Variable(id))
            }
            ExprKind::Field { base, index } if module.types.is_block(module[base].ty) => {
                self.converted.contains_key(&Holder::Field(module.field_of(base, index)))
            }
            kind => kind.base().is_some_and(|base| self.is_converted(module, base)),
        }
    }

    fn visit(&mut self, cx: &mut Lowering, id: ExprId) {
        let mut kind = cx.module[id].kind;
        match kind {
            _ if cx.module[id].value.is_some() => return,
            ExprKind::Assign { op, target, value } if self.is_converted(cx.module, target) => {
                return self.assign(cx, id, op, target, value);
            }
            ExprKind::Unary { op, operand } if op.writes() && self.is_converted(cx.module, operand) => {
                let one = one(cx.module, operand);
                return self.assign(cx, id, Some(direction(op)), operand, one);
            }
            ExprKind::Length(array) if self.is_converted(cx.module, array) => {
                self.visit_indices(cx, array);
                self.locate(cx, array);
                return;
            }
            _ if self.is_converted(cx.module, id) => return self.read(cx, id),
            _ => {}
        }
        let memory = atomic_operand(cx.module, kind).filter(|&memory| self.is_converted(cx.module, memory));
        if let Some(memory) = memory {
            self.visit_indices(cx, memory);
            self.locate_scalar(cx, memory);
        }
        let arguments = kind.arguments_mut().copied().unwrap_or_default();
        kind.direct_operands_mut().for_each(|operand| self.visit(cx, *operand));
        arguments.ids().skip(usize::from(memory.is_some())).for_each(|slot| self.visit(cx, cx.module[slot]));
    }

    fn visit_indices(&mut self, cx: &mut Lowering, chain: ExprId) {
        let kind = cx.module[chain].kind;
        if let Some(base) = kind.base() {
            self.visit_indices(cx, base);
        }
        if let ExprKind::Index { index, .. } = kind {
            self.visit(cx, index);
        }
    }

    fn read(&mut self, cx: &mut Lowering, chain: ExprId) {
        self.visit_indices(cx, chain);
        let whole = whole_value(cx.module, chain);
        let Some(place) = self.locate(cx, whole) else { return };
        let (stored, mut prelude) = (cx.module.exprs.add(cx.module[place.stored]), Prelude::default());
        if place.form.atomicity != Atomicity::Never {
            prelude.pin(cx.module, stored, false);
        }
        let value = self.load(cx, Place { stored, ..place });
        prelude.replace(cx.module, whole, value);
    }

    /// Gives each link of a chain its stored type, and says what the last holds, unless that is plain.
    ///
    /// Requires: the chain does not lead into a vector or a matrix.
    fn locate(&mut self, cx: &mut Lowering, chain: ExprId) -> Option<Place> {
        let form = match cx.module[chain].kind {
            ExprKind::Variable(id) => *self.converted.get(&Holder::Variable(id))?,
            ExprKind::Field { base, index } if cx.module.types.is_block(cx.module[base].ty) => {
                *self.converted.get(&Holder::Field(cx.module.field_of(base, index)))?
            }
            ExprKind::Field { base, index } => {
                let owner = self.locate(cx, base)?.form;
                self.forms.of_field(cx.module, owner, cx.module.types.fields_of(owner.ty).id(index as usize))
            }
            ExprKind::Index { base, .. } => self.locate(cx, base)?.form.element(&cx.module.types),
            _ => return None,
        };
        cx.module[chain].ty = self.stored(cx, form);
        (!self.is_plain(cx, form)).then_some(Place { stored: chain, form })
    }

    /// A field or an element of a copy of `place`.
    fn part(&mut self, cx: &mut Lowering, place: Place, position: u32) -> Place {
        let copy = cx.module.duplicate(place.stored);
        let fields = cx.module.types.fields_of(place.form.ty);
        if fields.is_empty() {
            return Place { stored: cx.module.element(copy, position), form: place.form.element(&cx.module.types) };
        }
        let form = self.forms.of_field(cx.module, place.form, fields.id(position as usize));
        Place { stored: cx.module.field(copy, position, Span::NONE), form }
    }
}

fn atomic_operand(module: &Module, call: ExprKind) -> Option<ExprId> {
    let ExprKind::Builtin { overload, arguments } = call else { return None };
    (overload.get().roles().first() == Some(&Role::Memory)).then(|| module[arguments.id(0)])
}

/// The innermost field or variable on the way to a scalar.
fn holder_of(module: &Module, chain: ExprId) -> Option<Holder> {
    match module[chain].kind {
        ExprKind::Variable(id) => Some(Holder::Variable(id)),
        ExprKind::Field { base, index } => Some(Holder::Field(module.field_of(base, index))),
        kind => holder_of(module, kind.base()?),
    }
}

/// A chain without the links that take a vector or a matrix apart.
fn whole_value(module: &Module, chain: ExprId) -> ExprId {
    match module[chain].kind.base() {
        Some(base) if module[base].ty.is_numeric() => whole_value(module, base),
        _ => chain,
    }
}
