//! A build script for the mozangle crate that links its shim against the chamfer under `$CHAMFER_PREFIX`.

use std::env;
use std::path::Path;

const SHIM: &str = "src/shaders/glslang-c.cpp";

fn main() {
    let prefix = env::var("CHAMFER_PREFIX").expect("CHAMFER_PREFIX names where chamfer is installed");
    let include = format!("{prefix}/include");
    cc::Build::new().cpp(true).std("c++17").include(&include).file(SHIM).compile("glslang_glue");
    println!("cargo:rerun-if-env-changed=CHAMFER_PREFIX");
    println!("cargo:rustc-link-search={prefix}/lib");
    println!("cargo:rustc-link-lib=dylib=chamfer");

    bindgen::builder()
        .header(SHIM)
        .clang_args(["-x", "c++", "-std=c++17", "-I", &include])
        .opaque_type("std.*")
        .allowlist_item("Sh.*|GLSLang.*")
        .rustified_enum("Sh.*")
        .generate()
        .expect("the shim parses")
        .write_to_file(Path::new(&env::var("OUT_DIR").unwrap()).join("glslang_glue_bindings.rs"))
        .expect("the bindings are written");
}
