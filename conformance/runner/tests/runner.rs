//! The runner itself: it must find what is wrong, and not only pass what is right. These tests need Mesa.

use std::fs;
use std::path::Path;
use std::process::Command;

const RUNNER: &str = env!("CARGO_BIN_EXE_conformance");
const ONE_OF_EACH: [&str; 3] = ["--to=essl,glsl330,spirv", "--options=default", "--jobs=1"];

/// Runs a case file, and gives the exit code and all that was printed.
fn run_with(name: &str, text: &str, environment: &[(&str, &str)]) -> (Option<i32>, String) {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&file, text).unwrap();
    let mut command = Command::new(RUNNER);
    let output = command.arg("run").arg(file).args(ONE_OF_EACH).envs(environment.iter().copied()).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_reported(name: &str, text: &str, report: &str, times: usize) {
    let (code, printed) = run_with(name, text, &[]);
    assert_eq!((code, printed.matches(report).count()), (Some(1), times), "{printed}");
}

fn readme_examples(language: &str) -> String {
    let blocks = include_str!("../../README.md").split("```");
    blocks.filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn the_examples_of_the_readme_pass() {
    for (language, file) in [("toml\n", "readme.toml"), ("json\n", "readme.jsonl")] {
        let (code, printed) = run_with(file, &readme_examples(language), &[]);
        assert!(code == Some(0) && printed.contains("spirv, default"), "{printed}");
    }
}

#[test]
fn a_false_expectation_is_quoted_for_each_stage_and_output() {
    let case = "[false]\nversion = 100\nmain = '''\nEXPECT(yes);\nEXPECT(one == two);\n'''";
    assert_reported("false.toml", case, "]: EXPECT(one == two);", 6);
}

#[test]
fn a_case_that_expects_nothing_fails() {
    let case = "[empty]\nversion = 300\nmain = 'if (no) EXPECT(yes);'";
    assert_reported("empty.toml", case, "no `EXPECT` was reached", 6);
}

#[test]
fn a_wrong_picture_is_shown() {
    let case = readme_examples("toml\n").replace("gl_FragCoord.y < 1.0", "gl_FragCoord.y > 3.0");
    assert_reported("picture.toml", &case, "it draws\nRRRR\nGGGG", 6);
}

#[test]
fn a_wrong_verdict_is_reported() {
    let case = readme_examples("json\n").replace("builds", "link_fails");
    assert_reported("verdict.jsonl", &case, "[verdict]: expected LinkFails", 1);
}

#[test]
fn a_run_that_is_not_white_is_listed() {
    let (_, printed) = run_with("run.jsonl", &readme_examples("json\n").replace("[[2], [6]]", "[[2], [7]]"), &[]);
    assert_eq!(printed.matches("run 1 draws [0.0, 0.0, 0.0, 0.0], not white").count(), 3, "{printed}");
}

#[test]
fn a_missing_driver_is_an_error_that_names_its_packages() {
    let hidden = [("VK_ICD_FILENAMES", "mesa-vulkan-drivers"), ("__EGL_VENDOR_LIBRARY_FILENAMES", "libegl-mesa0")];
    for (variable, package) in hidden {
        let (code, printed) = run_with("missing.toml", &readme_examples("toml\n"), &[(variable, "absent.json")]);
        assert!(code == Some(2) && printed.contains(package), "{printed}");
    }
}

#[test]
fn a_misspelt_field_is_an_error() {
    let (code, printed) = run_with("misspelt.toml", "[case]\nversion = 100\nmian = ''", &[]);
    assert!(code == Some(2) && printed.contains("unknown field `mian`"), "{printed}");
}

#[test]
fn generated_programs_are_valid_and_follow_their_seed() {
    let source = |seed: &str| {
        let arguments = ["generate", "--count=1", "--to=source", "--jobs=1", "--show", "--seed", seed];
        let output = Command::new(RUNNER).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let shown = String::from_utf8(output.stderr).unwrap();
        shown.lines().filter(|line| !line.starts_with("//")).collect::<String>()
    };
    assert_eq!(source("7"), source("7"));
    assert_ne!(source("7"), source("8"));
}

#[test]
fn metal_is_drawn_only_for_generated_programs() {
    let output = Command::new(RUNNER).args(["run", "../drawn/order.toml", "--to=msl", "--jobs=1"]).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && printed.contains("only for generated programs"), "{printed}");
}
