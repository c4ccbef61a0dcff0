//! From the paths on the command line to the files to read.

use crate::disk::Disk;
use crate::threads::{Threads, filtered};
use chamfer::project::{Pairing, Problem, Project, Report, Settings, may_hold_shaders};
use ignore::gitignore::Gitignore;
use ignore::{DirEntry, WalkBuilder};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    /// Every folder that was searched.
    pub folders: Vec<PathBuf>,
    pub problems: Vec<Problem>,
}

impl Found {
    pub fn check(self, project: &Project) -> Report {
        let mut report = project.check(&self.files, &mut Threads::new());
        report.problems.extend(self.problems);
        report
    }
}

/// Finds the files that `paths` mean, and makes their project.
pub fn search<'a>(disk: &'a Disk, settings: &Settings, paths: &[PathBuf]) -> (Project<'a>, Found) {
    let (project, mut found) = (Project::new(disk, settings.clone()), Found::default());
    for path in paths {
        if path.is_dir() {
            let files = walk(path, disk.excluded.clone(), &mut found);
            found.files.extend(filtered(files, |file| project.is_sought(file)));
        } else {
            found.files.push(path.clone());
        }
    }
    let pairing = if found.folders.is_empty() { Pairing::Together } else { Pairing::ByName };
    (project.with_pairing(pairing), found)
}

/// All that may hold shaders in some folders, even if the user has excluded it.
pub fn everything_in(folders: &BTreeSet<PathBuf>) -> Found {
    let mut found = Found::default();
    for folder in folders {
        let files = walk(folder, Gitignore::empty(), &mut found);
        found.files.extend(files.into_iter().filter(|file| may_hold_shaders(file)));
    }
    found
}

/// How to name the SPIR-V modules below a folder, if it has any.
pub fn module_hint(folder: &Path, disk: &Disk) -> Option<String> {
    let files = if folder.is_dir() { walk(folder, Gitignore::empty(), &mut Found::default()) } else { Vec::new() };
    let module = files.iter().find(|file| file.extension().is_some_and(|suffix| suffix == "spv"))?;
    Some(format!(
        "a search takes no SPIR-V modules: name them, as in `{}`",
        disk.name_of(&module.with_file_name("*.spv"))
    ))
}

/// The folder that holds all that may include a file: its repository, or else the widest that plainly belongs with it.
pub fn project_around(file: &Path, current_folder: &Path) -> PathBuf {
    let belongs = |folder: &&Path| *folder == current_folder || folder.join(chamfer::project::MANIFEST_NAME).is_file();
    let folder = repository_of(file).or_else(|| file.ancestors().filter(belongs).last()).or(file.parent());
    folder.unwrap_or(file).to_owned()
}

/// The top of the Git repository that a path lies in.
pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Tools keep a project's own stories and pages in these, so they are searched although they are hidden.
const HIDDEN_SOURCES: &[&str] = &[".storybook", ".vitepress", ".vuepress"];

/// The files below `root`, in order. Its folders and problems are noted in `found`.
fn walk(root: &Path, excluded: Gitignore, found: &mut Found) -> Vec<PathBuf> {
    let is_folder = |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let mut walker = WalkBuilder::new(root);
    // Inside a repository, a `.gitignore` above its top does not count. Outside one, all do.
    walker.require_git(repository_of(root).is_some()).git_global(false).hidden(false).filter_entry(move |entry| {
        let name = entry.file_name();
        let is_hidden =
            name.as_encoded_bytes().starts_with(b".") && !HIDDEN_SOURCES.iter().any(|source| name == *source);
        !is_hidden && name != "node_modules" && !excluded.matched(entry.path(), is_folder(entry)).is_ignore()
    });
    let mut files = Vec::new();
    for entry in walker.build() {
        match entry {
            Ok(entry) if is_folder(&entry) => found.folders.push(entry.into_path()),
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file() => {
                files.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => found.problems.push(*Problem::new(root, error.to_string())),
        }
    }
    files.sort_unstable_by(|first, second| first.as_os_str().cmp(second.as_os_str()));
    files
}
