//! Expressions, with parentheses only where precedence asks for them.

use super::Writer;
use super::words::Word;
use crate::arena::List;
use crate::ir::{Expr, ExprId, ExprKind, FunctionId, Swizzle};
use crate::lang::{BinaryOp, Builtin, Name, Type, UnaryOp};

// The levels of precedence around those of `BinaryOp::precedence`.
pub const ANYTHING: u8 = 0;
pub const ASSIGNMENT: u8 = BinaryOp::ASSIGNMENT_PRECEDENCE;
const CONDITIONAL: u8 = ASSIGNMENT + 1;
pub const PREFIX: u8 = 14;
const POSTFIX: u8 = 15;

impl Writer<'_> {
    /// Writes an expression where nothing may stand bare that binds less tightly than `floor`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn expr(&mut self, id: ExprId, floor: u8) {
        let expr = &self.module[id];
        match expr.kind {
            ExprKind::Variable(variable) => self.variable_name(variable),
            _ => self.compound(expr, floor),
        }
    }

    /// It only chooses, and so needs no frame of its own.
    #[inline(never)]
    fn compound(&mut self, expr: &Expr, floor: u8) {
        if let Some(value) = expr.value.filter(|_| expr.ty.is_numeric() || matches!(expr.kind, ExprKind::Literal)) {
            return self.literal(expr.ty, value, floor);
        }
        match expr.kind {
            // Only ESSL 1.00 counts a sequence as constant.
            ExprKind::Binary { op: BinaryOp::Comma, right, .. } if expr.value.is_some() => self.expr(right, floor),
            ExprKind::Binary { op, left, right } => self.binary(op, left, right, floor),
            ExprKind::Assign { op, target, value } => self.assignment(op, target, value, floor),
            ExprKind::Select { condition, accept, reject } => self.conditional(condition, accept, reject, floor),
            ExprKind::Unary { op, operand } => self.unary(op, operand, floor),
            ExprKind::Index { base, index } => self.index(base, index),
            ExprKind::Field { base, index } => self.selection(base, index),
            ExprKind::Swizzle { base, ref swizzle } => self.swizzle(base, swizzle),
            ExprKind::Length(base) => self.length(base),
            ExprKind::Construct(arguments) => self.constructor(expr.ty, arguments),
            ExprKind::Call { function, arguments } => self.call(function, arguments),
            ExprKind::Builtin { overload, arguments } => self.builtin(overload.get().builtin, arguments),
            ExprKind::Variable(_) | ExprKind::Literal | ExprKind::Error => unreachable!("it has no operands"),
        }
    }

    #[inline(always)]
    pub(super) fn enclose(&mut self, needs_parentheses: bool, inside: impl FnOnce(&mut Self)) {
        if needs_parentheses {
            self.text.push("(");
        }
        inside(self);
        if needs_parentheses {
            self.text.push(")");
        }
    }

    #[inline(never)]
    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, floor: u8) {
        let precedence = op.precedence();
        self.enclose(precedence < floor, |writer| {
            writer.expr(left, precedence);
            writer.text.push_word(Word::operator(op));
            writer.expr(right, precedence + 1);
        });
    }

    #[inline(never)]
    fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, floor: u8) {
        self.enclose(ASSIGNMENT < floor, |writer| {
            writer.expr(target, PREFIX);
            writer.text.push_word(Word::assignment(op));
            writer.expr(value, ASSIGNMENT);
        });
    }

    #[inline(never)]
    fn conditional(&mut self, condition: ExprId, accept: ExprId, reject: ExprId, floor: u8) {
        self.enclose(CONDITIONAL < floor, |writer| {
            writer.expr(condition, CONDITIONAL + 1);
            writer.text.push(" ? ");
            writer.expr(accept, CONDITIONAL);
            writer.text.push(" : ");
            writer.expr(reject, CONDITIONAL);
        });
    }

    #[inline(never)]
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

    #[inline(never)]
    fn index(&mut self, base: ExprId, index: ExprId) {
        self.expr(base, POSTFIX);
        self.text.push("[");
        self.expr(index, ASSIGNMENT);
        self.text.push("]");
    }

    #[inline(never)]
    fn selection(&mut self, base: ExprId, index: u32) {
        let module = self.module;
        let is_nameless = matches!(module[base].kind, ExprKind::Variable(block) if module[block].name == Name::EMPTY);
        if !is_nameless {
            self.expr(base, POSTFIX);
            self.text.push(".");
        }
        self.field_name(module.field_of(base, index));
    }

    #[inline(never)]
    fn swizzle(&mut self, base: ExprId, swizzle: &Swizzle) {
        self.expr(base, POSTFIX);
        let components = swizzle.components();
        let letter = |position| b"xyzw"[usize::from(components.get(position).unwrap_or(&0) & 3)];
        self.text.push_first(1 + components.len(), [b'.', letter(0), letter(1), letter(2), letter(3)]);
    }

    #[cold]
    fn length(&mut self, base: ExprId) {
        self.expr(base, POSTFIX);
        self.text.push(".length()");
    }

    #[inline(never)]
    fn constructor(&mut self, ty: Type, arguments: List<ExprId>) {
        self.type_name(ty);
        self.dimensions(ty);
        self.arguments(arguments);
    }

    #[inline(never)]
    fn call(&mut self, function: FunctionId, arguments: List<ExprId>) {
        self.function_name(function);
        self.arguments(arguments);
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, arguments: List<ExprId>) {
        self.text.push(self.dialect.function_name(builtin).fixed_spelling());
        self.arguments(arguments);
        if self.dialect.widens_result(builtin) {
            self.text.push(".x");
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn arguments(&mut self, arguments: List<ExprId>) {
        self.text.push("(");
        for (position, &argument) in self.module[arguments].iter().enumerate() {
            self.text.push_first(if position > 0 { 2 } else { 0 }, *b", ");
            self.expr(argument, ASSIGNMENT);
        }
        self.text.push(")");
    }
}
