//! What HLSL and Metal spell alike.

use super::super::{ANYTHING, ASSIGNMENT, Word, Writer};
use super::ForeignLanguage;
use crate::arena::List;
use crate::ir::{ExprId, FunctionId, StmtKind};
use crate::lang::{Numeric, Scalar};

impl<L: ForeignLanguage> Writer<'_, L> {
    /// Such as `int`, `float3`, or `float3x2` for three of GLSL's columns.
    #[inline]
    pub fn c_numeric_type(&mut self, Numeric { scalar, columns, rows }: Numeric) {
        self.text.push_word(&SCALAR_NAMES[scalar as usize]);
        match columns {
            1 => self.text.push_first(usize::from(rows > 1), [b'0' + rows]),
            _ => self.text.push_first(3, [b'0' + columns, b'x', b'0' + rows]),
        }
    }

    /// Any statement but a declaration, a `switch` or a `discard`.
    #[cfg_attr(for_speed, inline(always))]
    pub fn c_stmt(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Expr(expr) => self.expr(expr, ANYTHING),
            StmtKind::Block(block) | StmtKind::Sequence(block) => return self.braces(block),
            StmtKind::If { condition, accept, reject, .. } => return self.branch(condition, accept, reject),
            StmtKind::Loop(ref repeat) => return self.repeat(repeat),
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => self.jump(kind),
            _ => unreachable!("each language has its own"),
        }
        self.text.push(";");
    }

    /// The call of one of the shader's functions. A sampler follows its texture, and `last` may add arguments.
    #[inline(never)]
    pub fn c_call(&mut self, function: FunctionId, arguments: List<ExprId>, last: impl FnOnce(&mut Self)) {
        let module = self.module;
        self.function_name(function);
        self.text.push("(");
        self.list(module[arguments].iter().zip(module[function].parameters.ids()), |writer, (&argument, parameter)| {
            writer.expr(argument, ASSIGNMENT);
            if writer.has_sampler(parameter) {
                writer.text.push(", ");
                writer.sampler_of(argument);
            }
        });
        last(self);
        self.text.push(")");
    }
}

static SCALAR_NAMES: [Word; Scalar::ALL.len()] = {
    let (mut names, mut position) = ([Word::of(""); Scalar::ALL.len()], 0);
    while position < names.len() {
        names[position] = Word::of(scalar_name(Scalar::ALL[position]));
        position += 1;
    }
    names
};

/// Only Metal is given those that are not of 32 bits.
pub const fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Float => "float",
        Scalar::Int => "int",
        Scalar::Uint => "uint",
        Scalar::Double => "double",
        Scalar::Int64 => "long",
        Scalar::Uint64 => "ulong",
        Scalar::Float16 => "half",
        Scalar::Int16 => "short",
        Scalar::Uint16 => "ushort",
        Scalar::Int8 => "char",
        Scalar::Uint8 => "uchar",
    }
}
