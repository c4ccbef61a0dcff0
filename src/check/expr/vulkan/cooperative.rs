//! Cooperative matrices: GL_KHR_cooperative_matrix.

use crate::arena::{Id, List};
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{Cooperative, ExprId, ExprKind, Length, Modes};
use crate::lang::{BinaryOp, Feature, Numeric, Scalar, Type};
use crate::source::Span;
use crate::syntax::tree::Expr;

/// The values of `gl_MatrixUseA`, `gl_MatrixUseB` and `gl_MatrixUseAccumulator`.
const USES: [Length; 3] = [Length::Fixed(0), Length::Fixed(1), Length::Fixed(2)];

impl Checker<'_> {
    pub(in crate::check) fn cooperative_type(
        &mut self,
        component: Type,
        arguments: List<Id<Expr>>,
        brackets: Span,
    ) -> Option<Type> {
        if !self.try_feature(Feature::CooperativeMatrix, brackets) {
            return None;
        }
        self.module.layout.modes |= Modes::MEMORY_MODEL;
        let parameters: Option<Vec<Length>> = self.tree[arguments].iter().map(|&it| self.type_parameter(it)).collect();
        let has_brackets = (self.spelling(brackets), self.spelling(brackets.last_token())) == ("<", ">");
        let scalar =
            component.as_numeric().filter(|it| it.is_scalar() && it.scalar != Scalar::Bool).map(|it| it.scalar);
        let (Some(scalar), &[scope, rows, columns, usage], true) = (scalar, &parameters?[..], has_brackets) else {
            self.report(
                Code::InvalidType,
                brackets,
                "a cooperative matrix is written `coopmat<number, scope, rows, columns, use>`",
            );
            return None;
        };
        if usage.fixed().is_some() && !USES.contains(&usage) {
            self.report(
                Code::InvalidType,
                brackets.last_token(),
                "the use of a cooperative matrix is one of the `gl_MatrixUse` constants",
            );
        }
        Some(self.module.types.cooperative(Cooperative { scalar, scope, rows, columns, usage }))
    }

    fn type_parameter(&mut self, written: Id<Expr>) -> Option<Length> {
        let value = Some(self.full_expression(written)).filter(|&value| !self.type_of(value).is_error())?;
        let number = self.module.integer_value(value).filter(|_| self.module[value].is_constant());
        let parameter =
            number.and_then(|it| it.try_into().ok()).map(Length::Fixed).or_else(|| self.specialized_length(value));
        let parameter = parameter.filter(|&it| self.written_default(it).is_none_or(|default| default >= 0));
        if parameter.is_none() {
            self.report(
                Code::NotConstant,
                self.span_of(value),
                "a parameter of a type must be a constant integer, and not negative",
            );
        }
        parameter
    }

    pub(super) fn cooperative_constructor(&mut self, ty: Type, arguments: List<ExprId>, span: Span) -> Option<ExprId> {
        let matrix = *self.module.types.as_cooperative(ty)?;
        let component = Type::vector(matrix.scalar, 1);
        let argument = match self.module[arguments] {
            [only] if self.type_of(only) == component => Some(only),
            [only] if self.type_of(only).as_numeric().is_some_and(Numeric::is_scalar) => {
                Some(self.convert_to(only, component))
            }
            [only] => {
                let other = self.module.types.as_cooperative(self.type_of(only));
                other.filter(|other| Cooperative { scalar: matrix.scalar, ..**other } == matrix).map(|_| only)
            }
            _ => None,
        };
        let Some(argument) = argument else {
            let message = format!(
                "{} is made from one scalar, or from a matrix that differs only in its numbers",
                self.describe(ty)
            );
            self.report(Code::InvalidConstructor, span.first_token(), message);
            return None;
        };
        let arguments = self.module.arguments.add_list([argument]);
        Some(self.module.unfolded(ExprKind::Construct(arguments), ty, span))
    }

    /// The operands as the operator takes them, and the type of its result.
    pub(in crate::check::expr) fn cooperative_operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    ) -> Option<(ExprId, ExprId, Type)> {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        let component = |ty| self.module.types.as_cooperative(ty).map(|matrix| Type::vector(matrix.scalar, 1));
        match (op, component(left_type), component(right_type)) {
            (Add | Subtract | Multiply | Divide, Some(_), _) if left_type == right_type => {
                Some((left, right, left_type))
            }
            (Multiply, Some(component), None) if component == right_type => Some((left, right, left_type)),
            (Multiply, None, Some(component)) if component == left_type => Some((left, right, right_type)),
            _ => None,
        }
    }

    /// Whether `a * b + c` has a meaning.
    pub(super) fn can_multiply_and_add(&self, operands: [ExprId; 3]) -> bool {
        let [Some(a), Some(b), Some(c)] = operands.map(|it| self.module.types.as_cooperative(self.type_of(it))) else {
            return false;
        };
        let may_agree =
            |one: Length, other: Length| one.fixed().zip(other.fixed()).is_none_or(|(one, other)| one == other);
        let shapes =
            [(a.rows, c.rows), (a.columns, b.rows), (b.columns, c.columns), (a.scope, b.scope), (a.scope, c.scope)];
        shapes
            .into_iter()
            .chain([a.usage, b.usage, c.usage].into_iter().zip(USES))
            .all(|(one, other)| may_agree(one, other))
    }
}
