//! What build scripts ask of `glslangValidator` and `glslc`. The numbers are those that glslang 16.6 gives.

use crate::support::{Folder, Run};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};
use std::collections::BTreeMap;

const PLAIN: &str = "#version 310 es\nvoid main() { gl_Position = vec4(1); }\n";
const UNNUMBERED: &str = "#version 310 es
in vec4 spare; in mat2 turn; in vec4 at; out vec4 late[2]; out vec4 early;
uniform First { vec4 a; } first;
#include \"samplers.h\"
layout(binding = 3) uniform Dead { vec4 b; } dead;
readonly buffer Data { vec4 c; } data;
void main() { early = late[0] = at + first.a + data.c + texture(one, turn[0]) + texture(many[1], turn[1]); }";
const SAMPLERS: &str =
    "uniform sampler2D unused; uniform sampler2D many[3]; layout(binding = 1) uniform sampler2D one;";

fn module(folder: &Folder, name: &str) -> Module {
    rspirv::dr::load_bytes(folder.read(name)).unwrap()
}

/// `name=number` for each variable with this decoration, by name.
fn numbers(module: &Module, decoration: Decoration) -> String {
    let name_of =
        |id: &Operand| module.debug_names.iter().find(|it| it.class.opcode == Op::Name && it.operands[0] == *id);
    let numbered = |it: &Instruction| match &it.operands[..] {
        [id, Operand::Decoration(kind), Operand::LiteralBit32(number)] if *kind == decoration => {
            Some((name_of(id)?.operands[1].unwrap_literal_string().to_owned(), *number))
        }
        _ => None,
    };
    let all: BTreeMap<_, _> = module.annotations.iter().filter_map(numbered).collect();
    all.iter().map(|(name, number)| format!("{name}={number}")).collect::<Vec<_>>().join(" ")
}

fn unnumbered(command: &str) -> Module {
    let folder = Folder::with(&[("a.vert", UNNUMBERED), ("samplers.h", SAMPLERS)]);
    let mut command = folder.command(&format!("compat {command} a.vert -o a.spv"));
    if command.get_args().any(|argument| argument == "glslang") {
        command.args(["-V", "-P#extension GL_GOOGLE_include_directive : enable"]);
    }
    Run::of(&mut command, "").success();
    module(&folder, "a.spv")
}

#[test]
fn locations_follow_the_declarations() {
    for command in ["glslang --aml --amb", "glslc -fauto-map-locations -fauto-bind-uniforms"] {
        let locations = numbers(&unnumbered(command), Decoration::Location).replace("spare=0 ", "");
        assert_eq!(locations, "at=3 early=2 late=0 turn=1");
    }
}

#[test]
fn a_written_location_is_not_given_again() {
    let shader =
        "#version 310 es\nin mat2 a; layout(location = 1) in vec4 b; void main() { gl_Position = b + a[0].x; }";
    let folder = Folder::with(&[("a.vert", shader)]);
    folder.run("compat glslang -V --aml a.vert").success();
    assert_eq!(numbers(&module(&folder, "vert.spv"), Decoration::Location), "a=2 b=1");
}

#[test]
fn bindings_fill_the_gaps_from_each_shift_on() {
    for (flags, expected) in [
        ("glslang --aml --amb", "data=4 first=0 many=2 one=1"),
        ("glslang --aml --amb --sub 10 --scsb vert 20 --sbb frag 30", "data=0 first=10 many=20 one=21"),
        ("glslang --aml --amb --shift-UBO-binding 10 1 40 0 --stb 50", "data=2 first=40 many=0 one=1"),
        ("glslang --aml --amb --bindings-per-resource-type --sub 5 --sbb 9", "data=9 first=5 many=0 one=1"),
        ("glslc -fauto-map-locations -fauto-bind-uniforms -ftexture-binding-base 7", "data=1 first=0 many=7 one=8"),
    ] {
        let bindings = numbers(&unnumbered(flags), Decoration::Binding);
        let used: Vec<_> =
            bindings.split(' ').filter(|it| !it.starts_with("dead") && !it.starts_with("unused")).collect();
        assert_eq!(used.join(" "), expected, "{flags}");
    }
    assert!(numbers(&unnumbered("glslang --aml --amb --rsb 3"), Decoration::DescriptorSet).contains("first=3"));
}

#[test]
fn glslang_takes_the_flags_of_build_scripts() {
    let folder = Folder::with(&[("a.vert", PLAIN), ("old.vert", "#version 100\nvoid main() { gl_VertexID; x; }")]);
    let build = |flags: &str| {
        folder.run(&format!("compat glslang -V {flags} a.vert")).success();
        module(&folder, "vert.spv")
    };
    let entry_point = |module: Module| module.entry_points[0].operands[2].unwrap_literal_string().to_owned();
    assert_eq!(entry_point(build("-Os --spirv-val --keep-uncalled -e start --sep main")), "start");
    assert_eq!(entry_point(build("-e start")), "main");
    assert_eq!(build("--target-env vulkan1.4").header.unwrap().version(), (1, 6));
    assert_eq!(build("--target-env spirv1.3").header.unwrap().version(), (1, 3));
    assert_eq!(build("--target-env vulkan1.3 --target-env spirv1.5").header.unwrap().version(), (1, 5));
    assert!(folder.run("compat glslang -H --invert-y a.vert").success().contains("OpFNegate"));
    let log = folder.run("compat glslang --glsl-version 300es --error-column --absolute-path old.vert").out;
    assert!(log.contains("old.vert:2:28: 'x'") && log.contains("1 compilation") && !log.contains(" old.vert"), "{log}");
}

#[test]
fn glslc_names_its_outputs_and_their_rules() {
    let shader = "#version 310 es\n#include \"one.h\"\n#include <two.h>\nvoid main() { gl_PointSize = ONE + TWO + N; }";
    let folder =
        Folder::with(&[("src/a.vert", shader), ("src/one.h", "#define ONE 1."), ("lib/two.h", "#define TWO 2.")]);
    let glslc = |arguments: &str| folder.run(&format!("compat glslc -I lib -DN=3. src/a.vert {arguments}"));
    let sources = "src/a.vert src/one.h lib/two.h\n";
    assert_eq!(glslc("-M").success(), format!("a.vert.spv: {sources}"));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    for (arguments, output) in [("", "a.spv"), ("-c -MD", "a.vert.spv"), ("-MD -MF b.d -o out/b.spv", "out/b.spv")] {
        assert_eq!(glslc(arguments).success(), "");
        module(&folder, output);
    }
    assert_eq!(folder.text("a.vert.spv.d"), format!("a.vert.spv: {sources}"));
    assert_eq!(folder.text("b.d"), format!("out/b.spv: {sources}"));
    assert_eq!(glslc("-o -").bytes, folder.read("a.spv"));
    let list = glslc("-mfmt=c -o -").success();
    assert!(list.starts_with("{0x07230203,0x00010000,") && list.ends_with("}\n"), "{list}");
    assert!(glslc("-S -o -").success().contains("OpName") && !glslc("-S -O -o -").success().contains("OpName"));
    assert!(glslc("-E").success().contains("1. + 2. + 3."));
    glslc("-o src/one.h").fails(1, "one of the inputs");
    glslc("-c src/a.vert -o x").fails(1, "cannot specify -o");
    glslc("-fjoy").fails(1, "glslc: error: unsupported option: '-fjoy'");
}

#[test]
fn glslc_finds_the_stage() {
    let both = "#version 310 es\n#ifdef V\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage( fragment )\n#endif\nvoid main() {}";
    let folder = Folder::with(&[("a.glsl", both), ("b.vert", both), ("c.glsl", PLAIN)]);
    for (arguments, model) in
        [("a.glsl -DV", "Vertex"), ("b.vert", "Fragment"), ("-fshader-stage=vert a.glsl", "Vertex")]
    {
        let assembly = folder.run(&format!("compat glslc -Werror -S -o - {arguments}")).success();
        assert!(assembly.contains(&format!("OpEntryPoint {model}")), "{arguments}");
    }
    folder.run("compat glslc -c c.glsl a.glsl").fails(1, "'c.glsl': the stage is not known");
    assert!(folder.path("a.spv").exists());
    Run::of(&mut folder.command("compat glslc -fshader-stage=vertex - -o in.spv"), PLAIN).success();
}

#[test]
fn glslc_hides_or_denies_warnings() {
    let folder = Folder::with(&[("a.vert", &PLAIN.replace("void", "#extension GL_joy : warn\nvoid"))]);
    folder.run("compat glslc -Werror a.vert").fails(1, "a.vert:2: error: ");
    assert!(!folder.path("a.spv").exists());
    folder.run("compat glslc a.vert").fails(0, "1 warning generated.");
    assert_eq!(folder.run("compat glslc -w -Werror a.vert").err, "");
}

#[test]
fn buffers_are_laid_out_and_bound_as_written() {
    let shader = "#version 310 es\nlayout(local_size_x = 1) in;
        layout(binding = 2) buffer A { float a[]; } first; layout(binding = 2) buffer B { int b[]; } second;
        void main() { first.a[0] = float(second.b[1]); }";
    let folder = Folder::with(&[("a.comp", shader)]);
    let assembly = folder.run("compat glslang -H a.comp").success();
    assert!(assembly.contains("ArrayStride 4") && !assembly.contains("ArrayStride 16"), "{assembly}");
    assert_eq!(numbers(&module(&folder, "comp.spv"), Decoration::Binding), "first=2 second=2");
}

#[test]
fn spirv_is_made_of_vulkan_glsl_and_on_request_of_opengls() {
    let both = "#version 310 es\n#ifdef VULKAN\nlayout(set = 1, binding = 2)\n#endif\nuniform U { vec4 k; } u;
        void main() { gl_Position = u.k * float(gl_VertexIndex); }";
    let loose = "uniform vec4 k; void main() { gl_Position = k; }";
    let [es, desktop] = ["310 es", "450"].map(|version| format!("#version {version}\n{loose}"));
    let folder = Folder::with(&[("both.vert", both), ("es.vert", &es), ("desktop.vert", &desktop)]);
    for command in ["glslang -V", "glslc"] {
        folder.run(&format!("compat {command} both.vert -o a.spv")).success();
        assert_eq!(numbers(&module(&folder, "a.spv"), Decoration::DescriptorSet), "u=1");
    }
    let code = |arguments: &str| folder.run(&format!("compat {arguments}")).code;
    assert_eq!(["glslang -V es.vert", "glslang -V -R desktop.vert"].map(code), [0, 0]);
    assert_eq!(["glslang -V desktop.vert", "glslang both.vert", "glslc es.vert"].map(code), [2, 2, 1]);
}

#[test]
fn spirv_for_opengl_keeps_its_loose_uniforms() {
    let shader = "#version 450\n#if defined VULKAN || GL_SPIRV != 100\n#error\n#endif\nuniform sampler2D maps[2], last;
        uniform vec4 k; void main() { gl_Position = k * texture(maps[1], k.xy) * texture(last, k.zw); }";
    let folder = Folder::with(&[("a.vert", shader)]);
    for command in ["glslang -G --aml --amb", "glslc --target-env=opengl -fauto-map-locations -fauto-bind-uniforms"] {
        folder.run(&format!("compat {command} a.vert -o a.spv")).success();
        assert_eq!(numbers(&module(&folder, "a.spv"), Decoration::Location), "k=3 last=2 maps=0");
        assert_eq!(numbers(&module(&folder, "a.spv"), Decoration::Binding), "last=2 maps=0");
    }
    assert_eq!(folder.run("compat glslang -G a.vert").code, 2);
    folder.run("translate a.vert --to spirv-opengl --assign-locations -o b.spv").success();
}

#[test]
fn a_ray_query_needs_no_value() {
    let shader = "#version 460\n#extension GL_EXT_ray_query : require\nlayout(binding = 0) uniform accelerationStructureEXT scene;
        void main() { rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 1.0); }";
    assert_eq!(Folder::with(&[("a.comp", shader)]).findings("--spec vulkan"), [""; 0]);
}
