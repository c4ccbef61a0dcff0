//! `translate`, `reflect`, `preprocess` and `ast`.

use crate::support::{BROKEN, FRAGMENT, Folder, Run, VERTEX};
use chamfer::Options;

const TEXTURED: &str =
    "uniform sampler2D image;\nvarying lowp vec2 uv;\nvoid main() { gl_FragColor = texture2D(image, uv); }";

fn pair() -> Folder {
    Folder::with(&[("a.vert", VERTEX), ("a.frag", TEXTURED)])
}

#[test]
fn each_text_target() {
    let folder = pair();
    for (target, header) in [("essl", "100"), ("essl300", "300 es"), ("glsl130", "130"), ("glsl450", "450")] {
        assert!(
            folder.run(&format!("translate a.vert --to {target}")).success().starts_with(&format!("#version {header}"))
        );
    }
    assert!(folder.run("translate a.vert --to glsl").success().contains("attribute vec4 at;"));
    let both = folder.run("translate a.frag a.vert").success();
    assert!(both.starts_with("// a.vert\n#version") && both.contains("\n// a.frag\n#version"));
    assert!(Run::of(&mut folder.command("translate -"), VERTEX).success().contains("vec4 at;"));
}

#[test]
fn a_minified_shader_keeps_the_directives_that_its_program_may_need() {
    let folder = Folder::with(&[
        ("plain.vert", "#include \"size.glsl\"\nvoid main() { gl_PointSize = SIZE; }"),
        ("open.vert", "void main() {\n#ifdef BIG // far\n  gl_PointSize = 9.0;\n#endif\n}"),
        ("size.glsl", "#define SIZE 4.0\n"),
    ]);
    let minified = |arguments: &str| folder.run(&format!("translate --to minified {arguments}")).success();
    assert_eq!(minified("plain.vert").trim(), "void main(){gl_PointSize=4.;}");
    assert_eq!(minified("open.vert").trim(), "void main(){\n#ifdef BIG\ngl_PointSize=9.;\n#endif\n}");
    assert_eq!(minified("open.vert -D BIG --settle-macros").trim(), "void main(){gl_PointSize=9.;}");
    folder.run("translate plain.vert --settle-macros").fails(2, "needs --to minified");
}

#[test]
fn names_are_kept_unless_asked() {
    let folder = pair();
    assert!(folder.run("translate a.vert").success().contains("vec4 at;"));
    assert!(folder.run("translate a.vert --map-names").success().contains("vec4 _uat;"));
    folder.write("chamfer.toml", "options.keep_names = false");
    assert!(folder.run("translate a.vert").success().contains("vec4 _uat;"));
}

#[test]
fn metal_is_told_its_name() {
    let outcome = pair().run("translate a.vert --to metal");
    assert!(outcome.err.contains("use `--to msl`"), "{}", outcome.err);
}

#[test]
fn every_option_is_a_flag() {
    let folder = Folder::with(&[("a.vert", "uniform vec4 u[2]; uniform int i; void main() { gl_Position = u[i]; }")]);
    let help = folder.run("translate --help").success();
    let names = Options::ALL.iter().map(|it| it.name).chain(Options::CHOICES.iter().map(|it| it.name));
    assert!(names.filter(|&name| name != "keep_names").all(|name| help.contains(&name.replace('_', "-"))));
    let text = |flags| folder.run(&format!("translate a.vert {flags}")).success();
    assert!(!text("").contains("u[i]") && text("--no-clamp-indices").contains("u[i]"));
    assert!(
        !text("").contains("gl_PointSize")
            && text("--init-point-size --fragment-sync automatic").contains("gl_PointSize")
    );
}

#[test]
fn assembly_versions_and_lines() {
    let folder = Folder::with(&[("src/a.vert", &format!("#include \"../b.glsl\"\n{VERTEX}")), ("b.glsl", "")]);
    let text = |flags| folder.run(&format!("translate src/a.vert --to spirv-asm {flags}")).success();
    assert!(
        text("").contains("; Version: 1.0") && text("").contains("OpEntryPoint Vertex") && !text("").contains("OpLine")
    );
    assert!(text("--target-env vulkan1.3").contains("; Version: 1.6"));
    assert!(["OpLine", "OpString \"a.vert\"", "OpString \"../b.glsl\""].iter().all(|part| text("-g").contains(part)));
}

#[test]
fn the_caller_chooses_the_numbers() {
    let folder = pair();
    let flags = "a.vert a.frag --to spirv-asm --set 2 --binding image=7 --location at=5";
    let text = folder.run(&format!("translate {flags}")).success();
    assert!(["DescriptorSet 2", "Binding 7", "Location 5"].iter().all(|part| text.contains(part)), "{text}");
    let layout = &folder.run(&format!("reflect --format json {flags}")).json()["programs"][0]["vulkan"];
    assert_eq!(layout["inputs"][0]["location"], 5);
    assert!(folder.run("translate a.frag --to spirv-asm --binding image=3:1").success().contains("DescriptorSet 3"));
    folder.run("translate a.frag --to spirv --binding imgae=1").fails(0, "no shader uses `imgae`");
    folder.run("translate a.frag --binding image=1").fails(2, "--to spirv");
    folder.run("translate a.frag --to spirv --location uv=x").fails(2, "`x` is not a number");
}

#[test]
fn metal_goes_to_a_file_that_xcode_compiles() {
    let folder = Folder::with(&[("src/a.vert", VERTEX)]);
    folder.run("translate src --to msl -o out/").success();
    assert!(folder.text("out/a.vert.metal").contains("vertex Output main0("));
}

#[test]
fn results_go_to_a_file_or_a_folder() {
    let script = format!("\nconst vertex = glsl`{VERTEX}`;");
    let folder =
        Folder::with(&[("src/x/a.vert", VERTEX), ("src/y/a.vert", VERTEX), ("src/a.js", &script), ("old", "old")]);
    let expected = folder.run("translate src/x/a.vert").success();
    folder.run("translate src/x/a.vert -o old").success();
    folder.run("translate src -o out").success();
    for name in ["old", "out/x/a.vert", "out/y/a.vert", "out/a.js.2.vertex.glsl"] {
        assert_eq!(folder.text(name), expected);
    }
    folder.run("translate src -o old").fails(2, "must be a folder");
    folder.run("translate src --to spirv -o -").fails(2, "cannot share");
    folder.run("translate out/x src/nothing").fails(2, "no such file");
    Folder::with(&[]).run("translate .").fails(2, "found no shaders");
}

#[test]
fn an_input_is_never_overwritten() {
    let shader = format!("#include \"b.glsl\"\n{VERTEX}");
    let folder = Folder::with(&[("a.vert", &shader), ("b.glsl", "// mine")]);
    for output in ["a.vert", "x/../a.vert", "b.glsl", "."] {
        folder.run(&format!("translate a.vert -o {output}")).fails(2, "it is one of the inputs");
    }
    assert_eq!([folder.text("a.vert"), folder.text("b.glsl")], [&*shader, "// mine"]);
}

#[test]
fn an_error_leaves_every_output_as_it_was() {
    let mismatch = FRAGMENT.replace("vec2", "vec3");
    let modern = "#version 310 es\nlayout(local_size_x = 1) in;\nvoid main() {}";
    let folder = Folder::with(&[("a.vert", VERTEX), ("b.vert", BROKEN), ("c.frag", &mismatch), ("d.comp", modern)]);
    folder.write("out/a.vert", "old");
    folder.run("translate a.vert b.vert -o out").fails(1, "b.vert:2:17");
    folder.run("translate a.vert c.frag -o out").fails(1, "E0905");
    folder.run("translate a.vert d.comp --to glsl130 -o out").fails(1, "d.comp:");
    assert_eq!((folder.text("out/a.vert"), folder.path("out").read_dir().unwrap().count()), ("old".to_owned(), 1));
}

#[test]
fn a_listed_program_is_linked_for_one_of_its_stages() {
    let folder = Folder::with(&[
        ("a.vert", VERTEX),
        ("b.frag", FRAGMENT),
        ("chamfer.toml", "programs = [['a.vert', 'b.frag']]"),
    ]);
    folder.run("translate b.frag -o out").success();
    assert!(folder.text("out").contains("gl_FragColor"));
    folder.write("b.frag", FRAGMENT.replace("vec2", "vec3"));
    folder.run("translate b.frag").fails(1, "E0905");
    folder.run("translate b.frag --no-link").success();
}

#[test]
fn preprocess_sees_files_as_check_does() {
    let settings = "defines.N = 1\nvariants.big.N = 9\nprelude = 'top.glsl'";
    let files = [
        ("a.glsl", "#include \"b\"\nint a = N;"),
        ("b.glsl", "int b;"),
        ("top.glsl", "int top;"),
        ("chamfer.toml", settings),
    ];
    let folder = Folder::with(&files);
    assert_eq!(folder.run("preprocess a.glsl").success(), "int top;\nint b;\nint a = 1;\n");
    assert!(folder.run("preprocess a.glsl --variant big").success().ends_with("a = 9;\n"));
    folder.run("preprocess a.glsl --variant huge").fails(2, "no variant `huge`");
    folder.write("c.vert", VERTEX);
    folder.run("translate c.vert a.glsl").fails(1, "E0505");
    folder.write("b.glsl", "#if");
    folder.run("preprocess a.glsl").fails(1, "b.glsl:1:");
}

#[test]
fn reflect_as_a_table_and_as_json() {
    let compute = "#version 310 es\nlayout(local_size_x = 8) in;\nlayout(std430, binding = 2) buffer B { vec2 a; float rest[]; };\n\
                   void main() { rest[0] = a.x; }";
    let folder = pair();
    folder.write("b.comp", compute);
    let text = folder.run("reflect . --to spirv --map-names").success();
    let lines: Vec<String> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for wanted in ["a.vert + a.frag: active in the program", "uniform image sampler2D 1", "local size 8 x 1 x 1"] {
        assert!(lines.iter().any(|line| line == wanted), "{wanted}: {text}");
    }
    assert!(
        ["rest float[] highp 8 4", "0 2 StorageBuffer B"]
            .iter()
            .all(|it| lines.iter().any(|line| line.starts_with(it))),
        "{text}"
    );
    let listing = folder.run("reflect a.vert a.frag --format json --map-names").json();
    assert_eq!(
        [&listing["shaders"][1]["file"], &listing["shaders"][1]["uniforms"][0]["mapped_name"]],
        ["a.frag", "_uimage"]
    );
    assert_eq!(
        [&listing["programs"][0]["files"][0], &listing["programs"][0]["attributes"][0]["name"]],
        ["a.vert", "at"]
    );
}

#[test]
fn ast_shows_every_kind_of_node() {
    let shader = "#version 300 es
#include \"b.glsl\"
layout(std140) uniform; invariant gl_Position; precision lowp int;
layout(binding = 1) uniform B { S s; } b;
float f(in int[2], bool);
void main() {
  for (int i = 0; bool go = true; i++) { continue; }
  do { break; } while (false);
  switch (1u) { case 1: default: ; }
  [[flatten]] if (a[0].x < f(2.0)) discard; else return a.length() > 0 ? vec2(1) : int[](1);
  a += -1;
}";
    let folder = Folder::with(&[("a.vert", shader), ("b.glsl", "struct S { int x; };")]);
    let text = folder.run("ast a.vert").success();
    assert!(
        text.starts_with("variables @b.glsl:1:1\n  struct S @b.glsl:1:1 S\n    variables @b.glsl:1:12\n"),
        "{text}"
    );
    assert!(text.ends_with("    unary Negate @11:8 int = -1\n      literal 1 @11:9 int = 1\n"), "{text}");
    let kinds = "defaults,requalification,precision lowp,block B,item binding,type S,prototype f,parameter,dimension,loop,init,\
        condition,step,continue,do,break,switch,literal 1u,case,default,empty,attribute flatten,if,binary <,field x,index,\
        call f,literal 2.0,discard,return,conditional,method length,construct vec2,construct";
    kinds.split(',').for_each(|kind| assert!(text.contains(&format!("{kind} @")), "{kind}: {text}"));
    folder.write("b.glsl", "struct {");
    folder.run("ast a.vert").fails(1, "E0201");
}

#[test]
fn no_command_replaces_its_input() {
    let text = "#version 310 es\n#extension GL_GOOGLE_include_directive : enable\n#include \"b.glsl\"\nvoid main() {}";
    let folder = Folder::with(&[("a.vert", text), ("b.glsl", "// mine")]);
    for (code, arguments) in [
        (2, "translate - --stage vert -o a.vert"),
        (1, "compat glslang -V a.vert -o ./a.vert"),
        (1, "compat glslang -V a.vert -o b.glsl"),
        (1, "compat glslang -V a.vert -o a.spv --depfile a.vert"),
        (1, "compat glslang -V --stdin -S vert -o a.vert"),
    ] {
        let input = std::fs::File::open(folder.path("a.vert")).unwrap();
        let output = folder.command(arguments).stdin(input).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("one of the inputs"), "{arguments}: {output:?}");
        assert_eq!(output.status.code(), Some(code));
    }
    Run::of(&mut folder.command("translate - --stdin-name a.vert -o a.vert"), text).fails(2, "one of the inputs");
    assert_eq!([folder.text("a.vert"), folder.text("b.glsl")], [text, "// mine"]);
    assert!(!folder.path("a.spv").exists());
}

#[test]
fn a_stage_that_programs_share_is_written_once() {
    let programs = "programs = [['a.vert', 'a.frag'], ['a.vert', 'b.frag']]";
    let folder =
        Folder::with(&[("chamfer.toml", programs), ("a.vert", VERTEX), ("a.frag", FRAGMENT), ("b.frag", FRAGMENT)]);
    folder.run("translate . -o all").success();
    assert_eq!(folder.path("all").read_dir().unwrap().count(), 3);
    folder.write("b.frag", "broken");
    folder.run("translate a.vert a.frag --to spirv -o one").success();
    assert_eq!(folder.path("one").read_dir().unwrap().count(), 2);
}

#[test]
fn the_tree_is_annotated_in_both_formats() {
    let shader =
        "#version 300 es\nconst int N = 2; // Two.\nlayout(location = 1) in vec2 v;\nvoid main() { v[N - 1]; }";
    let folder = Folder::with(&[("a.vert", shader)]);
    let text = folder.run("ast a.vert").success();
    assert!(text.contains("declarator v @3:30 layout(location = 1) highp vec2\n"), "{text}");
    assert!(text.contains("name N @4:17 highp int = 2 -> 2:11\n"), "{text}");

    let json: serde_json::Value = serde_json::from_str(&folder.run("ast a.vert --format json").success()).unwrap();
    let shader = &json["shaders"][0];
    assert_eq!(shader["comments"][0]["text"], "// Two.");
    assert_eq!(shader["declarations"][1]["parts"][3]["layout"]["location"], 1);
    let index = &shader["declarations"][2]["parts"][1]["parts"][0];
    assert_eq!((&index["kind"], &index["type"]), (&"index".into(), &"float".into()));
    assert_eq!(index["parts"][0]["declaration"]["line"], 3);
    assert_eq!(index["parts"][1]["value"][0], "1");
}

#[test]
fn the_suffix_of_the_output_chooses_the_language() {
    let folder = pair();
    for (file, language) in [
        ("a.spv", "spirv"),
        ("a.spvasm", "spirv-asm"),
        ("a.wgsl", "wgsl"),
        ("a.hlsl", "hlsl"),
        ("a.metal", "msl"),
        ("a.txt", "essl"),
    ] {
        folder.run(&format!("translate a.vert -o {file}")).success();
        assert_eq!(folder.read(file), folder.run(&format!("translate a.vert --to {language}")).bytes, "{file}");
    }
    folder.run("translate a.vert --to essl -o a.wgsl").success();
    assert!(folder.text("a.wgsl").starts_with("#version 100"));
    folder.run("translate a.vert a.frag --to spirv -o both.spv").fails(2, "-o must be a folder");
    assert!(!folder.path("both.spv").exists());
}

#[test]
fn a_heading_after_minified_text_has_its_own_line() {
    assert!(pair().run("translate a.vert a.frag --to minified").success().contains("}\n// a.frag\n"));
}
