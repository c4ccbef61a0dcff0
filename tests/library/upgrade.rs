//! From ESSL 1.00 source to 3.00.

use chamfer::project::Settings;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The new text of each file that changes, in the order of their names, or why none does.
fn upgrade(files: &[(&str, &str)]) -> Result<Vec<String>, String> {
    let files: BTreeMap<PathBuf, String> =
        files.iter().map(|&(name, text)| (format!("/p/{name}").into(), text.into())).collect();
    let mut upgrade = chamfer::upgrade::upgrade(&files, &Settings::default(), &Vec::from_iter(files.keys().cloned()));
    assert_eq!(upgrade.families.len(), 1);
    let changes = upgrade.families.remove(0).outcome.map_err(|problem| problem.message)?;
    Ok(changes.into_iter().map(|change| change.new_text).collect())
}

/// `text` follows a `precision` statement.
#[track_caller]
fn fragment(text: &str) -> String {
    let new = upgrade(&[("a.frag", &format!("precision mediump float;\n{text}"))]).unwrap().remove(0);
    new.strip_prefix("#version 300 es\nprecision mediump float;\n").unwrap_or_else(|| panic!("{new}")).to_owned()
}

#[test]
fn comments_macros_and_every_branch_are_kept() {
    let old = "// Mist, varying.\r\n#version 100\r\n#extension GL_OES_standard_derivatives : enable\r\nprecision mediump float;\r\n\
        invariant varying vec2 uv;\r\nuniform sampler2D s;\r\n#define READ texture2D(s, uv)\r\n\r\n// Draws.\r\nvoid main() {\r\n\
        #if defined(GL_OES_standard_derivatives) && defined(A)\r\ngl_FragColor = fwidth(texture2DProj(s, uv.xyx));\r\n#else\r\n\
        gl_FragColor = READ;\r\n#endif\r\n}";
    let new = "#version 300 es\r\n// Mist, varying.\r\nprecision mediump float;\r\n\
        in vec2 uv;\r\nuniform sampler2D s;\r\n#define READ texture(s, uv)\r\nout mediump vec4 fragColor;\r\n\r\n// Draws.\r\nvoid main() {\r\n\
        #if 1 && defined(A)\r\nfragColor = fwidth(textureProj(s, uv.xyx));\r\n#else\r\n\
        fragColor = READ;\r\n#endif\r\n}";
    assert_eq!(upgrade(&[("a.frag", old)]).unwrap(), [new]);
}

#[test]
fn own_names_make_way_for_the_languages() {
    assert_eq!(
        fragment(
            "float round(float a) { return a; }\nint max(int a, int b) { return a; }\nvoid main() { float sample = round(max(1.0, 2.0)); max(1, 2); }"
        ),
        "float round_(float a) { return a; }\nint max_(int a, int b) { return a; }\nvoid main() { float sample_ = round_(max(1.0, 2.0)); max_(1, 2); }"
    );
    let stand_in = "#if __VERSION__ == 100\nfloat round(float a) { return a; }\n#endif\nvoid main() { round(1.0); }";
    assert_eq!(fragment(&format!("varying float v;\n{stand_in}")), format!("in float v;\n{stand_in}"));
}

#[test]
fn the_application_still_finds_its_uniforms() {
    let new = fragment("uniform sampler2D texture;\nvoid main() { texture2D(texture, vec2(0)); }");
    assert!(
        new.starts_with("highp vec4 texture2D(highp sampler2D image, highp vec2 at) { return texture(image, at); }\n"),
        "{new}"
    );
    assert!(new.ends_with("uniform sampler2D texture;\nvoid main() { texture2D(texture, vec2(0)); }"));
    let refused =
        upgrade(&[("a.vert", "#ifdef A\nuniform float smooth;\n#endif\nvoid main() { gl_Position = vec4(0); }")]);
    assert!(refused.unwrap_err().contains("keeps the name `smooth`"));
}

#[test]
fn draw_buffers_become_one_array() {
    assert_eq!(
        fragment(
            "#extension GL_EXT_draw_buffers : require\nvoid main() {\n#ifdef A\ngl_FragColor = vec4(0);\n#else\ngl_FragData[2] = vec4(0);\n#endif\n}"
        ),
        "layout(location = 0) out mediump vec4 fragData[3];\nvoid main() {\n#ifdef A\nfragData[0] = vec4(0);\n#else\nfragData[2] = vec4(0);\n#endif\n}"
    );
}

#[test]
fn globals_that_are_set_from_uniforms_are_set_in_main() {
    assert_eq!(
        fragment("uniform float u;\nfloat a = (u * 2.0), b = 1.0, c = a;\nvoid main() {\n\tc++;\n}"),
        "uniform float u;\nfloat a, b = 1.0, c;\nvoid main() {\n\ta = (u * 2.0);\n\tc = a;\n\tc++;\n}"
    );
}

#[test]
fn includes_follow_even_from_a_branch_that_is_off() {
    let new = upgrade(&[
        ("a.frag", "#include \"uv.glsl\"\nvoid main() {}"),
        ("a.vert", "#include \"uv.glsl\"\n#ifdef SKIN\n#include \"bones.glsl\"\n#endif\nvoid main() { uv = vec2(0); }"),
        ("bones.glsl", "attribute vec4 weights;"),
        ("uv.glsl", "varying mediump vec2 uv;"),
    ]);
    let [fragment, vertex, bones, uv] = &new.unwrap()[..] else { panic!("not all have changed") };
    assert!(fragment.starts_with("#version 300 es\n#define VARYING in\n#include"));
    assert!(vertex.starts_with("#version 300 es\n#define VARYING out\n#include"));
    assert_eq!([bones, uv], ["in vec4 weights;", "VARYING mediump vec2 uv;"]);
}

#[test]
fn text_for_both_versions_gets_only_its_version() {
    let both = "#if __VERSION__ >= 300\n#define varying in\n#endif\nvarying float v;\nvoid main() {}";
    assert_eq!(fragment(both), both);
}

#[test]
fn a_program_changes_whole_or_not_at_all() {
    let fragment =
        "uniform sampler2D s[2];\nvoid main() { for (int i = 0; i < 2; i++) gl_FragColor = texture2D(s[i], vec2(0)); }";
    let fragment = format!("precision mediump float;\n{fragment}");
    let refused = upgrade(&[("a.frag", &fragment), ("a.vert", "void main() { gl_Position = vec4(0); }")]);
    assert!(refused.unwrap_err().starts_with("as ESSL 3.00 it would have an error"));
}

#[test]
fn a_new_name_avoids_those_that_are_taken() {
    assert_eq!(fragment("float sample, sample_;\nvoid main() {}"), "float sample_2, sample_;\nvoid main() {}");
}

#[test]
fn a_test_for_an_extension_that_became_core_is_decided() {
    let tests = "#ifdef GL_OES_standard_derivatives\n#endif\n#ifndef GL_OES_standard_derivatives\n#endif\n\
        #if defined GL_OES_standard_derivatives\n#endif\nvoid main() {}";
    assert_eq!(fragment(tests), "#if 1\n#endif\n#if 0\n#endif\n#if 1\n#endif\nvoid main() {}");
}

#[test]
fn a_color_that_goes_to_every_draw_buffer_has_no_upgrade() {
    let old = "#extension GL_EXT_draw_buffers : require\nvoid main() { gl_FragColor = vec4(1); }";
    assert!(upgrade(&[("a.frag", old)]).unwrap_err().contains("goes to every draw buffer"));
}
