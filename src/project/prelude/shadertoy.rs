//! What Shadertoy puts around `mainImage`.

use super::default_define;
use crate::project::includes::Reach;
use crate::project::survey::{Uses, parameters_of};
use crate::shader::Shader;

/// Each input's type, name and size.
const INPUTS: &[(&str, &str, &str)] = &[
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("CHANNEL0_TYPE", "iChannel0", ""),
    ("CHANNEL1_TYPE", "iChannel1", ""),
    ("CHANNEL2_TYPE", "iChannel2", ""),
    ("CHANNEL3_TYPE", "iChannel3", ""),
];

const PRECISIONS: &str = "\
#define HW_PERFORMANCE 1
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision mediump sampler3D;
";

const MAIN: &str = "\
out vec4 shadertoy_color;
void main() {
    mainImage(shadertoy_color, gl_FragCoord.xy);
}
";

/// A shader that was made to run elsewhere too may declare some of it itself.
pub fn prelude(shader: &Reach) -> String {
    let (surveys, mut text) = (shader.surveys(), PRECISIONS.to_owned());
    for (ty, name, size) in INPUTS.iter().filter(|(_, name, _)| !surveys.uses(name).contains(Uses::INTERFACE)) {
        if ty.starts_with("CHANNEL") {
            text += &default_define(ty, "sampler2D");
        }
        text += &format!("uniform {ty} {name}{size};\n");
    }
    if shader.0.iter().any(|unit| unit.has_main()) {
        return text;
    }
    // A prototype must agree with its definition in `const` and `inout`.
    let written = shader.0.iter().find_map(|unit| parameters_of(unit.text(), "mainImage")?.split(')').next());
    let has = |word| written.is_some_and(|list| list.split([' ', '\t', '\n', '\r', ',']).any(|it| it == word));
    let (color, coordinate) =
        (if has("inout") { "inout" } else { "out" }, if has("const") { "const in" } else { "in" });
    text + &format!("void mainImage({color} vec4 fragColor, {coordinate} vec2 fragCoord);\n") + MAIN
}

/// Defines that make a cube map of each channel which `trial` failed to sample with a `vec3`.
pub fn cube_channels(trial: &Shader) -> String {
    let lookups = trial.diagnostics().iter().filter(|diagnostic| diagnostic.message.contains("(sampler2D, vec3"));
    let channels = lookups.filter_map(|diagnostic| {
        let at = diagnostic.location.as_ref()?;
        let arguments = trial.file_text(at.file)?[at.bytes.end..].trim_start().strip_prefix('(')?;
        arguments.trim_start().strip_prefix("iChannel")?.chars().next().filter(char::is_ascii_digit)
    });
    channels.map(|digit| default_define(&format!("CHANNEL{digit}_TYPE"), "samplerCube")).collect()
}
