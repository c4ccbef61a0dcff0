//! Qualifiers and types, in the one order that every version takes.

use super::Writer;
use super::text::Text;
use crate::ir::{Layout, QualifierFlags, Qualifiers, Storage};
use crate::lang::{Interpolation, MatrixOrder, Precision, Stage, Type};

/// `layout(…) `, which is written only if something is in it.
pub struct LayoutList<'a> {
    text: &'a mut Text,
    is_open: bool,
}

impl<'a> LayoutList<'a> {
    pub fn new(text: &'a mut Text) -> LayoutList<'a> {
        LayoutList { text, is_open: false }
    }

    #[inline]
    pub fn word(&mut self, word: Option<&str>) {
        if let Some(word) = word {
            self.text.push(if self.is_open { ", " } else { "layout(" });
            self.text.push(word);
            self.is_open = true;
        }
    }

    #[inline]
    pub fn value(&mut self, key: &str, value: Option<u32>) {
        if let Some(value) = value {
            self.word(Some(key));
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

impl Writer<'_> {
    /// Whether it wrote anything. `inherited` is the matrix order that goes without saying.
    pub(super) fn layout(&mut self, layout: &Layout, inherited: Option<MatrixOrder>) -> bool {
        let inherited = inherited.unwrap_or(MatrixOrder::ColumnMajor);
        let mut list = LayoutList::new(&mut self.text);
        list.word(layout.packing.map(|it| it.spelling()));
        list.word(layout.matrix_order.filter(|&order| order != inherited).map(|it| it.spelling()));
        list.value("location", layout.location);
        list.value("index", layout.index.map(u32::from));
        list.value("binding", layout.binding);
        list.value("offset", layout.offset);
        list.word(layout.format.map(|it| it.spelling()));
        list.word(layout.noncoherent.then_some("noncoherent"));
        list.word(layout.yuv.then_some("yuv"));
        list.finish()
    }

    /// All that stands between the layout and the storage.
    #[inline]
    pub(super) fn qualifiers(&mut self, qualifiers: &Qualifiers) {
        let flag = |flag, word| qualifiers.flags.contains(flag).then_some(word);
        // `smooth` is the default, but before GLSL 4.40 Mesa does not link it with a varying that lacks the word.
        let interpolation = qualifiers.interpolation.filter(|&it| self.dialect.is_es() || it != Interpolation::Smooth);
        let words = [
            flag(QualifierFlags::PRECISE, "precise"),
            flag(QualifierFlags::INVARIANT, "invariant"),
            interpolation.map(|it| it.spelling()),
            qualifiers.sampling.map(|it| it.spelling()),
            flag(QualifierFlags::PATCH, "patch"),
            flag(QualifierFlags::CONST, "const"),
        ];
        if !qualifiers.flags.is_empty() || interpolation.is_some() || qualifiers.sampling.is_some() {
            words.into_iter().flatten().for_each(|word| self.text.word(word));
        }
        if !qualifiers.memory.is_empty() {
            qualifiers.memory.words().for_each(|word| self.text.word(word.spelling()));
        }
    }

    #[inline]
    pub(super) fn storage(&mut self, storage: Storage) {
        let is_old = !self.dialect.is_modern();
        self.text.push(match storage {
            Storage::Local | Storage::Global | Storage::ParameterIn => return,
            Storage::Input if is_old && self.module.stage == Stage::Vertex => "attribute ",
            Storage::Input | Storage::Output if is_old => "varying ",
            Storage::Input => "in ",
            Storage::Output | Storage::ParameterOut => "out ",
            Storage::InputOutput | Storage::ParameterInOut => "inout ",
            Storage::Uniform => "uniform ",
            Storage::Buffer => "buffer ",
            Storage::Shared => "shared ",
            Storage::PixelLocal => "__pixel_localEXT ",
            Storage::PixelLocalIn => "__pixel_local_inEXT ",
            Storage::PixelLocalOut => "__pixel_local_outEXT ",
        });
    }

    #[inline]
    pub(super) fn precision(&mut self, precision: Option<Precision>) {
        match precision.filter(|_| self.dialect.is_es()) {
            Some(Precision::High) => self.text.push("highp "),
            Some(Precision::Medium) => self.text.push("mediump "),
            Some(Precision::Low) => self.text.push("lowp "),
            None => {}
        }
    }

    /// The type without its array dimensions.
    #[inline]
    pub(super) fn type_name(&mut self, ty: Type) {
        let ty = self.module.types.innermost(ty);
        match ty.as_struct() {
            Some(id) => self.struct_name(id),
            None => self.text.push(ty.keyword().unwrap_or_default()),
        }
    }

    #[inline]
    pub(super) fn dimensions(&mut self, ty: Type) {
        for length in self.module.types.lengths(ty) {
            self.text.push("[");
            length.fixed().inspect(|&count| self.text.number(count));
            self.text.push("]");
        }
    }
}
