//! Byte-address buffers, and atomic functions.

use super::{Hlsl, Writer};
use crate::arena::List;
use crate::emit::text::{ASSIGNMENT, POSTFIX};
use crate::ir::{ExprId, ExprKind, VariableId};
use crate::lang::{Builtin, Dim, Overload, Scalar, Type};
use crate::target::hlsl::interlocked;

impl Writer<'_, Hlsl<'_>> {
    /// The buffer and the offset of a place that lies in one.
    #[inline]
    pub(super) fn as_address(&self, place: ExprId) -> Option<[ExprId; 2]> {
        match self.module[place].kind {
            ExprKind::Index { base, index } if self.module[base].ty.as_struct().is_some() => Some([base, index]),
            _ => None,
        }
    }

    /// Such as `data.Load3(16`.
    fn access(&mut self, method: &str, ty: Type, [buffer, offset]: [ExprId; 2]) {
        let components = self.module.types.scalars(ty) as u8;
        self.expr(buffer, POSTFIX);
        self.text.push(".");
        self.text.push(method);
        self.text.push_first(usize::from(components > 1), [b'0' + components]);
        self.text.push("(");
        self.expr(offset, ASSIGNMENT);
    }

    #[inline(never)]
    pub(super) fn load(&mut self, ty: Type, buffer: ExprId, offset: ExprId) {
        let conversion = match ty.scalar() {
            Some(Scalar::Float) => "asfloat(",
            Some(Scalar::Int) => "asint(",
            _ => "",
        };
        self.text.push(conversion);
        self.access("Load", ty, [buffer, offset]);
        self.text.push(if conversion.is_empty() { ")" } else { "))" });
    }

    #[inline(never)]
    pub(super) fn store(&mut self, target: ExprId, value: ExprId) {
        let (ty, Some(address)) = (self.module[target].ty, self.as_address(target)) else { return };
        self.access("Store", ty, address);
        let pattern = if ty.scalar() == Some(Scalar::Uint) { ", $0)" } else { ", asuint($0))" };
        self.spelled_call(pattern, ty, &[value], ASSIGNMENT);
    }

    /// The atomic function that a variable starts as, and its arguments.
    #[inline]
    pub(super) fn atomic_initializer(&self, variable: VariableId) -> Option<(Builtin, List<ExprId>)> {
        let ExprKind::Builtin { overload, arguments } = self.module[self.module[variable].initializer?].kind else {
            return None;
        };
        let Overload { builtin, has_effects, .. } = *overload.get();
        (has_effects && interlocked(builtin).is_some()).then_some((builtin, arguments))
    }

    /// `original` takes the value that was there.
    pub(super) fn interlocked(&mut self, builtin: Builtin, arguments: List<ExprId>, original: Option<VariableId>) {
        let (name, arguments) = (interlocked(builtin).unwrap_or_default(), &self.module[arguments]);
        let (memory, image) = (arguments[0], self.module[arguments[0]].ty.as_texture());
        if let Some(address) = self.as_address(memory) {
            self.access(name, Type::UINT, address);
        } else {
            let pattern = match image.map(|image| (image.dim, image.arrayed)) {
                Some((Dim::D1, false)) => "($0[int2($1, 0)]",
                Some((Dim::D1, true)) => "($0[int3($1, 0).xzy]",
                Some(_) => "($0[$1]",
                None => "($0",
            };
            self.text.push(name);
            self.pattern(pattern, Type::VOID, arguments, ASSIGNMENT);
        }
        for &operand in &arguments[1 + usize::from(image.is_some())..] {
            // A bare number would leave open whether the operation is signed.
            let is_bare = self.module[operand].value.is_some() && self.module[operand].ty == Type::INT;
            self.pattern(if is_bare { ", int($0)" } else { ", $0" }, Type::VOID, &[operand], ASSIGNMENT);
        }
        if let Some(original) = original {
            self.text.push(", ");
            self.variable_name(original);
        }
        self.text.push(")");
    }
}
