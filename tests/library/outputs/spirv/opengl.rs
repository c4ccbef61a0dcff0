//! SPIR-V for OpenGL: GL_ARB_gl_spirv.

use crate::outputs::case::{Case, program};
use chamfer::{Code, Spec, Stage};

fn shader(stage: Stage, body: &str) -> Case {
    Case::whole(stage, &format!("#version 460\n{body}")).under(Spec::Gl).to("spirv-opengl")
}

fn fragment(declarations: &str, value: &str) -> Case {
    let body = format!("layout(location = 0) out vec4 color; {declarations} void main() {{ color = vec4({value}); }}");
    shader(Stage::Fragment, &body)
}

const COUNTERS: &str = "layout(binding = 1, offset = 8) uniform atomic_uint counts[2];
    uint next(atomic_uint count) { memoryBarrierAtomicCounter(); return atomicCounterDecrement(count); }";
const SIZED: &str = "layout(local_size_x_id = 7) in; layout(constant_id = 3) const int n = GL_SPIRV;
    shared float row[n + int(gl_WorkGroupSize.x)]; void main() { row[0] = float(row.length()); }";
const RECTANGLE: &str = "layout(binding = 2) uniform sampler2DRect map; layout(location = 0) in dvec4 a; layout(location = 1) in vec4 b;
    void main() { gl_Position = texture(map, vec2(gl_VertexID, gl_InstanceID)) + texelFetch(map, textureSize(map)) + vec4(a) + b; }";

/// Each shader, with what its module must hold. `.ci/spirv` gives them to spirv-val too.
pub fn samples() -> Vec<(Case, &'static [&'static str])> {
    let loose =
        "struct S { int n; mat2 m; }; layout(location = 4) uniform S s[2]; layout(location = 9) uniform float k = 2.5;";
    let blocks = "layout(binding = 1) buffer B { layout(offset = 8) float late[2]; layout(offset = 0) float early; };";
    let corner = "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;";
    vec![
        (
            fragment(loose, "s[1].n > 0 ? s[0].m[1].x : k"),
            &["OriginLowerLeft", "%s Location 4", "%k = OpVariable _ UniformConstant 2.5"],
        ),
        (fragment("layout(location = 3) uniform bool on;", "on"), &["%on Location 3", "OpTypeBool"]),
        (
            fragment(COUNTERS, "next(counts[1]) + atomicCounterAdd(counts[0], 2u)"),
            &["%counts Binding 1", "%counts Offset 8", "OpAtomicIDecrement", "OpISub", "AtomicStorageOps"],
        ),
        (fragment(blocks, "late[1] + early"), &["ArrayStride 4", "BufferBlock", "%B 1 Offset 0"]),
        (fragment(corner, "gl_FragCoord"), &["OriginUpperLeft", "PixelCenterInteger"]),
        (shader(Stage::Compute, SIZED), &["%n SpecId 3", "SpecId 7", "OpSpecConstant _ 100"]),
        (
            shader(Stage::Vertex, RECTANGLE).with("assign_locations"),
            &["SampledRect", "BuiltIn VertexId", "BuiltIn InstanceId", "%b Location 1", "%map Binding 2"],
        ),
    ]
}

#[test]
fn each_sample_holds_what_opengl_reads() {
    for (case, pieces) in samples() {
        case.has(pieces).lacks(&["BaseInstance", "gl_FramebufferHeight"]);
    }
}

#[test]
fn what_the_extension_removes_is_an_error() {
    for (case, words) in [
        (fragment("uniform float k;", "k"), "needs `layout(location = N)`"),
        (fragment("in float k;", "k"), "needs `layout(location = N)`"),
        (fragment("uniform U { float k; };", "k"), "needs `layout(binding = N)`"),
        (fragment("layout(shared, binding = 0) uniform U { float k; };", "k"), "no layout `shared`"),
        (fragment("", "gl_DepthRange.far"), "no `gl_DepthRange`"),
        (fragment("", "noise1(gl_FragCoord.x)"), "no `noise1`"),
        (
            fragment("subroutine float F(); subroutine uniform F f; subroutine(F) float g() { return 1.0; }", "f()"),
            "no subroutines",
        ),
        (fragment("layout(set = 1, binding = 0) uniform sampler2D s;", "0"), "set"),
        (Case::whole(Stage::Vertex, "#version 150\nvoid main() {}").under(Spec::Gl).to("spirv-opengl"), "GLSL 3.30"),
    ] {
        let errors = case.errors().unwrap_or_default();
        assert!(errors.contains(words), "{}\n{errors}", case.source());
    }
}

#[test]
fn a_sampler_in_a_structure_is_refused() {
    fragment("struct S { sampler2D map; }; uniform S s;", "texture(s.map, vec2(0))")
        .is_refused(Code::TargetLacksFeature, "a sampler in a structure");
}

#[test]
fn assigned_numbers_make_way_for_written_ones_and_agree_between_stages() {
    let shared = "layout(location = 1) uniform float a; uniform vec4 b[2]; uniform sampler2D maps[2], last;";
    let vertex = shader(Stage::Vertex, "uniform vec4 b[2]; void main() { gl_Position = b[1]; }");
    let fragment = fragment(shared, "a * b[0] + texture(maps[1], vec2(0)) + texture(last, vec2(0))");
    let [vertex, fragment] = [vertex, fragment].map(|case| case.with("assign_locations assign_bindings"));
    let [vertex, fragment] = program([&vertex, &fragment]);
    vertex.has(&["%b Location 2"]);
    fragment.has(&["%a Location 1", "%b Location 2", "%maps Binding 0", "%last Binding 2"]);
}
