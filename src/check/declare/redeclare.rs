//! The built-in variables and blocks that a shader may declare again.

use super::interface::Port;
use super::layout::WrittenLayout;
use super::qualifiers::{Kinds, Written};
use crate::check::Checker;
use crate::check::builtins::size_limit;
use crate::check::whole::Sizable;
use crate::diagnostic::Code;
use crate::ir::{Contents, Field, QualifierFlags, Qualifiers, Storage, StructKind, Usage, VariableId};
use crate::lang::{BuiltinVariable, DepthLayout, Feature, Layouts, Name, Stage, Type};
use crate::source::Span;
use crate::syntax::tree::{Declarator, Identifier};

impl Checker<'_> {
    /// The feature by which `builtin` may be redeclared, and the qualifiers and layouts that it may then have.
    fn redeclaration_of(&self, builtin: BuiltinVariable) -> Option<(Option<Feature>, Kinds, Layouts)> {
        use BuiltinVariable::*;
        let (output, captured) = (Kinds::STORAGE | Kinds::INVARIANT, self.feedback_layouts(Storage::Output));
        Some(match builtin {
            ClipDistance | CullDistance => (None, output, captured),
            TexCoord => (None, output | Kinds::VARYING, captured),
            Position | PointSize | ClipVertex | FogFragCoord => (Some(Feature::RedeclaredPosition), output, captured),
            Color | SecondaryColor if self.stage == Stage::Vertex => return None,
            Color | SecondaryColor | FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor => {
                (Some(Feature::RedeclaredColor), output | Kinds::VARYING, captured)
            }
            FragCoord => (Some(Feature::RedeclaredFragCoord), Kinds::STORAGE, Layouts::FRAG_COORD),
            FragDepth => (Some(Feature::RedeclaredFragDepth), Kinds::STORAGE, Layouts::DEPTH),
            FragStencilRefARB => (None, Kinds::STORAGE, Layouts::empty()),
            PrimitiveID | Layer | ViewportIndex | SampleMask | PrimitiveShadingRateEXT if self.is_vulkan() => {
                (None, Kinds::STORAGE | Kinds::INTERPOLATION | Kinds::PER_PRIMITIVE, Layouts::empty())
            }
            LastFragData => (None, Kinds::empty(), Layouts::NONCOHERENT),
            LastFragColorARM | LastFragDepthARM | LastFragStencilARM => (None, Kinds::empty(), Layouts::empty()),
            _ => return None,
        })
    }

    /// Tells whether `builtin` is one that a shader may redeclare, and if so does that.
    pub(super) fn redeclare_builtin(
        &mut self,
        builtin: BuiltinVariable,
        written: &Written,
        element: Type,
        declarator: &Declarator,
    ) -> bool {
        let span = declarator.name.span();
        let Some((feature, kinds, items)) = self.redeclaration_of(builtin) else { return false };
        if feature.is_some_and(|feature| !self.try_feature(feature, span)) || !self.is_at_global_scope() {
            return false;
        }
        let Some(id) = self.builtin_variable(builtin, span) else { return true };
        let (subject, storage) = (format!("`{}`", builtin.spelling()), self.module[id].storage());
        self.allow_only(written, kinds | Kinds::ANY_VARIABLE | Kinds::LAYOUT, &subject);
        let layout = self.written_layout(written, items, &subject);
        if kinds.contains(Kinds::STORAGE) && self.global_storage(written) != storage || declarator.initializer.is_some()
        {
            self.report(
                Code::InvalidRedeclaration,
                span,
                format!("{subject} must keep its storage, and have no initializer"),
            );
        }
        if self.is_webgl && layout.stage.depth == Some(DepthLayout::Unchanged) {
            self.report(Code::InvalidLayout, layout.span, "WebGL does not have `depth_unchanged`");
        }
        let ty = self.array_type(element, declarator.dimensions);
        if self.module.types.contents(ty).contains(Contents::UNSIZED) && !self.try_feature(Feature::GrowingArray, span)
        {
            self.report(Code::InvalidArraySize, span, format!("{subject} must be redeclared with a size"));
            return true;
        }
        if !self.repeats_redeclaration(id, ty, written, &layout) {
            self.retype_builtin(builtin, id, ty, span);
        }
        let (stage, new) = (&mut self.module.layout, layout.stage);
        match builtin {
            BuiltinVariable::FragDepth => stage.depth = new.depth,
            BuiltinVariable::FragCoord => {
                (stage.origin_upper_left, stage.pixel_center_integer) =
                    (new.origin_upper_left, new.pixel_center_integer);
            }
            _ => {}
        }
        let layout = self.with_feedback(&layout, storage, ty);
        self.adopt_qualifiers(id, &Qualifiers { layout, ..written.qualifiers });
        let is_ignored = Feature::IgnoredPrecision.is_in(self.dialect);
        let variable = &mut self.module[id];
        variable.qualifiers.precision =
            written.qualifiers.precision.filter(|_| !is_ignored).or(variable.qualifiers.precision);
        variable.usage |= Usage::REDECLARED;
        true
    }

    fn adopt_qualifiers(&mut self, id: VariableId, written: &Qualifiers) {
        let own = &mut self.module[id].qualifiers;
        own.flags |= written.flags;
        (own.interpolation, own.sampling, own.layout) = (written.interpolation, written.sampling, written.layout);
    }

    /// Whether it says just what an earlier one did, where that is allowed.
    fn repeats_redeclaration(&self, id: VariableId, ty: Type, written: &Written, layout: &WrittenLayout) -> bool {
        let (variable, old, new) = (&self.module[id], self.module.layout, layout.stage);
        let is_alike = match variable.builtin {
            // The extension speaks of the first of several redeclarations, but browsers take only one.
            Some(BuiltinVariable::FragDepth) => !self.is_webgl && old.depth == new.depth,
            _ if !Feature::BuiltinRedeclaration.is_in(self.dialect) => false,
            Some(BuiltinVariable::FragCoord) => {
                (old.origin_upper_left, old.pixel_center_integer) == (new.origin_upper_left, new.pixel_center_integer)
            }
            _ => variable.qualifiers.interpolation == written.qualifiers.interpolation,
        };
        is_alike && !variable.span.is_empty() && variable.ty == ty
    }

    fn retype_builtin(&mut self, builtin: BuiltinVariable, id: VariableId, ty: Type, span: Span) {
        let (variable, name) = (self.module[id], builtin.spelling());
        let grows = Feature::GrowingArray.is_in(self.dialect)
            && self.module.types.contents(variable.ty).contains(Contents::UNSIZED);
        let is_qualified = variable.qualifiers.flags.intersects(QualifierFlags::INVARIANT | QualifierFlags::PRECISE);
        if !variable.span.is_empty() && (!grows || variable.usage.contains(Usage::PER_VERTEX_MEMBER)) {
            self.report(Code::InvalidRedeclaration, span, format!("`{name}` may be redeclared only once"))
                .label(variable.span, "first redeclared here");
        } else if let Some(used) = self.first_use(builtin).filter(|_| !grows) {
            self.report(Code::InvalidRedeclaration, span, format!("`{name}` must be redeclared before it is used"))
                .label(used, "used here");
        } else if is_qualified && !Feature::BuiltinRedeclaration.is_in(self.dialect) {
            let message = format!("`{name}` must be redeclared before it is made `invariant` or `precise`");
            self.report(Code::InvalidRedeclaration, span, message);
        } else if self.check_redeclared_type(builtin, Some(id), variable.ty, ty, span) {
            (self.module[id].ty, self.module[id].span) = (ty, span);
        }
    }

    /// An array whose size the shader chooses may take any that the context and its uses allow. All else keeps its type.
    fn check_redeclared_type(
        &mut self,
        builtin: BuiltinVariable,
        id: Option<VariableId>,
        old: Type,
        new: Type,
        span: Span,
    ) -> bool {
        let element = |ty| self.module.types.as_array(ty).map(|array| array.element);
        if let Some(limit) = size_limit(builtin).filter(|_| element(old) == element(new)) {
            let length = self.module.types.element_count(new).into();
            return id.is_none_or(|id| self.check_resized(Sizable::Variable(id), old, new, span))
                && self.check_resource(span, length, limit, "the size is");
        }
        if old != new && !new.is_error() {
            let message = format!("`{}` must keep its type, {}", builtin.spelling(), self.describe(old));
            self.report(Code::InvalidRedeclaration, span, message);
        }
        old == new
    }

    /// `out gl_PerVertex { … };` and its kin, whose members were pushed from `start` on.
    pub(super) fn redeclare_block(
        &mut self,
        name: Identifier,
        block: Qualifiers,
        start: usize,
        instance: Option<Declarator>,
    ) {
        let (span, is_fragment) = (name.span(), self.stage == Stage::Fragment);
        let (block_name, all) = if is_fragment {
            (Name::PER_FRAGMENT, BuiltinVariable::PER_FRAGMENT)
        } else {
            (Name::PER_VERTEX, BuiltinVariable::PER_VERTEX)
        };
        let wanted = match block.storage {
            _ if name.name != block_name
                || self.stage == Stage::Mesh
                || self.port(block.storage) != Some(Port::Varying) =>
            {
                None
            }
            Storage::Input if !is_fragment => Some(BuiltinVariable::In.name()),
            _ if self.stage == Stage::TessControl => Some(BuiltinVariable::Out.name()),
            _ => Some(Name::EMPTY),
        };
        let members: Vec<Field> = self.buffers.fields.drain(start..).collect();
        let instance_name = instance.map_or(Name::EMPTY, |instance| instance.name.name);
        if let Some(earlier) = self.interface.blocks.insert((block.storage as u8, name.name), span) {
            self.report(Code::InvalidRedeclaration, span, "this block may be redeclared only once")
                .label(earlier, "first here");
        } else if wanted != Some(instance_name) || block.layout.location.is_some() || block.is_patch() {
            self.report(Code::InvalidRedeclaration, span, format!("this stage has no such `{}`", self.name(name.name)))
                .help("an input is `gl_in[]`, a control shader's output is `gl_out[]`, and other outputs have no name");
        } else {
            let members: Vec<Field> =
                members.into_iter().filter_map(|member| self.builtin_member(member, all, name)).collect();
            let is_repeated = |&at: &usize| members[..at].iter().any(|earlier| earlier.name == members[at].name);
            if let Some(at) = (0..members.len()).find(is_repeated) {
                self.report(Code::InvalidRedeclaration, members[at].span, "this member is listed twice");
                return;
            }
            match instance {
                Some(instance) if block.storage == Storage::Input => {
                    self.redeclare_vertex_array(BuiltinVariable::In, &members, instance)
                }
                Some(instance) => self.redeclare_vertex_array(BuiltinVariable::Out, &members, instance),
                None => self.redeclare_members(&members, all, name),
            }
        }
    }

    pub(super) fn builtin_member(
        &mut self,
        member: Field,
        all: &[BuiltinVariable],
        block: Identifier,
    ) -> Option<Field> {
        let builtin = BuiltinVariable::named(member.name).filter(|builtin| all.contains(builtin));
        let Some((builtin, ty)) = builtin.and_then(|it| Some((it, self.per_vertex_member_type(it, member.span)?)))
        else {
            let message = format!("`{}` has no member `{}` here", self.name(block.name), self.name(member.name));
            self.report(Code::InvalidRedeclaration, member.span, message);
            return None;
        };
        if member.qualifiers.layout.location.is_some() || member.qualifiers.is_patch() {
            self.report(
                Code::InvalidRedeclaration,
                member.span,
                "a built-in member cannot have a location, or be `patch`",
            );
        }
        self.check_member_exists(builtin, member.span);
        let keeps_type = self.check_redeclared_type(builtin, None, ty, member.ty, member.span);
        keeps_type.then_some(Field { builtin: Some(builtin), ..member })
    }

    /// In GLSL ES, all but `gl_Position` may need an extension.
    pub(in crate::check) fn check_member_exists(&mut self, builtin: BuiltinVariable, span: Span) {
        let feature = match (builtin, self.stage) {
            (BuiltinVariable::PointSize, Stage::Geometry) => Feature::GeometryPointSize,
            (BuiltinVariable::PointSize, Stage::TessControl | Stage::TessEvaluation) => Feature::TessellationPointSize,
            (BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance, _) => Feature::DistanceMember,
            (BuiltinVariable::PrimitiveShadingRateEXT, _) => Feature::PrimitiveShadingRate,
            _ => return,
        };
        self.require(feature, span);
    }

    pub(super) fn redeclare_vertex_array(&mut self, builtin: BuiltinVariable, members: &[Field], instance: Declarator) {
        let span = instance.name.span();

        let Some(id) = self.builtin_variable(builtin, span) else { return };
        let start = self.buffers.fields.len();
        for member in members {
            let longest = member.builtin.and_then(|builtin| self.per_vertex_member_type(builtin, span));
            let ty = self.sized_like(member.ty, longest.unwrap_or(member.ty));
            self.buffers.fields.push(Field { ty, ..*member });
        }
        let qualifiers = self.module[id].qualifiers;
        let name = if qualifiers.is_per_primitive() { Name::MESH_PER_PRIMITIVE } else { Name::PER_VERTEX };
        let block = self.finish_struct(name, StructKind::Block, start, span);
        let ty = self.array_type(block, instance.dimensions);
        let ty = self.per_vertex_array(ty, &qualifiers, span);
        if let Some(used) = self.first_use(builtin) {
            self.report(Code::InvalidRedeclaration, span, "this must be redeclared before it is used")
                .label(used, "used here");
        } else if self.module.types.lengths(ty).count() > 1 {
            self.report(Code::InvalidRedeclaration, span, "this has one dimension");
        } else {
            let variable = &mut self.module[id];
            (variable.ty, variable.span) = (ty, span);
            variable.usage |= Usage::REDECLARED;
        }
    }

    /// The members of a block without a name are variables of their own.
    fn redeclare_members(&mut self, members: &[Field], all: &[BuiltinVariable], block: Identifier) {
        self.module.notes.redeclares_outputs = block.name == Name::PER_VERTEX;
        for &builtin in all {
            let member = members.iter().find(|member| member.builtin == Some(builtin));
            let earlier = self.mention(builtin).variable.map(|id| self.module[id].span).filter(|span| !span.is_empty());
            if let Some(earlier) = self.first_use(builtin).or(earlier) {
                let message = format!(
                    "`{}` must be redeclared before any mention of `{}`",
                    self.name(block.name),
                    builtin.spelling()
                );
                self.report(Code::InvalidRedeclaration, block.span(), message).label(earlier, "mentioned here");
            } else if let Some(member) = member
                && let Some(id) = self.builtin_variable(builtin, member.span)
            {
                self.adopt_qualifiers(id, &member.qualifiers);
                let variable = &mut self.module[id];
                (variable.ty, variable.span) = (member.ty, member.span);
                variable.usage |= Usage::PER_VERTEX_MEMBER;
            }
            self.mention(builtin).is_dropped = member.is_none();
        }
    }
}
