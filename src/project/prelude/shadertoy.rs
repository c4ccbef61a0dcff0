//! What Shadertoy puts around `mainImage`.

use crate::project::includes::Reach;
use crate::project::survey::{Uses, parameters_of};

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
            text += &format!("#ifndef {ty}\n#define {ty} sampler2D\n#endif\n");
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
