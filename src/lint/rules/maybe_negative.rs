use crate::ir::ExprId;
use crate::lang::{BinaryOp, Builtin};
use crate::lint::analysis::{Values, needs_positive};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// `pow`, `sqrt` or `log` gets a difference or a dot product that nothing keeps from being negative.
    ///
    /// Rounding alone can take the dot product of two unit vectors past 1. The rule is off because the shader does not show
    /// that it happens.
    ///
    /// ```glsl bad
    /// in vec3 normal, view;
    /// out vec4 color;
    /// void main() { color = vec4(pow(1.0 - dot(normal, view), 5.0)); }
    /// ```
    ///
    /// ```glsl good
    /// in vec3 normal, view;
    /// out vec4 color;
    /// void main() { color = vec4(pow(max(1.0 - dot(normal, view), 0.0), 5.0)); }
    /// ```
    "maybe-negative", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let values = subject.values;
    for call in subject.builtin_calls(needs_positive) {
        let base = call.arguments[0];
        let is_known = values.range(base).is_some() || values.is_even_power_of_difference(call.arguments);
        if !is_known && has_no_floor(values, base) && !values.may_be_guarded(values.behind(base)) {
            let message = format!("`{}` is undefined if this is negative", call.builtin.spelling());
            findings.report(subject.span(base), message).help("take `max(…, 0.0)` first");
        }
    }
}

fn has_no_floor(values: Values, expr: ExprId) -> bool {
    use Builtin::{Clamp, Dot, Min, Smoothstep, Step};
    match (values.operation(expr), values.call(expr)) {
        (Some((BinaryOp::Subtract, _, taken)), _) => {
            !matches!(values.call(taken), Some((Clamp | Min | Smoothstep | Step, _)))
        }
        (_, Some((Dot, &[left, right]))) => !values.are_same(left, right),
        _ => false,
    }
}
