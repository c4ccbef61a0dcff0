//! The shaders to time.

use crate::Result;
use chamfer::{Spec, Stage};
use flate2::read::GzDecoder;
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The shaders of one program, and the context that they need.
pub struct Case {
    pub spec: Spec,
    pub shaders: Vec<(Stage, String)>,
    /// The fields `extensions` and `resources` of a batch request.
    pub context: Map<String, Value>,
}

pub fn load(path: Option<&Path>) -> Result<Vec<Case>> {
    let Some(path) = path else { return Ok(examples()) };
    let file = File::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
    let reader: Box<dyn Read> = if is_gzipped { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    let mut cases = Vec::new();
    for line in BufReader::new(reader).lines() {
        let request: Map<String, Value> = serde_json::from_str(&line?)?;
        let outcome = request.get("expect").and_then(|expect| expect["outcome"].as_str());
        if matches!(outcome, None | Some("builds" | "compiles")) {
            cases.push(parse(request).ok_or("a case lacks a known `spec`, or a shader's `stage` or `source`")?);
        }
    }
    Ok(cases)
}

fn parse(mut request: Map<String, Value>) -> Option<Case> {
    let spec = Spec::from_spelling(request.get("spec")?.as_str()?)?;
    let shader = |it: &Value| Some((Stage::from_spelling(it["stage"].as_str()?)?, it["source"].as_str()?.to_owned()));
    let shaders = request.get("shaders")?.as_array()?.iter().map(shader).collect::<Option<_>>()?;
    request.retain(|field, _| field == "extensions" || field == "resources");
    Some(Case { spec, shaders, context: request })
}

/// There are few, so each comes many times, with a comment that makes its text distinct.
fn examples() -> Vec<Case> {
    let programs = [
        (Spec::WebGl, [include_str!("../../examples/sprite.vert"), include_str!("../../examples/sprite.frag")]),
        (Spec::WebGl2, [include_str!("../../examples/terrain.vert"), include_str!("../../examples/terrain.frag")]),
    ];
    let case = |copy: usize, (spec, sources): (Spec, [&str; 2])| {
        let shaders = [Stage::Vertex, Stage::Fragment].into_iter().zip(sources.map(|it| format!("{it}// {copy}\n")));
        Case { spec, shaders: shaders.collect(), context: Map::new() }
    };
    (0..200).flat_map(|copy| programs.map(|program| case(copy, program))).collect()
}

/// Each text once, so that a cache would gain nothing.
pub fn distinct_shaders(cases: &[Case]) -> Vec<(&Case, Stage, &str)> {
    let mut seen = HashSet::new();
    let all = cases.iter().flat_map(|case| case.shaders.iter().map(move |(stage, text)| (case, *stage, text.as_str())));
    all.filter(|(.., text)| seen.insert(*text)).collect()
}
