//! The types and the constants.

use super::{Constant, Dimension, Element, Lister, Member, NamedType, TypeUse, Value};
use crate::lang::{Numeric, Scalar, Type};
use crate::read::Result;
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use hashbrown::HashSet;
use spirv::{Decoration, Op, StorageClass};

impl Lister<'_> {
    pub(super) fn types(&mut self) -> Result<Vec<NamedType>> {
        let (mut structures, mut pointees, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for instruction in self.module.globals() {
            if !matches!(instruction.op, Op::TypeStruct | Op::TypePointer | Op::TypeArray | Op::TypeRuntimeArray) {
                continue;
            }
            let (id, word) = (instruction.operand(0)?, instruction.word);
            if instruction.op == Op::TypeStruct {
                structures.push(self.named_type(id, word)?);
            } else if let Some(target) = self.referent(id, word)?
                && !matches!(self.module.shape(target, word)?, Shape::Struct(_))
                && seen.insert(target)
            {
                pointees.push(self.named_type(target, word)?);
            }
        }
        structures.append(&mut pointees);
        Ok(structures)
    }

    /// What a buffer reference points to, or the reference that an array is made of.
    fn referent(&self, ty: Id, word: u32) -> Result<Option<Id>> {
        let pointee = |shape| match shape {
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } => Some(pointee),
            _ => None,
        };
        Ok(match self.module.shape(ty, word)? {
            Shape::Array { element, .. } => pointee(self.module.shape(element, word)?).map(|_| element),
            shape => pointee(shape),
        })
    }

    fn named_type(&mut self, id: Id, word: u32) -> Result<NamedType> {
        let (mut members, mut alias) = (Vec::new(), None);
        match self.module.shape(id, word)? {
            Shape::Struct(types) => {
                for (position, &ty) in types.iter().enumerate() {
                    members.push(self.member(id, position, ty, word)?);
                }
            }
            Shape::Array { element: part, .. } | Shape::Pointer { pointee: part, .. } => {
                alias = Some(TypeUse { element: Element::Id(part), ..self.type_use(id, word)? });
            }
            _ => {}
        }
        let name = match self.type_use(id, word)?.element {
            Element::Keyword(keyword) => keyword,
            Element::Id(structure) => self.name_or_id(structure, word)?,
        };
        Ok(NamedType { id, name, members, alias })
    }

    fn member(&mut self, structure: Id, position: usize, ty: Id, word: u32) -> Result<Member> {
        let (module, subject) = (self.module, Subject::member(structure, position));
        Ok(Member {
            name: self.name(subject, word)?.unwrap_or_else(|| format!("_m{position}")),
            ty: self.type_use(ty, word)?,
            location: module.decoration(subject, Decoration::Location),
            offset: module.decoration(subject, Decoration::Offset),
            matrix_stride: module.decoration(subject, Decoration::MatrixStride),
            is_row_major: module.has(subject, Decoration::RowMajor),
        })
    }

    pub(super) fn type_use(&mut self, ty: Id, word: u32) -> Result<TypeUse> {
        let (innermost, mut rest, mut dimensions) = (self.module.innermost(ty, word)?, ty, Vec::new());
        while let Shape::Array { element, length } = self.module.shape(rest, word)? {
            self.spend(size_of::<Dimension>(), word)?;
            dimensions.push(match length {
                None => Dimension::Runtime,
                Some(length) if self.module.instruction(length, word)?.op == Op::Constant => {
                    Dimension::Fixed(self.module.constant(length, word)?)
                }
                Some(length) => Dimension::Specialized(length),
            });
            rest = element;
        }
        let element = match (self.referent(ty, word)?, self.module.shape(innermost, word)?) {
            (Some(target), _) => Element::Id(target),
            (_, Shape::Numeric(numeric)) => Element::Keyword(keyword(numeric).to_owned()),
            (_, Shape::Opaque(keyword)) => Element::Keyword(keyword.to_owned()),
            (_, Shape::Image(image)) => Element::Keyword(image.keyword(image.class(), false).concat()),
            (_, Shape::SampledImage(image)) => Element::Keyword(image.keyword("sampler", image.is_depth).concat()),
            _ => Element::Id(innermost),
        };
        let is_reference = dimensions.is_empty() && self.referent(ty, word)?.is_some();
        Ok(TypeUse { element, dimensions, stride: self.module.decoration(ty, Decoration::ArrayStride), is_reference })
    }

    pub(super) fn constants(&mut self) -> Result<Vec<Constant>> {
        let mut constants = Vec::new();
        for instruction in &self.module.specializations {
            let ([ty, id], word) = (instruction.take(0)?, instruction.word);
            let Some(constant_id) = self.module.decoration(id, Decoration::SpecId) else { continue };
            let (numeric, bits) = (self.module.numeric(ty, word)?, self.module.bits(id, word)?.unwrap_or_default());
            let default = match numeric.scalar {
                Scalar::Bool => Value::Bool(bits.bool()),
                scalar if scalar.is_float() => Value::Float(bits.real(scalar)),
                scalar => Value::Integer(bits.integer(scalar)),
            };
            let name = self.name(id, word)?.unwrap_or_default();
            constants.push(Constant { name, constant_id, id, ty: keyword(numeric), default, scalar: numeric.scalar });
        }
        Ok(constants)
    }
}

fn keyword(numeric: Numeric) -> &'static str {
    Type::from_numeric(numeric).keyword().unwrap_or_default()
}
