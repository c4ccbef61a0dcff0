//! Storage buffers, which HLSL reads and writes by the offset of a byte.

use crate::ir::{ExprId, ExprKind, FunctionId, Module, StmtKind, Storage, VariableId};
use crate::lang::{BinaryOp, Builtin, Precision, Type};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::buffers::Layouts;
use crate::lower::shape::foreign::hoist::{direction, one};
use crate::lower::shape::foreign::intrinsics::{Operation, Parts};
use crate::lower::shape::foreign::temporaries::{Prelude, outermost_exprs, pick};
use crate::source::Span;
use hashbrown::HashMap;

const SCALAR_BYTES: u32 = 4;

/// Requires: what `lay_out_buffers` ensures.
///
/// Ensures: a storage buffer is mentioned only as `buffer[offset]`, a scalar or a vector at that byte, which is read,
/// plainly assigned or given to an atomic function; or as the subject of [`Operation::Size`], which counts its bytes.
pub fn address_buffers(cx: &mut Lowering) {
    if !cx.module.globals.iter().any(|&id| cx.module[id].storage() == Storage::Buffer) {
        return;
    }
    let mut addresser = Addresser::default();
    outermost_exprs(cx.module).into_iter().for_each(|root| addresser.visit(cx, root));
    cx.record.foreign.needs_hoisting = true;
}

#[derive(Default)]
struct Addresser {
    /// The functions that load, or else store, a matrix, an array or a structure.
    movers: HashMap<(VariableId, Type, bool), FunctionId>,
}

#[derive(Clone, Copy)]
struct Address {
    buffer: VariableId,
    /// An `int`, to which `fixed` is added.
    computed: Option<ExprId>,
    fixed: u32,
}

impl Address {
    fn after(self, bytes: u32) -> Address {
        Address { fixed: self.fixed.saturating_add(bytes), ..self }
    }

    fn at(self, module: &mut Module, index: ExprId, stride: u32) -> Address {
        if let Some(position) = module.integer_value(index) {
            return self.after(stride.saturating_mul(position as u32));
        }
        let (index, stride) = (module.cast(Type::INT, index), module.int(stride as i32));
        let step = module.operate(index, BinaryOp::Multiply, stride);
        Address { computed: Some(self.computed.map_or(step, |sum| module.operate(sum, BinaryOp::Add, step))), ..self }
    }

    /// It is made of copies.
    fn offset(self, module: &mut Module) -> ExprId {
        let (computed, fixed) = (self.computed.map(|sum| module.duplicate(sum)), module.int(self.fixed as i32));
        match computed {
            Some(sum) if self.fixed == 0 => sum,
            Some(sum) => module.operate(sum, BinaryOp::Add, fixed),
            None => fixed,
        }
    }

    fn place(self, module: &mut Module, ty: Type) -> ExprId {
        let (base, index) = (module.mention(self.buffer), self.offset(module));
        module.unfolded(ExprKind::Index { base, index }, ty, Span::NONE)
    }
}

/// The distance between two neighbours of a stored type.
fn stride(module: &Module, layouts: &Layouts, ty: Type) -> u32 {
    match (ty.as_numeric(), module.types.as_array(ty)) {
        (Some(shape), _) => u32::from(shape.columns * shape.rows.next_power_of_two()) * SCALAR_BYTES,
        (_, Some(array)) => stride(module, layouts, array.element).saturating_mul(array.length.usual().unwrap_or(1)),
        _ => layouts.sizes[&ty],
    }
}

fn is_in_buffer(module: &Module, chain: ExprId) -> bool {
    module.root_variable(chain).is_some_and(|root| module[root].storage() == Storage::Buffer)
}

fn is_one_access(ty: Type) -> bool {
    ty.as_numeric().is_some_and(|shape| !shape.is_matrix())
}

/// Whether a chain has a swizzle of several components, which then have no address.
fn is_scattered(module: &Module, chain: ExprId) -> bool {
    let kind = module[chain].kind;
    matches!(kind, ExprKind::Swizzle { swizzle, .. } if swizzle.components().len() > 1)
        || kind.base().is_some_and(|base| is_scattered(module, base))
}

impl Addresser {
    fn visit(&mut self, cx: &mut Lowering, id: ExprId) {
        match cx.module[id].kind {
            _ if cx.module[id].value.is_some() => {}
            ExprKind::Assign { op, target, value } if is_in_buffer(cx.module, target) => {
                self.assign(cx, id, op, target, value)
            }
            ExprKind::Unary { op, operand } if op.writes() && is_in_buffer(cx.module, operand) => {
                let one = one(cx.module, operand);
                self.assign(cx, id, Some(direction(op)), operand, one);
            }
            ExprKind::Length(array) => self.length(cx, id, array),
            kind if kind.base().is_some() && is_in_buffer(cx.module, id) && !is_scattered(cx.module, id) => {
                let address = self.locate(cx, id);
                let value = self.load(cx, address, cx.module[id].ty);
                cx.module.replace(id, value);
            }
            kind => cx.module.operands(kind).collect::<Vec<_>>().into_iter().for_each(|it| self.visit(cx, it)),
        }
    }

    fn locate(&mut self, cx: &mut Lowering, chain: ExprId) -> Address {
        match cx.module[chain].kind {
            ExprKind::Variable(buffer) => Address { buffer, computed: None, fixed: 0 },
            ExprKind::Field { base, index } => {
                self.locate(cx, base).after(cx.record.foreign.layouts.room(cx.module.field_of(base, index)).offset)
            }
            ExprKind::Swizzle { base, swizzle } => {
                self.locate(cx, base).after(u32::from(swizzle.components()[0]) * SCALAR_BYTES)
            }
            ExprKind::Index { base, index } => {
                let (whole, stride) =
                    (self.locate(cx, base), stride(cx.module, &cx.record.foreign.layouts, cx.module[chain].ty));
                self.visit(cx, index);
                whole.at(cx.module, index, stride)
            }
            _ => unreachable!("a chain has no other links"),
        }
    }

    fn length(&mut self, cx: &mut Lowering, id: ExprId, array: ExprId) {
        let Some(element) = cx.module.types.as_array(cx.module[array].ty).map(|it| it.element) else { return };
        let (start, record) = (self.locate(cx, array), &mut cx.record.foreign);
        let module = &mut *cx.module;
        record.uses.measured.push(start.buffer);
        let parts = Parts::of(module.mention(start.buffer));
        let (size, start) = (record.intrinsics.call(module, Operation::Size, Type::INT, parts), start.offset(module));
        let rest = [module.operate(size, BinaryOp::Subtract, start), module.int(0)];
        let (bytes, stride) = (module.call_builtin(Builtin::Max, &rest), stride(module, &record.layouts, element));
        let stride = module.int(stride as i32);
        let count = module.operate(bytes, BinaryOp::Divide, stride);
        module.replace(id, count);
    }

    fn assign(&mut self, cx: &mut Lowering, id: ExprId, op: Option<BinaryOp>, target: ExprId, mut value: ExprId) {
        let (ty, mut prelude) = (cx.module[target].ty, Prelude::default());
        if let Some(op) = op {
            prelude.pin(cx.module, target, false);
            let earlier = cx.module.duplicate(target);
            value = cx.module.binary(op, earlier, value, ty, Span::NONE);
        }
        let last = match cx.module[target].kind {
            ExprKind::Swizzle { base, swizzle } if is_scattered(cx.module, target) => {
                prelude.pin(cx.module, base, false);
                let value = prelude.keep(cx.module, value, "value");
                let mut stores: Vec<_> = (0..)
                    .zip(swizzle.components())
                    .map(|(position, &component)| {
                        let (target, part) = (pick(cx.module, base, &[component]), pick(cx.module, value, &[position]));
                        cx.module.assign(None, target, part, Span::NONE)
                    })
                    .collect();
                let last = stores.pop().unwrap_or(value);
                stores.into_iter().for_each(|store| prelude.run(store));
                last
            }
            _ if op.is_some() => cx.module.assign(None, target, value, Span::NONE),
            _ => {
                let address = self.locate(cx, target);
                self.visit(cx, value);
                let store = self.store(cx, address, value);
                return cx.module.replace(id, store);
            }
        };
        prelude.replace(cx.module, id, last);
        self.visit(cx, id);
    }

    fn load(&mut self, cx: &mut Lowering, address: Address, ty: Type) -> ExprId {
        if is_one_access(ty) {
            return address.place(cx.module, ty);
        }
        let (function, offset) = (self.mover(cx, address.buffer, ty, true), address.offset(cx.module));
        cx.module.call_function(function, &[offset])
    }

    fn store(&mut self, cx: &mut Lowering, address: Address, value: ExprId) -> ExprId {
        let ty = cx.module[value].ty;
        if is_one_access(ty) {
            let target = address.place(cx.module, ty);
            return cx.module.assign(None, target, value, Span::NONE);
        }
        let (function, offset) = (self.mover(cx, address.buffer, ty, false), address.offset(cx.module));
        cx.module.call_function(function, &[offset, value])
    }

    fn mover(&mut self, cx: &mut Lowering, buffer: VariableId, ty: Type, loads: bool) -> FunctionId {
        if let Some(&known) = self.movers.get(&(buffer, ty, loads)) {
            return known;
        }
        let (module, precision) = (&mut *cx.module, Some(Precision::High));
        let drafts = [("offset", Type::INT), ("value", ty)];
        let drafts = drafts.map(|(hint, ty)| module.draft_variable(hint, ty, Storage::ParameterIn, precision));
        let function = match loads {
            true => module.add_function("load", (ty, precision), [drafts[0]]),
            false => module.add_function("store", (Type::VOID, None), drafts),
        };
        let parameters = module[function].parameters;
        let value = if loads { module.add_local("value", ty, precision) } else { parameters.id(1) };
        let start = Address { buffer, computed: Some(module.mention(parameters.id(0))), fixed: 0 };
        cx.define_helper(function, |cx| {
            if loads {
                cx.emit_kind(StmtKind::Declare(value));
            }
            self.move_parts(cx, start, value, loads);
            if loads {
                let result = cx.module.mention(value);
                cx.emit_kind(StmtKind::Return(Some(result)));
            }
        });
        *self.movers.entry((buffer, ty, loads)).or_insert(function)
    }

    fn move_parts(&mut self, cx: &mut Lowering, start: Address, value: VariableId, loads: bool) {
        let ty = cx.module[value].ty;
        for (position, field) in (0..).zip(cx.module.types.fields_of(ty).ids()) {
            let whole = cx.module.mention(value);
            let part = cx.module.field(whole, position, Span::NONE);
            self.move_part(cx, start.after(cx.record.foreign.layouts.room(field).offset), part, loads);
        }
        let Some((element, length)) = cx.module.types.indexed(ty) else { return };
        let (stride, length) = (stride(cx.module, &cx.record.foreign.layouts, element), length.usual().unwrap_or(0));
        let mut move_element = |cx: &mut Lowering, index: ExprId| {
            let (whole, address) = (cx.module.mention(value), start.at(cx.module, index, stride));
            let part = cx.module.index(whole, index, Span::NONE);
            self.move_part(cx, address, part, loads);
        };
        if ty.is_array() {
            let first = cx.module.int(0);
            return cx.count(first, length, 1, |cx, counter| {
                let index = cx.module.mention(counter);
                move_element(cx, index);
            });
        }
        for column in 0..length {
            let index = cx.module.int(column as i32);
            move_element(cx, index);
        }
    }

    fn move_part(&mut self, cx: &mut Lowering, address: Address, part: ExprId, loads: bool) {
        if loads {
            let value = self.load(cx, address, cx.module[part].ty);
            cx.emit_store(part, value);
        } else {
            let store = self.store(cx, address, part);
            cx.emit_kind(StmtKind::Expr(store));
        }
    }
}
