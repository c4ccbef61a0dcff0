//! Variables: descriptors, inputs and outputs, and payloads.

use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{Contents, Length, QualifierFlags, Storage, Variable, VariableId};
use crate::lang::{Dim, Feature, Memory, Stage, Type};
use crate::source::Span;

/// SPIR-V could hold higher ones, but glslang keeps a location in 12 bits and a binding in 16.
const MOST_LOCATIONS: u32 = 4095;
const MOST_BINDINGS: u32 = 65535;

impl Checker<'_> {
    /// The rules for a variable of any storage, once it has its type and its initializer.
    pub(in crate::check) fn spirv_variable(&mut self, id: VariableId) {
        let variable = self.module[id];
        if variable.ty.is_error() {
            return;
        }
        if variable.qualifiers.layout.constant_id.is_some() || variable.qualifiers.is_specialized() {
            self.specialization_constant(id);
        }
        self.check_vulkan_type(variable.ty, variable.storage(), variable.span);
        if !self.is_vulkan() {
            return;
        }
        let contents = self.module.types.contents(variable.ty);
        let is_const = variable.qualifiers.is_const() || variable.qualifiers.flags.contains(QualifierFlags::READ_ONLY);
        if is_const && self.module.types.innermost(variable.ty).as_reference().is_some() {
            self.report(Code::InvalidQualifier, variable.span, "a variable that is a reference cannot be `const`");
        }
        if variable.initializer.is_some() && contents.contains(Contents::RAY_QUERY) {
            self.report(Code::InvalidInitializer, variable.span, "a ray query cannot have an initializer")
                .help("call `rayQueryInitializeEXT`");
        }
        match variable.storage() {
            Storage::Uniform => self.descriptor_variable(&variable),
            Storage::Input | Storage::Output => self.check_has_location(&variable, false),
            storage if storage.is_payload() => self.payload(id),
            _ => {}
        }
    }

    /// What a variable or a member with this storage cannot hold.
    pub(in crate::check) fn check_vulkan_type(&mut self, ty: Type, storage: Storage, span: Span) {
        let contents = self.module.types.contents(ty);
        let is_private = matches!(storage, Storage::Local | Storage::Global);
        let is_inner_specialized = || self.module.types.lengths(ty).skip(1).any(|length| length.constant().is_some());
        let problem = if contents.contains(Contents::COOPERATIVE) && !is_private {
            "a cooperative matrix can only be a plain variable, a parameter or a result"
        } else if contents.contains(Contents::REFERENCE) && self.port(storage).is_some() {
            "an input or output cannot hold a reference; pass it as a `uint64_t` or a `uvec2`"
        } else if !is_private && storage != Storage::Shared && is_inner_specialized() {
            "here only the outermost size of an array can be a specialization constant"
        } else {
            return;
        };
        self.report(Code::InvalidType, span, problem);
    }

    fn descriptor_variable(&mut self, variable: &Variable) {
        let (element, span) = (self.module.types.innermost(variable.ty), variable.span);
        let contents = self.module.types.contents(element);
        if contents != Contents::SAMPLER && contents != Contents::IMAGE {
            let message = format!("in Vulkan, a uniform {} must be a member of a block", self.describe(element));
            self.report(Code::InvalidBlock, span, message)
                .help("write `layout(binding = 0) uniform Settings { … };`, or use `layout(push_constant)`");
            return;
        }
        self.check_has_binding(variable, "a descriptor");
        let is_subpass =
            element.as_texture().is_some_and(|it| matches!(it.dim, Dim::Subpass | Dim::SubpassMultisample));
        match (is_subpass, variable.qualifiers.layout.input_attachment_index) {
            (true, _) if !self.require(Feature::SubpassInput, span) => {}
            (true, None) => {
                self.report_missing_layout(
                    variable.name,
                    span,
                    "a subpass input needs `layout(input_attachment_index = N)`",
                );
            }
            (true, Some(_))
                if variable.qualifiers.layout.format.is_some()
                    || !(variable.qualifiers.memory - Memory::NON_PRIVATE).is_empty() =>
            {
                self.report(Code::InvalidQualifier, span, "a subpass input has no format and no memory qualifier");
            }
            (false, Some(_)) => {
                self.report(Code::InvalidLayout, span, "`input_attachment_index` is only for subpass inputs");
            }
            _ => {}
        }
    }

    pub(super) fn check_has_binding(&mut self, variable: &Variable, subject: &str) {
        match variable.qualifiers.layout.binding {
            None if !self.config.options.assign_bindings => {
                self.report_missing_layout(
                    variable.name,
                    variable.span,
                    format!("in Vulkan, {subject} needs `layout(binding = N)`"),
                );
            }
            Some(MOST_BINDINGS..) => {
                self.report(Code::InvalidLayout, variable.span, format!("a binding must be below {MOST_BINDINGS}"));
            }
            _ => {}
        }
    }

    /// `has_member_locations` is for a block.
    pub(super) fn check_has_location(&mut self, variable: &Variable, has_member_locations: bool) {
        match variable.qualifiers.layout.location {
            None if !has_member_locations && !self.config.options.assign_locations => {
                self.report_missing_layout(
                    variable.name,
                    variable.span,
                    "in Vulkan, an input or output needs `layout(location = N)`",
                );
            }
            Some(MOST_LOCATIONS..) => {
                self.report(Code::InvalidLayout, variable.span, format!("a location must be below {MOST_LOCATIONS}"));
            }
            _ => {}
        }
    }

    /// A call names its payload by the location.
    pub(super) fn payload(&mut self, id: VariableId) {
        let (variable, storage) = (self.module[id], self.module[id].storage());
        let Some(location) = variable.qualifiers.layout.location else { return };
        let is_callable = matches!(storage, Storage::CallableData | Storage::IncomingCallableData);
        if let Some(earlier) = self.interface.vulkan.payloads.insert((location, is_callable), id) {
            let earlier = self.module[earlier].span;
            self.report(Code::ConflictingLayout, variable.span, format!("the location {location} is already taken"))
                .label(earlier, "by this");
        }
    }

    /// Whether this stage has inputs or outputs of its own with this storage.
    #[inline]
    pub(in crate::check) fn has_ports(&self, storage: Storage) -> bool {
        match self.stage {
            Stage::Mesh => storage == Storage::Output,
            stage => !stage.has_work_groups() && !stage.traces_rays(),
        }
    }

    /// An array of descriptors that has no size, and gets a run-time index, is as long as its descriptor set says.
    /// Tells whether `id` is such an array.
    pub(in crate::check) fn leave_length_to_set(&mut self, id: VariableId, span: Span) -> bool {
        let variable = self.module[id];
        let is_descriptor = matches!(variable.storage(), Storage::Uniform | Storage::Buffer);
        let Some(&array) = self.module.types.as_array(variable.ty).filter(|_| is_descriptor) else { return false };
        self.require(Feature::RuntimeDescriptors, span);
        self.module[id].ty = self.module.types.array_of(array.element, Length::Runtime);
        true
    }
}
