//! Vulkan GLSL as the source of a text for OpenGL, and as the output.

use super::case::{Case, compute, fragment, linked, program, vertex};
use chamfer::{Code, Spec, Stage};

fn vulkan(stage: Stage, body: &str) -> Case {
    let case = Case::whole(stage, &format!("#version 450\n{body}")).under(Spec::Vulkan);
    case.with("keep_names").without("init_locals init_outputs init_position")
}

fn shading(globals: &str, color: &str) -> Case {
    vulkan(
        Stage::Fragment,
        &format!("{globals}\nlayout(location = 0) out vec4 color; void main() {{ color = {color}; }}"),
    )
}

/// The output has the pieces, and is valid in its own language.
#[track_caller]
fn becomes(case: &Case, target: &str, pieces: &[&str]) {
    let spec = match target {
        "essl300" => Spec::WebGl2,
        "essl" => Spec::Gles32,
        "vulkan" => Spec::Vulkan,
        _ => Spec::Gl,
    };
    case.to(target).has(pieces).fed_back().under(spec).is_valid();
    case.to(target).safe().without("keep_names").fed_back().under(spec).is_valid();
}

#[test]
fn each_pair_of_a_texture_and_a_sampler_is_one_sampler() {
    let case = shading(
        "layout(binding = 0) uniform texture2D maps[2]; layout(binding = 1) uniform sampler near, far[2];
         vec4 read(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(0)); }",
        "read(maps[1], near) + read(maps[0], far[1])",
    );
    becomes(&case, "essl300", &["sampler2D maps_near[2];", "texture(maps_near[1], ", "texture(maps_far_1[0], "]);
    becomes(&case, "glsl", &["#version 450", "uniform sampler2D maps_near[2];"]);
    let alone = "#extension GL_EXT_samplerless_texture_functions : require\nlayout(binding = 0) uniform texture2D t;";
    becomes(&shading(alone, "texelFetch(t, ivec2(0), 0)"), "essl300", &["uniform highp sampler2D t;"]);
}

#[test]
fn a_pair_that_has_no_name_is_refused() {
    let globals = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s[2]; layout(location = 0) flat in int i;";
    let chosen = shading(globals, "texture(sampler2D(t, s[i]), vec2(0))");
    chosen.to("glsl").is_refused(Code::TargetLacksFeature, "no sampler for this");
    let rivals = [
        "layout(location = 1) in float t_s_0;",
        "layout(binding = 2) uniform B { float t_s_0; };",
        "struct t_s_0 { float a; };",
    ];
    for rival in rivals {
        let taken = shading(&format!("{globals} {rival}"), "texture(sampler2D(t, s[0]), vec2(0))");
        taken.to("glsl").is_refused(Code::TargetLacksFeature, "no sampler for this");
    }
}

#[test]
fn what_is_the_shaders_own_gives_its_name_up_to_a_pair() {
    let globals = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;";
    let hiding = format!("{globals} vec4 at(vec2 t_s) {{ return texture(sampler2D(t, s), t_s); }}");
    becomes(&shading(&hiding, "at(vec2(0))"), "essl300", &["texture(t_s, t_s_frag)"]);
    let clashing = format!("{globals} vec2 t_s() {{ return gl_FragCoord.xy; }}");
    becomes(&shading(&clashing, "texture(sampler2D(t, s), t_s())"), "essl300", &["texture(t_s, t_s_frag())"]);
}

#[test]
fn an_index_that_is_out_of_range_for_the_default_of_a_constant_is_clamped() {
    let globals = "layout(constant_id = 0) const int n = 2; float list[n + n - 2]; vec2 pair;";
    let case = shading(globals, "vec4(n > 6 ? list[6] : 0.0, list[n - 3], pair[n], 1.0)");
    becomes(&case, "essl300", &["list[1u]", "list[0u]", "pair[1u]"]);
}

#[test]
fn the_depth_that_is_written_after_early_tests_is_dropped_for_essl() {
    let body = "layout(early_fragment_tests) in; layout(depth_less) out float gl_FragDepth;
        void main() { gl_FragDepth = 0.5; }";
    becomes(&vulkan(Stage::Fragment, body), "essl", &["ignored_depth = 0.5;"]);
}

#[test]
fn a_subpass_input_is_a_texture_that_is_read_at_the_fragment() {
    let case =
        shading("layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;", "subpassLoad(albedo)");
    becomes(&case, "essl300", &["texelFetch(albedo, ivec2(gl_FragCoord), 0)"]);
}

#[test]
fn push_constants_are_uniforms() {
    let named = shading("layout(push_constant) uniform Push { layout(offset = 16) vec4 tint; } push;", "push.tint");
    becomes(&named, "essl300", &["struct Push { highp vec4 tint; };", "uniform Push push;"]);
    becomes(&shading("layout(push_constant) uniform Push { vec4 tint; };", "tint"), "glsl330", &["uniform vec4 tint;"]);
}

/// The fragment shader has the pieces, and OpenGL links it to the vertex shader.
#[track_caller]
fn links_with(globals: &str, position: &str, second: &Case, pieces: &[&str]) {
    let first = vulkan(Stage::Vertex, &format!("{globals}\nvoid main() {{ gl_Position = {position}; }}"));
    for (target, spec) in [("essl300", Spec::WebGl2), ("glsl", Spec::Gl)] {
        let [vertex, fragment] = program([&first.to(target), second]);
        vertex.lacks(&["_frag", "_vert"]);
        fragment.has(pieces);
        let vertex = Case::whole(Stage::Vertex, &vertex.0).under(spec);
        linked(&[&vertex, &Case::whole(Stage::Fragment, &fragment.0)], |_, _| ());
    }
}

#[test]
fn resources_of_one_name_get_distinct_names() {
    let (block, sampler) = ("layout(binding = 0) uniform U { vec4 p; } u;", "layout(binding = 0) uniform sampler2D t;");
    links_with(block, "u.p", &shading("layout(binding = 1) uniform U { vec4 p; } u;", "u.p"), &["uniform U_frag {"]);
    links_with(block, "u.p", &shading("layout(binding = 0) uniform U { vec2 c; } u;", "u.c.xyxy"), &["U_frag {"]);

    let lookup = "textureLod(t, vec2(0), 0)";
    let other = "layout(binding = 1) uniform sampler2D t;";
    links_with(sampler, lookup, &shading(other, lookup), &["sampler2D t_frag;"]);
    links_with(sampler, lookup, &shading(&format!("{other} float t_frag;"), lookup), &["sampler2D t_frag2;"]);

    let pushed = shading("layout(push_constant) uniform PC { layout(offset = 16) vec4 c; } pc;", "pc.c");
    links_with("layout(push_constant) uniform PC { vec4 p; } pc;", "pc.p", &pushed, &["uniform PC pc_frag;"]);
    let bare = shading("layout(binding = 1) uniform V { vec4 p; };", "p");
    links_with("layout(binding = 0) uniform U { vec4 p; };", "p", &bare, &["uniform V {", "vec4 p_frag;"]);
}

#[test]
fn pairs_of_one_name_get_distinct_names() {
    let apart = |texture: &str, sampler: &str| {
        format!("layout(binding = 0) uniform texture2D {texture}; layout(binding = 1) uniform sampler {sampler};")
    };
    let lookup = |texture: &str, sampler: &str| format!("textureLod(sampler2D({texture}, {sampler}), vec2(0), 0)");
    let (first, position) = (apart("a_b", "c"), lookup("a_b", "c"));
    links_with(&first, &position, &shading(&first, &position), &["sampler2D a_b_c;"]);
    links_with(&first, &position, &shading(&apart("a", "b_c"), &lookup("a", "b_c")), &["sampler2D a_b_c_frag;"]);
    let compared = shading(&first, "vec4(texture(sampler2DShadow(a_b, c), vec3(0)))");
    links_with(&first, &position, &compared, &["sampler2DShadow a_b_c_frag;"]);
    let whole = "layout(binding = 2) uniform sampler2D a_b_c;";
    links_with(whole, "textureLod(a_b_c, vec2(0), 0)", &shading(&first, &position), &["sampler2D a_b_c_frag;"]);
}

#[test]
fn varyings_that_only_vulkan_would_match_are_made_alike() {
    let block = "layout(location = 0) out Written { vec2 at; float fade; } given;";
    let read = |input: &str, value: &str| shading(&format!("layout(location = 0) {input};"), value);
    links_with("layout(location = 0) out vec3 at;", "vec4(at, 1)", &read("in vec2 at", "at.xyxy"), &["vec3 "]);
    links_with("layout(location = 0) out vec3 at;", "vec4(at, 1)", &read("flat in float at", "vec4(at)"), &[".x"]);
    links_with("layout(location = 0) out vec3 at;", "vec4(at, 1)", &read("flat in int idle", "vec4(1)"), &[]);
    links_with(block, "given.at.xyxy", &read("in vec2 at", "at.xyxy"), &[]);
    links_with(block, "given.at.xyxy", &read("in Written { vec2 place; } taken", "taken.place.xyxy"), &[]);

    let first = vulkan(Stage::Vertex, &format!("{block} void main() {{}}")).to("glsl");
    let arrayed = "layout(points) in; layout(points, max_vertices = 1) out;
        layout(location = 0) in Read { vec2 place; } taken[]; void main() { gl_Position.xy = taken[0].place; }";
    let stages = [&first, &vulkan(Stage::Geometry, arrayed), &shading("", "vec4(1)")];
    let error = linked(&stages, |compiler, program| compiler.translate_program(program).unwrap_err());
    assert!(error.to_string().contains("would not link"), "{error}");
}

#[test]
fn varyings_match_whatever_their_types_are_called() {
    let block = "layout(location = 0) out Written { vec2 at; } given;";
    let other = shading("layout(location = 0) in Read { vec2 at; } taken;", "taken.at.xyxy");
    let first = vulkan(Stage::Vertex, &format!("{block} void main() {{}}")).to("glsl");
    let [written, read] = program([&first, &other]);
    written.has(&["out Written_vert {"]);
    read.has(&["in Written_vert {"]);

    let first = vulkan(Stage::Vertex, "struct A { vec2 at; }; layout(location = 0) out A given; void main() {}");
    let other = shading("struct B { vec2 at; }; layout(location = 0) in B taken;", "taken.at.xyxy");
    let [_, read] = program([&first.to("glsl"), &other]);
    read.has(&["in B taken;"]);
}

#[test]
fn late_functions_get_stand_ins() {
    let mixed = shading("", "vec4(mix(ivec4(gl_FragCoord), ivec4(1), bvec4(gl_FrontFacing)))");
    for target in ["essl300", "glsl330"] {
        becomes(&mixed, target, &["is_b.w ? "]);
    }
    mixed.to("glsl450").lacks(&["is_b"]);
    becomes(&shading("", "vec4(packHalf2x16(gl_FragCoord.xy))"), "glsl330", &["floatBitsToUint"]);
}

#[test]
fn a_block_with_a_location_is_dissolved_below_440() {
    let case = shading("layout(location = 2) in Read { vec2 at; vec2 size; } taken;", "vec4(taken.at, taken.size)");
    becomes(&case, "glsl450", &["in Read {"]);
    becomes(&case, "glsl410", &["layout(location = 3) in vec2"]);
    case.under(Spec::Gl).to("glsl410").is_refused(Code::TargetLacksFeature, "a location on an `in` or `out` block");
}

#[test]
fn a_resource_that_stages_share_keeps_its_name() {
    let second = shading("struct S { vec4 p; }; layout(set = 0, binding = 0) uniform U { S s[2]; } b;", "b.s[1].p");
    let first = "struct T { int i; }; struct S { vec4 p; }; layout(binding = 0) uniform U { S s[2]; } a;";
    links_with(first, "a.s[0].p", &second, &["uniform U {"]);
}

#[test]
fn blocks_as_uniforms() {
    let block = shading("layout(binding = 0) uniform Look { vec4 tint; } look;", "look.tint").to("essl300");
    block.rewrites("blocks_as_uniforms", "layout(std140) uniform Look {", "uniform Look look;");
}

#[test]
fn a_specialization_constant_has_its_default() {
    let case = shading(
        "layout(constant_id = 3) const int count = 4; const int twice = count * 2; float a[twice]; layout(location = 0) flat in int i;",
        "vec4(a[i])",
    );
    becomes(&case, "essl300", &["const highp int count = 4;", "highp float a[8];"]);
    case.to("essl300").safe().has(&["0, 7)]"]);
    becomes(&case, "vulkan", &["layout(constant_id = 3) const int count = 4;", "float a[twice];"]);
}

#[test]
fn varyings_are_named_after_their_locations_in_essl_300() {
    let first = vulkan(
        Stage::Vertex,
        "layout(location = 1) out Data { vec4 a; vec2 uv; }; void main() { uv = vec2(gl_VertexIndex, gl_InstanceIndex); }",
    );
    let second = shading("layout(location = 2) in vec2 other;", "other.xyxy");
    becomes(&first, "essl300", &["_0location2 = vec2(gl_VertexID, gl_InstanceID);"]);
    becomes(&second, "essl300", &["in highp vec2 _0location2;"]);
    becomes(&second, "glsl410", &["layout(location = 2) in vec2 other;"]);
}

#[test]
fn bindings_outside_the_first_set_are_left_to_the_program() {
    let globals = "layout(binding = 2) uniform sampler2D a; layout(set = 1, binding = 2) uniform sampler2D b;
        layout(set = 1, binding = 3) buffer Data { vec4 v; };";
    becomes(
        &shading(globals, "v"),
        "glsl",
        &["(binding = 2) uniform sampler2D a; uniform sampler2D b;", "binding = 3) buffer"],
    );
    let clashing = shading(&format!("{globals} layout(set = 2, binding = 3) buffer More {{ vec4 w; }};"), "v + w");
    clashing.to("glsl").is_refused(Code::TargetLacksFeature, "another set has the binding 3");
}

#[test]
fn offsets_that_go_without_saying_are_left_out() {
    let at = |offset| {
        shading(&format!("layout(binding = 0) uniform B {{ float x; layout(offset = {offset}) vec4 v; }};"), "v")
    };
    becomes(&at(16), "essl300", &["highp float x; highp vec4 v;"]);
    becomes(&at(32), "glsl", &["layout(offset = 32) vec4 v;"]);
    at(32).to("essl300").is_refused(Code::TargetLacksFeature, "an offset");
}

#[test]
fn widen_depth() {
    let case = vulkan(Stage::Vertex, "void main() { gl_Position = vec4(1); }").to("essl300");
    case.rewrites("widen_depth", "vec4(1.0); }", "gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;");
}

#[test]
fn mirror_y() {
    let case = vulkan(Stage::Vertex, "void main() { gl_Position = vec4(1); }").to("essl300");
    case.rewrites("mirror_y", "vec4(1.0); }", "gl_Position.y = gl_Position.y * -1.0;");
}

#[test]
fn essl_becomes_vulkan_glsl_with_the_numbers_of_its_spirv() {
    let first = vertex(
        100,
        "attribute vec4 at; uniform mat4 mvp; varying vec2 uv, spare; void main() { uv = spare = at.xy; gl_Position = mvp * at; }",
    );
    let second = fragment(
        100,
        "struct Look { sampler2D map; mediump vec4 tint; }; uniform Look look; varying vec2 uv;
         vec4 shade(Look it) { return texture2D(it.map, uv) * it.tint; }
         void main() { gl_FragColor = shade(look) * gl_DepthRange.far; }",
    );
    let outputs = program([&first.to("vulkan"), &second]);
    outputs[0].has(&[
        "#version 460",
        "layout(location = 0) out vec2 uv;",
        "layout(offset = 0) mat4 mvp;",
        "gl_Position.z = ",
    ]);
    outputs[1].has(&[
        "layout(location = 0) in vec2 uv;",
        "mediump vec4 tint;",
        "set = 0, binding = 1) uniform lowp sampler2D",
    ]);
    for (stage, output) in [Stage::Vertex, Stage::Fragment].into_iter().zip(outputs) {
        Case::whole(stage, &output.0).under(Spec::Vulkan).is_valid();
    }
}

#[test]
fn vulkan_glsl_keeps_what_it_says() {
    let case = shading(
        "#extension GL_EXT_nonuniform_qualifier : require
         layout(set = 2, binding = 5) uniform texture2D maps[]; layout(set = 1, binding = 0) uniform sampler s;
         layout(push_constant) uniform Push { int first; }; layout(location = 3) flat in int i;",
        "texture(sampler2D(maps[nonuniformEXT(first + i)], s), vec2(0))",
    );
    becomes(
        &case,
        "vulkan",
        &[
            "(set = 2, binding = 5) uniform texture2D maps[];",
            "push_constant) uniform Push",
            "maps[nonuniformEXT(first + i)]",
        ],
    );
    case.to("glsl").is_refused(Code::TargetLacksFeature, "without a size");
}

#[test]
fn the_work_group_size_stays_a_specialization_constant() {
    let body = "layout(local_size_x_id = 0) in; layout(constant_id = 0) const int size = 4;
        shared float a[gl_WorkGroupSize.x]; void main() { a[0] = size; }";
    becomes(&vulkan(Stage::Compute, body), "vulkan", &["local_size_x_id = 0", "gl_WorkGroupSize"]);
    becomes(&vulkan(Stage::Compute, body), "essl", &["float a[1];"]);
}

#[test]
fn an_instance_counts_from_the_base_that_the_shader_sees() {
    let body = "#extension GL_ARB_shader_draw_parameters : require
        void main() { gl_PointSize = gl_InstanceIndex - gl_BaseInstanceARB; }";
    becomes(&vulkan(Stage::Vertex, body), "essl300", &["(gl_InstanceID - 0)"]);
    becomes(&vulkan(Stage::Vertex, body), "glsl", &["gl_InstanceID + gl_BaseInstanceARB - gl_BaseInstanceARB"]);
}

#[test]
fn shared_memory_starts_at_zero_if_it_says_so() {
    let case = vulkan(
        Stage::Compute,
        "#extension GL_EXT_null_initializer : require\nshared float x = {}; void main() { x++; }",
    );
    becomes(&case, "glsl", &["shared float x;", "x = 0.0;"]);
    becomes(&case, "vulkan", &["shared float x = {};"]);
    case.to("glsl").without("init_shared").is_refused(Code::TargetLacksFeature, "`init_shared`");
}

#[test]
fn counters_are_fenced_as_the_buffer_that_holds_them() {
    let body = "layout(binding = 0) uniform atomic_uint hits; void main() { atomicCounterIncrement(hits); memoryBarrierAtomicCounter(); }";
    becomes(&compute(body), "vulkan", &["atomicAdd(", "memoryBarrierBuffer();"]);
}

#[test]
fn the_output_asks_for_just_the_extensions_that_it_needs() {
    let attached =
        shading("layout(input_attachment_index = 0, binding = 0) uniform subpassInput before;", "subpassLoad(before)");
    attached.to("vulkan").lacks(&["#extension"]);
    let stored = "#extension GL_EXT_shader_16bit_storage : require
        layout(local_size_x = 1) in; layout(binding = 0) buffer B { float16_t h; }; void main() { h = float16_t(0); }";
    becomes(&vulkan(Stage::Compute, stored), "vulkan", &["GL_EXT_shader_explicit_arithmetic_types_float16"]);
}
