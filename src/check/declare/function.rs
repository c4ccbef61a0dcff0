//! Declarations and definitions of functions.

use super::qualifiers::{Kinds, Written};
use super::vulkan::Site;
use crate::arena::{Id, List};
use crate::check::scope::Symbol;
use crate::check::{Checker, CurrentFunction};
use crate::diagnostic::Code;
use crate::ir::{Contents, Function, FunctionId, Qualifiers, Storage, Usage, Variable};
use crate::lang::{Builtin, Feature, Layouts, Memory, Name, Precision, QualifierWord, Resource, Type};
use crate::source::{Span, TextRange};
use crate::syntax::tree::{self, Identifier, Parameter};

impl Checker<'_> {
    pub(super) fn function(&mut self, written: tree::Function, span: Span) {
        let name = written.name;
        if !self.is_at_global_scope() && self.is_misspelt_statement(written.result) {
            return;
        }
        let may_be_local = Feature::LocalPrototype.is_in(self.dialect);
        if !may_be_local && !self.require_global_scope(name.span(), "a function's declaration") {
            self.buffers.excused.insert(name.name);
            return;
        }
        if let Some(first) = self.tree[written.attributes].first()
            && self.require(Feature::FunctionAttribute, first.name.span())
        {
            self.function_attributes(name.name, written.attributes);
        }
        let qualifiers = self.qualifiers_at(written.qualifiers, Site::Nothing);
        let (result, result_precision) = self.result_type(&written, &qualifiers);
        let parameters = self.parameters(written.parameters, name.span());
        let usage = Usage::empty();
        let new =
            Function { name: name.name, result, result_precision, parameters, body: None, usage, span: name.span() };
        let has_parameters = self.module[parameters].iter().any(|parameter| !parameter.ty.is_error());
        if name.name == Name::MAIN && (result != Type::VOID && !result.is_error() || has_parameters) {
            self.report(Code::InvalidMain, name.span(), "`main` must be declared as `void main()`");
        }
        let is_subroutine = Feature::Subroutine.is_built() && qualifiers.kinds.contains(Kinds::SUBROUTINE);
        if is_subroutine && self.subroutine_types(&qualifiers).is_empty() {
            return self.declare_subroutine_type(new, &written);
        }
        let types = self.module[parameters].iter().map(|parameter| parameter.ty);
        let id = match self.buffers.overloads.find(self.module, name.name, types) {
            Some(earlier) => self.declare_again(earlier, new, written.body.is_some()),
            None => self.declare_overload(new, name),
        };
        // Its first declaration may be in a scope that has ended, or in another unit.
        if Feature::SeveralUnits.is_in(self.dialect) && self.latest_overload(name.name).is_none() {
            self.declare(
                name,
                Symbol::Function(
                    self.earlier_overload(name.name).filter(|latest| latest.index() > id.index()).unwrap_or(id),
                ),
            );
        }
        if is_subroutine {
            self.implement_subroutines(id, &qualifiers, written.body.is_some());
        }
        self.buffers.record.note_function(name, id);
        match written.body {
            Some(body) => self.function_body(id, body, span),
            None => {
                self.buffers.overloads.declared[id.index()].has_prototype = true;
                let names = self.tree[written.parameters].iter().filter_map(|parameter| parameter.declarator);
                names.for_each(|declarator| self.check_not_reserved(declarator.name));
            }
        }
    }

    fn result_type(&mut self, function: &tree::Function, written: &Written) -> (Type, Option<Precision>) {
        if self.is_vulkan() {
            self.written_layout(written, Layouts::empty(), "a function's result");
        }
        let index =
            if written.kinds.contains(Kinds::SUBROUTINE) || self.is_vulkan() { Kinds::LAYOUT } else { Kinds::empty() };
        self.allow_only(written, Kinds::ANY_VARIABLE | Kinds::SUBROUTINE | index, "a function's result");
        let (mut ty, span) = (self.specified_type(function.result), self.tree[function.result].span);
        if ty != Type::VOID && !ty.is_numeric() {
            let contents = self.module.types.contents(ty);
            if self.is_opaque(ty, span) {
                self.report(Code::InvalidType, span, "a function's result cannot be or hold an opaque type");
                ty = Type::ERROR;
            } else if contents.contains(Contents::ARRAY) {
                self.require(Feature::ArrayResult, span);
            }
            ty = self.complete_type(ty, span);
        }
        (ty, self.declared_precision(written.qualifiers.precision, ty, span))
    }

    fn parameters(&mut self, list: List<Parameter>, span: Span) -> List<Variable> {
        let start = self.buffers.parameters.len();
        match &self.tree[list] {
            [only] if self.is_lone_void(only) => {
                let written = self.written_qualifiers(only.qualifiers);
                // Browsers let it have the qualifiers of a parameter.
                let mut allowed = Kinds::PRECISION | Kinds::CONST;
                allowed.set(
                    Kinds::STORAGE,
                    matches!(written.storage, Some(QualifierWord::In | QualifierWord::Out | QualifierWord::Inout)),
                );
                self.allow_only(&written, if self.is_webgl { allowed } else { Kinds::empty() }, "`void`");
            }
            parameters => {
                for parameter in parameters {
                    let mut variable = self.parameter(parameter);
                    variable.ty = self.complete_type(variable.ty, variable.span);
                    self.buffers.parameters.push(variable);
                }
            }
        }
        if self.config.options.limit_expression_complexity {
            self.check_resource(
                span,
                list.len() as u64,
                Resource::MaxFunctionParameters,
                "the number of parameters is",
            );
        }
        self.module.variables.add_from(&mut self.buffers.parameters, start)
    }

    /// The `void` of `f(void)`.
    fn is_lone_void(&self, parameter: &Parameter) -> bool {
        let specifier = &self.tree[parameter.ty];
        matches!(specifier.base, tree::BaseType::Builtin(Type::VOID))
            && specifier.dimensions.is_empty()
            && parameter.declarator.is_none()
    }

    fn parameter(&mut self, parameter: &Parameter) -> Variable {
        let written = self.qualifiers_at(parameter.qualifiers, Site::Parameter);
        self.refuse_definition(parameter.ty, "a parameter list");
        let (mut ty, mut span) = (self.specified_type(parameter.ty), self.tree[parameter.ty].span);
        let precision = self.declared_precision(written.qualifiers.precision, ty, span);
        let mut name = Name::EMPTY;
        if let Some(declarator) = parameter.declarator {
            (name, span) = (declarator.name.name, declarator.name.span());
            ty = self.array_type(ty, declarator.dimensions);
        }
        let storage = match written.storage {
            Some(QualifierWord::Out) => Storage::ParameterOut,
            Some(QualifierWord::Inout) => Storage::ParameterInOut,
            _ => Storage::ParameterIn,
        };
        if !written.kinds.is_empty() {
            let contents = self.module.types.contents(ty);
            let mut allowed = Kinds::ANY_VARIABLE | Kinds::LAYOUT;
            allowed.set(Kinds::STORAGE, storage.is_written_back() || written.storage == Some(QualifierWord::In));
            allowed.set(Kinds::CONST, !storage.is_written_back());
            allowed.set(Kinds::MEMORY, contents.contains(Contents::IMAGE) || self.is_vulkan());
            self.allow_only(&written, allowed, "this parameter");
            self.written_layout(&written, self.handle_qualifiers(ty, span).1, "a parameter");
            self.has_unreadable |= written.qualifiers.memory.contains(Memory::WRITE_ONLY);
            if storage.is_written_back() && ty.is_array() {
                self.require(Feature::WrittenArrayParameter, span);
            }
            if storage.is_written_back() && self.is_opaque(ty, span) {
                self.report(Code::InvalidType, span, "an `out` or `inout` parameter cannot be or hold an opaque type");
            }
        }
        let qualifiers = Qualifiers { storage, precision, ..written.qualifiers };
        Variable { usage: written.usage(), ..Variable::new(name, ty, qualifiers, span) }
    }

    fn declare_overload(&mut self, function: Function, name: Identifier) -> FunctionId {
        self.check_not_builtin(&function);
        let id = self.module.functions.add(function);
        let previous = match self.buffers.scopes.find(name.name).map(|binding| binding.symbol) {
            Some(Symbol::Function(previous)) => {
                self.buffers.scopes.bind(name.name, Symbol::Function(id), name.span());
                Some(previous)
            }
            _ => {
                let hidden = self.latest_overload(name.name).or(self.earlier_overload(name.name));
                self.declare(name, Symbol::Function(id));
                hidden
            }
        };
        self.buffers.overloads.add(self.module, id, previous);
        id
    }

    /// ESSL 1.00 lets a shader add overloads to a built-in function. Later versions keep the whole name.
    fn check_not_builtin(&mut self, function: &Function) {
        let builtin = Builtin::named(function.name).filter(|_| !Feature::BuiltinRedefinition.is_in(self.dialect));
        let Some(builtin) = builtin else { return };
        let mut overloads = builtin.overloads().map(|id| id.get());
        let is_taken = if Feature::BuiltinOverloading.is_in(self.dialect) {
            // In a browser, an extension's functions are taken as soon as the context offers it.
            let enabled = self.directives.extensions_at(function.span.start).enabled;
            let extensions = if self.is_webgl { self.directives.offered } else { enabled };
            let types = self.module[function.parameters].iter().map(|parameter| &parameter.ty);
            overloads.any(|it| {
                types.clone().eq(it.parameters()) && it.gate.get().is_open(self.dialect, self.stage, extensions)
            })
        } else {
            overloads.any(|overload| self.is_open(overload.gate.get(), function.span))
        };
        if is_taken {
            let message = format!("`{}` is a built-in function, and cannot be declared again", builtin.spelling());
            self.report(Code::ConflictingFunction, function.span, message);
        }
    }

    fn declare_again(&mut self, id: FunctionId, new: Function, is_definition: bool) -> FunctionId {
        let old = self.module[id];
        // Browsers do not compare precisions.
        let compared = |qualifiers: Qualifiers| {
            (
                qualifiers.storage,
                qualifiers.is_const(),
                qualifiers.memory,
                qualifiers.precision.filter(|_| !self.is_webgl),
            )
        };
        let qualifiers =
            |function: &Function| self.module[function.parameters].iter().map(|it| compared(it.qualifiers));
        let has_prototype = self.buffers.overloads.declared[id.index()].has_prototype;
        let problem = if is_definition && old.body.is_some() {
            "already has a body"
        } else if old.result != new.result || old.result_precision != new.result_precision && !self.is_webgl {
            "was declared with another result"
        } else if !qualifiers(&old).eq(qualifiers(&new)) {
            "was declared with other qualifiers on its parameters"
        } else if !is_definition && has_prototype && !Feature::RepeatedPrototype.is_in(self.dialect) {
            "is already declared, and ESSL 1.00 allows one prototype"
        } else {
            ""
        };
        let has_error_type = new.result.is_error() || self.module[new.parameters].iter().any(|it| it.ty.is_error());
        if !problem.is_empty() && !has_error_type {
            let message = format!("this overload of `{}` {problem}", self.name(new.name));
            self.report(Code::ConflictingFunction, new.span, message).label(old.span, "first declared here");
        }
        if is_definition {
            self.module[id] = Function { usage: old.usage, ..new };
        }
        id
    }

    fn function_body(&mut self, id: FunctionId, body: List<Id<tree::Stmt>>, span: Span) {
        self.function = Some(CurrentFunction { id, first_return: None });
        let was_broken = std::mem::take(&mut self.has_broken_text);
        if Feature::GlobalPragmas.is_in(self.dialect)
            && let Some(pragma) = self.switch_pragma_within(span)
        {
            self.report(
                Code::InvalidPragma,
                pragma,
                "`#pragma optimize` and `#pragma debug` cannot stand in a function",
            );
        }
        // The function is one level, and its body the next.
        self.nesting.tree = 1;
        let (first_expr, globals) = (self.module.exprs.all().len(), self.module.globals.len());
        let block = self.scoped(|this| {
            for parameter in this.module[id].parameters.ids() {
                this.declare_parameter(parameter);
            }
            // In ESSL 1.00, but not in browsers, the body is a scope inside that of the parameters.
            let has_own_scope = Feature::BodyScope.is_in(this.dialect) && !this.is_webgl;
            if has_own_scope { this.scoped(|this| this.block(body, span)) } else { this.block(body, span) }
        });
        self.nesting.tree = 0;
        // A specialization constant is a global wherever it stands, and so is its initializer.
        if self.module.globals.iter().skip(globals).all(|&global| self.module[global].initializer.is_none()) {
            self.buffers.calls.bodies.push((id, first_expr..self.module.exprs.all().len()));
        }
        let function = &mut self.module[id];
        function.body = Some(block);
        let Function { name, result, span, .. } = *function;
        let first_return = self.function.take().and_then(|function| function.first_return);
        if name == Name::MAIN {
            self.module.main = Some(id);
            self.buffers.calls.return_in_main = first_return;
        } else if result != Type::VOID && !result.is_error() && first_return.is_none() && !self.has_broken_text {
            let message = format!("`{}` must return {}, but has no `return`", self.name(name), self.describe(result));
            self.report(Code::InvalidReturn, span, message);
        }
        self.has_broken_text |= was_broken;
    }

    fn declare_parameter(&mut self, id: Id<Variable>) {
        let Variable { name, span, .. } = self.module[id];
        if name != Name::EMPTY {
            let hides = self.declare(Identifier { name, token: span.start }, Symbol::Variable(id));
            self.module[id].usage |= hides;
        }
        self.check_variable_size(id);
    }

    fn switch_pragma_within(&self, span: Span) -> Option<TextRange> {
        let pragmas = &self.directives.pragmas;
        let within = pragmas[pragmas.partition_point(|&(next, _)| next <= span.start)..].iter();
        let is_switch =
            |words: &TextRange| ["optimize", "debug"].iter().any(|it| self.source.map.text(*words).starts_with(it));
        within.take_while(|&&(next, _)| next < span.end).map(|&(_, words)| words).find(is_switch)
    }
}
