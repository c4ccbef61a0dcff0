//! What a SPIR-V module declares, under its own ids and names, as SPIRV-Cross's reflection has it.
//!
//! No function is read, so this also serves a module that GLSL cannot express. For what a pipeline layout needs, read
//! the module with [`Compiler::read_spirv`](crate::Compiler::read_spirv), and ask for its Vulkan layout.

mod extents;
mod resources;
mod types;

use super::binary::index::Module;
use super::binary::notes::Subject;
use super::binary::words::{self, Id};
use super::{EntryPoint, Reading, Result, Unreadable};
use crate::lang::{Bits, Limits, Scalar, Version};
use extents::Extents;

/// The entry points, types, resources and constants of a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declarations {
    /// All of them, each with the size of its work group, if its stage has one.
    pub entry_points: Vec<(EntryPoint, Option<[GroupSize; 3]>)>,
    /// The version of GLSL or ESSL that it says it was compiled from.
    pub source_version: Option<Version>,
    /// Every structure, and then each other type that a buffer reference points to.
    pub types: Vec<NamedType>,
    /// Those that the chosen entry point may use, without the built-ins.
    pub resources: Vec<Resource>,
    /// The specialization constants.
    pub constants: Vec<Constant>,
}

/// One axis of a work group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupSize {
    /// This many invocations.
    Fixed(u32),
    /// As many as the specialization constant with this `constant_id` says.
    Specialized(u32),
}

/// A type that others mention by its id.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedType {
    /// Its id.
    pub id: u32,
    /// Its name in the module, or else its keyword, or else `_` and its id.
    pub name: String,
    /// Those of a structure.
    pub members: Vec<Member>,
    /// What it is, if it is an array or a buffer reference.
    pub alias: Option<TypeUse>,
}

/// The type of a member or a resource.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TypeUse {
    /// The type without its array dimensions. For a buffer reference, what it points to.
    pub element: Element,
    /// Outermost first.
    pub dimensions: Vec<Dimension>,
    /// The bytes from one element of the array, or one target of the reference, to the next.
    pub stride: Option<u32>,
    /// Whether it is a buffer reference.
    pub is_reference: bool,
}

/// A type that is no array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Element {
    /// As Vulkan GLSL spells it.
    Keyword(String),
    /// A type's id.
    Id(u32),
}

/// One dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// This many elements.
    Fixed(u32),
    /// The id of a constant that depends on specialization.
    Specialized(u32),
    /// What is bound gives the length.
    Runtime,
}

/// A member of a structure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name in the module, or else `_m` and its position.
    pub name: String,
    /// Its type.
    pub ty: TypeUse,
    /// In a block of inputs or outputs.
    pub location: Option<u32>,
    /// In bytes.
    pub offset: Option<u32>,
    /// In bytes.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored by rows.
    pub is_row_major: bool,
}

/// What a [`Resource`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An input attachment.
    SubpassInput,
    /// An input of the stage.
    Input,
    /// An output of the stage.
    Output,
    /// A texture with its sampler.
    CombinedSampler,
    /// A texture without a sampler.
    Texture,
    /// A sampler without a texture.
    Sampler,
    /// A storage image.
    Image,
    /// A `buffer` block.
    StorageBuffer,
    /// A `uniform` block.
    UniformBuffer,
    /// The block of push constants.
    PushConstants,
    /// An atomic counter of OpenGL.
    AtomicCounter,
    /// A scene for rays.
    AccelerationStructure,
}

/// A variable that the API binds or feeds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// What it is.
    pub kind: Kind,
    /// The variable's name, or the block's where the source language's API goes by that. It is made of ids if the module
    /// has none.
    pub name: String,
    /// Its type.
    pub ty: TypeUse,
    /// Those of `writeonly`, `readonly`, `restrict`, `coherent` and `volatile` that a buffer or an image has.
    pub memory: Vec<&'static str>,
    /// The bytes of a buffer up to the end of its last member, with the constants' defaults and no run-time elements.
    pub size: Option<u32>,
    /// Of an input or an output.
    pub location: Option<u32>,
    /// Of an output for dual-source blending.
    pub index: Option<u32>,
    /// Of a descriptor.
    pub set: Option<u32>,
    /// Of a descriptor.
    pub binding: Option<u32>,
    /// Of a subpass input.
    pub input_attachment_index: Option<u32>,
    /// Of a counter or a captured output.
    pub offset: Option<u32>,
    /// Of a storage image, as a `layout` spells it.
    pub format: Option<String>,
}

/// A specialization constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constant {
    /// Its name in the module, which may be empty.
    pub name: String,
    /// The number by which the API sets it.
    pub constant_id: u32,
    /// Its id.
    pub id: u32,
    /// The keyword of its type.
    pub ty: &'static str,
    /// Its value unless it is set.
    pub default: Value,
    scalar: Scalar,
}

/// The value of a [`Constant`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Integer(i128),
    /// A float of any width.
    Float(f64),
}

impl Constant {
    /// Whether its type has this value, as [`Reading::constants`] would give it. A float may round it.
    pub fn can_be(&self, value: f64) -> bool {
        let kept = Bits(value.to_bits()).convert(Scalar::Double, self.scalar).convert(self.scalar, Scalar::Double);
        let kept = f64::from_bits(kept.0);
        if self.scalar.is_float() { kept.is_finite() } else { kept == value }
    }
}

impl Declarations {
    /// Those of a module in either byte order, with the resources of one of its
    /// [entry points](crate::spirv_entry_points).
    ///
    /// # Errors
    ///
    /// If the bytes are no module, or lack that entry point.
    pub fn of(module: &[u8], entry_point: &EntryPoint) -> std::result::Result<Declarations, Unreadable> {
        declarations(module, entry_point).map_err(|refusal| *refusal)
    }
}

fn declarations(bytes: &[u8], entry_point: &EntryPoint) -> Result<Declarations> {
    let limits = Limits::default();
    let words = words::of_bytes(bytes, &limits, Vec::new())?;
    let module = Module::index(&words, &limits, Default::default())?;
    let entry = module.choose_entry(&Reading::of(entry_point))?;
    let mut lister = Lister { module: &module, extents: Extents::of(&module)?, room: limits.source_bytes as usize };
    Ok(Declarations {
        entry_points: lister.entry_points()?,
        source_version: lister.source_version(),
        types: lister.types()?,
        resources: lister.resources(entry, words[1])?,
        constants: lister.constants()?,
    })
}

struct Lister<'a> {
    module: &'a Module<'a>,
    extents: Extents,
    /// The bytes of names and dimensions that may still be listed, since many things can share one of either.
    room: usize,
}

impl Lister<'_> {
    fn spend(&mut self, bytes: usize, word: u32) -> Result<()> {
        match self.room.checked_sub(bytes) {
            Some(room) => self.room = room,
            None => return super::refuse(word, "the module's declarations are too long (limit `source_bytes`)"),
        }
        Ok(())
    }

    /// `None` if it has none, or an empty one.
    fn name(&mut self, subject: impl Into<Subject>, word: u32) -> Result<Option<String>> {
        let bytes: Vec<u8> = words::string_bytes(self.module.name(subject).unwrap_or_default()).collect();
        self.spend(bytes.len(), word)?;
        Ok((!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn name_or_id(&mut self, id: Id, word: u32) -> Result<String> {
        Ok(self.name(id, word)?.unwrap_or_else(|| format!("_{id}")))
    }
}
