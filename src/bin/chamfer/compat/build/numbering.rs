//! The locations and bindings that glslang gives to what has none, and its shifts of bindings.

use crate::compat::Outcome;
use chamfer::reflect::{Block, Dim, Reflection, TextureClass, TypeKind, Variable};
use chamfer::{Compiler, Location, Shader, Slot, Stage, VulkanChoices};
use std::collections::BTreeSet;
use std::ops::Range;

/// The kinds of descriptor that have a shift each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Sampler,
    Texture,
    CombinedSampler,
    Image,
    UniformBlock,
    StorageBlock,
    AccelerationStructure,
}

/// A number that is added to each written binding of a class, and from which the others are counted.
pub struct Shift {
    pub class: Class,
    /// Without these, it holds for all stages and all sets.
    pub stage: Option<Stage>,
    pub set: Option<u32>,
    pub base: u32,
}

#[derive(Default)]
pub struct Numbering {
    pub maps_locations: bool,
    pub maps_bindings: bool,
    /// Whether two classes may have one binding, as in OpenGL.
    pub counts_classes_apart: bool,
    pub shifts: Vec<Shift>,
    /// The set of what names none, for one stage or for all.
    pub default_sets: Vec<(Option<Stage>, u32)>,
}

struct Descriptor<'a> {
    name: &'a str,
    class: Class,
    set: Option<u32>,
    binding: Option<u32>,
    /// The elements, each of which has a binding of its own in OpenGL.
    count: u32,
    is_active: bool,
    declared_at: Option<Location>,
}

impl Numbering {
    pub fn is_wanted(&self) -> bool {
        self.maps_locations || self.maps_bindings || !self.shifts.is_empty() || !self.default_sets.is_empty()
    }

    /// Gives the compiler the numbers for one stage.
    pub fn choose(&self, compiler: &mut Compiler, shader: &Shader) -> Outcome<()> {
        let reflection = compiler.reflect(shader).map_err(|error| error.to_string())?;
        let is_for_opengl = !compiler.config().target.is_for_vulkan();
        let (choices, stage) = (&mut compiler.config_mut().vulkan, shader.stage());
        let for_stage = self.default_sets.iter().rfind(|(only, _)| only.is_none_or(|only| only == stage));
        choices.set = for_stage.map_or(0, |(_, set)| *set);
        choices.locations.clear();
        choices.slots.clear();
        if self.maps_locations {
            place(reflection.attributes().chain(reflection.input_varyings()).collect(), choices);
            place(reflection.output_varyings().chain(reflection.outputs()).collect(), choices);
        }
        let mut descriptors = descriptors_of(shader, &reflection);
        descriptors.iter_mut().filter(|_| !is_for_opengl).for_each(|descriptor| descriptor.count = 1);
        self.bind(descriptors, stage, choices);
        Ok(())
    }

    /// Written bindings come first. Each other descriptor in use then takes the first free one from its class's base on.
    fn bind(&self, mut descriptors: Vec<Descriptor>, stage: Stage, choices: &mut VulkanChoices) {
        descriptors.retain(|it| it.binding.is_some() || self.maps_bindings && it.is_active);
        descriptors.sort_by_key(|descriptor| descriptor.binding.is_none());
        let mut taken = BTreeSet::new();
        for Descriptor { name, class, set, binding, count, .. } in descriptors {
            let (set, pool) = (set.unwrap_or(choices.set), self.counts_classes_apart.then_some(class));
            let base = self.base(class, stage, set);
            let run = |first: u32| (first..first.saturating_add(count)).map(|binding| (pool, set, binding));
            let first_free = || (base..=u32::MAX).find(|&first| !run(first).any(|it| taken.contains(&it)));
            let binding = binding.map(|written| written.saturating_add(base)).or_else(first_free).unwrap_or(base);
            taken.extend(run(binding));
            choices.slots.insert(name.to_owned(), Slot { set, binding });
        }
    }

    /// A shift for one set outranks one for all.
    fn base(&self, class: Class, stage: Stage, set: u32) -> u32 {
        let shifts = self.shifts.iter().filter(|it| it.class == class && it.stage.is_none_or(|only| only == stage));
        let shift = shifts.clone().rfind(|it| it.set == Some(set)).or(shifts.clone().rfind(|it| it.set.is_none()));
        shift.map_or(0, |shift| shift.base)
    }
}

/// Counts from 0 in the order of the declarations. glslang would also hand out a location that another variable has
/// written, which makes its module invalid; here that one is passed over.
fn place(mut variables: Vec<Variable>, choices: &mut VulkanChoices) {
    variables.retain(|variable| !variable.is_builtin());
    let (written, open): (Vec<_>, Vec<_>) = variables.into_iter().partition(|it| written_location(it).is_some());
    let range_of = |it: &Variable| written_location(it).map(|first| first..first.saturating_add(it.location_count()));
    let mut taken: Vec<Range<u32>> = written.iter().filter_map(range_of).collect();
    taken.sort_by_key(|range| range.start);
    let (mut taken, mut next) = (taken.into_iter().peekable(), 0u32);
    for variable in open {
        let name = variable.struct_name().filter(|_| variable.is_io_block()).unwrap_or(variable.name());
        while let Some(range) = taken.next_if(|range| range.start < next.saturating_add(variable.location_count())) {
            next = next.max(range.end);
        }
        choices.locations.insert(name.to_owned(), next);
        next = next.saturating_add(variable.location_count());
    }
}

fn written_location(variable: &Variable) -> Option<u32> {
    let first_member = || variable.fields().next().filter(|it| variable.is_io_block() && !it.has_implicit_location());
    variable.location().or_else(|| first_member()?.location())
}

/// In the order of their declarations.
fn descriptors_of<'a>(shader: &Shader, reflection: &'a Reflection) -> Vec<Descriptor<'a>> {
    let blocks = reflection
        .uniform_blocks()
        .chain(reflection.storage_blocks())
        .filter(Block::is_descriptor)
        .map(Descriptor::of_block);
    let mut descriptors: Vec<_> = reflection.uniforms().filter_map(Descriptor::of_uniform).chain(blocks).collect();
    descriptors.sort_by_cached_key(|descriptor| {
        let outwards = std::iter::successors(descriptor.declared_at.clone(), |at| shader.included_at(at.file));
        let mut offsets: Vec<usize> = outwards.map(|at| at.bytes.start).collect();
        offsets.reverse();
        offsets
    });
    descriptors
}

impl<'a> Descriptor<'a> {
    fn of_block(block: Block<'a>) -> Descriptor<'a> {
        Descriptor {
            name: block.name(),
            class: if block.is_storage() { Class::StorageBlock } else { Class::UniformBlock },
            set: block.set(),
            binding: block.binding(),
            count: block.array_size().unwrap_or(1).max(1),
            is_active: block.is_active(),
            declared_at: block.declared_at(),
        }
    }

    fn of_uniform(uniform: Variable<'a>) -> Option<Descriptor<'a>> {
        let class = match uniform.basic_type()?.kind() {
            TypeKind::Sampler => Class::Sampler,
            TypeKind::AccelerationStructure => Class::AccelerationStructure,
            TypeKind::Texture(texture) => match (texture.class, texture.dim) {
                (TextureClass::Separate, _) | (_, Dim::Subpass | Dim::SubpassMultisample) => Class::Texture,
                (TextureClass::Sampler, _) => Class::CombinedSampler,
                _ => Class::Image,
            },
            _ => return None,
        };
        Some(Descriptor {
            name: uniform.name(),
            class,
            set: uniform.set(),
            binding: uniform.binding(),
            count: uniform.array_sizes().fold(1, u32::saturating_mul).max(1),
            is_active: uniform.is_active(),
            declared_at: uniform.declared_at(),
        })
    }
}
