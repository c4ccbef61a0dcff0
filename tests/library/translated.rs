//! Runs the cases of `conformance/translated`.

use crate::outputs::spirv::listing;
use crate::rules::case::{Case, Run, read_cases};
use crate::support;
use chamfer::{Compiler, Spec, Target, Translation, VulkanVersion};
use std::collections::BTreeSet;

#[test]
fn builtins() {
    run_file("builtins");
}

#[test]
fn code() {
    run_file("code");
}

#[test]
fn stages() {
    run_file("stages");
}

#[test]
fn textures() {
    run_file("textures");
}

#[test]
fn vulkan() {
    run_file("vulkan");
}

fn run_file(name: &str) {
    let file = format!("conformance/translated/{name}.txt");
    let mut report = String::new();
    for case in read_cases(&file, &support::read(&file)) {
        let lines = case.parts[0].lines.iter();
        let claims: Vec<_> = lines.filter_map(|line| Some((line.number, line.text.strip_prefix("//> ")?))).collect();
        assert!(!claims.is_empty(), "{} claims nothing", case.place);
        for run in case.runs() {
            for (number, claim) in &claims {
                if let Err(fault) = check(&case, run, claim) {
                    report += &format!("{file}:{number}: {fault}\n");
                }
            }
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

fn check(case: &Case, run: Run, claim: &str) -> Result<(), String> {
    let (output, rest) = claim.split_once(' ').expect(claim);
    let mut pieces = rest.split('`');
    let verb = pieces.next().unwrap().trim();
    let pieces: BTreeSet<&str> = pieces.step_by(2).collect();
    let source = case.source(&case.parts[0], run, |line| !line.text.starts_with("//"));

    let mut config = case.config(run);
    config.target = target_of(output);
    let mut compiler = Compiler::new(config);
    let shader = compiler.check(run.stage, &source);
    if !shader.is_valid() {
        return Err(format!("the source is not valid: {}", shader.info_log()));
    }
    let text = match (compiler.translate(&shader), verb) {
        (Ok(_), "refuses") => return Err("it is translated".to_owned()),
        (Err(error), "refuses") => error.to_string(),
        (Err(error), _) => return Err(format!("it is refused: {error}")),
        (Ok(translation), _) if output == "read" => support::read_back(translation.spirv().unwrap())?,
        (Ok(translation), _) => text_of(&translation, output, run)?,
    };
    let spaced = without_holders(&text).split_whitespace().collect::<Vec<_>>().join(" ");

    let wrong: Vec<&str> = match verb {
        "has" | "refuses" => pieces.into_iter().filter(|piece| !spaced.contains(piece)).collect(),
        "lacks" => pieces.into_iter().filter(|piece| spaced.contains(piece)).collect(),
        "keeps all" | "keeps all but" => (&(&words_of(&source) - &words_of(&text)) ^ &pieces).into_iter().collect(),
        _ => panic!("`{verb}` is no verb"),
    };
    if wrong.is_empty() { Ok(()) } else { Err(format!("{wrong:?} breaks `{output} {verb}`:\n    {spaced}")) }
}

fn target_of(output: &str) -> Target {
    match output {
        "read" | "spirv" => Target::Spirv(VulkanVersion::V1_3),
        _ => VulkanVersion::from_spelling(output).map(Target::Spirv).or(Target::from_spelling(output)).expect(output),
    }
}

/// A listing of SPIR-V, or the code. If that is GLSL, it must be valid in turn.
fn text_of(translation: &Translation, output: &str, run: Run) -> Result<String, String> {
    let Some(text) = translation.text() else { return Ok(listing(translation.spirv().unwrap())) };
    let spec = match output {
        "wgsl" | "hlsl" | "msl" => return Ok(text.to_owned()),
        "vulkan" => Spec::Vulkan,
        "minified" => run.spec,
        _ if output.starts_with("essl") => Spec::Gles32,
        _ => Spec::Gl,
    };
    let again = Compiler::new(spec).check(run.stage, text);
    if again.is_valid() { Ok(text.to_owned()) } else { Err(format!("it is not valid: {}{text}", again.info_log())) }
}

/// Leaves out the `input.` before an input, and the `_9.` that the reader writes before the members of a nameless block.
fn without_holders(text: &str) -> String {
    let pieces = text.split_inclusive('.').map(|piece| {
        let Some(before) = piece.strip_suffix('.') else { return piece };
        let numbered = before.trim_end_matches(|character: char| character.is_ascii_digit()).strip_suffix('_');
        let rest = numbered.or(before.strip_suffix("input"));
        rest.filter(|rest| !rest.ends_with(char::is_alphanumeric)).unwrap_or(piece)
    });
    pieces.collect()
}

/// The keywords and names outside directives.
fn words_of(text: &str) -> BTreeSet<&str> {
    let code = text.lines().filter(|line| !line.starts_with('#'));
    let words = code.flat_map(|line| line.split(|character: char| !character.is_alphanumeric() && character != '_'));
    words.filter(|word| word.starts_with(char::is_alphabetic)).collect()
}
