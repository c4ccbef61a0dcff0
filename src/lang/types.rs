//! Types. One fits in a word, so comparing two is one instruction; [`Type::kind`] unpacks it for matching.

use super::Scalar;
use std::fmt;

/// A scalar, vector or matrix. A vector is one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    /// The type of each component.
    pub scalar: Scalar,
    /// 1 to 4; above 1 only for a matrix.
    pub columns: u8,
    /// 1 to 4; 1 only for a scalar.
    pub rows: u8,
}

impl Numeric {
    /// The number of scalars in it.
    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }

    /// Whether it is a single component.
    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// Whether it is one column of several components.
    pub fn is_vector(self) -> bool {
        self.columns == 1 && self.rows > 1
    }

    /// Whether it has several columns.
    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// The locations that it takes between stages: one a column, or two if a column is longer than 16 bytes.
    pub(crate) fn locations(self) -> u32 {
        u32::from(self.columns) * (u32::from(self.rows) * self.scalar.bytes()).div_ceil(16)
    }
}

/// A handle to texels: a sampler, an image or a pixel-local plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// How the texels are reached.
    pub class: TextureClass,
    /// The shape of one layer.
    pub dim: Dim,
    /// What a lookup gives.
    pub texel: Texel,
    /// Whether it has layers.
    pub arrayed: bool,
}

/// How the texels of a [`Texture`] are reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureClass {
    /// `sampler…`
    Sampler,
    /// `image…`
    Image,
    /// `pixelLocalANGLE`
    PixelLocal,
    /// `texture…`, which needs a `sampler` for its lookups.
    Separate,
}

/// The shape of one layer of a [`Texture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dim {
    /// `2D`
    D2,
    /// `3D`
    D3,
    /// `Cube`
    Cube,
    /// `2DMS`
    Multisample,
    /// `Buffer`
    Buffer,
    /// `2DRect`
    Rectangle,
    /// `ExternalOES`
    External,
    /// `External2DY2YEXT`
    ExternalYuv,
    /// `1D`
    D1,
    /// `subpassInput`
    Subpass,
    /// `subpassInputMS`
    SubpassMultisample,
}

/// What a lookup gives. `Shadow` lives here, so that an integer shadow sampler cannot be written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Texel {
    /// `vec4`
    Float,
    /// `ivec4`
    Int,
    /// `uvec4`
    Uint,
    /// The result of a depth comparison.
    Shadow,
    /// `i64vec4`, of an image.
    Int64,
    /// `u64vec4`, of an image.
    Uint64,
}

impl Texel {
    /// The type of a texel's components.
    pub fn scalar(self) -> Scalar {
        match self {
            Texel::Float | Texel::Shadow => Scalar::Float,
            Texel::Int => Scalar::Int,
            Texel::Uint => Scalar::Uint,
            Texel::Int64 => Scalar::Int64,
            Texel::Uint64 => Scalar::Uint64,
        }
    }
}

/// A structure or block type, among those of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(pub(crate) u32);

/// An array type, among those of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(pub(crate) u32);

/// A buffer reference type, among those of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReferenceId(pub(crate) u32);

/// A cooperative matrix type, among those of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeId(pub(crate) u32);

/// A [`Type`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A sampler, image or pixel-local plane.
    Texture(Texture),
    /// `atomic_uint`
    AtomicCounter,
    /// `yuvCscStandardEXT`
    YuvStandard,
    /// `sampler` or `samplerShadow`: how to sample, without a texture.
    Sampler,
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `rayQueryEXT`
    RayQuery,
    /// The format of `debugPrintfEXT`.
    String,
    /// A reference to a buffer block.
    Reference(ReferenceId),
    /// `coopmat<…>`
    Cooperative(CooperativeId),
    /// A structure or a block.
    Struct(StructId),
    /// An array.
    Array(ArrayId),
    /// `void`
    Void,
    /// The type of whatever is wrong and has been reported. It matches every other.
    Error,
}

/// The letters of swizzles. One swizzle keeps to one set.
pub const COMPONENT_SETS: [&[u8; 4]; 3] = [b"xyzw", b"rgba", b"stpq"];

/// A type, without precision or qualifiers. Equal types have equal values, within one shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

// The first codes are numeric: four bits for the scalar, and two each for the columns and the rows.
const NUMERIC_CODES: u32 = (Scalar::ALL.len() as u32) << 4;
// After a few single types come the textures: the class, four bits for the dim, two for the texel, one for arrayed.
// Images with texels of 64 bits count as a class of their own.
const FIRST_TEXTURE: u32 = NUMERIC_CODES + 16;
const TEXTURE_CLASSES: [TextureClass; 5] =
    [TextureClass::Sampler, TextureClass::Image, TextureClass::PixelLocal, TextureClass::Separate, TextureClass::Image];
const WIDE_IMAGES: u32 = 4;
const TEXTURE_CODES: u32 = (TEXTURE_CLASSES.len() as u32) << 7;
const COOPERATIVE_BIT: u32 = 1 << 28;
const REFERENCE_BIT: u32 = 1 << 29;
const STRUCT_BIT: u32 = 1 << 30;
const ARRAY_BIT: u32 = 1 << 31;

impl Type {
    /// `float`
    pub const FLOAT: Type = Type::vector(Scalar::Float, 1);
    /// `int`
    pub const INT: Type = Type::vector(Scalar::Int, 1);
    /// `uint`
    pub const UINT: Type = Type::vector(Scalar::Uint, 1);
    /// `bool`
    pub const BOOL: Type = Type::vector(Scalar::Bool, 1);
    /// `vec4`
    pub const VEC4: Type = Type::vector(Scalar::Float, 4);
    /// `void`
    pub const VOID: Type = Type(NUMERIC_CODES);
    /// `atomic_uint`
    pub const ATOMIC_COUNTER: Type = Type(NUMERIC_CODES + 1);
    /// `yuvCscStandardEXT`
    pub const YUV_STANDARD: Type = Type(NUMERIC_CODES + 2);
    pub(crate) const ERROR: Type = Type(NUMERIC_CODES + 3);
    /// `sampler`
    pub const SAMPLER: Type = Type(NUMERIC_CODES + 4);
    /// `samplerShadow`
    pub const SHADOW_SAMPLER: Type = Type(NUMERIC_CODES + 5);
    /// `accelerationStructureEXT`
    pub const ACCELERATION_STRUCTURE: Type = Type(NUMERIC_CODES + 6);
    /// `rayQueryEXT`
    pub const RAY_QUERY: Type = Type(NUMERIC_CODES + 7);
    /// Its value is the index of a name, whose spelling is the text.
    pub(crate) const STRING: Type = Type(NUMERIC_CODES + 8);
    /// In a built-in function's signature, a type that the checker judges by itself.
    pub(crate) const GENERIC: Type = Type(NUMERIC_CODES + 9);

    /// Every type with a keyword has a [`code`](Self::code) below this.
    pub(crate) const BUILTIN_CODES: usize = (FIRST_TEXTURE + TEXTURE_CODES) as usize;

    /// A vector of 2 to 4 components, or with `size` 1 a scalar. Any other size panics.
    #[inline]
    pub const fn vector(scalar: Scalar, size: u8) -> Type {
        assert!(matches!(size, 1..=4), "a vector has 1 to 4 components");
        Type::from_numeric(Numeric { scalar, columns: 1, rows: size })
    }

    /// A matrix of 2 to 4 columns and rows. Any other size panics.
    pub const fn matrix(columns: u8, rows: u8) -> Type {
        assert!(matches!((columns, rows), (2..=4, 2..=4)), "a matrix has 2 to 4 columns and rows");
        Type::from_numeric(Numeric { scalar: Scalar::Float, columns, rows })
    }

    pub(crate) const fn from_numeric(Numeric { scalar, columns, rows }: Numeric) -> Type {
        Type((scalar as u32) << 4 | (columns as u32 - 1) << 2 | (rows as u32 - 1))
    }

    pub(crate) const fn texture(Texture { class, dim, texel, arrayed }: Texture) -> Type {
        let (class, texel) = match texel {
            Texel::Int64 | Texel::Uint64 => (WIDE_IMAGES, texel as u32 - Texel::Int64 as u32),
            _ => (class as u32, texel as u32),
        };
        Type(FIRST_TEXTURE + (class << 7 | (dim as u32) << 3 | texel << 1 | arrayed as u32))
    }

    pub(crate) fn from_struct(id: StructId) -> Type {
        Type(STRUCT_BIT | id.0)
    }

    pub(crate) fn from_array(id: ArrayId) -> Type {
        Type(ARRAY_BIT | id.0)
    }

    pub(crate) fn from_reference(id: ReferenceId) -> Type {
        Type(REFERENCE_BIT | id.0)
    }

    pub(crate) fn from_cooperative(id: CooperativeId) -> Type {
        Type(COOPERATIVE_BIT | id.0)
    }

    pub(crate) const fn code(self) -> usize {
        self.0 as usize
    }

    /// What the type is.
    #[cfg_attr(for_speed, inline(always))]
    pub fn kind(self) -> TypeKind {
        if let Some(numeric) = self.as_numeric() {
            return TypeKind::Numeric(numeric);
        }
        if let Some(id) = self.as_array() {
            return TypeKind::Array(id);
        }
        if let Some(id) = self.as_struct() {
            return TypeKind::Struct(id);
        }
        match self {
            Type::VOID => TypeKind::Void,
            Type::ATOMIC_COUNTER => TypeKind::AtomicCounter,
            Type::YUV_STANDARD => TypeKind::YuvStandard,
            Type::SAMPLER | Type::SHADOW_SAMPLER => TypeKind::Sampler,
            Type::ACCELERATION_STRUCTURE => TypeKind::AccelerationStructure,
            Type::RAY_QUERY => TypeKind::RayQuery,
            Type::STRING => TypeKind::String,
            _ => (self.as_texture().map(TypeKind::Texture))
                .or(self.as_reference().map(TypeKind::Reference))
                .or(self.as_cooperative().map(TypeKind::Cooperative))
                .unwrap_or(TypeKind::Error),
        }
    }

    /// The shape of a scalar, vector or matrix.
    #[inline]
    pub fn as_numeric(self) -> Option<Numeric> {
        // Unlike an index into `Scalar::ALL`, this reads no memory.
        let scalar = match self.0 >> 4 {
            0 => Scalar::Float,
            1 => Scalar::Int,
            2 => Scalar::Uint,
            3 => Scalar::Bool,
            4 => Scalar::Double,
            5 => Scalar::Int64,
            6 => Scalar::Uint64,
            7 => Scalar::Float16,
            8 => Scalar::Int16,
            9 => Scalar::Uint16,
            10 => Scalar::Int8,
            11 => Scalar::Uint8,
            _ => return None,
        };
        Some(Numeric { scalar, columns: (self.0 >> 2 & 3) as u8 + 1, rows: (self.0 & 3) as u8 + 1 })
    }

    /// The parts of a sampler, image or pixel-local type.
    #[inline]
    pub fn as_texture(self) -> Option<Texture> {
        use Dim::*;
        let code = self.0.checked_sub(FIRST_TEXTURE)? as usize;
        Some(Texture {
            class: *TEXTURE_CLASSES.get(code >> 7)?,
            dim: *[
                D2,
                D3,
                Cube,
                Multisample,
                Buffer,
                Rectangle,
                External,
                ExternalYuv,
                D1,
                Subpass,
                SubpassMultisample,
            ]
            .get(code >> 3 & 15)?,
            texel: match code >> 7 == WIDE_IMAGES as usize {
                true => [Texel::Int64, Texel::Uint64][code >> 1 & 1],
                false => [Texel::Float, Texel::Int, Texel::Uint, Texel::Shadow][code >> 1 & 3],
            },
            arrayed: code & 1 == 1,
        })
    }

    #[inline]
    pub(crate) fn as_struct(self) -> Option<StructId> {
        (self.0 & STRUCT_BIT != 0).then_some(StructId(self.0 & !STRUCT_BIT))
    }

    #[inline]
    pub(crate) fn as_array(self) -> Option<ArrayId> {
        self.is_array().then_some(ArrayId(self.0 & !ARRAY_BIT))
    }

    /// A build that cannot read one knows that there is none.
    #[inline]
    pub(crate) fn as_reference(self) -> Option<ReferenceId> {
        (cfg!(feature = "vulkan-in") && self.0 & REFERENCE_BIT != 0).then_some(ReferenceId(self.0 & !REFERENCE_BIT))
    }

    #[inline]
    pub(crate) fn as_cooperative(self) -> Option<CooperativeId> {
        (cfg!(feature = "vulkan-in") && self.0 & COOPERATIVE_BIT != 0)
            .then_some(CooperativeId(self.0 & !COOPERATIVE_BIT))
    }

    #[inline]
    pub(crate) fn is_array(self) -> bool {
        self.0 & ARRAY_BIT != 0
    }

    #[inline]
    pub(crate) const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_CODES
    }

    /// Whether it is made of `float`, `int`, `uint` or `bool`.
    #[inline]
    pub(crate) const fn is_plain_numeric(self) -> bool {
        self.0 < (Scalar::Double as u32) << 4
    }

    #[inline]
    pub(crate) fn is_error(self) -> bool {
        self == Type::ERROR
    }

    /// The component type of a scalar, vector or matrix.
    #[inline]
    pub(crate) fn scalar(self) -> Option<Scalar> {
        self.as_numeric().map(|numeric| numeric.scalar)
    }

    /// The same shape with other components. Types that are not numeric stay as they are.
    #[inline]
    pub(crate) const fn with_scalar(self, scalar: Scalar) -> Type {
        if self.is_numeric() { Type((scalar as u32) << 4 | self.0 & 15) } else { self }
    }

    /// The type whose default precision it takes: `uint` follows `int`, vectors and matrices their components, and a
    /// texture its sampler.
    #[inline]
    pub(crate) fn precision_key(self) -> Type {
        match self.scalar() {
            Some(Scalar::Float) => Type::FLOAT,
            Some(_) => Type::INT,
            None => match self.as_texture() {
                Some(texture) if texture.class == TextureClass::Separate => {
                    Type::texture(Texture { class: TextureClass::Sampler, ..texture })
                }
                _ => self,
            },
        }
    }

    /// Whether a value of this type, which is no array, has a precision. Numbers with a width of their own have none.
    #[inline]
    pub(crate) fn takes_precision(self) -> bool {
        let is_texture = (FIRST_TEXTURE..FIRST_TEXTURE + TEXTURE_CODES).contains(&self.0);
        self.0 < Type::BOOL.0
            || matches!(self, Type::ATOMIC_COUNTER | Type::SAMPLER | Type::SHADOW_SAMPLER)
            || is_texture
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.keyword() {
            Some(keyword) => formatter.write_str(keyword),
            None => self.kind().fmt(formatter),
        }
    }
}
