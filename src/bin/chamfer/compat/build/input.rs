//! A file of the command line, and what stands around it.

use super::Build;
use crate::disk;
use chamfer::project::{Define, normalize};
use chamfer::{Include, NamedText, Stage, Surroundings};
use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub struct Input {
    pub name: String,
    pub stage: Stage,
    pub text: String,
    /// The files that its compile has read, each once.
    pub included: RefCell<Vec<PathBuf>>,
}

impl Input {
    pub fn new(name: String, stage: Stage, mut text: String, build: &Build) -> Input {
        if let (Some(forced), Some(written)) = (&build.forced_version, text.lines().find(|it| is_version_line(it))) {
            let start = written.as_ptr().addr() - text.as_ptr().addr();
            let end = start + written.find('/').unwrap_or(written.len());
            text.replace_range(start..end, forced);
        }
        Input { name, stage, text, included: RefCell::default() }
    }

    /// Hands `compile` the text and its surroundings.
    pub fn with_surroundings<T>(&self, build: &Build, compile: impl FnOnce(&str, &Surroundings) -> T) -> T {
        let mut prelude = String::new();
        if build.environment.is_vulkan() {
            prelude += "#ifndef VULKAN\n#define VULKAN 100\n#endif\n";
        }
        prelude.extend(build.defines.iter().map(Define::directive));
        prelude += &build.preamble;
        if build.is_relaxed && self.stage == Stage::Fragment {
            prelude += "#ifdef GL_ES\nprecision mediump float;\n#endif\n";
        }
        let preludes = [NamedText::new("<command line>", prelude)];
        let resolver = |include: &Include| self.find(include, &build.include_paths);
        let mut surroundings = Surroundings::default();
        surroundings.name = &self.name;
        surroundings.version = build.unstated_version();
        surroundings.preludes = &preludes;
        surroundings.hoists_extensions = build.is_relaxed || !build.preamble.is_empty();
        surroundings.resolver = Some(&resolver);
        surroundings.includes_freely = build.includes_freely;
        compile(&self.text, &surroundings)
    }

    /// Quotes look beside the includer, and then beside the shader; brackets do not.
    fn find(&self, include: &Include, include_paths: &[PathBuf]) -> Result<NamedText, String> {
        let beside =
            [include.includer, &self.name].map(|name| Path::new(name).parent().filter(|_| !include.is_bracketed));
        for folder in beside.into_iter().flatten().chain(include_paths.iter().map(PathBuf::as_path)) {
            let path = folder.join(include.path);
            match disk::read(&path) {
                Ok(text) => {
                    let found = NamedText::new(normalize(&path).display().to_string(), text);
                    let mut included = self.included.borrow_mut();
                    if !included.contains(&path) {
                        included.push(path);
                    }
                    return Ok(found);
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error.to_string()),
            }
        }
        Err("there is no such file here or in a folder of -I".to_owned())
    }
}

fn is_version_line(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("version"))
}
