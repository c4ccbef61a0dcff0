//! Checks a whole project: every program in every variant, then the chunks that none of them includes.

use super::Project;
use super::chunk::is_run_of_statements;
use super::finding::{Finding, Problem};
use super::input::{Input, findings};
use super::plan::{Plan, Skipped, unknown_stage};
use super::unit::Unit;
use super::workers::{Workers, map};
use crate::compiler::Compiler;
use crate::diagnostic::{Code, Severity};
use crate::lang::Version;
use crate::shader::Shader;
use hashbrown::{HashMap, HashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The result of [`Project::check`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Each mistake once, by file and then in the order of the text.
    pub findings: Vec<Finding>,
    /// Why some files could not be checked.
    pub problems: Vec<Problem>,
    /// How many shaders were checked.
    pub shaders: usize,
    /// How many programs were made of them.
    pub programs: usize,
    /// How many of the given units are chunks, and were checked alone or through an includer.
    pub chunks: usize,
    /// What could not be checked.
    pub skipped: Skipped,
    /// For each included file and prelude, the files whose shaders read it.
    pub includers: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Report {
    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// The result of one program or chunk.
#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub dependencies: Vec<Dependency>,
}

pub struct Dependency {
    included: Arc<Unit>,
    shader: Arc<Unit>,
    version: Version,
}

impl Outcome {
    pub fn note_dependencies(&mut self, input: &Input) {
        let dependency = |included| Dependency { included, shader: input.unit.clone(), version: input.version };
        self.dependencies.extend(input.dependencies().into_iter().map(dependency));
    }
}

type Checked = Result<Outcome, Box<Problem>>;

impl Project<'_> {
    /// Checks, links and lints the shaders in some files.
    pub fn check(&self, paths: &[PathBuf], workers: &mut dyn Workers) -> Report {
        let Plan { programs, mut chunks, skipped, problems, mut stageless } = self.plan(paths, workers);
        let mut report = Report { skipped, problems, chunks: chunks.len(), ..Report::default() };
        let checked = map(workers, &programs, |units, compiler| self.check_program(units, compiler));
        let mut included = included_by(&checked);
        let mut kept = Vec::new();
        let mut shaders = HashSet::new();
        for (units, outcome) in programs.iter().zip(checked) {
            // A `main` that other files include, each with defines of its own, is a chunk too.
            if matches!(&units[..], [only] if included.contains(&Arc::as_ptr(only))) && !is_in_cycle(&outcome) {
                report.chunks += 1;
                continue;
            }
            shaders.extend(units.iter().filter(|_| outcome.is_ok()).map(Arc::as_ptr));
            report.programs += usize::from(units.len() > 1 && outcome.is_ok());
            kept.push(outcome);
        }
        report.shaders = shaders.len();
        report.chunks += stageless.extract_if(.., |unit| included.contains(&Arc::as_ptr(unit))).count();
        report.problems.extend(stageless.iter().map(|unit| *unknown_stage(unit)));

        chunks.retain(|unit| !included.contains(&Arc::as_ptr(unit)));
        report.skipped.statements = chunks.extract_if(.., |unit| is_run_of_statements(unit)).count();
        report.chunks -= report.skipped.statements;
        let checked = map(workers, &chunks, |unit, compiler| self.check_chunk(unit, compiler));
        included = included_by(&checked);
        let outermost =
            chunks.iter().zip(checked).filter(|(unit, it)| !included.contains(&Arc::as_ptr(unit)) || is_in_cycle(it));
        kept.extend(outermost.map(|(_, outcome)| outcome));
        report.gather(kept);
        report
    }

    fn check_program(&self, units: &[Arc<Unit>], compiler: &mut Compiler) -> Checked {
        let (names, mut outcome) = (self.variants(units)?, Outcome::default());
        if names.is_empty() {
            self.check_variant(units, None, compiler, &mut outcome)?;
        }
        for name in &names {
            let first = outcome.findings.len();
            self.check_variant(units, Some(name), compiler, &mut outcome)?;
            outcome.findings[first..].iter_mut().for_each(|finding| finding.variants.push(name.clone()));
        }
        merge_repeats(&mut outcome.findings);
        outcome.findings.iter_mut().filter(|it| it.variants.len() == names.len()).for_each(|it| it.variants.clear());
        // What mends one variant may break another.
        let partial = outcome.findings.iter_mut().filter(|finding| !finding.variants.is_empty());
        partial.flat_map(|finding| &mut finding.fix).for_each(|fix| fix.is_certain = false);
        Ok(outcome)
    }

    fn check_variant(
        &self,
        units: &[Arc<Unit>],
        variant: Option<&str>,
        compiler: &mut Compiler,
        outcome: &mut Outcome,
    ) -> Result<(), Box<Problem>> {
        let inputs = self.prepare(units, variant)?;
        let shaders: Vec<Shader> = inputs.iter().map(|input| input.compile(compiler, Compiler::check_in)).collect();
        let compiled: Vec<(&Input, &Shader)> = inputs.iter().zip(&shaders).collect();
        let links = shaders.len() > 1 && shaders.iter().all(Shader::is_valid);
        if links {
            outcome.findings.extend(lint_program(&compiled, compiler));
        }
        for &(input, shader) in &compiled {
            if !links {
                compiler.config_mut().clone_from(&input.config);
                outcome.findings.extend(findings(&[(input, shader)], &compiler.lint(shader, &input.lints)));
            }
            outcome.note_dependencies(input);
        }
        shaders.into_iter().for_each(|shader| compiler.recycle(shader));
        Ok(())
    }
}

/// Each stage is judged by its own file's rule levels.
fn lint_program(compiled: &[(&Input, &Shader)], compiler: &mut Compiler) -> Vec<Finding> {
    let program = compiler.link(&compiled.iter().map(|(_, shader)| *shader).collect::<Vec<_>>());
    let first = compiled[0].0;
    if compiled.iter().all(|(input, _)| input.lints == first.lints) {
        return findings(compiled, &compiler.lint_program(&program, &first.lints));
    }
    let mut diagnostics = Vec::new();
    for (input, _) in compiled {
        let all = compiler.lint_program(&program, &input.lints).into_iter();
        diagnostics.extend(all.filter(|it| it.stage == input.stage));
    }
    findings(compiled, &diagnostics)
}

fn included_by(checked: &[Checked]) -> HashSet<*const Unit> {
    checked.iter().flatten().flat_map(|outcome| &outcome.dependencies).map(|it| Arc::as_ptr(&it.included)).collect()
}

/// In a cycle every unit is included, so none would speak for the others.
fn is_in_cycle(checked: &Checked) -> bool {
    checked.iter().flat_map(|outcome| &outcome.dependencies).any(|it| Arc::ptr_eq(&it.included, &it.shader))
}

impl Report {
    fn gather(&mut self, checked: Vec<Checked>) {
        let mut versions: HashMap<PathBuf, BTreeSet<Version>> = HashMap::new();
        for outcome in checked {
            let Outcome { findings, dependencies } = outcome.unwrap_or_else(|problem| {
                self.problems.push(*problem);
                Outcome::default()
            });
            self.findings.extend(findings);
            for Dependency { included, shader, version } in dependencies {
                self.includers.entry(included.path().to_owned()).or_default().insert(shader.path().to_owned());
                versions.entry(included.path().to_owned()).or_default().insert(version);
            }
        }
        merge_repeats(&mut self.findings);
        let serves_several = |finding: &Finding| versions.get(finding.place.file.path()).is_some_and(|it| it.len() > 1);
        self.findings.iter_mut().filter(|finding| serves_several(finding)).for_each(Finding::doubt_version);
        self.problems.sort_by_cached_key(|problem| (problem.path.clone(), problem.to_string()));
        self.problems.dedup_by(|later, earlier| later.to_string() == earlier.to_string());
    }
}

/// Sorts findings, and keeps one of those that several shaders or variants share.
fn merge_repeats(findings: &mut Vec<Finding>) {
    fn key(finding: &Finding) -> (&Path, usize, &str, &str) {
        (finding.place.file.path(), finding.place.bytes.start, Code::id(finding.code), &finding.message)
    }
    findings.sort_by(|first, second| key(first).cmp(&key(second)));
    findings.dedup_by(|later, earlier| {
        let is_repeat = key(later) == key(earlier);
        if is_repeat && (later.variants.is_empty() || earlier.variants.is_empty()) {
            earlier.variants.clear();
        } else if is_repeat {
            later.variants.retain(|name| !earlier.variants.contains(name));
            earlier.variants.append(&mut later.variants);
        }
        is_repeat
    });
}
