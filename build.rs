//! Compiles the grammar, and turns `builtins/` into the static tables that `src/lang/` includes.

#[path = "build/mod.rs"]
mod build;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=builtins");
    println!("cargo::rerun-if-changed=grammar");
    for (file, code) in build::tables() {
        std::fs::write(out.join(file), code)?;
    }

    // Some inlining pays only where speed comes before size, which it does not in the WebAssembly.
    let level = std::env::var("OPT_LEVEL")?;
    let (for_speed, for_size) = (matches!(&*level, "2" | "3"), matches!(&*level, "s" | "z"));
    println!("cargo::rustc-check-cfg=cfg(for_speed)");
    if for_speed {
        println!("cargo::rustc-cfg=for_speed");
    }
    build::parser::generate(&out, for_speed, for_size)
}
