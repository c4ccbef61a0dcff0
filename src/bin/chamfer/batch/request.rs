//! A request, and the configuration that it asks for.

use chamfer::{Config, Extension, Options, Resource, Resources, Spec, Stage, Target, VulkanVersion};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;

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
    #[serde(borrow)]
    pub source: Cow<'a, str>,
}

fn stage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
    let name = Cow::<str>::deserialize(deserializer)?;
    Stage::from_spelling(&name).ok_or_else(|| D::Error::custom(format!("unknown stage `{name}`")))
}

impl Request<'_> {
    pub fn parse(line: &[u8]) -> Result<Request<'_>, String> {
        let text = std::str::from_utf8(line).map_err(|error| error.to_string())?;
        serde_json::from_str(text).map_err(|error| error.to_string())
    }

    pub fn wants_code(&self) -> bool {
        !matches!(&*self.output, "" | "none")
    }
}

/// The id of a line that is no valid request, if it has one.
pub fn id_of(line: &[u8]) -> Option<&RawValue> {
    #[derive(Deserialize)]
    struct Named<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
    }
    serde_json::from_slice::<Named>(line).ok().map(|named| named.id)
}

/// The text of the settings that the compiler has now.
#[derive(Default)]
pub struct Settings([String; 7]);

impl Settings {
    pub fn apply(&mut self, request: &Request, config: &mut Config) -> Result<(), String> {
        let [extensions, resources, options, vulkan] =
            [request.extensions, request.resources, request.options, request.vulkan]
                .map(|value| value.map(RawValue::get));
        let texts = [
            &request.spec,
            &request.output,
            extensions.unwrap_or("[]"),
            resources.unwrap_or("{}"),
            options.unwrap_or("{}"),
            &request.target_env,
            vulkan.unwrap_or("{}"),
        ];
        if self.0 != texts {
            *config = configure(texts)?;
            self.0.iter_mut().zip(texts).for_each(|(kept, text)| text.clone_into(kept));
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an integer, or a list of three")]
enum Amount {
    One(i32),
    Axes([i32; 3]),
}

fn configure([spec, output, extensions, resources, options, target_env, vulkan]: [&str; 7]) -> Result<Config, String> {
    let spec = Spec::from_spelling(spec).ok_or_else(|| format!("unknown spec `{spec}`"))?;
    let mut config = Config::new(spec);
    if !matches!(output, "" | "none") {
        config.target = Target::from_spelling(output).ok_or_else(|| format!("unknown output `{output}`"))?;
    }
    if !target_env.is_empty() {
        let version =
            VulkanVersion::from_spelling(target_env).ok_or_else(|| format!("unknown target_env `{target_env}`"))?;
        if !config.target.is_text() {
            config.target = Target::Spirv(version);
        }
    }
    config.vulkan = field("vulkan", vulkan)?;
    let names: Vec<Cow<str>> = field("extensions", extensions)?;
    let offered = names.iter().filter_map(|name| Extension::from_spelling(name)).collect();
    config.resources = Resources::listed_minimum(spec, offered);
    for (name, amount) in field::<BTreeMap<Cow<str>, Amount>>("resources", resources)? {
        let mut set = |suffix: &str, value| {
            let resource = Resource::from_spelling(&(name.clone() + suffix))
                .ok_or_else(|| format!("unknown resource `{name}`"))?;
            config.resources[resource] = value;
            Ok::<(), String>(())
        };
        match amount {
            Amount::One(value) => set("", value)?,
            Amount::Axes(values) => {
                ["X", "Y", "Z"].into_iter().zip(values).try_for_each(|(axis, value)| set(axis, value))?
            }
        }
    }
    for (name, value) in field::<BTreeMap<Cow<str>, Setting>>("options", options)? {
        set_option(&mut config.options, &name, value)?;
    }
    Ok(config)
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a boolean or a word")]
enum Setting {
    Switch(bool),
    Word(String),
}

fn set_option(options: &mut Options, name: &str, value: Setting) -> Result<(), String> {
    match (Options::named(name), Options::choice_named(name), value) {
        (Some(switch), _, Setting::Switch(value)) => switch.set(options, value),
        (_, Some(choice), Setting::Word(word)) if choice.set(options, &word) => {}
        (Some(_), ..) => return Err(format!("the option `{name}` takes `true` or `false`")),
        (_, Some(choice), _) => return Err(format!("the option `{name}` takes one of {:?}", choice.words())),
        _ => return Err(format!("unknown option `{name}`")),
    }
    Ok(())
}

fn field<'a, T: Deserialize<'a>>(name: &str, json: &'a str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| format!("in `{name}`: {error}"))
}
