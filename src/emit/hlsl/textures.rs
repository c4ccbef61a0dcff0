//! Textures and images: their types, lookups and sizes.

use super::{Hlsl, Writer};
use crate::emit::text::foreign::scalar_name;
use crate::emit::text::{ASSIGNMENT, POSTFIX};
use crate::ir::{ExprId, ExprKind, VariableId};
use crate::lang::{Dim, Format, Scalar, Texel, Texture, TextureClass, Type};
use crate::lower::shape::foreign::{Access, Operation, Parts, is_layered_cube};
use crate::target::hlsl::CAN;

/// All that the type of a texture, an image or a storage buffer depends on.
#[derive(Clone, Copy, PartialEq)]
struct Handle {
    is_written: bool,
    name: &'static str,
    /// What its one or four components are, if it is no buffer: a qualifier, a scalar and a size.
    texel: [&'static str; 3],
}

impl Writer<'_, Hlsl<'_>> {
    fn handle(&self, id: VariableId) -> Handle {
        let resources = &self.language.record.resources;
        let is_written = resources.iter().any(|it| it.variable == id && it.access != Access::Read);
        let Some(texture) = self.module[id].ty.as_texture() else {
            return Handle { is_written, name: "ByteAddressBuffer", texel: [""; 3] };
        };
        let format = self.module[id].qualifiers.layout.format.filter(|_| is_written);
        let qualifier = match format.map(Format::spelling) {
            Some(format) if format.ends_with("_snorm") => "snorm ",
            Some(format) if !format.ends_with(['f', 'i']) => "unorm ",
            _ => "",
        };
        // Only these can be the target of an atomic function.
        let is_scalar = matches!(format, Some(Format::R32f | Format::R32i | Format::R32ui));
        let size = if is_scalar || texture.texel == Texel::Shadow { "" } else { "4" };
        Handle {
            is_written,
            name: texture_name(texture),
            texel: [qualifier, scalar_name(texture.texel.scalar()), size],
        }
    }

    pub(super) fn handle_type(&mut self, id: VariableId) {
        self.spell_handle(self.handle(id));
    }

    fn spell_handle(&mut self, Handle { is_written, name, texel: [qualifier, scalar, size] }: Handle) {
        self.text.push_if(is_written, "RW");
        self.text.push(name);
        if !scalar.is_empty() {
            ["<", qualifier, scalar, size, ">"].into_iter().for_each(|piece| self.text.push(piece));
        }
    }

    fn handle_of(&self, mention: ExprId) -> Option<Handle> {
        let ExprKind::Variable(id) = self.module[mention].kind else { return None };
        Some(self.handle(id))
    }

    /// `GetDimensions` has no result. These give the extent, then the layers, and last the levels or samples.
    pub(super) fn dimension_functions(&mut self) {
        let mut known = Vec::new();
        for &id in &self.language.record.uses.measured {
            let handle = self.handle(id);
            if known.contains(&handle) {
                continue;
            }
            known.push(handle);
            let has_levels = handle.name.starts_with("Texture") && !handle.is_written;
            let (is_multisample, is_deep) = (handle.name.contains("MS"), handle.name.ends_with(['y', 'D']));
            let is_deep = is_deep && handle.name != "Texture2D";
            self.text.push("\nint4 dimensions(");
            self.spell_handle(handle);
            let pieces = [
                " of, int level) {\n    uint4 size = 0;\n    of.GetDimensions(",
                if has_levels && !is_multisample { "uint(level), size.x" } else { "size.x" },
                if handle.name.starts_with("Texture") { ", size.y" } else { "" },
                if is_deep { ", size.z" } else { "" },
                if has_levels { ", size.w" } else { "" },
                ");\n    return int4(size);\n}\n",
            ];
            pieces.into_iter().for_each(|piece| self.text.push(piece));
        }
    }

    #[inline(never)]
    pub(super) fn intrinsic(&mut self, operation: Operation, ty: Type, parts: Parts) {
        match operation {
            Operation::Sample | Operation::Gather => self.filtered(operation, parts),
            Operation::Fetch | Operation::Store => self.texel(ty, parts),
            Operation::Size => self.measure(parts, &").xyz"[..2 + self.module.types.scalars(ty) as usize]),
            Operation::Layers => self.measure(parts, ").z"),
            Operation::Levels | Operation::Samples => self.measure(parts, ").w"),
            Operation::Detail | Operation::AtomicLoad | Operation::AtomicStore => unreachable!("HLSL needs none"),
        }
    }

    fn measure(&mut self, parts: Parts, ending: &str) {
        self.pattern("dimensions($0, ", Type::VOID, &[parts.subject], ASSIGNMENT);
        match parts.level {
            Some(level) => self.expr(level, ASSIGNMENT),
            None => self.text.push("0"),
        }
        self.text.push(ending);
    }

    /// One vector of these parts.
    fn joined(&mut self, scalar: Scalar, parts: [Option<ExprId>; 3]) {
        let (module, parts) = (self.module, parts.into_iter().flatten());
        let has_several = parts.clone().count() > 1;
        if has_several {
            let size: u32 = parts.clone().map(|part| module.types.scalars(module[part].ty)).sum();
            self.type_name(Type::vector(scalar, size as u8));
        }
        self.enclose(has_several, |writer| writer.list(parts, |writer, part| writer.expr(part, ASSIGNMENT)));
    }

    fn filtered(&mut self, operation: Operation, parts: Parts) {
        let Parts { subject, coordinate, layer, reference, bias, level, slope_x, slope_y, offset, component, .. } =
            parts;
        self.expr(subject, POSTFIX);
        self.text.push(match component.and_then(|component| self.module.integer_value(component)) {
            Some(component) => [".Gather(", ".GatherGreen(", ".GatherBlue(", ".GatherAlpha("][component as usize & 3],
            None if operation == Operation::Gather => ".GatherCmp(",
            None if reference.is_some() && level.is_some() => ".SampleCmpLevelZero(",
            None if reference.is_some() => ".SampleCmp(",
            None if level.is_some() => ".SampleLevel(",
            None if bias.is_some() => ".SampleBias(",
            None if slope_x.is_some() => ".SampleGrad(",
            None => ".Sample(",
        });
        self.sampler_in(&parts);
        self.text.push(", ");
        self.joined(Scalar::Float, [coordinate, layer, None]);
        for argument in [reference.or(level), bias, slope_x, slope_y, offset].into_iter().flatten() {
            self.text.push(", ");
            self.immediate(argument);
        }
        self.text.push(")");
    }

    fn texel(&mut self, ty: Type, Parts { subject, coordinate, layer, level, sample, value, .. }: Parts) {
        let is_image = self.module[subject].ty.as_texture().is_some_and(|it| it.class == TextureClass::Image);
        let is_scalar = is_image && self.handle_of(subject).is_some_and(|handle| handle.texel[2].is_empty());
        let is_widened = is_scalar && value.is_none();
        if is_widened {
            self.type_name(ty);
            self.text.push("(");
        }
        self.expr(subject, POSTFIX);
        self.text.push(if is_image { "[" } else { ".Load(" });
        self.joined(Scalar::Int, [coordinate, layer, level]);
        self.clause(", ", sample, if is_image { "]" } else { ")" });
        self.text.push_if(is_widened, ", 0, 0, 1)");
        if let Some(value) = value {
            self.text.push(" = ");
            self.expr(value, if is_scalar { POSTFIX } else { ASSIGNMENT });
            self.text.push_if(is_scalar, ".x");
        }
    }
}

fn texture_name(texture: Texture) -> &'static str {
    match (texture.dim, texture.arrayed) {
        _ if is_layered_cube(texture, CAN) => "Texture2DArray",
        (Dim::Buffer, _) => "Buffer",
        (Dim::D3, _) => "Texture3D",
        (Dim::Cube, false) => "TextureCube",
        (Dim::Cube, true) => "TextureCubeArray",
        (Dim::Multisample, false) => "Texture2DMS",
        (Dim::Multisample, true) => "Texture2DMSArray",
        (_, false) => "Texture2D",
        (_, true) => "Texture2DArray",
    }
}
