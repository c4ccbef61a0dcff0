//! What the writers of WGSL, HLSL and Metal share beyond that: readable names, samplers beside their textures, and calls
//! that are spelled by a pattern.

#[cfg(any(feature = "hlsl", feature = "msl"))]
mod c_like;
mod names;

#[cfg(feature = "hlsl")]
pub use c_like::scalar_name;
pub use names::Spellings;

use super::{ANYTHING, ASSIGNMENT, Language, Writer};
use crate::arena::Id;
use crate::ir::{Bits, Contents, Expr, ExprId, ExprKind, StructKind, VariableId};
use crate::lang::{BinaryOp, Builtin, Scalar, StructId, Texel, Type};
use crate::lower::shape::foreign::{Parts, Record, Use, unheld};
use crate::target::Foreign;

/// A language that is not GLSL.
pub trait ForeignLanguage: Language {
    const TARGET: &'static Foreign;

    /// What the passes have noted.
    fn record(&self) -> &Record;

    /// A type that is no handle.
    fn type_name(writer: &mut Writer<Self>, ty: Type);

    fn literal(writer: &mut Writer<Self>, ty: Type, value: Id<Bits>, floor: u8);

    /// An operator between two operands, which works component by component if it compares.
    fn operation(writer: &mut Writer<Self>, op: BinaryOp, left: ExprId, right: ExprId, floor: u8);

    /// Any other expression with operands.
    fn compound(writer: &mut Writer<Self>, expr: &Expr, floor: u8);
}

impl<'a, L: ForeignLanguage> Writer<'a, L> {
    /// An expression other than a variable. It only chooses, and so needs no frame of its own.
    #[inline(never)]
    pub fn foreign_expr(&mut self, expr: &Expr, floor: u8) {
        if let Some(value) = expr.value.filter(|_| expr.ty.is_numeric() || matches!(expr.kind, ExprKind::Literal)) {
            return L::literal(self, expr.ty, value, floor);
        }
        match expr.kind {
            ExprKind::Binary { op: op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right }
                if self.module[left].ty.as_numeric().is_some_and(|shape| !shape.is_scalar()) =>
            {
                self.whole_comparison(op, left, right)
            }
            ExprKind::Binary { op, left, right } => L::operation(self, op, left, right, floor),
            _ => L::compound(self, expr, floor),
        }
    }

    #[inline(never)]
    fn whole_comparison(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        self.text.push(if op == BinaryOp::Equal { "all(" } else { "any(" });
        L::operation(self, op, left, right, ANYTHING);
        self.text.push(")");
    }

    /// The type and the value of each element or field of a constant.
    pub fn literal_parts(&self, ty: Type, value: Id<Bits>) -> impl Iterator<Item = (Type, Id<Bits>)> + use<'a, L> {
        let module = self.module;
        let array = module.types.as_array(ty).into_iter();
        let elements = array.flat_map(|array| (0..array.length.usual().unwrap_or(0)).map(|_| array.element));
        let fields = module[module.types.fields_of(ty)].iter().map(|field| field.ty);
        elements.chain(fields).scan(value.index(), |next, part| {
            let start = std::mem::replace(next, *next + module.types.scalars(part) as usize);
            Some((part, Id::new(start)))
        })
    }

    /// Whether the shader orders its accesses to buffers anywhere.
    pub fn fences_buffers(&self) -> bool {
        self.has_fence(Builtin::MemoryBarrierBuffer) || self.has_fence(Builtin::MemoryBarrierAtomicCounter)
    }

    pub fn fences_images(&self) -> bool {
        self.has_fence(Builtin::MemoryBarrierImage)
    }

    fn has_fence(&self, own: Builtin) -> bool {
        let fences = [own, Builtin::MemoryBarrier, Builtin::GroupMemoryBarrier];
        fences.into_iter().any(|fence| self.module.notes.builtins.contains(fence))
    }

    /// The structures to declare, each after those that it holds.
    pub fn declared_structs(&self) -> Vec<StructId> {
        let module = self.module;
        let is_value = |ty| {
            !module.types.contents(ty).intersects(Contents::OPAQUE)
                && unheld(module, L::TARGET, self.language.record().unheld, ty).is_none()
        };
        let plain =
            module.types.structs().filter(|(id, it)| it.kind != StructKind::Block && is_value(Type::from_struct(*id)));
        let mut blocks: Vec<_> =
            module.globals.iter().filter_map(|&id| module.types.innermost(module[id].ty).as_struct()).collect();
        blocks.retain(|&id| module.types[id].kind == StructKind::Block);
        blocks.sort_unstable_by_key(|id| id.0);
        blocks.dedup();
        plain.map(|(id, _)| id).chain(blocks).collect()
    }

    /// Whether a texture, which is a uniform or a parameter, has a sampler beside it.
    pub fn has_sampler(&self, texture: VariableId) -> bool {
        self.language.record().uses.of(texture).contains(Use::SAMPLED)
    }

    /// Whether a sampler compares. It is one by itself, or that beside a texture.
    pub fn compares(&self, id: VariableId) -> bool {
        let ty = self.module[id].ty;
        ty == Type::SHADOW_SAMPLER || ty.as_texture().is_some_and(|texture| texture.texel == Texel::Shadow)
    }

    /// The sampler of a lookup.
    pub fn sampler_in(&mut self, parts: &Parts) {
        match parts.sampler {
            Some(sampler) => self.expr(sampler, ASSIGNMENT),
            None => self.sampler_of(parts.subject),
        }
    }

    /// The sampler that goes with a texture.
    pub fn sampler_of(&mut self, texture: ExprId) {
        if let ExprKind::Variable(variable) = self.module[texture].kind {
            self.sampler_name(variable);
        }
    }

    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (position, item) in items.into_iter().enumerate() {
            self.text.push_first(if position > 0 { 2 } else { 0 }, *b", ");
            write(self, item);
        }
    }

    /// A call as a row of the target spells it: a name, or a pattern. There `$0` is the first argument, `$T` the type of the
    /// result, and `$U` the same with unsigned components.
    pub fn spelled_call(&mut self, spelling: &str, result: Type, arguments: &[ExprId], floor: u8) {
        if !spelling.ends_with(')') {
            self.text.push(spelling);
            self.text.push("(");
            for (position, &argument) in arguments.iter().enumerate() {
                self.text.push_first(if position > 0 { 2 } else { 0 }, *b", ");
                self.expr(argument, if position + 1 < arguments.len() { floor } else { ASSIGNMENT });
            }
            return self.text.push(")");
        }
        self.pattern(spelling, result, arguments, floor);
    }

    pub fn pattern(&mut self, pattern: &str, result: Type, arguments: &[ExprId], floor: u8) {
        let mut pieces = pattern.split('$');
        self.text.push(pieces.next().unwrap_or_default());
        for (marker, rest) in pieces.map(|piece| piece.split_at(1)) {
            match marker.as_bytes()[0] {
                b'T' => L::type_name(self, result),
                b'U' => L::type_name(self, result.with_scalar(Scalar::Uint)),
                digit => self.expr(arguments[usize::from(digit - b'0')], floor),
            }
            self.text.push(rest);
        }
    }
}
