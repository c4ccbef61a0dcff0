use crate::diagnostic::Code;
use crate::lang::{BinaryOp, Builtin, Scalar};
use crate::lint::subject::BuiltinCall;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// Constant arguments make a result undefined.
    ///
    /// The rule finds `clamp` with reversed bounds, `smoothstep` with equal edges, `mod(x, 0.0)`, an integer divided by
    /// zero, `atan(0.0, 0.0)` and `normalize` of zero. Each driver gives something else for them.
    ///
    /// ```glsl bad
    /// in float height;
    /// out vec4 color;
    /// void main() { color = vec4(smoothstep(0.5, 0.5, height)); }
    /// ```
    ///
    /// ```glsl good
    /// in float height;
    /// out vec4 color;
    /// void main() { color = vec4(step(0.5, height)); }
    /// ```
    "constant-undefined", Always, check, |diagnostic| diagnostic.code == Code::UndefinedConstant
}

fn check(subject: &Subject, findings: &mut Findings) {
    use Builtin::{Atan, Clamp, Mod, Normalize, Smoothstep};
    for call in subject.builtin_calls(|builtin| matches!(builtin, Atan | Clamp | Mod | Normalize | Smoothstep)) {
        if let Some(fault) = fault(subject, call) {
            findings
                .report(subject.span(call.site.expr), format!("`{}` {fault} is undefined", call.builtin.spelling()));
        }
    }
    for (expr, op, _, divisor) in subject.operations() {
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
            && subject.module[divisor].ty.scalar().is_some_and(Scalar::is_integer)
            && subject.values.numbers(divisor).any(|number| number == 0.0)
        {
            findings.report(subject.span(expr), "an integer that is divided by zero is undefined");
        }
    }
}

fn fault(subject: &Subject, call: BuiltinCall) -> Option<&'static str> {
    let values = subject.values;
    let (is_undefined, fault) = match (call.builtin, call.arguments) {
        (Builtin::Clamp, &[_, low, high]) => {
            (values.pairs(low, high).any(|(low, high)| low > high), "with a minimum above its maximum")
        }
        (Builtin::Smoothstep, &[low, high, _]) => {
            (values.pairs(low, high).any(|(low, high)| low == high), "with equal edges")
        }
        (Builtin::Mod, &[_, divisor]) => (values.numbers(values.behind(divisor)).any(|it| it == 0.0), "by zero"),
        (Builtin::Atan, &[y, x]) => (values.pairs(y, x).any(|pair| pair == (0.0, 0.0)), "of two zeros"),
        (Builtin::Normalize, &[vector]) => (values.number(vector) == Some(0.0), "of zero"),
        _ => return None,
    };
    is_undefined.then_some(fault)
}
