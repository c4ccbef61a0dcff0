//! `include/chamfer.h` is what cbindgen makes of the source. `UPDATE=1` writes it anew.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate().unwrap();
    let mut generated = Vec::new();
    bindings.write(&mut generated);
    let path = root.join("include/chamfer.h");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let header = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(header.as_bytes() == generated, "run this test with UPDATE=1");
}
