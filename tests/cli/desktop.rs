//! Desktop GLSL on the command line. Each command picks it by `#version`.

use crate::support::{FRAGMENT, Folder, Run, VERTEX};
use serde_json::json;

const NONE: [&str; 0] = [];
const DESKTOP_VERTEX: &str = "#version 330 core
#define SCALED(name) name ## Scale
in vec4 at; out vec2 uv; uniform float uScale = 2;
void main() { uv = at.xy * SCALED(u); gl_Position = at; }";
const DESKTOP_FRAGMENT: &str = "#version 330\nin vec2 uv; out vec4 color;\nvoid main() { color = uv.xyxy * 2; }";

fn project() -> Folder {
    Folder::with(&[("a.vert", DESKTOP_VERTEX), ("a.frag", DESKTOP_FRAGMENT), ("b.vert", VERTEX), ("b.frag", FRAGMENT)])
}

#[test]
fn every_command_reads_it_beside_essl() {
    let folder = project();
    assert_eq!(folder.run("check").success(), "Checked 4 shaders, 2 programs in full: no errors.\n");
    assert!(folder.run("preprocess a.vert").success().contains("at.xy * uScale"));
    assert!(folder.run("reflect a.vert a.frag").success().starts_with("a.vert: vertex shader, GLSL 3.30\n"));
    assert!(folder.run("translate a.frag --to glsl450").success().starts_with("#version 450"));
    folder.run("compat glslang -l a.vert a.frag").success();
    folder.run("compat glslang a.vert b.frag").success();
    assert_eq!(folder.run("compat glslang -l a.vert b.frag").code, 3);
    folder.run("compat angle -s=d a.frag").success();
}

#[test]
fn a_setting_gives_the_version_that_a_file_lacks() {
    let folder = Folder::with(&[("a.vert", "void main() { gl_Position = ftransform(); }")]);
    assert_eq!(folder.findings("--spec gl"), NONE);
    assert_eq!(folder.run("compat glslang a.vert").code, 2);
    folder.run("compat glslang -d a.vert").success();
    folder.write("chamfer.toml", "version = 120");
    assert_eq!(folder.findings(""), NONE);
}

#[test]
fn the_rules_on_precision_are_silent_and_the_others_are_not() {
    let shader =
        "#version 330\nin mediump float x; out vec4 color;\nvoid main() { float sum; color = vec4(x * 1e9 + sum); }";
    assert_eq!(Folder::with(&[("a.frag", shader)]).findings(""), ["a.frag:3:49 uninitialized"]);
}

#[test]
fn what_waits_for_the_link_is_told_once() {
    let recursive = "#version 330\nvoid again() { again(); }\nvoid main() { again(); }";
    let folder = Folder::with(&[("a.vert", recursive), ("a.frag", "#version 330\nvoid main() {}")]);
    assert_eq!(folder.findings("a.vert"), ["a.vert:2:16 E0508"]);
    assert_eq!(folder.findings(""), ["a.vert:2:16 E0508"]);
    folder.run("translate a.vert --to glsl").fails(1, "E0508");
    assert_eq!([folder.run("compat glslang a.vert").code, folder.run("compat glslang -l a.vert").code], [0, 3]);
}

#[test]
fn batch_has_the_limits_of_glslang() {
    let source = "#version 150\nint a[gl_MaxDrawBuffers == 32 ? 1 : -1]; void main() {}";
    let request = json!({ "spec": "gl", "shaders": [{ "stage": "vertex", "source": source }] });
    let reply = Run::of(&mut Folder::with(&[]).command("batch"), &request.to_string()).json();
    assert_eq!(reply["shaders"][0], json!({ "ok": true, "log": "" }));
}

#[test]
fn a_stage_may_have_several_files() {
    let main = "#version 330\nvec4 place();\nvoid main() { gl_Position = place(); }";
    let library = "#version 330\nvec4 place() { return vec4(N); }";
    let folder = Folder::with(&[("a.vert", main), ("b.vert", library)]);
    folder.run("compat glslang -V -DN=2 a.vert b.vert -o both.spv").success();
    let run = folder.run("compat glslang -l -DN=2 a.vert b.vert b.vert");
    assert!(run.code == 3 && run.out.contains("ERROR: Linking vertex stage: "), "{run:?}");

    let shaders = [main, &library.replace('N', "2")].map(|source| json!({ "stage": "vertex", "source": source }));
    let request = json!({ "spec": "gl", "link": true, "output": "glsl", "shaders": shaders });
    let reply = Run::of(&mut folder.command("batch"), &request.to_string()).json();
    assert!(reply["shaders"][0]["code"].as_str().unwrap().contains("vec4(2.0"), "{reply}");
    assert_eq!(reply["shaders"][1], json!({ "ok": true, "log": "" }));
}

/// It is valid for both OpenGL and Vulkan.
const FOR_EITHER: &str = "#version 450
layout(binding = 0) buffer Scene { float scales[2]; mat4 view; };
layout(location = 0) in vec4 at;
void main() { gl_Position = view * at; }";

/// The spec as which `a.vert` is translated, among some other files.
fn spec_taken(source: &str, others: &[(&str, &str)], flags: &str) -> &'static str {
    let folder = Folder::with(&[&[("a.vert", source)], others].concat());
    let result = |spec: &str| folder.run(&format!("translate a.vert {flags} {spec}")).bytes;
    let taken = result("");
    let alike: Vec<_> = ["gl", "vulkan"].into_iter().filter(|it| result(&format!("--spec {it}")) == taken).collect();
    assert_eq!(alike.len(), 1, "{flags}");
    alike[0]
}

#[test]
fn a_shader_for_either_api_keeps_its_conventions_outside_opengl() {
    for target in ["spirv", "vulkan", "wgsl", "hlsl", "msl"] {
        assert_eq!(spec_taken(FOR_EITHER, &[], &format!("--to {target}")), "vulkan");
    }
    assert_eq!(spec_taken(FOR_EITHER, &[], "--to minified"), "gl");
    let layout =
        &Folder::with(&[("a.vert", FOR_EITHER)]).run("reflect a.vert --format json").json()["shaders"][0]["vulkan"];
    assert_eq!(layout["descriptors"][0]["members"][1]["offset"], 16);
}

#[test]
fn any_sign_of_opengl_gives_its_conventions() {
    let taken = |source: &str, others: &[(&str, &str)]| spec_taken(source, others, "--to spirv");
    let unbound = FOR_EITHER.replace("layout(binding = 0) ", "");
    for source in [&unbound, &FOR_EITHER.replace("450", "430"), &FOR_EITHER.replace("* at", "* at * gl_VertexID")] {
        assert_eq!(taken(source, &[]), "gl", "{source}");
    }
    let loose = ("b.vert", "#version 450\nuniform vec4 at;\nvoid main() { gl_Position = at; }");
    let opengl = ("gl.c", "void load(void) { glShaderSource(shader, 1, &text, 0); }");
    let vulkan = ("vk.c", "VkShaderModule module;");
    for sign in [loose, opengl, ("chamfer.toml", "spec = 'gl'")] {
        assert_eq!(taken(FOR_EITHER, &[sign]), "gl", "{sign:?}");
    }
    assert_eq!(taken(FOR_EITHER, &[loose, opengl, vulkan]), "vulkan");
    assert_eq!(spec_taken(&unbound, &[], "--to spirv --assign-bindings"), "vulkan");
    Folder::with(&[("a.vert", &unbound), vulkan]).run("translate a.vert --to spirv").fails(1, "binding");
}

#[test]
fn a_member_shows_no_location_that_it_lacks() {
    let folder = Folder::with(&[("a.vert", "#version 330\nout Data { vec2 uv; };\nvoid main() { uv = vec2(0); }")]);
    assert!(!folder.run("reflect a.vert").success().contains("location"));
}

#[test]
fn whatever_only_vulkan_takes_is_a_sign_of_it() {
    for declarations in [
        "layout(binding = 0) uniform textureCube sky; layout(binding = 1) uniform samplerShadow compared;",
        "#extension GL_EXT_scalar_block_layout : require\nlayout(binding = 0, scalar) uniform Row { vec3 at[2]; };",
        "#extension GL_KHR_vulkan_glsl : enable",
        "layout(binding = 1000) uniform sampler2D shifted;",
    ] {
        let shader = |size: &str| format!("#version 450\n{declarations}\nvoid main() {{ gl_PointSize = {size}; }}");
        let folder = Folder::with(&[("a.vert", &shader("1.0"))]);
        assert_eq!(folder.findings(""), NONE, "{declarations}");
        folder.run("ast a.vert").success();
        folder.write("a.vert", shader("size"));
        assert!(matches!(&folder.findings("")[..], [only] if only.ends_with("E0301")), "{declarations}");
        folder.write("main.c", "void load(void) { glShaderSource(shader, 1, &text, 0); }");
        assert!(folder.findings("").len() > 1, "{declarations}");
    }
    let separate =
        "#version 450\nlayout(binding = 0) uniform textureCube sky; layout(binding = 1) uniform sampler near;
        void main() { gl_Position = texture(samplerCube(sky, near), vec3(1)); }";
    assert!(Folder::with(&[("a.vert", separate)]).run("translate a.vert --to glsl330").success().contains("sky_near"));
}
