//! Everything that a caller chooses before a compile. Depends on `lang`.

mod choices;
mod name_hash;
mod options;
mod setting;
mod target;
mod vulkan;

pub use choices::{FragmentSync, PixelLocalStorage};
pub use name_hash::NameHash;
pub use options::{ChoiceInfo, OptionInfo, Options};
#[cfg(feature = "tools")]
pub use setting::extension_named;
pub use setting::{Setting, SettingError};
pub use target::{GlslVersion, Target, VulkanVersion};
pub use vulkan::{Slot, VulkanChoices};

use crate::lang::{Limits, Resources, Spec, Version};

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
    /// The version of Vulkan that Vulkan GLSL is checked against, where the target is no SPIR-V. `None` allows all.
    pub target_env: Option<VulkanVersion>,
    /// The version that [`Target::Essl`] writes for desktop or Vulkan GLSL. `None` is the lowest that holds the shader.
    pub target_essl: Option<Version>,
    /// What to check and rewrite beyond the language's own rules.
    pub options: Options,
    /// Bounds on the work that one shader can cause.
    pub limits: Limits,
    /// The sets, bindings and locations that SPIR-V is to have.
    pub vulkan: VulkanChoices,
    /// Mixed into the seed of the table of names, and changes no result. That seed is otherwise made of addresses, so
    /// give a random number where those are the same in each run, as in WebAssembly.
    pub hash_seed: u64,
}

impl Config {
    /// An ordinary GPU with every extension of `spec`, and safe ESSL as the target.
    pub fn new(spec: Spec) -> Config {
        let resources = Resources::ordinary(spec);
        Config {
            spec,
            resources,
            target: Target::Essl,
            target_env: None,
            target_essl: None,
            options: Options::default(),
            limits: Limits::default(),
            vulkan: VulkanChoices::default(),
            hash_seed: 0,
        }
    }

    /// What ANGLE starts with: the limits of `InitBuiltInResources`, no extension, and each of its options off. That
    /// is not safe for hostile shaders.
    pub fn angle_defaults(spec: Spec) -> Config {
        let mut config = Config { resources: Resources::angle_defaults(), ..Config::new(spec) };
        for option in Options::ALL.iter().filter(|option| option.angle_name.is_some()) {
            option.set(&mut config.options, false);
        }
        config.options.mark_fragment_outputs = true;
        config
    }

    pub(crate) fn chosen_vulkan(&self) -> Option<VulkanVersion> {
        match self.target {
            Target::Spirv(version) => Some(version),
            _ => self.target_env,
        }
    }

    /// Whether sources are read as `GL_ARB_gl_spirv` says.
    #[inline]
    pub(crate) fn follows_gl_spirv(&self) -> bool {
        cfg!(feature = "vulkan-in") && self.target == Target::OpenGlSpirv && self.spec != Spec::Vulkan
    }

    /// The version that ESSL output has, for a source of this one.
    pub(crate) fn essl_version(&self, source: Version) -> Version {
        let lifted = if self.target == Target::Essl300 && source == Version::Es100 { Version::Es300 } else { source };
        // Images came with ESSL 3.10, and the stages of a program must have one version.
        let needs_images = source == Version::Es300
            && self.options.pixel_local_storage.uses_images()
            && self.target != Target::Minified;
        if needs_images { Version::Es310 } else { lifted }
    }
}

impl From<Spec> for Config {
    fn from(spec: Spec) -> Config {
        Config::new(spec)
    }
}
