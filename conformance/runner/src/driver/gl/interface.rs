//! What a program wants bound, from the reflection, with each name as the source and as the driver has it.

use crate::driver::{Code, buffer};
use anyhow::{Context, Result};
use chamfer::reflect::{self, Entry, Format, Numeric, Reflection, TextureClass, Type};
use chamfer::{ActiveBlock, Compiler, PixelLocalStorage, Program, Resource};

/// The uniforms that the embedding options add, under the names that their manual gives.
const EMBEDDERS_UNIFORMS: [(&str, Type); 6] = [
    ("angle_DrawID", Type::INT),
    ("angle_BaseVertex", Type::INT),
    ("angle_BaseInstance", Type::INT),
    ("angle_ClipDistanceEnabled", Type::UINT),
    ("angle_ClipOrigin", Type::FLOAT),
    ("multiviewBaseViewLayerIndex", Type::INT),
];

#[derive(Default)]
pub struct Interface {
    pub attributes: Vec<Variable>,
    /// A sampler is an `int` here.
    pub uniforms: Vec<Variable>,
    pub blocks: Vec<Block>,
    /// Images and pixel-local planes.
    pub images: Vec<Image>,
}

pub struct Variable {
    pub name: String,
    pub mapped_name: String,
    pub ty: Numeric,
    pub elements: u32,
    pub location: u32,
}

pub struct Block {
    pub mapped_name: String,
    /// `None` for a uniform block, whose binding the API chooses.
    pub storage_binding: Option<u32>,
    pub bytes: u32,
    pub members: Vec<buffer::Member>,
}

pub struct Image {
    pub name: String,
    pub format: Format,
    pub home: Home,
}

pub enum Home {
    Unit(u32),
    Attachment(u32),
}

impl Interface {
    pub fn of(compiler: &Compiler, program: &Program, code: &Code) -> Result<Interface> {
        let stages: Vec<Reflection> =
            program.shaders().iter().map(|it| compiler.reflect(it)).collect::<Result<_, _>>()?;
        let mapped = |path: &str| match code {
            Code::Source(_) => Ok(path.to_owned()),
            _ => stages
                .iter()
                .find_map(|stage| stage.mapped_path(path))
                .with_context(|| format!("`{path}` is not mapped")),
        };
        let variable = |entry: &Entry| -> Result<Variable> {
            let (name, location) = (entry.name.clone(), entry.location.unwrap_or(0));
            Ok(Variable { mapped_name: mapped(&name)?, name, ty: numeric(entry.ty), elements: entry.size, location })
        };
        let is_own = |entry: &&Entry| !entry.variable.is_builtin() && !entry.name.starts_with("gl_");
        let attributes = program.attributes().iter().filter(is_own).map(variable).collect::<Result<_>>()?;
        let mut interface = Interface { attributes, ..Interface::default() };
        let is_image = |ty: Type| ty.as_texture().is_some_and(|texture| texture.class != TextureClass::Sampler);
        for entry in program.uniforms().iter().filter(is_own).filter(|entry| !is_image(entry.ty)) {
            interface.uniforms.push(variable(entry)?);
        }
        // A program's list leaves out the planes.
        for uniform in stages.iter().flat_map(Reflection::uniforms).filter(|it| it.basic_type().is_some_and(is_image)) {
            interface.images.push(image(compiler, uniform)?);
        }
        interface.uniforms.extend(EMBEDDERS_UNIFORMS.map(|(name, ty)| Variable {
            name: name.to_owned(),
            mapped_name: name.to_owned(),
            ty: numeric(ty),
            elements: 1,
            location: 0,
        }));
        for active in program.uniform_blocks().iter().chain(&program.storage_blocks()) {
            interface.blocks.push(block(active, mapped(&active.name)?));
        }
        Ok(interface)
    }
}

fn numeric(ty: Type) -> Numeric {
    ty.as_numeric().or(Type::INT.as_numeric()).expect("`int` is numeric")
}

fn block(active: &ActiveBlock, mapped_name: String) -> Block {
    let member = |entry: &Entry| buffer::Member {
        name: entry.name.clone(),
        ty: numeric(entry.ty),
        elements: entry.size,
        offset: entry.offset.unwrap_or(0),
        array_stride: entry.variable.array_stride().unwrap_or(0),
        matrix_stride: entry.variable.matrix_stride().unwrap_or(0),
        row_major: entry.variable.is_row_major(),
    };
    let storage_binding = active.block.is_storage().then(|| active.binding.unwrap_or(0));
    Block {
        mapped_name,
        storage_binding,
        bytes: active.block.size(),
        members: active.members.iter().map(member).collect(),
    }
}

fn image(compiler: &Compiler, uniform: reflect::Variable) -> Result<Image> {
    let config = compiler.config();
    let (name, binding) = (uniform.name().to_owned(), uniform.binding().unwrap_or(0));
    let format = uniform.format().with_context(|| format!("`{name}` has no format"))?;
    let class = uniform.basic_type().and_then(Type::as_texture).map(|texture| texture.class);
    let storage = (class == Some(TextureClass::PixelLocal)).then_some(config.options.pixel_local_storage);
    let (format, home) = match (storage, format) {
        (Some(PixelLocalStorage::FramebufferFetch), _) => {
            let attachments = config.resources[Resource::MaxCombinedDrawBuffersAndPixelLocalStoragePlanes] as u32;
            (format, Home::Attachment(attachments - binding - 1))
        }
        (Some(PixelLocalStorage::PackedImages), Format::Rgba8i) => (Format::R32i, Home::Unit(binding)),
        (Some(PixelLocalStorage::PackedImages), Format::Rgba8 | Format::Rgba8ui) => {
            (Format::R32ui, Home::Unit(binding))
        }
        _ => (format, Home::Unit(binding)),
    };
    Ok(Image { name, format, home })
}
