//! Instructions that are built-in functions, found by the SPIR-V column of `builtins/functions.txt`, read backwards.

use super::statements::Statement;
use super::values::{Traits, Value};
use crate::lang::{Builtin, Numeric, Overload, Scalar, Type};
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::text;
use crate::read::{Reader, Result};
use spirv::{GlslStd450Op, Op};

/// A function, and whether its first parameter has a sign, if the opcode says so.
type Function = (Builtin, Option<bool>);

include!(concat!(env!("OUT_DIR"), "/spirv_functions.rs"));

impl Reader<'_> {
    pub(super) fn tabled_value(&mut self, instruction: &Instruction) -> Result<Value> {
        let Some(function) = core_function(instruction.op) else { return self.unsupported(instruction) };
        let mut value = self.call_builtin(function, instruction.from(2), instruction.operand(0)?)?;
        if (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(instruction.op as u32)) {
            value.traits |= Traits::CONVERGENT;
        }
        Ok(value)
    }

    pub(super) fn tabled_statement(&mut self, instruction: &Instruction) -> Result<Value> {
        let Some((builtin, _)) = core_function(instruction.op) else { return self.unsupported(instruction) };
        let arguments = instruction.operands.iter().map(|&operand| self.signed(operand, true));
        let arguments = arguments.collect::<Result<Vec<Value>>>()?;
        Ok(self.call(builtin.spelling(), &arguments))
    }

    pub(super) fn unsupported<T>(&self, instruction: &Instruction) -> Result<T> {
        self.refuse(format!("`Op{:?}` is not supported here", instruction.op))
    }

    /// Calls the overload that takes the operands but for their signs.
    fn call_builtin(&mut self, (builtin, is_signed): Function, operands: &[Id], result: Id) -> Result<Value> {
        let mut types = [Type::VOID; Overload::MAX_PARAMETERS];
        for (ty, &operand) in types.iter_mut().zip(operands) {
            *ty = Type::from_numeric(self.numeric_of(operand)?);
        }
        let with_sign =
            |ty: Type, is_signed| ty.scalar().map_or(ty, |scalar| ty.with_scalar(scalar.with_sign(is_signed)));
        let first = is_signed.map_or(types[0], |is_signed| with_sign(types[0], is_signed));
        let takes = |overload: &&Overload| {
            overload.first == first
                && overload.parameters().len() == operands.len()
                && overload
                    .parameters()
                    .iter()
                    .zip(types)
                    .all(|(&ty, given)| with_sign(ty, true) == with_sign(given, true))
        };
        let Some(overload) = builtin.overloads().map(|id| id.get()).find(takes) else {
            // The checker knows more conversions, and has the words for what none mends.
            return self.values(operands).map(|arguments| self.call(builtin.spelling(), &arguments));
        };
        let mut arguments = [Value::default(); Overload::MAX_PARAMETERS];
        for ((argument, &operand), ty) in arguments.iter_mut().zip(operands).zip(overload.parameters()) {
            *argument = self.converted(operand, ty.scalar().unwrap_or(Scalar::Float))?;
        }
        let call = self.call(builtin.spelling(), &arguments[..operands.len()]);
        let wanted = self.numeric(result)?;
        Ok(self.cast(call, overload.result.as_numeric().unwrap_or(wanted), wanted.scalar))
    }

    pub(super) fn extended(&mut self, instruction: &Instruction) -> Result<()> {
        let set = self.module.instruction(instruction.operand(2)?, self.word)?;
        if set.from(1).starts_with(&[*b"GLSL", *b".std", *b".450", [0; 4]].map(u32::from_le_bytes)) {
            return self.standard(instruction, instruction.choice(3, GlslStd450Op::from_u32)?);
        }
        self.spend_many(set.operands.len() / 16)?;
        match set.string(1).as_str() {
            "NonSemantic.DebugPrintf" => self.debug_printf(instruction),
            name if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => Ok(()),
            name => self.refuse(format!("the instruction set {name:?} is not supported")),
        }
    }

    fn standard(&mut self, instruction: &Instruction, op: GlslStd450Op) -> Result<()> {
        use GlslStd450Op::*;
        let (ty, operands) = (instruction.operand(0)?, instruction.from(4));
        let value = match op {
            Modf | Frexp | ModfStruct | FrexpStruct => return self.split_float(instruction, op),
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                let mut arguments = vec![self.place(instruction.operand(4)?)?.path];
                for &operand in instruction.from(5) {
                    arguments.push(self.signed(operand, true)?);
                }
                let name = standard_function(op).map_or("", |(builtin, _)| builtin.spelling());
                self.call(name, &arguments)
            }
            NMin | NMax => self.number_bound(op == NMin, instruction.operand(4)?, instruction.operand(5)?)?,
            NClamp => {
                let [value, low, high] = instruction.take(4)?;
                let raised = self.number_bound(false, value, low)?;
                self.value(high).map(|high| self.call("min", &[raised, high]))?
            }
            _ => match standard_function(op) {
                Some(function) => self.call_builtin(function, operands, ty)?,
                None => return self.refuse(format!("the extended instruction `{op:?}` is not supported")),
            },
        };
        self.define(instruction, value)
    }

    /// `min` or `max`, but with the other operand in place of a NaN.
    fn number_bound(&mut self, is_min: bool, first: Id, second: Id) -> Result<Value> {
        let operands = [self.repeatable(first)?, self.repeatable(second)?];
        let mut bound = self.call(if is_min { "min" } else { "max" }, &operands);
        for (id, own, other) in [(first, operands[0], operands[1]), (second, operands[1], operands[0])] {
            if !self.module.is_global(id, self.word)? {
                let is_nan = self.call("isnan", &[own]);
                bound = self.call("mix", &[bound, other, is_nan]);
            }
        }
        Ok(bound)
    }

    /// `modf` and `frexp`, whose second result goes through a pointer or into a structure.
    fn split_float(&mut self, instruction: &Instruction, op: GlslStd450Op) -> Result<()> {
        use GlslStd450Op::*;
        let [ty, _, _, _, operand] = instruction.take(0)?;
        let (name, value) = (if matches!(op, Modf | ModfStruct) { "modf" } else { "frexp" }, self.value(operand)?);
        let pointer = instruction.from(5).first().map(|&pointer| self.place(pointer)).transpose()?;
        let wanted = pointer.map_or_else(|| self.member_type(ty, 1), |place| self.numeric(place.ty))?;
        let given = Numeric { scalar: if name == "modf" { wanted.scalar } else { Scalar::Int }, ..wanted };
        let keyword = self.keyword(given);
        let second = self.temporary(keyword, if name == "modf" { "whole" } else { "exponent" });
        let (call, second) = (self.call(name, &[value, second]), self.cast(second, given, wanted.scalar));
        if let Some(place) = pointer {
            return self.define_here(instruction, call).and_then(|()| self.store(place, second));
        }
        let [first_member, second_member] = self.result_in_parts(instruction)?;
        self.assign(first_member, call);
        self.assign(second_member, second);
        Ok(())
    }

    fn debug_printf(&mut self, instruction: &Instruction) -> Result<()> {
        self.require("GL_EXT_debug_printf");
        let mut quoted = String::from('"');
        for byte in self.module.instruction(instruction.operand(4)?, self.word)?.bytes(1) {
            match byte {
                b'"' | b'\\' => quoted.extend(['\\', byte.into()]),
                b' '..=b'~' => quoted.push(byte.into()),
                _ => quoted += &format!("\\{byte:03o}"),
            }
        }
        let mut arguments = vec![Value::atom(text!(self, quoted.as_str(), "\""), Traits::empty())];
        arguments.extend(self.values(instruction.from(5))?);
        let call = self.call("debugPrintfEXT", &arguments);
        self.emit(Statement::Expression(call.text));
        Ok(())
    }
}
