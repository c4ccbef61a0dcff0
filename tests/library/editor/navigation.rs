use super::Fixture;
use chamfer::editor::{Declared, Position, switched_off};

fn definition(text: &str) -> Option<String> {
    Fixture::fragment(text).definition()
}

/// A `*` marks a declaration.
fn references(text: &str) -> Vec<String> {
    let fixture = Fixture::fragment(text);
    let found = fixture.analysis().references(fixture.cursor);
    found.iter().map(|it| fixture.place(&it.location) + if it.is_declaration { "*" } else { "" }).collect()
}

#[test]
fn names_follow_their_scopes() {
    let of = |body: &str| definition(&format!("int i;\nvoid main() {{\n{body}\n}}")).unwrap();
    assert_eq!(of("int i = $i;"), "i 3:5");
    assert_eq!(of("int i; { $i; }"), "i 5:5");
    assert_eq!(of("{ int i; } $i;"), "i 3:5");
    assert_eq!(of("for (int j, i = 0; ; ) if (true) break; else $i;"), "i 5:13");
    assert_eq!(of("for (int i = 0; i < 2; i++) continue; $i;"), "i 3:5");
}

#[test]
fn a_call_leads_to_the_body_of_its_overload() {
    let text = "int f(int);\nint f(bool b) { return 0; }\nvoid main() { $f(1); f(true); }\nint f(int i) { return i; }";
    assert_eq!(definition(text).unwrap(), "f 6:5");
    assert_eq!(references(text), ["f 3:5*", "f 5:15", "f 6:5*"]);
}

#[test]
fn fields_of_one_name_are_kept_apart() {
    let text = "struct A { int x; };\nuniform B { A a[2]; int x; };\nvoid main() { a[x].$x; ivec2(1).x; }";
    assert_eq!(references(text), ["x 3:16*", "x 5:20"]);
    assert_eq!(definition(&text.replace('$', "").replace("[x]", "[$x]")).unwrap(), "x 4:25");
}

#[test]
fn a_layout_item_is_no_variable_but_its_value_may_be() {
    let text = "const int $location = 1;\nlayout(location = (location)) out vec4 color;";
    assert_eq!(references(text), ["location 3:11*", "location 4:20"]);
}

#[test]
fn definitions_and_references_cross_includes() {
    let of = |body: &str| format!("#include \"chunk.glsl\"\nuniform Light sun;\nvoid main() {{ {body}; }}");
    assert_eq!(definition(&of("fa$de(sun)")).unwrap(), "lib/chunk.glsl fade 3:7");
    assert_eq!(definition(&of("TA$U")).unwrap(), "lib/chunk.glsl TAU 1:9");
    assert_eq!(
        references(&of("sun.$range")),
        ["lib/chunk.glsl range 2:34*", "lib/chunk.glsl range 3:46", "range 5:19"]
    );
    assert_eq!(definition("#include \"chu$nk.glsl\"").unwrap(), "lib/chunk.glsl  1:1");
    assert_eq!(definition("#include \"mis$sing.glsl\""), None);
}

#[test]
fn macros_are_found_in_directives_bodies_and_switched_off_text() {
    let text = "#ifndef N\n#define N 2\n#endif\n#define M N\n#if defined(N) && N < 0\nint a[N];\n#endif\nint b[$N];";
    assert_eq!(references(text), ["N 3:9", "N 4:9*", "N 6:11", "N 7:13", "N 7:19", "N 8:7", "N 10:7"]);
    assert_eq!(definition("#define N 1\n#undef N\n#define N 2\nint a = $N;").unwrap(), "N 5:9");
    assert_eq!(definition("#define N 1\n#undef N\nint N;\nint a = $N;").unwrap(), "N 5:5");
    assert_eq!(definition("#define F(x) x\nint F;\nint a = $F;").unwrap(), "F 4:5");
    assert_eq!(references("int x;\n#define F(x) ($x * x)"), ["x 4:11*", "x 4:15", "x 4:19"]);
}

#[test]
fn names_are_found_through_macros() {
    let text = "int $a;\n#define ADD(x) (x + x + a)\nvoid main() { ADD(a); ADD(1); }";
    assert_eq!(references(text), ["a 3:5*", "a 4:25", "a 5:19"]);
    assert_eq!(definition("struct S { int x; } s;\n#if 0\nint b = s.$x;\n#endif").unwrap(), "x 3:16");
}

#[test]
fn a_builtin_has_references_but_no_definition() {
    let text = "void main() { $abs(1); abs(1.0); }";
    assert_eq!((definition(text), references(text)), (None, vec!["abs 3:15".to_owned(), "abs 3:23".to_owned()]));
}

#[test]
fn places_are_right_after_continuations_and_accents() {
    assert_eq!(definition("/* é */ int a\\\r\nb; int c = /* 光 */ a$b;").unwrap(), "a\\\r\nb 3:13");
    assert_eq!(
        definition("#define A \\\n 1\n#include \"chunk.glsl\"\nfloat a = T$AU;").unwrap(),
        "lib/chunk.glsl TAU 1:9"
    );
}

#[test]
fn a_place_outside_the_shader_has_no_answer() {
    let fixture = Fixture::fragment("int a;");
    for outside in [Position { file: 1, offset: 0 }, Position { file: 0, offset: usize::MAX }] {
        assert_eq!(fixture.analysis().hover(outside), None);
        assert_eq!(fixture.analysis().completions(outside), []);
    }
}

#[test]
fn the_outline_has_the_files_own_globals() {
    let fixture = Fixture::fragment(
        "#include \"chunk.glsl\"\n#define N 2\n#if 0\n#define OFF\n#endif\nconst int a = N, b = 3;\n\
         uniform Camera { bool on; };\nvoid main() { int local; }",
    );
    let line = |it: &Declared| format!("{:?} {} `{}`", it.kind, it.name, fixture.text(&it.location));
    let outline = fixture.analysis().outline(0);
    assert_eq!(
        outline.iter().map(line).collect::<Vec<_>>(),
        [
            "Macro N `#define N 2`",
            "Constant a `const int a = N`",
            "Constant b `const int a = N, b = 3`",
            "Block Camera `uniform Camera { bool on; }`",
            "Function main `void main() { int local; }`",
        ]
    );
    assert_eq!(line(&outline[3].children[0]), "Field on `bool on`");
    assert_eq!(fixture.analysis().outline(1).iter().map(|it| &it.name).collect::<Vec<_>>(), ["TAU", "Light", "fade"]);
}

#[test]
fn switched_off_text_is_listed_without_its_directives() {
    let fixture =
        Fixture::fragment("#if 0\nint a;\n#if 1\n#endif\n#else\nint b;\n#endif\n#ifdef X\n#endif\n#if 0\n  é\n#endif");
    let regions = switched_off(&fixture.shader);
    assert_eq!(regions.iter().map(|it| fixture.text(it)).collect::<Vec<_>>(), ["int a;\n#if 1\n#endif", "é"]);
}
