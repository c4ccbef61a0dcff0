//! Declarations that are only qualifiers: the defaults of blocks, and the layout of the stage as a whole.

use super::block::inherit;
use super::layout::WrittenLayout;
use super::qualifiers::Kinds;
use super::vulkan::Site;
use crate::arena::List;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{StageLayout, Storage};
use crate::lang::{Feature, Layouts, Primitive, QualifierWord, Resource, Stage};
use crate::source::Span;
use crate::syntax::tree::Qualifier;

impl Checker<'_> {
    pub(super) fn default_qualifiers(&mut self, list: List<Qualifier>, span: Span) {
        let written = self.qualifiers_at(list, Site::Defaults);
        if !self.require_global_scope(span.first_token(), "a declaration of defaults") {
            return;
        }
        if self.is_vulkan() && written.storage.is_none() && written.kinds.contains(Kinds::LAYOUT) {
            return self.lone_layout(&written);
        }
        if self.is_vulkan() && written.kinds == Kinds::STORAGE && self.global_storage(&written).is_interface() {
            return self.report_ignored(self.span_of_kind(&written, Kinds::STORAGE));
        }
        if !written.kinds.contains(Kinds::LAYOUT | Kinds::STORAGE) {
            self.report(Code::Syntax, span.last_token(), "expected a type, found `;`");
            return;
        }
        // In ESSL 1.00, `out` exists only for the blend equations of a fragment shader.
        let is_blend_support = self.stage == Stage::Fragment && written.storage == Some(QualifierWord::Out);
        let storage = if is_blend_support { Storage::Output } else { self.global_storage(&written) };
        let items = match (storage, self.stage) {
            (Storage::Shared, _) if self.is_vulkan() => Layouts::PACKING | Layouts::MATRIX_ORDER,
            (Storage::Uniform | Storage::Buffer, _) => Layouts::PACKING | Layouts::MATRIX_ORDER,
            (Storage::Input, Stage::Vertex) => Layouts::NUM_VIEWS,
            (Storage::Output, Stage::TessControl) => Layouts::VERTICES,
            (Storage::Input, Stage::TessEvaluation) => Layouts::PRIMITIVE | Layouts::TESSELLATOR,
            (Storage::Input, Stage::Geometry) => Layouts::PRIMITIVE | Layouts::INVOCATIONS,
            (Storage::Output, Stage::Geometry) => Layouts::PRIMITIVE | Layouts::MAX_VERTICES,
            (Storage::Input, Stage::Fragment) => Layouts::FRAGMENT_TESTS,
            (Storage::Output, Stage::Fragment) => Layouts::BLEND,
            (Storage::Input, stage) if stage.has_work_groups() => Layouts::LOCAL_SIZE,
            (Storage::Output, Stage::Mesh) => Layouts::PRIMITIVE | Layouts::MAX_VERTICES | Layouts::MAX_PRIMITIVES,
            _ if storage.is_pixel_local() => Layouts::FORMAT,
            _ => Layouts::empty(),
        };
        let items = match storage {
            Storage::Uniform => items | Layouts::SAMPLER_BINDING | Layouts::IMAGE_BINDING,
            _ => items | (self.feedback_layouts(storage) - Layouts::CAPTURE_OFFSET),
        };
        let word = self.spelling(self.span_of_kind(&written, Kinds::STORAGE));
        let subject = format!("the `{word}` defaults of a {} shader", self.stage.description());
        self.allow_only(&written, Kinds::LAYOUT | Kinds::STORAGE, &subject);
        let mut layout = self.written_layout(&written, items, &subject);
        if self.is_for_spirv() {
            self.vulkan_stage_layout(&mut layout);
        }
        if self.is_vulkan() {
            self.check_vulkan_packing(layout.own.packing, storage == Storage::Uniform, layout.span);
        }
        if matches!(storage, Storage::Input | Storage::Output) {
            if !self.is_essl() && layout.items.intersects(Layouts::CAPTURE_BUFFER | Layouts::STREAM) {
                self.set_feedback_defaults(&layout);
            }
            return self.stage_layout(layout, storage);
        }
        // Desktop compilers find a wrong default only in a block that takes it.
        if self.is_es() && !self.is_vulkan() && !self.check_packing(layout.own.packing, storage, layout.span) {
            return;
        }
        let defaults = inherit(layout.own, self.default_layout(storage));
        self.interface.default_layouts.retain(|(known, _)| *known != storage);
        self.interface.default_layouts.push((storage, defaults));
    }

    fn stage_layout(&mut self, WrittenLayout { stage: mut new, span, .. }: WrittenLayout, storage: Storage) {
        if storage == Storage::Output {
            new.output_primitive = new.input_primitive.take();
        }
        self.check_primitives(&mut new, span);
        self.check_stage_limits(&new, span);
        let old = self.module.layout;
        self.module.layout = StageLayout {
            local_size: self.agreed(old.local_size, new.local_size, "work-group size", span),
            num_views: self.agreed(old.num_views, new.num_views, "`num_views`", span),
            input_primitive: self.agreed(old.input_primitive, new.input_primitive, "input primitive", span),
            output_primitive: self.agreed(old.output_primitive, new.output_primitive, "output primitive", span),
            max_vertices: self.agreed(old.max_vertices, new.max_vertices, "`max_vertices`", span),
            max_primitives: self.agreed(old.max_primitives, new.max_primitives, "`max_primitives`", span),
            invocations: self.agreed(old.invocations, new.invocations, "`invocations`", span),
            patch_vertices: self.agreed(old.patch_vertices, new.patch_vertices, "`vertices`", span),
            spacing: self.agreed(old.spacing, new.spacing, "spacing", span),
            winding: self.agreed(old.winding, new.winding, "vertex order", span),
            interlock: self.agreed(old.interlock, new.interlock, "interlock", span),
            post_depth_coverage: old.post_depth_coverage || new.post_depth_coverage,
            point_mode: old.point_mode || new.point_mode,
            early_fragment_tests: old.early_fragment_tests
                || new.early_fragment_tests
                || new.post_depth_coverage && self.has(Feature::ImpliedEarlyTests, span),
            blend_equations: old.blend_equations | new.blend_equations,
            ..old
        };
        let has_new_limit = (old.max_vertices, old.max_primitives)
            != (self.module.layout.max_vertices, self.module.layout.max_primitives);
        if self.is_vulkan() && self.stage == Stage::Mesh && has_new_limit {
            self.size_mesh_outputs();
        }
        let is_new_length = match self.stage {
            Stage::Geometry => old.input_primitive.is_none() && storage == Storage::Input,
            Stage::TessControl => old.patch_vertices.is_none(),
            _ => false,
        };
        if let Some(length) = self.per_vertex_length(storage).filter(|_| is_new_length) {
            self.claim_per_vertex_length(length, span);
            self.size_per_vertex_arrays(storage, length);
        }
    }

    pub(super) fn agreed<T: PartialEq>(&mut self, old: Option<T>, new: Option<T>, what: &str, span: Span) -> Option<T> {
        if old.is_some() && new.is_some() && old != new {
            self.report_disagreement(what, span);
        }
        old.or(new)
    }

    #[cold]
    fn report_disagreement(&mut self, what: &str, span: Span) {
        self.report(Code::ConflictingLayout, span, format!("an earlier layout gives another {what}"));
    }

    fn check_primitives(&mut self, layout: &mut StageLayout, span: Span) {
        use Primitive::*;
        let is_wrong_input = |primitive: &mut Primitive| match self.stage {
            Stage::Geometry => primitive.input_vertices().is_none(),
            _ => !matches!(primitive, Triangles | Quads | Isolines),
        };
        let input = layout.input_primitive.take_if(is_wrong_input).map(|primitive| (primitive, "take"));
        let outputs =
            if self.stage == Stage::Mesh { [Points, Lines, Triangles] } else { [Points, LineStrip, TriangleStrip] };
        let output = layout.output_primitive.take_if(|it| !outputs.contains(it));
        if let Some((primitive, verb)) = input.or(output.map(|primitive| (primitive, "give"))) {
            let message = format!("a {} shader cannot {verb} `{primitive}`", self.stage.description());
            self.report(Code::InvalidLayout, span, message);
        }
    }

    fn check_stage_limits(&mut self, layout: &StageLayout, span: Span) {
        let axis = |axis: usize| layout.local_size.map(|size| size[axis]);
        let [x, y, z] = match self.stage {
            Stage::Task => {
                [Resource::MaxTaskWorkGroupSizeX, Resource::MaxTaskWorkGroupSizeY, Resource::MaxTaskWorkGroupSizeZ]
            }
            Stage::Mesh => {
                [Resource::MaxMeshWorkGroupSizeX, Resource::MaxMeshWorkGroupSizeY, Resource::MaxMeshWorkGroupSizeZ]
            }
            _ => [
                Resource::MaxComputeWorkGroupSizeX,
                Resource::MaxComputeWorkGroupSizeY,
                Resource::MaxComputeWorkGroupSizeZ,
            ],
        };
        let vertices = if self.stage == Stage::Mesh {
            Resource::MaxMeshOutputVerticesEXT
        } else {
            Resource::MaxGeometryOutputVertices
        };
        let limits = [
            (axis(0), x, "`local_size_x` is"),
            (axis(1), y, "`local_size_y` is"),
            (axis(2), z, "`local_size_z` is"),
            (layout.max_primitives, Resource::MaxMeshOutputPrimitivesEXT, "`max_primitives` is"),
            (layout.num_views, Resource::MaxViewsOVR, "`num_views` is"),
            (layout.max_vertices, vertices, "`max_vertices` is"),
            (layout.invocations, Resource::MaxGeometryShaderInvocations, "`invocations` is"),
            (layout.patch_vertices, Resource::MaxPatchVertices, "`vertices` is"),
        ];
        for (value, resource, what) in limits {
            self.check_resource(span, value.unwrap_or(0).into(), resource, what);
        }
    }

    /// Gives a length to the arrays that were declared before the layout. Their earlier uses are mended at the end.
    fn size_per_vertex_arrays(&mut self, storage: Storage, length: u32) {
        for position in 0..self.module.globals.len() {
            let id = self.module.globals[position];
            let variable = &self.module[id];
            if variable.storage() == storage && variable.qualifiers.is_per_vertex(self.stage) {
                self.module[id].ty = self.with_length(variable.ty, length);
            }
        }
    }
}
