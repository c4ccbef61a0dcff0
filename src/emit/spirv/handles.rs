//! Samplers, images and atomic counters in expressions.
//!
//! Which descriptor an expression means is always known here: a function that takes an array or a structure of handles, an
//! image or a counter is written once for each set of descriptors that it is called with.

use super::emitter::{Emitter, Home};
use super::places::Place;
use crate::ir::{ExprId, ExprKind, VariableId};
use crate::lang::{BinaryOp, Format, Texture, TextureClass, Type};
use crate::vulkan::stored_format;
use spirv::{Capability, Op, StorageClass, Word};

/// The handles in some part of a uniform variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandleRef {
    pub variable: VariableId,
    /// The number of the first of them, among the variable's.
    pub ordinal: u32,
    /// The indices so far, flattened in row-major order.
    pub element: Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Known(u32),
    /// An `int`.
    Computed(Word),
}

/// One sampler or image.
#[derive(Clone, Copy)]
pub struct TextureRef {
    pub pointer: Word,
    pub texture: Texture,
    pub format: Option<Format>,
}

impl Emitter<'_> {
    /// Evaluates an expression that holds handles. With `wants_data`, also finds the place of what else it holds.
    pub fn handle(&mut self, expr: ExprId, wants_data: bool) -> (HandleRef, Option<Place>) {
        match self.module[expr].kind {
            ExprKind::Variable(variable) => {
                let bound = self.tables.bound_handles.iter().find(|(parameter, _)| *parameter == variable);
                let handle = bound.map_or(HandleRef { variable, ordinal: 0, element: Element::Known(0) }, |it| it.1);
                (handle, wants_data.then(|| self.variable_place(variable)))
            }
            ExprKind::Field { base, index } => {
                let (whole, data) = self.handle(base, wants_data);
                let ordinal = whole.ordinal + self.handles.before(self.module.field_of(base, index));
                let mark = self.mark();
                let data = data.map(|data| self.enter_field(data, index));
                (HandleRef { ordinal, ..whole }, data.map(|data| self.access(data, mark)))
            }
            ExprKind::Index { base, index } => {
                let (whole, data) = self.handle(base, wants_data);
                let position = match self.module.integer_value(index) {
                    Some(position) => Element::Known(position as u32),
                    None => Element::Computed(self.value_as(index, Type::INT.into())),
                };
                let element = self.flattened(whole.element, self.part_count(self.module[base].ty), position);
                let data = data.map(|data| {
                    let (mark, position) = (self.mark(), self.element_id(position));
                    let part = self.enter_element(data, position);
                    self.access(part, mark)
                });
                (HandleRef { element, ..whole }, data)
            }
            ExprKind::Binary { op: BinaryOp::Comma, left, right } => {
                self.evaluate(left);
                self.handle(right, wants_data)
            }
            _ => unreachable!("the checker lets no other operation yield a handle"),
        }
    }

    /// `outer * length + inner`
    fn flattened(&mut self, outer: Element, length: u32, inner: Element) -> Element {
        let skipped = match outer {
            Element::Known(outer) => Element::Known(outer.wrapping_mul(length)),
            Element::Computed(outer) => {
                let length = self.int(length);
                Element::Computed(self.op(Op::IMul, Type::INT, [outer, length]))
            }
        };
        match (skipped, inner) {
            (Element::Known(0), only) | (only, Element::Known(0)) => only,
            (Element::Known(skipped), Element::Known(inner)) => Element::Known(skipped.wrapping_add(inner)),
            _ => {
                let terms = [skipped, inner].map(|term| self.element_id(term));
                Element::Computed(self.op(Op::IAdd, Type::INT, terms))
            }
        }
    }

    fn element_id(&mut self, element: Element) -> Word {
        match element {
            Element::Known(position) => self.int(position),
            Element::Computed(id) => id,
        }
    }

    pub fn texture(&mut self, expr: ExprId) -> TextureRef {
        let node = &self.module[expr];
        let texture = node.ty.as_texture().expect("the overload takes a sampler or an image here");
        match node.kind {
            ExprKind::Variable(id) => {
                if let Home::Memory(pointer, _) = self.tables.homes[id.index()] {
                    return TextureRef { pointer, texture, format: None };
                }
            }
            ExprKind::Binary { op: BinaryOp::Comma, left, right } => {
                self.evaluate(left);
                return self.texture(right);
            }
            _ => {}
        }
        let (reference, _) = self.handle(expr, false);
        let handle = self.handles.find(self.module, reference.variable, reference.ordinal, |_| ());
        let format = stored_format(handle.qualifiers.layout.format, self.options);
        let mut pointer = self.handle_variable(reference, &handle, texture, format);
        if handle.length.is_some() {
            if let Element::Computed(_) = reference.element {
                self.out.require(match texture.class {
                    TextureClass::Sampler => Capability::SampledImageArrayDynamicIndexing,
                    TextureClass::Image | TextureClass::PixelLocal => Capability::StorageImageArrayDynamicIndexing,
                });
            }
            let (element_type, index) = (self.texture_type_id(texture, format), self.element_id(reference.element));
            let pointer_type = self.pointer_to(StorageClass::UniformConstant, element_type);
            pointer = self.raw_op(Op::AccessChain, pointer_type, [pointer, index]);
        }
        TextureRef { pointer, texture, format }
    }

    /// A pointer to the `uint` of an atomic counter.
    pub fn counter(&mut self, expr: ExprId) -> Word {
        let (reference, _) = self.handle(expr, false);
        let (block, member) = self.counter_member(reference.variable);
        let (mark, member) = (self.mark(), self.int(member));
        self.push(member);
        // The block keeps the dimensions of an array, so the flattened index is taken apart again.
        let mut ty = self.module[reference.variable].ty;
        let mut rest = reference.element;
        while let Some(array) = self.module.types.as_array(ty) {
            ty = array.element;
            let stride = self.module.types.element_count(ty);
            let index = match rest {
                _ if !ty.is_array() => self.element_id(rest),
                Element::Known(position) => {
                    rest = Element::Known(position % stride);
                    self.int(position / stride)
                }
                Element::Computed(position) => {
                    let stride = self.int(stride);
                    rest = Element::Computed(self.op(Op::SRem, Type::INT, [position, stride]));
                    self.op(Op::SDiv, Type::INT, [position, stride])
                }
            };
            self.push(index);
        }
        self.access(Place::plain(block, self.buffer_class(), Type::UINT), mark).pointer
    }
}
