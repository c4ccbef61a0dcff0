//! Holds the shader against the gates of another dialect.

use crate::ir::{
    Contents, Expr, ExprId, ExprKind, Field, Layout, Length, Modes, Module, Node, QualifierFlags, Qualifiers, StmtKind,
    Storage, StructKind, Usage, Variable, VariableId,
};
use crate::lang::{
    Builtin, BuiltinVariable, Dialect, Dim, Extension, Extensions, Feature, Format, Gate, Interpolation, Keyword,
    Meaning, Memory, Name, OverloadId, Packing, Profile, QualifierWord, Role, Sampling, Scalar, Stage, SyntaxWord,
    Type,
};
use crate::lower::reach::for_each_written;
use crate::source::Span;
use hashbrown::HashMap;

/// One input under several names.
const SYNONYMS: [&[BuiltinVariable]; 5] = {
    use BuiltinVariable::*;
    [
        &[InstanceID, InstanceIDARB, InstanceIndex],
        &[VertexID, VertexIndex],
        &[DrawID, DrawIDARB],
        &[BaseVertex, BaseVertexARB],
        &[BaseInstance, BaseInstanceARB],
    ]
};

/// How a shader fits a dialect.
pub struct Fit {
    pub dialect: Dialect,
    /// Those that the text must ask for.
    pub extensions: Extensions,
    /// Each thing that the dialect lacks, once.
    pub unmet: Vec<Unmet>,
    /// The calls and the built-in variables that have another name there.
    pub calls: Vec<(ExprId, OverloadId)>,
    pub variables: Vec<(VariableId, BuiltinVariable)>,
    /// The calls of `fma`, if the dialect lacks it.
    pub fused: Vec<ExprId>,
}

pub struct Unmet {
    /// A noun phrase.
    pub what: String,
    pub gate: Option<&'static Gate>,
    pub span: Span,
}

impl Fit {
    /// It asks for no extension outside `allowed`.
    pub fn of(module: &Module, dialect: Dialect, allowed: Extensions) -> Fit {
        let (unmet, calls, variables, fused) = Default::default();
        let fit = Fit { dialect, extensions: Extensions::NONE, unmet, calls, variables, fused };
        let mut search = Search { module, allowed, fit, overloads: HashMap::new() };
        search.declarations();
        search.stage();
        for_each_written(module, |id| search.expr(id));
        let has_layouts = search.fit.extensions.contains(Extension::ARB_enhanced_layouts);
        search.word(has_layouts, Meaning::Syntax(SyntaxWord::Layout), Span::NONE);
        search.fit.unmet.sort_by_key(|unmet| unmet.span.start);
        search.fit
    }
}

struct Search<'a> {
    module: &'a Module,
    allowed: Extensions,
    fit: Fit,
    /// What stands for each overload that has been met, by its index.
    overloads: HashMap<usize, OverloadId>,
}

impl Search<'_> {
    fn is_es(&self) -> bool {
        self.fit.dialect.version().is_es()
    }

    /// Whether `fit_interface` takes bindings off where the dialect has none, and in ESSL locations too.
    fn leaves_vulkan(&self) -> bool {
        self.module.profile == Profile::Vulkan && self.fit.dialect.profile() != Profile::Vulkan
    }

    fn varying_location(&mut self, is_located: bool, span: Span) {
        self.feature(is_located && !(self.leaves_vulkan() && self.is_es()), Feature::VaryingLocation, span);
    }

    /// The extensions that would open the gate, or `None` if it stays shut. Those of the source come first.
    fn opening(&self, gate: &Gate, stage: Stage) -> Option<Extensions> {
        if gate.is_core(self.fit.dialect, stage) {
            return Some(Extensions::NONE);
        }
        let possible = gate.extensions_in(self.fit.dialect) & self.allowed;
        let preferred = [self.fit.extensions, self.module.notes.used_extensions, possible];
        let chosen = preferred.into_iter().find_map(|set| (set & possible).iter().next())?;
        gate.fits(self.fit.dialect, stage).then(|| chosen.into())
    }

    /// The choice whose gate is open, or else one that an extension opens.
    fn choose<T>(&mut self, stage: Stage, choices: impl Iterator<Item = (T, &'static Gate)>) -> Option<T> {
        let open = choices.filter_map(|(choice, gate)| Some((choice, self.opening(gate, stage)?)));
        let (choice, extensions) = open.min_by_key(|(_, extensions)| !extensions.is_empty())?;
        self.fit.extensions |= extensions;
        Some(choice)
    }

    fn lacks(&mut self, what: &str, gate: Option<&'static Gate>, span: Span) {
        if self.fit.unmet.iter().all(|known| known.what != what) {
            self.fit.unmet.push(Unmet { what: what.to_owned(), gate, span });
        }
    }

    fn passes(&mut self, gate: &'static Gate) -> bool {
        self.choose(self.module.stage, std::iter::once(((), gate))).is_some()
    }

    fn feature(&mut self, holds: bool, feature: Feature, span: Span) {
        self.feature_as(holds, feature, feature.description(), span);
    }

    fn feature_as(&mut self, holds: bool, feature: Feature, what: &str, span: Span) {
        if holds && !self.passes(feature.gate()) {
            self.lacks(what, Some(feature.gate()), span);
        }
    }

    fn keyword(&mut self, name: Name, span: Span) {
        let Some(gate) = Keyword::named(name).map(|keyword| keyword.gate.get()) else { return };
        if !self.passes(gate) {
            self.lacks(&format!("`{}`", name.fixed_spelling()), Some(gate), span);
        }
    }

    fn word(&mut self, holds: bool, meaning: Meaning, span: Span) {
        if holds && let Some((name, _)) = Keyword::all().find(|(_, keyword)| keyword.meaning == meaning) {
            self.keyword(name, span);
        }
    }

    fn stage(&mut self) {
        let (module, layout, span) = (self.module, &self.module.layout, Span::NONE);
        let is_tessellation = matches!(module.stage, Stage::TessControl | Stage::TessEvaluation);
        self.feature(module.stage == Stage::Geometry, Feature::GeometryStage, span);
        self.feature(module.stage == Stage::Compute, Feature::ComputeStage, span);
        self.feature_as(is_tessellation, Feature::TessellationLayout, "a tessellation shader", span);
        self.feature_as(is_tessellation, Feature::TessellationStage, "a tessellation shader", span);
        self.feature(layout.invocations.is_some(), Feature::SeveralInvocations, span);
        self.feature(layout.early_fragment_tests, Feature::EarlyFragmentTests, span);
        self.feature(layout.post_depth_coverage, Feature::PostDepthCoverage, span);
        self.feature(layout.interlock.is_some(), Feature::InterlockLayout, span);
        self.feature(layout.blend_equations != 0, Feature::BlendLayout, span);
        self.feature(layout.num_views.is_some(), Feature::Multiview, span);
        self.feature_as(layout.capture_strides.iter().any(Option::is_some), Feature::EnhancedLayout, CAPTURE, span);
        let declared_at = |builtin| module.builtin_variable(builtin).map_or(Span::NONE, |id| module[id].span);
        self.feature(layout.depth.is_some(), Feature::DepthLayout, declared_at(BuiltinVariable::FragDepth));
        let moves_origin = layout.origin_upper_left || layout.pixel_center_integer;
        self.feature(moves_origin, Feature::FragCoordLayout, declared_at(BuiltinVariable::FragCoord));
        if self.leaves_vulkan() && !(layout.modes - Modes::MEMORY_MODEL).is_empty() {
            self.lacks("Vulkan's modes for derivatives, quads and reconvergence", None, span);
        }
        if let Some(demote) = module.stmts.all().iter().find(|stmt| matches!(stmt.kind, StmtKind::Demote)) {
            self.word(true, Meaning::Syntax(SyntaxWord::Demote), demote.span);
        }
    }

    fn declarations(&mut self) {
        let module = self.module;
        for &id in &module.globals {
            match module[id].builtin {
                Some(builtin) => self.builtin_variable(id, builtin),
                None => self.global(id),
            }
        }
        for (_, definition) in module.types.structs().filter(|(_, it)| it.kind != StructKind::Builtin) {
            for field in module[definition.fields].iter().filter(|field| field.builtin.is_none()) {
                self.field(field);
            }
        }
        for &function in &module.call_order {
            self.ty(module[function].result, module[function].span);
            module[module[function].parameters].iter().for_each(|parameter| self.variable(parameter));
        }
        for stmt in module.reachable_stmts() {
            module.walk(Node::Stmt(stmt), &mut |node| {
                let Node::Stmt(stmt) = node else { return false };
                if let StmtKind::Declare(local) = module[stmt].kind {
                    self.variable(&module[local]);
                }
                true
            });
        }
    }

    fn variable(&mut self, variable: &Variable) {
        self.ty(variable.ty, variable.span);
        self.qualifiers(&variable.qualifiers, variable.span);
    }

    fn field(&mut self, field: &Field) {
        let (layout, span) = (&field.qualifiers.layout, field.span);
        self.ty(field.ty, span);
        self.qualifiers(&field.qualifiers, span);
        self.varying_location(layout.location.is_some(), span);
        self.feature(layout.location.is_some() && !self.leaves_vulkan(), Feature::MemberLocation, span);
        self.feature(layout.offset.is_some(), Feature::MemberOffset, span);
        let is_image = self.module.types.contents(field.ty).contains(Contents::IMAGE);
        self.feature_as(is_image, Feature::ImageField, "an image in a structure", span);
    }

    fn ty(&mut self, ty: Type, span: Span) {
        let types = &self.module.types;
        self.feature(types.lengths(ty).nth(1).is_some(), Feature::ArrayOfArrays, span);
        let is_rectangle = types.innermost(ty).as_texture().is_some_and(|texture| texture.dim == Dim::Rectangle);
        if is_rectangle && self.fit.dialect.profile() == Profile::Vulkan {
            self.lacks("a rectangle sampler", None, span);
        }
        if let Some(name) = types.innermost(ty).keyword_name() {
            self.keyword(name, span);
        }
    }

    fn qualifiers(&mut self, qualifiers: &Qualifiers, span: Span) {
        let Qualifiers { interpolation, sampling, flags, layout, .. } = *qualifiers;
        let word = Meaning::Qualifier;
        self.word(interpolation == Some(Interpolation::NoPerspective), word(QualifierWord::Noperspective), span);
        self.word(sampling == Some(Sampling::Sample), word(QualifierWord::Sample), span);
        self.word(flags.contains(QualifierFlags::PRECISE), word(QualifierWord::Precise), span);
        self.feature_as(layout.component.is_some(), Feature::EnhancedLayout, "`layout(component)`", span);
        self.feature_as(layout.capture.is_some(), Feature::EnhancedLayout, CAPTURE, span);
        self.feature(layout.stream.is_some(), Feature::StreamLayout, span);
        self.word(interpolation == Some(Interpolation::PerVertex), word(QualifierWord::PerVertex), span);
        self.feature(layout.packing == Some(Packing::Scalar), Feature::ScalarLayout, span);
        if !qualifiers.memory.is_empty() {
            qualifiers.memory.words().for_each(|memory| self.word(true, word(memory), span));
        }
        self.feature(layout.index.is_some(), Feature::IndexLayout, span);
    }

    fn global(&mut self, id: VariableId) {
        let (module, variable) = (self.module, &self.module[id]);
        let (Layout { location, binding, packing, push_constant, .. }, span) =
            (variable.qualifiers.layout, variable.span);
        let contents = module.types.contents(variable.ty);
        let is_block = contents.contains(Contents::BLOCK);
        self.ty(variable.ty, span);
        let members = &module[module.types.fields_of(module.types.innermost(variable.ty))];
        if is_block
            && self.leaves_vulkan()
            && !members.iter().filter_map(|member| member.qualifiers.layout.offset).is_sorted()
        {
            self.lacks("members that are not in the order of their offsets", None, span);
        }
        let is_unsized = module.types.lengths(variable.ty).any(|length| length == Length::Runtime);
        self.feature_as(is_unsized, Feature::RuntimeDescriptors, "an array of descriptors without a size", span);
        let is_nested = module.types.lengths(variable.ty).nth(1).is_some();
        let is_barred = is_block || variable.storage().is_output() && module.stage == Stage::Fragment;
        self.feature_as(
            is_nested && is_barred,
            Feature::NestedVarying,
            "an array of arrays of blocks or outputs",
            span,
        );
        self.qualifiers(&variable.qualifiers, span);
        match (variable.storage(), module.stage) {
            (Storage::Uniform, _) => {
                self.feature(is_block, Feature::InterfaceBlock, span);
                self.feature(packing == Some(Packing::Std430) && !push_constant, Feature::UniformStd430, span);
                self.feature(is_block && variable.name != Name::EMPTY, Feature::BlockInstance, span);
                self.feature(location.is_some(), Feature::UniformLocation, span);
                let is_counter = contents.contains(Contents::ATOMIC_COUNTER);
                self.feature(binding.is_some() && !is_counter && !self.leaves_vulkan(), Feature::BindingLayout, span);
                let dim = self.module.types.innermost(variable.ty).as_texture().map(|texture| texture.dim);
                let is_attachment = matches!(dim, Some(Dim::Subpass | Dim::SubpassMultisample));
                if contents.contains(Contents::IMAGE) && !contents.contains(Contents::STRUCT) && !is_attachment {
                    self.image(&variable.qualifiers, span);
                }
            }
            (Storage::Buffer, _) => {
                self.word(true, Meaning::Qualifier(QualifierWord::Buffer), span);
            }
            (Storage::Input, Stage::Vertex) => {
                self.feature(location.is_some(), Feature::AttributeLocation, span);
                self.feature(variable.ty.is_array(), Feature::AttributeArray, span);
                self.feature(contents.contains(Contents::WIDE), Feature::DoubleAttribute, span);
            }
            (Storage::Output, Stage::Fragment) => self.feature(location.is_some(), Feature::AttributeLocation, span),
            (Storage::InputOutput, _) => {
                self.feature(true, Feature::FragmentInOut, span);
                self.feature(variable.qualifiers.layout.noncoherent, Feature::NonCoherentLayout, span);
                self.feature(location.is_some(), Feature::AttributeLocation, span);
            }
            (Storage::Input | Storage::Output, _) => self.varying(id),
            _ => {}
        }
    }

    fn varying(&mut self, id: VariableId) {
        let (module, variable) = (self.module, &self.module[id]);
        let (ty, span) = (module.type_per_vertex(id), variable.span);
        self.varying_location(variable.qualifiers.layout.location.is_some(), span);
        if !module.types.is_block(ty) {
            return self.varying_type(ty, span);
        }
        // Some drivers take a location on a block before GLSL 4.40, so a source may keep its own version.
        let is_lowered = !self.is_es() && !self.fit.dialect.version().is_at_least(module.version);
        let needs_location = match self.leaves_vulkan() {
            true => !self.is_es() && variable.ty.is_array(),
            false => is_lowered && variable.qualifiers.layout.location.is_some(),
        };
        self.feature_as(needs_location, Feature::MemberLocation, "a location on an `in` or `out` block", span);
        // Without blocks, each member of a single one becomes a varying.
        self.feature_as(ty.is_array(), Feature::InputOutputBlock, "an array of `in` or `out` blocks", span);
        for member in &module[module.types.fields_of(module.types.innermost(ty))] {
            self.varying_type(member.ty, member.span);
        }
    }

    fn varying_type(&mut self, ty: Type, span: Span) {
        let types = &self.module.types;
        let is_struct = types.contents(ty).contains(Contents::STRUCT);
        self.feature(is_struct, Feature::StructVarying, span);
        self.feature_as(
            types.depth(ty) > 1,
            Feature::NestedVarying,
            "arrays and structures in each other, between stages",
            span,
        );
    }

    fn image(&mut self, qualifiers: &Qualifiers, span: Span) {
        let Qualifiers { memory, layout: Layout { format, .. }, .. } = *qualifiers;
        let Some(format) = format else {
            let rule =
                if memory.contains(Memory::WRITE_ONLY) { Feature::UnformattedImage } else { Feature::UnformattedLoad };
            return self.feature_as(true, rule, "an image without a format", span);
        };
        let is_one_word = matches!(format, Format::R32f | Format::R32i | Format::R32ui);
        let goes_both_ways = !memory.intersects(Memory::READ_ONLY | Memory::WRITE_ONLY);
        let what = format!("an image of the format `{}` that is both read and written", format.spelling());
        self.feature_as(goes_both_ways && !is_one_word, Feature::UnformattedImage, &what, span);
        // The formats of ESSL come first.
        if self.is_es() && format as u8 > Format::R32ui as u8 {
            self.lacks(&format!("the format `{}`", format.spelling()), None, span);
        }
    }

    fn builtin_variable(&mut self, id: VariableId, builtin: BuiltinVariable) {
        let variable = &self.module[id];
        self.qualifiers(&variable.qualifiers, variable.span);
        let is_declared = variable.usage.intersects(Usage::USED | Usage::REDECLARED | Usage::PER_VERTEX_MEMBER);
        // Where a dialect lacks these, they become outputs of the shader's own.
        if !is_declared || matches!(builtin, BuiltinVariable::FragColor | BuiltinVariable::FragData) {
            return;
        }
        let alone = [builtin];
        let names = SYNONYMS.iter().find(|names| names.contains(&builtin)).map_or(&alone[..], |names| *names);
        match self.builtin_among(names, self.module.stage, || first_use(self.module, id)) {
            Some(other) if other != builtin => self.fit.variables.push((id, other)),
            _ => {}
        }
        let is_listed = variable.usage.contains(Usage::REDECLARED);
        let block = self.module.types.fields_of(self.module.types.innermost(variable.ty));
        for member in self.module[block].iter().filter(|member| is_listed || member.usage.contains(Usage::USED)) {
            if let Some(builtin) = member.builtin {
                self.builtin_among(&[builtin], Stage::Vertex, || member.span);
                self.point_size(builtin, member);
            }
        }
    }

    fn point_size(&mut self, builtin: BuiltinVariable, member: &Field) {
        let is_geometry = self.module.stage == Stage::Geometry;
        let feature = if is_geometry { Feature::GeometryPointSize } else { Feature::TessellationPointSize };
        self.feature(builtin == BuiltinVariable::PointSize && member.usage.contains(Usage::USED), feature, member.span);
    }

    fn builtin_among(
        &mut self,
        names: &[BuiltinVariable],
        stage: Stage,
        span: impl FnOnce() -> Span,
    ) -> Option<BuiltinVariable> {
        let mut forms = names.iter().flat_map(|name| name.forms()).map(|form| (form.variable, form.gate.get()));
        let chosen = self.choose(stage, forms.clone());
        if chosen.is_none() {
            let gate = forms.find(|(_, gate)| gate.stages.has(stage)).map(|(_, gate)| gate);
            self.lacks(&format!("`{}`", names[0].spelling()), gate, span());
        }
        chosen
    }

    /// The extensions for storing narrow numbers have their types, but no literals of them.
    fn narrow_literal(&mut self, expr: &Expr) {
        let feature = match expr.ty.scalar() {
            Some(Scalar::Float16) => Feature::Float16,
            Some(Scalar::Int16 | Scalar::Uint16) => Feature::Int16,
            Some(Scalar::Int8 | Scalar::Uint8) => Feature::Int8,
            _ => return,
        };
        self.feature(expr.becomes_literal(), feature, expr.span);
    }

    fn expr(&mut self, id: ExprId) {
        let (module, expr) = (self.module, &self.module[id]);
        // A literal is not visited, but its type is written too.
        for operand in module.operands(expr.kind).chain([id]).map(|operand| &module[operand]) {
            if operand.ty.is_numeric()
                && module.types.contents(operand.ty).intersects(Contents::WIDE | Contents::NARROW)
            {
                self.ty(operand.ty, operand.span);
                self.narrow_literal(operand);
            }
        }
        match expr.kind {
            ExprKind::Construct(_) => self.ty(expr.ty, expr.span),
            ExprKind::Index { base, index } if module[index].value.is_none() => self.run_time_index(expr, base),
            ExprKind::Builtin { overload, .. } if self.is_missing_fma(overload) => self.fit.fused.push(id),
            ExprKind::Builtin { overload, arguments } => {
                let chosen = self.overload(overload, expr.span);
                if chosen != overload {
                    self.fit.calls.push((id, chosen));
                }
                for (&role, &argument) in overload.get().roles().iter().zip(&module[arguments]) {
                    let argument = &module[argument];
                    self.feature(
                        role == Role::Offset && argument.value.is_none(),
                        Feature::DynamicGatherOffset,
                        argument.span,
                    );
                    let is_swizzled = role == Role::Interpolant && matches!(argument.kind, ExprKind::Swizzle { .. });
                    self.feature(is_swizzled, Feature::SwizzledInterpolant, argument.span);
                    let mut path = std::iter::successors(Some(argument), |part| part.kind.base().map(|it| &module[it]));
                    let is_in_struct = |part: &Expr| module.types.contents(part.ty).contains(Contents::STRUCT);
                    if role == Role::Interpolant && self.is_es() && path.any(is_in_struct) {
                        self.lacks("a field as an interpolant", None, argument.span);
                    }
                }
            }
            _ => {}
        }
    }

    fn is_missing_fma(&self, overload: OverloadId) -> bool {
        overload.get().builtin == Builtin::Fma && self.opening(overload.get().gate.get(), self.module.stage).is_none()
    }

    fn run_time_index(&mut self, element: &Expr, base: ExprId) {
        let (module, span) = (self.module, element.span);
        let Some(root) = module.root_variable(base).map(|root| &module[root]) else { return };
        let contents = module.types.contents(element.ty);
        let is_block = contents.contains(Contents::BLOCK);
        // If nothing brings this, `select_samplers` does without.
        if contents.contains(Contents::SAMPLER) && !Feature::DynamicSamplerIndex.is_in(self.fit.dialect) {
            self.passes(Feature::DynamicOpaqueIndex.gate());
        }
        let is_bound = is_block && matches!(root.storage(), Storage::Uniform | Storage::Buffer);
        self.feature(is_bound || contents.contains(Contents::ATOMIC_COUNTER), Feature::DynamicOpaqueIndex, span);
        let is_output = root.storage().is_output() && module.stage == Stage::Fragment && root.builtin.is_none();
        let is_resource = contents.contains(Contents::IMAGE) || is_block && root.storage() == Storage::Buffer;
        let what = "a run-time index into fragment outputs, images or buffer blocks";
        self.feature_as(
            is_resource || is_output && module[base].ty.is_array(),
            Feature::DynamicResourceIndex,
            what,
            span,
        );
    }

    /// The overload that does the same in the dialect.
    fn overload(&mut self, id: OverloadId, span: Span) -> OverloadId {
        if let Some(&known) = self.overloads.get(&id.index()) {
            return known;
        }
        let (own, modern) = (id.get(), id.get().builtin.modern());
        let is_old_style = !self.is_es() && self.fit.dialect.version().number() < 130;
        let first = if is_old_style { own.builtin } else { modern };
        let synonyms = Builtin::ALL.iter().copied().filter(|it| it.modern() == modern);
        let overloads = [first].into_iter().chain(synonyms).flat_map(Builtin::overloads);
        let alike = overloads.filter(|other| other.get().parameters() == own.parameters());
        let mut choices = alike.map(|other| (other, other.get().gate.get()));
        let chosen = self.choose(self.module.stage, choices.clone()).unwrap_or_else(|| {
            let gate = choices.find(|(_, gate)| gate.core_versions(self.fit.dialect).next().is_some());
            let types: Vec<_> = own.parameters().iter().filter_map(|ty| ty.keyword()).collect();
            self.lacks(
                &format!("`{}({})`", own.builtin.spelling(), types.join(", ")),
                gate.map(|(_, gate)| gate),
                span,
            );
            id
        });
        self.overloads.insert(id.index(), chosen);
        chosen
    }
}

const CAPTURE: &str = "a layout for transform feedback";

/// Where the shader declares a built-in variable again, or else first names it.
pub fn first_use(module: &Module, id: VariableId) -> Span {
    let mention = || module.exprs.all().iter().find(|expr| matches!(expr.kind, ExprKind::Variable(it) if it == id));
    if module[id].span.is_empty() { mention().map_or(Span::NONE, |expr| expr.span) } else { module[id].span }
}
