//! The fixes that diagnostics offer really mend the shader.

use chamfer::lint::Settings;
use chamfer::{Compiler, Include, NamedText, Spec, Stage, Surroundings};

/// Applies the first fix, and again, until nothing is left to say.
#[track_caller]
fn mended(source: &str, takes_guesses: bool) -> String {
    let spec = if source.contains("300 es") { Spec::WebGl2 } else { Spec::WebGl };
    let (mut compiler, mut source) = (Compiler::new(spec), source.to_owned());
    let resolver = |_: &Include| Ok(NamedText::new("chunk", "float included() { return 1.0; }"));
    let mut surroundings = Surroundings::default();
    surroundings.resolver = Some(&resolver);
    surroundings.includes_freely = true;
    for _ in 0..10 {
        let shader = compiler.check_in(Stage::Fragment, &source, &surroundings);
        let found = compiler.lint(&shader, &Settings::default());
        let Some(first) = found.first() else { return source };
        let fix = first.fix.as_ref().filter(|fix| fix.is_certain || takes_guesses);
        let fix = fix.unwrap_or_else(|| panic!("no fix for \"{}\" in {source}", first.message));
        source.replace_range(fix.location.bytes.clone(), &fix.replacement);
    }
    panic!("the fixes do not end: {source}");
}

#[test]
fn an_integer_becomes_a_float_wherever_one_is_needed() {
    let bodies = [
        "float a = 1@; x = a;",
        "x = -1@;",
        "x *= 2@;",
        "x = 2@ * x + x / 3@;",
        "x = (vec2(x) * 2@).x;",
        "x = (mat2(x) * 2@)[0].x;",
        "if (x > 0@ && 1@ != x) discard;",
        "x = x > 0.5 ? 1@ : x;",
        "x = x > 0.5 ? x : 1@;",
        "vec2 v = vec2(x); v += 1@;",
        "x = pow(x, 2@);",
        "x = clamp(x, 0@, 1@);",
        "x = mix(vec2(x), vec2(0), 1@).x;",
        "x = smoothstep(0@, 1@, x);",
        "x = max(x, -1@);",
        "x = S(1@).a;",
        "x = float[2](x, 1@)[n];",
    ];
    for body in bodies {
        let marked = format!(
            "#version 300 es\nprecision highp float; out float x; uniform int n; struct S {{ float a; }};
            float f(float a) {{ if (n > 0) return 1@; return a; }} void main() {{ x = f(2@); {body} }}"
        );
        assert_eq!(mended(&marked.replace('@', ""), false), marked.replace('@', ".0"));
    }
}

#[test]
fn a_missing_extension_and_precision_are_added_in_the_right_order() {
    let body = "varying float x;\r\nvoid main() { gl_FragColor = vec4(dFdx(x)); }";
    let added = "#extension GL_OES_standard_derivatives : enable\r\nprecision highp float;\r\n";
    assert_eq!(mended(body, false), format!("{added}{body}"));
    assert_eq!(mended(&format!("#version 100\r\n{body}"), false), format!("#version 100\r\n{added}{body}"));
}

#[test]
fn a_precision_that_an_included_file_lacks_goes_above_the_include() {
    let body = "#include <chunk>\nvoid main() { gl_FragColor = vec4(included()); }";
    assert_eq!(mended(body, false), format!("precision highp float;\n{body}"));
}

#[test]
fn a_sampler_gets_its_default_precision() {
    let body = "uniform sampler3D s; out lowp vec4 c; void main() { c = texture(s, vec3(0)); }";
    let expected = format!("#version 300 es\nprecision highp sampler3D;\n{body}");
    assert_eq!(mended(&format!("#version 300 es\n{body}"), false), expected);
}

#[test]
fn rules_guess_a_product_and_a_name() {
    let shader = |square, name| {
        format!("varying lowp float x; void main() {{ lowp float d = x - 0.5; {square}; }} // chamfer: allow({name})")
    };
    assert_eq!(mended(&shader("pow(d, 2.0)", "uninitialised"), true), shader("(d * d)", "uninitialized"));
}
