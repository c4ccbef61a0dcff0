//! Cases in JSON lines: a request of the batch protocol, with `expect` and perhaps `values`.

use super::{Case, Executable, Expect, Settings, ShaderText};
use crate::judge::Judge;
use crate::scene::{Draw, Scene};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
struct Line {
    id: String,
    #[serde(flatten)]
    settings: Settings,
    shaders: Vec<ShaderText>,
    #[serde(default)]
    link: bool,
    expect: Expect,
    values: Option<Runs>,
}

/// The shaders compare each output with the uniform `ref_NAME`, and draw white if all agree.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Runs {
    inputs: Vec<Series>,
    uniforms: Vec<Series>,
    outputs: Vec<Series>,
}

/// The components of one variable in each run.
#[derive(Deserialize)]
struct Series {
    name: String,
    values: Vec<Vec<f64>>,
}

pub fn parse(text: &str) -> Result<Vec<Case>> {
    let lines = (1..).zip(text.trim_start_matches('\u{FEFF}').lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| parse_line(line).with_context(|| format!("line {number}"))).collect()
}

fn parse_line(line: &str) -> Result<Case> {
    let Line { id, settings, shaders, link, expect, values } = serde_json::from_str(line)?;
    ensure!(!shaders.is_empty(), "a case needs a shader");
    let scene = values.map(|runs| runs.scene()).transpose()?;
    let executable = scene.map(|scene| Executable { scene, judge: Judge::White, leaves_out: Vec::new() });
    Ok(Case { id, settings, shaders, link, expect, executable })
}

impl Runs {
    fn scene(&self) -> Result<Scene> {
        let all = || self.inputs.iter().chain(&self.uniforms).chain(&self.outputs);
        let count = all().next().map_or(1, |series| series.values.len());
        ensure!(
            count > 0 && all().all(|series| series.values.len() == count),
            "each variable needs a value in each run"
        );
        Ok(Scene::of_runs((0..count).map(|run| self.draw(run))))
    }

    fn draw(&self, run: usize) -> Draw {
        let mut draw = Draw::default().cover_with("dEQP_Position");
        for Series { name, values } in &self.inputs {
            draw.attributes.set(name, values[run].clone());
        }
        for Series { name, values } in &self.uniforms {
            draw.uniforms.set(name, values[run].clone());
        }
        for Series { name, values } in &self.outputs {
            draw.uniforms.set(format!("ref_{name}"), values[run].clone());
        }
        draw
    }
}
