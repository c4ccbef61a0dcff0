//! The version, the extensions that the module's capabilities need, and its execution modes.

use super::capabilities::extensions_for;
use super::qualifiers::Layout;
use crate::lang::{Scalar, Stage};
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::{Section, Text, pieces, text};
use crate::read::{Reader, Result};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, MemoryModel, Op};

/// What an execution mode becomes: an item of `layout(…) in` or of `layout(…) out`, or a whole line.
enum Mode {
    In(Text),
    Out(Text),
    Line(Text),
    Unwritten,
}

impl<'a> Reader<'a> {
    pub(in crate::read) fn require_capabilities(&mut self) -> Result<()> {
        for instruction in &self.module.settings {
            self.word = instruction.word;
            match instruction.op {
                Op::Capability => {
                    let capability = instruction.choice(0, Capability::from_u32)?;
                    let Some(extensions) = extensions_for(capability) else {
                        return self.refuse(format!("the capability `{capability:?}` is not supported"));
                    };
                    extensions.iter().for_each(|extension| self.require(extension));
                }
                Op::MemoryModel => self.has_memory_model = instruction.operand(1)? == MemoryModel::Vulkan as u32,
                Op::ExecutionMode => {
                    self.captures |= instruction.take(0)? == [self.entry.function, ExecutionMode::Xfb as u32]
                }
                _ => {}
            }
        }
        self.local_size = self.find_local_size()?;
        Ok(())
    }

    pub(in crate::read) fn require_scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::Float16 => self.require("GL_EXT_shader_explicit_arithmetic_types_float16"),
            Scalar::Int64 | Scalar::Uint64 => self.require("GL_EXT_shader_explicit_arithmetic_types_int64"),
            Scalar::Int16 | Scalar::Uint16 => self.require("GL_EXT_shader_explicit_arithmetic_types_int16"),
            Scalar::Int8 | Scalar::Uint8 => self.require("GL_EXT_shader_explicit_arithmetic_types_int8"),
            _ => {}
        }
    }

    fn modes(&self) -> impl Iterator<Item = &'a Instruction<'a>> + use<'a> {
        let function = self.entry.function;
        self.module.settings.iter().filter(move |it| {
            matches!(it.op, Op::ExecutionMode | Op::ExecutionModeId) && it.operands.first() == Some(&function)
        })
    }

    /// The modes that GLSL has in one list after the parameters of `main`.
    pub(in crate::read) fn entry_attributes(&mut self) -> String {
        let mut attributes = Vec::new();
        for instruction in self.modes() {
            let (extension, attribute) = match instruction.choice(1, ExecutionMode::from_u32) {
                Ok(ExecutionMode::SubgroupUniformControlFlowKHR) => {
                    ("GL_EXT_subgroup_uniform_control_flow", "subgroup_uniform_control_flow")
                }
                Ok(ExecutionMode::MaximallyReconvergesKHR) => ("GL_EXT_maximal_reconvergence", "maximally_reconverges"),
                _ => continue,
            };
            self.require(extension);
            attributes.push(attribute);
        }
        if attributes.is_empty() { String::new() } else { format!(" [[{}]]", attributes.join(", ")) }
    }

    /// The constants that give the work group's size. The built-in comes before the mode.
    fn find_local_size(&self) -> Result<Option<[Id; 3]>> {
        let is_builtin = |it: &&Instruction| {
            matches!(it.op, Op::ConstantComposite | Op::SpecConstantComposite)
                && it.operand(1).is_ok_and(|id| {
                    self.module.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32)
                })
        };
        if !matches!(self.stage, Stage::Compute | Stage::Task | Stage::Mesh) {
            return Ok(None);
        }
        let by_id = self.modes().find(|mode| mode.operands.get(1) == Some(&(ExecutionMode::LocalSizeId as u32)));
        self.module.globals().iter().find(is_builtin).or(by_id).map(|instruction| instruction.take(2)).transpose()
    }

    pub(in crate::read) fn header(&mut self, header: &mut Section) -> Result<()> {
        let (mut inputs, mut outputs, mut lines) = (self.local_size_layout()?, Layout::default(), Vec::new());
        for instruction in self.modes() {
            self.word = instruction.word;
            match self.mode(instruction.choice(1, ExecutionMode::from_u32)?, instruction.from(2))? {
                Mode::In(item) => self.add_item(&mut inputs, item),
                Mode::Out(item) => self.add_item(&mut outputs, item),
                Mode::Line(line) => lines.push(line),
                Mode::Unwritten => {}
            }
        }
        header.mark(self.entry.word);
        header.put("#version 460\n", &self.buffer);
        for &extension in &self.extensions {
            header.put(pieces!("#extension ", extension, " : require\n"), &self.buffer);
        }
        header.put(self.has_memory_model.then_some("#pragma use_vulkan_memory_model\n"), &self.buffer);
        for (layout, storage) in [(inputs, "in;\n"), (outputs, "out;\n")] {
            header.put((!layout.is_empty()).then_some((layout, storage)), &self.buffer);
        }
        header.put(&lines, &self.buffer);
        Ok(())
    }

    fn local_size_layout(&mut self) -> Result<Layout> {
        let mut layout = Layout::default();
        for (axis, id) in ["x", "y", "z"].into_iter().zip(self.local_size.into_iter().flatten()) {
            let fixed = self.specialized(id).map(|size| size as u32);
            let size = fixed.map_or_else(|| self.module.constant(id, self.word), Ok)?;
            self.add_item(&mut layout, pieces!("local_size_", axis, " = ", size));
            if let Some(number) = self.module.decoration(id, Decoration::SpecId).filter(|_| fixed.is_none()) {
                self.add_item(&mut layout, pieces!("local_size_", axis, "_id = ", number));
            }
        }
        Ok(layout)
    }

    fn mode(&mut self, mode: ExecutionMode, numbers: &[u32]) -> Result<Mode> {
        use ExecutionMode::*;
        use Mode::{In, Line, Out, Unwritten};
        let (place, words): (fn(Text) -> Mode, _) = match (mode, numbers) {
            (LocalSize, &[x, y, z]) if self.local_size.is_none() => {
                return Ok(In(text!(self, "local_size_x = ", x, ", local_size_y = ", y, ", local_size_z = ", z)));
            }
            (OutputVertices, &[count]) if self.stage == Stage::TessControl => {
                return Ok(Out(text!(self, "vertices = ", count)));
            }
            // GLSL has the tessellator's modes in the evaluation stage, and the size of a patch in the other.
            _ if self.stage == Stage::TessControl => return Ok(Unwritten),
            (OutputVertices, _) if self.stage == Stage::TessEvaluation => return Ok(Unwritten),
            (OutputVertices, &[count]) => return Ok(Out(text!(self, "max_vertices = ", count))),
            (OutputPrimitivesEXT, &[count]) => return Ok(Out(text!(self, "max_primitives = ", count))),
            // It is the default, and old versions cannot say it.
            (Invocations, &[1]) => return Ok(Unwritten),
            (Invocations, &[count]) => return Ok(In(text!(self, "invocations = ", count))),
            (DepthGreater, _) => (Line, "layout(depth_greater) out float gl_FragDepth;\n"),
            (DepthLess, _) => (Line, "layout(depth_less) out float gl_FragDepth;\n"),
            (DepthUnchanged, _) => (Line, "layout(depth_unchanged) out float gl_FragDepth;\n"),
            (PixelCenterInteger, _) => (Line, "layout(pixel_center_integer) in vec4 gl_FragCoord;\n"),
            (SpacingEqual, _) => (In, "equal_spacing"),
            (SpacingFractionalEven, _) => (In, "fractional_even_spacing"),
            (SpacingFractionalOdd, _) => (In, "fractional_odd_spacing"),
            (VertexOrderCw, _) => (In, "cw"),
            (VertexOrderCcw, _) => (In, "ccw"),
            (PointMode, _) => (In, "point_mode"),
            (EarlyFragmentTests, _) => (In, "early_fragment_tests"),
            (PostDepthCoverage, _) => (In, "post_depth_coverage"),
            (InputPoints, _) => (In, "points"),
            (InputLines, _) => (In, "lines"),
            (InputLinesAdjacency, _) => (In, "lines_adjacency"),
            (Triangles, _) => (In, "triangles"),
            (InputTrianglesAdjacency, _) => (In, "triangles_adjacency"),
            (Quads, _) => (In, "quads"),
            (Isolines, _) => (In, "isolines"),
            (OutputPoints, _) => (Out, "points"),
            (OutputLineStrip, _) => (Out, "line_strip"),
            (OutputTriangleStrip, _) => (Out, "triangle_strip"),
            (OutputLinesEXT, _) => (Out, "lines"),
            (OutputTrianglesEXT, _) => (Out, "triangles"),
            (PixelInterlockOrderedEXT, _) => (In, "pixel_interlock_ordered"),
            (PixelInterlockUnorderedEXT, _) => (In, "pixel_interlock_unordered"),
            (SampleInterlockOrderedEXT, _) => (In, "sample_interlock_ordered"),
            (SampleInterlockUnorderedEXT, _) => (In, "sample_interlock_unordered"),
            (DerivativeGroupQuadsKHR, _) => (In, "derivative_group_quadsKHR"),
            (DerivativeGroupLinearKHR, _) => (In, "derivative_group_linearKHR"),
            (QuadDerivativesKHR, _) => (In, "quad_derivatives"),
            (RequireFullQuadsKHR, _) => (In, "full_quads"),
            (LocalSize | LocalSizeId | OriginUpperLeft | DepthReplacing | StencilRefReplacingEXT, _) => {
                return Ok(Unwritten);
            }
            (Xfb | SubgroupUniformControlFlowKHR | MaximallyReconvergesKHR, _) => return Ok(Unwritten),
            (DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | ContractionOff, _) => {
                return Ok(Unwritten);
            }
            (RoundingModeRTE | RoundingModeRTZ | FPFastMathDefault, _) => return Ok(Unwritten),
            _ => return self.refuse(format!("the execution mode `{mode:?}` is not supported")),
        };
        Ok(place(text!(self, words)))
    }
}
