//! Specialization constants: GLSL 4.60 §4.11 and §5.12.
//!
//! Such a constant has no value here, so to the rest of the checker it is a global that cannot be written.

use crate::check::Checker;
use crate::check::declare::qualifiers::{Kinds, Written};
use crate::check::scope::Symbol;
use crate::diagnostic::Code;
use crate::ir::{Bits, Contents, ExprId, ExprKind, Length, QualifierFlags, Storage, Usage, Variable, VariableId};
use crate::lang::{BinaryOp, BuiltinVariable, Feature, Layouts, Numeric, Precision, Scalar, Type};
use crate::source::Span;
use crate::syntax::tree::Identifier;

impl Checker<'_> {
    /// Whether the pipeline can compute `expr`, which is no constant, from constants of both kinds.
    #[inline]
    pub(in crate::check) fn is_specialized(&self, expr: ExprId) -> bool {
        self.is_for_spirv() && !self.module[expr].is_constant() && self.is_computable(expr)
    }

    fn is_computable(&self, id: ExprId) -> bool {
        let expr = &self.module[id];
        let is_exact = |operand: ExprId| self.type_of(operand).scalar().is_some_and(|scalar| !scalar.is_float());
        let is_scalar = |operand: ExprId| self.type_of(operand).as_numeric().is_some_and(Numeric::is_scalar);
        let is_allowed = match expr.kind {
            _ if expr.is_constant() => return true,
            ExprKind::Variable(variable) => return self.module[variable].qualifiers.is_specialized(),
            ExprKind::Length(matrix) => return self.type_of(matrix).as_cooperative().is_some(),
            ExprKind::Unary { op, operand } => !op.writes() && is_exact(operand),
            ExprKind::Binary { op, left, .. } => {
                op != BinaryOp::Comma && is_exact(left) && (!op.is_comparison() || is_scalar(left))
            }
            ExprKind::Select { .. } => expr.ty.as_numeric().is_some_and(|shape| !shape.is_matrix()),
            ExprKind::Index { index, .. } => self.module[index].value.is_some(),
            ExprKind::Field { .. } | ExprKind::Swizzle { .. } => true,
            ExprKind::Construct(arguments) => {
                self.module[arguments].iter().all(|&part| self.keeps_specialized(expr.ty, part))
            }
            _ => false,
        };
        is_allowed && self.module.operands(expr.kind).all(|operand| self.is_computable(operand))
    }

    /// Whether a constructor of `ty` can take `part` when the pipeline is made. No float becomes an integer then, or back.
    fn keeps_specialized(&self, ty: Type, part: ExprId) -> bool {
        let has_composites = self.has(Feature::SpecializedComposite, self.span_of(part));
        match (ty.as_numeric(), self.type_of(part).scalar()) {
            (Some(shape), _) if shape.is_matrix() && !has_composites => false,
            (Some(shape), Some(scalar)) => {
                self.module[part].is_constant() || shape.scalar.is_float() == scalar.is_float()
            }
            (None, Some(_)) if ty.as_cooperative().is_some() => true,
            (None, _) => has_composites && (ty.is_array() || ty.as_struct().is_some()),
            (Some(_), None) => false,
        }
    }

    /// Puts values in the place of the local constants that `id` names, since it is computed outside their function.
    pub(in crate::check::declare) fn free_of_locals(&mut self, id: ExprId) {
        let expr = self.module[id];
        if matches!(expr.kind, ExprKind::Variable(variable) if self.module[variable].storage() == Storage::Local)
            && expr.value.is_some()
        {
            self.module[id].kind = ExprKind::Literal;
        }
        for operand in self.module.operands(expr.kind).collect::<Vec<_>>() {
            self.free_of_locals(operand);
        }
    }

    /// Makes a `const` variable whose initializer is specialized a specialization constant.
    pub(in crate::check::declare) fn make_specialized(&mut self, variable: &mut Variable) {
        variable.qualifiers.flags -= QualifierFlags::CONST;
        variable.qualifiers.flags |= QualifierFlags::SPECIALIZED | QualifierFlags::READ_ONLY;
        if variable.storage() == Storage::Local {
            // It leaves its function, and may meet a namesake there.
            (variable.qualifiers.storage, variable.usage) = (Storage::Global, Usage::SHADOWS);
        }
    }

    pub(super) fn specialization_constant(&mut self, id: VariableId) {
        let mut variable = self.module[id];
        if let Some(number) = variable.qualifiers.layout.constant_id {
            if !variable.qualifiers.is_const() || !variable.ty.as_numeric().is_some_and(Numeric::is_scalar) {
                self.report(
                    Code::InvalidLayout,
                    variable.span,
                    "`constant_id` is only for a `const` scalar with a plain constant as its default",
                );
                return;
            }
            if let Some(earlier) = self.interface.vulkan.constant_ids.insert(number, id) {
                let earlier = self.module[earlier].span;
                self.report(
                    Code::ConflictingLayout,
                    variable.span,
                    format!("the `constant_id` {number} is already taken"),
                )
                .label(earlier, "by this");
            }
            self.make_specialized(&mut variable);
            self.module[id] = variable;
        }
        self.note_default(id);
    }

    fn note_default(&mut self, id: VariableId) {
        if let Some(default) = self.module[id].initializer.and_then(|value| self.by_default(value)) {
            self.interface.vulkan.defaults.insert(id, default);
        }
    }

    /// A folded copy of a specialized expression, in which each constant has its default.
    fn by_default(&mut self, id: ExprId) -> Option<ExprId> {
        let (ty, span) = (self.type_of(id), self.span_of(id));
        let folded = match self.module[id].kind {
            _ if self.module[id].value.is_some() => id,
            ExprKind::Variable(variable) => *self.interface.vulkan.defaults.get(&variable)?,
            ExprKind::Unary { op, operand } => {
                let operand = self.by_default(operand)?;
                self.module.unary(op, operand, span)
            }
            ExprKind::Binary { op, left, right } => {
                let (left, right) = (self.by_default(left)?, self.by_default(right)?);
                let result = self.module.binary(op, left, right, ty, span);
                match [result, right].map(|it| self.module.integer_value(it).map(i64::signum)) {
                    // The pipeline gives a remainder the sign of its divisor.
                    [Some(1), Some(-1)] | [Some(-1), Some(1)] if op == BinaryOp::Remainder => {
                        self.module.binary(BinaryOp::Add, result, right, ty, span)
                    }
                    _ => result,
                }
            }
            ExprKind::Select { condition, accept, reject } => {
                let condition = self.by_default(condition)?;
                self.by_default(if self.module.bool_value(condition)? { accept } else { reject })?
            }
            ExprKind::Index { base, index } => {
                let base = self.by_default(base)?;
                self.module.index(base, index, span)
            }
            ExprKind::Field { base, index } => {
                let base = self.by_default(base)?;
                self.module.field(base, index, span)
            }
            ExprKind::Swizzle { base, swizzle } => {
                let base = self.by_default(base)?;
                self.module.swizzle(base, swizzle, span)
            }
            ExprKind::Construct(arguments) if !self.module.types.contents(ty).contains(Contents::COOPERATIVE) => {
                let parts: Option<Vec<_>> = arguments.ids().map(|slot| self.by_default(self.module[slot])).collect();
                let parts = self.module.arguments.add_list(parts?);
                self.module.construct(ty, parts, span)
            }
            _ => return None,
        };
        self.module[folded].value.map(|_| folded)
    }

    /// The constant that a specialized expression is, or a new one that it initializes.
    pub(in crate::check) fn as_specialization_constant(&mut self, expr: ExprId) -> VariableId {
        if let ExprKind::Variable(id) = self.module[expr].kind {
            return id;
        }
        let id = self.add_specialized("specialized", self.type_of(expr), None);
        self.free_of_locals(expr);
        self.module[id].initializer = Some(expr);
        self.note_default(id);
        id
    }

    fn add_specialized(&mut self, hint: &str, ty: Type, constant_id: Option<u32>) -> VariableId {
        let precision = self.module.types.innermost(ty).takes_precision().then_some(Precision::High);
        let mut variable = self.module.draft_variable(hint, ty, Storage::Global, precision);
        variable.qualifiers.layout.constant_id = constant_id;
        self.make_specialized(&mut variable);
        self.module.add_global(variable)
    }

    /// The size of an array, or a parameter of a type, if `size` is a specialized integer.
    pub(in crate::check) fn specialized_length(&mut self, size: ExprId) -> Option<Length> {
        let is_integer = self.type_of(size).as_numeric().is_some_and(|it| it.is_scalar() && it.scalar.is_integer());
        if !self.is_specialized(size) || !is_integer {
            return None;
        }
        let constant = self.as_specialization_constant(size);
        let default = self.interface.vulkan.defaults.get(&constant).and_then(|&it| self.module.integer_value(it));
        Some(Length::Specialized { constant, default: default.unwrap_or(1).clamp(1, i32::MAX.into()) as u32 })
    }

    /// The default of a length that is itself a constant with a `constant_id`. glslang holds a shader to that one.
    pub(in crate::check) fn written_default(&self, length: Length) -> Option<i64> {
        let variable = &self.module[length.constant().filter(|_| self.is_for_spirv())?];
        self.module.integer_value(variable.qualifiers.layout.constant_id.and(variable.initializer)?)
    }

    /// `layout(constant_id = 7) gl_MaxImageUnits;`
    pub(in crate::check::declare) fn specialize_builtin(&mut self, written: &Written, name: Identifier) {
        let (span, subject) = (name.span(), "a built-in constant");
        self.allow_only(written, Kinds::LAYOUT, subject);
        let layout = self.written_layout(written, Layouts::CONSTANT_ID, subject).own;
        let Some(value) = self.builtin_value(name.name, span) else { return };
        let mut variable =
            self.module.draft_variable("limit", self.type_of(value), Storage::Global, Some(Precision::High));
        (variable.initializer, variable.span) = (Some(value), span);
        (variable.qualifiers.layout, variable.qualifiers.flags) = (layout, QualifierFlags::CONST);
        let id = self.module.add_global(variable);
        self.specialization_constant(id);
        self.buffers.scopes.bind(name.name, Symbol::Variable(id), span);
    }

    /// `gl_WorkGroupSize`, if a layout has given an axis of it to a specialization constant.
    pub(in crate::check) fn specialized_group_size(&mut self, id: VariableId, span: Span) -> Option<ExprId> {
        self.module.layout.local_size_ids.iter().flatten().next()?;
        if self.interface.vulkan.size_constants.is_none() {
            let axes = ["size_x", "size_y", "size_z"].map(|hint| self.add_specialized(hint, Type::UINT, None));
            let parts = axes.map(|axis| self.module.mention(axis));
            let mut variable = self.module[id];
            variable.initializer = Some(self.module.make(Type::vector(Scalar::Uint, 3), &parts));
            variable.qualifiers.storage = Storage::Global;
            self.make_specialized(&mut variable);
            self.module[id] = variable;
            self.module.globals.push(id);
            self.interface.vulkan.size_constants = Some(axes);
            self.update_group_size();
        }
        Some(self.use_variable(id, span))
    }

    /// Lets the constants of `gl_WorkGroupSize` follow the layouts so far.
    pub(super) fn update_group_size(&mut self) {
        let Some(axes) = self.interface.vulkan.size_constants else { return };
        let layout = self.module.layout;
        for (axis, id) in axes.into_iter().enumerate() {
            let size = Bits::from(layout.local_size.map_or(1, |size| size[axis]));
            self.module[id].initializer = Some(self.module.literal(Type::UINT, &[size], Span::NONE));
            self.module[id].qualifiers.layout.constant_id = layout.local_size_ids[axis].map(u32::from);
            self.note_default(id);
        }
        if let Some(whole) = self.mentioned(BuiltinVariable::WorkGroupSize).variable {
            self.note_default(whole);
        }
    }
}
