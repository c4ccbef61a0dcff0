//! Effects become statements, in GLSL's order, with a temporary only where one is needed.

use super::running;

#[test]
fn an_operand_is_kept_only_if_a_later_one_writes_it() {
    running("", "int i = n; color.x = float(i + i++);")
        .has(&["let value = i; let previous = i; i++; output.color.x = f32(value + previous);"]);
    running("", "int i = n, j = m; color.x = float(j + ++i);").has(&["i++; output.color.x = f32(j + i);"]);
    running("", "int i = 0; color[i] = float(i = n);")
        .has(&["let value = i; i = input.n; output.color[value] = f32(i);"]);
}

#[test]
fn calls_stay_where_they_are() {
    let globals = "float seed; float random() { return seed += 0.3; } float twice(float x) { return 2.0 * x; }";
    running(globals, "float sum = v.x; sum += twice(random()) - random(); color = vec4(sum);")
        .has(&["sum += twice(random()) - random();"]);
    running(globals, "seed += random(); color = vec4(seed);").has(&["let value = random(); seed += value;"]);
}

#[test]
fn only_a_whole_local_is_passed_by_pointer_and_only_once() {
    let globals = "float global; void both(inout float a, out float b) { b = a + global; a = 0.0; }";
    running(globals, "float x = v.x, y; both(x, y); color = vec4(y);").has(&["both(&x, &y);", "*b = *a + global;"]);
    running(globals, "float x = v.x; both(x, x); color = vec4(x);")
        .has(&["var argument: f32; both(&x, &argument); x = argument;"]);
    running(globals, "both(global, color[n + 1]);").has(&[
        "var argument = global; let index = input.n + 1; var argument_2: f32;",
        "both(&argument, &argument_2); global = argument; output.color[index] = argument_2;",
    ]);
}

#[test]
fn a_parameter_that_is_written_gets_a_copy() {
    running("float f(float x, float y) { x *= y; return x; }", "color.x = f(v.x, v.y);")
        .has(&["fn f(x_in: f32, y: f32) -> f32 { var x = x_in; x *= y;"]);
}

#[test]
fn a_choice_is_a_select_unless_a_side_must_not_run() {
    running("", "color = n > 0 ? v : -v;").has(&["select(-input.v, input.v, input.n > 0)"]);
    running("vec4 f() { return v; }", "vec4 c = n > 0 ? f() : m > 0 ? -f() : vec4(1); color = c;")
        .has(&["var c: vec4f; if input.n > 0 { c = f(); } else if input.m > 0 { c = -f(); } else { c = vec4f(1.0); }"]);
    running("", "int i = n; if (m > 0 && ++i > 1) color = v;")
        .has(&["var holds = input.m > 0; if holds { i++; holds = i > 1; } if holds {"]);
}

#[test]
fn a_condition_with_effects_runs_on_each_round() {
    running("", "int i = n; while (--i > 0) color += v;").has(&["while true { i--; if !(i > 0) { break; }"]);
    running("", "int i = n; do { if (i == m) continue; color += v; } while (--i > 0);")
        .has(&["var again = false; while true { if again { i--; if !(i > 0) { break; } } again = true;"]);
}

#[test]
fn a_swizzle_is_stored_whole_or_by_component() {
    running("", "color.yz += v.xy;")
        .has(&["output.color = vec4f(output.color.x, output.color.yz + input.v.xy, output.color.w);"]);
    running("", "color.wzyx.xz = v.xy;").has(&["output.color.w = input.v.x; output.color.y = input.v.y;"]);
    running("", "color.zx[n] = 1.0;").has(&["output.color[vec2i(2, 0)[input.n]] = 1.0;"]);
}

#[test]
fn a_deep_expression_is_broken_up() {
    let output = running("", &format!("color = v{};", " * v".repeat(200))).output();
    assert_eq!(output.count("let part"), 4);
}

#[test]
fn a_constant_after_an_effect_does_not_make_a_constant_expression() {
    running("", "color.x = sqrt((color.y++, -1.0));").has(&["var value = -1.0;", "sqrt(value)"]);
}
