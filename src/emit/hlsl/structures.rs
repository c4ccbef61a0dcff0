//! Structures and constant buffers: the padding of the one, the offsets of the other, and the semantics of ports.

use super::{Hlsl, Writer};
use crate::arena::Id;
use crate::ir::{Field, Qualifiers};
use crate::lang::{BuiltinVariable, Interpolation, Numeric, Sampling, Stage, StructId, Type};
use crate::target::hlsl::HLSL;
use crate::target::{ResourceKind, Supply};
use crate::vulkan::UNIFORM_BLOCK_NAME;

const SCALAR_BYTES: u32 = 4;
const REGISTER_BYTES: u32 = 16;

impl Writer<'_, Hlsl<'_>> {
    pub(super) fn structures(&mut self) {
        let module = self.module;
        let resources = &self.language.record.resources;
        let is_buffer = |id| resources.iter().any(|it| module[it.variable].ty == Type::from_struct(id));
        for id in self.declared_structs().into_iter().filter(|&id| !is_buffer(id)) {
            self.text.push("\nstruct ");
            self.name_struct(id);
            self.text.push(" {\n");
            module.types[id].fields.ids().for_each(|field| self.field(id, field));
            self.text.push("};\n");
        }
    }

    /// The scalars that must follow a field, or HLSL would pack the next into its last register.
    pub(super) fn padding_after(&self, owner: Type, field: Id<Field>) -> u32 {
        let (module, record) = (self.module, self.language.record);
        let size = record.layouts.sizes.get(&owner).filter(|_| record.layouts.in_uniforms.contains(&owner));
        let Some((&size, room)) = size.map(|size| (size, record.layouts.room(field))) else { return 0 };
        let next = module.types.fields_of(owner).ids().find(|next| next.index() > field.index());
        let end = next.map_or(size, |next| record.layouts.room(next).offset);
        let unused_tail = match module.types.innermost(module[field].ty).as_numeric() {
            Some(shape) if shape.is_matrix() || module[field].ty.is_array() => {
                REGISTER_BYTES - u32::from(shape.rows) * SCALAR_BYTES
            }
            _ => 0,
        };
        let gap = (end.saturating_add(unused_tail)).saturating_sub(room.offset.saturating_add(room.size));
        // What does not fit into the rest of a register starts the next by itself.
        let starts_register = |next: Id<Field>| {
            let vector = module[next].ty.as_numeric().filter(|shape| !shape.is_matrix());
            vector.is_none_or(|shape| u32::from(shape.rows) * SCALAR_BYTES > gap)
        };
        let is_needless =
            gap < REGISTER_BYTES && end.is_multiple_of(REGISTER_BYTES) && next.is_some_and(starts_register);
        if is_needless { 0 } else { gap / SCALAR_BYTES }
    }

    fn field(&mut self, owner: StructId, id: Id<Field>) {
        let (module, field, ty) = (self.module, &self.module[id], Type::from_struct(owner));
        let main = &module[module.entry_point()];
        let is_output = main.result == ty;
        let is_port = is_output
            || module[main.parameters].first().is_some_and(|input| input.ty == ty)
            || self.language.record.primitives.structs.contains(&ty);
        let is_varying = if is_output { module.stage != Stage::Fragment } else { module.stage != Stage::Vertex };
        self.text.indent(1);
        if is_port && is_varying {
            self.interpolation(&field.qualifiers);
        }
        self.member_type(field.ty, self.language.record.layouts.in_uniforms.contains(&ty));
        self.name_field(owner, id);
        self.lengths(field.ty);
        if is_port {
            self.semantic(field.builtin, &field.qualifiers, is_output);
        }
        self.text.push(";\n");
        for _ in 0..self.padding_after(ty, id) {
            self.text.push("    uint ");
            self.name_own("padding");
            self.text.push(";\n");
        }
    }

    fn member_type(&mut self, ty: Type, is_laid_out: bool) {
        let is_matrix = self.module.types.innermost(ty).as_numeric().is_some_and(Numeric::is_matrix);
        self.text.push_if(is_matrix && is_laid_out, "row_major ");
        self.type_name(ty);
        self.text.push(" ");
    }

    pub(super) fn interpolation(&mut self, qualifiers: &Qualifiers) {
        self.text.push_if(qualifiers.is_invariant(), "precise ");
        self.text.push(match qualifiers.interpolation {
            Some(Interpolation::Flat) => "nointerpolation ",
            Some(Interpolation::NoPerspective) => "noperspective ",
            _ => "",
        });
        self.text.push(match qualifiers.sampling {
            Some(Sampling::Centroid) => "centroid ",
            Some(Sampling::Sample) => "sample ",
            _ => "",
        });
    }

    pub(super) fn semantic(&mut self, builtin: Option<BuiltinVariable>, qualifiers: &Qualifiers, is_output: bool) {
        let (stage, layout) = (self.module.stage, &qualifiers.layout);
        self.text.push(" : ");
        self.text.push(match builtin.map(|builtin| (HLSL.variable)(builtin, stage)) {
            Some(Supply::Port(name)) => name,
            _ if is_output && stage == Stage::Fragment => "SV_Target",
            _ => "TEXCOORD",
        });
        if let Some(location) = layout.location {
            self.text.number(location + u32::from(layout.index.unwrap_or(0)));
        }
    }

    /// Their members are in scope by themselves.
    pub(super) fn constant_buffers(&mut self) {
        let (module, record) = (self.module, self.language.record);
        for resource in record.resources.iter().filter(|it| it.kind == ResourceKind::UniformBuffer) {
            self.text.push("\ncbuffer ");
            self.name_variable(resource.variable);
            self.register(resource);
            self.text.push(" {\n");
            let block = module[resource.variable].ty;
            let is_loose = module.types.as_struct(block).is_some_and(|it| module.name(it.name) == UNIFORM_BLOCK_NAME);
            for member in module.types.fields_of(block).ids() {
                let offset = record.layouts.room(member).offset;
                self.text.indent(1);
                self.member_type(module[member].ty, true);
                self.name_member(resource.variable, member, is_loose);
                self.lengths(module[member].ty);
                self.text.push(" : packoffset(c");
                self.text.number(offset / REGISTER_BYTES);
                let component = (offset % REGISTER_BYTES / SCALAR_BYTES) as usize;
                self.text.push_first(if component > 0 { 2 } else { 0 }, [b'.', b"xyzw"[component]]);
                self.text.push(");\n");
            }
            self.text.push("};\n");
        }
    }
}
