//! Calls: finding what is called, and passing arguments to the shader's own functions.

use crate::arena::{Id, List};
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::diagnostic::Code;
use crate::ir::{Contents, ExprFlags, ExprId, FunctionId, Storage, Usage, Variable};
use crate::lang::{Builtin, Feature, Memory, Name, OverloadId};
use crate::source::Span;
use crate::syntax::tree::{Callee, Expr};

/// An overload of either kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Candidate {
    Own(FunctionId),
    Builtin(OverloadId),
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, callee: Callee, written: List<Id<Expr>>, span: Span) -> ExprId {
        let start = self.buffers.arguments.len();
        for &argument in &self.tree[written] {
            let argument = self.expression(argument);
            self.buffers.arguments.push(argument);
        }
        let arguments = self.module.arguments.add_from(&mut self.buffers.arguments, start);
        match callee {
            Callee::Type(ty) => self.construct(ty, arguments, span),
            Callee::Name(name) => self.call_name(name, arguments, span).unwrap_or_else(|| self.module.error(span)),
            Callee::NonUniform => self.non_uniform(arguments, span),
            Callee::Array(specifier) => {
                if let Some(call) = self.call_subroutine_element(specifier, arguments, span) {
                    return call;
                }
                let ty = self.specified_type(specifier);
                self.construct(ty, arguments, span)
            }
        }
    }

    #[inline(never)]
    fn call_name(&mut self, name: Name, arguments: List<ExprId>, span: Span) -> Option<ExprId> {
        let own = match self.buffers.scopes.find(name).map(|binding| binding.symbol) {
            None => None,
            Some(Symbol::Function(latest)) => Some(latest),
            Some(Symbol::Struct(ty)) => return Some(self.construct(ty, arguments, span)),
            Some(Symbol::Subroutine(variable, dispatcher)) if Feature::Subroutine.is_built() => {
                let selector = self.use_variable(variable, span.first_token());
                return self.call_subroutine(selector, dispatcher, arguments, span);
            }
            Some(Symbol::Variable(_)) if Feature::SeparateFunctionNames.is_in(self.dialect) => {
                self.latest_overload(name)
            }
            Some(_) => {
                self.report_wrong_kind(name, span.first_token(), "a function");
                return None;
            }
        };
        let types = self.module[arguments].iter().map(|&argument| self.module[argument].ty);
        let exact = (own.and_then(|_| self.buffers.overloads.find(self.module, name, types)).map(Candidate::Own))
            .or_else(|| self.exact_builtin(Builtin::named(name)?, arguments, span).map(Candidate::Builtin));
        match exact {
            Some(candidate) => self.call_candidate(candidate, arguments, span),
            None => match self.generic_overload(name, arguments.len(), span) {
                Some(overload) => self.call_generic(overload, arguments, span),
                None => self.call_inexactly(name, own, arguments, span),
            },
        }
    }

    /// The last function of this name that is declared in an open scope, even if something hides it.
    pub(in crate::check) fn latest_overload(&self, name: Name) -> Option<FunctionId> {
        self.buffers.scopes.meanings(name).find_map(|symbol| match symbol {
            Symbol::Function(latest) => Some(latest),
            _ => None,
        })
    }

    #[cold]
    fn non_uniform(&mut self, arguments: List<ExprId>, span: Span) -> ExprId {
        if !self.require(Feature::NonUniform, span.first_token()) {
            return self.module.error(span);
        }
        let [value] = self.module[arguments] else {
            return self.fail(Code::InvalidConstructor, span.first_token(), "`nonuniformEXT` takes one argument");
        };
        self.module[value].flags |= ExprFlags::NON_UNIFORM;
        value
    }

    #[inline]
    pub(super) fn call_candidate(
        &mut self,
        candidate: Candidate,
        arguments: List<ExprId>,
        span: Span,
    ) -> Option<ExprId> {
        match candidate {
            Candidate::Own(function) => self.call_own(function, arguments, span),
            Candidate::Builtin(overload) => self.call_builtin(overload, arguments, span),
        }
    }

    fn call_own(&mut self, function: FunctionId, arguments: List<ExprId>, span: Span) -> Option<ExprId> {
        self.module[function].usage |= Usage::USED;
        let caller = self.function.map(|caller| caller.id);
        self.buffers.calls.add(caller, function, span.first_token());
        let mut is_sound = true;
        for (parameter, slot) in self.module[function].parameters.ids().zip(arguments.ids()) {
            let (Variable { ty, qualifiers, .. }, argument) = (self.module[parameter], self.module[slot]);
            is_sound &= self.pass_argument(
                argument,
                qualifiers.storage != Storage::ParameterOut,
                qualifiers.storage.is_written_back(),
            );
            if !ty.is_numeric() && self.module.types.contents(ty).contains(Contents::IMAGE) {
                self.check_memory_is_kept(argument, qualifiers.memory);
            }
        }
        is_sound.then(|| self.module.call(function, arguments, span))
    }

    #[inline]
    pub(super) fn pass_argument(&mut self, argument: ExprId, is_read: bool, is_written: bool) -> bool {
        let checked = if is_read { self.read(argument) } else { self.whole(argument) };
        !self.type_of(checked).is_error() && (!is_written || self.write(argument))
    }

    fn check_memory_is_kept(&mut self, argument: ExprId, parameter: Memory) {
        let dispensable = if Feature::KeptRestrict.is_in(self.dialect) { Memory::empty() } else { Memory::RESTRICT };
        if let Some(word) = (self.memory_of(argument) - parameter - dispensable).words().next() {
            let message = format!("this image is `{word}`, so the parameter must be too");
            self.report(Code::MemoryAccess, self.span_of(argument), message);
        }
    }
}
