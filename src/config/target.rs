//! The languages that a shader can be translated to.

use crate::lang::words;

/// The language to translate to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// ESSL of the source's own version.
    Essl,
}

words! {
    /// The Vulkan version whose SPIR-V version and rules a module follows.
    #[non_exhaustive]
    pub enum VulkanVersion {
        V1_0 = "vulkan1.0",
        V1_1 = "vulkan1.1",
        V1_2 = "vulkan1.2",
        V1_3 = "vulkan1.3",
    }
}

impl Target {
    /// The target that `--to` and the batch protocol call `spelling`.
    pub fn from_spelling(spelling: &str) -> Option<Target> {
        match spelling {
            "essl" => Some(Target::Essl),
            _ => None,
        }
    }
}
