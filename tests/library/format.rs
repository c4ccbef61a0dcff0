//! The formatter.

use chamfer::format::{Indent, Style, format};
use chamfer::{Compiler, Spec, Stage};

/// Also asserts that a second run changes nothing.
#[track_caller]
fn formatted_in(style: &Style, text: &str) -> String {
    let once = format(text, style).unwrap();
    assert_eq!(format(&once, style).unwrap(), once, "a second run changed it");
    once
}

#[track_caller]
fn formatted(text: &str) -> String {
    formatted_in(&Style::default(), text)
}

#[track_caller]
fn assert_kept(text: &str) {
    assert_eq!(formatted(text), text);
}

#[test]
fn each_statement_gets_a_line_and_braces_stay_on_theirs() {
    let text = "struct S{int a;}s,t[2];uniform B\n{int b;};void f(){}\n\n\n\nvoid main()\n{\n\nif(a){b;}\nelse\nif(c)d;else{e;}\
                do{f;}\nwhile(g);for(;;);for(int i=0;i<2;i++){}\n\n}";
    let expected = "struct S {
    int a;
} s, t[2];
uniform B {
    int b;
};
void f() {}

void main() {
    if (a) {
        b;
    } else if (c) d;
    else {
        e;
    }
    do {
        f;
    } while (g);
    for (;;);
    for (int i = 0; i < 2; i++) {}
}
";
    assert_eq!(formatted(text), expected);
}

#[test]
fn operators_are_spaced_by_their_use_and_never_run_together() {
    assert_eq!(
        formatted("a=- -b+ ++c-d --*!e?f [ 1 ] . x:~ g ( -1 ,+ 2 );"),
        "a = - -b + ++c - d-- * !e ? f[1].x : ~g(-1, +2);\n"
    );
    assert_kept("if (a) ++b;\nreturn -1 .x + 1.5e-3lf + 1.0.xxx;\nint a[2][1] = {{1}, {2}};\n[[unroll]] for (;;) {}\n");
}

#[test]
fn an_else_lines_up_with_its_if_and_labels_with_each_other() {
    assert_kept(
        "if (a)\n    for (;;)\n        if (b)\n            c;\n        else\n            d;\nelse\n    e;\nf;\n",
    );
    assert_kept("switch (a) {\n    // One.\n    case b ? 1 : 2:\n        c;\n    default: {\n        d;\n    }\n}\n");
}

#[test]
fn the_authors_breaks_within_a_statement_stay() {
    assert_kept("mat2 m = mat2(\n    1, 0,\n    0, 1\n) *\n    n;\nDECLARE(a)\nDECLARE(b)\nlayout(std140)\nuniform;\n");
}

#[test]
fn long_lines_are_wrapped_at_the_loosest_operator() {
    let mut style = Style::default();
    (style.indent, style.line_width) = (Indent::Tab, 32);
    let text = "void f() { total = first * second + mix(third, fourth, fifth_and_last); if (total > first) return total + 1; }";
    assert_eq!(
        formatted_in(&style, text),
        "void f() {\n\ttotal = first * second\n\t\t+ mix(third, fourth,\n\t\t\tfifth_and_last);\n\tif (total > first)\n\t\treturn total + 1;\n}\n"
    );
}

#[test]
fn comments_and_directives_keep_their_text() {
    assert_kept(
        "\n// Head.\n#version 100\n#define F( x )  x+\\\n\t1\nint a;    // Lined\nint bc;   // up.\n/* é */ int d;\n",
    );
    assert_kept(
        "if (a) // Why.\n{\n    f(/* b */ 1 /* c */);\n#ifdef A\n    #include <b>\n#endif\n}\n#if 0\n  It's {\n#endif\n",
    );
    assert_eq!(
        formatted("\u{FEFF}int a;int b;\r\n// c \\\r\n d;e;"),
        "\u{FEFF}int a;\r\nint b;\r\n// c \\\r\n d;e;\r\n"
    );
}

#[test]
fn the_groups_of_a_conditional_may_open_different_brackets() {
    assert_kept("#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n    b;\n}\n");
    assert_kept("#if A\nfor (;;) {\n#else\nint i;\n#endif\n    b;\n#if A\n}\n#endif\nc;\n");
}

#[test]
fn text_in_which_white_space_may_matter_is_left_alone() {
    for second_line in
        ["a = ${B};", "light{X}.a;", "{{ a }}", "a = %B%;", "a = __LINE__;", "a\\\nb;", "}", "f(;", "/* a", "a::b;"]
    {
        assert_eq!(format(&format!("int a;\n{second_line}"), &Style::default()).unwrap_err().line, 2, "{second_line}");
    }
    assert!(format(&"{".repeat(100_000), &Style::default()).is_err());
}

#[test]
fn a_comment_that_ends_in_a_continuation_swallows_no_more() {
    assert_eq!(formatted("a;\n// b\\\r\rc;"), "a;\n// b\\\r\r\nc;\n");
    assert_eq!(formatted("a;\n// b\\\r"), "a;\n// b\\\r\r\n");
}

#[test]
fn mixed_line_ends_settle_in_one_run() {
    assert_eq!(formatted("\na; /* b\r*/\nc;"), "a; /* b\r*/\rc;\r");
}

/// A seeded walk through what may stand in a text.
#[test]
fn any_text_keeps_its_tokens_and_settles_in_one_run() {
    let parts: Vec<&str> = "a|b|1|2.|(a)|[b]|{ a; }|{}|;|;|,|+|-|++|*|=|.x|? a :|if (a)|else|do|while (b)|case 1:|switch (a)|struct|return|\
        f(a,\nb)|\n|\n\n|/* c */|// d\n|// f\\\r|\r|/* e\n*/|\n#if A\n|\n#if 0\n|\n#else\n|\n#endif\n|\n  #pragma debug(on)\n|{|}|(|)"
        .split('|')
        .collect();
    let (mut seed, mut compiler, mut taken) = (1u64, Compiler::new(Spec::WebGl), 0);
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    for _ in 0..20_000 {
        let text: String = (0..below(14)).flat_map(|_| [parts[below(parts.len())], ["", " "][below(2)]]).collect();
        let mut style = Style::default();
        style.line_width = [8, 20, 100][below(3)];
        let Ok(once) = format(&text, &style) else { continue };
        taken += 1;
        assert_eq!(format(&once, &style).as_ref(), Ok(&once), "{text:?}");
        assert_eq!(
            once.split_whitespace().collect::<String>(),
            text.split_whitespace().collect::<String>(),
            "{text:?}"
        );
        let mut tokens = |text: &str| {
            let ast = compiler.parse(Stage::Vertex, text);
            (ast.walk().map(|visit| ast.headline(visit.node)).collect::<Vec<_>>(), ast.diagnostics().is_empty())
        };
        let (before, is_sound) = tokens(&text);
        assert!(!is_sound || tokens(&once) == (before, true), "{text:?}");
    }
    assert!(taken > 4000, "{taken}");
}
