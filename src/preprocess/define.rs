//! `#define` and `#undef`.

use super::Preprocessor;
use super::macros::{Definition, MacroKind};
use super::paste::is_paste;
use crate::arena::List;
use crate::diagnostic::Code;
use crate::lang::{Feature, Name};
use crate::source::{Token, TokenKind};

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, line: &[Token]) {
        let Some(name) = self.macro_name(line) else { return };
        let spelling = self.spelling(name);
        if name.name() == Name::DEFINED || spelling.starts_with("GL_") {
            self.report(Code::ReservedMacro, name, format!("the macro name `{spelling}` is reserved"));
            return;
        }
        if spelling.as_bytes().windows(2).any(|pair| pair == b"__") {
            self.report(Code::DoubleUnderscore, name, "macro names with `__` in them are reserved for drivers");
        }
        let takes_arguments = line[1].kind == TokenKind::LeftParen && touches(name, line[1]);
        let (parameters, body) = match takes_arguments {
            false => (None, &line[1..]),
            true => match self.parameters(&line[2..]) {
                Some((parameters, body)) => (Some(parameters), body),
                None => return,
            },
        };
        let body = &body[..body.len() - 1];
        let pastes = self.has(Feature::TokenPasting) && body.windows(2).any(|pair| is_paste(pair[0], pair[1]));
        let stored = match pastes {
            true => self.with_pastes(body).and_then(|body| self.store_body(parameters.unwrap_or_default(), &body)),
            false => self.store_body(parameters.unwrap_or_default(), body),
        };
        let Some(body) = stored else { return };
        let definition = Definition { name, parameters, body, pastes };
        match self.buffers.macros.find(name.name()).map(|id| self.buffers.macros[id].kind) {
            Some(MacroKind::Defined(earlier)) if !self.are_alike(earlier, definition) => {
                let message = format!("the macro `{}` is already defined differently", self.spelling(name));
                self.report(Code::MacroRedefined, name, message)
                    .label(earlier.name, "first defined here")
                    .help("`#undef` it first");
            }
            Some(_) => {}
            None => self.buffers.macros.define(name.name(), MacroKind::Defined(definition)),
        }
    }

    pub(super) fn undefine(&mut self, line: &[Token]) {
        let Some(name) = self.macro_name(line) else { return };
        self.buffers.macros.undefine(name.name());
        self.expect_line_end(line[1]);
    }

    /// The name that `line` starts with, if it is one that a shader may change.
    fn macro_name(&mut self, line: &[Token]) -> Option<Token> {
        let name = self.expect_name(line[0], "a macro's name")?;
        let existing = self.buffers.macros.find(name).map(|id| self.buffers.macros[id].kind);
        if existing.is_some_and(|kind| !matches!(kind, MacroKind::Defined(_))) {
            let message = format!("the predefined macro `{}` cannot be changed", self.spelling(line[0]));
            self.report(Code::ReservedMacro, line[0], message);
            return None;
        }
        Some(line[0])
    }

    /// Reads up to the closing parenthesis, and gives the rest of the line too.
    fn parameters<'t>(&mut self, line: &'t [Token]) -> Option<(List<Token>, &'t [Token])> {
        let is_expected = |position: usize| [TokenKind::Name, TokenKind::Comma][position % 2] == line[position].kind;
        let end = (0..).find(|&position| !is_expected(position))?;
        // Browsers let a comma follow the last parameter.
        let has_stray_comma = end > 0 && end.is_multiple_of(2) && !self.config.spec.is_webgl();
        if line[end].kind != TokenKind::RightParen || has_stray_comma {
            self.report_unexpected(line[end], if end.is_multiple_of(2) { "a parameter's name" } else { "`,` or `)`" });
            return None;
        }
        Some((self.buffers.macros.tokens.add_list(line[..end].iter().step_by(2).copied()), &line[end + 1..]))
    }

    /// Stores `body` with each parameter's name replaced by its position.
    fn store_body(&mut self, parameters: List<Token>, body: &[Token]) -> Option<List<Token>> {
        let macros = &mut self.buffers.macros;
        if !parameters.is_empty() && macros.parameter_positions.len() < self.names.count() {
            macros.parameter_positions.resize(self.names.count(), None);
        }
        let mut repeated = None;
        for (position, parameter) in (0..).zip(&macros.tokens[parameters]) {
            if macros.parameter_positions[parameter.name().index()].replace(position).is_some() {
                repeated = Some(*parameter);
            }
        }
        let position_of = |token: Token| *macros.parameter_positions.get(token.as_name()?.index())?;
        let stored = macros.tokens.add_list(body.iter().map(|&token| match position_of(token) {
            Some(value) => Token { kind: TokenKind::Parameter, value, ..token },
            None => token,
        }));
        for parameter in &macros.tokens[parameters] {
            macros.parameter_positions[parameter.name().index()] = None;
        }
        if let Some(parameter) = repeated {
            let message = format!("two parameters are called `{}`", self.spelling(parameter));
            self.report(Code::MalformedDirective, parameter, message);
            return None;
        }
        Some(stored)
    }

    /// The same parameters and the same body, with white space in the same places.
    fn are_alike(&self, first: Definition, second: Definition) -> bool {
        let macros = &self.buffers.macros;
        let spellings = |tokens: List<Token>| macros[tokens].iter().map(|&token| self.spelling(token));
        let gaps = |tokens: List<Token>| macros[tokens].windows(2).map(|pair| touches(pair[0], pair[1]));
        first.parameters.is_some() == second.parameters.is_some()
            && spellings(first.parameters.unwrap_or_default()).eq(spellings(second.parameters.unwrap_or_default()))
            && spellings(first.body).eq(spellings(second.body))
            && gaps(first.body).eq(gaps(second.body))
    }
}

pub fn touches(first: Token, second: Token) -> bool {
    first.range().end == second.offset
}
