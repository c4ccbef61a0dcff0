use crate::lang::Builtin;
use crate::lint::analysis::is_derivative;
use crate::lint::divergence;
use crate::lint::{Findings, Subject, rule};

rule! {
    /// A lookup that picks its own mipmap level runs for only some pixels, or a derivative follows a `discard`.
    ///
    /// The level comes from derivatives, which are undefined there. The rule is off because a texture without mipmaps
    /// comes to no harm, and the shader does not show which kind it gets.
    ///
    /// ```glsl bad
    /// uniform sampler2D image;
    /// in vec2 uv;
    /// out vec4 color;
    /// void main() { color = uv.x > 0.5 ? texture(image, uv) : vec4(0.0); }
    /// ```
    ///
    /// ```glsl good
    /// uniform sampler2D image;
    /// in vec2 uv;
    /// out vec4 color;
    /// void main() { color = uv.x > 0.5 ? textureLod(image, uv, 0.0) : vec4(0.0); }
    /// ```
    "divergent-texture", OnRequest, check
}

fn check(subject: &Subject, findings: &mut Findings) {
    let help = "look it up before the branch, or with `textureLod` or `textureGrad`";
    divergence::report(subject, findings, picks_level, help);
    for call in subject.builtin_calls(is_derivative) {
        let Some(discard) = call.site.discard else { continue };
        let message = format!("`{}` is undefined once a neighbouring pixel is discarded", call.builtin.spelling());
        findings
            .report(subject.span(call.site.expr), message)
            .label(subject.module[discard].span, "this may run first")
            .help("compute it before the `discard`");
    }
}

fn picks_level(builtin: Builtin) -> bool {
    use Builtin::{Texture, TextureOffset, TextureProj, TextureProjOffset};
    matches!(builtin.modern(), Texture | TextureOffset | TextureProj | TextureProjOffset)
}
