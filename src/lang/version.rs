//! Specs, language versions and stages.

use super::words;
use std::fmt;

words! {
    /// The API that a shader is written for. It bounds the language version, and WebGL adds rules of its own.
    #[non_exhaustive]
    pub enum Spec {
        WebGl = "webgl",
        WebGl2 = "webgl2",
        Gles2 = "gles2",
        Gles3 = "gles3",
        Gles31 = "gles31",
        Gles32 = "gles32",
    }
}

impl Spec {
    /// Whether WebGL's own rules apply.
    pub fn is_webgl(self) -> bool {
        matches!(self, Spec::WebGl | Spec::WebGl2)
    }

    /// The newest language version that this spec takes.
    pub fn newest_version(self) -> Version {
        match self {
            Spec::WebGl | Spec::Gles2 => Version::Es100,
            Spec::WebGl2 | Spec::Gles3 => Version::Es300,
            Spec::Gles31 => Version::Es310,
            Spec::Gles32 => Version::Es320,
        }
    }

    /// The spec that a shader of this version is most likely meant for: WebGL, where WebGL has the version.
    pub fn usual_for(version: Version) -> Spec {
        match version {
            Version::Es100 => Spec::WebGl,
            Version::Es300 => Spec::WebGl2,
            Version::Es310 => Spec::Gles31,
            Version::Es320 => Spec::Gles32,
        }
    }
}

/// A version of GLSL ES. It displays as `ESSL 3.00`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
}

impl Version {
    /// Every version, oldest first.
    pub const ALL: &[Version] = &[Version::Es100, Version::Es300, Version::Es310, Version::Es320];

    /// The number in its `#version` directive.
    pub fn number(self) -> u32 {
        [100, 300, 310, 320][self as usize]
    }

    /// The version with this number in its `#version` directive.
    pub fn from_number(number: u32) -> Option<Version> {
        Self::ALL.iter().copied().find(|version| version.number() == number)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "ESSL {}.{:02}", self.number() / 100, self.number() % 100)
    }
}

words! {
    /// A programmable stage. They are ordered as the pipeline runs them.
    #[derive(Default)]
    pub enum Stage {
        #[default]
        Vertex = "vertex",
        TessControl = "tess_control",
        TessEvaluation = "tess_evaluation",
        Geometry = "geometry",
        Fragment = "fragment",
        Compute = "compute",
    }
}

impl Stage {
    /// The usual extension of its files, such as `frag`.
    pub fn suffix(self) -> &'static str {
        match self {
            Stage::Vertex => "vert",
            Stage::TessControl => "tesc",
            Stage::TessEvaluation => "tese",
            Stage::Geometry => "geom",
            Stage::Fragment => "frag",
            Stage::Compute => "comp",
        }
    }

    /// The stage with this [`suffix`](Self::suffix).
    pub fn from_suffix(suffix: &str) -> Option<Stage> {
        Stage::ALL.iter().copied().find(|stage| stage.suffix() == suffix)
    }

    /// The stage as a sentence names it.
    pub fn description(self) -> &'static str {
        match self {
            Stage::TessControl => "tessellation control",
            Stage::TessEvaluation => "tessellation evaluation",
            _ => self.spelling(),
        }
    }
}

bitflags::bitflags! {
    /// A set of stages, with a bit for each [`Stage`] in its order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Stages: u8 {
        const VERTEX = 1;
        const CONTROL = 1 << 1;
        const EVALUATION = 1 << 2;
        const GEOMETRY = 1 << 3;
        const FRAGMENT = 1 << 4;
        const COMPUTE = 1 << 5;
    }
}

impl Stages {
    pub fn has(self, stage: Stage) -> bool {
        self.contains(stage.into())
    }

    pub fn stages(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.has(stage))
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Stages {
        Stages::from_bits_retain(1 << stage as u8)
    }
}
