//! The `chamfer` command: thin fronts over the library. Each subcommand has a module.

mod batch;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Checks, links, reflects and translates GLSL ES shaders.
#[derive(Parser)]
#[command(name = "chamfer", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Answers one JSON request a line, for build systems and test harnesses
    Batch,
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Batch => batch::serve().map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
