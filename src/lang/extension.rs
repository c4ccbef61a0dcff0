//! Extensions, from `builtins/extensions.txt`, and sets of them.

use super::{Name, Spec, Version, words};
use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, RangeInclusive, Sub};

struct Facts {
    first: Version,
    last: Version,
    webgl1: bool,
    webgl2: bool,
    implies: Extensions,
}

include!(concat!(env!("OUT_DIR"), "/extensions.rs"));

impl Extension {
    /// The name in `#extension`, such as `GL_EXT_frag_depth`.
    pub fn spelling(self) -> &'static str {
        self.name().fixed_spelling()
    }

    /// The extension with this name in `#extension`.
    pub fn from_spelling(spelling: &str) -> Option<Extension> {
        Self::ALL.iter().copied().find(|extension| extension.spelling() == spelling)
    }

    /// The language versions that it extends.
    pub fn versions(self) -> RangeInclusive<Version> {
        FACTS[self as usize].first..=FACTS[self as usize].last
    }

    /// The extensions that are offered and enabled along with it.
    pub fn implies(self) -> Extensions {
        FACTS[self as usize].implies
    }

    /// What it adds, in a few words of Markdown.
    pub fn summary(self) -> &'static str {
        SUMMARIES[self as usize]
    }

    /// Whether a context of this spec can offer it.
    pub fn exists_in(self, spec: Spec) -> bool {
        let facts = &FACTS[self as usize];
        match spec {
            Spec::WebGl => facts.webgl1,
            Spec::WebGl2 => facts.webgl2,
            _ => facts.first <= spec.newest_version(),
        }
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

/// A set of extensions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Extensions(u128);

const _: () = assert!(Extension::ALL.len() <= u128::BITS as usize);

impl Extensions {
    /// The empty set.
    pub const NONE: Extensions = Extensions(0);

    /// The set of just these.
    pub const fn of(extensions: &[Extension]) -> Extensions {
        match extensions {
            [] => Self::NONE,
            [first, rest @ ..] => Extensions(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// Every extension that a context of this spec can offer.
    pub fn all_in(spec: Spec) -> Extensions {
        Extension::ALL.iter().copied().filter(|extension| extension.exists_in(spec)).collect()
    }

    /// Whether `extension` is in the set.
    pub fn contains(self, extension: Extension) -> bool {
        !(self & extension.into()).is_empty()
    }

    /// Whether the set is empty.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, in alphabetical order.
    pub fn iter(self) -> impl Iterator<Item = Extension> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let next = Extension::ALL.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(*next)
        })
    }

    /// The set with everything that its members imply.
    pub(crate) fn with_implied(self) -> Extensions {
        let grown = self.iter().fold(self, |set, extension| set | extension.implies());
        if grown == self { self } else { grown.with_implied() }
    }
}

impl From<Extension> for Extensions {
    fn from(extension: Extension) -> Extensions {
        Extensions(1 << extension as u32)
    }
}

impl FromIterator<Extension> for Extensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Extensions {
        extensions.into_iter().fold(Self::NONE, |set, extension| set | extension.into())
    }
}

impl BitOr for Extensions {
    type Output = Extensions;
    fn bitor(self, other: Extensions) -> Extensions {
        Extensions(self.0 | other.0)
    }
}

impl BitOrAssign for Extensions {
    fn bitor_assign(&mut self, other: Extensions) {
        self.0 |= other.0;
    }
}

impl BitAnd for Extensions {
    type Output = Extensions;
    fn bitand(self, other: Extensions) -> Extensions {
        Extensions(self.0 & other.0)
    }
}

impl Sub for Extensions {
    type Output = Extensions;
    fn sub(self, other: Extensions) -> Extensions {
        Extensions(self.0 & !other.0)
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
