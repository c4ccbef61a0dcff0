//! The library's vocabulary, from which the build writes the package's types.

use chamfer::lint::Rule;
use chamfer::{Extension, GlslVersion, Options, Resource, Spec, Stage};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn words() -> String {
    let switches = Options::ALL.iter().map(|switch| {
        let (name, description) = (switch.name, switch.description);
        json!({ "name": name, "description": description, "values": [true, false], "initial": switch.default })
    });
    let choices = Options::CHOICES.iter().map(|choice| {
        let (name, description, words) = (choice.name, choice.description, choice.words());
        json!({ "name": name, "description": description, "values": words, "initial": words[0] })
    });
    let versions = GlslVersion::ALL.iter().map(|version| version.spelling());
    let outputs = ["essl", "essl300", "glsl"].into_iter().chain(versions).chain(["spirv"]);
    let words = json!({
        "specs": Value::from_iter(Spec::ALL.iter().map(|spec| spec.spelling())),
        "stages": Value::from_iter(Stage::ALL.iter().map(|stage| stage.spelling())),
        "outputs": Value::from_iter(outputs),
        "extensions": Value::from_iter(Extension::ALL.iter().map(|extension| extension.spelling())),
        "resources": Value::from_iter(Resource::ALL.iter().map(|resource| resource.spelling())),
        "rules": Value::from_iter(Rule::all().map(Rule::name)),
        "files": Value::from_iter(chamfer::project::glsl_extensions()),
        "options": Value::from_iter(switches.chain(choices)),
    });
    words.to_string()
}
