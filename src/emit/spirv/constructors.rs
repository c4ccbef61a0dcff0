//! Constructors.

use super::constants::shape;
use super::emitter::{Emitter, Typed};
use super::limits::Limit;
use super::operators::Operand;
use crate::arena::List;
use crate::ir::ExprId;
use crate::lang::{Numeric, Scalar, Type};
use crate::source::Span;
use spirv::{Op, Word};

impl Emitter<'_> {
    #[inline(never)]
    pub fn construct(&mut self, result: Typed, arguments: List<ExprId>, span: Span) -> Word {
        let (arguments, mark) = (&self.module[arguments], self.mark());
        let Some(numeric) = result.ty.as_numeric() else {
            if self.is_within(Limit::INSTRUCTION_WORDS, arguments.len() + 3, span) {
                self.push_values(arguments);
            }
            return self.gathered_op(Op::CompositeConstruct, result, mark);
        };
        let first = shape(self.module[arguments[0]].ty);
        match *arguments {
            [only] if first.is_scalar() => {
                let scalar = Operand::computed(self.value_as(only, result), Type::vector(numeric.scalar, 1));
                match numeric.is_matrix() {
                    true => self.diagonal_matrix(result, scalar.id),
                    false => self.widen(scalar, numeric.rows, result.is_relaxed),
                }
            }
            [only] if first.is_matrix() && numeric.is_matrix() => {
                let matrix = self.value(only);
                self.resized_matrix(result, matrix, first)
            }
            _ if self.are_whole_parts(numeric, arguments) => {
                self.push_values(arguments);
                self.join(result, mark)
            }
            _ => self.construct_from_components(result, arguments),
        }
    }

    /// Whether the arguments make up a vector just as they are, with nothing to convert or to cut.
    fn are_whole_parts(&self, whole: Numeric, arguments: &[ExprId]) -> bool {
        let parts = arguments.iter().map(|&argument| shape(self.module[argument].ty));
        whole.is_vector()
            && parts.clone().all(|part| part.scalar == whole.scalar && !part.is_matrix())
            && parts.map(Numeric::components).sum::<usize>() == whole.components()
    }

    pub fn push_values(&mut self, arguments: &[ExprId]) {
        for &argument in arguments {
            let value = self.value(argument);
            self.push(value);
        }
    }

    /// Fills each column in turn with the arguments' components.
    fn construct_from_components(&mut self, result: Typed, arguments: &[ExprId]) -> Word {
        let numeric = shape(result.ty);
        let mut filling = Filling { result, start: self.mark(), columns: 0, rows: 0 };
        for &argument in arguments {
            let node = &self.module[argument];
            if let Some(scalars) = self.module.value(argument).filter(|_| node.ty.scalar() != Some(numeric.scalar)) {
                for bits in scalars {
                    let scalar = self.scalar(numeric.scalar, bits.convert(shape(node.ty).scalar, numeric.scalar));
                    self.fill(&mut filling, scalar, Type::vector(numeric.scalar, 1));
                }
                continue;
            }
            let value = self.value(argument);
            self.fill_from(&mut filling, value, node.ty);
        }
        self.join(result, filling.start)
    }

    #[inline(never)]
    fn fill_from(&mut self, filling: &mut Filling, value: Word, ty: Type) {
        let source = shape(ty);
        if !source.is_matrix() {
            return self.fill(filling, value, ty);
        }
        let column = Type::vector(source.scalar, source.rows);
        for position in 0..source.columns {
            if filling.columns < shape(filling.result.ty).columns {
                let part = self.op(Op::CompositeExtract, filling.result.with(column), [value, position.into()]);
                self.fill(filling, part, column);
            }
        }
    }

    /// Adds a scalar or a vector, cut where a column ends.
    fn fill(&mut self, filling: &mut Filling, value: Word, ty: Type) {
        let (target, source) = (shape(filling.result.ty), shape(ty));
        let mut taken = 0;
        while taken < source.rows && filling.columns < target.columns {
            let count = (source.rows - taken).min(target.rows - filling.rows);
            let components = &[0, 1, 2, 3][taken.into()..][..count.into()];
            let piece = self.swizzle(filling.result.with(ty), value, components);
            let piece = self.convert(piece, Type::vector(source.scalar, count), filling.result);
            self.push(piece);
            taken += count;
            filling.rows += count;
            if filling.rows == target.rows {
                let column = filling.result.with(Type::vector(target.scalar, target.rows));
                let column = self.join(column, filling.start + usize::from(filling.columns));
                self.push(column);
                (filling.columns, filling.rows) = (filling.columns + 1, 0);
            }
        }
    }

    /// The parts pushed since `mark` as one value. A single part is the whole already.
    fn join(&mut self, result: Typed, mark: usize) -> Word {
        if self.mark() == mark + 1 {
            return self.tables.operands.pop().unwrap_or_default();
        }
        self.gathered_op(Op::CompositeConstruct, result, mark)
    }

    #[inline(never)]
    fn diagonal_matrix(&mut self, result: Typed, scalar: Word) -> Word {
        let (numeric, mark, zero) = (shape(result.ty), self.mark(), self.float(0.0));
        for column in 0..numeric.columns {
            let start = self.mark();
            self.tables.operands.extend((0..numeric.rows).map(|row| if row == column { scalar } else { zero }));
            let column = self.join(result.with(Type::vector(Scalar::Float, numeric.rows)), start);
            self.push(column);
        }
        self.join(result, mark)
    }

    /// What the original lacks comes from the identity matrix.
    #[inline(never)]
    fn resized_matrix(&mut self, result: Typed, matrix: Word, original: Numeric) -> Word {
        let (numeric, mark) = (shape(result.ty), self.mark());
        if numeric == original {
            return matrix;
        }
        let old_column = result.with(Type::vector(Scalar::Float, original.rows));
        for column in 0..numeric.columns {
            let start = self.mark();
            let kept = if column < original.columns { numeric.rows.min(original.rows) } else { 0 };
            if kept > 0 {
                let old = self.op(Op::CompositeExtract, old_column, [matrix, column.into()]);
                let piece = self.swizzle(old_column, old, &[0, 1, 2, 3][..kept.into()]);
                self.push(piece);
            }
            for row in kept..numeric.rows {
                let identity = self.filled(Type::FLOAT, (row == column).into());
                self.push(identity);
            }
            let column = self.join(result.with(Type::vector(Scalar::Float, numeric.rows)), start);
            self.push(column);
        }
        self.join(result, mark)
    }
}

/// A value under construction. From `start` on, the operands hold its finished columns, then the pieces of the next.
struct Filling {
    result: Typed,
    start: usize,
    columns: u8,
    rows: u8,
}
