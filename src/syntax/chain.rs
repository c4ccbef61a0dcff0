//! Operator precedence. The grammar reads `(operand operator)* operand` flat, and this sorts it out with a stack:
//! a ladder of rules would cost a dozen reductions for each operand.

use super::builder::{Builder, Mark};
use super::tree::{Expr, ExprKind};
use crate::arena::Id;
use crate::lang::{BinaryOp, Name};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Operator {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    /// `? accept :`
    Conditional(Id<Expr>),
}

impl Operator {
    /// `=` and `?:` group from the right, and either may stand on the right of the other: they wait for the end.
    ///
    /// By itself this compiles to a table. Inlined, it becomes a jump that is hard to predict.
    #[inline(never)]
    fn precedence(self) -> u8 {
        match self {
            Operator::Binary(op) => op.precedence(),
            Operator::Assign(_) | Operator::Conditional(_) => BinaryOp::ASSIGNMENT_PRECEDENCE,
        }
    }
}

/// An expression with its parentheses.
#[derive(Clone, Copy)]
pub struct Operand {
    pub expr: Id<Expr>,
    pub span: Span,
}

/// An operator that waits for its right operand, which starts after it.
pub struct PendingOperator {
    left: Operand,
    operator: Operator,
    precedence: u8,
}

/// A chain is known by where its operators start on the stack.
impl Builder {
    #[inline]
    pub fn start_chain(&mut self, left: Operand, operator: Operator) -> Mark {
        self.operators.push(None, PendingOperator { left, operator, precedence: operator.precedence() })
    }

    #[inline]
    pub fn extend_chain(&mut self, start: Mark, operand: Operand, operator: Operator) -> Mark {
        let precedence = operator.precedence();
        let floor = precedence.max(BinaryOp::ASSIGNMENT_PRECEDENCE + 1);
        let (expr, first_token) = self.apply_operators(start, operand.expr, operand.span, floor);
        let left = Operand { expr, span: Span::new(first_token, operand.span.end) };
        self.operators.push(Some(start), PendingOperator { left, operator, precedence })
    }

    #[inline]
    pub fn end_chain(&mut self, start: Mark, last: Operand) -> Id<Expr> {
        self.apply_operators(start, last.expr, last.span, 0).0
    }

    /// Applies the waiting operators of at least this precedence, and gives the result and its first token. An
    /// [`Operand`] would travel through memory, and stall.
    fn apply_operators(&mut self, start: Mark, expr: Id<Expr>, span: Span, floor: u8) -> (Id<Expr>, u32) {
        let mut right = Operand { expr, span };
        while self.operators.mark() > start
            && let Some(PendingOperator { left, operator, .. }) = self.operators.0.pop_if(|it| it.precedence >= floor)
        {
            let (token, span) = (left.span.end, left.span.to(right.span));
            let (first, last) = (left.expr, right.expr);
            // The kind is written in place. One that is put together first stalls when it is copied.
            let expr = self.expr(ExprKind::Name(Name::EMPTY), span);
            let kind = &mut self.tree[expr].kind;
            match operator {
                Operator::Binary(op) => *kind = ExprKind::Binary { op, left: first, right: last, token },
                Operator::Assign(op) => *kind = ExprKind::Assign { op, target: first, value: last, token },
                Operator::Conditional(accept) => {
                    *kind = ExprKind::Conditional { condition: first, accept, reject: last }
                }
            }
            right = Operand { expr, span };
        }
        (right.expr, right.span.start)
    }
}
