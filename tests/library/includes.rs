//! `#include` and preludes, through a caller's resolver.

use chamfer::{Code, Compiler, Include, NamedText, Shader, Spec, Stage, Surroundings};

const ENABLE: &str = "#extension GL_GOOGLE_include_directive : enable\n";

fn check(source: &str, files: &[(&str, &str)], includes_freely: bool) -> Shader {
    let resolver = |include: &Include| {
        let found = files.iter().find(|(name, _)| *name == include.path);
        found.map(|&(name, text)| NamedText::new(name, text)).ok_or_else(|| format!("not from {}", include.includer))
    };
    let mut surroundings = Surroundings::default();
    (surroundings.name, surroundings.includes_freely) = ("main", includes_freely);
    surroundings.resolver = Some(&resolver);
    Compiler::new(Spec::WebGl2).check_in(Stage::Vertex, &format!("{source}\nvoid main() {{}}"), &surroundings)
}

fn codes(shader: &Shader) -> Vec<Code> {
    shader.diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn a_browsers_compile_has_no_includes() {
    let mut compiler = Compiler::new(Spec::WebGl);
    assert_eq!(codes(&compiler.check(Stage::Vertex, "#include \"a\"\nvoid main() {}")), [Code::UnknownDirective]);
    let required = "#extension GL_GOOGLE_include_directive : require\nvoid main() {}";
    assert_eq!(codes(&compiler.check(Stage::Vertex, required)), [Code::UnsupportedExtension]);
}

#[test]
fn the_extension_turns_them_on() {
    let files = [("a//b", "float a;")];
    assert_eq!(codes(&check("#include <a//b>", &files, false)), [Code::Unavailable]);
    assert_eq!(
        codes(&check(&format!("{ENABLE}#include <a//b> // note\nfloat f() {{ return a; }}"), &files, false)),
        []
    );
    assert_eq!(codes(&check(&format!("{ENABLE}#include a//b"), &files, false)), [Code::MalformedDirective]);
    for written in ["a//b", "'a//b'", "\"a//b\";"] {
        assert_eq!(codes(&check(&format!("#include {written}"), &files, true)), [], "{written}");
    }
}

#[test]
fn an_error_stands_in_its_own_file() {
    let shader = check("\n#include \"a\"", &[("a", "#include \"b\""), ("b", "\n\nfloat x = \\\n  y;")], true);
    let at = shader.diagnostics()[0].location.clone().unwrap();
    assert_eq!((shader.file_name(at.file), at.line, at.column), (Some("b"), 4, 3));
    let directive = shader.included_at(at.file).unwrap();
    assert_eq!((shader.file_name(directive.file), shader.included_at(directive.file).unwrap().line), (Some("a"), 2));
}

#[test]
fn a_missing_file_is_one_error() {
    let shader = check("#include \"a\"\nfloat x = y;", &[("a", "#include \"b\"")], true);
    assert_eq!(codes(&shader), [Code::IncludeFailed]);
    assert_eq!(shader.diagnostics()[0].message, "cannot include `b`: not from a");
}

#[test]
fn cycles_are_reported_unless_guarded() {
    let cycle = |first: &str| check("#include \"a\"\n#include \"a\"", &[("a", first), ("b", "#include \"a\"")], true);
    assert_eq!(cycle("#include \"b\"").diagnostics()[0].message, "`a` includes itself: a -> b -> a");
    assert_eq!(codes(&cycle("#pragma once\n#include \"b\"\nfloat a;")), []);
    assert_eq!(codes(&cycle("#ifndef A\n#define A\n#include \"b\"\nfloat a;\n#endif")), []);
}

#[test]
fn a_conditional_ends_in_its_own_file() {
    assert_eq!(codes(&check("#include \"a\"", &[("a", "#if 1")], true)), [Code::UnbalancedConditional]);
    assert_eq!(codes(&check("#if 1\n#include \"a\"\n#endif", &[("a", "#endif")], true)), [Code::UnbalancedConditional]);
}

#[test]
fn depth_and_size_are_bounded() {
    for (count, copies, limit) in [(100, 1, "`include_depth`"), (40, 2, "`source_bytes`")] {
        let text = |next: usize| {
            format!("#include \"{next}\"\n").repeat(copies * usize::from(next < count)) + &" ".repeat(4000)
        };
        let files: Vec<_> = (0..count).map(|number| (number.to_string(), text(number + 1))).collect();
        let shader = check("#include \"0\"", &files.iter().map(|(a, b)| (&**a, &**b)).collect::<Vec<_>>(), true);
        assert_eq!(codes(&shader), [Code::LimitExceeded]);
        assert!(shader.diagnostics()[0].message.contains(limit));
    }
}

#[test]
fn a_line_directive_may_name_a_file() {
    let source = "#extension GL_GOOGLE_cpp_style_line_directive : enable\n#line 40 \"other.glsl\"\nfloat x = y;";
    let shader = check(source, &[], false);
    assert!(shader.info_log().starts_with("ERROR: 1:40: 'y'"), "{}", shader.info_log());
    assert_eq!(shader.file_name(1), Some("other.glsl"));
    assert_eq!(codes(&check("#line 7\nfloat x;", &[], true)), []);
}

#[test]
fn a_prelude_follows_the_version_and_keeps_the_lines() {
    let preludes = [NamedText::new("engine", "\n\nin vec4 position;")];
    let mut surroundings = Surroundings::default();
    surroundings.preludes = &preludes;
    let source = "#version 300 es\nvoid main() { gl_Position = position + y; }";
    let shader = Compiler::new(Spec::WebGl2).check_in(Stage::Vertex, source, &surroundings);
    assert_eq!(shader.info_log(), "ERROR: 0:2: 'y' : undeclared identifier `y`\n");
    assert!(shader.is_foreign(1) && !shader.is_foreign(0));
}
