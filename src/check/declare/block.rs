//! Interface blocks.

use super::interface::Port;
use super::layout::WrittenLayout;
use super::qualifiers::{Kinds, Written};
use super::vulkan::Site;
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::diagnostic::Code;
use crate::ir::{Contents, Field, Layout, Length, Qualifiers, Storage, StructKind, Variable};
use crate::lang::{
    BuiltinVariable, Feature, Format, Layouts, MatrixOrder, Memory, Name, Packing, QualifierWord, Resource, Stage, Type,
};
use crate::source::Span;
use crate::syntax::tree::{Declarator, Identifier, InterfaceBlock, Variables};

impl Checker<'_> {
    pub(super) fn interface_block(&mut self, block: InterfaceBlock) {
        let span = block.name.span();
        let mut written = self.qualifiers_at(block.qualifiers, Site::Block);
        if self.is_vulkan() && block.name.name == Name::PER_VERTEX {
            written.site = Some(Site::Builtin);
        }
        let qualifiers = self.require_global_scope(span, "a block").then(|| self.block_qualifiers(&written, span));
        let Some((mut qualifiers, layout)) = qualifiers.flatten() else {
            let end = block.instance.map_or(span, |instance| self.tree[instance].name.span());
            let last = self.tree[block.members].last().and_then(|member| self.tree[member.declarators].last());
            return self.excuse_names_in(span.to(last.filter(|_| end == span).map_or(end, |it| it.name.span())));
        };
        let start = self.buffers.fields.len();
        for (position, member) in self.tree[block.members].iter().enumerate() {
            self.block_member(member, &qualifiers, &layout, position + 1 == block.members.len());
        }
        if Feature::EnhancedLayout.is_built()
            && let Some(capture) = qualifiers.layout.capture.take()
        {
            self.capture_members(capture, start, layout.span);
        }
        let instance = block.instance.map(|instance| self.tree[instance]);
        if matches!(block.name.name, Name::PER_VERTEX | Name::PER_FRAGMENT) && self.port(qualifiers.storage).is_some() {
            self.require(Feature::RedeclaredBlock, span);
            return self.redeclare_block(block.name, qualifiers, start, instance);
        }
        if self.is_vulkan() && matches!(block.name.name, Name::MESH_PER_VERTEX | Name::MESH_PER_PRIMITIVE) {
            return self.redeclare_mesh_block(block.name, qualifiers, start, instance);
        }
        if let Some(instance) = instance {
            self.require(Feature::BlockInstance, instance.name.span());
        }
        let is_array =
            instance.is_some_and(|it| it.dimensions.len() > usize::from(qualifiers.is_per_vertex(self.stage)));
        self.check_member_locations(&qualifiers, start, is_array, span);
        let ty = self.finish_struct(block.name.name, StructKind::Block, start, span);
        if self.is_vulkan() {
            self.vulkan_members(ty, qualifiers.storage);
        }
        if !(self.is_vulkan() && layout.is_reference) {
            self.declare_block_name(block.name, qualifiers.storage);
        } else {
            self.define_reference(block.name, ty, qualifiers, &layout);
            if instance.is_none() {
                return;
            }
        }
        self.block_variable(ty, qualifiers, instance, span);
    }

    fn block_qualifiers(&mut self, written: &Written, span: Span) -> Option<(Qualifiers, WrittenLayout)> {
        if !self.require(Feature::InterfaceBlock, span) {
            return None;
        }
        let storage = self.global_storage(written);
        let in_memory = Layouts::PACKING | Layouts::MATRIX_ORDER | Layouts::BINDING | Layouts::ALIGN;
        let (subject, kinds, items) = match storage {
            Storage::Uniform => {
                ("a uniform block", uniform_kinds(written), in_memory | Layouts::SET | Layouts::PUSH_CONSTANT)
            }
            Storage::Buffer => (
                "a buffer block",
                Kinds::MEMORY,
                in_memory | Layouts::SET | Layouts::REFERENCE | Layouts::SHADER_RECORD,
            ),
            Storage::Shared if self.is_vulkan() => {
                self.require(Feature::SharedBlock, span);
                ("a shared block", Kinds::empty(), in_memory - Layouts::BINDING)
            }
            _ if storage.is_payload() && storage != Storage::TaskPayload => {
                ("this block", Kinds::empty(), Layouts::LOCATION)
            }
            _ if storage.is_pixel_local() => ("a pixel-local block", Kinds::empty(), Layouts::FORMAT),
            _ if self.port(storage) == Some(Port::Varying) && self.has_ports(storage) => {
                self.require(Feature::InputOutputBlock, span);
                let shared = if Feature::NestedVarying.is_in(self.dialect) {
                    Kinds::all()
                } else {
                    Kinds::PATCH | Kinds::PER_PRIMITIVE
                };
                (
                    "this block",
                    self.port_kinds(storage) & shared | Kinds::PRECISE,
                    self.port_layouts(storage) - Layouts::COMPONENT,
                )
            }
            _ => {
                self.report(Code::InvalidBlock, span, "there are no such blocks in this stage")
                    .help("a block is `uniform` or `buffer`, or an `in` or `out` between two stages");
                return None;
            }
        };
        self.allow_only(written, kinds | Kinds::STORAGE | Kinds::LAYOUT, subject);
        let layout = self.written_layout(written, items, subject);
        if layout.own.location.is_some() {
            let is_varying_of_vulkan = self.is_vulkan() && !storage.is_payload();
            self.require(
                if is_varying_of_vulkan { Feature::MemberLocation } else { Feature::VaryingLocation },
                layout.span,
            );
        }
        let mut own = inherit(self.with_feedback(&layout, storage, Type::FLOAT), self.default_layout(storage));
        if self.is_vulkan() {
            self.vulkan_block_layout(&layout, &mut own, storage);
        } else {
            self.check_packing(own.packing, storage, if layout.own.packing.is_some() { layout.span } else { span });
        }
        self.check_placement(&layout, own.packing);
        Some((Qualifiers { storage, layout: own, ..written.qualifiers }, layout))
    }

    /// The rules for `offset` and `align` that need no sizes.
    fn check_placement(&mut self, layout: &WrittenLayout, packing: Option<Packing>) {
        if layout.own.offset.or(layout.align).is_none() || !self.require(Feature::MemberOffset, layout.span) {
            return;
        }
        if !matches!(packing, Some(Packing::Std140 | Packing::Std430 | Packing::Scalar)) {
            self.report(
                Code::InvalidLayout,
                layout.span,
                "`offset` and `align` need a block that is `std140` or `std430`",
            );
        } else if layout.align.is_some_and(|align| !align.is_power_of_two()) {
            self.report(Code::InvalidLayout, layout.span, "`align` must be a power of two");
        }
    }

    /// Tells whether blocks with this storage can have the packing.
    pub(super) fn check_packing(&mut self, packing: Option<Packing>, storage: Storage, span: Span) -> bool {
        let problem = match packing {
            Some(Packing::Std430) if storage != Storage::Buffer => "`std430` is only for buffer blocks".to_owned(),
            Some(packing @ (Packing::Shared | Packing::Packed)) if self.is_webgl => {
                format!("WebGL has only the layout `std140`, not `{packing}`")
            }
            _ => return true,
        };
        self.report(Code::InvalidLayout, span, problem);
        false
    }

    /// What blocks with this storage have unless they say otherwise.
    pub(super) fn default_layout(&self, storage: Storage) -> Layout {
        let declared = self.interface.default_layouts.iter().find(|(known, _)| *known == storage);
        declared.map(|(_, layout)| *layout).unwrap_or_else(|| match storage {
            Storage::Uniform | Storage::Buffer | Storage::Shared => Layout {
                packing: Some(match storage {
                    Storage::Buffer | Storage::Shared if self.is_for_spirv() => Packing::Std430,
                    _ if self.is_webgl || self.is_for_spirv() => Packing::Std140,
                    _ => Packing::Shared,
                }),
                matrix_order: Some(MatrixOrder::ColumnMajor),
                ..Layout::default()
            },
            _ => Layout { format: storage.is_pixel_local().then_some(Format::R32ui), ..Layout::default() },
        })
    }

    fn block_member(&mut self, member: &Variables, block: &Qualifiers, block_layout: &WrittenLayout, is_last: bool) {
        let is_builtin = |it: &Declarator| BuiltinVariable::named(it.name.name).is_some();
        let has_builtin = self.is_vulkan() && self.tree[member.declarators].iter().any(is_builtin);
        let site = if has_builtin { Site::BuiltinMember } else { Site::Member(block.storage) };
        let written = self.qualifiers_at(member.qualifiers, site);
        self.refuse_definition(member.ty, "a block");
        let (element, span) = (self.specified_type(member.ty), self.tree[member.ty].span);
        let (mut qualifiers, layout) = self.member_qualifiers(&written, block, element, span);
        if Feature::EnhancedLayout.is_built() {
            let has_location = layout.own.location.or(block.layout.location).is_some();
            self.check_component(&layout.own, has_location, element, layout.span);
            qualifiers.layout.capture = self.member_capture(&layout, block_layout, element);
            let names = self.tree[member.declarators].iter().map(|declarator| declarator.name.token);
            self.interface
                .alignments
                .extend(names.filter_map(|name| Some((name, layout.align.or(block_layout.align)?))));
        }
        let contents = self.module.types.contents(element);
        if contents.contains(Contents::YUV_STANDARD) || self.is_opaque(element, span) {
            self.report(Code::InvalidBlock, span, format!("a block cannot hold {}", self.describe(element)));
        } else if self.port(block.storage).is_some() {
            let is_builtin =
                |it: &Declarator| self.is_vulkan() && it.name.name == BuiltinVariable::CullPrimitiveEXT.name();
            if contents.contains(Contents::BOOL) && !self.tree[member.declarators].iter().all(is_builtin) {
                self.report(Code::InvalidType, span, "an input or output cannot be or hold a `bool`");
            }
            // The texts that brought these blocks ask for `flat` only on a fragment shader's side.
            if self.stage == Stage::Fragment {
                self.check_flat(&qualifiers, element, span);
            }
        } else if let Some(format) = qualifiers.layout.format.filter(|_| block.storage.is_pixel_local()) {
            let fits = self.module.types.innermost(element) == Type::vector(format.scalar(), format.channels());
            if !element.is_error() && (!fits || !format.suits_pixel_local_blocks()) {
                self.report(
                    Code::InvalidLayout,
                    span,
                    format!("`{format}` is no format for {}", self.describe(element)),
                );
            }
        }
        self.has_unreadable |=
            qualifiers.memory.contains(Memory::WRITE_ONLY) || block.storage == Storage::PixelLocalOut;
        let last_name = self.tree[member.declarators].last().filter(|_| is_last && block.storage == Storage::Buffer);
        let may_be_unsized =
            |declarator: &Declarator| last_name.is_some_and(|last| last.name.token == declarator.name.token);
        self.add_fields(member, &written, element, qualifiers, |this, ty, declarator| {
            match this.module.types.as_array(ty).copied() {
                Some(array) if array.length == Length::Implicit && may_be_unsized(declarator) => {
                    let element = this.complete_type(array.element, declarator.name.span());
                    if element.is_error() { element } else { this.module.types.array_of(element, Length::Runtime) }
                }
                // The distances of a redeclared `gl_PerVertex` may leave their size to the shader.
                Some(_) if BuiltinVariable::named(declarator.name.name).is_some() => ty,
                _ => {
                    if let Some(capture) =
                        qualifiers.layout.capture.filter(|_| Feature::EnhancedLayout.is_built() && ty != element)
                    {
                        this.check_capture(capture.offset, ty, declarator.name.span());
                    }
                    this.growing_type(ty, declarator.name.span())
                }
            }
        });
    }

    fn member_qualifiers(
        &mut self,
        written: &Written,
        block: &Qualifiers,
        element: Type,
        span: Span,
    ) -> (Qualifiers, WrittenLayout) {
        let mut in_memory = Layouts::MATRIX_ORDER;
        in_memory.set(Layouts::OFFSET | Layouts::ALIGN, Feature::MemberOffset.exists_in(self.dialect));
        let (kinds, items) = match block.storage {
            Storage::Uniform => (uniform_kinds(written), in_memory),
            Storage::Shared => (Kinds::empty(), in_memory),
            storage if storage.is_payload() => (Kinds::empty(), Layouts::empty()),
            Storage::Buffer => (Kinds::MEMORY, in_memory),
            Storage::Input | Storage::Output => (self.port_kinds(block.storage), self.port_layouts(block.storage)),
            _ => (Kinds::empty(), Layouts::FORMAT),
        };
        let (handle_kinds, handle_items) = self.handle_qualifiers(element, span);
        let (kinds, items) = (kinds | handle_kinds, items | handle_items);
        let repeats_storage = written.storage.is_none()
            || written.storage != Some(QualifierWord::Varying) && self.global_storage(written) == block.storage;
        let storage = if repeats_storage { Kinds::STORAGE } else { Kinds::empty() };
        self.allow_only(written, kinds | storage | Kinds::ANY_VARIABLE | Kinds::LAYOUT, "a member of this block");
        let own = written.qualifiers;
        let layout = self.written_layout(written, items, "a member of this block");
        self.check_placement(&layout, block.layout.packing);
        if layout.own.location.is_some() {
            self.require(Feature::MemberLocation, layout.span);
        }
        let qualifiers = Qualifiers {
            storage: block.storage,
            precision: own.precision,
            interpolation: own.interpolation.or(block.interpolation),
            sampling: own.sampling.or(block.sampling),
            flags: own.flags | block.flags,
            memory: own.memory | block.memory,
            layout: Layout { packing: None, stream: block.layout.stream, ..inherit(layout.own, block.layout) },
        };
        (qualifiers, layout)
    }

    fn check_member_locations(&mut self, block: &Qualifiers, start: usize, is_array: bool, span: Span) {
        let members = &self.buffers.fields[start..];
        let located = members.iter().filter(|member| member.qualifiers.layout.location.is_some()).count();
        if located > 0 && located < members.len() && block.layout.location.is_none() {
            self.report(
                Code::MissingLayout,
                span,
                "a block without a location gives one to all its members, or to none",
            );
        } else if located > 0 && is_array {
            self.report(Code::InvalidLayout, span, "the members of an array of blocks cannot have locations");
        }
    }

    /// Blocks of different storage may share a name, but nothing else at global scope may have it.
    fn declare_block_name(&mut self, name: Identifier, storage: Storage) {
        match self.interface.blocks.insert((storage as u8, name.name), name.span()) {
            Some(earlier) => self.report_redeclared(name, earlier),
            None if matches!(self.buffers.scopes.find(name.name).map(|it| it.symbol), Some(Symbol::Block)) => {}
            None => {
                self.declare(name, Symbol::Block);
            }
        }
    }

    fn block_variable(&mut self, block: Type, qualifiers: Qualifiers, instance: Option<Declarator>, span: Span) {
        let storage = qualifiers.storage;
        let mut ty = instance.map_or(block, |instance| self.array_type(block, instance.dimensions));
        let place = instance.map_or(span, |instance| instance.name.span());
        let dimensions =
            self.module.types.lengths(ty).count() - usize::from(qualifiers.is_per_vertex(self.stage) && ty.is_array());
        if dimensions > 1 && !Feature::NestedVarying.is_in(self.dialect) {
            self.report(Code::InvalidBlock, place, "there are no arrays of arrays of blocks");
        }
        ty = match qualifiers.is_per_vertex(self.stage) {
            true => self.per_vertex_array(ty, &qualifiers, place),
            false => self.growing_type(ty, place),
        };
        let variable = Variable::new(instance.map_or(Name::EMPTY, |it| it.name.name), ty, qualifiers, place);
        match storage {
            Storage::Uniform => self.check_binding(&variable, Resource::MaxUniformBufferBindings),
            Storage::Buffer => self.check_binding(&variable, Resource::MaxShaderStorageBufferBindings),
            _ => {}
        }
        let id = self.add_global(variable);
        self.check_variable_size(id);
        if self.is_vulkan() {
            self.vulkan_block(id);
        }
        if let Some(instance) = instance {
            self.declare(instance.name, Symbol::Variable(id));
            return;
        }
        for (index, field) in (0..).zip(self.module.types.fields_of(block).ids()) {
            let Field { name, span, .. } = self.module[field];
            let identifier = Identifier { name, token: span.start };
            match self.buffers.scopes.find(name).copied() {
                // Two members of one name have been reported with the block's type.
                Some(earlier) if matches!(earlier.symbol, Symbol::Member { block, .. } if block == id) => {}
                Some(earlier) => self.report_redeclared(identifier, earlier.span),
                None => self.buffers.scopes.bind(name, Symbol::Member { block: id, index }, span),
            }
        }
    }
}

/// `own`, with what it leaves open of the layouts that pass from a default to a block, and from a block to its members.
pub fn inherit(own: Layout, outer: Layout) -> Layout {
    Layout {
        packing: own.packing.or(outer.packing),
        matrix_order: own.matrix_order.or(outer.matrix_order),
        format: own.format.or(outer.format),
        ..own
    }
}

/// Of the memory qualifiers, uniform blocks and their members have only `nonprivate`.
fn uniform_kinds(written: &Written) -> Kinds {
    if written.qualifiers.memory == Memory::NON_PRIVATE { Kinds::MEMORY } else { Kinds::empty() }
}
