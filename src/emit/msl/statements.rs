//! Statements.

use super::{Msl, Writer};
use crate::arena::List;
use crate::emit::text::ANYTHING;
use crate::ir::{Case, ExprId, Module, Stmt, StmtKind};
use crate::lang::Scalar;

impl Writer<'_, Msl<'_>> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn stmt(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Declare(variable) => {
                self.variable(variable);
                self.text.push(";");
            }
            StmtKind::Switch { selector, cases, .. } => self.scoped_switch(selector, cases),
            StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation => {
                self.text.push("discard_fragment();")
            }
            _ => self.c_stmt(kind),
        }
    }

    /// No label may lie past an initializer, so a case that declares anything gets braces.
    #[inline(never)]
    fn scoped_switch(&mut self, selector: ExprId, cases: List<Case>) {
        self.clause("switch (", Some(selector), ") ");
        self.open();
        for case in &self.module[cases] {
            self.text.indent(self.depth);
            match case.label.and_then(|label| self.module.value(label)) {
                Some(value) => {
                    self.text.push("case ");
                    self.number(self.module[selector].ty.scalar().unwrap_or(Scalar::Int), value[0], ANYTHING);
                }
                None => self.text.push("default"),
            }
            if declares(self.module, case.body) {
                self.text.push(": ");
                self.braces(case.body);
                self.text.push("\n");
            } else {
                self.text.push(":\n");
                self.depth += 1;
                self.stmts(case.body);
                self.depth -= 1;
            }
        }
        self.close();
    }
}

fn declares(module: &Module, stmts: List<Stmt>) -> bool {
    module[stmts].iter().any(|stmt| match stmt.kind {
        StmtKind::Sequence(inner) => declares(module, inner),
        kind => matches!(kind, StmtKind::Declare(_)),
    })
}
