//! Arithmetic whose result has two halves: addition with a carry, subtraction with a borrow, and the whole of a product.

use super::values::Value;
use crate::lang::{BinaryOp, Bits, Numeric};
use crate::read::binary::words::Instruction;
use crate::read::{Reader, Result};
use spirv::Op;

impl Reader<'_> {
    /// The result has the low half first.
    pub(super) fn extended_arithmetic(&mut self, instruction: &Instruction) -> Result<()> {
        let ([ty, _, first, second], op) = (instruction.take(0)?, instruction.op);
        let wanted = self.member_type(ty, 0)?;
        // GLSL has the functions for 32 bits only.
        let has_function = wanted.scalar.bytes() == 4;
        let given = Numeric { scalar: wanted.scalar.with_sign(has_function && op == Op::SMulExtended), ..wanted };
        if !has_function {
            self.repeatable(first).and(self.repeatable(second))?;
        }
        let operands = [self.converted(first, given.scalar)?, self.converted(second, given.scalar)?];
        let halves =
            if has_function { self.halves_by_function(op, operands, given) } else { self.halves(op, operands, given) };
        for (member, half) in self.result_in_parts(instruction)?.into_iter().zip(halves) {
            let half = self.cast(half, given, wanted.scalar);
            self.assign(member, half);
        }
        Ok(())
    }

    fn halves_by_function(&mut self, op: Op, [left, right]: [Value; 2], ty: Numeric) -> [Value; 2] {
        let keyword = self.keyword(ty);
        let (low, high) = (self.temporary(keyword, "low"), self.temporary(keyword, "high"));
        match op {
            Op::UMulExtended => self.emit_call("umulExtended", &[left, right, high, low]),
            Op::SMulExtended => self.emit_call("imulExtended", &[left, right, high, low]),
            _ => {
                let call =
                    self.call(if op == Op::IAddCarry { "uaddCarry" } else { "usubBorrow" }, &[left, right, high]);
                self.assign(low, call);
            }
        }
        [low, high]
    }

    /// `ty` has no sign.
    fn halves(&mut self, op: Op, [left, right]: [Value; 2], ty: Numeric) -> [Value; 2] {
        let (low, lesser, greater) = match op {
            Op::IAddCarry => {
                let sum = self.binary(left, BinaryOp::Add, right);
                (sum, sum, left)
            }
            Op::ISubBorrow => (self.binary(left, BinaryOp::Subtract, right), left, right),
            _ => {
                let high = self.high_product([left, right], ty, op == Op::SMulExtended);
                return [self.binary(left, BinaryOp::Multiply, right), high];
            }
        };
        let wraps = self.compare(lesser, BinaryOp::Less, greater, ty);
        [low, self.construct(ty, &[wraps])]
    }

    /// Long multiplication, with digits of half the width.
    fn high_product(&mut self, [left, right]: [Value; 2], ty: Numeric, is_signed: bool) -> Value {
        use BinaryOp::{Add, BitAnd, Multiply, ShiftRight, Subtract};
        let width = 8 * ty.scalar.bytes();
        let [half, mask, sign] = [width / 2, u32::MAX >> (32 - width / 2), width - 1]
            .map(|number| self.literal(Bits(number.into()), ty.scalar));
        let [left_low, right_low] = [left, right].map(|operand| self.binary(operand, BitAnd, mask));
        let [left_high, right_high] = [left, right].map(|operand| self.binary(operand, ShiftRight, half));
        let keyword = self.keyword(ty);
        let partial_sum = |this: &mut Self, first, second, carried| {
            let (product, variable) = (this.binary(first, Multiply, second), this.temporary(keyword, "partial"));
            let sum = this.binary(product, Add, carried);
            this.assign(variable, sum);
            variable
        };
        let lowest = self.binary(left_low, Multiply, right_low);
        let carried = self.binary(lowest, ShiftRight, half);
        let first = partial_sum(self, left_high, right_low, carried);
        let carried = self.binary(first, BitAnd, mask);
        let second = partial_sum(self, left_low, right_high, carried);
        let mut high = self.binary(left_high, Multiply, right_high);
        for partial in [first, second] {
            let carried = self.binary(partial, ShiftRight, half);
            high = self.binary(high, Add, carried);
        }
        // Without its sign, a negative factor is too large by one whole width.
        for (factor, other) in [(left, right), (right, left)].into_iter().filter(|_| is_signed) {
            let is_negative = self.binary(factor, ShiftRight, sign);
            let excess = self.binary(is_negative, Multiply, other);
            high = self.binary(high, Subtract, excess);
        }
        high
    }
}
