//! Where something exists: in which versions and stages, and through which extensions.

use super::{Extension, Extensions, Stage, Stages, Version};

#[derive(Debug)]
pub struct Gate {
    /// The first version that has it without an extension.
    pub core: Option<Version>,
    /// The versions outside which nothing brings it.
    pub from: Version,
    pub until: Version,
    /// Any one of these brings it.
    pub extensions: Extensions,
    pub stages: Stages,
}

/// A gate's place in the table of all gates, which keeps the rows of other tables small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateId(pub(super) u8);

include!(concat!(env!("OUT_DIR"), "/gates.rs"));
include!(concat!(env!("OUT_DIR"), "/features.rs"));

impl GateId {
    #[inline]
    pub fn get(self) -> &'static Gate {
        &GATES[self.0 as usize]
    }
}

impl Gate {
    /// Whether it exists with no extension at all.
    #[inline]
    pub fn is_core(&self, version: Version, stage: Stage) -> bool {
        self.core.is_some_and(|core| core <= version) && self.fits(version, stage)
    }

    /// Whether it exists while `enabled` are on.
    #[inline]
    pub fn is_open(&self, version: Version, stage: Stage, enabled: Extensions) -> bool {
        self.is_core(version, stage) || self.fits(version, stage) && !(self.extensions & enabled).is_empty()
    }

    #[inline]
    pub fn fits(&self, version: Version, stage: Stage) -> bool {
        (self.from..=self.until).contains(&version) && self.stages.has(stage)
    }
}

impl Feature {
    pub fn gate(self) -> &'static Gate {
        FEATURES[self as usize].0.get()
    }

    /// A noun phrase, such as "an array of arrays".
    pub fn description(self) -> &'static str {
        FEATURES[self as usize].1
    }
}

/// A set of features.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features(u64);

const _: () = assert!(Feature::ALL.len() <= u64::BITS as usize);

impl Features {
    pub fn insert(&mut self, feature: Feature) {
        self.0 |= 1 << feature as u32;
    }

    pub fn contains(self, feature: Feature) -> bool {
        self.0 & 1 << feature as u32 != 0
    }
}
