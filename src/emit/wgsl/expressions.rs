//! Expressions. WGSL ranks fewer operators than GLSL, and wants parentheses around the others.

use super::{Wgsl, Writer};
use crate::arena::List;
use crate::emit::text::{ANYTHING, ASSIGNMENT, PREFIX, Word};
use crate::ir::{Expr, ExprId, ExprKind, FunctionId, VariableId};
use crate::lang::{BinaryOp, Builtin, Overload, Scalar, Type, UnaryOp};
use crate::target::Spelling;
use crate::target::wgsl::WGSL;

/// An item of a list that others follow. There `a < b, c > d` would be read as a template.
pub const LISTED: u8 = ASSIGNMENT + 1;
const LOGICAL: u8 = LISTED + 1;
/// An operand of `&&` or `||`.
const RELATION: u8 = LOGICAL + 1;

impl Writer<'_, Wgsl<'_>> {
    /// An `out` parameter is a pointer.
    #[inline(always)]
    pub(super) fn mention(&mut self, id: VariableId, floor: u8) {
        if !self.module[id].storage().is_written_back() {
            return self.variable_or_alias(id);
        }
        self.enclose(PREFIX < floor, |writer| {
            writer.text.push("*");
            writer.variable_name(id);
        });
    }

    #[inline(always)]
    pub(super) fn compound(&mut self, expr: &Expr, floor: u8) {
        match expr.kind {
            ExprKind::Referent(reference) => self.expr(reference, floor),
            ExprKind::Unary { op: UnaryOp::Negate, operand } if expr.ty.scalar() == Some(Scalar::Uint) => {
                self.around("(0u - $0)", operand)
            }
            ExprKind::Unary { op, operand } => self.unary(op, operand, floor),
            ExprKind::Select { condition, accept, reject } => self.select(condition, accept, reject),
            ExprKind::Index { base, index } => self.index(base, index),
            ExprKind::Field { base, index } => self.selection(base, index),
            ExprKind::Swizzle { base, ref swizzle } => self.swizzle(base, swizzle),
            ExprKind::Length(array) => self.around("i32(arrayLength(&$0))", array),
            ExprKind::Construct(arguments) => self.construct(expr.ty, arguments),
            ExprKind::Call { function, arguments } => self.own_call(expr.ty, function, arguments),
            ExprKind::Builtin { overload, arguments } => self.builtin(overload.get(), &self.module[arguments], floor),
            _ => unreachable!("it has been written, or is a statement"),
        }
    }

    #[inline(never)]
    fn around(&mut self, pattern: &str, operand: ExprId) {
        self.pattern(pattern, Type::VOID, &[operand], PREFIX);
    }

    #[inline(never)]
    fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId) {
        self.spelled_call("select", Type::VOID, &[reject, accept, condition], LISTED);
    }

    #[inline(never)]
    fn construct(&mut self, ty: Type, arguments: List<ExprId>) {
        self.type_name(ty);
        self.spelled_call("", ty, &self.module[arguments], LISTED);
    }

    #[inline(never)]
    pub(super) fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, floor: u8) {
        use BinaryOp::*;
        let continues_chain = || {
            matches!(self.module[left].kind, ExprKind::Binary { op: inner, .. } if inner == op)
                && self.module[left].value.is_none()
        };
        // The highest floor at which it may stand bare, and the floors of its operands.
        let (highest, first, second) = match op {
            Multiply | Divide | Remainder | Add | Subtract => (op.precedence(), op.precedence(), op.precedence() + 1),
            ShiftLeft | ShiftRight => (LISTED, PREFIX, PREFIX),
            BitAnd | BitOr | BitXor => (LISTED, if continues_chain() { ANYTHING } else { PREFIX }, PREFIX),
            And | Or => (ASSIGNMENT, if continues_chain() { ANYTHING } else { RELATION }, RELATION),
            Less if floor == LISTED => (ASSIGNMENT, Add.precedence(), Add.precedence()),
            _ => (RELATION, Add.precedence(), Add.precedence()),
        };
        self.enclose(highest < floor, |writer| {
            writer.expr(left, first);
            writer.text.push_word(Word::operator(op));
            writer.expr(right, second);
        });
    }

    #[inline(never)]
    fn own_call(&mut self, ty: Type, function: FunctionId, arguments: List<ExprId>) {
        let module = self.module;
        if let Some(intrinsic) = self.language.record.intrinsics.get(function) {
            return self.intrinsic(intrinsic.operation, ty, intrinsic.parts(&module[arguments]));
        }
        self.function_name(function);
        self.text.push("(");
        self.list(module[arguments].iter().zip(module[function].parameters.ids()), |writer, (&argument, parameter)| {
            match module[argument].kind {
                ExprKind::Variable(local) if module[parameter].storage().is_written_back() => {
                    writer.text.push(if module[local].storage().is_written_back() { "" } else { "&" });
                    writer.variable_name(local);
                }
                _ => writer.expr(argument, LISTED),
            }
            if writer.has_sampler(parameter) {
                writer.text.push(", ");
                writer.sampler_of(argument);
            }
        });
        self.text.push(")");
    }

    #[inline(never)]
    fn builtin(&mut self, overload: &Overload, arguments: &[ExprId], floor: u8) {
        match (WGSL.function)(overload) {
            Spelling::Call(spelling) => self.spelled_call(spelling, overload.result, arguments, LISTED),
            Spelling::Operator(op) => self.operation(op, arguments[0], arguments[1], floor),
            _ if overload.builtin == Builtin::Not => self.unary(UnaryOp::Not, arguments[0], floor),
            _ => unreachable!("`{}` has been replaced or refused", overload.builtin.spelling()),
        }
    }
}
