//! The manual: its commands run, its examples are true, and its links lead somewhere.

use crate::support::{FRAGMENT, Folder, Run, VERTEX, repository_path};
use std::path::Path;

/// The blocks that are run from another file, by page and language. That file names the page.
const RUN_ELSEWHERE: &[(&str, &[&str], &str)] = &[
    ("docs/diagnostics.md", &["glsl"], "tests/library/catalogue.rs"),
    ("docs/editors.md", &["lua", "toml"], ".ci/editor"),
    ("docs/embedding.md", &["c", "cpp"], ".ci/c"),
    ("docs/embedding.md", &["rust"], "bindings/c/src/lib.rs"),
    ("docs/javascript.md", &["glsl", "js", "text"], "bindings/wasm/test/installed.test.js"),
    ("docs/reflection.md", &["glsl", "json"], "tests/library/reflection.rs"),
    ("docs/reflection.md", &["rust"], "src/reflect/mod.rs"),
    ("docs/rules.md", &["glsl"], "tests/library/lint/manual.rs"),
    ("docs/spirv.md", &["json"], "tests/library/outputs/spirv/layout.rs"),
    ("docs/vulkan-glsl.md", &["cmake"], ".ci/cmake"),
];

/// The blocks that have a test of their own below.
const RUN_HERE: &[(&str, &str)] = &[
    ("README.md", "text"),
    ("docs/ast.md", "text"),
    ("docs/batch.md", "json"),
    ("docs/compat.md", "glsl"),
    ("docs/configuration.md", "toml"),
    ("docs/hlsl.md", "json"),
    ("docs/vulkan-glsl.md", "glsl"),
];

/// A diagram, and a setting of another program.
const NOT_TO_RUN: &[(&str, &str)] = &[("docs/architecture.md", "text"), ("docs/editors.md", "json")];

const BLUR: &str = "#version 450
layout(local_size_x = 8) in;
layout(constant_id = 0) const int RADIUS = 1;
layout(set = 1, binding = 0) buffer Row { float texels[]; };
void main() { texels[0] = texels[RADIUS]; }";

fn read(page: &str) -> String {
    std::fs::read_to_string(repository_path(page)).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<String> {
    let names = repository_path("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
    paths.chain(["README.md".to_owned()]).collect()
}

/// The language and the text of each block.
fn all_blocks(page: &str) -> Vec<(String, String)> {
    let split = |block: &str| {
        let (words, text) = block.split_once('\n').unwrap();
        (words.split([' ', ',']).next().unwrap().to_owned(), format!("{text}\n"))
    };
    read(page).split("\n```").skip(1).step_by(2).map(split).collect()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    all_blocks(page).into_iter().filter(|(own, _)| own == language).map(|(_, text)| text).collect()
}

fn copy(relative: &str, folder: &Folder) {
    match repository_path(relative).read_dir() {
        Ok(entries) => {
            entries.for_each(|it| copy(&format!("{relative}/{}", it.unwrap().file_name().display()), folder))
        }
        Err(_) => folder.write(relative, std::fs::read(repository_path(relative)).unwrap()),
    }
}

/// A project with each file that a command of the manual names.
fn readers_project() -> Folder {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("blur.comp", BLUR)]);
    for stem in ["sky", "scene", "lit", "shaders/old"] {
        folder.write(&format!("{stem}.vert"), VERTEX);
        folder.write(&format!("{stem}.frag"), FRAGMENT);
    }
    folder.run("translate lit.vert lit.frag --to spirv").success();
    folder.run("translate lit.vert lit.frag --to spirv -o build").success();
    folder.run("compat glslang -V blur.comp -e across --sep main -o blur.spv").success();
    folder
}

/// Does the little of a shell's work that the manual asks for: a comment, `<`, and `*` in a file's name.
fn run_line(folder: &Folder, line: &str) -> Run {
    let line = line.split(" #").next().unwrap();
    let (arguments, input) =
        line.split_once(" < ").map_or((line, String::new()), |(arguments, file)| (arguments, folder.text(file.trim())));
    let expand = |word: &str| {
        let Some((inner, ending)) = word.split_once('*') else { return vec![word.to_owned()] };
        let names = folder.path(inner).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        names.map(|name| format!("{inner}{}", name.display())).filter(|path| path.ends_with(ending)).collect()
    };
    Run::of(folder.command("").args(arguments.split_whitespace().flat_map(expand)), &input)
}

#[test]
fn no_block_goes_untested() {
    let doc_tests = read("src/lib.rs");
    for page in pages() {
        for (language, _) in all_blocks(&page) {
            let block = (page.as_str(), language.as_str());
            let is_run_elsewhere = RUN_ELSEWHERE.iter().any(|(own, languages, runner)| {
                *own == page && languages.contains(&block.1) && read(runner).contains(own)
            });
            let is_run_here = matches!(block.1, "sh" | "console") || RUN_HERE.contains(&block);
            let is_doc_test = language == "rust" && doc_tests.contains(&format!("include_str!(\"../{page}\")"));
            assert!(is_run_elsewhere || is_run_here || is_doc_test || NOT_TO_RUN.contains(&block), "{block:?}");
        }
    }
}

#[test]
fn each_command_succeeds() {
    let mut count = 0;
    for script in pages().iter().flat_map(|page| blocks(page, "sh")) {
        // The server needs an editor, which the tests of `lsp` play.
        let lines = script.lines().filter_map(|line| line.strip_prefix("chamfer ")).filter(|it| !it.starts_with("lsp"));
        let mut folder = None;
        for line in lines {
            let run = run_line(folder.get_or_insert_with(readers_project), line);
            assert_eq!(run.code, 0, "{line}: {}{}", run.out, run.err);
            count += 1;
        }
    }
    assert!(count >= 20, "{count}");
}

#[test]
fn each_command_prints_what_its_page_shows() {
    let folder = Folder::with(&[("bad.vert", &blocks("docs/compat.md", "glsl")[0])]);
    copy("examples", &folder);
    let transcript: String = pages().iter().flat_map(|page| blocks(page, "console")).collect();
    assert!(transcript.starts_with("$ chamfer "));
    for example in transcript.split("$ chamfer ").skip(1) {
        let (arguments, shown) = example.split_once('\n').unwrap();
        let run = folder.run(arguments);
        assert_eq!((run.out + &run.err).replace(" \n", "\n").trim_end(), shown.trim_end(), "{arguments}");
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let is_kept = |character: &char| character.is_alphanumeric() || "-_".contains(*character);
        heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
    };
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(["CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"].map(str::to_owned)) {
        let text = read(&page);
        assert!(!text.contains("../shared"), "{page} names a folder that readers lack");
        let prose: String = text.split("\n```").step_by(2).collect::<String>().split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone().into() } else { Path::new(&page).with_file_name(file) };
            let path = path.to_str().unwrap();
            let has_heading = || read(path).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !repository_path(path).exists() || !heading.is_empty() && !has_heading() {
                broken.push(format!("{page}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn each_configuration_is_taken() {
    for settings in blocks("docs/configuration.md", "toml") {
        Folder::with(&[("chamfer.toml", &settings), ("a.vert", VERTEX)]).run("check").success();
    }
}

#[test]
fn the_readme_shows_a_real_diagnostic() {
    let folder = Folder::with(&[]);
    copy("examples", &folder);
    let run = folder.run("check examples/broken/glow.frag");
    assert!(run.out.contains(&blocks("README.md", "text")[0]), "{run:?}");
}

#[test]
fn each_request_gets_the_reply_below_it() {
    for example in blocks("docs/batch.md", "json") {
        let (request, reply) = example.split_once('\n').unwrap();
        assert_eq!(Run::of(&mut Folder::with(&[]).command("batch"), request).out, reply);
    }
}

#[test]
fn the_tree_is_that_of_the_pages_shader() {
    let program = &blocks("docs/ast.md", "rust")[0];
    let tree = Folder::with(&[("a.frag", program.split('"').nth(1).unwrap())]).run("ast a.frag").success();
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    assert!(unindented(&tree).contains(&unindented(&blocks("docs/ast.md", "text")[0])), "{tree}");
}

#[test]
fn eighteen_textures_share_samplers_as_shown() {
    let lookups: String =
        (0..18).map(|index| format!("gl_FragColor += texture2D(uTextures[{index}], vec2(0));")).collect();
    let source = &format!("uniform sampler2D uTextures[18]; void main() {{ {lookups} }}");
    let reflected = Folder::with(&[("a.frag", source)]).run("reflect a.frag --to hlsl --format json").json();
    let bindings = reflected["shaders"][0]["bindings"].as_array().unwrap();
    let sampler = bindings.iter().find(|binding| binding.get("shared_with").is_some()).unwrap();
    let shown: serde_json::Value = serde_json::from_str(&blocks("docs/hlsl.md", "json")[0]).unwrap();
    shown.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&sampler[key], value));
}

#[test]
fn a_named_size_serves_twice() {
    let declarations = &blocks("docs/vulkan-glsl.md", "glsl")[0];
    let uses = "float sum(float all[width]) { return all[0]; }
        void main() { float own[width]; own[0] = 1.0; gl_PointSize = sum(own); }";
    Folder::with(&[("a.vert", &format!("#version 450\n{declarations}{uses}"))])
        .run("translate a.vert --to spirv")
        .success();
}
