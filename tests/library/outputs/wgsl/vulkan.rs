//! Vulkan GLSL as the source.

use crate::outputs::case::{Case, linked, program};
use chamfer::bindings::Binding;
use chamfer::{Code, Spec, Stage};

fn running(globals: &str, statements: &str) -> Case {
    let ports =
        "layout(location = 0) in vec4 v; layout(location = 1) flat in int n; layout(location = 0) out vec4 color;";
    let source = format!("#version 450\n{ports}\n{globals}\nvoid main() {{ {statements} }}");
    Case::whole(Stage::Fragment, &source).under(Spec::Vulkan).with("keep_names").to("wgsl")
}

const HANDLES: &str =
    "layout(set = 1, binding = 2) uniform texture2D t; layout(set = 1, binding = 5) uniform sampler s;";

#[test]
fn a_texture_and_a_sampler_stay_apart() {
    let globals = format!("{HANDLES} vec4 at(texture2D a, sampler b) {{ return texture(sampler2D(a, b), v.xy); }}");
    running(&globals, "color = at(t, s);").has(&[
        "@group(1) @binding(2) var t: texture_2d<f32>; @group(1) @binding(5) var s: sampler;",
        "fn at(a: texture_2d<f32>, b: sampler)",
        "textureSample(a, b, v.xy)",
    ]);
}

#[test]
fn a_comparison_gives_both_their_types() {
    let compares = "color.x = texture(sampler2DShadow(t, s), v.xyz);";
    running(HANDLES, compares).has(&["var t: texture_depth_2d;", "var s: sampler_comparison;"]);
    running(HANDLES, &format!("{compares} color += texture(sampler2D(t, s), v.xy);"))
        .is_refused(Code::TargetLacksFeature, "always compares, or never");
}

#[test]
fn a_sampler_is_picked_from_its_array() {
    let globals = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s[2];";
    running(globals, "color = texture(sampler2D(t, s[n]), v.xy);").has(&["textureSample(t, s_1, "]);
}

#[test]
fn push_constants_keep_their_offsets() {
    running("layout(push_constant) uniform Push { vec4 tint; };", "color = tint;").has(&["var<uniform> push: Push;"]);
    running("layout(push_constant) uniform Push { float weights[2]; };", "color.x = weights[1];")
        .has(&["weights: array<f32, 2>,", "var<storage, read> push: Push;"]);
}

#[test]
fn one_name_may_stand_for_two_resources() {
    let source = "#version 450\nlayout(binding = 0) uniform Data { vec4 at; }; void main() { gl_Position = at; }";
    let vertex = Case::whole(Stage::Vertex, source).under(Spec::Vulkan).with("keep_names").to("wgsl");
    let [first, second] =
        program([&vertex, &running("layout(binding = 1) uniform Data { vec4 tint; };", "color = tint;")]);
    first.has(&["@binding(0) var<uniform>"]);
    second.has(&["@binding(1) var<uniform>"]);
}

#[test]
fn override_constants() {
    let globals =
        "layout(constant_id = 3) const float GAIN = 2.0; layout(constant_id = 4) const int N = 2; float a[N + 1];";
    let case = running(globals, "color = v * GAIN + a[N];");
    case.has(&["array<f32, 3>", "const GAIN: f32 = 2.0;"]).lacks(&["override"]);
    case.with("override_constants").has(&["@id(3) override GAIN: f32 = 2.0;", "input.v * GAIN + a[2]"]);
}

fn placing(globals: &str, position: &str) -> Case {
    let ports = "layout(location = 0) out vec4 v; layout(location = 1) flat out int n;";
    let source = format!("#version 450\n{ports}\n{globals}\nvoid main() {{ gl_Position = {position}; }}");
    Case::whole(Stage::Vertex, &source).under(Spec::Vulkan).with("keep_names").to("wgsl")
}

#[test]
fn stages_share_resources_by_their_numbers() {
    let first = placing("layout(binding = 0) uniform U { vec4 p; } u;", "u.p");
    let namesake = running("layout(binding = 1) uniform U { vec4 c; } u;", "color = u.c;");
    let [vertex, fragment] = program([&first, &namesake]);
    vertex.has(&["@binding(0) var<uniform> u:"]);
    fragment.has(&["@binding(1) var<uniform> u:"]);

    let views = "layout(binding = 0) uniform V { vec4 c; } a; layout(binding = 0) uniform W { vec4 d; } b;";
    let [_, fragment] = program([&first, &running(views, "color = a.c + b.d;")]);
    fragment.has(&["@binding(0) var<uniform> a:", "@binding(1) var<uniform> b:"]);

    let first = placing("layout(binding = 0) uniform sampler2D t;", "textureLod(t, vec2(0), 0)");
    let namesake = running("layout(binding = 1) uniform sampler2D t;", "color = texture(t, v.xy);");
    let [vertex, fragment] = program([&first, &namesake]);
    vertex.has(&["@binding(0) var t:"]);
    fragment.has(&["@binding(1) var t:"]);
}

#[test]
fn shared_push_constants_list_the_members_of_all_stages() {
    let first = placing("layout(push_constant) uniform PC { vec4 p; } pc;", "pc.p");
    let second = running("layout(push_constant) uniform PC { layout(offset = 16) vec4 c; } pc;", "color = pc.c;");
    for translation in linked(&[&first, &second], |compiler, program| compiler.translate_program(program).unwrap()) {
        let buffer = translation.bindings().iter().find_map(|binding| match binding {
            Binding::UniformBuffer(buffer) => Some(buffer),
            _ => None,
        });
        let members: Vec<_> = buffer.unwrap().members.iter().map(|it| (it.name.as_str(), it.offset)).collect();
        assert_eq!(members, [("PC.p", 0), ("PC.c", 16)]);
    }
}

#[test]
fn a_buffer_that_both_stages_only_read_has_one_binding() {
    let stage = |stage, code: &str| {
        let source = format!("#version 450\nlayout(binding = 1) buffer Points {{ vec4 all[]; }};\n{code}");
        Case::whole(stage, &source).under(Spec::Vulkan).to("wgsl")
    };
    // Its attributes share a location, which a link must allow.
    let placing = "layout(location = 0) in vec2 low; layout(location = 0, component = 2) in vec2 high;
        void main() { gl_Position = all[0] + vec4(low, high); }";
    let shading = "layout(location = 0) out vec4 color; void main() { color = all[1]; }";
    for output in program([&stage(Stage::Vertex, placing), &stage(Stage::Fragment, shading)]) {
        output.has(&["@binding(1) var<storage, read>"]);
    }
}
