//! Diagnostics for a terminal, through codespan-reporting.

use super::{Diagnostic, Severity};
use crate::lang::Stage;
use crate::source::{Location, SourceMap};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Error};
use codespan_reporting::term::{self, termcolor::Buffer};
use std::borrow::Cow;
use std::ops::Range;

/// How rendered diagnostics look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Only text.
    Plain,
    /// With ANSI colours.
    Colored,
}

/// A file among those of a program's shaders.
type FileId = (Stage, usize);

pub fn render<'a>(
    diagnostics: &[Diagnostic],
    shaders: impl IntoIterator<Item = (&'a str, &'a SourceMap)>,
    style: Style,
) -> String {
    let (files, config) = (Files::new(shaders), term::Config::default());
    let mut buffer = if style == Style::Colored { Buffer::ansi() } else { Buffer::no_color() };
    for diagnostic in diagnostics {
        let mut converted = to_codespan(diagnostic);
        converted.labels.retain(|label| files.shader(label.file_id).is_ok_and(|it| it.holds(label)));
        term::emit_to_write_style(&mut buffer, &config, &files, &converted).expect("every label lies in a file");
    }
    String::from_utf8_lossy(buffer.as_slice()).into_owned()
}

fn to_codespan(diagnostic: &Diagnostic) -> codespan::Diagnostic<FileId> {
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
    };
    let label = |style, at: &Location| codespan::Label::new(style, (at.stage, at.file), at.bytes.clone());
    let primary = diagnostic.location.iter().map(|location| label(codespan::LabelStyle::Primary, location));
    let secondary = (diagnostic.labels.iter())
        .map(|it| label(codespan::LabelStyle::Secondary, &it.location).with_message(&it.message));
    codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code.id())
        .with_message(printable(&diagnostic.message))
        .with_labels_iter(primary.chain(secondary))
        .with_notes_iter(diagnostic.help.iter().map(|help| format!("help: {help}")))
}

/// The files of some shaders, each under the name that its caller gave it.
struct Files<'a> {
    shaders: Vec<ShaderFiles<'a>>,
}

struct ShaderFiles<'a> {
    name: &'a str,
    map: &'a SourceMap,
    texts: Vec<Cow<'a, str>>,
}

impl ShaderFiles<'_> {
    fn holds(&self, label: &codespan::Label<FileId>) -> bool {
        self.texts[label.file_id.1].get(label.range.clone()).is_some()
    }
}

impl<'a> Files<'a> {
    fn new(shaders: impl IntoIterator<Item = (&'a str, &'a SourceMap)>) -> Files<'a> {
        let texts = |map: &'a SourceMap| (0..map.file_count()).filter_map(|file| map.file_text(file)).map(printable);
        let shaders = shaders.into_iter().map(|(name, map)| ShaderFiles { name, map, texts: texts(map).collect() });
        Files { shaders: shaders.collect() }
    }

    fn shader(&self, (stage, file): FileId) -> Result<&ShaderFiles<'a>, Error> {
        let found = self.shaders.iter().find(|shader| shader.map.stage == stage && file < shader.texts.len());
        found.ok_or(Error::FileMissing)
    }

    fn line_starts(&self, id: FileId) -> Result<&[u32], Error> {
        Ok(self.shader(id)?.map.line_starts(id.1))
    }
}

impl<'a> files::Files<'a> for Files<'_> {
    type FileId = FileId;
    type Name = Cow<'a, str>;
    type Source = &'a str;

    fn name(&'a self, id: FileId) -> Result<Cow<'a, str>, Error> {
        let shader = self.shader(id)?;
        Ok(printable(shader.map.file_name(id.1).unwrap_or(shader.name)))
    }

    fn source(&'a self, id: FileId) -> Result<&'a str, Error> {
        Ok(&self.shader(id)?.texts[id.1])
    }

    fn line_index(&'a self, id: FileId, byte: usize) -> Result<usize, Error> {
        let starts = self.line_starts(id)?;
        Ok(starts.partition_point(|&start| (start - starts[0]) as usize <= byte) - 1)
    }

    fn line_range(&'a self, id: FileId, line: usize) -> Result<Range<usize>, Error> {
        let starts = self.line_starts(id)?;
        let start_of = |line: usize| starts.get(line).map(|start| (start - starts[0]) as usize);
        let start = start_of(line).ok_or(Error::LineTooLarge { given: line, max: starts.len() - 1 })?;
        Ok(start..start_of(line + 1).unwrap_or(self.source(id)?.len()))
    }
}

/// Replaces what would steer a terminal, byte for byte, so that offsets stay right.
fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character: char| character.is_control() && !matches!(character, '\t' | '\n' | '\r');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let stand_in = |character: char| if character.is_ascii() { '?' } else { '¿' };
    text.chars().map(|character| if steers(character) { stand_in(character) } else { character }).collect()
}
