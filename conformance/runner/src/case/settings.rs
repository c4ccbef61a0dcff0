//! The context that a case is compiled in.

use crate::scene::OneOrMany;
use anyhow::{Context, Result, bail};
use chamfer::{Config, Extension, Options, Resource, Resources, Spec};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// As in a request of the batch protocol.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    pub spec: String,
    #[serde(default)]
    pub extensions: Vec<String>,
    #[serde(default)]
    pub resources: BTreeMap<String, OneOrMany<i32>>,
    #[serde(default)]
    pub options: BTreeMap<String, Value>,
}

impl Settings {
    /// The case's own options outrank `options`.
    pub fn config(&self, options: Options) -> Result<Config> {
        let spec = Spec::from_spelling(&self.spec).with_context(|| format!("unknown spec `{}`", self.spec))?;
        let mut config = Config::new(spec);
        let offered = self.extensions.iter().filter_map(|name| Extension::from_spelling(name)).collect();
        config.resources = Resources::listed_minimum(spec, offered);
        for (name, amounts) in &self.resources {
            let axes: &[&str] = if matches!(amounts, OneOrMany::One(_)) { &[""] } else { &["X", "Y", "Z"] };
            for (axis, amount) in axes.iter().zip(amounts.clone().into_vec()) {
                let resource = Resource::from_spelling(&format!("{name}{axis}"));
                config.resources[resource.with_context(|| format!("unknown resource `{name}`"))?] = amount;
            }
        }
        config.options = options;
        for (name, value) in &self.options {
            match (Options::named(name), Options::choice_named(name), value) {
                (Some(switch), _, &Value::Bool(value)) => switch.set(&mut config.options, value),
                (_, Some(choice), Value::String(word)) if choice.set(&mut config.options, word) => {}
                _ => bail!("there is no option `{name}` that takes {value}"),
            }
        }
        Ok(config)
    }
}
