//! The inputs and outputs of a stage, built-in or not.

use super::emitter::Emitter;
use super::writer::SpirvVersion;
use crate::ir::{Capture, Layout, Qualifiers, Storage, VariableId};
use crate::lang::{BuiltinVariable, Interpolation, Sampling, Stage};
use crate::source::Span;
use spirv::{BuiltIn, Capability, Decoration, StorageClass, Word};

include!(concat!(env!("OUT_DIR"), "/spirv_variables.rs"));

impl Emitter<'_> {
    pub fn declare_stage_variable(&mut self, id: VariableId) {
        let (module, variable) = (self.module, &self.module[id]);
        let (is_block, layout) = (module.types.is_block(variable.ty), &variable.qualifiers.layout);
        let is_known_to_vulkan = variable.builtin.and_then(counterpart).is_some() || is_block && module.is_builtin(id);
        if layout.location.is_none() && !is_known_to_vulkan {
            // Nothing outside the stage reads or writes it.
            self.declare_plain(id, StorageClass::Private);
            return;
        }
        let class = if variable.storage() == Storage::Input { StorageClass::Input } else { StorageClass::Output };
        let pointer = self.declare_plain(id, class);
        if !is_block {
            self.decorate_varying(pointer, None, &variable.qualifiers, variable.builtin);
        } else if variable.qualifiers.is_patch() {
            self.out.decorate(pointer, Decoration::Patch);
        } else if variable.qualifiers.interpolation == Some(Interpolation::PerVertex) {
            self.decorate_rate(pointer, None, &variable.qualifiers, None);
        }
        if let Some(builtin) = variable.builtin {
            self.require_for_builtin(builtin, variable.span);
        }
        if class == StorageClass::Output {
            self.decorate_feedback(pointer, id);
        }
        let block = module.types.innermost(variable.ty);
        match &module[module.types.fields_of(block)] {
            members @ [first, ..] if first.qualifiers.layout.location.is_some() => {
                let block = self.type_id(block);
                (0..)
                    .zip(members)
                    .for_each(|(index, it)| self.decorate_location(block, Some(index), &it.qualifiers.layout));
            }
            _ => self.decorate_location(pointer, None, layout),
        }
    }

    fn decorate_location(&mut self, id: Word, member: Option<u32>, layout: &Layout) {
        let decorations = [
            (Decoration::Location, layout.location),
            (Decoration::Component, layout.component.map(Word::from)),
            (Decoration::Index, layout.index.filter(|&index| index > 0).map(Word::from)),
        ];
        for (decoration, value) in decorations.into_iter().filter(|(_, value)| value.is_some()) {
            self.out.annotate(id, member, decoration, value);
        }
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
        let may_change = !self.has_memory_model() && builtin.is_some_and(|builtin| self.may_change(builtin));
        let builtin = match builtin.and_then(counterpart) {
            Some((BuiltIn::InstanceIndex, _)) if stage.traces_rays() => Some(BuiltIn::InstanceId),
            Some((BuiltIn::InstanceIndex, _)) if self.is_for_opengl() => Some(BuiltIn::InstanceId),
            Some((BuiltIn::VertexIndex, _)) if self.is_for_opengl() => Some(BuiltIn::VertexId),
            other => other.map(|(builtin, _)| builtin),
        };
        self.decorate_rate(id, member, qualifiers, builtin);
        if let Some(builtin) = builtin {
            self.out.annotate(id, member, Decoration::BuiltIn, Some(builtin as Word));
        }
        if let Some(capture) = qualifiers.layout.capture {
            self.out.annotate(id, member, Decoration::Offset, Some(capture.offset.into()));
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

    pub fn require_for_builtin(&mut self, builtin: BuiltinVariable, span: Span) {
        use BuiltinVariable::*;
        let before_geometry = matches!(self.module.stage, Stage::Vertex | Stage::TessEvaluation);
        let capability = match (builtin, self.module.stage) {
            (PointSize, Stage::Geometry) => Some(Capability::GeometryPointSize),
            (PointSize, Stage::TessControl | Stage::TessEvaluation) => Some(Capability::TessellationPointSize),
            (Layer | ViewportIndex, Stage::Mesh) => None,
            (PrimitiveID, Stage::Fragment) => Some(Capability::Geometry),
            (Layer | ViewportIndex, _) if before_geometry && self.out.version < SpirvVersion(5) => {
                Some(Capability::ShaderViewportIndexLayerEXT)
            }
            (Layer, _) if before_geometry => Some(Capability::ShaderLayer),
            (ViewportIndex, _) if before_geometry => Some(Capability::ShaderViewportIndex),
            (SubgroupSize | SubgroupInvocationID, _)
            | (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _)
                if self.out.version < SpirvVersion(3) =>
            {
                Some(Capability::SubgroupBallotKHR)
            }
            _ => counterpart(builtin).and_then(|(_, capability)| capability),
        };
        if let Some(capability) = capability {
            self.require_at(capability, span);
        }
    }

    /// The stream of an output, and the buffer that transform feedback puts it or its members in.
    fn decorate_feedback(&mut self, pointer: Word, id: VariableId) {
        let (module, layout) = (self.module, &self.module[id].qualifiers.layout);
        let members = module[module.types.fields_of(module.types.innermost(module[id].ty))].iter();
        let mut layouts = std::iter::once(layout).chain(members.map(|member| &member.qualifiers.layout));
        if let Some(stream) = layouts.clone().find_map(|layout| layout.stream).filter(|&stream| stream > 0) {
            self.out.require(Capability::GeometryStreams);
            self.out.decorate_with(pointer, Decoration::Stream, stream.into());
        }
        if let Some(Capture { buffer, .. }) = layouts.find_map(|layout| layout.capture) {
            self.out.require(Capability::TransformFeedback);
            let stride = module.layout.capture_strides[usize::from(buffer)].unwrap_or(0);
            self.out.decorate_with(pointer, Decoration::XfbBuffer, buffer.into());
            self.out.decorate_with(pointer, Decoration::XfbStride, stride.into());
        }
    }
}
