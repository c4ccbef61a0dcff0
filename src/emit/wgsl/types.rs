//! Types, and values that are written out.

use super::expressions::LISTED;
use super::{Wgsl, Writer};
use crate::arena::Id;
use crate::ir::Bits;
use crate::lang::{Dim, Format, Numeric, Scalar, Texel, Texture, Type};
use crate::lower::shape::foreign::is_layered_cube;
use crate::target::wgsl::{CAN, format_name};

fn letter(scalar: Scalar) -> u8 {
    match scalar {
        Scalar::Int => b'i',
        Scalar::Uint => b'u',
        _ => b'f',
    }
}

impl Writer<'_, Wgsl<'_>> {
    #[inline]
    pub(super) fn type_name(&mut self, ty: Type) {
        match ty.as_numeric() {
            Some(shape) => self.numeric_type(shape),
            None => self.stored_type(ty, false),
        }
    }

    fn numeric_type(&mut self, Numeric { scalar, columns, rows }: Numeric) {
        let (columns, rows, letter) = (b'0' + columns, b'0' + rows, letter(scalar));
        match (columns, rows) {
            (b'1', b'1') if scalar == Scalar::Bool => self.text.push("bool"),
            (b'1', b'1') => self.text.push_first(3, [letter, b'3', b'2']),
            (b'1', _) if scalar == Scalar::Bool => {
                self.text.push_first(4, [b'v', b'e', b'c', rows]);
                self.text.push("<bool>");
            }
            (b'1', _) => self.text.push_first(5, [b'v', b'e', b'c', rows, letter]),
            _ => self.text.push_first(7, [b'm', b'a', b't', columns, b'x', rows, letter]),
        }
    }

    pub(super) fn stored_type(&mut self, ty: Type, is_atomic: bool) {
        if let Some(array) = self.module.types.as_array(ty) {
            self.text.push("array<");
            self.stored_type(array.element, is_atomic);
            if let Some(length) = array.length.fixed() {
                self.text.push(", ");
                self.text.number(length);
            }
            self.text.push(">");
        } else if let Some(id) = ty.as_struct() {
            self.struct_name(id);
        } else if let Some(texture) = ty.as_texture() {
            self.texture_type(texture);
        } else if let Some(shape) = ty.as_numeric() {
            self.text.push_if(is_atomic, "atomic<");
            self.numeric_type(shape);
            self.text.push_if(is_atomic, ">");
        }
    }

    fn texture_type(&mut self, texture: Texture) {
        let is_depth = texture.texel == Texel::Shadow;
        self.text.push(if is_depth { "texture_depth_" } else { "texture_" });
        self.dimension(texture);
        if !is_depth {
            self.text.push_first(5, [b'<', letter(texture.texel.scalar()), b'3', b'2', b'>']);
        }
    }

    pub(super) fn image_type(&mut self, image: Texture, format: Option<Format>, access: &str) {
        self.text.push("texture_storage_");
        self.dimension(image);
        let [channels, kind] = format.map(format_name).unwrap_or_default();
        for piece in ["<", channels, kind, ", ", access, ">"] {
            self.text.push(piece);
        }
    }

    fn dimension(&mut self, texture: Texture) {
        if is_layered_cube(texture, CAN) {
            return self.text.push("2d_array");
        }
        self.text.push(match texture.dim {
            Dim::D3 => "3d",
            Dim::Cube => "cube",
            Dim::Multisample => "multisampled_2d",
            _ => "2d",
        });
        self.text.push_if(texture.arrayed, "_array");
    }

    #[inline(never)]
    pub(super) fn literal(&mut self, ty: Type, value: Id<Bits>, floor: u8) {
        match ty.as_numeric().filter(|shape| shape.is_scalar()) {
            Some(shape) => self.number(shape.scalar, self.module.constants.get(value, 1)[0], floor),
            None => self.literal_of_parts(ty, value),
        }
    }

    #[inline(never)]
    fn literal_of_parts(&mut self, ty: Type, value: Id<Bits>) {
        let (scalars, shape) = (self.module.constants.get(value, self.module.types.scalars(ty)), ty.as_numeric());
        self.type_name(ty);
        self.text.push("(");
        let is_uniform = scalars.iter().all(|&bits| bits == scalars[0]);
        match shape {
            Some(shape) if is_uniform && shape.is_vector() => self.number(shape.scalar, scalars[0], LISTED),
            _ if is_uniform && scalars[0] == Bits(0) => {}
            Some(shape) => self.list(scalars, |writer, &bits| writer.number(shape.scalar, bits, LISTED)),
            None => {
                self.list(self.literal_parts(ty, value), |writer, (part, value)| writer.literal(part, value, LISTED))
            }
        }
        self.text.push(")");
    }

    /// The shortest digits of the greatest float are a little more than it, which WGSL refuses.
    #[inline]
    fn number(&mut self, scalar: Scalar, bits: Bits, floor: u8) {
        match scalar == Scalar::Float && bits.float().abs() == f32::MAX {
            true => self.text.push(if bits.float() < 0.0 { "(-0x1.fffffep+127)" } else { "0x1.fffffep+127" }),
            false => self.scalar(scalar, bits, floor),
        }
    }
}
