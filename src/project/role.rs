//! Whether a unit is a shader or a chunk, and of which stage.

use super::Project;
use super::finding::Problem;
use super::settings::Settings;
use super::unit::Unit;
use crate::lang::Stage;
use crate::preprocess::declared_version;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum Role {
    Shader(Stage),
    /// Shadertoy has a vertex shader of its own.
    Toy,
    Stageless,
    Chunk(Option<Stage>),
}

impl Role {
    pub fn stage_or_problem(self, unit: &Unit) -> Result<Stage, Box<Problem>> {
        match self {
            Role::Shader(stage) | Role::Chunk(Some(stage)) => Ok(stage),
            Role::Toy | Role::Chunk(None) => Ok(Stage::Fragment),
            Role::Stageless => Err(unknown_stage(unit)),
        }
    }
}

pub fn unknown_stage(unit: &Unit) -> Box<Problem> {
    let message = "cannot tell this shader's stage from its name or its contents".to_owned();
    let help = "name it like `x.vert` or `x.frag`, or give `--stage`, or set `stage` in chamfer.toml".to_owned();
    Problem::at(unit.place(0..0), message, Some(help))
}

impl Project<'_> {
    pub(super) fn role_of(&self, unit: &Arc<Unit>, settings: &Settings) -> Role {
        let (stated, has_own_main) = (settings.stage.or(unit.naming.stated), unit.has_main());
        if let (Some(stage), true) = (stated, has_own_main) {
            return Role::Shader(stage);
        }
        let reach = self.reach(unit, settings);
        let surveys = reach.surveys();
        let stage = stated.or_else(|| surveys.stage()).or(unit.naming.mentioned).or_else(|| surveys.likely_stage());
        if has_own_main || reach.0.iter().any(|unit| unit.has_main()) {
            stage.map_or(Role::Stageless, Role::Shader)
        } else if reach.0.iter().any(|unit| unit.has_main_image()) {
            Role::Toy
        } else if let Some(stage) = stated.filter(|_| declared_version(unit.text()).is_some()) {
            // Nothing can include it, so its `main` is missing.
            Role::Shader(stage)
        } else {
            Role::Chunk(stage)
        }
    }
}
