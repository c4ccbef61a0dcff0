use crate::ir::Storage;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A local variable, a global or a constant is never used.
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
    "unused-variable", Always, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    for &id in &subject.unused().variables {
        let variable = &subject.module[id];
        if matches!(variable.storage(), Storage::Local | Storage::Global | Storage::Shared) {
            let kind = if variable.qualifiers.is_const() { "constant" } else { "variable" };
            findings.report_unused(variable.span, kind, subject.name(id));
        }
    }
}
