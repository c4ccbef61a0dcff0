//! Extensions, from `builtins/extensions.txt`, and sets of them.

use super::set::set_of;
use super::{Dialect, Name, Profile, Spec, Version, words};
use std::fmt;

include!(concat!(env!("OUT_DIR"), "/extensions.rs"));

impl Extension {
    /// The name in `#extension`, such as `GL_EXT_frag_depth`.
    pub fn spelling(self) -> &'static str {
        self.name().fixed_spelling()
    }

    /// The extension with this name in `#extension`.
    pub fn from_spelling(spelling: &str) -> Option<Extension> {
        Self::ALL.iter().copied().find(|extension| extension.name().fixed_bytes() == spelling.as_bytes())
    }

    /// Whether shaders of this version can have it, outside Vulkan.
    pub fn extends(self, version: Version) -> bool {
        Extensions::of_version(version).contains(self)
    }

    /// The extensions that are offered and enabled along with it.
    pub fn implies(self) -> Extensions {
        IMPLIED[self as usize]
    }

    /// What it adds, in a few words of Markdown.
    pub fn summary(self) -> &'static str {
        SUMMARIES[self as usize]
    }

    /// Whether a context of this spec can offer it.
    pub fn exists_in(self, spec: Spec) -> bool {
        Extensions::all_in(spec).contains(self)
    }

    pub(crate) fn name(self) -> Name {
        Name::in_group(Name::EXTENSIONS, self as usize)
    }

    pub(crate) fn named(name: Name) -> Option<Extension> {
        name.position_in(Name::EXTENSIONS).map(|position| Self::ALL[position])
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.spelling())
    }
}

words! {
    /// What an `#extension` directive asks for.
    pub enum Behavior {
        Require = "require",
        Enable = "enable",
        Warn = "warn",
        Disable = "disable",
    }
}

set_of! {
    /// A set of extensions.
    pub struct Extensions(Extension);
}

impl Extensions {
    /// Every extension that a context of this spec can offer.
    pub fn all_in(spec: Spec) -> Extensions {
        let for_vulkan = |version| Extensions::extending(Dialect::new(version, Profile::Vulkan));
        match spec {
            Spec::WebGl => IN_WEBGL1,
            Spec::WebGl2 => IN_WEBGL2,
            Spec::Vulkan => for_vulkan(Version::Es310) | for_vulkan(Version::Gl460),
            _ => {
                let versions = Version::ALL.iter().filter(|&&version| spec.takes(version));
                versions.fold(Extensions::NONE, |all, &version| all | Extensions::of_version(version))
            }
        }
    }

    fn of_version(version: Version) -> Extensions {
        let in_profile = |profile| Extensions::extending(Dialect::new(version, profile));
        in_profile(Profile::Core) | in_profile(Profile::Compatibility)
    }

    /// The extensions of a dialect.
    pub(crate) fn extending(dialect: Dialect) -> Extensions {
        BY_DIALECT[dialect.profile() as usize][dialect.version() as usize]
    }

    /// The set with everything that its members imply.
    pub(crate) fn with_implied(self) -> Extensions {
        let grown = (self & IMPLYING).iter().fold(self, |set, extension| set | extension.implies());
        if grown == self { self } else { grown.with_implied() }
    }
}
