//! Gives locations to vertex inputs, varyings and fragment outputs.

use super::assignment::{Assignment, Pipeline, Refusal, interface_name};
use crate::config::Config;
use crate::diagnostic::Code;
use crate::ir::{Field, Module, Storage, Usage, VariableId};
use crate::lang::{BuiltinVariable, Interpolation, Sampling, Scalar, Stage, Type};
use std::cmp::Reverse;

/// Every Vulkan device has this many locations between two stages. Varyings that need more share locations.
const GUARANTEED_LOCATIONS: u32 = 16;
/// Far more than any device has.
pub const MOST_LOCATIONS: u32 = 1024;
const COMPONENTS: u8 = 4;

#[derive(Default)]
pub struct Scratch {
    entries: Vec<Entry>,
    rows: Vec<Row>,
}

/// What takes one run of locations: a variable, and perhaps the input of the next stage that it feeds.
#[derive(Clone, Copy)]
struct Entry {
    stage: Stage,
    variable: VariableId,
    feeds: Option<(Stage, VariableId)>,
}

/// One location.
#[derive(Clone, Copy, Default)]
struct Row {
    used_components: u8,
    class: Option<Class>,
}

/// What the variables in one location must agree on.
type Class = (Scalar, Option<Interpolation>, Option<Sampling>, bool);

pub fn assign(
    assignment: &mut Assignment,
    pipeline: Pipeline,
    config: &Config,
    scratch: &mut Scratch,
) -> Result<(), Refusal> {
    let mut placer = Placer { assignment, pipeline, config, scratch };
    let mut producer = None;
    for module in pipeline.modules() {
        match producer {
            Some(producer) => placer.place_varyings(producer, module)?,
            None => placer.place_open_end(module, |storage| storage == Storage::Input)?,
        }
        producer = Some(module);
    }
    match producer {
        Some(last) if last.stage == Stage::Fragment => placer.place_fragment_outputs(last),
        Some(last) => placer.place_open_end(last, Storage::is_output),
        None => Ok(()),
    }
}

struct Placer<'a> {
    assignment: &'a mut Assignment,
    pipeline: Pipeline<'a>,
    config: &'a Config,
    scratch: &'a mut Scratch,
}

impl Placer<'_> {
    /// Vertex inputs go in the order of the source. Varyings whose other side is unknown go by name, used or not, so that
    /// stages which declare the same ones agree even if they are translated apart.
    fn place_open_end(&mut self, module: &Module, is_wanted: fn(Storage) -> bool) -> Result<(), Refusal> {
        let are_attributes = module.stage == Stage::Vertex && is_wanted(Storage::Input);
        let entries = own_variables(module, is_wanted);
        let entries = entries.filter(|entry| !are_attributes || module[entry.variable].usage.contains(Usage::USED));
        self.scratch.entries.clear();
        self.scratch.entries.extend(entries);
        if !are_attributes {
            self.scratch.entries.sort_unstable_by_key(|entry| interface_name(module, entry.variable));
        }
        self.place_entries(!are_attributes)
    }

    /// An output that nothing reads takes no room, unless the invocations of a control shader share it.
    fn place_varyings(&mut self, producer: &Module, consumer: &Module) -> Result<(), Refusal> {
        let mut entries = std::mem::take(&mut self.scratch.entries);
        entries.clear();
        entries.extend(own_variables(producer, Storage::is_output));
        entries.sort_unstable_by_key(|entry| entry.variable.index());
        for connection in self.pipeline.connections.iter().filter(|it| it.producer == producer.stage) {
            if let Ok(position) = entries.binary_search_by_key(&connection.output.index(), |it| it.variable.index()) {
                entries[position].feeds = Some((consumer.stage, connection.input));
            }
        }
        entries.retain(|entry| {
            let is_read = entry.feeds.is_some_and(|(_, input)| consumer[input].usage.contains(Usage::USED));
            is_read || producer.stage == Stage::TessControl || self.fixed_location(entry).is_some()
        });
        self.scratch.entries = entries;
        self.place_entries(true)
    }

    /// The two inputs of dual-source blending are numbered apart.
    fn place_fragment_outputs(&mut self, module: &Module) -> Result<(), Refusal> {
        use BuiltinVariable::*;
        for &id in module.globals.iter().filter(|&&id| module[id].usage.contains(Usage::USED)) {
            if matches!(module[id].builtin, Some(FragColor | FragData | SecondaryFragColorEXT | SecondaryFragDataEXT)) {
                self.assignment.placement_mut(module.stage, id).location = Some(0);
            }
        }
        for index in 0..2 {
            let entries = own_variables(module, Storage::is_output);
            self.scratch.entries.clear();
            self.scratch.entries.extend(entries.filter(|entry| blend_index(module, entry.variable) == index));
            self.place_entries(false)?;
        }
        Ok(())
    }

    fn place_entries(&mut self, may_share: bool) -> Result<(), Refusal> {
        let mut entries = std::mem::take(&mut self.scratch.entries);
        self.scratch.rows.clear();
        let total = entries.iter().map(|entry| self.shape(entry).0).fold(0, u32::saturating_add);
        let shares = may_share && total > GUARANTEED_LOCATIONS;
        if shares {
            entries.sort_by_key(|entry| {
                let (rows, width) = self.shape(entry);
                Reverse((width, rows))
            });
        }
        for entry in &entries {
            if let Some(location) = self.fixed_location(entry) {
                self.place_fixed(entry, location)?;
            }
        }
        for entry in &entries {
            if self.assignment.placement(entry.stage, entry.variable).location.is_none() {
                self.place_first_fit(entry, shares)?;
            }
        }
        self.scratch.entries = entries;
        Ok(())
    }

    fn fixed_location(&self, entry: &Entry) -> Option<u32> {
        let sides = || entry.sides().map(|(stage, variable)| (self.pipeline.module(stage), variable));
        let chosen = |(module, id)| self.config.vulkan.locations.get(interface_name(module, id)).copied();
        let written = |(module, id): (&Module, VariableId)| {
            let first_member = module[module.types.fields_of(module.types.innermost(module[id].ty))].first();
            module[id].qualifiers.layout.location.or(first_member.and_then(|it| it.qualifiers.layout.location))
        };
        sides().find_map(chosen).or_else(|| sides().find_map(written))
    }

    fn place_fixed(&mut self, entry: &Entry, location: u32) -> Result<(), Refusal> {
        let module = self.pipeline.module(entry.stage);
        if has_located_members(module, module[entry.variable].ty) {
            for (field, start) in member_locations(module, module[entry.variable].ty, location) {
                self.reserve(entry, start, module.types.locations(field.ty))?;
            }
        } else {
            self.reserve(entry, location, self.shape(entry).0)?;
        }
        self.record(entry, location, 0);
        Ok(())
    }

    fn reserve(&mut self, entry: &Entry, start: u32, count: u32) -> Result<(), Refusal> {
        let rows = self.rows(entry, start, count)?;
        let is_taken = rows.iter().any(|row| row.used_components > 0);
        rows.fill(Row { used_components: COMPONENTS, class: None });
        if is_taken {
            let module = self.pipeline.module(entry.stage);
            let name = interface_name(module, entry.variable);
            let message =
                format!("`{name}` at location {start} overlaps another variable, which Vulkan does not allow");
            return Err(Refusal::at(module, entry.variable, Code::ChoiceClash, message));
        }
        Ok(())
    }

    fn place_first_fit(&mut self, entry: &Entry, shares: bool) -> Result<(), Refusal> {
        let (count, width) = self.shape(entry);
        let width = if shares { width } else { COMPONENTS };
        let (stage, variable) = entry.feeds.unwrap_or((entry.stage, entry.variable));
        let module = self.pipeline.module(stage);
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
                    rows.fill(Row { used_components: component + width, class });
                    self.record(entry, start, component);
                    return Ok(());
                }
            }
        }
    }

    fn rows(&mut self, entry: &Entry, start: u32, count: u32) -> Result<&mut [Row], Refusal> {
        let end = start.saturating_add(count);
        if end > MOST_LOCATIONS {
            let module = self.pipeline.module(entry.stage);
            let message =
                format!("`{}` needs a location past {MOST_LOCATIONS}", interface_name(module, entry.variable));
            return Err(Refusal::at(module, entry.variable, Code::SpirvLimit, message));
        }
        if self.scratch.rows.len() < end as usize {
            self.scratch.rows.resize(end as usize, Row::default());
        }
        Ok(&mut self.scratch.rows[start as usize..end as usize])
    }

    fn record(&mut self, entry: &Entry, location: u32, component: u8) {
        for (stage, variable) in entry.sides() {
            let placement = self.assignment.placement_mut(stage, variable);
            (placement.location, placement.component) = (Some(location), component);
        }
    }

    /// The locations that an entry takes, and the components in each.
    fn shape(&self, entry: &Entry) -> (u32, u8) {
        let module = self.pipeline.module(entry.stage);
        let ty = per_vertex_type(module, entry.variable);
        let vector = module.types.innermost(ty).as_numeric().filter(|numeric| !numeric.is_matrix());
        (module.types.locations(ty), vector.map_or(COMPONENTS, |numeric| numeric.rows))
    }
}

impl Entry {
    fn sides(&self) -> impl Iterator<Item = (Stage, VariableId)> + use<> {
        std::iter::once((self.stage, self.variable)).chain(self.feeds)
    }
}

fn own_variables(module: &Module, is_wanted: fn(Storage) -> bool) -> impl Iterator<Item = Entry> {
    let wanted = module.globals.iter().filter(move |&&id| is_wanted(module[id].storage()) && !is_builtin(module, id));
    wanted.map(|&variable| Entry { stage: module.stage, variable, feeds: None })
}

/// A built-in variable, or an instance of `gl_PerVertex`.
pub fn is_builtin(module: &Module, id: VariableId) -> bool {
    let members = &module[module.types.fields_of(module.types.innermost(module[id].ty))];
    module[id].builtin.is_some() || members.first().is_some_and(|member| member.builtin.is_some())
}

/// The input of dual-source blending that a fragment output feeds.
pub fn blend_index(module: &Module, id: VariableId) -> u8 {
    match module[id].builtin {
        Some(BuiltinVariable::SecondaryFragColorEXT | BuiltinVariable::SecondaryFragDataEXT) => 1,
        _ => module[id].qualifiers.layout.index.unwrap_or(0),
    }
}

/// A variable's type without the array that has an element for each vertex.
pub fn per_vertex_type(module: &Module, id: VariableId) -> Type {
    let variable = &module[id];
    let is_arrayed = match module.stage {
        Stage::TessControl => true,
        Stage::TessEvaluation | Stage::Geometry => variable.storage() == Storage::Input,
        _ => false,
    };
    let array = module.types.as_array(variable.ty).filter(|_| is_arrayed && !variable.qualifiers.is_patch());
    array.map_or(variable.ty, |array| array.element)
}

pub fn has_located_members(module: &Module, ty: Type) -> bool {
    let members = &module[module.types.fields_of(module.types.innermost(ty))];
    members.iter().any(|member| member.qualifiers.layout.location.is_some())
}

/// Each member of a block, with its own location or the one after its predecessor's.
pub fn member_locations(module: &Module, ty: Type, mut next: u32) -> impl Iterator<Item = (&Field, u32)> {
    module[module.types.fields_of(module.types.innermost(ty))].iter().map(move |member| {
        let location = member.qualifiers.layout.location.unwrap_or(next);
        next = location.saturating_add(module.types.locations(member.ty));
        (member, location)
    })
}
