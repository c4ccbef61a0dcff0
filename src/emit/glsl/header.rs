//! Directives, and what a shader declares about its stage.

use super::qualifiers::LayoutList;
use super::{Glsl, Writer};
use crate::ir::Modes;
use crate::lang::{Profile, Stage};
use crate::lower::{Directive, Edition};

const MODE_LAYOUTS: [(Modes, &str); 4] = [
    (Modes::DERIVATIVE_QUADS, "derivative_group_quadsKHR"),
    (Modes::DERIVATIVE_LINEAR, "derivative_group_linearKHR"),
    (Modes::QUAD_DERIVATIVES, "quad_derivatives"),
    (Modes::FULL_QUADS, "full_quads"),
];

const MODE_ATTRIBUTES: [(Modes, &str); 2] = [
    (Modes::MAXIMAL_RECONVERGENCE, "maximally_reconverges"),
    (Modes::SUBGROUP_UNIFORM_FLOW, "subgroup_uniform_control_flow"),
];

impl Writer<'_, Glsl<'_>> {
    pub(super) fn directives(&mut self) {
        let edition = self.language.edition;
        if !(self.language.is_compact() && edition == Edition::Es(100)) {
            self.text.push("#version ");
            self.text.number(edition.number());
            self.text.push(match edition {
                Edition::Es(300..) => " es\n",
                Edition::Desktop(150..) if self.language.header.profile == Profile::Compatibility => " compatibility\n",
                _ => "\n",
            });
        }
        self.language.header.directives.iter().for_each(|directive| self.directive(directive));
        if self.module.layout.invariant_all {
            self.text.push("#pragma STDGL invariant(all)\n");
        }
        if self.language.is_for_vulkan() && self.module.layout.modes.contains(Modes::MEMORY_MODEL) {
            self.text.push("#pragma use_vulkan_memory_model\n");
        }
        for &(ty, precision) in &self.language.header.default_precisions {
            self.text.keyword("precision");
            self.precision(Some(precision));
            self.type_name(ty);
            self.text.push(";\n");
        }
    }

    /// The grammar has room for only one list of them.
    pub(super) fn attributes_of_main(&mut self) {
        let mut is_open = false;
        for (_, attribute) in MODE_ATTRIBUTES.into_iter().filter(|&(mode, _)| self.module.layout.modes.contains(mode)) {
            self.text.push(if is_open { ", " } else { "[[" });
            self.text.push(attribute);
            is_open = true;
        }
        if is_open {
            self.text.push("]] ");
        }
    }

    fn directive(&mut self, directive: &Directive) {
        let mut push = |pieces: &[&str]| pieces.iter().for_each(|piece| self.text.push(piece));
        let (name, behavior) = (directive.name, directive.behavior.spelling());
        match directive.fallback {
            None => push(&["#extension ", name, " : ", behavior, "\n"]),
            Some(fallback) => {
                push(&["#ifdef ", name, "\n#extension ", name, " : ", behavior, "\n"]);
                push(&["#else\n#extension ", fallback, " : ", behavior, "\n#endif\n"]);
            }
        }
    }

    pub(super) fn stage_layout(&mut self) {
        let layout = &self.module.layout;
        let mut input = LayoutList::new(&mut self.text);
        for (axis, size) in ["local_size_x", "local_size_y", "local_size_z"].into_iter().enumerate() {
            input.value(size, layout.local_size.map(|sizes| sizes[axis]));
        }
        if self.module.is_for_vulkan() {
            for (axis, id) in
                ["local_size_x_id", "local_size_y_id", "local_size_z_id"].into_iter().zip(layout.local_size_ids)
            {
                input.value(axis, id.map(u32::from));
            }
        }
        input.value("num_views", layout.num_views.filter(|_| self.module.stage == Stage::Vertex));
        input.word(layout.input_primitive.map(|it| it.spelling()));
        input.value("invocations", layout.invocations);
        input.word(layout.spacing.map(|it| it.spelling()));
        input.word(layout.winding.map(|it| it.spelling()));
        input.word(layout.point_mode.then_some("point_mode"));
        input.word(layout.early_fragment_tests.then_some("early_fragment_tests"));
        input.word(layout.post_depth_coverage.then_some("post_depth_coverage"));
        input.word(layout.interlock.map(|it| it.spelling()));
        if self.language.is_for_vulkan() {
            MODE_LAYOUTS.iter().for_each(|&(mode, word)| input.word(layout.modes.contains(mode).then_some(word)));
        }
        if input.finish() {
            self.text.push("in;\n");
        }
        let mut output = LayoutList::new(&mut self.text);
        output.word(layout.output_primitive.map(|it| it.spelling()));
        output.value("max_vertices", layout.max_vertices);
        output.value("vertices", layout.patch_vertices);
        layout.blend_equations().for_each(|equation| output.word(Some(equation.spelling())));
        if output.finish() {
            self.text.push("out;\n");
        }
        if !self.module.is_essl() {
            self.capture_strides();
        }
    }

    fn capture_strides(&mut self) {
        for (buffer, stride) in (0..).zip(self.module.layout.capture_strides).filter(|(_, stride)| stride.is_some()) {
            let mut capture = LayoutList::new(&mut self.text);
            capture.value("xfb_buffer", Some(buffer));
            capture.value("xfb_stride", stride.map(u32::from));
            capture.finish();
            self.text.push("out;\n");
        }
    }
}
