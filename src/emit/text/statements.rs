//! Statements. Each takes whole lines, and every body has braces.

use super::expressions::ANYTHING;
use super::{Language, Writer};
use crate::arena::List;
use crate::ir::{Block, Case, ExprId, Loop, LoopKind, Stmt, StmtKind};

impl<L: Language> Writer<'_, L> {
    /// From the opening brace to the closing one, after which the line is still open.
    pub fn braces(&mut self, block: Block) {
        self.open();
        self.stmts(block);
        self.close();
    }

    pub fn open(&mut self) {
        self.text.push("{\n");
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.text.indent(self.depth);
        self.text.push("}");
    }

    pub fn stmts(&mut self, stmts: List<Stmt>) {
        for stmt in &self.module[stmts] {
            match stmt.kind {
                _ if self.text.has_overflowed() => return,
                StmtKind::Sequence(inner) => self.stmts(inner),
                ref kind => {
                    self.text.indent(self.depth);
                    L::stmt(self, kind);
                    self.text.push("\n");
                }
            }
        }
    }

    /// `break`, `continue` or `return`, without its semicolon.
    #[cfg_attr(for_speed, inline(always))]
    pub fn jump(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Return(Some(value)) => {
                self.text.push("return ");
                self.expr(value, ANYTHING);
            }
            StmtKind::Return(None) => self.text.push("return"),
            StmtKind::Continue => self.text.push("continue"),
            _ => self.text.push("break"),
        }
    }

    #[inline(never)]
    pub fn branch(&mut self, condition: ExprId, accept: Block, reject: Block) {
        self.text.push("if (");
        self.expr(condition, ANYTHING);
        self.text.push(") ");
        self.braces(accept);
        if reject.is_empty() {
            return;
        }
        self.text.push(" else ");
        match self.module[reject] {
            [Stmt { kind: StmtKind::If { condition, accept, reject, .. }, .. }] => {
                self.branch(condition, accept, reject);
            }
            _ => self.braces(reject),
        }
    }

    #[inline(never)]
    pub fn repeat(&mut self, repeat: &Loop) {
        match &self.module[repeat.init] {
            [] => self.repeat_after(None, repeat),
            [Stmt { kind: kind @ (StmtKind::Declare(_) | StmtKind::Expr(_)), .. }] if repeat.kind == LoopKind::For => {
                self.repeat_after(Some(kind), repeat);
            }
            _ => {
                self.open();
                self.stmts(repeat.init);
                self.text.indent(self.depth);
                self.repeat_after(None, repeat);
                self.text.push("\n");
                self.close();
            }
        }
    }

    fn repeat_after(&mut self, init: Option<&StmtKind>, repeat: &Loop) {
        match repeat.kind {
            LoopKind::For => {
                self.text.push("for (");
                match init {
                    Some(init) => L::stmt(self, init),
                    None => self.text.push(";"),
                }
                self.clause(" ", repeat.condition, ";");
                self.clause(" ", repeat.step, ") ");
                self.braces(repeat.body);
            }
            LoopKind::While => {
                self.clause("while (", repeat.condition, ") ");
                self.braces(repeat.body);
            }
            LoopKind::DoWhile => {
                self.text.push("do ");
                self.braces(repeat.body);
                self.clause(" while (", repeat.condition, ");");
            }
        }
    }

    /// `before` is written only with an expression.
    pub fn clause(&mut self, before: &str, expr: Option<ExprId>, after: &str) {
        if let Some(expr) = expr {
            self.text.push(before);
            self.expr(expr, ANYTHING);
        }
        self.text.push(after);
    }

    #[inline(never)]
    pub fn switch(&mut self, selector: ExprId, cases: List<Case>) {
        self.clause("switch (", Some(selector), ") ");
        self.open();
        let mut label_end = None;
        for case in &self.module[cases] {
            self.text.indent(self.depth);
            self.clause("case ", case.label, if case.label.is_some() { ":\n" } else { "default:\n" });
            label_end = Some(self.text.len());
            self.depth += 1;
            self.stmts(case.body);
            self.depth -= 1;
        }
        // The last label needs a statement, and an empty one has left no trace.
        if label_end == Some(self.text.len()) {
            self.text.indent(self.depth + 1);
            self.text.push("break;\n");
        }
        self.close();
    }
}
