//! What the rest of a project shows of the text that its host adds to shaders.
//!
//! It is asked only of a shader that is not right as it stands, and depends on where that lies, not on what is checked.

use super::Project;
use super::engine::Engine;
use super::files::folder_of;
use super::names::{Language, MANIFEST_NAME};
use super::store::Memo;
use super::survey::{Marks, Survey, Surveys, Uses, is_in_capitals, is_of_the_language};
use super::unit::Unit;
use crate::lang::{Stage, Version};
use hashbrown::{HashMap, HashSet};
use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A folder with a name that starts as one of these is the top of a project.
const ROOT_MARKS: &[&str] =
    &[".git", ".hg", "package.json", "Cargo.toml", "pubspec.yaml", "pyproject.toml", "LICENSE", "COPYING"];
const SKIPPED_FOLDERS: &[&str] = &["node_modules", "target"];
/// Shaders in this many folders are a project, even with no mark and no host.
const FEWEST_FOLDERS: usize = 6;
/// A larger project is judged by the part that lies nearest to its top.
const MOST_ENTRIES: usize = 20_000;
const MOST_BYTES: usize = 64 << 20;

/// What projects have learnt of the files around their shaders, for [`Project::with_memory`]. Make a new one when files
/// are saved. A clone shares it.
#[derive(Clone, Default)]
pub struct Memory(Arc<Memo<Arc<OnceLock<Arc<Habits>>>>>);

#[derive(Default)]
pub struct Habits {
    /// Whether there is a project at all, and not only some shaders in a folder.
    pub is_project: bool,
    pub root: PathBuf,
    has_web_host: bool,
    has_native_host: bool,
    /// The versions that texts without `main` state.
    pub header_versions: Vec<Version>,
    has_desktop_shader: bool,
    /// How many texts have what only Vulkan has, and how many what it lacks.
    for_vulkan: usize,
    for_opengl: usize,
    /// Whether a host makes shader modules, as for Vulkan, and whether one hands source text to OpenGL.
    makes_modules: bool,
    gives_source: bool,
    /// The files of the texts without `main` that state a default precision.
    precision_headers: Vec<PathBuf>,
    precisions: Precisions,
    precisions_by_folder: HashMap<PathBuf, Precisions>,
    /// Whether a good part of the shaders depends on text that is not in them.
    pub is_mostly_open: bool,
    names: HashMap<String, Record>,
    /// The words in capitals that hosts mention outside their shaders.
    host_words: HashSet<String>,
    /// The files that may be included, by their names.
    by_name: HashMap<Box<OsStr>, Vec<PathBuf>>,
}

/// How many fragment shaders have no default precision, one only for `GL_ES`, and one in any case.
#[derive(Clone, Copy, Default)]
struct Precisions {
    none: usize,
    guarded: usize,
    plain: usize,
}

impl Precisions {
    fn count(&mut self, survey: &Survey) {
        let is_given = survey.has(Marks::FLOAT_PRECISION) || !survey.has(Marks::BARE_FLOAT);
        match (is_given, survey.mentions("GL_ES")) {
            (true, false) if !survey.mentions("highp") && !survey.mentions("mediump") && !survey.mentions("lowp") => {}
            (false, _) => self.none += 1,
            (true, true) => self.guarded += 1,
            (true, false) => self.plain += 1,
        }
    }

    fn are_mostly_missing(self) -> bool {
        self.none > (self.guarded + self.plain).max(1)
    }
}

#[derive(Clone, Copy, Default)]
struct Record {
    uses: Uses,
    /// Whether a chunk declares it that no `#include` names, so that a host must join it to shaders.
    is_supplied: bool,
    /// How many more shaders lack it than declare it.
    lack: i32,
}

impl Project<'_> {
    pub(super) fn habits(&self, path: &Path) -> Arc<Habits> {
        let cell = |folder: &Path| self.memory.0.get(folder, Arc::default);
        let of_root = || {
            let (folder, planned) = (folder_of(path), self.planned_folders.get().map_or(&[][..], Vec::as_slice));
            let marks_root = |path: &PathBuf| is_root_mark(path) || path.ends_with(MANIFEST_NAME);
            let marked = folder.ancestors().find(|above| self.store.list(above).iter().any(marks_root));
            // Without a mark, nothing tells how far the project goes but the files that are checked together.
            let (key, folders) = match marked {
                Some(root) => (root.join("**"), vec![root.to_owned()]),
                None if planned.len() > 1 => (planned[0].join("***"), planned.to_vec()),
                None => (folder.join("*"), vec![folder.to_owned()]),
            };
            cell(&key).get_or_init(|| Arc::new(self.learn(&folders, marked.is_some()))).clone()
        };
        cell(folder_of(path)).get_or_init(of_root).clone()
    }

    /// Whether a program or an engine stands between a unit and its compiler, as far as anything shows.
    pub(super) fn is_hosted(&self, unit: &Unit) -> bool {
        let has_engine = || !self.dependencies(folder_of(unit.path())).is_empty();
        !unit.is_sealed() && (unit.is_embedded() || has_engine() || self.habits(unit.path()).is_project)
    }

    /// `folders` are not empty.
    fn learn(&self, folders: &[PathBuf], has_depth: bool) -> Habits {
        let root = &folders[0];
        let is_project = self.store.list(root).iter().any(|path| is_root_mark(path));
        let mut habits = Habits { is_project, root: root.clone(), ..Habits::default() };
        let (mut units, mut bytes) = (Vec::new(), 0);
        let mut entries: VecDeque<PathBuf> =
            folders.iter().flat_map(|folder| self.store.list(folder).to_vec()).collect();
        // A page or a program often lies beside its folder of shaders.
        let is_for_shaders =
            root.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("shader"));
        if !has_depth && folders.len() == 1 && is_for_shaders {
            entries.extend(self.store.list(folder_of(root)).iter().cloned());
        }
        for _ in 0..MOST_ENTRIES {
            let Some(path) = entries.pop_front().filter(|_| bytes < MOST_BYTES) else { break };
            let name = path.file_name().unwrap_or_default();
            if name.as_encoded_bytes().starts_with(b".") || SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                continue;
            }
            match Language::of(&path).and_then(|language| Some((language, self.store.file(&path).ok()??))) {
                Some((language, file)) => {
                    let own = self.store.units(&path).ok().flatten().unwrap_or_default();
                    habits.note_file(&path, language, file.text(), &own);
                    units.extend(own.iter().cloned());
                    bytes += file.text().len();
                }
                None if has_depth => entries.extend(self.store.list(&path).iter().cloned()),
                None => {}
            }
        }
        let homes: HashSet<&Path> = units.iter().map(|unit| folder_of(unit.path())).collect();
        habits.is_project |= homes.len() >= FEWEST_FOLDERS;
        habits.note_units(&units);
        habits
    }
}

fn words_in_capitals(text: &str) -> impl Iterator<Item = &str> {
    let words = text.as_bytes().split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    let likely = words.filter(|word| matches!(word, [b'A'..=b'Z' | b'_', b'A'..=b'Z' | b'_' | b'0'..=b'9', ..]));
    likely.filter_map(|word| str::from_utf8(word).ok()).filter(|word| is_in_capitals(word))
}

fn is_root_mark(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    ROOT_MARKS
        .iter()
        .any(|mark| name.strip_prefix(mark.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.' | b'-', ..])))
}

impl Habits {
    fn note_file(&mut self, path: &Path, language: Language, text: &str, units: &[Arc<Unit>]) {
        self.by_name.entry(path.file_name().unwrap_or_default().into()).or_default().push(path.to_owned());
        if !language.is_host() || units.iter().any(|unit| !unit.is_embedded()) {
            return;
        }
        let is_for_web = !matches!(language, Language::Source(syntax) if !syntax.is_for_web());
        self.is_project = true;
        self.has_web_host |= is_for_web;
        self.has_native_host |= !is_for_web;
        self.makes_modules |= text.contains("ShaderModule");
        self.gives_source |= text.contains("ShaderSource") || text.contains(".shader_source(");
        self.host_words.extend(Engine::supplied_by(text).map(str::to_owned));
        let mut counts: HashMap<&str, isize> = HashMap::new();
        for (text, step) in [(text, 1)].into_iter().chain(units.iter().map(|unit| (unit.text(), -1))) {
            words_in_capitals(text).for_each(|word| *counts.entry(word).or_default() += step);
        }
        for (word, _) in counts.into_iter().filter(|(_, count)| *count > 0) {
            self.host_words.get_or_insert_with(word, |word| word.into());
        }
    }

    fn note_units(&mut self, units: &[Arc<Unit>]) {
        let stem_of = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.split('.').next().unwrap_or_default().to_owned()
        };
        let includes = units.iter().flat_map(|unit| &unit.survey().includes);
        let included: HashSet<_> = includes.map(|include| stem_of(Path::new(&include.path))).collect();
        let mut vocabularies = HashSet::new();
        for unit in units {
            let is_joined = !unit.has_main() && !included.contains(&stem_of(unit.path()));
            self.note_header(unit, is_joined);
            // Copies of one shader are no evidence for each other.
            let stands_alone = unit.has_main()
                && unit.survey().includes.is_empty()
                && vocabularies.insert(unit.survey().fingerprint());
            for (name, used) in unit.survey().words() {
                let is_exported = used.uses.contains(Uses::EXPORTED);
                if used.uses.is_lacking() && !is_exported && is_of_the_language(name) {
                    continue;
                }
                let record = self.names.entry_ref(name).or_default();
                record.uses |= used.uses;
                record.is_supplied |= is_joined && is_exported;
                if stands_alone {
                    record.lack += i32::from(used.uses.is_lacking()) - i32::from(used.uses.contains(Uses::DECLARED));
                }
            }
        }
        let shaders = || units.iter().filter(|unit| unit.has_main());
        let is_hosts = |name: &str| self.supplies(name) && !is_of_the_language(name) && !Engine::any_declares(name);
        let is_open = |unit: &&Arc<Unit>| {
            let survey = unit.survey();
            let mut names = survey.needs().map(|(name, _)| name).filter(|name| !name.starts_with(['#', '<']));
            !unit.is_embedded() && !survey.placeholders.is_empty() || survey.includes.is_empty() && names.any(is_hosts)
        };
        let open = shaders().filter(is_open).count();
        self.is_mostly_open = open >= 3 && 4 * open >= shaders().count();
    }

    fn note_header(&mut self, unit: &Unit, is_joined: bool) {
        let survey = unit.survey();
        let version = survey.version.and_then(Version::from_number);
        let surveys = Surveys(vec![survey]);
        self.has_desktop_shader |= version.is_some_and(|version| !version.is_es()) || surveys.has_fixed_function();
        self.for_vulkan += usize::from(surveys.is_for_vulkan() || unit.naming.stated.is_some_and(Stage::traces_rays));
        self.for_opengl += usize::from(survey.has(Marks::LOOSE_UNIFORM));
        if is_joined {
            let has_precision =
                survey.has(Marks::FLOAT_PRECISION) || survey.mentions("precision") && unit.is_interpolated();
            self.precision_headers.extend(has_precision.then(|| unit.path().to_owned()));
            self.header_versions.extend(version.filter(|version| !self.header_versions.contains(version)));
        }
        let stage = unit.naming.stated.or_else(|| surveys.stage());
        if unit.has_main() && stage == Some(Stage::Fragment) && version.is_none_or(Version::is_es) {
            self.precisions.count(survey);
            self.precisions_by_folder.entry_ref(folder_of(unit.path())).or_default().count(survey);
        }
    }

    /// Whether a host gives shaders this name: a chunk that it joins declares it, or other shaders lack it too.
    pub fn supplies(&self, name: &str) -> bool {
        let is_in_text =
            self.names.get(name).is_some_and(|record| record.lack > 1 || record.is_supplied && record.lack >= 0);
        is_in_text || self.host_mentions(name)
    }

    pub fn host_mentions(&self, word: &str) -> bool {
        self.host_words.contains(word)
    }

    /// How all the texts of the project use a name that is not the language's.
    pub fn uses(&self, name: &str) -> Uses {
        self.names.get(name).map(|record| record.uses).unwrap_or_default()
    }

    /// Whether a host gives the fragment shader in a file its default precision.
    pub fn adds_precision(&self, path: &Path) -> bool {
        let Precisions { none, guarded, plain } = self.precisions;
        self.precisions.are_mostly_missing()
            || self.precisions_by_folder.get(folder_of(path)).is_some_and(|beside| beside.are_mostly_missing())
            || self.precision_headers.iter().any(|header| header == path)
            || !self.precision_headers.is_empty() && none >= guarded + plain
    }

    /// Whether its shaders may go to a driver with no browser in between.
    pub fn is_native(&self) -> bool {
        self.has_native_host
    }

    /// Whether a shader with no sign of Vulkan is for it all the same. A loose uniform is a mistake if no other has one.
    pub fn is_for_vulkan(&self, has_loose_uniform: bool) -> bool {
        self.for_vulkan >= self.for_opengl.max(1) && !(has_loose_uniform && self.for_opengl > 1)
    }

    /// Whether a host makes modules, and nothing shows OpenGL.
    pub fn is_only_for_vulkan(&self) -> bool {
        self.makes_modules && !self.shows_opengl()
    }

    /// Whether something shows OpenGL, and no host makes modules.
    pub fn is_only_for_opengl(&self) -> bool {
        !self.makes_modules && self.shows_opengl()
    }

    fn shows_opengl(&self) -> bool {
        self.gives_source || self.for_opengl > 0
    }

    pub fn is_for_web(&self) -> bool {
        self.has_web_host && !self.has_native_host
    }

    /// Whether a shader without `#version` may be meant for a desktop's driver.
    pub fn is_for_desktop(&self) -> bool {
        let Precisions { none, guarded, plain } = self.precisions;
        let is_lax = self.has_native_host && none + guarded > plain || self.precisions.are_mostly_missing();
        self.is_project && !self.is_for_web() && (self.has_desktop_shader || is_lax)
    }

    /// The files whose paths end with this one.
    pub fn files_ending_with<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let named = path.file_name().and_then(|name| self.by_name.get(name));
        named.into_iter().flatten().filter(move |file| file.ends_with(path))
    }
}
