//! A module's structures, blocks and array types.

use super::{Cooperative, Qualifiers, Reference, Usage, VariableId};
use crate::arena::{Arena, List, reusable};
use crate::lang::{ArrayId, BuiltinVariable, Name, Names, Numeric, ScalarKind, StructId, TextureClass, Type, TypeKind};
use crate::source::Span;
use hashbrown::HashMap;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    /// [`Name::EMPTY`] if it has none.
    pub name: Name,
    pub kind: StructKind,
    pub fields: List<Field>,
    /// Its name in the definition, or else the keyword.
    pub span: Span,
    summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKind {
    Global,
    /// Defined inside a function, so that its name need not be unique.
    Local,
    /// The members of an interface block; `gl_PerVertex` is one.
    Block,
    /// One of `builtins/structs.txt`, such as `gl_DepthRangeParameters`.
    Builtin,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// For a member of `gl_PerVertex`.
    pub builtin: Option<BuiltinVariable>,
    /// Through any variable of the type.
    pub usage: Usage,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub element: Type,
    pub length: Length,
    summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// The last member of a buffer block, which the bound buffer sizes, or an array of descriptors.
    Runtime,
    /// The value of a specialization constant. Sizes and offsets go by its default.
    Specialized {
        constant: VariableId,
        default: u32,
    },
    /// Not known yet. In a sound module, only the per-vertex arrays of a stage that lacks its layout are left so.
    Implicit,
}

bitflags::bitflags! {
    /// What a type is or holds, at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u32 {
        const ARRAY = 1;
        const STRUCT = 1 << 1;
        const MATRIX = 1 << 2;
        const BOOL = 1 << 3;
        const INTEGER = 1 << 4;
        /// Also a texture or a `sampler` by itself, or an acceleration structure.
        const SAMPLER = 1 << 5;
        const IMAGE = 1 << 6;
        const PIXEL_LOCAL = 1 << 7;
        const ATOMIC_COUNTER = 1 << 8;
        const BLOCK = 1 << 9;
        /// An array without a fixed length.
        const UNSIZED = 1 << 10;
        const YUV_STANDARD = 1 << 11;
        /// A number of 64 bits.
        const WIDE = 1 << 12;
        const FLOAT16 = 1 << 13;
        const INT16 = 1 << 14;
        const INT8 = 1 << 15;
        const REFERENCE = 1 << 16;
        const COOPERATIVE = 1 << 17;
        const RAY_QUERY = 1 << 18;
        /// An array whose length is a specialization constant.
        const SPECIALIZED = 1 << 19;
        /// A number of 8 or 16 bits.
        const NARROW = Self::FLOAT16.bits() | Self::INT16.bits() | Self::INT8.bits();
        const OPAQUE = Self::SAMPLER.bits() | Self::IMAGE.bits() | Self::PIXEL_LOCAL.bits() | Self::ATOMIC_COUNTER.bits()
            | Self::RAY_QUERY.bits();
    }
}

/// Kept for each structure and array, so that no question about a type walks it: that can take exponential time.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    contents: Contents,
    scalars: u32,
    leaves: u32,
    locations: u32,
    depth: u16,
    struct_depth: u16,
}

#[derive(Default)]
pub struct Types {
    /// Each after the ones that it holds.
    structs: Vec<Struct>,
    arrays: Vec<Array>,
    array_ids: HashMap<(Type, Length), ArrayId>,
    pub fields: Arena<Field>,
    pub(super) references: Vec<Reference>,
    pub(super) cooperatives: Vec<Cooperative>,
    pub(super) cooperative_types: HashMap<Cooperative, Type>,
}

reusable!(Types { storage: structs, arrays, array_ids, fields, references, cooperatives, cooperative_types; values: });

impl Summary {
    #[inline]
    fn leaf(contents: Contents, scalars: u32) -> Summary {
        Summary { contents, scalars, leaves: 1, locations: 1, ..Summary::default() }
    }

    #[inline]
    fn of_numeric(numeric: Numeric) -> Summary {
        let mut contents = match numeric.scalar.kind() {
            ScalarKind::Float if numeric.is_matrix() => Contents::MATRIX,
            ScalarKind::Float => Contents::empty(),
            ScalarKind::Signed | ScalarKind::Unsigned => Contents::INTEGER,
            ScalarKind::Bool => Contents::BOOL,
        };
        contents |= match numeric.scalar.as_built().bytes() {
            4 => Contents::empty(),
            8 => Contents::WIDE,
            1 => Contents::INT8,
            _ if numeric.scalar.is_float() => Contents::FLOAT16,
            _ => Contents::INT16,
        };
        Summary { locations: numeric.locations(), ..Summary::leaf(contents, numeric.components() as u32) }
    }
}

impl Types {
    pub fn add_struct(&mut self, name: Name, kind: StructKind, fields: List<Field>, span: Span) -> Type {
        let summary = self.struct_summary(kind, fields);
        self.structs.push(Struct { name, kind, fields, span, summary });
        Type::from_struct(StructId(self.structs.len() as u32 - 1))
    }

    fn struct_summary(&self, kind: StructKind, fields: List<Field>) -> Summary {
        let own = if kind == StructKind::Block { Contents::BLOCK } else { Contents::STRUCT };
        let mut summary = Summary { contents: own, ..Summary::default() };
        for field in &self.fields[fields] {
            let inner = self.summary(field.ty);
            summary.contents |= inner.contents;
            summary.scalars = summary.scalars.saturating_add(inner.scalars);
            summary.leaves = summary.leaves.saturating_add(inner.leaves);
            summary.locations = summary.locations.saturating_add(inner.locations);
            summary.depth = summary.depth.max(inner.depth.saturating_add(1));
            summary.struct_depth = summary.struct_depth.max(inner.struct_depth.saturating_add(1));
        }
        summary
    }

    /// The one type of such arrays.
    pub fn array_of(&mut self, element: Type, length: Length) -> Type {
        let summary = self.array_summary(element, length);
        let id = self.array_ids.entry((element, length)).or_insert_with(|| {
            self.arrays.push(Array { element, length, summary });
            ArrayId(self.arrays.len() as u32 - 1)
        });
        Type::from_array(*id)
    }

    /// Gives each array whose length is a specialization constant the default for good. Two such types may then be alike.
    #[cfg(feature = "vulkan-in")]
    pub fn fix_specialized_lengths(&mut self) {
        for array in &mut self.arrays {
            if let Length::Specialized { default, .. } = array.length {
                array.length = Length::Fixed(default);
            }
        }
    }

    #[cfg(feature = "vulkan-in")]
    pub fn rename(&mut self, id: StructId, name: Name) {
        self.structs[id.0 as usize].name = name;
    }

    /// Takes note that members of blocks have got their sizes.
    pub fn measure_blocks_again(&mut self) {
        for position in 0..self.structs.len() {
            let Struct { kind, fields, .. } = self.structs[position];
            self.structs[position].summary = self.struct_summary(kind, fields);
        }
        for position in 0..self.arrays.len() {
            let Array { element, length, .. } = self.arrays[position];
            self.arrays[position].summary = self.array_summary(element, length);
        }
    }

    fn array_summary(&self, element: Type, length: Length) -> Summary {
        let mut summary = self.summary(element);
        summary.contents |= Contents::ARRAY;
        summary.depth = summary.depth.saturating_add(1);
        summary.contents.set(
            Contents::SPECIALIZED,
            summary.contents.contains(Contents::SPECIALIZED) || length.constant().is_some(),
        );
        match length {
            Length::Fixed(count) | Length::Specialized { default: count, .. } => {
                for amount in [&mut summary.scalars, &mut summary.leaves, &mut summary.locations] {
                    *amount = amount.saturating_mul(count);
                }
            }
            Length::Runtime | Length::Implicit => summary.contents |= Contents::UNSIZED,
        }
        summary
    }

    pub fn structs(&self) -> impl Iterator<Item = (StructId, &Struct)> {
        (0..).map(StructId).zip(&self.structs)
    }

    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<&Array> {
        ty.as_array().map(|id| &self[id])
    }

    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        ty.as_struct().map(|id| &self[id])
    }

    /// Empty for a type that is no structure or block.
    pub fn fields_of(&self, ty: Type) -> List<Field> {
        self.as_struct(ty).map_or(List::EMPTY, |definition| definition.fields)
    }

    /// The type without any of its array dimensions.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some(array) = self.as_array(ty) {
            ty = array.element;
        }
        ty
    }

    /// The array dimensions, outermost first.
    pub fn lengths(&self, ty: Type) -> impl Iterator<Item = Length> + Clone {
        std::iter::successors(self.as_array(ty), |array| self.as_array(array.element)).map(|array| array.length)
    }

    /// The product of the fixed array dimensions: 1 for no array. It saturates.
    pub fn element_count(&self, ty: Type) -> u32 {
        self.lengths(ty).filter_map(Length::usual).fold(1, u32::saturating_mul)
    }

    /// What indexing gives: an element, a column or a component.
    #[inline]
    pub fn indexed(&self, ty: Type) -> Option<(Type, Length)> {
        match ty.as_numeric() {
            Some(it) if it.is_matrix() => Some((Type::vector(it.scalar, it.rows), Length::Fixed(it.columns.into()))),
            Some(it) => it.is_vector().then(|| (Type::vector(it.scalar, 1), Length::Fixed(it.rows.into()))),
            None => match self.as_cooperative(ty) {
                Some(matrix) => Some((Type::vector(matrix.scalar, 1), Length::Runtime)),
                None => self.as_array(ty).map(|array| (array.element, array.length)),
            },
        }
    }

    /// Whether it is or holds a handle: a sampler, an image, a pixel-local plane or an atomic counter.
    #[inline]
    pub fn is_opaque(&self, ty: Type) -> bool {
        !ty.is_numeric() && self.contents(ty).intersects(Contents::OPAQUE)
    }

    /// Whether it is or holds a number of 8 or 16 bits.
    #[inline]
    pub fn is_narrow(&self, ty: Type) -> bool {
        !ty.is_plain_numeric() && self.contents(ty).intersects(Contents::NARROW)
    }

    /// Whether it is a block, or an array of blocks.
    pub fn is_block(&self, ty: Type) -> bool {
        self.contents(ty).contains(Contents::BLOCK)
    }

    #[inline]
    pub fn contents(&self, ty: Type) -> Contents {
        self.summary(ty).contents
    }

    /// The number of scalars and handles in it. It saturates, and an array without a fixed length counts as one element.
    #[inline]
    pub fn scalars(&self, ty: Type) -> u32 {
        self.summary(ty).scalars
    }

    /// The bytes of its scalars, without padding. One inside a structure counts as 32 bits.
    pub fn unpadded_bytes(&self, ty: Type) -> u64 {
        u64::from(self.scalars(ty)) * u64::from(self.innermost(ty).scalar().map_or(4, |scalar| scalar.bytes()))
    }

    /// The number of values with a built-in type in it, which is how many locations a uniform takes. It saturates.
    pub fn leaves(&self, ty: Type) -> u32 {
        self.summary(ty).leaves
    }

    /// How many locations a varying of this type takes. It saturates.
    pub fn locations(&self, ty: Type) -> u32 {
        self.summary(ty).locations
    }

    /// Levels of arrays and structures.
    pub fn depth(&self, ty: Type) -> u32 {
        self.summary(ty).depth.into()
    }

    /// Levels of structures alone.
    pub fn struct_depth(&self, ty: Type) -> u32 {
        self.summary(ty).struct_depth.into()
    }

    #[inline(always)]
    fn summary(&self, ty: Type) -> Summary {
        ty.as_numeric().map_or_else(|| self.summary_by_kind(ty), Summary::of_numeric)
    }

    #[inline(never)]
    fn summary_by_kind(&self, ty: Type) -> Summary {
        let leaf = Summary::leaf;
        match ty.kind() {
            TypeKind::Numeric(numeric) => Summary::of_numeric(numeric),
            TypeKind::Texture(texture) => match texture.class {
                TextureClass::Sampler | TextureClass::Separate => leaf(Contents::SAMPLER, 1),
                TextureClass::Image => leaf(Contents::IMAGE, 1),
                TextureClass::PixelLocal => leaf(Contents::PIXEL_LOCAL, 1),
            },
            TypeKind::AtomicCounter => leaf(Contents::ATOMIC_COUNTER, 1),
            TypeKind::YuvStandard => leaf(Contents::YUV_STANDARD, 1),
            TypeKind::Sampler | TypeKind::AccelerationStructure => leaf(Contents::SAMPLER, 1),
            TypeKind::RayQuery => leaf(Contents::RAY_QUERY, 1),
            TypeKind::String => leaf(Contents::empty(), 1),
            TypeKind::Reference(_) => leaf(Contents::REFERENCE, 1),
            TypeKind::Cooperative(_) => leaf(Contents::COOPERATIVE, 1),
            TypeKind::Struct(id) => self[id].summary,
            TypeKind::Array(id) => self[id].summary,
            TypeKind::Void | TypeKind::Error => Summary::default(),
        }
    }

    /// The type as the source would write it, for diagnostics and tools.
    pub fn describe(&self, ty: Type, names: &Names) -> String {
        let innermost = self.innermost(ty);
        let mut text = match self.as_struct(innermost) {
            Some(definition) if definition.name == Name::EMPTY => "struct {...}".to_owned(),
            Some(definition) => names.get(definition.name).to_owned(),
            None => innermost.keyword().map_or_else(|| self.describe_vulkan_type(innermost, names), str::to_owned),
        };
        for length in self.lengths(ty) {
            text += &format!("[{length}]");
        }
        text
    }
}

impl Length {
    pub fn fixed(self) -> Option<u32> {
        match self {
            Length::Fixed(count) => Some(count),
            Length::Runtime | Length::Implicit | Length::Specialized { .. } => None,
        }
    }

    /// The length, unless the pipeline specializes it.
    pub fn usual(self) -> Option<u32> {
        match self {
            Length::Specialized { default, .. } => Some(default),
            _ => self.fixed(),
        }
    }

    pub fn constant(self) -> Option<VariableId> {
        match self {
            Length::Specialized { constant, .. } if cfg!(feature = "vulkan-in") => Some(constant),
            _ => None,
        }
    }
}

impl std::fmt::Display for Length {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Length::Fixed(count) => write!(formatter, "{count}"),
            Length::Specialized { default, .. } => write!(formatter, "specialized {default}"),
            Length::Runtime | Length::Implicit => Ok(()),
        }
    }
}

impl Index<StructId> for Types {
    type Output = Struct;
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0 as usize]
    }
}

impl IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id.0 as usize]
    }
}

impl Index<ArrayId> for Types {
    type Output = Array;
    fn index(&self, id: ArrayId) -> &Array {
        &self.arrays[id.0 as usize]
    }
}
