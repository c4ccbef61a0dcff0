//! Initializers: which variables may have one, and how constant it must be.

use crate::arena::Id;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{Contents, ExprId, ExprKind, Length, Node, QualifierFlags, Storage, Variable};
use crate::lang::{Feature, Type};
use crate::syntax::tree;

impl Checker<'_> {
    #[inline]
    pub(super) fn initialize(&mut self, variable: &mut Variable, written: Id<tree::Expr>) {
        let mut value = self.initial_value(written, variable.ty);
        if !variable.ty.is_numeric() || variable.ty != self.type_of(value) {
            value = self.fit_initializer(variable, value);
        }
        variable.initializer = Some(value);
        if variable.qualifiers.is_const() || variable.storage() != Storage::Local {
            self.check_constancy(variable, value);
        }
    }

    fn fit_initializer(&mut self, variable: &mut Variable, value: ExprId) -> ExprId {
        let span = self.span_of(value);
        if self.type_of(value).is_error() {
            let is_unsized = self.module.types.contents(variable.ty).contains(Contents::UNSIZED);
            variable.ty = if is_unsized { Type::ERROR } else { variable.ty };
            return value;
        }
        variable.ty = self.sized_like(variable.ty, self.type_of(value));
        if variable.ty == Type::VOID {
            variable.ty = self.complete_type(variable.ty, variable.span);
        } else if self.is_for_spirv()
            && self.module.types.contents(variable.ty).contains(Contents::SPECIALIZED)
            && !self.is_null_initializer(value)
        {
            return self.fail(
                Code::InvalidInitializer,
                span,
                "an array whose size is a specialization constant cannot have an initializer",
            );
        } else if self.module.types.contents(variable.ty).contains(Contents::ARRAY) {
            self.require(Feature::ArrayOperand, span);
        }
        let value = self.coerce(value, variable.ty, variable.span, "the variable is");
        if self.module.types.contents(variable.ty).contains(Contents::UNSIZED) {
            variable.ty = Type::ERROR;
        }
        value
    }

    /// `ty`, with the sizes that it leaves out taken from `model`.
    pub(in crate::check) fn sized_like(&mut self, ty: Type, model: Type) -> Type {
        let types = &self.module.types;
        let (Some(&array), Some(&other)) = (types.as_array(ty), types.as_array(model)) else { return ty };
        let element = self.sized_like(array.element, other.element);
        self.module.types.array_of(element, if array.length == Length::Implicit { other.length } else { array.length })
    }

    fn check_constancy(&mut self, variable: &mut Variable, value: ExprId) {
        let (span, is_constant) = (self.span_of(value), self.module[value].is_constant());
        let may_specialize =
            variable.qualifiers.is_const() && matches!(variable.storage(), Storage::Local | Storage::Global);
        if may_specialize && self.is_specialized(value) {
            self.free_of_locals(value);
            self.make_specialized(variable);
        } else if variable.storage() == Storage::Shared && self.is_vulkan() && self.is_null_initializer(value) {
            // The only one that shared memory can have.
        } else if variable.storage() == Storage::Uniform && self.try_feature(Feature::UniformInitializer, span) {
            if !is_constant {
                self.report_not_constant(value, "a uniform's initializer");
            }
        } else if !matches!(variable.storage(), Storage::Local | Storage::Global) {
            self.report(
                Code::InvalidInitializer,
                span,
                "only local and plain global variables can have an initializer",
            );
            variable.initializer = None;
        } else if !is_constant
            && variable.storage() == Storage::Local
            && self.try_feature(Feature::RunTimeConstant, span)
        {
            variable.qualifiers.flags ^= QualifierFlags::CONST | QualifierFlags::READ_ONLY;
        } else if variable.qualifiers.is_const() && (!is_constant || self.type_of(value).is_error()) {
            if !is_constant {
                self.report_not_constant(value, "the initializer of a `const` variable");
            }
            // Its uses as a constant would all be reported too.
            variable.ty = Type::ERROR;
            variable.qualifiers.flags -= QualifierFlags::CONST;
        } else if !is_constant
            && !self.is_specialized(value)
            && !self.try_feature(Feature::NonConstantGlobalInitializer, span)
        {
            if self.is_webgl
                && Feature::ToleratedInitializer.is_in(self.dialect)
                && self.is_tolerated_initializer(value)
            {
                let message = "a global's initializer should be a constant expression; browsers let this one by";
                self.report(Code::LenientInitializer, span, message).help("assign it at the start of `main`");
            } else {
                self.report_not_constant(value, "a global's initializer");
            }
        }
    }

    fn is_null_initializer(&self, value: ExprId) -> bool {
        matches!(self.module[value].kind, ExprKind::Literal) && self.spelling(self.span_of(value)) == "{"
    }

    /// Old content sets globals from uniforms and other globals, so WebGL takes that.
    fn is_tolerated_initializer(&self, value: ExprId) -> bool {
        let module = &*self.module;
        let mut is_tolerated = true;
        module.walk_live(value, &mut |expr| {
            is_tolerated &= match module[expr].kind {
                ExprKind::Variable(id) => matches!(module[id].storage(), Storage::Global | Storage::Uniform),
                ExprKind::Builtin { overload, .. } => overload.get().parameters().iter().all(|ty| ty.is_numeric()),
                _ => !module[expr].has_side_effects(),
            };
            is_tolerated
        });
        is_tolerated
    }

    /// `subject` is what had to be constant.
    #[cold]
    pub(in crate::check) fn report_not_constant(&mut self, value: ExprId, subject: &str) {
        let module = &*self.module;
        let is_cause = |expr: ExprId| {
            !module[expr].is_constant()
                && module.operands(module[expr].kind).all(|operand| module[operand].is_constant())
        };
        let cause = module.find_expr(Node::Expr(value), is_cause).filter(|&cause| cause != value);
        let (span, cause) = (self.span_of(value), cause.map(|cause| self.span_of(cause)).unwrap_or_default());
        self.report(Code::NotConstant, span, format!("{subject} must be a constant expression"))
            .label(cause, "this is not constant");
    }
}
