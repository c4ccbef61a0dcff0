use crate::lint::{Findings, Subject, rule};

rule! {
    /// A function is never called.
    ///
    /// If one overload of a name is called, the others are left alone. The rule is off because shaders carry helpers
    /// for later use, which cost nothing.
    ///
    /// ```glsl bad
    /// float square(float x) { return x * x; }
    /// out vec4 color;
    /// void main() { color = vec4(0.25); }
    /// ```
    ///
    /// ```glsl good
    /// float square(float x) { return x * x; }
    /// out vec4 color;
    /// void main() { color = vec4(square(0.5)); }
    /// ```
    "unused-function", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    for function in subject.unused().functions() {
        findings.report_unused(function.span, "function", subject.module.name(function.name));
    }
}
