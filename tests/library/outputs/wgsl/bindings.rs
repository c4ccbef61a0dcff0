//! What a translation says to bind, and how stages agree.

use super::{compute, fragment, running, vertex};
use crate::outputs::case::{Case, linked, program};
use chamfer::bindings::Binding;
use chamfer::{Code, Slot, Translation};

fn lines(translation: &Translation) -> Vec<String> {
    let line = |binding: &Binding| match binding {
        Binding::Attribute(it) | Binding::Output(it) => format!("{} {:?} at {}", it.name, it.ty, it.location),
        Binding::UniformBuffer(it) | Binding::StorageBuffer(it) => {
            let members: Vec<_> =
                it.members.iter().map(|member| format!("{}@{}", member.name, member.offset)).collect();
            format!("{}:{} {} of {}: {}", it.group, it.binding, it.name, it.size, members.join(" "))
        }
        Binding::Texture(it) | Binding::Image(it) => format!("{}:{} {}", it.group, it.binding, it.name),
        Binding::Sampler(it) => format!("{}:{} sampler of {}", it.group, it.binding, it.name),
        other => format!("{other:?}"),
    };
    translation.bindings().iter().map(line).collect()
}

fn listed(case: &Case) -> Vec<String> {
    lines(&case.translate().unwrap())
}

#[test]
fn linked_stages_share_numbers_and_the_loose_uniforms() {
    let first = vertex(
        "in mat2 turn; in vec2 at; uniform mat4 view; uniform sampler2D height;
        void main() { gl_Position = view * texture(height, turn * at); }",
    );
    let second = fragment(
        "uniform sampler2D spare, map, height; uniform vec4 tint; uniform float unused;
        void main() { color = tint * texture(map, vec2(0)) + texture(height, vec2(0)); }",
    );
    let stages = linked(&[&first, &second], |compiler, program| compiler.translate_program(program).unwrap());
    let (block, height) = ("0:0 gl_DefaultUniformBlock of 80: view@0 tint@64", ["0:1 height", "0:2 sampler of height"]);
    assert_eq!(lines(&stages[0]), ["turn mat2 at 0", "at vec2 at 2", block, height[0], height[1]]);
    assert_eq!(lines(&stages[1]), ["color vec4 at 0", block, height[0], height[1], "0:3 map", "0:4 sampler of map"]);
    assert!(stages[1].text().unwrap().contains("@size(64) padding: u32,\n    tint: vec4f,"));
}

#[test]
fn elements_have_opengls_names() {
    let globals =
        "struct Light { sampler2D maps[2]; }; uniform Light lights[2]; uniform Camera { vec4 eye; } cameras[3];";
    assert_eq!(
        listed(&running(globals, "color = texelFetch(lights[1].maps[0], ivec2(0), 0) + cameras[2].eye;"))[1..],
        ["0:0 Camera[2] of 16: Camera.eye@0", "0:1 lights[1].maps[0]"]
    );
}

#[test]
fn the_caller_outranks_the_source_whose_numbers_stay_where_they_are_free() {
    let globals = "layout(binding = 2) uniform sampler2D map; layout(binding = 2) uniform Camera { vec4 eye; }; uniform sampler2D sky;";
    let case = running(globals, "color = texture(map, eye.xy) + texture(sky, eye.zw);");
    let chosen = case.changed(|config| config.vulkan.slots = [("sky".to_owned(), Slot { set: 1, binding: 5 })].into());
    assert_eq!(
        listed(&chosen)[1..],
        ["0:0 Camera of 16: eye@0", "0:2 map", "0:3 sampler of map", "1:5 sky", "1:6 sampler of sky"]
    );
    chosen
        .changed(|config| config.vulkan.slots.extend([("map".to_owned(), Slot { set: 1, binding: 5 })]))
        .is_refused(Code::ChoiceClash, "`sky`");
}

#[test]
fn a_compute_shader_lists_its_counters_and_its_size() {
    let case = compute(
        "layout(binding = 0, offset = 8) uniform atomic_uint hits; void main() { atomicCounterIncrement(hits); }",
    );
    assert_eq!(listed(&case), ["0:0 gl_AtomicCounterBlock_0 of 12: hits@8", "Workgroup { size: [4, 1, 1] }"]);
}

#[test]
fn both_stages_declare_the_same_ports() {
    let declarations = "struct S { mat2 m; int i; }; flat QUALIFIER S s; centroid QUALIFIER float f[2];";
    let first = vertex(&format!(
        "{} void main() {{ s.i = 1; f[1] = 1.0; }}",
        declarations.replace("QUALIFIER", "out").replace("centroid", "")
    ));
    let second = fragment(&format!(
        "{} void main() {{ color = vec4(s.i, f[1], 0, 0); }}",
        declarations.replace("QUALIFIER", "in")
    ));
    for stage in program([&first, &second]) {
        stage.has(&[
            "@location(1) @interpolate(flat) s_m_1: vec2f, @location(2) @interpolate(flat) s_i: i32,",
            "@location(4) @interpolate(perspective, centroid) f_1: f32,",
        ]);
    }
}

#[test]
fn many_varyings_share_locations() {
    let first = vertex("out vec2 pairs[8], more[8]; void main() { more[0] = vec2(1); }");
    let [first, second] =
        program([&first, &fragment("in vec2 pairs[8], more[8]; void main() { color = vec4(pairs[7], more[0]); }")]);
    first.has(&["@location(7) pairs_7: vec4f,", "output.pairs_0.z = more[0].x;"]);
    second.has(&["pairs[7] = input.pairs_7.xy;", "more[0] = input.pairs_0.zw;"]);
}

#[test]
fn a_fragment_shader_gets_clip_distances_as_varyings() {
    let first = vertex("void main() { gl_ClipDistance[1] = 1.0; }").enabling("EXT_clip_cull_distance");
    let second = fragment("void main() { color = vec4(gl_ClipDistance[1]); }").enabling("EXT_clip_cull_distance");
    let [first, second] = program([&first, &second]);
    first.has(&[
        "enable clip_distances;",
        "@location(0) gl_ClipDistance_0: vec2f,",
        "@builtin(clip_distances) gl_ClipDistance: array<f32, 2>,",
    ]);
    second.has(&["gl_ClipDistance[1] = input.gl_ClipDistance_0.y;"]);
}

#[test]
fn what_wgsl_does_not_tell_is_asked_of_the_caller() {
    let case = vertex("void main() { gl_Position = vec4(gl_InstanceID, gl_VertexID, gl_DepthRange.far, 1); }");
    assert!(listed(&case)[0].ends_with("gl_DepthRange.diff@8 gl_BaseInstance@16"), "{:?}", listed(&case));
    case.has(&["f32(i32(gl_InstanceID) - uniforms.gl_BaseInstance)"]);
}
