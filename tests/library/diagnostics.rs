//! What a diagnostic tells: its help, its fix, and how it prints.

use chamfer::{Compiler, Diagnostic, Shader, Spec, Stage, Style, Version, declared_version};

const ESSL1: &str = "precision mediump float;\n";
const ESSL3: &str = "#version 300 es\nprecision mediump float;\n";

fn check(source: &str) -> Shader {
    let spec = Spec::usual_for(declared_version(source).unwrap_or(Version::Es100));
    Compiler::new(spec).check(Stage::Fragment, source)
}

#[track_caller]
fn only_mistake(source: &str) -> Diagnostic {
    let shader = check(source);
    assert_eq!(shader.diagnostics().len(), 1, "{}", shader.info_log());
    shader.diagnostics()[0].clone()
}

#[track_caller]
fn help(source: &str) -> String {
    only_mistake(source).help.expect("no help")
}

/// The source with the fix of its only mistake, which must make it valid.
#[track_caller]
fn fixed(source: &str) -> String {
    let fix = only_mistake(source).fix.expect("no fix");
    let mut text = source.to_owned();
    text.replace_range(fix.location.bytes, &fix.replacement);
    assert_eq!(check(&text).info_log(), "");
    text
}

fn rendered(name: &str, source: &str, style: Style) -> String {
    let shader = check(source);
    chamfer::render(shader.diagnostics(), &[(name, &shader)], style)
}

#[test]
fn a_misspelling_gets_the_closest_name() {
    let misspelled = [
        ("uniform vec4 uColor; void main() { gl_FragColor = uColour; }", "uColor"),
        ("void main() { gl_FragColour = vec4(1.0); }", "gl_FragColor"),
        ("void main() { normalise(vec2(1.0)); }", "normalize"),
        ("struct S { float width; }; void main() { S s; s.widht; }", "width"),
        ("#defien A\nvoid main() {}", "#define"),
    ];
    for (text, meant) in misspelled {
        assert!(help(&format!("{ESSL1}{text}")).contains(&format!("`{meant}`")), "{text}");
    }
}

#[test]
fn an_integer_for_a_float_is_mended() {
    for statement in ["float a = 1;", "float a = 1 * gl_FragCoord.x;", "float a = max(gl_FragCoord.x, 1);"] {
        let source = format!("{ESSL1}void main() {{ {statement} }}");
        assert_eq!(fixed(&source), source.replace('1', "1.0"));
    }
}

#[test]
fn a_function_of_the_other_version_is_named() {
    assert!(
        help(&format!("{ESSL3}uniform sampler2D s; void main() {{ texture2D(s, vec2(0)); }}")).contains("`texture`")
    );
}

#[test]
fn a_call_that_fits_no_overload_lists_them() {
    let help = help(&format!("{ESSL1}float f(vec2 a) {{ return a.x; }} void main() {{ f(true, true); }}"));
    assert!(help.contains("f(vec2"), "{help}");
}

#[test]
fn a_missing_extension_line_is_added_with_the_line_ends_of_the_file() {
    let source = "#version 100\r\nvoid main() { dFdx(gl_FragCoord.x); }";
    assert_eq!(fixed(source), source.replace("void", "#extension GL_OES_standard_derivatives : enable\r\nvoid"));
}

#[test]
fn a_missing_extension_line_is_added_after_the_version_and_outside_comments() {
    let directive = "#extension GL_OES_standard_derivatives : enable\n";
    let places = [
        ("/* licence */ #version 100\n", ""),
        ("// licence\n\n# /* */ version 100 /* two\nlines */ // more\n", "\n"),
        ("", "/*\n#version 300 es\n*/\n"),
    ];
    for (before, after) in places {
        let rest = format!("{after}void main() {{ dFdx(gl_FragCoord.x); }}");
        assert_eq!(fixed(&format!("{before}{rest}")), format!("{before}{directive}{rest}"));
    }
}

#[test]
fn a_missing_default_precision_is_one_mistake() {
    assert!(fixed("uniform float a;\nuniform vec2 b;\nvoid main() {}").starts_with("precision "));
}

#[test]
fn a_redeclaration_points_at_both_places() {
    let diagnostic = only_mistake(&format!("{ESSL1}int a;\nint a;\nvoid main() {{}}"));
    assert_eq!((diagnostic.location.unwrap().line, diagnostic.labels[0].location.line), (3, 2));
}

#[test]
fn an_error_does_not_spread_to_what_uses_it() {
    only_mistake(&format!("{ESSL1}void main() {{ vec2 a = vec2(sin(x.y[0]) * 2.0); a += x; if (-x > 1.0) {{}} }}"));
}

#[test]
fn columns_count_characters() {
    let location = only_mistake("/* héllo */ void main() { x; }").location.unwrap();
    assert_eq!((location.column, location.bytes), (27, 27..28));
}

#[test]
fn the_rendering_shows_the_line_and_the_help() {
    let text = rendered("a.frag", "void main() {\n    int count; cuont++;\n}", Style::Plain);
    let expected = [
        "error[E0301]: undeclared identifier `cuont`",
        "a.frag:2:16",
        "    int count; cuont++;",
        "               ^^^^^",
        "help: did you mean `count`?",
    ];
    assert!(expected.iter().all(|piece| text.contains(piece)), "{text}");
    assert!(rendered("a.frag", "x", Style::Colored).contains('\x1b'));
}

#[test]
fn shader_text_cannot_steer_a_terminal() {
    let source = "void main() { x; } // \x1b[2J\u{9b}\n#error \x1b]0;title\x07";
    let text = rendered("\x1b[1m.frag", source, Style::Plain);
    assert!(!text.contains(|character: char| character.is_control() && character != '\n'), "{text:?}");
    assert!(check(source).info_log().bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
}
