//! Declarations, operators and statements.

use super::{fragment, running, vertex};

#[test]
fn a_plain_shader_reads_as_it_was_written() {
    let source = "uniform sampler2D map; uniform vec3 tint; in vec2 uv;
        float luma(vec3 rgb) { return dot(rgb, vec3(0.25, 0.5, 0.25)); }
        void main() { vec4 texel = texture(map, uv); color = vec4(tint * luma(texel.rgb), texel.a); }";
    let wanted = "\
diagnostic(off, derivative_uniformity);

struct Input {
    @location(0) uv: vec2f,
}

struct Output {
    @location(0) color: vec4f,
}

struct gl_DefaultUniformBlock {
    tint: vec3f,
}

@group(0) @binding(0) var<uniform> uniforms: gl_DefaultUniformBlock;
@group(0) @binding(1) var map: texture_2d<f32>;
@group(0) @binding(2) var map_sampler: sampler;

fn luma(rgb: vec3f) -> f32 {
    return dot(rgb, vec3f(0.25, 0.5, 0.25));
}

@fragment
fn main(input: Input) -> Output {
    var output: Output;
    let texel = textureSample(map, map_sampler, input.uv);
    output.color = vec4f(uniforms.tint * luma(texel.xyz), texel.w);
    return output;
}
";
    assert_eq!(fragment(source).safe().output().0, wanted);
}

#[test]
fn names_give_way_to_the_language_and_to_each_other() {
    let globals = "struct S { float type; }; float f(float x) { return x; } float f(int x) { return 1.0; }";
    running(globals, "S select = S(v.x); float output_ = f(select.type) + f(n); color = vec4(output_);").has(&[
        "type_: f32",
        "let select_ = S(input.v.x);",
        "let output_ = f(select_.type_) + f_2(input.n);",
    ]);
    running("", "float value = v.x; color.zx = color.xy * value;").has(&["let value_2 = output.color.xy * value;"]);
}

#[test]
fn without_keep_names_each_name_of_the_source_has_a_prefix() {
    running("uniform sampler2D maps[2];", "float loop = v.x; color = texture(maps[1], vec2(loop));")
        .without("keep_names")
        .has(&["let _uloop = input._uv.x;", "textureSample(_vmaps_1, _vmaps_1_sampler, vec2f(_uloop))"]);
}

#[test]
fn operators_get_the_parentheses_that_wgsl_wants() {
    let has = |expression: &str, wanted: &str| {
        running("", &format!("int a = m, b = n; color = vec4({expression});")).has(&[wanted]);
    };
    has("a & b | a << 2 ^ b + 1", "(a & b) | ((a << 2u) ^ (b + 1))");
    has("a < b && b < 3 || a == 2", "(a < b && b < 3) || a == 2");
    has("bvec2(a < b, b > a), 0, 0", "vec2<bool>((a < b), b > a)");
    has("a < b == b < 1", "(a < b) == (b < 1)");
    has("a < b ^^ b < 1", "(a < b) != (b < 1)");
    has("-uint(a)", "(0u - u32(a))");
    has("ivec2(a) & b, v.xy == v.zw, 0", "vec2f(vec2i(a) & vec2i(b)), f32(all(input.v.xy == input.v.zw))");
}

#[test]
fn constructors_and_functions_get_arguments_of_one_type() {
    running("", "color = vec4(n, v); color += max(v, 0.5) + float(v) + mod(v, 2.0);").has(&[
        "vec4f(f32(input.n), input.v.xyz)",
        "max(input.v, vec4f(0.5)) + input.v.x + mod_(input.v, 2.0)",
        "fn mod_(x: vec4f, y: f32) -> vec4f { return x - y * floor(x / y); }",
    ]);
}

#[test]
fn matrices_are_taken_column_by_column() {
    running("", "mat2 a = mat2(v); a /= v.x; mat2 b = -a; color = vec4(a == b);").has(&[
        "var a = mat2x2f(input.v.xy, input.v.zw);",
        "a = mat2x2f(a[0] / input.v.x, a[1] / input.v.x);",
        "let b = a * -1.0;",
        "all(a[0] == b[0]) && all(a[1] == b[1])",
    ]);
}

#[test]
fn constants_that_wgsl_would_refuse_are_tamed() {
    running(
        "const float huge = 1e38 * 10.0;",
        "color = vec4(n / 0, n << 33, clamp(v.x, 1.0, 0.0), huge * v.y + 3.4028235e38);",
    )
    .has(&[
        "input.n / 1",
        "input.n << 1u",
        "min(max(input.v.x, 1.0), 0.0)",
        "huge = float_of_bits(0x7f800000u);",
        "0x1.fffffep+127",
    ]);
    // naga would fold a `let`, and find it too large.
    running("", "float big = 1e30; color = vec4(big * big);").has(&["var big = 1e+30;"]);
}

#[test]
fn cases_that_fall_through_become_one() {
    running("", "switch (n) { case 0: case 1: color.x = 1.0; default: color.y = 1.0; case 2: color.z = 1.0; break; case 3: return; }").has(&[
        "default: { var entered = selector == 0 || selector == 1; if entered { output.color.x = 1.0; }",
        "entered = entered || !(selector == 2); if entered { output.color.y = 1.0; } output.color.z = 1.0; }",
        "case 3: { return output; }",
    ]);
    running("", "switch (n) { case 0: color = v; }")
        .has(&["switch input.n { case 0: { output.color = input.v; } default: { } }"]);
}

#[test]
fn loops_keep_their_form_where_they_can() {
    running("", "for (int i = 0, j = n; i < j; i++, j--) { if (i == m) continue; color += v; }")
        .has(&["loop { if !(i < j) { break; }", "continuing { i++; j--; }"]);
    running("", "do { color += v; } while (color.x < 1.0);").has(&["continuing { break if !(output.color.x < 1.0); }"]);
    running("", "for (;;) { color += v; if (n > 0) break; }").has(&["while true {"]);
}

#[test]
fn a_discarded_invocation_leaves_loops_that_count_on_its_end() {
    running("", "while (true) { if (v.x > color.x) discard; color.x -= 1.0; }")
        .has(&["while true { if discarded { break; }", "discarded = true; discard;"]);
    running("", "if (v.x < 0.0) discard; for (int i = 0; i < n; i++) { color += v; }").lacks(&["discarded"]);
}

#[test]
fn what_nothing_leads_to_is_left_out() {
    running("uniform sampler2D map;", "color = v; return; color = texture(map, v.xy);").lacks(&["map"]);
    assert_eq!(running("", "color = v; return;").output().count("return output;"), 1);
}

#[test]
fn the_safety_defaults_hold() {
    let globals = "void set(out float x, bool when) { if (when) x = 1.0; } float some() { if (n > 0) return 1.0; }";
    running(globals, "float unset[3]; set(unset[n], m > 0); color = vec4(unset[m], some(), 0, 0);").safe().has(&[
        "var unset: array<f32, 3>;",
        "fn set_(x: ptr<function, f32>, when: bool) { *x = 0.0;",
        "unset[clamp(input.m, 0, 2)]",
        "return 1.0; } return 0.0; }",
    ]);
}

#[test]
fn y_is_negated_unless_the_picture_is_to_be_upright() {
    let shader = vertex("in vec4 at; void main() { gl_Position = at; }");
    let (negated, remapped) =
        ("gl_Position.y = -output.gl_Position.y;", "(output.gl_Position.z + output.gl_Position.w) * 0.5");
    shader.has(&[negated, remapped]);
    shader.with("flip_y").has(&[remapped]).lacks(&["gl_Position.y"]);
    shader.with("flip_y_by_constant").has(&["@id(0) override gl_FlipY: bool = false;", "select(-1.0, 1.0, gl_FlipY)"]);
    fragment("void main() { color = gl_FragCoord; }").with("flip_y").has(&["uniforms.gl_FramebufferHeight - "]);
}
