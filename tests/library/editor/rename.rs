use super::{FRAGMENT, Fixture};
use chamfer::editor::Position;
use chamfer::{Compiler, Config, Stage};

/// The text with the name at the cursor changed to `n`, or the reason why not.
fn renamed(text: &str) -> String {
    let fixture = Fixture::fragment(text);
    match fixture.analysis().rename(fixture.cursor, Some("n")) {
        Ok(renaming) => {
            let mut text = format!("{FRAGMENT}{}", text.replace('$', ""));
            renaming.places.iter().rev().for_each(|place| text.replace_range(place.bytes.clone(), "n"));
            text[FRAGMENT.len()..].to_owned()
        }
        Err(refusal) => refusal.reason,
    }
}

#[test]
fn only_the_one_symbol_changes() {
    assert_eq!(
        renamed("int $x; void f(int x) { x; } void g() { x; ivec2(1).x; }"),
        "int n; void f(int x) { x; } void g() { n; ivec2(1).x; }"
    );
    assert_eq!(
        renamed("void f(int); void f(bool) {} void $f(int) { f(true); }"),
        "void n(int); void f(bool) {} void n(int) { f(true); }"
    );
    assert_eq!(renamed("struct $S { int a; }; S s = S(1);"), "struct n { int a; }; n s = n(1);");
    assert_eq!(
        renamed("#define $A(x) x\n#ifdef A\nint a = A(1);\n#endif"),
        "#define n(x) x\n#ifdef n\nint a = n(1);\n#endif"
    );
}

#[test]
fn switched_off_text_and_macros_follow() {
    assert_eq!(
        renamed("#ifdef A\nuniform int a;\n#else\nint $a;\n#endif\n#define B a\n#if 0\nint c = a;\n#endif"),
        "#ifdef A\nuniform int n;\n#else\nint n;\n#endif\n#define B n\n#if 0\nint c = n;\n#endif"
    );
    assert_eq!(
        renamed("struct S { int $a; } s;\n#if 0\nint a = s.a;\n#endif"),
        "struct S { int n; } s;\n#if 0\nint a = s.n;\n#endif"
    );
}

#[test]
fn doubt_is_a_refusal() {
    assert_eq!(
        renamed("#define A a\nvoid f(int $a) { A; } void g(int a) { A; }"),
        "`a` stands for several things through a macro"
    );
    for text in [
        "int $a; void f(int a) {}\n#define A a",
        "struct S { int $a; }; uniform B { int a; };\n#if 0\nvoid g() { unknown.a; }\n#endif",
    ] {
        assert_eq!(renamed(text), "`a` may or may not be the same one here");
    }
    assert_eq!(renamed("void main() { $abs(1); }"), "`abs` is built in");
    assert_eq!(renamed("void $main() {}"), "`main` is the language's own name");
}

#[test]
fn a_new_name_must_capture_nothing() {
    for text in [
        "int $a; int n;",
        "int $a; void f(int n) { a; }",
        "int n; void f(int $a) { n; }",
        "struct S { int $a, n; };",
        "int $a;\n#if 0\nint n;\n#endif",
    ] {
        assert_eq!(renamed(text), "`n` is taken", "{text}");
    }
    assert_eq!(
        renamed("void f(int n) {} struct S { int n; }; int $a;"),
        "void f(int n) {} struct S { int n; }; int n;"
    );
    let fixture = Fixture::fragment("#define M 1\nint $a;");
    for name in ["", "1a", "a b", "float", "mix", "gl_a", "a__b", "M"] {
        assert!(fixture.analysis().rename(fixture.cursor, Some(name)).is_err(), "{name}");
    }
}

#[test]
fn what_stages_share_is_found_in_the_other() {
    let vertex = Fixture::new(
        Stage::Vertex,
        "#version 300 es\nin vec2 own; out vec2 uv; struct S { int a; }; uniform B { S s; } b;",
    );
    let places_in_vertex = |text: &str| {
        let fixture = Fixture::fragment(text);
        let link = fixture.analysis().rename(fixture.cursor, Some("n")).unwrap().link?;
        Some(vertex.analysis().rename_linked(&link, Some("n")).unwrap().places.len())
    };
    assert_eq!(places_in_vertex("in vec2 $uv;"), Some(1));
    assert_eq!(places_in_vertex("in vec2 $own;"), Some(0));
    assert_eq!(places_in_vertex("struct $S { int a; }; uniform B { S s; } b;"), Some(2));
    assert_eq!(places_in_vertex("struct S { int a; }; uniform B { S s; } $b;"), None);
    assert_eq!(places_in_vertex("out vec2 $uv;"), None);
}

#[test]
fn arguments_get_the_names_of_their_parameters() {
    let fixture = Fixture::fragment(
        "#define PI 3.0\n#define CALL f(1.0, 1.0)\nuniform sampler2D s; struct S { float a; };\nvoid f(float from, float to) {}\n\
         void main() { float to; f((PI), to); CALL; S(2.0); textureLod(s, vec2(0), 4.0); f(5.0, ",
    );
    let hints = fixture.analysis().parameter_hints(0);
    let shown: Vec<_> = hints.iter().map(|hint| format!("{}: {}", hint.name, fixture.text(&hint.location))).collect();
    assert_eq!(shown, ["from: (", "a: 2.0", "lod: 4.0", "from: 5.0"]);
}

#[test]
fn any_rename_in_the_samples_leaves_each_name_its_declaration() {
    let declarations = |config: &Config, text: &str| {
        let ast = Compiler::new(config.clone()).annotate(Stage::Fragment, text);
        let nodes: Vec<_> = ast.walk().map(|visit| ast.declaration_of(visit.node).map(|symbol| symbol.node)).collect();
        let names: Vec<_> = ast.symbols().iter().map(|symbol| ast.locate(symbol.name_span()).bytes.start).collect();
        (ast.shader().is_valid(), nodes, names)
    };
    let mut count = 0;
    for entry in crate::support::repository_path("tests/library/outputs/shaders").read_dir().unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let fixture = Fixture::new(Stage::Fragment, &text);
        let (analysis, (is_valid, nodes, names)) = (fixture.analysis(), declarations(&fixture.config, &text));
        // The samples use these names too, so some renames must be refused.
        for (offset, new_name) in
            names.into_iter().filter(|_| is_valid).zip(["fresh", "i", "color", "a"].iter().cycle())
        {
            let Ok(renaming) = analysis.rename(Position { file: 0, offset }, Some(new_name)) else { continue };
            let mut renamed = text.clone();
            renaming.places.iter().rev().for_each(|place| renamed.replace_range(place.bytes.clone(), new_name));
            let (is_still_valid, new_nodes, _) = declarations(&fixture.config, &renamed);
            assert!(is_still_valid && new_nodes == nodes, "{renamed}");
            count += 1;
        }
    }
    assert!(count > 50, "{count}");
}

#[test]
fn a_macro_does_not_take_a_name_that_is_in_use() {
    assert!(renamed("#define $A 1\nint n = A;").contains("is taken"));
}

#[test]
fn a_local_does_not_follow_into_other_functions_that_are_switched_off() {
    assert_eq!(
        renamed("void f() { int $a; }\nvoid g() {\n#if 0\nint a;\n#endif\n}"),
        "void f() { int n; }\nvoid g() {\n#if 0\nint a;\n#endif\n}"
    );
}
