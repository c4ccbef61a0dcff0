//! Types, and values that are written out.

use super::{Msl, Writer};
use crate::arena::Id;
use crate::emit::text::ASSIGNMENT;
use crate::ir::{Bits, ExprId};
use crate::lang::{Dim, Numeric, Scalar, Texel, Texture, Type};
use crate::lower::shape::foreign::{Access, is_layered_cube};
use crate::target::msl::CAN;

impl Writer<'_, Msl<'_>> {
    #[inline]
    pub(super) fn type_name(&mut self, ty: Type) {
        match ty.as_numeric() {
            Some(shape) => self.c_numeric_type(shape),
            None => self.stored_type(ty, false),
        }
    }

    /// Unlike a C array, `array` can be assigned, passed and returned.
    pub(super) fn stored_type(&mut self, ty: Type, is_atomic: bool) {
        if let Some(array) = self.module.types.as_array(ty) {
            self.text.push("array<");
            self.stored_type(array.element, is_atomic);
            self.text.push(", ");
            self.text.number(array.length.usual().unwrap_or(1));
            self.text.push(">");
        } else if let Some(id) = ty.as_struct() {
            self.text.push_if(self.language.hides_a_type, "struct ");
            self.struct_name(id);
        } else if let Some(texture) = ty.as_texture() {
            self.texture_type(texture, None);
        } else if let Some(shape) = ty.as_numeric() {
            self.text.push_if(is_atomic, "atomic_");
            self.c_numeric_type(shape);
        } else {
            self.text.push(if ty == Type::VOID { "void" } else { "sampler" });
        }
    }

    /// Only an image has an `access`.
    pub(super) fn texture_type(&mut self, texture: Texture, access: Option<Access>) {
        let is_layered = is_layered_cube(texture, CAN);
        self.text.push(if texture.texel == Texel::Shadow { "depth" } else { "texture" });
        self.text.push(match texture.dim {
            Dim::D3 => "3d",
            Dim::Cube if !is_layered => "cube",
            Dim::Multisample => "2d_ms",
            Dim::Buffer => "_buffer",
            _ => "2d",
        });
        self.text.push(if texture.arrayed || is_layered { "_array<" } else { "<" });
        self.type_name(Type::vector(texture.texel.scalar(), 1));
        self.text.push(match access {
            None => ">",
            Some(Access::Read) => ", access::read>",
            Some(Access::Write) => ", access::write>",
            Some(Access::ReadWrite) => ", access::read_write>",
        });
    }

    #[inline(never)]
    pub(super) fn literal(&mut self, ty: Type, value: Id<Bits>, floor: u8) {
        match ty.as_numeric().filter(|shape| shape.is_scalar()) {
            Some(shape) => self.number(shape.scalar, self.module.constants.get(value, 1)[0], floor),
            None => self.literal_of_parts(ty, value),
        }
    }

    #[inline]
    pub(super) fn number(&mut self, scalar: Scalar, bits: Bits, floor: u8) {
        if scalar.bytes() == 4 { self.scalar(scalar, bits, floor) } else { self.sized_number(scalar, bits) }
    }

    /// One that is not of 32 bits. Only `half` and `long` have suffixes, so each is converted.
    #[cold]
    fn sized_number(&mut self, scalar: Scalar, bits: Bits) {
        self.type_name(Type::vector(scalar, 1));
        self.enclose(true, |writer| match scalar {
            Scalar::Float16 => writer.float(bits.real(scalar) as f32),
            // Its digits alone do not fit into a `long`.
            Scalar::Int64 if bits.0 == 1 << 63 => writer.text.push("-9223372036854775807l - 1"),
            _ => {
                writer.text.number(bits.integer(scalar));
                writer.text.push_if(scalar == Scalar::Uint64, "u");
                writer.text.push_if(scalar.bytes() == 8, "l");
            }
        });
    }

    #[inline(never)]
    fn literal_of_parts(&mut self, ty: Type, value: Id<Bits>) {
        let scalars = self.module.constants.get(value, self.module.types.scalars(ty));
        match ty.as_numeric() {
            Some(shape) => self.numeric_literal(shape, scalars),
            None => {
                self.type_name(ty);
                let is_zero = scalars.iter().all(|&bits| bits == Bits(0));
                let parts = self.literal_parts(ty, value).take_while(|_| !is_zero);
                self.braced_parts(ty, parts, |writer, (part, value)| writer.literal(part, value, ASSIGNMENT));
            }
        }
    }

    fn numeric_literal(&mut self, shape: Numeric, scalars: &[Bits]) {
        self.c_numeric_type(shape);
        self.text.push("(");
        if shape.is_made_of_first(scalars) {
            self.number(shape.scalar, scalars[0], ASSIGNMENT);
        } else if shape.is_matrix() {
            let column = Numeric { columns: 1, ..shape };
            self.list(scalars.chunks(shape.rows.into()), |writer, scalars| writer.numeric_literal(column, scalars));
        } else {
            self.list(scalars, |writer, &bits| writer.number(shape.scalar, bits, ASSIGNMENT));
        }
        self.text.push(")");
    }

    /// The value of an array or a structure, without its type.
    pub(super) fn braced_arguments(&mut self, ty: Type, arguments: &[ExprId]) {
        self.braced_parts(ty, arguments, |writer, &argument| writer.expr(argument, ASSIGNMENT));
    }

    /// A structure that also lies in buffers may have padding between its fields.
    fn braced_parts<T>(&mut self, ty: Type, parts: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let (gaps, mut fields) = (&self.language.record.msl.gaps, self.module.types.fields_of(ty).ids());
        self.text.push("{");
        self.list(parts, |writer, part| {
            if fields.next().is_some_and(|field| gaps.contains_key(&field)) {
                writer.text.push("{}, ");
            }
            write(writer, part);
        });
        self.text.push("}");
    }
}
