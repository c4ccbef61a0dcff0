//! The entry point and its execution modes.

use super::emitter::{Emitter, Home};
use crate::ir::FunctionId;
use crate::lang::{Builtin, BuiltinVariable, DepthLayout, Interlock, Primitive, Spacing, Stage, Winding};
use spirv::{Capability, ExecutionMode, ExecutionModel, Op, Word};

impl Emitter<'_> {
    /// Writes `main` and all that it needs.
    pub fn write_entry_point(&mut self, main: FunctionId) {
        let module = self.module;
        let (model, capability) = match module.stage {
            Stage::Vertex => (ExecutionModel::Vertex, Capability::Shader),
            Stage::TessControl => (ExecutionModel::TessellationControl, Capability::Tessellation),
            Stage::TessEvaluation => (ExecutionModel::TessellationEvaluation, Capability::Tessellation),
            Stage::Geometry => (ExecutionModel::Geometry, Capability::Geometry),
            Stage::Fragment => (ExecutionModel::Fragment, Capability::Shader),
            Stage::Compute => (ExecutionModel::GLCompute, Capability::Shader),
            Stage::Task => (ExecutionModel::TaskEXT, Capability::MeshShadingEXT),
            Stage::Mesh => (ExecutionModel::MeshEXT, Capability::MeshShadingEXT),
            Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, Capability::RayTracingKHR),
            Stage::Intersection => (ExecutionModel::IntersectionKHR, Capability::RayTracingKHR),
            Stage::AnyHit => (ExecutionModel::AnyHitKHR, Capability::RayTracingKHR),
            Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, Capability::RayTracingKHR),
            Stage::Miss => (ExecutionModel::MissKHR, Capability::RayTracingKHR),
            Stage::Callable => (ExecutionModel::CallableKHR, Capability::RayTracingKHR),
        };
        self.out.require(Capability::Shader);
        self.out.require(capability);
        let entry = self.function_id(main);
        self.write_functions();
        // The next stage may read an output that this one never writes.
        for &id in module.globals.iter().filter(|&&id| module[id].storage().is_output()) {
            if module[id].qualifiers.layout.location.is_some()
                || module.types.is_block(module[id].ty) && module.is_builtin(id)
            {
                self.home(id);
            }
        }
        self.out.entry.add_text(
            Op::EntryPoint,
            [model as Word, entry],
            self.settings.entry_point,
            &self.tables.interface,
        );
        self.write_modes(entry);
        if module.is_for_vulkan() {
            self.write_vulkan_modes(entry);
        }
    }

    fn write_modes(&mut self, entry: Word) {
        let layout = self.module.layout;
        if self.out.has(Capability::TransformFeedback) {
            self.mode(entry, ExecutionMode::Xfb, &[]);
        }
        match self.module.stage {
            Stage::TessControl => self.mode(entry, ExecutionMode::OutputVertices, layout.patch_vertices.as_slice()),
            Stage::TessEvaluation => self.write_tessellation_modes(entry),
            Stage::Geometry => self.write_geometry_modes(entry),
            Stage::Fragment => self.write_fragment_modes(entry),
            Stage::Compute | Stage::Task | Stage::Mesh => {
                self.mode(entry, ExecutionMode::LocalSize, &layout.local_size.unwrap_or_default())
            }
            _ => {}
        }
    }

    fn write_tessellation_modes(&mut self, entry: Word) {
        let layout = self.module.layout;
        let primitive = match layout.input_primitive {
            Some(Primitive::Quads) => ExecutionMode::Quads,
            Some(Primitive::Isolines) => ExecutionMode::Isolines,
            _ => ExecutionMode::Triangles,
        };
        let spacing = match layout.spacing {
            Some(Spacing::FractionalEven) => ExecutionMode::SpacingFractionalEven,
            Some(Spacing::FractionalOdd) => ExecutionMode::SpacingFractionalOdd,
            Some(Spacing::Equal) | None => ExecutionMode::SpacingEqual,
        };
        let is_clockwise = layout.winding == Some(Winding::Clockwise);
        let order = if is_clockwise { ExecutionMode::VertexOrderCw } else { ExecutionMode::VertexOrderCcw };
        for mode in [primitive, spacing, order].into_iter().chain(layout.point_mode.then_some(ExecutionMode::PointMode))
        {
            self.mode(entry, mode, &[]);
        }
    }

    fn write_geometry_modes(&mut self, entry: Word) {
        let layout = self.module.layout;
        let input = match layout.input_primitive {
            Some(Primitive::Points) => ExecutionMode::InputPoints,
            Some(Primitive::Lines) => ExecutionMode::InputLines,
            Some(Primitive::LinesAdjacency) => ExecutionMode::InputLinesAdjacency,
            Some(Primitive::TrianglesAdjacency) => ExecutionMode::InputTrianglesAdjacency,
            _ => ExecutionMode::Triangles,
        };
        let output = match layout.output_primitive {
            Some(Primitive::Points) => ExecutionMode::OutputPoints,
            Some(Primitive::LineStrip) => ExecutionMode::OutputLineStrip,
            _ => ExecutionMode::OutputTriangleStrip,
        };
        self.mode(entry, input, &[]);
        self.mode(entry, output, &[]);
        self.mode(entry, ExecutionMode::Invocations, &[layout.invocations.unwrap_or(1)]);
        // Vulkan does not allow 0.
        self.mode(entry, ExecutionMode::OutputVertices, &[layout.max_vertices.unwrap_or(0).max(1)]);
    }

    fn write_fragment_modes(&mut self, entry: Word) {
        let module = self.module;
        let is_declared = |builtin| {
            module.builtin_variable(builtin).is_some_and(|id| !matches!(self.tables.homes[id.index()], Home::None))
        };
        let writes_depth = is_declared(BuiltinVariable::FragDepth) || is_declared(BuiltinVariable::FragDepthEXT);
        let writes_stencil = is_declared(BuiltinVariable::FragStencilRefARB);
        let depth = module.layout.depth.filter(|_| writes_depth);
        let is_lower_left = self.is_for_opengl() && !module.layout.origin_upper_left;
        let modes = [
            (ExecutionMode::OriginUpperLeft, !is_lower_left),
            (ExecutionMode::OriginLowerLeft, is_lower_left),
            (ExecutionMode::PixelCenterInteger, self.is_for_opengl() && module.layout.pixel_center_integer),
            (
                ExecutionMode::EarlyFragmentTests,
                module.layout.early_fragment_tests || module.layout.post_depth_coverage,
            ),
            (ExecutionMode::PostDepthCoverage, module.layout.post_depth_coverage),
            (ExecutionMode::StencilRefReplacingEXT, writes_stencil),
            (ExecutionMode::DepthReplacing, writes_depth),
            (ExecutionMode::DepthGreater, depth == Some(DepthLayout::Greater)),
            (ExecutionMode::DepthLess, depth == Some(DepthLayout::Less)),
            (ExecutionMode::DepthUnchanged, depth == Some(DepthLayout::Unchanged)),
        ];
        modes.into_iter().filter(|(_, applies)| *applies).for_each(|(mode, _)| self.mode(entry, mode, &[]));
        if module.layout.post_depth_coverage {
            self.out.require(Capability::SampleMaskPostDepthCoverage);
        }
        let calls = [Builtin::BeginInvocationInterlockARB, Builtin::EndInvocationInterlockARB];
        if calls.into_iter().any(|builtin| module.notes.builtins.contains(builtin)) {
            self.write_interlock_mode(entry);
        }
    }

    fn write_interlock_mode(&mut self, entry: Word) {
        let (pixel, sample) =
            (Capability::FragmentShaderPixelInterlockEXT, Capability::FragmentShaderSampleInterlockEXT);
        let (mode, capability) = match self.module.layout.interlock {
            Some(Interlock::PixelOrdered) | None => (ExecutionMode::PixelInterlockOrderedEXT, pixel),
            Some(Interlock::PixelUnordered) => (ExecutionMode::PixelInterlockUnorderedEXT, pixel),
            Some(Interlock::SampleOrdered) => (ExecutionMode::SampleInterlockOrderedEXT, sample),
            Some(Interlock::SampleUnordered) => (ExecutionMode::SampleInterlockUnorderedEXT, sample),
        };
        self.out.require(capability);
        self.mode(entry, mode, &[]);
    }

    pub fn mode(&mut self, entry: Word, mode: ExecutionMode, operands: &[Word]) {
        self.out.entry.add_list(Op::ExecutionMode, [entry, mode as Word], operands);
    }
}
