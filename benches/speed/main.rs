//! chamfer beside its peers, and each of its features alone. `docs/performance.md` has the method.
//!
//! `cargo bench --bench speed -- [PART…] [--cases FILE] [--chart FILE]`

mod cases;
mod chart;
mod features;
mod keystroke;
mod peers;
mod process;
mod scaling;
mod startup;

use clap::{Parser, ValueEnum};
use std::path::PathBuf;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    /// What to measure. By default, all that needs no peer.
    parts: Vec<Part>,
    /// A file of cases, one JSON request a line, perhaps gzipped. By default, the shaders in `examples/`.
    #[arg(long)]
    cases: Option<PathBuf>,
    /// Draws the races as an SVG file.
    #[arg(long)]
    chart: Option<PathBuf>,
    /// One job of `scaling`: its feature, shape and size.
    #[arg(long, hide = true, num_args = 3)]
    cost_of: Vec<usize>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Each stage and feature through the Rust API: time and allocations.
    Features,
    /// Each feature on generated shaders of two sizes: time and memory.
    Scaling,
    /// From a keystroke to its diagnostics, through the language server.
    Keystroke,
    /// `chamfer batch` beside ANGLE, glslang and naga.
    Races,
    /// Peak memory on very large shaders, beside the same.
    Memory,
    /// A new handle beside ANGLE's, and the command line beside `glslangValidator`.
    Startup,
    #[value(hide = true)]
    FirstCompile,
}

const WITHOUT_PEERS: &[Part] = &[Part::Features, Part::Scaling, Part::Keystroke];

fn main() -> Result {
    let arguments = Arguments::parse();
    if let [feature, shape, size] = arguments.cost_of[..] {
        return scaling::print_cost(feature, shape, size);
    }
    let cases = || cases::load(arguments.cases.as_deref());
    let parts = if arguments.parts.is_empty() { WITHOUT_PEERS } else { &arguments.parts };
    for part in parts {
        match part {
            Part::Features => features::print_table(&cases()?),
            Part::Scaling => scaling::print_table()?,
            Part::Keystroke => keystroke::print_table(&cases()?)?,
            Part::Races => {
                let bars = peers::print_races(&cases()?)?;
                if let Some(path) = &arguments.chart {
                    std::fs::write(path, chart::draw(&bars))?;
                }
            }
            Part::Memory => peers::print_memory()?,
            Part::Startup => startup::print_table(&cases()?)?,
            Part::FirstCompile => startup::print_first_compile(),
        }
    }
    Ok(())
}
