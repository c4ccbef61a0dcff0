//! The arguments that choose a target and its options. The options' flags come from the library's table.

use crate::sources::word_parser;
use chamfer::project::{Input, Project};
use chamfer::{ChoiceInfo, Config, GlslVersion, OptionInfo, Options, Setting, Slot, Target, VulkanVersion};
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use std::io;
use std::path::Path;

const VULKAN: &str = "vulkan";
const ASSEMBLY: &str = "spirv-asm";
/// No language, and too unlike `msl` for the tip that a misspelling gets.
const METAL: &str = "metal";
/// `--map-names` stands for it.
const KEEP_NAMES: &str = "keep_names";

#[derive(Args, Clone)]
#[command(next_help_heading = "Target")]
pub struct TargetArguments {
    /// The language to translate to; `glsl` is the lowest desktop version that holds the shader [default: by the
    /// suffix of -o; vulkan for a SPIR-V module and to reflect Vulkan GLSL; otherwise essl]
    #[arg(long, value_name = "LANGUAGE", value_parser = languages())]
    to: Option<String>,
    /// Gives every name a prefix, as a browser does, and not only those that the target reserves
    #[arg(long)]
    map_names: bool,
    /// With --to minified, takes the macros and preludes as final, and so keeps no `#if`
    #[arg(long)]
    settle_macros: bool,
    /// The version of Vulkan that SPIR-V is for [default: vulkan1.0]
    #[arg(long, value_name = "VERSION", value_parser = word_parser(VulkanVersion::ALL, VulkanVersion::spelling))]
    target_env: Option<VulkanVersion>,
    /// The descriptor set in SPIR-V, or the group in WGSL [default: 0]
    #[arg(long, value_name = "SET")]
    set: Option<u32>,
    /// Chooses the binding of a resource, by the name that `reflect` shows for the same target
    #[arg(long, value_name = "NAME=[SET:]BINDING", value_parser = binding)]
    binding: Vec<Binding>,
    /// Chooses the location of an input, a varying or an output, unless the target is GLSL
    #[arg(long, value_name = "NAME=LOCATION", value_parser = location)]
    location: Vec<(String, u32)>,
    /// The id of the specialization constant of --flip-y-by-constant [default: 0]
    #[arg(long, value_name = "ID", requires = "flip_y_by_constant")]
    flip_constant_id: Option<u32>,
    #[command(flatten)]
    options: OptionFlags,
}

#[derive(Clone)]
struct Binding {
    name: String,
    set: Option<u32>,
    binding: u32,
}

fn languages() -> PossibleValuesParser {
    let desktop = GlslVersion::ALL.iter().map(|version| version.spelling());
    PossibleValuesParser::new(
        ["essl", "essl300", "glsl"]
            .into_iter()
            .chain(desktop)
            .chain(["minified", VULKAN, "spirv", "spirv-opengl", ASSEMBLY, "wgsl", "hlsl", "msl"])
            .map(PossibleValue::new)
            .chain([PossibleValue::new(METAL).hide(true)]),
    )
}

fn number(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number"))
}

fn location(text: &str) -> Result<(String, u32), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=LOCATION")?;
    Ok((name.to_owned(), number(value)?))
}

fn binding(text: &str) -> Result<Binding, String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=BINDING or NAME=SET:BINDING")?;
    let (set, binding) = value.split_once(':').map_or((None, value), |(set, binding)| (Some(set), binding));
    Ok(Binding { name: name.to_owned(), set: set.map(number).transpose()?, binding: number(binding)? })
}

impl TargetArguments {
    /// These arguments, with Vulkan GLSL as the target if they name none and `is_for_vulkan`. It refuses what would be ignored.
    pub fn settled(&self, is_for_vulkan: bool) -> io::Result<TargetArguments> {
        let to = self.to.clone().or_else(|| is_for_vulkan.then(|| VULKAN.to_owned()));
        let settled = TargetArguments { to, ..self.clone() };
        settled.validate().map(|()| settled)
    }

    /// Takes `language` unless they name one.
    pub fn default_to(&mut self, language: Option<&str>) {
        self.to = self.to.take().or(language.map(str::to_owned));
    }

    fn language(&self) -> &str {
        self.to.as_deref().unwrap_or("essl")
    }

    /// Whether they ask for Vulkan GLSL, and for no change to it.
    pub fn wants_plain_vulkan(&self) -> bool {
        let has_options = !self.options.switches.is_empty() || !self.options.choices.is_empty();
        self.language() == VULKAN && !self.map_names && !self.has_numbers() && !has_options
    }

    fn has_numbers(&self) -> bool {
        self.set.is_some() || self.chosen_names().next().is_some()
    }

    pub fn target(&self) -> Target {
        let named = Target::from_spelling(self.language()).filter(|target| !matches!(target, Target::Spirv(_)));
        named.unwrap_or(Target::Spirv(self.target_env.unwrap_or(VulkanVersion::V1_0)))
    }

    /// Whether a translation lists its bindings.
    pub fn has_bindings(&self) -> bool {
        self.target().lists_bindings()
    }

    /// Whether the target is for another API than OpenGL.
    pub fn is_beyond_opengl(&self) -> bool {
        self.target().is_for_vulkan() || self.has_bindings()
    }

    /// What follows the name of a source in that of its text.
    pub fn text_suffix(&self) -> String {
        match self.target() {
            Target::Msl => ".metal".to_owned(),
            _ if self.has_bindings() => format!(".{}", self.language()),
            _ => String::new(),
        }
    }

    pub fn wants_assembly(&self) -> bool {
        self.language() == ASSEMBLY
    }

    /// Whether a shader must still take what its program adds when it runs.
    pub fn minifies_as_written(&self) -> bool {
        self.target() == Target::Minified && !self.settle_macros
    }

    fn validate(&self) -> io::Result<()> {
        if self.language() == METAL {
            return Err(io::Error::other(
                "there is no language `metal`: for the Metal Shading Language, use `--to msl`",
            ));
        }
        match self.target() {
            Target::Minified if self.map_names => {
                return Err(io::Error::other("--to minified keeps the interface's names"));
            }
            Target::Minified => {}
            _ if self.settle_macros => return Err(io::Error::other("--settle-macros needs --to minified")),
            _ => {}
        }
        if !self.target().is_for_vulkan() && self.target_env.is_some() {
            return Err(io::Error::other("--target-env needs --to spirv"));
        }
        if self.target().is_glsl() && self.has_numbers() {
            return Err(io::Error::other(
                "--set, --binding and --location need a target that is not GLSL, such as --to spirv",
            ));
        }
        Ok(())
    }

    /// The names that are given a binding or a location.
    pub fn chosen_names(&self) -> impl Iterator<Item = &str> {
        self.binding.iter().map(|chosen| &*chosen.name).chain(self.location.iter().map(|(name, _)| &**name))
    }

    pub fn apply(&self, input: &mut Input, project: &Project) -> io::Result<()> {
        input.is_for_output = true;
        self.configure(&mut input.config, input.unit.path(), project)
    }

    /// `path` is the file that `config` is for.
    pub fn configure(&self, config: &mut Config, path: &Path, project: &Project) -> io::Result<()> {
        (config.target, config.target_env) = (self.target(), self.target_env);
        let settings = project.settings_for(path);
        let is_configured = settings.is_ok_and(|settings| settings.options.iter().any(|(name, _)| name == KEEP_NAMES));
        config.options.keep_names = !self.map_names && (config.options.keep_names || !is_configured);
        let switches = self.options.switches.iter().map(|(option, is_on)| Setting::Switch(option.name, *is_on));
        let choices = self.options.choices.iter().map(|(choice, word)| Setting::Choice(choice.name, word));
        switches.chain(choices).try_for_each(|setting| config.set(setting)).map_err(io::Error::other)?;
        let vulkan = &mut config.vulkan;
        vulkan.set = self.set.unwrap_or_default();
        vulkan.flip_constant_id = self.flip_constant_id.unwrap_or_default();
        vulkan.locations = self.location.iter().cloned().collect();
        for &Binding { ref name, set, binding } in &self.binding {
            vulkan.slots.insert(name.clone(), Slot { set: set.unwrap_or(vulkan.set), binding });
        }
        Ok(())
    }
}

/// `--name` for a switch that is off by default, `--no-name` for one that is on, and `--name WORD` for a choice.
#[derive(Clone)]
struct OptionFlags {
    switches: Vec<(&'static OptionInfo, bool)>,
    choices: Vec<(&'static ChoiceInfo, String)>,
}

fn switches() -> impl Iterator<Item = &'static OptionInfo> {
    Options::ALL.iter().filter(|option| option.name != KEEP_NAMES)
}

fn flag(name: &'static str, prefix: &str, help: String) -> Arg {
    let long = format!("{prefix}{}", name.replace('_', "-"));
    Arg::new(name).long(long).help(help).hide_short_help(true).help_heading("Options of the translation")
}

impl Args for OptionFlags {
    fn augment_args(command: Command) -> Command {
        let switches = switches().map(|option| {
            let (prefix, lead) = if option.default { ("no-", "Turns off: ") } else { ("", "") };
            let flag = flag(option.name, prefix, format!("{lead}{}", option.description)).action(ArgAction::SetTrue);
            if option.name == "debug_info" { flag.short('g').hide_short_help(false) } else { flag }
        });
        let choices = Options::CHOICES.iter().map(|choice| {
            flag(choice.name, "", choice.description.to_owned()).value_name("WORD").value_parser(choice.words())
        });
        command.args(switches.chain(choices))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<OptionFlags, clap::Error> {
        let switches = switches().filter(|option| matches.get_flag(option.name)).map(|it| (it, !it.default));
        let choices = Options::CHOICES.iter().filter_map(|it| Some((it, matches.get_one::<String>(it.name)?.clone())));
        Ok(OptionFlags { switches: switches.collect(), choices: choices.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
