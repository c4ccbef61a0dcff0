//! Writes a lowered and bound module as HLSL, for FXC at shader model 5.0 and for DXC.
//!
//! The order is: structures, resources, other globals, and then the functions, callees first. A column of GLSL's is a row
//! here, so that both index a matrix alike.
//!
//! Depends on `emit::text`, `lower`'s result, `target`, `naming`, `ir` and `lang`.

mod declarations;
mod expressions;
mod memory;
mod stages;
mod statements;
mod structures;
mod textures;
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
struct Hlsl<'a> {
    record: &'a Record,
}

/// The code, unless it is longer than `limit` bytes.
pub fn write(lowered: &Lowered, naming: &Naming, limit: usize, buffers: &mut Buffers) -> Option<String> {
    text::write(Hlsl { record: &lowered.record.foreign }, &lowered.module, naming, limit, buffers)
}

impl Language for Hlsl<'_> {
    fn module(writer: &mut Writer<Self>) {
        writer.start_names();
        writer.text.push("// For shader model 5.0 or later.\n");
        writer.patch_size();
        writer.structures();
        writer.constant_buffers();
        writer.paragraph(|writer| writer.resources());
        writer.paragraph(|writer| writer.globals());
        writer.dimension_functions();
        for &function in &writer.module.call_order {
            writer.function(function);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn stmt(writer: &mut Writer<Self>, kind: &StmtKind) {
        writer.stmt(kind);
    }

    #[inline(always)]
    fn variable(writer: &mut Writer<Self>, id: VariableId, _floor: u8) {
        writer.variable_or_alias(id);
    }

    #[inline(always)]
    fn expr(writer: &mut Writer<Self>, expr: &Expr, floor: u8) {
        writer.foreign_expr(expr, floor);
    }

    fn not_finite(writer: &mut Writer<Self>, value: f32) {
        writer.text.push(&format!("asfloat({:#010x}u)", value.to_bits()));
    }
}

impl ForeignLanguage for Hlsl<'_> {
    const TARGET: &'static Foreign = &target::hlsl::HLSL;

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
