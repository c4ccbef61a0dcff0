//! Interface blocks, and the blocks that buffer references point to.

use super::layouts::{Member, Packing};
use super::qualifiers::{Layout, OF_MEMORY};
use super::types::Declaration;
use crate::lang::Stage;
use crate::read::binary::notes::{Decorations, Subject};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::text::{Buffer, Piece, Text, pieces, put, text};
use crate::read::{Reader, Result};
use hashbrown::HashMap;
use spirv::{Decoration, StorageClass};

#[derive(Default)]
pub struct References {
    /// By the type that they point to.
    names: HashMap<Id, Text>,
    /// The types whose blocks are yet to be declared.
    pending: Vec<Id>,
}

/// The members of a block in memory.
pub struct Laid {
    pub packing: Packing,
    /// The qualifiers that all members have.
    pub memory: Decorations,
    pub lines: Vec<Line>,
}

/// The declaration of a member, on a line of its own.
#[derive(Clone, Copy)]
pub struct Line {
    pub layout: Layout,
    pub words: Decorations,
    pub declaration: Declaration,
}

impl Line {
    pub(super) fn plain(declaration: Declaration) -> Line {
        Line { layout: Layout::default(), words: Decorations::empty(), declaration }
    }
}

impl Piece for Line {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        pieces!("    ", self.layout, self.words, self.declaration, ";\n").write(to, from);
    }
}

impl Reader<'_> {
    /// Whether a variable of this type and class is declared as a block.
    pub(in crate::read) fn is_block(&self, ty: Id, class: StorageClass) -> Result<bool> {
        use StorageClass::*;
        let Shape::Struct(_) = self.shape(ty)? else { return Ok(false) };
        Ok(match class {
            Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR => true,
            Input | Output => {
                self.module.has(ty, Decoration::Block)
                    || self.module.definition(ty, self.word)?.has_qualified_member && self.has_blocks(class)
            }
            Workgroup => self.module.has(ty, Decoration::Block),
            _ => false,
        })
    }

    fn has_blocks(&self, class: StorageClass) -> bool {
        !matches!((self.stage, class), (Stage::Vertex, StorageClass::Input) | (Stage::Fragment, StorageClass::Output))
    }

    /// Whether a variable of the class `Uniform` is a storage buffer, as before SPIR-V 1.3.
    pub(in crate::read) fn is_buffer(&self, variable: Id) -> Result<bool> {
        let Shape::Pointer { pointee, .. } = self.shape(self.type_of(variable)?)? else { return Ok(false) };
        Ok(self.module.has(self.innermost(pointee)?, Decoration::BufferBlock))
    }

    /// `usual` is tried first.
    pub(super) fn lay_out(&mut self, block: Id, members: &[Member], usual: Packing) -> Result<Laid> {
        let Some((packing, offsets)) = self.find_packing(block, members, usual)? else {
            return self.lack("the offsets and strides of this block");
        };
        if packing == Packing::Scalar || (usual, packing) == (Packing::Std140, Packing::Std430) {
            self.require("GL_EXT_scalar_block_layout");
        }
        let module = self.module;
        let memory = |&(position, _): &Member| module.decorations(Subject::member(block, position)) & OF_MEMORY;
        let first = members.first().map(memory);
        let shared = first.filter(|&first| members.iter().all(|other| memory(other) == first)).unwrap_or_default();
        let mut lines = Vec::with_capacity(members.len());
        for (own @ &(position, member), offset) in members.iter().zip(offsets) {
            self.spend()?;
            let mut layout = Layout::default();
            if let Some(offset) = offset {
                self.add_item(&mut layout, ("offset = ", offset));
            }
            if self.is_row_major(Subject::member(block, position), member)? {
                self.add_item(&mut layout, "row_major");
            }
            let declaration = self.member_declaration(block, position, member)?;
            lines.push(Line { layout, words: memory(own) - shared, declaration });
        }
        if members.is_empty() {
            let (element, name) = (text!(self, "uint"), text!(self, "_padding"));
            lines.push(Line::plain(Declaration { element, name, dimensions: Text::default() }));
        }
        Ok(Laid { packing, memory: shared, lines })
    }

    /// The members of an `in` or `out` block, each with the `shared` qualifiers too.
    pub(super) fn port_members(
        &mut self,
        block: Id,
        members: &[Id],
        class: StorageClass,
        shared: Decorations,
    ) -> Result<Vec<Line>> {
        let mut lines = Vec::with_capacity(members.len());
        for (position, &member) in members.iter().enumerate() {
            self.spend()?;
            let (layout, own) = self.port_qualifiers(Subject::member(block, position));
            let mut words = shared | (own - Decorations::one(Decoration::Patch));
            // SPIR-V asks for `Flat` only on the integers that no structure holds.
            if (self.stage, class) == (Stage::Fragment, StorageClass::Input)
                && self.holds(member, |shape| matches!(shape, Shape::Numeric(it) if it.scalar.is_integer()))?
            {
                words |= Decorations::one(Decoration::Flat);
            }
            lines.push(Line { layout, words, declaration: self.member_declaration(block, position, member)? });
        }
        Ok(lines)
    }

    /// It is announced at once, since its block may hold what holds the reference.
    pub(super) fn reference_name(&mut self, pointee: Id) -> Result<Text> {
        if let Some(&known) = self.references.names.get(&pointee) {
            return Ok(known);
        }
        let is_block = self.module.has(pointee, Decoration::Block);
        let name = self.fresh_global(pointee, (!is_block).then_some("Pointer"));
        self.references.names.insert(pointee, name);
        self.references.pending.push(pointee);
        put!(self.declarations, "layout(buffer_reference) buffer ", name, ";\n");
        Ok(name)
    }

    pub(in crate::read) fn declare_references(&mut self) -> Result<()> {
        while let Some(pointee) = self.references.pending.pop() {
            self.word = self.module.instruction(pointee, self.word)?.word;
            let Laid { packing, memory, lines } = match self.shape(pointee)? {
                Shape::Struct(members) => self.lay_out(pointee, &numbered(members), Packing::Std430)?,
                _ => self.lone_member(pointee)?,
            };
            // glslang also has `NonWritable` on blocks that are written.
            let shared = memory - Decorations::one(Decoration::NonWritable);
            let (name, alignment) = (self.reference_name(pointee)?, self.widest_scalar(pointee)?);
            self.declarations.mark(self.word);
            put!(self.declarations, "layout(buffer_reference, buffer_reference_align = ", alignment, ", ");
            put!(self.declarations, packing.spelling(), ") ", shared, "buffer ", name, " {\n", &lines, "};\n");
        }
        Ok(())
    }

    fn lone_member(&mut self, ty: Id) -> Result<Laid> {
        let Some((packing, _)) = self.find_packing(ty, &[(0, ty)], Packing::Scalar)? else {
            return self.lack("the strides of what this pointer points to");
        };
        self.require("GL_EXT_scalar_block_layout");
        let name = text!(self, "value");
        Ok(Laid { packing, memory: Decorations::empty(), lines: vec![Line::plain(self.declaration(ty, name)?)] })
    }

    /// In bytes. Any address of such a value is a multiple of it.
    fn widest_scalar(&mut self, ty: Id) -> Result<u32> {
        match self.shape(self.innermost(ty)?)? {
            Shape::Numeric(numeric) => Ok(numeric.scalar.bytes()),
            Shape::Struct(members) => members
                .iter()
                .try_fold(1, |widest, &member| Ok(self.nested(|this| this.widest_scalar(member))?.max(widest))),
            _ => Ok(8),
        }
    }
}

pub fn numbered(members: &[Id]) -> Vec<Member> {
    members.iter().copied().enumerate().collect()
}
