//! Vulkan tells the resources of a program apart by their numbers, and OpenGL by their names.

use super::varyings::located_blocks;
use crate::arena::Id;
use crate::config::Config;
use crate::ir::{Field, Layout, Length, Module, Qualifiers, Storage, VariableId};
use crate::lang::{Name, Stage, StructId, Type};
use crate::lower::context::Lowering;
use hashbrown::{HashMap, HashSet};

/// The new name of something whose own an earlier stage gives to another resource.
#[derive(Clone)]
pub struct Rename {
    stage: Stage,
    bearer: Bearer,
    spelling: String,
}

/// What bears a name by which OpenGL matches stages.
#[derive(Clone, Copy)]
enum Bearer {
    Uniform(VariableId),
    Block(StructId),
    Member(Id<Field>),
}

/// A resource that has had a name in the source, and what it is called for OpenGL.
struct Holder<'a> {
    module: &'a Module,
    resource: VariableId,
    spelling: String,
}

/// The first resource of a name keeps it. Each other one gets the suffix of the first stage that declares it.
pub fn find_namesakes<'a>(modules: impl Iterator<Item = &'a Module> + Clone, config: &Config) -> Vec<Rename> {
    let mut renames = Vec::new();
    if !modules.clone().all(Module::is_for_vulkan) {
        return renames;
    }
    let mut taken: HashSet<String> = modules.clone().flat_map(declared_names).map(str::to_owned).collect();
    for (producer, consumer) in modules.clone().zip(modules.clone().skip(1)) {
        renames.extend(match_block_names(producer, consumer, &mut taken));
    }
    let mut holders: HashMap<(bool, &str), Vec<Holder>> = HashMap::new();
    for module in modules {
        for &resource in &module.globals {
            // A block may have many names, and is compared only once with each rival.
            let mut verdicts = HashMap::new();
            for (bearer, name) in linked_names(module, resource, config) {
                let (name, stage) = (module.name(name), module.stage);
                let earlier = holders.entry((matches!(bearer, Bearer::Block(_)), name)).or_default();
                let same = earlier.iter().find(|other| {
                    let verdict = verdicts.entry((other.module.stage, other.resource));
                    *verdict.or_insert_with(|| is_same_resource(other.module, other.resource, module, resource))
                });
                let spelling = match same {
                    Some(same) => same.spelling.clone(),
                    None if earlier.is_empty() => name.to_owned(),
                    None => new_name(name, stage, &mut taken),
                };
                if spelling != name {
                    renames.push(Rename { stage, bearer, spelling: spelling.clone() });
                }
                earlier.push(Holder { module, resource, spelling });
            }
        }
    }
    renames
}

/// A block of varyings whose two ends have different names gets a new one for both.
fn match_block_names(producer: &Module, consumer: &Module, taken: &mut HashSet<String>) -> Vec<Rename> {
    let outputs: HashMap<_, _> = located_blocks(producer, Storage::Output).collect();
    let mut renames = Vec::new();
    for (start, input) in located_blocks(consumer, Storage::Input) {
        let Some(&output) = outputs.get(&start) else { continue };
        let name = producer.name(producer.types[output].name);
        if name != consumer.name(consumer.types[input].name) {
            let spelling = new_name(name, producer.stage, taken);
            renames.push(Rename { stage: producer.stage, bearer: Bearer::Block(output), spelling: spelling.clone() });
            renames.push(Rename { stage: consumer.stage, bearer: Bearer::Block(input), spelling });
        }
    }
    renames
}

pub fn rename_namesakes(cx: &mut Lowering) {
    let module = &mut *cx.module;
    let stage = module.stage;
    for rename in cx.neighbours.renames.iter().filter(|rename| rename.stage == stage) {
        let name = module.names.add(&rename.spelling);
        match rename.bearer {
            Bearer::Uniform(id) => module[id].name = name,
            Bearer::Block(id) => module.types.rename(id, name),
            Bearer::Member(id) => module[id].name = name,
        }
    }
}

pub(super) fn declared_names(module: &Module) -> impl Iterator<Item = &str> {
    let variables = module.variables.all().iter().map(|variable| variable.name);
    let functions = module.functions.all().iter().map(|function| function.name);
    let fields = module.types.fields.all().iter().map(|field| field.name);
    let structures = module.types.structs().map(|(_, structure)| structure.name);
    variables.chain(functions).chain(fields).chain(structures).map(|name| module.name(name))
}

pub(super) fn new_name(name: &str, stage: Stage, taken: &mut HashSet<String>) -> String {
    // Two underscores in a row are reserved.
    let stem = format!("{}_{}", name.trim_end_matches('_'), stage.suffix());
    let (mut spelling, mut number) = (stem.clone(), 1);
    while !taken.insert(spelling.clone()) {
        number += 1;
        spelling = format!("{stem}{number}");
    }
    spelling
}

/// The names by which OpenGL will know a global. It has none unless it is a resource.
fn linked_names(module: &Module, id: VariableId, config: &Config) -> Vec<(Bearer, Name)> {
    let variable = &module[id];
    if !matches!(variable.storage(), Storage::Uniform | Storage::Buffer) || variable.builtin.is_some() {
        return Vec::new();
    }
    let element = module.types.innermost(variable.ty);
    let block = element.as_struct().filter(|_| module.types.is_block(element));
    let block = block.filter(|_| !super::for_opengl::is_loosened(module, id, config));
    let mut names: Vec<_> = block.iter().map(|&block| (Bearer::Block(block), module.types[block].name)).collect();
    if variable.name == Name::EMPTY {
        let members = module.types.fields_of(element).ids();
        names.extend(members.map(|member| (Bearer::Member(member), module[member].name)));
    } else if block.is_none() {
        names.push((Bearer::Uniform(id), variable.name));
    }
    names
}

/// Whether they have the same numbers, and are declared so much alike that OpenGL links them.
fn is_same_resource(first: &Module, one: VariableId, second: &Module, other: VariableId) -> bool {
    let (one, other) = (&first[one], &second[other]);
    are_alike(one.qualifiers, other.qualifiers)
        && (one.name == Name::EMPTY) == (other.name == Name::EMPTY)
        && is_same_type(first, one.ty, second, other.ty, Likeness::Whole)
}

fn are_alike(one: Qualifiers, other: Qualifiers) -> bool {
    let with_set = |it: Qualifiers| Qualifiers { layout: Layout { set: it.layout.set.or(Some(0)), ..it.layout }, ..it };
    with_set(one) == with_set(other)
}

/// What two structures must share to be one type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    Whole,
    /// The names and types of their members, as for varyings (OpenGL 4.6 §7.4.1).
    Members,
}

pub(super) fn is_same_type(first: &Module, one: Type, second: &Module, other: Type, likeness: Likeness) -> bool {
    let is_loose = likeness == Likeness::Members;
    let (mut pending, mut seen) = (vec![(one, other)], HashSet::new());
    while let Some((one, other)) = pending.pop() {
        if !first.types.lengths(one).map(Length::usual).eq(second.types.lengths(other).map(Length::usual)) {
            return false;
        }
        let (one, other) = (first.types.innermost(one), second.types.innermost(other));
        match (first.types.as_struct(one), second.types.as_struct(other)) {
            (Some(_), Some(_)) if !seen.insert((one, other)) => {}
            (Some(one), Some(other)) => {
                let fields = first[one.fields].iter().zip(&second[other.fields]);
                let agree = |(one, other): (&Field, &Field)| {
                    first.name(one.name) == second.name(other.name)
                        && (is_loose || are_alike(one.qualifiers, other.qualifiers))
                };
                let names_agree = is_loose || first.name(one.name) == second.name(other.name);
                if !names_agree || one.fields.len() != other.fields.len() || !fields.clone().all(agree) {
                    return false;
                }
                pending.extend(fields.map(|(one, other)| (one.ty, other.ty)));
            }
            _ if one != other => return false,
            _ => {}
        }
    }
    true
}
