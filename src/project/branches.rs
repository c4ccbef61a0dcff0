//! The text that conditionals switch off. Each further compile defines macros that switch on as much of it as agrees.

use super::Project;
use super::doubt::{Inquiry, is_mistake_of_types};
use super::finding::{Finding, Problem};
use super::placing::findings;
use super::reading::{Reading, Trial};
use super::sections::stage_named;
use super::survey::{Need, Surveys, Uses, Wanted, is_in_capitals, is_of_the_language};
use crate::compiler::Compiler;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::shader::Shader;
use hashbrown::HashMap;
use std::ops::Range;

/// A long shader gets fewer: as many as fit in the bytes, but at least one.
const MOST_ROUNDS: usize = 8;
const MOST_BYTES: usize = 256 << 10;

/// What the macros are in one compile.
type Round<'a> = Vec<&'a Need>;

impl<'a> Project<'a> {
    /// A mistake there breaks no shader that is known to be built, so it is a warning.
    pub(super) fn check_branches(
        &'a self,
        base: &Trial<'a>,
        is_whole: bool,
        compiler: &mut Compiler,
    ) -> Result<Vec<Finding>, Box<Problem>> {
        let (subject, source) = (&base.input.subject, base.shader.source());
        if source.skipped.is_empty() || subject.settings.variants.is_some() {
            return Ok(Vec::new());
        }
        let surveys = subject.reach.surveys();
        let most = (MOST_BYTES / source.map.buffer().len().max(1)).clamp(1, MOST_ROUNDS);
        let mut all = Vec::new();
        for round in rounds(base, &surveys, most) {
            let directives: String = round.iter().filter_map(|need| directive(need, &surveys)).collect();
            let reading =
                Reading { defines: base.input.reading.defines.clone() + &directives, ..base.input.reading.clone() };
            let trial = self.trial(subject, reading, None, compiler)?;
            if !trial.shader.is_valid() {
                all.extend(self.mistakes_in_new_text(&trial, &round, &base.shader, is_whole));
            }
            compiler.recycle(trial.shader);
        }
        Ok(all)
    }

    fn mistakes_in_new_text(&'a self, trial: &Trial<'a>, round: &Round, base: &Shader, is_whole: bool) -> Vec<Finding> {
        let (inquiry, switched_off) = (Inquiry::new(self, trial), switched_off(base));
        let is_new = |error: &Diagnostic| {
            let regions =
                error.location.as_ref().and_then(|at| Some((at, switched_off.get(&trial.shader.file_name(at.file))?)));
            regions.is_some_and(|(at, regions)| regions.iter().any(|region| region.contains(&at.bytes.start)))
        };
        let uses_assumed_value = |error: &Diagnostic| {
            let line = error.location.as_ref().and_then(|at| trial.shader.file_text(at.file)?.lines().nth(at.line - 1));
            round
                .iter()
                .any(|need| need.wanted != Wanted::Undefined && line.is_some_and(|line| line.contains(&need.name)))
        };
        let holds = |error: &Diagnostic| match error.code {
            // A host that defines a macro may add other macros and functions with it.
            Code::Undeclared => {
                let name = error.token();
                let is_hosts = || {
                    let habits = self.habits(trial.input.unit.path());
                    habits.supplies(name) || habits.uses(name).contains(Uses::DECLARED)
                };
                is_whole
                    && !is_in_capitals(name)
                    && !inquiry.is_called(name)
                    && inquiry.is_unknown(name)
                    && !(self.is_hosted(&trial.input.unit) && is_hosts())
            }
            // The field may hang on another macro.
            Code::InvalidField if error.token().len() > 4 => false,
            Code::Syntax => is_whole && inquiry.is_sure(error),
            // The branch may be for a later version.
            Code::NoMatchingOverload if !is_whole => false,
            _ => is_mistake_of_types(error) && inquiry.is_sure(error),
        };
        let errors: Vec<Diagnostic> = trial
            .errors()
            .filter(|error| is_new(error) && holds(error) && !uses_assumed_value(error))
            .cloned()
            .collect();
        let mut found = findings(&[(&trial.input, &trial.shader)], &errors);
        for finding in &mut found {
            let note = "a conditional switches this off, so it is an error only once its macros are defined";
            finding.help = Some(finding.help.take().map_or(note.to_owned(), |help| format!("{help}\n{note}")));
            (finding.severity, finding.rests_on_guess) = (Severity::Warning, true);
        }
        found
    }
}

/// By the name of each file.
fn switched_off(shader: &Shader) -> HashMap<Option<&str>, Vec<Range<usize>>> {
    let mut regions: HashMap<_, Vec<_>> = HashMap::new();
    for location in shader.source().skipped.iter().map(|&range| shader.source().map.locate(range)) {
        regions.entry(shader.file_name(location.file)).or_default().push(location.bytes);
    }
    regions
}

/// Puts each branch into the first round that agrees with it.
fn rounds<'s>(base: &Trial, surveys: &Surveys<'s>, most: usize) -> Vec<Round<'s>> {
    let (input, mut rounds) = (&base.input, Vec::<HashMap<&str, &Need>>::new());
    let of_material = input.unit.hosting.iter().flat_map(|hosting| &hosting.defines);
    let stated: Vec<&str> =
        input.subject.settings.defines.iter().chain(of_material).map(|define| define.name()).collect();
    let of_preludes = input.prelude_surveys();
    let is_free = |name: &str| {
        let is_predefined = is_of_the_language(name)
            || name.starts_with("__")
            || of_preludes.iter().any(|it| it.uses(name).contains(Uses::MACRO));
        !is_predefined && !stated.contains(&name) && !surveys.uses(name).contains(Uses::MACRO)
    };
    let selects_other_stage = |need: &Need| {
        need.wanted != Wanted::Undefined
            && input.unit.section.is_some()
            && stage_named(&need.name).is_some_and(|it| it != input.stage)
    };
    for branch in surveys.0.iter().flat_map(|survey| &survey.branches) {
        if branch.is_dead || branch.needs.iter().any(selects_other_stage) {
            continue;
        }
        let needs: Vec<&Need> = branch.needs.iter().filter(|need| is_free(&need.name)).collect();
        if needs.iter().all(|need| need.wanted == Wanted::Undefined) {
            continue;
        }
        let agrees = |round: &HashMap<&str, &Need>| {
            needs.iter().all(|need| round.get(&*need.name).is_none_or(|other| other == need))
        };
        let position = rounds.iter().position(agrees).unwrap_or(rounds.len());
        if position < most {
            rounds.resize_with(rounds.len().max(position + 1), HashMap::new);
            rounds[position].extend(needs.iter().map(|&need| (&*need.name, need)));
        }
    }
    let sorted = |round: HashMap<&str, &'s Need>| {
        let mut needs: Round = round.into_values().collect();
        needs.sort_unstable_by_key(|need| &need.name);
        needs
    };
    rounds.into_iter().map(sorted).collect()
}

fn directive(Need { name, wanted }: &Need, surveys: &Surveys) -> Option<String> {
    match wanted {
        Wanted::Undefined => None,
        Wanted::Value(value) => Some(format!("#define {name} {value}\n")),
        // Code uses its value, which is not known. As its own name it is undeclared, and fits everywhere.
        Wanted::Defined if surveys.uses(name).contains(Uses::NEEDED) => Some(format!("#define {name} {name}\n")),
        Wanted::Defined => Some(format!("#define {name} 1\n")),
    }
}
