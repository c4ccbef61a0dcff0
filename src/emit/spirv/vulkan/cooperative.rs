//! Cooperative matrices.

use crate::emit::spirv::capabilities;
use crate::emit::spirv::emitter::{Emitter, Typed};
use crate::emit::spirv::operators::{Operand, conversion, opcode};
use crate::ir::{Cooperative, ExprId};
use crate::lang::{BinaryOp, ScalarKind, Type};
use spirv::{Capability, CooperativeMatrixLayout, CooperativeMatrixOperands, Op, Word};

impl Emitter<'_> {
    pub fn declare_cooperative(&mut self, matrix: Cooperative) -> Word {
        self.out.require(Capability::CooperativeMatrixKHR);
        if let Some(capability) = capabilities::of_scalar(matrix.scalar) {
            self.out.require(capability);
        }
        let component = self.type_id(Type::vector(matrix.scalar, 1));
        let [scope, rows, columns, usage] =
            [matrix.scope, matrix.rows, matrix.columns, matrix.usage].map(|it| self.length_id(it));
        self.out.shared_type(Op::TypeCooperativeMatrixKHR, &[component, scope, rows, columns, usage])
    }

    fn cooperative(&self, ty: Type) -> Cooperative {
        *self.module.types.as_cooperative(ty).expect("the checker has seen a cooperative matrix here")
    }

    pub fn cooperative_constructor(&mut self, ty: Type, argument: ExprId) -> Word {
        let (from, value, target) = (self.module[argument].ty, self.value(argument), self.cooperative(ty));
        let Some(source) = self.module.types.as_cooperative(from).map(|matrix| matrix.scalar) else {
            return self.op(Op::CompositeConstruct, ty, [value]);
        };
        match (source.kind(), target.scalar.kind()) {
            _ if from == ty => value,
            // `OpUConvert` gives only unsigned results.
            (ScalarKind::Unsigned, ScalarKind::Signed) if source.bytes() != target.scalar.bytes() => {
                let unsigned = self.declare_cooperative(Cooperative { scalar: target.scalar.unsigned(), ..target });
                let resized = self.raw_op(Op::UConvert, unsigned, [value]);
                self.op(Op::Bitcast, ty, [resized])
            }
            _ => self.op(conversion(source, target.scalar), ty, [value]),
        }
    }

    pub fn cooperative_operation(&mut self, op: BinaryOp, ty: Type, left: Operand, right: Operand) -> Word {
        match (left.ty == ty, right.ty == ty) {
            (true, true) => self.op(opcode(op, self.cooperative(ty).scalar), ty, [left.id, right.id]),
            (true, false) => self.op(Op::MatrixTimesScalar, ty, [left.id, right.id]),
            _ => self.op(Op::MatrixTimesScalar, ty, [right.id, left.id]),
        }
    }

    pub fn cooperative_negation(&mut self, ty: Type, value: Word) -> Word {
        self.op(if self.cooperative(ty).scalar.is_float() { Op::FNegate } else { Op::SNegate }, ty, [value])
    }

    pub fn cooperative_length(&mut self, matrix: ExprId) -> Word {
        self.evaluate(matrix);
        let ty = self.type_id(self.module[matrix].ty);
        let length = self.op(Op::CooperativeMatrixLengthKHR, Type::UINT, [ty]);
        self.op(Op::Bitcast, Type::INT, [length])
    }

    /// `coopMatLoad` and `coopMatStore`.
    pub fn move_cooperative(&mut self, op: Op, result: Typed, arguments: &[ExprId]) -> Word {
        let &[matrix, array, element, stride, layout] = arguments else {
            unreachable!("the table gives five arguments")
        };
        let known_layout =
            self.module.integer_value(layout).and_then(|it| CooperativeMatrixLayout::from_u32(it as u32));
        if let Some(
            CooperativeMatrixLayout::RowBlockedInterleavedARM | CooperativeMatrixLayout::ColumnBlockedInterleavedARM,
        ) = known_layout
        {
            self.out.require(Capability::CooperativeMatrixLayoutsARM);
        }
        let loaded = (op == Op::CooperativeMatrixLoadKHR).then(|| self.place(matrix));
        let stored = loaded.is_none().then(|| self.value(matrix));
        let (array, element) = (self.place(array), self.value(element));
        let first = self.element_at(array, element);
        let (stride, layout, mark) = (self.value(stride), self.value(layout), self.mark());
        self.tables.operands.extend([first.pointer].into_iter().chain(stored).chain([layout, stride]));
        self.push_memory_operands(&first, stored.is_some());
        let Some(target) = loaded else { return self.apply_core(op, result, mark) };
        let value = self.gathered_op(op, target.ty.into(), mark);
        self.store(target, value, false);
        0
    }

    pub fn multiply_and_add(&mut self, result: Typed, arguments: &[ExprId]) -> Word {
        let (matrices, mark) = (&arguments[..3], self.mark());
        self.push_values(matrices);
        let signs = [
            CooperativeMatrixOperands::MATRIX_A_SIGNED_COMPONENTS_KHR,
            CooperativeMatrixOperands::MATRIX_B_SIGNED_COMPONENTS_KHR,
            CooperativeMatrixOperands::MATRIX_C_SIGNED_COMPONENTS_KHR
                | CooperativeMatrixOperands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ];
        let written = arguments.get(3).and_then(|&flags| self.module.integer_value(flags)).unwrap_or(0) as Word;
        let signed = matrices
            .iter()
            .zip(signs)
            .filter(|&(&matrix, _)| self.cooperative(self.module[matrix].ty).scalar.is_signed());
        let flags = signed.fold(written, |flags, (_, sign)| flags | sign.bits());
        self.tables.operands.extend((flags != 0).then_some(flags));
        self.gathered_op(Op::CooperativeMatrixMulAddKHR, result.ty.into(), mark)
    }
}
