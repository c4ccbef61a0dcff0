//! Vulkan matches varyings by their locations alone. OpenGL also wants the same members of blocks, and the same types.

use super::namesakes::{Likeness, is_same_type};
use crate::diagnostic::Code;
use crate::ir::{Module, Qualifiers, Storage, Usage, VariableId};
use crate::lang::{Numeric, Stage, StructId, Type};
use crate::lower::context::Lowering;
use crate::lower::desktop::interface::dissolve_varying_blocks;
use hashbrown::HashMap;

/// A location and a component.
type Start = (u32, u8);

/// Two stages that OpenGL would not link as they are.
#[derive(Clone)]
pub struct Misfit {
    producer: Stage,
    consumer: Stage,
    inputs: HashMap<Start, (Qualifiers, Feed)>,
}

/// What the stage before has for an input.
#[derive(Clone, Copy, PartialEq)]
enum Feed {
    Alike,
    /// A vector with further components.
    Wider(Type),
    Unfit,
}

/// A varying, or a member of a block of them.
struct Part<'a> {
    start: Start,
    ty: Type,
    qualifiers: Qualifiers,
    /// A member's name, its position, and how many its block has.
    member: Option<(&'a str, usize, usize)>,
    is_used: bool,
}

/// `modules` are in the order of the pipeline.
pub fn find_misfits<'a>(modules: impl Iterator<Item = &'a Module> + Clone) -> Vec<Misfit> {
    let neighbours = modules.clone().zip(modules.skip(1)).filter(|(producer, _)| producer.is_for_vulkan());
    neighbours.filter_map(|(producer, consumer)| misfit(producer, consumer)).collect()
}

fn misfit(producer: &Module, consumer: &Module) -> Option<Misfit> {
    let outputs: HashMap<_, _> = parts(producer, Storage::Output)?.into_iter().map(|it| (it.start, it)).collect();
    let (mut inputs, mut links) = (HashMap::new(), true);
    for input in parts(consumer, Storage::Input)? {
        let output = outputs.get(&input.start);
        if output.is_none() && !input.is_used {
            continue;
        }
        let feed = output.map_or(Feed::Unfit, |output| feed(producer, output.ty, consumer, input.ty));
        links &= feed == Feed::Alike && output.is_some_and(|output| output.member == input.member);
        inputs.insert(input.start, (input.qualifiers, feed));
    }
    (!links).then_some(Misfit { producer: producer.stage, consumer: consumer.stage, inputs })
}

fn feed(producer: &Module, written: Type, consumer: &Module, read: Type) -> Feed {
    let is_within = |written: Numeric, read: Numeric| {
        written.is_vector() && !read.is_matrix() && written.scalar == read.scalar && written.rows > read.rows
    };
    match (written.as_numeric(), read.as_numeric()) {
        (Some(wide), Some(narrow)) if is_within(wide, narrow) => Feed::Wider(written),
        _ if is_same_type(producer, written, consumer, read, Likeness::Members) => Feed::Alike,
        _ => Feed::Unfit,
    }
}

fn varyings(module: &Module, storage: Storage) -> impl Iterator<Item = VariableId> {
    module.globals.iter().copied().filter(move |&id| module[id].storage() == storage && !module.is_builtin(id))
}

fn start_of(location: Option<u32>, qualifiers: &Qualifiers) -> Option<Start> {
    Some((location?, qualifiers.layout.component.unwrap_or(0)))
}

/// The blocks among the varyings, by where their first members start.
pub(super) fn located_blocks(module: &Module, storage: Storage) -> impl Iterator<Item = (Start, StructId)> {
    varyings(module, storage).filter_map(|id| {
        let block = Some(module.types.innermost(module[id].ty)).filter(|&ty| module.types.is_block(ty))?;
        let (first, location) = module.member_locations(block, module[id].qualifiers.layout.location).next()?;
        Some((start_of(location, &first.qualifiers)?, block.as_struct()?))
    })
}

/// `None` if one has no location.
fn parts(module: &Module, storage: Storage) -> Option<Vec<Part<'_>>> {
    let mut parts = Vec::new();
    for id in varyings(module, storage) {
        let (ty, qualifiers) = (module.type_per_vertex(id), module[id].qualifiers);
        let location = qualifiers.layout.location;
        if ty.is_array() || !module.types.is_block(ty) {
            let is_used = module[id].usage.contains(Usage::USED);
            parts.push(Part { start: start_of(location, &qualifiers)?, ty, qualifiers, member: None, is_used });
            continue;
        }
        let count = module.types.fields_of(ty).len();
        for (position, (field, location)) in module.member_locations(ty, location).enumerate() {
            parts.push(Part {
                start: start_of(location, &field.qualifiers)?,
                ty: field.ty,
                qualifiers: field.qualifiers,
                member: Some((module.name(field.name), position, count)),
                is_used: field.usage.contains(Usage::USED),
            });
        }
    }
    Some(parts)
}

/// Between such stages, each member becomes a varying by itself, and each input takes the type of its output.
pub fn refit_varyings(cx: &mut Lowering) {
    let (stage, neighbours) = (cx.module.stage, cx.neighbours);
    for misfit in &neighbours.misfits {
        if stage == misfit.producer {
            refit_side(cx, Storage::Output, misfit);
        } else if stage == misfit.consumer {
            refit_side(cx, Storage::Input, misfit);
        }
    }
}

fn refit_side(cx: &mut Lowering, storage: Storage, misfit: &Misfit) {
    dissolve_varying_blocks(cx.module, |side| side == storage);
    for id in Vec::from_iter(varyings(cx.module, storage)) {
        if refit(cx.module, id, misfit).is_none() {
            let message = "OpenGL would not link this to the other stage, which declares its locations in another way";
            cx.report(Code::TargetLacksFeature, cx.module[id].span, message).help("declare both ends alike");
            return;
        }
    }
}

fn refit(module: &mut Module, id: VariableId, misfit: &Misfit) -> Option<()> {
    let variable = module[id];
    if module.types.is_block(variable.ty) {
        return None;
    }
    let start = start_of(variable.qualifiers.layout.location, &variable.qualifiers)?;
    match misfit.inputs.get(&start) {
        Some((input, _)) if variable.storage() == Storage::Output => {
            let qualifiers = &mut module[id].qualifiers;
            (qualifiers.interpolation, qualifiers.sampling) = (input.interpolation, input.sampling);
        }
        None | Some((_, Feed::Alike)) => {}
        Some(_) if !variable.usage.contains(Usage::USED) => module.demote(id, "unfed", Storage::Global),
        Some(&(_, Feed::Wider(wide))) => {
            let read = &[0, 1, 2][..variable.ty.as_numeric()?.components()];
            module[id].ty = wide;
            module.replace_mentions(id, |module| {
                let whole = module.mention(id);
                module.components(whole, read)
            });
        }
        Some((_, Feed::Unfit)) => return None,
    }
    Some(())
}
