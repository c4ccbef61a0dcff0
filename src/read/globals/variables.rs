//! Global variables: the interface, and those of the shader's own.

use super::blocks::{Laid, Line, numbered};
use super::layouts::{Member, Packing};
use super::qualifiers::{Layout, OF_MEMORY, OF_WHOLE_BLOCK};
use super::types::Declaration;
use crate::lang::Stage;
use crate::read::binary::notes::{Decorations, Subject};
use crate::read::binary::shapes::{Image, Shape};
use crate::read::binary::words::{Id, Instruction, string_bytes};
use crate::read::code::places::{Form, Place, Step};
use crate::read::code::values::{Meaning, State, Traits, Value};
use crate::read::text::{Text, pieces, put, text};
use crate::read::{Reader, Result, refuse};
use spirv::{Decoration, Dim, ImageFormat, StorageClass};

struct Qualifiers {
    layout: Layout,
    words: Decorations,
    storage: &'static str,
}

impl<'a> Reader<'a> {
    /// Gives each variable of the entry point its place, and lists those that need a declaration.
    pub(in crate::read) fn name_globals(&mut self) -> Result<Vec<(Instruction<'a>, Place)>> {
        for slot in self.entry.interface.iter().filter_map(|&id| self.module.find(id)) {
            self.states[slot].is_listed = true;
        }
        let mut variables = Vec::with_capacity(self.module.variables.len());
        for instruction in &self.module.variables {
            self.word = instruction.word;
            let [ty, id] = instruction.take(0)?;
            let Shape::Pointer { class, pointee } = self.shape(ty)? else {
                return self.refuse("a variable needs a pointer type");
            };
            let is_shared =
                self.module.entries.len() == 1 && !matches!(class, StorageClass::Input | StorageClass::Output);
            let State { is_listed, uses, .. } = *self.state(id)?;
            // GLSL has no empty structure, and one with a stand-in member would take a location or bytes.
            let is_empty = matches!(self.shape(pointee)?, Shape::Struct([])) && instruction.from(3).is_empty();
            if uses.count > 0 || (is_shared || is_listed) && !is_empty {
                let place = self.global_place(id, pointee, class)?;
                self.state(id)?.meaning = Meaning::Place(place);
                variables.push((*instruction, place));
            }
        }
        self.declare_specialization_constants()?;
        Ok(variables)
    }

    fn global_place(&mut self, id: Id, ty: Id, class: StorageClass) -> Result<Place> {
        let element = self.innermost(ty)?;
        if self.module.has(id, Decoration::BuiltIn) || self.module.has(Subject::member(element, 0), Decoration::BuiltIn)
        {
            return Ok(Place { form: Form::Builtin(id.into()), ..Place::of_variable(id, Value::default(), ty, class) });
        }
        if let Shape::Struct(members) = self.shape(element)? {
            // Many variables may share a large structure, whose members are walked for each.
            self.spend_many(members.len())?;
        }
        let is_block = self.is_block(element, class)?;
        // An empty name asks for a block without one.
        let is_unnamed = self.module.name(id).is_some_and(|name| string_bytes(name).next().is_none());
        let is_nameless = is_block && element == ty && (is_unnamed || self.is_split(ty, class)?);
        let name =
            if is_nameless && self.name_members(element, true)? { Text::default() } else { self.name_global(id)? };
        let form = if is_block || self.is_sized_by_stage(id, class) { Form::Parts } else { Form::Plain };
        Ok(Place { form, ..Place::of_variable(id, Value::atom(name, Traits::empty()), ty, class) })
    }

    /// No one packing may fit all members, or one may lie in the padding of another, as by the rules of HLSL. Then each
    /// is a block of its own, and they share the binding.
    fn is_split(&mut self, ty: Id, class: StorageClass) -> Result<bool> {
        match (self.shape(ty)?, class) {
            (Shape::Struct(members), StorageClass::Uniform | StorageClass::StorageBuffer) => {
                let usual = if class == StorageClass::Uniform { Packing::Std140 } else { Packing::Std430 };
                Ok(self.find_packing(ty, &numbered(members), usual)?.is_none())
            }
            _ => Ok(false),
        }
    }

    /// Whether GLSL gives the variable an element for each vertex or primitive, whatever its length in the module.
    pub(super) fn is_sized_by_stage(&self, id: Id, class: StorageClass) -> bool {
        let is_patch =
            |ty| self.module.has(id, Decoration::Patch) || self.module.has(Subject::member(ty, 0), Decoration::Patch);
        let pointee = match self.type_of(id).and_then(|ty| self.shape(ty)) {
            Ok(Shape::Pointer { pointee, .. }) => self.innermost(pointee).unwrap_or(pointee),
            _ => return false,
        };
        match (self.stage, class) {
            (Stage::TessControl, StorageClass::Input | StorageClass::Output)
            | (Stage::TessEvaluation, StorageClass::Input) => !is_patch(pointee),
            (Stage::Geometry, StorageClass::Input) | (Stage::Mesh, StorageClass::Output) => true,
            _ => false,
        }
    }

    /// GLSL has no initializers on outputs.
    pub(in crate::read) fn initialize_outputs(&mut self) -> Result<()> {
        for instruction in &self.module.variables {
            if let &[id, class, initializer] = instruction.from(1)
                && class == StorageClass::Output as u32
                && let Meaning::Place(place) = self.state(id)?.meaning
            {
                self.word = instruction.word;
                self.initialize_output(place, initializer)?;
            }
        }
        Ok(())
    }

    /// An invocation of a control shader may write only its own vertex.
    fn initialize_output(&mut self, place: Place, initializer: Id) -> Result<()> {
        match self.stage {
            _ if !self.is_sized_by_stage(place.root, place.class) => self.store_id(place, initializer),
            Stage::TessControl => {
                let own = Step::Computed(Value::atom(text!(self, "gl_InvocationID"), Traits::empty()));
                let (all, vertex) = (self.value(initializer)?, self.part(place, own)?);
                self.value_part(all, place.ty, own).and_then(|(value, _)| self.store(vertex, value))
            }
            _ => self.lack("an initializer on the outputs of a mesh"),
        }
    }

    pub(in crate::read) fn declare_variables(&mut self, variables: &[(Instruction, Place)]) -> Result<()> {
        for (instruction, place) in variables.iter().filter(|(_, place)| !matches!(place.form, Form::Builtin(_))) {
            self.word = instruction.word;
            let initializer = instruction.from(3).first().copied();
            let members = match self.shape(self.innermost(place.ty)?)? {
                Shape::Struct(members) => numbered(members),
                _ => Vec::new(),
            };
            if place.path.text.is_empty() && self.is_split(place.ty, place.class)? {
                members.chunks(1).try_for_each(|member| self.declare_variable(*place, member, initializer))?;
            } else {
                self.declare_variable(*place, &members, initializer)?;
            }
        }
        let is_missing =
            |(old, _): &&([u32; 2], _)| variables.iter().all(|(_, place)| self.slot_of(place.root) != Some(*old));
        match self.reading.bindings.iter().find(is_missing) {
            Some(([set, binding], _)) => {
                refuse(0, format!("the module has no resource at set {set}, binding {binding}"))
            }
            None => Ok(()),
        }
    }

    /// The set and binding of a resource.
    fn slot_of(&self, variable: Id) -> Option<[u32; 2]> {
        let set = self.module.decoration(variable, Decoration::DescriptorSet).unwrap_or(0);
        Some([set, self.module.decoration(variable, Decoration::Binding)?])
    }

    /// `laid` are the members to declare, if it is a block in memory.
    fn declare_variable(&mut self, place: Place, laid: &[Member], initializer: Option<Id>) -> Result<()> {
        let (word, element) = (self.word, self.innermost(place.ty)?);
        let mut qualifiers = self.qualifiers(place, element)?;
        let (lines, declaration) = match self.shape(element)? {
            Shape::Struct(members) if self.is_block(element, place.class)? => {
                let lines = if matches!(place.class, StorageClass::Input | StorageClass::Output) {
                    let for_members = qualifiers.words - OF_WHOLE_BLOCK;
                    qualifiers.words &= OF_WHOLE_BLOCK;
                    self.port_members(element, members, place.class, for_members)?
                } else {
                    self.members_in_memory(place, laid, &mut qualifiers)?
                };
                let (element, dimensions) = (self.fresh_global(element, None), self.variable_dimensions(place)?);
                (Some(lines), Declaration { element, name: place.path.text, dimensions })
            }
            _ if place.form == Form::Parts => {
                let (element, dimensions) = (self.type_name(element)?, self.variable_dimensions(place)?);
                (None, Declaration { element, name: place.path.text, dimensions })
            }
            _ => (None, self.variable_declaration(place.root, place.ty)?),
        };
        let initializer = match (initializer, place.class) {
            (Some(value), StorageClass::Private) => Some(self.value(value)?.text),
            (Some(_), StorageClass::Workgroup) => {
                self.require("GL_EXT_null_initializer");
                Some(text!(self, "{}"))
            }
            _ => None,
        };
        self.declarations.mark(word);
        put!(self.declarations, qualifiers.layout, qualifiers.words, qualifiers.storage);
        match (lines, declaration) {
            (Some(lines), Declaration { element, name, dimensions }) => {
                let instance = (!name.is_empty()).then_some(pieces!(" ", name, dimensions));
                put!(self.declarations, element, " {\n", &lines, "}", instance);
            }
            (None, _) => put!(self.declarations, declaration),
        }
        put!(self.declarations, initializer.map(|value| (" = ", value)), ";\n");
        self.spend()
    }

    fn qualifiers(&mut self, place: Place, element: Id) -> Result<Qualifiers> {
        use StorageClass::*;
        let (id, mut layout, mut words) = (place.root, Layout::default(), Decorations::empty());
        let storage = match place.class {
            Input | Output => {
                (layout, words) = self.port_qualifiers(id.into());
                words |= self.module.decorations(Subject::member(element, 0)) & Decorations::one(Decoration::Patch);
                if place.class == Input { "in " } else { "out " }
            }
            UniformConstant | Uniform | StorageBuffer => {
                (layout, words) = (self.descriptor(place, element)?, self.module.decorations(id) & OF_MEMORY);
                if place.class == StorageBuffer || self.is_buffer(id)? { "buffer " } else { "uniform " }
            }
            PushConstant | ShaderRecordBufferKHR => {
                self.add_item(
                    &mut layout,
                    if place.class == PushConstant { "push_constant" } else { "shaderRecordEXT" },
                );
                if place.class == PushConstant { "uniform " } else { "buffer " }
            }
            RayPayloadKHR | IncomingRayPayloadKHR | CallableDataKHR | IncomingCallableDataKHR => {
                let location = self.payload_location(id);
                self.add_item(&mut layout, ("location = ", location));
                payload_word(place.class)
            }
            HitAttributeKHR => "hitAttributeEXT ",
            TaskPayloadWorkgroupEXT => "taskPayloadSharedEXT ",
            Workgroup => "shared ",
            Private => "",
            other => return self.refuse(format!("the storage class `{other:?}` is not supported")),
        };
        Ok(Qualifiers { layout, words, storage })
    }

    /// The block's qualifiers gain its packing, and what all its members have.
    fn members_in_memory(&mut self, place: Place, laid: &[Member], block: &mut Qualifiers) -> Result<Vec<Line>> {
        let is_uniform = block.storage == "uniform ";
        let usual = if is_uniform && place.class == StorageClass::Uniform { Packing::Std140 } else { Packing::Std430 };
        let Laid { packing, memory, lines } = self.lay_out(self.innermost(place.ty)?, laid, usual)?;
        self.add_item(&mut block.layout, packing.spelling());
        // Compilers leave these on where GLSL has no place for them, or where the code does not keep to them.
        let State { is_read, is_written, .. } = *self.state(place.root)?;
        block.words = if is_uniform { Decorations::empty() } else { block.words | memory };
        for (is_broken, promise) in [(is_read, Decoration::NonReadable), (is_written, Decoration::NonWritable)] {
            if is_broken {
                block.words -= Decorations::one(promise);
            }
        }
        Ok(lines)
    }

    fn variable_dimensions(&mut self, place: Place) -> Result<Text> {
        match self.shape(place.ty)? {
            Shape::Array { element, .. } if self.is_sized_by_stage(place.root, place.class) => {
                Ok(text!(self, "[]", self.dimensions(element)?))
            }
            _ => self.dimensions(place.ty),
        }
    }

    /// The layout of a resource.
    fn descriptor(&mut self, place: Place, element: Id) -> Result<Layout> {
        let (own, mut layout) = (self.slot_of(place.root).unwrap_or_default(), Layout::default());
        let [set, binding] = self.reading.bindings.iter().find(|(old, _)| *old == own).map_or(own, |&(_, new)| new);
        self.add_item(&mut layout, pieces!("set = ", set, ", binding = ", binding));
        if let Some(index) = self.module.decoration(place.root, Decoration::InputAttachmentIndex) {
            self.add_item(&mut layout, ("input_attachment_index = ", index));
        }
        if let Shape::Image(image @ Image { is_storage: true, .. }) = self.shape(element)?
            && let Some(format) = self.format(image, place.root)
        {
            self.add_item(&mut layout, format.as_str());
        }
        if matches!(self.shape(place.ty)?, Shape::Array { length: None, .. }) {
            self.require("GL_EXT_nonuniform_qualifier");
        }
        Ok(layout)
    }

    fn format(&mut self, image: Image, variable: Id) -> Option<String> {
        let is_read = image.dim != Dim::DimSubpassData && !self.module.has(variable, Decoration::NonReadable);
        if image.format == ImageFormat::Unknown && is_read {
            self.require("GL_EXT_shader_image_load_formatted");
        }
        image.format_name()
    }
}

fn payload_word(class: StorageClass) -> &'static str {
    match class {
        StorageClass::RayPayloadKHR => "rayPayloadEXT ",
        StorageClass::IncomingRayPayloadKHR => "rayPayloadInEXT ",
        StorageClass::CallableDataKHR => "callableDataEXT ",
        _ => "callableDataInEXT ",
    }
}
