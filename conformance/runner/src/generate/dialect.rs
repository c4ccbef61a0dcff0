//! The languages that a program can be in, and what only some of them have.

use super::syntax::Expr;
use super::types::Type;
use super::{FLOAT_BOUND, Generator, arithmetic};
use crate::driver::Api;
use chamfer::reflect::Scalar;
use clap::ValueEnum;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Dialect {
    /// ESSL 3.00
    #[default]
    Essl,
    /// GLSL 4.50, with implicit conversions and initializer lists
    Desktop,
    /// The same for Vulkan, with sets and a specialization constant
    Vulkan,
}

const ESSL_HEADER: &str = "#version 300 es
precision highp float;
precision highp int;
#define LOCATED
#define BOUND
#define VERTEX gl_VertexID
";

/// OpenGL takes the text for Vulkan too, and so shows what it must draw.
const GLSL_HEADER: &str = "#version 450
#define LOCATED layout(location = 0)
#ifdef VULKAN
#define BOUND layout(set = 1, binding = 2)
#define SPECIALIZED layout(constant_id = 3)
#define VERTEX gl_VertexIndex
#else
#define BOUND
#define SPECIALIZED
#define VERTEX gl_VertexID
#endif
";

impl Dialect {
    pub fn spec(self) -> &'static str {
        match self {
            Dialect::Essl => "gles3",
            Dialect::Desktop => "gl",
            Dialect::Vulkan => "vulkan",
        }
    }

    /// What draws the untranslated text.
    pub fn api(self) -> Api {
        if self == Dialect::Essl { Api::Es } else { Api::Core }
    }

    pub(super) fn header(self) -> &'static str {
        if self == Dialect::Essl { ESSL_HEADER } else { GLSL_HEADER }
    }

    /// Mesa takes `row_major` for a keyword of desktop GLSL.
    pub(super) fn reserves(self, name: &str) -> bool {
        self != Dialect::Essl && name == "row_major" || self == Dialect::Vulkan && name == "texture2D"
    }
}

impl Generator {
    /// An expression for a place that converts what it is given to this type.
    pub fn convertible(&mut self, ty: &Type, depth: u32) -> Expr {
        match *ty {
            Type::Vector(to @ (Scalar::Uint | Scalar::Float), size)
                if self.dialect != Dialect::Essl && self.one_in(3) =>
            {
                let from = if to == Scalar::Float { self.pick(&[Scalar::Int, Scalar::Uint]) } else { Scalar::Int };
                let value = self.expression(&Type::Vector(from, size), depth);
                if to == Scalar::Float { arithmetic::masked(value, from, FLOAT_BOUND - 1) } else { value }
            }
            _ => self.expression(ty, depth),
        }
    }

    /// The initializer of a variable. Now and then it is a list.
    pub fn initializer(&mut self, ty: &Type, depth: u32, value: fn(&mut Self, &Type, u32) -> Expr) -> Expr {
        if self.dialect == Dialect::Essl || ty.parts().is_empty() || !self.one_in(3) {
            return value(self, ty, depth);
        }
        let part = |part: &Type| self.initializer(part, depth.saturating_sub(1), value).assignable();
        let parts: Vec<_> = ty.parts().iter().map(part).collect();
        Expr::atom(format!("{{{}}}", parts.join(", ")))
    }
}
