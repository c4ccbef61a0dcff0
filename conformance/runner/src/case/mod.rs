//! A case: shaders, the verdict on them, and for an executable one what to draw and how to judge it.

mod drawn;
mod expectations;
mod lines;
mod settings;

pub use settings::Settings;

use crate::judge::Judge;
use crate::output::Output;
use crate::scene::Scene;
use anyhow::{Context, Result, bail};
use chamfer::Stage;
use flate2::read::MultiGzDecoder;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::fs::{self, File};
use std::path::Path;
use std::{fmt, io};

pub struct Case {
    pub id: String,
    pub settings: Settings,
    pub shaders: Vec<ShaderText>,
    pub link: bool,
    pub expect: Expect,
    pub executable: Option<Executable>,
}

impl Case {
    /// A program that builds and is drawn.
    pub fn drawn(id: String, settings: Settings, shaders: Vec<ShaderText>, executable: Executable) -> Case {
        let expect = Expect { outcome: Verdict::Builds, compiles: None };
        Case { id, settings, shaders, link: true, expect, executable: Some(executable) }
    }
}

#[derive(Clone)]
pub struct Executable {
    pub scene: Scene,
    pub judge: Judge,
    /// The outputs that the case does not apply to.
    pub leaves_out: Vec<Output>,
}

#[derive(Clone, Deserialize)]
pub struct ShaderText {
    #[serde(deserialize_with = "stage")]
    pub stage: Stage,
    pub source: String,
}

fn stage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
    let name = String::deserialize(deserializer)?;
    Stage::from_spelling(&name).ok_or_else(|| D::Error::custom(format!("unknown stage `{name}`")))
}

#[derive(Deserialize)]
pub struct Expect {
    outcome: Verdict,
    /// The verdict on each shader.
    compiles: Option<Vec<bool>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Compiles,
    Builds,
    CompileFails,
    LinkFails,
    CompileOrLinkFails,
}

impl Expect {
    /// `links` is `None` if no link was tried.
    pub fn is_met(&self, compiles: &[bool], links: Option<bool>) -> bool {
        let all_compile = !compiles.contains(&false);
        let outcome_is_met = match self.outcome {
            Verdict::Compiles => all_compile,
            Verdict::Builds => links == Some(true),
            Verdict::CompileFails => !all_compile,
            Verdict::LinkFails => links == Some(false),
            Verdict::CompileOrLinkFails => !all_compile || links == Some(false),
        };
        outcome_is_met && self.compiles.as_ref().is_none_or(|each| each == compiles)
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.outcome)?;
        self.compiles.iter().try_for_each(|each| write!(formatter, " {each:?}"))
    }
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let read = || match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => {
            drawn::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), &fs::read_to_string(path)?)
        }
        Some("jsonl") => lines::parse(&fs::read_to_string(path)?),
        Some("gz") => lines::parse(&io::read_to_string(MultiGzDecoder::new(File::open(path)?))?),
        _ => bail!("the name of a case file ends in .toml, .jsonl or .jsonl.gz"),
    };
    read().with_context(|| format!("in {}", path.display()))
}
