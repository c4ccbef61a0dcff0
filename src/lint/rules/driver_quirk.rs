use crate::ir::ExprKind;
use crate::lang::{Builtin, Stage};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// Valid code that some drivers are known to get wrong.
    ///
    /// Some Android drivers refuse an array constructor in a fragment shader, for want of a precision. Adreno 3xx GPUs lose
    /// what is written to an `out` parameter that is a structure. Some drivers refuse a function that has the name of a
    /// later version's built-in. The rule is off because these are faults of a few drivers.
    ///
    /// ```glsl bad 100
    /// float round(float x) { return floor(x + 0.5); }
    /// void main() { gl_FragColor = vec4(round(0.3)); }
    /// ```
    ///
    /// ```glsl good 100
    /// float nearest(float x) { return floor(x + 0.5); }
    /// void main() { gl_FragColor = vec4(nearest(0.3)); }
    /// ```
    "driver-quirk", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let module = subject.module;
    for function in module.call_order.iter().map(|&id| &module[id]) {
        if Builtin::named(function.name).is_some() {
            let message = format!("some drivers have a built-in `{}`, and refuse this one", module.name(function.name));
            findings.report(function.span, message).help("rename it");
        }
        for parameter in &module[function.parameters] {
            if parameter.storage().is_written_back() && parameter.ty.as_struct().is_some() {
                let message = "Adreno 3xx GPUs lose what is written to a parameter that is a structure";
                findings.report(parameter.span, message).help("return the structure");
            }
        }
    }
    if module.stage != Stage::Fragment {
        return;
    }
    for expr in module.exprs.all() {
        let is_array_of_numbers = expr.ty.is_array() && module.types.innermost(expr.ty).takes_precision();
        if is_array_of_numbers && matches!(expr.kind, ExprKind::Construct(_)) {
            let message = "some Android drivers find no precision for an array constructor";
            findings.report(expr.span.first_token(), message).help("declare the array, and assign each element");
        }
    }
}
