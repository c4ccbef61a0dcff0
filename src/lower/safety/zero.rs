//! Code that zeroes a value of any type. It grows with the type's definition, and not with its size.

use crate::arena::Id;
use crate::ir::{Bits, Contents, ExprId, ExprKind, Field, FunctionId, Module, StmtKind, Storage, Usage, VariableId};
use crate::lang::{Precision, Scalar, Type};
use crate::lower::context::Lowering;
use crate::source::Span;

/// A structure with more scalars than this gets a function of its own.
const LARGEST_CONSTRUCTED: u32 = 64;

/// An array with more elements than this is zeroed in a loop.
const LONGEST_UNROLLED: u32 = 3;

/// Zero as one expression, if the type has a short one in every version.
pub fn zero_value(module: &mut Module, ty: Type) -> Option<ExprId> {
    if ty.is_numeric() {
        return Some(module.splat(ty, Bits(0)));
    }
    if ty == Type::YUV_STANDARD {
        return Some(module.literal(ty, &[Bits(0)], Span::NONE));
    }
    let never_constant = Contents::BLOCK | Contents::OPAQUE | Contents::REFERENCE | Contents::COOPERATIVE;
    let is_plain = !module.types.contents(ty).intersects(Contents::ARRAY | never_constant);
    if !is_plain || module.is_full() || module.types.scalars(ty) > LARGEST_CONSTRUCTED {
        return None;
    }
    let fields = module.types.fields_of(ty).ids();
    let arguments = fields.map(|field| zero_value(module, module[field].ty)).collect::<Option<Vec<_>>>()?;
    Some(module.make(ty, &arguments))
}

/// A null reference, or a cooperative matrix of zeros. Neither is a constant.
fn computed_zero(module: &mut Module, ty: Type) -> Option<ExprId> {
    let from = if ty.as_reference().is_some() {
        Type::vector(Scalar::Uint, 2)
    } else {
        Type::vector(module.types.as_cooperative(ty)?.scalar, 1)
    };
    let zero = module.splat(from, Bits(0));
    let arguments = module.arguments.add_list([zero]);
    Some(module.unfolded(ExprKind::Construct(arguments), ty, Span::NONE))
}

/// The length that its uses give a distance array of `gl_out`.
fn indexed_length(module: &Module, member: Id<Field>) -> u32 {
    let is_member = |kind| matches!(kind, ExprKind::Field { base, index } if module.field_of(base, index) == member);
    let lengths = module.exprs.all().iter().filter_map(|expr| match expr.kind {
        ExprKind::Index { base, index } if is_member(module[base].kind) => {
            Some(module.integer_value(index).map_or(module.types.element_count(module[member].ty), |at| at as u32 + 1))
        }
        _ => None,
    });
    lengths.max().unwrap_or(0)
}

impl Lowering<'_> {
    /// Emits the declaration of a local that has no initializer, and what makes it zero.
    pub(in crate::lower) fn declare_zeroed(&mut self, variable: VariableId) {
        self.emit_kind(StmtKind::Declare(variable));
        self.module[variable].initializer = zero_value(self.module, self.module[variable].ty);
        if self.module[variable].initializer.is_none() {
            self.zero_variable(variable);
        }
    }

    pub(in crate::lower) fn zero_variable(&mut self, variable: VariableId) {
        let target = self.module.mention(variable);
        self.zero(target);
    }

    /// Emits what zeroes `target`, an l-value without side effects.
    pub(in crate::lower) fn zero(&mut self, target: ExprId) {
        let ty = self.module[target].ty;
        if self.has_failed() {
            return;
        }
        if let Some(array) = self.module.types.as_array(ty) {
            if let Some(constant) = array.length.constant() {
                return self.zero_first_elements(target, constant);
            }
            let length = array.length.fixed().unwrap_or(0);
            let is_short = length <= LONGEST_UNROLLED && !array.element.is_array();
            if is_short || self.config.options.init_without_loops {
                return self.zero_each_element(target, length);
            }
            let start = self.module.int(0);
            self.zero_in_loop(target, length, start, 1);
        } else if self.module.types.is_block(ty) {
            self.zero_fields(target);
        } else if let Some(zero) = zero_value(self.module, ty).or_else(|| computed_zero(self.module, ty)) {
            self.emit_store(target, zero);
        } else if !self.module.types.contents(ty).intersects(Contents::OPAQUE) {
            let function = self.zeroing_function(ty);
            let call = self.module.call_function(function, &[target]);
            self.emit_kind(StmtKind::Expr(call));
        }
    }

    /// For arrays that take only constant indices.
    pub(super) fn zero_each_element(&mut self, array: ExprId, length: u32) {
        for position in 0..length {
            if self.has_failed() {
                return;
            }
            let array = self.module.duplicate(array);
            let element = self.module.element(array, position);
            self.zero(element);
        }
    }

    /// A loop over every `stride`th element.
    pub(super) fn zero_in_loop(&mut self, array: ExprId, length: u32, start: ExprId, stride: u32) {
        self.count(start, length, stride, |cx, counter| cx.zero_element(array, counter));
    }

    /// As many as the variable `count` says.
    pub(super) fn zero_first_elements(&mut self, array: ExprId, count: VariableId) {
        let (start, count) = (self.module.int(0), self.module.mention(count));
        let end = self.module.cast(Type::INT, count);
        self.count_at(Precision::High, start..end, 1, |cx, counter| cx.zero_element(array, counter));
    }

    fn zero_element(&mut self, array: ExprId, counter: VariableId) {
        let index = self.module.mention(counter);
        let element = self.module.index(array, index, Span::NONE);
        self.zero(element);
    }

    /// A built-in member that the shader never uses may not exist, and is left alone.
    fn zero_fields(&mut self, owner: ExprId) {
        for (index, field) in self.module.types.fields_of(self.module[owner].ty).ids().enumerate() {
            let Field { builtin, usage, ty, .. } = self.module[field];
            if builtin.is_some() && !usage.contains(Usage::USED) {
                continue;
            }
            let owner = self.module.duplicate(owner);
            let part = self.module.field(owner, index as u32, Span::NONE);
            if builtin.is_some() && ty.is_array() {
                self.zero_each_element(part, indexed_length(self.module, field));
            } else {
                self.zero(part);
            }
        }
    }

    fn zeroing_function(&mut self, ty: Type) -> FunctionId {
        if let Some(&known) = self.scratch.zeroing_functions.get(&ty) {
            return known;
        }
        let parameter = self.module.draft_variable("value", ty, Storage::ParameterOut, None);
        let function = self.module.add_function("zero", (Type::VOID, None), [parameter]);
        let value = self.module.mention(self.module[function].parameters.id(0));
        self.define_helper(function, |cx| cx.zero_fields(value));
        self.scratch.zeroing_functions.insert(ty, function);
        function
    }
}
