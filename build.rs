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
    // Forced, since a parser that is already there may have been changed below.
    lalrpop::Configuration::new().force_build(true).set_in_dir("grammar").set_out_dir(&out).process()?;
    // Some inlining pays only where speed comes before size, which it does not in the WebAssembly.
    println!("cargo::rustc-check-cfg=cfg(for_speed)");
    if std::env::var("OPT_LEVEL")? == "3" {
        println!("cargo::rustc-cfg=for_speed");
        inline_goto(&out.join("essl.rs"))?;
    }
    Ok(())
}

/// Each reduction knows its nonterminal. Once the table of gotos is inlined, the parser need not jump on that again.
fn inline_goto(parser: &std::path::Path) -> std::io::Result<()> {
    let code = std::fs::read_to_string(parser)?;
    std::fs::write(parser, code.replace("fn __goto(", "#[inline(always)] fn __goto("))
}
