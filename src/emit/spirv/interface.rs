//! The inputs and outputs of a stage, built-in or not.

use super::emitter::Emitter;
use crate::ir::{Qualifiers, Storage, VariableId};
use crate::lang::{BuiltinVariable, Interpolation, Sampling, Stage, Type};
use crate::vulkan::{blend_index, has_located_members, is_builtin, may_flip, member_locations};
use spirv::{BuiltIn, Capability, Decoration, StorageClass, Word};

include!(concat!(env!("OUT_DIR"), "/spirv_variables.rs"));

impl Emitter<'_> {
    pub fn declare_stage_variable(&mut self, id: VariableId) {
        let (module, variable, placement) = (self.module, &self.module[id], self.placement(id));
        if let Some(builtin) = variable.builtin.filter(|&builtin| self.needs_adjusting(builtin)) {
            let copy = self.declare_plain(id, StorageClass::Private);
            return self.tables.adjusted_inputs.push((builtin, copy));
        }
        let is_block = module.types.is_block(variable.ty);
        let is_known_to_vulkan = variable.builtin.and_then(counterpart).is_some() || is_block && is_builtin(module, id);
        if placement.location.is_none() && !is_known_to_vulkan {
            // Nothing outside the stage reads or writes it, or the entry point fills it from an input attachment.
            self.declare_plain(id, StorageClass::Private);
            return;
        }
        let class = if variable.storage() == Storage::Input { StorageClass::Input } else { StorageClass::Output };
        let pointer = self.declare_plain(id, class);
        if !is_block {
            self.decorate_varying(pointer, None, &variable.qualifiers, variable.builtin);
            variable.builtin.inspect(|&builtin| self.require_for_builtin(builtin));
        } else if variable.qualifiers.is_patch() {
            self.out.decorate(pointer, Decoration::Patch);
        }
        let Some(location) = placement.location else { return };
        if has_located_members(module, variable.ty) {
            let block = self.type_id(module.types.innermost(variable.ty));
            for (member, (_, location)) in (0..).zip(member_locations(module, variable.ty, location)) {
                self.out.annotate(block, Some(member), Decoration::Location, Some(location));
            }
        } else {
            self.out.decorate_with(pointer, Decoration::Location, location);
        }
        if placement.component > 0 {
            self.out.decorate_with(pointer, Decoration::Component, placement.component.into());
        }
        if blend_index(module, id) > 0 {
            self.out.decorate_with(pointer, Decoration::Index, 1);
        }
    }

    /// Whether Vulkan's counterpart of an input means something else than OpenGL's.
    fn needs_adjusting(&self, builtin: BuiltinVariable) -> bool {
        match builtin {
            BuiltinVariable::InstanceID => self.options.subtract_base_instance,
            BuiltinVariable::FragCoord | BuiltinVariable::SamplePosition => may_flip(self.options),
            BuiltinVariable::PointCoord if self.options.keep_orientation => false,
            BuiltinVariable::PointCoord => self.options.flip_y_by_constant || !self.options.flip_y,
            _ => false,
        }
    }

    /// The input that Vulkan offers for a built-in, as it is. There is only one of each.
    pub fn raw_input(&mut self, builtin: BuiltinVariable, ty: Type) -> Word {
        let is_raw = |&id: &VariableId| !self.needs_adjusting(builtin) && self.placement(id).offset.is_none();
        let own = self.module.builtin_variable(builtin).filter(is_raw);
        if let Some(id) = own {
            return self.variable_place(id).pointer;
        }
        if let Some(&(_, pointer)) = self.tables.raw_inputs.iter().find(|(known, _)| *known == builtin) {
            return pointer;
        }
        let pointee = self.type_id(ty);
        let pointer = self.global_variable(StorageClass::Input, pointee, None);
        self.decorate_varying(pointer, None, &Qualifiers::plain(Storage::Input, None), Some(builtin));
        self.require_for_builtin(builtin);
        self.tables.raw_inputs.push((builtin, pointer));
        pointer
    }

    /// Decorates an input or an output, or with `member` a member of such a block.
    pub fn decorate_varying(
        &mut self,
        id: Word,
        member: Option<u32>,
        qualifiers: &Qualifiers,
        builtin: Option<BuiltinVariable>,
    ) {
        let (stage, is_input) = (self.module.stage, qualifiers.storage == Storage::Input);
        let builtin = builtin.and_then(counterpart).map(|(builtin, _)| builtin);
        if let Some(builtin) = builtin {
            self.out.annotate(id, member, Decoration::BuiltIn, Some(builtin as Word));
        }
        let is_interpolated = match stage {
            Stage::Fragment => is_input,
            _ => builtin.is_none() && !(is_input && stage == Stage::Vertex),
        };
        let is_invariant = qualifiers.is_invariant() || self.module.layout.invariant_all;
        let is_per_sample = is_interpolated && qualifiers.sampling == Some(Sampling::Sample);
        if is_per_sample {
            self.out.require(Capability::SampleRateShading);
        }
        let may_change = builtin == Some(BuiltIn::HelperInvocation) && self.options.discard_demotes;
        let interpolation = qualifiers.interpolation.filter(|_| is_interpolated);
        let decorations = [
            (Decoration::Flat, interpolation == Some(Interpolation::Flat)),
            (Decoration::NoPerspective, interpolation == Some(Interpolation::NoPerspective)),
            (Decoration::Centroid, is_interpolated && qualifiers.sampling == Some(Sampling::Centroid)),
            (Decoration::Sample, is_per_sample),
            (Decoration::Patch, qualifiers.is_patch()),
            (Decoration::Invariant, is_invariant && !is_input),
            (Decoration::Volatile, may_change),
        ];
        for (decoration, _) in decorations.into_iter().filter(|(_, applies)| *applies) {
            self.out.annotate(id, member, decoration, None);
        }
    }

    pub fn require_for_builtin(&mut self, builtin: BuiltinVariable) {
        let capability = match (builtin, self.module.stage) {
            (BuiltinVariable::PointSize, Stage::Geometry) => Some(Capability::GeometryPointSize),
            (BuiltinVariable::PointSize, Stage::TessControl | Stage::TessEvaluation) => {
                Some(Capability::TessellationPointSize)
            }
            (BuiltinVariable::PrimitiveID, Stage::Fragment) => Some(Capability::Geometry),
            _ => counterpart(builtin).and_then(|(_, capability)| capability),
        };
        capability.inspect(|&capability| self.out.require(capability));
    }
}
