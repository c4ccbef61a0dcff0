//! Runs the cases of `conformance/rules`.

pub mod case;

use crate::support;
use case::{Case, Line, Mark, Run, read_cases};
use chamfer::{Compiler, Diagnostic, Shader};

#[test]
fn essl_320() {
    run_folder("essl-3.20");
}

#[test]
fn essl_100() {
    run_folder("essl-1.00");
}

#[test]
fn desktop() {
    run_folder("desktop");
}

#[test]
fn vulkan() {
    run_folder("vulkan");
}

#[test]
fn extensions() {
    run_folder("extensions");
}

#[test]
fn webgl() {
    run_folder("webgl");
}

fn run_folder(folder: &str) {
    let folder = format!("conformance/rules/{folder}");
    let entries = std::fs::read_dir(support::repository_path(&folder)).unwrap();
    let mut files: Vec<_> = entries.map(|it| format!("{folder}/{}", it.unwrap().file_name().display())).collect();
    files.sort();
    let cases: Vec<Case> = files.iter().flat_map(|file| read_cases(file, &support::read(file))).collect();
    assert!(!cases.is_empty(), "{folder} has no cases");

    let mut report = String::new();
    for case in &cases {
        for run in case.runs() {
            let mut faults = diagnostic_faults(case, run);
            if faults.is_empty() && !case.has("raw") && !case.has("indivisible") {
                faults.extend(check_neighbour(case, run).err());
            }
            for fault in faults {
                report += &format!("{} ({} {} {}): {fault}\n", case.place, run.spec, run.version.number(), run.stage);
            }
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

/// A case's shaders, and the diagnostics of their compiles and link.
fn build(
    compiler: &mut Compiler,
    case: &Case,
    run: Run,
    keeps: impl Fn(&Line) -> bool,
) -> (Vec<Shader>, Vec<Diagnostic>) {
    let check = |parts: &[case::Part]| {
        let units: Vec<String> = parts.iter().map(|part| case.source(part, run, &keeps)).collect();
        let (stage, units) =
            (parts[0].stage.unwrap_or(run.stage), units.iter().map(String::as_str).collect::<Vec<_>>());
        compiler.check_together(stage, &units)
    };
    let is_joined = |one: &case::Part, other: &case::Part| case.has("gl") && one.stage == other.stage;
    let shaders: Vec<Shader> = case.parts.chunk_by(is_joined).map(check).collect();
    let mut diagnostics: Vec<Diagnostic> = shaders.iter().flat_map(Shader::diagnostics).cloned().collect();
    if case.is_linked() {
        let all: Vec<&Shader> = shaders.iter().collect();
        let program = if case.has("separable") { compiler.link_separable(&all) } else { compiler.link(&all) };
        diagnostics.extend_from_slice(program.diagnostics());
    } else {
        diagnostics.extend_from_slice(shaders[0].link_errors());
    }
    (shaders, diagnostics)
}

fn diagnostic_faults(case: &Case, run: Run) -> Vec<String> {
    let lines = case.parts.iter().flat_map(|part| &part.lines);
    let placed = lines.flat_map(|line| line.marks.iter().map(|mark| (Some(line.number), mark)));
    let mut expected: Vec<(Option<usize>, &Mark)> = case.marks.iter().map(|mark| (None, mark)).chain(placed).collect();
    expected.retain(|(_, mark)| mark.applies_to(run));

    let name_line = |line: Option<usize>| line.map_or("the title".to_owned(), |number| format!("line {number}"));
    let mut faults = Vec::new();
    for diagnostic in build(&mut Compiler::new(case.config(run)), case, run, |_| true).1 {
        let line = line_of(&diagnostic, case, run);
        let words = format!("{}; {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default());
        let is_it = |(place, mark): &(Option<usize>, &Mark)| {
            *place == line && mark.code == diagnostic.code && words.contains(&mark.phrase)
        };
        match expected.iter().position(is_it) {
            Some(position) => drop(expected.remove(position)),
            None => faults.push(format!("{} has {}: {words}", name_line(line), diagnostic.code.id())),
        }
        if !diagnostic.message.is_ascii() {
            faults.push(format!("the info log would escape `{}`", diagnostic.message));
        }
    }
    faults.extend(expected.iter().map(|(line, mark)| format!("{} lacks {}", name_line(*line), mark.code.id())));
    faults
}

/// The line of the case's file that a diagnostic points at, unless it points at nothing or at what was added.
fn line_of(diagnostic: &Diagnostic, case: &Case, run: Run) -> Option<usize> {
    let location = diagnostic.location.as_ref()?;
    let part = case.parts_of(Some(location.stage).filter(|_| case.is_linked())).nth(location.file)?;
    Some(part.lines.get(location.line.checked_sub(case.prologue(run).len() + 1)?)?.number)
}

/// Without its mistakes a case is valid, and every back end takes it.
fn check_neighbour(case: &Case, run: Run) -> Result<(), String> {
    let has_error = |marks: &[Mark]| marks.iter().any(|mark| mark.is_error() && mark.applies_to(run));
    if has_error(&case.marks) {
        return Ok(());
    }
    let mut compiler = Compiler::new(case.config(run));
    let (shaders, diagnostics) = build(&mut compiler, case, run, |line| !has_error(&line.marks));
    if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(format!("without the marked lines: {error}"));
    }
    shaders.iter().try_for_each(|shader| support::check_translations(&mut compiler, shader))
}
