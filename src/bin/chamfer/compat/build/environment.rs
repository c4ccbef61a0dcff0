//! The API and the version of SPIR-V that modules are for.

use crate::compat::Outcome;
use chamfer::{Config, Target, VulkanVersion};

#[derive(Default)]
pub struct Environment {
    /// Set if SPIR-V is to be written.
    target: Option<Target>,
    /// The `x` of SPIR-V 1.x, if that is not the newest which the API takes.
    spirv_minor: Option<u8>,
}

impl Environment {
    pub fn wants_spirv(&self) -> bool {
        self.target.is_some()
    }

    pub fn is_vulkan(&self) -> bool {
        self.target.is_some_and(Target::is_for_vulkan)
    }

    /// Asks for SPIR-V, by default for Vulkan 1.0.
    pub fn want_spirv(&mut self) {
        self.target.get_or_insert(Target::Spirv(VulkanVersion::V1_0));
    }

    /// Takes a word such as `vulkan1.2`, `opengl`, `spirv1.3` or `spv1.3`.
    pub fn choose(&mut self, word: &str) -> Outcome<()> {
        let minor = word.strip_prefix("spirv1.").or(word.strip_prefix("spv1.")).and_then(|minor| minor.parse().ok());
        match (word, VulkanVersion::from_spelling(word), minor) {
            (_, Some(version), _) => self.target = Some(Target::Spirv(version)),
            (_, _, Some(minor @ 0..=6)) => self.spirv_minor = Some(minor),
            ("vulkan" | "vulkan100", ..) if self.is_vulkan() => {}
            ("vulkan" | "vulkan100", ..) => self.target = Some(Target::Spirv(VulkanVersion::V1_0)),
            ("opengl" | "opengl100" | "opengl4.5", ..) => self.target = Some(Target::OpenGlSpirv),
            _ => return Err(format!("`{word}` is no version of Vulkan, OpenGL or SPIR-V")),
        }
        Ok(())
    }

    pub fn apply(&self, config: &mut Config) {
        let Some(target) = self.target else { return };
        (config.target, config.vulkan.spirv_minor) = (target, self.spirv_minor);
        // From SPIR-V 1.6 on, glslang's `discard` demotes.
        let is_new = matches!(target, Target::Spirv(vulkan) if vulkan >= VulkanVersion::V1_3);
        config.options.discard_demotes = self.spirv_minor.map_or(is_new, |minor| minor >= 6);
    }
}
