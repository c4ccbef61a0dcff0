//! What WGSL cannot hold gets an error at its line.

use super::{compute, running, vertex};
use crate::outputs::case::Case;
use chamfer::{Code, Stage};

#[track_caller]
fn is_refused_at(case: &Case, marked: &str, words: &str) {
    case.is_refused(Code::TargetLacksFeature, words);
    let line = case.source().lines().position(|line| line.contains(marked)).unwrap() + 1;
    let log = case.translate().unwrap_err().to_string();
    assert!(log.starts_with(&format!("ERROR: 0:{line}:")), "{log}");
}

#[test]
fn a_stage() {
    let source = "layout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {}";
    is_refused_at(&Case::new(Stage::Geometry, 320, source).to("wgsl"), "main", "WGSL has no geometry shaders");
}

#[test]
fn a_variable_a_type_or_a_function() {
    let position = running("", "color = v;\ncolor.xy = gl_SamplePosition;").enabling("OES_sample_variables");
    is_refused_at(&position, "gl_SamplePosition", "`gl_SamplePosition`");
    let buffer = running("uniform highp samplerBuffer t;", "color = texelFetch(t, 0);").enabling("EXT_texture_buffer");
    is_refused_at(&buffer, "texelFetch", "`samplerBuffer`");
    let centroid =
        running("", "color = v;\ncolor += interpolateAtCentroid(v);").enabling("OES_shader_multisample_interpolation");
    is_refused_at(&centroid, "interpolateAt", "`interpolateAtCentroid`");
    let atomic = compute("layout(r32i) uniform highp iimage2D i;\nvoid main() { imageAtomicAdd(i, ivec2(0), 1); }");
    is_refused_at(&atomic.enabling("OES_shader_image_atomic"), "imageAtomicAdd", "`imageAtomicAdd`");
}

#[test]
fn only_what_is_used() {
    running("uniform highp samplerBuffer t; vec4 unused() { return texelFetch(t, 0); }", "color = v;")
        .enabling("EXT_texture_buffer")
        .lacks(&["unused"]);
}

#[test]
fn a_vertex_shader_that_writes_a_buffer() {
    let block = "buffer Data { vec4 v; };\n";
    is_refused_at(&vertex(&format!("{block}void main() {{ v = vec4(1); }}")), "Data", "cannot write");
    vertex(&format!("{block}void main() {{ gl_Position = v; }}")).has(&["var<storage, read> data: Data;"]);
}

#[test]
#[cfg(feature = "desktop-in")]
fn what_only_opengl_has_is_refused_in_the_name_of_the_target() {
    let source = "#version 450\n#extension GL_ARB_bindless_texture : require
        uniform uvec2 handle; out vec4 color; void main() { color = texture(sampler2D(handle), vec2(0)); }";
    let case = Case::whole(Stage::Fragment, source).under(chamfer::Spec::Gl);
    case.to("wgsl").is_refused(Code::TargetLacksFeature, "WGSL has no bindless handles");
    case.to("hlsl").is_refused(Code::TargetLacksFeature, "HLSL has no bindless handles");
}
