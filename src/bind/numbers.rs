//! The numbers of resources in WGSL, HLSL and Metal: first what the caller chose, then what the source wrote, then the rest.

use super::{interface_name, refusal};
use crate::config::{Config, Slot};
use crate::diagnostic::{Code, Refusal};
use crate::ir::{Module, Storage, VariableId};
use crate::lang::{Memory, Stage, Stages, TextureClass, Type};
use crate::lower::Lowered;
use crate::lower::shape::foreign::{Access, Record, Resource, Use, is_lone_sampler};
use crate::target::{Capabilities, Foreign, ResourceKind};
use crate::vulkan::UNIFORM_BLOCK_NAME;
use hashbrown::{HashMap, HashSet};

const UNASSIGNED: Slot = Slot { set: u32::MAX, binding: u32::MAX };

/// The name by which the caller knows a resource.
pub fn resource_name(stage: &Lowered, variable: VariableId) -> &str {
    match stage.record.foreign.element_of.contains_key(&variable) {
        true => stage.module.name(stage.module[variable].name),
        false => interface_name(&stage.module, variable),
    }
}

/// Lists each stage's resources, by number. Says whether one got a number that neither caller nor source had a say in.
pub fn assign(stages: &mut [Lowered], config: &Config, target: &Foreign) -> Result<bool, Refusal> {
    if target.numbering.has_groups {
        share_read_only(stages);
    }
    stages.iter_mut().for_each(|stage| list_resources(&stage.module, &mut stage.record.foreign));
    let mut has_guessed = false;
    for sharing in stages.chunks_mut(if target.numbering.has_groups { usize::MAX } else { 1 }) {
        let (known, taken) = ((sharing.len() > 1).then(HashMap::new), render_targets(&sharing[0], config, target));
        let slots = Numberer { config, target, known, taken, has_guessed: &mut has_guessed }.number(sharing)?;
        let resources = sharing.iter_mut().flat_map(|stage| &mut stage.record.foreign.resources);
        resources.zip(slots).for_each(|(resource, slot)| resource.slot = slot);
    }
    stages.iter_mut().for_each(|stage| stage.record.foreign.resources.sort_by_key(|resource| resource.slot));
    Ok(has_guessed && target.numbering.has_groups)
}

/// A buffer that a vertex shader reads is read-only there. It can have the same slot in the next stage only if it is
/// read-only there too.
fn share_read_only(stages: &mut [Lowered]) {
    fn buffers(stage: &Lowered) -> impl Iterator<Item = (VariableId, Identity<'_>)> {
        let all = stage.module.globals.iter().copied().filter(|&id| stage.module[id].storage() == Storage::Buffer);
        all.filter_map(|id| Some((id, identity(stage, id)?)))
    }
    let [first, second] = stages else { return };
    let read: HashSet<_> = buffers(first).map(|(_, identity)| identity).collect();
    let is_written = |id| second.record.foreign.uses.is_written(&second.module, id);
    let shared = buffers(second).filter(|(id, identity)| read.contains(identity) && !is_written(*id));
    for id in Vec::from_iter(shared.map(|(id, _)| id)) {
        second.module[id].qualifiers.memory |= Memory::READ_ONLY;
    }
}

/// Direct3D 11 numbers a pixel shader's outputs in one run with what it writes besides.
fn render_targets(stage: &Lowered, config: &Config, target: &Foreign) -> HashSet<(ResourceKind, Slot)> {
    let applies = stage.module.stage == Stage::Fragment && config.target.backend().can.contains(Capabilities::DIRECT3D);
    let last = stage.record.foreign.outputs.last().filter(|_| applies);
    let count = last.map_or(0, |port| port.location + u32::from(port.index.unwrap_or(0)) + 1);
    let family = (target.numbering.family)(ResourceKind::Image, false).kind;
    let mut taken = HashSet::with_capacity(count as usize + stage.record.foreign.resources.len());
    taken.extend((0..count).map(|binding| (family, Slot { set: 0, binding })));
    taken
}

/// The loose uniforms come first, and a sampler follows its texture.
fn list_resources(module: &Module, record: &mut Record) {
    record.resources.clear();
    for &variable in &module.globals {
        let uses = record.uses.of(variable);
        let (kind, access) = match (module[variable].storage(), module[variable].ty.as_texture().map(|it| it.class)) {
            (Storage::Buffer, _) if is_read_only(module, variable) => (ResourceKind::StorageBuffer, Access::Read),
            (Storage::Buffer, _) => (ResourceKind::StorageBuffer, Access::ReadWrite),
            (Storage::Uniform, Some(TextureClass::Image)) => (ResourceKind::Image, image_access(uses)),
            (Storage::Uniform, Some(_)) => (ResourceKind::Texture, Access::Read),
            (Storage::Uniform, None) if is_lone_sampler(module[variable].ty) => (ResourceKind::Sampler, Access::Read),
            (Storage::Uniform, None) => (ResourceKind::UniformBuffer, Access::Read),
            _ => continue,
        };
        let resource = Resource { variable, kind, access, slot: UNASSIGNED };
        let is_loose = kind == ResourceKind::UniformBuffer && interface_name(module, variable) == UNIFORM_BLOCK_NAME;
        record.resources.insert(if is_loose { 0 } else { record.resources.len() }, resource);
        record
            .resources
            .extend(uses.contains(Use::SAMPLED).then_some(Resource { kind: ResourceKind::Sampler, ..resource }));
    }
}

fn is_read_only(module: &Module, block: VariableId) -> bool {
    let members = &module[module.types.fields_of(module[block].ty)];
    module[block].qualifiers.memory.contains(Memory::READ_ONLY)
        || members.iter().all(|member| member.qualifiers.memory.contains(Memory::READ_ONLY))
}

/// It follows what the shader does, since few formats can be both read and written.
fn image_access(uses: Use) -> Access {
    match (uses.contains(Use::LOADED), uses.contains(Use::STORED)) {
        (true, true) => Access::ReadWrite,
        (false, true) => Access::Write,
        (_, false) => Access::Read,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Chosen,
    Written,
    Free,
}

/// What tells that the resources of two stages are one.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Name(&'a str),
    /// Vulkan GLSL goes by numbers. The elements of an array count on from its binding, which is `first`.
    Numbers {
        set: u32,
        first: u32,
        binding: u32,
        handle: Option<Type>,
    },
}

fn identity(stage: &Lowered, id: VariableId) -> Option<Identity<'_>> {
    let (module, whole) = (&stage.module, stage.record.foreign.element_of.get(&id).copied().unwrap_or(id));
    let layout = &module[id].qualifiers.layout;
    match module[whole].qualifiers.layout.binding.zip(layout.binding).filter(|_| module.is_for_vulkan()) {
        Some((first, binding)) => {
            let handle = Some(module[id].ty).filter(|&ty| module.types.is_opaque(ty));
            Some(Identity::Numbers { set: layout.set.unwrap_or(0), first, binding, handle })
        }
        None => Some(resource_name(stage, id)).filter(|name| !name.is_empty()).map(Identity::Name),
    }
}

type Key<'a> = (ResourceKind, Access, Identity<'a>);

/// For the stages that share their numbers.
struct Numberer<'a> {
    config: &'a Config,
    target: &'a Foreign,
    /// Each slot with the stages that have it. Two views of one descriptor in one stage need a slot each, so a stage
    /// alone has no use for this.
    known: Option<HashMap<Key<'a>, Vec<(Slot, Stages)>>>,
    taken: HashSet<(ResourceKind, Slot)>,
    has_guessed: &'a mut bool,
}

impl<'a> Numberer<'a> {
    fn number(&mut self, stages: &'a [Lowered]) -> Result<Vec<Slot>, Refusal> {
        let resources =
            stages.iter().flat_map(|stage| stage.record.foreign.resources.iter().map(move |it| (stage, it)));
        let mut slots = vec![UNASSIGNED; resources.clone().count()];
        for round in [Round::Chosen, Round::Written, Round::Free] {
            for (position, (stage, resource)) in resources.clone().enumerate() {
                if slots[position] == UNASSIGNED {
                    let is_lone = is_lone_sampler(stage.module[resource.variable].ty);
                    let texture = (resource.kind == ResourceKind::Sampler && !is_lone).then(|| slots[position - 1]);
                    slots[position] = self.slot(round, stage, resource, texture)?.unwrap_or(UNASSIGNED);
                }
            }
        }
        Ok(slots)
    }

    /// A sampler takes the first free number from that of its `texture` on.
    fn slot(
        &mut self,
        round: Round,
        stage: &'a Lowered,
        resource: &Resource,
        texture: Option<Slot>,
    ) -> Result<Option<Slot>, Refusal> {
        let (choices, layout) = (&self.config.vulkan, &stage.module[resource.variable].qualifiers.layout);
        let has_no_say = match round {
            Round::Chosen => choices.slots.is_empty() || texture.is_some(),
            Round::Written => layout.binding.is_none() || texture.is_some(),
            Round::Free => false,
        };
        if has_no_say {
            return Ok(None);
        }
        let name = resource_name(stage, resource.variable);
        let family = (self.target.numbering.family)(resource.kind, resource.access == Access::Read);
        let group = |set| if self.target.numbering.has_groups { set } else { 0 };
        let chosen = if round == Round::Chosen { choices.slots.get(name) } else { None };
        let chosen = chosen.map(|it| Slot { set: group(it.set), ..*it });
        let identity = self.known.as_ref().and_then(|_| identity(stage, resource.variable));
        let key = identity.map(|identity| (resource.kind, resource.access, identity));
        let mut known = key.as_ref().and_then(|key| self.known.as_mut()?.get_mut(key)).into_iter().flatten();
        let own = stage.module.stage;
        if let Some((slot, users)) = known.find(|(slot, users)| !users.has(own) && chosen.is_none_or(|it| it == *slot))
        {
            *users |= own.into();
            return Ok(Some(*slot));
        }
        let set = group(texture.map(|it| it.set).or(layout.set).unwrap_or(choices.set));
        let mut take = |slot: &Slot| slot.binding < family.count && self.taken.insert((family.kind, *slot));
        let refuse = |code, message| Err(refusal(&stage.module, resource.variable, code, message));
        let slot = match round {
            Round::Chosen => match chosen {
                Some(slot) if !take(&slot) => {
                    return refuse(
                        Code::ChoiceClash,
                        format!("`{name}` is given the number {}, which is taken or too high", slot.binding),
                    );
                }
                chosen => chosen,
            },
            Round::Written => layout.binding.map(|binding| Slot { set, binding }).filter(take),
            Round::Free => {
                let first = texture.map_or(0, |it| it.binding.min(family.count));
                let Some(slot) = (first..family.count).chain(0..first).map(|binding| Slot { set, binding }).find(take)
                else {
                    return refuse(
                        Code::TargetLacksFeature,
                        format!("{} has only {} {}", self.target.name, family.count, family.name),
                    );
                };
                *self.has_guessed |= choices.set == 0 && texture.is_none();
                Some(slot)
            }
        };
        if let (Some(known), Some(key), Some(slot)) = (&mut self.known, key, slot) {
            known.entry(key).or_default().push((slot, own.into()));
        }
        Ok(slot)
    }
}
