//! Which programs the open files belong to, and the latest check of each.

use super::buffers::{Buffer, Buffers, path_of};
use super::client::Client;
use super::shaders::{SwitchedOff, switched_off};
use crate::disk::Disk;
use crate::search::search;
use crate::threads::Threads;
use chamfer::project::{Files, MANIFEST_NAME, Project, Report, Settings, may_hold_shaders};
use chamfer::{Compiler, Spec};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

/// At each keystroke, a chunk is checked through at most this many shaders besides the open ones.
const MOST_INCLUDERS: usize = 8;
/// A check may show that a file belongs to other programs, whose checks may show the same.
const MOST_ROUNDS: usize = 4;

/// The files that are checked together: the stages of a program, or a file by itself.
pub type Group = BTreeSet<PathBuf>;

pub struct Check {
    pub report: Report,
    pub switched_off: SwitchedOff,
    /// The paths that it read or sought.
    asked: BTreeSet<PathBuf>,
    is_stale: bool,
}

pub struct Workspace {
    pub buffers: Buffers,
    pub compiler: Compiler,
    pub checks: BTreeMap<Group, Check>,
    has_changed: bool,
    folders: Vec<PathBuf>,
    /// By file. Finding them reads the file's neighbours, which is too much for each keystroke.
    groups: BTreeMap<PathBuf, Group>,
    /// By included file, the shaders that are known to read it.
    includers: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// The folders in which all includers are known.
    searched: BTreeSet<PathBuf>,
}

impl Workspace {
    pub fn new(client: &Client) -> io::Result<Workspace> {
        Ok(Workspace {
            buffers: Buffers { open: BTreeMap::new(), disk: Disk::new()?, encoding: client.encoding },
            compiler: Compiler::new(Spec::WebGl),
            checks: BTreeMap::new(),
            has_changed: false,
            folders: client.folders.clone(),
            groups: BTreeMap::new(),
            includers: BTreeMap::new(),
            searched: BTreeSet::new(),
        })
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: it }: DidOpenTextDocumentParams) {
        self.buffers.open.insert(path_of(&it.uri.0), Buffer { uri: it.uri, version: it.version, text: it.text });
        self.forget_checks();
    }

    pub fn edit(&mut self, change: DidChangeTextDocumentParams) {
        let (path, encoding) = (path_of(&change.text_document.text_document_identifier.uri.0), self.buffers.encoding);
        let Some(buffer) = self.buffers.open.get_mut(&path) else { return };
        buffer.version = change.text_document.version;
        change.content_changes.into_iter().for_each(|change| buffer.apply(change, encoding));
        self.checks.values_mut().for_each(|check| check.is_stale |= check.asked.contains(&path));
        self.has_changed = true;
    }

    pub fn close(&mut self, closed: DidCloseTextDocumentParams) {
        let path = path_of(&closed.text_document.uri.0);
        self.buffers.open.remove(&path);
        self.reread(vec![path]);
    }

    pub fn notice_changes(&mut self, events: DidChangeWatchedFilesParams) {
        let mut paths: Vec<PathBuf> = events.changes.iter().map(|event| path_of(&event.uri.0)).collect();
        // The path of a folder that comes or goes stands for all that is in it.
        let was_asked = |path: &Path| self.checks.values().flat_map(|it| &it.asked).any(|it| it.starts_with(path));
        paths.retain(|path| may_hold_shaders(path) || was_asked(path));
        if !paths.is_empty() {
            self.reread(paths);
        }
    }

    /// Any file on disk may have changed.
    pub fn forget_checks(&mut self) {
        self.checks.clear();
        self.groups.clear();
        self.has_changed = true;
    }

    fn reread(&mut self, mut paths: Vec<PathBuf>) {
        self.forget_checks();
        if paths.iter().any(|path| path.ends_with(MANIFEST_NAME)) {
            self.includers.clear();
            self.searched.clear();
        }
        self.forget_includes_of(&paths.iter().cloned().collect());
        let is_searched = |path: &Path| {
            let inside = |folder: &PathBuf| path.strip_prefix(folder).is_ok_and(|it| !it.iter().any(is_package_folder));
            self.searched.iter().any(inside)
        };
        paths.retain(|path| may_hold_shaders(path) && is_searched(path));
        self.learn_includes(&paths);
    }

    /// Brings the checks up to date, and tells whether there was any reason to.
    pub fn check(&mut self) -> bool {
        if !std::mem::take(&mut self.has_changed) {
            return false;
        }
        for _ in 0..MOST_ROUNDS {
            let open: Vec<PathBuf> = self.buffers.open.keys().cloned().collect();
            let mut wanted: BTreeSet<Group> = open.iter().flat_map(|path| self.nearest_groups(path)).collect();
            self.checks.retain(|group, _| wanted.contains(group));
            wanted.retain(|group| self.checks.get(group).is_none_or(|check| check.is_stale));
            if wanted.is_empty() {
                break;
            }
            wanted.into_iter().for_each(|group| self.check_group(group));
        }
        true
    }

    fn check_group(&mut self, group: Group) {
        self.buffers.disk.take_asked();
        let (project, paths) = (Project::new(&self.buffers, Settings::default()), Vec::from_iter(group.clone()));
        let report = project.check(&paths, &mut self.compiler);
        let switched_off = switched_off(&project, &paths, &self.buffers, &mut self.compiler);
        drop(project);
        let asked = self.buffers.disk.take_asked();

        // A file that gains or loses its `main` pairs differently.
        let counts = |report: &Report| (report.shaders, report.programs, report.chunks);
        if self.checks.get(&group).is_some_and(|earlier| counts(&earlier.report) != counts(&report)) {
            self.groups.clear();
        }
        self.forget_includes_of(&group);
        self.note_includes(&report);
        let has_chunk = report.chunks + report.skipped.statements + report.problems.len() > 0;
        let open_chunks = report.includers.keys().filter(|path| self.buffers.open.contains_key(*path));
        let chunks: Vec<&PathBuf> = open_chunks.chain(group.iter().filter(|_| has_chunk)).collect();
        chunks.into_iter().for_each(|path| self.search_for_includers(path));
        self.checks.insert(group, Check { report, switched_off, asked, is_stale: false });
    }

    /// The groups through which a file is checked as the user types.
    pub fn nearest_groups(&mut self, path: &Path) -> Vec<Group> {
        self.groups_of(path, MOST_INCLUDERS)
    }

    /// Every group that reads a file.
    pub fn all_groups(&mut self, path: &Path) -> Vec<Group> {
        if self.includers.get(path).is_some_and(|known| !known.is_empty()) {
            self.search_for_includers(path);
        }
        self.groups_of(path, usize::MAX)
    }

    fn groups_of(&mut self, path: &Path, most_closed: usize) -> Vec<Group> {
        if path.ends_with(MANIFEST_NAME) {
            return Vec::new();
        }
        let includers_of = |path: &Path| self.includers.get(path).into_iter().flatten();
        let outermost = includers_of(path).filter(|includer| includers_of(includer).next().is_none());
        let (mut roots, closed): (Vec<_>, Vec<_>) =
            outermost.cloned().partition(|it| self.buffers.open.contains_key(it));
        roots.extend(closed.into_iter().take(most_closed));
        let own = Some(self.group_of(path)).filter(|own| roots.is_empty() || own.len() > 1);
        own.into_iter().chain(roots.iter().map(|root| self.group_of(root))).collect()
    }

    fn group_of(&mut self, path: &Path) -> Group {
        let find = || {
            let partners = Project::new(&self.buffers, Settings::default()).partners(path, &mut self.compiler);
            partners.into_iter().chain([path.to_owned()]).collect()
        };
        self.groups.entry(path.to_owned()).or_insert_with(find).clone()
    }

    /// Reads the project around a chunk, once. Outside any project, it reads only the chunk's own folder.
    fn search_for_includers(&mut self, chunk: &Path) {
        let Some(folder) = chunk.parent().filter(|_| chunk.is_absolute()) else { return };
        let is_root = |it: &&Path| self.folders.iter().any(|folder| folder == it) || it.join(MANIFEST_NAME).is_file();
        let root = folder.ancestors().filter(is_root).last();
        if !self.searched.insert(root.unwrap_or(folder).to_owned()) {
            return;
        }
        let mut paths = match root {
            Some(root) => search(&self.buffers.disk, &Settings::default(), &[root.to_owned()]).1.files,
            None => self.buffers.list(folder),
        };
        paths.retain(|path| may_hold_shaders(path));
        self.learn_includes(&paths);
    }

    fn learn_includes(&mut self, paths: &[PathBuf]) {
        let report = Project::new(&self.buffers, Settings::default()).check(paths, &mut Threads::new());
        self.note_includes(&report);
    }

    fn note_includes(&mut self, report: &Report) {
        for (included, shaders) in &report.includers {
            self.includers.entry(included.clone()).or_default().extend(shaders.iter().cloned());
        }
    }

    fn forget_includes_of(&mut self, shaders: &BTreeSet<PathBuf>) {
        self.includers.values_mut().for_each(|known| known.retain(|shader| !shaders.contains(shader)));
    }
}

fn is_package_folder(name: &std::ffi::OsStr) -> bool {
    name == "node_modules"
}
