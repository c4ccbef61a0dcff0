//! What a check has to say: findings about shaders, and problems that kept a file from being checked.

use super::files::Place;
use crate::diagnostic::{Code, Drawing, Severity, Style, one_line};
use std::fmt;
use std::path::{Path, PathBuf};

/// A [`Diagnostic`](crate::Diagnostic), placed in the project's files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of mistake it is.
    pub code: Code,
    /// Whether it is an error.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong, which is never in a generated file. What is about a whole shader stands at its start.
    pub place: Place,
    /// Other places that explain it, each with what stands there.
    pub labels: Vec<(Place, String)>,
    /// What to do about it. It may have several lines.
    pub help: Option<String>,
    /// An edit that mends it.
    pub fix: Option<Edit>,
    /// The `#include` lines that lead to it, innermost first.
    pub included_from: Vec<Place>,
    /// The variants that have it, unless all do.
    pub variants: Vec<String>,
    /// Whether the check that made it rested on a guess: of the version, the stage or the prelude, or on stand-ins for
    /// text that is not known. A tool must not apply its fix unasked.
    pub rests_on_guess: bool,
}

/// An edit that mends a finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// The text to replace; empty for an insertion.
    pub place: Place,
    /// What to put there.
    pub replacement: String,
    /// Whether it is surely what the author meant, so that a tool may apply it unasked.
    pub is_certain: bool,
}

impl Finding {
    /// As a terminal shows it, with the lines that it points at. `name_of` says what to call a file.
    pub fn render(&self, name_of: &dyn Fn(&Path) -> String, style: Style) -> String {
        let labels = self.labels.iter().map(|(place, message)| (place, Some(message.as_str())));
        let places = [(&self.place, None)].into_iter().chain(labels);
        let named: Vec<_> = places.map(|(place, message)| (place, name_of(place.file.path()), message)).collect();
        // A module that cannot be read has no line to show.
        let (message, marks) = match self.code {
            Code::UnreadableModule => (format!("{}: {}", named[0].1, self.message), Vec::new()),
            _ => {
                (self.message.clone(), named.iter().map(|(place, name, message)| place.mark(name, *message)).collect())
            }
        };
        let includers =
            self.included_from.iter().map(|it| format!("included from {}:{}", name_of(it.file.path()), it.line));
        let notes = includers.chain(self.variant_note()).map(|note| one_line(&note));
        let notes = notes.chain(self.help.iter().map(|help| format!("help: {help}"))).collect();
        Drawing { severity: self.severity, code: Some(self.code.id()), message: &message, marks, notes }.draw(style)
    }

    /// Words that name its [`variants`](Self::variants), if it has any.
    pub fn variant_note(&self) -> Option<String> {
        match &self.variants[..] {
            [] => None,
            [only] => Some(format!("in the variant `{only}`")),
            several => Some(format!("in the variants `{}`", several.join("`, `"))),
        }
    }

    /// Keeps a tool from applying a fix that is right only in some versions of the language.
    pub(super) fn doubt_version(&mut self) {
        let holds_in_all = matches!(self.code, Code::TypeMismatch | Code::InvalidOperands | Code::InvalidCharacter);
        self.fix.iter_mut().for_each(|fix| fix.is_certain &= holds_in_all);
    }
}

/// Why a file could not be checked: it is unreadable, its stage is unknown, or its configuration is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The file that is to blame.
    pub path: PathBuf,
    /// Where in it, if it could be read.
    pub place: Option<Place>,
    /// What is wrong, in one line.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Problem {
    /// A problem with a whole file.
    pub fn new(path: &Path, message: impl Into<String>) -> Box<Problem> {
        Box::new(Problem { path: path.to_owned(), place: None, message: message.into(), help: None })
    }

    pub(super) fn at(place: Place, message: String, help: Option<String>) -> Box<Problem> {
        Box::new(Problem { path: place.file.path().to_owned(), place: Some(place), message, help })
    }

    /// As a terminal shows it. `name_of` says what to call a file.
    pub fn render(&self, name_of: &dyn Fn(&Path) -> String, style: Style) -> String {
        let name = name_of(&self.path);
        let message = if self.place.is_some() { self.message.clone() } else { format!("{name}: {}", self.message) };
        let marks = self.place.iter().map(|place| place.mark(&name, None)).collect();
        let notes = self.help.iter().map(|help| format!("help: {}", one_line(help))).collect();
        Drawing { severity: Severity::Error, code: None, message: &message, marks, notes }.draw(style)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.place.iter().try_for_each(|place| write!(formatter, ":{}:{}", place.line, place.column))?;
        write!(formatter, ": {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

impl std::error::Error for Problem {}
