//! A file of the command line, and what stands around it.

use super::flags::Flags;
use crate::compat::{Outcome, cannot_honour};
use crate::disk;
use chamfer::project::{Define, normalize};
use chamfer::{Include, NamedText, Stage, Surroundings};
use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub struct Input {
    pub name: String,
    pub stage: Stage,
    text: String,
    /// The files that its compile has read.
    pub included: RefCell<Vec<PathBuf>>,
}

impl Input {
    pub fn read_all(flags: &Flags) -> Outcome<Vec<Input>> {
        let stdin = flags.reads_stdin.then(|| (Path::new("stdin"), disk::read_stdin()));
        let files = flags.files.iter().map(|path| (path.as_path(), disk::read(path)));
        let input = |(path, text): (&Path, std::io::Result<String>)| {
            let name = path.display().to_string();
            let text = text.map_err(|error| format!("unable to open input file {name}: {error}"))?;
            let stage = flags.stage.or_else(|| stage_of(&name));
            let stage =
                stage.ok_or_else(|| format!("{name}: the suffix names no stage of GLSL ES, and there is no -S"))?;
            if flags.defaults_to_desktop && !text.lines().any(is_version_directive) {
                return Err(cannot_honour("-d without a #version", "does not read desktop GLSL"));
            }
            Ok(Input { name, stage, text, included: RefCell::default() })
        };
        stdin.into_iter().chain(files).map(input).collect()
    }

    /// Hands `compile` the text and its surroundings.
    pub fn with_surroundings<T>(&self, flags: &Flags, compile: impl FnOnce(&str, &Surroundings) -> T) -> T {
        let mut prelude: String = flags.defines.iter().map(Define::directive).collect();
        if flags.is_relaxed && self.stage == Stage::Fragment {
            prelude += "precision mediump float;\n";
        }
        let preludes = [NamedText::new("<command line>", prelude)];
        let resolver = |include: &Include| self.find(include, &flags.include_paths);
        let mut surroundings = Surroundings::default();
        surroundings.name = &self.name;
        surroundings.preludes = &preludes;
        surroundings.hoists_extensions = flags.is_relaxed;
        surroundings.resolver = Some(&resolver);
        compile(&self.text, &surroundings)
    }

    fn find(&self, include: &Include, include_paths: &[PathBuf]) -> Result<NamedText, String> {
        let beside = Path::new(include.includer).parent().filter(|_| !include.is_bracketed);
        for folder in beside.into_iter().chain(include_paths.iter().map(PathBuf::as_path)) {
            let path = folder.join(include.path);
            match disk::read(&path) {
                Ok(text) => {
                    let found = NamedText::new(normalize(&path).display().to_string(), text);
                    self.included.borrow_mut().push(path);
                    return Ok(found);
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error.to_string()),
            }
        }
        Err("there is no such file here or in a folder of -I".to_owned())
    }
}

fn stage_of(name: &str) -> Option<Stage> {
    Stage::from_suffix(name.strip_suffix(".glsl").unwrap_or(name).rsplit_once('.')?.1)
}

fn is_version_directive(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("version"))
}
