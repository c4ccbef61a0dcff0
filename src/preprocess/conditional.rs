//! `#if` and its kin: which text is switched on.

use super::Preprocessor;
use crate::diagnostic::Code;
use crate::source::Token;

/// An `#if` whose `#endif` has not come yet.
#[derive(Clone, Copy)]
pub struct Conditional {
    keyword: Token,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The present group is switched on.
    Taking,
    /// No group has been so far.
    Seeking,
    /// An earlier group was.
    Done,
    /// The whole `#if` stands in switched-off text.
    Buried,
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.buffers.conditionals.last().is_some_and(|conditional| conditional.state != State::Taking)
    }

    pub(super) fn skip_if(&mut self, keyword: Token) {
        self.buffers.conditionals.push(Conditional { keyword, state: State::Buried, has_else: false });
    }

    pub(super) fn open_if(&mut self, keyword: Token, line: &[Token]) {
        let holds = self.evaluate_condition(line);
        self.open_conditional(keyword, holds);
    }

    pub(super) fn open_ifdef(&mut self, keyword: Token, line: &[Token], wants_defined: bool) {
        let name = self.expect_name(line[0], "a macro's name");
        if name.is_some() {
            self.expect_line_end(line[1]);
        }
        let is_defined = name.is_some_and(|name| self.buffers.macros.find(name).is_some());
        self.open_conditional(keyword, is_defined == wants_defined);
    }

    fn open_conditional(&mut self, keyword: Token, holds: bool) {
        let state = if holds { State::Taking } else { State::Seeking };
        self.buffers.conditionals.push(Conditional { keyword, state, has_else: false });
    }

    /// `#elif` with its condition, or `#else`.
    pub(super) fn next_group(&mut self, keyword: Token, condition: Option<&[Token]>) {
        let Some(mut conditional) = self.pop_conditional(keyword) else { return };
        conditional.state = match conditional.state {
            State::Buried => State::Buried,
            _ if conditional.has_else => {
                let message = format!("`#{}` cannot follow `#else`", self.spelling(keyword));
                self.report(Code::UnbalancedConditional, keyword, message).label(conditional.keyword, "of this `#if`");
                State::Done
            }
            State::Seeking if condition.is_none_or(|line| self.evaluate_condition(line)) => State::Taking,
            State::Seeking => State::Seeking,
            State::Taking | State::Done => State::Done,
        };
        conditional.has_else |= condition.is_none();
        self.buffers.conditionals.push(conditional);
    }

    pub(super) fn else_group(&mut self, keyword: Token, line: &[Token]) {
        self.next_group(keyword, None);
        if self.buffers.conditionals.last().is_some_and(|conditional| conditional.state != State::Buried) {
            self.expect_line_end(line[0]);
        }
    }

    pub(super) fn close_if(&mut self, keyword: Token, line: &[Token]) {
        if self.pop_conditional(keyword).is_some() {
            self.expect_line_end(line[0]);
        }
    }

    fn pop_conditional(&mut self, keyword: Token) -> Option<Conditional> {
        let is_in_this_file = self.buffers.conditionals.len() > self.outer_conditionals();
        let conditional = self.buffers.conditionals.pop_if(|_| is_in_this_file);
        if conditional.is_none() {
            self.report(Code::UnbalancedConditional, keyword, format!("`#{}` has no `#if`", self.spelling(keyword)));
        }
        conditional
    }

    /// Closes what a file has left open, which is all but the first `outer` conditionals.
    pub(super) fn finish_conditionals(&mut self, outer: usize) {
        if let Some(&Conditional { keyword, .. }) = self.buffers.conditionals[outer..].last()
            && !self.directives.is_cut_short
        {
            self.report(Code::UnbalancedConditional, keyword, format!("`#{}` has no `#endif`", self.spelling(keyword)));
            self.directives.is_cut_short = self.is_skipping();
        }
        self.buffers.conditionals.truncate(outer);
    }
}
