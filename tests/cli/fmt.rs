//! `chamfer fmt`.

use crate::support::{Folder, Run};

#[test]
fn files_are_formatted_in_place_and_scripts_are_left_alone() {
    let script = "const a=/* glsl */`void main(){gl_Position=vec4(0);}`";
    let folder = Folder::with(&[("a.vert", "void main(){a;}"), ("b.js", script), ("c.glsl", "a=${b};")]);
    folder.write("d.glsl", b"\xEF\xBB\xBFint a;// \xE9\r\n");
    folder.run("fmt --check").fails(1, "2 files would change");
    assert!(folder.run("fmt --diff a.vert").out.contains("\n+void main() {\n"));
    assert_eq!(folder.text("a.vert"), "void main(){a;}");
    folder.run("fmt").fails(0, "c.glsl:1: left alone");
    assert_eq!(
        [folder.text("a.vert"), folder.text("b.js"), folder.text("c.glsl")],
        ["void main() {\n    a;\n}\n", script, "a=${b};"]
    );
    assert_eq!(folder.read("d.glsl"), b"\xEF\xBB\xBFint a; // \xE9\r\n");
    folder.run("fmt --check").fails(0, "0 files would change");
    folder.write("e.yml", "a:\n  b");
    folder.write("f.fs", "module F\nlet f x =\n    x\n");
    folder.run("fmt b.js e.yml f.fs").fails(2, "found no GLSL files");
    folder.write("g.part", "vec2 a ;");
    folder.run("fmt g.part").fails(0, "1 file formatted");
    folder.run("fmt missing.vert").fails(2, "missing.vert");
}

#[test]
fn flags_outrank_the_manifest_and_standard_input_always_comes_back() {
    let folder = Folder::with(&[("chamfer.toml", "indent = 2\nline-width = 10")]);
    let piped = |arguments, input| Run::of(&mut folder.command(arguments), input).success();
    assert_eq!(piped("fmt -", "{first+second;}"), "{\n  first\n    + second;\n}\n");
    assert_eq!(piped("fmt - --indent tab --line-width 80", "{first+second;}"), "{\n\tfirst + second;\n}\n");
    assert_eq!(piped("fmt -", "a=${b};"), "a=${b};");
    folder.write("chamfer.toml", "indent = 0");
    Run::of(&mut folder.command("fmt -"), "a;").fails(2, "from 1 to 16 spaces");
}

#[test]
fn standard_input_comes_back_in_its_encoding() {
    let folder = Folder::with(&[]);
    let cases: [(&[u8], &[u8]); 3] = [
        (b"a ;// caf\xe9", b"a; // caf\xe9\n"),
        (b"\xef\xbb\xbfa;\n", b"\xef\xbb\xbfa;\n"),
        (b"\xff\xfea\0;\0", b"\xff\xfea\0;\0\n\0"),
    ];
    for (input, expected) in cases {
        folder.write("input", input);
        let input = std::fs::File::open(folder.path("input")).unwrap();
        assert_eq!(folder.command("fmt -").stdin(input).output().unwrap().stdout, expected);
    }
}

#[test]
fn the_format_of_a_debug_print_stays_whole() {
    let folder = Folder::with(&[("a.comp", r#"void main(){debugPrintfEXT( "a  %d,\"b // c",1);}"#)]);
    folder.run("fmt").success();
    assert_eq!(folder.text("a.comp"), "void main() {\n    debugPrintfEXT(\"a  %d,\\\"b // c\", 1);\n}\n");
}
