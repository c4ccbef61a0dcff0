//! The outputs that are drawn, and the options that they are drawn with.

use crate::driver::Api;
use chamfer::{GlslVersion, Options, Target, VulkanVersion};
use clap::ValueEnum;
use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    /// The untranslated text, on OpenGL ES or on OpenGL
    Source,
    /// On OpenGL ES
    Essl,
    /// ESSL 1.00 lifted to 3.00, on OpenGL ES
    Essl300,
    /// The lowest version that holds the program, in OpenGL's compatibility profile
    Glsl,
    /// In the compatibility profile
    Glsl130,
    /// In the core profile
    Glsl330,
    /// In the core profile
    Glsl450,
    /// The safe ESSL, minified, on OpenGL ES
    Minified,
    /// On Vulkan
    Spirv,
    /// Through naga, on Vulkan
    Wgsl,
    /// Through `glslangValidator`, on Vulkan. It is drawn only when asked for
    Hlsl,
    /// Through clang, on this processor. It takes only generated programs, and is drawn only when asked for
    Msl,
}

impl Output {
    pub const TRANSLATED: &[Output] = &[
        Self::Essl,
        Self::Essl300,
        Self::Glsl,
        Self::Glsl130,
        Self::Glsl330,
        Self::Glsl450,
        Self::Minified,
        Self::Spirv,
        Self::Wgsl,
    ];
    pub const ONE_OF_EACH: &[Output] = &[Self::Essl, Self::Glsl330, Self::Minified, Self::Spirv, Self::Wgsl];

    pub fn target(self) -> Target {
        match self {
            Output::Source | Output::Essl | Output::Minified => Target::Essl,
            Output::Essl300 => Target::Essl300,
            Output::Glsl => Target::Glsl,
            Output::Glsl130 => Target::GlslCore(GlslVersion::V130),
            Output::Glsl330 => Target::GlslCore(GlslVersion::V330),
            Output::Glsl450 => Target::GlslCore(GlslVersion::V450),
            Output::Spirv => Target::Spirv(VulkanVersion::V1_0),
            Output::Wgsl => Target::Wgsl,
            Output::Hlsl => Target::Hlsl,
            Output::Msl => Target::Msl,
        }
    }

    /// `source` is the one that takes the untranslated text.
    pub fn api(self, source: Api) -> Api {
        match self {
            Output::Source => source,
            Output::Msl => Api::Processor,
            Output::Essl | Output::Essl300 | Output::Minified => Api::Es,
            // A core context need not take a version before 1.40.
            Output::Glsl | Output::Glsl130 => Api::Compatibility,
            Output::Glsl330 | Output::Glsl450 => Api::Core,
            Output::Spirv | Output::Wgsl | Output::Hlsl => Api::Vulkan,
        }
    }

    /// Whether ESSL has features that this output may refuse.
    pub fn may_refuse(self) -> bool {
        matches!(self, Output::Glsl130 | Output::Glsl330 | Output::Wgsl | Output::Hlsl)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum OptionSet {
    Default,
    /// Every work-around for a driver's fault
    WorkArounds,
}

impl OptionSet {
    pub fn options(self) -> Options {
        let mut options = Options::default();
        if self == OptionSet::WorkArounds {
            let work_arounds = Options::ALL.iter().filter(|option| option.group == "Work-arounds for drivers");
            work_arounds.for_each(|option| option.set(&mut options, true));
            options.exact_self_division = true;
            options.wrap_switch_in_if_true = true;
            options.avoid_mixed_precision_select = true;
            options.aliased_unless_restrict = true;
        }
        options
    }
}

/// What the command line calls it.
pub fn name(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().to_owned()
}
