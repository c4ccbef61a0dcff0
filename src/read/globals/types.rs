//! The names of types. A structure is declared when it is first named.

use super::blocks::Line;
use crate::lang::Scalar;
use crate::read::binary::shapes::{Image, Shape};
use crate::read::binary::words::Id;
use crate::read::code::values::Value;
use crate::read::text::{Buffer, Piece, Text, pieces, put, text};
use crate::read::{Reader, Result};
use spirv::{Op, StorageClass};
use std::borrow::Cow;

/// `float name[2]`
#[derive(Clone, Copy)]
pub struct Declaration {
    pub element: Text,
    pub name: Text,
    pub dimensions: Text,
}

impl Piece for Declaration {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        pieces!(self.element, " ", self.name, (!self.dimensions.is_empty()).then_some(self.dimensions)).write(to, from);
    }
}

impl Reader<'_> {
    /// As a constructor has it, such as `float[2]`.
    #[inline]
    pub(in crate::read) fn type_name(&mut self, ty: Id) -> Result<Text> {
        self.shape(ty)?;
        let known = self.state(ty)?.name;
        if known.is_empty() { self.name_type(ty) } else { Ok(known) }
    }

    fn name_type(&mut self, ty: Id) -> Result<Text> {
        let name = match self.shape(ty)? {
            Shape::Void => text!(self, "void"),
            Shape::Numeric(numeric) => text!(self, self.keyword(numeric)),
            Shape::Opaque(keyword) => text!(self, keyword),
            Shape::Image(image) => self.texture_keyword(image.class(), image, false),
            Shape::SampledImage(image) => self.texture_keyword("sampler", image, image.is_depth),
            Shape::Array { .. } => text!(self, self.type_name(self.innermost(ty)?)?, self.dimensions(ty)?),
            Shape::Struct(members) => self.nested(|this| this.declare_struct(ty, members))?,
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee } => self.reference_name(pointee)?,
            Shape::CooperativeMatrix([component, parameters @ ..]) => {
                self.nested(|this| this.cooperative_name(component, parameters))?
            }
            Shape::Pointer { .. } | Shape::Function => return self.lack("a pointer as a value"),
        };
        self.state(ty)?.name = name;
        Ok(name)
    }

    /// Whether some part of the type, below all its arrays and structures, is of this kind.
    pub(super) fn holds(&mut self, ty: Id, is_wanted: fn(Shape) -> bool) -> Result<bool> {
        match self.shape(self.innermost(ty)?)? {
            Shape::Struct(members) => members
                .iter()
                .try_fold(false, |holds, &member| Ok(holds || self.nested(|this| this.holds(member, is_wanted))?)),
            shape => Ok(is_wanted(shape)),
        }
    }

    fn cooperative_name(&mut self, component: Id, parameters: [Id; 4]) -> Result<Text> {
        let mut name = text!(self, "coopmat<", self.type_name(component)?);
        for parameter in parameters {
            name = text!(self, name, ", ", self.value(parameter)?.text);
        }
        Ok(text!(self, name, ">"))
    }

    /// `[2][3]`, or nothing.
    pub(super) fn dimensions(&mut self, mut ty: Id) -> Result<Text> {
        let mut dimensions = Text::default();
        while let Shape::Array { element, length } = self.shape(ty)? {
            self.spend()?;
            let length = length.map_or(Ok(Text::default()), |length| self.nested(|this| this.array_size(length)))?;
            (dimensions, ty) = (text!(self, dimensions, "[", length, "]"), element);
        }
        Ok(dimensions)
    }

    fn array_size(&mut self, length: Id) -> Result<Text> {
        match self.op_of(length)? {
            Op::Constant => Ok(text!(self, self.module.constant(length, self.word)?)),
            _ => self.value(length).map(|value| value.text),
        }
    }

    pub(in crate::read) fn declaration(&mut self, ty: Id, name: Text) -> Result<Declaration> {
        let element = self.type_name(self.innermost(ty)?)?;
        Ok(Declaration { element, name, dimensions: self.type_name(ty)?.after(element.len()) })
    }

    pub(super) fn member_declaration(&mut self, structure: Id, position: usize, ty: Id) -> Result<Declaration> {
        self.member_name(structure, position).and_then(|name| self.declaration(ty, name))
    }

    /// The same for a variable or a parameter. SPIR-V need not say that a sampler is for shadows, but its lookups do.
    pub(in crate::read) fn variable_declaration(&mut self, id: Id, ty: Id) -> Result<Declaration> {
        let state = *self.state(id)?;
        match (self.shape(self.innermost(ty)?)?, state.compares) {
            (Shape::SampledImage(image), Some(compares)) => {
                let (element, dimensions) = (self.texture_keyword("sampler", image, compares), self.dimensions(ty)?);
                Ok(Declaration { element, name: state.name, dimensions })
            }
            _ => self.declaration(ty, state.name),
        }
    }

    pub(in crate::read) fn texture_keyword(&mut self, class: &str, image: Image, is_shadow: bool) -> Text {
        image.keyword(class, is_shadow).into_iter().fold(Text::default(), |keyword, piece| text!(self, keyword, piece))
    }

    /// SPIR-V has a copy of a structure for each layout. In GLSL they are one again, so that stages agree on its name.
    fn declare_struct(&mut self, ty: Id, members: &[Id]) -> Result<Text> {
        // What the members need is declared before.
        members.iter().try_for_each(|&member| self.type_name(member).map(drop))?;
        let (wanted, lines) = (self.wanted_global(ty), self.struct_lines(ty, members)?);
        let body = text!(self, " {\n", &lines, "};\n");
        let definition = [self.buffer.get(wanted), self.buffer.get(body)].concat();
        if let Some(&known) = self.structures.get(&definition) {
            return Ok(known);
        }
        let name = self.fresh_global(ty, None);
        self.structures.insert(definition, name);
        self.declarations.mark(self.module.instruction(ty, self.word)?.word);
        put!(self.declarations, "struct ", name, body);
        Ok(name)
    }

    fn struct_lines(&mut self, ty: Id, members: &[Id]) -> Result<Vec<Line>> {
        let (padding, mut lines) = (self.padding_of(ty)?, Vec::with_capacity(members.len()));
        for position in 0..=members.len() {
            for piece in 0..padding.before(position) / 4 {
                self.spend()?;
                let (element, name) = (text!(self, "uint"), text!(self, "_padding", position as u32, "x", piece));
                lines.push(Line::plain(Declaration { element, name, dimensions: Text::default() }));
            }
            if let Some(&member) = members.get(position) {
                self.spend()?;
                lines.push(Line::plain(self.member_declaration(ty, position, member)?));
            }
        }
        Ok(lines)
    }

    /// The arguments of a structure's constructor, with zeros for its gaps.
    pub(in crate::read) fn with_padding<'v>(&mut self, ty: Id, members: &'v [Value]) -> Result<Cow<'v, [Value]>> {
        let padding = self.padding_of(ty)?;
        if padding.is_none() {
            return Ok(members.into());
        }
        let zero = self.literal(0.into(), Scalar::Uint);
        let with_gap = |position| {
            std::iter::repeat_n(zero, padding.before(position) as usize / 4).chain(members.get(position).copied())
        };
        Ok((0..=members.len()).flat_map(with_gap).collect())
    }
}
