//! Diagnostics for a terminal, through codespan-reporting.

use super::{Diagnostic, Severity};
use crate::source::{Location, SourceMap};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Error};
use codespan_reporting::term::termcolor::{Buffer, ColorSpec, WriteColor};
use codespan_reporting::term::{self, DisplayStyle};
use std::io::{self, Write};
use std::ops::Range;

/// A longer line, such as minified code has, is named but not shown.
const LONGEST_SHOWN_LINE: usize = 1000;
const USUAL_DRAWING_BYTES: usize = 512;

/// How rendered diagnostics look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Only text.
    Plain,
    /// With ANSI colours.
    Colored,
}

/// One message, ready to be drawn.
pub struct Drawing<'a> {
    pub severity: Severity,
    pub code: Option<&'a str>,
    pub message: &'a str,
    pub marks: Vec<Mark<'a>>,
    pub notes: Vec<String>,
}

/// Some text to underline.
pub struct Mark<'a> {
    pub name: &'a str,
    pub map: &'a SourceMap,
    pub file: usize,
    pub bytes: Range<usize>,
    /// The primary mark has none.
    pub message: Option<&'a str>,
}

pub fn render<'a>(
    diagnostics: &'a [Diagnostic],
    shaders: impl Iterator<Item = (&'a str, &'a SourceMap)> + Clone,
    style: Style,
) -> String {
    let mark = |at: &Location, message| {
        let (name, map) = shaders.clone().find(|(_, map)| map.stage == at.stage)?;
        map.file_text(at.file)?.get(at.bytes.clone())?;
        Some(Mark {
            name: map.file_name(at.file).unwrap_or(name),
            map,
            file: at.file,
            bytes: at.bytes.clone(),
            message,
        })
    };
    let draw = |diagnostic: &'a Diagnostic| {
        let primary = diagnostic.location.iter().map(|location| mark(location, None));
        let secondary = diagnostic.labels.iter().map(|label| mark(&label.location, Some(&label.message)));
        let drawing = Drawing {
            severity: diagnostic.severity,
            code: Some(diagnostic.code.id()),
            message: &diagnostic.message,
            marks: primary.chain(secondary).flatten().collect(),
            notes: diagnostic.help.iter().map(|help| format!("help: {help}")).collect(),
        };
        drawing.draw(style)
    };
    diagnostics.iter().map(draw).collect()
}

impl Drawing<'_> {
    pub fn draw(&self, style: Style) -> String {
        let severity = match self.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
        };
        let mut diagnostic = codespan::Diagnostic::new(severity)
            .with_message(one_line(self.message))
            .with_labels_iter(self.marks.iter().map(|mark| self.label(mark)))
            .with_notes(self.notes.clone());
        diagnostic.code = self.code.map(str::to_owned);
        let has_long_line = self.marks.iter().any(Mark::touches_long_line);
        let display_style = if has_long_line { DisplayStyle::Medium } else { DisplayStyle::Rich };
        let config = term::Config { display_style, ..term::Config::default() };
        const PLACED: &str = "every mark lies in its file";
        if style == Style::Colored {
            let mut output = Harmless(Buffer::ansi());
            term::emit_to_write_style(&mut output, &config, self, &diagnostic).expect(PLACED);
            return String::from_utf8_lossy(output.0.as_slice()).into_owned();
        }
        // With no colours to let through, the text is made harmless at once, and not piece by piece.
        let mut output = Vec::with_capacity(USUAL_DRAWING_BYTES);
        term::emit_to_io_write(&mut output, &config, self, &diagnostic).expect(PLACED);
        harmless(output)
    }

    /// A file's id is the position of the first mark in it.
    fn label(&self, mark: &Mark) -> codespan::Label<usize> {
        let is_in_same_file = |other: &Mark| std::ptr::eq(other.map, mark.map) && other.file == mark.file;
        let file = self.marks.iter().position(is_in_same_file).unwrap_or_default();
        match mark.message {
            None => codespan::Label::primary(file, mark.bytes.clone()),
            Some(message) => codespan::Label::secondary(file, mark.bytes.clone()).with_message(one_line(message)),
        }
    }
}

impl<'a> Mark<'a> {
    fn text(&self) -> &'a str {
        self.map.file_text(self.file).unwrap_or_default()
    }

    fn line_index(&self, byte: usize) -> usize {
        let starts = self.map.line_starts(self.file);
        starts.partition_point(|&start| (start - starts[0]) as usize <= byte) - 1
    }

    fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.map.line_starts(self.file);
        let start_of = |line: usize| starts.get(line).map_or(self.text().len(), |start| (start - starts[0]) as usize);
        start_of(line)..start_of(line + 1)
    }

    fn touches_long_line(&self) -> bool {
        let ends = [self.bytes.start, self.bytes.end];
        ends.into_iter().any(|byte| self.line_range(self.line_index(byte)).len() > LONGEST_SHOWN_LINE)
    }
}

impl<'a> files::Files<'a> for Drawing<'_> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<String, Error> {
        Ok(one_line(self.marks[id].name))
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(self.marks[id].text())
    }

    fn line_index(&'a self, id: usize, byte: usize) -> Result<usize, Error> {
        Ok(self.marks[id].line_index(byte))
    }

    fn column_number(&'a self, id: usize, _: usize, byte: usize) -> Result<usize, Error> {
        let Mark { map, file, .. } = self.marks[id];
        Ok(map.column_of(file, byte))
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, Error> {
        Ok(self.marks[id].line_range(line))
    }
}

fn harmless(lines: Vec<u8>) -> String {
    let text = String::from_utf8(lines).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    let is_harmful = |character| !matches!(character, ' '..='~' | '\n') && steers(character);
    let is_plain = text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~' | b'\n'));
    if !is_plain && text.chars().any(is_harmful) { text.replace(is_harmful, "\u{FFFD}") } else { text }
}

/// Lets colours through, but none that come as text.
struct Harmless(Buffer);

impl Write for Harmless {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            return self.0.write(bytes);
        }
        self.0.write_all(harmless(bytes.to_vec()).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriteColor for Harmless {
    fn supports_color(&self) -> bool {
        self.0.supports_color()
    }

    fn set_color(&mut self, spec: &ColorSpec) -> io::Result<()> {
        self.0.set_color(spec)
    }

    fn reset(&mut self) -> io::Result<()> {
        self.0.reset()
    }
}

/// `text` as one line of a terminal: a line end, or anything else that would steer the terminal, is replaced.
///
/// ```
/// assert_eq!(chamfer::one_line("a\x1b[2J\n.frag"), "a\u{FFFD}[2J\u{FFFD}.frag");
/// ```
pub fn one_line(text: &str) -> String {
    if super::log::is_printable(text) { text.to_owned() } else { text.replace(steers, "\u{FFFD}") }
}

/// Control characters, and those that change the direction of the text after them.
fn steers(character: char) -> bool {
    character.is_control() && character != '\t'
        || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
