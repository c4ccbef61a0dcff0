//! Expressions.

use super::{Hlsl, Writer};
use crate::arena::List;
use crate::emit::text::{ASSIGNMENT, PREFIX};
use crate::ir::{Expr, ExprId, ExprKind, FunctionId, Storage};
use crate::lang::{BinaryOp, Builtin, Numeric, Overload, Stage, Type, UnaryOp};
use crate::target::Spelling;
use crate::target::hlsl::HLSL;

impl Writer<'_, Hlsl<'_>> {
    #[inline(always)]
    pub(super) fn compound(&mut self, expr: &Expr, floor: u8) {
        let module = self.module;
        match expr.kind {
            ExprKind::Assign { target, value, .. } if self.as_address(target).is_some() => self.store(target, value),
            ExprKind::Assign { op, target, value } => self.assignment(op, target, value, floor),
            ExprKind::Unary { op, operand } => self.unary(op, operand, floor),
            ExprKind::Select { condition, accept, reject } => self.conditional(condition, accept, reject, floor),
            ExprKind::Index { base, index } if module[base].ty.as_struct().is_some() => self.load(expr.ty, base, index),
            ExprKind::Index { base, index } => self.index(base, index),
            ExprKind::Field { base, index } => self.member(base, index),
            ExprKind::Swizzle { base, ref swizzle } => self.swizzle(base, swizzle),
            ExprKind::Construct(arguments) => self.construct(expr.ty, arguments, floor),
            ExprKind::Call { function, arguments } => self.own_call(expr.ty, function, arguments),
            ExprKind::Builtin { overload, arguments } => self.builtin(overload.get(), arguments, floor),
            _ => unreachable!("it has been written, replaced or refused"),
        }
    }

    #[inline]
    pub(super) fn operation(&mut self, op: BinaryOp, left: ExprId, right: ExprId, floor: u8) {
        let shapes = || [left, right].into_iter().filter_map(|operand| self.module[operand].ty.as_numeric());
        if op == BinaryOp::Multiply && shapes().any(Numeric::is_matrix) && !shapes().any(Numeric::is_scalar) {
            self.product(left, right);
        } else {
            self.binary(op, left, right, floor);
        }
    }

    #[inline(never)]
    fn product(&mut self, left: ExprId, right: ExprId) {
        self.spelled_call("mul", Type::VOID, &[right, left], ASSIGNMENT);
    }

    #[inline(never)]
    fn member(&mut self, base: ExprId, index: u32) {
        match self.module[base].kind {
            ExprKind::Variable(block) if self.module[block].storage() == Storage::Uniform => {
                self.member_name(block, self.module.field_of(base, index))
            }
            _ => self.selection(base, index),
        }
    }

    #[inline(never)]
    fn own_call(&mut self, ty: Type, function: FunctionId, arguments: List<ExprId>) {
        match self.language.record.intrinsics.get(function) {
            Some(intrinsic) => self.intrinsic(intrinsic.operation, ty, intrinsic.parts(&self.module[arguments])),
            None => self.c_call(function, arguments, |writer| writer.stream(function, false)),
        }
    }

    #[inline(never)]
    fn construct(&mut self, ty: Type, arguments: List<ExprId>, floor: u8) {
        let module = self.module;
        match (ty.as_numeric(), &module[arguments]) {
            (None, parts) => self.braced(ty, |writer, position, _| writer.expr(parts[position], ASSIGNMENT)),
            (Some(shape), &[only]) if !shape.is_scalar() && module.types.scalars(module[only].ty) == 1 => {
                self.enclose(PREFIX < floor, |writer| {
                    writer.cast_to(ty);
                    writer.expr(only, PREFIX);
                })
            }
            _ => {
                self.type_name(ty);
                self.arguments(arguments);
            }
        }
    }

    #[inline(never)]
    fn builtin(&mut self, overload: &Overload, list: List<ExprId>, floor: u8) {
        let (arguments, has_group) = (&self.module[list], self.module.stage == Stage::Compute);
        match ((HLSL.function)(overload), overload.builtin) {
            (Spelling::Call(spelling), _) => self.spelled_call(spelling, overload.result, arguments, ASSIGNMENT),
            (Spelling::Operator(op), _) => self.binary(op, arguments[0], arguments[1], floor),
            (_, Builtin::Not) => self.unary(UnaryOp::Not, arguments[0], floor),
            (_, emission @ (Builtin::EmitVertex | Builtin::EndPrimitive)) => self.emission(emission),
            (_, Builtin::Barrier) => self.text.push("GroupMemoryBarrierWithGroupSync()"),
            (_, Builtin::MemoryBarrier) if has_group => self.text.push("AllMemoryBarrier()"),
            (_, Builtin::MemoryBarrier) => self.text.push("DeviceMemoryBarrier()"),
            (_, atomic) => self.interlocked(atomic, list, None),
        }
    }
}
