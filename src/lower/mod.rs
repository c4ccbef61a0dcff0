//! IR to IR: makes a checked module safe, and fit for its target. A pass is a file, and [`PASSES`] is the one table
//! that says which run for which target, in which order, and why.
//!
//! Passes work on a copy of the module, in place (see `ir/rewrite.rs`). On the default path none walks the tree: each
//! reads the module's notes or scans one arena, and so costs next to nothing when it has no work.
//!
//! Depends on `ir`, `config`, `diagnostic`, `source` and `lang`.

mod context;
mod safety;

pub use context::{Lowered, Lowering};

use crate::arena::Reuse;
use crate::config::Config;
use crate::diagnostic::Diagnostics;
use crate::ir::Module;
use crate::source::Source;

struct Pass {
    name: &'static str,
    applies: fn(&Config) -> bool,
    run: fn(&mut Lowering),
}

/// Each row is a pass, and the targets and options for which it runs.
macro_rules! passes {
    ($($pass:path: |$config:pat_param| $applies:expr,)*) => {
        const PASSES: &[Pass] = &[$(Pass { name: stringify!($pass), applies: |$config| $applies, run: $pass }),*];
    };
}

passes! {
    // First the passes that follow the checker's notes, before any node has moved.
    safety::clamp_indices: |config| config.options.clamp_indices,

    // What a pass puts at the start of `main` runs before what earlier passes put there. So globals are zero when their
    // initializers run, and outputs before those may write them.
    safety::defer_initializers: |_| true,
    safety::hoist_case_declarations: |config| config.options.init_locals,
    safety::zero_locals: |config| config.options.init_locals,
    safety::zero_shared: |config| config.options.init_shared,
    safety::zero_outputs: |_| true,
    safety::return_zero: |_| true,
}

/// Fills `lowered` from a sound module. If the target cannot hold the shader, `diagnostics` has an error afterwards.
pub fn lower(module: &Module, source: &Source, config: &Config, lowered: &mut Lowered, diagnostics: &mut Diagnostics) {
    lowered.module.copy_from(module);
    let mut lowering = Lowering::new(lowered, source, config, diagnostics);
    lowering.verify("the checker");
    for pass in PASSES.iter().filter(|pass| (pass.applies)(config)) {
        (pass.run)(&mut lowering);
        if lowering.has_failed() {
            return;
        }
        lowering.verify(pass.name);
    }
}
