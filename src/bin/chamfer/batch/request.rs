//! A request, and the configuration that it asks for.

use chamfer::{Config, Extension, Resources, Setting, Spec, Stage};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The spec whose sources are SPIR-V modules.
const MODULES: &str = "spirv";

/// The settings stay unparsed, since most requests repeat those of the one before.
#[derive(Deserialize)]
pub struct Request<'a> {
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    #[serde(borrow)]
    pub shaders: Vec<ShaderText<'a>>,
    #[serde(default)]
    pub link: bool,
    #[serde(default)]
    pub reflect: bool,
    #[serde(borrow)]
    spec: Cow<'a, str>,
    #[serde(borrow, default)]
    output: Cow<'a, str>,
    #[serde(borrow)]
    extensions: Option<&'a RawValue>,
    #[serde(borrow)]
    resources: Option<&'a RawValue>,
    #[serde(borrow)]
    options: Option<&'a RawValue>,
    #[serde(borrow, default)]
    target_env: Cow<'a, str>,
    #[serde(borrow)]
    vulkan: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct ShaderText<'a> {
    #[serde(deserialize_with = "stage")]
    pub stage: Stage,
    #[serde(borrow, deserialize_with = "super::source::deserialize")]
    pub source: Cow<'a, str>,
    pub entry_point: Option<String>,
}

fn stage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
    #[derive(Deserialize)]
    struct Name<'a>(#[serde(borrow)] Cow<'a, str>);
    let Name(name) = Name::deserialize(deserializer)?;
    Stage::from_spelling(&name).ok_or_else(|| D::Error::custom(format!("unknown stage `{name}`")))
}

impl Request<'_> {
    pub fn parse(line: &str) -> Result<Request<'_>, String> {
        serde_json::from_str(line).map_err(|error| error.to_string())
    }

    /// Whether each source is a SPIR-V module, in base64.
    pub fn has_modules(&self) -> bool {
        self.spec == MODULES
    }

    /// A module's Vulkan GLSL is what the reader wrote.
    pub fn wants_read_text(&self) -> bool {
        self.has_modules() && self.output == "vulkan"
    }

    pub fn wants_code(&self) -> bool {
        !matches!(&*self.output, "" | "none") && !self.wants_read_text()
    }
}

/// The id of a line that is no valid request, if it has one.
pub fn id_of(line: &str) -> Option<&RawValue> {
    #[derive(Deserialize)]
    struct Named<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
    }
    serde_json::from_str::<Named>(line).ok().map(|named| named.id)
}

/// The settings of a request, as they were written.
#[derive(PartialEq)]
pub struct Settings<'a> {
    spec: Cow<'a, str>,
    output: Option<Cow<'a, str>>,
    target_env: Option<Cow<'a, str>>,
    extensions: Cow<'a, str>,
    resources: Cow<'a, str>,
    options: Cow<'a, str>,
    vulkan: Cow<'a, str>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an integer, or a list of three")]
enum Amount {
    One(i32),
    Axes([i32; 3]),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a boolean or a word")]
enum OptionValue {
    Switch(bool),
    Word(String),
}

impl<'a> Settings<'a> {
    pub fn of(request: &'a Request) -> Settings<'a> {
        let json = |value: Option<&'a RawValue>, default| Cow::Borrowed(value.map_or(default, RawValue::get));
        Settings {
            spec: Cow::Borrowed(&request.spec),
            output: request.wants_code().then_some(Cow::Borrowed(&request.output)),
            target_env: (!request.target_env.is_empty()).then_some(Cow::Borrowed(&request.target_env)),
            extensions: json(request.extensions, "[]"),
            resources: json(request.resources, "{}"),
            options: json(request.options, "{}"),
            vulkan: json(request.vulkan, "{}"),
        }
    }

    pub fn into_owned(self) -> Settings<'static> {
        let owned = |text: Cow<str>| Cow::Owned(text.into_owned());
        Settings {
            spec: owned(self.spec),
            output: self.output.map(owned),
            target_env: self.target_env.map(owned),
            extensions: owned(self.extensions),
            resources: owned(self.resources),
            options: owned(self.options),
            vulkan: owned(self.vulkan),
        }
    }

    pub fn config(&self) -> Result<Config, String> {
        let known = Spec::from_spelling(&self.spec);
        let spec = known.or((self.spec == MODULES).then_some(Spec::Vulkan));
        let mut config = Config::new(spec.ok_or_else(|| format!("unknown spec `{}`", self.spec))?);
        config.vulkan = field("vulkan", &self.vulkan)?;
        // A module has capabilities in place of extensions, and its limits are the device's to check.
        if let Some(spec) = known {
            let names: Vec<Cow<str>> = field("extensions", &self.extensions)?;
            let offered = names.iter().filter_map(|name| Extension::from_spelling(name)).collect();
            config.resources = Resources::listed_minimum(spec, offered);
        }

        let mut set = |setting: Setting| config.set(setting).map_err(|error| error.to_string());
        if let Some(output) = &self.output {
            set(Setting::Output(output))?;
        }
        if let Some(environment) = &self.target_env {
            set(Setting::TargetEnv(environment))?;
        }
        for (name, amount) in field::<BTreeMap<Cow<str>, Amount>>("resources", &self.resources)? {
            set(match amount {
                Amount::One(value) => Setting::Resource(&name, value),
                Amount::Axes(values) => Setting::Axes(&name, values),
            })?;
        }
        for (name, value) in field::<BTreeMap<Cow<str>, OptionValue>>("options", &self.options)? {
            set(match &value {
                OptionValue::Switch(is_on) => Setting::Switch(&name, *is_on),
                OptionValue::Word(word) => Setting::Choice(&name, word),
            })?;
        }
        Ok(config)
    }
}

fn field<'a, T: Deserialize<'a>>(name: &str, json: &'a str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| format!("in `{name}`: {error}"))
}
