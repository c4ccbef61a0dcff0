//! Makes the public bindings of WGSL, HLSL and Metal from the stages that have been bound.

use super::describe::Describer;
use super::descriptors::Use;
use super::numbers::resource_name;
use crate::bindings::{Binding, Buffer, Handle, Located};
use crate::config::{Config, Slot};
use crate::diagnostic::Refusal;
use crate::ir::{Module, Storage};
use crate::lang::{Stage, Type};
use crate::lower::Lowered;
use crate::lower::shape::foreign::{Access, Resource};
use crate::reflect::Reflection;
use crate::target::ResourceKind;

/// Those of each stage. `reflections` are those of the modules of `stages`.
pub fn list_bindings(
    stages: &[Lowered],
    reflections: &[Reflection],
    config: &Config,
) -> Result<Vec<Vec<Binding>>, Refusal> {
    let mut describer = Describer::new(stages, reflections, config);
    let has_groups = config.target.backend().foreign().numbering.has_groups;
    let mut lists: Vec<Vec<Binding>> = Vec::with_capacity(stages.len());
    for (position, stage) in stages.iter().enumerate() {
        let mut bindings = located(&stage.module);
        bindings.reserve_exact(stage.record.foreign.resources.len());
        for resource in &stage.record.foreign.resources {
            let shares = |other: usize, it: &Resource| {
                if has_groups {
                    it.slot == resource.slot
                } else {
                    other == position && it.variable == resource.variable
                }
            };
            let uses = stages
                .iter()
                .enumerate()
                .flat_map(|(stage, it)| it.record.foreign.resources.iter().map(move |it| (stage, it)));
            let uses = uses.filter(|&(stage, it)| shares(stage, it)).map(|(stage, it)| Use {
                stage,
                variable: it.variable,
                descriptor: 0,
            });
            bindings.push(describe(&mut describer, stage, resource, uses)?);
        }
        let size = stage.module.layout.local_size.filter(|_| stage.module.stage == Stage::Compute);
        bindings.extend(size.map(|size| Binding::Workgroup { size }));
        lists.push(bindings);
    }
    Ok(lists)
}

/// `uses` are those of all the stages that share it.
fn describe(
    describer: &mut Describer,
    stage: &Lowered,
    resource: &Resource,
    uses: impl Iterator<Item = Use>,
) -> Result<Binding, Refusal> {
    let (name, variable) = (resource_name(stage, resource.variable).to_owned(), &stage.module[resource.variable]);
    let (Slot { set: group, binding }, read_only) = (resource.slot, resource.access == Access::Read);
    if let ResourceKind::UniformBuffer | ResourceKind::StorageBuffer = resource.kind {
        let uses: Vec<_> = uses.collect();
        let (members, size) = describer.contents(&uses)?;
        let buffer = Buffer { name, group, binding, size, members, read_only };
        return Ok(if variable.storage() == Storage::Buffer {
            Binding::StorageBuffer(buffer)
        } else {
            Binding::UniformBuffer(buffer)
        });
    }
    let (ty, format, write_only) = (variable.ty, variable.qualifiers.layout.format, resource.access == Access::Write);
    let borrowed = stage.record.foreign.borrowed_samplers.iter();
    let borrowers = borrowed.filter(|it| resource.kind == ResourceKind::Sampler && it.lender == resource.variable);
    let shared_with = borrowers.map(|it| resource_name(stage, it.texture).to_owned()).collect();
    let handle = Handle { name, group, binding, ty, format, read_only, write_only, shared_with };
    Ok(match resource.kind {
        ResourceKind::Sampler => Binding::Sampler(handle),
        ResourceKind::Image => Binding::Image(handle),
        _ => Binding::Texture(handle),
    })
}

/// A vertex shader's attributes, or a fragment shader's outputs, by location.
fn located(module: &Module) -> Vec<Binding> {
    let mut list = Vec::new();
    for variable in module.globals.iter().map(|&id| &module[id]) {
        let is_listed = match module.stage {
            Stage::Vertex => variable.storage() == Storage::Input,
            stage => stage == Stage::Fragment && variable.storage().is_output(),
        };
        let layout = &variable.qualifiers.layout;
        if let Some(location) = layout.location.filter(|_| is_listed) {
            let (name, index) = (module.name(variable.name).to_owned(), layout.index.unwrap_or(0).into());
            add_elements(module, Located { name, ty: variable.ty, location, index }, &mut list);
        }
    }
    list.sort_by_key(|it| (it.location, it.index));
    list.into_iter().map(if module.stage == Stage::Vertex { Binding::Attribute } else { Binding::Output }).collect()
}

fn add_elements(module: &Module, whole: Located, list: &mut Vec<Located>) {
    let Some(array) = module.types.as_array(whole.ty) else { return list.push(whole) };
    let (ty, stride): (Type, u32) = (array.element, module.types.locations(array.element));
    for position in 0..array.length.fixed().unwrap_or(0) {
        let (name, location) = (format!("{}[{position}]", whole.name), whole.location + position * stride);
        add_elements(module, Located { name, ty, location, index: whole.index }, list);
    }
}
