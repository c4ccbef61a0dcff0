//! Writes a lowered and bound module as Metal.
//!
//! Metal has no variables at program scope, and hands resources only to the entry point. So the globals are the fields of
//! one structure, `Shader`, and the functions that mention them are its methods; the code then names them as the source
//! does. If only `main` mentions any, they are the entry point's own parameters and locals.
//!
//! Depends on `emit::text`, `lower`'s result, `target`, `naming`, `ir` and `lang`.

mod declarations;
mod entry;
mod expressions;
mod intrinsics;
mod statements;
mod structures;
mod types;

use super::text::foreign::ForeignLanguage;
use super::text::{self, Buffers, Language, Writer};
use crate::arena::Id;
use crate::ir::{Bits, Expr, ExprId, StmtKind, VariableId};
use crate::lang::{BinaryOp, Builtin, Type};
use crate::lower::Lowered;
use crate::lower::shape::foreign::Record;
use crate::naming::Naming;
use crate::target::{self, Foreign};

const HEADER: &str = "#include <metal_stdlib>\nusing namespace metal;\n";

/// Metal's exchange may fail though the values were equal.
const COMPARE_AND_SWAP: &str = "
template <typename Pointer, typename T>
static T compare_and_swap(Pointer memory, T expected, T value) {
    T original = expected;
    while (!atomic_compare_exchange_weak_explicit(memory, &original, value, memory_order_relaxed, memory_order_relaxed)
        && original == expected) {}
    return original;
}
";

#[derive(Clone)]
struct Msl<'a> {
    record: &'a Record,
    /// Whether a field of the structure being declared has the name of a type, which then needs `struct` before it.
    hides_a_type: bool,
}

/// The code, unless it is longer than `limit` bytes.
pub fn write(lowered: &Lowered, naming: &Naming, limit: usize, buffers: &mut Buffers) -> Option<String> {
    text::write(Msl { record: &lowered.record.foreign, hides_a_type: false }, &lowered.module, naming, limit, buffers)
}

impl Language for Msl<'_> {
    fn module(writer: &mut Writer<Self>) {
        writer.start_names();
        writer.text.push(HEADER);
        if writer.module.notes.builtins.contains(Builtin::AtomicCompSwap) {
            writer.text.push(COMPARE_AND_SWAP);
        }
        writer.structures();
        writer.paragraph(|writer| writer.constants());
        writer.functions();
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
        writer.text.push(match value {
            f32::INFINITY => "INFINITY",
            f32::NEG_INFINITY => "(-INFINITY)",
            _ => "NAN",
        });
    }
}

impl ForeignLanguage for Msl<'_> {
    const TARGET: &'static Foreign = &target::msl::MSL;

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
