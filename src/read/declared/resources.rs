//! The entry points, and the variables that the API sees.

use super::{GroupSize, Kind, Lister, Resource};
use crate::lang::Version;
use crate::read::binary::index::Entry;
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::{EntryPoint, Result, refuse};
use hashbrown::{HashMap, HashSet};
use spirv::{BuiltIn, Decoration, Dim, ExecutionMode, Op, SourceLanguage, StorageClass};

/// From SPIR-V 1.4 on, an entry point lists all its variables, and not only the inputs and outputs.
const LISTS_ALL: u32 = 0x0001_0400;

const MEMORY_QUALIFIERS: [(Decoration, &str); 5] = [
    (Decoration::NonReadable, "writeonly"),
    (Decoration::NonWritable, "readonly"),
    (Decoration::Restrict, "restrict"),
    (Decoration::Coherent, "coherent"),
    (Decoration::Volatile, "volatile"),
];

#[derive(Clone, Copy)]
struct Variable {
    id: Id,
    word: u32,
    kind: Kind,
    ty: Id,
    /// `ty` without its array dimensions.
    element: Id,
}

impl Lister<'_> {
    pub(super) fn entry_points(&self) -> Result<Vec<(EntryPoint, Option<[GroupSize; 3]>)>> {
        let (mut by_function, mut for_all) = (HashMap::new(), None);
        for instruction in self.module.globals() {
            let axes = |position| instruction.take(position).map(|ids: [Id; 3]| ids.map(|id| self.group_size(id)));
            match (instruction.op, instruction.operands) {
                (Op::ExecutionMode, &[function, mode, x, y, z]) if mode == ExecutionMode::LocalSize as u32 => {
                    by_function.insert(function, [x, y, z].map(GroupSize::Fixed));
                }
                (Op::ExecutionModeId, &[function, mode, ..]) if mode == ExecutionMode::LocalSizeId as u32 => {
                    by_function.insert(function, axes(2)?);
                }
                (Op::ConstantComposite | Op::SpecConstantComposite, &[_, id, ..])
                    if self.module.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) =>
                {
                    for_all = Some(axes(2)?);
                }
                _ => {}
            }
        }
        let with_size = |Entry { point, function, .. }: &Entry| {
            (point.clone(), for_all.or(by_function.get(function).copied()).filter(|_| point.stage.has_work_groups()))
        };
        Ok(self.module.entries.iter().map(with_size).collect())
    }

    fn group_size(&self, constant: Id) -> GroupSize {
        let fixed = GroupSize::Fixed(self.extents.value(constant).unwrap_or(0));
        self.module.decoration(constant, Decoration::SpecId).map_or(fixed, GroupSize::Specialized)
    }

    /// `version` is the word of the header.
    pub(super) fn resources(&mut self, entry: &Entry, version: u32) -> Result<Vec<Resource>> {
        let (listed, mut variables) = (HashSet::<&Id>::from_iter(entry.interface), Vec::new());
        for instruction in &self.module.variables {
            let ([pointer, id], word) = (instruction.take(0)?, instruction.word);
            let Shape::Pointer { class, pointee: ty } = self.module.shape(pointer, word)? else {
                return refuse(word, "a variable needs a pointer type");
            };
            let element = self.module.innermost(ty, word)?;
            let is_builtin =
                [id.into(), Subject::member(element, 0)].map(|it| self.module.has(it, Decoration::BuiltIn));
            if let Some(kind) = self.kind(class, element, word)?.filter(|_| is_builtin == [false; 2]) {
                variables.push(Variable { id, word, kind, ty, element });
            }
        }
        let names_instances = self.buffers_go_by_instance(&variables);
        let is_shared = |variable: &Variable| {
            version < LISTS_ALL
                && (self.module.entries.len() == 1 || !matches!(variable.kind, Kind::Input | Kind::Output))
        };
        variables.retain(|variable| listed.contains(&variable.id) || is_shared(variable));
        variables.into_iter().map(|variable| self.resource(variable, names_instances)).collect()
    }

    fn kind(&self, class: StorageClass, element: Id, word: u32) -> Result<Option<Kind>> {
        use StorageClass::*;
        Ok(Some(match (class, self.module.shape(element, word)?) {
            (Input, _) => Kind::Input,
            (Output, _) => Kind::Output,
            (Uniform, _) if self.module.has(element, Decoration::BufferBlock) => Kind::StorageBuffer,
            (Uniform, _) if self.module.has(element, Decoration::Block) => Kind::UniformBuffer,
            (StorageBuffer, _) => Kind::StorageBuffer,
            (PushConstant, _) => Kind::PushConstants,
            (AtomicCounter, _) => Kind::AtomicCounter,
            (UniformConstant, Shape::Image(image)) if image.dim == Dim::DimSubpassData => Kind::SubpassInput,
            (UniformConstant, Shape::Image(image)) if image.is_storage => Kind::Image,
            (UniformConstant, Shape::Image(_)) => Kind::Texture,
            (UniformConstant, Shape::SampledImage(_)) => Kind::CombinedSampler,
            (UniformConstant, Shape::Opaque("sampler")) => Kind::Sampler,
            (UniformConstant, Shape::Opaque("accelerationStructureEXT")) => Kind::AccelerationStructure,
            _ => return Ok(None),
        }))
    }

    fn source(&self) -> Option<(SourceLanguage, u32)> {
        let [language, version] = self.module.globals().iter().rfind(|it| it.op == Op::Source)?.take(0).ok()?;
        Some((SourceLanguage::from_u32(language)?, version))
    }

    pub(super) fn source_version(&self) -> Option<Version> {
        let (_, number) = self.source().filter(|(it, _)| matches!(it, SourceLanguage::GLSL | SourceLanguage::ESSL))?;
        Version::from_number(number)
    }

    /// In HLSL many buffers have one type, which is also how a module that names no source gives itself away.
    fn buffers_go_by_instance(&self, variables: &[Variable]) -> bool {
        match self.source().map(|(language, _)| language) {
            Some(SourceLanguage::HLSL) => true,
            Some(SourceLanguage::GLSL | SourceLanguage::ESSL) => false,
            _ => {
                let mut seen = HashSet::new();
                variables.iter().any(|it| it.kind == Kind::StorageBuffer && !seen.insert(it.element))
            }
        }
    }

    fn resource(&mut self, variable: Variable, names_instances: bool) -> Result<Resource> {
        let Variable { id, word, kind, ty, element } = variable;
        let module = self.module;
        let number = |decoration| module.decoration(id, decoration);
        let goes_by_block = match kind {
            Kind::Input | Kind::Output => module.has(element, Decoration::Block),
            Kind::StorageBuffer => !names_instances,
            _ => kind == Kind::UniformBuffer,
        };
        let name = match goes_by_block {
            true => self.name(element, word)?.or(self.name(id, word)?).unwrap_or_else(|| format!("_{element}_{id}")),
            false => self.name_or_id(id, word)?,
        };
        let (size, format) = match (kind, module.shape(element, word)?) {
            (Kind::StorageBuffer | Kind::UniformBuffer, _) => (self.extents.size(element), None),
            (Kind::Image, Shape::Image(image)) => (None, image.format_name()),
            _ => (None, None),
        };
        Ok(Resource {
            kind,
            name,
            ty: self.type_use(ty, word)?,
            memory: self.memory_qualifiers(variable)?,
            size,
            location: number(Decoration::Location),
            index: number(Decoration::Index),
            set: number(Decoration::DescriptorSet).filter(|_| kind != Kind::PushConstants),
            binding: number(Decoration::Binding),
            input_attachment_index: number(Decoration::InputAttachmentIndex),
            offset: number(Decoration::Offset),
            format,
        })
    }

    /// A buffer also has what all its members have.
    fn memory_qualifiers(&mut self, Variable { id, word, kind, element, .. }: Variable) -> Result<Vec<&'static str>> {
        let members = match (kind, self.module.shape(element, word)?) {
            (Kind::StorageBuffer, Shape::Struct(members)) => members.len(),
            (Kind::Image, _) => 0,
            _ => return Ok(Vec::new()),
        };
        self.spend(members, word)?;
        let all_have = |decoration| (0..members).all(|it| self.module.has(Subject::member(element, it), decoration));
        let has = |decoration| self.module.has(id, decoration) || members > 0 && all_have(decoration);
        Ok(MEMORY_QUALIFIERS.into_iter().filter(|&(decoration, _)| has(decoration)).map(|(_, word)| word).collect())
    }
}
