//! Parts of values: indices, fields, swizzles and `.length()`.

use crate::arena::Id;
use crate::check::Checker;
use crate::check::builtins::size_limit;
use crate::check::scope::Symbol;
use crate::diagnostic::{Code, closest};
use crate::ir::{Contents, ExprId, ExprKind, Length, Storage, Swizzle, Usage};
use crate::lang::{
    BinaryOp, Builtin, BuiltinVariable, COMPONENT_SETS, Feature, Name, Numeric, Scalar, Spec, Stage, StructId, Type,
};
use crate::source::Span;
use crate::syntax::tree::{self, Expr};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn index(&mut self, base: Id<Expr>, index: Option<Id<Expr>>, span: Span) -> ExprId {
        let base = self.expression(base);
        let Some(index) = index else {
            return self.fail(Code::Syntax, span.last_token(), "expected an index, found `]`");
        };
        let index = self.value(index);
        self.indexed(base, index, span).unwrap_or_else(|| self.module.error(span))
    }

    #[inline(never)]
    pub(in crate::check) fn indexed(&mut self, base: ExprId, mut index: ExprId, span: Span) -> Option<ExprId> {
        let (ty, index_type) = (self.type_of(base), self.type_of(index));
        if ty.is_error() || index_type.is_error() {
            return None;
        }
        if ty.as_reference().is_some()
            && let Some(moved) =
                self.reference_arithmetic(BinaryOp::Add, base, index, self.span_of(base).next_token(), span)
        {
            return Some(moved);
        }
        let Some((_, length)) = self.module.types.indexed(ty) else {
            self.report(
                Code::InvalidIndex,
                self.span_of(base).next_token(),
                format!("{} cannot be indexed", self.describe(ty)),
            );
            return None;
        };
        if self.conversion(index_type, Type::INT, span).is_some() {
            index = self.convert_to(index, Type::INT);
        } else if index_type != Type::INT && index_type != Type::UINT {
            let help = (index_type == Type::FLOAT).then_some("wrap it in `int(…)`");
            let message = format!("an index must be an integer, not {}", self.describe(index_type));
            self.report(Code::InvalidIndex, self.span_of(index), message).help_if(help);
            return None;
        }
        if !self.module[index].is_constant() {
            self.check_dynamic_index(base, index, length);
            let last = self.past_sequences(index);
            if let Some(position @ ..0) = self.module.integer_value(last).filter(|_| self.module[last].is_constant()) {
                self.report(Code::IndexOutOfRange, self.span_of(index), format!("the index {position} is negative"));
                return None;
            }
        }
        if let Some(position) = self.module.integer_value(index) {
            index = self.constant_index(base, index, position, length)?;
        }
        Some(self.module.index(base, index, span))
    }

    /// The built-in variable that `expr` is.
    fn as_builtin(&self, expr: ExprId) -> Option<BuiltinVariable> {
        let ExprKind::Variable(id) = self.module[self.past_sequences(expr)].kind else { return None };
        self.module[id].builtin
    }

    /// `(a, b)` is `b`, as far as the rules for indexing it go.
    fn past_sequences(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Binary { op: BinaryOp::Comma, right, .. } = self.module[expr].kind {
            expr = right;
        }
        expr
    }

    fn check_dynamic_index(&mut self, base: ExprId, index: ExprId, length: Length) {
        self.check_index_is_simple(base, index);
        let base = self.past_sequences(base);
        let (ty, span) = (self.type_of(base), self.span_of(index));
        if !ty.is_array() {
            return;
        }
        let element = self.module.types.innermost(ty);
        let contents = self.module.types.contents(element);
        let storage = self.module.root_variable(base).map(|id| self.module[id].storage());
        let what = match (storage, self.as_builtin(base)) {
            (_, Some(BuiltinVariable::FragData)) if self.config.spec == Spec::WebGl2 => "`gl_FragData` in WebGL 2",
            (_, Some(BuiltinVariable::SecondaryFragDataEXT)) if self.config.spec == Spec::WebGl2 => {
                "`gl_SecondaryFragDataEXT` in WebGL 2"
            }
            // In OpenGL, another shader of the stage may have the layout that sizes an array of vertices.
            _ if length == Length::Implicit && (!self.is_vertex_array(base) || self.is_vulkan()) => {
                if self.is_vulkan()
                    && let ExprKind::Variable(id) = self.module[base].kind
                    && self.leave_length_to_set(id, span)
                {
                    return;
                }
                let message = "this array has no size yet, so its index must be constant";
                self.report(Code::UnsizedUse, span, message).help("redeclare it with a size");
                return;
            }
            _ if Feature::DynamicResourceIndex.is_in(self.dialect) => {
                let is_resource =
                    matches!(storage, Some(Storage::Uniform | Storage::Buffer)) && contents.contains(Contents::BLOCK);
                let is_sampler = contents == Contents::SAMPLER && !self.has(Feature::BindlessHandle, span);
                if is_resource || is_sampler && !Feature::DynamicSamplerIndex.is_in(self.dialect) {
                    self.require(Feature::DynamicOpaqueIndex, span);
                }
                return;
            }
            (Some(storage), None) if storage.is_output() && self.stage == Stage::Fragment => "a fragment output",
            (Some(Storage::Buffer), _) if contents.contains(Contents::BLOCK) => "an array of buffer blocks",
            _ if contents == Contents::IMAGE => "an array of images",
            _ => {
                let is_sampler = contents == Contents::SAMPLER;
                let is_uniform_block = storage == Some(Storage::Uniform) && contents.contains(Contents::BLOCK);
                if is_sampler && !Feature::DynamicSamplerIndex.is_in(self.dialect) || is_uniform_block {
                    self.require(Feature::DynamicOpaqueIndex, span);
                }
                return;
            }
        };
        self.report(Code::InvalidIndex, span, format!("an index into {what} must be a constant expression"));
    }

    /// Whether `expr` is an input or output with an element for each vertex. A layout sizes those, and no index.
    fn is_vertex_array(&self, expr: ExprId) -> bool {
        matches!(self.module[expr].kind, ExprKind::Variable(id) if self.module[id].qualifiers.is_per_vertex(self.stage))
    }

    /// `index` if it is in range, or else what it is clamped to.
    fn constant_index(&mut self, base: ExprId, index: ExprId, position: i64, length: Length) -> Option<ExprId> {
        let span = self.span_of(index);
        let array = self.as_sizable(self.past_sequences(base)).filter(|_| self.type_of(base).is_array());
        let builtin = array.and_then(|(_, builtin)| builtin);
        if builtin == Some(BuiltinVariable::FragData)
            && position > 0
            && !self.require(Feature::MultipleDrawBuffers, span)
        {
            return None;
        }
        let longest = builtin.and_then(size_limit).map(|limit| self.config.resources.count(limit));
        let by_default = self.written_default(length).and_then(|default| u32::try_from(default).ok());
        let count = length.fixed().or(longest).or(by_default).unwrap_or(i32::MAX as u32);
        let clamped = position.min(i64::from(count) - 1).max(0);
        if let Some((array, _)) =
            array.filter(|_| length == Length::Implicit || builtin == Some(BuiltinVariable::FragData))
        {
            let indexed = self.buffers.indexed_lengths.entry(array).or_default();
            *indexed = (clamped as u32 + 1).max(*indexed);
        }
        if (0..count.into()).contains(&position) {
            return Some(index);
        }
        let message = match position {
            ..0 => format!("the index {position} is negative"),
            _ => format!("the index {position} is out of range for length {count}"),
        };
        if self.module[index].is_constant() {
            self.report(Code::IndexOutOfRange, span, message);
            return None;
        }
        self.report(Code::IndexClamped, span, message);
        let literal = self.module.literal(Type::INT, &[(clamped as i32).into()], span);
        self.module[literal].flags = self.module[index].flags;
        Some(literal)
    }

    #[inline(never)]
    pub(super) fn select_part(&mut self, base: ExprId, name: Name, span: Span) -> ExprId {
        let base = self.through_reference(base, span);
        let ty = self.type_of(base);
        if let Some(vector) = ty.as_numeric().filter(|shape| shape.is_vector()) {
            return match parse_swizzle(self.module.names.bytes(name), vector.rows) {
                Ok(swizzle) => self.module.swizzle(base, swizzle, span),
                Err(reason) => self.report_swizzle(ty, name, reason, span.last_token()),
            };
        }
        if ty.as_numeric().is_some_and(Numeric::is_scalar) && self.try_feature(Feature::ScalarSwizzle, span) {
            return match parse_swizzle(self.module.names.bytes(name), 1).map(|swizzle| swizzle.components().len()) {
                Ok(1) => base,
                Ok(size) => {
                    let (repeated, scalar) = (self.read(base), ty.scalar().unwrap_or(Scalar::Float));
                    let arguments = self.module.arguments.add_list([repeated]);
                    self.module.construct(Type::vector(scalar, size as u8), arguments, span)
                }
                Err(reason) => self.report_swizzle(ty, name, reason, span.last_token()),
            };
        }
        match ty.as_struct().map(|id| (id, self.buffers.field_positions.get(&(id, name)))) {
            Some((_, Some(&index))) => self.field(base, index, span),
            found => self.report_missing_field(ty, found.map(|(id, _)| id), name, span.last_token()),
        }
    }

    pub(super) fn field(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        let id = self.module.field_of(base, index);
        self.module[id].usage |= Usage::USED;
        if let Some(builtin) = self.module[id].builtin {
            self.check_member_exists(builtin, span.last_token());
        }
        let expr = self.module.field(base, index, span);
        self.after_folding(expr, span)
    }

    #[cold]
    fn report_swizzle(&mut self, ty: Type, name: Name, reason: &str, span: Span) -> ExprId {
        self.fail(Code::InvalidField, span, format!("{} has no `.{}`: {reason}", self.describe(ty), self.name(name)))
    }

    #[cold]
    fn report_missing_field(&mut self, ty: Type, id: Option<StructId>, name: Name, span: Span) -> ExprId {
        if ty.is_error() || self.has_broken_text && self.buffers.excused.contains(&name) {
            return self.module.error(span);
        }
        let fields = id.map(|id| self.module.types[id].fields).unwrap_or_default();
        let names = self.module[fields].iter().map(|field| self.name(field.name));
        let likely = closest(self.name(name), names).map(str::to_owned);
        let help = match ty.as_numeric() {
            _ if ty.is_array() && name == Builtin::Length.name() => Some("write `.length()`"),
            Some(shape) if shape.is_scalar() => Some("only vectors have swizzles; to repeat a scalar, write `vec3(x)`"),
            _ => None,
        };
        let message = format!("{} has no field `{}`", self.describe(ty), self.name(name));
        let report = self.report(Code::InvalidField, span, message).help_if(help);
        if let Some(likely) = likely {
            report.help(format!("did you mean `{likely}`?")).guess(span, likely);
        }
        self.module.error(span)
    }

    #[inline(never)]
    pub(super) fn method(&mut self, base: Id<Expr>, name: Name, span: Span) -> ExprId {
        let subroutine = match self.tree[base].kind {
            tree::ExprKind::Name(name) if Feature::Subroutine.is_built() => {
                self.buffers.scopes.find(name).map(|binding| binding.symbol)
            }
            _ => None,
        };
        let base = match subroutine {
            Some(Symbol::Subroutine(variable, _)) => self.use_variable(variable, span.first_token()),
            _ => self.expression(base),
        };
        self.length_of(base, name, span)
    }

    #[inline(never)]
    fn length_of(&mut self, base: ExprId, name: Name, span: Span) -> ExprId {
        let (ty, place) = (self.type_of(base), Span::token(span.end - 3));
        match self.module.types.as_array(ty).map(|array| array.length) {
            _ if ty.is_error() => base,
            _ if name != Builtin::Length.name() => {
                self.fail(Code::InvalidField, place, "the only method is `.length()`")
            }
            None if self.module.types.indexed(ty).is_some() && self.try_feature(Feature::VectorLength, place) => {
                self.module.length(base, span)
            }
            None => {
                self.fail(Code::InvalidField, place, format!("`.length()` is for arrays, not {}", self.describe(ty)))
            }
            Some(Length::Specialized { constant, .. }) if self.is_for_spirv() => {
                let length = self.use_variable(constant, span);
                if self.type_of(length) == Type::INT { length } else { self.convert_to(length, Type::INT) }
            }
            Some(Length::Runtime | Length::Implicit)
                if self.is_vulkan()
                    && (self.module.root_reference(base).is_some() || self.module[base].kind.base().is_none()) =>
            {
                self.fail(Code::UnsizedUse, place, "the size of this array is not known")
            }
            Some(Length::Implicit) if !self.is_vertex_array(base) && self.try_feature(Feature::LateLength, place) => {
                self.module.length(base, span)
            }
            Some(Length::Implicit) => self.fail(Code::UnsizedUse, place, "the size of this array is not known yet"),
            Some(_) => {
                self.require(Feature::LengthMethod, place);
                self.module.length(base, span)
            }
        }
    }
}

#[inline]
fn parse_swizzle(letters: &[u8], size: u8) -> Result<Swizzle, &'static str> {
    let set = COMPONENT_SETS.iter().find(|set| set.contains(&letters[0])).ok_or("that is no component")?;
    let mut components = [0; 4];
    let picked = components.get_mut(..letters.len()).ok_or("a swizzle has at most four components")?;
    for (component, letter) in picked.iter_mut().zip(letters) {
        let position = set.iter().position(|known| known == letter);
        *component = position.ok_or("the letters must all be from one of `xyzw`, `rgba` and `stpq`")? as u8;
        if *component >= size {
            return Err("it has too few components");
        }
    }
    Ok(Swizzle::new(picked))
}
