//! Statements.

use super::expressions::LISTED;
use super::{Wgsl, Writer};
use crate::arena::List;
use crate::emit::text::{ANYTHING, POSTFIX, PREFIX, Word};
use crate::ir::{Block, Case, ExprId, ExprKind, Loop, LoopKind, Stmt, StmtKind, VariableId};
use crate::lang::{BinaryOp, Builtin, Type, UnaryOp};

impl Writer<'_, Wgsl<'_>> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn stmt(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Declare(variable) => match self.exchanged(variable) {
                Some(arguments) => return self.exchange(variable, arguments),
                None => self.local(variable),
            },
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(block) | StmtKind::Sequence(block) => return self.braces(block),
            StmtKind::If { condition, accept, reject, .. } => return self.choice(condition, accept, reject),
            StmtKind::Loop(ref repeat) => return self.scoped_loop(repeat),
            StmtKind::Switch { selector, cases, .. } => return self.cases(selector, cases),
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => self.jump(kind),
            StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation => self.text.push("discard"),
        }
        self.text.push(";");
    }

    /// Without its last semicolon.
    fn effect(&mut self, id: ExprId) {
        match self.module[id].kind {
            ExprKind::Assign { op, target, value } => {
                self.expr(target, PREFIX);
                self.text.push_word(Word::assignment(op));
                self.expr(value, ANYTHING);
            }
            ExprKind::Unary { op, operand } => {
                self.expr(operand, POSTFIX);
                self.text.push(if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) { "++" } else { "--" });
            }
            ExprKind::Binary { op: BinaryOp::Comma, left, right } => {
                self.effect(left);
                self.next_line();
                self.effect(right);
            }
            ExprKind::Builtin { overload, .. } if overload.get().builtin == Builtin::Barrier => self.barriers(),
            ExprKind::Builtin { .. } if self.module[id].ty != Type::VOID => {
                self.text.push("_ = ");
                self.expr(id, ANYTHING);
            }
            _ => self.expr(id, ANYTHING),
        }
    }

    fn next_line(&mut self) {
        self.text.push(";\n");
        self.text.indent(self.depth);
    }

    /// WGSL orders memory only where all invocations meet, so each meeting does the work of the shader's fences.
    fn barriers(&mut self) {
        self.text.push("workgroupBarrier()");
        for (barrier, is_due) in
            [("storageBarrier()", self.fences_buffers()), ("textureBarrier()", self.fences_images())]
        {
            if is_due {
                self.next_line();
                self.text.push(barrier);
            }
        }
    }

    /// The arguments of the `atomicCompSwap` that a variable starts as.
    #[inline]
    fn exchanged(&self, variable: VariableId) -> Option<List<ExprId>> {
        match self.module[self.module[variable].initializer?].kind {
            ExprKind::Builtin { overload, arguments } if overload.get().builtin == Builtin::AtomicCompSwap => {
                Some(arguments)
            }
            _ => None,
        }
    }

    /// WGSL's exchange may fail though the values were equal.
    #[cold]
    fn exchange(&mut self, original: VariableId, arguments: List<ExprId>) {
        self.text.push("var ");
        self.name_variable(original);
        self.text.push(": ");
        self.type_name(self.module[original].ty);
        self.next_line();
        self.text.push("loop ");
        self.open();
        self.text.indent(self.depth);
        self.text.push("let ");
        let attempt = self.name_own("attempt");
        self.spelled_call(" = atomicCompareExchangeWeak(&$0, $1, $2)", Type::VOID, &self.module[arguments], LISTED);
        self.next_line();
        self.variable_name(original);
        self.text.push(" = ");
        self.text.repeat(attempt);
        self.text.push(".old_value");
        self.next_line();
        self.text.push("if ");
        self.text.repeat(attempt);
        self.text.push(".exchanged || ");
        self.variable_name(original);
        self.text.push(" != ");
        self.expr(self.module[arguments.id(1)], PREFIX);
        self.text.push(" { break; }\n");
        self.close();
    }

    #[inline(never)]
    fn choice(&mut self, condition: ExprId, accept: Block, reject: Block) {
        self.text.push("if ");
        self.expr(condition, ANYTHING);
        self.text.push(" ");
        self.braces(accept);
        match self.module[reject] {
            [] => {}
            [Stmt { kind: StmtKind::If { condition, accept, reject, .. }, .. }] => {
                self.text.push(" else ");
                self.choice(condition, accept, reject);
            }
            _ => {
                self.text.push(" else ");
                self.braces(reject);
            }
        }
    }

    #[inline(never)]
    fn scoped_loop(&mut self, repeat: &Loop) {
        let has_several_steps =
            repeat.step.is_some_and(|step| matches!(self.module[step].kind, ExprKind::Binary { .. }));
        let is_for = repeat.kind == LoopKind::For && !has_several_steps;
        match &self.module[repeat.init] {
            [] if is_for && repeat.step.is_some() => self.for_loop(None, repeat),
            [] => self.plain_loop(repeat),
            [Stmt { kind: init @ (StmtKind::Declare(_) | StmtKind::Expr(_)), .. }] if is_for => {
                self.for_loop(Some(init), repeat)
            }
            _ => {
                self.open();
                self.stmts(repeat.init);
                self.text.indent(self.depth);
                self.scoped_loop(&Loop { init: List::EMPTY, ..*repeat });
                self.text.push("\n");
                self.close();
            }
        }
    }

    /// A loop without a condition would have to hold a way out.
    fn condition(&mut self, repeat: &Loop) {
        match repeat.condition {
            Some(condition) => self.expr(condition, ANYTHING),
            None => self.text.push("true"),
        }
    }

    fn for_loop(&mut self, init: Option<&StmtKind>, repeat: &Loop) {
        self.text.push("for (");
        match init {
            Some(init) => self.stmt(init),
            None => self.text.push(";"),
        }
        self.text.push(" ");
        self.condition(repeat);
        self.text.push("; ");
        if let Some(step) = repeat.step {
            self.effect(step);
        }
        self.text.push(") ");
        self.braces(repeat.body);
    }

    fn plain_loop(&mut self, repeat: &Loop) {
        if repeat.kind != LoopKind::DoWhile && repeat.step.is_none() {
            self.text.push("while ");
            self.condition(repeat);
            self.text.push(" ");
            return self.braces(repeat.body);
        }
        self.text.push("loop ");
        self.open();
        if repeat.kind != LoopKind::DoWhile {
            self.text.indent(self.depth);
            self.text.push("if !(");
            self.condition(repeat);
            self.text.push(") { break; }\n");
        }
        self.stmts(repeat.body);
        self.text.indent(self.depth);
        self.text.push("continuing ");
        self.open();
        self.text.indent(self.depth);
        match repeat.step {
            Some(step) => self.effect(step),
            None => {
                self.text.push("break if !(");
                self.condition(repeat);
                self.text.push(")");
            }
        }
        self.text.push(";\n");
        self.close();
        self.text.push("\n");
        self.close();
    }

    #[inline(never)]
    fn cases(&mut self, selector: ExprId, cases: List<Case>) {
        self.text.push("switch ");
        self.expr(selector, ANYTHING);
        self.text.push(" ");
        self.open();
        for group in self.module[cases].split_inclusive(|case| !case.body.is_empty()) {
            self.text.indent(self.depth);
            self.text.push(if matches!(group, [Case { label: None, .. }]) { "" } else { "case " });
            self.list(group, |writer, case| match case.label.and_then(|label| writer.module[label].value) {
                Some(value) => writer.literal(writer.module[selector].ty, value, LISTED),
                None => writer.text.push("default"),
            });
            self.text.push(": ");
            self.open();
            self.case_body(group[group.len() - 1].body);
            self.close();
            self.text.push("\n");
        }
        self.close();
    }

    /// Without its last `break`, and without the braces around its end.
    fn case_body(&mut self, body: List<Stmt>) {
        let Some(last) = self.module[body].last() else { return };
        self.stmts(body.without_last());
        match last.kind {
            StmtKind::Break => {}
            StmtKind::Sequence(inner) => self.case_body(inner),
            StmtKind::Block(inner) if body.len() == 1 => self.case_body(inner),
            ref kind => {
                self.text.indent(self.depth);
                self.stmt(kind);
                self.text.push("\n");
            }
        }
    }
}
