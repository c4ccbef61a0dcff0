//! The types of a module. Each may hold only earlier ones, or a pointer, so none holds itself.

use super::index::{Definition, Module, misfit};
use super::notes::Note;
use super::words::{Id, Instruction};
use crate::lang::{Bits, Format, Limits, Numeric, Scalar};
use crate::read::{Result, refuse};
use spirv::{Dim, ImageFormat, Op, StorageClass};

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Void,
    Numeric(Numeric),
    Image(Image),
    SampledImage(Image),
    /// A handle with one keyword.
    Opaque(&'static str),
    /// The length is a constant's id.
    Array {
        element: Id,
        length: Option<Id>,
    },
    Struct(&'a [Id]),
    Pointer {
        class: StorageClass,
        pointee: Id,
    },
    /// The ids of the component's type, the scope, the rows, the columns and the use.
    CooperativeMatrix([Id; 5]),
    Function,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub texel: Scalar,
    pub dim: Dim,
    pub is_depth: bool,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
    pub format: ImageFormat,
}

impl Image {
    /// What its keyword starts with, without a sampler.
    pub fn class(self) -> &'static str {
        if self.is_storage { "image" } else { "texture" }
    }

    /// The pieces of its keyword.
    pub fn keyword(self, class: &str, is_shadow: bool) -> [&str; 6] {
        let prefix = match self.texel {
            Scalar::Int64 => "i64",
            Scalar::Uint64 => "u64",
            scalar if scalar.is_float() => "",
            scalar if scalar.is_signed() => "i",
            _ => "u",
        };
        let (class, dim) = match self.dim {
            Dim::Dim1D => (class, "1D"),
            Dim::Dim3D => (class, "3D"),
            Dim::DimCube => (class, "Cube"),
            Dim::DimRect => (class, "2DRect"),
            Dim::DimBuffer => (class, "Buffer"),
            Dim::DimSubpassData => ("subpassInput", ""),
            _ => (class, "2D"),
        };
        let word = |is_there, word| if is_there { word } else { "" };
        [
            prefix,
            class,
            dim,
            word(self.is_multisampled, "MS"),
            word(self.is_arrayed, "Array"),
            word(is_shadow, "Shadow"),
        ]
    }

    /// As a `layout` spells it. SPIR-V has the same names, without underscores.
    pub fn format_name(self) -> Option<String> {
        let name = format!("{:?}", Some(self.format).filter(|&format| format != ImageFormat::Unknown)?).to_lowercase();
        let known =
            Format::ALL.iter().map(|format| format.spelling()).find(|spelling| spelling.replace('_', "") == name);
        Some(known.map_or(name, str::to_owned))
    }
}

impl<'a> Module<'a> {
    /// The definition with the type that its instruction declares, if any.
    #[inline(never)]
    pub(super) fn with_type(
        &mut self,
        mut definition: Definition<'a>,
        instruction: &Instruction<'a>,
        limits: &Limits,
    ) -> Result<Definition<'a>> {
        definition.shape = self.read_shape(instruction)?;
        let parts = match definition.shape {
            Some(Shape::Struct(members)) => {
                definition.note = self.notes.len() as u32;
                self.notes.resize(self.notes.len() + 1 + members.len(), Note::BLANK);
                members
            }
            Some(Shape::Array { element, length }) => {
                let inner = self.find(element).map(|slot| &self.definitions[slot]).filter(|it| it.shape.is_some());
                definition.ty = inner.map_or(element, |inner| inner.ty);
                if let Some(length) = length {
                    definition.has_specialized_length = self.definition(length, instruction.word)?.op != Op::Constant;
                }
                &instruction.operands[1..2]
            }
            _ => return Ok(definition),
        };
        for &part in parts {
            match self.find(part).map(|slot| &self.definitions[slot]) {
                Some(part) => {
                    definition.depth = definition.depth.max(part.depth);
                    definition.has_specialized_length |= part.has_specialized_length;
                }
                None => self.forward_parts.push((part, instruction.word)),
            }
        }
        definition.depth += 1;
        if definition.depth > limits.type_depth {
            let problem = format!("the type is nested more than {} deep (limit `type_depth`)", limits.type_depth);
            return refuse(instruction.word, problem);
        }
        Ok(definition)
    }

    pub(super) fn check_forward_parts(&self) -> Result<()> {
        self.forward_parts.iter().try_for_each(|&(part, word)| match self.shape(part, word)? {
            Shape::Pointer { .. } => Ok(()),
            _ => Err(misfit(part, word, "is used before it is defined")),
        })
    }

    fn read_shape(&self, instruction: &Instruction<'a>) -> Result<Option<Shape<'a>>> {
        let word = instruction.word;
        let scalar = |scalar| Shape::Numeric(Numeric { scalar, columns: 1, rows: 1 });
        Ok(Some(match instruction.op {
            Op::TypeVoid => Shape::Void,
            Op::TypeBool => scalar(Scalar::Bool),
            Op::TypeInt | Op::TypeFloat => scalar(number(instruction)?),
            Op::TypeVector | Op::TypeMatrix => Shape::Numeric(self.vector_or_matrix(instruction)?),
            Op::TypeImage => Shape::Image(self.image(instruction)?),
            Op::TypeSampledImage => match self.shape(instruction.operand(1)?, word)? {
                Shape::Image(image) => Shape::SampledImage(image),
                _ => return refuse(word, "a sampled image needs an image"),
            },
            Op::TypeSampler => Shape::Opaque("sampler"),
            Op::TypeAccelerationStructureKHR => Shape::Opaque("accelerationStructureEXT"),
            Op::TypeRayQueryKHR => Shape::Opaque("rayQueryEXT"),
            Op::TypeArray => Shape::Array { element: instruction.operand(1)?, length: Some(instruction.operand(2)?) },
            Op::TypeRuntimeArray => Shape::Array { element: instruction.operand(1)?, length: None },
            Op::TypeStruct => Shape::Struct(instruction.from(1)),
            Op::TypePointer => Shape::Pointer {
                class: instruction.choice(1, StorageClass::from_u32)?,
                pointee: instruction.operand(2)?,
            },
            Op::TypeCooperativeMatrixKHR => Shape::CooperativeMatrix(instruction.take(1)?),
            Op::TypeFunction => Shape::Function,
            _ => return Ok(None),
        }))
    }

    fn vector_or_matrix(&self, instruction: &Instruction) -> Result<Numeric> {
        let [part, count] = instruction.take(1)?;
        match (instruction.op, self.numeric(part, instruction.word)?, count) {
            (Op::TypeVector, part, 2..=4) if part.is_scalar() => Ok(Numeric { rows: count as u8, ..part }),
            (Op::TypeMatrix, part, 2..=4) if part.is_vector() && part.scalar.is_float() => {
                Ok(Numeric { columns: count as u8, ..part })
            }
            _ => refuse(instruction.word, "a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors of floats"),
        }
    }

    fn image(&self, instruction: &Instruction) -> Result<Image> {
        let [texel, _, depth, arrayed, multisampled, sampled] = instruction.take(1)?;
        Ok(Image {
            texel: self.numeric(texel, instruction.word)?.scalar,
            dim: instruction.choice(2, Dim::from_u32)?,
            is_depth: depth == 1,
            is_arrayed: arrayed == 1,
            is_multisampled: multisampled == 1,
            is_storage: sampled == 2,
            format: instruction.choice(7, ImageFormat::from_u32)?,
        })
    }

    #[inline]
    pub fn shape(&self, id: Id, word: u32) -> Result<Shape<'a>> {
        self.definition(id, word)?.shape.ok_or_else(|| misfit(id, word, "is no type"))
    }

    #[inline]
    pub fn numeric(&self, id: Id, word: u32) -> Result<Numeric> {
        match self.shape(id, word)? {
            Shape::Numeric(numeric) => Ok(numeric),
            _ => Err(misfit(id, word, "is no scalar, vector or matrix type")),
        }
    }

    /// `ty` without its array dimensions.
    #[inline]
    pub fn innermost(&self, ty: Id, word: u32) -> Result<Id> {
        self.shape(ty, word)?;
        Ok(self.definition(ty, word)?.ty)
    }

    /// The bits of a scalar constant, or the default of a specialization constant.
    #[inline]
    pub fn bits(&self, id: Id, word: u32) -> Result<Option<Bits>> {
        let instruction = self.instruction(id, word)?;
        Ok(match (instruction.op, instruction.from(2)) {
            (Op::Constant | Op::SpecConstant, &[low]) => Some(Bits(low.into())),
            (Op::Constant | Op::SpecConstant, &[low, high]) => Some(Bits(u64::from(high) << 32 | u64::from(low))),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(true.into()),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(false.into()),
            _ => None,
        })
    }

    /// The value of an operand that must be a constant integer.
    pub fn constant(&self, id: Id, word: u32) -> Result<u32> {
        self.bits(id, word)?.map(Bits::uint).ok_or_else(|| misfit(id, word, "must be a constant"))
    }
}

fn number(instruction: &Instruction) -> Result<Scalar> {
    Ok(match (instruction.op, instruction.from(1)) {
        (Op::TypeFloat, [16]) => Scalar::Float16,
        (Op::TypeFloat, [32]) => Scalar::Float,
        (Op::TypeFloat, [64]) => Scalar::Double,
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), sign]) => Scalar::integer(bits / 8, sign != 0),
        _ => return refuse(instruction.word, "GLSL has no number of this width or encoding"),
    })
}
