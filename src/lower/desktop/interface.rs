//! Inputs, outputs and uniforms, where the dialect of the text is stricter than that of the source.

use crate::diagnostic::Code;
use crate::ir::{Bits, Contents, ExprKind, Field, Module, Storage, Usage, Variable, VariableId};
use crate::lang::{Dialect, Feature, Interpolation, Name, Profile, Stage, Version};
use crate::lower::context::Lowering;
use hashbrown::{HashMap, HashSet};

pub fn fit_interface(cx: &mut Lowering, dialect: Dialect) {
    if Feature::MatchedInterpolation.is_in(dialect) {
        match_interpolation(cx);
    }
    demote_unfed_inputs(cx);
    let leaves_vulkan = cx.module.profile == Profile::Vulkan && dialect.profile() != Profile::Vulkan;
    if !Feature::InputOutputBlock.is_in(dialect) || leaves_vulkan && !Feature::MemberLocation.is_in(dialect) {
        dissolve_varying_blocks(cx.module, |_| true);
    }
    if leaves_vulkan && dialect.version() == Version::Es300 {
        name_by_locations(cx.module);
    }
    if leaves_vulkan && !Feature::BindingLayout.is_in(dialect) {
        drop_bindings(cx.module);
    }
    undeclare_builtin_blocks(cx.module, dialect.version());
    if dialect.version().is_es() {
        flatten_integers(cx.module);
        locate_outputs(cx.module);
        drop_uniform_initializers(cx);
    }
}

/// Where the two ends of a varying may differ, the input decides.
fn match_interpolation(cx: &mut Lowering) {
    for &(id, partner) in cx.neighbours.partners.iter().flatten() {
        if cx.module[id].storage() == Storage::Output && !cx.module.types.is_block(cx.module[id].ty) {
            cx.module[id].qualifiers.interpolation = partner.interpolation;
        }
    }
}

/// Desktop drivers let a fragment shader read a varying that the stage before it lacks, and others do not.
fn demote_unfed_inputs(cx: &mut Lowering) {
    let Some(partners) = cx.neighbours.partners.as_ref().filter(|_| cx.neighbours.is_fed) else { return };
    let fed: HashSet<VariableId> = partners.iter().map(|&(id, _)| id).collect();
    let module = &*cx.module;
    // These take only an input.
    if module.stage != Stage::Fragment
        || module.notes.builtins.iter().any(|it| it.spelling().starts_with("interpolateAt"))
    {
        return;
    }
    let is_unfed = |id: &VariableId| {
        let input = &module[*id];
        let is_plain = is_varying(module, input) && !module.types.is_block(input.ty);
        let is_read = input.usage.contains(Usage::USED) && !input.usage.contains(Usage::VERBATIM);
        is_plain && is_read && input.qualifiers.layout.location.is_none() && !fed.contains(id)
    };
    let unfed: Vec<_> = module.globals.iter().copied().filter(is_unfed).collect();
    cx.start_main_with(|cx| {
        for id in unfed {
            cx.module.demote(id, "unfed", Storage::Global);
            cx.zero_variable(id);
        }
    });
}

/// Vulkan matches varyings by their locations, and ESSL 3.00 by their names.
fn name_by_locations(module: &mut Module) {
    for id in module.globals.clone() {
        if is_varying(module, &module[id])
            && let Some(location) = module[id].qualifiers.layout.location.take()
        {
            module[id].name = module.names.add(&format!("_0location{location}"));
        }
    }
}

fn drop_bindings(module: &mut Module) {
    for &id in &module.globals {
        if module.variables[id].storage() == Storage::Uniform {
            module.variables[id].qualifiers.layout.binding = None;
        }
    }
}

fn is_varying(module: &Module, variable: &Variable) -> bool {
    variable.builtin.is_none()
        && match variable.storage() {
            Storage::Input => module.stage != Stage::Vertex,
            Storage::Output => module.stage != Stage::Fragment,
            _ => false,
        }
}

/// Each member becomes a varying, named after the block and itself, as the next stage's will be.
pub fn dissolve_varying_blocks(module: &mut Module, is_side: impl Fn(Storage) -> bool) {
    let is_wanted = |module: &Module, id: VariableId| is_varying(module, &module[id]) && is_side(module[id].storage());
    for id in module.globals.clone() {
        let Variable { ty, qualifiers, .. } = module[id];
        if is_wanted(module, id) && module.types.is_block(ty) {
            let locations: Vec<_> = module.member_locations(ty, qualifiers.layout.location).map(|(_, it)| it).collect();
            for (member, location) in module.types.fields_of(ty).ids().zip(locations) {
                module[member].qualifiers.layout.location = location;
            }
        }
    }
    dissolve_blocks(module, is_wanted, |module, block, member| {
        let owner = module.name(block);
        // The length keeps `a.bc` and `ab.c` apart.
        let name = format!("b{}{owner}{}", owner.len(), module.name(member.name));
        Field { name: module.names.add(&name), ..member }
    });
}

/// Puts a global in the place of each member of the single blocks that `is_wanted` picks. `describe` is given the name of
/// the block and the member, and says what the global is like.
pub fn dissolve_blocks(
    module: &mut Module,
    is_wanted: impl Fn(&Module, VariableId) -> bool,
    describe: impl Fn(&mut Module, Name, Field) -> Field,
) {
    let mut members: HashMap<(VariableId, u32), VariableId> = HashMap::new();
    for block in std::mem::take(&mut module.globals) {
        let definition = module.types.as_struct(module[block].ty).filter(|_| module.types.is_block(module[block].ty));
        let Some(definition) = definition.filter(|_| is_wanted(module, block)) else {
            module.globals.push(block);
            continue;
        };
        let owner = definition.name;
        for (index, member) in (0..).zip(definition.fields.ids()) {
            let member = module[member];
            let Field { name, ty, qualifiers, usage, span, .. } = describe(module, owner, member);
            let variable = Variable { usage: usage & Usage::USED, ..Variable::new(name, ty, qualifiers, span) };
            members.insert((block, index), module.add_global(variable));
        }
    }
    for id in module.exprs.ids() {
        if let ExprKind::Field { base, index } = module[id].kind
            && let ExprKind::Variable(block) = module[base].kind
            && let Some(&member) = members.get(&(block, index))
        {
            module[id].kind = ExprKind::Variable(member);
        }
    }
}

/// Only separable programs need `gl_PerVertex` declared, and they came with GLSL 4.10. `gl_PerFragment` never is.
fn undeclare_builtin_blocks(module: &mut Module, version: Version) {
    let keeps_blocks = !version.is_es() && (version.is_at_least(Version::Gl410) || version.is_at_least(module.version));
    for position in 0..module.globals.len() {
        let id = module.globals[position];
        let is_block = module.types.is_block(module[id].ty);
        let variable = &mut module[id];
        if variable.usage.contains(Usage::PER_VERTEX_MEMBER) && (!keeps_blocks || variable.storage() == Storage::Input)
        {
            variable.usage -= Usage::PER_VERTEX_MEMBER;
            let says_more = variable.ty.is_array() || variable.qualifiers.interpolation.is_some();
            variable.usage.set(Usage::REDECLARED, says_more);
        } else if is_block && !keeps_blocks {
            variable.usage -= Usage::REDECLARED;
        }
    }
}

/// ESSL wants `flat` on the integers that a vertex shader gives, too.
fn flatten_integers(module: &mut Module) {
    for position in 0..module.globals.len() {
        let id = module.globals[position];
        let contents = module.types.contents(module[id].ty);
        let is_plain_integer = contents.contains(Contents::INTEGER) && !contents.contains(Contents::BLOCK);
        if is_plain_integer && is_varying(module, &module[id]) && !module[id].qualifiers.is_patch() {
            module[id].qualifiers.interpolation = Some(Interpolation::Flat);
        }
    }
}

/// ESSL wants a location on each of several fragment outputs. Those without one follow all others, in the order of
/// the text.
fn locate_outputs(module: &mut Module) {
    let is_output = |&id: &VariableId| module[id].storage().is_output() && module[id].builtin.is_none();
    let outputs: Vec<_> = module.globals.iter().copied().filter(is_output).collect();
    if module.stage != Stage::Fragment || outputs.len() < 2 {
        return;
    }
    let end = |&id: &VariableId| {
        Some(module[id].qualifiers.layout.location?.saturating_add(module.types.locations(module[id].ty)))
    };
    let mut next = outputs.iter().filter_map(end).max().unwrap_or(0);
    for id in outputs {
        if module[id].qualifiers.layout.location.is_none() {
            module[id].qualifiers.layout.location = Some(next);
            next = next.saturating_add(module.types.locations(module[id].ty));
        }
    }
}

/// For ESSL, and for the targets whose uniforms lie in a buffer.
pub fn drop_uniform_initializers(cx: &mut Lowering) {
    if cx.module.version.is_es() {
        return;
    }
    for position in 0..cx.module.globals.len() {
        let id = cx.module.globals[position];
        let is_uniform = cx.module[id].storage() == Storage::Uniform;
        let Some(value) = cx.module[id].initializer.take_if(|_| is_uniform) else { continue };
        if !cx.module.value(value).is_some_and(|scalars| scalars.iter().all(|&bits| bits == Bits(0))) {
            let name = cx.module.name(cx.module[id].name);
            let message = match cx.config.target.is_essl() {
                true => format!("`{name}` starts at zero here: ESSL has no initializers on uniforms"),
                false => format!("`{name}` loses its initializer here: it lies in a buffer, which has no defaults"),
            };
            let help = "set it from the program; reflection has its `initial_value`";
            cx.report(Code::StateNotKept, cx.module[value].span, message).help(help);
        }
    }
}
