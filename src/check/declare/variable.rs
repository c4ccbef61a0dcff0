//! Declarations of variables, local and global.

use super::qualifiers::{Kinds, Written};
use super::vulkan::Site;
use crate::arena::List;
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::check::whole::Sizable;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Contents, Layout, Length, Qualifiers, Stmt, StmtKind, Storage, Usage, Variable, VariableId};
use crate::lang::{BuiltinVariable, Feature, Resource, Type};
use crate::source::Span;
use crate::syntax::tree::{Declarator, Qualifier, Variables};

/// What the names of one declaration share.
#[derive(Clone, Copy)]
struct Shared {
    usage: Usage,
    qualifiers: Qualifiers,
    element: Type,
}

impl Checker<'_> {
    pub(in crate::check) fn variables(&mut self, variables: Variables) {
        let mut written = Written::default();
        self.read_qualifiers(variables.qualifiers, &mut written);
        if self.is_vulkan() {
            self.sift_qualifiers(&mut written, self.site_of(variables));
        }
        if Feature::Subroutine.is_built() && written.kinds.contains(Kinds::SUBROUTINE) {
            return self.subroutine_uniforms(&written, variables);
        }
        let element = self.specified_type(variables.ty);
        if element.is_error() && self.is_misspelt_statement(variables.ty) {
            return;
        }
        let type_span = self.tree[variables.ty].span;
        if element.is_array() {
            self.require(Feature::ArrayType, type_span);
        }
        let declarators = &self.tree[variables.declarators];
        if let [only] = declarators
            && let Some(builtin) = BuiltinVariable::named(only.name.name)
            && (self.redeclare_mesh_indices(builtin, &written, element, only)
                || self.redeclare_builtin(builtin, &written, element, only))
        {
            return;
        }
        let reported = self.diagnostics.all().len();
        let shared = self.shared_part(&written, element, type_span);
        if written.kinds.contains(Kinds::LAYOUT) && self.diagnostics.all()[reported..].iter().any(Diagnostic::is_error)
        {
            // A layout that was refused must not be reported as missing too.
            self.buffers.excused.extend(declarators.iter().map(|declarator| declarator.name.name));
        }
        match declarators {
            [] => self.empty_declaration(&shared, type_span),
            [_, second, ..] if shared.qualifiers.layout.location.is_some() => {
                self.report(Code::InvalidLayout, second.name.span(), "a location can be given to only one variable");
            }
            _ => {}
        }
        for (position, declarator) in declarators.iter().enumerate() {
            if !(Feature::GrowingArray.is_built() && self.resize_array(&shared, declarator)) {
                let id = self.variable(&shared, declarator, position == 0);
                self.check_variable_size(id);
            }
        }
    }

    fn site_of(&self, variables: Variables) -> Site {
        match &self.tree[variables.declarators] {
            [] => Site::Nothing,
            _ if !self.is_at_global_scope() => Site::Local,
            [only] if BuiltinVariable::named(only.name.name).is_some() => Site::Builtin,
            _ => Site::Global,
        }
    }

    /// Declares variables whose type is a structure's bare name, in a statement that the grammar could not tell.
    pub(in crate::check) fn variables_of_struct(
        &mut self,
        list: List<Qualifier>,
        ty: Type,
        span: Span,
        names: &[Declarator],
    ) {
        let written = self.written_qualifiers(list);
        let shared = self.shared_part(&written, ty, span);
        for declarator in names {
            let id = self.variable(&shared, declarator, true);
            self.check_variable_size(id);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn shared_part(&mut self, written: &Written, element: Type, type_span: Span) -> Shared {
        let mut qualifiers = written.qualifiers;
        if self.is_at_global_scope() {
            qualifiers.storage = self.global_storage(written);
            self.qualify_global(written, &mut qualifiers, element, type_span);
        } else if !written.kinds.is_empty() {
            let (kinds, items) = self.handle_qualifiers(element, type_span);
            self.allow_only(written, kinds | Kinds::ANY_VARIABLE | Kinds::CONST | Kinds::LAYOUT, "a local variable");
            self.written_layout(written, items, "a local variable");
        }
        // An opaque type outside a uniform is refused, whatever its precision.
        if element.is_numeric()
            || qualifiers.storage == Storage::Uniform
            || self.module.types.innermost(element).as_texture().is_none()
        {
            qualifiers.precision = self.declared_precision(qualifiers.precision, element, type_span);
        }
        Shared { usage: written.usage(), qualifiers, element }
    }

    /// Tells whether the declarator gives its size to an array of this scope that has none, and if so does that.
    #[inline]
    fn resize_array(&mut self, shared: &Shared, declarator: &Declarator) -> bool {
        let earlier = self.buffers.scopes.find_in_innermost(declarator.name.name).map(|binding| binding.symbol);
        let Some(Symbol::Variable(id)) = earlier.filter(|_| Feature::GrowingArray.is_in(self.dialect)) else {
            return false;
        };
        let (variable, span) = (self.module[id], declarator.name.span());
        let is_unsized = self.module.types.as_array(variable.ty).is_some_and(|array| array.length == Length::Implicit);
        if !is_unsized || variable.storage() != shared.qualifiers.storage {
            return false;
        }
        let mut new = Variable {
            ty: self.array_type(shared.element, declarator.dimensions),
            initializer: None,
            span,
            ..variable
        };
        if let Some(initializer) = declarator.initializer {
            self.initialize(&mut new, initializer);
        }
        if !self.check_resized(Sizable::Variable(id), variable.ty, new.ty, span) {
            return true;
        }
        let is_per_vertex = variable.qualifiers.is_per_vertex(self.stage);
        self.module[id].ty =
            if is_per_vertex { self.per_vertex_array(new.ty, &variable.qualifiers, span) } else { new.ty };
        match new.initializer {
            Some(value) if self.is_at_global_scope() => self.initialize_later(id, value),
            Some(value) => {
                self.module[id].usage |= Usage::WRITTEN;
                let target = self.module.variable(id, span);
                let assignment = self.module.assign(None, target, value, span);
                self.buffers.stmts.push(Stmt { kind: StmtKind::Expr(assignment), span });
            }
            None => {}
        }
        true
    }

    /// Whether `new` has the elements of `old`, and room for each index so far.
    pub(in crate::check) fn check_resized(&mut self, array: Sizable, old: Type, new: Type, span: Span) -> bool {
        let (types, indexed) = (&self.module.types, self.indexed_length(array));
        let (code, problem) = match (types.as_array(old), types.as_array(new)) {
            _ if new.is_error() => return false,
            (Some(old), Some(new)) if old.element == new.element => match new.length.fixed() {
                Some(length) if length < indexed => {
                    (Code::IndexOutOfRange, format!("an earlier use has the index {}", indexed - 1))
                }
                _ => return true,
            },
            _ => (Code::InvalidRedeclaration, format!("this must keep its type, {}", self.describe(old))),
        };
        self.report(code, span, problem);
        false
    }

    fn refuse_opaque(&mut self, ty: Type, span: Span) {
        if self.is_opaque(ty, span) {
            let message =
                format!("{} is or holds an opaque type, so it must be a uniform or a parameter", self.describe(ty));
            self.report(Code::InvalidType, span, message);
        }
    }

    fn empty_declaration(&mut self, shared: &Shared, span: Span) {
        if shared.element == Type::ATOMIC_COUNTER
            && shared.qualifiers.layout == Layout::default()
            && Feature::EmptyDeclaration.is_in(self.dialect)
        {
            return;
        }
        if shared.element == Type::ATOMIC_COUNTER {
            self.set_default_counter_offset(&shared.qualifiers.layout, span);
        } else if shared.qualifiers.layout.index.is_some() {
            self.report(Code::InvalidLayout, span, "the layout `index` needs a variable");
        } else if shared.element != Type::VOID {
            self.complete_type(shared.element, span);
        }
    }

    #[inline]
    fn variable(&mut self, shared: &Shared, declarator: &Declarator, is_first: bool) -> VariableId {
        let (name, span) = (declarator.name, declarator.name.span());
        let ty = self.array_type(shared.element, declarator.dimensions);
        let mut variable = Variable::new(name.name, ty, shared.qualifiers, span);
        let is_own_query = || {
            self.is_vulkan()
                && self.module.types.innermost(ty) == Type::RAY_QUERY
                && matches!(variable.storage(), Storage::Local | Storage::Global)
        };
        if !ty.is_numeric() && variable.storage() != Storage::Uniform && !is_own_query() {
            self.refuse_opaque(ty, span);
        }
        if variable.storage().is_interface() {
            self.interface_variable(&mut variable, is_first);
        }
        match declarator.initializer {
            Some(initializer) => self.initialize(&mut variable, initializer),
            None if variable.qualifiers.is_const() && !variable.storage().is_interface() => {
                self.report_missing_initializer(&mut variable)
            }
            None if variable.qualifiers.is_per_vertex(self.stage) => {}
            None => variable.ty = self.growing_type(variable.ty, span),
        }
        // Its scope starts after its initializer.
        let is_global = self.is_at_global_scope() || variable.qualifiers.is_specialized();
        let id = if is_global { self.add_global(variable) } else { self.module.variables.add(variable) };
        let hides = self.declare(name, Symbol::Variable(id));
        self.module[id].usage |= shared.usage | hides;
        if self.is_for_spirv() {
            self.spirv_variable(id);
        }
        if !is_global {
            let end = declarator.initializer.map_or(span, |initializer| self.tree[initializer].span);
            self.buffers.stmts.push(Stmt { kind: StmtKind::Declare(id), span: span.to(end) });
        }
        id
    }

    #[cold]
    fn report_missing_initializer(&mut self, variable: &mut Variable) {
        let has_array = self.module.types.contents(variable.ty).contains(Contents::ARRAY);
        let help = (has_array && !Feature::ArrayConstructor.is_in(self.dialect))
            .then(|| format!("{} has no constant arrays", self.dialect.version()));
        self.report(Code::InvalidInitializer, variable.span, "a constant needs an initializer").help_if(help);
        variable.ty = Type::ERROR;
    }

    /// Drivers crash on huge variables, so WebGL refuses them.
    #[inline]
    pub(super) fn check_variable_size(&mut self, id: VariableId) {
        if !self.is_webgl || !self.config.options.reject_large_variables {
            return;
        }
        let Variable { ty, span, qualifiers, .. } = self.module[id];
        let bytes = 4 * u64::from(self.module.types.scalars(ty));
        if matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer) {
            self.check_resource(span, bytes, Resource::MaxVariableSizeInBytes, "the size in bytes is");
        } else if self.check_resource(span, bytes, Resource::MaxPrivateVariableSizeInBytes, "the size in bytes is") {
            let total = self.interface.private_bytes + bytes;
            let what = "the size in bytes of all variables so far is";
            let fits = self.check_resource(span, total, Resource::MaxTotalPrivateVariableSizeInBytes, what);
            self.interface.private_bytes = if fits { total } else { 0 };
        }
    }
}
