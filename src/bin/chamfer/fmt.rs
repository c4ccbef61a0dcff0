//! `chamfer fmt`.

use crate::disk::Disk;
use crate::rewrite::{encoded_like, print_diff, rewrite};
use crate::search::search;
use crate::sources::is_standard_stream;
use crate::terminal::{Colors, FAILED, HAS_ERRORS, counted, heading, say};
use crate::threads::Threads;
use chamfer::format::{Indent, Style, Unformatted, format};
use chamfer::project::{Files, Project, Settings, Workers, glsl_extensions, may_hold_shaders};
use clap::Args;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;

#[derive(Args)]
pub struct Fmt {
    /// Files and folders; `-` formats standard input to standard output
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Lists the files that would change, and writes nothing; exits 1 if there are any
    #[arg(long)]
    check: bool,
    /// Shows what would change, and writes nothing; exits 1 if that is anything
    #[arg(long)]
    diff: bool,
    /// `tab`, or a number of spaces [default: from chamfer.toml, or 4]
    #[arg(long)]
    indent: Option<Indent>,
    /// The width at which code is wrapped [default: from chamfer.toml, or 100]
    #[arg(long, value_name = "COLUMNS", value_parser = clap::value_parser!(u16).range(1..))]
    line_width: Option<u16>,
    /// The path that standard input goes by, which gives its chamfer.toml
    #[arg(long, value_name = "PATH", default_value = "<stdin>", hide_default_value = true)]
    stdin_name: PathBuf,
    #[command(flatten)]
    colors: Colors,
}

enum Outcome {
    Unchanged,
    Changed { old: String, new: String },
    LeftAlone(Unformatted),
    Failed(String),
}

impl Fmt {
    pub fn run(self) -> io::Result<ExitCode> {
        let (mut disk, mut settings) = (Disk::new()?, Settings::default());
        (settings.indent, settings.line_width) = (self.indent, self.line_width);
        let reads_input = self.paths.iter().any(|path| is_standard_stream(path));
        let paths = match self.paths.len() {
            1 if reads_input => vec![disk.take_input(&self.stdin_name)?],
            _ if reads_input => return Err(io::Error::other("standard input must be the only path")),
            _ => self.paths.iter().map(|path| disk.absolute(path)).collect(),
        };
        let (project, mut found) = search(&disk, &settings, &paths);
        if let Some(problem) = found.problems.first() {
            return Err(io::Error::other(problem.to_string()));
        }
        found.files.sort();
        found.files.dedup();
        found.files.retain(|path| is_glsl(&project, path));
        if found.files.is_empty() {
            return Err(io::Error::other("found no GLSL files; shaders in other languages' strings are left alone"));
        }
        let outcomes: Vec<OnceLock<Outcome>> = found.files.iter().map(|_| OnceLock::new()).collect();
        Threads::new().run(outcomes.len(), &|index, _| {
            outcomes[index].get_or_init(|| format_file(&project, &disk, &found.files[index]));
        });
        let outcomes = found.files.iter().zip(outcomes.into_iter().filter_map(OnceLock::into_inner));
        self.finish(outcomes, &disk, reads_input)
    }

    fn finish<'a>(
        &self,
        outcomes: impl Iterator<Item = (&'a PathBuf, Outcome)>,
        disk: &Disk,
        reads_input: bool,
    ) -> io::Result<ExitCode> {
        let writes = !self.check && !self.diff;
        let (mut changed, mut unchanged, mut left_alone, mut has_failed) = (0, 0, 0, false);
        for (path, mut outcome) in outcomes {
            let name = disk.name_of(path);
            match &outcome {
                Outcome::Changed { old, new } if self.diff => print_diff(&name, old, new, self.colors)?,
                Outcome::Changed { .. } if self.check => writeln!(io::stdout(), "{}", heading(&name))?,
                Outcome::Changed { old, new } if reads_input => {
                    io::stdout().write_all(&encoded_like(&disk.read_bytes(path)?, old, new)?)?;
                }
                Outcome::Changed { old, new } => {
                    if let Err(error) = rewrite(path, old, new) {
                        outcome = Outcome::Failed(format!("{name}: {error}"));
                    }
                }
                // An editor takes the output for the whole file.
                _ if reads_input && writes => io::stdout().write_all(&disk.read_bytes(path)?)?,
                _ => {}
            }
            match outcome {
                Outcome::Changed { .. } => changed += 1,
                Outcome::Unchanged => unchanged += 1,
                Outcome::LeftAlone(why) => {
                    left_alone += 1;
                    say(&format!("warning: {name}:{}: left alone: {}", why.line, why.reason));
                }
                Outcome::Failed(reason) => {
                    has_failed = true;
                    say(&format!("error: {reason}"));
                }
            }
        }
        if !(reads_input && writes) {
            let verb = if writes { "formatted" } else { "would change" };
            let rest = if left_alone > 0 { format!(", {left_alone} left alone") } else { String::new() };
            say(&format!("{} {verb}, {unchanged} already formatted{rest}", counted(changed, "file")));
        }
        Ok(ExitCode::from(match has_failed {
            true => FAILED,
            false if !writes && changed > 0 => HAS_ERRORS,
            false => 0,
        }))
    }
}

/// Whether a file is nothing but GLSL, and is not excluded. In other languages, white space may matter.
pub fn is_glsl(project: &Project, path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    if glsl_extensions().any(|known| extension.eq_ignore_ascii_case(known)) {
        return project.is_sought(path);
    }
    let units = project.units(path).unwrap_or_default();
    if may_hold_shaders(path) {
        return project.is_sought(path) && units.iter().any(|unit| !unit.is_embedded());
    }
    let is_sign = |word: &str| word.starts_with("gl_") || ["vec2", "vec3", "vec4", "uniform"].contains(&word);
    let is_outside_words = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    // Standard input and an editor's new buffer have no name to go by.
    let is_nameless = extension.is_empty() && !path.exists();
    is_nameless || units.iter().any(|unit| unit.text().split(is_outside_words).any(is_sign))
}

fn format_file(project: &Project, disk: &Disk, path: &Path) -> Outcome {
    let style = match project.settings_for(path) {
        Ok(settings) => settings.style_over(Style::default()),
        Err(problem) => return Outcome::Failed(problem.to_string()),
    };
    let old = match disk.read(path) {
        Ok(text) => text,
        Err(error) => return Outcome::Failed(format!("{}: {error}", disk.name_of(path))),
    };
    match format(&old, &style) {
        Ok(new) if new == old => Outcome::Unchanged,
        Ok(new) => Outcome::Changed { old, new },
        Err(why) => Outcome::LeftAlone(why),
    }
}
