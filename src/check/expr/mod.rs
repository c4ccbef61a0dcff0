//! Expressions. Each function here gives an expression of the error type, and says nothing, if an operand has it.

mod access;
mod builtin_call;
mod call;
mod constructor;
mod convert;
mod inexact;
mod list;
mod no_overload;
mod operators;
mod place;
mod vulkan;

use super::Checker;
use super::scope::Symbol;
use crate::arena::Id;
use crate::diagnostic::Code;
use crate::ir::{Bits, ExprFlags, ExprId, Usage, VariableId};
use crate::lang::{Builtin, Feature, Name, Type};
use crate::source::Span;
use crate::syntax::tree::{Expr, ExprKind, Literal};
use operators::is_short_run;

impl Checker<'_> {
    /// An expression that is no part of another, and whose value is needed.
    #[inline]
    pub(super) fn full_expression(&mut self, id: Id<Expr>) -> ExprId {
        let value = self.value(id);
        self.check_tree_depth(self.module[value].depth.into(), self.span_of(value));
        value
    }

    /// An expression whose value is read.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn value(&mut self, id: Id<Expr>) -> ExprId {
        let expr = self.expression(id);
        self.read(expr)
    }

    /// An expression that may be a variable, or a part of one, which is not read.
    #[inline(never)]
    pub(super) fn expression(&mut self, id: Id<Expr>) -> ExprId {
        if self.buffers.record.is_on() { self.recorded_expression(id) } else { self.expression_by_kind(id) }
    }

    /// Apart, so that any other compile has nothing to do on its way back.
    #[inline(never)]
    fn recorded_expression(&mut self, id: Id<Expr>) -> ExprId {
        let checked = self.expression_by_kind(id);
        self.buffers.record.note_expr(id, checked);
        checked
    }

    #[inline(always)]
    fn expression_by_kind(&mut self, id: Id<Expr>) -> ExprId {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Name(name) => self.name_expression(name, expr.span),
            ExprKind::Literal(ref literal) => self.literal(literal, expr.span),
            _ => self.nested_expression(id, expr),
        }
    }

    #[inline(never)]
    fn nested_expression(&mut self, id: Id<Expr>, &Expr { ref kind, span }: &Expr) -> ExprId {
        // Clamping an index adds a level, which the writers must have the stack for.
        let levels = if matches!(kind, ExprKind::Index(..)) { 2 } else { 1 };
        let result = self.nested(levels, span, |this| this.compound_expression(id, kind, span));
        result.unwrap_or_else(|| self.module.error(span))
    }

    #[inline(always)]
    fn compound_expression(&mut self, id: Id<Expr>, kind: &ExprKind, span: Span) -> ExprId {
        match *kind {
            // Only an initializer can be a list.
            ExprKind::Name(_) | ExprKind::Literal(_) | ExprKind::List(_) => self.module.error(span),
            ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ExprKind::Binary { op, left, right, token } if is_short_run(span, token) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right, Span::token(token), span)
            }
            ExprKind::Binary { .. } => self.binary_chain(id),
            ExprKind::Assign { op, target, value, token } => {
                self.assignment(op, target, value, Span::token(token), span)
            }
            ExprKind::Conditional { condition, accept, reject } => self.conditional(condition, accept, reject, span),
            ExprKind::Index(base, index) => self.index(base, index, span),
            ExprKind::Field(base, name) => {
                let base = self.expression(base);
                self.select_part(base, name, span)
            }
            ExprKind::Method(base, name) => self.method(base, name, span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
        }
    }

    #[inline(never)]
    fn literal(&mut self, literal: &Literal, span: Span) -> ExprId {
        let (ty, bits) = match *literal {
            Literal::Float(value) => (Type::FLOAT, value.into()),
            Literal::Int(value) => (Type::INT, value.into()),
            Literal::Uint(value) => (Type::UINT, value.into()),
            Literal::Sized(number) => (Type::vector(number.scalar(), 1), number.bits()),
            Literal::String if self.is_vulkan() => return self.string(span),
            Literal::String => return self.module.error(span),
            Literal::Bool(value) => (Type::BOOL, value.into()),
            Literal::Yuv(standard) => {
                self.pass_keyword(span);
                (Type::YUV_STANDARD, Bits(standard as u64))
            }
        };
        self.module.literal(ty, &[bits], span)
    }

    #[inline(never)]
    fn name_expression(&mut self, name: Name, span: Span) -> ExprId {
        if let Some(Symbol::Variable(id)) = self.buffers.scopes.find(name).map(|binding| binding.symbol) {
            return self.use_variable(id, span);
        }
        self.uncommon_name(name, span)
    }

    #[inline(always)]
    pub(super) fn use_variable(&mut self, id: VariableId, span: Span) -> ExprId {
        self.module[id].usage |= Usage::USED;
        self.module.variable(id, span)
    }

    #[inline(never)]
    fn uncommon_name(&mut self, name: Name, span: Span) -> ExprId {
        match self.buffers.scopes.find(name).map(|binding| binding.symbol) {
            Some(Symbol::Member { block, index }) => {
                self.module[block].usage |= Usage::USED;
                let base = self.module.variable(block, span);
                if self.type_of(base).as_struct().is_some() {
                    return self.field(base, index, span);
                }
            }
            Some(Symbol::Function(_)) if Feature::SeparateFunctionNames.is_in(self.dialect) => {
                let hidden = self.buffers.scopes.meanings(name).find(|symbol| !matches!(symbol, Symbol::Function(_)));
                match hidden {
                    Some(Symbol::Variable(id)) => return self.use_variable(id, span),
                    _ => self.report_wrong_kind(name, span, "a value"),
                }
            }
            Some(_) => self.report_wrong_kind(name, span, "a value"),
            None if Builtin::named(name)
                .is_some_and(|it| it.overloads().any(|id| self.is_open(id.get().gate.get(), span))) =>
            {
                self.report_wrong_kind(name, span, "a value")
            }
            None => match self.builtin_value(name, span) {
                Some(value) => return value,
                None => self.report_undeclared(name, span, "identifier"),
            },
        }
        self.module.error(span)
    }

    /// Says what folding `expr` ran into. `span` is its operator or function.
    #[inline]
    fn after_folding(&mut self, expr: ExprId, span: Span) -> ExprId {
        let node = &self.module[expr];
        if node.flags.contains(ExprFlags::UNDEFINED) || node.is_constant() && node.value.is_none() {
            return self.report_folding(expr, span);
        }
        expr
    }

    #[cold]
    fn report_folding(&mut self, expr: ExprId, span: Span) -> ExprId {
        if self.module[expr].value.is_some() {
            let message = format!("`{}` has no defined result for these constants", self.spelling(span));
            self.report(Code::UndefinedConstant, span, message);
            return expr;
        }
        if self.module.constants.is_over_budget() {
            self.report_constant_budget(span);
        }
        self.module.error(span)
    }

    fn report_constant_budget(&mut self, span: Span) {
        let limit = self.config.limits.constant_scalars;
        self.give_up(span, format!("the constants take more than {limit} scalars (limit `constant_scalars`)"));
    }
}
