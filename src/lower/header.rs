//! What the passes decide about text output, beside the module itself.

use crate::arena::reusable;
use crate::ir::FunctionId;
use crate::lang::{Behavior, Builtin, Name, StructId, Version};

#[derive(Default)]
pub struct Header {
    pub dialect: Dialect,
    pub directives: Vec<Directive>,
    /// Functions whose body is text, and which stand in for built-ins.
    pub stand_ins: Vec<(FunctionId, &'static str)>,
    /// In order: the structures that are the like-named ones with their matrices transposed.
    pub transposed: Vec<StructId>,
    /// Whether the names of local structures start with `_webgl_struct`.
    pub marks_local_structs: bool,
}

reusable!(Header { storage: directives, stand_ins, transposed; values: dialect, marks_local_structs });

impl Header {
    pub(super) fn add_directive(&mut self, name: &'static str, behavior: Behavior, fallback: Option<&'static str>) {
        if self.directives.iter().all(|known| known.name != name) {
            self.directives.push(Directive { name, behavior, fallback });
        }
    }
}

/// An `#extension` line.
#[derive(Clone, Copy)]
pub struct Directive {
    pub name: &'static str,
    pub behavior: Behavior,
    /// What to ask for where the driver lacks `name`.
    pub fallback: Option<&'static str>,
}

/// The language and version of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Es(Version),
    /// With the number in its `#version`.
    Desktop(u32),
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect::Es(Version::Es100)
    }
}

impl Dialect {
    #[inline]
    pub fn is_es(self) -> bool {
        matches!(self, Dialect::Es(_))
    }

    /// Whether it has `in`, `out` and `texture`, and not `attribute`, `varying` and `texture2D`.
    #[inline]
    pub fn is_modern(self) -> bool {
        !matches!(self, Dialect::Es(Version::Es100) | Dialect::Desktop(..130))
    }

    /// What it calls a built-in function of ESSL.
    #[inline]
    pub fn function_name(self, builtin: Builtin) -> Name {
        use Builtin::*;
        match (self, builtin) {
            (Dialect::Es(Version::Es100), _) => builtin.name(),
            (Dialect::Desktop(_), TextureQueryLOD) => Name::TEXTUREQUERYLOD,
            _ if self.is_modern() => builtin.modern().name(),
            (_, Texture2DLodEXT) => Texture2DLod.name(),
            (_, Texture2DProjLodEXT) => Texture2DProjLod.name(),
            (_, TextureCubeLodEXT) => TextureCubeLod.name(),
            (_, Texture2DGradEXT) => Name::TEXTURE2DGRADARB,
            (_, Texture2DProjGradEXT) => Name::TEXTURE2DPROJGRADARB,
            (_, TextureCubeGradEXT) => Name::TEXTURECUBEGRADARB,
            (_, Shadow2DEXT) => Name::SHADOW2D,
            (_, Shadow2DProjEXT) => Name::SHADOW2DPROJ,
            _ => builtin.name(),
        }
    }

    /// Whether its function gives a `vec4` where that of ESSL gives a `float`.
    #[inline]
    pub fn widens_result(self, builtin: Builtin) -> bool {
        matches!(builtin, Builtin::Shadow2DEXT | Builtin::Shadow2DProjEXT) && matches!(self, Dialect::Desktop(..130))
    }
}
