//! Shaders in scripts and pages.

use super::*;
use std::path::Path;

fn texts(name: &str, host: &str) -> Vec<String> {
    let files = files(&[(name, host)]);
    let units = Project::new(&files, Settings::default()).units(Path::new(name)).unwrap();
    units.iter().filter(|unit| !unit.is_interpolated()).map(|unit| unit.text().to_owned()).collect()
}

#[test]
fn a_marked_literal_is_a_shader_whatever_it_holds() {
    let script = r#"
        // glsl`comment`
        /* glsl`comment` */
        const a = "glsl`string`", b = 'it\'s `', c = /glsl`[/`]\//g, d = x / 2, e = /* glsl */ `one`, f = y / 2;
        const g = `plain ${ { h: glsl`two` } } glsl`, i = notglsl`other`, j = /*GLSL*/`three`;
        const k = <p>it's {x}</p>;
        return /`/.test(lib.glsl`four`);
    "#;
    assert_eq!(texts("a.tsx", script), ["one", "two", "three", "four"]);
}

#[test]
fn escapes_are_resolved_and_places_stay_the_hosts() {
    assert_eq!(texts("a.js", "glsl`\\x41\\u0042\\u{43}\\t\\\\\\`\\\r\n\\\né\\u{\\é`"), ["ABC\t\\`éu{é"]);
    let script = "// é\nconst vertex = glsl`\n  #version 300 es\nvoid main() {\\n\\tint a = b; }`;";
    assert_eq!(errors(&[("a.ts", script)]), ["a.ts:4:26 E0301"]);

    let files = files(&[("a.ts", script)]);
    let unit = &Project::new(&files, Settings::default()).units(Path::new("a.ts")).unwrap()[0];
    assert_eq!(unit.offset_of(script.find("b;").unwrap()), unit.text().find("b;"));
    assert_eq!([unit.offset_of(0), unit.offset_of(script.len())], [None; 2]);
}

#[test]
fn the_stages_of_a_script_are_paired() {
    let other = FRAGMENT.replace("uv", "st");
    let material =
        |fragment: &str| format!("{{ vertexShader: glsl`{VERTEX}`, 'fragmentShader': glsl`{fragment}` }},\n");
    let report = check(&[("a.js", &(material(FRAGMENT) + &material(&other)))]);
    assert_eq!((report.programs, errors_of(&report).len(), report.findings.last().unwrap().place.line), (2, 1, 2));

    let named = format!("let skyVs: string = glsl`{VERTEX}`, seaFs = glsl`{other}`, skyFs = glsl`{FRAGMENT}`;");
    let report = check(&[("a.ts", &named)]);
    assert_eq!((report.programs, report.shaders, errors_of(&report).len()), (1, 3, 0));

    let with_unknown = format!("quadVs = glsl`{VERTEX}`; seaVs = glsl`${{x}}`; seaFs = glsl`{other}`;");
    assert_eq!(errors(&[("a.js", &with_unknown)]), NONE);

    let [vertex, fragment] = [VERTEX, &other].map(|text| format!("export default /* glsl */ `{text}`"));
    assert_eq!(errors(&[("a.vert.js", &vertex), ("a.frag.js", &fragment), ("b.frag.js", &fragment)]).len(), 1);
}

#[test]
fn a_page_has_script_elements() {
    let page = "<!-- <script type='x-shader/x-vertex'>old</script> -->
<SCRIPT id=a title='>' TYPE = \"x-shader/x-vertex\" defer>
#version 300 es
void main() { x; }
</Script>
<script type=x-shader/x-fragment src=a.frag></script><scripts>
<script>const b = glsl`int b;`</script>";
    assert_eq!(texts("a.html", page), ["#version 300 es\nvoid main() { x; }\n", "int b;"]);
    assert_eq!(errors(&[("a.html", page)]), ["a.html:4:15 E0301"]);
}

#[test]
fn any_cut_of_a_host_is_read_without_a_panic() {
    let host =
        "<script type='x-shader/x-vertex' é=é>é</script><script>é=/é\\é[/]/;'\\é';a=/*glsl*/`\\u{e9}\\xé${`é`}\\é`//é";
    let cuts = || (0..=host.len()).filter(|&at| host.is_char_boundary(at));
    for (start, end) in cuts().flat_map(|start| cuts().filter(move |&end| end >= start).map(move |end| (start, end))) {
        assert!(["a.js", "a.html"].iter().all(|name| texts(name, &host[start..end]).len() <= 2));
    }
}

#[test]
fn each_language_has_its_strings() {
    let hosts = [
        ("a.js", "const a = ['vec2 a;', \"vec2 b;\", ''].join('\\n');"),
        ("a.ts", "const b: string = 'vec2 b;'; export const a = `vec2 a;\n${b}\n`;"),
        ("A.java", "class A { static final String A = \"vec2 a;\\n\" + // \"\n \"vec2 b;\\n\"; char c = '\"'; }"),
        ("a.kt", "val b = \"vec2 b;\"\nval a = \"\"\"vec2 a;\n$b\n\"\"\".trimIndent()"),
        ("a.c", "#include \"vec.h\"\n#define HEAD \"vec2 a;\\n\"\nconst char *a = HEAD\n \"vec2 b;\\n\";"),
        ("a.h", "char a[] = \"vec2 a;\\nvec2 b;\\0\";"),
        ("a.cpp", "auto a = R\"glsl(vec2 a;\nvec2 b;\n)glsl\";"),
        ("A.cs", "const string B = \"vec2 b;\"; string a = $@\"vec2 a;\n{B}\n\";"),
        ("a.swift", "let b = \"vec2 b;\"\nlet a = \"vec2 a;\\n\\(b)\\n\""),
        ("a.rs", "fn f<'a>(c: &'a str) -> char { '\"' }\nconst A: &'static str = r#\"vec2 a;\nvec2 b;\n\"#;"),
        ("a.go", "var a = `vec2 a;\n` + \"vec2 b;\\n\""),
        ("a.dart", "const a = r'vec2 a;' '''\nvec2 b;\n''';"),
        ("a.py", "# it's\nb = 'vec2 b;'\na = f\"\"\"vec2 a;\n{b}\n\"\"\""),
        ("a.lua", "--[[ ' ]] local a = [[vec2 a;\n]] .. 'vec2 b;\\n'"),
    ];
    for (name, host) in hosts {
        let found: Vec<String> = texts(name, host).iter().map(|text| text.trim_end().to_owned()).collect();
        assert_eq!(found, ["vec2 a;\nvec2 b;"], "{name}");
    }
}

#[test]
fn prose_and_other_code_are_no_shaders() {
    let script = "throw new Error('expected a vec3, or a uniform of type vec4; see the manual');
        const c = 'int main() { float x = 1; return x; }', page = `<b>vec3 a;</b>`;";
    assert_eq!(texts("a.js", script), NONE);
}

#[test]
fn constants_are_followed_across_imports() {
    let script = "import { noise as n } from './lib'; import head from '../head.glsl?raw';
        const COUNT = 3, unrelated = 1;
        export const vertex = `${head}\n${n}\nvoid main() { float all[${COUNT}]; gl_PointSize = all[2] + noise(SEED); }`;";
    let library = "export const noise = 'float noise(float x) { return x; }';";
    let named = [("src/a.js", script), ("src/lib/index.ts", library), ("head.glsl", "const float SEED = 1.0;")];
    let report = check(&named);
    assert_eq!(
        (errors_of(&report).len(), report.covered.iter().filter(|it| it.coverage.gap().is_none()).count()),
        (0, 1)
    );
    assert_eq!(errors(&[("src/a.js", &script.replace("= 3", "= 2")), named[1], named[2]]), ["src/a.js:5:55 E0408"]);
    let wrong = library.replace("return x", "return y");
    assert_eq!(errors(&[named[0], ("src/lib/index.ts", &wrong), named[2]]), ["src/lib/index.ts:1:53 E0301"]);
}

#[test]
fn an_unknown_piece_is_checked_around() {
    for shader in [
        "`${head}\nvoid main() { gl_PointSize = ${size}.0 + tex${n}; ${body} WRONG }`",
        "head() + 'void main() { gl_PointSize = ' + size + '; WRONG }'",
        "`precision ${p} float;\nuniform ${type} u;\nvoid main() { gl_Position = u * other; WRONG }`",
        "'void main() { gl_Position = place; WRONG }'.replace('place', mine)",
    ] {
        let script = format!("let head = a(); const vertex = {shader};");
        assert_eq!(errors(&[("a.js", &script.replace("WRONG", ""))]), NONE, "{shader}");
        assert_eq!(errors(&[("a.js", &script.replace("WRONG", "int i = 0.5;"))]).len(), 1, "{shader}");
        assert_eq!(gaps(&[("a.js", &script.replace("WRONG", ""))]).len(), 1, "{shader}");
    }
}

#[test]
fn a_material_has_defines() {
    let script = "const taps = 2; ({ defines: { TAPS: taps, 'SCALE': '0.5', OFF: false },
        vertexShader: `uniform float all[TAPS]; void main() { gl_PointSize = all[INDEX] * SCALE; }` })";
    assert_eq!(gaps(&[("a.js", &script.replace("INDEX", "1"))]), NONE);
    assert_eq!(errors(&[("a.js", &script.replace("INDEX", "2"))]).len(), 1);
}

#[test]
fn nothing_is_added_to_what_goes_straight_to_the_browser() {
    let shader = "`\n#version 300 es\nvoid main() { gl_Position = vec4(0); }`";
    assert_eq!(errors(&[("a.js", &format!("load({shader});"))]), NONE);
    assert_eq!(errors(&[("a.js", &format!("const a = {shader}; gl.shaderSource(it, a);"))]), ["a.js:2:2 E0113"]);
}

#[test]
fn a_fix_is_offered_only_where_the_file_can_take_it() {
    let has_fix = |script: &str| check(&[("a.js", script)]).findings[0].fix.is_some();
    assert!(has_fix("a = `\nuniform vec4 a;\nvoid main() { gl_FragColor = a; }`"));
    assert!(!has_fix("a = 'uniform vec4 a;\\nvoid main() { gl_FragColor = a; }'"));
}

#[test]
fn constants_that_double_each_other_are_cut_off() {
    let doubling: String = (1..200).map(|it| format!("const c{it} = c{0} + c{0};\n", it - 1)).collect();
    let script = format!("const c0 = 'vec2 a;', loop = loop + c0;\n{doubling}");
    assert!(texts("a.js", &script).iter().map(String::len).sum::<usize>() < 8 << 20);
}

#[test]
fn a_macro_of_c_may_make_a_string_of_a_shader() {
    let host = "const char *plain = SHADER(void main() { gl_FragColor = vec4(1); });\nint other = MAX(1, 2);";
    let files = files(&[("a.c", host)]);
    let units = Project::new(&files, Settings::default()).units(Path::new("a.c")).unwrap();
    let texts: Vec<&str> = units.iter().map(|unit| unit.text().trim()).collect();
    assert_eq!(texts, ["void main() { gl_FragColor = vec4(1); }"]);
}

#[test]
fn an_included_script_gives_its_longest_string() {
    let shader = "#include \"./part.js\"\nvoid main() { gl_FragColor = vec4(HALF, missing, 0, 1); }";
    let part = "import other from './a/path/that/is/longer/than/the/text.js';\nexport default 'lowp float HALF;';";
    let report = check(&[("a.frag", shader), ("part.js", part)]);
    let undeclared = report.findings.iter().filter(|it| it.code == Code::Undeclared);
    assert_eq!(undeclared.map(|it| it.message.contains("`missing`")).collect::<Vec<_>>(), [true]);
}
