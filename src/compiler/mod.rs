//! The handle: it owns the buffers, and runs the stages in order. It may depend on every stage, and none on it.

#[cfg(feature = "tools")]
mod annotate;
#[cfg(feature = "foreign")]
mod foreign;
mod front;
mod library;
mod link;
#[cfg(feature = "tools")]
mod lint;
mod names;
#[cfg(feature = "shape")]
mod pipeline;
#[cfg(feature = "spirv-in")]
mod read;
mod translate;
#[cfg(feature = "desktop-in")]
mod units;
#[cfg(feature = "spirv")]
mod vulkan;

pub use front::Preprocessed;

use crate::arena::Reuse;
use crate::check::{self, Parsed, Unit};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics};
use crate::lang::Stage;
use crate::preprocess::{self, Surroundings};
use crate::shader::{Shader, ShaderStorage};
use crate::syntax::Parser;
use std::fmt;
use translate::BackBuffers;

/// Storage is kept for as many shaders as a program can have.
const MOST_SPARE_SHADERS: usize = Stage::ALL.len();

/// Checks, links and translates shaders.
///
/// Build one for each thread and keep it: it reuses its memory, and a compile leaves no other trace in it.
///
/// ```
/// use chamfer::{Compiler, Spec, Stage};
///
/// let mut compiler = Compiler::new(Spec::WebGl2);
/// let shader = compiler.check(Stage::Fragment, "#version 300 es\nvoid main() { flaot x; }");
/// let diagnostic = &shader.diagnostics()[0];
/// assert_eq!(diagnostic.message, "undeclared type `flaot`");
/// assert_eq!(diagnostic.help.as_deref(), Some("did you mean `float`?"));
/// compiler.recycle(shader);
/// ```
pub struct Compiler {
    config: Config,
    front: FrontBuffers,
    back: BackBuffers,
    #[expect(clippy::vec_box, reason = "a shader takes its storage by moving one pointer")]
    spare: Vec<Box<ShaderStorage>>,
}

#[derive(Default)]
struct FrontBuffers {
    preprocessor: preprocess::Buffers,
    parser: Parser,
    checker: check::Buffers,
    #[cfg(feature = "tools")]
    linter: crate::lint::Buffers,
    #[cfg(feature = "spirv-in")]
    reader: Option<Box<crate::read::Buffers>>,
}

impl Compiler {
    /// A compiler for a [`Config`], or for a [`Spec`](crate::Spec) with the defaults of [`Config::new`].
    pub fn new(config: impl Into<Config>) -> Compiler {
        Compiler {
            config: config.into(),
            front: FrontBuffers::default(),
            back: BackBuffers::default(),
            spare: Vec::new(),
        }
    }

    /// What it checks against and translates to.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Changes what later calls check against and translate to.
    pub fn config_mut(&mut self) -> &mut Config {
        &mut self.config
    }

    /// Checks one shader. The result says whether it is valid, and can then be linked, reflected and translated.
    pub fn check(&mut self, stage: Stage, source: &str) -> Shader {
        self.check_strings(stage, &[source])
    }

    /// Checks a shader that comes in several strings, as `glShaderSource` takes it.
    pub fn check_strings(&mut self, stage: Stage, strings: &[&str]) -> Shader {
        self.run_front(stage, strings, None)
    }

    /// Checks a shader with preludes and includes. See [`Surroundings`] for an example.
    pub fn check_in(&mut self, stage: Stage, source: &str, surroundings: &Surroundings) -> Shader {
        self.run_front(stage, &[source], Some(surroundings))
    }

    fn run_front(&mut self, stage: Stage, strings: &[&str], surroundings: Option<&Surroundings>) -> Shader {
        let shader = self.run_checker(stage, strings, surroundings);
        self.release_if_large(&shader);
        shader
    }

    /// The tree stays in the parser.
    fn run_checker(&mut self, stage: Stage, strings: &[&str], surroundings: Option<&Surroundings>) -> Shader {
        let mut shader = self.run_preprocessor(stage, strings, surroundings);
        if self.is_large(&shader) {
            self.front.preprocessor = preprocess::Buffers::default();
        }
        let (ShaderStorage { source, directives, module, for_link }, diagnostics) =
            (&mut *shader.storage, &mut shader.diagnostics);
        let FrontBuffers { parser, checker, .. } = &mut self.front;
        parser.parse(source, directives, diagnostics);
        let parsed = Parsed { source, directives, tree: parser.tree(), unit: Unit::ONLY };
        check::check(parsed, &self.config, checker, module, diagnostics, for_link);
        diagnostics.sort();
        crate::link::check_alone(&mut shader, &self.config);
        shader
    }

    /// Gives a shader's storage back, so that a later compile need not allocate. Dropping a shader is fine too.
    pub fn recycle(&mut self, shader: Shader) {
        if !self.is_large(&shader) && self.spare.len() < MOST_SPARE_SHADERS {
            self.spare.push(shader.storage);
        }
    }

    /// A shader with only its text, tokens and names.
    fn run_preprocessor(&mut self, stage: Stage, strings: &[&str], surroundings: Option<&Surroundings>) -> Shader {
        let mut storage = self.spare.pop().unwrap_or_default();
        let mut diagnostics = Diagnostics::new(self.config.limits.diagnostics);
        let ShaderStorage { source, directives, module, for_link } = &mut *storage;
        *for_link = Diagnostics::new(self.config.limits.diagnostics);
        source.reset();
        module.reset();
        source.map.stage = stage;
        let output = preprocess::Output { source, names: &mut module.names, directives, diagnostics: &mut diagnostics };
        preprocess::preprocess(strings, surroundings, &self.config, &mut self.front.preprocessor, output);
        (module.stage, module.version, module.profile) = (stage, directives.version, directives.profile);
        Shader { storage, diagnostics }
    }

    /// A short text can grow large through its macros, and one that was refused may have done so unseen.
    fn is_large(&self, shader: &Shader) -> bool {
        let (source, limit) = (shader.source(), self.config.limits.reused_source_bytes as usize);
        let scalars = shader.module().constants.len();
        source.map.buffer().len().max(source.tokens.len() * 4).max(scalars) > limit
            || !shader.is_valid()
                && shader.diagnostics().iter().any(|diagnostic| diagnostic.code == Code::LimitExceeded)
    }

    fn release_if_large(&mut self, shader: &Shader) {
        if self.is_large(shader) {
            self.front = FrontBuffers::default();
        }
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Compiler").field("config", &self.config).finish_non_exhaustive()
    }
}
