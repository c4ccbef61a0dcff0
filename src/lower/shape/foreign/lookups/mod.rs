//! Lookups in textures and images, which become [intrinsics](super::intrinsics) with one argument for each meaning.

mod coordinates;
mod nearest;

use super::intrinsics::{Operation, Parts};
use super::scan::Scan;
use super::temporaries::Prelude;
use crate::arena::Id;
use crate::diagnostic::Code;
use crate::ir::{Bits, ExprId, ExprKind, Module};
use crate::lang::{BinaryOp, Builtin, Dim, Overload, Role, Scalar, Stage, Texel, Texture, TextureClass, Type};
use crate::lower::context::Lowering;
use crate::source::Span;
use crate::target::Capabilities;

/// The offsets that every target takes as constants.
const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// What a built-in function does with its first argument, and whether it divides the coordinates first.
fn classify(overload: &Overload) -> Option<(Operation, bool)> {
    use Builtin::*;
    overload.first.as_texture()?;
    Some(match overload.builtin.modern() {
        Texture | TextureLod | TextureOffset | TextureLodOffset | TextureGrad | TextureGradOffset => {
            (Operation::Sample, false)
        }
        TextureProj
        | TextureProjLod
        | TextureProjOffset
        | TextureProjLodOffset
        | TextureProjGrad
        | TextureProjGradOffset => (Operation::Sample, true),
        TextureGather | TextureGatherOffset | TextureGatherOffsets => (Operation::Gather, false),
        TexelFetch | TexelFetchOffset | ImageLoad => (Operation::Fetch, false),
        ImageStore => (Operation::Store, false),
        TextureSize | ImageSize => (Operation::Size, false),
        TextureQueryLOD => (Operation::Detail, false),
        // A build may leave these out.
        other => match other.spelling() {
            "textureQueryLevels" => (Operation::Levels, false),
            "textureSamples" | "imageSamples" => (Operation::Samples, false),
            _ => return None,
        },
    })
}

/// Whether it is a cube that is declared as a 2D array, with six layers for each of its own.
pub fn is_layered_cube(texture: Texture, can: Capabilities) -> bool {
    texture.dim == Dim::Cube && (texture.class == TextureClass::Image || is_unfiltered(texture, can))
}

fn is_unfiltered(texture: Texture, can: Capabilities) -> bool {
    matches!(texture.texel, Texel::Int | Texel::Uint) && !can.contains(Capabilities::INTEGER_SAMPLING)
}

/// Whether the shader must do the sampler's work for a call.
fn is_emulated(module: &Module, overload: &Overload, arguments: &[ExprId], can: Capabilities) -> bool {
    let Some(texture) = overload.first.as_texture() else { return false };
    let picks_level = |(&argument, role): (&ExprId, &Role)| {
        matches!(role, Role::Bias | Role::Lod | Role::Gradient) && !is_zero(module, argument)
    };
    let is_compared_at_level = texture.texel == Texel::Shadow
        && texture.dim != Dim::Cube
        && !can.contains(Capabilities::SHADOW_LEVELS)
        && arguments.iter().zip(overload.roles()).any(picks_level);
    (is_unfiltered(texture, can) || is_compared_at_level) && matches!(classify(overload), Some((Operation::Sample, _)))
}

fn is_zero(module: &Module, value: ExprId) -> bool {
    module.value(value).is_some_and(|scalars| scalars.iter().all(|&bits| bits == Bits(0)))
}

/// Has each function that takes a sampler whose work the shader must do specialized, since that needs the sampler's state.
pub fn note_emulated_samplers(cx: &mut Lowering) {
    let (module, can) = (&*cx.module, cx.config.target.backend().can);
    let is_special = |ty: Type| {
        !ty.is_numeric() && module.types.innermost(ty).as_texture().is_some_and(|it: Texture| it.texel != Texel::Float)
    };
    if !module.variables.all().iter().any(|it| is_special(it.ty) && it.storage().is_parameter()) {
        return;
    }
    for expr in module.exprs.all() {
        if let ExprKind::Builtin { overload, arguments } = expr.kind
            && !cx.record.bound_samplers.contains(&overload.get().first)
            && is_emulated(module, overload.get(), &module[arguments], can)
        {
            cx.record.bound_samplers.push(overload.get().first);
        }
    }
}

/// Requires: a texture is named by a variable.
///
/// Ensures: no built-in function takes a texture or an image, but for the atomic ones.
pub fn plain_lookups(cx: &mut Lowering) {
    let can = cx.config.target.backend().can;
    let mut scan = Scan::new(cx.module);
    while let Some(id) = scan.find(cx.module, |expr| matches!(expr.kind, ExprKind::Builtin { .. })) {
        let ExprKind::Builtin { overload, arguments } = cx.module[id].kind else { continue };
        let overload = overload.get();
        let Some(texture) = overload.first.as_texture() else { continue };
        let Some((operation, projects)) = classify(overload) else { continue };
        let is_emulated = is_emulated(cx.module, overload, &cx.module[arguments], can);
        let (first, span) = (cx.module[arguments.id(0)], cx.module[id].span);
        let parts = match cx.module[first].kind {
            ExprKind::Construct(pair) => {
                Parts { sampler: Some(cx.module[pair.id(1)]), ..Parts::of(cx.module[pair.id(0)]) }
            }
            _ => Parts::of(first),
        };
        let mut lookup = Lookup { cx, can, texture, span, prelude: Prelude::default(), parts };
        lookup.sort_arguments(overload, arguments.ids().skip(1));
        let result = lookup.build(operation, projects, is_emulated, overload.result);
        lookup.prelude.replace(cx.module, id, result);
    }
}

/// One call on its way to an intrinsic.
struct Lookup<'a, 'shader> {
    cx: &'a mut Lowering<'shader>,
    can: Capabilities,
    texture: Texture,
    span: Span,
    prelude: Prelude,
    parts: Parts,
}

impl Lookup<'_, '_> {
    fn sort_arguments(&mut self, overload: &Overload, slots: impl Iterator<Item = Id<ExprId>> + Clone) {
        let (module, parts) = (&mut *self.cx.module, &mut self.parts);
        let computed = slots.clone().map(|slot| &module[module[slot]]).filter(|argument| argument.value.is_none());
        // They will be evaluated in another order.
        let is_delicate = computed.clone().count() > 1 && computed.clone().any(|argument| argument.has_side_effects());
        for (slot, role) in slots.zip(&overload.roles()[1..]) {
            let argument = if is_delicate { self.prelude.keep(module, module[slot], "argument") } else { module[slot] };
            let part = match role {
                Role::Bias => &mut parts.bias,
                Role::Lod => &mut parts.level,
                Role::Gradient if parts.slope_x.is_none() => &mut parts.slope_x,
                Role::Gradient => &mut parts.slope_y,
                Role::Compare => &mut parts.reference,
                Role::Sample => &mut parts.sample,
                Role::Offset | Role::Offsets => &mut parts.offset,
                Role::Component => &mut parts.component,
                _ if parts.coordinate.is_none() => &mut parts.coordinate,
                _ => &mut parts.value,
            };
            *part = Some(argument);
        }
    }

    fn build(&mut self, operation: Operation, projects: bool, is_emulated: bool, ty: Type) -> ExprId {
        match operation {
            Operation::Sample => {
                self.split_coordinate(projects);
                let value = self.sample(is_emulated);
                // The oldest shadow lookups give a vector.
                self.cx.module.cast(ty, value)
            }
            Operation::Gather => {
                self.split_coordinate(false);
                self.gather(ty)
            }
            Operation::Fetch | Operation::Store => {
                self.split_position();
                self.call(operation, ty, self.parts)
            }
            Operation::Size => self.whole_size(ty),
            Operation::Detail if !self.can.contains(Capabilities::DETAIL_QUERY) => self.query_detail(),
            _ => {
                self.widen_line();
                self.call(operation, ty, self.parts)
            }
        }
    }

    /// Each call gets its own mention of the texture and the sampler.
    fn call(&mut self, operation: Operation, ty: Type, parts: Parts) -> ExprId {
        let subject = self.cx.module.duplicate(parts.subject);
        let sampler = self.parts.sampler.filter(|_| operation.takes_sampler()).map(|it| self.cx.module.duplicate(it));
        self.cx.record.foreign.intrinsics.call(self.cx.module, operation, ty, Parts { subject, sampler, ..parts })
    }

    fn query(&mut self, operation: Operation) -> ExprId {
        self.call(operation, Type::INT, Parts::of(self.parts.subject))
    }

    fn size_at(&mut self, level: Option<ExprId>) -> ExprId {
        let axes = match self.texture.dim {
            Dim::Buffer => 1,
            Dim::D3 => 3,
            _ => 2,
        };
        self.call(Operation::Size, Type::vector(Scalar::Int, axes), Parts { level, ..Parts::of(self.parts.subject) })
    }

    fn whole_size(&mut self, ty: Type) -> ExprId {
        let mut size = self.size_at(self.parts.level);
        if self.texture.dim == Dim::D1 {
            size = self.cx.module.components(size, &[0]);
        }
        if !self.texture.arrayed {
            return size;
        }
        let layers = self.layers();
        self.cx.module.make(ty, &[size, layers])
    }

    /// As GLSL counts them.
    fn layers(&mut self) -> ExprId {
        let layers = self.query(Operation::Layers);
        if !is_layered_cube(self.texture, self.can) {
            return layers;
        }
        let faces = self.cx.module.int(nearest::FACES);
        self.cx.module.operate(layers, BinaryOp::Divide, faces)
    }

    fn texel_type(&self) -> Type {
        Type::vector(self.texture.texel.scalar(), if self.texture.texel == Texel::Shadow { 1 } else { 4 })
    }

    fn sample(&mut self, is_emulated: bool) -> ExprId {
        let (module, parts) = (&mut *self.cx.module, &mut self.parts);
        let has_slopes = module.stage == Stage::Fragment && self.texture.dim != Dim::Rectangle;
        if !has_slopes && parts.level.is_none() && parts.slope_x.is_none() {
            parts.level = Some(module.float(0.0));
        }
        if is_emulated {
            return self.sample_nearest();
        }
        if self.texture.texel == Texel::Shadow && !self.can.contains(Capabilities::SHADOW_LEVELS) {
            self.keep_to_first_level();
        }
        if !self.has_plain_offset() {
            let message =
                format!("{} takes only constant offsets from -8 to 7", self.cx.config.target.backend().foreign().name);
            self.cx.report(Code::TargetLacksFeature, self.span, message);
        }
        self.call(Operation::Sample, self.texel_type(), self.parts)
    }

    /// A comparison can take its level from the neighbours, or be at the first one. What it drops has been evaluated.
    fn keep_to_first_level(&mut self) {
        let parts = &mut self.parts;
        let is_explicit = parts.level.is_some() || parts.slope_x.is_some();
        for dropped in [&mut parts.bias, &mut parts.level, &mut parts.slope_x, &mut parts.slope_y] {
            dropped.take().into_iter().for_each(|effect| self.prelude.run(effect));
        }
        parts.level = is_explicit.then(|| self.cx.module.float(0.0));
    }

    fn has_plain_offset(&self) -> bool {
        let is_plain = |scalars: &[Bits]| scalars.iter().all(|bits| OFFSETS.contains(&bits.int()));
        self.parts.offset.is_none_or(|offset| self.cx.module.value(offset).is_some_and(is_plain))
    }

    fn gather(&mut self, ty: Type) -> ExprId {
        if self.parts.reference.is_none() && self.parts.component.is_none() {
            self.parts.component = Some(self.cx.module.int(0));
        }
        if is_layered_cube(self.texture, self.can) {
            return self.gather_from_faces(ty);
        }
        let Some(offsets) = self.parts.offset.filter(|&offset| self.cx.module[offset].ty.is_array()) else {
            return self.gather_at_any_offset(ty);
        };
        let module = &mut *self.cx.module;
        for part in [&mut self.parts.coordinate, &mut self.parts.layer, &mut self.parts.reference] {
            *part = part.map(|value| self.prelude.share(module, value, "at"));
        }
        let shared = self.parts;
        let texels = [0, 1, 2, 3].map(|corner| {
            let module = &mut *self.cx.module;
            let [coordinate, layer, reference, component] =
                [shared.coordinate, shared.layer, shared.reference, shared.component]
                    .map(|part| part.map(|value| module.duplicate(value)));
            let offsets = module.duplicate(offsets);
            self.parts = Parts {
                coordinate,
                layer,
                reference,
                component,
                offset: Some(module.element(offsets, corner)),
                ..shared
            };
            // The last of the four lies at the offset itself.
            let gathered = self.gather_at_any_offset(ty);
            self.cx.module.components(gathered, &[3])
        });
        self.cx.module.make(ty, &texels)
    }

    /// A gather reads the first level, so an offset is a known fraction of the texture.
    fn gather_at_any_offset(&mut self, ty: Type) -> ExprId {
        if !self.has_plain_offset()
            && let (Some(coordinate), Some(offset)) = (self.parts.coordinate, self.parts.offset.take())
        {
            let size = self.size_at(None);
            let module = &mut *self.cx.module;
            let [offset, size] = [offset, size].map(|integers| module.cast(module[coordinate].ty, integers));
            let shift = module.operate(offset, BinaryOp::Divide, size);
            self.parts.coordinate = Some(module.operate(coordinate, BinaryOp::Add, shift));
        }
        self.call(Operation::Gather, ty, self.parts)
    }
}
