//! The examples of the README, and of the pages on the command line, its configuration and `batch`.

use crate::support::{Folder, Run, VERTEX, repository_path};

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository_path(page)).unwrap().replace("\r\n", "\n");
    let blocks = text.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    Some(blocks.map(str::to_owned).collect::<Vec<_>>()).filter(|blocks| !blocks.is_empty()).unwrap()
}

fn copy(relative: &str, folder: &Folder) {
    match repository_path(relative).read_dir() {
        Ok(entries) => {
            entries.for_each(|it| copy(&format!("{relative}/{}", it.unwrap().file_name().display()), folder))
        }
        Err(_) => folder.write(relative, std::fs::read(repository_path(relative)).unwrap()),
    }
}

#[test]
fn each_command_prints_what_the_page_shows() {
    let folder = Folder::with(&[]);
    copy("examples", &folder);
    for example in blocks("docs/command-line.md", "console").concat().split("$ chamfer ").skip(1) {
        let (arguments, shown) = example.split_once('\n').unwrap();
        let run = folder.run(arguments);
        assert_eq!(run.out + &run.err, shown, "{arguments}");
    }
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
