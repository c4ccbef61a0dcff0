//! Arithmetic, comparisons and conversions. In SPIR-V the opcode has the signedness, and in GLSL the operands do.

use super::values::{CONDITIONAL, Traits, Value};
use crate::lang::{BinaryOp, Numeric, Scalar};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::text;
use crate::read::{Reader, Result};
use spirv::Op;

/// The signedness that integer operands must have.
#[derive(Clone, Copy)]
enum Sign {
    Signed,
    Unsigned,
    /// Any, if they agree.
    Alike,
}

fn binary_form(op: Op) -> Option<(BinaryOp, Sign)> {
    use {BinaryOp::*, Sign::*};
    Some(match op {
        Op::FAdd | Op::IAdd => (Add, Alike),
        Op::FSub | Op::ISub => (Subtract, Alike),
        Op::FMul | Op::IMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => (Multiply, Alike),
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => (Multiply, Alike),
        Op::FDiv | Op::SDiv => (Divide, Signed),
        Op::UDiv => (Divide, Unsigned),
        Op::SMod => (Remainder, Signed),
        Op::UMod => (Remainder, Unsigned),
        Op::ShiftLeftLogical => (ShiftLeft, Alike),
        Op::ShiftRightLogical => (ShiftRight, Unsigned),
        Op::ShiftRightArithmetic => (ShiftRight, Signed),
        Op::BitwiseAnd => (BitAnd, Alike),
        Op::BitwiseOr => (BitOr, Alike),
        Op::BitwiseXor => (BitXor, Alike),
        Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => (Equal, Alike),
        Op::INotEqual | Op::FOrdNotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => (NotEqual, Alike),
        Op::SLessThan | Op::FOrdLessThan => (Less, Signed),
        Op::SLessThanEqual | Op::FOrdLessThanEqual => (LessEqual, Signed),
        Op::SGreaterThan | Op::FOrdGreaterThan => (Greater, Signed),
        Op::SGreaterThanEqual | Op::FOrdGreaterThanEqual => (GreaterEqual, Signed),
        Op::ULessThan => (Less, Unsigned),
        Op::ULessThanEqual => (LessEqual, Unsigned),
        Op::UGreaterThan => (Greater, Unsigned),
        Op::UGreaterThanEqual => (GreaterEqual, Unsigned),
        _ => return None,
    })
}

/// A comparison that holds for NaN is the negation of this one.
fn ordered_opposite(op: Op) -> Option<Op> {
    Some(match op {
        Op::FUnordLessThan => Op::FOrdGreaterThanEqual,
        Op::FUnordLessThanEqual => Op::FOrdGreaterThan,
        Op::FUnordGreaterThan => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThanEqual => Op::FOrdLessThan,
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn operator(&mut self, instruction: &Instruction) -> Result<Value> {
        use Op::*;
        if let Some((op, sign)) = binary_form(instruction.op) {
            return self.binary_operator(instruction, op, sign);
        }
        if let Some(op) = ordered_opposite(instruction.op) {
            let ordered = self.operator(&instruction.with_operation(op, instruction.operands))?;
            return Ok(self.not(ordered, self.numeric(instruction.operand(0)?)?));
        }
        let ty = instruction.operand(0)?;
        match instruction.op {
            FNegate => self.value(instruction.operand(2)?).map(|operand| self.prefixed("-", operand)),
            SNegate | Not => {
                let operand = self.as_result(instruction.operand(2)?, ty)?;
                Ok(self.prefixed(if instruction.op == Not { "~" } else { "-" }, operand))
            }
            LogicalNot => {
                self.value(instruction.operand(2)?).and_then(|operand| Ok(self.not(operand, self.numeric(ty)?)))
            }
            LogicalAnd | LogicalOr => self.logical(instruction),
            FUnordEqual => self.unordered_equal(instruction),
            Select => self.select(instruction),
            SRem | FRem => self.remainder(instruction),
            ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert => {
                self.conversion(instruction)
            }
            Bitcast | ConvertUToPtr | ConvertPtrToU => self.bitcast(ty, instruction.operand(2)?),
            QuantizeToF16 => self.quantize(instruction.operand(2)?),
            Dot => self.values(instruction.from(2)).map(|arguments| self.call("dot", &arguments)),
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(instruction),
            FmaKHR => self.values(instruction.from(2)).map(|arguments| self.call("fma", &arguments)),
            _ => self.tabled_value(instruction),
        }
    }

    /// The operand, with the numbers of the type `ty`. A cooperative matrix stays as it is.
    fn as_result(&mut self, id: Id, ty: Id) -> Result<Value> {
        match self.shape(ty)? {
            Shape::Numeric(result) => self.converted(id, result.scalar),
            _ => self.value(id),
        }
    }

    fn binary_operator(&mut self, instruction: &Instruction, op: BinaryOp, sign: Sign) -> Result<Value> {
        let [ty, _, first, second] = instruction.take(0)?;
        let Shape::Numeric(result) = self.shape(ty)? else {
            let (left, right) = (self.value(first)?, self.value(second)?);
            return Ok(self.binary(left, op, right));
        };
        let operands = self.numeric_of(first)?;
        let is_signed = match sign {
            Sign::Signed => true,
            Sign::Unsigned => false,
            Sign::Alike if op.is_comparison() => operands.scalar.is_signed(),
            Sign::Alike => result.scalar.is_signed(),
        };
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let (left, right) = (
            self.signed(first, is_signed)?,
            if is_shift { self.value(second)? } else { self.signed(second, is_signed)? },
        );
        if op.is_comparison() {
            return Ok(self.compare(left, op, right, result));
        }
        let value = self.binary(left, op, right);
        Ok(self.cast(value, Numeric { scalar: operands.scalar.with_sign(is_signed), ..result }, result.scalar))
    }

    pub(super) fn compare(&mut self, left: Value, op: BinaryOp, right: Value, result: Numeric) -> Value {
        let function = match op {
            _ if result.is_scalar() => return self.binary(left, op, right),
            BinaryOp::Less => "lessThan",
            BinaryOp::LessEqual => "lessThanEqual",
            BinaryOp::Greater => "greaterThan",
            BinaryOp::GreaterEqual => "greaterThanEqual",
            BinaryOp::Equal => "equal",
            _ => "notEqual",
        };
        self.call(function, &[left, right])
    }

    fn not(&mut self, operand: Value, ty: Numeric) -> Value {
        if ty.is_scalar() { self.prefixed("!", operand) } else { self.call("not", &[operand]) }
    }

    /// `||` and `&&` take only scalars, and on vectors `mix` does their work.
    fn logical(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, first, second] = instruction.take(0)?;
        let is_and = instruction.op == Op::LogicalAnd;
        if self.numeric(ty)?.is_scalar() {
            let (left, right) = (self.value(first)?, self.stored_if(second, Traits::CONVERGENT)?);
            return Ok(self.binary(left, if is_and { BinaryOp::And } else { BinaryOp::Or }, right));
        }
        let (left, right) = (self.repeatable(first)?, self.value(second)?);
        Ok(self.call("mix", &if is_and { [left, right, left] } else { [right, left, left] }))
    }

    fn unordered_equal(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, first, second] = instruction.take(0)?;
        let (result, left, right) = (self.numeric(ty)?, self.repeatable(first)?, self.repeatable(second)?);
        let (less, greater) =
            (self.compare(left, BinaryOp::Less, right, result), self.compare(left, BinaryOp::Greater, right, result));
        // At most one of them holds.
        Ok(self.compare(less, BinaryOp::Equal, greater, result))
    }

    fn select(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, test, first, second] = instruction.take(0)?;
        if self.is_handle(ty)? {
            return self.lack("a choice between handles");
        }
        let test_is_scalar = self.numeric_of(test)?.is_scalar();
        let (test, accept) = (self.value(test)?, self.stored_if(first, Traits::CONVERGENT)?);
        let reject = self.stored_if(second, Traits::CONVERGENT)?;
        if !test_is_scalar {
            return Ok(self.call("mix", &[reject, accept, test]));
        }
        let text =
            text!(self, test.at(CONDITIONAL + 1), " ? ", accept.at(CONDITIONAL + 1), " : ", reject.at(CONDITIONAL));
        Ok(Value {
            text,
            precedence: CONDITIONAL,
            traits: test.traits | accept.traits | reject.traits | Traits::COMPUTED,
        })
    }

    /// With the sign of the dividend, which neither `%` nor `mod` promises.
    fn remainder(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, first, second] = instruction.take(0)?;
        let result = self.numeric(ty)?;
        let signed = Numeric { scalar: result.scalar.with_sign(true), ..result };
        // ESSL does not say how a negative quotient is rounded (3.00 §12.33). But a specialization constant has no `abs`.
        if result.scalar.is_integer() && !self.body.is_outside() {
            return self
                .remainder_of_magnitudes(first, second, signed)
                .map(|rest| self.cast(rest, signed, result.scalar));
        }
        self.repeatable(first).and(self.repeatable(second))?;
        let (left, right) = (self.signed(first, true)?, self.signed(second, true)?);
        let quotient = self.binary(left, BinaryOp::Divide, right);
        let whole = if result.scalar.is_float() { self.call("trunc", &[quotient]) } else { quotient };
        let taken = self.binary(right, BinaryOp::Multiply, whole);
        let rest = self.binary(left, BinaryOp::Subtract, taken);
        Ok(self.cast(rest, signed, result.scalar))
    }

    /// `int(uint(abs(a)) % uint(abs(b))) * (a >> 31 | 1)`
    fn remainder_of_magnitudes(&mut self, first: Id, second: Id, signed: Numeric) -> Result<Value> {
        let unsigned = Numeric { scalar: signed.scalar.with_sign(false), ..signed };
        self.repeatable(first)?;
        let mut magnitude = |id| -> Result<Value> {
            if self.op_of(id)? == Op::Constant
                && self.module.bits(id, self.word)?.is_some_and(|bits| bits.integer(signed.scalar) >= 0)
            {
                return self.converted(id, unsigned.scalar);
            }
            let absolute = self.signed(id, true).map(|value| self.call("abs", &[value]))?;
            Ok(self.construct(unsigned, &[absolute]))
        };
        let (left, right) = (magnitude(first)?, magnitude(second)?);
        let rest = self.binary(left, BinaryOp::Remainder, right);
        let rest = self.construct(signed, &[rest]);
        let (dividend, top) =
            (self.signed(first, true)?, self.literal((8 * signed.scalar.bytes() - 1).into(), Scalar::Int));
        let (mask, one) = (self.binary(dividend, BinaryOp::ShiftRight, top), self.literal(1.into(), signed.scalar));
        let sign = self.binary(mask, BinaryOp::BitOr, one);
        Ok(self.binary(rest, BinaryOp::Multiply, sign))
    }

    fn conversion(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, operand] = instruction.take(0)?;
        let Shape::Numeric(result) = self.shape(ty)? else {
            return self.value(operand).and_then(|matrix| self.aggregate(ty, &[matrix]));
        };
        let is_signed = matches!(instruction.op, Op::ConvertFToS | Op::ConvertSToF | Op::SConvert);
        let (value, between) =
            (self.signed(operand, is_signed)?, Numeric { scalar: result.scalar.with_sign(is_signed), ..result });
        let converted = self.construct(between, &[value]);
        Ok(self.cast(converted, between, result.scalar))
    }

    fn integer_dot(&mut self, instruction: &Instruction) -> Result<Value> {
        let ([ty, _, first, second], op) = (instruction.take(0)?, instruction.op);
        let (result, operands) = (self.numeric(ty)?, self.numeric_of(first)?);
        let is_signed = !matches!(op, Op::UDot | Op::UDotAccSat);
        let given = Scalar::integer(operands.scalar.bytes().max(4), is_signed);
        let mut arguments =
            vec![self.signed(first, is_signed)?, self.signed(second, matches!(op, Op::SDot | Op::SDotAccSat))?];
        let saturates = matches!(op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
        if result.scalar.bytes() > given.bytes() || saturates && result.scalar.bytes() < given.bytes() {
            return self.lack("a dot product of this width");
        }
        arguments.extend(saturates.then(|| self.converted(instruction.operand(4)?, given)).transpose()?);
        let name =
            ["dot", if operands.is_scalar() { "Packed4x8" } else { "" }, if saturates { "AccSat" } else { "" }, "EXT"];
        let call = self.call(name.concat().as_str(), &arguments);
        Ok(self.cast(call, Numeric { scalar: given, ..result }, result.scalar))
    }

    fn quantize(&mut self, operand: Id) -> Result<Value> {
        let (ty, value) = (self.numeric_of(operand)?, self.repeatable(operand)?);
        let mut components = Vec::new();
        for position in 0..ty.rows.into() {
            let component = self.swizzle(value, ty.rows, &[position])?.text;
            // The halves that are too small to be normal become zero.
            let text = text!(
                self,
                "(abs(",
                component,
                ") < 6.103515625e-5 ? 0.0 : unpackHalf2x16(packHalf2x16(vec2(",
                component,
                "))).x)"
            );
            components.push(Value::atom(text, value.traits | Traits::COMPUTED));
        }
        Ok(if ty.is_scalar() { components[0] } else { self.construct(ty, &components) })
    }

    fn bitcast(&mut self, ty: Id, operand: Id) -> Result<Value> {
        let value = self.value(operand)?;
        match (self.shape(self.type_of(operand)?)?, self.shape(ty)?) {
            (Shape::Numeric(from), Shape::Numeric(to))
                if from.rows == to.rows && from.scalar.is_integer() && to.scalar.is_integer() =>
            {
                self.converted(operand, to.scalar)
            }
            (Shape::Numeric(from), Shape::Numeric(to)) if from.rows == to.rows => {
                Ok(self.reinterpret(value, from, to.scalar))
            }
            (Shape::Numeric(from), Shape::Numeric(to)) => self.regroup(operand, from, to),
            (Shape::Numeric(number), _) | (_, Shape::Numeric(number)) => {
                // An address is a `uint64_t` or a `uvec2`.
                let address =
                    Numeric { scalar: if number.is_scalar() { Scalar::Uint64 } else { Scalar::Uint }, ..number };
                if !number.is_scalar() {
                    self.require("GL_EXT_buffer_reference_uvec2");
                }
                if self.numeric(ty).is_ok() {
                    let value = self.construct(address, &[value]);
                    return Ok(self.cast(value, address, number.scalar));
                }
                let value = self.cast(value, number, address.scalar);
                self.aggregate(ty, &[value])
            }
            _ => self.aggregate(ty, &[value]),
        }
    }

    /// The same bits as other numbers of the same width.
    fn reinterpret(&mut self, value: Value, from: Numeric, to: Scalar) -> Value {
        use Scalar::*;
        let function = match (from.scalar, to) {
            (Float, Int) => "floatBitsToInt",
            (Float, Uint) => "floatBitsToUint",
            (Int, Float) => "intBitsToFloat",
            (Uint, Float) => "uintBitsToFloat",
            (Double, Int64) => "doubleBitsToInt64",
            (Double, Uint64) => "doubleBitsToUint64",
            (Int64, Double) => "int64BitsToDouble",
            (Uint64, Double) => "uint64BitsToDouble",
            (Float16, Int16) => "float16BitsToInt16",
            (Float16, Uint16) => "float16BitsToUint16",
            (Int16, Float16) => "int16BitsToFloat16",
            (Uint16, Float16) => "uint16BitsToFloat16",
            _ => return self.cast(value, from, to),
        };
        [from.scalar, to].into_iter().for_each(|scalar| self.require_scalar(scalar));
        self.call(function, &[value])
    }

    /// The same bits in more or fewer components, by way of unsigned integers. The first has the lowest bits.
    fn regroup(&mut self, operand: Id, from: Numeric, to: Numeric) -> Result<Value> {
        if u32::from(from.rows) * from.scalar.bytes() != u32::from(to.rows) * to.scalar.bytes()
            || from.is_matrix()
            || to.is_matrix()
        {
            return self.refuse("a bitcast must keep the number of bits");
        }
        let unsigned = |ty: Numeric| Numeric { scalar: Scalar::integer(ty.scalar.bytes(), false), ..ty };
        let value = self.repeatable(operand)?;
        let bits = self.reinterpret(value, from, unsigned(from).scalar);
        let (width, target) = (8 * from.scalar.bytes().min(to.scalar.bytes()), Numeric { rows: 1, ..unsigned(to) });
        let mut components = Vec::new();
        for position in 0..u32::from(to.rows) {
            let mut terms = Vec::new();
            if to.rows > from.rows {
                let count = u32::from(to.rows / from.rows);
                let (whole, shift) = (
                    self.swizzle(bits, from.rows, &[position / count])?,
                    self.literal((width * (position % count)).into(), Scalar::Int),
                );
                let shifted = self.binary(whole, BinaryOp::ShiftRight, shift);
                terms.push(self.construct(target, &[shifted]));
            }
            for part in 0..u32::from(from.rows / to.rows) {
                let piece = self.swizzle(bits, from.rows, &[position * u32::from(from.rows / to.rows) + part])?;
                let (piece, shift) =
                    (self.construct(target, &[piece]), self.literal((width * part).into(), Scalar::Int));
                terms.push(self.binary(piece, BinaryOp::ShiftLeft, shift));
            }
            components.extend(terms.into_iter().reduce(|all, term| self.binary(all, BinaryOp::BitOr, term)));
        }
        let joined = self.construct(unsigned(to), &components);
        Ok(self.reinterpret(joined, unsigned(to), to.scalar))
    }
}
