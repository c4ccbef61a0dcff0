//! SPIR-V modules as the input of `check`, `translate` and `reflect`.

use crate::support::{Folder, VERTEX};
use rspirv::binary::Assemble;
use std::io::Write;

const LIT_VERTEX: &str = "#version 450
layout(set = 0, binding = 3) uniform Camera { layout(row_major) mat4 view; vec4 planes[6]; } camera;
layout(push_constant) uniform Push { float scale; } push;
layout(location = 0) in vec4 at;
layout(location = 1) out vec2 uv;
void main() { uv = camera.planes[5].xy; gl_Position = camera.view * at * push.scale; }
";

const LIT_FRAGMENT: &str = "#version 450
layout(constant_id = 7) const int STEPS = 4;
layout(constant_id = 8) const bool FADES = true;
layout(set = 1, binding = 2) uniform texture2D albedo;
layout(set = 1, binding = 5) uniform sampler linear;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(sampler2D(albedo, linear), uv) * float(FADES ? STEPS : 1); }
";

const SUM: &str = "#version 450
layout(local_size_x = 8, local_size_y_id = 1) in;
layout(constant_id = 2) const int COUNT = 3;
struct Item { vec3 at; uint mass; float grid[2][3]; };
layout(binding = 0) readonly buffer Items { uint count; Item items[]; };
layout(binding = 1) buffer Sums { uint sums[COUNT * 2]; };
layout(binding = 2, rgba8) uniform writeonly image2D picture;
void main() { sums[0] = items[count].mass; imageStore(picture, ivec2(0), vec4(1.0)); }
";

/// It has `lit.vert.spv`, `lit.frag.spv` and `sum.comp.spv`, and their sources in `src`.
pub fn built() -> Folder {
    let folder = Folder::with(&[("src/lit.vert", LIT_VERTEX), ("src/lit.frag", LIT_FRAGMENT), ("src/sum.comp", SUM)]);
    folder.run("compat glslc -c src/lit.vert src/lit.frag src/sum.comp").success();
    folder
}

/// Writes `two.spv`, in which the function of `sum.comp.spv` is the entry points `first` and `../second`.
pub fn add_two_entry_points(folder: &Folder) {
    let mut module = rspirv::dr::load_bytes(folder.read("sum.comp.spv")).unwrap();
    module.entry_points.push(module.entry_points[0].clone());
    module.entry_points[0].operands[2] = "first".into();
    module.entry_points[1].operands[2] = "../second".into();
    write_module(folder, "two.spv", &module);
}

pub fn write_module(folder: &Folder, name: &str, module: &rspirv::dr::Module) {
    folder.write(name, module.assemble().iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
}

#[test]
fn a_module_becomes_vulkan_glsl_that_compiles_again() {
    let folder = built();
    let text = folder.run("translate lit.frag.spv").success();
    assert!(text.contains("layout(set = 1, binding = 2) uniform texture2D albedo;"), "{text}");
    assert!(text.contains("layout(constant_id = 7) const int STEPS = 4;"), "{text}");
    assert_eq!(folder.run("translate lit.frag.spv --to vulkan").success(), text);
    folder.run("translate lit.vert.spv lit.frag.spv -o src").success();
    assert_eq!((folder.text("src/lit.frag.spv.frag"), &*folder.text("src/lit.frag")), (text, LIT_FRAGMENT));
    folder.run("compat glslang -V src/lit.vert.spv.vert src/lit.frag.spv.frag").success();
}

#[test]
fn a_module_goes_to_every_target() {
    let folder = built();
    for (flags, part) in [
        ("--to essl300", "uniform highp sampler2D albedo_linear;"),
        ("--to glsl330 --widen-depth", "gl_Position.z * 2.0 - gl_Position.w"),
        ("--to wgsl", "@group(1) @binding(2)"),
        ("--to hlsl", "register(t2)"),
        ("--to msl", "[[texture(2)]]"),
        ("--to spirv-asm", "OpTypeSampler"),
        ("--binding albedo=2:9", "set = 2, binding = 9"),
    ] {
        let text = folder.run(&format!("translate lit.vert.spv lit.frag.spv {flags}")).success();
        assert!(text.contains(part), "{flags}: {text}");
    }
    folder.run("translate lit.frag.spv --to wgsl -o out/").success();
    assert!(folder.text("out/lit.frag.spv.wgsl").contains("@fragment"));
}

#[test]
fn a_module_is_known_by_its_magic_number() {
    let folder = built();
    let (module, text) = (folder.read("lit.vert.spv"), folder.run("translate lit.vert.spv").success());
    folder.write("misnamed.frag", &module);
    folder.write("swapped.bin", module.chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>());
    assert_eq!(folder.run("translate misnamed.frag").success(), text);
    assert_eq!(folder.run("translate swapped.bin").success(), text);
    let mut piped = folder.command("translate -").spawn().unwrap();
    piped.stdin.take().unwrap().write_all(&module).unwrap();
    assert_eq!(piped.wait_with_output().unwrap().stdout, text.as_bytes());
    folder.run("fmt misnamed.frag").fails(2, "it is a SPIR-V module");
    assert_eq!(folder.read("misnamed.frag"), module);
}

#[test]
fn check_takes_only_the_modules_that_are_named() {
    let folder = built();
    folder.write("plain.vert", VERTEX);
    assert_eq!(folder.run("check --exclude src").success(), "Checked 1 shader in full: no errors.\n");
    let summary = folder.run("check lit.vert.spv lit.frag.spv sum.comp.spv plain.vert").success();
    assert_eq!(summary, "Checked 4 shaders, 1 program in full: no errors.\n");
    folder.run("check --fix lit.vert.spv").fails(2, "need source text");
}

#[test]
fn modules_are_linked() {
    let folder = built();
    folder.write("src/lit.frag", LIT_FRAGMENT.replace("location = 1", "location = 4"));
    folder.run("compat glslc -c src/lit.frag").success();
    let found = folder.findings("lit.vert.spv lit.frag.spv");
    assert!(matches!(&found[..], [only] if only.starts_with("lit.frag.spv:") && only.contains(" E09")), "{found:?}");
    folder.run("translate lit.vert.spv lit.frag.spv").fails(1, "error[E09");
    assert!(folder.findings("--no-link lit.vert.spv lit.frag.spv").is_empty());
}

#[test]
fn a_damaged_module_is_an_error_with_its_word() {
    let folder = built();
    folder.write("cut.spv", &folder.read("lit.vert.spv")[..102]);
    folder.write("text.spv", VERTEX);
    let run = folder.run("check --format short cut.spv text.spv");
    let expected = "cut.spv:1:1: error[E0119]: word 25: the module is cut short\n\
        text.spv:1:1: error[E0119]: word 0: this is no SPIR-V: it does not start with the magic number\n";
    assert_eq!((run.code, &*run.out), (1, expected));
    folder.run("translate cut.spv lit.frag.spv --constant 99=1 -o out").fails(1, "word 25");
    assert!(!folder.path("out").exists());
    let shown = folder.run("check cut.spv").out;
    assert!(shown.starts_with("error[E0119]: cut.spv: word 25: the module is cut short\n\n"), "{shown}");
}

#[test]
fn a_folder_of_only_modules_gets_a_hint() {
    let folder = built();
    folder.write("out/a.spv", folder.read("lit.vert.spv"));
    for command in ["check out", "translate out"] {
        folder.run(command).fails(2, "name them, as in `out/*.spv`");
    }
}

#[test]
fn constants_are_set_and_bindings_moved() {
    let folder = built();
    let text =
        folder.run("translate lit.vert.spv lit.frag.spv --constant 7=-2 --constant FADES=false --rebind 1:2=0:9");
    for part in ["\nconst int STEPS = -2;", "\nconst bool FADES = false;", "set = 0, binding = 9) uniform texture2D"] {
        assert!(text.out.contains(part), "{part}: {text:?}");
    }
    for (flags, words) in [
        ("--constant 7=1.5", "has the type `int`, and cannot be 1.5"),
        ("--constant 7=3000000000", "cannot be 3000000000"),
        ("--constant FADES=2", "has the type `bool`"),
        ("--constant 7=9007199254740993", "more than 53 significant bits"),
        ("--constant STEP=1", "no module has the specialization constant STEP"),
        ("--rebind 0:2=1:1", "no module has the binding 2 in set 0"),
        ("--rebind 2=1", "expected SET:BINDING=SET:BINDING"),
        ("-DSTEPS=2", "are for source text"),
    ] {
        folder.run(&format!("translate lit.frag.spv {flags}")).fails(2, words);
    }
    folder.run("translate src/lit.frag --constant 7=1").fails(2, "are for SPIR-V modules");
}

#[test]
fn each_entry_point_is_a_shader() {
    let folder = built();
    add_two_entry_points(&folder);
    assert_eq!(folder.run("check two.spv").success(), "Checked 2 shaders in full: no errors.\n");
    folder.run("translate two.spv -o out").success();
    assert_eq!(folder.run("translate two.spv --entry first").success(), folder.text("out/two.spv.first.comp"));
    assert!(folder.path("out/two.spv.___second.comp").is_file());
    folder.run("translate two.spv --stage frag").fails(2, "the module has `first` (comp), `../second` (comp)");
}

#[test]
fn what_concerns_source_text_in_the_configuration_passes_modules_by() {
    let folder = built();
    let before = folder.run("translate lit.frag.spv --to essl300").success();
    folder.write("chamfer.toml", "spec = \"webgl\"\nprelude = \"three\"\n[defines]\nalbedo = \"1\"\n");
    assert_eq!(folder.run("translate lit.frag.spv --to essl300").success(), before);
}

#[test]
fn reflect_gives_the_vulkan_layout_unasked() {
    let folder = built();
    for file in ["lit.frag.spv", "src/lit.frag"] {
        let listing = folder.run(&format!("reflect --format json {file}")).json();
        let layout = &listing["shaders"][0]["vulkan"];
        let slots =
            layout["descriptors"].as_array().unwrap().iter().map(|it| format!("{}:{}", it["set"], it["binding"]));
        assert_eq!(slots.collect::<Vec<_>>(), ["1:2", "1:5"], "{layout}");
        assert_eq!(layout["constants"][0]["name"], "STEPS");
    }
}
