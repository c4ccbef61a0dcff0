//! Sorts units into shaders and chunks, and shaders into programs.

use super::Project;
use super::files::folder_of;
use super::finding::Problem;
use super::names::{Language, Naming, may_hold_shaders};
use super::settings::Settings;
use super::unit::Unit;
use super::workers::{Workers, map};
use crate::lang::{Stage, Stages};
use crate::preprocess::declared_version;
use hashbrown::{HashMap, HashSet};
use std::borrow::Cow;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder with more files than this that may hold shaders is not searched for an only pair.
const MOST_NEIGHBOURS: usize = 32;

/// How shaders are grouped into programs, beyond those that `chamfer.toml` lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pairing {
    /// Stages with one stem, or the only vertex and fragment shader of a folder or a script.
    #[default]
    ByName,
    /// All that are given, if they make one pipeline, and otherwise by name.
    Together,
}

/// What some files hold, from [`Project::plan`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// The stages of each program, in the order of the pipeline. A shader that has no partner stands alone.
    pub programs: Vec<Vec<Arc<Unit>>>,
    /// The units that have no `main`.
    pub chunks: Vec<Arc<Unit>>,
    /// What cannot be checked.
    pub skipped: Skipped,
    /// Why some files are left out.
    pub problems: Vec<Problem>,
    /// The units with a `main` whose stage cannot be told.
    pub stageless: Vec<Arc<Unit>>,
}

/// How many units could not be checked, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Literals to which a script adds text.
    pub interpolated: usize,
    /// Chunks that nothing includes, and that are only a run of statements.
    pub statements: usize,
}

#[derive(Clone, Copy)]
pub enum Role {
    Shader(Stage),
    /// Shadertoy has a vertex shader of its own.
    Toy,
    Stageless,
    Chunk(Option<Stage>),
}

impl Role {
    pub fn stage_or_problem(self, unit: &Unit) -> Result<Stage, Box<Problem>> {
        match self {
            Role::Shader(stage) | Role::Chunk(Some(stage)) => Ok(stage),
            Role::Toy | Role::Chunk(None) => Ok(Stage::Fragment),
            Role::Stageless => Err(unknown_stage(unit)),
        }
    }
}

pub fn unknown_stage(unit: &Unit) -> Box<Problem> {
    let message = "cannot tell this shader's stage from its name or its contents".to_owned();
    let help = "name it like `x.vert` or `x.frag`, or give `--stage`, or set `stage` in chamfer.toml".to_owned();
    Problem::at(unit.place(0..0), message, Some(help))
}

struct Candidate {
    unit: Arc<Unit>,
    stage: Stage,
    may_link: bool,
}

impl Project<'_> {
    /// The shaders and chunks in a file. A script or a page may have none.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn units(&self, path: &Path) -> Result<Vec<Arc<Unit>>, Box<Problem>> {
        let units = self.store.units(path)?.ok_or_else(|| Problem::new(path, "there is no such file"))?;
        Ok(units.to_vec())
    }

    /// The settings that hold for a file: the caller's, over those of the nearest `chamfer.toml`.
    ///
    /// # Errors
    ///
    /// If that `chamfer.toml` cannot be read, or is wrong.
    pub fn settings_for(&self, path: &Path) -> Result<Cow<'_, Settings>, Box<Problem>> {
        #[cfg(feature = "toml")]
        if let Some(manifest) = self.store.manifest(folder_of(path))? {
            let mut settings = manifest.settings_for(path);
            settings.overlay(&self.settings);
            return Ok(Cow::Owned(settings));
        }
        let _ = path;
        Ok(Cow::Borrowed(&self.settings))
    }

    /// Whether `chamfer.toml` says that a search of a folder is to leave this file out.
    #[cfg(feature = "toml")]
    pub fn excludes(&self, path: &Path) -> bool {
        self.store.manifest(folder_of(path)).is_ok_and(|manifest| manifest.is_some_and(|it| it.excludes(path)))
    }

    /// Reads some files, and groups their shaders into programs.
    pub fn plan(&self, paths: &[PathBuf], workers: &mut dyn Workers) -> Plan {
        let mut seen = HashSet::new();
        let paths: Vec<&PathBuf> = paths.iter().filter(|path| seen.insert(path.as_os_str())).collect();
        let sorted = map(workers, &paths, |path, _| self.sort_file(path));
        let (mut plan, mut candidates) = (Plan::default(), Vec::new());
        for file in sorted {
            match file {
                Ok((units, may_link)) => {
                    units.into_iter().for_each(|(unit, role)| plan.take(unit, role, may_link, &mut candidates));
                }
                Err(problem) => plan.problems.push(*problem),
            }
        }
        #[cfg(feature = "toml")]
        if self.settings.link != Some(false) {
            self.take_listed_programs(&mut candidates, &mut plan);
        }
        plan.programs.extend(pair(&candidates, self.pairing));
        plan.programs.iter_mut().for_each(|units| units.retain(|unit| !unit.is_interpolated()));
        plan.programs.retain(|units| !units.is_empty());
        plan
    }

    /// The files that hold the other stages of the programs in a file. They are sought through
    /// [`Files::list`](super::Files::list).
    pub fn partners(&self, path: &Path, workers: &mut dyn Workers) -> Vec<PathBuf> {
        let mut neighbours = self.store.list(folder_of(path));
        neighbours.retain(|other| may_hold_shaders(other) && other != path);
        if neighbours.len() > MOST_NEIGHBOURS {
            neighbours.retain(|other| Language::of(other) == Language::of(path));
        }
        if neighbours.len() > MOST_NEIGHBOURS {
            let stem = Naming::of_file(path).stem;
            neighbours.retain(|other| Naming::of_file(other).stem == stem);
        }
        neighbours.push(path.to_owned());
        let programs = self.plan(&neighbours, workers).programs;
        let own = programs.iter().filter(|units| units.iter().any(|unit| unit.path() == path));
        own.flatten().map(|unit| unit.path().to_owned()).filter(|other| other != path).collect()
    }

    /// Each unit of a file with its role, and whether they may be linked.
    #[expect(clippy::type_complexity, reason = "it has one caller")]
    fn sort_file(&self, path: &Path) -> Result<(Vec<(Arc<Unit>, Role)>, bool), Box<Problem>> {
        let (units, settings) = (self.units(path)?, self.settings_for(path)?);
        let roles = units.into_iter().map(|unit| (unit.clone(), self.role_of(&unit, &settings)));
        Ok((roles.collect(), settings.link != Some(false)))
    }

    pub(super) fn role_of(&self, unit: &Arc<Unit>, settings: &Settings) -> Role {
        let (stated, has_own_main) = (settings.stage.or(unit.naming.stated), unit.has_main());
        if let (Some(stage), true) = (stated, has_own_main) {
            return Role::Shader(stage);
        }
        let reach = self.reach(unit, settings);
        let surveys = reach.surveys();
        let stage = stated.or_else(|| surveys.stage()).or(unit.naming.mentioned).or_else(|| surveys.likely_stage());
        if has_own_main || reach.0.iter().any(|unit| unit.has_main()) {
            stage.map_or(Role::Stageless, Role::Shader)
        } else if reach.0.iter().any(|unit| unit.has_main_image()) {
            Role::Toy
        } else if let Some(stage) = stated.filter(|_| declared_version(unit.text()).is_some()) {
            // Nothing can include it, so its `main` is missing.
            Role::Shader(stage)
        } else {
            Role::Chunk(stage)
        }
    }

    /// A listed program is checked whole if any of its files is given, and those are not paired otherwise.
    #[cfg(feature = "toml")]
    fn take_listed_programs(&self, candidates: &mut Vec<Candidate>, plan: &mut Plan) {
        let mut seen = HashSet::new();
        candidates.retain(|Candidate { unit, .. }| {
            let Ok(Some(manifest)) = self.store.manifest(folder_of(unit.path())) else { return true };
            let mut is_listed = false;
            for paths in manifest.programs_with(unit.path()) {
                is_listed = true;
                if seen.insert(paths.to_vec()) {
                    match paths.iter().map(|path| self.units(path)).collect::<Result<Vec<_>, _>>() {
                        Ok(units) => plan.programs.push(units.concat()),
                        Err(problem) => plan.problems.push(*problem),
                    }
                }
            }
            !is_listed
        });
    }
}

impl Plan {
    fn take(&mut self, unit: Arc<Unit>, role: Role, may_link: bool, candidates: &mut Vec<Candidate>) {
        match role {
            _ if unit.is_interpolated() => {
                self.skipped.interpolated += 1;
                // It keeps its partner from being paired with another.
                candidates.extend(unit.naming.stated.map(|stage| Candidate { unit, stage, may_link }));
            }
            Role::Shader(stage) => {
                candidates.push(Candidate { unit, stage, may_link: may_link && stage != Stage::Compute })
            }
            Role::Toy => candidates.push(Candidate { unit, stage: Stage::Fragment, may_link: false }),
            Role::Stageless => self.stageless.push(unit),
            Role::Chunk(_) => self.chunks.push(unit),
        }
    }
}

fn pair(candidates: &[Candidate], pairing: Pairing) -> Vec<Vec<Arc<Unit>>> {
    let mut pairer = Pairer { candidates, is_paired: vec![false; candidates.len()], programs: Vec::new() };
    let home = |unit: &'_ Unit| if unit.scope.is_some() { unit.path() } else { folder_of(unit.path()) }.to_owned();
    let homes: Vec<_> = candidates.iter().map(|it| home(&it.unit).into_os_string()).collect();
    if pairing == Pairing::Together {
        pairer.pair_by(|_| ());
    }
    pairer.pair_by(|index| (&homes[index], candidates[index].unit.scope, &candidates[index].unit.naming.stem));
    pairer.pair_by(|index| (&homes[index], candidates[index].unit.scope));
    pairer.pair_by(|index| &homes[index]);
    let lone = (0..candidates.len()).filter(|&index| !pairer.is_paired[index]);
    pairer.programs.extend(lone.map(|index| vec![index]));
    pairer.programs.sort_unstable_by_key(|members| members[0]);
    pairer
        .programs
        .iter()
        .map(|members| members.iter().map(|&index| candidates[index].unit.clone()).collect())
        .collect()
}

struct Pairer<'a> {
    candidates: &'a [Candidate],
    is_paired: Vec<bool>,
    programs: Vec<Vec<usize>>,
}

impl Pairer<'_> {
    /// Makes a program of all with one key, if they are a vertex shader, a fragment shader, and no stage twice.
    fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(usize) -> K) {
        let mut groups: HashMap<K, Vec<usize>> = HashMap::new();
        for index in (0..self.candidates.len()).filter(|&index| self.candidates[index].may_link) {
            groups.entry(key_of(index)).or_default().push(index);
        }
        for mut members in groups.into_values() {
            let stages = members.iter().fold(Stages::empty(), |stages, &it| stages | self.candidates[it].stage.into());
            let is_pipeline =
                stages.contains(Stages::VERTEX | Stages::FRAGMENT) && stages.stages().count() == members.len();
            if is_pipeline && !members.iter().any(|&index| self.is_paired[index]) {
                members.iter().for_each(|&index| self.is_paired[index] = true);
                members.sort_by_key(|&index| self.candidates[index].stage);
                self.programs.push(members);
            }
        }
    }
}
