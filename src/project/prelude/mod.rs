//! What is read before a shader: its defines, an engine's declarations, and the user's own files.

mod shadertoy;
mod three;

pub use three::unroll_first_turn;

use super::Project;
use super::files::relative_name;
use super::finding::Problem;
use super::settings::{Define, Prelude, Settings};
use super::unit::Unit;
use crate::lang::{Stage, Version};
use crate::preprocess::{NamedText, declared_version, raw_tokens};
use crate::shader::Shader;
use crate::source::TokenKind;
use std::path::Path;
use std::sync::Arc;

const SHADERTOY: &str = "<shadertoy>";

/// The engine that a shader is taken to be for, if its settings name no preludes.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Engine {
    None,
    /// three.js's `RawShaderMaterial`, which adds only a `#version`, and that on request.
    RawThree,
    Three,
    Shadertoy,
}

#[derive(Default)]
pub struct Preamble {
    pub texts: Vec<NamedText>,
    /// The version that the preludes are written in.
    pub version: Option<Version>,
}

/// The shader that a preamble is for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub unit: &'a Arc<Unit>,
    pub stage: Stage,
    pub settings: &'a Settings,
}

impl Project<'_> {
    pub(super) fn engine_of(&self, subject: Subject) -> Engine {
        let Subject { unit, stage, settings } = subject;
        if settings.preludes.is_some() {
            return Engine::None;
        }
        let has = |test: fn(&Unit) -> bool| test(unit) || self.reach(unit, settings).0.iter().any(|it| test(it));
        if stage == Stage::Fragment && !has(Unit::has_main) && has(Unit::has_main_image) {
            return Engine::Shadertoy;
        }
        self.three_material(subject)
    }

    pub(super) fn preamble(
        &self,
        subject: Subject,
        engine: Engine,
        variant: Option<&str>,
    ) -> Result<Preamble, Box<Problem>> {
        let Subject { unit, stage, settings } = subject;
        let mut preamble = Preamble::default();
        let defines = settings.final_defines(variant);
        let directives = |undefines: bool| -> String {
            defines.iter().rev().filter(|it| it.is_undefine() == undefines).copied().map(Define::directive).collect()
        };
        preamble.add("<defines>", directives(false));
        let chosen = match engine {
            Engine::Shadertoy => &[Prelude::Shadertoy],
            Engine::Three => &[Prelude::Three],
            _ => settings.preludes.as_deref().unwrap_or_default(),
        };
        for prelude in chosen {
            let reach = || self.reach(unit, settings);
            match prelude {
                Prelude::Shadertoy => preamble.add_essl3(SHADERTOY, shadertoy::prelude(&reach())),
                Prelude::Three => {
                    let has_colors = self.is_three_chunk(unit.path(), three::COLOR_CHUNK);
                    preamble.add_essl3("<three>", three::prelude(stage, &reach().surveys(), has_colors));
                }
                Prelude::File(path) => self.add_prelude_file(path, unit.path(), &mut preamble)?,
            }
        }
        if engine == Engine::RawThree && three::is_essl3(&self.reach(unit, settings).surveys()) {
            preamble.version = Some(Version::Es300);
        }
        // Last, so that they reach what a prelude defines.
        preamble.add("<undefines>", directives(true));
        Ok(preamble)
    }

    fn add_prelude_file(&self, path: &Path, shader: &Path, preamble: &mut Preamble) -> Result<(), Box<Problem>> {
        let unit = self.included_unit(path).and_then(|unit| unit.ok_or_else(|| "there is no such file".to_owned()));
        let unit = unit.map_err(|reason| Problem::new(path, format!("cannot read the prelude: {reason}")))?;
        let mut text = unit.text().to_owned();
        if let Some(version) = declared_version(&text) {
            preamble.version = Some(version);
            blank_first_directive(&mut text);
        }
        preamble.add(&relative_name(path, shader), text);
        Ok(())
    }
}

impl Preamble {
    /// `trial` was compiled with this preamble.
    pub fn add_cube_channels(&mut self, trial: &Shader) {
        let position = self.texts.iter().position(|text| text.name == SHADERTOY).unwrap_or_default();
        self.texts.insert(position, NamedText::new("<channels>", shadertoy::cube_channels(trial)));
    }

    fn add(&mut self, name: &str, text: String) {
        if !text.is_empty() {
            self.texts.push(NamedText::new(name, text));
        }
    }

    fn add_essl3(&mut self, name: &str, text: String) {
        self.version = Some(Version::Es300);
        self.add(name, text);
    }
}

/// Every offset stays, and so do comments, which may go on past the line.
fn blank_first_directive(text: &mut String) {
    let from_hash = raw_tokens(text).skip_while(|(kind, _)| *kind != TokenKind::Hash);
    let tokens: Vec<_> = from_hash.take_while(|(kind, _)| *kind != TokenKind::Newline).collect();
    for (_, range) in tokens {
        text.replace_range(range.clone(), &" ".repeat(range.len()));
    }
}

/// A define that the user's own outranks.
fn default_define(name: &str, value: impl std::fmt::Display) -> String {
    format!("#ifndef {name}\n#define {name} {value}\n#endif\n")
}
