//! Lookups, loads, stores and queries of textures and images.

use super::places::{Form, Place};
use super::statements::Statement;
use super::values::{Traits, Value};
use crate::lang::{BinaryOp, Numeric, Scalar};
use crate::read::binary::shapes::{Image, Shape};
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::text;
use crate::read::{Reader, Result};
use spirv::{Decoration, Dim, ImageOperands, Op, StorageClass};

/// The optional operands of an instruction.
#[derive(Default)]
struct Options {
    bias: Option<Id>,
    lod: Option<Id>,
    gradients: Option<[Id; 2]>,
    offset: Option<Id>,
    offsets: Option<Id>,
    sample: Option<Id>,
    min_lod: Option<Id>,
}

impl Options {
    /// They follow their mask in the order of its bits.
    fn read(operands: &[u32]) -> Options {
        let Some((&mask, rest)) = operands.split_first() else { return Options::default() };
        let mut rest = rest.iter().copied();
        let mut take = |bit: ImageOperands| if mask & bit.bits() != 0 { rest.next() } else { None };
        Options {
            bias: take(ImageOperands::BIAS),
            lod: take(ImageOperands::LOD),
            gradients: take(ImageOperands::GRAD).zip(take(ImageOperands::GRAD)).map(<[Id; 2]>::from),
            offset: take(ImageOperands::CONST_OFFSET).or(take(ImageOperands::OFFSET)),
            offsets: take(ImageOperands::CONST_OFFSETS),
            sample: take(ImageOperands::SAMPLE),
            min_lod: take(ImageOperands::MIN_LOD),
        }
    }
}

/// A lookup on its way to being a call.
struct Lookup {
    name: String,
    arguments: Vec<Value>,
    /// The bias or the component, which in a sparse lookup follows the texel.
    last: Option<Value>,
    texel: Numeric,
    traits: Traits,
}

impl Image {
    fn axes(self) -> u8 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// With its layer. An image has a cube's face and layer as one.
    fn coordinates(self) -> u8 {
        (self.axes() + u8::from(self.is_arrayed)).min(if self.is_storage { 3 } else { 4 })
    }

    fn has_levels(self) -> bool {
        !self.is_storage && !self.is_multisampled && !matches!(self.dim, Dim::DimBuffer | Dim::DimRect)
    }

    fn texels(self) -> Numeric {
        Numeric { scalar: if self.texel == Scalar::Float16 { Scalar::Float } else { self.texel }, columns: 1, rows: 4 }
    }
}

const fn vector(scalar: Scalar, rows: u8) -> Numeric {
    Numeric { scalar, columns: 1, rows }
}

impl Reader<'_> {
    pub(super) fn derive_handle(&mut self, instruction: &Instruction) -> Result<()> {
        let [ty, id, first] = instruction.take(0)?;
        if instruction.op == Op::ConvertUToAccelerationStructureKHR {
            let address = self.signed(first, false)?;
            let path = self.aggregate(ty, &[address])?;
            return self.define_place(instruction, Place::of_variable(id, path, ty, StorageClass::UniformConstant));
        }
        let mut place = self.place(first)?;
        let (second, form) = match (instruction.op, place.form) {
            (Op::SampledImage, _) => (self.value(instruction.operand(3)?)?, Form::Pair(place.path.text.len() as u32)),
            (Op::ImageTexelPointer, _) => {
                (self.texel_address(self.image_at(place.ty)?, instruction.take(3)?)?, Form::Texel)
            }
            (_, Form::Pair(length)) => {
                place.path.text = place.path.text.first(length as usize);
                return self.define_place(instruction, Place { ty, form: Form::Plain, ..place });
            }
            // A combined sampler serves as its own image.
            _ => return self.define_place(instruction, place),
        };
        let path = Value::atom(text!(self, place.path.text, ", ", second.text), place.path.traits | second.traits);
        self.define_place(
            instruction,
            Place { path, ty: if form == Form::Texel { place.ty } else { ty }, form, ..place },
        )
    }

    fn texel_address(&mut self, image: Image, [coordinate, sample]: [Id; 2]) -> Result<Value> {
        let coordinate = self.leading(coordinate, image.coordinates(), Scalar::Int)?;
        if !image.is_multisampled {
            return Ok(coordinate);
        }
        let sample = self.converted(sample, Scalar::Int)?;
        Ok(Value::atom(text!(self, coordinate.text, ", ", sample.text), coordinate.traits | sample.traits))
    }

    pub(super) fn image_at(&self, ty: Id) -> Result<Image> {
        match self.shape(ty)? {
            Shape::Image(image) | Shape::SampledImage(image) => Ok(image),
            _ => self.refuse("this needs an image"),
        }
    }

    /// The handle as an argument. `compares` says whether it is used for depth comparisons, if that is known.
    pub(super) fn handle(&mut self, id: Id, compares: Option<bool>) -> Result<Value> {
        let place = self.place(id)?;
        let path = self.reach(place)?;
        let Form::Pair(_) = place.form else {
            let root = self.state(place.root)?;
            root.compares = root.compares.max(compares);
            return Ok(path);
        };
        let image = self.image_at(place.ty)?;
        let name = self.texture_keyword("sampler", image, compares.unwrap_or(image.is_depth));
        let combined = self.call(name, &[path]);
        Ok(if self.module.has(id, Decoration::NonUniform) { self.call("nonuniformEXT", &[combined]) } else { combined })
    }

    /// The same for a function that needs no sampler.
    fn unsampled(&mut self, id: Id) -> Result<(Value, Image)> {
        let ty = self.place(id)?.ty;
        if matches!(self.shape(ty)?, Shape::Image(image) if !image.is_storage) {
            self.require("GL_EXT_samplerless_texture_functions");
        }
        Ok((self.handle(id, None)?, self.image_at(ty)?))
    }

    /// The first `count` components, as `scalar`s. SPIR-V allows more.
    fn leading(&mut self, id: Id, count: u8, scalar: Scalar) -> Result<Value> {
        let (ty, value) = (self.numeric_of(id)?, self.converted(id, scalar)?);
        self.swizzle(value, ty.rows, &[0, 1, 2, 3][..count.min(4).into()])
    }

    pub(super) fn image_value(&mut self, instruction: &Instruction) -> Result<Value> {
        use Op::*;
        let lookup = match instruction.op {
            ImageSparseTexelsResident => {
                let code = self.signed(instruction.operand(2)?, true)?;
                return Ok(self.call("sparseTexelsResidentARB", &[code]));
            }
            ImageQuerySizeLod | ImageQuerySize | ImageQueryLod | ImageQueryLevels | ImageQuerySamples => {
                return self.query(instruction);
            }
            ImageFetch | ImageSparseFetch => self.fetch(instruction)?,
            ImageRead | ImageSparseRead => self.image_read(instruction)?,
            ImageGather | ImageSparseGather => self.gather(instruction, false)?,
            ImageDrefGather | ImageSparseDrefGather => self.gather(instruction, true)?,
            ImageSampleImplicitLod
            | ImageSampleExplicitLod
            | ImageSparseSampleImplicitLod
            | ImageSparseSampleExplicitLod => self.sample(instruction, false, false)?,
            ImageSampleDrefImplicitLod
            | ImageSampleDrefExplicitLod
            | ImageSparseSampleDrefImplicitLod
            | ImageSparseSampleDrefExplicitLod => self.sample(instruction, true, false)?,
            ImageSampleProjImplicitLod | ImageSampleProjExplicitLod => self.sample(instruction, false, true)?,
            ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod => self.sample(instruction, true, true)?,
            _ => return self.unsupported(instruction),
        };
        match self.shape(instruction.operand(0)?)? {
            Shape::Numeric(wanted) => {
                let arguments: Vec<Value> = lookup.arguments.into_iter().chain(lookup.last).collect();
                let suffix = if lookup.name.ends_with("Clamp") { "ARB" } else { "" };
                let call = self.call((lookup.name + suffix).as_str(), &arguments);
                self.fit_texel(Value { traits: call.traits | lookup.traits, ..call }, lookup.texel, wanted)
            }
            _ => self.sparse(lookup, instruction.operand(0)?),
        }
    }

    fn fit_texel(&mut self, texel: Value, given: Numeric, wanted: Numeric) -> Result<Value> {
        let value = self.swizzle(texel, given.rows, &[0, 1, 2, 3][..wanted.rows.into()])?;
        Ok(self.cast(value, Numeric { scalar: given.scalar, ..wanted }, wanted.scalar))
    }

    /// The result is the code of residency, and the texel.
    fn sparse(&mut self, lookup: Lookup, ty: Id) -> Result<Value> {
        let keyword = self.keyword(lookup.texel);
        let (code, texel) = (self.temporary("int", "residency"), self.temporary(keyword, "texel"));
        let arguments: Vec<Value> = lookup.arguments.into_iter().chain([texel]).chain(lookup.last).collect();
        let name = format!("sparse{}{}ARB", lookup.name[..1].to_uppercase(), &lookup.name[1..]);
        let call = self.call(name.as_str(), &arguments);
        self.assign(code, call);
        let code = self.cast(code, vector(Scalar::Int, 1), self.member_type(ty, 0)?.scalar);
        let texel = self.fit_texel(texel, lookup.texel, self.member_type(ty, 1)?)?;
        self.aggregate(ty, &[code, texel])
    }

    fn sample(&mut self, instruction: &Instruction, compares: bool, projects: bool) -> Result<Lookup> {
        let [sampler, coordinate] = instruction.take(2)?;
        let (image, options) =
            (self.image_at(self.type_of(sampler)?)?, Options::read(instruction.from(4 + usize::from(compares))));
        let mut arguments = vec![self.handle(sampler, Some(compares))?];
        match compares {
            true => arguments.extend(self.with_reference(image, coordinate, instruction.operand(4)?, projects)?),
            false => {
                arguments.push(self.leading(coordinate, image.coordinates() + u8::from(projects), Scalar::Float)?)
            }
        }
        let mut name = String::from(if projects { "textureProj" } else { "texture" });
        // Of the shadow samplers, only these have `textureLod`, and a bias on an array.
        let is_simple_shadow = image.dim != Dim::DimCube && !(image.is_arrayed && image.dim == Dim::Dim2D);
        let is_cube_array = image.dim == Dim::DimCube && image.is_arrayed;
        match (options.lod, options.gradients) {
            (Some(lod), _) if compares && !is_simple_shadow && !is_cube_array && self.is_zero(lod)? => {
                let zero = self.literal(0.0.into(), Scalar::Float);
                arguments.extend([self.construct(vector(Scalar::Float, image.axes()), &[zero]); 2]);
                name += "Grad";
            }
            (Some(lod), _) => {
                arguments.push(self.converted(lod, Scalar::Float)?);
                name += "Lod";
            }
            (_, Some(gradients)) => {
                arguments.extend(self.values(&gradients)?);
                name += "Grad";
            }
            _ => {}
        }
        if compares && !is_simple_shadow && (name.ends_with("Lod") || options.bias.is_some() && image.is_arrayed) {
            self.require("GL_EXT_texture_shadow_lod");
        }
        let is_implicit = options.lod.is_none() && options.gradients.is_none();
        let texel = if compares { vector(Scalar::Float, 1) } else { image.texels() };
        let last = options.bias.map(|bias| self.converted(bias, Scalar::Float)).transpose()?;
        let traits = if is_implicit { Traits::CONVERGENT } else { Traits::empty() };
        self.with_offset(Lookup { name, arguments, last, texel, traits }, &options)
    }

    fn is_zero(&self, id: Id) -> Result<bool> {
        let is_plain = matches!(self.module.instruction(id, self.word)?.op, Op::Constant | Op::ConstantNull);
        Ok(is_plain && self.module.constant(id, self.word)? == 0)
    }

    /// GLSL has the reference in the coordinate, where there is room.
    fn with_reference(&mut self, image: Image, coordinate: Id, reference: Id, projects: bool) -> Result<Vec<Value>> {
        if projects {
            self.repeatable(coordinate)?;
        }
        let (count, reference) = (image.coordinates(), self.value(reference)?);
        let mut parts = vec![self.leading(coordinate, count, Scalar::Float)?];
        parts.extend((count == 1).then(|| self.literal(0.0.into(), Scalar::Float)));
        parts.push(reference);
        if projects {
            let (ty, whole) = (self.numeric_of(coordinate)?, self.value(coordinate)?);
            parts.push(self.swizzle(whole, ty.rows, &[count.into()])?);
        }
        let size = count.max(2) + 1 + u8::from(projects);
        Ok(if size > 4 { parts } else { vec![self.construct(vector(Scalar::Float, size), &parts)] })
    }

    fn with_offset(&mut self, mut lookup: Lookup, options: &Options) -> Result<Lookup> {
        if let Some(offset) = options.offset {
            lookup.arguments.push(self.signed(offset, true)?);
            lookup.name += "Offset";
        }
        if let Some(offsets) = options.offsets {
            lookup.arguments.push(self.value(offsets)?);
            lookup.name += "Offsets";
        }
        if let Some(level) = options.min_lod {
            lookup.arguments.push(self.value(level)?);
            lookup.name += "Clamp";
        }
        Ok(lookup)
    }

    fn gather(&mut self, instruction: &Instruction, compares: bool) -> Result<Lookup> {
        let [sampler, coordinate, third] = instruction.take(2)?;
        let image = self.image_at(self.type_of(sampler)?)?;
        let mut arguments =
            vec![self.handle(sampler, Some(compares))?, self.leading(coordinate, image.coordinates(), Scalar::Float)?];
        let mut last = Some(self.signed(third, true)?);
        arguments.extend(last.take_if(|_| compares));
        let lookup = Lookup {
            name: "textureGather".to_owned(),
            arguments,
            last,
            texel: image.texels(),
            traits: Traits::empty(),
        };
        self.with_offset(lookup, &Options::read(instruction.from(5)))
    }

    fn fetch(&mut self, instruction: &Instruction) -> Result<Lookup> {
        let ((handle, image), options) = (self.unsampled(instruction.operand(2)?)?, Options::read(instruction.from(4)));
        let mut coordinate = self.leading(instruction.operand(3)?, image.coordinates(), Scalar::Int)?;
        // GLSL has no function for an offset that varies, nor for one among samples.
        if let Some(offset) = options.offset {
            let mut offset = self.signed(offset, true)?;
            if image.is_arrayed {
                let parts = [offset, self.literal(0.into(), Scalar::Int)];
                offset = self.construct(vector(Scalar::Int, image.coordinates()), &parts);
            }
            coordinate = self.binary(coordinate, BinaryOp::Add, offset);
        }
        let mut arguments = vec![handle, coordinate];
        match options.sample.or(options.lod.filter(|_| image.has_levels())) {
            Some(number) => arguments.push(self.converted(number, Scalar::Int)?),
            None => arguments.extend(image.has_levels().then(|| self.literal(0.into(), Scalar::Int))),
        }
        Ok(Lookup {
            name: "texelFetch".to_owned(),
            arguments,
            last: None,
            texel: image.texels(),
            traits: Traits::empty(),
        })
    }

    /// The image, the coordinate and the sample.
    fn image_arguments(&mut self, [id, coordinate]: [Id; 2], options: &[u32]) -> Result<(Vec<Value>, Image)> {
        let (handle, image) = self.unsampled(id)?;
        let mut arguments = vec![handle];
        if image.dim != Dim::DimSubpassData {
            arguments.push(self.leading(coordinate, image.coordinates(), Scalar::Int)?);
        }
        arguments.extend(Options::read(options).sample.map(|sample| self.converted(sample, Scalar::Int)).transpose()?);
        Ok((arguments, image))
    }

    fn image_read(&mut self, instruction: &Instruction) -> Result<Lookup> {
        let (arguments, image) = self.image_arguments(instruction.take(2)?, instruction.from(4))?;
        let name = if image.dim == Dim::DimSubpassData { "subpassLoad" } else { "imageLoad" }.to_owned();
        Ok(Lookup { name, arguments, last: None, texel: image.texels(), traits: Traits::READS })
    }

    pub(super) fn image_write(&mut self, instruction: &Instruction) -> Result<Value> {
        let (mut arguments, image) = self.image_arguments(instruction.take(0)?, instruction.from(3))?;
        let texel = instruction.operand(2)?;
        let (missing, scalar) = (4 - self.numeric_of(texel)?.rows, image.texels().scalar);
        let mut parts = vec![self.converted(texel, scalar)?];
        parts.resize(1 + usize::from(missing), self.literal(0.into(), scalar));
        arguments.push(if missing == 0 { parts[0] } else { self.construct(image.texels(), &parts) });
        Ok(self.call("imageStore", &arguments))
    }

    fn query(&mut self, instruction: &Instruction) -> Result<Value> {
        let (wanted, id) = (self.numeric(instruction.operand(0)?)?, instruction.operand(2)?);
        let (handle, image) = self.unsampled(id)?;
        let mut arguments = vec![handle];
        let name = match (instruction.op, image.is_storage) {
            (Op::ImageQueryLod, _) => {
                arguments.push(self.leading(instruction.operand(3)?, image.axes(), Scalar::Float)?);
                let levels = self.call("textureQueryLod", &arguments);
                return Ok(Value { traits: levels.traits | Traits::CONVERGENT, ..levels });
            }
            (Op::ImageQueryLevels, _) => "textureQueryLevels",
            (Op::ImageQuerySamples, false) => "textureSamples",
            (Op::ImageQuerySamples, true) => "imageSamples",
            (_, false) => "textureSize",
            (_, true) => "imageSize",
        };
        if name == "textureSize" && image.has_levels() {
            let level = instruction.from(3).first().map(|&level| self.converted(level, Scalar::Int)).transpose()?;
            arguments.push(level.unwrap_or_else(|| self.literal(0.into(), Scalar::Int)));
        }
        let call = self.call(name, &arguments);
        Ok(self.cast(call, Numeric { scalar: Scalar::Int, ..wanted }, wanted.scalar))
    }

    pub(super) fn emit_call(&mut self, name: &str, arguments: &[Value]) {
        let call = self.call(name, arguments);
        self.emit(Statement::Expression(call.text));
    }
}
