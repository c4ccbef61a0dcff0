//! The `[[…]]` attributes of `EXT_control_flow_attributes`.

use crate::arena::{Id, List};
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::FlowHint;
use crate::lang::Feature;
use crate::source::Span;
use crate::syntax::tree::{Attribute, Stmt, StmtKind};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn flow_hint(&mut self, attributes: List<Attribute>, stmt: Id<Stmt>, span: Span) -> Option<FlowHint> {
        self.require(Feature::ControlFlowAttribute, span.first_token());
        let is_loop = match self.tree[stmt].kind {
            StmtKind::Loop { .. } | StmtKind::DoWhile { .. } => true,
            StmtKind::If { .. } | StmtKind::Switch { .. } => false,
            _ => {
                self.report(
                    Code::InvalidAttribute,
                    span.first_token(),
                    "attributes stand only before loops, `if` and `switch`",
                );
                return None;
            }
        };
        self.tree[attributes].iter().fold(None, |hint, attribute| self.attribute(attribute, is_loop).or(hint))
    }

    fn attribute(&mut self, attribute: &Attribute, is_loop: bool) -> Option<FlowHint> {
        let span = attribute.name.span();
        let argument = attribute.argument.map(|argument| self.full_expression(argument));
        let hint = match (self.spelling(span), is_loop) {
            ("unroll", true) | ("flatten", false) => Some(FlowHint::Straighten),
            ("dont_unroll" | "loop", true) | ("dont_flatten" | "branch", false) => Some(FlowHint::Keep),
            ("dependency_infinite", true) => None,
            ("dependency_length", true) => {
                let constant = argument.filter(|&argument| self.module[argument].is_constant());
                if constant.and_then(|it| self.module.integer_value(it)).is_none_or(|length| length <= 0) {
                    self.report(
                        Code::InvalidAttribute,
                        span,
                        "`dependency_length` takes a constant integer above zero",
                    );
                }
                return None;
            }
            _ => {
                self.report(Code::IgnoredAttribute, span, "this attribute means nothing on this statement");
                return None;
            }
        };
        if argument.is_some() {
            self.report(Code::InvalidAttribute, span, "this attribute takes no argument");
        }
        hint
    }
}
