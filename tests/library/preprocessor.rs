//! Macros, conditionals and the other directives, seen through the text that comes out.

use chamfer::{Code, Compiler, Spec, Stage, Version, declared_version};

/// The tokens that the parser would see, without blanks.
#[track_caller]
fn tokens(source: &str) -> String {
    let result = Compiler::new(Spec::Gles3).preprocess(Stage::Vertex, source);
    assert_eq!(result.diagnostics(), []);
    result.text().split_whitespace().collect()
}

fn codes_under(spec: Spec, source: &str) -> Vec<Code> {
    let result = Compiler::new(spec).preprocess(Stage::Fragment, source);
    result.diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

fn codes(source: &str) -> Vec<Code> {
    codes_under(Spec::Gles3, source)
}

#[track_caller]
fn holds(condition: &str) -> bool {
    tokens(&format!("#define TWO 2\n#if {condition}\nyes\n#endif")) == "yes"
}

#[test]
fn an_expansion_is_scanned_again() {
    assert_eq!(tokens("#define A B + 1\n#define B 2\nA"), "2+1");
    assert_eq!(tokens("#define F(x) [x]\n#define G F\nG(1) G"), "[1]F");
    assert_eq!(tokens("#define OPEN F(\n#define F(x) [x]\nOPEN 1)"), "[1]");
}

#[test]
fn a_macro_is_left_alone_inside_itself() {
    assert_eq!(tokens("#define A A + B\n#define B A\nA"), "A+A");
    assert_eq!(tokens("#define F(x) x\n#define A F(A)\nF(A)"), "A");
}

#[test]
fn arguments_are_split_at_outer_commas_and_expanded_first() {
    assert_eq!(tokens("#define SWAP(a, b) b a\nSWAP((1, 2), SWAP(3, 4))"), "43(1,2)");
    assert_eq!(tokens("#define F(a, b) <a b>\nF(,) F(\n1,\n2)"), "<><12>");
    assert_eq!(tokens("#define F() 1\nF() F ( )"), "11");
}

#[test]
fn a_blank_before_the_parenthesis_makes_an_object_macro() {
    assert_eq!(tokens("#define A (x) x\nA(1)"), "(x)x(1)");
}

#[test]
fn a_wrong_call_is_one_error() {
    assert_eq!(codes("#define F(a) a\nF(1, 2)"), [Code::MacroArguments]);
    assert_eq!(codes("#define F(a) a\nF(1"), [Code::MacroArguments]);
}

#[test]
fn a_macro_may_be_defined_again_only_alike() {
    assert_eq!(tokens("#define A 1 + 2\n#define A 1  /**/ + 2\n#undef A\n#define A 3\nA"), "3");
    for second in ["#define A(x) 1+x", "#define A(y) 1 + y", "#define A (x) 1 + x"] {
        assert_eq!(codes(&format!("#define A(x) 1 + x\n{second}")), [Code::MacroRedefined], "{second}");
    }
}

#[test]
fn reserved_and_malformed_definitions_are_refused() {
    for line in ["#define GL_X", "#define defined", "#define __LINE__ 1", "#undef GL_ES", "#undef __VERSION__"] {
        assert_eq!(codes(line), [Code::ReservedMacro], "{line}");
    }
    for line in ["#define", "#define 1", "#define F(a, a)", "#define F(a b)", "#define F(a,)", "#undef A B"] {
        assert_eq!(codes(line), [Code::MalformedDirective], "{line}");
    }
}

#[test]
fn one_group_of_a_conditional_is_taken() {
    let chain = |value: u32| tokens(&format!("#define N {value}\n#if N == 1\na\n#elif N > 0\nb\n#else\nc\n#endif"));
    assert_eq!([chain(1), chain(2), chain(0)], ["a", "b", "c"]);
    assert_eq!(tokens("#ifndef A\n#ifdef A\na\n#else\nb\n#endif\n#endif"), "b");
}

#[test]
fn switched_off_text_may_hold_anything_but_still_has_comments() {
    assert_eq!(tokens("#if 0\n$ 'é' 09\n#nonsense\n#if (\n#else\n#endif\n#endif\na"), "a");
    assert_eq!(tokens("#if 0\n/*\n#endif\n*/ a #endif\n// #endif\n /**/ #else\nb\n#endif"), "b");
}

#[test]
fn conditions_have_the_operators_of_c() {
    let truths = [
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "7 / TWO == 3 && 7 % TWO == 1",
        "1 << 4 == 16 && 16 >> 2 == 4",
        "(6 & 3) == 2 && (6 | 3) == 7 && (6 ^ 3) == 5",
        "~0 == -1 && !0 && +1",
        "1 < 2 && 2 <= 2 && 3 > 2 && 3 >= 3 && 1 != 2",
        "0x10 == 020",
        "defined TWO && defined(TWO) && !defined(THREE)",
        "GL_ES && __VERSION__ == 100",
    ];
    for condition in truths {
        assert!(holds(condition), "{condition}");
        assert!(!holds(&format!("!({condition})")), "{condition}");
    }
}

#[test]
fn a_short_circuit_excuses_what_it_skips() {
    assert!(holds("1 || UNDEFINED / 0"));
    assert!(!holds("0 && 1 % 0"));
}

#[test]
fn a_bad_condition_is_one_error() {
    for condition in ["UNDEFINED", "1 / 0", "1 << 32", "1.0", "(1", "1 +", "", "1 2", "defined", "defined(A"] {
        assert_eq!(codes(&format!("#if {condition}\n#endif")).len(), 1, "{condition}");
    }
}

#[test]
fn conditionals_must_balance() {
    for text in ["#if 1", "#endif", "#else", "#if 0\n#else\n#else\n#endif", "#if 0\n#else\n#elif 1\n#endif"] {
        assert_eq!(codes(text), [Code::UnbalancedConditional], "{text}");
    }
}

#[test]
fn line_sets_the_next_line_and_the_string() {
    assert_eq!(tokens("__LINE__\n#line 10\n__LINE__ __FILE__\n#line 5 * 4 3\n\n__LINE__,__FILE__"), "110021,3");
    let shader = Compiler::new(Spec::WebGl).check(Stage::Vertex, "#line 40 2\nvoid main() { x; }");
    assert!(shader.info_log().starts_with("ERROR: 2:40: 'x'"));
    assert_eq!(shader.diagnostics()[0].location.as_ref().unwrap().line, 2);
}

#[test]
fn a_continuation_may_fall_inside_a_token() {
    assert_eq!(tokens("#def\\\nine A\\\r\nB 1\\\n2\nAB // \\\nhidden\n__LINE__"), "127");
}

#[test]
fn every_kind_of_line_end_counts_once() {
    assert_eq!(tokens("\n\r\n\r__LINE__"), "4");
}

#[test]
fn source_strings_are_one_text_with_their_own_lines() {
    let shader = Compiler::new(Spec::WebGl).check_strings(Stage::Vertex, &["void\nma", "in() {\n", "\n\nx; }"]);
    assert_eq!(shader.info_log(), "ERROR: 2:3: 'x' : undeclared identifier `x`\n");
}

#[test]
fn a_desktop_version_is_named_as_such() {
    let shader = Compiler::new(Spec::Gles32).check(Stage::Vertex, "#version 330 core\nin dvec3 p;");
    assert_eq!(shader.diagnostics().len(), 1);
    assert!(shader.info_log().contains("desktop GLSL"));
}

#[test]
fn the_version_comes_first_and_fits_the_spec() {
    assert_eq!(codes("// a comment\n#version 100"), []);
    assert_eq!(codes("\n#version 300 es"), [Code::MisplacedVersion]);
    assert_eq!(codes("#define A\n#version 100"), [Code::MisplacedVersion]);
    for line in ["#version 300", "#version 310 es", "#version 200"] {
        assert_eq!(codes(line), [Code::UnsupportedVersion], "{line}");
    }
    assert_eq!(declared_version("/* */ # version 310 es"), Some(Version::Es310));
}

#[test]
fn an_unknown_extension_is_an_error_only_if_required() {
    assert_eq!(codes("#extension GL_none : require"), [Code::UnsupportedExtension]);
    for behavior in ["enable", "warn", "disable"] {
        assert_eq!(codes(&format!("#extension GL_none : {behavior}")), [Code::ExtensionNotOffered]);
    }
    assert_eq!(codes("#extension all : warn\n#extension all : disable"), []);
    for line in ["#extension all : enable", "#extension all", "#extension all : maybe", "#extension : warn"] {
        assert_eq!(codes(line), [Code::MalformedDirective], "{line}");
    }
}

#[test]
fn only_webgl_1_tolerates_a_late_extension() {
    let source = "int a;\n#extension GL_OES_standard_derivatives : enable";
    assert_eq!(codes_under(Spec::WebGl, source), [Code::LateExtensionTolerated]);
    assert_eq!(codes_under(Spec::Gles2, source), [Code::LateExtension]);
}

#[test]
fn pragmas_are_checked_only_if_known() {
    assert_eq!(codes("#pragma optimize(off)\n#pragma debug(on)\n#pragma STDGL anything\n#pragma\n#"), []);
    assert_eq!(codes_under(Spec::WebGl2, "#pragma debug(perhaps)"), [Code::InvalidPragma]);
    assert_eq!(codes("#pragma debug(perhaps)"), [Code::UnknownPragma]);
    assert_eq!(codes("#pragma unroll_loop_start"), [Code::UnknownPragma]);
}

#[test]
fn outside_glsl_es_only_a_likely_mistake_in_a_pragma_gets_a_warning() {
    for spec in [Spec::Gl, Spec::Vulkan] {
        assert_eq!(codes_under(spec, "#version 450\n#pragma parameter GLOW \"Glow\" 0.5 0.0 1.0"), []);
        assert_eq!(codes_under(spec, "#version 450\n#pragma optimise(off)"), [Code::UnknownPragma]);
        assert_eq!(codes_under(spec, "#version 450\n#pragma debug(perhaps)"), [Code::UnknownPragma]);
    }
}

#[test]
fn the_limit_on_tokens_is_exact_on_a_handle_with_room_for_more() {
    let mut compiler = Compiler::new(Spec::WebGl);
    let large = compiler.check(Stage::Vertex, &format!("#define A {0}\nvoid main() {{ {0} }}", ";".repeat(500)));
    compiler.recycle(large);
    compiler.config_mut().limits.tokens = 10;
    let mut is_valid = |source: &str| {
        let shader = compiler.check(Stage::Vertex, source);
        let is_valid = shader.is_valid();
        compiler.recycle(shader);
        is_valid
    };
    assert!(is_valid("void main() { ;;;; }") && !is_valid("void main() { ;;;;; }"));
    assert!(is_valid("#define A ;;;;;;;;\nvoid main() {}") && !is_valid("#define A ;;;;;;;;;\nvoid main() {}"));
}

#[test]
fn error_reports_its_text() {
    let shader = Compiler::new(Spec::WebGl).check(Stage::Vertex, "#error needs a light\nvoid main() {}");
    assert_eq!(shader.diagnostics()[0].message, "#error needs a light");
}

#[test]
fn invisible_characters_are_named() {
    let named = [('\u{FEFF}', "byte order mark"), ('\u{A0}', "no-break space"), ('\u{201C}', "typographic quote")];
    for (character, name) in named {
        let shader = Compiler::new(Spec::WebGl).check(Stage::Vertex, &format!("{character}void main() {{}}"));
        assert!(shader.diagnostics()[0].message.contains(name), "{}", shader.info_log());
    }
}

#[test]
fn preprocessed_text_means_what_the_source_does() {
    let source =
        "#version 300 es\n#define MINUS -\n#pragma STDGL invariant(all)\nvoid main() {\n  int a = -MINUS 1;\n}";
    let result = Compiler::new(Spec::WebGl2).preprocess(Stage::Vertex, source);
    assert_eq!(result.text(), "#version 300 es\n#pragma STDGL invariant(all)\nvoid main() {\n  int a = - - 1;\n}\n");
}
