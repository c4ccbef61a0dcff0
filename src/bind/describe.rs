//! Makes the public layout from the stages that have been bound.

use super::descriptors::{Binding, Use};
use super::{Binder, interface_name, refusal};
use crate::config::Config;
use crate::diagnostic::{Code, Refusal};
use crate::ir::block_layout::{BlockLayouts, PlacedField, Rules};
use crate::ir::{Length, Module, Storage, Usage, VariableId};
use crate::lang::{Scalar, Type};
use crate::lower::Lowered;
use crate::reflect::{Block, Budget, Entry, Path, Reflection, TooLarge, Variable};
use crate::vulkan::{Constant, Descriptor, Member, PushConstants, StageVariable, VulkanLayout};
use hashbrown::HashSet;
use std::collections::BTreeMap;

/// A range of push constants starts and ends at a multiple of this.
const WORD_BYTES: u32 = 4;

/// `reflections` are those of the modules of `stages`.
#[cfg_attr(not(feature = "spirv"), expect(dead_code, reason = "only SPIR-V has such a layout"))]
pub fn describe(
    binder: &Binder,
    stages: &[Lowered],
    reflections: &[Reflection],
    config: &Config,
) -> Result<VulkanLayout, Refusal> {
    let mut describer = Describer::new(stages, reflections, config);
    let mut layout = VulkanLayout::default();
    let mut uses = binder.uses.clone();
    uses.sort_by_key(|it| it.descriptor);
    for (binding, uses) in binder.descriptors.iter().zip(uses.chunk_by(|one, next| one.descriptor == next.descriptor)) {
        layout.descriptors.push(describer.descriptor(binding, uses)?);
    }
    layout.descriptors.sort_by_key(|descriptor| descriptor.slot);
    for (stage, Lowered { module, .. }) in stages.iter().enumerate() {
        let is_pushed =
            |&&id: &&VariableId| module[id].qualifiers.layout.push_constant && module[id].usage.contains(Usage::USED);
        for &block in module.globals.iter().filter(is_pushed) {
            let range = describer.push_constants(stage, block)?;
            match layout.push_constants.iter_mut().find(|known| known.members == range.members) {
                Some(known) => known.stages.push(module.stage),
                None => layout.push_constants.push(range),
            }
        }
    }
    layout.constants = constants(stages);
    if let Some(Lowered { module, .. }) = stages.iter().find(|stage| stage.module.stage.has_work_groups()) {
        (layout.local_size, layout.local_size_ids) =
            (module.layout.local_size, module.layout.local_size_ids.map(|id| id.map(u32::from)));
    }
    let mut modules = stages.iter().map(|stage| &stage.module);
    layout.inputs.extend(modules.clone().take(1).flat_map(|first| located(first, false)));
    layout.outputs.extend(modules.next_back().into_iter().flat_map(|last| located(last, true)));
    layout.varyings.extend(modules.flat_map(|module| located(module, true)));
    Ok(layout)
}

pub(super) struct Describer<'a> {
    stages: &'a [Lowered],
    reflections: &'a [Reflection<'a>],
    budget: Budget,
    path: Path,
}

impl<'a> Describer<'a> {
    pub fn new(stages: &'a [Lowered], reflections: &'a [Reflection<'a>], config: &Config) -> Describer<'a> {
        Describer { stages, reflections, budget: Budget::new(&config.limits), path: Path::default() }
    }

    fn descriptor(&mut self, binding: &Binding, uses: &[Use]) -> Result<Descriptor, Refusal> {
        let Lowered { module, record, .. } = &self.stages[binding.stage];
        let (variable, name) = (&module[binding.variable], binding.name(self.stages));
        let (element, layout) = (module.types.innermost(variable.ty), &variable.qualifiers.layout);
        let own_dimensions =
            || module.types.lengths(variable.ty).filter_map(Length::usual).map(|it| (name.len(), it)).collect();
        let mut descriptor = Descriptor {
            name: name.to_owned(),
            slot: binding.slot,
            kind: binding.kind,
            count: if module.types.lengths(variable.ty).any(|it| it == Length::Runtime) {
                0
            } else {
                module.types.element_count(variable.ty)
            },
            stages: binding.stages.stages().collect(),
            gl_binding: binding.written,
            ty: Some(element).filter(|_| module.types.is_opaque(element) && !variable.usage.contains(Usage::VERBATIM)),
            format: layout.format,
            attachment_index: layout.input_attachment_index,
            size: None,
            members: Vec::new(),
            dimensions: record.dimensions.get(&binding.variable).cloned().unwrap_or_else(own_dimensions),
        };
        if module.types.is_block(element) {
            let (members, size) = self.contents(uses)?;
            (descriptor.members, descriptor.size) = (members, Some(size));
        }
        Ok(descriptor)
    }

    /// The members and the size of the buffer that these stages share.
    pub fn contents(&mut self, uses: &[Use]) -> Result<(Vec<Member>, u32), Refusal> {
        let block = self.block(uses[0]);
        let is_made_up = self.stages[uses[0].stage].module[uses[0].variable].usage.contains(Usage::GENERATED);
        let members = match is_made_up && block.instance_name().is_none() {
            true => self.gathered(uses)?,
            false => self.declared(uses)?,
        };
        Ok((members, uses.iter().map(|&it| self.block(it).size()).max().unwrap_or(0)))
    }

    /// In Vulkan GLSL, each stage may see the buffer through a block of its own.
    fn declared(&mut self, uses: &[Use]) -> Result<Vec<Member>, Refusal> {
        let views = if self.stages[uses[0].stage].module.is_for_vulkan() { uses } else { &uses[..1] };
        let mut members = Vec::new();
        for &view in views {
            let block = self.block(view);
            if !self.budget.take_block(block) {
                return Err(too_large(block.0));
            }
            self.add_members(block, &mut members);
        }
        if views.len() > 1 {
            members.sort_by(|one, other| (one.offset, &one.name).cmp(&(other.offset, &other.name)));
            members.dedup();
        }
        Ok(members)
    }

    fn push_constants(&mut self, stage: usize, id: VariableId) -> Result<PushConstants, Refusal> {
        let (module, block) = (&self.stages[stage].module, Block(Variable::global(&self.reflections[stage], id)));
        if !self.budget.take_block(block) {
            return Err(too_large(block.0));
        }
        let (layouts, rules) = (BlockLayouts::new(&module.types), Rules::of_block(&module[id].qualifiers));
        let (mut start, mut end) = (u32::MAX, 0);
        for PlacedField { field, offset, rules } in layouts.fields(module[id].ty, rules) {
            (start, end) =
                (start.min(offset), end.max(offset.saturating_add(layouts.extent(module[field].ty, rules).size)));
        }
        let (offset, mut members) = (start - start % WORD_BYTES, Vec::new());
        self.add_members(block, &mut members);
        Ok(PushConstants {
            name: block.name().to_owned(),
            stages: vec![module.stage],
            offset,
            size: end.saturating_sub(offset).div_ceil(WORD_BYTES).saturating_mul(WORD_BYTES),
            members,
        })
    }

    fn add_members(&mut self, block: Block, members: &mut Vec<Member>) {
        members.reserve(block.0.types().fields_of(block.0.ty).len());
        block.for_each_entry(&mut self.path, &mut |entry| members.push(member(entry)));
    }

    fn block(&self, Use { stage, variable, .. }: Use) -> Block<'a> {
        Block(Variable::global(&self.reflections[stage], variable))
    }

    /// Of the loose uniforms' block and of the counters' blocks, each stage has only the members that it uses.
    fn gathered(&mut self, uses: &[Use]) -> Result<Vec<Member>, Refusal> {
        let first = self.block(uses[0]).0;
        let (mut seen, mut members) = (HashSet::new(), Vec::with_capacity(first.types().fields_of(first.ty).len()));
        for &stage in uses {
            let is_new = |uniform: &Variable<'a>| uses.len() == 1 || seen.insert((uniform.name(), uniform.offset()));
            for uniform in self.block(stage).fields().filter(is_new) {
                if !self.budget.take_entries(uniform) {
                    return Err(too_large(uniform));
                }
                uniform.for_each_entry(&mut self.path, &mut |entry| members.push(member(entry)));
            }
        }
        members.sort_by_key(|member| member.offset);
        for member in &mut members {
            if Block(first).is_storage() {
                member.ty = Type::ATOMIC_COUNTER;
            } else if member.ty.scalar() == Some(Scalar::Float16) {
                (member.ty, member.half) = (member.ty.with_scalar(Scalar::Float), true);
            }
        }
        Ok(members)
    }
}

fn constants(stages: &[Lowered]) -> Vec<Constant> {
    let mut constants: BTreeMap<u32, Constant> = BTreeMap::new();
    for Lowered { module, .. } in stages {
        for variable in module.globals.iter().map(|&id| &module[id]) {
            let default = variable.initializer.and_then(|value| module.value(value));
            let (Some(id), Some(&[default])) = (variable.qualifiers.layout.constant_id, default) else { continue };
            let name = module.name(variable.name).to_owned();
            let constant = constants.entry(id).or_insert(Constant {
                name,
                id,
                ty: variable.ty,
                default_bits: default.0,
                stages: Vec::new(),
            });
            if constant.stages.last() != Some(&module.stage) {
                constant.stages.push(module.stage);
            }
        }
    }
    constants.into_values().collect()
}

/// A stage's inputs or outputs that have a location, by location.
fn located(module: &Module, are_outputs: bool) -> Vec<StageVariable> {
    let describe = |&id: &VariableId| {
        let layout = &module[id].qualifiers.layout;
        let location = layout.location.filter(|_| {
            if are_outputs { module[id].storage().is_output() } else { module[id].storage() == Storage::Input }
        })?;
        Some(StageVariable {
            name: interface_name(module, id).to_owned(),
            stage: module.stage,
            ty: Some(module.types.innermost(module[id].ty)).filter(|ty| ty.is_numeric()),
            location,
            locations: module.types.locations(module.type_per_vertex(id)),
            component: layout.component.unwrap_or(0).into(),
            index: layout.index.unwrap_or(0).into(),
        })
    };
    let mut variables: Vec<_> = module.globals.iter().filter_map(describe).collect();
    variables.sort_by_key(|variable| (variable.location, variable.component, variable.index));
    variables
}

fn member(entry: Entry) -> Member {
    Member {
        ty: entry.ty,
        size: entry.size,
        offset: entry.variable.offset().unwrap_or(0),
        array_stride: entry.variable.array_stride().unwrap_or(0),
        matrix_stride: entry.variable.matrix_stride().unwrap_or(0),
        row_major: entry.variable.is_row_major(),
        half: false,
        top_level_array_size: entry.top_level_array_size.unwrap_or(1),
        top_level_array_stride: entry.top_level_array_stride.unwrap_or(0),
        name: entry.name,
    }
}

fn too_large(variable: Variable) -> Refusal {
    refusal(variable.reflection.module, variable.root, Code::LimitExceeded, TooLarge.to_string())
}
