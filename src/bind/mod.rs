//! Gives the lowered stages of a program their locations, offsets, sets and bindings, and stores those in the IR.
//!
//! A writer reads them there, and the public layout is made from the same modules.
//!
//! Depends on `vulkan`, `lower`, `link`, `reflect`, `ir`, `diagnostic`, `source`, `config` and `lang`.

mod attachments;
mod describe;
mod descriptors;
#[cfg(feature = "foreign")]
mod listing;
mod locations;
mod loose;
#[cfg(feature = "foreign")]
mod numbers;
#[cfg(feature = "vulkan-in")]
mod opengl;
mod per_vertex;
mod slots;

#[cfg(feature = "spirv")]
pub use describe::describe;
#[cfg(feature = "foreign")]
pub use listing::list_bindings;

use crate::config::{Config, Slot};
use crate::diagnostic::{Code, Refusal};
use crate::ir::{Module, VariableId};
use crate::lang::Stage;
use crate::link::Connection;
use crate::lower::Lowered;
use descriptors::{Binding, Use};

/// What binding leaves behind, and the storage that it reuses.
#[derive(Default)]
pub struct Binder {
    descriptors: Vec<Binding>,
    uses: Vec<Use>,
    locations: locations::Scratch,
    loose: Vec<loose::Placed>,
    taken_slots: hashbrown::HashSet<Slot>,
    /// Whether it chose a number that a stage which it has not seen must agree with.
    pub has_guessed: bool,
}

impl Binder {
    /// `stages` are those of a linked program, or a lone shader, in the order that they run.
    pub fn bind(&mut self, stages: &mut [Lowered], connections: &[Connection], config: &Config) -> Result<(), Refusal> {
        // What is added here grows only with what is there.
        stages.iter_mut().for_each(|stage| stage.module.limit_nodes(u32::MAX));
        #[cfg(feature = "foreign")]
        if config.target.lists_bindings() {
            return self.bind_foreign(stages, connections, config);
        }
        // Whatever compiles a text declares the whole of these blocks.
        if !config.target.is_text() {
            per_vertex::match_blocks(stages, config);
        }
        let guessed_locations = locations::assign(stages, connections, config, &mut self.locations)?;
        #[cfg(feature = "vulkan-in")]
        if config.follows_gl_spirv() {
            let guessed_numbers = opengl::assign(stages, config)?;
            self.has_guessed = guessed_locations || guessed_numbers && !is_whole(stages);
            return Ok(());
        }
        if let Some(last) = stages.last_mut().filter(|last| last.module.stage == Stage::Fragment) {
            attachments::fetch_framebuffer(&mut last.module);
        }
        loose::gather_uniforms(stages, &mut self.loose)?;
        descriptors::gather(stages, config, &mut self.descriptors, &mut self.uses)?;
        let guessed_slots = slots::assign(&mut self.descriptors, stages, config, &mut self.taken_slots)?;
        self.has_guessed = guessed_locations || guessed_slots && !is_whole(stages);
        for &Use { stage, variable, descriptor } in &self.uses {
            let Slot { set, binding } = self.descriptors[descriptor].slot;
            let layout = &mut stages[stage].module[variable].qualifiers.layout;
            (layout.set, layout.binding) = (Some(set), Some(binding));
        }
        Ok(())
    }

    /// The first attribute of the vertex shader that could not keep its location.
    pub fn moved_attribute(&self) -> Option<VariableId> {
        self.locations.moved_attribute
    }

    /// For WGSL, HLSL and Metal. Each stage's record gets its ports and its resources.
    #[cfg(feature = "foreign")]
    fn bind_foreign(
        &mut self,
        stages: &mut [Lowered],
        connections: &[Connection],
        config: &Config,
    ) -> Result<(), Refusal> {
        let target = config.target.backend().foreign();
        let guessed_locations = locations::assign(stages, connections, config, &mut self.locations)?;
        crate::lower::shape::foreign::agree_on_ports(stages, target);
        loose::gather_uniforms(stages, &mut self.loose)?;
        let guessed_numbers = numbers::assign(stages, config, target)?;
        self.has_guessed = guessed_locations || guessed_numbers && !is_whole(stages);
        Ok(())
    }
}

/// Whether no other stage can share a pipeline with these.
fn is_whole(stages: &[Lowered]) -> bool {
    let has = |wanted| stages.iter().any(|stage| stage.module.stage == wanted);
    has(Stage::Compute) || has(Stage::Mesh) && has(Stage::Fragment) || has(Stage::Vertex) && has(Stage::Fragment)
}

fn refusal(module: &Module, variable: VariableId, code: Code, message: String) -> Refusal {
    Refusal { stage: module.stage, code, span: module[variable].span, message }
}

/// The name that matches across stages: for a block, that of its type.
fn interface_name(module: &Module, variable: VariableId) -> &str {
    let ty = module[variable].ty;
    match module.types.as_struct(module.types.innermost(ty)).filter(|_| module.types.is_block(ty)) {
        Some(block) => module.name(block.name),
        None => module.name(module[variable].name),
    }
}
