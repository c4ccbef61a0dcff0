use crate::diagnostic::Code;
use crate::lint::rule;

rule! {
    /// An ESSL 1.00 shader does what browsers let by, and some drivers do not.
    ///
    /// That is an `#extension` after other code, or a global whose initializer is no constant expression.
    ///
    /// ```glsl bad 100
    /// uniform float gain;
    /// float twice = gain * 2.0;
    /// void main() { gl_FragColor = vec4(twice); }
    /// ```
    ///
    /// ```glsl good 100
    /// uniform float gain;
    /// void main() {
    ///     float twice = gain * 2.0;
    ///     gl_FragColor = vec4(twice);
    /// }
    /// ```
    "lenient-essl1", Always, |_, _| (),
    |diagnostic| matches!(diagnostic.code, Code::LateExtensionTolerated | Code::LenientInitializer)
}
