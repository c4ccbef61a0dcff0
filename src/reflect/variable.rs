//! The view of one variable, field or block member.

use super::{Outlined, Reflection, Tally};
use crate::ir::block_layout::{PlacedField, Rules};
use crate::ir::{Bits, Contents, Qualifiers, Storage, StructKind, Types, Usage, VariableId};
use crate::lang::{BuiltinVariable, Format, Interpolation, Memory, Name, Precision, Sampling, Scalar, Stage, Type};
use crate::naming::Mapped;
use crate::source::{Location, Span};
use std::fmt::{self, Display};

/// A variable of a shader's interface, or one of its fields.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub(crate) reflection: &'a Reflection<'a>,
    /// The global that it is, or is a part of.
    pub(crate) root: VariableId,
    pub(crate) ty: Type,
    pub(crate) qualifiers: &'a Qualifiers,
    pub(crate) builtin: Option<BuiltinVariable>,
    pub(crate) usage: Usage,
    pub(crate) span: Span,
    name: Name,
    /// The structure or block that it is a field of.
    owner: Option<Type>,
    is_active: bool,
    location: Option<u32>,
    has_implicit_location: bool,
    /// Its offset and rules, inside a uniform or storage block.
    pub(super) memory: Option<(u32, Rules)>,
}

impl<'a> Variable<'a> {
    pub(crate) fn global(reflection: &'a Reflection<'a>, id: VariableId) -> Variable<'a> {
        let declared = &reflection.module[id];
        let qualifiers = &declared.qualifiers;
        let is_in_memory = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer)
            && reflection.module.types.is_block(declared.ty);
        Variable {
            reflection,
            root: id,
            ty: declared.ty,
            qualifiers,
            builtin: declared.builtin,
            usage: declared.usage,
            span: declared.span,
            name: declared.name,
            owner: None,
            is_active: reflection.activity.has_variable(id),
            location: qualifiers.layout.location,
            has_implicit_location: false,
            memory: is_in_memory.then(|| (0, Rules::of_block(qualifiers))),
        }
    }

    /// Its name in the source, without `[0]`. It is empty for a block with no instance name.
    pub fn name(&self) -> &'a str {
        self.reflection.module.name(self.name)
    }

    /// Its name in translated code.
    pub fn mapped_name(&self) -> impl Display + use<'a> {
        self.mapped()
    }

    /// Its type without array dimensions, unless that is a structure or a block.
    pub fn basic_type(&self) -> Option<Type> {
        Some(self.types().innermost(self.ty)).filter(|ty| ty.as_struct().is_none())
    }

    /// Its type without array dimensions, as the source writes it. It is empty for a structure with no name.
    pub fn type_name(&self) -> &'a str {
        self.struct_name().or_else(|| self.basic_type()?.keyword()).unwrap_or_default()
    }

    /// The name of its structure or block type.
    pub fn struct_name(&self) -> Option<&'a str> {
        self.type_identifier().map(|name| self.reflection.module.name(name))
    }

    /// The name of its structure or block type in translated code.
    pub fn mapped_struct_name(&self) -> Option<impl Display + use<'a>> {
        let Reflection { naming, module, .. } = self.reflection;
        self.type_identifier().map(|name| match self.fixed_function_stem() {
            Some(_) => Mapped::FixedFunction(module.name(name).trim_start_matches("gl_")),
            None => naming.of(module, name),
        })
    }

    /// Its array dimensions, outermost first. One that the bound buffer sizes is 0.
    pub fn array_sizes(&self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        self.types().lengths(self.ty).map(|length| length.fixed().unwrap_or(0))
    }

    /// The fields of its structure or block type. For an array, those of its first element.
    pub fn fields(&self) -> impl Iterator<Item = Variable<'a>> + use<'a> {
        let parent = *self;
        let rules = self.memory.map_or(Rules::default(), |(_, rules)| rules);
        let is_numbered = self.is_io_block() && !self.is_builtin();
        let mut next = (self.location.unwrap_or(0), self.location.is_none());
        let placed_fields = self.reflection.layouts.fields(self.types().innermost(self.ty), rules);
        Outlined(placed_fields.map(move |placed| {
            let mut field = parent.field(placed);
            if is_numbered {
                let (location, is_implicit) = field.location.map_or(next, |written| (written, false));
                (field.location, field.has_implicit_location) = (Some(location), is_implicit);
                next = (location.saturating_add(field.tally().vectors), is_implicit);
            }
            field
        }))
    }

    /// Its precision, written or default.
    pub fn precision(&self) -> Option<Precision> {
        self.qualifiers.precision
    }

    /// Whether any expression mentions it, even in dead code. A structure's fields count as one.
    pub fn is_statically_used(&self) -> bool {
        self.usage.contains(Usage::USED)
    }

    /// Whether it is still used once dead code is gone. A structure's fields count as one.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Whether the language declares it.
    pub fn is_builtin(&self) -> bool {
        self.reflection.module[self.root].builtin.is_some() || self.builtin.is_some()
    }

    /// Its `location`. Every member of an input or output block has one.
    pub fn location(&self) -> Option<u32> {
        self.location
    }

    /// Whether it is a member of an input or output block without locations, and so is numbered from 0.
    pub fn has_implicit_location(&self) -> bool {
        self.has_implicit_location
    }

    /// How many locations it takes as an input or an output. An array of vertices counts as one of them.
    pub fn location_count(&self) -> u32 {
        self.reflection.module.types.locations(self.per_vertex().ty)
    }

    /// The first component that it takes of its location, if it says so.
    pub fn component(&self) -> Option<u32> {
        self.qualifiers.layout.component.map(u32::from)
    }

    /// The `stream` of a geometry shader's output, if the shader names any.
    pub fn stream(&self) -> Option<u32> {
        self.qualifiers.layout.stream.map(u32::from)
    }

    /// The `xfb_buffer` of an output that transform feedback captures.
    pub fn capture_buffer(&self) -> Option<u32> {
        self.qualifiers.layout.capture.map(|capture| capture.buffer.into())
    }

    /// Its `xfb_offset`, in bytes.
    pub fn capture_offset(&self) -> Option<u32> {
        self.qualifiers.layout.capture.map(|capture| capture.offset.into())
    }

    /// What a uniform with an initializer holds until the program sets it: its scalars in order, matrices by columns,
    /// and `true` as 1. Its fields have none of their own.
    pub fn initial_value(&self) -> Option<Vec<f64>> {
        let module = self.reflection.module;
        let declared = &module[self.root];
        if module.is_essl() || declared.storage() != Storage::Uniform || declared.ty != self.ty {
            return None;
        }
        let mut scalars = module.value(declared.initializer?)?.iter();
        let (mut numbers, mut pending) = (Vec::new(), vec![self.ty]);
        while let Some(ty) = pending.pop() {
            if let Some(shape) = ty.as_numeric() {
                let as_number = |bits: &Bits| bits.convert(shape.scalar, Scalar::Double).real(Scalar::Double);
                numbers.extend(scalars.by_ref().take(shape.components()).map(as_number));
            } else if let Some(array) = module.types.as_array(ty) {
                pending.extend(std::iter::repeat_n(array.element, array.length.fixed().unwrap_or(0) as usize));
            } else {
                pending.extend(module[module.types.fields_of(ty)].iter().rev().map(|field| field.ty));
            }
        }
        Some(numbers)
    }

    /// Its descriptor `set`.
    pub fn set(&self) -> Option<u32> {
        self.qualifiers.layout.set
    }

    /// Its `binding`.
    pub fn binding(&self) -> Option<u32> {
        self.qualifiers.layout.binding
    }

    /// In bytes, from the start of its uniform or storage block, or of an atomic counter's buffer.
    pub fn offset(&self) -> Option<u32> {
        self.memory.map(|(offset, _)| offset).or(self.qualifiers.layout.offset)
    }

    /// For an array in a uniform or storage block, the bytes between the elements of its outermost dimension.
    pub fn array_stride(&self) -> Option<u32> {
        let (_, rules) = self.memory?;
        Some(self.reflection.layouts.array_stride(self.types().as_array(self.ty)?.element, rules))
    }

    /// For a matrix in a uniform or storage block, the bytes between its columns, or its rows if it is row-major.
    pub fn matrix_stride(&self) -> Option<u32> {
        let (_, rules) = self.memory?;
        Some(rules.matrix_stride(self.basic_type()?.as_numeric().filter(|it| it.is_matrix())?))
    }

    /// Whether it is or holds a matrix that is stored by rows.
    pub fn is_row_major(&self) -> bool {
        self.memory.is_some_and(|(_, rules)| rules.row_major) && self.holds(Contents::MATRIX)
    }

    /// The blend input that a fragment output feeds, if it says so.
    pub fn index(&self) -> Option<u32> {
        self.qualifiers.layout.index.map(u32::from)
    }

    /// The format of an image or a pixel-local plane.
    pub fn format(&self) -> Option<Format> {
        self.qualifiers.layout.format
    }

    /// The memory qualifiers of an image or a buffer variable.
    pub fn memory(&self) -> Memory {
        self.qualifiers.memory
    }

    /// How a varying changes across a primitive.
    pub fn interpolation(&self) -> Interpolation {
        self.qualifiers.interpolation.unwrap_or(Interpolation::Smooth)
    }

    /// `centroid` or `sample`.
    pub fn sampling(&self) -> Option<Sampling> {
        self.qualifiers.sampling
    }

    /// Whether it is declared `invariant`, or is an output under `#pragma STDGL invariant(all)`.
    pub fn is_invariant(&self) -> bool {
        self.qualifiers.is_invariant()
            || self.reflection.module.layout.invariant_all && self.qualifiers.storage.is_output()
    }

    /// Whether it is declared `patch`.
    pub fn is_patch(&self) -> bool {
        self.qualifiers.is_patch()
    }

    /// Whether it is an input or output block, or an array of them.
    pub fn is_io_block(&self) -> bool {
        self.is_block() && self.memory.is_none()
    }

    /// Whether it is a fragment output that starts as the framebuffer's value.
    pub fn is_inout(&self) -> bool {
        self.qualifiers.storage == Storage::InputOutput
    }

    /// Whether it is a fragment output declared `yuv`.
    pub fn is_yuv(&self) -> bool {
        self.qualifiers.layout.yuv
    }

    /// Whether it is a pixel-local plane or a fragment output declared `noncoherent`.
    pub fn is_noncoherent(&self) -> bool {
        self.qualifiers.layout.noncoherent
    }

    /// Whether it is a sampler that some `texelFetch` reads, directly or through parameters.
    pub fn reaches_texel_fetch(&self) -> bool {
        self.holds(Contents::SAMPLER) && self.reflection.activity.is_fetched(self.root)
    }

    /// Where its name is declared, unless it is built in.
    pub fn declared_at(&self) -> Option<Location> {
        (!self.span.is_empty()).then(|| self.reflection.shader.source().locate(self.span))
    }

    /// The stage of its shader.
    pub fn stage(&self) -> Stage {
        self.reflection.stage()
    }

    pub(crate) fn is_block(&self) -> bool {
        self.holds(Contents::BLOCK)
    }

    /// The name that the API and other stages know it by.
    pub(crate) fn link_name(&self) -> &'a str {
        if self.is_block() { self.type_name() } else { self.name() }
    }

    pub(super) fn mapped_link_name(&self) -> Mapped<'a> {
        let Reflection { naming, module, .. } = self.reflection;
        self.type_identifier().filter(|_| self.is_block()).map_or_else(|| self.mapped(), |name| naming.of(module, name))
    }

    pub(crate) fn holds(&self, contents: Contents) -> bool {
        self.types().contents(self.ty).intersects(contents)
    }

    pub(crate) fn tally(&self) -> Tally {
        self.reflection.tallies.of(self.ty)
    }

    pub(crate) fn types(&self) -> &'a Types {
        &self.reflection.module.types
    }

    /// One element of an array. Anything else stays as it is.
    pub(crate) fn element(self, position: u32) -> Variable<'a> {
        let Some(array) = self.types().as_array(self.ty) else { return self };
        // Each block of an array has a buffer of its own.
        let stride = self.array_stride().filter(|_| !self.is_block()).unwrap_or(0);
        let moved = |(offset, rules): (u32, Rules)| (offset.saturating_add(stride.saturating_mul(position)), rules);
        Variable { ty: array.element, memory: self.memory.map(moved), ..self }
    }

    /// An input or output without the dimension that counts a primitive's vertices.
    pub(crate) fn per_vertex(self) -> Variable<'a> {
        if self.qualifiers.is_per_vertex(self.stage()) { self.element(0) } else { self }
    }

    fn field(self, placed: PlacedField) -> Variable<'a> {
        let declared = &self.reflection.module[placed.field];
        let owner = self.types().innermost(self.ty);
        let is_member = self.types().as_struct(owner).is_some_and(|it| it.kind == StructKind::Block);
        let usage = if is_member { declared.usage } else { (declared.usage - Usage::USED) | self.usage & Usage::USED };
        Variable {
            ty: declared.ty,
            qualifiers: &declared.qualifiers,
            builtin: declared.builtin,
            usage,
            span: declared.span,
            name: declared.name,
            owner: Some(owner),
            is_active: self.is_active && (!is_member || self.reflection.activity.has_field(placed.field)),
            location: declared.qualifiers.layout.location,
            has_implicit_location: false,
            memory: self.memory.map(|(offset, _)| (offset.saturating_add(placed.offset), placed.rules)),
            ..self
        }
    }

    fn mapped(&self) -> Mapped<'a> {
        let Reflection { naming, module, .. } = self.reflection;
        match (self.reflection.stand_in(self), self.owner) {
            (Some(uniform), _) => Mapped::Kept(module.name(uniform)),
            (None, Some(owner)) => naming.of_field(module, owner, self.name),
            (None, None) => {
                self.fixed_function_stem().map_or_else(|| naming.of(module, self.name), Mapped::FixedFunction)
            }
        }
    }

    /// For a variable of the fixed-function pipeline that translated code declares itself.
    fn fixed_function_stem(&self) -> Option<&'static str> {
        self.builtin.filter(|_| self.reflection.replaces_fixed_function)?.fixed_function_stem(self.stage())
    }

    fn type_identifier(&self) -> Option<Name> {
        self.types().as_struct(self.types().innermost(self.ty)).map(|definition| definition.name)
    }
}

impl fmt::Debug for Variable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.types().describe(self.ty, &self.reflection.module.names), self.name())
    }
}
