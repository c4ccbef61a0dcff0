//! Statements.

use super::{Hlsl, Writer};
use crate::arena::List;
use crate::emit::text::ANYTHING;
use crate::ir::{Block, Case, ExprId, Loop, Stmt, StmtKind, VariableId};

impl Writer<'_, Hlsl<'_>> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn stmt(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Declare(variable) => self.local(variable),
            StmtKind::Loop(ref repeat) => return self.kept_loop(repeat),
            StmtKind::Switch { selector, cases, .. } => return self.cases(selector, cases),
            StmtKind::Discard | StmtKind::Demote | StmtKind::TerminateInvocation => self.text.push("discard"),
            _ => return self.c_stmt(kind),
        }
        self.text.push(";");
    }

    fn local(&mut self, id: VariableId) {
        let Some((builtin, arguments)) = self.atomic_initializer(id) else { return self.variable(id) };
        self.typed_name(id);
        self.text.push(";\n");
        self.text.indent(self.depth);
        self.interlocked(builtin, arguments, Some(id));
    }

    /// Left to itself FXC unrolls, which takes long and may fail. But it can crash if it must keep a loop that runs once.
    #[inline(never)]
    fn kept_loop(&mut self, repeat: &Loop) {
        let may_repeat = repeat.condition.is_none_or(|condition| self.module.bool_value(condition) != Some(false));
        self.text.push_if(may_repeat, "[loop] ");
        self.repeat(repeat);
    }

    #[inline(never)]
    fn cases(&mut self, selector: ExprId, cases: List<Case>) {
        self.clause("switch (", Some(selector), ") ");
        self.open();
        for case in &self.module[cases] {
            self.text.indent(self.depth);
            match case.label.and_then(|label| self.module[label].value) {
                Some(value) => {
                    self.text.push("case ");
                    self.literal(self.module[selector].ty, value, ANYTHING);
                }
                None => self.text.push("default"),
            }
            self.text.push(":");
            if !case.body.is_empty() {
                self.text.push(" ");
                self.case_body(case.body);
            }
            self.text.push("\n");
        }
        self.close();
    }

    /// FXC wants a jump at its very end, even where none is reached.
    fn case_body(&mut self, body: Block) {
        self.open();
        self.stmts(body);
        if !matches!(self.module[body].last(), Some(Stmt { kind: StmtKind::Break | StmtKind::Return(_), .. })) {
            self.text.indent(self.depth);
            self.text.push("break;\n");
        }
        self.close();
    }
}
