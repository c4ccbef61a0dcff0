use crate::lint::analysis::is_derivative;
use crate::lint::divergence;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// `dFdx`, `dFdy` or `fwidth` runs for some pixels and not for their neighbours.
    ///
    /// A derivative is the difference between neighbouring pixels, so it is undefined where only some of them compute it.
    /// The rule follows calls and early returns. Uniforms, constants and `flat` inputs are the same for all neighbours.
    ///
    /// ```glsl bad
    /// in float edge;
    /// out vec4 color;
    /// void main() {
    ///     color = vec4(0.0);
    ///     if (edge > 0.0) color = vec4(edge / fwidth(edge));
    /// }
    /// ```
    ///
    /// ```glsl good
    /// in float edge;
    /// out vec4 color;
    /// void main() {
    ///     float width = fwidth(edge);
    ///     color = vec4(0.0);
    ///     if (edge > 0.0) color = vec4(edge / width);
    /// }
    /// ```
    "divergent-derivative", Always, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    divergence::report(subject, findings, is_derivative, "compute it before the branch");
}
