//! Reflection and links.

use super::{Handle, keep};
use crate::report::{Report, json};
use chamfer::reflect::RegisterMap;
use chamfer::{Program, Shader, Stage};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Linked<'a> {
    report: Report<'a>,
    program: &'a Program<'a>,
    varyings: Vec<Varyings>,
    translated: Option<Report<'a>>,
}

#[derive(Serialize)]
struct Varyings {
    stage: Stage,
    packing: RegisterMap,
}

#[wasm_bindgen]
impl Handle {
    /// The reflection of the first shader.
    pub fn reflect(&self) -> Result<String, JsError> {
        Ok(json(&self.compiler.reflect(&self.shaders[0].shader)?))
    }

    /// Links all the shaders, and on request translates them if they link.
    pub fn link(&mut self, translates: bool) -> String {
        let shaders: Vec<&Shader> = self.shaders.iter().map(|named| &named.shader).collect();
        let program = self.compiler.link(&shaders);
        let translated = (translates && program.is_valid())
            .then(|| keep(self.compiler.translate_program(&program), &mut self.translations));
        let varyings = (program.shaders().iter().map(|shader| shader.stage()))
            .filter_map(|stage| Some(Varyings { stage, packing: program.varying_packing(stage)? }));
        json(&Linked {
            report: Report::new(program.diagnostics(), &self.shaders),
            program: &program,
            varyings: varyings.collect(),
            translated: translated.as_ref().map(|diagnostics| Report::new(diagnostics, &self.shaders)),
        })
    }
}
