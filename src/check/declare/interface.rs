//! Global variables: which qualifiers and types each kind may have, and the rules of inputs and outputs.

use super::qualifiers::{Kinds, Written};
use crate::check::Checker;
use crate::check::whole::width;
use crate::diagnostic::Code;
use crate::ir::{Contents, Layout, Length, Qualifiers, Storage, Variable};
use crate::lang::{Extension, Feature, Interpolation, Layouts, Memory, QualifierWord, Resource, Scalar, Stage, Type};
use crate::source::Span;

/// What an input or output is, which decides the rules for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Port {
    Attribute,
    Varying,
    FragmentOutput,
}

impl Checker<'_> {
    pub(in crate::check) fn port(&self, storage: Storage) -> Option<Port> {
        match (storage, self.stage) {
            (Storage::Input, Stage::Vertex) => Some(Port::Attribute),
            (Storage::Output | Storage::InputOutput, Stage::Fragment) => Some(Port::FragmentOutput),
            (Storage::Input | Storage::Output, _) => Some(Port::Varying),
            _ => None,
        }
    }

    /// The kinds of qualifier that an input or output may have beyond storage, precision and layout.
    pub(super) fn port_kinds(&self, storage: Storage) -> Kinds {
        let mut kinds = Kinds::empty();
        let is_varying = self.port(storage) == Some(Port::Varying);
        kinds.set(Kinds::VARYING, is_varying);
        kinds.set(Kinds::INVARIANT, storage.is_output() || is_varying && Feature::InvariantInput.is_in(self.dialect));
        let patches = [(Storage::Output, Stage::TessControl), (Storage::Input, Stage::TessEvaluation)];
        kinds.set(Kinds::PATCH, patches.contains(&(storage, self.stage)));
        let primitives = [(Storage::Output, Stage::Mesh), (Storage::Input, Stage::Fragment)];
        kinds.set(Kinds::PER_PRIMITIVE, primitives.contains(&(storage, self.stage)));
        kinds
    }

    /// The layouts that any input or output with this storage may have.
    pub(super) fn port_layouts(&self, storage: Storage) -> Layouts {
        Layouts::LOCATION | Layouts::COMPONENT | self.feedback_layouts(storage)
    }

    /// An image that is a value carries its format and its memory qualifiers wherever it is declared.
    pub(super) fn handle_qualifiers(&self, element: Type, span: Span) -> (Kinds, Layouts) {
        match self.has(Feature::BindlessHandle, span) && self.module.types.contents(element).contains(Contents::IMAGE) {
            true => (Kinds::MEMORY, Layouts::FORMAT),
            false if self.is_vulkan() && self.module.types.innermost(element).as_reference().is_some() => {
                (Kinds::MEMORY, Layouts::empty())
            }
            false => (Kinds::empty(), Layouts::empty()),
        }
    }

    /// Checks the qualifiers of a global declaration of variables, and reads its layout.
    pub(super) fn qualify_global(&mut self, written: &Written, qualifiers: &mut Qualifiers, element: Type, span: Span) {
        let storage = qualifiers.storage;
        let contents = self.module.types.contents(element);
        let (subject, kinds, items) = match (storage, self.port(storage)) {
            (Storage::Global, _) => ("a plain global variable", Kinds::CONST, Layouts::CONSTANT_ID),
            (Storage::Shared, _) => ("a shared variable", Kinds::empty(), Layouts::empty()),
            (Storage::Uniform, _) if self.is_vulkan() => {
                let (subject, kinds, items) = uniform_qualifiers(contents);
                let is_non_private = written.qualifiers.memory == Memory::NON_PRIVATE;
                (
                    subject,
                    if is_non_private { Kinds::MEMORY } else { kinds },
                    items | Layouts::SET | Layouts::BINDING | Layouts::INPUT_ATTACHMENT,
                )
            }
            (Storage::Uniform, _) => uniform_qualifiers(contents),
            (Storage::HitAttribute | Storage::TaskPayload, _) if self.is_vulkan() => {
                ("this variable", Kinds::empty(), Layouts::empty())
            }
            _ if storage.is_payload() => ("a payload", Kinds::empty(), Layouts::LOCATION),
            (_, Some(_)) if !self.has_ports(storage) => {
                let what = if self.stage == Stage::Mesh { "inputs" } else { "inputs or outputs" };
                self.report(
                    Code::InvalidQualifier,
                    span,
                    format!("a {} shader has no {what} of its own", self.stage.description()),
                );
                return;
            }
            _ if written.storage == Some(QualifierWord::Attribute) && !self.is_es() => {
                ("an `attribute`", Kinds::empty(), Layouts::empty())
            }
            (_, Some(Port::Attribute)) => ("a vertex input", Kinds::empty(), self.port_layouts(storage)),
            (Storage::Input, Some(Port::Varying)) => {
                ("this input", self.port_kinds(storage), self.port_layouts(storage))
            }
            (_, Some(Port::Varying)) => ("this output", self.port_kinds(storage), self.port_layouts(storage)),
            (_, Some(Port::FragmentOutput)) => {
                let fetch = if storage == Storage::InputOutput { Layouts::NONCOHERENT } else { Layouts::empty() };
                (
                    "a fragment output",
                    Kinds::INVARIANT,
                    self.port_layouts(storage) | Layouts::INDEX | Layouts::YUV | fetch,
                )
            }
            (Storage::InputOutput, None) => return,
            (_, None) => {
                let word = self.span_of_kind(written, Kinds::STORAGE);
                self.report(
                    Code::InvalidBlock,
                    word,
                    format!("`{}` variables must be members of a block", self.spelling(word)),
                );
                return;
            }
        };
        let (handle_kinds, handle_items) = self.handle_qualifiers(element, span);
        self.allow_only(written, kinds | handle_kinds | Kinds::ANY_VARIABLE | Kinds::STORAGE | Kinds::LAYOUT, subject);
        let layout = self.written_layout(written, items | handle_items, subject);
        qualifiers.layout = self.with_feedback(&layout, storage, element);
        if layout.index.is_some_and(|index| index > 1) {
            self.report(Code::InvalidLayout, layout.span, "`index` must be from 0 to 1");
        }
        if Feature::EnhancedLayout.is_built() {
            self.check_component(&layout.own, layout.own.location.is_some(), element, layout.span);
        }
        if qualifiers.layout.location.is_some() {
            let feature = match self.port(storage) {
                None => Feature::UniformLocation,
                Some(Port::Varying) => Feature::VaryingLocation,
                Some(_) => Feature::AttributeLocation,
            };
            self.require(feature, layout.span);
        }
        if storage.is_interface() && contents.contains(Contents::YUV_STANDARD) {
            self.report(Code::InvalidType, span, format!("{subject} cannot hold a `yuvCscStandardEXT`"));
        }
        if storage == Storage::InputOutput {
            self.check_fetch_coherence(qualifiers, span);
        }
        if let Some(port) = self.port(storage) {
            self.check_port_element(port, qualifiers, self.module.types.innermost(element), span);
        }
    }

    #[inline]
    pub(super) fn check_component(&mut self, layout: &Layout, has_location: bool, ty: Type, span: Span) {
        let Some(component) = layout.component.map(u32::from).filter(|_| !ty.is_error()) else { return };
        let problem = match self.module.types.innermost(ty).as_numeric().filter(|shape| !shape.is_matrix()) {
            _ if !has_location => "`component` needs a `location` too",
            None => "only scalars, vectors and arrays of them can have a `component`",
            Some(vector) if component + width(vector) > 4 => "from this component on, the location has no room for it",
            Some(vector) if vector.scalar.bytes() == 8 && component % 2 == 1 => {
                "a number of 64 bits starts at component 0 or 2"
            }
            Some(_) => return,
        };
        self.report(Code::InvalidLayout, span, problem);
    }

    /// With only the non-coherent extension, the shader must say that it knows.
    pub(in crate::check) fn check_fetch_coherence(&mut self, qualifiers: &Qualifiers, span: Span) {
        let enabled = self.directives.extensions_at(span.start).enabled;
        let only_noncoherent = enabled.contains(Extension::EXT_shader_framebuffer_fetch_non_coherent)
            && !enabled.contains(Extension::EXT_shader_framebuffer_fetch);
        if only_noncoherent && !qualifiers.layout.noncoherent {
            self.report(
                Code::MissingLayout,
                span,
                "without coherent framebuffer fetch, this needs `layout(noncoherent)`",
            );
        }
    }

    /// The rules for the type of an input or output without its array dimensions.
    pub(super) fn check_port_element(&mut self, port: Port, qualifiers: &Qualifiers, ty: Type, span: Span) {
        let contents = self.module.types.contents(ty);
        let is_struct = ty.as_struct().is_some();
        let problem = match port {
            _ if ty.is_error() || ty == Type::VOID || self.is_opaque(ty, span) => return,
            _ if !ty.scalar().is_some_and(Scalar::is_float) && !self.has(Feature::IntegerPort, span) => {
                let version = self.dialect.version();
                let message =
                    format!("in {version}, attributes and varyings are floats, or vectors or matrices of them");
                self.report(Code::InvalidType, span, message);
                return;
            }
            _ if contents.contains(Contents::BOOL) => "an input or output cannot be or hold a `bool`",
            Port::Attribute if is_struct => "a vertex input cannot be a structure",
            Port::FragmentOutput if is_struct => "a fragment output cannot be a structure",
            Port::FragmentOutput if contents.contains(Contents::MATRIX) => "a fragment output cannot be a matrix",
            Port::FragmentOutput if !self.is_essl() && contents.intersects(Contents::WIDE | Contents::OPAQUE) => {
                "a fragment output cannot have 64 bits"
            }
            Port::Attribute if !self.is_essl() && contents.contains(Contents::WIDE) => {
                self.require(Feature::DoubleAttribute, span);
                return;
            }
            Port::Varying if is_struct && !self.require(Feature::StructVarying, span) => return,
            Port::Varying if self.module.types.depth(ty) > 1 && !Feature::NestedVarying.is_in(self.dialect) => {
                "a structure between stages cannot hold arrays or other structures"
            }
            Port::Varying => return self.check_flat(qualifiers, ty, span),
            _ => return,
        };
        self.report(Code::InvalidType, span, problem);
    }

    pub(super) fn check_flat(&mut self, qualifiers: &Qualifiers, ty: Type, span: Span) {
        let contents = self.module.types.contents(ty);
        if !contents.intersects(Contents::INTEGER | Contents::WIDE | Contents::OPAQUE)
            || matches!(qualifiers.interpolation, Some(Interpolation::Flat | Interpolation::PerVertex))
        {
            return;
        }
        // Where other stages may follow it, a vertex shader cannot know what is interpolated.
        if self.stage == Stage::Fragment
            || self.stage == Stage::Vertex && !self.try_feature(Feature::SmoothInteger, span)
        {
            let what = if contents.contains(Contents::INTEGER) { "integers" } else { "values of 64 bits" };
            self.report(Code::MissingFlat, span, format!("{what} cannot be interpolated")).help("declare it `flat`");
        }
    }

    /// The rules for one uniform, input or output.
    pub(super) fn interface_variable(&mut self, variable: &mut Variable, is_first: bool) {
        let Some(port) = self.port(variable.storage()) else { return self.uniform_variable(variable, is_first) };
        let (span, types) = (variable.span, &self.module.types);
        let is_per_vertex = variable.qualifiers.is_per_vertex(self.stage);
        let one_vertex =
            types.as_array(variable.ty).filter(|_| is_per_vertex).map_or(variable.ty, |array| array.element);
        let element = types.as_array(one_vertex).map(|array| array.element);
        let problem = match (port, element) {
            (_, None) => None,
            (Port::Attribute, _) if !self.has(Feature::AttributeArray, span) => {
                Some("a vertex input cannot be an array")
            }
            _ if Feature::NestedVarying.is_in(self.dialect) => None,
            (_, Some(element)) if element.is_array() => Some("an input or output cannot be an array of arrays"),
            (_, Some(element)) if element.as_struct().is_some() => {
                Some("an input or output cannot be an array of structures")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            self.report(Code::InvalidType, span, problem);
        }
        if Feature::EnhancedLayout.is_built()
            && let Some(capture) = variable.qualifiers.layout.capture.filter(|_| one_vertex.is_array())
        {
            self.check_capture(capture.offset, one_vertex, span);
        }
        if is_per_vertex {
            variable.ty = self.per_vertex_array(variable.ty, &variable.qualifiers, span);
        }
        if let (Port::Attribute, Some(location)) = (port, variable.qualifiers.layout.location)
            && !self.is_vulkan()
        {
            // As in Chromium, it is the link that finds a matrix's later columns out of range.
            let needed = u64::from(location) + 1;
            self.check_resource(span, needed, Resource::MaxVertexAttribs, "the number of locations needed is");
        }
    }

    /// The length of per-vertex arrays with this storage, if it is known yet.
    pub(in crate::check) fn per_vertex_length(&self, storage: Storage) -> Option<u32> {
        match (self.stage, storage) {
            (Stage::Geometry, Storage::Input) => self.module.layout.input_primitive?.input_vertices(),
            (_, Storage::Input) => Some(self.config.resources.count(Resource::MaxPatchVertices).max(1)),
            _ => self.module.layout.patch_vertices,
        }
    }

    /// The final type of a per-vertex variable or block that is declared as `ty`.
    pub(super) fn per_vertex_array(&mut self, ty: Type, qualifiers: &Qualifiers, span: Span) -> Type {
        let storage = qualifiers.storage;
        let Some(&array) = self.module.types.as_array(ty) else {
            if !ty.is_error() {
                let message = format!("in a {} shader, this must be an array", self.stage.description());
                self.report(Code::InvalidType, span, message).help("it has an element for each vertex: add `[]`");
            }
            return Type::ERROR;
        };
        let element = self.complete_type(array.element, span);
        let length = match (array.length.fixed(), self.per_vertex_length(storage)) {
            _ if element.is_error() => return element,
            _ if self.is_vulkan() && self.stage == Stage::Mesh => return self.mesh_array(ty, qualifiers, span),
            (written, _) if self.is_vulkan() && self.stage == Stage::Fragment => {
                if written.is_some_and(|written| written > 3) {
                    self.report(Code::InvalidArraySize, span, "a primitive has at most 3 vertices");
                }
                Length::Fixed(written.unwrap_or(3))
            }
            (Some(written), _) if storage == Storage::Output || self.stage == Stage::Geometry => {
                self.claim_per_vertex_length(written, span);
                Length::Fixed(written)
            }
            (Some(written), Some(known)) if written != known => {
                let message = format!("the size must be left out, or be `gl_MaxPatchVertices`, which is {known}");
                self.report(Code::InvalidArraySize, span, message);
                Length::Fixed(known)
            }
            (_, known) => known.map_or(Length::Implicit, Length::Fixed),
        };
        self.module.types.array_of(element, length)
    }

    /// All the sizes and layouts that say how many vertices there are must agree.
    pub(super) fn claim_per_vertex_length(&mut self, length: u32, span: Span) {
        let (earlier, place) = *self.interface.per_vertex_length.get_or_insert((length, span));
        if earlier != length {
            self.report(
                Code::ConflictingLayout,
                span,
                format!("this means {length} vertices, but there are {earlier}"),
            )
            .label(place, format!("this means {earlier}"));
        }
    }
}

/// What to call a uniform with these contents, and the qualifiers and layouts that it may have.
fn uniform_qualifiers(contents: Contents) -> (&'static str, Kinds, Layouts) {
    match contents - Contents::ARRAY - Contents::UNSIZED {
        Contents::SAMPLER => {
            ("a sampler", Kinds::empty(), Layouts::LOCATION | Layouts::BINDING | Layouts::SAMPLER_BINDING)
        }
        Contents::IMAGE => {
            ("an image", Kinds::MEMORY, Layouts::LOCATION | Layouts::BINDING | Layouts::FORMAT | Layouts::IMAGE_BINDING)
        }
        Contents::ATOMIC_COUNTER => ("an atomic counter", Kinds::empty(), Layouts::BINDING | Layouts::OFFSET),
        Contents::PIXEL_LOCAL => {
            ("a pixel-local plane", Kinds::empty(), Layouts::BINDING | Layouts::FORMAT | Layouts::NONCOHERENT)
        }
        _ => ("this uniform", Kinds::empty(), Layouts::LOCATION),
    }
}
