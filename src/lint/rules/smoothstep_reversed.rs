use crate::lang::Builtin;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// The first edge of `smoothstep` is above the second.
    ///
    /// The specification leaves that undefined. The rule is off because the idiom is widespread, and no GPU is known to
    /// get it wrong.
    ///
    /// ```glsl bad
    /// in float radius;
    /// out vec4 color;
    /// void main() { color = vec4(smoothstep(1.0, 0.9, radius)); }
    /// ```
    ///
    /// ```glsl good
    /// in float radius;
    /// out vec4 color;
    /// void main() { color = vec4(1.0 - smoothstep(0.9, 1.0, radius)); }
    /// ```
    "smoothstep-reversed", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    for call in subject.builtin_calls(|builtin| builtin == Builtin::Smoothstep) {
        if subject.values.pairs(call.arguments[0], call.arguments[1]).any(|(first, second)| first > second) {
            findings
                .report(subject.span(call.site.expr), "`smoothstep` with reversed edges is undefined")
                .help("swap the edges, and subtract the result from 1.0");
        }
    }
}
