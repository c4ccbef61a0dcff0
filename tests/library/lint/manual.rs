//! Every rule's examples do what its page says, and the manual lists the rules.

use super::{ids, lint};
use crate::support;
use chamfer::lint::{Level, Rule, Settings};
use chamfer::{Code, Stage};
use std::fmt::Write;

const MANUAL: &str = "docs/rules.md";
const GENERATED_FROM_HERE: &str = "<!-- The rest is generated from src/lint/rules by `UPDATE=1 cargo test`. -->\n";

/// The whole shaders of the blocks that are marked `kind`.
pub fn examples(rule: Rule, kind: &str) -> Vec<(Stage, String)> {
    let page = Code::Lint(rule).explanation();
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let shaders = blocks.filter(|(words, _)| words.contains(kind)).map(|(words, body)| {
        let stage = words.split(' ').find_map(Stage::from_spelling).unwrap_or(Stage::Fragment);
        let head = match words.contains("100") {
            true if stage == Stage::Vertex || body.contains("precision ") => "",
            true => "precision mediump float;\n",
            false => "#version 300 es\nprecision highp float;\n",
        };
        (stage, head.to_owned() + body)
    });
    shaders.collect()
}

fn found_in(rule: Rule, kind: &str) -> Vec<&'static str> {
    let examples = examples(rule, kind);
    assert!(!examples.is_empty(), "{rule} has no {kind} example");
    let mut settings = Settings::default();
    settings.set(rule, Level::Warn);
    ids(&lint(&examples.iter().map(|(stage, source)| (*stage, &**source)).collect::<Vec<_>>(), &settings))
}

#[test]
fn a_bad_example_draws_just_its_rule_and_a_good_one_nothing() {
    for rule in Rule::all() {
        assert_eq!((found_in(rule, "bad"), found_in(rule, "good")), (vec![rule.name()], vec![]));
        assert_eq!(Rule::from_name(rule.name()), Some(rule));
    }
}

#[test]
fn the_example_of_comments_draws_one_warning() {
    let manual = support::read(MANUAL);
    let source = manual.split("```glsl\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(ids(&lint(&[(Stage::Vertex, source)], &Settings::default())), ["uninitialized"]);
}

#[test]
fn the_manual_is_current() {
    let mut manual = support::read(MANUAL).split(GENERATED_FROM_HERE).next().unwrap().to_owned() + GENERATED_FROM_HERE;
    manual += "\n| rule | default | finds |\n| --- | --- | --- |\n";
    for rule in Rule::all() {
        writeln!(manual, "| [`{rule}`](#{rule}) | {} | {} |", rule.default_level(), Code::Lint(rule).summary())
            .unwrap();
    }
    for rule in Rule::all() {
        let page = Code::Lint(rule)
            .explanation()
            .replace("```glsl bad", "Bad:\n\n```glsl")
            .replace("```glsl good", "Good:\n\n```glsl");
        write!(manual, "\n### {rule}\n\n{page}").unwrap();
    }
    support::assert_current(MANUAL, &manual);
}
