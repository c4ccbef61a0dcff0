//! Expressions, which C++ ranks as GLSL does.

use super::{Msl, Writer};
use crate::arena::List;
use crate::emit::text::{ASSIGNMENT, POSTFIX, Word};
use crate::ir::{Expr, ExprId, ExprKind, FunctionId, Swizzle};
use crate::lang::{BinaryOp, Builtin, Overload, Sampling, Scalar, Type, UnaryOp};
use crate::target::Spelling;
use crate::target::msl::MSL;

/// Whether C++ computes with it as an `int`. The result must then be converted back.
#[inline]
fn is_promoted(ty: Type) -> bool {
    !ty.is_plain_numeric()
        && ty.as_numeric().is_some_and(|it| it.is_scalar() && it.scalar.is_integer() && it.scalar.bytes() < 4)
}

impl Writer<'_, Msl<'_>> {
    #[inline(always)]
    pub(super) fn compound(&mut self, expr: &Expr, floor: u8) {
        match expr.kind {
            ExprKind::Unary { op, operand } if is_promoted(expr.ty) && !op.writes() => self.narrow_unary(op, operand),
            ExprKind::Unary { op, operand } => self.unary(op, operand, floor),
            ExprKind::Assign { op, target, value } => self.store(op, target, value),
            ExprKind::Select { condition, accept, reject } => self.conditional(condition, accept, reject, floor),
            ExprKind::Field { base, index } => self.field_value(base, index),
            ExprKind::Index { base, index } => self.element(base, index),
            ExprKind::Swizzle { base, ref swizzle } => self.components(base, swizzle),
            ExprKind::Construct(arguments) => self.construct(expr.ty, arguments),
            ExprKind::Call { function, arguments } => self.own_call(expr.ty, function, arguments),
            ExprKind::Builtin { overload, arguments } => self.builtin(overload.get(), &self.module[arguments], floor),
            _ => unreachable!("it has been written, replaced or refused"),
        }
    }

    #[inline]
    pub(super) fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, floor: u8) {
        if is_promoted(self.module[left].ty) && is_promoted(self.module[right].ty) && !op.is_comparison() {
            return self.narrow_operation(op, left, right);
        }
        self.binary(op, left, right, floor);
    }

    #[cold]
    fn narrow_operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        self.type_name(self.module[left].ty);
        self.enclose(true, |writer| {
            writer.expr(left, op.precedence());
            writer.text.push_word(Word::operator(op));
            writer.right_operand(Some(op), right, op.precedence() + 1);
        });
    }

    #[cold]
    fn narrow_unary(&mut self, op: UnaryOp, operand: ExprId) {
        self.type_name(self.module[operand].ty);
        self.enclose(true, |writer| writer.unary(op, operand, ASSIGNMENT));
    }

    /// The product of two `ushort`s would be an `int`, which may overflow.
    #[inline]
    fn right_operand(&mut self, op: Option<BinaryOp>, right: ExprId, floor: u8) {
        if op == Some(BinaryOp::Multiply) && self.module[right].ty == Type::vector(Scalar::Uint16, 1) {
            return self.pattern("uint($0)", Type::UINT, &[right], ASSIGNMENT);
        }
        self.expr(right, floor);
    }

    #[inline(never)]
    fn store(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) {
        self.place(target);
        self.text.push_word(Word::assignment(op));
        self.right_operand(op.filter(|_| is_promoted(self.module[target].ty)), value, ASSIGNMENT);
    }

    #[inline(never)]
    fn components(&mut self, base: ExprId, swizzle: &Swizzle) {
        self.place(base);
        self.swizzle_letters(swizzle);
    }

    #[inline(never)]
    fn construct(&mut self, ty: Type, arguments: List<ExprId>) {
        self.type_name(ty);
        match ty.is_numeric() {
            true => self.arguments(arguments),
            false => self.braced_arguments(ty, &self.module[arguments]),
        }
    }

    #[inline(never)]
    fn own_call(&mut self, ty: Type, function: FunctionId, arguments: List<ExprId>) {
        match self.language.record.intrinsics.get(function) {
            Some(intrinsic) => self.intrinsic(intrinsic.operation, ty, intrinsic.parts(&self.module[arguments])),
            None => self.c_call(function, arguments, |_| {}),
        }
    }

    /// What is assigned, or taken apart. There a packed vector stands as it is.
    #[inline]
    fn place(&mut self, id: ExprId) {
        match self.module[id] {
            Expr { kind: ExprKind::Field { base, index }, value: None, .. } if !self.is_interpolant(base, index) => {
                self.selection(base, index)
            }
            _ => self.expr(id, POSTFIX),
        }
    }

    #[inline(never)]
    fn element(&mut self, base: ExprId, index: ExprId) {
        self.place(base);
        self.text.push("[");
        self.expr(index, ASSIGNMENT);
        self.text.push("]");
    }

    #[inline]
    fn is_interpolant(&self, base: ExprId, index: u32) -> bool {
        let interpolants = &self.language.record.msl.interpolants;
        !interpolants.is_empty() && interpolants.contains(&self.module.field_of(base, index))
    }

    #[inline(never)]
    fn field_value(&mut self, base: ExprId, index: u32) {
        let field = self.module.field_of(base, index);
        let is_packed = self.module[field].ty.is_numeric() && self.language.record.msl.packed.contains(&field);
        if is_packed {
            self.type_name(self.module[field].ty);
        }
        self.enclose(is_packed, |writer| writer.selection(base, index));
        if self.is_interpolant(base, index) {
            match self.module[field].qualifiers.sampling {
                None => self.text.push(".interpolate_at_center()"),
                Some(Sampling::Centroid) => self.text.push(".interpolate_at_centroid()"),
                Some(Sampling::Sample) => {
                    self.text.push(".interpolate_at_sample");
                    self.enclose(true, Self::sample_id);
                }
            }
        }
    }

    #[inline(never)]
    fn builtin(&mut self, overload: &Overload, arguments: &[ExprId], floor: u8) {
        let method = match ((MSL.function)(overload), overload.builtin) {
            (Spelling::Call(spelling), _) => {
                return self.spelled_call(spelling, overload.result, arguments, ASSIGNMENT);
            }
            (Spelling::Operator(op), _) => return self.binary(op, arguments[0], arguments[1], floor),
            (_, Builtin::Not) => return self.unary(UnaryOp::Not, arguments[0], floor),
            (_, Builtin::Barrier) => return self.barrier(),
            (_, Builtin::InterpolateAtCentroid) => ".interpolate_at_centroid",
            (_, Builtin::InterpolateAtSample) => ".interpolate_at_sample",
            (_, Builtin::InterpolateAtOffset) => ".interpolate_at_offset",
            (_, other) => unreachable!("`{}` has been replaced or refused", other.spelling()),
        };
        let ExprKind::Field { base, index } = self.module[arguments[0]].kind else { unreachable!("it is a port") };
        self.selection(base, index);
        self.spelled_call(method, overload.result, &arguments[1..], ASSIGNMENT);
    }

    /// Metal orders memory only where all invocations meet, so each meeting does the work of the shader's fences.
    fn barrier(&mut self) {
        self.text.push("threadgroup_barrier(mem_flags::mem_threadgroup");
        self.text.push_if(self.fences_buffers(), " | mem_flags::mem_device");
        self.text.push(if self.fences_images() { " | mem_flags::mem_texture)" } else { ")" });
    }
}
