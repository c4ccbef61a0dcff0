//! Uniforms outside blocks: their locations, and the bindings and formats of the opaque ones.

use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{Layout, Variable};
use crate::lang::{Dim, Feature, Memory, Name, Resource, Texture, TextureClass, Type};
use crate::source::Span;

const COUNTER_BYTES: u32 = 4;

impl Checker<'_> {
    /// `is_first` says whether it is the first variable of its declaration.
    pub(super) fn uniform_variable(&mut self, variable: &mut Variable, is_first: bool) {
        if let Some(location) = variable.qualifiers.layout.location {
            let needed = u64::from(location) + u64::from(self.module.types.leaves(variable.ty));
            self.check_resource(
                variable.span,
                needed,
                Resource::MaxUniformLocations,
                "the number of locations needed is",
            );
        }
        let element = self.module.types.innermost(variable.ty);
        match element.as_texture() {
            Some(
                Texture { class: TextureClass::Separate, .. }
                | Texture { dim: Dim::Subpass | Dim::SubpassMultisample, .. },
            ) if self.is_vulkan() => {
                self.check_binding(variable, Resource::MaxCombinedTextureImageUnits);
            }
            Some(texture) if texture.class == TextureClass::Sampler => self.sampler_uniform(variable, texture),
            Some(texture) if texture.class == TextureClass::Image => self.image_uniform(variable, texture),
            Some(texture) => self.plane_uniform(variable, texture),
            None if element == Type::ATOMIC_COUNTER => self.counter_uniform(variable, is_first),
            None => {}
        }
    }

    /// Each element of an array takes the next binding.
    pub(super) fn check_binding(&mut self, variable: &Variable, resource: Resource) {
        if let Some(binding) = variable.qualifiers.layout.binding
            && (self.try_feature(Feature::BindingLayout, variable.span)
                || self.try_feature(Feature::BufferBinding, variable.span)
                || self.require(Feature::BindingLayout, variable.span))
            && !self.is_vulkan()
        {
            let needed = u64::from(binding) + u64::from(self.module.types.element_count(variable.ty));
            self.check_resource(variable.span, needed, resource, "the number of bindings needed is");
        }
    }

    fn sampler_uniform(&mut self, variable: &Variable, texture: Texture) {
        self.check_binding(variable, Resource::MaxCombinedTextureImageUnits);
        let is_external = matches!(texture.dim, Dim::External | Dim::ExternalYuv);
        if is_external && variable.ty.is_array() && self.is_webgl && self.config.options.reject_undefined_behavior {
            self.report(Code::InvalidType, variable.span, "WebGL has no arrays of external samplers");
        }
    }

    fn image_uniform(&mut self, variable: &Variable, texture: Texture) {
        self.check_binding(variable, Resource::MaxImageUnits);
        let (memory, format) = (variable.qualifiers.memory, variable.qualifiers.layout.format);
        self.has_unreadable |= memory.contains(Memory::WRITE_ONLY);
        if Feature::UnformattedImage.is_in(self.dialect) {
            let needs_format = !memory.contains(Memory::WRITE_ONLY) && format.is_none();
            if format.is_some() || needs_format && !self.try_feature(Feature::UnformattedLoad, variable.span) {
                self.check_format(variable, texture, true);
            }
            return;
        }
        self.check_format(variable, texture, format.is_some_and(|it| it.suits_images() || it.scalar().bytes() == 8));
        let is_wide = format.is_some_and(|format| format.channels() > 1);
        if is_wide && !memory.intersects(Memory::READ_ONLY | Memory::WRITE_ONLY) {
            self.report(Code::InvalidQualifier, variable.span, "this image must be `readonly` or `writeonly`")
                .help("only the formats `r32f`, `r32i` and `r32ui` can be both read and written");
        }
    }

    fn plane_uniform(&mut self, variable: &Variable, texture: Texture) {
        let (span, layout) = (variable.span, variable.qualifiers.layout);
        self.require(Feature::PixelLocalPlane, span);
        self.check_format(variable, texture, layout.format.is_some_and(|format| format.suits_planes()));
        if variable.ty.is_array() {
            self.report(Code::InvalidType, span, "there are no arrays of pixel-local planes");
        }
        if let Some(binding) = self.required_binding(&layout, variable.name, span, "a pixel-local plane") {
            let needed = u64::from(binding) + 1;
            self.check_resource(span, needed, Resource::MaxPixelLocalStoragePlanes, "the number of planes needed is");
        }
    }

    fn check_format(&mut self, variable: &Variable, texture: Texture, suits_class: bool) {
        let ty = self.describe(self.module.types.innermost(variable.ty));
        match variable.qualifiers.layout.format {
            None => self.report_missing_layout(
                variable.name,
                variable.span,
                format!("a uniform {ty} needs a format layout"),
            ),
            Some(format) if suits_class && format.scalar() == texture.texel.scalar() => {}
            Some(format) => {
                self.report(Code::InvalidLayout, variable.span, format!("`{format}` is no format for {ty}"));
            }
        }
    }

    fn counter_uniform(&mut self, variable: &mut Variable, is_first: bool) {
        variable.ty = self.complete_type(variable.ty, variable.span);
        let (span, layout) = (variable.span, &mut variable.qualifiers.layout);
        let Some(binding) = self.counter_binding(layout, variable.name, span) else { return };
        let next = self.interface.counter_offsets.entry(binding).or_default();
        let offset = layout.offset.filter(|_| is_first).unwrap_or(*next);
        let end =
            u64::from(offset) + u64::from(COUNTER_BYTES) * u64::from(self.module.types.element_count(variable.ty));
        *next = end.min(u32::MAX.into()) as u32;
        layout.offset = Some(offset);
        self.check_resource(span, end, Resource::MaxAtomicCounterBufferSize, "the size of its buffer in bytes is");
    }

    /// `layout(binding = 1, offset = 8) uniform atomic_uint;`
    pub(super) fn set_default_counter_offset(&mut self, layout: &Layout, span: Span) {
        if let (Some(binding), Some(offset)) = (self.counter_binding(layout, Name::EMPTY, span), layout.offset) {
            self.interface.counter_offsets.insert(binding, offset);
        }
    }

    fn counter_binding(&mut self, layout: &Layout, name: Name, span: Span) -> Option<u32> {
        let binding = self.required_binding(layout, name, span, "an atomic counter")?;
        let needed = u64::from(binding) + 1;
        self.check_resource(span, needed, Resource::MaxAtomicCounterBindings, "the number of bindings needed is");
        if layout.offset.is_some_and(|offset| !offset.is_multiple_of(COUNTER_BYTES)) {
            self.report(Code::InvalidLayout, span, format!("a counter's offset must be a multiple of {COUNTER_BYTES}"));
        }
        Some(binding)
    }

    fn required_binding(&mut self, layout: &Layout, name: Name, span: Span, subject: &str) -> Option<u32> {
        if layout.binding.is_none() {
            self.report_missing_layout(name, span, format!("{subject} needs `layout(binding = N)`"));
        }
        layout.binding
    }
}
