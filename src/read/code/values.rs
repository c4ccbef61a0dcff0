//! Results as expressions. One goes into its user if that means the same, and into a variable if not.

use super::places::Place;
use super::statements::Statement;
use super::uses::Uses;
use crate::lang::{BinaryOp, Numeric, Scalar, Type};
use crate::read::binary::index::misfit;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::{Buffer, Piece, Text, pieces, text};
use crate::read::{Reader, Result};
use spirv::{Decoration, Op};

/// Precedences beside those of `BinaryOp`.
pub const CONDITIONAL: u8 = 2;
pub const PREFIX: u8 = 14;
pub const POSTFIX: u8 = 15;

pub const LETTERS: [u8; 4] = *b"xyzw";

/// In bytes: the longest expression that moves into its user, and the longest that is written twice.
const LONGEST_MOVED: usize = 120;
const LONGEST_REPEATED: usize = 48;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Traits: u8 {
        /// It reads memory that may change.
        const READS = 1;
        /// It mentions a variable of the function.
        const LOCAL = 1 << 1;
        /// It depends on which other invocations run it, so it must not move into a branch.
        const CONVERGENT = 1 << 2;
        /// It computes something, and is no name, literal or part of one.
        const COMPUTED = 1 << 3;
        /// It mentions the variable of a phi.
        const PHI = 1 << 4;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Value {
    pub text: Text,
    pub precedence: u8,
    pub traits: Traits,
}

impl Value {
    /// Something that needs no parentheses.
    pub fn atom(text: Text, traits: Traits) -> Value {
        Value { text, precedence: POSTFIX, traits }
    }

    /// As an operand that must bind at least so tightly.
    pub fn at(self, precedence: u8) -> Operand {
        Operand { text: self.text, needs_parentheses: self.precedence < precedence }
    }
}

#[derive(Clone, Copy)]
pub struct Operand {
    text: Text,
    needs_parentheses: bool,
}

impl Piece for Operand {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        if self.needs_parentheses { pieces!("(", self.text, ")").write(to, from) } else { self.text.write(to, from) }
    }

    fn open(self, to: &mut Buffer) -> u32 {
        if self.needs_parentheses { pieces!("(", self.text, ")").open(to) } else { self.text.open(to) }
    }
}

/// What an id stands for in the text.
#[derive(Clone, Copy, Default)]
pub enum Meaning {
    #[default]
    Unknown,
    Value(Value),
    /// A variable of the function, which holds the result.
    Stored,
    Place(Place),
}

/// Where a variable of a function is declared.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Declared {
    #[default]
    NotYet,
    /// By its first assignment, in this scope.
    In(u32),
    /// At the start of the function.
    Ahead,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub meaning: Meaning,
    pub uses: Uses,
    /// Of a variable, a function or a type.
    pub name: Text,
    pub declared: Declared,
    /// The position of the last instruction that mentions the variable, in the order of reading.
    pub last_mention: u32,
    /// For a variable, whether the entry point lists it.
    pub is_listed: bool,
    pub is_read: bool,
    pub is_written: bool,
    /// For a combined sampler, whether its lookups compare depths.
    pub compares: Option<bool>,
    /// For a label or a function, whether it has been read.
    pub is_done: bool,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(in crate::read) fn shape(&self, ty: Id) -> Result<Shape<'a>> {
        self.module.shape(ty, self.word)
    }

    #[inline]
    pub(in crate::read) fn numeric(&self, ty: Id) -> Result<Numeric> {
        self.module.numeric(ty, self.word)
    }

    #[inline]
    pub(in crate::read) fn innermost(&self, ty: Id) -> Result<Id> {
        self.module.innermost(ty, self.word)
    }

    #[inline]
    pub(in crate::read) fn type_of(&self, id: Id) -> Result<Id> {
        self.module.type_of(id, self.word)
    }

    /// That of the instruction which defines it.
    #[inline]
    pub(in crate::read) fn op_of(&self, id: Id) -> Result<Op> {
        Ok(self.module.definition(id, self.word)?.op)
    }

    #[inline]
    pub(in crate::read) fn numeric_of(&self, id: Id) -> Result<Numeric> {
        self.module
            .definition(id, self.word)?
            .numeric
            .ok_or_else(|| misfit(id, self.word, "is no scalar, vector or matrix"))
    }

    #[inline]
    pub(in crate::read) fn value(&mut self, id: Id) -> Result<Value> {
        if let Meaning::Value(value) = self.state(id)?.meaning { Ok(value) } else { self.other_value(id) }
    }

    #[inline(never)]
    fn other_value(&mut self, id: Id) -> Result<Value> {
        match self.state(id)?.meaning {
            Meaning::Stored => self.mention(id),
            Meaning::Place(place) => self.place_as_value(id, place),
            _ => self.constant(id),
        }
    }

    pub(super) fn values(&mut self, ids: &[Id]) -> Result<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// The value with integers of this signedness, and its other numbers as they are.
    pub(super) fn signed(&mut self, id: Id, is_signed: bool) -> Result<Value> {
        let scalar = self.numeric_of(id)?.scalar.with_sign(is_signed);
        self.converted(id, scalar)
    }

    pub(in crate::read) fn converted(&mut self, id: Id, scalar: Scalar) -> Result<Value> {
        let from = self.numeric_of(id)?;
        if from.scalar == scalar {
            return self.value(id);
        }
        if from.is_scalar()
            && self.op_of(id)? == Op::Constant
            && let Some(bits) = self.module.bits(id, self.word)?
        {
            return Ok(self.literal(bits.convert(from.scalar, scalar), scalar));
        }
        let value = self.value(id)?;
        Ok(self.cast(value, from, scalar))
    }

    #[inline]
    pub(in crate::read) fn cast(&mut self, value: Value, from: Numeric, scalar: Scalar) -> Value {
        if from.scalar == scalar { value } else { self.construct(Numeric { scalar, ..from }, &[value]) }
    }

    pub(in crate::read) fn construct(&mut self, ty: Numeric, parts: &[Value]) -> Value {
        let keyword = self.keyword(ty);
        self.call(keyword, parts)
    }

    /// Narrow and wide numbers need their extension wherever they are named.
    pub(in crate::read) fn keyword(&mut self, ty: Numeric) -> &'static str {
        if !Type::from_numeric(ty).is_plain_numeric() {
            self.require_scalar(ty.scalar);
        }
        Type::from_numeric(ty).keyword().unwrap_or_default()
    }

    #[inline]
    pub(in crate::read) fn call(&mut self, head: impl Piece, arguments: &[Value]) -> Value {
        let head = text!(self, head);
        self.call_text(head, arguments)
    }

    fn call_text(&mut self, head: Text, arguments: &[Value]) -> Value {
        let traits = arguments.iter().fold(Traits::COMPUTED, |traits, argument| traits | argument.traits);
        Value::atom(self.buffer.call(head, arguments.iter().map(|argument| argument.text)), traits)
    }

    pub(super) fn binary(&mut self, left: Value, op: BinaryOp, right: Value) -> Value {
        let precedence = op.precedence();
        // Few readers know how these bind among each other.
        let is_obscure =
            !matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::And | BinaryOp::Or) && !op.is_comparison();
        let floor = if is_obscure { precedence.max(BinaryOp::Multiply.precedence()) } else { precedence };
        let left_floor = if left.precedence == precedence { precedence } else { floor };
        let text = text!(self, left.at(left_floor), " ", op.spelling(), " ", right.at(floor.max(precedence + 1)));
        Value { text, precedence, traits: left.traits | right.traits | Traits::COMPUTED }
    }

    pub(super) fn prefixed(&mut self, op: &str, operand: Value) -> Value {
        Value {
            text: text!(self, op, operand.at(POSTFIX)),
            precedence: PREFIX,
            traits: operand.traits | Traits::COMPUTED,
        }
    }

    /// Some components of a vector, or with one position a scalar as it is.
    pub(super) fn swizzle(&mut self, value: Value, size: u8, positions: &[u32]) -> Result<Value> {
        if positions.iter().copied().eq(0..size.into()) {
            return Ok(value);
        }
        if positions.len() > LETTERS.len() || positions.iter().any(|&position| position >= size.into()) {
            return self.refuse("the vector has no such component");
        }
        let is_number = self.buffer.get(value.text).first().is_some_and(u8::is_ascii_digit);
        let mut text = text!(self, value.at(if is_number { u8::MAX } else { POSTFIX }), ".");
        for &position in positions {
            text = text!(self, text, &[LETTERS[position as usize]][..]);
        }
        Ok(Value::atom(text, value.traits))
    }

    /// Gives the instruction's result its meaning.
    pub(super) fn define(&mut self, instruction: &Instruction, value: Value) -> Result<()> {
        let id = instruction.operand(1)?;
        let (uses, traits) = (self.state(id)?.uses, value.traits);
        let is_repeatable = !traits.contains(Traits::COMPUTED) && value.text.len() <= LONGEST_REPEATED;
        let would_change = traits.contains(Traits::READS) && uses.leaves_epoch
            || traits.contains(Traits::CONVERGENT) && uses.feeds_phi
            || uses.leaves_block && (traits.contains(Traits::LOCAL) || !is_repeatable);
        let moves = !would_change && (is_repeatable || uses.count == 1 && value.text.len() <= LONGEST_MOVED);
        if uses.count == 0 || self.body.is_outside() || moves && !self.module.has(id, Decoration::NoContraction) {
            self.state(id)?.meaning = Meaning::Value(value);
            return Ok(());
        }
        self.store_result(id, value)
    }

    /// The same for an instruction with an effect, which must run here and once.
    pub(super) fn define_here(&mut self, instruction: &Instruction, value: Value) -> Result<()> {
        let id = instruction.operand(1)?;
        if self.state(id)?.uses.count == 0 {
            self.emit(Statement::Expression(value.text));
            return Ok(());
        }
        self.store_result(id, value)
    }

    pub(super) fn store_result(&mut self, id: Id, value: Value) -> Result<()> {
        self.name_local(id)?;
        self.state(id)?.meaning = Meaning::Stored;
        let ty = self.type_of(id)?;
        match self.has_specialized_length(ty)? {
            true => self.mention(id).and_then(|variable| self.copy_parts(variable, value, ty)),
            false => self.assign_local(id, value.text),
        }
    }

    /// The value, in a form that costs nothing to write twice.
    pub(super) fn repeatable(&mut self, id: Id) -> Result<Value> {
        self.stored_if(id, Traits::COMPUTED)
    }

    /// The value, from a variable if its expression has any of these traits.
    pub(super) fn stored_if(&mut self, id: Id, traits: Traits) -> Result<Value> {
        let value = self.value(id)?;
        let is_constant = self.module.is_global(id, self.word)?;
        if !value.traits.intersects(traits) || is_constant || self.body.is_outside() {
            return Ok(value);
        }
        self.store_result(id, value)?;
        self.value(id)
    }

    /// A new variable that no id stands for, declared at the start of the function.
    pub(super) fn temporary(&mut self, ty: impl Piece, hint: &str) -> Value {
        let name = self.unique_name(hint);
        let declaration = text!(self, ty, " ", name);
        self.body.temporaries.push(declaration);
        Value::atom(name, Traits::LOCAL)
    }

    pub(super) fn assign(&mut self, target: Value, value: Value) {
        let assignment = text!(self, target.text, " = ", value.text);
        self.emit(Statement::Expression(assignment));
    }
}
