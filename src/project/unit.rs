//! One text of GLSL: a whole file, a string in a host, or one stage of either.

use super::embedded::{Hosting, Importer, Literal, texts_in_page, texts_in_source};
use super::files::{Place, SourceFile};
use super::names::{Language, Naming};
use super::other_languages::other_shading_language;
use super::sections::{Section, sections_of};
use super::splice::Spliced;
use super::survey::{Marks, Survey};
use crate::preprocess::declared_version;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// One text of GLSL, be it a shader or a chunk: a whole file, or a string in a page or in the source of a program.
#[derive(Debug)]
pub struct Unit {
    file: Arc<SourceFile>,
    /// Where it starts in its file. Its text may start with a piece from elsewhere.
    start: usize,
    body: Arc<Body>,
    pub(super) naming: Naming,
    /// Which braces of its host it stands in, or `None` if it is paired as a file is.
    pub(super) scope: Option<usize>,
    pub(super) hosting: Option<Arc<Hosting>>,
    /// Which stage it is, of a text that holds several.
    pub(super) section: Option<Section>,
    sections: OnceLock<Vec<Arc<Unit>>>,
    entry_point: Option<Box<str>>,
}

#[derive(Debug)]
struct Body {
    text: Spliced,
    survey: OnceLock<Survey>,
    /// The text as the compiler takes an included file, which few units are.
    shared: OnceLock<Arc<str>>,
}

impl Body {
    fn new(text: Spliced, survey: OnceLock<Survey>) -> Arc<Body> {
        Arc::new(Body { text, survey, shared: OnceLock::new() })
    }
}

impl Unit {
    /// A file whose name says nothing is taken as GLSL.
    pub(super) fn all_in(file: &Arc<SourceFile>, importer: Importer) -> Vec<Arc<Unit>> {
        let literals = match Language::of(file.path()) {
            Some(Language::Source(_)) if declared_version(file.text()).is_some() => return vec![Unit::whole(file)],
            Some(Language::Source(syntax)) => texts_in_source(file, 0..file.text().len(), syntax, importer),
            Some(Language::Page) => texts_in_page(file, importer),
            Some(Language::Doubtful) => {
                return Vec::from_iter(Some(Unit::whole(file)).filter(|unit| unit.is_plainly_glsl()));
            }
            Some(Language::Glsl) | None => return vec![Unit::whole(file)],
        };
        let mut units: Vec<Unit> = literals.into_iter().map(|literal| Unit::embedded(file, literal)).collect();
        if let [only] = &mut units[..] {
            let of_file = Naming::new(&file.path().file_stem().unwrap_or_default().to_string_lossy(), None);
            only.scope = only.scope.filter(|_| of_file.mentioned.is_none());
            let Naming { stated, mentioned, .. } = only.naming;
            only.naming =
                Naming { stated: stated.or(of_file.stated), mentioned: mentioned.or(of_file.mentioned), ..of_file };
        }
        units.into_iter().map(Arc::new).collect()
    }

    /// All of a file, whatever its name says.
    pub(super) fn whole(file: &Arc<SourceFile>) -> Arc<Unit> {
        Arc::new(Unit::new(file, Body::new(Spliced::whole(file), OnceLock::new()), Naming::of_file(file.path())))
    }

    /// An entry point of a SPIR-V module, whose GLSL `file` holds.
    #[cfg(feature = "spirv-in")]
    pub(super) fn of_module(file: &Arc<SourceFile>, entry_point: &str) -> Arc<Unit> {
        // Past its `#version`, such text has nothing that a survey seeks.
        let survey = Survey::of(file.text().lines().next().unwrap_or_default());
        let unit = Unit::new(file, Body::new(Spliced::whole(file), survey.into()), Naming::of_file(file.path()));
        Arc::new(Unit { entry_point: Some(entry_point.into()), ..unit })
    }

    fn new(file: &Arc<SourceFile>, body: Arc<Body>, naming: Naming) -> Unit {
        let sections = OnceLock::new();
        Unit {
            file: file.clone(),
            start: 0,
            body,
            naming,
            scope: None,
            hosting: None,
            section: None,
            sections,
            entry_point: None,
        }
    }

    pub(super) fn embedded(file: &Arc<SourceFile>, Literal { text, survey, offset, name, hosting }: Literal) -> Unit {
        let unit = Unit::new(file, Body::new(text, survey.into()), Naming::new(&name, hosting.stage));
        Unit { start: offset, scope: Some(hosting.scope), hosting: Some(Arc::new(hosting)), ..unit }
    }

    fn derived(&self, body: Arc<Body>, section: Option<Section>) -> Arc<Unit> {
        let unit = Unit::new(&self.file, body, self.naming.clone());
        Arc::new(Unit { start: self.start, scope: self.scope, hosting: self.hosting.clone(), section, ..unit })
    }

    /// The same unit with another text.
    pub(super) fn rewritten(&self, text: Spliced) -> Arc<Unit> {
        self.derived(Body::new(text, OnceLock::new()), self.section.clone())
    }

    /// One unit for each stage, if it holds several.
    pub(super) fn sections(&self) -> &[Arc<Unit>] {
        self.sections.get_or_init(|| {
            let body =
                |text: Option<Spliced>| text.map_or_else(|| self.body.clone(), |it| Body::new(it, OnceLock::new()));
            sections_of(self).into_iter().map(|(section, text)| self.derived(body(text), Some(section))).collect()
        })
    }

    fn is_plainly_glsl(&self) -> bool {
        let survey = self.survey();
        let is_code =
            !survey.has(Marks::STRAY_CHARACTER) || survey.has(Marks::VERSION) || survey.mains().next().is_some();
        survey.has(Marks::PLAINLY_GLSL) && is_code && other_shading_language(survey).is_none()
    }

    /// Whether it is only a part of its file: a string in a page or in the source of a program.
    pub fn is_embedded(&self) -> bool {
        self.hosting.is_some()
    }

    /// The name of the entry point, if its file is a SPIR-V module. Its text is then the GLSL that this is read as.
    pub fn entry_point(&self) -> Option<&str> {
        self.entry_point.as_deref()
    }

    /// The file that holds it.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    /// The path of that file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Its text. In a string, escapes and constants are resolved, and `${}` stands for each piece that is not known.
    pub fn text(&self) -> &str {
        self.body.text.text()
    }

    /// Whether its host adds or changes text in a way that is not known, so that it can be checked only in part.
    pub fn is_interpolated(&self) -> bool {
        self.hosting.as_ref().is_some_and(|hosting| hosting.is_incomplete)
    }

    /// Where some bytes of its text stand. That is in its file, unless a script has imported them.
    pub fn place(&self, bytes: Range<usize>) -> Place {
        self.body.text.place(bytes)
    }

    /// The offset in its text of an offset in its file, if that lies in it.
    pub fn offset_of(&self, in_file: usize) -> Option<usize> {
        self.body.text.offset_of(&self.file, in_file)
    }

    /// Where it starts in its own file.
    pub(super) fn start(&self) -> Place {
        self.file.place(self.start..self.start)
    }

    pub(super) fn start_offset(&self) -> usize {
        self.start
    }

    pub(super) fn is_sealed(&self) -> bool {
        self.hosting.as_ref().is_some_and(|hosting| hosting.is_sealed)
    }

    pub(super) fn spliced(&self) -> &Spliced {
        &self.body.text
    }

    pub(super) fn shared_text(&self) -> Arc<str> {
        self.body.shared.get_or_init(|| self.text().into()).clone()
    }

    pub(super) fn survey(&self) -> &Survey {
        self.body.survey.get_or_init(|| Survey::of(self.text()))
    }

    pub(super) fn has_main(&self) -> bool {
        self.survey().mains().next().is_some()
    }
}
