//! The outputs of a mesh shader, which are arrays by vertex or by primitive: GL_EXT_mesh_shader.

use crate::check::Checker;
use crate::check::builtins::builtin_field;
use crate::check::declare::qualifiers::{Kinds, Written};
use crate::diagnostic::Code;
use crate::ir::{Field, Length, QualifierFlags, Qualifiers, Storage, StructKind, Usage};
use crate::lang::{BuiltinVariable, Feature, Name, Type};
use crate::source::Span;
use crate::syntax::tree::{Declarator, Identifier};

/// The members of `gl_MeshPerPrimitiveEXT`.
const PER_PRIMITIVE: [(BuiltinVariable, Type); 5] = [
    (BuiltinVariable::PrimitiveID, Type::INT),
    (BuiltinVariable::Layer, Type::INT),
    (BuiltinVariable::ViewportIndex, Type::INT),
    (BuiltinVariable::CullPrimitiveEXT, Type::BOOL),
    (BuiltinVariable::PrimitiveShadingRateEXT, Type::INT),
];

impl Checker<'_> {
    /// The number of elements of a mesh shader's output, if it is known yet.
    pub(in crate::check) fn mesh_length(&self, qualifiers: &Qualifiers) -> Option<u32> {
        let layout = &self.module.layout;
        if qualifiers.is_per_primitive() { layout.max_primitives } else { layout.max_vertices }.map(|most| most.max(1))
    }

    /// `ty` with the length of such outputs, as far as that is known.
    pub(in crate::check) fn mesh_array(&mut self, ty: Type, qualifiers: &Qualifiers, span: Span) -> Type {
        let (Some(&array), Some(known)) = (self.module.types.as_array(ty), self.mesh_length(qualifiers)) else {
            return ty;
        };
        if array.length.usual().is_some_and(|written| written != known) {
            let layout = if qualifiers.is_per_primitive() { "max_primitives" } else { "max_vertices" };
            self.report(
                Code::InvalidArraySize,
                span,
                format!("the size must be left out, or be `{layout}`, which is {known}"),
            );
        }
        self.module.types.array_of(array.element, Length::Fixed(known))
    }

    /// For the outputs that were declared before the layout.
    pub(in crate::check::declare) fn size_mesh_outputs(&mut self) {
        for position in 0..self.module.globals.len() {
            let id = self.module.globals[position];
            let variable = self.module[id];
            if variable.storage() == Storage::Output {
                self.module[id].ty = self.mesh_array(variable.ty, &variable.qualifiers, variable.span);
            }
        }
    }

    pub(in crate::check) fn per_primitive_type(&mut self) -> Type {
        let start = self.buffers.fields.len();
        let has_rate = self.has(Feature::PrimitiveShadingRate, self.end_of_shader());
        for (builtin, ty) in
            PER_PRIMITIVE.into_iter().filter(|(it, _)| has_rate || *it != BuiltinVariable::PrimitiveShadingRateEXT)
        {
            let mut field = Field { builtin: Some(builtin), ..builtin_field(builtin.name(), ty, Storage::Output) };
            field.qualifiers.flags |= QualifierFlags::PER_PRIMITIVE;
            field.qualifiers.precision = field.qualifiers.precision.filter(|_| ty.takes_precision());
            self.buffers.fields.push(field);
        }
        self.finish_struct(Name::MESH_PER_PRIMITIVE, StructKind::Block, start, Span::NONE)
    }

    /// `out gl_MeshPerVertexEXT { … } gl_MeshVerticesEXT[];` and its twin, whose members were pushed from `start` on.
    pub(in crate::check::declare) fn redeclare_mesh_block(
        &mut self,
        name: Identifier,
        block: Qualifiers,
        start: usize,
        instance: Option<Declarator>,
    ) {
        let is_per_primitive = name.name == Name::MESH_PER_PRIMITIVE;
        let builtin =
            if is_per_primitive { BuiltinVariable::MeshPrimitivesEXT } else { BuiltinVariable::MeshVerticesEXT };
        let written: Vec<Field> = self.buffers.fields.drain(start..).collect();
        let Some(instance) =
            instance.filter(|it| it.name.name == builtin.name() && block.is_per_primitive() == is_per_primitive)
        else {
            let qualifiers = if is_per_primitive { "perprimitiveEXT out" } else { "out" };
            let message = format!(
                "this block is declared as `{qualifiers} {} {{ ... }} {}[]`",
                self.name(name.name),
                builtin.spelling()
            );
            self.report(Code::InvalidRedeclaration, name.span(), message);
            return;
        };
        let members: Vec<Field> = match is_per_primitive {
            true => written.into_iter().filter_map(|member| self.primitive_member(member)).collect(),
            false => written
                .into_iter()
                .filter_map(|member| self.builtin_member(member, BuiltinVariable::PER_VERTEX, name))
                .collect(),
        };
        self.redeclare_vertex_array(builtin, &members, instance);
    }

    fn primitive_member(&mut self, member: Field) -> Option<Field> {
        let known = PER_PRIMITIVE.iter().find(|&&(builtin, ty)| builtin.name() == member.name && ty == member.ty);
        if known.is_none() {
            let message =
                format!("`gl_MeshPerPrimitiveEXT` has no {} `{}`", self.describe(member.ty), self.name(member.name));
            self.report(Code::InvalidRedeclaration, member.span, message);
        }
        known.map(|&(builtin, _)| Field { builtin: Some(builtin), ..member })
    }

    /// `out uvec3 gl_PrimitiveTriangleIndicesEXT[4];`. Tells whether `builtin` is such an array.
    pub(in crate::check::declare) fn redeclare_mesh_indices(
        &mut self,
        builtin: BuiltinVariable,
        written: &Written,
        element: Type,
        declarator: &Declarator,
    ) -> bool {
        use BuiltinVariable::{PrimitiveLineIndicesEXT, PrimitivePointIndicesEXT, PrimitiveTriangleIndicesEXT};
        let span = declarator.name.span();
        let is_indices =
            matches!(builtin, PrimitiveLineIndicesEXT | PrimitivePointIndicesEXT | PrimitiveTriangleIndicesEXT);
        if !self.has(Feature::MeshLayout, span) || !is_indices || !self.is_at_global_scope() {
            return false;
        }
        let Some(id) = self.builtin_variable(builtin, span) else { return true };
        self.allow_only(written, Kinds::STORAGE | Kinds::PRECISION | Kinds::PER_PRIMITIVE, "the indices of a mesh");
        let (ty, old) = (self.array_type(element, declarator.dimensions), self.module[id]);
        if self.module.types.lengths(ty).count() != 1
            || element != self.module.types.innermost(old.ty)
            || self.global_storage(written) != Storage::Output
        {
            self.report(
                Code::InvalidRedeclaration,
                span,
                format!("`{}` must keep its storage and its type", builtin.spelling()),
            );
            return true;
        }
        (self.module[id].ty, self.module[id].span) = (self.mesh_array(ty, &old.qualifiers, span), span);
        self.module[id].usage |= Usage::REDECLARED;
        true
    }
}
