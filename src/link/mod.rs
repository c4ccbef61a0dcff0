//! The rules across the stages of a program, and the lists of what a linked program offers.
//!
//! Under the WebGL specs the verdict is Chromium's; under the others it is that of OpenGL ES 3.2 §7 and ESSL 3.20 §9,
//! of OpenGL 4.6 §7, or of Vulkan.
//!
//! Depends on `reflect`, `naming`, `shader`, `ir`, `diagnostic`, `source`, `config`, `lang` and `sort`.

mod active;
mod alone;
mod builtins;
mod compare;
mod counted;
mod limits;
mod locations;
mod mismatch;
mod program;
#[cfg(feature = "serde")]
mod serialize;
mod stages;
mod uniforms;
mod varying_limits;
mod varyings;
mod vulkan;

pub use active::ActiveBlock;
pub(crate) use alone::check_alone;
#[cfg(feature = "shape")]
pub(crate) use program::Connection;
pub use program::Program;

use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics, Place, Report};
use crate::lang::Feature;
use crate::naming::Naming;
use crate::reflect::{Block, Outlined, Reflection, Variable};
use crate::shader::Shader;
use crate::sort::sort_by_rank;

/// Whether a program must be a whole pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Whole,
    Separable,
}

pub fn link<'a>(shaders: &[&'a Shader], scope: Scope, config: &Config) -> Program<'a> {
    let mut shaders = shaders.to_vec();
    sort_by_rank(&mut shaders, |shader| (shader.stage().position_in_pipeline(), 0));
    let mut diagnostics = Diagnostics::new(config.limits.diagnostics);
    stages::check(&shaders, scope, &mut diagnostics);
    let (mut stages, mut connections) = (Vec::new(), Vec::new());
    if !diagnostics.has_errors() {
        let naming = Naming::new(config, shaders.iter().map(|shader| shader.module()));
        stages.extend(shaders.iter().map(|shader| Reflection::new(shader, config, naming.clone())));
        let mut linker =
            Linker { config, stages: &stages, diagnostics: &mut diagnostics, compared: Default::default() };
        connections = linker.connect_varyings();
        linker.match_builtins();
        linker.match_uniforms();
        linker.check_locations();
        linker.check_limits();
        if linker.has(Feature::CountedTotals) {
            linker.check_varying_limits(&connections);
        }
    }
    // The lists read no option, so the options' maps and functions are not copied.
    let (options, vulkan) = Default::default();
    let config = Config { resources: config.resources.clone(), options, vulkan, ..*config };
    Program { shaders, stages, config, diagnostics, connections }
}

/// Stage by stage, so a uniform that several declare comes several times.
fn uniforms_of<'a>(stages: &'a [Reflection]) -> impl Iterator<Item = Variable<'a>> {
    Outlined(stages.iter().flat_map(|stage| stage.uniforms()))
}

/// The same for uniform and storage blocks.
fn blocks_of<'a>(stages: &'a [Reflection]) -> impl Iterator<Item = Block<'a>> {
    Outlined(stages.iter().flat_map(|stage| stage.all_blocks()))
}

/// The state of one link, of valid shaders.
struct Linker<'a, 'd> {
    config: &'a Config,
    /// In the order of the pipeline.
    stages: &'a [Reflection<'a>],
    diagnostics: &'d mut Diagnostics,
    compared: compare::ComparedStructs<'a>,
}

impl<'a> Linker<'a, '_> {
    fn is_webgl(&self) -> bool {
        self.config.spec.is_webgl()
    }

    /// Whether the rule holds for every stage.
    #[inline(always)]
    fn has(&self, rule: Feature) -> bool {
        rule.is_built() && self.stages.iter().all(|stage| rule.is_in(stage.module.dialect()))
    }

    /// Each stage with the one that it feeds.
    fn neighbours(&self) -> impl Iterator<Item = (&'a Reflection<'a>, &'a Reflection<'a>)> + use<'a> {
        self.stages.iter().zip(&self.stages[1..])
    }

    /// The uniforms of all stages, but for built-in ones.
    fn uniforms(&self) -> impl Iterator<Item = Variable<'a>> + use<'a> {
        Outlined(uniforms_of(self.stages).filter(|uniform| !uniform.is_builtin()))
    }

    /// Reports at a variable's declaration.
    #[cold]
    #[inline(never)]
    fn report(&mut self, code: Code, at: Variable<'a>, message: String) -> Report<'_> {
        self.diagnostics.report(at.reflection.shader.source(), code, at.span, message)
    }

    /// Reports at a variable's declaration, and points at another, which may be in another stage.
    #[cold]
    #[inline(never)]
    fn report_pair(
        &mut self,
        code: Code,
        at: Variable<'a>,
        message: String,
        other: Variable,
        label: String,
    ) -> Report<'_> {
        self.report(code, at, message).label_in(other.reflection.shader.source(), other.span.into(), label)
    }

    /// Reports what no one declaration is to blame for.
    #[cold]
    #[inline(never)]
    fn report_whole(&mut self, code: Code, message: String) -> Report<'_> {
        self.diagnostics.report(self.stages[0].shader.source(), code, Place::Nowhere, message)
    }
}
