//! What each stage, and the program as a whole, may use of uniforms, blocks and their kin.

use super::Linker;
use super::active::{is_listable, is_listed};
use super::counted::{self, Counted};
use super::uniforms::block_kind;
use crate::diagnostic::{Code, Place};
use crate::ir::Storage;
use crate::lang::Resource::{self, *};
use crate::lang::{BuiltinVariable, Feature, Stage};
use crate::reflect::{Block, Reflection, RegisterMap, Shapes, Tally, Variable};
use hashbrown::HashSet;

impl<'a> Linker<'a, '_> {
    pub(super) fn check_limits(&mut self) {
        if self.has(Feature::CountedTotals) {
            self.check_totals();
        }
        for stage in self.stages.iter().filter(|stage| stage.stage() == Stage::Compute) {
            self.check_work_group(stage);
        }
        if !self.diagnostics.has_errors() && !is_listable(self.stages, &self.config.limits) {
            let message = "the program has too many active variables (limits `reflected_variables` and `output_bytes`)";
            self.report_whole(Code::LimitExceeded, message.to_owned());
        }
    }

    fn check_totals(&mut self) {
        let uniforms: Vec<Tally> = self.stages.iter().map(tally_uniforms).collect();
        let counts_all = self.is_webgl();
        let buffers = |block: Block| if counts_all || block.is_active() { u64::from(block.count()) } else { 0 };
        self.check_counted(counted::SAMPLERS, &|position, _| uniforms[position].samplers.into());
        self.check_counted(counted::UNIFORM_BLOCKS, &|_, stage| stage.uniform_blocks().map(buffers).sum());
        if self.has(Feature::CountedResources) {
            self.check_counted(counted::COUNTERS, &|position, _| uniforms[position].counters.into());
            self.check_counted(counted::COUNTER_BUFFERS, &|_, stage| counter_buffers(stage));
            let images = self.check_counted(counted::IMAGES, &|position, _| uniforms[position].images.into());
            let blocks =
                self.check_counted(counted::STORAGE_BLOCKS, &|_, stage| stage.storage_blocks().map(buffers).sum());
            let outputs =
                self.stages.iter().flat_map(|stage| stage.outputs()).filter(|it| it.is_active() && !it.is_builtin());
            let all = images + blocks + outputs.map(|output| u64::from(output.tally().vectors)).sum::<u64>();
            if images + blocks > 0 {
                self.check_limit(None, all, "images, storage blocks and outputs", MaxCombinedShaderOutputResources);
            }
        }
        for (stage, uniforms) in self.stages.iter().zip(uniforms) {
            self.check_uniform_room(stage, uniforms);
            self.check_block_sizes(stage);
        }
    }

    /// Whether `amount` is within the limit of a stage, or with `None` of the program.
    pub(super) fn check_limit(&mut self, stage: Option<Stage>, amount: u64, noun: &str, resource: Resource) -> bool {
        let limit = self.config.resources.count(resource);
        if amount > limit.into() {
            let user = stage.map_or("program".to_owned(), |stage| format!("{} shader", stage.description()));
            let message = format!("the {user} needs {amount} {noun}, but {resource} is {limit}");
            let blamed = self.stages.iter().find(|it| Some(it.stage()) == stage).unwrap_or(&self.stages[0]);
            self.diagnostics.report(blamed.shader.source(), Code::ResourceExceeded, Place::Nowhere, message);
        }
        amount <= limit.into()
    }

    /// Gives the sum over all stages, or 0 once it has been reported.
    fn check_counted(&mut self, counted: Counted, count: &dyn Fn(usize, &Reflection) -> u64) -> u64 {
        let (mut total, mut fits) = (0, true);
        for (position, stage) in self.stages.iter().enumerate() {
            let amount = count(position, stage);
            if let Some(limit) = counted.limit_in(stage.stage()) {
                fits &= self.check_limit(Some(stage.stage()), amount, counted.noun, limit);
            }
            total += amount;
        }
        // The combined limits are those of a pipeline that draws.
        let is_combined = self.stages[0].stage() != Stage::Compute;
        if fits && (!is_combined || self.check_limit(None, total, counted.noun, counted.combined)) { total } else { 0 }
    }

    fn check_uniform_room(&mut self, stage: &'a Reflection<'a>, uniforms: Tally) {
        let rows = u64::from(stage.uniform_rows);
        let (needed, available, unit) = if self.is_webgl() {
            // Chromium packs nothing, and makes a uniform of each of these.
            let emulated = [BuiltinVariable::DrawID, BuiltinVariable::BaseVertex, BuiltinVariable::BaseInstance];
            let emulated =
                stage.attributes().filter(|it| it.builtin.is_some_and(|builtin| emulated.contains(&builtin)));
            (u64::from(uniforms.vectors) + emulated.count() as u64, rows, "vectors")
        } else if !self.has(Feature::RegisterPacking) {
            (uniforms.components.into(), rows * 4, "components")
        } else {
            return self.check_uniform_packing(stage, stage.active_uniforms().collect(), Shapes::Uniforms);
        };
        if needed > available {
            let (user, resource) = (stage.stage().description(), stage.uniform_resource());
            let message =
                format!("too many uniforms: the {user} shader needs {needed} {unit}, but has {available} ({resource})");
            let largest = stage.active_uniforms().max_by_key(|uniform| uniform.tally().vectors);
            match largest {
                Some(largest) => self.report(Code::ResourceExceeded, largest, message),
                None => self.report_whole(Code::ResourceExceeded, message),
            };
        }
    }

    pub(super) fn check_uniform_packing(&mut self, stage: &Reflection, uniforms: Vec<Variable<'a>>, shapes: Shapes) {
        let rows = stage.uniform_rows;
        // A matrix is at most twice as high as it has columns.
        let most_rows = |it: &Variable| 2 * u64::from(it.tally().vectors) + u64::from(it.types().scalars(it.ty));
        if uniforms.iter().map(most_rows).sum::<u64>() <= rows.into() {
            return;
        }
        let map = RegisterMap::of_variables(rows, &uniforms, shapes, &self.config.limits);
        if let Some(left_over) = map.first_left_over() {
            let (name, resource) = (&left_over.name, stage.uniform_resource());
            let message = format!("too many uniforms: there is no room for `{name}` in {rows} vectors ({resource})");
            self.report(Code::ResourceExceeded, uniforms[left_over.variable], message);
        }
    }

    fn check_block_sizes(&mut self, stage: &'a Reflection<'a>) {
        for block in stage.all_blocks().filter(is_listed) {
            let resource = if block.is_storage() { MaxShaderStorageBlockSize } else { MaxUniformBlockSize };
            let (size, limit) = (block.size(), self.config.resources.count(resource));
            if size > limit {
                let (kind, name) = (block_kind(block.0), block.name());
                let message = format!("{kind} `{name}` takes {size} bytes, but {resource} is {limit}");
                self.report(Code::ResourceExceeded, block.0, message);
            }
        }
    }

    fn check_work_group(&mut self, stage: &Reflection) {
        let invocations =
            stage.module.layout.local_size.into_iter().flatten().map(u64::from).fold(1, u64::saturating_mul);
        let shared = stage.stored(Storage::Shared).filter(Variable::is_active);
        let bytes = shared.map(|variable| variable.types().unpadded_bytes(variable.ty)).sum();
        self.check_limit(Some(Stage::Compute), invocations, "invocations", MaxComputeWorkGroupInvocations);
        self.check_limit(Some(Stage::Compute), bytes, "bytes of shared memory", MaxComputeSharedMemorySize);
    }
}

fn tally_uniforms(stage: &Reflection) -> Tally {
    stage.active_uniforms().map(|uniform| uniform.tally()).fold(Tally::default(), Tally::plus)
}

fn counter_buffers(stage: &Reflection) -> u64 {
    let counters = stage.active_uniforms().filter(|uniform| uniform.tally().counters > 0);
    counters.map(|counter| counter.binding()).collect::<HashSet<_>>().len() as u64
}
