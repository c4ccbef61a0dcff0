//! The command lines of `glslangValidator` and `angle_shader_translator`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const CHAMFER: &str = env!("CARGO_BIN_EXE_chamfer");

const FILES: &[(&str, &str)] = &[
    ("bad.vert", "#version 310 es\nvoid main() { gl_Position = corner; }\n"),
    ("good.vert.glsl", "#version 310 es\nlayout(location = 0) out vec2 at;\nvoid main() { gl_Position = at.xyxy; }\n"),
    ("good.frag", "#version 310 es\nlayout(location = 0) in lowp vec2 at;\nvoid main() { at; }\n"),
    ("other.frag", "#version 310 es\nlayout(location = 0) in lowp vec3 at;\nvoid main() { at; }\n"),
    ("part.frag", "void later();\nvoid helper() { later(); }\n"),
    ("loose.frag", "#extension GL_joy : warn\nfloat x; void main() {}\n"),
    ("includes.frag", "#extension GL_GOOGLE_include_directive : require\n#include \"size.h\"\nvoid main() { SIZE; }\n"),
    ("my headers/size.h", "\nconst int SIZE = COUNT;\n"),
    (
        "plain.vert",
        "struct S { mat2 m[3]; }; uniform S s; attribute vec4 at;\nvoid main() { float x; gl_Position = at * x; }\n",
    ),
    ("depth.frag", "#extension GL_EXT_frag_depth : require\nvoid main() { gl_FragDepthEXT = 0.5; }\n"),
];

struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Folder {
        let folder = Folder(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        FILES.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Spaces part the arguments, and `+` stands for a space within one.
    fn start(&self, program: &Path, arguments: &str, input: &str) -> Run {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace().map(|word| word.replace('+', " "))).current_dir(&self.0);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap().replace('\\', "/"));
        Run { code: output.status.code().unwrap(), out, err }
    }

    fn compat(&self, arguments: &str) -> Run {
        self.start(CHAMFER.as_ref(), &format!("compat {arguments}"), "")
    }

    #[track_caller]
    fn expect(&self, arguments: &str, code: i32, part: &str) {
        let run = self.compat(arguments);
        let text = if code == 1 { &run.err } else { &run.out };
        assert!(run.code == code && text.contains(part) && text.is_empty() == part.is_empty(), "{arguments}: {run:?}");
    }
}

#[test]
fn the_manual_shows_what_is_printed() {
    let (folder, manual) = (Folder::new(), include_str!("../../docs/compat.md").replace("\r\n", "\n"));
    assert!(manual.contains(FILES[0].1));
    let examples: Vec<_> = manual.split("$ chamfer compat ").skip(1).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let (arguments, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
        let run = folder.compat(arguments);
        assert_eq!((run.out + &run.err).replace(" \n", "\n").trim_end(), shown.trim_end());
    }
}

#[test]
fn a_link_with_the_name_of_a_tool_is_that_tool() {
    let folder = Folder::new();
    for (name, start) in [
        ("glslangValidator", "bad.vert\nERROR: 0:2: "),
        ("glslang", "bad.vert\n"),
        ("angle_shader_translator", "#### BEGIN"),
    ] {
        let link = folder.0.path().join(name).with_extension(std::env::consts::EXE_EXTENSION);
        std::fs::hard_link(CHAMFER, &link).unwrap();
        let run = folder.start(&link, "bad.vert", "");
        assert!(run.code == 2 && run.out.starts_with(start), "{run:?}");
    }
}

#[test]
fn glslang_has_its_formats_and_exit_codes() {
    let folder = Folder::new();
    for (arguments, code, part) in [
        ("good.vert.glsl", 0, ""),
        ("good.vert.glsl good.frag", 0, "good.vert.glsl\ngood.frag\n"),
        ("-C bad.vert", 2, "`corner` \nERROR: 1 compilation errors.  No code generated.\n\n\n"),
        ("-s bad.vert", 2, ""),
        ("-l bad.vert", 2, "ERROR: bad.vert:2: 'corner'"),
        ("-l good.vert.glsl good.frag --quiet", 0, ""),
        ("-l good.vert.glsl other.frag", 3, "ERROR: other.frag:2: 'at' : varying"),
        ("part.frag", 0, ""),
        ("-l part.frag", 3, "ERROR: the shader has no `void main()`"),
        ("-S vert good.frag", 0, ""),
        ("loose.frag", 2, "precision"),
        ("-V bad.vert", 2, "SPIR-V is not generated for failed compile or link\n"),
        ("--version", 0, "Glslang Version: 11:16.6.0\n"),
        ("-dumpversion", 0, "16.6.0\n"),
        ("-h", 0, "Usage: glslangValidator"),
    ] {
        folder.expect(&format!("glslang {arguments}"), code, part);
    }
}

#[test]
fn glslang_relaxes_and_hides_warnings_on_request() {
    let folder = Folder::new();
    folder.expect("glslang -r loose.frag", 0, "loose.frag\nWARNING: 0:1: ");
    folder.expect("glslang -r -w loose.frag", 0, "");
}

#[test]
fn glslang_reads_standard_input_macros_and_includes() {
    let folder = Folder::new();
    let run = folder.start(CHAMFER.as_ref(), "compat glslang -l --stdin -S vert", FILES[0].1);
    assert!(run.code == 2 && run.out.starts_with("stdin\nERROR: stdin:2: "), "{run:?}");
    folder.expect("glslang includes.frag", 2, "ERROR: 0:2: ");
    folder.expect("glslang -Imy+headers -DCOUNT=2 includes.frag", 0, "");
    folder.expect("glslang -Imy+headers --D COUNT=2 -UCOUNT includes.frag", 2, "ERROR: my headers/size.h:2: 'COUNT'");
    folder.expect("glslang -E -Imy+headers -DCOUNT=2 includes.frag", 0, "const int SIZE = 2;");
    let run = folder.compat("glslang -E includes.frag");
    assert!(run.code == 2 && run.out.is_empty() && run.err.starts_with("ERROR: 0:2: "), "{run:?}");

    let wide = format!("\u{FEFF}{}// é\r\n", FILES[2].1);
    folder.write("wide.frag", &wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.expect("glslang wide.frag", 0, "");
}

#[test]
fn glslang_writes_spirv() {
    let folder = Folder::new();
    let header = |name| folder.read(name)[..8].to_vec();
    folder.expect("glslang -V good.vert.glsl good.frag", 0, "good.frag\n");
    assert_eq!([header("vert.spv"), header("frag.spv")], [[3, 2, 0x23, 7, 0, 0, 1, 0]; 2]);
    folder.expect("glslang --quiet --target-env vulkan1.1 --target-env spirv1.4 good.frag -o out.spv", 0, "");
    assert_eq!(header("out.spv")[4..], [0, 4, 1, 0]);

    folder.expect(
        "glslang --quiet -V -Imy+headers -DCOUNT=VULKAN includes.frag --vn code -o out.h --depfile out.d",
        0,
        "",
    );
    assert!(folder.read("out.h").starts_with(b"#pragma once\nconst uint32_t code[] = {\n\t0x07230203,0x00010000,"));
    let rule = String::from_utf8(folder.read("out.d")).unwrap();
    assert!(rule.starts_with("out.h:") && rule.contains("includes.frag") && rule.contains("my\\ headers"), "{rule}");
}

#[test]
fn glslang_leaves_the_conventions_of_vulkan() {
    let folder = Folder::new();
    folder.write("a.tese", b"#version 320 es\nlayout(quads, cw) in; void main() { gl_Position = gl_TessCoord.xyzz; }");
    folder.write("a.frag", b"void main() { gl_FragColor = gl_PointCoord.xyxy; }");
    let instructions = |name: &str| {
        folder.expect(&format!("glslang --quiet -V {name} -o out.spv"), 0, "");
        rspirv::binary::Disassemble::disassemble(&rspirv::dr::load_bytes(folder.read("out.spv")).unwrap())
    };
    let both = instructions("a.tese") + &instructions("a.frag");
    assert!(
        both.contains("VertexOrderCw") && !["OpFAdd", "OpFSub", "OpFMul"].iter().any(|it| both.contains(it)),
        "{both}"
    );
}

#[cfg(unix)]
#[test]
fn glslang_takes_the_flags_of_flycheck() {
    let flags = "glslang --relaxed-errors -t -d -Od -I. -o /dev/stdout --client vulkan100 -x --quiet";
    Folder::new().expect(&format!("{flags} bad.vert"), 2, "ERROR: bad.vert:2: ");
    Folder::new().expect(&format!("{flags} good.frag"), 0, "\t0x07230203,");
}

#[test]
fn what_cannot_be_honoured_is_a_usage_error() {
    let folder = Folder::new();
    for (arguments, part) in [
        ("glslang", "no file"),
        ("glslang none.vert", "unable to open input file none.vert"),
        ("glslang my+headers/size.h", "names no stage"),
        ("glslang --target-env opengl3 good.frag", "no version of Vulkan, OpenGL or SPIR-V"),
        ("glslang -D good.frag", "HLSL"),
        ("glslang -q good.frag", "-q: not supported by chamfer"),
        ("glslang -V --sep start good.frag", "`main`"),
        ("glslang -V --target-env spirv1.7 good.frag", "no version of Vulkan, OpenGL or SPIR-V"),
        ("glslang -V --vn a;b good.frag", "no identifier"),
        ("glslang -E -l good.frag", "-E"),
        ("glslang -o out.spv good.frag", "need -V"),
        ("glslang --stdin", "needs -S"),
        ("glslang good.frag -o", "a value must follow"),
        ("angle -o", "no file"),
        ("angle -i plain.vert", "no such tree"),
        ("angle -b=h9 plain.vert", "HLSL"),
        ("angle -x=w0 plain.vert", "unrecognized"),
    ] {
        folder.expect(arguments, 1, part);
    }
}

#[test]
fn angle_prints_its_sections() {
    let run = Folder::new().compat("angle plain.vert -b=g330 -o -u plain.vert");
    let log = |number| {
        format!("#### BEGIN COMPILER {number} INFO LOG ####\n\n#### END COMPILER {number} INFO LOG ####\n\n\n")
    };
    let variables = "#### BEGIN COMPILER 1 VARIABLES ####
uniform 0 : name=s, mappedName=_us, type=UNKNOWN, arraySizes=
         struct S
           field 0 : name=m, mappedName=_um, type=GL_FLOAT_MAT2, arraySizes=3 \n\n
output varying 0 : name=gl_Position, mappedName=gl_Position, type=GL_FLOAT_VEC4, arraySizes=

attribute 0 : name=at, mappedName=_uat, type=GL_FLOAT_VEC4, arraySizes=\n\n\n\n
#### END COMPILER 1 VARIABLES ####\n\n\n";
    assert!(
        run.out.starts_with(&(log(0) + &log(1) + "#### BEGIN COMPILER 1 OBJ CODE ####\n#version 330")),
        "{}",
        run.out
    );
    assert!(run.code == 0 && run.out.contains("float _ux = 0.0;") && run.out.ends_with(variables), "{}", run.out);
}

#[test]
fn angle_names_types_and_blocks() {
    let folder = Folder::new();
    let declarations =
        "uniform mat2x3 a[4][5]; uniform highp usamplerCubeArray b; layout(binding = 0) uniform atomic_uint c;
        layout(r32i) uniform highp iimage3D d; buffer Data { uvec2 e; };";
    folder.write(
        "all.comp",
        format!("#version 320 es\nlayout(local_size_x = 1) in; {declarations} void main() {{}}").as_bytes(),
    );
    for part in [
        "GL_FLOAT_MAT2x3, arraySizes=5 4 \n",
        "GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY,",
        "GL_UNSIGNED_INT_ATOMIC_COUNTER,",
        "GL_INT_IMAGE_3D,",
        "SSBO 0 : name=Data, mappedName=_uData\n        field 0 : name=e, mappedName=_ue, type=GL_UNSIGNED_INT_VEC2,",
    ] {
        folder.expect("angle -s=e32 -u all.comp", 0, part);
    }
}

#[test]
fn angle_flags_affect_later_files_and_a_failure_ends_the_run() {
    let folder = Folder::new();
    folder.expect("angle -s=w -x=g -o depth.frag", 0, "gl_FragDepthEXT = 0.5;");
    folder.expect("angle -b=v -o plain.vert", 0, "OpEntryPoint Vertex");
    folder.expect("angle none.frag", 2, "Error: unable to open input file: none.frag");
    folder.expect("angle -h", 0, "Usage: angle_shader_translator");
    let run = folder.compat("angle depth.frag -x=g depth.frag");
    assert!(run.code == 2 && run.out.contains("ERROR: 0:1: ") && !run.out.contains("COMPILER 1"), "{run:?}");
}

#[test]
fn no_workflow_command_is_printed() {
    let folder = Folder::new();
    folder.write("a.vert", b"#error ##[group] ##vso[task.complete]\nvoid main() {}");
    for arguments in ["glslang a.vert", "glslang -E a.vert", "angle a.vert"] {
        let run = folder.compat(arguments);
        let printed = run.out + &run.err;
        assert!(printed.contains("[group]") && !printed.contains("##[") && !printed.contains("##vso["), "{printed}");
    }
}

#[test]
fn angle_offers_geometry_shaders_to_every_stage_and_draws_views_as_instances() {
    let layer = "#version 310 es\n#extension GL_EXT_geometry_shader : require\nvoid main() { gl_Layer; }";
    let views = "#version 300 es\n#extension GL_OVR_multiview : require\nlayout(num_views = 2) in;\nvoid main() {}";
    let folder = Folder::new();
    folder.write("a.frag", layer.as_bytes());
    folder.write("a.vert", views.as_bytes());
    folder.expect("angle -s=e31 a.frag", 0, "INFO LOG");
    folder.expect("angle -s=e3 -x=m -b=g410 -o a.vert", 0, "multiviewBaseViewLayerIndex");
}
