//! Which programs the open files belong to, and the latest check of each.

use super::buffers::{Buffer, Buffers, path_of};
use super::client::Client;
use super::shaders::{SwitchedOff, switched_off};
use super::typing;
use crate::search::search;
use crate::threads::Threads;
use chamfer::project::{Files, MANIFEST_NAME, Memory, Report, Settings, may_hold_shaders};
use chamfer::{Compiler, Spec, Stage};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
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
    /// The files that it has something to say of.
    pub concerns: BTreeSet<PathBuf>,
    /// The paths that it read or sought.
    asked: HashSet<OsString>,
    is_stale: bool,
}

pub struct Workspace {
    pub buffers: Buffers,
    pub compiler: Compiler,
    pub checks: BTreeMap<Group, Check>,
    /// The files whose diagnostics may differ from those that the editor has.
    changed: BTreeSet<PathBuf>,
    /// The open files that may be read by other groups than before.
    regrouped: BTreeSet<PathBuf>,
    /// By open file, the groups through which it is checked.
    readers: BTreeMap<PathBuf, Vec<Group>>,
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
            buffers: Buffers::new(client.encoding)?,
            compiler: Compiler::new(Spec::WebGl),
            checks: BTreeMap::new(),
            changed: BTreeSet::new(),
            regrouped: BTreeSet::new(),
            readers: BTreeMap::new(),
            folders: client.folders.clone(),
            groups: BTreeMap::new(),
            includers: BTreeMap::new(),
            searched: BTreeSet::new(),
        })
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: it }: DidOpenTextDocumentParams) {
        let path = path_of(&it.uri.0);
        let is_saved = self.is_on_disk(&path, &it.text);
        self.buffers.open.insert(path.clone(), Buffer { uri: it.uri, version: it.version, text: it.text });
        self.regroup(&path);
        // It may part a folder's only pair of stages. Among more files, names decide, and `group_of` finds its partners.
        if !is_saved && self.groups.keys().filter(|other| other.parent() == path.parent()).count() <= Stage::ALL.len() {
            self.forget_groups();
        }
    }

    pub fn edit(&mut self, change: DidChangeTextDocumentParams) {
        let (path, encoding) = (path_of(&change.text_document.text_document_identifier.uri.0), self.buffers.encoding);
        let Some(buffer) = self.buffers.open.get_mut(&path) else { return };
        buffer.version = change.text_document.version;
        buffer.text = typing::apply(&buffer.text, &change.content_changes, encoding);
        self.touch(&path);
    }

    pub fn close(&mut self, closed: DidCloseTextDocumentParams) {
        let path = path_of(&closed.text_document.uri.0);
        let Some(buffer) = self.buffers.open.remove(&path) else { return };
        self.regroup(&path);
        if !self.is_on_disk(&path, &buffer.text) {
            self.reread(vec![path]);
        }
    }

    fn is_on_disk(&self, path: &Path, text: &str) -> bool {
        self.buffers.disk.read(path).is_ok_and(|saved| saved == text)
    }

    /// Has the checks that read a file made again.
    fn touch(&mut self, path: &Path) {
        self.checks.values_mut().for_each(|check| check.is_stale |= check.asked.contains(path.as_os_str()));
        self.changed.insert(path.to_owned());
    }

    /// Takes note of a file that was opened or closed.
    fn regroup(&mut self, path: &Path) {
        self.touch(path);
        self.groups.remove(path);
        self.regrouped.insert(path.to_owned());
        // A chunk is checked through each of its open includers.
        let chunks = self.includers.iter().filter(|(_, shaders)| shaders.contains(path)).map(|(chunk, _)| chunk);
        self.regrouped.extend(chunks.filter(|chunk| self.buffers.open.contains_key(*chunk)).cloned());
    }

    /// Any file may pair differently.
    fn forget_groups(&mut self) {
        self.groups.clear();
        self.regrouped.extend(self.readers.keys().cloned());
    }

    pub fn notice_changes(&mut self, events: DidChangeWatchedFilesParams) {
        let mut paths: Vec<PathBuf> = events.changes.iter().map(|event| path_of(&event.uri.0)).collect();
        // The path of a folder that comes or goes stands for all that is in it.
        let was_asked =
            |path: &Path| self.checks.values().flat_map(|it| &it.asked).any(|it| Path::new(it).starts_with(path));
        paths.retain(|path| may_hold_shaders(path) || was_asked(path));
        if !paths.is_empty() {
            self.reread(paths);
        }
    }

    /// Any file on disk may have changed.
    pub fn forget_checks(&mut self) {
        self.buffers.memory = Memory::default();
        self.checks.values_mut().for_each(|check| check.is_stale = true);
        self.changed.extend(self.buffers.open.keys().cloned());
        self.forget_groups();
    }

    fn reread(&mut self, mut paths: Vec<PathBuf>) {
        self.forget_checks();
        if paths.iter().any(|path| path.ends_with(MANIFEST_NAME)) {
            self.includers.clear();
            self.searched.clear();
        }
        self.note_includes(&paths.iter().cloned().collect(), &Report::default());
        let is_searched = |path: &Path| {
            let inside = |folder: &PathBuf| path.strip_prefix(folder).is_ok_and(|it| !it.iter().any(is_package_folder));
            self.searched.iter().any(inside)
        };
        paths.retain(|path| may_hold_shaders(path) && is_searched(path));
        self.learn_includes(&paths);
    }

    /// Brings the checks up to date, and gives the files whose diagnostics may have changed.
    pub fn check(&mut self) -> BTreeSet<PathBuf> {
        if self.changed.is_empty() {
            return BTreeSet::new();
        }
        for _ in 0..MOST_ROUNDS {
            let mut due = self.find_readers();
            due.extend(self.checks.iter().filter(|(_, check)| check.is_stale).map(|(group, _)| group.clone()));
            if due.is_empty() {
                break;
            }
            due.into_iter().for_each(|group| self.check_group(group));
        }
        std::mem::take(&mut self.changed)
    }

    /// Finds the groups of the regrouped files, drops the checks that no file needs now, and gives the new groups.
    fn find_readers(&mut self) -> BTreeSet<Group> {
        let (mut new, mut dropped) = (BTreeSet::new(), BTreeSet::new());
        for path in std::mem::take(&mut self.regrouped) {
            let earlier = self.readers.remove(&path).unwrap_or_default();
            let is_open = self.buffers.open.contains_key(&path);
            let groups = if is_open { self.nearest_groups(&path) } else { Vec::new() };
            dropped.extend(earlier.into_iter().filter(|group| !groups.contains(group)));
            new.extend(groups.iter().filter(|group| !self.checks.contains_key(*group)).cloned());
            if is_open {
                self.readers.insert(path, groups);
            }
        }
        for group in dropped.iter().filter(|group| !self.readers.values().flatten().any(|other| other == *group)) {
            self.changed.extend(self.checks.remove(group).into_iter().flat_map(|check| check.concerns));
        }
        new
    }

    fn check_group(&mut self, group: Group) {
        self.buffers.disk.take_asked();
        let (project, paths) = (self.buffers.project(), Vec::from_iter(group.clone()));
        let report = project.check(&paths, &mut self.compiler);
        let switched_off = switched_off(&project, &paths, &self.buffers, &mut self.compiler);
        drop(project);
        let asked = self.buffers.disk.take_asked().into_iter().map(PathBuf::into_os_string).collect();

        // A file that gains or loses its `main` pairs differently.
        let counts = |report: &Report| (report.shaders, report.programs, report.chunks);
        if self.checks.get(&group).is_some_and(|earlier| counts(&earlier.report) != counts(&report)) {
            self.forget_groups();
        }
        self.note_includes(&group, &report);
        let has_chunk = report.chunks + report.problems.len() > 0;
        let open_chunks = report.includers.keys().filter(|path| self.buffers.open.contains_key(*path));
        let chunks: Vec<&PathBuf> = open_chunks.chain(group.iter().filter(|_| has_chunk)).collect();
        chunks.into_iter().for_each(|path| self.search_for_includers(path));
        let concerns = concerned_files(&group, &report, &switched_off);
        self.changed.extend(concerns.iter().cloned());
        let earlier = self.checks.insert(group, Check { report, switched_off, concerns, asked, is_stale: false });
        self.changed.extend(earlier.into_iter().flat_map(|check| check.concerns));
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
        if let Some(known) = self.groups.get(path) {
            return known.clone();
        }
        let partners = self.buffers.project().partners(path, &mut self.compiler);
        for partner in &partners {
            if self.groups.get(partner).is_some_and(|group| !group.contains(path)) {
                self.groups.remove(partner);
                self.regrouped.insert(partner.clone());
            }
        }
        let group: Group = partners.into_iter().chain([path.to_owned()]).collect();
        self.groups.insert(path.to_owned(), group.clone());
        group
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
            Some(root) => {
                let (_, found) = search(&self.buffers.disk, &Settings::default(), &[root.to_owned()]);
                found.files
            }
            None => self.buffers.list(folder),
        };
        paths.retain(|path| may_hold_shaders(path));
        self.learn_includes(&paths);
    }

    fn learn_includes(&mut self, paths: &[PathBuf]) {
        let report = self.buffers.project().check(paths, &mut Threads::new());
        self.note_includes(&BTreeSet::new(), &report);
    }

    /// `report` tells all that `shaders` include now, and perhaps what others do.
    fn note_includes(&mut self, shaders: &BTreeSet<PathBuf>, report: &Report) {
        let mut moved = Vec::new();
        for (included, known) in &mut self.includers {
            let still_includes =
                |shader: &PathBuf| report.includers.get(included).is_some_and(|it| it.contains(shader));
            for shader in shaders {
                if !still_includes(shader) && known.remove(shader) {
                    moved.push(included.clone());
                }
            }
        }
        for (included, shaders) in &report.includers {
            let known = self.includers.entry(included.clone()).or_default();
            let count = known.len();
            known.extend(shaders.iter().cloned());
            if known.len() > count {
                moved.push(included.clone());
            }
        }
        self.regrouped.extend(moved.into_iter().filter(|path| self.buffers.open.contains_key(path)));
    }
}

fn concerned_files(group: &Group, report: &Report, switched_off: &SwitchedOff) -> BTreeSet<PathBuf> {
    let places = report.findings.iter().flat_map(|finding| finding.included_from.iter().chain([&finding.place]));
    let mut paths = group.clone();
    paths.extend(places.map(|place| place.file.path().to_owned()));
    paths.extend(report.problems.iter().map(|problem| problem.path.clone()));
    paths.extend(switched_off.0.keys().map(|(path, _)| path.clone()));
    paths
}

fn is_package_folder(name: &std::ffi::OsStr) -> bool {
    name == "node_modules"
}
