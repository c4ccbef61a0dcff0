//! Any text, as the `chamfer.toml` of a small project.

#![no_main]

use chamfer::project::{Project, Settings};
use chamfer::{Compiler, Spec};
use std::collections::BTreeMap;
use std::path::PathBuf;

libfuzzer_sys::fuzz_target!(|manifest: &str| {
    let files = [
        ("/chamfer.toml", manifest),
        ("/a.vert", "#include \"b.glsl\"\nvoid main() { gl_Position = vec4(B); }"),
        ("/a.frag", "void main() { gl_FragColor = vec4(1); }"),
        ("/b.glsl", "#ifndef B\n#define B 1\n#endif"),
    ];
    let files: BTreeMap<PathBuf, String> =
        files.into_iter().map(|(path, text)| (path.into(), text.to_owned())).collect();
    let paths = ["/a.vert", "/a.frag", "/b.glsl"].map(PathBuf::from);
    std::hint::black_box(Project::new(&files, Settings::default()).check(&paths, &mut Compiler::new(Spec::WebGl)));
});
