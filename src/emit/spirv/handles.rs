//! Samplers, textures and images as operands.

use super::emitter::{Emitter, Home};

use crate::ir::{ExprId, ExprKind};
use crate::lang::{Format, Texture, TextureClass, Type};
use spirv::{Op, StorageClass, Word};

/// A pointer to one descriptor.
#[derive(Clone, Copy)]
pub struct Handle {
    pub pointer: Word,
    pub is_non_uniform: bool,
}

/// One sampler or image, or a texture with the `sampler` that a constructor has given it.
#[derive(Clone, Copy)]
pub struct TextureRef {
    pub handle: Handle,
    pub texture: Texture,
    pub format: Option<Format>,
    sampler: Option<Handle>,
}

impl Emitter<'_> {
    /// Evaluates an opaque uniform, an element of one, or a parameter.
    pub fn handle(&mut self, expr: ExprId) -> Handle {
        let node = &self.module[expr];
        let variable = self.module.root_variable(expr).expect("only a variable or its element is a handle");
        let Home::Memory(pointer, _) = self.home(variable) else { unreachable!("a handle lies in memory") };
        let ExprKind::Index { base, index } = node.kind else { return Handle { pointer, is_non_uniform: false } };
        let is_non_uniform = self.require_for_descriptor_index(base, index) || self.module.is_non_uniform(expr);
        let (element_type, index) =
            (self.handle_type_id(node.ty, self.module[variable].qualifiers.layout.format), self.value(index));
        let pointer_type = self.pointer_to(StorageClass::UniformConstant, element_type);
        let pointer = self.raw_op(Op::AccessChain, pointer_type, [pointer, index]);
        Handle { pointer: self.keep_non_uniform(pointer, is_non_uniform), is_non_uniform }
    }

    pub fn handle_type_id(&mut self, ty: Type, format: Option<Format>) -> Word {
        match ty.as_texture() {
            Some(texture) if format.is_some() => self.texture_type_id(texture, format),
            _ => self.type_id(ty),
        }
    }

    pub fn texture(&mut self, expr: ExprId) -> TextureRef {
        if let ExprKind::Construct(arguments) = self.module[expr].kind {
            let mut of = self.texture(self.module[arguments.id(0)]);
            of.sampler = Some(self.handle(self.module[arguments.id(1)]));
            of.handle.is_non_uniform |= self.module.is_non_uniform(expr);
            return of;
        }
        let texture = self.module[expr].ty.as_texture().expect("the overload takes a sampler or an image here");
        let format = match texture.class {
            TextureClass::Image => {
                self.module.root_variable(expr).and_then(|id| self.module[id].qualifiers.layout.format)
            }
            _ => None,
        };
        TextureRef { handle: self.handle(expr), texture, format, sampler: None }
    }

    fn load_handle(&mut self, handle: Handle, ty: Word) -> Word {
        let descriptor = self.raw_op(Op::Load, ty, [handle.pointer]);
        self.keep_non_uniform(descriptor, handle.is_non_uniform)
    }

    /// The image with its sampler.
    pub fn load_sampled_image(&mut self, of: TextureRef) -> Word {
        let ty = self.handle_type_id(Type::texture(of.texture), of.format);
        let descriptor = self.load_handle(of.handle, ty);
        let Some(sampler) = of.sampler else { return descriptor };
        let sampler_type = self.type_id(Type::SAMPLER);
        let (sampler, combined_type) =
            (self.load_handle(sampler, sampler_type), self.out.shared_type(Op::TypeSampledImage, &[ty]));
        let combined = self.raw_op(Op::SampledImage, combined_type, [descriptor, sampler]);
        self.keep_non_uniform(combined, of.handle.is_non_uniform)
    }

    pub fn load_image(&mut self, of: TextureRef) -> Word {
        let descriptor = self.load_sampled_image(TextureRef { sampler: None, ..of });
        if !self.is_combined(of.texture) {
            return descriptor;
        }
        let ty = self.image_type_id(of.texture, None);
        let image = self.raw_op(Op::Image, ty, [descriptor]);
        self.keep_non_uniform(image, of.handle.is_non_uniform)
    }
}
