//! Run-time indices.

use crate::config::Target;
use crate::ir::{Bits, Contents, Expr, ExprId, ExprKind, Length, Module, QualifierFlags, Storage, Usage, VariableId};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Precision, Stage, Type, Version};
use crate::lower::context::Lowering;
use crate::lower::reach::written_exprs;
use crate::source::Span;
use crate::target::Capabilities;

/// Clamps run-time indices into arrays, vectors and matrices, and all indices into arrays that a buffer sizes.
///
/// Why: a shader must not reach memory that it does not own (WebGL 1.0, "Out-of-Range Array Accesses"), and drivers do
/// not promise that.
///
/// Ensures: every index is in range, unless its array is empty, and is evaluated once.
pub fn clamp_indices(cx: &mut Lowering) {
    let target = cx.config.target;
    let highest = if target.is_essl() { cx.highest_precision() } else { Precision::High };
    // ESSL 1.00, and GLSL before 1.30, clamp only floats.
    let as_float = match cx.module.version {
        Version::Es100 => matches!(target, Target::Essl | Target::Glsl),
        Version::Gl110 | Version::Gl120 => target == Target::Glsl,
        _ => false,
    };
    let has_precision = !target.is_desktop() && !cx.has(Capabilities::FOREIGN);
    let mut clamper = Clamper { module: cx.module, highest, as_float, has_precision, int_zero: None, uint_zero: None };
    for position in 0..clamper.module.notes.dynamic_indices.len() {
        clamper.clamp_to_fixed_length(clamper.module.notes.dynamic_indices[position]);
    }
    for id in indices_into_runtime_arrays(clamper.module) {
        clamper.clamp_to_runtime_length(id);
    }
    for id in constant_indices_into_unknown_lengths(clamper.module) {
        clamper.clamp_to_fixed_length(id);
    }
}

struct Clamper<'a> {
    module: &'a mut Module,
    highest: Precision,
    as_float: bool,
    has_precision: bool,
    int_zero: Option<VariableId>,
    uint_zero: Option<VariableId>,
}

impl Clamper<'_> {
    fn clamp_to_fixed_length(&mut self, id: ExprId) {
        let ExprKind::Index { base, mut index } = self.module[id].kind else { return };
        let Some(length) = length_of(self.module, base) else { return };
        if let Some(constant) = length.constant() {
            let length = self.module.mention(constant);
            return self.clamp_below(id, length);
        }
        if self.module.is_for_vulkan() && self.module[base].ty.as_cooperative().is_some() {
            return self.clamp_to_own_share(id, self.module[base].ty);
        }
        let Some(length) = length.fixed() else { return };
        if is_own_vertex(self.module, base, index) {
            return;
        }
        let (ty, last) = (self.module[index].ty, length.saturating_sub(1));
        let working = if self.as_float { Type::FLOAT } else { ty };
        if self.is_too_narrow(index, working, last) {
            let zero = self.wide_zero(ty);
            index = self.module.operate(index, BinaryOp::Add, zero);
        }
        let module = &mut *self.module;
        let value = module.cast(working, index);
        let low = module.splat(working, 0);
        let high = module.splat(working, if self.as_float { rounded_down(last).into() } else { Bits::from(last) });
        let clamped = module.call_builtin(Builtin::Clamp, &[value, low, high]);
        module[id].kind = ExprKind::Index { base, index: module.cast(ty, clamped) };
    }

    fn clamp_to_runtime_length(&mut self, id: ExprId) {
        let ExprKind::Index { base, .. } = self.module[id].kind else { return };
        let array = same_place(self.module, base);
        let length = self.module.length(array, Span::NONE);
        self.clamp_below(id, length);
    }

    /// An invocation holds as many components of a cooperative matrix as of any other of its type.
    fn clamp_to_own_share(&mut self, id: ExprId, ty: Type) {
        let model = self.module.draft_variable("matrix", ty, Storage::Global, None);
        let model = self.module.add_global(model);
        let model = self.module.mention(model);
        let length = self.module.length(model, Span::NONE);
        self.clamp_below(id, length);
    }

    /// `clamp(index, 0, max(length - 1, 0))`
    fn clamp_below(&mut self, id: ExprId, length: ExprId) {
        let ExprKind::Index { base, index } = self.module[id].kind else { return };
        let ty = self.module[index].ty;
        // In ESSL a length has no precision of its own.
        let mut zero = |ty| if self.has_precision { self.wide_zero(ty) } else { self.module.splat(ty, 0) };
        let (low, least) = (zero(ty), zero(Type::INT));
        let module = &mut *self.module;
        let (length, one) = (module.cast(Type::INT, length), module.int(1));
        let last = module.operate(length, BinaryOp::Subtract, one);
        let last = module.call_builtin(Builtin::Max, &[last, least]);
        let high = module.cast(ty, last);
        module[id].kind = ExprKind::Index { base, index: module.call_builtin(Builtin::Clamp, &[index, low, high]) };
    }

    /// Whether a clamp at the precision of `index` could not hold its bound.
    fn is_too_narrow(&self, index: ExprId, working: Type, last: u32) -> bool {
        let default = if self.module.stage == Stage::Fragment { Precision::Medium } else { Precision::High };
        let precision = self.module[index].precision.unwrap_or(default);
        self.has_precision && precision < self.highest && last > largest_exact(working, precision)
    }

    /// A constant 0 that gives an operation the highest precision.
    fn wide_zero(&mut self, ty: Type) -> ExprId {
        let known = if ty == Type::UINT { &mut self.uint_zero } else { &mut self.int_zero };
        let constant = *known.get_or_insert_with(|| {
            let zero = self.module.splat(ty, 0);
            self.module.add_constant("zero", zero, Some(self.highest))
        });
        self.module.mention(constant)
    }
}

/// All but the constant 0, which is what an index into an empty array is clamped to.
fn indices_into_runtime_arrays(module: &Module) -> Vec<ExprId> {
    let is_sized_by_buffer = |&id: &VariableId| {
        module[id].storage() == Storage::Buffer && module.types.contents(module[id].ty).contains(Contents::UNSIZED)
    };
    if !module.globals.iter().any(is_sized_by_buffer) {
        return Vec::new();
    }
    written_exprs(module, |expr: &Expr| {
        let ExprKind::Index { base, index } = expr.kind else { return false };
        module.types.as_array(module[base].ty).is_some_and(|array| array.length == Length::Runtime)
            && matches!(module[base].kind, ExprKind::Field { .. })
            && module.root_variable(base).is_some_and(|root| is_sized_by_buffer(&root))
            && module.integer_value(index) != Some(0)
    })
}

/// Those into arrays that a specialization constant sizes, and into cooperative matrices.
fn constant_indices_into_unknown_lengths(module: &Module) -> Vec<ExprId> {
    if !module.is_for_spirv() {
        return Vec::new();
    }
    written_exprs(module, |expr: &Expr| {
        let ExprKind::Index { base, index } = expr.kind else { return false };
        let is_specialized = length_of(module, base).is_some_and(|length| length.constant().is_some());
        (is_specialized || module[base].ty.as_cooperative().is_some())
            && module.integer_value(index).is_some_and(|position| position != 0)
    })
}

/// What names `place` again, once that has been evaluated. It keeps its run-time indices in globals for that.
fn same_place(module: &mut Module, place: ExprId) -> ExprId {
    match module[place].kind {
        ExprKind::Field { base, index } => {
            let owner = same_place(module, base);
            module.field(owner, index, Span::NONE)
        }
        ExprKind::Index { base, index } if module[index].value.is_none() => {
            let mut kept = module.draft_variable("index", module[index].ty, Storage::Global, Some(Precision::High));
            kept.usage |= Usage::WRITTEN;
            kept.qualifiers.flags.set(QualifierFlags::NON_UNIFORM, module.is_non_uniform(index));
            let kept = module.add_global(kept);
            module.wrap(index, |module, value| {
                let target = module.mention(kept);
                module.assign(None, target, value, Span::NONE)
            });
            let (array, index) = (same_place(module, base), module.mention(kept));
            module.index(array, index, Span::NONE)
        }
        ExprKind::Index { base, index } => {
            let (array, index) = (same_place(module, base), module.duplicate(index));
            module.index(array, index, Span::NONE)
        }
        _ => module.duplicate(place),
    }
}

fn length_of(module: &Module, base: ExprId) -> Option<Length> {
    // A built-in array may get its length after its first mention.
    let ty = match module[base].kind {
        ExprKind::Variable(variable) => module[variable].ty,
        ExprKind::Field { base, index } => module[module.field_of(base, index)].ty,
        _ => module[base].ty,
    };
    module.types.indexed(ty).map(|(_, length)| length)
}

/// A tessellation control shader must write its outputs at exactly `gl_InvocationID`, which is in range.
fn is_own_vertex(module: &Module, base: ExprId, index: ExprId) -> bool {
    let (ExprKind::Variable(array), ExprKind::Variable(index)) = (module[base].kind, module[index].kind) else {
        return false;
    };
    module.stage == Stage::TessControl
        && module[index].builtin == Some(BuiltinVariable::InvocationID)
        && module[array].storage() == Storage::Output
        && !module[array].qualifiers.is_patch()
}

/// The whole numbers up to this one are exact at less than `highp`, in any version.
fn largest_exact(ty: Type, precision: Precision) -> u32 {
    match (ty, precision) {
        (Type::FLOAT, Precision::Low) => 1,
        (Type::FLOAT, _) => 1023,
        (_, Precision::Low) => 255,
        _ => 32767,
    }
}

fn rounded_down(value: u32) -> f32 {
    let nearest = value as f32;
    if nearest as u64 > u64::from(value) { nearest.next_down() } else { nearest }
}
