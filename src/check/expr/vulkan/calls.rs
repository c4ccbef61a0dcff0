//! What Vulkan asks of calls of built-in functions, beyond what their rows say.

use crate::arena::{Id, List};
use crate::check::Checker;
use crate::config::VulkanVersion;
use crate::diagnostic::Code;
use crate::ir::{ExprId, Modes};
use crate::lang::{Builtin, Feature, Format, Overload, Role, Scalar, Stage};
use crate::source::Span;

impl Checker<'_> {
    /// Lets a specialized argument stand where a constant must, as one constant. Tells whether it is such an argument.
    #[inline]
    pub(in crate::check::expr) fn specialize_argument(&mut self, role: Role, slot: Id<ExprId>) -> bool {
        let argument = self.module[slot];
        if !matches!(role, Role::Constant | Role::Cluster | Role::Offset | Role::Offsets)
            || !self.is_specialized(argument)
        {
            return false;
        }
        let constant = self.as_specialization_constant(argument);
        self.module[slot] = self.use_variable(constant, self.span_of(argument));
        true
    }

    pub(in crate::check::expr) fn check_vulkan_call(
        &mut self,
        overload: &Overload,
        arguments: List<ExprId>,
        name: Span,
    ) {
        self.interface.vulkan.untaken.pop_if(|untaken| self.module[arguments].contains(untaken));
        let spelling = overload.builtin.spelling();
        match overload.builtin {
            Builtin::TraceRayEXT | Builtin::ExecuteCallableEXT => {
                self.check_payload_exists(overload.builtin, arguments)
            }
            Builtin::ControlBarrier | Builtin::MemoryBarrier => self.check_semantics(overload, arguments, name),
            _ if spelling.starts_with("atomic") || spelling.starts_with("imageAtomic") => {
                self.check_atomic_type(overload, arguments, name);
                self.check_semantics(overload, arguments, name);
            }
            _ if spelling.starts_with("subgroup") => self.check_subgroup_call(overload, arguments, name),
            _ if spelling.starts_with("dFd") || spelling.starts_with("fwidth") => self.check_has_derivatives(name),
            _ => {}
        }
    }

    fn check_payload_exists(&mut self, builtin: Builtin, arguments: List<ExprId>) {
        let (location, is_callable) =
            (self.module[arguments][arguments.len() - 1], builtin == Builtin::ExecuteCallableEXT);
        let number = self.module.integer_value(location).and_then(|number| u32::try_from(number).ok());
        match number.and_then(|number| self.interface.vulkan.payloads.get(&(number, is_callable))) {
            Some(&payload) => {
                self.use_variable(payload, Span::NONE);
            }
            None if !self.module[location].is_constant() && !self.is_specialized(location) => {}
            None => {
                let word = if is_callable { "callableDataEXT" } else { "rayPayloadEXT" };
                self.report(
                    Code::InvalidArgument,
                    self.span_of(location),
                    format!("no `{word}` before this has this location"),
                );
            }
        }
    }

    fn check_atomic_type(&mut self, overload: &Overload, arguments: List<ExprId>, name: Span) {
        let texture = overload.first.as_texture();
        let Some(scalar) = overload.first.scalar().or(texture.map(|it| it.texel.scalar())) else { return };
        let feature = match overload.builtin {
            _ if !scalar.is_float() => None,
            Builtin::ImageAtomicExchange => None,
            Builtin::AtomicMin | Builtin::AtomicMax | Builtin::ImageAtomicMin | Builtin::ImageAtomicMax => {
                Some(Feature::AtomicFloat2)
            }
            _ if scalar == Scalar::Float16 => Some(Feature::AtomicFloat2),
            _ => Some(Feature::AtomicFloat),
        };
        if let Some(feature) = feature {
            self.require(feature, name);
        }
        let image = self.module[arguments][0];
        let Some(root) = self.module.root_variable(image).filter(|_| texture.is_some()) else { return };
        let format = self.module[root].qualifiers.layout.format;
        let is_reported = format.is_some_and(|format| format.channels() > 1);
        if !is_reported
            && !matches!(format, Some(Format::R32f | Format::R32i | Format::R32ui | Format::R64i | Format::R64ui))
        {
            self.report(
                Code::InvalidArgument,
                self.span_of(image),
                "an atomic function needs a format of one channel, with 32 or 64 bits",
            );
        }
    }

    fn check_subgroup_call(&mut self, overload: &Overload, arguments: List<ExprId>, name: Span) {
        self.require_vulkan_version(VulkanVersion::V1_1, name, "a subgroup function");
        let feature = match overload.first.scalar() {
            Some(Scalar::Int8 | Scalar::Uint8) => Some(Feature::SubgroupInt8),
            Some(Scalar::Int16 | Scalar::Uint16) => Some(Feature::SubgroupInt16),
            Some(Scalar::Int64 | Scalar::Uint64) => Some(Feature::SubgroupInt64),
            Some(Scalar::Float16) => Some(Feature::SubgroupFloat16),
            _ => None,
        };
        if let Some(feature) = feature {
            self.require(feature, name);
        }
        if matches!(overload.builtin, Builtin::SubgroupBroadcast | Builtin::SubgroupQuadBroadcast) {
            let id = arguments.id(1);
            if !self.module[self.module[id]].is_constant() && !self.specialize_argument(Role::Constant, id) {
                self.require_vulkan_version(
                    VulkanVersion::V1_2,
                    self.span_of(self.module[id]),
                    "a broadcast from an invocation that is not constant",
                );
            }
        }
    }

    fn check_has_derivatives(&mut self, name: Span) {
        if self.stage != Stage::Fragment
            && !self.module.layout.modes.intersects(Modes::DERIVATIVE_QUADS | Modes::DERIVATIVE_LINEAR)
        {
            self.report(Code::MissingLayout, name, "in this stage, a derivative needs a layout before it")
                .help("add `layout(derivative_group_quadsKHR) in;` or `layout(derivative_group_linearKHR) in;`");
        }
    }

    /// Reports if the caller has named a version of Vulkan, and its SPIR-V is older than that of `needed`.
    pub(in crate::check) fn require_vulkan_version(&mut self, needed: VulkanVersion, span: Span, subject: &str) {
        // Vulkan 1.1 may have SPIR-V 1.4, by an extension.
        let has_later_spirv = self.config.vulkan.spirv_minor.is_some_and(|minor| minor >= 4);
        if let Some(chosen) = self.config.chosen_vulkan().filter(|&chosen| chosen < needed && !has_later_spirv) {
            self.report(Code::Unavailable, span, format!("{subject} needs `{needed}`, but the target is `{chosen}`"))
                .help(format!("choose it with `--target-env {needed}`"));
        }
    }
}
