//! What a caller chooses: the level of each rule, and the device whose limits count.

use crate::diagnostic::Rule;
use crate::lang::words;

words! {
    /// What becomes of a rule's findings: nothing, a warning, or an error. Even an error leaves the shader valid.
    pub enum Level {
        Allow = "allow",
        Warn = "warn",
        Deny = "deny",
    }
}

words! {
    /// The device that the rule `over-limit` holds a shader against.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Device {
        /// has what OpenGL ES 3.0 guarantees, or more if the spec does.
        #[default]
        Phone = "phone",
        /// has only what the spec guarantees, which for WebGL 1 is 16 vectors of fragment uniforms.
        Minimum = "minimum",
    }
}

/// The choices for [`Compiler::lint`](crate::Compiler::lint). By default each rule has its own default level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The device that the rule `over-limit` holds a shader against.
    pub device: Device,
    levels: Vec<(Rule, Level)>,
}

impl Settings {
    /// Chooses the level of a rule.
    pub fn set(&mut self, rule: Rule, level: Level) {
        self.levels.retain(|(other, _)| *other != rule);
        self.levels.push((rule, level));
    }

    /// The level that was chosen for a rule, if one was.
    pub fn chosen(&self, rule: Rule) -> Option<Level> {
        self.levels.iter().find(|(other, _)| other.name() == rule.name()).map(|(_, level)| *level)
    }
}
