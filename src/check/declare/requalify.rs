//! `invariant` and `precise` on a variable that is already declared.

use super::qualifiers::{Kinds, Written};
use crate::arena::List;
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::diagnostic::Code;
use crate::ir::{Storage, Usage, VariableId};
use crate::lang::{BuiltinConstant, BuiltinVariable, Feature, QualifierWord};
use crate::source::Span;
use crate::syntax::tree::{Declarator, Identifier, Qualifier, QualifierKind};

impl Checker<'_> {
    /// `invariant a, b;`
    pub(super) fn requalification(&mut self, list: List<Qualifier>, names: List<Declarator>) {
        let names = &self.tree[names];
        let first = names[0].name;
        if self.is_vulkan() && names.len() == 1 {
            let is_buffer = |it: &Qualifier| matches!(it.kind, QualifierKind::Word(QualifierWord::Buffer));
            if self.tree[list].iter().any(is_buffer) {
                let written = self.written_qualifiers(list);
                return self.declare_reference_ahead(&written, first);
            }
        }
        if let Some(Symbol::Struct(ty)) = self.buffers.scopes.find(first.name).map(|binding| binding.symbol) {
            return self.variables_of_struct(list, ty, first.span(), &names[1..]);
        }
        let written = self.written_qualifiers(list);
        if self.is_for_spirv()
            && names.len() == 1
            && BuiltinConstant::named(first.name).is_some()
            && self.is_at_global_scope()
        {
            return self.specialize_builtin(&written, first);
        }
        if !written.kinds.intersects(Kinds::INVARIANT | Kinds::PRECISE) {
            self.report(Code::Syntax, first.span(), format!("expected a type, found `{}`", self.name(first.name)));
            self.buffers.excused.extend(names.iter().map(|declarator| declarator.name.name));
            return;
        }
        self.allow_only(&written, Kinds::INVARIANT | Kinds::PRECISE, "a variable that is already declared");
        if written.kinds.contains(Kinds::INVARIANT) && !self.require_global_scope(first.span(), "`invariant`") {
            return;
        }
        if let Some(second) = names.get(1).filter(|_| self.is_webgl) {
            self.report(Code::Syntax, second.name.span(), "browsers take only one name here");
        }
        for declarator in names {
            self.requalify(&written, declarator.name);
        }
    }

    fn requalify(&mut self, written: &Written, name: Identifier) {
        let (span, scopes) = (name.span(), &self.buffers.scopes);
        let is_outer = scopes.find(name.name).is_some() && scopes.find_in_innermost(name.name).is_none();
        if is_outer && !self.is_es() {
            self.report(Code::InvalidQualifier, span, "a variable can be made `precise` only in its own scope");
        }
        let id = match (self.buffers.scopes.find(name.name).map(|it| it.symbol), BuiltinVariable::named(name.name)) {
            (Some(Symbol::Variable(id)), _) if !self.module.types.is_block(self.module[id].ty) => id,
            (Some(Symbol::Member { block, index }), _) => {
                let field = self.module.types.fields_of(self.module[block].ty).id(index as usize);
                self.check_requalified(written, block, self.module[field].usage, span);
                self.module[field].qualifiers.flags |= written.qualifiers.flags;
                return;
            }
            (Some(_), _) => return self.report_wrong_kind(name.name, span, "a plain variable"),
            (None, None) => return self.report_undeclared(name.name, span, "identifier"),
            (None, Some(builtin)) => match self.builtin_variable(builtin, span) {
                Some(id) => id,
                None => return,
            },
        };
        self.check_requalified(written, id, self.module[id].usage, span);
        self.module[id].qualifiers.flags |= written.qualifiers.flags;
    }

    /// `usage` is that of the variable, or of the member if the variable is a block.
    fn check_requalified(&mut self, written: &Written, id: VariableId, usage: Usage, span: Span) {
        if !written.kinds.contains(Kinds::INVARIANT) {
            return;
        }
        let variable = self.module[id];
        let is_fixed_input = variable.storage() == Storage::Input
            && variable
                .builtin
                .is_some_and(|it| !matches!(it, BuiltinVariable::FragCoord | BuiltinVariable::PointCoord));
        let has_inputs = Feature::InvariantInput.is_in(self.dialect) && !self.is_vulkan();
        let is_refused_input = is_fixed_input || self.is_vulkan() && variable.storage() == Storage::Input;
        if is_refused_input || !self.port_kinds(variable.storage()).contains(Kinds::INVARIANT) {
            let what = if has_inputs { "varyings and outputs" } else { "outputs" };
            self.report(Code::InvalidInvariant, span, format!("only {what} can be `invariant`"));
        } else if usage.contains(Usage::USED) && !self.is_webgl {
            self.report(Code::InvalidInvariant, span, "`invariant` must come before any use of the variable");
        }
    }
}
