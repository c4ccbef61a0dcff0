//! Types, and values that are written out.

use super::{Hlsl, Writer};
use crate::arena::Id;
use crate::emit::text::{ASSIGNMENT, PREFIX};
use crate::ir::{Bits, Expr, ExprId, ExprKind};
use crate::lang::{Scalar, Type};

impl Writer<'_, Hlsl<'_>> {
    /// Of an array, that of its innermost elements.
    #[inline]
    pub(super) fn type_name(&mut self, ty: Type) {
        match ty.as_numeric() {
            Some(shape) => self.c_numeric_type(shape),
            None => self.other_type_name(ty),
        }
    }

    #[inline(never)]
    fn other_type_name(&mut self, ty: Type) {
        let ty = self.module.types.innermost(ty);
        match (ty.as_numeric(), ty.as_struct()) {
            (Some(shape), _) => self.c_numeric_type(shape),
            (_, Some(id)) => self.struct_name(id),
            _ => self.text.push("void"),
        }
    }

    /// What follows the name of an array.
    #[inline]
    pub(super) fn lengths(&mut self, ty: Type) {
        if let Some(array) = self.module.types.as_array(ty) {
            self.text.push("[");
            self.text.number(array.length.usual().unwrap_or(1));
            self.text.push("]");
            self.lengths(array.element);
        }
    }

    /// A cast, which repeats a scalar as often as it takes.
    pub(super) fn cast_to(&mut self, ty: Type) {
        self.text.push("(");
        self.type_name(ty);
        self.lengths(ty);
        self.text.push(")");
    }

    #[inline(never)]
    pub(super) fn literal(&mut self, ty: Type, value: Id<Bits>, floor: u8) {
        match ty.as_numeric().filter(|shape| shape.is_scalar()) {
            Some(shape) => self.number(shape.scalar, self.module.constants.get(value, 1)[0], floor),
            None => self.literal_of_parts(ty, value, floor),
        }
    }

    /// An array or a structure is in braces, unless it is all zeros.
    #[inline(never)]
    fn literal_of_parts(&mut self, ty: Type, value: Id<Bits>, floor: u8) {
        let (module, scalars) = (self.module, self.module.constants.get(value, self.module.types.scalars(ty)));
        let is_uniform = scalars.iter().all(|&bits| bits == scalars[0]);
        match ty.as_numeric() {
            Some(shape) if is_uniform => self.enclose(PREFIX < floor, |writer| {
                writer.cast_to(ty);
                writer.number(shape.scalar, scalars[0], PREFIX + 1);
            }),
            Some(shape) => {
                self.c_numeric_type(shape);
                self.enclose(true, |writer| {
                    writer.list(scalars, |writer, &bits| writer.number(shape.scalar, bits, ASSIGNMENT))
                });
            }
            None if is_uniform && scalars[0] == Bits(0) => self.enclose(PREFIX < floor, |writer| {
                writer.cast_to(ty);
                writer.text.push("0");
            }),
            None => {
                let mut next = value.index();
                self.braced(ty, |writer, _, part| {
                    writer.literal(part, Id::new(next), ASSIGNMENT);
                    next += module.types.scalars(part) as usize;
                });
            }
        }
    }

    /// The elements or fields of an initializer. `write` gets the position and the type of each.
    pub(super) fn braced(&mut self, ty: Type, mut write: impl FnMut(&mut Self, usize, Type)) {
        let module = self.module;
        self.text.push("{");
        if let Some(array) = module.types.as_array(ty) {
            let positions = 0..array.length.usual().unwrap_or(0) as usize;
            self.list(positions, |writer, position| write(writer, position, array.element));
        }
        self.list(module.types.fields_of(ty).ids().enumerate(), |writer, (position, field)| {
            write(writer, position, module[field].ty);
            (0..writer.padding_after(ty, field)).for_each(|_| writer.text.push(", 0"));
        });
        self.text.push("}");
    }

    /// Without its suffix DXC may compute with a number as a `double`.
    #[inline]
    fn number(&mut self, scalar: Scalar, bits: Bits, floor: u8) {
        if scalar != Scalar::Float || !bits.float().is_finite() {
            return self.scalar(scalar, bits, floor);
        }
        self.enclose(bits.float().is_sign_negative() && PREFIX < floor, |writer| {
            writer.scalar(scalar, bits, ASSIGNMENT);
            writer.text.push("f");
        });
    }

    /// A value that must be known when the shader is compiled.
    pub(super) fn immediate(&mut self, id: ExprId) {
        match self.module[id] {
            Expr { kind: ExprKind::Variable(_), value: Some(value), ty, .. } => self.literal(ty, value, ASSIGNMENT),
            _ => self.expr(id, ASSIGNMENT),
        }
    }
}
