//! Inputs, outputs and numbers.

use super::{compute, fragment, running, vertex};
use crate::outputs::case::{Case, program};
use chamfer::bindings::Binding;
use chamfer::{Code, Resource, Stage};

#[test]
fn stages_agree_on_varyings_and_number_their_own_resources() {
    let first = vertex(
        "in mat2 turn; uniform sampler2D height; flat out int id; centroid out vec2 uv; invariant gl_Position;
        void main() { uv = turn[1]; id = gl_VertexID; gl_Position = texture(height, uv); gl_PointSize = 2.0; }",
    );
    let second = fragment(
        "uniform sampler2D map; flat in int id; centroid in vec2 uv; void main() { color = texture(map, uv) * float(id); }",
    );
    let [first, second] = program([&first, &second]);
    first.has(&[
        "float2 turn_1 [[attribute(1)]];",
        "int id [[user(locn0)]];",
        "[[position, invariant]]",
        "[[point_size]]",
    ]);
    first.has(&["uint gl_VertexID [[vertex_id]]", "height [[texture(0)]]", "uv, level(0.0))"]);
    second.has(&["int id [[user(locn0), flat]];", "[[user(locn1), centroid_perspective]]", "map [[texture(0)]]"]);
}

#[test]
fn distances_are_copied_one_by_one() {
    vertex("void main() { gl_ClipDistance[1] = 1.0; }")
        .enabling("EXT_clip_cull_distance")
        .limited(Resource::MaxClipDistances, 8)
        .has(&["float gl_ClipDistance [[clip_distance]] [2];", "output.gl_ClipDistance[1] = gl_ClipDistance[1];"]);
}

#[test]
fn some_inputs_come_from_a_function() {
    running("", "color.xy = gl_SamplePosition; color.z = float(gl_HelperInvocation);").has(&[
        "[[sample_id]]",
        "= get_sample_position(gl_SampleID);",
        "= simd_is_helper_thread();",
    ]);
}

#[test]
fn depth_is_not_written_after_early_tests() {
    running("", "gl_FragDepth = v.x;").has(&["[[depth(any)]]"]);
    running("layout(early_fragment_tests) in;", "color = v;").has(&["[[early_fragment_tests]] fragment"]);
}

#[test]
fn an_input_that_is_interpolated_again_is_an_interpolant() {
    running("", "color = v + interpolateAtOffset(v, vec2(n));").has(&[
        "interpolant<float4, interpolation::perspective> v",
        "input.v.interpolate_at_center() + input.v.interpolate_at_offset(float2(float(input.n)) + 0.5)",
    ]);
    running("sample in float many[2];", "color.x = interpolateAtSample(many[n], m) + many[0];").has(&[
        "{input.many_0.interpolate_at_sample(at), input.many_1.interpolate_at_sample(at)}",
        "interpolateAtSample(input.m)[input.n]",
        "many[0] = input.many_0.interpolate_at_sample(gl_SampleID);",
    ]);
    running("flat in float same;", "color.x = interpolateAtCentroid(same);").lacks(&["interpola"]);
}

#[test]
fn the_flip_may_be_a_function_constant() {
    vertex("void main() { gl_Position = vec4(1); }").with("flip_y_by_constant").has(&["[[function_constant(0)]]"]);
}

#[test]
fn the_size_of_a_work_group_is_among_the_bindings() {
    assert_eq!(compute("void main() {}").translate().unwrap().bindings(), [Binding::Workgroup { size: [4, 1, 1] }]);
}

#[test]
fn what_metal_lacks_is_refused_by_name() {
    let is_refused = |case: Case, words| {
        case.is_refused(Code::TargetLacksFeature, words);
    };
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; void main() {}";
    is_refused(Case::new(Stage::Geometry, 320, geometry).to("msl"), "Metal output has no geometry shaders");
    is_refused(
        running("layout(r32i) uniform highp iimage2D i;", "imageAtomicAdd(i, ivec2(0), 1);"),
        "`imageAtomicAdd`",
    );
    let each = |piece: &str| (0..17).map(|number| piece.replace('#', &number.to_string())).collect::<String>();
    is_refused(running(&each("uniform sampler2D map#;"), &each("color += texture(map#, v.xy);")), "only 16 samplers");
    let ninth = fragment("layout(location = 8) out vec4 ninth; void main() { ninth = vec4(1); }");
    is_refused(ninth.limited(Resource::MaxDrawBuffers, 16), "only 8 color attachments");
}

#[test]
fn the_last_elements_of_a_long_array_share_a_sampler() {
    let lookups: String = (0..17).rev().map(|position| format!("color += texture(maps[{position}], v.xy);")).collect();
    let case = running("uniform sampler2D lone, maps[17];", &format!("{lookups} color += texture(lone, v.xy);"));
    case.has(&["maps_16.sample(maps_14_sampler, ", "lone.sample(lone_sampler, "]).lacks(&["maps_15_sampler"]);
    case.to("hlsl").has(&["maps_16.Sample(maps_14_sampler, "]).lacks(&["maps_15_sampler"]);
    case.to("wgsl").has(&["textureSample(maps_16, maps_16_sampler, "]);
    for target in ["msl", "hlsl"] {
        let translation = case.to(target).translate().unwrap();
        assert!(translation.warnings().iter().any(|warning| warning.code == Code::SamplerShared));
        let shared = translation.bindings().iter().filter_map(|binding| match binding {
            Binding::Sampler(it) if !it.shared_with.is_empty() => Some((&it.name[..], it.shared_with.join(" "))),
            _ => None,
        });
        assert_eq!(Vec::from_iter(shared), [("maps[14]", "maps[15] maps[16]".to_owned())]);
    }
}
