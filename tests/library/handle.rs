//! A handle is reused, and moves between threads.

use crate::support::repository_path;
use chamfer::{Code, Compiler, Spec, Stage, Target, VulkanVersion};

/// Whole shaders of every stage, and each of them cut off in its middle.
fn shaders() -> Vec<(Stage, String)> {
    let mut shaders = Vec::new();
    for entry in repository_path("tests/library/outputs/shaders").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let stage = Stage::from_suffix(path.extension().unwrap().to_str().unwrap()).unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        shaders.push((stage, text.chars().take(text.len() / 2).collect()));
        shaders.push((stage, text));
    }
    shaders
}

fn results(compiler: &mut Compiler, (stage, source): &(Stage, String)) -> String {
    let shader = compiler.check(*stage, source);
    let mut all = shader.info_log();
    for target in [Target::Essl, Target::Glsl, Target::Spirv(VulkanVersion::V1_0)] {
        compiler.config_mut().target = target;
        all += &format!("{:?}", compiler.translate(&shader));
    }
    compiler.recycle(shader);
    all
}

#[test]
fn a_used_handle_gives_what_a_new_one_does_in_any_order() {
    let shaders = shaders();
    let expected: Vec<String> = shaders.iter().map(|it| results(&mut Compiler::new(Spec::Gles32), it)).collect();
    assert!(expected.iter().any(|text| text.contains("void main")));
    let mut used = Compiler::new(Spec::Gles32);
    for stride in [1, 3, 7, shaders.len() - 1] {
        for position in (0..shaders.len()).map(|step| step * stride % shaders.len()) {
            assert_eq!(results(&mut used, &shaders[position]), expected[position]);
        }
    }
}

#[test]
fn compile_gives_what_check_and_translate_do() {
    let mut compiler = Compiler::new(Spec::Gles32);
    for target in [Target::Essl, Target::Glsl, Target::Spirv(VulkanVersion::V1_0)] {
        compiler.config_mut().target = target;
        for (stage, source) in shaders() {
            let shader = compiler.check(stage, &source);
            match (compiler.compile(stage, &source), compiler.translate(&shader)) {
                (Ok(one), Ok(other)) => assert_eq!((one.text(), one.spirv()), (other.text(), other.spirv())),
                (Err(one), Err(other)) => assert!(one.to_string().ends_with(&other.to_string())),
                (one, other) => panic!("{one:?} against {other:?}"),
            }
        }
    }
}

#[test]
fn compile_keeps_the_warnings_of_the_shader_and_of_its_translation() {
    let mut compiler = Compiler::new(Spec::WebGl);
    compiler.config_mut().target = Target::Essl300;
    compiler.config_mut().options.keep_names = true;
    let translation = compiler.compile(Stage::Vertex, "#pragma odd\nattribute vec4 layout; void main() {}").unwrap();
    let codes: Vec<Code> = translation.warnings().iter().map(|warning| warning.code).collect();
    assert_eq!(codes, [Code::UnknownPragma, Code::NameNotKept]);
}

#[test]
fn a_shader_outlives_its_handle_and_its_thread() {
    let mut compiler = Compiler::new(Spec::WebGl);
    let check = move || compiler.check(Stage::Vertex, "void main() { gl_PointSize = 2.0; }");
    let shader = std::thread::spawn(check).join().unwrap();
    let translation = Compiler::new(Spec::WebGl).translate(&shader).unwrap();
    assert!(translation.text().unwrap().contains("gl_PointSize = 2.0;"));
}
