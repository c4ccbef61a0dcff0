use crate::ir::{ExprId, Storage, Variable};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A local variable, a global or a constant is never used.
    ///
    /// The rule is off because a spare name costs nothing. It still speaks of a local variable whose value is worked out at
    /// run time, since that work was meant for something.
    ///
    /// ```glsl bad
    /// out vec4 color;
    /// void main() {
    ///     float alpha = 0.5;
    ///     color = vec4(1.0);
    /// }
    /// ```
    ///
    /// ```glsl good
    /// out vec4 color;
    /// void main() {
    ///     float alpha = 0.5;
    ///     color = vec4(1.0);
    /// #ifdef TRANSLUCENT
    ///     color.a = alpha;
    /// #endif
    /// }
    /// ```
    "unused-variable", OnEvidence, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let is_requested = findings.is_requested;
    let is_wanted = |variable: &Variable| match variable.storage() {
        Storage::Local => is_requested || variable.initializer.is_some_and(|it| does_work(subject, it)),
        Storage::Global | Storage::Shared => is_requested,
        _ => false,
    };
    for id in subject.unused().variables(is_wanted) {
        let variable = &subject.module[id];
        let kind = if variable.qualifiers.is_const() { "constant" } else { "variable" };
        findings.report_unused(variable.span, kind, subject.name(id));
    }
}

/// Whether it is more than a constant, or than another name for a variable or a part of one.
fn does_work(subject: &Subject, value: ExprId) -> bool {
    subject.module[value].value.is_none() && subject.module.root_variable(value).is_none()
}
