//! Storage images, and the pixel-local planes that become such.

use super::constants::shape;
use super::emitter::{Emitter, Typed};
use super::handles::TextureRef;
use crate::ir::ExprId;
use crate::lang::{BuiltinVariable, Format, Scalar, TextureClass, Type};
use spirv::{GlslStd450Op, Op, StorageClass, Word};

impl Emitter<'_> {
    /// The image and the coordinate that the arguments start with, and the arguments that are left.
    fn texel<'e>(&mut self, arguments: &'e [ExprId]) -> (TextureRef, Word, &'e [ExprId]) {
        let image = self.texture(arguments[0]);
        if image.texture.class != TextureClass::PixelLocal {
            return (image, self.value(arguments[1]), &arguments[2..]);
        }
        let position = self.raw_input(BuiltinVariable::FragCoord, Type::VEC4);
        let position = self.op(Op::Load, Type::VEC4, [position]);
        let pixel = self.swizzle(Type::VEC4.into(), position, &[0, 1]);
        (image, self.convert(pixel, Type::vector(Scalar::Float, 2), Type::INT.into()), &arguments[1..])
    }

    #[inline(never)]
    pub fn read_image(&mut self, result: Typed, arguments: &[ExprId]) -> Word {
        let (of, coordinate, _) = self.texel(arguments);
        let image = self.load_image(of);
        if !holds_floats_as_bits(of) {
            return self.op(Op::ImageRead, result, [image, coordinate]);
        }
        let texel = self.op(Op::ImageRead, Type::vector(Scalar::Uint, 4), [image, coordinate]);
        let bits = self.op(Op::CompositeExtract, Type::UINT, [texel, 0]);
        let (red, zero, one) = (self.op(Op::Bitcast, Type::FLOAT, [bits]), self.float(0.0), self.float(1.0));
        self.op(Op::CompositeConstruct, result, [red, zero, zero, one])
    }

    #[inline(never)]
    pub fn write_image(&mut self, arguments: &[ExprId]) -> Word {
        let (of, coordinate, rest) = self.texel(arguments);
        let mut texel = self.value(rest[0]);
        if holds_floats_as_bits(of) {
            texel = self.op(Op::Bitcast, Type::vector(Scalar::Uint, 4), [texel]);
        } else if of.texture.class == TextureClass::PixelLocal {
            texel = self.clamped_to_format(texel, self.module[rest[0]].ty, of.format);
        }
        let image = self.load_image(of);
        self.out.body.add(Op::ImageWrite, [image, coordinate, texel]);
        0
    }

    /// A plane clamps integers that its format cannot hold, and an image leaves them undefined.
    fn clamped_to_format(&mut self, texel: Word, ty: Type, format: Option<Format>) -> Word {
        let (op, least, most) = match format {
            Some(Format::Rgba8i) => (GlslStd450Op::SClamp, i8::MIN.into(), i8::MAX.into()),
            Some(Format::Rgba8ui) => (GlslStd450Op::UClamp, 0, i32::from(u8::MAX)),
            _ => return texel,
        };
        let [least, most] = [least, most].map(|bound| self.numeric_constant(shape(ty), &[bound.into(); 4]));
        let mark = self.mark();
        self.tables.operands.extend([texel, least, most]);
        self.gathered_extended(op, ty.into(), mark)
    }

    #[inline(never)]
    pub fn texel_atomic(&mut self, op: Op, ty: Type, arguments: &[ExprId]) -> Word {
        let (image, coordinate, values) = self.texel(arguments);
        let stored = if holds_floats_as_bits(image) { Type::UINT } else { ty };
        let mark = self.mark();
        self.push_values(values);
        if stored != ty {
            self.tables.operands[mark] = self.op(Op::Bitcast, stored, [self.tables.operands[mark]]);
        }
        let (pointer_type, sample) = (self.pointer_type_id(StorageClass::Image, stored, None), self.int(0));
        let pointer = self.raw_op(Op::ImageTexelPointer, pointer_type, [image.pointer, coordinate, sample]);
        let old = self.atomic(op, stored, pointer, mark);
        if stored == ty { old } else { self.op(Op::Bitcast, ty, [old]) }
    }
}

fn holds_floats_as_bits(image: TextureRef) -> bool {
    image.format == Some(Format::R32ui) && image.texture.texel.scalar() == Scalar::Float
}
