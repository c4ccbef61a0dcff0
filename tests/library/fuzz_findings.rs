//! Inputs on which a target of `fuzz/` once broke a promise.

use crate::support::check_translations;
use chamfer::{Compiler, Spec, Stage};

#[test]
fn frag_data_that_is_passed_whole_keeps_its_extension() {
    let source = "#extension GL_EXT_draw_buffers : require
        void fill(out lowp vec4 all[gl_MaxDrawBuffers]) { all[1] = vec4(1); }
        void main() { fill(gl_FragData); }";
    let mut compiler = Compiler::new(Spec::Gles3);
    let shader = compiler.check(Stage::Fragment, source);
    assert_eq!(check_translations(&mut compiler, &shader), Ok(()));
}

#[test]
#[cfg(all(feature = "desktop-in", feature = "spirv"))]
fn a_shader_without_main_has_no_vulkan_layout() {
    let mut compiler = Compiler::new(Spec::Gl);
    let shader = compiler.check(Stage::Vertex, "#version 460\nvoid place() { gl_Position = vec4(1); }");
    let errors = compiler.vulkan_layout(&shader).unwrap_err();
    assert!(shader.is_valid() && errors[0].message.contains("no `void main()`"), "{errors:?}");
}

#[test]
#[cfg(feature = "desktop-in")]
fn a_work_around_leaves_doubles_alone() {
    let mut config = chamfer::Config::new(Spec::Gl);
    (config.target, config.options.emulate_isnan) = (chamfer::Target::Glsl, true);
    let source = "#version 400\nuniform dvec2 d; void main() { gl_Position.xy = vec2(isnan(d)); }";
    let code = Compiler::new(config).compile(Stage::Vertex, source).unwrap().into_text().unwrap();
    assert!(code.contains("(isnan(_ud))"), "{code}");
}
