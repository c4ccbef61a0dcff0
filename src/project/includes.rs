//! Which file an `#include` means.

use super::Project;
use super::files::{folder_of, normalize};
use super::settings::Settings;
use super::store::three_chunk;
use super::survey::Surveys;
use super::unit::Unit;
use crate::lang::Version;
use crate::preprocess::{WrittenPath, declared_version};
use hashbrown::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A survey looks no further, which keeps a long chain of chunks from costing its square.
const MOST_SURVEYED: usize = 256;

/// A unit, and then all that it may include.
pub struct Reach(pub Vec<Arc<Unit>>);

impl Reach {
    pub fn surveys(&self) -> Surveys<'_> {
        Surveys(self.0.iter().map(|unit| unit.survey()).collect())
    }
}

/// One `#include`, and where it stands.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub path: &'a str,
    pub is_bracketed: bool,
    pub includer: &'a Path,
    /// The shader that is being compiled, from whose folder `three` is sought.
    pub shader: &'a Path,
    pub settings: &'a Settings,
}

impl Project<'_> {
    /// The error is the reason why there is none.
    pub(super) fn find_include(&self, search: Search) -> Result<Arc<Unit>, String> {
        if let Some(unit) = self.own_include(search)? {
            return Ok(unit);
        }
        let three = self.store.three(folder_of(search.shader)).filter(|_| search.is_bracketed);
        match three {
            Some(package) => (self.included_unit(&three_chunk(&package, search.path))?)
                .ok_or_else(|| "it is no chunk of three.js, and no include path has it".to_owned()),
            None if search.is_bracketed && !search.path.contains('.') => {
                Err("no include path has it, and the package `three` is not installed".to_owned())
            }
            None if search.settings.include_paths.is_empty() => {
                Err("there is no such file, and no include path".to_owned())
            }
            None => Err("there is no such file here or on an include path".to_owned()),
        }
    }

    /// Quotes look beside the includer first, and brackets last.
    pub(super) fn own_include(&self, search: Search) -> Result<Option<Arc<Unit>>, String> {
        let mut folders: Vec<&Path> = search.settings.include_paths.iter().map(PathBuf::as_path).collect();
        folders.insert(if search.is_bracketed { folders.len() } else { 0 }, folder_of(search.includer));
        for folder in folders {
            let path = normalize(&folder.join(search.path));
            // A `common.glsl` beside a material is not what three.js means by `<common>`.
            let may_add_extension = path.extension().is_none() && !search.is_bracketed;
            let with_extension = may_add_extension.then(|| path.with_extension("glsl"));
            for path in std::iter::once(path).chain(with_extension) {
                if let Some(unit) = self.included_unit(&path)? {
                    return Ok(Some(unit));
                }
            }
        }
        Ok(None)
    }

    /// The one text of a file, or `None` if there is no such file.
    pub(super) fn included_unit(&self, path: &Path) -> Result<Option<Arc<Unit>>, String> {
        match self.store.units(path).map_err(|problem| problem.message)?.as_deref() {
            None => Ok(None),
            Some([only]) if !only.is_interpolated() => Ok(Some(only.clone())),
            Some(_) => Err("it is a script or a page, and does not hold exactly one plain shader".to_owned()),
        }
    }

    /// The version in a unit's `#version`, or in that of the file which its first line includes.
    pub(super) fn written_version(&self, unit: &Arc<Unit>, settings: &Settings) -> Option<Version> {
        let included_first = |includer: &Arc<Unit>| {
            let line = includer.text().strip_prefix("#include")?.split(['\n', '\r']).next()?;
            let written = WrittenPath::find(line, true)?;
            let (path, is_bracketed) = (&line[written.path], written.is_bracketed);
            let search = Search { path, is_bracketed, includer: includer.path(), shader: unit.path(), settings };
            self.own_include(search).ok()?
        };
        let chain = std::iter::successors(Some(unit.clone()), included_first);
        declared_version(chain.take(MOST_SURVEYED).last()?.text())
    }

    pub(super) fn is_three_chunk(&self, shader: &Path, name: &str) -> bool {
        let package = self.store.three(folder_of(shader));
        package.is_some_and(|package| matches!(self.included_unit(&three_chunk(&package, name)), Ok(Some(_))))
    }

    /// Follows includes on all sides of each `#if`, but not into three.js.
    pub(super) fn reach(&self, unit: &Arc<Unit>, settings: &Settings) -> Reach {
        let (mut units, mut next) = (vec![unit.clone()], 0);
        let mut seen: HashSet<_> = HashSet::from([Arc::as_ptr(unit)]);
        while let Some(includer) = units.get(next).filter(|_| units.len() < MOST_SURVEYED).cloned() {
            for &(ref path, is_bracketed) in &includer.survey().includes {
                let search = Search { path, is_bracketed, includer: includer.path(), shader: unit.path(), settings };
                units.extend(self.own_include(search).ok().flatten().filter(|found| seen.insert(Arc::as_ptr(found))));
            }
            next += 1;
        }
        Reach(units)
    }
}
