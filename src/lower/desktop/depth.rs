//! The depth that a fragment shader writes.

use crate::ir::Storage;
use crate::lang::BuiltinVariable;
use crate::lower::context::Lowering;

/// After early tests desktop GLSL ignores the depth that a shader writes, and ESSL and Metal refuse it.
pub fn drop_late_depth(cx: &mut Lowering) {
    let module = &mut *cx.module;
    if module.layout.early_fragment_tests
        && !module.version.is_es()
        && let Some(depth) = module.builtin_variable(BuiltinVariable::FragDepth)
    {
        module.demote(depth, "ignored_depth", Storage::Global);
        module.layout.depth = None;
    }
}
