//! What stands before a declaration: its `layout`, and the words that decorations become.

use crate::read::Reader;
use crate::read::binary::notes::{Decorations, Subject};
use crate::read::text::{Buffer, Piece, Text, pieces, text};
use spirv::Decoration::{self, *};

/// The qualifiers of what is in memory, and those of inputs and outputs.
pub const OF_MEMORY: Decorations = Decorations::of(&[Restrict, Volatile, Coherent, NonWritable, NonReadable]);
const OF_PORTS: Decorations =
    Decorations::of(&[NoPerspective, Flat, Centroid, Sample, Invariant]).union(OF_WHOLE_BLOCK);
/// Those that a block of inputs or outputs has itself. Its members have the others.
pub const OF_WHOLE_BLOCK: Decorations = Decorations::of(&[Patch, PerPrimitiveEXT, PerVertexKHR]);

const WORDS: [(Decoration, &str); 13] = [
    (NoPerspective, "noperspective"),
    (Flat, "flat"),
    (Patch, "patch"),
    (Centroid, "centroid"),
    (Sample, "sample"),
    (Invariant, "invariant"),
    (Restrict, "restrict"),
    (Volatile, "volatile"),
    (Coherent, "coherent"),
    (NonWritable, "readonly"),
    (NonReadable, "writeonly"),
    (PerPrimitiveEXT, "perprimitiveEXT"),
    (PerVertexKHR, "pervertexEXT"),
];

const PORT_ITEMS: [(Decoration, &str); 7] = [
    (Stream, "stream = "),
    (Location, "location = "),
    (Component, "component = "),
    (Index, "index = "),
    (Offset, "xfb_offset = "),
    (XfbBuffer, "xfb_buffer = "),
    (XfbStride, "xfb_stride = "),
];

/// Each as its word, with a blank after it.
impl Piece for Decorations {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        if !self.is_empty() {
            WORDS
                .iter()
                .filter(|(decoration, _)| self.has(*decoration))
                .for_each(|&(_, word)| (word, " ").write(to, from));
        }
    }
}

/// The items of a `layout`. It is written as `layout(a, b) `, or as nothing.
#[derive(Clone, Copy, Default)]
pub struct Layout(Text);

impl Layout {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl Piece for Layout {
    fn write(self, to: &mut Buffer, from: Option<&Buffer>) {
        (!self.is_empty()).then_some(pieces!("layout(", self.0, ") ")).write(to, from);
    }
}

impl Reader<'_> {
    pub(super) fn add_item(&mut self, layout: &mut Layout, item: impl Piece) {
        layout.0 = text!(self, layout.0, (!layout.is_empty()).then_some(", "), item);
    }

    /// Those of an input or an output, or of a member of one.
    pub(super) fn port_qualifiers(&mut self, subject: Subject) -> (Layout, Decorations) {
        let (mut layout, all) = (Layout::default(), self.module.decorations(subject));
        for (decoration, item) in PORT_ITEMS {
            if all.has(decoration) && (decoration != Offset || self.captures) {
                self.add_item(&mut layout, (item, self.module.decoration(subject, decoration)));
            }
        }
        if all.has(PerPrimitiveEXT) {
            self.require("GL_EXT_mesh_shader");
        }
        let overruled = if all.has(Flat) { Decorations::one(NoPerspective) } else { Decorations::empty() };
        (layout, (all & OF_PORTS) - overruled)
    }
}
