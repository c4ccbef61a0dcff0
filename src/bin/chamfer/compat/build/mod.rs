//! What `glslangValidator` and `glslc` have in common: what their flags can ask for, and the way from files to modules.

mod environment;
mod input;
mod numbering;
mod output;

pub use environment::Environment;
pub use input::Input;
pub use numbering::{Class, Numbering, Shift};
pub use output::{hex_lines, make_rule, to_bytes};

use super::Outcome;
use chamfer::project::Define;
use chamfer::{
    Code, Compiler, Config, Diagnostic, Preprocessed, Setting, Shader, Spec, Stage, Version, declared_version,
};
use std::cell::Cell;
use std::path::PathBuf;

#[derive(Default)]
pub struct Build {
    pub defines: Vec<Define>,
    /// Lines that are read after the defines.
    pub preamble: String,
    pub include_paths: Vec<PathBuf>,
    /// Whether `#include` needs no `#extension`.
    pub includes_freely: bool,
    /// Whether a fragment shader may go without a default precision.
    pub is_relaxed: bool,
    /// The version of a shader that has no `#version`.
    pub default_version: Version,
    /// A `#version` line that replaces that of each shader.
    pub forced_version: Option<String>,
    /// Limits, by name.
    pub resources: Vec<(String, i32)>,
    pub environment: Environment,
    pub numbering: Numbering,
    /// What the modules call `main`.
    pub entry_point: Option<String>,
    pub debug_info: bool,
    pub strips_names: bool,
    pub inverts_y: bool,
    pub discard_terminates: bool,
    pub relaxation: Relaxation,
    /// Set once the files have turned out to be written for OpenGL.
    is_for_opengl: Cell<bool>,
}

/// Which shaders may go to SPIR-V though they are written for OpenGL, with loose uniforms or without locations.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Relaxation {
    #[default]
    None,
    Essl,
    All,
}

/// The SPIR-V of one stage.
pub struct Module {
    pub stage: Stage,
    pub words: Vec<u32>,
}

/// glslang finds these only when it links, so that a part of a shader can be checked by itself.
pub fn waits_for_link(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::InvalidMain && diagnostic.location.is_none() || diagnostic.code == Code::UndefinedFunction
}

impl Build {
    /// `NAME`, which gets no text, or `NAME=TEXT`.
    pub fn define(&mut self, definition: &str) -> Outcome<()> {
        let (head, body) = definition.split_once('=').unwrap_or((definition, ""));
        self.defines.push(Define::new(head, Some(body))?);
        Ok(())
    }

    /// Takes a version as the tools spell it: `450`, `450core` or `310es`.
    pub fn force_version(&mut self, word: &str) -> Outcome<()> {
        let (number, profile) = word.split_at(word.find(|it: char| !it.is_ascii_digit()).unwrap_or(word.len()));
        let version = number.parse().ok().and_then(Version::from_number);
        self.forced_version = Some(match (version, profile) {
            (Some(version), "" | "es") if version.is_es() || profile.is_empty() => {
                format!("#version {}", version.directive_words())
            }
            (Some(version), "core" | "compatibility") if !version.is_es() => format!("#version {number} {profile}"),
            _ => return Err(format!("`{word}` is no version of GLSL")),
        });
        Ok(())
    }

    fn config(&self, spec: Spec) -> Outcome<Config> {
        let mut config = Config::new(spec);
        let options = &mut config.options;
        (options.keep_names, options.debug_info, options.strip_names) = (true, self.debug_info, self.strips_names);
        // A shader for glslang is written for Vulkan's conventions already.
        (options.remap_depth, options.keep_orientation) = (false, true);
        (options.keep_bindings, options.std430_buffers, options.guard_arithmetic) = (true, true, false);
        (options.assign_bindings, options.assign_locations) =
            (self.numbering.maps_bindings, self.numbering.maps_locations);
        config.vulkan.entry_point.clone_from(&self.entry_point);
        self.environment.apply(&mut config);
        config.options.discard_demotes &= !self.discard_terminates;
        for (name, value) in &self.resources {
            config.set(Setting::Resource(name, *value)).map_err(|error| error.to_string())?;
        }
        Ok(config)
    }

    fn spec_of(&self, input: &Input) -> Spec {
        match self.version_of(input) {
            version if self.environment.is_vulkan() && !self.is_for_opengl.get() && Spec::Vulkan.takes(version) => {
                Spec::Vulkan
            }
            version if version.is_es() => Spec::Gles32,
            _ => Spec::Gl,
        }
    }

    fn version_of(&self, input: &Input) -> Version {
        declared_version(&input.text).unwrap_or(self.unstated_version())
    }

    /// The version of a shader that has no `#version`.
    fn unstated_version(&self) -> Version {
        self.forced_version.as_deref().and_then(declared_version).unwrap_or(self.default_version)
    }

    pub fn preprocess(&self, compiler: &mut Compiler, input: &Input) -> Outcome<Preprocessed> {
        *compiler.config_mut() = self.config(self.spec_of(input))?;
        Ok(input.with_surroundings(self, |text, around| compiler.preprocess_in(input.stage, text, around)))
    }

    /// As OpenGL would preprocess it, to which `#pragma shader_stage` is unknown, so that each draws a warning.
    pub fn preprocess_as_opengl(&self, compiler: &mut Compiler, input: &Input) -> Outcome<Preprocessed> {
        let was_for_opengl = self.is_for_opengl.replace(true);
        let preprocessed = self.preprocess(compiler, input);
        self.is_for_opengl.set(was_for_opengl);
        preprocessed
    }

    pub fn check(&self, compiler: &mut Compiler, input: &Input) -> Outcome<Shader> {
        *compiler.config_mut() = self.config(self.spec_of(input))?;
        Ok(input.with_surroundings(self, |text, around| compiler.check_in(input.stage, text, around)))
    }

    /// Checks the files of one program: as Vulkan GLSL, unless they may be OpenGL's and have fewer errors as that.
    pub fn check_program(&self, compiler: &mut Compiler, inputs: &[Input]) -> Outcome<Vec<Shader>> {
        let mut check_all = || inputs.iter().map(|input| self.check(compiler, input)).collect::<Outcome<Vec<_>>>();
        let errors =
            |shaders: &[Shader]| shaders.iter().flat_map(Shader::diagnostics).filter(|it| it.is_error()).count();
        let may_relax = |input: &Input| match self.relaxation {
            Relaxation::None => false,
            Relaxation::Essl => self.version_of(input).is_es(),
            Relaxation::All => true,
        };
        let strict = check_all()?;
        if errors(&strict) == 0 || !self.environment.is_vulkan() || !inputs.iter().all(may_relax) {
            return Ok(strict);
        }
        self.is_for_opengl.set(true);
        let relaxed = check_all()?;
        self.is_for_opengl.set(errors(&relaxed) < errors(&strict));
        Ok(if self.is_for_opengl.get() { relaxed } else { strict })
    }

    /// One shader for each stage of a desktop program that has several files.
    fn join_stages(&self, compiler: &mut Compiler, inputs: &[Input]) -> Outcome<Vec<Shader>> {
        let mut joined = Vec::new();
        for &stage in Stage::ALL {
            let of_stage: Vec<&Input> = inputs.iter().filter(|input| input.stage == stage).collect();
            if of_stage.len() > 1 {
                let units = of_stage.iter().map(|input| self.preprocess(compiler, input));
                let units = units.collect::<Outcome<Vec<_>>>()?;
                joined.push(compiler.check_together(stage, &Vec::from_iter(units.iter().map(Preprocessed::text))));
            }
        }
        Ok(joined)
    }

    /// Links the `shaders` that were made of `inputs`, and makes the modules if they are wanted.
    /// The diagnostics are those of the link; with an error among them, there is no module.
    pub fn link(
        &self,
        compiler: &mut Compiler,
        inputs: &[Input],
        shaders: &[Shader],
    ) -> Outcome<(Vec<Diagnostic>, Vec<Module>)> {
        let joined = self.join_stages(compiler, inputs)?;
        let single = shaders.iter().filter(|shader| joined.iter().all(|other| other.stage() != shader.stage()));
        let mut shaders: Vec<&Shader> = single.chain(&joined).collect();
        let waiting: Vec<_> =
            shaders.iter().flat_map(|it| it.diagnostics()).filter(|it| it.is_error()).cloned().collect();
        if !waiting.is_empty() {
            return Ok((waiting, Vec::new()));
        }
        shaders.sort_by_key(|shader| shader.stage());
        let program = compiler.link_separable(&shaders);
        let (mut diagnostics, mut modules) = (program.diagnostics().to_vec(), Vec::new());
        if !self.environment.wants_spirv() || !program.is_valid() {
            return Ok((diagnostics, modules));
        }
        // glslang numbers each stage by itself. Where none of its numbers are asked for, the stages get ones that agree.
        let is_apart = self.numbering.is_wanted() || self.inverts_y;
        for group in shaders.chunks(if is_apart { 1 } else { shaders.len() }) {
            if is_apart {
                self.numbering.choose(compiler, group[0])?;
                compiler.config_mut().options.flip_y = self.inverts_y && group[0].stage() == Stage::Vertex;
            }
            let part = is_apart.then(|| compiler.link_separable(group));
            let translations = match compiler.translate_program(part.as_ref().unwrap_or(&program)) {
                Ok(translations) => translations,
                Err(error) => return Ok((error.diagnostics().to_vec(), Vec::new())),
            };
            for translation in translations {
                diagnostics.extend_from_slice(translation.warnings());
                let words = translation.spirv().unwrap_or_default().to_vec();
                modules.push(Module { stage: translation.stage(), words });
            }
        }
        Ok((diagnostics, modules))
    }
}
