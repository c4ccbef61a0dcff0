//! The entry point and its execution modes.

use super::emitter::{Emitter, Home};
use super::functions::Job;
use crate::ir::FunctionId;
use crate::lang::{Builtin, BuiltinVariable, DepthLayout, Primitive, Spacing, Stage, TextureClass, Type, Winding};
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
        };
        self.out.require(Capability::Shader);
        self.out.require(capability);
        let main = self.instance(Job::Function(main, Vec::new()));
        self.write_functions();
        // The next stage may read an output that this one never writes.
        for &id in module.globals.iter().filter(|&&id| module[id].storage().is_output()) {
            if self.placement(id).location.is_some() && matches!(self.tables.homes[id.index()], Home::None) {
                self.declare_global(id);
            }
        }
        let entry = self.wrap(main);
        self.out.entry.add_text(Op::EntryPoint, [model as Word, entry], "main", &self.tables.interface);
        self.write_modes(entry);
    }

    /// A function that calls `main` between the adjustments of `conventions.rs`, or without any `main` itself.
    fn wrap(&mut self, main: Word) -> Word {
        let position = self.position_to_adjust().filter(|_| self.module.stage != Stage::Geometry);
        let (color, is_interlocked) = (self.color_to_broadcast(), self.is_interlocked());
        let fetches = if self.module.stage == Stage::Fragment { &self.assignment.fetches[..] } else { &[] };
        let has_prologue = !self.tables.adjusted_inputs.is_empty() || !fetches.is_empty() || is_interlocked;
        if !has_prologue && position.is_none() && color.is_none() {
            return main;
        }
        let (entry, mark, void) = (self.out.fresh_id(), self.mark(), self.type_id(Type::VOID));
        self.push(void);
        self.open_function(entry, mark);
        while let Some((builtin, copy)) = self.tables.adjusted_inputs.pop() {
            self.adjust_input(builtin, copy);
        }
        fetches.iter().for_each(|&fetch| self.fetch_attachment(fetch));
        if is_interlocked {
            self.out.require(Capability::FragmentShaderPixelInterlockEXT);
            self.out.body.add(Op::BeginInvocationInterlockEXT, []);
        }
        self.op(Op::FunctionCall, Type::VOID, [main]);
        if is_interlocked {
            self.out.body.add(Op::EndInvocationInterlockEXT, []);
        }
        position.inspect(|&position| _ = self.adjust_position(position));
        color.inspect(|&color| self.broadcast_color(color));
        self.out.body.add(Op::Return, []);
        self.close_function();
        entry
    }

    /// Pixel-local planes are images, which overlapping fragments must reach in order unless they are `noncoherent`.
    fn is_interlocked(&self) -> bool {
        let is_plane = |ty: Type| ty.as_texture().is_some_and(|texture| texture.class == TextureClass::PixelLocal);
        let mut globals = self.module.globals.iter().map(|&id| &self.module[id]);
        self.has_planes() && globals.any(|global| is_plane(global.ty) && !global.qualifiers.layout.noncoherent)
    }

    fn has_planes(&self) -> bool {
        let calls = &self.module.notes.builtins;
        calls.contains(Builtin::PixelLocalLoadANGLE) || calls.contains(Builtin::PixelLocalStoreANGLE)
    }

    fn write_modes(&mut self, entry: Word) {
        let layout = self.module.layout;
        match self.module.stage {
            Stage::Vertex => {}
            Stage::TessControl => self.mode(entry, ExecutionMode::OutputVertices, layout.patch_vertices.as_slice()),
            Stage::TessEvaluation => self.write_tessellation_modes(entry),
            Stage::Geometry => self.write_geometry_modes(entry),
            Stage::Fragment => self.write_fragment_modes(entry),
            Stage::Compute => self.mode(entry, ExecutionMode::LocalSize, &layout.local_size.unwrap_or_default()),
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
        // Vulkan's tessellation domain has its origin at the upper left, so each order has the other's name.
        let is_clockwise = (layout.winding == Some(Winding::Clockwise)) == self.options.keep_orientation;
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
        let depth = module.layout.depth.filter(|_| writes_depth);
        let modes = [
            (ExecutionMode::OriginUpperLeft, true),
            (ExecutionMode::EarlyFragmentTests, module.layout.early_fragment_tests || self.has_planes()),
            (ExecutionMode::PixelInterlockOrderedEXT, self.is_interlocked()),
            (ExecutionMode::DepthReplacing, writes_depth),
            (ExecutionMode::DepthGreater, depth == Some(DepthLayout::Greater)),
            (ExecutionMode::DepthLess, depth == Some(DepthLayout::Less)),
            (ExecutionMode::DepthUnchanged, depth == Some(DepthLayout::Unchanged)),
        ];
        modes.into_iter().filter(|(_, applies)| *applies).for_each(|(mode, _)| self.mode(entry, mode, &[]));
    }

    fn mode(&mut self, entry: Word, mode: ExecutionMode, operands: &[Word]) {
        self.out.entry.add_list(Op::ExecutionMode, [entry, mode as Word], operands);
    }
}
