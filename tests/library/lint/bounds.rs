//! The linter on the deepest shaders that compile, and on broken ones.

use super::every_rule;
use super::manual::examples;
use chamfer::lint::Rule;
use chamfer::{Compiler, Spec, Stage};

const STACK_BYTES: usize = 512 << 10;

/// What comes before, what opens a level, the middle, what closes a level, and what comes after.
const NESTINGS: &[[&str; 5]] = &[
    ["", "{", "return;", "}", "c = x;"],
    ["", "if (x > 0.0) ", "c = dFdx(x);", "", ""],
    ["", "if (x > 0.0) return; else ", "return;", "", "c = x;"],
    ["", "while (x > 0.0) ", "c += x;", "", ""],
    ["", "switch (n) { default: ", "c = x;", "}", ""],
    ["c = ", "sqrt(", "x", ")", ";"],
    ["c = ", "f(", "x", ")", ";"],
    ["c = ", "x > 0.0 ? x : ", "x", "", ";"],
    ["c = x", "", "", " * x", ";"],
    ["c = 1.0", "", "", " + 1.0", ";"],
    ["", "c += ", "x", "", ";"],
    ["c = float(", "n > 0 && (", "true", ")", ");"],
    ["c = float(", "a[", "n", "]", ");"],
    ["c = vec2(x)", "", "", ".yx", ".x;"],
];

#[test]
fn the_deepest_shaders_fit_a_small_stack() {
    for &[before, open, middle, close, after] in NESTINGS {
        let source = |depth| {
            let nest = [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat();
            format!(
                "#version 300 es\nprecision mediump float; in float x; uniform int n, a[2]; out float c;
                float f(float y) {{ return y; }} void main() {{ {nest} }}"
            )
        };
        let mut compiler = Compiler::new(Spec::Gles3);
        let depths: Vec<usize> = (1..1000).collect();
        let deepest = depths.partition_point(|&depth| compiler.check(Stage::Fragment, &source(depth)).is_valid());
        assert!(deepest > 50, "{}", source(1));
        let shader = compiler.check(Stage::Fragment, &source(deepest));
        let expected = compiler.lint(&shader, &every_rule());
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        assert_eq!(thread.spawn(move || compiler.lint(&shader, &every_rule())).unwrap().join().unwrap(), expected);
    }
}

#[test]
fn a_damaged_shader_keeps_exactly_its_errors() {
    let (mut compiler, settings) = (Compiler::new(Spec::WebGl2), every_rule());
    for (stage, source) in Rule::all().flat_map(|rule| examples(rule, "bad")) {
        let words: Vec<&str> = source.split_inclusive([' ', '\n', '(', ';']).collect();
        for left_out in 0..words.len() {
            let shader = compiler.check(stage, &[&words[..left_out], &words[left_out + 1..]].concat().concat());
            let found = compiler.lint(&shader, &settings);
            assert!(found.iter().filter(|it| it.is_error()).eq(shader.diagnostics().iter().filter(|it| it.is_error())));
            compiler.recycle(shader);
        }
    }
}
