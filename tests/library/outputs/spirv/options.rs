//! The options of SPIR-V. A test with an option's name shows that option.

use super::{compute, fragment, vertex};
use crate::outputs::case::Case;
use chamfer::{Code, Stage};

fn placing() -> Case {
    vertex(300, "in vec4 at; void main() { gl_Position = at; }")
}

#[test]
fn remap_depth() {
    placing().rewrites("remap_depth", "OpEntryPoint Vertex %main", "OpFAdd _ _ _; _ = OpFMul _ _ 0.5;");
}

#[cfg(feature = "vulkan-in")]
#[test]
fn harden_vulkan() {
    let declarations = "layout(constant_id = 0) const int n = 4; const int part = 8 / n; float row[n];";
    let case = super::vulkan::fragment("", declarations, "row[i] + part");
    case.lacks(&["Clamp"]).with("harden_vulkan").has(&["Clamp", "%part = OpSpecConstantOp"]);
}

#[cfg(feature = "vulkan-in")]
fn hardened(stage: Stage, extensions: &str, body: &str) -> Case {
    let case = super::vulkan::shader(stage, extensions, body).with("harden_vulkan");
    case.changed(|config| config.target = chamfer::Target::Spirv(chamfer::VulkanVersion::V1_3))
}

#[cfg(feature = "vulkan-in")]
#[test]
fn hardening_zeroes_a_mesh_once_it_has_a_size() {
    let mesh = "layout(triangles, max_vertices = 3, max_primitives = 1) out; shared uint count;
        layout(location = 0) perprimitiveEXT out vec4 tint[]; void main() { SetMeshOutputsEXT(count, 1); }";
    let listing = hardened(Stage::Mesh, "EXT_mesh_shader", mesh).output().0;
    let (before, after) = listing.split_once("OpSetMeshOutputsEXT").unwrap();
    assert!(!before.lines().any(|line| line.contains("OpAccessChain") && line.contains("%tint")), "{listing}");
    assert_eq!(before.matches("UMin").count(), 2, "{listing}");
    assert!(after.contains("%tint") && after.contains("OpControlBarrier") && listing.contains("OpStore %count"));

    let task = "taskPayloadSharedEXT uint part; void main() { EmitMeshTasksEXT(part, 1, 1); }";
    hardened(Stage::Task, "EXT_mesh_shader", task).has(&["OpStore %part"]);
}

#[cfg(feature = "vulkan-in")]
#[test]
fn hardening_clamps_to_lengths_that_only_a_pipeline_knows() {
    let sized = "layout(constant_id = 0) const int n = 4; shared int row[n]; void main() { row[3] = 1; }";
    hardened(Stage::Compute, "", sized).has(&["SClamp"]);
    let matrix = "void main() { coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> m; m[9] = 1.0; }";
    let case = hardened(Stage::Compute, "KHR_cooperative_matrix KHR_memory_scope_semantics", matrix);
    case.has(&["OpCooperativeMatrixLengthKHR", "SClamp"]);

    let buffers = "layout(binding = 0) buffer B { int all[]; } many[]; shared int i;
        void main() { i = many[nonuniformEXT(i)].all[i]; }";
    let case = hardened(Stage::Compute, "EXT_nonuniform_qualifier", buffers);
    let marks = |case: &Case| case.output().count("NonUniform");
    assert!(marks(&case) > marks(&case.without("harden_vulkan")));
}

#[cfg(feature = "vulkan-in")]
#[test]
fn a_narrow_number_that_is_only_converted_needs_its_arithmetic() {
    let converted = |value| super::vulkan::fragment("EXT_shader_explicit_arithmetic_types", "", value);
    converted("float(float16_t(at.x))").has(&["OpCapability Float16"]);
    converted("int(int16_t(i))").has(&["OpCapability Int16"]).lacks(&["OpCapability Float16"]);
}

#[cfg(feature = "vulkan-in")]
#[test]
fn a_module_asks_for_what_it_uses_and_no_more() {
    use super::vulkan::{fragment, shader};
    let bytes = "layout(buffer_reference) buffer R { uint8_t b; uint sum; }; layout(push_constant) uniform P { R r; };
        void main() { r.sum = uint(r.b); }";
    shader(Stage::Compute, "EXT_buffer_reference EXT_shader_8bit_storage", bytes).lacks(&["OpCapability Int8"]);
    let half = "layout(location = 7) in float16_t fade;";
    let case = fragment("EXT_shader_explicit_arithmetic_types", half, "interpolateAtCentroid(fade)");
    case.has(&["SPV_AMD_gpu_shader_half_float"]);
    let scenes = "layout(binding = 0) uniform accelerationStructureEXT scenes[]; shared int i;
        void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scenes[nonuniformEXT(i)], 0, 1, vec3(0), 0, vec3(1), 1); }";
    hardened(Stage::Compute, "EXT_ray_query EXT_nonuniform_qualifier", scenes).lacks(&["SampledImageArray"]);
}

#[cfg(feature = "vulkan-in")]
#[test]
fn hardening_zeroes_what_has_no_constant_zero() {
    let hardened = |extensions: &str, body: &str| hardened(Stage::Compute, extensions, body);
    let references = "layout(buffer_reference) buffer Node { int value; }; struct Pair { Node a, b; }; Pair pair;
        void main() { Node node; node.value = pair.a.value; }";
    hardened("EXT_buffer_reference", references).has(&["OpBitcast", "OpStore %node"]);

    let matrix = "void main() { coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> m; -m; }";
    hardened("KHR_cooperative_matrix KHR_memory_scope_semantics", matrix).has(&["OpStore %m"]);

    let sized = "layout(constant_id = 0) const int n = 2; void main() { float row[n]; row[0]++; }";
    hardened("", sized).has(&["OpSLessThan _ _ %n"]);

    // A smaller group than the default would leave elements out.
    let group = "layout(local_size_x = 8, local_size_x_id = 0) in; shared int all[16]; void main() { all[0]++; }";
    hardened("", group).has(&["OpIEqual"]);
}

#[cfg(feature = "vulkan-in")]
#[test]
fn assign_bindings() {
    let case = super::vulkan::fragment(
        "",
        "layout(binding = 0) uniform sampler2D a; layout(set = 1) uniform sampler2D b;",
        "texture(a, at) + texture(b, at)",
    );
    assert!(case.errors().unwrap().contains("binding"));
    case.with("assign_bindings").has(&["%a Binding 0;", "%b DescriptorSet 1;", "%b Binding 0;"]);
}

#[cfg(feature = "vulkan-in")]
#[test]
fn assign_locations() {
    let case = super::vulkan::fragment("", "in vec2 tint;", "tint, at");
    assert!(case.errors().unwrap().contains("location"));
    case.with("assign_locations").has(&["%at Location 3;", "%tint Location"]);
}

#[test]
fn flip_y() {
    placing().rewrites("flip_y", "OpStore %gl_Position", "OpCompositeExtract _ _ 1; _ = OpFNegate");
    let sloped = fragment(300, "in float x; void main() { color.x = dFdy(x); }");
    sloped.rewrites("flip_y", "OpDPdy", "OpDPdy _ _; _ = OpFNegate");
    let placed = fragment(300, "void main() { color = gl_FragCoord; }");
    placed.rewrites("flip_y", "OpDecorate %gl_FragCoord BuiltIn FragCoord", "\"gl_FramebufferHeight\"");
    let sampled = fragment(320, "void main() { color.xy = gl_SamplePosition; }");
    sampled.rewrites("flip_y", "BuiltIn SamplePosition", "OpFSub _ 1 _;");
}

#[test]
fn a_points_rows_are_mirrored_only_without_the_flip() {
    let point = fragment(300, "void main() { color.xy = gl_PointCoord; }");
    point.has(&["OpFSub _ 1 _;"]).with("flip_y").lacks(&["OpFSub"]);
}

#[test]
fn flip_y_by_constant() {
    let case = placing().changed(|config| config.vulkan.flip_constant_id = 7);
    case.rewrites("flip_y_by_constant", "OpStore %gl_Position", "OpDecorate %gl_FlipY SpecId 7;");
    case.with("flip_y_by_constant")
        .has(&["OpSpecConstantFalse", "OpSelect"])
        .with("flip_y")
        .has(&["OpSpecConstantTrue"]);
}

#[test]
fn keep_orientation() {
    let point = fragment(300, "void main() { color.xy = gl_PointCoord; }");
    point.has(&["OpFSub _ 1 _;"]).with("keep_orientation").lacks(&["OpFSub"]);
    let patch = Case::new(Stage::TessEvaluation, 320, "layout(quads, cw) in; void main() {}").to("spirv");
    patch.rewrites("keep_orientation", "VertexOrderCcw", "VertexOrderCw");
}

#[test]
fn subtract_base_instance() {
    vertex(300, "void main() { gl_PointSize = float(gl_InstanceID); }")
        .rewrites("subtract_base_instance", "OpDecorate %gl_InstanceID BuiltIn InstanceIndex", "OpISub")
        .has(&["BuiltIn BaseInstance", "OpCapability DrawParameters", "SPV_KHR_shader_draw_parameters"])
        .to("vulkan1.1")
        .lacks(&["OpExtension"]);
}

#[test]
fn debug_info() {
    let case = vertex(300, "void main() {\nfloat size = 2.0;\ngl_PointSize = size; }");
    case.rewrites("debug_info", "OpStore %gl_PointSize 2;", "OpLine _ 3 0; OpStore %size 2; OpLine _ 4 0;");
    case.with("debug_info").has(&["float size = 2.0;"]);
}

#[test]
fn a_long_source_is_continued_between_characters() {
    let case = vertex(300, &format!("// {}\nvoid main() {{}}", "é".repeat(70_000)));
    assert_eq!(case.with("debug_info").output().count("OpSourceContinued"), 2);
}

#[test]
fn strip_names() {
    let case = vertex(300, "uniform float size; void main() { gl_PointSize = size; }");
    case.has(&["OpName", "OpMemberName"]).with("strip_names").lacks(&["OpName", "OpMemberName"]);
}

#[test]
fn spirv_1_4() {
    let version = |case: Case| case.translate().unwrap().spirv().unwrap()[1];
    assert_eq!(version(placing().to("vulkan1.1")), 0x0001_0300);
    assert_eq!(version(placing().to("vulkan1.1").with("spirv_1_4")), 0x0001_0400);
    assert_eq!(version(placing().with("spirv_1_4")), 0x0001_0000);
}

#[test]
fn discard_demotes() {
    let case = fragment(310, "void main() { if (gl_HelperInvocation) discard; }");
    case.rewrites("discard_demotes", "OpKill", "OpDemoteToHelperInvocation");
    case.with("discard_demotes").has(&["SPV_EXT_demote_to_helper_invocation", "%gl_HelperInvocation Volatile"]);
}

fn mixing() -> Case {
    fragment(
        300,
        "in mediump float low; in float high; in float pick; void main() { color.x = pick > 0.0 ? low : high; }",
    )
}

#[test]
fn ignore_precision() {
    mixing().has(&["%low RelaxedPrecision"]).with("ignore_precision").lacks(&["RelaxedPrecision"]);
}

#[test]
fn relax_high_precision() {
    mixing().rewrites("relax_high_precision", "%low RelaxedPrecision", "%high RelaxedPrecision");
    placing().ignores("relax_high_precision");
}

#[test]
fn quantize_relaxed_floats() {
    mixing().rewrites("quantize_relaxed_floats", "OpLoad _ %low;", "OpLoad _ %low; _ = OpQuantizeToF16");
}

#[test]
fn avoid_mixed_precision_select() {
    mixing().rewrites("avoid_mixed_precision_select", "OpSelect ", "OpPhi");
    let mixed =
        fragment(300, "in mediump float low; in float high; void main() { color.x = mix(low, high, low > 0.0); }");
    mixed.rewrites("avoid_mixed_precision_select", "OpSelect ", "OpCopyObject");
}

#[test]
fn half_float_uniforms() {
    let case = fragment(300, "uniform lowp vec4 tint; void main() { color = tint; }");
    case.rewrites("half_float_uniforms", "0 RelaxedPrecision", "OpTypeFloat 16");
    case.with("half_float_uniforms").has(&["OpFConvert", "SPV_KHR_16bit_storage"]);
}

#[test]
fn exact_self_division() {
    let case = vertex(300, "in float a, b; void main() { gl_PointSize = a / b; }");
    case.rewrites("exact_self_division", "OpFDiv", "OpFOrdEqual _ %a %b; _ = OpSelect _ _ 1 _;");
}

#[test]
fn wrap_switch_in_if_true() {
    let case = vertex(300, "in int i; void main() { switch (i) { case 1: gl_PointSize = 1.0; } }");
    case.rewrites("wrap_switch_in_if_true", "OpSwitch", "OpBranchConditional _ _ _; _ = OpLabel; _ = OpLoad _ %i;");
}

#[test]
fn aliased_unless_restrict() {
    compute("buffer A { int x; } a; restrict buffer B { int x; } b; void main() { a.x = b.x; }")
        .rewrites("aliased_unless_restrict", "%b Restrict", "%a Aliased")
        .with("aliased_unless_restrict")
        .lacks(&["%b Aliased"]);
}

#[test]
fn r32f_as_r32ui() {
    let body = "layout(r32f) uniform highp image2D heights; void main() {
        imageStore(heights, ivec2(0), imageLoad(heights, ivec2(1)) + imageAtomicExchange(heights, ivec2(2), 1.0)); }";
    let case = compute(body).enabling("OES_shader_image_atomic");
    case.rewrites("r32f_as_r32ui", "R32f", "R32ui");
    assert_eq!(case.with("r32f_as_r32ui").output().count("OpBitcast"), 3);
}

#[test]
fn emulated_draw_parameters_are_loose_uniforms() {
    let case = vertex(300, "void main() { gl_PointSize = float(gl_DrawID + gl_BaseInstance + gl_InstanceID); }");
    let case = case.enabling("ANGLE_multi_draw ANGLE_base_vertex_base_instance_shader_builtin");
    case.rewrites("emulate_draw_id", "BuiltIn DrawIndex", "%gl_DefaultUniformBlock 0 \"angle_DrawID\"");
    let emulated = case.with("emulate_draw_id emulate_base_vertex_base_instance");
    emulated.has(&["\"angle_BaseInstance\"", "BuiltIn BaseInstance"]).lacks(&["DrawIndex"]);
    let members = super::layout::of(&emulated).uniform_block().unwrap().members.clone();
    let members: Vec<_> = members.iter().map(|member| (member.name.as_str(), member.offset)).collect();
    assert_eq!(members, [("angle_DrawID", 0), ("angle_BaseInstance", 4)]);
}

#[test]
fn an_inactive_fragment_output_can_be_removed() {
    let case = fragment(300, "out vec4 spare; void main() {}").safe();
    case.has(&["%spare"]).with("remove_inactive_variables").lacks(&["%spare"]);
}

#[test]
fn an_emulation_that_only_text_has_is_refused_where_it_would_apply() {
    let plane = "layout(binding = 0, r32f) uniform highp pixelLocalANGLE plane; void main() {}";
    let clipped = vertex(300, "void main() { gl_ClipDistance[0] = 1.0; }");
    for (option, case) in [
        ("instanced_multiview", placing().enabling("OVR_multiview2")),
        ("emulate_clip_distance_state", clipped.enabling("EXT_clip_cull_distance")),
        ("emulate_clip_origin", placing()),
        ("pixel_local_storage=packed_images", fragment(300, plane).enabling("ANGLE_shader_pixel_local_storage")),
    ] {
        case.with(option).is_refused(Code::OptionUnavailable, option.split('=').next().unwrap());
        mixing().ignores(option);
    }
}

#[test]
fn the_caller_may_name_the_entry_point_and_the_version() {
    let named = |name: &str| placing().changed(|config| config.vulkan.entry_point = Some(name.to_owned()));
    named("start").has(&["OpEntryPoint Vertex %main \"start\""]);
    named("a\0b").is_refused(Code::OptionUnavailable, "zero byte");
    let versioned = |minor| placing().changed(|config| config.vulkan.spirv_minor = Some(minor));
    assert_eq!(versioned(2).translate().unwrap().spirv().unwrap()[1], 0x0001_0200);
    versioned(7).is_refused(Code::OptionUnavailable, "1.7");
}
