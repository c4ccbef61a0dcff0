//! More sampled textures than the target has samplers. HLSL and Metal have 16 in a stage, but 128 textures.

use super::uses::Use;
use crate::diagnostic::Code;
use crate::ir::VariableId;
use crate::lower::context::Lowering;
use crate::target::ResourceKind;
use hashbrown::HashMap;

/// A texture without a sampler of its own.
#[derive(Clone, Copy)]
pub struct Borrowed {
    pub texture: VariableId,
    /// The texture whose sampler it takes.
    pub lender: VariableId,
}

/// Lets the last elements of arrays share a sampler, as few as it takes and from the longest array first.
///
/// Only there are textures likely to be sampled alike. If that is not enough, binding refuses the shader.
pub fn share_samplers(cx: &mut Lowering) {
    let (module, record, target) = (&*cx.module, &cx.record.foreign, cx.config.target.backend().foreign());
    let available = (target.numbering.family)(ResourceKind::Sampler, true).count as usize;
    if record.element_of.is_empty() || target.numbering.has_groups {
        return;
    }
    let sampled = module.globals.iter().copied().filter(|&id| record.uses.of(id).contains(Use::SAMPLED));
    let lone = module.globals.iter().filter(|&&id| super::is_lone_sampler(module[id].ty));
    let mut surplus = (sampled.clone().count() + lone.count()).saturating_sub(available);
    if surplus == 0 {
        return;
    }
    let mut elements = HashMap::<VariableId, Vec<VariableId>>::new();
    for (texture, &array) in sampled.filter_map(|id| Some((id, record.element_of.get(&id)?))) {
        elements.entry(array).or_default().push(texture);
    }
    let mut arrays: Vec<_> = elements.into_values().collect();
    arrays.sort_by_key(|elements| (usize::MAX - elements.len(), elements[0].index()));
    for elements in arrays {
        let own = elements.len().saturating_sub(surplus).max(1);
        if own < elements.len() {
            surplus -= elements.len() - own;
            lend(cx, elements[own - 1], &elements[own..], available);
        }
    }
}

fn lend(cx: &mut Lowering, lender: VariableId, textures: &[VariableId], available: usize) {
    let (module, record) = (&*cx.module, &mut cx.record.foreign);
    for &texture in textures {
        record.uses.forget(texture, Use::SAMPLED);
        record.borrowed_samplers.push(Borrowed { texture, lender });
    }
    let (target, name) = (cx.config.target.backend().foreign().name, module.name(module[lender].name));
    let message = format!(
        "{target} has only {available} samplers, so {} more of this array's textures are sampled with that of `{name}`",
        textures.len()
    );
    let help =
        "give the textures in that sampler's `shared_with` the same filters and wrap modes, or shorten the array";
    cx.report(Code::SamplerShared, module[lender].span, message).help(help);
}
