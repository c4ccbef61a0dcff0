//! Declaring names, and the words for one that is not declared.

use super::Checker;
use super::scope::Symbol;
use crate::arena::Id;
use crate::diagnostic::{Code, Glance, closest};
use crate::ir::Usage;
use crate::lang::{Builtin, BuiltinVariable, Feature, GateId, Keyword, Meaning, Name};
use crate::source::{Span, TokenKind};
use crate::syntax::meant_keyword;
use crate::syntax::tree::{BaseType, Identifier, TypeSpecifier};

/// With its prefix, a mapped name must still be a valid token, so browsers leave longer ones as they are.
const LONGEST_MAPPED_NAME: usize = 1021;
/// Each suggestion compares every name in scope, so later diagnostics get none.
const MOST_SUGGESTIONS: usize = 32;

impl Checker<'_> {
    pub(super) fn is_at_global_scope(&self) -> bool {
        self.buffers.scopes.depth() == 0
    }

    #[inline]
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.buffers.scopes.open();
        let result = check(self);
        self.buffers.scopes.close();
        self.buffers.precisions.leave_to(self.buffers.scopes.depth());
        result
    }

    /// Gives `name` its meaning in the innermost scope. The result says whether it hides another.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn declare(&mut self, name: Identifier, symbol: Symbol) -> Usage {
        self.check_not_reserved(name);
        let hides = self.buffers.scopes.find(name.name).is_some();
        if hides
            && let Some(earlier) = self.buffers.scopes.find_in_innermost(name.name)
            && !self.are_apart(symbol, earlier.symbol)
        {
            self.report_redeclared(name, earlier.span);
        }
        self.buffers.scopes.bind(name.name, symbol, name.span());
        if hides { Usage::SHADOWS } else { Usage::empty() }
    }

    /// Whether two things of one scope may have one name.
    fn are_apart(&self, one: Symbol, other: Symbol) -> bool {
        use Symbol::{Function, Variable};
        match (one, other) {
            (Function(_), Variable(_)) | (Variable(_), Function(_)) => {
                Feature::SeparateFunctionNames.is_in(self.dialect)
            }
            _ => false,
        }
    }

    #[cold]
    pub(super) fn report_redeclared(&mut self, name: Identifier, earlier: Span) {
        let message = format!("`{}` is already declared here", self.name(name.name));
        self.report(Code::Redeclared, name.span(), message).label(earlier, "first declared here");
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn check_not_reserved(&mut self, name: Identifier) {
        let is_long = || usize::from(self.source.token(name.token).len) > LONGEST_MAPPED_NAME;
        if self.may_have_reserved_part || name.name.is_fixed() || is_long() {
            self.check_underscores(name);
        }
    }

    #[inline(never)]
    fn check_underscores(&mut self, name: Identifier) {
        let spelling = self.name(name.name);
        let (code, reason) = match spelling {
            _ if spelling.starts_with("gl_") => (Code::ReservedName, "names that start with `gl_` are reserved"),
            _ if self.is_webgl && (spelling.starts_with("webgl_") || spelling.starts_with("_webgl_")) => {
                (Code::ReservedName, "WebGL reserves names that start with `webgl_` or `_webgl_`")
            }
            _ if spelling.len() > LONGEST_MAPPED_NAME && (spelling.starts_with("_u") || spelling.starts_with("_b")) => {
                (Code::ReservedName, "so long a name cannot start with `_u` or `_b`, which mark mapped names")
            }
            _ if !spelling.as_bytes().windows(2).any(|pair| pair == b"__") => return,
            _ if self.is_webgl => (Code::ReservedName, "WebGL reserves names with `__` in them"),
            _ => (Code::DoubleUnderscore, "names with `__` in them are reserved for drivers"),
        };
        self.report(code, name.span(), reason);
    }

    /// Whatever text with a syntax error mentions, it may have declared.
    pub(super) fn excuse_names_in(&mut self, broken: Span) {
        self.has_broken_text = true;
        self.buffers.excused.extend(self.source.tokens_in(broken).iter().filter_map(|token| token.as_name()));
    }

    /// Reports each name once. `what` is what its use needs it to be.
    #[cold]
    pub(super) fn report_undeclared(&mut self, name: Name, span: Span, what: &str) {
        if self.should_stop() || !self.buffers.excused.insert(name) {
            return;
        }
        // Outside Vulkan, `sampler` is a likely name for a variable.
        let is_meant = |keyword: &&Keyword| {
            keyword.meaning != Meaning::None && (what == "type" || !keyword.is_foreign_to(self.dialect))
        };
        if let Some(keyword) = Keyword::named(name).filter(is_meant) {
            return self.report_unavailable(keyword.gate.get(), span, name);
        }
        let spelling = self.module.name(name);
        let own = self.buffers.scopes.all().map(|binding| self.module.name(binding.name));
        let is_open = |gate: GateId| self.is_open(gate.get(), span);
        // Gates cost more to ask than a glance.
        let glance = Glance::at(spelling);
        let is_near = |name: Name| glance.allows(name.fixed_bytes());
        let functions =
            Builtin::ALL.iter().filter(|it| is_near(it.name()) && it.overloads().any(|id| is_open(id.get().gate)));
        let variables =
            BuiltinVariable::ALL.iter().filter(|it| is_near(it.name()) && it.forms().any(|form| is_open(form.gate)));
        let types = Keyword::all()
            .filter(|&(name, it)| matches!(it.meaning, Meaning::Type(_)) && is_near(name) && is_open(it.gate));
        let names =
            functions.map(|it| it.name()).chain(variables.map(|it| it.name())).chain(types.map(|(name, _)| name));
        let builtin = names.map(Name::fixed_spelling);
        let suggest = || {
            self.misspelt_keyword(span)
                .or_else(|| closest(spelling, own))
                .or_else(|| closest(spelling, builtin))
                .map(str::to_owned)
        };
        let likely = (self.diagnostics.all().len() < MOST_SUGGESTIONS).then(suggest).flatten();
        let message = format!("undeclared {what} `{spelling}`");
        let report = self.report(Code::Undeclared, span, message);
        if let Some(likely) = likely {
            report.help(format!("did you mean `{likely}`?")).guess(span, likely);
        }
    }

    /// The keyword that the undeclared name at `span` was likely meant to be. A call or an assignment means none.
    #[cold]
    fn misspelt_keyword(&self, span: Span) -> Option<&'static str> {
        let is_alone = matches!(self.source.token(span.start + 1).kind, TokenKind::Name | TokenKind::Semicolon);
        let is_unknown = self.buffers.scopes.find(self.source.token(span.start).as_name()?).is_none();
        meant_keyword(self.source, self.directives, span.start).filter(|_| is_alone && is_unknown)
    }

    /// Reports a statement that only parses because its keyword is misspelt, as `retrun x;` declares `x`.
    #[cold]
    pub(super) fn is_misspelt_statement(&mut self, specifier: Id<TypeSpecifier>) -> bool {
        let TypeSpecifier { base: BaseType::Named(name), span, .. } = self.tree[specifier] else { return false };
        let is_misspelt = self.misspelt_keyword(span).is_some_and(|keyword| ["return", "else"].contains(&keyword));
        if is_misspelt {
            self.report_undeclared(name, span.first_token(), "type");
            self.has_broken_text = true;
        }
        is_misspelt
    }

    /// `wanted` is what the use needs the name to be.
    #[cold]
    pub(super) fn report_wrong_kind(&mut self, name: Name, span: Span, wanted: &str) {
        let binding = self.buffers.scopes.find(name).copied();
        let actual = match binding.map(|binding| binding.symbol) {
            Some(Symbol::Variable(_) | Symbol::Member { .. }) => "a variable",
            Some(Symbol::Struct(_)) => "a structure",
            Some(Symbol::SubroutineType(_)) => "a subroutine type",
            Some(Symbol::Subroutine(..)) => "a subroutine",
            Some(Symbol::Block) => "the name of a block",
            Some(Symbol::Function(_)) | None => "a function",
        };
        let message = format!("`{}` is {actual}, not {wanted}", self.name(name));
        self.report(Code::WrongKindOfName, span, message)
            .label(binding.map_or(Span::NONE, |it| it.span), "declared here");
    }
}
