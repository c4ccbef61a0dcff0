use crate::ir::Storage;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A uniform is never used.
    ///
    /// It then has no location, and setting it does nothing. Blocks are left alone, since programs share their layout.
    /// The rule is off because most such uniforms came with a template, and cost nothing.
    ///
    /// ```glsl bad
    /// uniform vec4 tint;
    /// out vec4 color;
    /// void main() { color = vec4(1.0); }
    /// ```
    ///
    /// ```glsl good
    /// uniform vec4 tint;
    /// out vec4 color;
    /// void main() { color = tint; }
    /// ```
    "unused-uniform", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    for id in subject.unused().variables(|variable| variable.storage() == Storage::Uniform) {
        findings.report_unused(subject.module[id].span, "uniform", subject.name(id));
    }
}
