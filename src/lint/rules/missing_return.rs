use crate::lang::Type;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// The end of a function that returns a value can be reached.
    ///
    /// The result is then undefined, and some drivers refuse the shader. The rule knows constant conditions, endless
    /// loops, `discard` and `default`.
    ///
    /// ```glsl bad
    /// in float height;
    /// out vec4 color;
    /// float shade(float x) {
    ///     if (x > 0.5) return 1.0;
    /// }
    /// void main() { color = vec4(shade(height)); }
    /// ```
    ///
    /// ```glsl good
    /// in float height;
    /// out vec4 color;
    /// float shade(float x) {
    ///     if (x > 0.5) return 1.0;
    ///     return 0.0;
    /// }
    /// void main() { color = vec4(shade(height)); }
    /// ```
    "missing-return", Always, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let functions = subject.analysis.open_ended.iter().map(|&id| &subject.module[id]);
    for function in functions.filter(|function| function.result != Type::VOID) {
        let name = subject.module.name(function.name);
        findings
            .report(function.span, format!("`{name}` can reach its end without returning a value"))
            .help("end it with a `return`");
    }
}
