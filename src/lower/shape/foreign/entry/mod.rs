//! The entry point, which takes its inputs as parameters and returns its outputs.

#[cfg(feature = "hlsl")]
mod invocations;
#[cfg(feature = "hlsl")]
pub mod primitives;
mod sides;
mod transfers;

use super::returns::leave_through;
use super::scan::has_any;
use crate::ir::{Bits, ExprKind, Module, Qualifiers, StmtKind, Storage, Usage, Variable, VariableId};
use crate::lang::{BuiltinVariable, Stage, Type};
use crate::lower::context::Lowering;
use crate::source::Span;
use crate::target::Capabilities;
use sides::{Group, Side, declare};
use transfers::{End, Mention, field_of};

/// Gives `main` a structure of its inputs and then a parameter for each built-in one, and makes it return a structure.
///
/// The fields are [ports](super::Port), with their location, index and interpolation, and then the built-in outputs. Built-in
/// integers are `uint`s there. A variable that only `main` mentions is an alias of its field or parameter, if the types agree;
/// any other becomes a private one, which is copied. A private variable without an initializer may be read before it is written.
pub fn wrap_entry(cx: &mut Lowering) {
    if takes_primitives(cx.module.stage) {
        return;
    }
    if cx.module.stage == Stage::Vertex {
        cx.module.need_builtin(BuiltinVariable::Position, Type::VEC4, Storage::Output);
    }
    cx.record.foreign.hides_inputs = cx.has(Capabilities::DIRECT3D) && may_index_inputs(cx.module);
    let (inputs, outputs) = (Side::gather(cx, true, Group::Lone), Side::gather(cx, false, Group::Lone));
    let module = &mut *cx.module;
    let (main, input_type, output_type) = (
        module.entry_point(),
        declare(module, "Input", &inputs.fields, &[]),
        declare(module, "Output", &outputs.fields, &outputs.builtins),
    );
    let whole_input = input_type.map(|ty| module.draft_variable("input", ty, Storage::ParameterIn, None));
    let builtins = inputs.builtins.iter().map(|field| {
        let qualifiers = Qualifiers { storage: Storage::ParameterIn, ..field.qualifiers };
        Variable {
            builtin: field.builtin,
            usage: field.usage,
            ..Variable::new(field.name, field.ty, qualifiers, field.span)
        }
    });
    let parameters = module.variables.add_list(whole_input.into_iter().chain(builtins));
    let output = output_type.map(|ty| module.add_local("output", ty, None));
    module[main].parameters = parameters;

    let input_end = |module: &mut Module, end: End| match end {
        End::Field(index) => field_of(module, parameters.id(0), index),
        End::Builtin(position) => module.mention(parameters.id(position + usize::from(input_type.is_some()))),
    };
    let output_end = |module: &mut Module, end: End| {
        let index = match end {
            End::Field(index) => index,
            End::Builtin(position) => outputs.fields.len() + position,
        };
        field_of(module, output.expect("an output that has an end has a structure"), index)
    };
    for (side, mention) in [(&inputs, &input_end as Mention), (&outputs, &output_end)] {
        for &(variable, end) in &side.aliases {
            let end = mention(module, end);
            cx.record.foreign.aliases.push((variable, module.cast(module[variable].ty, end)));
            module.globals.push(variable);
        }
    }
    cx.start_main_with(|cx| {
        output.into_iter().for_each(|output| declare_output(cx, output));
        inputs.copies.iter().for_each(|copy| copy.emit(cx, &input_end, true));
    });
    let Some(output) = output else { return };
    leave_through(cx, main, |cx, _| {
        outputs.copies.iter().for_each(|copy| copy.emit(cx, &output_end, false));
        cx.module[output].usage |= Usage::WRITTEN;
        let result = cx.module.mention(output);
        cx.emit_kind(StmtKind::Return(Some(result)));
    });
    cx.module[main].result = cx.module[output].ty;
}

/// Whether there is a run-time index into an input, or into what may hold a copy of one.
fn may_index_inputs(module: &Module) -> bool {
    let is_in_buffer = |id: VariableId| matches!(module[id].storage(), Storage::Uniform | Storage::Buffer);
    has_any(module, |expr| match expr.kind {
        ExprKind::Index { base, index } => {
            module[index].value.is_none() && !module.root_variable(base).is_some_and(is_in_buffer)
        }
        _ => false,
    })
}

/// It starts at zero.
fn declare_output(cx: &mut Lowering, output: VariableId) {
    let ty = cx.module[output].ty;
    if cx.has(Capabilities::DIRECT3D) {
        let zeros = vec![Bits(0); cx.module.types.scalars(ty) as usize];
        cx.module[output].initializer = Some(cx.module.literal(ty, &zeros, Span::NONE));
    } else if !cx.has(Capabilities::ZEROED_VARIABLES) {
        return cx.declare_zeroed(output);
    }
    cx.emit_kind(StmtKind::Declare(output));
}

fn takes_primitives(stage: Stage) -> bool {
    matches!(stage, Stage::Geometry | Stage::TessControl | Stage::TessEvaluation)
}
