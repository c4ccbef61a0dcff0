//! Lookups in samplers. What each argument means comes from its [`Role`].

use super::constants::shape;
use super::emitter::{Emitter, Typed};
use super::handles::TextureRef;
use super::places::Place;
use crate::ir::{ExprId, Modes};
use crate::lang::{Dim, Overload, Role, Scalar, Stage, Texel, TextureClass, Type};
use spirv::{Capability, ImageOperands, Op, Word};

/// The evaluated arguments of a lookup.
#[derive(Clone, Copy)]
struct Lookup {
    sampler: TextureRef,
    coordinate: Word,
    /// The reference value of a comparison, or the component to gather.
    selector: Option<Word>,
    mask: ImageOperands,
    /// In the order of their bits in the mask: a bias, a level or two gradients; an offset; a sample; the lowest level.
    operands: [Option<Word>; 5],
    /// Where a sparse lookup puts its texel, and the type of that.
    texel: Option<(Place, Type)>,
}

impl Emitter<'_> {
    fn lookup(&mut self, overload: &Overload, arguments: &[ExprId]) -> Lookup {
        let (sampler, coordinate) = (self.texture(arguments[0]), self.value(arguments[1]));
        let mut lookup =
            Lookup { sampler, coordinate, selector: None, mask: ImageOperands::NONE, operands: [None; 5], texel: None };
        for (&argument, role) in arguments.iter().zip(overload.roles()).skip(2) {
            if *role == Role::Out {
                lookup.texel = Some((self.place(argument), self.module[argument].ty));
                continue;
            }
            let value = self.value(argument);
            let (bit, position) = match role {
                Role::Bias => (ImageOperands::BIAS, 0),
                Role::Lod => (ImageOperands::LOD, 0),
                Role::Gradient => (ImageOperands::GRAD, usize::from(lookup.operands[0].is_some())),
                Role::Offset if self.is_constant(argument) => (ImageOperands::CONST_OFFSET, 2),
                Role::Offset => (ImageOperands::OFFSET, 2),
                Role::Offsets => (ImageOperands::CONST_OFFSETS, 2),
                Role::Sample => (ImageOperands::SAMPLE, 3),
                Role::Clamp => (ImageOperands::MIN_LOD, 4),
                _ => {
                    lookup.selector = Some(value);
                    continue;
                }
            };
            lookup.mask |= bit;
            lookup.operands[position] = Some(value);
        }
        if lookup.mask.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS) {
            self.out.require(Capability::ImageGatherExtended);
        }
        if lookup.mask.contains(ImageOperands::MIN_LOD) {
            self.out.require(Capability::MinLod);
        }
        lookup
    }

    fn look_up(&mut self, op: Op, result: Typed, image: Word, lookup: &Lookup) -> Word {
        let mark = self.mark();
        self.tables.operands.extend([image, lookup.coordinate].into_iter().chain(lookup.selector));
        if !lookup.mask.is_empty() {
            self.push(lookup.mask.bits());
            self.tables.operands.extend(lookup.operands.iter().flatten());
        }
        match lookup.texel {
            Some(texel) => self.sparse_op(op, texel, mark),
            None => self.gathered_op(op, result, mark),
        }
    }

    /// The sparse twin of `op`, on the operands pushed since `mark`. It stores the texel, and gives the residency code.
    #[cold]
    pub fn sparse_op(&mut self, op: Op, (place, ty): (Place, Type), mark: usize) -> Word {
        self.out.require(Capability::SparseResidency);
        let op = match op {
            Op::ImageSampleImplicitLod => Op::ImageSparseSampleImplicitLod,
            Op::ImageSampleExplicitLod => Op::ImageSparseSampleExplicitLod,
            Op::ImageSampleDrefImplicitLod => Op::ImageSparseSampleDrefImplicitLod,
            Op::ImageSampleDrefExplicitLod => Op::ImageSparseSampleDrefExplicitLod,
            Op::ImageFetch => Op::ImageSparseFetch,
            Op::ImageGather => Op::ImageSparseGather,
            Op::ImageDrefGather => Op::ImageSparseDrefGather,
            _ => Op::ImageSparseRead,
        };
        let members = [Type::INT, ty].map(|ty| self.type_id(ty));
        let (pair_type, pair) = (self.out.shared_type(Op::TypeStruct, &members), self.out.fresh_id());
        self.out.body.add_list(op, [pair_type, pair], &self.tables.operands[mark..]);
        self.tables.operands.truncate(mark);
        let texel = self.op(Op::CompositeExtract, ty, [pair, 1]);
        self.store(place, texel, false);
        self.op(Op::CompositeExtract, Type::INT, [pair, 0])
    }

    #[inline(never)]
    pub fn sample(&mut self, result: Typed, overload: &Overload, arguments: &[ExprId], projects: bool) -> Word {
        let mut lookup = self.lookup(overload, arguments);
        let (texture, coordinate) = (lookup.sampler.texture, self.typed(arguments[1]));
        let size = shape(coordinate.ty).rows;
        if is_shadow(overload) && lookup.selector.is_none() {
            let position = if projects { 2 } else { size - 1 };
            lookup.selector = Some(self.swizzle(coordinate, lookup.coordinate, &[position]));
        }
        if projects && size == 4 && texture.dim != Dim::D3 {
            // SPIR-V wants the divisor right after the coordinates.
            let kept: &[u8] = if texture.dim == Dim::D1 { &[0, 3] } else { &[0, 1, 3] };
            lookup.coordinate = self.swizzle(coordinate, lookup.coordinate, kept);
        }
        let mut is_explicit = lookup.mask.intersects(ImageOperands::LOD | ImageOperands::GRAD);
        let has_derivatives = self.module.stage == Stage::Fragment
            || self.module.layout.modes.intersects(Modes::DERIVATIVE_QUADS | Modes::DERIVATIVE_LINEAR);
        if self.is_for_opengl() && texture.dim == Dim::Rectangle {
            // It takes no level, so slopes of zero stand for one.
            if !is_explicit && !has_derivatives {
                let flat = Some(self.zero(Type::vector(Scalar::Float, 2)));
                (is_explicit, lookup.operands[0], lookup.operands[1]) = (true, flat, flat);
                lookup.mask |= ImageOperands::GRAD;
            }
        } else if !is_explicit && (!has_derivatives || texture.dim == Dim::Rectangle) {
            // The level is 0, or the lowest that is allowed.
            let level = lookup.operands[4].take().unwrap_or_else(|| self.float(0.0));
            (is_explicit, lookup.operands[0]) = (true, Some(level));
            lookup.mask = (lookup.mask - ImageOperands::MIN_LOD - ImageOperands::BIAS) | ImageOperands::LOD;
        }
        let op = match (projects, lookup.selector.is_some(), is_explicit) {
            (false, false, false) => Op::ImageSampleImplicitLod,
            (false, false, true) => Op::ImageSampleExplicitLod,
            (false, true, false) => Op::ImageSampleDrefImplicitLod,
            (false, true, true) => Op::ImageSampleDrefExplicitLod,
            (true, false, false) => Op::ImageSampleProjImplicitLod,
            (true, false, true) => Op::ImageSampleProjExplicitLod,
            (true, true, false) => Op::ImageSampleProjDrefImplicitLod,
            (true, true, true) => Op::ImageSampleProjDrefExplicitLod,
        };
        let sampler = self.load_sampled_image(lookup.sampler);
        self.look_up(op, result, sampler, &lookup)
    }

    #[inline(never)]
    pub fn fetch(&mut self, result: Typed, overload: &Overload, arguments: &[ExprId]) -> Word {
        let mut lookup = self.lookup(overload, arguments);
        if let Some(level) = self.only_level(lookup.sampler) {
            (lookup.mask, lookup.operands[0]) = (lookup.mask | ImageOperands::LOD, Some(level));
        }
        let image = self.load_image(lookup.sampler);
        self.look_up(Op::ImageFetch, result, image, &lookup)
    }

    #[inline(never)]
    pub fn gather(&mut self, result: Typed, overload: &Overload, arguments: &[ExprId]) -> Word {
        let mut lookup = self.lookup(overload, arguments);
        let op = if is_shadow(overload) { Op::ImageDrefGather } else { Op::ImageGather };
        lookup.selector = lookup.selector.or_else(|| Some(self.int(0)));
        let sampler = self.load_sampled_image(lookup.sampler);
        self.look_up(op, result, sampler, &lookup)
    }

    #[inline(never)]
    pub fn texture_size(&mut self, ty: Type, arguments: &[ExprId]) -> Word {
        self.out.require(Capability::ImageQuery);
        let texture = self.texture(arguments[0]);
        let level = arguments.get(1).map(|&level| self.value(level)).or_else(|| self.only_level(texture));
        let image = self.load_image(texture);
        match level {
            Some(level) => self.op(Op::ImageQuerySizeLod, ty, [image, level]),
            None => self.op(Op::ImageQuerySize, ty, [image]),
        }
    }

    /// For Vulkan, a rectangle sampler is declared as a 2D one, which has levels.
    fn only_level(&mut self, of: TextureRef) -> Option<Word> {
        let is_rectangle = of.texture.dim == Dim::Rectangle && of.texture.class != TextureClass::Image;
        (is_rectangle && !self.is_for_opengl()).then(|| self.int(0))
    }

    #[inline(never)]
    pub fn query_lod(&mut self, result: Typed, arguments: &[ExprId]) -> Word {
        self.out.require(Capability::ImageQuery);
        let (texture, coordinate) = (self.texture(arguments[0]), self.value(arguments[1]));
        let sampler = self.load_sampled_image(texture);
        self.op(Op::ImageQueryLod, result, [sampler, coordinate])
    }
}

/// A texture does not say so, but the sampler that is made of it does.
fn is_shadow(overload: &Overload) -> bool {
    overload.parameters()[0].as_texture().is_some_and(|texture| texture.texel == Texel::Shadow)
}
