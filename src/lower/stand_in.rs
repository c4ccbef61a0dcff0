//! Code of our own in the place of a built-in function, for text output.

use super::context::Lowering;
use super::reach::written_exprs;
use crate::ir::{ExprKind, FunctionId, StmtKind, Storage, Usage, Variable};
use crate::lang::{Builtin, Overload, OverloadId, Type};

pub struct StandIn {
    pub builtin: Builtin,
    pub parameters: &'static [&'static str],
    /// The text of the first overload that is replaced. The others apply that one to each component.
    pub body: &'static str,
}

/// Replaces the calls of the overloads that `is_replaced` picks.
pub fn replace_calls(cx: &mut Lowering, stand_in: &StandIn, is_replaced: impl Fn(&Overload) -> bool) {
    if !cx.module.notes.builtins.contains(stand_in.builtin) {
        return;
    }
    let overloads: Vec<_> = stand_in.builtin.overloads().filter(|overload| is_replaced(overload.get())).collect();
    let is_wanted = |kind| matches!(kind, ExprKind::Builtin { overload, .. } if overloads.contains(&overload));
    let calls = written_exprs(cx.module, |expr| is_wanted(expr.kind));
    if calls.is_empty() {
        return;
    }
    let first = declare(cx, stand_in, overloads[0].get());
    cx.header.stand_ins.push((first, stand_in.body));
    let mut functions: Vec<(OverloadId, FunctionId)> = vec![(overloads[0], first)];
    for call in calls {
        let ExprKind::Builtin { overload, arguments } = cx.module[call].kind else { continue };
        let known = functions.iter().find(|(other, _)| *other == overload).map(|&(_, function)| function);
        let function = known.unwrap_or_else(|| {
            let function = declare(cx, stand_in, overload.get());
            apply_to_components(cx, function, first);
            functions.push((overload, function));
            function
        });
        cx.module[call].kind = ExprKind::Call { function, arguments };
    }
}

fn declare(cx: &mut Lowering, stand_in: &StandIn, overload: &Overload) -> FunctionId {
    let precision = Some(cx.highest_precision());
    let parameter = |(name, &ty): (&&str, &Type)| Variable {
        usage: Usage::VERBATIM,
        ..cx.module.draft_variable(name, ty, Storage::ParameterIn, precision)
    };
    let parameters: Vec<_> = stand_in.parameters.iter().zip(overload.parameters()).map(parameter).collect();
    cx.module.add_function(stand_in.builtin.spelling(), (overload.result, precision), parameters)
}

fn apply_to_components(cx: &mut Lowering, function: FunctionId, scalar: FunctionId) {
    cx.define_helper(function, |cx| {
        let module = &mut *cx.module;
        let (result, parameters) = (module[function].result, module[function].parameters);
        let mut components = Vec::new();
        for component in 0..module.types.scalars(result) as u8 {
            let mut arguments = Vec::new();
            for parameter in parameters.ids() {
                let vector = module.mention(parameter);
                arguments.push(module.components(vector, &[component]));
            }
            components.push(module.call_function(scalar, &arguments));
        }
        let value = module.make(result, &components);
        cx.emit_kind(StmtKind::Return(Some(value)));
    });
}
