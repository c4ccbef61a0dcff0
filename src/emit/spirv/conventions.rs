//! Where Vulkan's conventions differ from OpenGL's: depth, the direction of y, instances, and the framebuffer.
//!
//! The entry point puts inputs right before it calls `main`, and outputs after.

use super::constants::shape;
use super::emitter::{Emitter, Home, Typed};
use super::operators::Operand;
use super::places::Place;
use crate::ir::{Storage, VariableId};
use crate::lang::{BuiltinVariable, Scalar, Type};
use crate::vulkan::{Aspect, Fetch, Origin, broadcast_count, may_flip};
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass, Word};

impl Emitter<'_> {
    /// `upright`, or what `flipped` computes where y is flipped.
    pub fn if_flipped(&mut self, result: Typed, upright: Word, flipped: impl FnOnce(&mut Self) -> Word) -> Word {
        if !may_flip(self.options) {
            return upright;
        }
        let flipped = flipped(self);
        if !self.options.flip_y_by_constant {
            return flipped;
        }
        let (size, constant) = (shape(result.ty).rows, self.flip_constant());
        let is_flipped = self.widen(Operand::computed(constant, Type::BOOL), size, false);
        self.op(Op::Select, result, [is_flipped, flipped, upright])
    }

    fn flip_constant(&mut self) -> Word {
        if let Some(id) = self.flip_constant {
            return id;
        }
        let (ty, id) = (self.type_id(Type::BOOL), self.out.fresh_id());
        self.out.globals.add(if self.options.flip_y { Op::SpecConstantTrue } else { Op::SpecConstantFalse }, [ty, id]);
        self.out.decorate_with(id, Decoration::SpecId, self.config.vulkan.flip_constant_id);
        self.name(id, "gl_FlipY");
        *self.flip_constant.insert(id)
    }

    /// A vector with `extent - y` for its y, or without an extent `-y`.
    pub fn mirrored(&mut self, vector: Word, ty: Type, extent: Option<Word>) -> Word {
        let y = self.op(Op::CompositeExtract, Type::FLOAT, [vector, 1]);
        let y = match extent {
            Some(extent) => self.op(Op::FSub, Type::FLOAT, [extent, y]),
            None => self.op(Op::FNegate, Type::FLOAT, [y]),
        };
        self.op(Op::CompositeInsert, ty, [y, vector, 1])
    }

    pub fn adjust_input(&mut self, builtin: BuiltinVariable, copy: Word) {
        let Some(ty) = self.module.builtin_variable(builtin).map(|id| self.module[id].ty) else { return };
        let raw = self.raw_value(builtin, ty);
        let value = match builtin {
            BuiltinVariable::InstanceID => {
                let base = self.raw_value(BuiltinVariable::BaseInstance, ty);
                self.op(Op::ISub, ty, [raw, base])
            }
            // OpenGL counts a point's rows from the top, which without the flip is where Vulkan ends.
            BuiltinVariable::PointCoord => {
                let one = self.float(1.0);
                let upright = self.mirrored(raw, ty, Some(one));
                self.if_flipped(ty.into(), upright, |_| raw)
            }
            _ => self.if_flipped(ty.into(), raw, |emitter| {
                let extent = if builtin == BuiltinVariable::FragCoord { emitter.height() } else { emitter.float(1.0) };
                emitter.mirrored(raw, ty, Some(extent))
            }),
        };
        self.out.body.add(Op::Store, [copy, value]);
    }

    fn raw_value(&mut self, builtin: BuiltinVariable, ty: Type) -> Word {
        let pointer = self.raw_input(builtin, ty);
        self.op(Op::Load, ty, [pointer])
    }

    fn height(&mut self) -> Word {
        if let Home::None = self.height {
            self.declare_uniform_block();
        }
        let Home::Member { block, index } = self.height else { unreachable!("a flipped `gl_FragCoord` has a height") };
        let place = self.part_of(Place::plain(block, StorageClass::Uniform, Type::FLOAT), index);
        self.load(place, false)
    }

    /// Starts a variable as the framebuffer's value.
    pub fn fetch_attachment(&mut self, fetch: Fetch) {
        let whole = self.variable_place(fetch.variable);
        let place = fetch.element.map_or(whole, |element| self.part_of(whole, element));
        let Origin::Attachment(aspect, index) = self.assignment.descriptors[fetch.descriptor as usize].origin else {
            unreachable!("a fetch reads an attachment")
        };
        let wanted = shape(place.ty);
        let scalar = if aspect == Aspect::Stencil { Scalar::Uint } else { wanted.scalar };
        let texel = self.type_id(Type::vector(scalar, 1));
        let operands = [texel, Dim::DimSubpassData as Word, 0, 0, 0, 2, ImageFormat::Unknown as Word];
        let image_type = self.out.shared_type(Op::TypeImage, &operands);
        let mut attachment = self.tables.descriptors[fetch.descriptor as usize];
        if attachment == 0 {
            self.out.require(Capability::InputAttachment);
            attachment = self.descriptor_variable(fetch.descriptor, StorageClass::UniformConstant, image_type);
            self.out.decorate_with(attachment, Decoration::InputAttachmentIndex, index);
            self.name(attachment, &aspect.attachment_name(index));
        }
        let (image, here) =
            (self.raw_op(Op::Load, image_type, [attachment]), self.filled(Type::vector(Scalar::Int, 2), 0));
        let texel = self.op(Op::ImageRead, Type::vector(scalar, 4), [image, here]);
        let value = self.swizzle(Type::vector(scalar, 4).into(), texel, &[0, 1, 2, 3][..wanted.rows.into()]);
        let value = self.convert(value, Type::vector(scalar, wanted.rows), place.ty.into());
        self.store(place, value, false);
    }

    /// `gl_Position` or the block that holds it, if this stage hands it to the rasterizer and it must change on the way.
    pub fn position_to_adjust(&self) -> Option<VariableId> {
        let is_last = self.assignment.last_geometry_stage == Some(self.module.stage);
        let changes = is_last && (self.options.remap_depth || may_flip(self.options));
        let is_position = |id: VariableId| {
            let variable = &self.module[id];
            variable.builtin == Some(BuiltinVariable::Position)
                || variable.storage() == Storage::Output && self.position_member(variable.ty).is_some()
        };
        if changes { self.module.globals.iter().copied().find(|&id| is_position(id)) } else { None }
    }

    fn position_member(&self, block: Type) -> Option<u32> {
        let members = &self.module[self.module.types.fields_of(block)];
        (0..).zip(members).find(|(_, member)| member.builtin == Some(BuiltinVariable::Position)).map(|(index, _)| index)
    }

    /// Gives the pointer, and the value that it held.
    pub fn adjust_position(&mut self, position: VariableId) -> [Word; 2] {
        let (whole, mark) = (self.variable_place(position), self.mark());
        let place = self.position_member(whole.ty).map_or(whole, |index| self.enter_field(whole, index));
        let pointer = self.access(place, mark).pointer;
        let old = self.op(Op::Load, Type::VEC4, [pointer]);
        let mut new = self.if_flipped(Type::VEC4.into(), old, |emitter| emitter.mirrored(old, Type::VEC4, None));
        if self.options.remap_depth {
            // From -w…w to 0…w.
            let [z, w] = [2, 3].map(|component| self.op(Op::CompositeExtract, Type::FLOAT, [old, component]));
            let (sum, half) = (self.op(Op::FAdd, Type::FLOAT, [z, w]), self.float(0.5));
            let z = self.op(Op::FMul, Type::FLOAT, [sum, half]);
            new = self.op(Op::CompositeInsert, Type::VEC4, [z, new, 2]);
        }
        self.out.body.add(Op::Store, [pointer, new]);
        [pointer, old]
    }

    /// Outputs are undefined after it, but drivers keep them and shaders count on that; so the position is put back.
    #[inline(never)]
    pub fn emit_vertex(&mut self) -> Word {
        let original = self.position_to_adjust().map(|position| self.adjust_position(position));
        self.out.body.add(Op::EmitVertex, []);
        original.inspect(|&original| self.out.body.add(Op::Store, original));
        0
    }

    /// `gl_FragColor`, if it goes to more than one draw buffer.
    pub fn color_to_broadcast(&self) -> Option<VariableId> {
        let has_many = broadcast_count(self.module, self.config) > 1;
        has_many.then(|| self.module.builtin_variable(BuiltinVariable::FragColor)).flatten()
    }

    pub fn broadcast_color(&mut self, color: VariableId) {
        let place = self.variable_place(color);
        let (value, ty) = (self.load(place, false), self.type_id(Type::VEC4));
        for location in 1..broadcast_count(self.module, self.config) {
            let output = self.global_variable(StorageClass::Output, ty, None);
            self.out.decorate_with(output, Decoration::Location, location);
            self.out.body.add(Op::Store, [output, value]);
        }
    }
}
