//! The options that change a verdict. Each test has the name of its option.

use super::case::{Case, fragment, vertex};
use chamfer::{Resource, Spec};

#[track_caller]
fn refuses(switch: &str, case: &Case, words: &str) {
    case.without(switch).is_valid();
    let log = case.with(switch).errors().expect("the switch refuses it");
    assert!(log.contains(words), "{log}");
}

#[test]
fn limit_expression_complexity() {
    let sum = vertex(100, &format!("uniform float x; void main() {{ gl_PointSize = x{}; }}", " + x".repeat(40)));
    let limited = sum.limited(Resource::MaxExpressionComplexity, 20);
    refuses("limit_expression_complexity", &limited, "MaxExpressionComplexity");
}

#[test]
fn limit_call_stack_depth() {
    let chain = vertex(100, "void a() {} void b() { a(); } void c() { b(); } void main() { c(); }");
    refuses("limit_call_stack_depth", &chain.limited(Resource::MaxCallStackDepth, 2), "MaxCallStackDepth");
}

#[test]
fn validate_loop_indexing() {
    refuses("validate_loop_indexing", &vertex(100, "uniform bool go; void main() { while (go) {} }"), "while");
}

#[test]
fn reject_large_variables() {
    let large = vertex(300, "void main() { vec4 list[20000]; gl_Position = list[7]; }").under(Spec::WebGl2);
    refuses("reject_large_variables", &large, "MaxPrivateVariableSizeInBytes");
}

#[test]
fn reject_undefined_behavior() {
    refuses("reject_undefined_behavior", &vertex(300, "void main() { while (true) {} }").under(Spec::WebGl2), "loop");
}

#[test]
fn disable_texture_rectangle() {
    let video = fragment(100, "uniform sampler2DRect video; void main() {}").enabling("ARB_texture_rectangle");
    refuses("disable_texture_rectangle", &video, "GL_ARB_texture_rectangle");
}

#[test]
fn allow_late_extension_disable() {
    let late = fragment(100, "#extension GL_EXT_frag_depth : disable\nvoid main() {}").under(Spec::WebGl);
    late.with("allow_late_extension_disable").is_valid();
    assert!(late.errors().is_some_and(|log| log.contains("#extension")));
}

#[test]
fn enforce_packing_restrictions() {
    let many = vertex(100, "uniform vec4 list[9]; void main() { gl_Position = list[0]; }");
    refuses("enforce_packing_restrictions", &many.limited(Resource::MaxVertexUniformVectors, 8), "too many uniforms");
}

#[test]
fn limit_uniform_blocks() {
    let blocks = vertex(300, "uniform Block { float x; } blocks[13]; void main() {}");
    refuses("limit_uniform_blocks", &blocks, "MaxVertexUniformBlocks");
}

#[test]
fn limit_output_varyings() {
    refuses("limit_output_varyings", &vertex(300, "out vec4 list[257]; void main() {}"), "1024");
}

#[test]
#[cfg(feature = "vulkan-in")]
fn a_stage_that_opengl_lacks_has_none_of_its_limits() {
    let source = "#version 460\n#extension GL_EXT_ray_tracing : require
        layout(binding = 0) uniform Block { float x; } blocks[99]; void main() {}";
    let case =
        super::case::Case::whole(chamfer::Stage::RayGeneration, source).under(chamfer::Spec::Vulkan).to("vulkan1.2");
    assert_eq!(case.with("limit_uniform_blocks limit_output_varyings enforce_packing_restrictions").errors(), None);
}
