//! Declarations that nothing uses.

use crate::ir::Storage;
use crate::lang::Stage;
use crate::lower::context::Lowering;
use crate::lower::reach::mentioned_variables;

/// Leaves out the variables and blocks of the interface that the output would only declare.
///
/// Why: some drivers count them against their limits. An output to another stage stays, since that one may read it.
pub fn remove_inactive_variables(cx: &mut Lowering) {
    let module = &mut *cx.module;
    let is_mentioned = mentioned_variables(module);
    let keeps_outputs = module.stage != Stage::Fragment || cx.config.options.retain_inactive_fragment_outputs;
    module.globals.retain(|&id| {
        let variable = &module.variables[id];
        let is_spared = match variable.storage() {
            Storage::Input | Storage::Uniform | Storage::Buffer | Storage::Shared => false,
            Storage::Output | Storage::InputOutput => keeps_outputs,
            _ => true,
        };
        is_spared || variable.builtin.is_some() || is_mentioned[id.index()]
    });
}
