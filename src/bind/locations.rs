//! Gives locations to vertex inputs, varyings and fragment outputs. One that is left without is private to its stage.

use super::{interface_name, refusal};
use crate::config::Config;
use crate::diagnostic::{Code, Refusal};
use crate::ir::{Layout, Module, Storage, Usage, VariableId};
use crate::lang::{Interpolation, Sampling, Scalar, Stage, Type};
use crate::link::Connection;
use crate::lower::Lowered;
use std::cmp::Reverse;

/// Every Vulkan device has 16 locations between two stages, and the built-ins there may take six. Varyings that need more
/// than the rest share locations.
const GUARANTEED_LOCATIONS: u32 = 10;
/// Far more than any device has.
const MOST_LOCATIONS: u32 = 1024;
const COMPONENTS: u8 = 4;

#[derive(Default)]
pub struct Scratch {
    /// Those of all interfaces so far.
    entries: Vec<Entry>,
    rows: Vec<Row>,
    /// The first attribute that could not keep its location.
    pub moved_attribute: Option<VariableId>,
}

/// What takes one run of locations: a variable, and perhaps the input of the next stage that it feeds.
#[derive(Clone, Copy)]
struct Entry {
    stage: usize,
    variable: VariableId,
    feeds: Option<VariableId>,
    location: Option<u32>,
    component: u8,
}

/// One location.
#[derive(Clone, Copy, Default)]
struct Row {
    /// A bit for each component that a fixed location has taken.
    fixed: u8,
    used_components: u8,
    class: Option<Class>,
}

/// What the variables in one location must agree on.
type Class = (Scalar, Option<Interpolation>, Option<Sampling>, bool);

/// Says whether it chose the location of a varying whose other side it has not seen.
pub fn assign(
    stages: &mut [Lowered],
    connections: &[Connection],
    config: &Config,
    scratch: &mut Scratch,
) -> Result<bool, Refusal> {
    let Scratch { entries, rows, moved_attribute } = scratch;
    entries.clear();
    *moved_attribute = None;
    if config.vulkan.locations.is_empty() && stages.iter().all(|stage| has_every_location(&stage.module)) {
        stages.iter_mut().for_each(|stage| complete_members(&mut stage.module));
        return Ok(false);
    }
    let mut placer = Placer { stages, config, rows, has_guessed: false, moved: None };
    let last = stages.len() - 1;
    placer.place_open_end(0, |storage| storage == Storage::Input, entries)?;
    (0..last).try_for_each(|producer| placer.place_varyings(producer, connections, entries))?;
    match stages[last].module.stage {
        Stage::Fragment => placer.place_fragment_outputs(last, entries)?,
        _ => placer.place_open_end(last, Storage::is_output, entries)?,
    }
    let has_guessed = placer.has_guessed;
    *moved_attribute = placer.moved;
    for Lowered { module, .. } in &mut *stages {
        for &id in &module.globals {
            let qualifiers = &mut module.variables[id].qualifiers;
            qualifiers.layout.location.take_if(|_| is_input_or_output(qualifiers.storage));
        }
    }
    for entry in entries {
        entry.sides().for_each(|(stage, variable)| record(&mut stages[stage].module, variable, entry));
    }
    Ok(has_guessed)
}

/// The locations that OpenGL gives an attribute.
fn columns(module: &Module, ty: Type) -> u32 {
    let each = module.types.innermost(ty).as_numeric().map_or(1, |it| it.columns);
    module.types.element_count(ty).saturating_mul(each.into())
}

fn is_input_or_output(storage: Storage) -> bool {
    storage == Storage::Input || storage.is_output()
}

/// A source for SPIR-V means its locations as they stand, whether or not another stage has the other end.
fn has_every_location(module: &Module) -> bool {
    let mut entries = entries_of(module, 0, module.globals.iter().copied(), is_input_or_output);
    module.is_for_spirv() && entries.all(|entry| written_location(module, entry.variable).is_some())
}

fn complete_members(module: &mut Module) {
    let entries: Vec<_> = entries_of(module, 0, module.globals.iter().copied(), is_input_or_output).collect();
    for entry in entries {
        let component = module[entry.variable].qualifiers.layout.component.unwrap_or(0);
        record(
            module,
            entry.variable,
            &Entry { location: written_location(module, entry.variable), component, ..entry },
        );
    }
}

fn written_location(module: &Module, id: VariableId) -> Option<u32> {
    let first_member = module[module.types.fields_of(module.types.innermost(module[id].ty))].first();
    module[id].qualifiers.layout.location.or(first_member.and_then(|member| member.qualifiers.layout.location))
}

/// If one member of a block has a location, all get theirs.
fn record(module: &mut Module, variable: VariableId, entry: &Entry) {
    let layout = &mut module[variable].qualifiers.layout;
    (layout.location, layout.component) = (entry.location, Some(entry.component).filter(|&component| component > 0));
    let ty = module[variable].ty;
    if has_located_members(module, ty) {
        let locations: Vec<_> =
            module.member_locations(module.types.innermost(ty), entry.location).map(|(_, location)| location).collect();
        for (member, location) in module.types.fields_of(module.types.innermost(ty)).ids().zip(locations) {
            module[member].qualifiers.layout.location = location;
        }
    }
}

struct Placer<'a> {
    stages: &'a [Lowered],
    config: &'a Config,
    rows: &'a mut Vec<Row>,
    has_guessed: bool,
    moved: Option<VariableId>,
}

impl<'a> Placer<'a> {
    /// Vertex inputs go in the order of the source. Varyings whose other side is unknown go by name, used or not, so that
    /// stages which declare the same ones agree even if they are translated apart.
    fn place_open_end(
        &mut self,
        stage: usize,
        is_wanted: fn(Storage) -> bool,
        entries: &mut Vec<Entry>,
    ) -> Result<(), Refusal> {
        let (module, start) = (&self.stages[stage].module, entries.len());
        if module.stage == Stage::Vertex && is_wanted(Storage::Input) {
            entries.extend(
                self.own_variables(stage, is_wanted).filter(|it| module[it.variable].usage.contains(Usage::USED)),
            );
            if !module.version.is_es() && !self.config.follows_gl_spirv() {
                self.make_room_for_wide_attributes(&mut entries[start..]);
            }
            return self.place_entries(&mut entries[start..], false);
        }
        if self.config.options.remove_inactive_variables {
            entries.extend(entries_of(module, stage, module.variables.ids(), is_wanted));
        } else {
            entries.extend(self.own_variables(stage, is_wanted));
        }
        entries[start..].sort_unstable_by_key(|entry| interface_name(module, entry.variable));
        self.has_guessed |= entries[start..].iter().any(|entry| self.fixed_location(entry).is_none());
        self.place_entries(&mut entries[start..], true)
    }

    /// OpenGL gives a column of three or four doubles one location, and Vulkan two. So the next attribute may have to move.
    fn make_room_for_wide_attributes(&mut self, attributes: &mut [Entry]) {
        let mut written: Vec<_> = attributes.iter_mut().filter_map(|it| Some((self.fixed_location(it)?, it))).collect();
        written.sort_by_key(|(location, _)| *location);
        // Where the attributes so far end in OpenGL, and in Vulkan.
        let (mut end_in_source, mut end) = (0, 0);
        let mut previous = None;
        for (location, entry) in written {
            let module = &self.stages[entry.stage].module;
            let ty = module[entry.variable].ty;
            let start = match previous {
                Some((shared, moved)) if shared == location => moved,
                _ if location >= end_in_source => location.max(end),
                _ => location,
            };
            if start != location {
                entry.location = Some(start);
                self.moved.get_or_insert(entry.variable);
            }
            end_in_source = end_in_source.max(location.saturating_add(columns(module, ty)));
            end = end.max(start.saturating_add(module.types.locations(ty)));
            previous = Some((location, start));
        }
    }

    /// An output that nothing reads takes no room, unless the invocations of a control shader share it.
    fn place_varyings(
        &mut self,
        stage: usize,
        connections: &[Connection],
        entries: &mut Vec<Entry>,
    ) -> Result<(), Refusal> {
        let (producer, consumer, start) = (&self.stages[stage].module, &self.stages[stage + 1].module, entries.len());
        entries.extend(self.own_variables(stage, Storage::is_output));
        let own = &mut entries[start..];
        own.sort_unstable_by_key(|entry| entry.variable.index());
        for connection in connections.iter().filter(|it| it.producer == producer.stage) {
            if let Ok(position) = own.binary_search_by_key(&connection.output.index(), |it| it.variable.index()) {
                own[position].feeds = Some(connection.input);
            }
        }
        let is_needless = |entry: &mut Entry| {
            let is_read = entry.feeds.is_some_and(|input| consumer[input].usage.contains(Usage::USED));
            !is_read
                && !is_captured(producer, entry.variable)
                && producer.stage != Stage::TessControl
                && self.fixed_location(entry).is_none()
        };
        entries.extract_if(start.., is_needless).for_each(drop);
        self.place_entries(&mut entries[start..], true)
    }

    /// The two inputs of dual-source blending are numbered apart.
    fn place_fragment_outputs(&mut self, stage: usize, entries: &mut Vec<Entry>) -> Result<(), Refusal> {
        let module = &self.stages[stage].module;
        for index in 0..2 {
            let (start, outputs) = (entries.len(), self.own_variables(stage, Storage::is_output));
            entries
                .extend(outputs.filter(|entry| module[entry.variable].qualifiers.layout.index.unwrap_or(0) == index));
            self.place_entries(&mut entries[start..], false)?;
        }
        Ok(())
    }

    fn own_variables(&self, stage: usize, is_wanted: fn(Storage) -> bool) -> impl Iterator<Item = Entry> + use<'a> {
        let module = &self.stages[stage].module;
        entries_of(module, stage, module.globals.iter().copied(), is_wanted)
    }

    fn place_entries(&mut self, entries: &mut [Entry], may_share: bool) -> Result<(), Refusal> {
        self.rows.clear();
        let total = entries.iter().map(|entry| self.shape(entry).0).fold(0, u32::saturating_add);
        let shares = may_share && total > GUARANTEED_LOCATIONS;
        if shares {
            entries.sort_by_key(|entry| {
                let (rows, width) = self.shape(entry);
                Reverse((width, rows))
            });
        }
        for entry in &mut *entries {
            if let Some(location) = entry.location.or_else(|| self.fixed_location(entry)) {
                self.place_fixed(entry, location)?;
            }
        }
        let mut open = entries.iter_mut().filter(|entry| entry.location.is_none());
        open.try_for_each(|entry| self.place_first_fit(entry, shares))
    }

    fn fixed_location(&self, entry: &Entry) -> Option<u32> {
        let sides = || entry.sides().map(|(stage, variable)| (&self.stages[stage].module, variable));
        let chosen = |(module, id)| self.config.vulkan.locations.get(interface_name(module, id)).copied();
        sides().find_map(chosen).or_else(|| sides().find_map(|(module, id)| written_location(module, id)))
    }

    fn place_fixed(&mut self, entry: &mut Entry, location: u32) -> Result<(), Refusal> {
        let module = &self.stages[entry.stage].module;
        let (ty, layout) = (module[entry.variable].ty, &module[entry.variable].qualifiers.layout);
        (entry.location, entry.component) = (Some(location), layout.component.unwrap_or(0));
        if !has_located_members(module, ty) {
            return self.reserve(entry, location, module.type_per_vertex(entry.variable), layout);
        }
        let mut members = module.member_locations(module.types.innermost(ty), Some(location));
        members.try_for_each(|(member, start)| {
            self.reserve(entry, start.unwrap_or(location), member.ty, &member.qualifiers.layout)
        })
    }

    fn reserve(&mut self, entry: &Entry, start: u32, ty: Type, layout: &Layout) -> Result<(), Refusal> {
        let module = &self.stages[entry.stage].module;
        // The checker has seen to what a type leaves free of its last location.
        let width = width(module, ty).filter(|&it| it <= COMPONENTS).unwrap_or(1);
        let is_attribute = module.stage == Stage::Vertex && module[entry.variable].storage() == Storage::Input;
        let count =
            if is_attribute && module.follows_gl_spirv() { columns(module, ty) } else { module.types.locations(ty) };
        let components = ((1 << width) - 1) << layout.component.unwrap_or(0);
        let rows = self.rows(entry, start, count)?;
        let is_taken = rows.iter().any(|row| row.fixed & components != 0);
        rows.iter_mut()
            .for_each(|row| *row = Row { fixed: row.fixed | components, used_components: COMPONENTS, class: None });
        if is_taken {
            let name = interface_name(module, entry.variable);
            let message =
                format!("`{name}` at location {start} overlaps another variable, which Vulkan does not allow");
            return Err(refusal(module, entry.variable, Code::ChoiceClash, message));
        }
        Ok(())
    }

    fn place_first_fit(&mut self, entry: &mut Entry, shares: bool) -> Result<(), Refusal> {
        let (count, width) = self.shape(entry);
        let width = if shares { width } else { COMPONENTS };
        let (stage, variable) = entry.sides().last().unwrap_or((entry.stage, entry.variable));
        let module = &self.stages[stage].module;
        let qualifiers = module[variable].qualifiers;
        let interpolation = qualifiers.interpolation.filter(|&it| it != Interpolation::Smooth);
        let scalar = module.types.innermost(module[variable].ty).scalar();
        let class = scalar.map(|scalar| (scalar, interpolation, qualifiers.sampling, qualifiers.is_patch()));
        let has_room =
            |row: &Row| row.used_components == 0 || row.class == class && row.used_components + width <= COMPONENTS;
        let mut start = 0;
        loop {
            let rows = self.rows(entry, start, count)?;
            match rows.iter().rposition(|row| !has_room(row)) {
                Some(full) => start += full as u32 + 1,
                None => {
                    let component = rows.iter().map(|row| row.used_components).max().unwrap_or(0);
                    rows.fill(Row { fixed: 0, used_components: component + width, class });
                    (entry.location, entry.component) = (Some(start), component);
                    return Ok(());
                }
            }
        }
    }

    fn rows(&mut self, entry: &Entry, start: u32, count: u32) -> Result<&mut [Row], Refusal> {
        let end = start.saturating_add(count);
        if end > MOST_LOCATIONS {
            let module = &self.stages[entry.stage].module;
            let message =
                format!("`{}` needs a location past {MOST_LOCATIONS}", interface_name(module, entry.variable));
            return Err(refusal(module, entry.variable, Code::SpirvLimit, message));
        }
        if self.rows.len() < end as usize {
            self.rows.resize(end as usize, Row::default());
        }
        Ok(&mut self.rows[start as usize..end as usize])
    }

    /// The locations that an entry takes, and the components in each.
    fn shape(&self, entry: &Entry) -> (u32, u8) {
        let module = &self.stages[entry.stage].module;
        let ty = module.type_per_vertex(entry.variable);
        (module.types.locations(ty), width(module, ty).map_or(COMPONENTS, |width| width.min(COMPONENTS)))
    }
}

impl Entry {
    fn sides(&self) -> impl Iterator<Item = (usize, VariableId)> + use<> {
        std::iter::once((self.stage, self.variable)).chain(self.feeds.map(|input| (self.stage + 1, input)))
    }
}

/// The 32-bit components of a scalar or a vector, or of each in an array.
fn width(module: &Module, ty: Type) -> Option<u8> {
    let vector = module.types.innermost(ty).as_numeric().filter(|numeric| !numeric.is_matrix())?;
    Some(vector.rows * vector.scalar.bytes().div_ceil(4) as u8)
}

/// A built-in takes a location only if a pass has given it one.
fn entries_of(
    module: &Module,
    stage: usize,
    variables: impl Iterator<Item = VariableId>,
    is_wanted: fn(Storage) -> bool,
) -> impl Iterator<Item = Entry> {
    let takes_location = move |&id: &VariableId| {
        is_wanted(module[id].storage()) && (!module.is_builtin(id) || module[id].qualifiers.layout.location.is_some())
    };
    variables.filter(takes_location).map(move |variable| Entry {
        stage,
        variable,
        feeds: None,
        location: None,
        component: 0,
    })
}

/// Whether transform feedback takes it, or one of its members.
fn is_captured(module: &Module, id: VariableId) -> bool {
    let members = &module[module.types.fields_of(module.types.innermost(module[id].ty))];
    module[id].qualifiers.layout.capture.is_some() || members.iter().any(|it| it.qualifiers.layout.capture.is_some())
}

fn has_located_members(module: &Module, ty: Type) -> bool {
    let members = &module[module.types.fields_of(module.types.innermost(ty))];
    members.iter().any(|member| member.qualifiers.layout.location.is_some())
}
