//! Operators and conversions, on values that are already computed.

use super::constants::shape;
use super::emitter::{Emitter, Typed};
use crate::lang::{BinaryOp, Numeric, Scalar, ScalarKind, Type, UnaryOp};
use spirv::{Decoration, Op, Word};

#[derive(Clone, Copy)]
pub struct Operand {
    pub id: Word,
    pub ty: Type,
    pub is_constant: bool,
}

impl Operand {
    pub fn computed(id: Word, ty: Type) -> Operand {
        Operand { id, ty, is_constant: false }
    }
}

impl Emitter<'_> {
    /// Any binary operator that evaluates both sides.
    pub fn binary(&mut self, op: BinaryOp, result: Typed, left: Operand, right: Operand) -> Word {
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            return self.equality(op, left.ty, left.id, right.id);
        }
        if result.ty.as_cooperative().is_some() {
            return self.cooperative_operation(op, result.ty, left, right);
        }
        let left_shape = shape(left.ty);
        if left.ty == right.ty && !left_shape.is_matrix() {
            return self.arithmetic(self.signed_as_glslang(opcode(op, left_shape.scalar)), result, [left.id, right.id]);
        }
        if op != BinaryOp::Multiply || !left_shape.scalar.is_float() {
            return self.componentwise(self.signed_as_glslang(opcode(op, left_shape.scalar)), result, [left, right]);
        }
        // A scalar factor comes last.
        let (first, last) = if left_shape.is_scalar() { (right, left) } else { (left, right) };
        self.arithmetic(product(shape(first.ty), shape(last.ty)), result, [first.id, last.id])
    }

    /// `%` has no defined result for negative numbers, but shaders for Vulkan have come to count on glslang's choice.
    #[inline]
    pub fn signed_as_glslang(&self, op: Op) -> Op {
        if op == Op::SRem && self.module.is_for_spirv() { Op::SMod } else { op }
    }

    /// Applies `op` to each component, in a matrix column by column. A scalar operand stands for all components.
    #[inline(never)]
    pub fn componentwise<const N: usize>(&mut self, op: Op, result: Typed, operands: [Operand; N]) -> Word {
        let numeric = shape(result.ty);
        let widened = operands.map(|operand| self.widen(operand, numeric.rows, result.is_relaxed));
        if !numeric.is_matrix() {
            return self.arithmetic(op, result, widened);
        }
        let (column, mark) = (result.with(Type::vector(numeric.scalar, numeric.rows)), self.mark());
        let count = if self.may_go_on() { numeric.columns } else { 0 };
        for position in 0..count {
            let columns: [Word; N] = std::array::from_fn(|at| match shape(operands[at].ty).is_matrix() {
                true => self.op(Op::CompositeExtract, column, [widened[at], position.into()]),
                false => widened[at],
            });
            let id = self.arithmetic(op, column, columns);
            self.push(id);
        }
        self.gathered_op(Op::CompositeConstruct, result, mark)
    }

    #[inline]
    pub fn arithmetic<const N: usize>(&mut self, op: Op, result: Typed, operands: [Word; N]) -> Word {
        let id = self.op(op, result, operands);
        self.keep_precise(id, result.ty);
        id
    }

    #[inline]
    pub fn keep_precise(&mut self, id: Word, ty: Type) {
        if self.is_precise && ty.scalar().is_some_and(Scalar::is_float) {
            self.out.decorate(id, Decoration::NoContraction);
        }
    }

    /// Repeats a scalar `size` times. Anything else stays as it is.
    #[inline]
    pub fn widen(&mut self, operand: Operand, size: u8, is_relaxed: bool) -> Word {
        if size > 1 && shape(operand.ty).is_scalar() { self.splat(operand, size, is_relaxed) } else { operand.id }
    }

    fn splat(&mut self, scalar: Operand, size: u8, is_relaxed: bool) -> Word {
        let (ty, copies) = (Type::vector(shape(scalar.ty).scalar, size), &[scalar.id; 4][..size.into()]);
        if scalar.is_constant {
            return self.composite_constant(ty, copies);
        }
        let mark = self.mark();
        self.tables.operands.extend_from_slice(copies);
        self.gathered_op(Op::CompositeConstruct, Typed { ty, is_relaxed }.with(ty), mark)
    }

    pub fn negation(&mut self, op: UnaryOp, result: Typed, value: Word) -> Word {
        if result.ty.as_cooperative().is_some() {
            return self.cooperative_negation(result.ty, value);
        }
        let opcode = match op {
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::BitNot => Op::Not,
            _ if result.ty.scalar().is_some_and(Scalar::is_float) => Op::FNegate,
            _ => Op::SNegate,
        };
        self.componentwise(opcode, result, [Operand::computed(value, result.ty)])
    }

    /// `==` or `!=` on scalars, vectors or matrices.
    #[inline(never)]
    fn equality(&mut self, op: BinaryOp, ty: Type, left: Word, right: Word) -> Word {
        let (is_equal, numeric) = (op == BinaryOp::Equal, shape(ty));
        if numeric.is_scalar() {
            return self.op(opcode(op, numeric.scalar), Type::BOOL, [left, right]);
        }
        let (column, verdicts) = (Type::vector(numeric.scalar, numeric.rows), Type::vector(Scalar::Bool, numeric.rows));
        let (join, reduce) = if is_equal { (Op::LogicalAnd, Op::All) } else { (Op::LogicalOr, Op::Any) };
        let mut all = 0;
        for position in 0..numeric.columns.into() {
            let sides = [left, right].map(|side| match numeric.is_matrix() {
                true => self.op(Op::CompositeExtract, column, [side, position]),
                false => side,
            });
            let each = self.op(opcode(op, numeric.scalar), verdicts, sides);
            all = if position == 0 { each } else { self.op(join, verdicts, [all, each]) };
        }
        self.op(reduce, Type::BOOL, [all])
    }

    /// Converts each component of a scalar or a vector to the component type of `result`.
    #[inline(always)]
    pub fn convert(&mut self, value: Word, from: Type, result: Typed) -> Word {
        if from.scalar() == result.ty.scalar() { value } else { self.change_scalar(value, from, result) }
    }

    #[inline(never)]
    fn change_scalar(&mut self, value: Word, from: Type, result: Typed) -> Word {
        let (Some(source), Some(target)) = (from.scalar(), result.ty.scalar()) else { return value };
        let result = result.with(from.with_scalar(target));
        let op = match (source.kind(), target.kind()) {
            (ScalarKind::Bool, _) => {
                let [one, zero] = [1, 0].map(|number| self.filled(result.ty, number));
                return self.op(Op::Select, result, [value, one, zero]);
            }
            (_, ScalarKind::Bool) => {
                let zero = self.filled(from, 0);
                return self.op(opcode(BinaryOp::NotEqual, source), result, [value, zero]);
            }
            (ScalarKind::Unsigned, ScalarKind::Signed) if source.bytes() != target.bytes() => {
                // `OpUConvert` gives only unsigned results.
                let unsigned = result.with(from.with_scalar(target.unsigned()));
                let resized = self.op(Op::UConvert, unsigned, [value]);
                return self.op(Op::Bitcast, result, [resized]);
            }
            _ => conversion(source, target),
        };
        self.op(op, result, [value])
    }
}

/// The instruction that converts between two kinds of number.
pub fn conversion(source: Scalar, target: Scalar) -> Op {
    match (source.kind(), target.kind()) {
        (ScalarKind::Float, ScalarKind::Float) => Op::FConvert,
        (ScalarKind::Float, ScalarKind::Signed) => Op::ConvertFToS,
        (ScalarKind::Float, _) => Op::ConvertFToU,
        (ScalarKind::Signed, ScalarKind::Float) => Op::ConvertSToF,
        (_, ScalarKind::Float) => Op::ConvertUToF,
        _ if source.bytes() == target.bytes() => Op::Bitcast,
        (ScalarKind::Signed, _) => Op::SConvert,
        _ => Op::UConvert,
    }
}

/// The instruction for a product of floats that is not by components.
fn product(first: Numeric, last: Numeric) -> Op {
    match (first.is_matrix(), last.is_matrix()) {
        (true, true) => Op::MatrixTimesMatrix,
        (true, false) if last.is_scalar() => Op::MatrixTimesScalar,
        (true, false) => Op::MatrixTimesVector,
        (false, true) => Op::VectorTimesMatrix,
        (false, false) => Op::VectorTimesScalar,
    }
}

/// The instruction that applies an operator to components of this type.
#[inline]
pub fn opcode(op: BinaryOp, scalar: Scalar) -> Op {
    let [float, signed, unsigned] = match op {
        BinaryOp::Equal if scalar == Scalar::Bool => return Op::LogicalEqual,
        BinaryOp::NotEqual | BinaryOp::Xor if scalar == Scalar::Bool => return Op::LogicalNotEqual,
        BinaryOp::Multiply => [Op::FMul, Op::IMul, Op::IMul],
        BinaryOp::Divide => [Op::FDiv, Op::SDiv, Op::UDiv],
        BinaryOp::Remainder => [Op::FRem, Op::SRem, Op::UMod],
        BinaryOp::Add => [Op::FAdd, Op::IAdd, Op::IAdd],
        BinaryOp::Subtract => [Op::FSub, Op::ISub, Op::ISub],
        BinaryOp::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan],
        BinaryOp::Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan],
        BinaryOp::LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual],
        BinaryOp::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual],
        BinaryOp::Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual],
        BinaryOp::NotEqual => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual],
        BinaryOp::ShiftRight if scalar.is_signed() => return Op::ShiftRightArithmetic,
        BinaryOp::ShiftRight => return Op::ShiftRightLogical,
        BinaryOp::ShiftLeft => return Op::ShiftLeftLogical,
        BinaryOp::BitAnd => return Op::BitwiseAnd,
        BinaryOp::BitXor => return Op::BitwiseXor,
        BinaryOp::BitOr => return Op::BitwiseOr,
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Comma => unreachable!("`{op}` has no instruction"),
    };
    match scalar.kind() {
        ScalarKind::Float => float,
        ScalarKind::Signed => signed,
        ScalarKind::Unsigned | ScalarKind::Bool => unsigned,
    }
}
