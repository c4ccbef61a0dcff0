//! Where something exists: in which dialects and stages, and through which extensions.

use super::set::set_of;
use super::{Dialect, Dialects, Extension, Extensions, Stage, Stages, Version};

#[derive(Debug)]
pub struct Gate {
    /// The dialects that have it without an extension.
    pub core: Dialects,
    /// The dialects outside which nothing brings it.
    pub possible: Dialects,
    /// Any one of these brings it.
    pub extensions: Extensions,
    pub stages: Stages,
}

/// A gate's place in the table of all gates, which keeps the rows of other tables small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateId(pub(super) u16);

include!(concat!(env!("OUT_DIR"), "/gates.rs"));
include!(concat!(env!("OUT_DIR"), "/features.rs"));

impl GateId {
    #[inline]
    pub fn get(self) -> &'static Gate {
        &GATES[self.0 as usize]
    }
}

impl Gate {
    /// Whether anything in this build opens it.
    pub fn is_built(&self) -> bool {
        self.possible != Dialects::default()
    }

    /// Whether it exists with no extension at all.
    #[inline]
    pub fn is_core(&self, dialect: Dialect, stage: Stage) -> bool {
        self.core.has(dialect) && self.stages.has(stage)
    }

    /// Whether it exists while `enabled` are on.
    #[inline]
    pub fn is_open(&self, dialect: Dialect, stage: Stage, enabled: Extensions) -> bool {
        self.is_core(dialect, stage) || self.fits(dialect, stage) && !(self.extensions & enabled).is_empty()
    }

    #[inline]
    pub fn fits(&self, dialect: Dialect, stage: Stage) -> bool {
        self.possible.has(dialect) && self.stages.has(stage)
    }

    /// The extensions that bring it in `dialect`.
    pub fn extensions_in(&self, dialect: Dialect) -> Extensions {
        if self.possible.has(dialect) { self.extensions & Extensions::extending(dialect) } else { Extensions::NONE }
    }

    /// Whether `dialect` has it, or can get it.
    pub fn exists_in(&self, dialect: Dialect) -> bool {
        self.core.has(dialect) || !self.extensions_in(dialect).is_empty()
    }

    /// The versions that have it without an extension, in the family and profile of `dialect`, oldest first.
    pub fn core_versions(&self, dialect: Dialect) -> impl DoubleEndedIterator<Item = Version> + Clone {
        dialect.family().filter(|&other| self.core.has(other)).map(Dialect::version)
    }
}

impl Feature {
    #[inline]
    pub fn gate(self) -> &'static Gate {
        FEATURE_GATES[self as usize].get()
    }

    /// Whether any dialect of this build can have it. Where the feature is a constant, the compiler drops the code that
    /// stands behind a `false`.
    #[inline(always)]
    pub fn is_built(self) -> bool {
        (self as usize) < BUILT_FEATURES
    }

    /// Whether `dialect` has it without an extension, in some stage.
    #[inline(always)]
    pub fn is_in(self, dialect: Dialect) -> bool {
        self.is_built() && self.gate().core.has(dialect)
    }

    /// Whether `dialect` has it, or can get it.
    #[inline(always)]
    pub fn exists_in(self, dialect: Dialect) -> bool {
        self.is_built() && self.gate().exists_in(dialect)
    }

    /// A noun phrase, such as "an array of arrays".
    pub fn description(self) -> &'static str {
        FEATURE_DESCRIPTIONS[self as usize]
    }
}

set_of! {
    /// A set of features.
    pub struct Features(Feature);
}
