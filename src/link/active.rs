//! The lists that the API gives for a linked program.

use super::locations::{attribute_locations, output_locations};
use super::program::Program;
use super::{blocks_of, uniforms_of};
use crate::ir::{Contents, Storage};
use crate::lang::{Limits, Packing, Stage};
use crate::reflect::{Block, Budget, Entry, Outlined, Reflection, Variable};
use hashbrown::{HashMap, HashSet};

/// One uniform or storage block of a linked program. Each element of an array of blocks is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ActiveBlock<'a> {
    /// Its block name, with the index for an element of an array.
    pub name: String,
    /// That name in translated code.
    pub mapped_name: String,
    /// Its own binding, if the source gives one.
    pub binding: Option<u32>,
    /// All its members, flattened.
    pub members: Vec<Entry<'a>>,
    /// Its declaration in the first stage that has it, with its size and layout.
    pub block: Block<'a>,
}

impl Program<'_> {
    /// What `getActiveAttrib` gives, with the locations that a link without `bindAttribLocation` assigns.
    pub fn attributes(&self) -> Vec<Entry<'_>> {
        let Some(stage) = self.linked().iter().find(|it| it.stage() == Stage::Vertex) else { return Vec::new() };
        active_entries(attribute_locations(stage, &self.config), &mut stage.attributes())
    }

    /// The active outputs of its fragment shader, with their locations.
    pub fn outputs(&self) -> Vec<Entry<'_>> {
        let Some(stage) = self.linked().iter().find(|it| it.stage() == Stage::Fragment) else { return Vec::new() };
        active_entries(output_locations(stage, &self.config), &mut stage.outputs())
    }

    /// What `getActiveUniform` gives for the uniforms outside blocks.
    pub fn uniforms(&self) -> Vec<Entry<'_>> {
        let mut written = HashMap::<&str, (Option<u32>, Option<u32>)>::new();
        for uniform in uniforms_of(self.linked()).filter(|it| it.location().or(it.binding()).is_some()) {
            let (location, binding) = written.entry(uniform.name()).or_default();
            (*location, *binding) = (location.or(uniform.location()), binding.or(uniform.binding()));
        }
        let mut list = Vec::new();
        for uniform in active_uniforms(self.linked()) {
            let (location, binding) = written.get(uniform.name()).copied().unwrap_or_default();
            uniform.flatten(location, binding, &mut list);
        }
        list
    }

    /// What the queries of uniform blocks give. A block is listed even if no stage uses it, unless it is `packed`.
    pub fn uniform_blocks(&self) -> Vec<ActiveBlock<'_>> {
        self.active_blocks(Storage::Uniform)
    }

    /// The same for `buffer` blocks.
    pub fn storage_blocks(&self) -> Vec<ActiveBlock<'_>> {
        self.active_blocks(Storage::Buffer)
    }

    fn active_blocks(&self, storage: Storage) -> Vec<ActiveBlock<'_>> {
        let mut list = Vec::new();
        for block in listed_blocks(self.linked()).filter(|block| block.0.qualifiers.storage == storage) {
            for position in 0..block.count() {
                list.push(ActiveBlock::element(block, position));
            }
        }
        list
    }

    fn linked(&self) -> &[Reflection<'_>] {
        if self.is_valid() { &self.stages } else { &[] }
    }
}

impl<'a> ActiveBlock<'a> {
    fn element(block: Block<'a>, position: u32) -> ActiveBlock<'a> {
        let subscript = subscript(block, position);
        ActiveBlock {
            name: block.name().to_owned() + &subscript,
            mapped_name: block.mapped_name().to_string() + &subscript,
            binding: block.binding().map(|first| first.saturating_add(position)),
            members: block.flatten(),
            block,
        }
    }
}

/// `[1][2]`, for the element of an array of blocks that is at `position` in row-major order.
fn subscript(block: Block, position: u32) -> String {
    let mut inner = block.count();
    let index = |size: u32| {
        inner /= size.max(1);
        format!("[{}]", position / inner.max(1) % size.max(1))
    };
    block.0.array_sizes().map(index).collect()
}

/// The located variables and then the built-ins among `all`, as far as they are active.
fn active_entries<'a>(
    located: Vec<(Variable<'a>, Option<u32>)>,
    all: &mut dyn Iterator<Item = Variable<'a>>,
) -> Vec<Entry<'a>> {
    let builtins = all.filter(Variable::is_builtin).map(|builtin| (builtin, None));
    let mut list = Vec::new();
    for (variable, location) in located.into_iter().chain(builtins).filter(|(variable, _)| variable.is_active()) {
        variable.flatten(location, None, &mut list);
    }
    list
}

/// Each once, from the first stage in which it is active.
fn active_uniforms<'a>(stages: &'a [Reflection]) -> impl Iterator<Item = Variable<'a>> {
    let mut seen = HashSet::new();
    let active = uniforms_of(stages).filter(|uniform| uniform.is_active() && !uniform.holds(Contents::PIXEL_LOCAL));
    Outlined(active.filter(move |uniform| seen.insert(uniform.name())))
}

/// Each once, from the first stage that lists it.
fn listed_blocks<'a>(stages: &'a [Reflection]) -> impl Iterator<Item = Block<'a>> {
    let mut seen = HashSet::new();
    Outlined(blocks_of(stages).filter(move |block| is_listed(block) && seen.insert((block.is_storage(), block.name()))))
}

/// Only a `packed` block may go when it is not active.
pub fn is_listed(block: &Block) -> bool {
    block.is_active() || block.packing() != Packing::Packed
}

/// Whether the flattened uniforms and blocks are within the limits.
pub fn is_listable(stages: &[Reflection], limits: &Limits) -> bool {
    let mut budget = Budget::new(limits);
    active_uniforms(stages).all(|uniform| budget.take_entries(uniform))
        && listed_blocks(stages).all(|block| budget.take_block(block))
}
