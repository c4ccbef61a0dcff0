use super::Fixture;
use chamfer::Stage;

fn hover(text: &str) -> Vec<String> {
    Fixture::fragment(text).hover()
}

#[test]
fn a_precision_comes_with_its_origin() {
    assert_eq!(
        hover("uniform vec3 tint[2];\nvoid main() { ti$nt[0]; }"),
        ["uniform mediump vec3 tint[2]", "`mediump` comes from `precision mediump float;` on line 2."]
    );
    assert_eq!(
        hover("layout(location = 0) out highp vec4 color$;"),
        ["layout(location = 0) out highp vec4 color", "`highp` is written in its declaration."]
    );
    assert_eq!(
        hover("void main() { uvec2 a, $b; }"),
        ["mediump uvec2 b", "`mediump` is the language's default for `int` in fragment shaders."]
    );
    assert_eq!(
        hover("uniform sampler3D $volume;"),
        ["uniform sampler3D volume", "It has no precision: `sampler3D` has no default here."]
    );
    assert_eq!(hover("bool $flag;"), ["bool flag"]);
}

#[test]
fn a_precision_statement_holds_to_the_end_of_its_scope() {
    assert_eq!(hover("void main() { { precision lowp float; float $a; } }")[0], "lowp float a");
    assert_eq!(hover("void main() { { precision lowp float; } float $a; }")[0], "mediump float a");
    assert_eq!(hover("float a; precision lowp float; void main() { $a; }")[0], "mediump float a");
}

#[test]
fn a_precision_from_another_file_names_that_file() {
    let fixture = Fixture::fragment("#include \"chunk.glsl\"\n");
    let range = chamfer::editor::Position { file: 1, offset: super::CHUNK.find("range").unwrap() };
    let note = fixture.analysis().hover(range).unwrap().sections.remove(0).note;
    assert_eq!(note.unwrap(), "`mediump` comes from `precision mediump float;` on line 2 of the shader.");
}

#[test]
fn an_operation_names_the_operand_that_gives_its_precision() {
    let globals = "struct S { highp float depth; }; uniform S s; uniform vec3 v;\n";
    let of = |expression: &str| hover(&format!("{globals}void main() {{ {expression}; }}"));
    assert_eq!(of("v $* (2.0 + s.depth)"), ["highp vec3", "The result is `highp`, which comes from `s.depth`."]);
    assert_eq!(of("v.z$y"), ["mediump vec2", "The result is `mediump`, which comes from `v`."]);
    assert_eq!(of("1.$5"), ["float", "It has no precision of its own, and takes that of what uses it."]);
    assert_eq!(of("v.x $< 1.0"), ["bool"]);
    assert_eq!(of("v $* true"), [""; 0]);
}

#[test]
fn constants_show_their_values() {
    assert_eq!(hover("const float $HALF = 1.0 / 2.0;")[0], "const mediump float HALF = 0.5");
    assert_eq!(hover("const bvec2 $B = bvec2(1, 0);")[0], "const bvec2 B = bvec2(true, false)");
    assert_eq!(hover("const highp uint $N = 2u << 2;")[0], "const highp uint N = 8u");
    assert_eq!(
        hover("int n = gl_MaxDraw$Buffers;")[0].split(" = ").next(),
        Some("const mediump int gl_MaxDrawBuffers")
    );
}

#[test]
fn structures_and_blocks_show_their_fields() {
    assert_eq!(hover("struct S { bool a; lowp int b[2]; }; $S s;"), ["struct S {\n    bool a;\n    lowp int b[2];\n}"]);
    assert_eq!(hover("layout(std140) uniform $B { bool on; } b;"), ["layout(std140) uniform B {\n    bool on;\n}"]);
    assert_eq!(hover("uniform B { bool on; } $b[2];"), ["uniform B b[2]"]);
    assert_eq!(hover("uniform struct { bool on; } $s;"), ["uniform struct {…} s"]);
}

#[test]
fn comments_beside_a_declaration_are_shown() {
    let function =
        "bool a; // Of a.\n// Far above.\n\n// Whether it is.\n// Really.\nbool is(in bool b) { return b; }\n";
    assert_eq!(hover(&format!("{function}bool c = $is(true);")), ["// Whether it is.\n// Really.\nbool is(in bool b)"]);
    assert_eq!(hover("bool a; // Größe\nbool b = $a;"), ["// Größe\nbool a"]);
    assert_eq!(hover("bool a; // Of a.\nbool $b;"), ["bool b"]);
}

#[test]
fn a_builtin_function_shows_the_called_overload_and_then_the_others() {
    let shown = hover("uniform highp vec2 v; void main() { a$bs(v); }");
    assert_eq!(shown[..2], ["vec2 abs(vec2)", "In ESSL 1.00 and later. The result is `highp`, which comes from `v`."]);
    assert_eq!(shown[2], "float abs(float)\nvec3 abs(vec3)\nvec4 abs(vec4)");
    assert!(shown[4].starts_with("int abs(int)"));
    assert_eq!(shown[5], "In ESSL 3.00 and later.");
    assert!(hover("void main() { float i; mo$df(1.5, i); }")[0].ends_with("(float, out float)"));
}

#[test]
fn a_builtin_says_what_it_needs() {
    let of = |text: &str| Fixture::new(Stage::Fragment, text).hover();
    let needs = "In ESSL 3.00 and later, or with `GL_OES_standard_derivatives`, in fragment shaders.";
    assert_eq!(of("void main() { dF$dx(1.0); }")[1], format!("{needs} Not available in this shader."));
    assert!(of("#extension GL_OES_standard_derivatives : enable\nvoid main() { dF$dx(1.0); }")[1].starts_with(needs));
    assert_eq!(
        of("void main() { gl_Frag$Color; }"),
        ["out mediump vec4 gl_FragColor", "In ESSL 1.00 only, in fragment shaders."]
    );
    assert!(of("void main() { gl_FragDepth$EXT; }")[1].starts_with("Needs `GL_EXT_frag_depth`"));
    assert_eq!(of("ui$nt a;"), ["uint", "In ESSL 3.00 and later. Not available in this shader."]);
    assert!(of("#extension GL_EXT_frag$_depth : enable\n")[1].contains("gl_FragDepthEXT"));
}

#[test]
fn a_macro_shows_the_definition_in_force() {
    let macros = "#define N 1\n#undef N\n// Two.\n#define N (1  + \\\n 1)\n";
    assert_eq!(hover(&format!("{macros}int a = $N;")), ["// Two.\n#define N (1 + 1)"]);
    assert_eq!(
        hover("#if 0\n#define N(x) x\n#endif\n#ifdef $N\n#endif"),
        ["#define N(x) x", "It is not defined at this point."]
    );
}

#[test]
fn there_is_nothing_to_say_of_blanks_comments_and_unknown_names() {
    for text in ["bool a;  $  bool b;", "bool a; // $a", "bool a = $b;", "#define F(x) $x", "#ifdef $X\n#endif"] {
        assert_eq!(hover(text), [""; 0], "{text}");
    }
}
