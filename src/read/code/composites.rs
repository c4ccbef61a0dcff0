//! Making vectors, matrices, arrays and structures, and taking them apart.

use super::places::Step;
use super::values::{LETTERS, Meaning, POSTFIX, Traits, Value};
use crate::lang::{Bits, Numeric, Scalar};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::text;
use crate::read::{Reader, Result};
use spirv::Op;

/// In a shuffle, a component that may be anything.
const ANY_COMPONENT: u32 = u32::MAX;

impl Reader<'_> {
    /// The part of `whole` that the instruction's indices lead to. They start at `first`.
    fn follow(&mut self, mut whole: Value, mut ty: Id, instruction: &Instruction, first: usize) -> Result<Value> {
        if matches!(instruction.op, Op::VectorExtractDynamic | Op::VectorInsertDynamic) {
            let index = self.converted(instruction.operand(first)?, Scalar::Int)?;
            return Ok(self.value_part(whole, ty, Step::Computed(index))?.0);
        }
        for &index in instruction.from(first) {
            (whole, ty) = self.value_part(whole, ty, Step::Fixed(index))?;
        }
        Ok(whole)
    }

    pub(super) fn extract(&mut self, instruction: &Instruction) -> Result<Value> {
        let whole = instruction.operand(2)?;
        let value = self.value(whole)?;
        self.follow(value, self.type_of(whole)?, instruction, 3)
    }

    /// A run of insertions, each the only user of the one before, fills one variable.
    pub(super) fn insert(&mut self, instruction: &Instruction) -> Result<()> {
        let [ty, id, first, second] = instruction.take(0)?;
        let (part, whole) = if instruction.op == Op::CompositeInsert { (first, second) } else { (second, first) };
        let (part, old) = (self.value(part)?, self.value(whole)?);
        let (earlier, own) = (*self.state(whole)?, self.state(id)?.uses);
        let is_spent = self.op_of(whole)? == Op::CompositeInsert
            && earlier.uses.count == 1
            && !earlier.uses.leaves_block
            && !own.leaves_block;
        if is_spent {
            self.state(id)?.meaning = Meaning::Value(old);
        } else {
            self.store_result(id, old)?;
        }
        let variable = self.value(id)?;
        let target = self.follow(variable, ty, instruction, 4)?;
        self.assign(target, part);
        Ok(())
    }

    pub(in crate::read) fn composite(&mut self, instruction: &Instruction) -> Result<Value> {
        use Op::*;
        let (ty, parts) = (instruction.operand(0)?, instruction.from(2));
        let is_replicated = matches!(
            instruction.op,
            CompositeConstructReplicateEXT | ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT
        );
        if let Some(scalar) = self.repeated_scalar(instruction) {
            return self.value(scalar).and_then(|scalar| self.aggregate(ty, &[scalar]));
        }
        if let Some((rows, count)) = self.transposed_rows(instruction) {
            let (matrix, rows) = (self.numeric(ty)?, self.values(&rows[..count])?);
            let turned = self.construct(Numeric { columns: matrix.rows, rows: matrix.columns, ..matrix }, &rows);
            return Ok(self.call("transpose", &[turned]));
        }
        let values = match (self.shape(ty)?, parts) {
            (Shape::Numeric(vector), _) if vector.is_vector() => return self.vector(ty, parts),
            (_, &[only]) if is_replicated => vec![self.repeatable(only)?; self.count_of_parts(ty)? as usize],
            _ => self.values(parts)?,
        };
        self.aggregate(ty, &values)
    }

    /// The one scalar that fills a vector, which GLSL writes once.
    #[inline]
    pub(super) fn repeated_scalar(&self, composite: &Instruction) -> Option<Id> {
        let [_, id, first, rest @ ..] = composite.operands else { return None };
        let is_repeated = rest.iter().all(|part| part == first)
            && self.known_numeric(*id)?.is_vector()
            && self.known_numeric(*first)?.is_scalar();
        is_repeated.then_some(*first)
    }

    /// The vectors whose components a matrix has in its rows, and their count. Slang loads each matrix in this way.
    #[inline]
    pub(super) fn transposed_rows(&self, composite: &Instruction) -> Option<([Id; 4], usize)> {
        let matrix = self.known_numeric(*composite.operands.get(1)?).filter(|ty| ty.is_matrix())?;
        let (columns, mut rows) = (composite.from(2), [0; 4]);
        for (position, &column) in (0..).zip(columns) {
            let components =
                self.operands_if(column, Op::CompositeConstruct).filter(|it| it.len() == matrix.rows.into())?;
            for (row, &component) in rows.iter_mut().zip(components) {
                let (vector, _) = self.component_of(component).filter(|&(_, own)| own == position)?;
                if position > 0 && *row != vector || self.known_numeric(vector)?.rows != matrix.columns {
                    return None;
                }
                *row = vector;
            }
        }
        (columns.len() == matrix.columns.into()).then_some((rows, matrix.rows.into()))
    }

    fn known_numeric(&self, id: Id) -> Option<Numeric> {
        self.module.definitions[self.module.find(id)?].numeric
    }

    /// Those after the result, if `op` defines it.
    fn operands_if(&self, id: Id, op: Op) -> Option<&[u32]> {
        let definition = Some(&self.module.definitions[self.module.find(id)?]).filter(|it| it.op == op)?;
        Some(self.module.instructions[definition.position()].from(2))
    }

    /// The vector that a scalar is taken from, and its position there.
    fn component_of(&self, scalar: Id) -> Option<(Id, u32)> {
        let &[vector, position] = self.operands_if(scalar, Op::CompositeExtract)? else { return None };
        self.known_numeric(vector)?.is_vector().then_some((vector, position))
    }

    /// `v.x, v.y` becomes `v.xy`, or `v` if that is all of it.
    fn vector(&mut self, ty: Id, parts: &[Id]) -> Result<Value> {
        if parts.len() > LETTERS.len() {
            return self.refuse("a vector has at most 4 parts");
        }
        let (mut values, mut count, mut last_source) = ([Value::default(); 4], 0_usize, None);
        for &part in parts {
            let (value, source) = (self.value(part)?, self.component_of(part).map(|(vector, _)| vector));
            let continued = source.filter(|_| source == last_source);
            match continued.and_then(|vector| self.longer_swizzle(values[count - 1], value, vector)) {
                Some(longer) => values[count - 1] = longer,
                None => (values[count], count) = (value, count + 1),
            }
            last_source = source;
        }
        if count == 1 && parts.len() > 1 { Ok(values[0]) } else { self.aggregate(ty, &values[..count]) }
    }

    /// `None` unless both are still written as parts of `vector`.
    fn longer_swizzle(&mut self, swizzle: Value, component: Value, vector: Id) -> Option<Value> {
        let (&letter, stem) = self.buffer.get(component.text).split_last().filter(|(_, stem)| stem.ends_with(b"."))?;
        let letters = self.buffer.get(swizzle.text).strip_prefix(stem)?;
        let all = &LETTERS[..self.known_numeric(vector)?.rows.into()];
        let text = match all.split_last() == Some((&letter, letters)) {
            true => swizzle.text.first(stem.len() - 1),
            false => text!(self, swizzle.text, &[letter][..]),
        };
        Some(Value { text, ..swizzle })
    }

    pub(in crate::read) fn count_of_parts(&mut self, ty: Id) -> Result<u32> {
        let count = match self.shape(ty)? {
            Shape::Struct(members) => members.len() as u32,
            Shape::Array { length: Some(length), .. } => self.module.constant(length, self.word)?,
            Shape::Numeric(matrix) if matrix.is_matrix() => matrix.columns.into(),
            _ => 1,
        };
        self.spend_many(count as usize).map(|()| count)
    }

    /// A constructor of any type.
    pub(in crate::read) fn aggregate(&mut self, ty: Id, parts: &[Value]) -> Result<Value> {
        let name = self.type_name(ty)?;
        if parts.iter().map(|part| part.text.len()).sum::<usize>() > self.limits.source_bytes as usize {
            return self
                .refuse(format!("a value is longer than {} bytes (limit `source_bytes`)", self.limits.source_bytes));
        }
        match self.shape(ty)? {
            Shape::Struct(_) => self.with_padding(ty, parts).map(|parts| self.call(name, &parts)),
            _ => Ok(self.call(name, parts)),
        }
    }

    pub(super) fn shuffle(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, first, second] = instruction.take(0)?;
        let (vector, positions) = (self.numeric_of(first)?, instruction.from(4));
        if positions.len() > LETTERS.len() {
            return self.refuse("a vector has at most 4 parts");
        }
        let source = |position: u32| match position.checked_sub(vector.rows.into()) {
            _ if position == ANY_COMPONENT => (None, 0),
            Some(rest) => (Some(second), rest),
            None => (Some(first), position),
        };
        let runs = || positions.chunk_by(|&one, &other| source(one).0 == source(other).0);
        let (mut parts, mut count) = ([Value::default(); 4], 0);
        for run in runs() {
            parts[count] = match source(run[0]).0 {
                Some(id) => {
                    let is_repeated =
                        run.len() < positions.len() && runs().filter(|it| source(it[0]).0 == Some(id)).count() > 1;
                    let value = if is_repeated { self.repeatable(id)? } else { self.value(id)? };
                    let picks: [u32; 4] =
                        std::array::from_fn(|at| run.get(at).map_or(0, |&position| source(position).1));
                    self.swizzle(value, self.numeric_of(id)?.rows, &picks[..run.len()])?
                }
                // Like all else that is undefined, it is zero.
                None => {
                    let zero = self.literal(Bits(0), vector.scalar);
                    if run.len() == 1 {
                        zero
                    } else {
                        self.construct(Numeric { rows: run.len() as u8, ..vector }, &[zero])
                    }
                }
            };
            count += 1;
        }
        if count == 1 { Ok(parts[0]) } else { self.aggregate(ty, &parts[..count]) }
    }

    pub(super) fn copy_logical(&mut self, instruction: &Instruction) -> Result<Value> {
        let [ty, _, source] = instruction.take(0)?;
        let value = self.repeatable(source)?;
        self.rebuilt(value, self.type_of(source)?, ty)
    }

    /// The same parts in a type that has another layout, and so is another structure in GLSL.
    fn rebuilt(&mut self, value: Value, from: Id, to: Id) -> Result<Value> {
        let (from_name, to_name) = (self.type_name(from)?, self.type_name(to)?);
        if self.buffer.get(from_name) == self.buffer.get(to_name) {
            return Ok(value);
        }
        let mut parts = Vec::new();
        for step in (0..self.count_of_parts(to)?).map(Step::Fixed) {
            let ((part, from), (_, to)) = (self.value_part(value, from, step)?, self.value_part(value, to, step)?);
            parts.push(self.nested(|this| this.rebuilt(part, from, to))?);
        }
        self.aggregate(to, &parts)
    }

    /// A structure that no expression gives whole: each member is assigned, or passed as an `out` argument.
    pub(super) fn result_in_parts(&mut self, instruction: &Instruction) -> Result<[Value; 2]> {
        let [ty, id] = instruction.take(0)?;
        self.name_local(id)?;
        self.state(id)?.meaning = Meaning::Stored;
        let whole = self.mention(id)?;
        let mut member = |position| self.value_part(whole, ty, Step::Fixed(position)).map(|(member, _)| member);
        Ok([member(0)?, member(1)?])
    }

    pub(super) fn member_type(&self, ty: Id, position: usize) -> Result<Numeric> {
        match self.shape(ty)? {
            Shape::Struct(members) if position < members.len() => self.numeric(members[position]),
            _ => self.refuse("the result must be a structure of two members"),
        }
    }

    pub(super) fn cooperative_value(&mut self, instruction: &Instruction) -> Result<Value> {
        if instruction.op == Op::CooperativeMatrixLengthKHR {
            let matrix = self.zero(instruction.operand(2)?)?;
            return Ok(Value::atom(text!(self, "uint(", matrix.at(POSTFIX), ".length())"), Traits::COMPUTED));
        }
        const SATURATES: u32 = 0x10;
        let mut arguments = self.values(&instruction.take::<3>(2)?)?;
        if instruction.from(5).first().is_some_and(|operands| operands & SATURATES != 0) {
            arguments.push(Value::atom(text!(self, "gl_MatrixOperandsSaturatingAccumulation"), Traits::empty()));
        }
        Ok(self.call("coopMatMulAdd", &arguments))
    }

    /// GLSL takes the array and an index, where SPIR-V takes a pointer to the element.
    pub(super) fn cooperative_access(&mut self, instruction: &Instruction) -> Result<Value> {
        let is_load = instruction.op == Op::CooperativeMatrixLoadKHR;
        let (pointer, [layout, stride]) =
            (instruction.operand(if is_load { 2 } else { 0 })?, instruction.take(if is_load { 3 } else { 2 })?);
        let element = self.place(pointer).and_then(|place| self.reach(place))?;
        let chain = *self.module.instruction(pointer, self.word)?;
        let (Op::AccessChain, [_, .., last]) = (chain.op, chain.from(2)) else {
            return self.lack("this pointer to a matrix");
        };
        let index = self.signed(*last, false)?;
        let array = Value { text: element.text.first(opening_bracket(self.buffer.get(element.text))), ..element };
        let matrix = match is_load {
            true => self.type_name(instruction.operand(0)?).map(|ty| self.temporary(ty, "loaded"))?,
            false => self.value(instruction.operand(1)?)?,
        };
        let arguments = [matrix, array, index, self.signed(stride, false)?, self.signed(layout, true)?];
        let call = self.call(if is_load { "coopMatLoad" } else { "coopMatStore" }, &arguments);
        if !is_load {
            return Ok(call);
        }
        self.emit(super::statements::Statement::Expression(call.text));
        Ok(matrix)
    }
}

/// Where the last index of a path starts.
fn opening_bracket(path: &[u8]) -> usize {
    let mut depth = 0;
    let closes = |&letter: &u8| {
        depth += i32::from(letter == b']') - i32::from(letter == b'[');
        depth == 0
    };
    path.iter().rposition(closes).unwrap_or(0)
}
