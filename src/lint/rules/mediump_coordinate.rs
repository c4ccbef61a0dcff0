use crate::ir::{ExprId, ExprKind, Storage, VariableId};
use crate::lang::{BinaryOp, Precision, Type};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A time or a pixel position is kept in `mediump`.
    ///
    /// In 16 bits, a time in seconds is coarser than a frame after half a minute, and pixels lose their centres past 1024.
    /// The rule is off because it takes a uniform for a time by its name. It still speaks of Shadertoy's `iTime`.
    ///
    /// ```glsl bad
    /// uniform mediump float u_time;
    /// out vec4 color;
    /// void main() { color = vec4(sin(u_time)); }
    /// ```
    ///
    /// ```glsl good
    /// uniform highp float u_time;
    /// out vec4 color;
    /// void main() { color = vec4(sin(u_time)); }
    /// ```
    "mediump-coordinate", OnEvidence, check
}

const KNOWN_CLOCK: &str = "iTime";
/// Names of clocks, in lower case and without underscores or the prefix `u`.
const LIKELY_CLOCKS: [&str; 5] = ["time", "itime", "globaltime", "elapsedtime", "currenttime"];

fn check(subject: &Subject, findings: &mut Findings) {
    let (module, may_guess) = (subject.module, findings.is_requested);
    let clocks: Vec<_> =
        module.globals.iter().copied().filter(|&id| is_clock(subject, id, may_guess)).take(4).collect();
    if clocks.is_empty() && !may_guess || !subject.trusts_reduced_precision() {
        return;
    }
    let mut report = |span, what, precision| {
        findings.report(span, format!("`{precision}` is too coarse for {what} on a phone")).help("use `highp`");
    };
    for &clock in clocks.iter().filter(|&&clock| subject.analysis.variable(clock).read != 0) {
        if let Some(precision @ (Precision::Low | Precision::Medium)) = module[clock].qualifiers.precision {
            report(module[clock].span, "a time", precision);
        }
    }
    for store in subject.reduced_stores() {
        let value = unscaled(subject, store.value);
        let is_time = matches!(module[value].kind, ExprKind::Variable(id) if clocks.contains(&id));
        // What has lost its precision earlier has been reported there.
        let is_intact = module[value].precision == Some(Precision::High)
            || module.root_variable(value).is_some_and(|id| module[id].builtin.is_some());
        if is_time && is_intact {
            report(subject.span(store.value), "a time", store.precision);
        } else if may_guess && is_intact && subject.values.is_pixel_position(store.value) {
            report(subject.span(store.value), "a pixel position", store.precision);
        }
    }
}

fn is_clock(subject: &Subject, id: VariableId, may_guess: bool) -> bool {
    let is_likely = || {
        let name = subject.name(id).to_ascii_lowercase().replace('_', "");
        LIKELY_CLOCKS.contains(&name.strip_prefix('u').unwrap_or(&name))
    };
    subject.module[id].storage() == Storage::Uniform
        && subject.module[id].ty == Type::FLOAT
        && (subject.name(id) == KNOWN_CLOCK || may_guess && is_likely())
}

/// `x` in `x * c`, and otherwise the expression itself.
fn unscaled(subject: &Subject, expr: ExprId) -> ExprId {
    match subject.module[expr].kind {
        ExprKind::Binary { op: BinaryOp::Multiply, left, right } if subject.module[right].value.is_some() => left,
        ExprKind::Binary { op: BinaryOp::Multiply, left, right } if subject.module[left].value.is_some() => right,
        _ => expr,
    }
}
