//! The rules across stages.

use super::{ids, lint, lint_in, only};
use chamfer::lint::{Device, Settings};
use chamfer::{Compiler, Diagnostic, Spec, Stage};

#[track_caller]
fn lint_pair(vertex: &str, fragment: &str, settings: &Settings) -> Vec<Diagnostic> {
    lint(&[(Stage::Vertex, vertex), (Stage::Fragment, fragment)], settings)
}

fn messages(found: &[Diagnostic]) -> Vec<&str> {
    found.iter().map(|diagnostic| &*diagnostic.message).collect()
}

#[test]
fn varyings_are_followed_by_component() {
    let vertex = "varying vec4 v; void main() { v.xy = vec2(0); }";
    let reading = |part| format!("varying lowp vec4 v; void main() {{ gl_FragColor = v.{part}; }}");
    assert_eq!(lint_pair(vertex, &reading("xyxy"), &Settings::default()), []);
    let found = lint_pair(vertex, &reading("xyzx"), &Settings::default());
    assert_eq!(messages(&found), ["`v.z` is never written"]);
    assert_eq!(found[0].labels[0].location.stage, Stage::Fragment);
    let found = lint_pair("varying vec4 v; void main() {}", &reading("xyzw"), &Settings::default());
    assert_eq!(messages(&found), ["`v` is never written"]);
}

#[test]
fn a_block_with_no_instance_name_goes_by_its_type() {
    let vertex = "#version 320 es\nout Surface { lowp vec4 tint; }; void main() {}";
    let fragment = "#version 320 es\nin Surface { lowp vec4 tint; }; out lowp vec4 c; void main() { c = tint; }";
    let sources = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)];
    let found = lint_in(&mut Compiler::new(Spec::Gles32), &sources, &Settings::default());
    assert_eq!(messages(&found), ["`Surface` is never written"]);
}

#[test]
fn an_output_that_nothing_takes_is_unused() {
    let vertex = "varying float v; void main() { v = 1.0; }";
    let found = lint_pair(vertex, "void main() {}", &Settings::default());
    assert_eq!(messages(&found), ["the fragment shader does not take the output `v`"]);
    assert_eq!(lint_pair(vertex, "#if 0\nvarying float v;\n#endif\nvoid main() {}", &Settings::default()), []);
    let feedback = "#version 300 es\nout float v; void main() { v = 1.0; }";
    assert_eq!(lint_pair(feedback, "#version 300 es\nvoid main() {}", &Settings::default()), []);
}

#[test]
#[cfg(feature = "vulkan-in")]
fn an_output_that_vulkan_takes_in_part_is_used() {
    let vertex = "#version 450\nlayout(location = 0) out vec3 at; layout(location = 1) out vec2 size;
        void main() { gl_Position = vec4(1); at = vec3(1); size = vec2(1); }";
    let fragment = "#version 450\nlayout(location = 0) in vec2 at; layout(location = 1) in vec2 size;
        layout(location = 0) out vec4 color; void main() { color = vec4(at, size); }";
    let sources = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)];
    assert_eq!(lint_in(&mut Compiler::new(Spec::Vulkan), &sources, &Settings::default()), []);
}

#[test]
fn uniform_precisions_show_where_they_came_from() {
    let settings = only("uniform-precision");
    let vertex = "uniform float u; void main() { gl_PointSize = u; }";
    let found = lint_pair(vertex, "precision mediump float; uniform float u; void main() {}", &settings);
    assert_eq!(messages(&found), ["`u` is `mediump` here, but `highp` in the vertex shader"]);
    let labels: Vec<_> = found[0].labels.iter().map(|label| (label.location.stage, &*label.message)).collect();
    assert_eq!(labels, [(Stage::Vertex, "`highp` here"), (Stage::Fragment, "the default of the fragment shader")]);

    let guard = "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#else\nprecision mediump float;\n#endif\n";
    let both = format!("{guard}uniform float u; void main() {{}}");
    assert_eq!(lint_pair(&both, &both, &settings), []);
    assert_eq!(lint_pair(vertex, &both, &settings).len(), 1);
    assert_eq!(lint_pair(vertex, &both.replace("GL_FRAGMENT_PRECISION_HIGH", "GL_ES"), &settings), []);
}

#[test]
fn limits_are_those_of_the_device() {
    let fragment = |size| format!("uniform lowp vec4 u[{size}]; void main() {{ gl_FragColor = u[0]; }}");
    let count = |size, device| {
        let mut settings = only("over-limit");
        settings.device = device;
        lint_in(&mut Compiler::new(Spec::WebGl), &[(Stage::Fragment, &fragment(size))], &settings).len()
    };
    assert_eq!([count(224, Device::Phone), count(225, Device::Phone)], [0, 1]);
    assert_eq!([count(16, Device::Minimum), count(17, Device::Minimum)], [0, 1]);
}

#[test]
fn varyings_are_packed_and_count_only_in_a_program() {
    for (ty, count) in [("vec4", 1), ("vec2", 0)] {
        let declaration = format!("varying lowp {ty} a[8], b[8];");
        let shader = declaration + "void main() { a[0]; b[0]; }";
        assert_eq!(lint_pair(&shader, &shader, &only("over-limit")).len(), count, "{ty}");
        assert_eq!(lint(&[(Stage::Fragment, &shader)], &only("over-limit")), []);
    }
}

#[test]
fn a_point_coordinate_shows_that_points_are_drawn() {
    let fragment = "void main() { gl_FragColor = gl_PointCoord.xyxy; }";
    assert_eq!(ids(&lint_pair("void main() {}", fragment, &Settings::default())), ["point-size-unset"]);
    assert_eq!(lint_pair("void main() { gl_PointSize = 2.0; }", fragment, &Settings::default()), []);
}

#[test]
fn the_errors_of_a_link_follow_and_a_failed_compile_is_said_once() {
    let mut compiler = Compiler::new(Spec::WebGl);
    let fragment = compiler.check(Stage::Fragment, "varying lowp vec4 v; void main() { gl_FragColor = v; }");
    let unlinkable = compiler.check(Stage::Vertex, "void main() { float g; g; }");
    let program = compiler.link(&[&fragment, &unlinkable]);
    let found = compiler.lint_program(&program, &Settings::default());
    assert_eq!((ids(&found[..1]), &found[1..]), (vec!["uninitialized"], program.diagnostics()));

    let invalid = compiler.check(Stage::Vertex, "void main() { nothing; }");
    let program = compiler.link(&[&fragment, &invalid]);
    assert_eq!(compiler.lint_program(&program, &Settings::default()), invalid.diagnostics());
}
