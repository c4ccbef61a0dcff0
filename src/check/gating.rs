//! The one way in which anything is held to a version, a stage or an extension. A shut gate is reported, and the
//! checker then goes on as if it were open.

use super::Checker;
use crate::diagnostic::{Code, Unavailable};
use crate::ir::Contents;
use crate::lang::{Feature, Gate, Keyword, Name, Stage, Type};
use crate::source::Span;

impl Checker<'_> {
    /// Whether the gate is open, without counting that as a use.
    #[inline]
    pub(super) fn is_open(&self, gate: &Gate, span: Span) -> bool {
        gate.is_core(self.dialect, self.stage)
            || gate.is_open(self.dialect, self.stage, self.directives.extensions_at(span.start).enabled)
    }

    /// Goes through the gate if it is open, and notes the extension that opened it.
    #[inline]
    pub(super) fn pass(&mut self, gate: &Gate, span: Span) -> bool {
        gate.is_core(self.dialect, self.stage) || self.pass_by_extension(gate, span)
    }

    fn pass_by_extension(&mut self, gate: &Gate, span: Span) -> bool {
        let state = self.directives.extensions_at(span.start);
        if !gate.is_open(self.dialect, self.stage, state.enabled) {
            return false;
        }
        let opening = gate.extensions & state.enabled;
        let quiet = opening - state.warned;
        self.module.notes.used_extensions |= if quiet.is_empty() { opening } else { quiet };
        if quiet.is_empty()
            && let Some(extension) = opening.iter().next()
        {
            self.report(Code::ExtensionUsed, span, format!("this uses the extension `{extension}`"));
        }
        true
    }

    /// Whether the shader has the feature here, or the rule holds for it, without counting that as a use.
    #[inline(always)]
    pub(super) fn has(&self, feature: Feature, span: Span) -> bool {
        feature.is_built() && self.is_open(feature.gate(), span)
    }

    /// Whether the shader has used the feature so far.
    #[inline(always)]
    pub(super) fn has_used(&self, feature: Feature) -> bool {
        feature.is_built() && self.module.notes.features.contains(feature)
    }

    /// Uses the feature if the shader may, and tells whether it may.
    #[inline(always)]
    pub(super) fn try_feature(&mut self, feature: Feature, span: Span) -> bool {
        feature.is_built() && self.pass_feature(feature, span)
    }

    #[inline]
    fn pass_feature(&mut self, feature: Feature, span: Span) -> bool {
        let is_open = self.pass(feature.gate(), span);
        if is_open {
            self.module.notes.features.insert(feature);
            if feature.is_built()
                && matches!(feature, Feature::Subroutine | Feature::BindlessHandle | Feature::BindlessLayout)
            {
                self.module.notes.unportable.push((feature, span));
            }
        }
        is_open
    }

    /// Uses the feature, and reports if the shader may not.
    #[inline(always)]
    pub(super) fn require(&mut self, feature: Feature, span: Span) -> bool {
        self.pass_or_report(feature, span) && feature.is_built()
    }

    #[inline]
    fn pass_or_report(&mut self, feature: Feature, span: Span) -> bool {
        self.pass_feature(feature, span) || self.report_missing(feature, span)
    }

    #[cold]
    #[inline(never)]
    fn report_missing(&mut self, feature: Feature, span: Span) -> bool {
        let (unavailable, source) = (self.unavailable(feature.gate()), self.source);
        if self.has_given_up {
            return false;
        }
        if feature == Feature::Attribute {
            unavailable.report(self.diagnostics, source, span, "attribute");
        } else {
            unavailable.report_phrase(self.diagnostics, source, span.into(), feature.description());
        }
        false
    }

    /// For a keyword or a built-in.
    #[cold]
    pub(super) fn report_unavailable(&mut self, gate: &Gate, span: Span, name: Name) {
        if !self.has_given_up {
            self.unavailable(gate).report(self.diagnostics, self.source, span, name.fixed_spelling());
        }
    }

    /// Of several shut gates, the one that the shader is closest to opening.
    pub(super) fn nearest_gate(&self, gates: impl Iterator<Item = &'static Gate>) -> Option<&'static Gate> {
        let offered = self.directives.offered;
        gates.min_by_key(|gate| {
            (
                !gate.is_open(self.dialect, self.stage, offered),
                !gate.fits(self.dialect, self.stage),
                gate.core_versions(self.dialect).next().is_none(),
            )
        })
    }

    pub(super) fn unavailable<'g>(&self, gate: &'g Gate) -> Unavailable<'g> {
        Unavailable { gate, dialect: self.dialect, stage: self.stage, offered: self.directives.offered }
    }

    /// Whether `ty` is or holds something that is no value. Bindless samplers and images are values.
    #[inline]
    pub(super) fn is_opaque(&mut self, ty: Type, span: Span) -> bool {
        let handles = self.module.types.contents(ty) & Contents::OPAQUE;
        let may_be_bindless = (Contents::SAMPLER | Contents::IMAGE).contains(handles);
        !(handles.is_empty() || may_be_bindless && self.try_feature(Feature::BindlessHandle, span))
    }

    pub(super) fn check_stage_exists(&mut self) {
        let feature = match self.stage {
            Stage::Vertex | Stage::Fragment => return,
            Stage::Compute => Feature::ComputeStage,
            Stage::Geometry => Feature::GeometryStage,
            Stage::TessControl | Stage::TessEvaluation => Feature::TessellationStage,
            Stage::Task | Stage::Mesh => Feature::MeshStage,
            _ => Feature::RayStage,
        };
        // In a stage that is not there, everything that belongs to it would be reported too.
        self.has_given_up =
            self.directives.is_cut_short || !self.require(feature, self.where_stage_is_enabled(feature));
    }

    /// Where `#extension` may follow other tokens, that of the stage may too.
    fn where_stage_is_enabled(&self, feature: Feature) -> Span {
        if self.is_vulkan() && self.has(feature, self.end_of_shader()) { self.end_of_shader() } else { Span::token(0) }
    }

    pub(super) fn end_of_shader(&self) -> Span {
        Span::token(self.source.tokens.len() as u32 - 1)
    }

    /// Notes the extension, if any, that makes the token at `span` a keyword.
    #[inline]
    pub(super) fn pass_keyword(&mut self, span: Span) {
        if let Some(keyword) = self.source.token(span.start).as_name().and_then(Keyword::named) {
            self.pass(keyword.gate.get(), span.first_token());
        }
    }
}
