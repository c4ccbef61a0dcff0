//! How much of each resource a type takes. Each structure is counted once, so no question walks a type's tree.

use crate::ir::Module;
use crate::lang::{TextureClass, Type, TypeKind};

/// The longest that an array index is written, with its brackets.
const INDEX_BYTES: u32 = 12;

/// Every count saturates. An array without a fixed length counts as one element.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Values of basic types: uniform locations.
    pub elements: u32,
    /// Scalars, vectors and matrix columns: the locations of an input or output.
    pub vectors: u32,
    /// As OpenGL ES 3.2 §7.6 counts them for uniforms.
    pub components: u32,
    pub samplers: u32,
    pub images: u32,
    pub counters: u32,
    /// Entries in a flattened list.
    pub entries: u32,
    /// The type itself and its fields at any depth, where an array is one.
    pub nodes: u32,
    /// At least the bytes of the longest path such as `.lights[0].color`.
    pub longest_path: u32,
}

impl Tally {
    pub fn plus(self, other: Tally) -> Tally {
        Tally {
            nodes: self.nodes.saturating_add(other.nodes),
            longest_path: self.longest_path.max(other.longest_path),
            ..self.combined(other, u32::saturating_add)
        }
    }

    fn times(self, count: u32) -> Tally {
        self.combined(self, |amount, _| amount.saturating_mul(count))
    }

    fn combined(self, other: Tally, combine: impl Fn(u32, u32) -> u32) -> Tally {
        Tally {
            elements: combine(self.elements, other.elements),
            vectors: combine(self.vectors, other.vectors),
            components: combine(self.components, other.components),
            samplers: combine(self.samplers, other.samplers),
            images: combine(self.images, other.images),
            counters: combine(self.counters, other.counters),
            entries: combine(self.entries, other.entries),
            ..self
        }
    }

    fn behind(self, bytes: u32) -> Tally {
        Tally { longest_path: self.longest_path.saturating_add(bytes), ..self }
    }
}

pub struct Tallies<'a> {
    module: &'a Module,
    structs: Vec<Tally>,
}

impl<'a> Tallies<'a> {
    pub fn new(module: &'a Module) -> Tallies<'a> {
        let mut tallies = Tallies { module, structs: Vec::new() };
        for (_, definition) in module.types.structs() {
            let own = Tally { nodes: 1, ..Tally::default() };
            let fields = module[definition.fields].iter();
            let fields = fields.map(|field| tallies.of(field.ty).behind(1 + module.name(field.name).len() as u32));
            let whole = fields.fold(own, Tally::plus);
            // Only a structure with errors is empty, but walking an array of them still takes time.
            tallies.structs.push(Tally { entries: whole.entries.max(1), ..whole });
        }
        tallies
    }

    pub fn of(&self, ty: Type) -> Tally {
        let one = Tally { elements: 1, entries: 1, nodes: 1, ..Tally::default() };
        match ty.kind() {
            TypeKind::Numeric(it) if it.is_matrix() => {
                Tally { vectors: it.columns.into(), components: 4 * u32::from(it.columns.min(it.rows)), ..one }
            }
            TypeKind::Numeric(it) => Tally { vectors: 1, components: it.rows.into(), ..one },
            TypeKind::Texture(it) if it.class == TextureClass::Sampler => Tally { samplers: 1, ..one },
            TypeKind::Texture(it) if it.class == TextureClass::Image => Tally { images: 1, ..one },
            TypeKind::AtomicCounter => Tally { counters: 1, elements: 0, ..one },
            TypeKind::Struct(id) => self.structs[id.0 as usize],
            TypeKind::Array(id) => {
                let array = &self.module.types[id];
                let all = self.of(array.element).times(array.length.fixed().unwrap_or(1)).behind(INDEX_BYTES);
                let is_one_entry = !array.element.is_array() && array.element.as_struct().is_none();
                if is_one_entry { Tally { entries: 1, ..all } } else { all }
            }
            _ => one,
        }
    }
}
