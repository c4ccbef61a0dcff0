//! `break`, `continue`, `return` and `discard`.

use crate::arena::{Id, List};
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{self, ExprId};
use crate::lang::{Builtin, Feature, Stage, Type};
use crate::source::Span;
use crate::syntax::tree::{Expr, StmtKind};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn jump(&mut self, kind: &StmtKind, span: Span) -> Option<ir::StmtKind> {
        let keyword = span.first_token();
        let needs = match *kind {
            StmtKind::Return(value) => return Some(ir::StmtKind::Return(self.returned_value(value, keyword))),
            StmtKind::Break => match self.buffers.enclosing.last_mut() {
                Some(innermost) => {
                    innermost.has_exit = true;
                    return Some(ir::StmtKind::Break);
                }
                None => "in a loop or a `switch`",
            },
            StmtKind::Continue if self.buffers.enclosing.iter().any(|it| it.is_loop) => {
                return Some(ir::StmtKind::Continue);
            }
            StmtKind::Continue => "in a loop",
            StmtKind::Discard | StmtKind::TerminateInvocation if self.stage == Stage::Fragment => {
                self.pass_keyword(keyword);
                self.module.notes.has_discard = true;
                self.buffers.calls.first_discard.get_or_insert(keyword);
                let is_discard = matches!(kind, StmtKind::Discard);
                return Some(if is_discard { ir::StmtKind::Discard } else { ir::StmtKind::TerminateInvocation });
            }
            StmtKind::Demote if self.stage == Stage::Fragment => {
                self.pass_keyword(keyword);
                return Some(ir::StmtKind::Demote);
            }
            StmtKind::Discard | StmtKind::TerminateInvocation | StmtKind::Demote => "in a fragment shader",
            StmtKind::IgnoreIntersection | StmtKind::TerminateRay
                if self.is_vulkan() && self.stage == Stage::AnyHit =>
            {
                self.pass_keyword(keyword);
                let builtin = if matches!(kind, StmtKind::TerminateRay) {
                    Builtin::TerminateRayEXT
                } else {
                    Builtin::IgnoreIntersectionEXT
                };
                return Some(ir::StmtKind::Expr(self.module.builtin(builtin.overload(&[])?, List::EMPTY, keyword)));
            }
            StmtKind::IgnoreIntersection | StmtKind::TerminateRay => "in an any-hit shader",
            StmtKind::Label(_) => "directly in a `switch`",
            _ => return None,
        };
        self.report(Code::MisplacedStatement, keyword, format!("`{}` must stand {needs}", self.spelling(keyword)));
        None
    }

    fn returned_value(&mut self, written: Option<Id<Expr>>, keyword: Span) -> Option<ExprId> {
        self.buffers.enclosing.iter_mut().for_each(|enclosing| enclosing.has_exit = true);
        let current = self.function.as_mut()?;
        current.first_return.get_or_insert(keyword);
        let ir::Function { result, span, .. } = self.module[current.id];
        let value = written.map(|value| self.under_control(|this| this.full_expression(value)));
        let problem = match value {
            None if result == Type::VOID || result.is_error() => return None,
            None => format!("this function must return {}", self.describe(result)),
            Some(_) if result == Type::VOID => "a `void` function cannot return a value".to_owned(),
            Some(value) if self.type_of(value) == result || self.has(Feature::ConvertedResult, keyword) => {
                return Some(self.coerce(value, result, span, "this function returns"));
            }
            Some(value) => return Some(self.report_mismatch(value, result, span, "this function returns")),
        };
        self.report(Code::InvalidReturn, keyword, problem).label(span, "declared here");
        value
    }
}
