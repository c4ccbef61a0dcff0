//! Everything that a caller chooses before a compile. Depends on `lang`.

mod name_hash;
mod options;
mod target;

pub use name_hash::NameHash;
pub use options::{OptionInfo, Options};
pub use target::{GlslVersion, Target, VulkanVersion};

use crate::lang::{Limits, Resources, Spec};

/// What a [`Compiler`](crate::Compiler) checks against and translates to.
///
/// ```
/// use chamfer::{Compiler, Config, Resources, Spec};
///
/// let mut config = Config::new(Spec::WebGl2);
/// config.resources = Resources::minimum(Spec::WebGl2);
/// config.options.keep_names = true;
/// let compiler = Compiler::new(config);
/// assert!(compiler.config().resources.extensions.is_empty());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The API that the shaders are written for.
    pub spec: Spec,
    /// The limits and extensions of the context.
    pub resources: Resources,
    /// The language to translate to.
    pub target: Target,
    /// What to check and rewrite beyond the language's own rules.
    pub options: Options,
    /// Bounds on the work that one shader can cause.
    pub limits: Limits,
}

impl Config {
    /// An ordinary GPU with every extension of `spec`, and safe ESSL as the target.
    pub fn new(spec: Spec) -> Config {
        let resources = Resources::ordinary(spec);
        Config { spec, resources, target: Target::Essl, options: Options::default(), limits: Limits::default() }
    }
}

impl From<Spec> for Config {
    fn from(spec: Spec) -> Config {
        Config::new(spec)
    }
}
