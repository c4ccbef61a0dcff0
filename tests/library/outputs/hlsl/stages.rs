//! Geometry, hull and domain shaders.

use crate::outputs::case::{self, Case, program};
use chamfer::{Code, Stage};

fn stage(stage: Stage, body: &str) -> Case {
    Case::new(stage, 320, body).to("hlsl")
}

#[test]
fn a_function_that_emits_takes_the_stream() {
    let body = "layout(triangles) in; layout(line_strip, max_vertices = 2) out;
        void corner(int i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
        void main() { corner(0); corner(1); EndPrimitive(); }";
    stage(Stage::Geometry, body).has(&[
        "void corner(int i, inout LineStream<Output> stream) {",
        "stream.Append(vertex());",
        "corner(1, stream); stream.RestartStrip();",
        "[maxvertexcount(2)] void main(triangle Input input[3], inout LineStream<Output> stream) {",
    ]);
}

#[test]
fn a_hull_shader_takes_its_domain_from_the_next_stage_and_runs_by_phases() {
    let control = "layout(vertices = 4) out; out float own[]; patch out float sum;
        void main() { float x = float(gl_InvocationID); own[gl_InvocationID] = x; barrier(); sum = own[1] + x; }";
    let evaluation = "layout(quads, fractional_odd_spacing) in; patch in float sum;
        void main() { gl_Position = vec4(gl_TessCoord, sum); }";
    let [_, hull, domain, _] = program([
        &case::vertex(320, "void main() {}").to("hlsl"),
        &stage(Stage::TessControl, control),
        &stage(Stage::TessEvaluation, evaluation),
        &case::fragment(320, "void main() {}").to("hlsl"),
    ]);
    hull.has(&[
        r#"[domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(4)]"#,
        "phase(); saved[i] = x;",
        "x = saved[i_2]; phase_2();",
        "gl_TessLevelInner[2] : SV_InsideTessFactor;",
    ]);
    domain.has(&["#define PATCH_VERTICES 4", "const OutputPatch<Input, PATCH_VERTICES> input, Patch patch, float2"]);
}

#[test]
fn distances_lie_four_to_a_register() {
    case::vertex(310, "out float gl_ClipDistance[5]; void main() { gl_ClipDistance[4] = 1.0; }")
        .enabling("EXT_clip_cull_distance")
        .to("hlsl")
        .has(&["float4 gl_ClipDistance : SV_ClipDistance0; float gl_ClipDistance_2 : SV_ClipDistance1;"]);
}

#[test]
fn a_hull_shader_only_reads_buffers() {
    let control = |statement| {
        let body = format!("layout(vertices = 3) out; buffer Data {{ float sum; }}; void main() {{ {statement} }}");
        stage(Stage::TessControl, &body)
    };
    control("gl_TessLevelOuter[0] = sum;").has(&["data.Load(0)"]);
    control("sum += 1.0;").is_refused(Code::TargetLacksFeature, "tessellation control shader cannot write a buffer");
}
