//! Checks `builtins/library/` for the passes, which know nothing of the front half.

use super::Compiler;
use crate::ir::Module;
use crate::lang::{Spec, Stage};
use crate::lower::Library;

impl Default for Library {
    fn default() -> Library {
        Library::checked_by(check)
    }
}

fn check(file: &str) -> Box<Module> {
    let strings = ["#version 320 es\n", file, "void main() {}\n"];
    let shader = Compiler::new(Spec::Gles32).check_strings(Stage::Vertex, &strings);
    debug_assert!(shader.is_valid(), "the library is wrong: {}", shader.info_log());
    Box::new(shader.storage.module)
}
