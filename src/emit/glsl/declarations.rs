//! Fields, variables, blocks and functions.

use super::qualifiers::LayoutList;
use super::{Glsl, Writer};
use crate::arena::Id;
use crate::emit::text::ASSIGNMENT;
use crate::ir::{
    Contents, Field, FunctionId, Layout, QualifierFlags, Qualifiers, Storage, Usage, Variable, VariableId,
};
use crate::lang::{BuiltinVariable, Name, Stage, Type};

impl Writer<'_, Glsl<'_>> {
    /// The braces of a structure or block, and what stands between them.
    pub(super) fn fields(&mut self, owner: Type, outer: &Qualifiers) {
        self.text.push(" {\n");
        let mut previous: Option<&Field> = None;
        for id in self.module.types.fields_of(owner).ids() {
            let field = &self.module[id];
            if previous.is_some_and(|it| self.joins((it.ty, &it.qualifiers), (field.ty, &field.qualifiers))) {
                self.continue_declaration();
            } else {
                self.field_type(id, outer);
            }
            self.declare_field(owner, id);
            self.dimensions(field.ty);
            self.text.push(";\n");
            previous = Some(field);
        }
        self.text.push("}");
    }

    /// Whether the text is compact, and one declaration can have both.
    fn joins(&self, (one, qualifiers): (Type, &Qualifiers), (other, others): (Type, &Qualifiers)) -> bool {
        let Layout { matrix_order, .. } = qualifiers.layout;
        self.language.is_compact()
            && self.module.types.innermost(one) == self.module.types.innermost(other)
            && qualifiers == others
            && qualifiers.layout == Layout { matrix_order, ..Layout::default() }
    }

    pub(super) fn joins_variable(&self, previous: Option<VariableId>, id: VariableId) -> bool {
        let traits = |id: VariableId| (self.module[id].ty, &self.module[id].qualifiers);
        previous.is_some_and(|previous| self.joins(traits(previous), traits(id)))
    }

    fn continue_declaration(&mut self) {
        self.text.truncate(self.text.len() - ";\n".len());
        self.text.push(",");
    }

    /// All that stands before a field's name.
    fn field_type(&mut self, id: Id<Field>, outer: &Qualifiers) {
        let Field { ty, ref qualifiers, .. } = self.module[id];
        self.text.indent(1);
        if qualifiers.layout != Layout::default() {
            self.layout(
                &Layout { packing: None, binding: None, set: None, push_constant: false, ..qualifiers.layout },
                outer.layout.matrix_order,
            );
        }
        let (flags, memory) = (qualifiers.flags - outer.flags, qualifiers.memory - outer.memory);
        self.qualifiers(&Qualifiers { flags, memory, ..*qualifiers });
        self.precision(qualifiers.precision);
        self.type_name(ty);
        self.text.push(" ");
    }

    /// Those that a length may be. The others stand among the globals.
    pub(super) fn specialization_constants(&mut self) {
        for &id in self.module.globals.iter().filter(|&&id| is_early(&self.module[id])) {
            self.global(id);
        }
    }

    pub(super) fn globals(&mut self) {
        self.per_vertex_outputs();
        let mut previous = None;
        for &id in &self.module.globals {
            let variable = &self.module[id];
            let is_builtin = variable.builtin.is_some()
                || variable.usage.contains(Usage::VERBATIM) && self.module.name(variable.name).starts_with("gl_");
            match (self.module.types.is_block(variable.ty), is_builtin) {
                (true, true) if !variable.usage.contains(Usage::REDECLARED) => {}
                (true, _) => self.block(id),
                _ if is_early(variable) => {}
                _ if variable.usage.contains(Usage::PER_VERTEX_MEMBER) => {}
                (false, true) => self.builtin_variable(id),
                (false, false) if self.joins_variable(previous, id) => {
                    self.continue_declaration();
                    self.initialized_declarator(id);
                    self.text.push(";\n");
                }
                (false, false) => self.global(id),
            }
            previous = Some(id).filter(|_| !is_builtin);
        }
    }

    fn per_vertex_outputs(&mut self) {
        let globals = self.module.globals.iter().map(|&id| &self.module[id]);
        let mut members = globals.filter(|variable| variable.usage.contains(Usage::PER_VERTEX_MEMBER)).peekable();
        if members.peek().is_none() {
            return;
        }
        self.output_defaults(members.clone().map(|member| &member.qualifiers));
        self.text.push("out gl_PerVertex {\n");
        for member in members {
            self.text.indent(1);
            self.layout(&member.qualifiers.layout, None);
            self.qualifiers(&member.qualifiers);
            self.precision(member.qualifiers.precision);
            self.type_name(member.ty);
            self.text.push(" ");
            self.text.push(self.module.name(member.name));
            self.dimensions(member.ty);
            self.text.push(";\n");
        }
        self.text.push("};\n");
    }

    /// The members of a block can have only the buffer and the stream that are current where it starts.
    fn output_defaults<'q>(&mut self, mut members: impl Iterator<Item = &'q Qualifiers> + Clone) {
        if self.module.is_essl() {
            return;
        }
        let mut list = LayoutList::new(&mut self.text);
        list.value("stream", members.clone().find_map(|member| member.layout.stream).map(u32::from));
        list.value("xfb_buffer", members.find_map(|member| member.layout.capture).map(|it| it.buffer.into()));
        if list.finish() {
            self.text.push("out;\n");
        }
    }

    fn global(&mut self, id: VariableId) {
        let qualifiers = &self.module[id].qualifiers;
        let has_layout = qualifiers.layout != Layout::default() && self.layout(&qualifiers.layout, None);
        // Older versions take no `invariant` beside a layout.
        if has_layout && qualifiers.is_invariant() {
            self.variable(id, &Qualifiers { flags: qualifiers.flags - QualifierFlags::INVARIANT, ..*qualifiers });
            self.text.push(";\n");
            return self.requalify(id, QualifierFlags::INVARIANT);
        }
        self.variable(id, qualifiers);
        self.text.push(";\n");
    }

    fn requalify(&mut self, id: VariableId, flags: QualifierFlags) {
        for (flag, word) in [(QualifierFlags::INVARIANT, "invariant"), (QualifierFlags::PRECISE, "precise")] {
            if flags.contains(flag) {
                self.text.keyword(word);
                self.variable_name(id);
                self.text.push(";\n");
            }
        }
    }

    fn builtin_variable(&mut self, id: VariableId) {
        use BuiltinVariable::*;
        let variable = &self.module[id];
        let depth = self.module.layout.depth.filter(|_| matches!(variable.builtin, Some(FragDepth | FragDepthEXT)));
        if variable.usage.contains(Usage::REDECLARED) {
            let mut list = LayoutList::new(&mut self.text);
            list.word(depth.map(|it| it.spelling()));
            list.word(variable.qualifiers.layout.noncoherent.then_some("noncoherent"));
            if !self.module.is_essl() && variable.builtin == Some(FragCoord) {
                list.word(self.module.layout.origin_upper_left.then_some("origin_upper_left"));
                list.word(self.module.layout.pixel_center_integer.then_some("pixel_center_integer"));
            }
            list.finish();
            if !self.module.is_essl()
                && matches!(
                    variable.builtin,
                    Some(Color | SecondaryColor | FrontColor | FrontSecondaryColor | BackColor | BackSecondaryColor)
                )
            {
                self.qualifiers(&Qualifiers { flags: QualifierFlags::empty(), ..variable.qualifiers });
            }
            let is_fetched = matches!(
                variable.builtin,
                Some(LastFragData | LastFragColorARM | LastFragDepthARM | LastFragStencilARM)
            );
            let is_bare =
                !self.language.edition.is_modern() && !matches!(variable.builtin, Some(ClipDistance | TexCoord));
            let storage = if is_fetched || is_bare { Storage::Global } else { variable.storage() };
            self.storage(storage);
            self.precision(variable.qualifiers.precision);
            self.type_name(variable.ty);
            self.text.push(" ");
            self.variable_name(id);
            match variable.builtin {
                // The driver's count may differ from the one that the caller gave.
                Some(LastFragData) => self.text.push("[gl_MaxDrawBuffers]"),
                _ => self.dimensions(variable.ty),
            }
            self.text.push(";\n");
        }
        self.requalify(id, variable.qualifiers.flags);
    }

    fn block(&mut self, id: VariableId) {
        let variable = &self.module[id];
        let owner = self.module.types.innermost(variable.ty);
        // What else a block says, its members say for it.
        let flags = variable.qualifiers.flags & QualifierFlags::PATCH;
        let outer = Qualifiers { flags, interpolation: None, sampling: None, ..variable.qualifiers };
        if outer.storage == Storage::Output {
            self.output_defaults(self.module[self.module.types.fields_of(owner)].iter().map(|it| &it.qualifiers));
        }
        self.layout(&Layout { capture: None, ..outer.layout }, None);
        self.qualifiers(&outer);
        self.storage(outer.storage);
        if let Some(definition) = owner.as_struct() {
            self.declare_struct(definition, |writer| writer.new_struct_name(definition, None));
        }
        self.fields(owner, &outer);
        if variable.name != Name::EMPTY {
            self.text.push(" ");
            self.declarator(id);
        }
        self.text.push(";\n");
    }

    /// A declaration without its layout and its semicolon.
    pub(super) fn variable(&mut self, id: VariableId, qualifiers: &Qualifiers) {
        let variable = &self.module[id];
        self.qualifiers(qualifiers);
        self.storage(qualifiers.storage);
        self.precision(qualifiers.precision);
        self.type_name(variable.ty);
        if variable.name == Name::EMPTY {
            return self.dimensions(variable.ty);
        }
        self.text.push(" ");
        self.initialized_declarator(id);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn initialized_declarator(&mut self, id: VariableId) {
        self.declarator(id);
        if let Some(value) = self.module[id].initializer {
            self.text.push(" = ");
            if self.language.is_for_vulkan() && self.can_only_be_empty(id) {
                return self.text.push("{}");
            }
            self.expr(value, ASSIGNMENT);
        }
    }

    #[cold]
    fn can_only_be_empty(&self, id: VariableId) -> bool {
        let variable = &self.module[id];
        variable.storage() == Storage::Shared || self.module.types.contents(variable.ty).contains(Contents::SPECIALIZED)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn declarator(&mut self, id: VariableId) {
        self.declare_variable(id);
        if self.module[id].ty.is_array() {
            self.declared_dimensions(id);
        }
    }

    fn declared_dimensions(&mut self, id: VariableId) {
        let variable = &self.module[id];
        let Some(array) = self.module.types.as_array(variable.ty) else { return };
        let is_tessellation = matches!(self.module.stage, Stage::TessControl | Stage::TessEvaluation);
        if is_tessellation && variable.storage() == Storage::Input && !self.module.is_per_patch(id) {
            // Its length is the driver's `gl_MaxPatchVertices`.
            self.text.push("[]");
            self.dimensions(array.element);
        } else {
            self.dimensions(variable.ty);
        }
    }

    pub(super) fn function(&mut self, id: FunctionId) {
        self.signature(id);
        let body = self.module[id].body.unwrap_or_default();
        #[cfg(feature = "tools")]
        if self.language.is_compact() {
            return self.compact_braces(body);
        }
        self.braces(body);
        self.text.push("\n");
    }

    fn signature(&mut self, id: FunctionId) {
        let function = &self.module[id];
        self.text.push("\n");
        self.precision(function.result_precision);
        self.type_name(function.result);
        self.dimensions(function.result);
        self.text.push(" ");
        self.declare_function(id);
        self.text.push("(");
        for (position, parameter) in function.parameters.ids().enumerate() {
            if position > 0 {
                self.text.push(", ");
            }
            self.variable(parameter, &self.module[parameter].qualifiers);
        }
        self.text.push(") ");
        if self.language.is_for_vulkan() && self.module.main == Some(id) {
            self.attributes_of_main();
        }
    }
}

fn is_early(variable: &Variable) -> bool {
    variable.qualifiers.is_specialized() && variable.ty.is_numeric() && variable.builtin.is_none()
}
