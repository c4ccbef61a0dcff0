//! The library's vocabulary, from which the build writes the package's types.

use chamfer::{Code, Extension, GlslVersion, Limits, Options, Resource, Spec, Stage, VulkanVersion};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// Each of the `lists` becomes a constant and a type, and each of the `unions` only a type.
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
    let main_outputs = ["essl", "essl300", "glsl"].into_iter().chain(versions);
    let es_specs = Spec::ALL.iter().filter(|spec| spec.newest_version().is_es());
    let words = json!({
        "lists": {
            "Spec": Value::from_iter(Spec::ALL.iter().map(|spec| spec.spelling())),
            "MainSpec": Value::from_iter(es_specs.map(|spec| spec.spelling())),
            "Stage": Value::from_iter(Stage::ALL.iter().map(|stage| stage.spelling())),
            "MainStage": Value::from_iter(Stage::OF_OPENGL.iter().map(|stage| stage.spelling())),
            "MainOutput": Value::from_iter(main_outputs.clone()),
            "Output": Value::from_iter(main_outputs.chain(["minified", "vulkan", "spirv", "spirv-opengl", "wgsl", "hlsl", "msl"])),
        },
        "unions": {
            "Extension": Value::from_iter(Extension::ALL.iter().map(|extension| extension.spelling())),
            "Resource": Value::from_iter(Resource::ALL.iter().map(|resource| resource.spelling())),
            "Limit": Value::from_iter(Limits::default().entries().map(|(name, ..)| name)),
            "RuleName": Value::from_iter(Code::with_levels().map(Code::id)),
            "TargetEnv": Value::from_iter(VulkanVersion::ALL.iter().map(|version| version.spelling())),
        },
        "files": Value::from_iter(chamfer::project::glsl_extensions()),
        "options": Value::from_iter(switches.chain(choices)),
    });
    words.to_string()
}
