use crate::lint::{Findings, Subject, rule};
use hashbrown::HashSet;

rule! {
    /// A variable is read where only some paths have assigned it.
    ///
    /// The rule is off because the other paths may never be taken.
    ///
    /// ```glsl bad
    /// in float height;
    /// out vec4 color;
    /// void main() {
    ///     float shade;
    ///     if (height > 0.0) shade = 1.0;
    ///     color = vec4(shade);
    /// }
    /// ```
    ///
    /// ```glsl good
    /// in float height;
    /// out vec4 color;
    /// void main() {
    ///     float shade = 0.0;
    ///     if (height > 0.0) shade = 1.0;
    ///     color = vec4(shade);
    /// }
    /// ```
    "maybe-uninitialized", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let reads = &subject.analysis.unset_reads;
    let mut reported: HashSet<_> = reads.iter().filter(|read| read.is_certain).map(|read| read.variable).collect();
    for read in reads.iter().filter(|read| reported.insert(read.variable)) {
        let part = subject.part_name(read.variable, read.components);
        findings
            .report(subject.span(read.expr), format!("`{part}` may be read before anything is assigned to it"))
            .label(subject.module[read.variable].span, "declared without a value");
    }
}
