//! Files as people really save them, and `--fix`, which must keep them so.

use crate::support::{BROKEN, Folder};

const SHADER: &str = "#version 300 es\n// note\nvoid main() {\n  /* ab */ gl_PointSize = 1;\n}\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
}

/// `text` as each editor would save it. The comments keep their lengths in characters.
fn saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let latin1 = |text: String| text.chars().map(|character| character as u8).collect();
    vec![
        ("byte order mark", format!("\u{FEFF}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("lone CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("Latin-1", latin1(text.replace("note", "café").replace(" ab ", " éü "))),
        ("Japanese", text.replace("note", "頂点の表").replace(" ab ", " 大小 ").into()),
        ("Shift JIS", encoding_rs::SHIFT_JIS.encode(&text.replace("note", "頂点です")).0.into()),
        ("UTF-16LE", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16BE", utf16(&text.replace(" ab ", " 大🙂 "), u16::to_be_bytes)),
    ]
}

#[test]
fn each_gives_the_clean_files_result() {
    let valid = SHADER.replace("1;", "1.0;");
    let folder = Folder::with(&[("bad.vert", SHADER), ("good.vert", &valid)]);
    let results = || (folder.findings("bad.vert"), folder.run("translate good.vert").success());
    let clean = results();
    assert_eq!(clean.0, ["bad.vert:4:27 E0401"]);
    for ((name, bad), (_, good)) in saved(SHADER).into_iter().zip(saved(&valid)) {
        folder.write("bad.vert", bad);
        folder.write("good.vert", good);
        assert_eq!(results(), clean, "{name}");
        assert!(folder.run("check bad.vert").out.contains("gl_PointSize = 1;\n"), "{name}");
    }
}

#[test]
fn includes_and_settings_are_read_alike() {
    let folder = Folder::with(&[("a.vert", "#include \"size.glsl\"\nvoid main() { gl_PointSize = size; }")]);
    for ((name, chunk), (_, settings)) in
        saved("// note\nconst float size = N;\n").into_iter().zip(saved("defines.N = 1"))
    {
        folder.write("size.glsl", chunk);
        folder.write("chamfer.toml", settings);
        assert_eq!(folder.findings(""), ["size.glsl:2:20 E0401"], "{name}");
    }
}

#[test]
fn a_fix_changes_no_other_byte() {
    let folder = Folder::with(&[]);
    for ((name, before), (_, after)) in saved(SHADER).into_iter().zip(saved(&SHADER.replace("1;", "1.0;"))) {
        folder.write("a.vert", &before);
        folder.run("check --fix").fails(0, "a.vert: fixed 1 mistake");
        assert_eq!(folder.read("a.vert"), after, "{name}");
    }
}

#[test]
fn a_fix_adds_lines_with_the_files_own_line_ends() {
    let body = "varying vec2 uv;\r\nvoid main() { gl_FragColor = vec4(dFdx(uv.x) * 2); }\r\n";
    let folder = Folder::with(&[("a.frag", &format!("#version 100\r\n{body}"))]);
    folder.run("check --fix").success();
    let header = "#version 100\r\n#extension GL_OES_standard_derivatives : enable\r\nprecision highp float;\r\n";
    assert_eq!(folder.text("a.frag"), header.to_owned() + &body.replace("* 2", "* 2.0"));
}

#[test]
fn fixes_reach_chunks_and_scripts_but_no_guess_and_no_package() {
    let script = "const vertex = glsl`// \\`a\\`\n#include \"a.glsl\"\n#include \"node_modules/b.glsl\"\n\
                  void main() { gl_PointSize = 3; gl_Positon; }`; let n = 3;";
    let folder = Folder::with(&[("a.js", script), ("a.glsl", "float a = 1;"), ("node_modules/b.glsl", "float b = 2;")]);
    assert_eq!(folder.findings("--fix"), ["a.js:4:35 E0301", "node_modules/b.glsl:1:11 E0401"]);
    assert_eq!(folder.text("a.js"), script.replace("Size = 3", "Size = 3.0"));
    assert_eq!(folder.text("a.glsl"), "float a = 1.0;");
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.txt", SHADER)]);
    std::fs::set_permissions(folder.path("real.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.txt", folder.path("a.vert")).unwrap();
    folder.run("check --fix").success();
    assert!(folder.path("a.vert").is_symlink() && folder.text("real.txt").contains("1.0"));
    assert_eq!(folder.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    folder.write("real.txt", SHADER);
    std::fs::set_permissions(folder.path("real.txt"), PermissionsExt::from_mode(0o440)).unwrap();
    folder.run("check --fix").fails(2, "read-only");
    assert_eq!(folder.text("real.txt"), SHADER);
}

#[test]
fn each_kind_of_file_and_command_takes_them() {
    let vulkan = "#version 450\n// note\n#include \"size.h\"\nvoid main() { gl_PointSize = size + gl_VertexIndex; }\n";
    let files = [
        ("a.vert", vulkan),
        ("size.h", "// note\nconst float size = 2;\n"),
        ("old.frag", "#version 120\n// note\nvoid main() { gl_FragColor = gl_Color; }\n"),
        ("main.cpp", "// note\nauto vertex = R\"(#version 330\nvoid main() { gl_PointSize = corner; })\";\n"),
        (
            "page.html",
            "<!-- note -->\n<script type=\"x-shader/x-vertex\">\nvoid main() { gl_PointSize = 1; }\n</script>\n",
        ),
        ("mesh.vs", "// note\nvoid main() { gl_Position = projectionMatrix * vec4(position, 1.0); }\n"),
        ("package.json", "{\n\"dependencies\": { \"three\": \"*\" }\n}\n"),
    ];
    let commands = [
        "check --verbose --format short",
        "translate a.vert old.frag --no-link --to wgsl",
        "compat glslc a.vert -o -",
        "compat glslang old.frag",
    ];
    let folder = Folder::with(&files);
    let results = || commands.map(|command| folder.run(command)).map(|run| (run.code, run.bytes));
    let clean = results();
    assert_eq!(clean.each_ref().map(|(code, _)| *code), [1, 0, 0, 0]);
    for (way, (name, _)) in saved("").into_iter().enumerate() {
        files.iter().for_each(|(file, text)| folder.write(file, &saved(text)[way].1));
        assert_eq!(results(), clean, "{name}");
    }
}

#[test]
fn a_baseline_is_read_however_it_was_saved() {
    let folder = Folder::with(&[("a.vert", BROKEN)]);
    folder.run("check --write-baseline").success();
    for (name, baseline) in saved(&folder.text("chamfer-baseline.json")) {
        folder.write("chamfer-baseline.json", baseline);
        assert_eq!(folder.run("check").code, 0, "{name}");
    }
}
