use crate::lang::{BuiltinVariable, Stage};
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A vertex shader does not write `gl_PointSize`.
    ///
    /// Points then have an undefined size: often one pixel on a desktop, and none or a huge one on a phone. The rule is off
    /// because the shader does not show whether it draws points. It still speaks if the fragment shader reads
    /// `gl_PointCoord`.
    ///
    /// ```glsl bad vertex
    /// in vec4 position;
    /// void main() { gl_Position = position; }
    /// ```
    ///
    /// ```glsl good vertex
    /// in vec4 position;
    /// void main() {
    ///     gl_Position = position;
    ///     gl_PointSize = 1.0;
    /// }
    /// ```
    "point-size-unset", OnEvidence, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let module = subject.module;
    let Some(main) = module.main.filter(|_| module.stage == Stage::Vertex && subject.stages.len() <= 2) else { return };
    let reader = subject.stage(Stage::Fragment).filter(|fragment| {
        let coordinate = fragment.shader.module().builtin_variable(BuiltinVariable::PointCoord);
        coordinate.is_some_and(|id| fragment.analysis.variable(id).read != 0)
    });
    let size = module.builtin_variable(BuiltinVariable::PointSize);
    if (reader.is_some() || findings.is_requested) && size.is_none_or(|id| subject.analysis.variable(id).written == 0) {
        findings
            .report(module[main].span, "`gl_PointSize` is never written, so points have no defined size")
            .help_if(reader.map(|_| "the fragment shader reads `gl_PointCoord`, which only points have"));
    }
}
