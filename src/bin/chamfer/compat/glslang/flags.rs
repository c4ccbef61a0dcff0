//! What the command line asks for.

use crate::compat::arguments::Arguments;
use crate::compat::build::{Build, Class, Relaxation, Shift};
use crate::compat::{Outcome, cannot_honour};
use chamfer::project::Define;
use chamfer::{Stage, Version};
use std::ffi::OsString;
use std::path::PathBuf;

/// They ask for what is always so, or change nothing that a pipeline can tell. `docs/compat.md` says why for each.
const NEED_NOTHING: &[&str] = &[
    "-C",
    "-t",
    "-O",
    "-Od",
    "-Os",
    "--enhanced-msgs",
    "--keep-uncalled",
    "--ku",
    "--lto",
    "--relax-set-binding-limits",
    "--spirv-val",
    "--validate-io",
];

/// The short flag of each shift, and the word in its long one, `--shift-WORD-binding`. Only HLSL has UAVs.
const SHIFTS: &[(&str, &str, Option<Class>)] = &[
    ("--sib", "image", Some(Class::Image)),
    ("--ssb", "sampler", Some(Class::Sampler)),
    ("--sbb", "ssbo", Some(Class::StorageBlock)),
    ("--stb", "texture", Some(Class::Texture)),
    ("--sub", "ubo", Some(Class::UniformBlock)),
    ("--scb", "cbuffer", Some(Class::UniformBlock)),
    ("--scsb", "combined-sampler", Some(Class::CombinedSampler)),
    ("--sab", "as", Some(Class::AccelerationStructure)),
    ("--suavb", "uav", None),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Task {
    #[default]
    Compile,
    Preprocess,
    Help,
    Version,
    BareVersion,
}

#[derive(Default)]
pub struct Flags {
    pub task: Task,
    pub build: Build,
    pub files: Vec<PathBuf>,
    pub reads_stdin: bool,
    pub stage: Option<Stage>,
    pub links: bool,
    pub hides_names: bool,
    pub hides_warnings: bool,
    pub hides_log: bool,
    pub shows_columns: bool,
    pub shows_absolute_paths: bool,
    pub shows_assembly: bool,
    pub output: Option<PathBuf>,
    pub writes_hex: bool,
    pub variable_name: Option<String>,
    pub depfile: Option<PathBuf>,
    /// Only with this does glslang give the entry point the name of `-e`.
    names_source_entry: bool,
}

impl Flags {
    pub fn parse(arguments: Vec<OsString>) -> Outcome<Flags> {
        let (mut flags, mut arguments) = (Flags::default(), Arguments::new(arguments));
        flags.build.relaxation = Relaxation::Essl;
        while let Some(argument) = arguments.next() {
            match argument.to_str().filter(|argument| argument.starts_with('-')) {
                Some(flag) if flags.take_switch(flag) || flags.take_numbering(flag, &mut arguments)? => {}
                Some(flag) => flags.take_valued(flag, &mut arguments)?,
                None => flags.files.push(argument.into()),
            }
        }
        flags.links |= flags.build.environment.wants_spirv();
        flags.build.entry_point.take_if(|name| name == "main");
        match flags.contradiction() {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(flags),
        }
    }

    /// Whether `flag` is one that takes no value.
    fn take_switch(&mut self, flag: &str) -> bool {
        let build = &mut self.build;
        match flag {
            "-E" => self.task = Task::Preprocess,
            "-h" | "--help" => self.task = Task::Help,
            "-v" | "--version" => self.task = Task::Version,
            "-dumpversion" | "-dumpfullversion" => self.task = Task::BareVersion,
            "--stdin" => self.reads_stdin = true,
            "-r" | "--relaxed-errors" => build.is_relaxed = true,
            "-d" => build.default_version = Version::Gl110,
            "-R" => build.relaxation = Relaxation::All,
            "-l" => self.links = true,
            "--quiet" => self.hides_names = true,
            "-w" | "--suppress-warnings" => self.hides_warnings = true,
            "-s" => (self.hides_log, self.hides_names) = (true, true),
            "--error-column" => self.shows_columns = true,
            "--absolute-path" => self.shows_absolute_paths = true,
            "-V" | "-V100" => build.environment.want_spirv(),
            "-H" => {
                build.environment.want_spirv();
                self.shows_assembly = true;
            }
            "--spirv-dis" => self.shows_assembly = true,
            "-x" => self.writes_hex = true,
            "-g" | "-gV" | "-gVS" => (build.debug_info, build.strips_names) = (true, false),
            "-g0" => (build.debug_info, build.strips_names) = (false, true),
            "--invert-y" | "--iy" => build.inverts_y = true,
            "--discard-is-terminate" => build.discard_terminates = true,
            _ => return NEED_NOTHING.contains(&flag),
        }
        true
    }

    /// Whether `flag` is one about locations and bindings.
    fn take_numbering(&mut self, flag: &str, rest: &mut Arguments) -> Outcome<bool> {
        let (numbering, flag) = (&mut self.build.numbering, &*flag.to_ascii_lowercase());
        let long = flag.strip_prefix("--shift-").and_then(|it| it.trim_end_matches('s').strip_suffix("-binding"));
        if let Some(&(.., class)) = SHIFTS.iter().find(|&&(short, word, _)| short == flag || Some(word) == long) {
            let stage = rest.optional(Stage::from_suffix);
            // One base for all sets, or pairs of a base and a set.
            let mut next = Some(rest.number(flag)?);
            while let Some(base) = next {
                let set = rest.optional_number();
                numbering.shifts.extend(class.map(|class| Shift { class, stage, set, base }));
                next = rest.optional_number();
            }
            return Ok(true);
        }
        match flag {
            "--aml" | "--auto-map-locations" => numbering.maps_locations = true,
            "--amb" | "--auto-map-binding" | "--auto-map-bindings" => numbering.maps_bindings = true,
            "--bindings-per-resource-type" => numbering.counts_classes_apart = true,
            "--rsb" | "--resource-set-binding" | "--resource-set-bindings" => {
                numbering.default_sets.push((rest.optional(Stage::from_suffix), rest.number(flag)?));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn take_valued(&mut self, flag: &str, rest: &mut Arguments) -> Outcome<()> {
        let build = &mut self.build;
        match (flag, flag.split_at_checked(2).unwrap_or_default()) {
            ("-o", _) => self.output = Some(rest.path(flag)?),
            ("--depfile", _) => self.depfile = Some(rest.path(flag)?),
            ("-S", _) => self.stage = Some(rest.optional(Stage::from_suffix).ok_or("-S: a stage must follow")?),
            ("--client" | "--target-env", _) => build.environment.choose(&rest.text(flag)?)?,
            ("--glsl-version", _) => build.force_version(&rest.text(flag)?)?,
            ("--vn" | "--variable-name", _) => self.name_variable(rest.text(flag)?)?,
            ("--D" | "--define-macro", _) => build.define(&rest.text(flag)?)?,
            ("--U" | "--undef-macro", _) => build.defines.push(Define::new(&rest.text(flag)?, None)?),
            ("--P" | "--preamble-text", _) => build.preamble += &(rest.text(flag)? + "\n"),
            ("-e" | "--entry-point", _) => build.entry_point = Some(rest.text(flag)?),
            ("--sep" | "--source-entrypoint", _) if rest.text(flag)? == "main" => self.names_source_entry = true,
            ("--sep" | "--source-entrypoint", _) => return Err(format!("{flag}: in GLSL it must be `main`")),
            ("-D", _) => return Err(cannot_honour(flag, "does not read HLSL")),
            ("-I" | "-P" | "-U", _) => return Err(format!("{flag}: the value must follow without a space")),
            ("-G" | "-G100", _) => build.environment.choose("opengl")?,
            (_, ("-D", definition)) => build.define(definition)?,
            (_, ("-U", name)) => build.defines.push(Define::new(name, None)?),
            (_, ("-I", folder)) => build.include_paths.push(folder.into()),
            (_, ("-P", text)) => build.preamble += &format!("{text}\n"),
            _ => return Err(cannot_honour(flag, "has no such command-line option")),
        }
        Ok(())
    }

    fn name_variable(&mut self, name: String) -> Outcome<()> {
        let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
        if !name.starts_with(|first: char| !first.is_ascii_digit()) || !name.chars().all(is_in_name) {
            return Err(format!("--vn: `{name}` is no identifier of C"));
        }
        (self.variable_name, self.writes_hex) = (Some(name), true);
        Ok(())
    }

    fn contradiction(&self) -> Option<&'static str> {
        let has_output = self.output.is_some() || self.depfile.is_some() || self.writes_hex || self.shows_assembly;
        match self.task {
            Task::Help | Task::Version | Task::BareVersion => None,
            Task::Preprocess if self.links => Some("-E cannot go with a link"),
            _ if self.reads_stdin && self.stage.is_none() => Some("--stdin needs -S"),
            _ if self.reads_stdin && !self.files.is_empty() => Some("--stdin cannot go with files"),
            _ if !self.reads_stdin && self.files.is_empty() => Some("no file is named"),
            _ if has_output && !self.build.environment.wants_spirv() => {
                Some("-o, -x, --vn, --depfile and --spirv-dis need -V or -G")
            }
            _ => None,
        }
    }

    /// The name of `-e`, if glslang would leave the entry point `main` in spite of it.
    pub fn take_idle_entry_point(&mut self) -> Option<String> {
        self.build.entry_point.take_if(|_| !self.names_source_entry)
    }
}
