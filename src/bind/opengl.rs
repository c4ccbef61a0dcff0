//! The numbers of uniforms and buffers in SPIR-V for OpenGL: a location for each loose uniform, and a binding for each
//! element of the rest. Each kind is counted apart.

use super::{interface_name, refusal};
use crate::config::Config;
use crate::diagnostic::{Code, Refusal};
use crate::ir::{Contents, Layout, Module, Storage, Usage, VariableId};
use crate::lower::Lowered;
use hashbrown::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Pool {
    Locations,
    Textures,
    Images,
    UniformBlocks,
    StorageBlocks,
}

const POOLS: [Pool; 5] = [Pool::Locations, Pool::Textures, Pool::Images, Pool::UniformBlocks, Pool::StorageBlocks];

/// Says whether it chose a number.
pub fn assign(stages: &mut [Lowered], config: &Config) -> Result<bool, Refusal> {
    let mut has_chosen = false;
    for pool in POOLS {
        let mut claims = Vec::new();
        for (stage, Lowered { module, .. }) in stages.iter_mut().enumerate() {
            for position in 0..module.globals.len() {
                let id = module.globals[position];
                if let Some(count) = pool.count(module, id, config) {
                    take_choice(pool, module, id, config)?;
                    claims.push((stage, id, count));
                }
            }
        }
        has_chosen |= fill(pool, &claims, stages, config);
    }
    Ok(has_chosen)
}

impl Pool {
    /// How many of its numbers the variable takes, if any.
    fn count(self, module: &Module, id: VariableId, config: &Config) -> Option<u32> {
        let (variable, types) = (&module[id], &module.types);
        let contents = types.contents(variable.ty);
        let own = match variable.storage() {
            Storage::Buffer => Pool::StorageBlocks,
            Storage::Uniform if types.is_block(variable.ty) => Pool::UniformBlocks,
            Storage::Uniform if contents.contains(Contents::ATOMIC_COUNTER) => return None,
            Storage::Uniform if contents.contains(Contents::IMAGE) => Pool::Images,
            Storage::Uniform if contents.contains(Contents::SAMPLER) => Pool::Textures,
            Storage::Uniform => Pool::Locations,
            _ => return None,
        };
        if self != Pool::Locations {
            let is_needed = variable.usage.contains(Usage::USED) || variable.qualifiers.layout.binding.is_some();
            return (own == self && is_needed).then(|| types.element_count(variable.ty));
        }
        let is_located = config.options.assign_locations || variable.qualifiers.layout.location.is_some();
        let takes_one = own == Pool::Locations || matches!(own, Pool::Textures | Pool::Images) && is_located;
        takes_one.then(|| types.leaves(variable.ty))
    }

    fn number(self, layout: &mut Layout) -> &mut Option<u32> {
        if self == Pool::Locations { &mut layout.location } else { &mut layout.binding }
    }
}

/// What the caller chose outranks what the source wrote.
fn take_choice(pool: Pool, module: &mut Module, id: VariableId, config: &Config) -> Result<(), Refusal> {
    let name = interface_name(module, id);
    let chosen = match (pool, config.vulkan.slots.get(name)) {
        (Pool::Locations, _) => config.vulkan.locations.get(name).copied(),
        (_, slot) if slot.map_or(config.vulkan.set, |slot| slot.set) != 0 => {
            return Err(refusal(module, id, Code::OptionUnavailable, "OpenGL has only the set 0".to_owned()));
        }
        (_, slot) => slot.map(|slot| slot.binding),
    };
    let number = pool.number(&mut module[id].qualifiers.layout);
    *number = chosen.or(*number);
    Ok(())
}

/// What has no number takes that of its namesake in another stage, or else the first free ones after the one before it.
/// Unless bindings are to be assigned, a sampler or an image keeps OpenGL's default, which is 0.
fn fill(pool: Pool, claims: &[(usize, VariableId, u32)], stages: &mut [Lowered], config: &Config) -> bool {
    let (mut known, mut taken) = (HashMap::new(), Vec::new());
    for &(stage, id, count) in claims {
        let module = &mut stages[stage].module;
        if let Some(first) = *pool.number(&mut module[id].qualifiers.layout) {
            known.insert(interface_name(module, id).to_owned(), first);
            taken.push(first..first.saturating_add(count));
        }
    }
    taken.sort_by_key(|range: &Range<u32>| range.start);
    let keeps_default = pool != Pool::Locations && !config.options.assign_bindings;
    let (mut taken, mut next, mut has_chosen) = (taken.into_iter().peekable(), 0u32, false);
    for &(stage, id, count) in claims {
        let module = &mut stages[stage].module;
        if pool.number(&mut module[id].qualifiers.layout).is_some() {
            continue;
        }
        let first = *known.entry(interface_name(module, id).to_owned()).or_insert_with(|| {
            if keeps_default {
                return 0;
            }
            while let Some(range) = taken.next_if(|range| range.start < next.saturating_add(count)) {
                next = next.max(range.end);
            }
            has_chosen = true;
            let after = next.saturating_add(count);
            std::mem::replace(&mut next, after)
        });
        *pool.number(&mut module[id].qualifiers.layout) = Some(first);
    }
    has_chosen
}
