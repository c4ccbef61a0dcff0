//! The passes of the target `minified`. They make the code shorter, and add nothing for safety or for drivers.
//!
//! None changes the precision of an operation, or moves a derivative into other control flow.

mod census;
mod expressions;
mod functions;
mod globals;
mod literals;
mod names;
mod precisions;
mod statements;
mod variables;

use super::context::Lowering;
use super::{glsl, safety};
use census::Census;
use std::ops::ControlFlow;

/// Each round gives the next one work, as when inlining a function leaves variables that are used once. Hardly any
/// shader gains from more.
const ROUNDS: usize = 6;

/// No rewrite nests code deeper than this, which is far within a browser's limit.
const DEEPEST: u16 = 60;

passes! {
    glsl::precision::keep_constant_precision,
    #[cfg(feature = "desktop-in")]
    super::desktop::plain::write_plainly,
    safety::globals::defer_initializers,
    shrink_code,
    functions::restore_returns,
    globals::drop_unused_globals,
    globals::group_globals,
    #[cfg(feature = "desktop-in")]
    super::desktop::edition::choose_edition,
    glsl::essl::choose_essl,
    glsl::builtin_variables::adapt_builtin_variables,
    glsl::samplers::select_samplers,
    glsl::blocks::fix_block_layouts,
    names::shorten_names,
    // After these, the module is good only for the writer.
    literals::shorten_literals,
    precisions::choose_default_precisions,
}

pub fn minify(cx: &mut Lowering) -> ControlFlow<()> {
    cx.header.is_compact = true;
    run_passes(cx)
}

fn shrink_code(cx: &mut Lowering) {
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        for step in [statements::simplify_statements, variables::inline_variables, functions::inline_functions] {
            if cx.has_failed() {
                return;
            }
            let census = Census::take(cx.module);
            has_changed |= step(cx.module, &census);
        }
        if !has_changed {
            return;
        }
    }
    let census = Census::take(cx.module);
    statements::simplify_statements(cx.module, &census);
}
