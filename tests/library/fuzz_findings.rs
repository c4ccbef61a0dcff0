//! Inputs on which a target of `fuzz/` once broke a promise.

use crate::support::check_translations;
use chamfer::{Compiler, Spec, Stage};

#[test]
fn frag_data_that_is_passed_whole_keeps_its_extension() {
    let source = "#extension GL_EXT_draw_buffers : require
        void fill(out lowp vec4 all[gl_MaxDrawBuffers]) { all[1] = vec4(1); }
        void main() { fill(gl_FragData); }";
    let mut compiler = Compiler::new(Spec::Gles3);
    let shader = compiler.check(Stage::Fragment, source);
    assert_eq!(check_translations(&mut compiler, &shader), Ok(()));
}
