//! Variables as the API lists them: an entry for each value, or array of values, of a basic type.
//! The rules are those of OpenGL ES 3.2 §7.3.1.1 ("Naming Active Resources").

use super::{Block, Tally, Variable};
use crate::ir::Storage;
use crate::lang::Type;
use std::fmt::Write;

/// One line of what `getActiveAttrib`, `getActiveUniform` and their kin return.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// Its path, such as `lights[1].color`. That of an array ends in `[0]`.
    pub name: String,
    /// That path in translated code.
    pub mapped_name: String,
    /// The type of one element.
    pub ty: Type,
    /// The number of elements: 1 for no array, and 0 for one that the bound buffer sizes.
    pub size: u32,
    /// Written in some stage, or for an attribute or a fragment output the first that is free.
    pub location: Option<u32>,
    /// Written in some stage.
    pub binding: Option<u32>,
    /// In bytes, from the start of its block or of its atomic counter buffer.
    pub offset: Option<u32>,
    /// In a storage block, the outermost dimension of the member that holds it, as `size` counts.
    pub top_level_array_size: Option<u32>,
    /// In a storage block, the bytes between the elements of that dimension, or 0.
    pub top_level_array_stride: Option<u32>,
    /// The innermost variable or field, with its qualifiers and strides.
    pub variable: Variable<'a>,
}

pub const COUNTER_BYTES: u32 = 4;

impl<'a> Variable<'a> {
    /// Adds its entries to `list`. The caller has asked a [`Budget`](super::Budget).
    pub(crate) fn flatten(self, location: Option<u32>, binding: Option<u32>, list: &mut Vec<Entry<'a>>) {
        let mut path = Path::of(self);
        let mut before = Tally::default();
        for_each_leaf(self, &mut path, &mut |path, leaf| {
            let mut entry = Entry::new(path, leaf);
            let is_uniform = self.qualifiers.storage == Storage::Uniform;
            let locations = if is_uniform { before.elements } else { before.vectors };
            entry.location = location.map(|first| first.saturating_add(locations));
            entry.binding = binding.map(|first| first.saturating_add(before.elements));
            entry.offset =
                entry.offset.map(|first| first.saturating_add(before.counters.saturating_mul(COUNTER_BYTES)));
            list.push(entry);
            before = before.plus(leaf.tally());
        });
    }

    /// Its entries, without their locations and bindings. `path` is as for a block.
    #[cfg(feature = "shape")]
    pub(crate) fn for_each_entry(self, path: &mut Path, each: &mut dyn FnMut(Entry<'a>)) {
        path.start_at(self);
        for_each_leaf(self, path, &mut |path, leaf| each(Entry::new(path, leaf)));
    }
}

impl<'a> Block<'a> {
    /// The entries of its members. The caller has asked a [`Budget`](super::Budget).
    pub(crate) fn flatten(self) -> Vec<Entry<'a>> {
        let mut list = Vec::new();
        self.for_each_entry(&mut Path::of(self.0), &mut |entry| list.push(entry));
        list
    }

    /// The same. `path` is only storage, and says whether the entries have mapped names.
    pub(crate) fn for_each_entry(self, path: &mut Path, each: &mut dyn FnMut(Entry<'a>)) {
        for member in self.fields() {
            if self.instance_name().is_some() {
                path.start_at(self.0);
                path.push_field(member);
            } else {
                path.start_at(member);
            }
            let listed = self.listed_part(member);
            let (size, stride) = if listed.ty == member.ty {
                (1, 0)
            } else {
                path.push_index(0);
                (member.array_sizes().next().unwrap_or(1), member.array_stride().unwrap_or(0))
            };
            for_each_leaf(listed, path, &mut |path, leaf| {
                each(Entry {
                    top_level_array_size: self.is_storage().then_some(size),
                    top_level_array_stride: self.is_storage().then_some(stride),
                    ..Entry::new(path, leaf)
                });
            });
        }
    }

    /// Of a storage block's array of structures or arrays, only the first element is listed.
    pub(super) fn listed_part(self, member: Variable<'a>) -> Variable<'a> {
        if self.is_storage() && !is_leaf(member) { member.element(0) } else { member }
    }
}

impl<'a> Entry<'a> {
    fn new(path: &Path, variable: Variable<'a>) -> Entry<'a> {
        let length = variable.array_sizes().next();
        let named = |path: &String| if length.is_some() { [path, "[0]"].concat() } else { path.clone() };
        Entry {
            name: named(&path.source),
            mapped_name: path.mapped.as_ref().map(named).unwrap_or_default(),
            ty: variable.element(0).ty,
            size: length.unwrap_or(1),
            location: None,
            binding: None,
            offset: variable.offset(),
            top_level_array_size: None,
            top_level_array_stride: None,
            variable,
        }
    }
}

fn is_leaf(variable: Variable) -> bool {
    let element = variable.types().as_array(variable.ty).map_or(variable.ty, |array| array.element);
    !element.is_array() && element.as_struct().is_none()
}

/// The way to a part of a variable, in the source and, but for the default one, in translated code.
#[derive(Clone, Default)]
pub(crate) struct Path {
    pub source: String,
    mapped: Option<String>,
}

impl Path {
    pub fn of(variable: Variable) -> Path {
        let mut path = Path { source: String::new(), mapped: Some(String::new()) };
        path.start_at(variable);
        path
    }

    pub fn to(mut self, field: Variable) -> Path {
        self.push_field(field);
        self
    }

    fn start_at(&mut self, variable: Variable) {
        self.truncate((0, 0));
        self.source.push_str(variable.link_name());
        if let Some(mapped) = &mut self.mapped {
            variable.mapped_link_name().write_to(mapped).expect("a string takes all that is written");
        }
    }

    fn push_field(&mut self, field: Variable) {
        self.source.extend([".", field.name()]);
        if let Some(mapped) = &mut self.mapped {
            write!(mapped, ".{}", field.mapped_name()).expect("a string takes all that is written");
        }
    }

    fn push_index(&mut self, index: u32) {
        for text in std::iter::once(&mut self.source).chain(&mut self.mapped) {
            text.extend(["[", itoa::Buffer::new().format(index), "]"]);
        }
    }

    fn truncate(&mut self, (source, mapped): (usize, usize)) {
        self.source.truncate(source);
        self.mapped.iter_mut().for_each(|text| text.truncate(mapped));
    }
}

/// `path` names `variable`, and is left as it was.
pub(super) fn for_each_leaf<'a>(variable: Variable<'a>, path: &mut Path, each: &mut dyn FnMut(&Path, Variable<'a>)) {
    let start = (path.source.len(), path.mapped.as_ref().map_or(0, String::len));
    if is_leaf(variable) {
        each(path, variable);
    } else if let Some(length) = variable.array_sizes().next() {
        for position in 0..length.max(1) {
            path.push_index(position);
            for_each_leaf(variable.element(position), path, each);
            path.truncate(start);
        }
    } else {
        for field in variable.fields() {
            path.push_field(field);
            for_each_leaf(field, path, each);
            path.truncate(start);
        }
    }
}
