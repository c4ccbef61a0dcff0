//! The languages that a shader can be translated to.

use crate::lang::words;

/// The language to translate to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// ESSL of the source's own version.
    Essl,
    /// ESSL 3.00, to which ESSL 1.00 is lifted.
    Essl300,
    /// The lowest version of desktop GLSL that holds the shader, the compatibility profile included.
    Glsl,
    /// This version of desktop GLSL, in its core profile.
    GlslCore(GlslVersion),
    /// The source's own language and version, as short as it can be. It needs the feature `tools`, keeps the names of
    /// the interface, and follows none of the options that rewrite code.
    Minified,
    /// SPIR-V for this version of Vulkan.
    Spirv(VulkanVersion),
    /// SPIR-V for OpenGL, as `GL_ARB_gl_spirv` has it. That extension changes the language too, so a shader must be checked
    /// with this target. It needs the feature `vulkan-in`.
    OpenGlSpirv,
    /// Vulkan GLSL 4.60, with the sets, bindings and locations that [`Spirv`](Self::Spirv) would have. It needs the feature
    /// `vulkan-in`.
    Vulkan,
    /// WGSL, for WebGPU. It needs the feature `wgsl`.
    Wgsl,
    /// HLSL, for Direct3D 11 and 12. It needs the feature `hlsl`.
    Hlsl,
    /// The Metal Shading Language 2.3. It needs the feature `msl`.
    Msl,
}

words! {
    /// A version of desktop GLSL that can be asked for by name.
    #[non_exhaustive]
    pub enum GlslVersion {
        V130 = "glsl130",
        V140 = "glsl140",
        V150 = "glsl150",
        V330 = "glsl330",
        V400 = "glsl400",
        V410 = "glsl410",
        V420 = "glsl420",
        V430 = "glsl430",
        V440 = "glsl440",
        V450 = "glsl450",
    }
}

impl GlslVersion {
    /// The number in its `#version` directive.
    pub fn number(self) -> u32 {
        [130, 140, 150, 330, 400, 410, 420, 430, 440, 450][self as usize]
    }
}

words! {
    /// The Vulkan version whose SPIR-V version and rules a module follows.
    #[non_exhaustive]
    pub enum VulkanVersion {
        V1_0 = "vulkan1.0",
        V1_1 = "vulkan1.1",
        V1_2 = "vulkan1.2",
        V1_3 = "vulkan1.3",
        V1_4 = "vulkan1.4",
    }
}

impl Target {
    /// The target that `--to` and the batch protocol call `spelling`.
    pub fn from_spelling(spelling: &str) -> Option<Target> {
        match spelling {
            "essl" => Some(Target::Essl),
            "essl300" => Some(Target::Essl300),
            "minified" => Some(Target::Minified),
            "glsl" => Some(Target::Glsl),
            "spirv" => Some(Target::Spirv(VulkanVersion::V1_0)),
            "spirv-opengl" => Some(Target::OpenGlSpirv),
            "hlsl" => Some(Target::Hlsl),
            "vulkan" => Some(Target::Vulkan),
            "wgsl" => Some(Target::Wgsl),
            "msl" => Some(Target::Msl),
            _ => GlslVersion::from_spelling(spelling).map(Target::GlslCore),
        }
    }

    /// Whether its code is text, and not SPIR-V.
    pub fn is_text(self) -> bool {
        !matches!(self, Target::Spirv(_) | Target::OpenGlSpirv)
    }

    /// Whether its code is for Vulkan, and so has a `VulkanLayout`.
    pub fn is_for_vulkan(self) -> bool {
        matches!(self, Target::Spirv(_) | Target::Vulkan)
    }

    /// Whether its translations have [`bindings`](crate::Translation::bindings).
    pub fn lists_bindings(self) -> bool {
        matches!(self, Target::Wgsl | Target::Hlsl | Target::Msl)
    }

    /// Whether its code is ESSL or desktop GLSL, for OpenGL.
    pub fn is_glsl(self) -> bool {
        self.feature().is_none()
    }

    /// The Cargo feature that has its writer, and whether that is on.
    fn feature(self) -> Option<(&'static str, bool)> {
        match self {
            Target::Spirv(_) => Some(("spirv", cfg!(feature = "spirv"))),
            Target::Hlsl => Some(("hlsl", cfg!(feature = "hlsl"))),
            Target::Vulkan | Target::OpenGlSpirv => Some(("vulkan-in", cfg!(feature = "vulkan-in"))),
            Target::Wgsl => Some(("wgsl", cfg!(feature = "wgsl"))),
            Target::Msl => Some(("msl", cfg!(feature = "msl"))),
            _ => None,
        }
    }

    /// The Cargo feature for lack of which this build cannot write it.
    pub fn missing_feature(self) -> Option<&'static str> {
        self.feature().filter(|&(_, is_on)| !is_on).map(|(name, _)| name)
    }

    /// Whether this build gives the stages of a program their numbers before it writes them.
    #[cfg(feature = "shape")]
    pub(crate) fn is_bound(self) -> bool {
        self.feature().is_some_and(|(_, is_on)| is_on)
    }

    /// Whether a shader may keep the compatibility profile.
    pub(crate) fn keeps_fixed_function(self) -> bool {
        matches!(self, Target::Glsl | Target::Minified)
    }

    pub(crate) fn is_essl(self) -> bool {
        matches!(self, Target::Essl | Target::Essl300)
    }

    pub(crate) fn is_desktop(self) -> bool {
        matches!(self, Target::Glsl | Target::GlslCore(_))
    }
}
