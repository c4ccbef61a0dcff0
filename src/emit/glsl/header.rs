//! Directives, and what a shader declares about its stage.

use super::Writer;
use super::qualifiers::LayoutList;
use crate::lang::{Stage, Version};
use crate::lower::{Dialect, Directive};

impl Writer<'_> {
    pub(super) fn directives(&mut self) {
        self.text.push("#version ");
        match self.dialect {
            Dialect::Es(version) => {
                self.text.number(version.number());
                self.text.push(if version == Version::Es100 { "\n" } else { " es\n" });
            }
            Dialect::Desktop(version) => {
                self.text.number(version);
                self.text.push("\n");
            }
        }
        self.header.directives.iter().for_each(|directive| self.directive(directive));
        let layout = &self.module.layout;
        if layout.invariant_all {
            self.text.push("#pragma STDGL invariant(all)\n");
        }
        if layout.optimize == Some(false) {
            self.text.push("#pragma optimize(off)\n");
        }
        if layout.debug == Some(true) {
            self.text.push("#pragma debug(on)\n");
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
        input.value("num_views", layout.num_views.filter(|_| self.module.stage == Stage::Vertex));
        input.word(layout.input_primitive.map(|it| it.spelling()));
        input.value("invocations", layout.invocations);
        input.word(layout.spacing.map(|it| it.spelling()));
        input.word(layout.winding.map(|it| it.spelling()));
        input.word(layout.point_mode.then_some("point_mode"));
        input.word(layout.early_fragment_tests.then_some("early_fragment_tests"));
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
    }
}
