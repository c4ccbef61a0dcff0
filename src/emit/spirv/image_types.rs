//! The types of samplers and images.

use super::emitter::Emitter;
use super::writer::SpirvVersion;
use crate::lang::{Dim, Format, Texel, Texture, TextureClass, Type};
use spirv::{Capability, ImageFormat, Op, Word};

impl Emitter<'_> {
    /// The type of a descriptor: a sampled image, or an image.
    pub fn texture_type_id(&mut self, texture: Texture, format: Option<Format>) -> Word {
        let image = self.image_type_id(texture, format);
        if self.is_combined(texture) { self.out.shared_type(Op::TypeSampledImage, &[image]) } else { image }
    }

    /// Whether the type is a sampled image. Vulkan takes a texel buffer either way before SPIR-V 1.6, and tools that
    /// reflect Vulkan GLSL expect glslang's way.
    pub fn is_combined(&self, texture: Texture) -> bool {
        let samples_buffers = self.module.is_for_spirv() && self.out.version < SpirvVersion(6);
        texture.class == TextureClass::Sampler && (texture.dim != Dim::Buffer || samples_buffers)
    }

    pub fn image_type_id(&mut self, texture: Texture, format: Option<Format>) -> Word {
        self.require_for_image(texture, format);
        let dim = match texture.dim {
            Dim::D1 => spirv::Dim::Dim1D,
            Dim::Rectangle if self.is_for_opengl() => spirv::Dim::DimRect,
            Dim::D2 | Dim::Multisample | Dim::Rectangle | Dim::External | Dim::ExternalYuv => spirv::Dim::Dim2D,
            Dim::D3 => spirv::Dim::Dim3D,
            Dim::Cube => spirv::Dim::DimCube,
            Dim::Buffer => spirv::Dim::DimBuffer,
            Dim::SubpassMultisample | Dim::Subpass => spirv::Dim::DimSubpassData,
        };
        let texel = self.type_id(Type::vector(texture.texel.scalar(), 1));
        let (depth, multisampled) =
            (texture.texel == Texel::Shadow, matches!(texture.dim, Dim::Multisample | Dim::SubpassMultisample));
        let usage = if texture.class == TextureClass::Image { 2 } else { 1 };
        let format = format.map_or(ImageFormat::Unknown, image_format) as Word;
        let operands = [texel, dim as Word, depth.into(), texture.arrayed.into(), multisampled.into(), usage, format];
        self.out.shared_type(Op::TypeImage, &operands)
    }

    fn require_for_image(&mut self, texture: Texture, format: Option<Format>) {
        let is_storage = texture.class == TextureClass::Image;
        let capabilities: &[Capability] = match (texture.dim, texture.arrayed, is_storage) {
            (Dim::D1, _, false) => &[Capability::Sampled1D],
            (Dim::D1, _, true) => &[Capability::Image1D],
            (Dim::Rectangle, _, false) if self.is_for_opengl() => &[Capability::SampledRect],
            (Dim::Rectangle, _, true) if self.is_for_opengl() => &[Capability::ImageRect],
            (Dim::Subpass | Dim::SubpassMultisample, _, _) => &[Capability::InputAttachment],
            (Dim::Buffer, _, false) => &[Capability::SampledBuffer],
            (Dim::Buffer, _, true) => &[Capability::ImageBuffer],
            (Dim::Cube, true, false) => &[Capability::SampledCubeArray],
            (Dim::Cube, true, true) => &[Capability::ImageCubeArray],
            (Dim::Multisample, false, true) => &[Capability::StorageImageMultisample],
            (Dim::Multisample, true, true) => &[Capability::StorageImageMultisample, Capability::ImageMSArray],
            _ => &[],
        };
        capabilities.iter().for_each(|&capability| self.out.require(capability));
        if texture.texel.scalar().bytes() > 4 {
            self.out.require(Capability::Int64ImageEXT);
        } else if format.is_some_and(|format| !format.suits_images()) {
            self.out.require(Capability::StorageImageExtendedFormats);
        }
    }
}

fn image_format(format: Format) -> ImageFormat {
    macro_rules! alike {
        ($($name:ident)*) => {
            match format {
                $(Format::$name => ImageFormat::$name,)*
                Format::Rgb10A2ui => ImageFormat::Rgb10a2ui,
            }
        };
    }
    alike!(
        Rgba32f Rgba16f Rg32f Rg16f R32f R16f R11fG11fB10f Rgba16 Rgba8 Rgb10A2 Rg16 Rg8 R16 R8
        Rgba16Snorm Rgba8Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm
        Rgba32i Rgba16i Rgba8i Rg32i Rg16i Rg8i R32i R16i R8i Rgba32ui Rgba16ui Rgba8ui Rg32ui Rg16ui Rg8ui R32ui R16ui R8ui R64i R64ui
    )
}
