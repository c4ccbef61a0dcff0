//! What a shader for Vulkan says of its stage as a whole: the local size, and the modes.

use crate::arena::List;
use crate::check::Checker;
use crate::check::declare::layout::WrittenLayout;
use crate::check::declare::qualifiers::{Kinds, Written};
use crate::diagnostic::Code;
use crate::ir::Modes;
use crate::lang::{BuiltinVariable, Feature, Layouts, Name};
use crate::source::Span;
use crate::syntax::tree::Attribute;

impl Checker<'_> {
    /// Each declaration may give some axes of the local size. Afterwards `layout` has all of them.
    pub(in crate::check::declare) fn vulkan_stage_layout(&mut self, layout: &mut WrittenLayout) {
        let span = layout.span;
        for axis in 0..3 {
            let known = self.interface.vulkan.local_size[axis];
            self.interface.vulkan.local_size[axis] =
                self.agreed(known, layout.local_size[axis], "work-group size", span);
            let known = self.module.layout.local_size_ids[axis];
            self.module.layout.local_size_ids[axis] =
                self.agreed(known, layout.stage.local_size_ids[axis], "constant for the work-group size", span);
        }
        let is_specialized = layout.stage.local_size_ids != [None; 3];
        if layout.stage.local_size.is_some() || is_specialized {
            layout.stage.local_size = Some(self.interface.vulkan.local_size.map(|size| size.unwrap_or(1)));
            self.module.layout.local_size = layout.stage.local_size;
            self.update_group_size();
        }
        self.module.layout.modes |= layout.stage.modes;
        if self.module.layout.modes.contains(Modes::DERIVATIVE_QUADS | Modes::DERIVATIVE_LINEAR) {
            self.report(Code::ConflictingLayout, span, "derivatives are taken either in quads or in lines");
        }
    }

    /// `layout(primitive_culling);`
    pub(in crate::check::declare) fn lone_layout(&mut self, written: &Written) {
        let subject = "a layout that stands alone";
        self.allow_only(written, Kinds::LAYOUT, subject);
        let layout = self.written_layout(written, Layouts::PRIMITIVE_CULLING, subject);
        self.module.layout.modes |= layout.stage.modes;
    }

    #[cold]
    pub(in crate::check::declare) fn function_attributes(&mut self, function: Name, attributes: List<Attribute>) {
        for attribute in &self.tree[attributes] {
            let span = attribute.name.span();
            let (feature, mode) = match self.spelling(span) {
                "maximally_reconverges" => (Feature::MaximalReconvergence, Modes::MAXIMAL_RECONVERGENCE),
                "subgroup_uniform_control_flow" => (Feature::SubgroupUniformFlow, Modes::SUBGROUP_UNIFORM_FLOW),
                _ => (Feature::FunctionAttribute, Modes::empty()),
            };
            if !self.require(feature, span) {
                continue;
            }
            let argument = attribute.argument.map(|argument| self.full_expression(argument));
            if argument.is_some_and(|argument| !self.check_attribute_argument(argument)) {
                continue;
            }
            if mode.is_empty() || function != Name::MAIN || attribute.argument.is_some() {
                self.report(Code::IgnoredAttribute, span, "this attribute means nothing on this function");
            } else {
                self.module.layout.modes |= mode;
            }
        }
    }

    /// Gives a stage with work groups the local size that it has when it says nothing.
    pub(in crate::check) fn settle_local_size(&mut self) {
        self.module.layout.local_size.get_or_insert([1; 3]);
        if self.module.layout.local_size_ids != [None; 3]
            && let Some(id) = self.builtin_variable(BuiltinVariable::WorkGroupSize, self.end_of_shader())
        {
            self.specialized_group_size(id, Span::NONE);
        }
    }
}
