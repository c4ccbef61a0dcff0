//! Unary and binary operators, assignment and `?:`.

use super::convert::Advise;
use crate::arena::Id;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{self, Contents, ExprId};
use crate::lang::{BinaryOp, Conversion, Feature, Numeric, Scalar, Spec, Type, UnaryOp};
use crate::source::Span;
use crate::syntax::tree::{Expr, ExprKind};

/// A run of folded operators keeps this many levels of how it was written, so that it may be of any length.
const KEPT_FOLDED_LEVELS: usize = 16;

/// Whether so few tokens precede the operator that all its levels are kept, and recursion needs little stack.
#[inline]
pub(super) fn is_short_run(whole: Span, operator: u32) -> bool {
    operator - whole.start <= 2 * KEPT_FOLDED_LEVELS as u32
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Id<Expr>, span: Span) -> ExprId {
        let operand = self.value(operand);
        let (ty, operator) =
            (self.type_of(operand), if op.is_postfix() { span.last_token() } else { span.first_token() });
        let fits = match op {
            UnaryOp::Not => ty == Type::BOOL,
            UnaryOp::BitNot => ty.scalar().is_some_and(Scalar::is_integer),
            UnaryOp::Negate if ty.as_cooperative().is_some() => true,
            _ => ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool),
        };
        if !fits {
            return self.report_unary(op, ty, operator);
        }
        if op == UnaryOp::BitNot {
            self.require(Feature::BitwiseOperator, operator);
        }
        if op.writes() {
            self.write(operand);
        }
        self.module.unary(op, operand, span)
    }

    #[cold]
    fn report_unary(&mut self, op: UnaryOp, ty: Type, operator: Span) -> ExprId {
        if !ty.is_error() {
            let help = (op == UnaryOp::Not && ty.scalar() == Some(Scalar::Bool)).then_some("for a vector, call `not`");
            let message = format!("`{}` cannot be applied to {}", op.spelling(), self.describe(ty));
            self.report(Code::InvalidOperands, operator, message).help_if(help);
        }
        self.module.error(operator)
    }

    /// `a + b + c` leans to the left, and is walked in a loop, so that a long sum needs no stack.
    #[inline(never)]
    pub(super) fn binary_chain(&mut self, mut id: Id<Expr>) -> ExprId {
        let (start, span) = (self.buffers.operators.len(), self.tree[id].span);
        while let ExprKind::Binary { left, .. } = self.tree[id].kind {
            self.buffers.operators.push(id);
            id = left;
        }
        let count = self.buffers.operators.len() - start;
        let result = self.nested((count - 1).min(KEPT_FOLDED_LEVELS) as u32, span, |this| {
            let mut left = this.value(id);
            for position in (0..count).rev() {
                let written = this.buffers.operators[start + position];
                let Expr { kind, span } = this.tree[written];
                let ExprKind::Binary { op, right, token, .. } = kind else { continue };
                let right = this.value(right);
                left = this.binary(op, left, right, Span::token(token), span);
                this.buffers.record.note_expr(written, left);
                if position >= KEPT_FOLDED_LEVELS && this.module[left].becomes_literal() {
                    this.module[left].kind = ir::ExprKind::Literal;
                }
            }
            left
        });
        self.buffers.operators.truncate(start);
        let result = result.unwrap_or_else(|| self.module.error(span));
        if count > KEPT_FOLDED_LEVELS && !self.check_tree_depth(self.module[result].depth.into(), span) {
            return self.module.error(span);
        }
        result
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, operator: Span, span: Span) -> ExprId {
        if self.is_vulkan()
            && !(self.type_of(left).is_numeric() && self.type_of(right).is_numeric())
            && let Some(expr) = self.vulkan_operation(op, left, right, operator, span)
        {
            return expr;
        }
        let Some((left, right, ty)) = self.fit_operands(op, left, right, operator) else {
            return self.module.error(span);
        };
        let expr = self.module.binary(op, left, right, ty, span);
        self.after_folding(expr, operator)
    }

    /// The operands as the operator takes them, and the type of its result.
    #[cfg_attr(for_speed, inline(always))]
    fn fit_operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        operator: Span,
    ) -> Option<(ExprId, ExprId, Type)> {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        let exists = match op {
            BinaryOp::Remainder => self.require(Feature::Remainder, operator),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::BitOr => {
                self.require(Feature::BitwiseOperator, operator)
            }
            _ => true,
        };
        match numeric_result(op, left_type, right_type) {
            Some(ty) => Some((left, right, ty)),
            None if exists => self.fit_unusual_operands(op, left, right, operator),
            None => None,
        }
    }

    #[inline(never)]
    fn fit_unusual_operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        operator: Span,
    ) -> Option<(ExprId, ExprId, Type)> {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        if left_type.is_error() || right_type.is_error() {
            return None;
        }
        if op == BinaryOp::Comma {
            self.check_sequence_operands([left_type, right_type], operator);
            return Some((left, right, right_type));
        }
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
            && left_type == right_type
            && left_type != Type::YUV_STANDARD
            && !self
                .module
                .types
                .contents(left_type)
                .intersects(Contents::REFERENCE | Contents::COOPERATIVE | Contents::SPECIALIZED)
        {
            let has_handles = self.module.types.contents(left_type).intersects(Contents::OPAQUE);
            if !has_handles || !self.has(Feature::BindlessHandle, operator) {
                return self.check_whole_value(left_type, operator).then_some((left, right, Type::BOOL));
            }
        }
        if self.is_vulkan()
            && let Some(fitted) = self.cooperative_operands(op, left, right)
        {
            return Some(fitted);
        }
        let fitted = self.with_common_scalar(left, right).and_then(|(left, right)| {
            Some((left, right, numeric_result(op, self.type_of(left), self.type_of(right))?))
        });
        if fitted.is_none() {
            self.report_operands(op, left, right, operator);
        }
        fitted
    }

    fn check_sequence_operands(&mut self, types: [Type; 2], operator: Span) {
        // Only ESSL 3.20 says this of `,`, and shaders for the earlier versions rely on it being taken.
        let is_opaque = |ty: &Type| self.module.types.contents(*ty).intersects(Contents::OPAQUE);
        if let Some(&ty) = types.iter().find(|ty| !Feature::OpaqueSequence.is_in(self.dialect) && is_opaque(ty)) {
            self.check_whole_value(ty, operator);
        }
        let is_barred = |ty: &Type| *ty == Type::VOID || self.module.types.contents(*ty).contains(Contents::ARRAY);
        if let Some(&ty) = types.iter().find(|ty| self.config.spec == Spec::WebGl2 && is_barred(ty)) {
            self.report(
                Code::RestrictedOperand,
                operator,
                format!("in WebGL 2, `,` cannot take {}", self.describe(ty)),
            );
        }
    }

    /// Whether a value of a type that is not numeric can be copied and compared as a whole.
    fn check_whole_value(&mut self, ty: Type, operator: Span) -> bool {
        let contents = self.module.types.contents(ty);
        if ty == Type::VOID || self.is_opaque(ty, operator) || contents.contains(Contents::SPECIALIZED) {
            let message = format!("`{}` cannot be applied to {}", self.spelling(operator), self.describe(ty));
            let help = contents
                .intersects(Contents::OPAQUE)
                .then_some("samplers, and what holds them, can only be passed to functions");
            self.report(Code::InvalidOperands, operator, message).help_if(help);
            return false;
        }
        !contents.contains(Contents::ARRAY) || self.require(Feature::ArrayOperand, operator)
    }

    #[cold]
    fn report_operands(&mut self, op: BinaryOp, left: ExprId, right: ExprId, operator: Span) {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        let advise = |value: ExprId, other: Type| {
            let mended = self.type_of(value).with_scalar(other.scalar()?);
            let would_fit =
                if value == left { numeric_result(op, mended, other) } else { numeric_result(op, other, mended) };
            would_fit.and_then(|_| self.advice(value, mended))
        };
        // Of `1 * x` and `i * 0.5`, it is the integer that is meant as a float.
        let advice = match left_type.scalar() {
            Some(Scalar::Int) => advise(left, right_type),
            _ => advise(right, left_type),
        };
        let help = match op {
            BinaryOp::Remainder if left_type.scalar() == Some(Scalar::Float) => Some("for floats, call `mod`"),
            _ if op.is_comparison()
                && left_type == right_type
                && left_type.as_numeric().is_some_and(Numeric::is_vector) =>
            {
                Some("to compare vectors, call `lessThan` or one of its kin")
            }
            _ => None,
        };
        let (left_name, right_name) = (self.describe(left_type), self.describe(right_type));
        let message = format!("`{}` cannot be applied to {left_name} and {right_name}", self.spelling(operator));
        let (left, right) = (self.span_of(left), self.span_of(right));
        self.report(Code::InvalidOperands, operator, message)
            .label(left, left_name)
            .label(right, right_name)
            .help_if(help)
            .advise(advice);
    }

    #[inline(never)]
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: Id<Expr>,
        value: Id<Expr>,
        operator: Span,
        span: Span,
    ) -> ExprId {
        let target = self.expression(target);
        let value = self.value(value);
        self.assign(op, target, value, operator, span).unwrap_or_else(|| self.module.error(span))
    }

    #[inline(never)]
    fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        operator: Span,
        span: Span,
    ) -> Option<ExprId> {
        // glslang lets `writeonly` memory be updated in place.
        let target = if op.is_some() && !self.is_vulkan() { self.read(target) } else { self.whole(target) };
        let ty = self.type_of(target);
        if !self.write(target) {
            return None;
        }
        if let Some(op) = op
            && ty.as_reference().is_some()
            && let Some(assignment) = self.move_reference(op, target, value, operator, span)
        {
            return Some(assignment);
        }
        let value = match op {
            None if !ty.is_numeric() && !self.check_whole_value(ty, operator) => return None,
            None => self.coerce(value, ty, self.span_of(target), "the left side is"),
            Some(op) => {
                let (left, right, result) = self.fit_operands(op, target, value, operator)?;
                if left != target || result != ty {
                    let message =
                        format!("the result is {}, but the left side is {}", self.describe(result), self.describe(ty));
                    self.report(Code::TypeMismatch, operator, message);
                    return None;
                }
                right
            }
        };
        Some(self.module.assign(op, target, value, span))
    }

    #[inline(never)]
    pub(super) fn conditional(
        &mut self,
        condition: Id<Expr>,
        accept: Id<Expr>,
        reject: Id<Expr>,
        span: Span,
    ) -> ExprId {
        let condition = self.value(condition);
        self.nesting.control += 1;
        let (accept, reject) = (self.value(accept), self.value(reject));
        self.nesting.control -= 1;
        self.select(condition, accept, reject, span).unwrap_or_else(|| self.module.error(span))
    }

    #[inline(never)]
    fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId, span: Span) -> Option<ExprId> {
        let is_test = self.check_condition(condition);
        let (accept, reject) = match self.converted(accept, self.type_of(reject)) {
            Some(accept) => (accept, reject),
            // Of an integer and a float, it is the integer that is to be mended.
            None if Conversion::of(self.type_of(accept), self.type_of(reject)).is_some() => {
                self.coerce(accept, self.type_of(reject), self.span_of(reject), "the other choice is");
                return None;
            }
            None => (accept, self.coerce(reject, self.type_of(accept), self.span_of(accept), "the other choice is")),
        };
        let ty = self.type_of(reject);
        if !is_test || ty.is_error() {
            return None;
        }
        let contents = self.module.types.contents(ty);
        let (code, place) = match ty {
            _ if self.is_opaque(ty, span) => (Code::InvalidOperands, self.dialect.version().language()),
            Type::VOID if self.config.spec == Spec::WebGl2 => (Code::RestrictedOperand, "WebGL 2"),
            _ if self.is_webgl && contents.intersects(Contents::ARRAY | Contents::STRUCT) => {
                (Code::RestrictedOperand, "WebGL")
            }
            _ if !Feature::ArrayOperand.is_in(self.dialect) && contents.contains(Contents::ARRAY) => {
                (Code::RestrictedOperand, if self.is_es() { "ESSL 1.00" } else { "GLSL 1.10" })
            }
            _ => return Some(self.module.select(condition, accept, reject, span)),
        };
        let operator = self.span_of(condition).next_token();
        self.report(code, operator, format!("in {place}, `?:` cannot choose between values of {}", self.describe(ty)));
        None
    }

    /// Whether `condition` is a `bool`.
    #[inline]
    pub(in crate::check) fn check_condition(&mut self, condition: ExprId) -> bool {
        let ty = self.type_of(condition);
        if ty != Type::BOOL && !ty.is_error() {
            self.report_condition(ty, self.span_of(condition));
        }
        ty == Type::BOOL
    }

    #[cold]
    fn report_condition(&mut self, ty: Type, span: Span) {
        let help = ty.as_numeric().map(|shape| match shape.scalar {
            Scalar::Bool => "call `any` or `all`",
            _ => "compare it with something",
        });
        let message = format!("a condition must be a `bool`, not {}", self.describe(ty));
        self.report(Code::ConditionNotBool, span, message).help_if(help);
    }
}

/// The type of `left op right` for scalars, vectors and matrices, if there is such an operation.
#[cfg_attr(for_speed, inline(always))]
fn numeric_result(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    use BinaryOp::*;
    let (a, b) = (left.as_numeric()?, right.as_numeric()?);
    let is_arithmetic = a.scalar == b.scalar && a.scalar != Scalar::Bool;
    let componentwise = || match (a.is_scalar(), b.is_scalar()) {
        (true, _) => Some(right),
        (_, true) => Some(left),
        _ => (left == right).then_some(left),
    };
    match op {
        Multiply if is_arithmetic && (a.is_matrix() && !b.is_scalar() || b.is_matrix() && a.is_vector()) => {
            product(a, b)
        }
        Multiply | Divide | Add | Subtract if is_arithmetic => componentwise(),
        Remainder | BitAnd | BitXor | BitOr if is_arithmetic && a.scalar.is_integer() => componentwise(),
        ShiftLeft | ShiftRight if a.scalar.is_integer() && b.scalar.is_integer() => {
            (b.is_scalar() || a.rows == b.rows).then_some(left)
        }
        Less | Greater | LessEqual | GreaterEqual if is_arithmetic && a.is_scalar() && b.is_scalar() => {
            Some(Type::BOOL)
        }
        Equal | NotEqual if left == right => Some(Type::BOOL),
        And | Xor | Or if left == Type::BOOL && right == Type::BOOL => Some(Type::BOOL),
        Comma => Some(right),
        _ => None,
    }
}

/// A vector is a row on the left, and a column on the right.
fn product(left: Numeric, right: Numeric) -> Option<Type> {
    match left.is_vector() {
        true => (left.rows == right.rows).then(|| Type::vector(left.scalar, right.columns)),
        false => (left.columns == right.rows).then(|| Type::from_numeric(Numeric { columns: right.columns, ..left })),
    }
}
