//! What the small module leaves out: reflection, links, lints and SPIR-V.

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

    /// A report of the first shader, or of all as a program, with the linter's findings.
    pub fn lint(&mut self, links: bool) -> String {
        let shaders: Vec<&Shader> = self.shaders.iter().map(|named| &named.shader).collect();
        let diagnostics = match links.then(|| self.compiler.link(&shaders)) {
            Some(program) => self.compiler.lint_program(&program, &self.settings.lints),
            None => self.compiler.lint(shaders[0], &self.settings.lints),
        };
        json(&Report::new(&diagnostics, &self.shaders))
    }

    /// The translation of the shader that was added at `position`, if it is SPIR-V.
    pub fn words(&self, position: usize) -> Option<Vec<u32>> {
        self.translation(position)?.spirv().map(<[u32]>::to_vec)
    }
}
