//! The statements of a function, where its variables are declared, and how both are printed.

use super::values::{Declared, POSTFIX, State, Traits, Value};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::globals::types::Declaration;
use crate::read::text::{Buffer, Piece, Text, put};
use crate::read::{Reader, Result};
use spirv::{Decoration, Op};

pub type Block = Vec<Line>;

pub struct Line {
    pub word: u32,
    pub statement: Statement,
}

pub enum Statement {
    Expression(Text),
    /// The first assignment to a variable, which declares it unless it is needed outside this scope.
    Start {
        variable: Id,
        value: Text,
    },
    Break,
    Continue,
    /// `return`, `discard` and their kin.
    Exit(Text),
    If {
        condition: Condition,
        accept: Block,
        reject: Block,
    },
    /// `mentions` is the count of mentions at its end.
    Loop {
        condition: Option<Condition>,
        step: Vec<Text>,
        body: Block,
        mentions: u32,
    },
    DoWhile {
        body: Block,
        condition: Condition,
    },
    Switch {
        selector: Text,
        cases: Vec<(Vec<Text>, Block)>,
    },
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub value: Value,
    pub is_negated: bool,
}

impl Condition {
    pub fn negated(self) -> Condition {
        Condition { is_negated: !self.is_negated, ..self }
    }
}

impl Piece for Condition {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        if self.is_negated { ("!", self.value.at(POSTFIX)).write(to, from) } else { self.value.text.write(to, from) }
    }
}

/// In levels.
struct Indent(usize);

impl Piece for Indent {
    fn write(self, to: &mut Buffer, _: Option<&Buffer>) {
        // Past some depth, more blanks help no reader, and would make the text grow faster than the module.
        const BLANKS: [u8; 96] = [b' '; 96];
        to.push_first(BLANKS.len().min(4 * self.0), &BLANKS);
    }
}

impl Reader<'_> {
    pub(super) fn emit(&mut self, statement: Statement) {
        self.body.lines.push(Line { word: self.word, statement });
    }

    /// The statements that `read` emits, in a scope of their own.
    pub(super) fn scoped(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        let scope = self.body.open_scopes.len() as u32;
        self.body.open_scopes.push(true);
        let outer = (std::mem::take(&mut self.body.lines), std::mem::replace(&mut self.body.scope, scope));
        self.nested(read)?;
        self.body.open_scopes[scope as usize] = false;
        self.body.scope = outer.1;
        Ok(std::mem::replace(&mut self.body.lines, outer.0))
    }

    /// A variable of the function, which must now be declared where this can see it.
    pub(super) fn mention(&mut self, id: Id) -> Result<Value> {
        let (slot, body) = (self.module.slot(id, self.word)?, &mut self.body);
        let state = &mut self.states[slot];
        body.mentions += 1;
        state.last_mention = body.mentions;
        if !matches!(state.declared, Declared::In(scope) if body.open_scopes.get(scope as usize) == Some(&true)) {
            self.declare_ahead(id)?;
        }
        let is_phi = self.module.definitions[slot].op == Op::Phi;
        Ok(Value::atom(self.states[slot].name, if is_phi { Traits::LOCAL | Traits::PHI } else { Traits::LOCAL }))
    }

    pub(super) fn declare_ahead(&mut self, id: Id) -> Result<()> {
        if std::mem::replace(&mut self.state(id)?.declared, Declared::Ahead) != Declared::Ahead {
            self.body.ahead.push(id);
        }
        Ok(())
    }

    pub(super) fn assign_local(&mut self, id: Id, value: Text) -> Result<()> {
        let (scope, state) = (self.body.scope, self.state(id)?);
        if state.declared == Declared::NotYet && !state.uses.is_hidden {
            state.declared = Declared::In(scope);
            self.emit(Statement::Start { variable: id, value });
        } else {
            let variable = self.mention(id)?;
            self.assign(variable, Value::atom(value, Traits::empty()));
        }
        Ok(())
    }

    /// `float x[2]`, for a variable or a result.
    pub(super) fn local_declaration(&mut self, id: Id) -> Result<(Option<&'static str>, Declaration)> {
        let mut ty = self.type_of(id)?;
        if let (Shape::Pointer { pointee, .. }, Op::Variable) = (self.shape(ty)?, self.op_of(id)?) {
            ty = pointee;
        }
        let name = self.state(id)?.name;
        Ok((self.module.has(id, Decoration::NoContraction).then_some("precise "), self.declaration(ty, name)?))
    }

    pub(super) fn print(&mut self, block: &[Line], indent: usize) -> Result<()> {
        let mut lines = block.iter().peekable();
        while let Some(line) = lines.next() {
            self.word = line.word;
            self.spend()?;
            self.functions.mark(line.word);
            put!(self.functions, Indent(indent));
            match lines.next_if(|next| self.starts_loop(&line.statement, &next.statement)) {
                Some(next) => self.print_statement(&next.statement, Some(&line.statement), indent)?,
                None => self.print_statement(&line.statement, None, indent)?,
            }
            put!(self.functions, "\n");
        }
        Ok(())
    }

    /// Whether `first` declares a variable that only the `for` after it needs.
    fn starts_loop(&self, first: &Statement, second: &Statement) -> bool {
        let (&Statement::Start { variable, .. }, Statement::Loop { step, mentions, .. }) = (first, second) else {
            return false;
        };
        !step.is_empty() && self.module.find(variable).is_some_and(|slot| self.states[slot].last_mention <= *mentions)
    }

    fn print_statement(&mut self, statement: &Statement, start: Option<&Statement>, indent: usize) -> Result<()> {
        match statement {
            Statement::Expression(text) | Statement::Exit(text) => put!(self.functions, *text, ";"),
            &Statement::Start { variable, value } => {
                match *self.state(variable)? {
                    State { declared: Declared::Ahead, name, .. } => put!(self.functions, name),
                    _ => put!(self.functions, self.local_declaration(variable)?),
                }
                put!(self.functions, " = ", value, ";");
            }
            Statement::Break => put!(self.functions, "break;"),
            Statement::Continue => put!(self.functions, "continue;"),
            Statement::If { condition, accept, reject } => self.print_if(*condition, accept, reject, indent)?,
            Statement::Loop { condition, step, body, .. } => {
                self.print_loop_header(start, *condition, step, indent)?;
                self.print_braced(body, indent)?;
            }
            Statement::DoWhile { body, condition } => {
                put!(self.functions, "do ");
                self.print_braced(body, indent)?;
                put!(self.functions, " while (", *condition, ");");
            }
            Statement::Switch { selector, cases } => self.print_switch(*selector, cases, indent)?,
        }
        Ok(())
    }

    fn print_if(&mut self, condition: Condition, accept: &Block, reject: &Block, indent: usize) -> Result<()> {
        put!(self.functions, "if (", condition, ") ");
        self.print_braced(accept, indent)?;
        put!(self.functions, (!reject.is_empty()).then_some(" else "));
        match &reject[..] {
            [] => Ok(()),
            [Line { statement: next @ Statement::If { .. }, .. }] => self.print_statement(next, None, indent),
            _ => self.print_braced(reject, indent),
        }
    }

    fn print_loop_header(
        &mut self,
        start: Option<&Statement>,
        condition: Option<Condition>,
        step: &[Text],
        indent: usize,
    ) -> Result<()> {
        if let Some(condition) = condition.filter(|_| step.is_empty()) {
            put!(self.functions, "while (", condition, ") ");
            return Ok(());
        }
        put!(self.functions, "for (");
        match start {
            Some(start) => self.print_statement(start, None, indent)?,
            None => put!(self.functions, ";"),
        }
        match condition {
            Some(condition) => put!(self.functions, " ", condition, ";"),
            None => put!(self.functions, ";"),
        }
        for (position, &text) in step.iter().enumerate() {
            put!(self.functions, if position == 0 { " " } else { ", " }, text);
        }
        put!(self.functions, ") ");
        Ok(())
    }

    fn print_switch(&mut self, selector: Text, cases: &[(Vec<Text>, Block)], indent: usize) -> Result<()> {
        put!(self.functions, "switch (", selector, ") {\n");
        for (labels, body) in cases {
            for (position, &label) in labels.iter().enumerate() {
                put!(self.functions, Indent(indent + 1));
                put!(self.functions, label, if position + 1 < labels.len() { ":\n" } else { ": " });
            }
            self.print_braced(body, indent + 1)?;
            put!(self.functions, "\n");
        }
        put!(self.functions, Indent(indent));
        put!(self.functions, "}");
        Ok(())
    }

    fn print_braced(&mut self, block: &[Line], indent: usize) -> Result<()> {
        put!(self.functions, "{\n");
        self.print(block, indent + 1)?;
        put!(self.functions, Indent(indent));
        put!(self.functions, "}");
        Ok(())
    }
}
