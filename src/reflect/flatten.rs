//! Variables as the API lists them: an entry for each value, or array of values, of a basic type.
//! The rules are those of OpenGL ES 3.2 §7.3.1.1 ("Naming Active Resources").

use super::{Block, Tally, Variable};
use crate::ir::Storage;
use crate::lang::{Limits, Type};
use std::fmt::Write;

/// One line of what `getActiveAttrib`, `getActiveUniform` and their kin return.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// Its path, such as `lights[1].color`. That of an array ends in `[0]`.
    pub name: String,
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
    /// Adds its entries to `list`. The caller has asked a [`Budget`].
    pub(crate) fn flatten(self, location: Option<u32>, binding: Option<u32>, list: &mut Vec<Entry<'a>>) {
        let mut path = self.link_name().to_owned();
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
}

impl<'a> Block<'a> {
    /// The entries of its members. The caller has asked a [`Budget`].
    pub(crate) fn flatten(self) -> Vec<Entry<'a>> {
        let mut list = Vec::new();
        for member in self.fields() {
            let mut path = self.instance_name().map_or(String::new(), |_| format!("{}.", self.name())) + member.name();
            let listed = self.listed_part(member);
            let (size, stride) = if listed.ty == member.ty {
                (1, 0)
            } else {
                path += "[0]";
                (member.array_sizes().next().unwrap_or(1), member.array_stride().unwrap_or(0))
            };
            for_each_leaf(listed, &mut path, &mut |path, leaf| {
                list.push(Entry {
                    top_level_array_size: self.is_storage().then_some(size),
                    top_level_array_stride: self.is_storage().then_some(stride),
                    ..Entry::new(path, leaf)
                });
            });
        }
        list
    }

    /// Of a storage block's array of structures or arrays, only the first element is listed.
    fn listed_part(self, member: Variable<'a>) -> Variable<'a> {
        if self.is_storage() && !is_leaf(member) { member.element(0) } else { member }
    }
}

impl<'a> Entry<'a> {
    fn new(path: &str, variable: Variable<'a>) -> Entry<'a> {
        let length = variable.array_sizes().next();
        Entry {
            name: [path, if length.is_some() { "[0]" } else { "" }].concat(),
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

/// `path` names `variable`, and is left as it was.
pub(super) fn for_each_leaf<'a>(variable: Variable<'a>, path: &mut String, each: &mut impl FnMut(&str, Variable<'a>)) {
    let start = path.len();
    if is_leaf(variable) {
        each(path, variable);
    } else if let Some(length) = variable.array_sizes().next() {
        for position in 0..length.max(1) {
            _ = write!(path, "[{position}]");
            for_each_leaf(variable.element(position), path, each);
            path.truncate(start);
        }
    } else {
        for field in variable.fields() {
            path.extend([".", field.name()]);
            for_each_leaf(field, path, each);
            path.truncate(start);
        }
    }
}

/// What is left of the entries, and of the bytes of their names, that one list may have.
pub struct Budget {
    entries: u64,
    bytes: u64,
}

impl Budget {
    pub fn new(limits: &Limits) -> Budget {
        Budget { entries: limits.reflected_variables.into(), bytes: limits.output_bytes.into() }
    }

    /// Whether there is room for the variable's entries.
    pub fn take_entries(&mut self, variable: Variable) -> bool {
        self.take(variable, variable.tally(), variable.tally().entries.into())
    }

    /// Whether there is room for the entries of each block of the array.
    pub fn take_block(&mut self, block: Block) -> bool {
        let entries = block.fields().map(|member| u64::from(block.listed_part(member).tally().entries));
        self.take(block.0, block.0.tally(), entries.sum::<u64>().saturating_mul(block.count().into()))
    }

    /// Whether there is room for the variable and its fields at any depth.
    pub fn take_tree(&mut self, variable: Variable) -> bool {
        self.take(variable, variable.tally(), variable.tally().nodes.into())
    }

    fn take(&mut self, variable: Variable, tally: Tally, entries: u64) -> bool {
        let bytes = entries.saturating_mul(u64::from(tally.longest_path) + variable.link_name().len() as u64);
        let has_room = entries <= self.entries && bytes <= self.bytes;
        if has_room {
            self.entries -= entries;
            self.bytes -= bytes;
        }
        has_room
    }
}
