//! Qualifiers and types, in the one order that every version takes.

use super::{Glsl, Writer};
use crate::emit::text::{Text, Word};
use crate::ir::{Layout, QualifierFlags, Qualifiers, Storage};
use crate::lang::{Interpolation, MatrixOrder, Precision, Stage, Type};

/// `layout(…) `, which is written only if something is in it.
pub struct LayoutList<'a, 'buffer> {
    text: &'a mut Text<'buffer>,
    is_open: bool,
}

impl<'a, 'buffer> LayoutList<'a, 'buffer> {
    pub fn new(text: &'a mut Text<'buffer>) -> Self {
        LayoutList { text, is_open: false }
    }

    #[inline]
    pub fn word(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.item(word, None);
        }
    }

    #[inline]
    pub fn value(&mut self, key: &str, value: Option<u32>) {
        if value.is_some() {
            self.item(key, value);
        }
    }

    #[inline(never)]
    fn item(&mut self, key: &str, value: Option<u32>) {
        self.text.push(if self.is_open { ", " } else { "layout(" });
        self.text.push(key);
        self.is_open = true;
        if let Some(value) = value {
            self.text.push(" = ");
            self.text.number(value);
        }
    }

    /// Whether it wrote anything.
    pub fn finish(self) -> bool {
        if self.is_open {
            self.text.push(") ");
        }
        self.is_open
    }
}

impl Writer<'_, Glsl<'_>> {
    /// Whether it wrote anything. `inherited` is the matrix order that goes without saying.
    pub(super) fn layout(&mut self, layout: &Layout, inherited: Option<MatrixOrder>) -> bool {
        let inherited = inherited.unwrap_or(MatrixOrder::ColumnMajor);
        let mut list = LayoutList::new(&mut self.text);
        list.word(layout.packing.map(|it| it.spelling()));
        list.word(layout.matrix_order.filter(|&order| order != inherited).map(|it| it.spelling()));
        list.value("location", layout.location);
        list.value("component", layout.component.map(u32::from));
        list.value("index", layout.index.map(u32::from));
        if cfg!(feature = "vulkan-in") {
            list.word(layout.push_constant.then_some("push_constant"));
            list.value("constant_id", layout.constant_id);
            list.value("input_attachment_index", layout.input_attachment_index);
            list.value("set", layout.set);
        }
        list.value("binding", layout.binding);
        list.value("offset", layout.offset);
        if !self.module.is_essl() {
            list.value("stream", layout.stream.map(u32::from));
            list.value("xfb_buffer", layout.capture.map(|it| it.buffer.into()));
            list.value("xfb_offset", layout.capture.map(|it| it.offset.into()));
        }
        list.word(layout.format.map(|it| it.spelling()));
        list.word(layout.noncoherent.then_some("noncoherent"));
        list.word(layout.yuv.then_some("yuv"));
        list.finish()
    }

    /// All that stands between the layout and the storage.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn qualifiers(&mut self, qualifiers: &Qualifiers) {
        let Qualifiers { flags, interpolation, sampling, memory, .. } = qualifiers;
        if !flags.is_empty() || interpolation.is_some() || sampling.is_some() || !memory.is_empty() {
            self.qualifier_words(qualifiers);
        }
    }

    #[inline(never)]
    fn qualifier_words(&mut self, qualifiers: &Qualifiers) {
        let flag = |flag, word| qualifiers.flags.contains(flag).then_some(word);
        // `smooth` is the default, but before GLSL 4.40 Mesa does not link it with a varying that lacks the word.
        let interpolation =
            qualifiers.interpolation.filter(|&it| self.language.edition.is_es() || it != Interpolation::Smooth);
        let words = [
            flag(QualifierFlags::PRECISE, "precise"),
            flag(QualifierFlags::INVARIANT, "invariant"),
            interpolation.map(|it| it.spelling()),
            qualifiers.sampling.map(|it| it.spelling()),
            flag(QualifierFlags::PATCH, "patch"),
            qualifiers.flags.intersects(QualifierFlags::CONST | QualifierFlags::SPECIALIZED).then_some("const"),
        ];
        words.into_iter().flatten().for_each(|word| self.text.keyword(word));
        if !qualifiers.memory.is_empty() {
            qualifiers.memory.words().for_each(|word| self.text.keyword(word.spelling()));
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn storage(&mut self, storage: Storage) {
        match storage {
            Storage::Local | Storage::Global | Storage::ParameterIn => {}
            Storage::Uniform => self.text.push("uniform "),
            Storage::Input | Storage::Output if !self.language.edition.is_modern() => {
                let is_attribute = storage == Storage::Input && self.module.stage == Stage::Vertex;
                self.text.keyword(if is_attribute { "attribute" } else { "varying" });
            }
            Storage::Input => self.text.push("in "),
            Storage::Output | Storage::ParameterOut => self.text.push("out "),
            Storage::InputOutput | Storage::ParameterInOut => self.text.push("inout "),
            Storage::Buffer => self.text.keyword("buffer"),
            Storage::Shared => self.text.keyword("shared"),
            Storage::PixelLocal => self.text.keyword("__pixel_localEXT"),
            Storage::PixelLocalIn => self.text.keyword("__pixel_local_inEXT"),
            Storage::PixelLocalOut => self.text.keyword("__pixel_local_outEXT"),
            // Without `vulkan-in` nothing is a payload, and the words below are left out of the build.
            // The rest are of stages that only SPIR-V can hold.
            _ => {}
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn precision(&mut self, precision: Option<Precision>) {
        if self.language.edition.is_es() || self.language.is_for_vulkan() && precision < Some(Precision::High) {
            self.text.push_word(Word::precision(precision));
        }
    }

    /// The type without its array dimensions.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn type_name(&mut self, ty: Type) {
        match Word::numeric_type(ty) {
            Some(word) => self.text.push_word(word),
            None => self.any_type_name(ty),
        }
    }

    #[inline(never)]
    fn any_type_name(&mut self, ty: Type) {
        let ty = self.module.types.innermost(ty);
        match ty.as_struct() {
            Some(id) => self.struct_name(id),
            None => self.text.push(ty.keyword().unwrap_or_default()),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn dimensions(&mut self, ty: Type) {
        if ty.is_array() {
            self.brackets(ty);
        }
    }

    #[inline(never)]
    fn brackets(&mut self, array: Type) {
        for length in self.module.types.lengths(array) {
            self.text.push("[");
            if let Some(count) = length.fixed() {
                self.text.number(count);
            } else if let Some(constant) = length.constant() {
                self.variable_name(constant);
            }
            self.text.push("]");
        }
    }
}
