//! Sorts units into shaders and chunks, and shaders into programs.

use super::Project;
use super::files::folder_of;
use super::finding::Problem;
use super::names::{Language, Naming, may_hold_shaders};
use super::pairing::{Candidate, pair};
use super::report::Skipped;
use super::role::Role;
use super::unit::Unit;
use super::workers::{Workers, map};
use crate::lang::Stage;
use hashbrown::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder with more files than this that may hold shaders is not searched for an only pair.
const MOST_NEIGHBOURS: usize = 32;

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

struct Sorted {
    unit: Arc<Unit>,
    role: Role,
    may_link: bool,
}

impl Project<'_> {
    /// Reads some files, and groups their shaders into programs.
    pub fn plan(&self, paths: &[PathBuf], workers: &mut dyn Workers) -> Plan {
        let mut seen = HashSet::new();
        let paths: Vec<&PathBuf> = paths.iter().filter(|path| seen.insert(path.as_os_str())).collect();
        let sorted = map(workers, &paths, |path, _| self.sort_file(path));
        let (mut plan, mut candidates) = (Plan::default(), Vec::new());
        for file in sorted {
            match file {
                Ok(units) => units.into_iter().for_each(|unit| plan.take(unit, &mut candidates)),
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

    fn sort_file(&self, path: &Path) -> Result<Vec<Sorted>, Box<Problem>> {
        let (units, settings) = (self.units(path)?, self.settings_for(path)?);
        let may_link = settings.link != Some(false);
        Ok(units.into_iter().map(|unit| Sorted { role: self.role_of(&unit, &settings), unit, may_link }).collect())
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
    fn take(&mut self, Sorted { unit, role, may_link }: Sorted, candidates: &mut Vec<Candidate>) {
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
