//! The caller's options, and the library's `Config` for them.

use chamfer::{Config, Extensions, Resources, Setting, Spec, Stage, Target, Version};
use wasm_bindgen::prelude::*;

/// What the caller chose. The spec may be left to each shader, and the defaults of the rest depend on it, so the
/// changes are kept to be made again.
#[wasm_bindgen]
#[derive(Default)]
pub struct Settings {
    pub(crate) spec: Option<Spec>,
    is_minimum: bool,
    /// Whether the extensions among the changes take the place of the baseline's.
    lists_extensions: bool,
    changes: Vec<Change>,
    /// What each change is tried on.
    trial: Option<Config>,
    hash_seed: u64,
    #[cfg(feature = "full")]
    vulkan: chamfer::VulkanChoices,
    #[cfg(feature = "full")]
    pub(crate) lints: chamfer::lint::Settings,
}

/// A [`Setting`] that owns its names.
enum Change {
    Output(String),
    TargetEnv(String),
    Switch(String, bool),
    Choice(String, String),
    Resource(String, i32),
    Extension(String),
    Limit(String, u32),
}

impl Change {
    fn setting(&self) -> Setting<'_> {
        match self {
            Change::Output(word) => Setting::Output(word),
            Change::TargetEnv(word) => Setting::TargetEnv(word),
            Change::Switch(name, is_on) => Setting::Switch(name, *is_on),
            Change::Choice(name, word) => Setting::Choice(name, word),
            Change::Resource(name, value) => Setting::Resource(name, *value),
            Change::Extension(name) => Setting::Extension(name, true),
            Change::Limit(name, value) => Setting::Limit(name, *value),
        }
    }
}

/// The options that take a word, and are not among the library's.
const OWN_CHOICES: [&str; 4] = ["spec", "baseline", "output", "target_env"];

#[wasm_bindgen]
impl Settings {
    #[wasm_bindgen(constructor)]
    pub fn new(hash_seed: u64) -> Settings {
        Settings { hash_seed, ..Settings::default() }
    }

    /// Sets an option that takes a word.
    pub fn choose(&mut self, name: String, word: String) -> Result<(), JsError> {
        match (name.as_str(), word.as_str()) {
            ("spec", _) => match Spec::from_spelling(&word) {
                Some(spec) if is_readable(spec) => self.spec = Some(spec),
                Some(_) => return Err(only_in_full(&format!("the spec `{word}`"))),
                None => return Err(unknown("spec", &word)),
            },
            ("baseline", "ordinary" | "minimum") => self.is_minimum = word == "minimum",
            ("baseline", _) => return Err(unknown("baseline", &word)),
            ("output", _) if !is_writable(&word) => return Err(only_in_full(&format!("the output `{word}`"))),
            ("output", _) => {
                self.change(Change::Output(word))?;
                // The version of Vulkan must come after it.
                self.changes.rotate_right(1);
            }
            ("target_env", _) => self.change(Change::TargetEnv(word))?,
            _ => self.change(Change::Choice(name, word))?,
        }
        Ok(())
    }

    /// Sets an option that is on or off.
    pub fn toggle(&mut self, name: String, is_on: bool) -> Result<(), JsError> {
        if OWN_CHOICES.contains(&name.as_str()) { self.refuse(name) } else { self.change(Change::Switch(name, is_on)) }
    }

    /// Refuses a value of a kind that no option takes, with what the option does take.
    pub fn refuse(&mut self, name: String) -> Result<(), JsError> {
        if OWN_CHOICES.contains(&name.as_str()) {
            return Err(JsError::new(&format!("the option `{name}` takes a string")));
        }
        self.change(Change::Choice(name, String::new()))
    }

    /// Offers these extensions, and no other.
    pub fn offer(&mut self, names: Vec<String>) -> Result<(), JsError> {
        self.lists_extensions = true;
        names.into_iter().try_for_each(|name| self.change(Change::Extension(name)))
    }

    /// Sets a limit of the context.
    pub fn resource(&mut self, name: String, value: i32) -> Result<(), JsError> {
        self.change(Change::Resource(name, value))
    }

    /// Sets a bound on the work that one shader can cause.
    pub fn limit(&mut self, name: String, value: u32) -> Result<(), JsError> {
        self.change(Change::Limit(name, value))
    }

    /// Takes the caller's sets, bindings and locations, as JSON.
    #[cfg(feature = "full")]
    pub fn place(&mut self, json: &str) -> Result<(), JsError> {
        let misfit = |error| JsError::new(&format!("the option `vulkan` is wrong: {error}"));
        self.vulkan = serde_json::from_str(json).map_err(misfit)?;
        Ok(())
    }

    #[cfg(not(feature = "full"))]
    pub fn place(&mut self, _json: &str) -> Result<(), JsError> {
        Err(only_in_full("the option `vulkan`"))
    }

    /// Sets the level of a lint rule or a warning.
    #[cfg(feature = "full")]
    pub fn level(&mut self, rule: &str, level: &str) -> Result<(), JsError> {
        let code = chamfer::Code::with_levels().find(|code| code.id() == rule).ok_or_else(|| unknown("rule", rule))?;
        self.lints.set(code, chamfer::lint::Level::from_spelling(level).ok_or_else(|| unknown("level", level))?);
        Ok(())
    }

    #[cfg(not(feature = "full"))]
    pub fn level(&mut self, _rule: &str, _level: &str) -> Result<(), JsError> {
        Err(only_in_full("the option `rules`"))
    }
}

impl Settings {
    /// Keeps a change that the library takes.
    fn change(&mut self, change: Change) -> Result<(), JsError> {
        self.trial.get_or_insert_with(|| Config::new(Spec::WebGl)).set(change.setting())?;
        self.changes.push(change);
        Ok(())
    }

    /// The chosen spec, or else the usual one for the shader's stage, version and output, if this module has it.
    pub fn spec_for(&self, stage: Stage, source: &str) -> Spec {
        self.spec.unwrap_or_else(|| {
            let version = chamfer::declared_version(source).unwrap_or_default();
            let is_for_vulkan = !Stage::OF_OPENGL.contains(&stage)
                || cfg!(feature = "full") && version.is_at_least(Version::Gl450) && self.leaves_opengl();
            let usual = if is_for_vulkan { Spec::Vulkan } else { Spec::usual_for(version) };
            if is_readable(usual) { usual } else { Spec::WebGl2 }
        })
    }

    /// Whether the output is for another API, where a shader that is taken for OpenGL's would have its depth remapped.
    fn leaves_opengl(&self) -> bool {
        let target = self.config(Spec::Vulkan).target;
        target.is_for_vulkan() || target.lists_bindings()
    }

    pub fn config(&self, spec: Spec) -> Config {
        let mut config = Config::new(spec);
        config.hash_seed = self.hash_seed;
        #[cfg(feature = "full")]
        config.vulkan.clone_from(&self.vulkan);
        if self.is_minimum {
            config.resources = Resources::minimum(spec);
        }
        if self.lists_extensions {
            config.resources.extensions = Extensions::NONE;
        }
        for change in &self.changes {
            config.set(change.setting()).unwrap_or_else(|_| unreachable!("it has been tried"));
        }
        config
    }
}

/// The main module reads only GLSL ES.
fn is_readable(spec: Spec) -> bool {
    cfg!(feature = "full") || spec.newest_version().is_es()
}

/// The main module writes only the text of ESSL and GLSL. A word that names no output is the library's to refuse.
fn is_writable(output: &str) -> bool {
    let is_plain = |target| matches!(target, Target::Essl | Target::Essl300 | Target::Glsl | Target::GlslCore(_));
    cfg!(feature = "full") || Target::from_spelling(output).is_none_or(is_plain)
}

fn only_in_full(what: &str) -> JsError {
    JsError::new(&format!("{what} is not in \"chamfer\"; import from \"chamfer/full\""))
}

fn unknown(kind: &str, word: &str) -> JsError {
    JsError::new(&format!("unknown {kind} `{word}`"))
}
