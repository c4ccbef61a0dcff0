//! Versions, profiles and sets of them. The build script reads this file too, so it depends on nothing.

use std::fmt;

/// A version of GLSL ES or of desktop GLSL. It displays as `ESSL 3.00` or `GLSL 3.30`.
///
/// The two families have no common order; [`is_at_least`](Self::is_at_least) compares within one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Version {
    /// `#version 100`, or no directive.
    #[default]
    Es100,
    /// `#version 300 es`
    Es300,
    /// `#version 310 es`
    Es310,
    /// `#version 320 es`
    Es320,
    /// `#version 110`, or on the desktop no directive.
    Gl110,
    /// `#version 120`
    Gl120,
    /// `#version 130`
    Gl130,
    /// `#version 140`
    Gl140,
    /// `#version 150`
    Gl150,
    /// `#version 330`
    Gl330,
    /// `#version 400`
    Gl400,
    /// `#version 410`
    Gl410,
    /// `#version 420`
    Gl420,
    /// `#version 430`
    Gl430,
    /// `#version 440`
    Gl440,
    /// `#version 450`
    Gl450,
    /// `#version 460`
    Gl460,
}

impl Version {
    /// Every version: those of GLSL ES, oldest first, and then those of desktop GLSL.
    pub const ALL: &[Version] = {
        use Version::*;
        &[
            Es100, Es300, Es310, Es320, Gl110, Gl120, Gl130, Gl140, Gl150, Gl330, Gl400, Gl410, Gl420, Gl430, Gl440,
            Gl450, Gl460,
        ]
    };

    /// The versions of GLSL ES, oldest first.
    pub const ES: &[Version] = Self::ALL.split_at(Version::Gl110 as usize).0;

    /// The versions of desktop GLSL, oldest first.
    pub const DESKTOP: &[Version] = Self::ALL.split_at(Version::Gl110 as usize).1;

    /// The number in its `#version` directive.
    pub fn number(self) -> u32 {
        const NUMBERS: [u16; Version::ALL.len()] =
            [100, 300, 310, 320, 110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
        NUMBERS[self as usize].into()
    }

    /// The version with this number in its `#version` directive.
    pub fn from_number(number: u32) -> Option<Version> {
        Self::ALL.iter().copied().find(|version| version.number() == number)
    }

    /// Whether it is a version of GLSL ES.
    #[inline]
    pub fn is_es(self) -> bool {
        (self as u8) < Version::Gl110 as u8
    }

    /// Whether it is `other`, or a later version of the same family.
    #[inline]
    pub fn is_at_least(self, other: Version) -> bool {
        self.is_es() == other.is_es() && self as u8 >= other as u8
    }

    /// Whether Vulkan takes shaders of this version.
    pub fn suits_vulkan(self) -> bool {
        self.is_at_least(Version::Es310) || self.is_at_least(Version::Gl140)
    }

    /// What follows `#version` for it, such as `300 es`.
    pub fn directive_words(self) -> String {
        self.number().to_string() + if self.is_written_with_es() { " es" } else { "" }
    }

    pub(crate) fn is_written_with_es(self) -> bool {
        self.is_at_least(Version::Es300)
    }

    /// `ESSL` or `GLSL`.
    pub(crate) fn language(self) -> &'static str {
        if self.is_es() { "ESSL" } else { "GLSL" }
    }

    /// The versions of its family, oldest first.
    pub(crate) fn family(self) -> &'static [Version] {
        if self.is_es() { Self::ES } else { Self::DESKTOP }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}.{:02}", self.language(), self.number() / 100, self.number() % 100)
    }
}

/// Which of a version's features a shader has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// All of GLSL ES, and desktop GLSL from 1.40 on without what that version removed.
    #[default]
    Core,
    /// Desktop GLSL with the fixed-function pipeline's variables and functions.
    Compatibility,
    /// What GL_KHR_vulkan_glsl makes of the core profile, and of GLSL ES.
    Vulkan,
}

impl Profile {
    pub const ALL: &[Profile] = &[Profile::Core, Profile::Compatibility, Profile::Vulkan];
}

/// A version in a profile. It is one bit of [`Dialects`], so that asking what it has is one AND.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect(u64);

impl Dialect {
    #[inline]
    pub const fn new(version: Version, profile: Profile) -> Dialect {
        Dialect(1 << (profile as usize * Version::ALL.len() + version as usize))
    }

    pub fn version(self) -> Version {
        Version::ALL[self.0.trailing_zeros() as usize % Version::ALL.len()]
    }

    pub fn profile(self) -> Profile {
        Profile::ALL[self.0.trailing_zeros() as usize / Version::ALL.len()]
    }

    /// Whether it is of GLSL ES, which every dialect is in a build that reads no other.
    #[inline]
    pub fn is_es(self) -> bool {
        !cfg!(feature = "desktop-in") || self.version().is_es()
    }

    /// Whether it is of Vulkan GLSL, which none is in a build that does not read that.
    #[inline]
    pub fn is_for_vulkan(self) -> bool {
        cfg!(feature = "vulkan-in") && self.profile() == Profile::Vulkan
    }

    /// The same profile of each version of its family, oldest first.
    pub fn family(self) -> impl DoubleEndedIterator<Item = Dialect> + Clone {
        self.version().family().iter().map(move |&version| Dialect::new(version, self.profile()))
    }

    /// The dialects of its family, from itself on.
    pub fn and_later(self) -> impl Iterator<Item = Dialect> {
        self.family().skip_while(move |&other| other != self)
    }
}

/// A set of dialects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialects(pub u64);

impl Dialects {
    #[inline]
    pub fn has(self, dialect: Dialect) -> bool {
        self.0 & dialect.0 != 0
    }

    /// Whether it has the version in any profile.
    pub fn has_version(self, version: Version) -> bool {
        Profile::ALL.iter().any(|&profile| self.has(Dialect::new(version, profile)))
    }
}

impl FromIterator<Dialect> for Dialects {
    fn from_iter<I: IntoIterator<Item = Dialect>>(dialects: I) -> Dialects {
        Dialects(dialects.into_iter().fold(0, |bits, dialect| bits | dialect.0))
    }
}
