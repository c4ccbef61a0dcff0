//! Gives each descriptor its set and binding: first what the caller chose, then what the source wrote, then the rest.

use super::assignment::{Assignment, Binding, Origin, Pipeline, Refusal};
use crate::config::{Slot, VulkanChoices};
use crate::diagnostic::Code;
use crate::source::Span;
use hashbrown::HashSet;

/// Every Vulkan device can bind this many sets at once.
const GUARANTEED_SETS: u32 = 4;
const UNASSIGNED: Slot = Slot { set: u32::MAX, binding: u32::MAX };

pub fn assign(
    assignment: &mut Assignment,
    pipeline: Pipeline,
    choices: &VulkanChoices,
    taken_slots: &mut HashSet<Slot>,
) -> Result<(), Refusal> {
    taken_slots.clear();
    assignment.descriptors.iter_mut().for_each(|descriptor| descriptor.slot = UNASSIGNED);
    if !choices.slots.is_empty() {
        assign_chosen(assignment, pipeline, choices)?;
    }
    let descriptors = &mut assignment.descriptors;
    taken_slots.extend(descriptors.iter().map(|descriptor| descriptor.slot).filter(|&slot| slot != UNASSIGNED));

    // OpenGL numbers each kind of resource apart, and lets two share a number. Such a clash moves on to the next set.
    for descriptor in descriptors.iter_mut().filter(|descriptor| descriptor.slot == UNASSIGNED) {
        let Some(binding) = descriptor.written else { continue };
        let sets = choices.set..=choices.set.max(GUARANTEED_SETS - 1);
        descriptor.slot =
            sets.map(|set| Slot { set, binding }).find(|&slot| taken_slots.insert(slot)).unwrap_or(UNASSIGNED);
    }

    let mut free = (0..).map(|binding| Slot { set: choices.set, binding }).filter(|slot| !taken_slots.contains(slot));
    for is_uniform_block in [true, false] {
        let is_next =
            |it: &&mut Binding| it.slot == UNASSIGNED && (it.origin == Origin::LooseUniforms) == is_uniform_block;
        for (descriptor, slot) in descriptors.iter_mut().filter(is_next).zip(&mut free) {
            descriptor.slot = slot;
        }
    }
    Ok(())
}

fn assign_chosen(assignment: &mut Assignment, pipeline: Pipeline, choices: &VulkanChoices) -> Result<(), Refusal> {
    for position in 0..assignment.descriptors.len() {
        let descriptor = assignment.descriptors[position];
        let name = assignment.descriptor_name(pipeline, &descriptor);
        let Some(&slot) = choices.slots.get(&name) else { continue };
        if let Some(rival) = assignment.descriptors.iter().find(|other| other.slot == slot && slot != UNASSIGNED) {
            let rival = assignment.descriptor_name(pipeline, rival);
            return Err(Refusal {
                stage: descriptor.stages.stages().next().unwrap_or_default(),
                code: Code::ChoiceClash,
                span: Span::NONE,
                message: format!("`{rival}` and `{name}` are both given set {}, binding {}", slot.set, slot.binding),
            });
        }
        assignment.descriptors[position].slot = slot;
    }
    Ok(())
}
