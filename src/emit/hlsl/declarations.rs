//! Resources, variables and functions.

use super::{Hlsl, Writer};
use crate::emit::text::ASSIGNMENT;
use crate::ir::{Block, FunctionId, QualifierFlags, StmtKind, Storage, VariableId};
use crate::lang::{Memory, Type};
use crate::lower::shape::foreign::{Access, Resource, is_lone_sampler};
use crate::target::ResourceKind;
use crate::target::hlsl::register_letter;

impl Writer<'_, Hlsl<'_>> {
    pub(super) fn register(&mut self, resource: &Resource) {
        self.text.push(" : register(");
        self.text.push(register_letter(resource.kind, resource.access == Access::Read));
        self.text.number(resource.slot.binding);
        self.text.push(")");
    }

    pub(super) fn resources(&mut self) {
        for resource in self.language.record.resources.iter().filter(|it| it.kind != ResourceKind::UniformBuffer) {
            let id = resource.variable;
            if resource.kind == ResourceKind::Sampler {
                self.sampler(id);
            } else {
                self.text.push_if(resource.access != Access::Read && self.is_coherent(id), "globallycoherent ");
                self.handle_type(id);
                self.text.push(" ");
                self.name_variable(id);
            }
            self.register(resource);
            self.text.push(";\n");
        }
    }

    fn is_coherent(&self, id: VariableId) -> bool {
        let module = self.module;
        let members = module[module.types.fields_of(module[id].ty)].iter().map(|member| member.qualifiers.memory);
        members.chain([module[id].qualifiers.memory]).any(|it| it.intersects(Memory::COHERENT | Memory::VOLATILE))
    }

    fn sampler(&mut self, texture: VariableId) {
        self.text.push(if self.compares(texture) { "SamplerComparisonState " } else { "SamplerState " });
        self.name_sampler(texture);
    }

    pub(super) fn typed_name(&mut self, id: VariableId) {
        let ty = self.module[id].ty;
        self.type_name(ty);
        self.text.push(" ");
        self.name_variable(id);
        self.lengths(ty);
    }

    pub(super) fn globals(&mut self) {
        for &id in &self.module.globals {
            self.text.push(match self.module[id].storage() {
                Storage::Shared => "groupshared ",
                Storage::Global => "static ",
                _ => continue,
            });
            self.variable(id);
            self.text.push(";\n");
        }
    }

    /// Without its storage and its semicolon.
    pub(super) fn variable(&mut self, id: VariableId) {
        let variable = &self.module[id];
        self.text.push_if(variable.qualifiers.is_const() && variable.initializer.is_some(), "const ");
        self.text.push_if(variable.qualifiers.flags.contains(QualifierFlags::PRECISE), "precise ");
        self.typed_name(id);
        if let Some(value) = variable.initializer {
            self.text.push(" = ");
            self.expr(value, ASSIGNMENT);
        }
    }

    pub(super) fn function(&mut self, id: FunctionId) {
        let (function, is_main) = (&self.module[id], self.module.main == Some(id));
        self.text.push("\n");
        if is_main {
            self.stage_attributes();
        }
        self.result_type(function.result);
        self.start_function(id);
        if is_main {
            self.text.push("main")
        } else {
            self.name_function(id)
        }
        let is_entry = is_main || self.language.record.primitives.patch_function == Some(id);
        self.text.push("(");
        self.list(function.parameters.ids(), |writer, id| match is_entry && writer.module[id].ty.is_array() {
            true => writer.primitive_parameter(id),
            false => writer.parameter(id),
        });
        self.stream(id, true);
        self.text.push(") ");
        self.open();
        let body = function.body.unwrap_or_default();
        self.stmts(body);
        // FXC does not see that every way through a loop or a `switch` returns.
        if function.result != Type::VOID && !self.ends_with_return(body) {
            self.text.push("    return ");
            self.cast_to(function.result);
            self.text.push("0;\n");
        }
        self.close();
        self.text.push("\n");
    }

    fn ends_with_return(&self, body: Block) -> bool {
        self.module[body].last().is_some_and(|last| match last.kind {
            StmtKind::Block(inner) | StmtKind::Sequence(inner) => self.ends_with_return(inner),
            StmtKind::If { accept, reject, .. } => self.ends_with_return(accept) && self.ends_with_return(reject),
            kind => matches!(kind, StmtKind::Return(_)),
        })
    }

    /// An array needs a name for its type.
    fn result_type(&mut self, ty: Type) {
        self.text.push_if(ty.is_array(), "typedef ");
        self.type_name(ty);
        self.text.push(" ");
        if ty.is_array() {
            let name = self.name_own_global("Result");
            self.lengths(ty);
            self.text.push(";\n");
            self.text.repeat(name);
            self.text.push(" ");
        }
    }

    fn parameter(&mut self, id: VariableId) {
        let parameter = &self.module[id];
        if is_lone_sampler(parameter.ty) {
            return self.sampler(id);
        }
        if parameter.ty.as_texture().is_some() {
            self.handle_type(id);
            self.text.push(" ");
            self.name_variable(id);
            if self.has_sampler(id) {
                self.text.push(", ");
                self.sampler(id);
            }
            return;
        }
        self.text.push(match parameter.storage() {
            Storage::ParameterOut => "out ",
            Storage::ParameterInOut => "inout ",
            _ => "",
        });
        if parameter.builtin.is_some() {
            self.interpolation(&parameter.qualifiers);
        }
        self.typed_name(id);
        if parameter.builtin.is_some() {
            self.semantic(parameter.builtin, &parameter.qualifiers, false);
        }
    }
}
