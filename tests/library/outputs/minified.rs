//! The minifier: what it shortens, and what it must leave.

use super::case::{Case, fragment, program, vertex};
use chamfer::minify::{open_macro, strip};
use chamfer::{Spec, Stage};

const GLOBALS: &str =
    "uniform float a, b; uniform lowp float low; uniform int n; uniform vec3 v; uniform sampler2D map;";

/// The minified `main` of a WebGL 2 shader, and the functions before it, which must be valid in turn.
#[track_caller]
fn code(functions: &str, body: &str) -> String {
    let source = format!("{GLOBALS} out float x; float g; {functions} void main() {{ {body} }}");
    let case = fragment(300, &source).under(Spec::WebGl2).to("minified");
    case.fed_back().is_valid();
    let text = case.output().0;
    let (_, code) = text.split_once("out float x;").unwrap();
    code.replace("void main()", "")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(code("", body), format!("{{{expected}}}"), "{body}");
    }
}

#[test]
fn a_function_keeps_a_return_that_cannot_run() {
    for body in ["if (false) return 1.0;", "discard; return 1.0;"] {
        assert!(code(&format!("float f() {{ {body} }}"), "x = f();").contains("return"), "{body}");
    }
}

#[test]
fn a_whole_shader() {
    let source = "// A comment
        #define HALF 0.50
        precision mediump float;
        struct Light { vec3 color; float reach; }; struct Spare { int i; };
        uniform Light light; uniform float unused; varying vec2 uv; uniform float gain, bias;
        float faded(float reach) { float scaled = reach * gain; return scaled + bias; }
        void main() { gl_FragColor = vec4(light.color * faded(light.reach) * HALF, 1.0) * uv[0]; }";
    assert_eq!(
        Case::whole(Stage::Fragment, source).under(Spec::WebGl).to("minified").output().0,
        "precision mediump float;struct Light{vec3 color;float reach;};uniform Light light;varying vec2 uv;\
        uniform float gain,bias;void main(){gl_FragColor=vec4(light.color*(light.reach*gain+bias)*.5,1)*uv.x;}"
    );
}

#[test]
fn statements_are_joined_or_dropped() {
    check(&[
        ("if (a > b) x = a; else x = b;", "x=a>b?a:b;"),
        ("if (a > b) { if (n > 0) { x = a; x *= b; } }", "if(a>b&&n>0)x=a,x*=b;"),
        ("if (a > b) {} else discard; return; x = 1.0;", "if(!(a>b))discard;"),
        ("if (a > b) { if (n > 0) x = a; } else discard;", "if(a>b){if(n>0)x=a;}else discard;"),
        ("float unread = a; unread = b; a + b; if (false) x = a;", ""),
        ("float y; y = a; y = y * b; x = y;", "float e=a;e*=b;x=e;"),
        ("for (int i = 0; i < n; i += 1) { x += 1.0; }", "for(int e=0;e<n;e++)x+=1.;"),
        (
            "switch (n) { case 0: break; float y; case 1: y = a; x = y * y; default: ; }",
            "switch(n){case 0:break;float e;case 1:e=a;x=e*e;default:break;}",
        ),
    ]);
}

#[test]
fn expressions_take_their_short_forms() {
    check(&[
        ("x = length(vec4(vec2(v.x, v.y), 1.0, 2.5) * vec4(b));", "x=length(vec4(v.xy,1,2.5)*b);"),
        ("x = max(v.zyx, vec3(0.0)).zy[1] * 1.0 - -a;", "x=max(v.zyx,0.).y- -a;"),
        ("x = a * 1000.0 + 0.00001 + 0.0;", "x=a*1e3+1e-5+0.;"),
    ]);
}

#[test]
fn a_value_is_not_moved_past_what_would_change_it() {
    check(&[
        ("float y = x; x = a; x += y;", "float e=x;x=a;x+=e;"),
        ("float y = a * b; for (int i = 0; i < n; i++) x += y;", "float e=a*b;for(int t=0;t<n;t++)x+=e;"),
        ("float y = dFdx(a); if (a > b) x = y;", "float e=dFdx(a);if(a>b)x=e;"),
        ("float y = dFdx(a); if (a > b) discard; x = y;", "float e=dFdx(a);if(a>b)discard;x=e;"),
        ("float y = a * b; if (a > b) x = y;", "if(a>b)x=a*b;"),
        ("int far = 7; if (n > 7) x = v[far];", "int e=7;if(n>7)x=v[e];"),
    ]);
    let bumped = code("float bump() { return g++; }", "float y = g; x = bump() + bump() + y;");
    assert!(bumped.ends_with("{float o=t;x=e()+e()+o;}"), "{bumped}");
}

#[test]
fn each_operation_keeps_its_precision() {
    check(&[
        ("float wide = low; x = wide * 1000.0;", "float e=low;x=e*1e3;"),
        ("float wide = low; x = wide * a;", "x=low*a;"),
        ("lowp float narrow = a; x = narrow;", "lowp float e=a;x=e;"),
        ("float big = 2.0; x = big * low;", "float e=2.;x=e*low;"),
        ("float big = 2.0; x = big * a;", "x=2.*a;"),
    ]);
    assert_eq!(code("float twice(float y) { return y * 2.0; }", "x = twice(low);"), "{float e=low;x=e*2.;}");
}

#[test]
fn a_function_that_is_called_once_is_inlined() {
    let split = "void split(sampler2D from, out float part) { part = texture(from, v.xy).x; part *= part; }";
    assert_eq!(code(split, "float y; split(map, y); x = y;"), "{float e=texture(map,v.xy).x;e*=e;x=e;}");
    let sign = "float side(float y) { if (y < 0.0) return -1.0; else return y; }";
    assert_eq!(code(sign, "x = side(a);"), "{float e=a;x=e<0.?-1.:e;}");
    // It would run even where the call does not.
    assert!(code("float bump() { return x++; }", "x = a > b ? bump() : a;").ends_with("{x=a>b?e():a;}"));
}

#[test]
fn short_names_make_way_for_those_of_the_interface() {
    let source = "uniform Block { float e; }; struct t { float o; }; uniform t r; struct Own { float first; };
        void main() { Own own = Own(e); own.first += r.o; gl_PointSize = own.first; }";
    vertex(300, source).to("minified").has(&["struct a{float n;};", "a n=a(e);n.n+=r.o;"]).fed_back().is_valid();
    let locals: String = (0..200).map(|n| format!("float v{n} = gl_PointSize++;")).collect();
    let sum: String = (0..200).map(|n| format!("gl_PointSize += v{n};")).collect();
    vertex(100, &format!("void main() {{ {locals} {sum} }}")).to("minified").fed_back().is_valid();
}

#[test]
fn stages_that_are_minified_apart_link() {
    let shared = "struct S { mediump float size; }; uniform S s; invariant varying float depth;";
    let stages = [
        vertex(100, &format!("{shared} varying float spare; void main() {{ depth = s.size; }}")),
        fragment(100, &format!("{shared} void main() {{ gl_FragColor = vec4(depth * s.size); }}")),
    ];
    let [vertex, fragment] = stages.map(|stage| stage.to("minified").fed_back().to("essl"));
    program([&vertex, &fragment]);
}

#[test]
fn what_a_directive_means_stays() {
    let broadcast =
        fragment(100, "void main() { gl_FragColor = vec4(1.0); }").enabling("EXT_draw_buffers EXT_frag_depth");
    broadcast.to("minified").has(&["GL_EXT_draw_buffers"]).lacks(&["frag_depth", "#version", "gl_FragData"]);
    vertex(100, "#pragma STDGL invariant(all)\nvoid main() {}").to("minified").has(&["#pragma STDGL invariant(all)"]);
}

#[test]
fn stripping_keeps_every_token_and_directive() {
    for (source, stripped) in [
        ("#version 300 es // c\r\n  #  include <a//b>\nx", "#version 300 es\n#include <a//b>\nx"),
        ("#define A (1) /* c */\n#define B(x) x + \\\n + 1.0f", "#define A (1)\n#define B(x)x+ +1.\n"),
        ("a / * b - - c + = d & & 0xE + 1 . 5 ;", "a/ *b- -c+ =d& &0xE +1 . 5;"),
        (
            "return 0.50 ; 100.0 1000.0 0.0010 1.50e+2 0e7 12.5e-9 1e99999",
            "return.5;1e2 1e3 .001 150. 0. 125e-10 1e99999",
        ),
    ] {
        assert_eq!(strip(source), stripped);
    }
}

#[test]
fn a_macro_is_open_until_the_text_settles_it() {
    assert_eq!(open_macro("#ifndef SIZE\n#define SIZE 4\n#endif").as_deref(), Some("SIZE"));
    assert_eq!(open_macro("#ifdef GL_FRAGMENT_PRECISION_HIGH\n#endif").as_deref(), Some("GL_FRAGMENT_PRECISION_HIGH"));
    assert_eq!(open_macro("#ifndef GUARD\n#define GUARD\n#if defined(GL_ES) && GUARD\n#endif\n#endif"), None);
}
