//! Expressions, with parentheses only where precedence asks for them.

use super::Writer;
use crate::arena::List;
use crate::ir::{Expr, ExprId, ExprKind};
use crate::lang::{BinaryOp, Builtin, Name, UnaryOp};

// The levels of precedence around those of `BinaryOp::precedence`.
pub const ANYTHING: u8 = 0;
pub const ASSIGNMENT: u8 = BinaryOp::ASSIGNMENT_PRECEDENCE;
const CONDITIONAL: u8 = ASSIGNMENT + 1;
pub const PREFIX: u8 = 14;
const POSTFIX: u8 = 15;

impl Writer<'_> {
    /// Writes an expression where nothing may stand bare that binds less tightly than `floor`.
    #[inline]
    pub(super) fn expr(&mut self, id: ExprId, floor: u8) {
        let expr = &self.module[id];
        match expr.kind {
            _ if self.is_full() => {}
            ExprKind::Variable(variable) => self.variable_name(variable),
            _ => self.compound(expr, floor),
        }
    }

    fn compound(&mut self, expr: &Expr, floor: u8) {
        if let Some(value) = expr.value.filter(|_| expr.ty.is_numeric() || matches!(expr.kind, ExprKind::Literal)) {
            return self.literal(expr.ty, value, floor);
        }
        match expr.kind {
            // Only ESSL 1.00 counts a sequence as constant.
            ExprKind::Binary { op: BinaryOp::Comma, right, .. } if expr.value.is_some() => self.expr(right, floor),
            ExprKind::Binary { op, left, right } => self.enclose(op.precedence() < floor, |writer| {
                writer.expr(left, op.precedence());
                writer.operator(op);
                writer.expr(right, op.precedence() + 1);
            }),
            ExprKind::Assign { op, target, value } => self.enclose(ASSIGNMENT < floor, |writer| {
                writer.expr(target, PREFIX);
                writer.text.push(" ");
                op.inspect(|op| writer.text.push(op.spelling()));
                writer.text.push("= ");
                writer.expr(value, ASSIGNMENT);
            }),
            ExprKind::Select { condition, accept, reject } => self.enclose(CONDITIONAL < floor, |writer| {
                writer.expr(condition, CONDITIONAL + 1);
                writer.text.push(" ? ");
                writer.expr(accept, CONDITIONAL);
                writer.text.push(" : ");
                writer.expr(reject, CONDITIONAL);
            }),
            ExprKind::Unary { op, operand } => self.unary(op, operand, floor),
            ExprKind::Index { base, index } => {
                self.expr(base, POSTFIX);
                self.text.push("[");
                self.expr(index, ASSIGNMENT);
                self.text.push("]");
            }
            ExprKind::Field { base, index } => {
                if !matches!(self.module[base].kind, ExprKind::Variable(it) if self.module[it].name == Name::EMPTY) {
                    self.expr(base, POSTFIX);
                    self.text.push(".");
                }
                self.field_name(self.module.field_of(base, index));
            }
            ExprKind::Swizzle { base, swizzle } => {
                self.expr(base, POSTFIX);
                self.text.push(".");
                swizzle.components().iter().for_each(|&it| self.text.push_byte(b"xyzw"[usize::from(it & 3)]));
            }
            ExprKind::Length(base) => {
                self.expr(base, POSTFIX);
                self.text.push(".length()");
            }
            ExprKind::Construct(arguments) => {
                self.type_name(expr.ty);
                self.dimensions(expr.ty);
                self.arguments(arguments);
            }
            ExprKind::Call { function, arguments } => {
                self.function_name(function);
                self.arguments(arguments);
            }
            ExprKind::Builtin { overload, arguments } => self.builtin(overload.get().builtin, arguments),
            ExprKind::Variable(_) | ExprKind::Literal | ExprKind::Error => unreachable!("a leaf has no operands"),
        }
    }

    #[inline]
    pub(super) fn enclose(&mut self, needs_parentheses: bool, inside: impl FnOnce(&mut Self)) {
        if needs_parentheses {
            self.text.push("(");
        }
        inside(self);
        if needs_parentheses {
            self.text.push(")");
        }
    }

    #[inline]
    fn operator(&mut self, op: BinaryOp) {
        match op {
            BinaryOp::Multiply => self.text.push(" * "),
            BinaryOp::Add => self.text.push(" + "),
            BinaryOp::Subtract => self.text.push(" - "),
            BinaryOp::Comma => self.text.push(", "),
            _ => {
                self.text.push(" ");
                self.text.word(op.spelling());
            }
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, floor: u8) {
        if op.is_postfix() {
            self.expr(operand, POSTFIX);
            return self.text.push(op.spelling());
        }
        self.enclose(PREFIX < floor, |writer| {
            writer.text.push(op.spelling());
            // Two signs in a row would be read as one token.
            writer.expr(operand, if matches!(op, UnaryOp::Not | UnaryOp::BitNot) { PREFIX } else { POSTFIX });
        });
    }

    fn builtin(&mut self, builtin: Builtin, arguments: List<ExprId>) {
        self.text.push(self.dialect.function_name(builtin).fixed_spelling());
        self.arguments(arguments);
        if self.dialect.widens_result(builtin) {
            self.text.push(".x");
        }
    }

    fn arguments(&mut self, arguments: List<ExprId>) {
        self.text.push("(");
        for (position, &argument) in self.module[arguments].iter().enumerate() {
            if position > 0 {
                self.text.push(", ");
            }
            self.expr(argument, ASSIGNMENT);
        }
        self.text.push(")");
    }
}
