//! One text of GLSL: a whole file, or a literal in a script or a page.

use super::embedded::{Anchor, Literal, shaders_in_page, shaders_in_script};
use super::files::{Place, SourceFile};
use super::names::{Language, Naming};
use super::survey::{Survey, parameters_of};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// One text of GLSL, be it a shader or a chunk: a whole file, or a literal in a script or a page.
#[derive(Debug)]
pub struct Unit {
    file: Arc<SourceFile>,
    /// The text of a literal. A whole file has its own.
    cooked: Option<String>,
    /// The text as the compiler takes an included file, which few units are.
    shared: OnceLock<Arc<str>>,
    /// Never empty.
    anchors: Vec<Anchor>,
    pub(super) naming: Naming,
    /// Which braces of its host it stands in, or `None` if it is paired as a file is.
    pub(super) scope: Option<usize>,
    is_interpolated: bool,
    has_main: bool,
    survey: OnceLock<Survey>,
}

impl Unit {
    /// A file whose name says nothing is taken as GLSL.
    pub(super) fn all_in(file: &Arc<SourceFile>) -> Vec<Arc<Unit>> {
        let (host, naming) = (file.text(), Naming::of_file(file.path()));
        let literals = match Language::of(file.path()) {
            Some(Language::Script) => shaders_in_script(host, 0..host.len()),
            Some(Language::Page) => shaders_in_page(host),
            Some(Language::Glsl) | None => return vec![Arc::new(Unit::whole(file, naming))],
        };
        let mut units: Vec<Unit> = literals.iter().map(|literal| Unit::embedded(file, literal)).collect();
        if let [only] = &mut units[..] {
            only.scope = None;
            let Naming { stated, mentioned, .. } = only.naming;
            only.naming =
                Naming { stated: stated.or(naming.stated), mentioned: mentioned.or(naming.mentioned), ..naming };
        }
        units.into_iter().map(Arc::new).collect()
    }

    fn new(file: &Arc<SourceFile>, cooked: Option<String>, anchors: Vec<Anchor>, naming: Naming) -> Unit {
        Unit {
            has_main: parameters_of(cooked.as_deref().unwrap_or(file.text()), "main").is_some(),
            file: file.clone(),
            cooked,
            shared: OnceLock::new(),
            anchors,
            naming,
            scope: None,
            is_interpolated: false,
            survey: OnceLock::new(),
        }
    }

    fn whole(file: &Arc<SourceFile>, naming: Naming) -> Unit {
        Unit::new(file, None, vec![Anchor { text: 0, host: 0 }], naming)
    }

    fn embedded(file: &Arc<SourceFile>, literal: &Literal) -> Unit {
        let (text, anchors) = literal.cook(file.text());
        let unit = Unit::new(file, Some(text), anchors, Naming::new(literal.name, literal.stage));
        Unit { scope: Some(literal.scope), is_interpolated: literal.is_interpolated, ..unit }
    }

    /// Whether it is only a part of its file: a literal in a script or a page.
    pub fn is_embedded(&self) -> bool {
        self.cooked.is_some()
    }

    /// The file that holds it.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.file
    }

    /// The path of that file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// What the compiler reads. In a template literal, the escapes are resolved.
    pub fn text(&self) -> &str {
        self.cooked.as_deref().unwrap_or(self.file.text())
    }

    /// Whether a script adds text to it, by `${…}` or `+`, so that it cannot be checked.
    pub fn is_interpolated(&self) -> bool {
        self.is_interpolated
    }

    /// Where some bytes of its text stand in its file.
    pub fn place(&self, bytes: Range<usize>) -> Place {
        let in_host = |offset: usize| {
            let anchor = self.anchors[self.anchors.partition_point(|anchor| anchor.text <= offset) - 1];
            anchor.host + (offset - anchor.text)
        };
        self.file.place(in_host(bytes.start)..in_host(bytes.end))
    }

    /// The offset in its text of an offset in its file, if that lies in it.
    pub fn offset_of(&self, in_file: usize) -> Option<usize> {
        let anchor = self.anchors[..self.anchors.partition_point(|anchor| anchor.host <= in_file)].last()?;
        Some(anchor.text + (in_file - anchor.host)).filter(|&offset| self.text().is_char_boundary(offset))
    }

    pub(super) fn shared_text(&self) -> Arc<str> {
        self.shared.get_or_init(|| self.text().into()).clone()
    }

    pub(super) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(self.text()))
    }

    pub(super) fn has_main(&self) -> bool {
        self.has_main
    }

    /// Shadertoy's has two parameters. Other libraries use the name with more.
    pub(super) fn has_main_image(&self) -> bool {
        let list = parameters_of(self.text(), "mainImage").and_then(|rest| rest.split(')').next());
        list.is_some_and(|list| list.matches(',').count() == 1)
    }
}
