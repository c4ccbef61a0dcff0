//! Adding expressions. The checker and the passes both come through here, with operands of the right types, and each
//! node gets its precision, its flags and its folded value.

use super::fold::{self, Folded};
use super::{Bits, Contents, Expr, ExprFlags, ExprId, ExprKind, FunctionId, Module, Swizzle, VariableId};
use crate::arena::{Id, List};
use crate::lang::{BinaryOp, Feature, OverloadId, Precision, ResultPrecision, Scalar, Type, UnaryOp};
use crate::source::Span;

/// What an expression takes over from its operands.
#[derive(Clone, Copy)]
struct Inherited {
    precision: Rank,
    /// The highest precision among operands that are not written as literals.
    lasting_precision: Rank,
    flags: ExprFlags,
    depth: u16,
    all_have_values: bool,
}

impl Inherited {
    const NOTHING: Inherited = Inherited {
        precision: Rank::NONE,
        lasting_precision: Rank::NONE,
        flags: ExprFlags::CONSTANT,
        depth: 0,
        all_have_values: true,
    };

    /// Adds an operand that has no say in the precision.
    #[inline]
    fn beside(self, operand: &Expr) -> Inherited {
        let constant = self.flags & operand.flags & ExprFlags::CONSTANT;
        Inherited {
            flags: constant | (self.flags | operand.flags) & ExprFlags::SIDE_EFFECTS,
            depth: self.depth.max(operand.depth),
            all_have_values: self.all_have_values && operand.value.is_some(),
            ..self
        }
    }

    #[inline]
    fn with(self, operand: &Expr) -> Inherited {
        let precision = Rank::of(operand.precision);
        let lasting = if operand.becomes_literal() { Rank::NONE } else { precision };
        Inherited {
            precision: self.precision.max(precision),
            lasting_precision: self.lasting_precision.max(lasting),
            ..self.beside(operand)
        }
    }

    #[inline]
    fn at_precision(self, precision: Option<Precision>) -> Inherited {
        Inherited { precision: Rank::of(precision), lasting_precision: Rank::of(precision), ..self }
    }

    #[inline]
    fn with_side_effects(self) -> Inherited {
        Inherited { flags: ExprFlags::SIDE_EFFECTS, all_have_values: false, ..self }
    }
}

/// An `Option<Precision>` as a number in its order, which compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u8);

impl Rank {
    const NONE: Rank = Rank(0);

    #[inline]
    fn of(precision: Option<Precision>) -> Rank {
        // `None` lies in memory as 3.
        Rank((precision.map_or(3, |precision| precision as u8) + 1) % 4)
    }

    #[inline]
    fn precision(self) -> Option<Precision> {
        [None, Some(Precision::Low), Some(Precision::Medium), Some(Precision::High)][usize::from(self.0 % 4)]
    }
}

impl Module {
    pub fn error(&mut self, span: Span) -> ExprId {
        // Counts as constant, so that no one complains that it is not.
        let flags = ExprFlags::CONSTANT;
        self.exprs.add(Expr {
            kind: ExprKind::Error,
            ty: Type::ERROR,
            precision: None,
            flags,
            depth: 1,
            value: None,
            span,
        })
    }

    #[inline]
    pub fn literal(&mut self, ty: Type, scalars: &[Bits], span: Span) -> ExprId {
        let (value, flags) = (Some(self.constants.add(scalars)), ExprFlags::CONSTANT);
        self.exprs.add(Expr { kind: ExprKind::Literal, ty, precision: None, flags, depth: 1, value, span })
    }

    #[inline]
    pub fn variable(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self[id];
        let constant = variable.initializer.filter(|_| variable.qualifiers.is_const());
        let value = constant.and_then(|initializer| self[initializer].value);
        let flags = if value.is_some() { ExprFlags::CONSTANT } else { ExprFlags::empty() };
        let (ty, precision) = (variable.ty, variable.qualifiers.precision);
        self.exprs.add(Expr { kind: ExprKind::Variable(id), ty, precision, flags, depth: 1, value, span })
    }

    pub fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> ExprId {
        let (ty, inherited) = (self[operand].ty, Inherited::NOTHING.with(&self[operand]));
        let inherited = if op.writes() { inherited.with_side_effects() } else { inherited };
        let folded = inherited.all_have_values.then(|| fold::unary(self, op, operand)).flatten();
        self.add_folded(ExprKind::Unary { op, operand }, ty, inherited, folded, span)
    }

    /// `ty` is the type of the result.
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Type, span: Span) -> ExprId {
        let kind = ExprKind::Binary { op, left, right };
        let inherited = match op {
            BinaryOp::Comma => return self.sequence(left, right, span),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Inherited::NOTHING.with(&self[left]).beside(&self[right]),
            _ => Inherited::NOTHING.with(&self[left]).with(&self[right]),
        };
        if !inherited.all_have_values {
            return self.add(kind, ty, inherited, None, span);
        }
        let folded = fold::binary(self, op, left, right, ty);
        self.add_folded(kind, ty, inherited, folded, span)
    }

    fn sequence(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let mut inherited = Inherited::NOTHING.beside(&self[left]).with(&self[right]);
        if !Feature::ConstantSequence.is_in(self.dialect()) {
            inherited.flags -= ExprFlags::CONSTANT;
        }
        let contents = self.types.contents(self[left].ty) | self.types.contents(self[right].ty);
        self.notes.has_opaque_sequence |= contents.intersects(Contents::OPAQUE);
        let value = self[right].value.filter(|_| !self[left].has_side_effects());
        self.add(ExprKind::Binary { op: BinaryOp::Comma, left, right }, self[right].ty, inherited, value, span)
    }

    #[inline]
    pub fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, span: Span) -> ExprId {
        let inherited = Inherited::NOTHING.with(&self[target]).with_side_effects();
        // A compound assignment computes at the precision of both sides, though its result has the target's.
        let inherited = if op.is_some() { inherited.with(&self[value]) } else { inherited.beside(&self[value]) };
        let id = self.add(ExprKind::Assign { op, target, value }, self[target].ty, inherited, None, span);
        self[id].precision = self[target].precision;
        id
    }

    pub fn select(&mut self, condition: ExprId, accept: ExprId, reject: ExprId, span: Span) -> ExprId {
        let inherited = Inherited::NOTHING.beside(&self[condition]).with(&self[accept]).with(&self[reject]);
        let value = self.bool_value(condition).and_then(|holds| self[if holds { accept } else { reject }].value);
        self.add(ExprKind::Select { condition, accept, reject }, self[accept].ty, inherited, value, span)
    }

    /// An index with a value must be in range.
    pub fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.types.indexed(self[base].ty).map_or(Type::ERROR, |(element, _)| element);
        let inherited = Inherited::NOTHING.with(&self[base]).beside(&self[index]);
        let position = self.integer_value(index);
        let value =
            position.and_then(|position| self.part_of(base, position as usize * self.types.scalars(ty) as usize));
        let id = self.add(ExprKind::Index { base, index }, ty, inherited, value, span);
        if position.is_none() {
            self.notes.dynamic_indices.push(id);
        }
        id
    }

    #[inline]
    pub fn field(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        let field = &self[self.field_of(base, index)];
        let inherited = Inherited::NOTHING.beside(&self[base]).at_precision(field.qualifiers.precision);
        let ty = field.ty;
        let mut value = None;
        if self[base].value.is_some() && self.constants.spend(index) {
            let earlier = &self[self.types.fields_of(self[base].ty)][..index as usize];
            value = self.part_of(base, earlier.iter().map(|field| self.types.scalars(field.ty) as usize).sum());
        }
        self.add(ExprKind::Field { base, index }, ty, inherited, value, span)
    }

    #[inline]
    pub fn swizzle(&mut self, base: ExprId, swizzle: Swizzle, span: Span) -> ExprId {
        let scalar = self[base].ty.scalar().unwrap_or(Scalar::Float);
        let ty = Type::vector(scalar, swizzle.components().len() as u8);
        let inherited = Inherited::NOTHING.with(&self[base]);
        if !inherited.all_have_values {
            return self.add(ExprKind::Swizzle { base, swizzle }, ty, inherited, None, span);
        }
        let picked = |value: &[Bits]| swizzle.components().iter().map(|&it| value[usize::from(it)]).collect();
        let folded = self.value(base).map(picked);
        self.add_folded(ExprKind::Swizzle { base, swizzle }, ty, inherited, folded, span)
    }

    pub fn referent(&mut self, reference: ExprId, span: Span) -> ExprId {
        let block = self.types.as_reference(self[reference].ty).map_or(Type::ERROR, |it| it.block);
        let mut inherited = Inherited::NOTHING.beside(&self[reference]);
        inherited.flags -= ExprFlags::CONSTANT;
        self.add(ExprKind::Referent(reference), block, inherited, None, span)
    }

    /// A constructor, an operator or a call whose type never has a constant value: a reference, a handle or a
    /// cooperative matrix.
    pub fn unfolded(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let mut inherited = self.operands(kind).fold(Inherited::NOTHING, |inherited, it| inherited.beside(&self[it]));
        inherited.flags -= ExprFlags::CONSTANT;
        let precision = self.operands(kind).next().and_then(|first| self[first].precision);
        self.add(kind, ty, inherited.at_precision(precision.or(Some(Precision::High))), None, span)
    }

    pub fn length(&mut self, base: ExprId, span: Span) -> ExprId {
        let mut inherited = Inherited::NOTHING.beside(&self[base]);
        let length = self.types.indexed(self[base].ty).and_then(|(_, length)| length.fixed());
        let length = length.filter(|_| !self[base].has_side_effects());
        inherited.flags.set(ExprFlags::CONSTANT, length.is_some());
        // A length that is known stands for a literal, and so has no precision.
        let inherited = inherited.at_precision(length.is_none().then_some(Precision::High));
        let value = length.map(|length| self.constants.add(&[length.into()]));
        self.add(ExprKind::Length(base), Type::INT, inherited, value, span)
    }

    pub fn construct(&mut self, ty: Type, arguments: List<ExprId>, span: Span) -> ExprId {
        let kind = ExprKind::Construct(arguments);
        let inherited = self.inherited_from(arguments, arguments.len());
        if !inherited.all_have_values {
            return self.add(kind, ty, inherited, None, span);
        }
        if ty.is_numeric() {
            let folded = fold::construct(self, ty, arguments);
            return self.add_folded(kind, ty, inherited, folded, span);
        }
        let value = self.constants.spend(self.types.scalars(ty)).then(|| self.constants.next());
        for position in arguments.ids().filter(|_| value.is_some()) {
            let part = self[self[position]];
            if let Some(start) = part.value {
                self.constants.append_copy(start, self.types.scalars(part.ty));
            }
        }
        self.add(kind, ty, inherited, value, span)
    }

    pub fn call(&mut self, function: FunctionId, arguments: List<ExprId>, span: Span) -> ExprId {
        let inherited = self.inherited_from(arguments, 0).at_precision(self[function].result_precision);
        let kind = ExprKind::Call { function, arguments };
        self.add(kind, self[function].result, inherited.with_side_effects(), None, span)
    }

    pub fn builtin(&mut self, id: OverloadId, arguments: List<ExprId>, span: Span) -> ExprId {
        let overload = id.get();
        let mut inherited = match overload.precision {
            ResultPrecision::OfFirst(count) => self.inherited_from(arguments, count.into()),
            // In desktop Vulkan GLSL only what is declared so has less.
            ResultPrecision::Fixed(_) if self.is_for_vulkan() && !self.version.is_es() => {
                self.inherited_from(arguments, 0).at_precision(Some(Precision::High))
            }
            ResultPrecision::Fixed(precision) => self.inherited_from(arguments, 0).at_precision(Some(precision)),
        };
        if overload.has_effects {
            inherited = inherited.with_side_effects();
        }
        let kind = ExprKind::Builtin { overload: id, arguments };
        if inherited.all_have_values
            && let Some(folded) = fold::builtin(self, overload, arguments)
        {
            return self.add_folded(kind, overload.result, inherited, Some(folded), span);
        }
        inherited.flags -= ExprFlags::CONSTANT;
        self.notes.builtins.insert(overload.builtin);
        self.add(kind, overload.result, inherited, None, span)
    }

    /// The first `precise` arguments give the precision.
    #[cfg_attr(for_speed, inline(always))]
    fn inherited_from(&self, arguments: List<ExprId>, precise: usize) -> Inherited {
        let (first, rest) = self[arguments].split_at(precise.min(arguments.len()));
        let inherited = first.iter().fold(Inherited::NOTHING, |inherited, &argument| inherited.with(&self[argument]));
        rest.iter().fold(inherited, |inherited, &argument| inherited.beside(&self[argument]))
    }

    fn part_of(&self, whole: ExprId, skipped: usize) -> Option<Id<Bits>> {
        self[whole].value.map(|start| Id::new(start.index() + skipped))
    }

    #[inline(never)]
    fn add_folded(&mut self, kind: ExprKind, ty: Type, from: Inherited, folded: Option<Folded>, span: Span) -> ExprId {
        let Some(folded) = folded else { return self.add(kind, ty, from, None, span) };
        let value = self.constants.add(folded.scalars());
        let undefined = if folded.is_undefined { ExprFlags::UNDEFINED } else { ExprFlags::empty() };
        self.add(kind, ty, Inherited { flags: from.flags | undefined, ..from }, Some(value), span)
    }

    #[inline(always)]
    fn add(&mut self, kind: ExprKind, ty: Type, from: Inherited, value: Option<Id<Bits>>, span: Span) -> ExprId {
        let precision = from.precision.precision().filter(|_| self.types.innermost(ty).takes_precision());
        let (depth, flags) = match value {
            Some(_) => (1, from.flags - ExprFlags::SIDE_EFFECTS),
            None => (from.depth.saturating_add(1), from.flags),
        };
        let id = self.exprs.add(Expr { kind, ty, precision, flags, depth, value, span });
        if from.precision > from.lasting_precision && value.is_none() {
            self.notes.precision_from_constants.push(id);
        }
        id
    }
}
