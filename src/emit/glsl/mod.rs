//! Writes a lowered module as ESSL or desktop GLSL: indented, and with only the parentheses that it needs.
//!
//! The order is: directives, stage layout, stand-ins for built-ins, structures, globals, and then the functions that
//! the shader can reach, callees first. So there are no prototypes, and everything is declared before its first use.
//!
//! Depends on `emit::text`, `lower`'s result, `naming`, `ir` and `lang`.

mod code;
#[cfg(feature = "tools")]
mod compact;
mod declarations;
mod header;
mod literals;
mod qualifiers;
mod structures;

use super::text::{self, Buffers, Language, Writer};
use crate::ir::{Expr, StmtKind};
use crate::lang::Profile;
use crate::lower::{Edition, Header, Lowered};
use crate::naming::Naming;

#[derive(Clone)]
struct Glsl<'a> {
    header: &'a Header,
    edition: Edition,
}

/// The code, unless it is longer than `limit` bytes.
pub fn write(lowered: &Lowered, naming: &Naming, limit: usize, buffers: &mut Buffers) -> Option<String> {
    let Lowered { module, header, .. } = lowered;
    let code = text::write(Glsl { header, edition: header.edition }, module, naming, limit, buffers)?;
    #[cfg(feature = "tools")]
    if header.is_compact {
        return Some(crate::minify::strip::strip(&code));
    }
    Some(code)
}

impl Glsl<'_> {
    #[inline]
    fn is_compact(&self) -> bool {
        cfg!(feature = "tools") && self.header.is_compact
    }

    #[inline]
    fn is_for_vulkan(&self) -> bool {
        cfg!(feature = "vulkan-in") && self.header.profile == Profile::Vulkan
    }
}

impl Language for Glsl<'_> {
    fn module(writer: &mut Writer<Self>) {
        let stand_ins = &writer.language.header.stand_ins;
        writer.directives();
        writer.paragraph(|writer| writer.stage_layout());
        // They stand before every global, so that no name of the shader can hide what they call.
        for &function in stand_ins {
            writer.function(function);
        }
        if writer.language.is_for_vulkan() {
            writer.paragraph(|writer| writer.specialization_constants());
        }
        writer.structures();
        writer.paragraph(|writer| writer.globals());
        for &function in writer.module.call_order.iter().filter(|function| !stand_ins.contains(function)) {
            writer.function(function);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn stmt(writer: &mut Writer<Self>, kind: &StmtKind) {
        writer.stmt(kind);
    }

    #[inline(always)]
    fn expr(writer: &mut Writer<Self>, expr: &Expr, floor: u8) {
        writer.compound(expr, floor);
    }

    fn not_finite(writer: &mut Writer<Self>, value: f32) {
        writer.not_finite(value);
    }
}
