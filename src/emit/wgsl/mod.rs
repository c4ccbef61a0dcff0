//! Writes a lowered and bound module as WGSL.
//!
//! The order is: directives, structures, resources, other globals, and then the functions, callees first.
//!
//! Depends on `emit::text`, `lower`'s result, `target`, `naming`, `ir` and `lang`.

mod declarations;
mod expressions;
mod intrinsics;
mod statements;
mod structures;
mod types;

use super::text::foreign::ForeignLanguage;
use super::text::{self, Buffers, Language, Writer};
use crate::arena::Id;
use crate::ir::{Bits, Expr, ExprId, StmtKind, VariableId};
use crate::lang::{BinaryOp, Type};
use crate::lower::Lowered;
use crate::lower::shape::foreign::Record;
use crate::naming::Naming;
use crate::target::{self, Foreign};

#[derive(Clone)]
struct Wgsl<'a> {
    record: &'a Record,
    /// Whether the text calls `float_of_bits`, which then follows all else.
    has_infinity: bool,
}

/// The code, unless it is longer than `limit` bytes.
pub fn write(lowered: &Lowered, naming: &Naming, limit: usize, buffers: &mut Buffers) -> Option<String> {
    text::write(Wgsl { record: &lowered.record.foreign, has_infinity: false }, &lowered.module, naming, limit, buffers)
}

impl Language for Wgsl<'_> {
    fn module(writer: &mut Writer<Self>) {
        writer.start_names();
        writer.directives();
        writer.structures();
        writer.paragraph(|writer| writer.resources());
        writer.paragraph(|writer| writer.globals());
        for &function in &writer.module.call_order {
            writer.function(function);
        }
        if writer.language.has_infinity {
            writer.text.push("\nfn float_of_bits(bits: u32) -> f32 {\n    return bitcast<f32>(bits);\n}\n");
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn stmt(writer: &mut Writer<Self>, kind: &StmtKind) {
        writer.stmt(kind);
    }

    #[inline(always)]
    fn variable(writer: &mut Writer<Self>, id: VariableId, floor: u8) {
        writer.mention(id, floor);
    }

    #[inline(always)]
    fn expr(writer: &mut Writer<Self>, expr: &Expr, floor: u8) {
        writer.foreign_expr(expr, floor);
    }

    /// A constant expression must be finite, and the call of a function is none.
    fn not_finite(writer: &mut Writer<Self>, value: f32) {
        writer.language.has_infinity = true;
        writer.text.push(&format!("float_of_bits({:#010x}u)", value.to_bits()));
    }
}

impl ForeignLanguage for Wgsl<'_> {
    const TARGET: &'static Foreign = &target::wgsl::WGSL;

    fn record(&self) -> &Record {
        self.record
    }

    fn type_name(writer: &mut Writer<Self>, ty: Type) {
        writer.type_name(ty);
    }

    #[inline(always)]
    fn literal(writer: &mut Writer<Self>, ty: Type, value: Id<Bits>, floor: u8) {
        writer.literal(ty, value, floor);
    }

    #[inline(always)]
    fn operation(writer: &mut Writer<Self>, op: BinaryOp, left: ExprId, right: ExprId, floor: u8) {
        writer.operation(op, left, right, floor);
    }

    #[inline(always)]
    fn compound(writer: &mut Writer<Self>, expr: &Expr, floor: u8) {
        writer.compound(expr, floor);
    }
}
