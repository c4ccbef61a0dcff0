//! Built-in variables and constants. A variable enters the module when the shader first mentions it.

use super::Checker;
use super::declare::apply_word;
use crate::diagnostic::Code;
use crate::ir::{Bits, ExprId, Field, Length, Qualifiers, Storage, StructKind, Usage, Variable, VariableId};
use crate::lang::{
    BuiltinConstant, BuiltinStruct, BuiltinVariable, Element, Feature, Name, Precision, QualifierWord, Resource, Shape,
    Stage, Type, VariableForm,
};
use crate::source::Span;

/// What the shader has done with one built-in variable.
#[derive(Clone, Copy, Default)]
pub struct Mention {
    pub variable: Option<VariableId>,
    pub first_use: Option<Span>,
    /// Left out when its block was declared again.
    pub is_dropped: bool,
}

/// A shader mentions few of them, so a search is as quick as a table, and there is less to clear.
pub type Mentions = Vec<(BuiltinVariable, Mention)>;

impl Checker<'_> {
    pub(super) fn mention(&mut self, builtin: BuiltinVariable) -> &mut Mention {
        let mentions = &mut self.buffers.builtins;
        let position = mentions.iter().position(|(known, _)| *known == builtin).unwrap_or_else(|| {
            mentions.push((builtin, Mention::default()));
            mentions.len() - 1
        });
        &mut mentions[position].1
    }

    pub(super) fn mentioned(&self, builtin: BuiltinVariable) -> Mention {
        let found = self.buffers.builtins.iter().find(|(known, _)| *known == builtin);
        found.map_or_else(Mention::default, |(_, mention)| *mention)
    }

    pub(super) fn first_use(&self, builtin: BuiltinVariable) -> Option<Span> {
        self.mentioned(builtin).first_use
    }

    /// The value of a name that no scope has, if the language has one for it.
    pub(super) fn builtin_value(&mut self, name: Name, span: Span) -> Option<ExprId> {
        if let Some(constant) = BuiltinConstant::named(name) {
            if !self.pass(constant.gate.get(), span) {
                self.report_unavailable(constant.gate.get(), span, name);
            }
            let value = |position: usize| constant.components.get(position).map(|it| it.value(&self.config.resources));
            let components: [Bits; 3] = std::array::from_fn(|position| value(position).unwrap_or(0).into());
            return Some(self.precise_literal(constant.ty(), &components, constant.precision, span));
        }
        let builtin = BuiltinVariable::named(name)?;
        if self.is_vulkan()
            && let Some(value) = self.derived_builtin(builtin, span)
        {
            return Some(value);
        }
        let Some(id) = self.builtin_variable(builtin, span) else { return Some(self.module.error(span)) };
        if builtin == BuiltinVariable::WorkGroupSize {
            if self.is_for_spirv()
                && let Some(size) = self.specialized_group_size(id, span)
            {
                return Some(size);
            }

            return Some(match self.module.layout.local_size {
                Some(size) => self.precise_literal(self.module[id].ty, &size.map(Bits::from), Precision::High, span),
                None => {
                    self.fail(Code::MissingLayout, span, "`gl_WorkGroupSize` needs a `local_size` layout before it")
                }
            });
        }
        self.mention(builtin).first_use.get_or_insert(span);
        self.module[id].usage |= Usage::USED;
        Some(self.module.variable(id, span))
    }

    fn precise_literal(&mut self, ty: Type, scalars: &[Bits], precision: Precision, span: Span) -> ExprId {
        let literal = self.module.literal(ty, scalars, span);
        self.module[literal].precision = Some(precision);
        literal
    }

    /// The variable, or `None` after reporting that the shader cannot have it.
    pub(super) fn builtin_variable(&mut self, builtin: BuiltinVariable, span: Span) -> Option<VariableId> {
        let Some(form) = builtin.forms().find(|form| self.is_open(form.gate.get(), span)) else {
            let gate = self.nearest_gate(builtin.forms().map(|form| form.gate.get()))?;
            if self.buffers.excused.insert(builtin.name()) {
                self.report_unavailable(gate, span, builtin.name());
            }
            return None;
        };
        self.pass(form.gate.get(), span);
        if self.mention(builtin).is_dropped {
            let message = format!("`{}` was left out when its block was redeclared", builtin.spelling());
            self.report(Code::InvalidRedeclaration, span, message);
        }
        self.mention(builtin).variable.or_else(|| Some(self.add_builtin_variable(form, span)))
    }

    fn add_builtin_variable(&mut self, form: &VariableForm, span: Span) -> VariableId {
        let mut qualifiers = Qualifiers::default();
        for &word in form.qualifiers {
            apply_word(word, &mut qualifiers);
            match word {
                QualifierWord::In => qualifiers.storage = Storage::Input,
                QualifierWord::Out => qualifiers.storage = Storage::Output,
                QualifierWord::Uniform => qualifiers.storage = Storage::Uniform,
                _ => {}
            }
        }
        let element = match form.element {
            Element::Plain(ty) => ty,
            Element::PerVertex => self.per_vertex_type(qualifiers.storage, span),
            Element::PerPrimitive if Feature::MeshStage.is_built() => self.per_primitive_type(),
            Element::PerPrimitive => Type::ERROR,
            Element::Struct(definition) => self.builtin_struct(definition),
        };
        let ty = match form.shape {
            Shape::Single => element,
            Shape::Unsized => self.module.types.array_of(element, self.per_vertex_length_of(form.element, qualifiers)),
            Shape::Sized(amount) => {
                let length = amount.value(&self.config.resources).max(1) as u32;
                self.module.types.array_of(element, Length::Fixed(length))
            }
        };
        let variable = Variable::new(form.variable.name(), ty, qualifiers, Span::NONE);
        let id = self.module.variables.add(Variable { builtin: Some(form.variable), ..variable });
        if form.variable != BuiltinVariable::WorkGroupSize {
            self.module.globals.push(id);
        }
        self.mention(form.variable).variable = Some(id);
        id
    }

    fn per_vertex_length_of(&self, element: Element, qualifiers: Qualifiers) -> Length {
        let length = match element {
            _ if self.is_vulkan() && self.stage == Stage::Mesh => self.mesh_length(&qualifiers),
            Element::PerVertex => self.per_vertex_length(qualifiers.storage),
            _ => None,
        };
        length.map_or(Length::Implicit, Length::Fixed)
    }

    /// The built-in structure of this name, if the shader may name it.
    pub(super) fn builtin_type(&mut self, name: Name, span: Span) -> Option<Type> {
        if !Feature::BuiltinRedeclaration.is_in(self.dialect) || !name.is_fixed() {
            return None;
        }
        let definition = BuiltinVariable::ALL.iter().flat_map(|it| it.forms()).find_map(|form| match form.element {
            Element::Struct(it) if it.name == name && self.is_open(form.gate.get(), span) => Some(it),
            _ => None,
        })?;
        Some(self.builtin_struct(definition))
    }

    /// Several variables may have one structure.
    fn builtin_struct(&mut self, definition: &BuiltinStruct) -> Type {
        if let Some(&(_, known)) = self.interface.builtin_structs.iter().find(|(name, _)| *name == definition.name) {
            return known;
        }
        let start = self.buffers.fields.len();
        self.buffers.fields.extend(definition.fields.iter().map(|&(name, ty)| builtin_field(name, ty, Storage::Local)));
        let ty = self.finish_struct(definition.name, StructKind::Builtin, start, Span::NONE);
        self.interface.builtin_structs.push((definition.name, ty));
        ty
    }

    fn per_vertex_type(&mut self, storage: Storage, span: Span) -> Type {
        let start = self.buffers.fields.len();
        for &builtin in BuiltinVariable::PER_VERTEX {
            if let Some(ty) = self.per_vertex_member_type(builtin, span) {
                self.buffers
                    .fields
                    .push(Field { builtin: Some(builtin), ..builtin_field(builtin.name(), ty, storage) });
            }
        }
        self.finish_struct(Name::PER_VERTEX, StructKind::Block, start, Span::NONE)
    }

    /// The type of a member of `gl_PerVertex` or `gl_PerFragment`, if the block has it here. In GLSL ES an array is as long
    /// as it may be.
    pub(super) fn per_vertex_member_type(&mut self, builtin: BuiltinVariable, span: Span) -> Option<Type> {
        let enabled = self.directives.extensions_at(span.start).enabled;
        let stage = if self.stage == Stage::Fragment { Stage::Fragment } else { Stage::Vertex };
        let form = builtin.forms().find(|form| form.gate.get().is_open(self.dialect, stage, enabled))?;
        let Element::Plain(element) = form.element else { return None };
        let length = match size_limit(builtin) {
            None => return Some(element),
            Some(_) if Feature::GrowingArray.is_in(self.dialect) => Length::Implicit,
            Some(limit) => Length::Fixed(self.config.resources.count(limit).max(1)),
        };
        Some(self.module.types.array_of(element, length))
    }
}

/// The resource that bounds a built-in array whose size the shader chooses.
pub fn size_limit(builtin: BuiltinVariable) -> Option<Resource> {
    match builtin {
        BuiltinVariable::ClipDistance => Some(Resource::MaxClipDistances),
        BuiltinVariable::CullDistance => Some(Resource::MaxCullDistances),
        BuiltinVariable::TexCoord => Some(Resource::MaxTextureCoords),
        _ => None,
    }
}

pub fn builtin_field(name: Name, ty: Type, storage: Storage) -> Field {
    let qualifiers = Qualifiers::plain(storage, Some(Precision::High));
    Field { name, ty, qualifiers, builtin: None, usage: Usage::empty(), span: Span::NONE }
}
