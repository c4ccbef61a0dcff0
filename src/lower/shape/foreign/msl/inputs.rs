//! The inputs and outputs of the entry point.

use crate::arena::List;
use crate::diagnostic::Code;
use crate::ir::{Contents, ExprKind, Storage};
use crate::lang::Stage;
use crate::lower::context::Lowering;
use crate::target::msl::{ATTRIBUTES, COLORS};

/// Refuses a number of 64 bits between two stages, and a location that Metal lacks.
///
/// Requires: `main` takes and gives the structures of `wrap_entry`.
pub fn refuse_unfit_ports(cx: &mut Lowering) {
    let (module, main) = (&*cx.module, &cx.module[cx.module.entry_point()]);
    let sides = module[main.parameters].iter().take(1).map(|input| input.ty).chain([main.result]);
    let mut ports = sides.flat_map(|side| &module[module.types.fields_of(side)]);
    if let Some(port) = ports.find(|port| module.types.contents(port.ty).contains(Contents::WIDE)) {
        cx.report(Code::TargetLacksFeature, port.span, "Metal has no inputs or outputs of 64 bits");
        return;
    }
    let (ports, count, name) = match (module.stage, module[main.parameters].first()) {
        (Stage::Vertex, Some(input)) => (input.ty, ATTRIBUTES, "vertex attributes"),
        (Stage::Fragment, _) => (main.result, COLORS, "color attachments"),
        _ => return,
    };
    let fields = &module[module.types.fields_of(ports)];
    if let Some(port) = fields.iter().find(|port| port.qualifiers.layout.location >= Some(count)) {
        cx.report(Code::TargetLacksFeature, port.span, format!("Metal has only {count} {name}"));
    }
}

/// Makes the parameters of `main` globals with the storage of inputs, since they reach the shader as its resources do.
///
/// Ensures: no placeholder of [`interpolate_ports`](super::interpolate_ports) is left.
pub fn make_inputs_global(cx: &mut Lowering) {
    let (main, module, record) = (cx.module.entry_point(), &mut *cx.module, &mut cx.record.foreign.msl);
    let parameters = std::mem::replace(&mut module[main].parameters, List::EMPTY);
    parameters.ids().for_each(|id| module[id].qualifiers.storage = Storage::Input);
    module.globals.splice(..0, parameters.ids());
    if record.placeholders.is_empty() {
        return;
    }
    module.globals.retain(|id| !record.placeholders.contains_key(id));
    for id in module.exprs.ids() {
        let ExprKind::Variable(variable) = module[id].kind else { continue };
        let Some(&position) = record.placeholders.get(&variable) else { continue };
        let input = module.mention(parameters.id(0));
        module[id].kind = ExprKind::Field { base: input, index: position as u32 };
        if cx.record.foreign.inputs[position].is_interpolated() {
            record.interpolants.insert(module.field_of(input, position as u32));
        }
    }
}
