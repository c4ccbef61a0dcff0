//! Copies between the shader's own variables and the places where the target has its inputs and outputs.

use crate::ir::{ExprId, Module, VariableId};
use crate::lang::{Builtin, Scalar};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::temporaries::{run_of, take};
use crate::source::Span;

pub fn field_of(module: &mut Module, whole: VariableId, index: usize) -> ExprId {
    let whole = module.mention(whole);
    module.field(whole, index as u32, Span::NONE)
}

/// Where the target has an input or an output.
#[derive(Clone, Copy)]
pub enum End {
    Field(usize),
    Builtin(usize),
}

pub type Mention<'a> = &'a dyn Fn(&mut Module, End) -> ExprId;

/// A part of a private variable, and where it comes from or goes.
#[derive(Clone)]
pub struct Transfer {
    pub variable: VariableId,
    /// What picks the element where the path starts.
    pub vertex: Option<VariableId>,
    pub path: Vec<u32>,
    pub end: End,
    pub component: u8,
}

impl Transfer {
    pub fn emit(&self, cx: &mut Lowering, mention: Mention, is_input: bool) {
        let (own, end) = (self.part(cx.module), mention(cx.module, self.end));
        let (own_type, end_type) = (cx.module[own].ty, cx.module[end].ty);
        let size = cx.module.types.scalars(own_type) as u8;
        let is_whole = u32::from(size) == cx.module.types.scalars(end_type);
        if is_input {
            let value =
                if is_whole { end } else { take(cx.module, end, run_of(self.component, self.component + size)) };
            let is_hidden = cx.record.foreign.hides_inputs && self.vertex.is_none() && !self.path.is_empty();
            let value = cx.module.cast(own_type, value);
            let value = if is_hidden { reversed_twice(cx.module, value) } else { value };
            return cx.emit_store(own, value);
        }
        if end_type.is_array() {
            for position in 0..size.into() {
                let sides = [mention(cx.module, self.end), self.part(cx.module)];
                let [target, value] = sides.map(|array| cx.module.element(array, position));
                cx.emit_store(target, value);
            }
            return;
        }
        if is_whole {
            let value = cx.module.cast(end_type, own);
            return cx.emit_store(end, value);
        }
        for component in 0..size {
            let (own, end) = (self.part(cx.module), mention(cx.module, self.end));
            let (target, value) =
                (take(cx.module, end, &[self.component + component]), take(cx.module, own, &[component]));
            cx.emit_store(target, value);
        }
    }

    fn part(&self, module: &mut Module) -> ExprId {
        let mut whole = module.mention(self.variable);
        if let Some(index) = self.vertex.map(|vertex| module.mention(vertex)) {
            whole = module.index(whole, index, Span::NONE);
        }
        self.path.iter().fold(whole, |part, &position| match module[part].ty.as_struct() {
            Some(_) => module.field(part, position, Span::NONE),
            None => module.element(part, position),
        })
    }
}

/// The same bits, in a way that FXC does not see through. It turns an array of plain copies into a range of input registers,
/// declares that range wrongly, and then refuses its own code (X8000).
fn reversed_twice(module: &mut Module, value: ExprId) -> ExprId {
    let ty = module[value].ty;
    let is_float = ty.scalar() == Some(Scalar::Float);
    let mut bits = match is_float {
        true => module.call_builtin(Builtin::FloatBitsToUint, &[value]),
        false => module.cast(ty.with_scalar(Scalar::Uint), value),
    };
    for _ in 0..2 {
        bits = module.call_builtin(Builtin::BitfieldReverse, &[bits]);
    }
    if is_float { module.call_builtin(Builtin::UintBitsToFloat, &[bits]) } else { module.cast(ty, bits) }
}
