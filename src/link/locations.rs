//! The locations of attributes, fragment outputs and uniforms, and the offsets of atomic counters.

use super::Linker;
use crate::claims::{Claim, overlaps};
use crate::config::Config;
use crate::diagnostic::Code;
use crate::lang::{Feature, Resource, Stage};
use crate::reflect::{COLUMNS, COUNTER_BYTES, Grid, Reflection, Variable};
use hashbrown::HashSet;

/// The attributes that take locations, each with its first if there is room.
pub fn attribute_locations<'a>(stage: &'a Reflection, config: &Config) -> Vec<(Variable<'a>, Option<u32>)> {
    let counts_all = config.spec.is_webgl() && Feature::LocationLayout.is_in(stage.module.dialect());
    let counts = |it: &Variable| !it.is_builtin() && (counts_all || it.is_active() || it.location().is_some());
    first_fit(stage.attributes().filter(counts).collect(), config.resources.count(Resource::MaxVertexAttribs))
}

/// The fragment outputs that take locations, each with its first if there is room.
pub fn output_locations<'a>(stage: &'a Reflection, config: &Config) -> Vec<(Variable<'a>, Option<u32>)> {
    first_fit(stage.outputs().filter(|it| !it.is_builtin()).collect(), config.resources.count(Resource::MaxDrawBuffers))
}

/// Keeps written locations, and gives each other variable the first that are free.
fn first_fit(variables: Vec<Variable>, available: u32) -> Vec<(Variable, Option<u32>)> {
    let mut grid = Grid::new(available);
    let mut placed: Vec<_> = variables.into_iter().map(|variable| (variable, None)).collect();
    for is_written in [true, false] {
        for (variable, first) in placed.iter_mut().filter(|(it, _)| it.location().is_some() == is_written) {
            let count = variable.tally().vectors;
            *first = variable.location().or_else(|| grid.first_fit(count, 0..COLUMNS));
            *first = first.filter(|first| first.saturating_add(count) <= available);
            first.iter().for_each(|&first| grid.fill(first..first + count, 0..COLUMNS));
        }
    }
    placed
}

impl<'a> Linker<'a, '_> {
    pub(super) fn check_locations(&mut self) {
        for stage in self.stages {
            if stage.stage() == Stage::Vertex {
                self.check_room(attribute_locations(stage, self.config), "attribute", Resource::MaxVertexAttribs);
                let claim = |it: Variable<'a>| Some(Claim::new(0, it.location()?, it.tally().vectors, it));
                // The checker has compared Vulkan's, by component.
                if !self.has(Feature::AliasedAttributes) && !self.is_vulkan() {
                    self.check_overlaps(stage.attributes().filter_map(claim).collect(), "attribute", "location");
                }
            } else if stage.stage() == Stage::Fragment {
                self.check_room(output_locations(stage, self.config), "output", Resource::MaxDrawBuffers);
            }
        }
        if self.has(Feature::CountedResources) || !self.has(Feature::CountedTotals) {
            self.check_uniform_locations();
            self.check_counter_offsets();
        }
    }

    fn check_room(&mut self, placed: Vec<(Variable<'a>, Option<u32>)>, kind: &str, resource: Resource) {
        if let Some(&(variable, _)) = placed.iter().find(|(_, first)| first.is_none()) {
            let limit = self.config.resources[resource];
            let message =
                format!("there is no room for {kind} `{}` in {limit} locations ({resource})", variable.name());
            self.report(Code::ResourceExceeded, variable, message);
        }
    }

    /// A written location is taken even if its uniform is not active.
    fn check_uniform_locations(&mut self) {
        let claim = |it: Variable<'a>| Some(Claim::new(0, it.location()?, it.tally().elements, it));
        let claims: Vec<_> = self.uniforms().filter_map(claim).collect();
        let mut counted = HashSet::new();
        let taking =
            self.uniforms().filter(|it| (it.is_active() || it.location().is_some()) && counted.insert(it.name()));
        let total: u64 = taking.map(|uniform| u64::from(uniform.tally().elements)).sum();
        let needed = claims.iter().map(|claim| claim.range.end).fold(total, u64::max);
        self.check_limit(None, needed, "uniform locations", Resource::MaxUniformLocations);
        self.check_overlaps(claims, "uniform", "location");
    }

    fn check_counter_offsets(&mut self) {
        let bytes = |counter: Variable| u64::from(counter.tally().counters) * u64::from(COUNTER_BYTES);
        let claim = |it: Variable<'a>| Some(Claim::new(it.binding()?, it.offset()?, bytes(it), it));
        let claims: Vec<_> = self.uniforms().filter_map(claim).collect();
        let needed = claims.iter().map(|claim| claim.range.end).max().unwrap_or(0);
        self.check_limit(None, needed, "bytes in one atomic counter buffer", Resource::MaxAtomicCounterBufferSize);
        self.check_overlaps(claims, "atomic counter", "offset");
    }

    fn check_overlaps(&mut self, mut claims: Vec<Claim<Variable<'a>>>, kind: &str, unit: &str) {
        for [first, second] in overlaps(&mut claims) {
            let (name, other) = (second.owner.name(), first.owner.name());
            if name != other {
                let message = format!("{kind}s `{other}` and `{name}` both take {unit} {}", second.range.start);
                let label = format!("`{other}` starts at {unit} {}", first.range.start);
                self.report_pair(Code::OverlappingLocations, second.owner, message, first.owner, label);
            }
        }
    }
}
