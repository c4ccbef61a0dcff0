//! The `[[…]]` attributes of `EXT_control_flow_attributes` and `EXT_control_flow_attributes2`.

use crate::arena::{Id, List};
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{ExprId, FlowHint, LoopCount};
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
        let start = self.tree[stmt].span.start;
        self.tree[attributes].iter().fold(None, |hint, attribute| self.attribute(attribute, is_loop, start).or(hint))
    }

    /// `start` is the first token of the statement.
    fn attribute(&mut self, attribute: &Attribute, is_loop: bool, start: u32) -> Option<FlowHint> {
        let span = attribute.name.span();
        let argument = attribute.argument.map(|argument| self.full_expression(argument));
        if argument.is_some_and(|argument| !self.check_attribute_argument(argument)) {
            return None;
        }
        if is_loop
            && Feature::LoopCount.is_built()
            && let Some(kind) = loop_count(self.spelling(span))
            && self.try_feature(Feature::LoopCount, span)
        {
            let count = self.attribute_count(argument, span)?;
            self.module.notes.loop_counts.push((start, kind, count));
            return None;
        }
        let hint = match (self.spelling(span), is_loop) {
            ("unroll", true) | ("flatten", false) => Some(FlowHint::Straighten),
            ("dont_unroll" | "loop", true) | ("dont_flatten" | "branch", false) => Some(FlowHint::Keep),
            ("dependency_infinite", true) => None,
            ("dependency_length", true) => {
                self.attribute_count(argument, span);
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

    /// Tells whether the argument is a constant, as even that of an unknown attribute must be.
    pub(in crate::check) fn check_attribute_argument(&mut self, argument: ExprId) -> bool {
        let is_constant = self.module[argument].is_constant() || self.is_specialized(argument);
        if !is_constant && !self.type_of(argument).is_error() {
            self.report(Code::InvalidAttribute, self.span_of(argument), "an attribute's argument must be a constant");
        }
        is_constant
    }

    fn attribute_count(&mut self, argument: Option<ExprId>, name: Span) -> Option<u32> {
        let number = argument.filter(|&it| self.module[it].is_constant()).and_then(|it| self.module.integer_value(it));
        let count = number.and_then(|number| u32::try_from(number).ok()).filter(|&count| count > 0);
        if count.is_none() {
            let message = format!("`{}` takes a constant integer above zero", self.spelling(name));
            self.report(Code::InvalidAttribute, name, message);
        }
        count
    }
}

fn loop_count(attribute: &str) -> Option<LoopCount> {
    match attribute {
        "min_iterations" => Some(LoopCount::MinIterations),
        "max_iterations" => Some(LoopCount::MaxIterations),
        "iteration_multiple" => Some(LoopCount::IterationMultiple),
        "peel_count" => Some(LoopCount::PeelCount),
        "partial_count" => Some(LoopCount::PartialCount),
        _ => None,
    }
}
