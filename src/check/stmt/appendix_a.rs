//! Appendix A of ESSL 1.00: the only loops and indices that every GPU must run, and so the only ones that WebGL takes.

use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{ExprId, ExprKind, Loop, LoopKind, Stmt, StmtKind, Storage, VariableId};
use crate::lang::{BinaryOp, Feature, Stage, Type};
use crate::source::Span;

/// What is wrong with a loop's header, and where.
type Fault = (Span, &'static str);

impl Checker<'_> {
    #[inline]
    pub(super) fn has_restricted_loops(&self) -> bool {
        Feature::LoopRestrictions.is_in(self.dialect) && (self.is_webgl || self.config.options.validate_loop_indexing)
    }

    /// Gives the loop's index, if the rules apply and it has one.
    #[inline(never)]
    pub(super) fn check_loop_is_simple(&mut self, header: &Loop, span: Span) -> Option<VariableId> {
        if !self.has_restricted_loops() {
            return None;
        }
        let keyword = span.first_token();
        let index = match self.module[header.init] {
            [Stmt { kind: StmtKind::Declare(id), .. }] => Some(id),
            _ => None,
        };
        let verdict = match index {
            _ if header.kind != LoopKind::For => Err((keyword, "only `for` loops are allowed here")),
            None => Err((keyword, "the loop must start by declaring one index")),
            Some(index) => self.check_header(header, index, keyword),
        };
        if let Err((place, message)) = verdict {
            self.report(Code::RestrictedLoop, place, message)
                .help("in WebGL 1, write `for (int i = 0; i < MOST; i++)` with a constant `MOST`, and `break` early");
        }
        index
    }

    fn check_header(&self, header: &Loop, index: VariableId, keyword: Span) -> Result<(), Fault> {
        let module = &*self.module;
        let variable = &module[index];
        let parts = [variable.initializer, header.condition, header.step];
        if variable.ty.is_error() || parts.iter().flatten().any(|&part| module[part].ty.is_error()) {
            return Ok(());
        }
        let is_index = |expr: ExprId| matches!(module[expr].kind, ExprKind::Variable(id) if id == index);
        let constant =
            |expr: ExprId, message| if module[expr].is_constant() { Ok(()) } else { Err((module[expr].span, message)) };
        if variable.ty != Type::INT && variable.ty != Type::FLOAT || variable.qualifiers.is_const() {
            return Err((variable.span, "a loop's index must be an `int` or `float` variable"));
        }
        let start = variable.initializer.ok_or((variable.span, "a loop's index needs an initializer"))?;
        constant(start, "a loop's index must start at a constant")?;

        let condition = header.condition.ok_or((keyword, "the loop needs a condition"))?;
        match module[condition].kind {
            ExprKind::Binary { op, left, right } if op.is_comparison() && is_index(left) => {
                constant(right, "a loop's index must be compared with a constant")?;
            }
            _ => {
                return Err((
                    module[condition].span,
                    "the condition must compare the index, on the left, with a constant",
                ));
            }
        }

        let step = header.step.ok_or((keyword, "the loop must step its index"))?;
        match module[step].kind {
            ExprKind::Unary { op, operand } if op.writes() && is_index(operand) => Ok(()),
            ExprKind::Assign { op: Some(BinaryOp::Add | BinaryOp::Subtract), target, value } if is_index(target) => {
                constant(value, "a loop's index must step by a constant")
            }
            _ => Err((module[step].span, "the loop must step its index with `++`, `--`, `+=` or `-=`")),
        }
    }

    #[inline]
    pub(in crate::check) fn is_fixed_loop_index(&self, variable: VariableId) -> bool {
        self.buffers.enclosing.iter().any(|enclosing| enclosing.index == Some(variable))
    }

    #[cold]
    pub(in crate::check) fn report_changed_index(&mut self, index: VariableId, span: Span) -> bool {
        let declared = self.module[index].span;
        self.report(Code::RestrictedLoop, span, "a loop's index cannot be changed in its body")
            .label(declared, "the index");
        true
    }

    /// For an index that is not a constant expression.
    pub(in crate::check) fn check_index_is_simple(&mut self, base: ExprId, index: ExprId) {
        let module = &*self.module;
        let is_uniform =
            matches!(module[base].kind, ExprKind::Variable(id) if module[id].storage() == Storage::Uniform);
        if !self.has_restricted_loops() || self.stage == Stage::Vertex && is_uniform {
            return;
        }
        let mut culprit = None;
        module.walk_live(index, &mut |expr| {
            let is_simple = match module[expr].kind {
                ExprKind::Variable(id) => module[expr].is_constant() || self.is_fixed_loop_index(id),
                kind => !matches!(kind, ExprKind::Call { .. }),
            };
            culprit = culprit.or((!is_simple).then_some(module[expr].span));
            culprit.is_none()
        });
        if let Some(span) = culprit {
            self.report(Code::RestrictedIndex, span, "this index may hold only constants and loop indices")
                .help("in WebGL 1, loop over the array and pick the element with `if`");
        }
    }
}
