//! What a whole process costs.

use crate::Result;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

pub const CHAMFER: &str = env!("CARGO_BIN_EXE_chamfer");

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall_seconds: f64,
    pub processor_seconds: f64,
    pub peak_bytes: u64,
}

pub fn measure(command: &mut Command) -> Result<Cost> {
    let (start, program) = (Instant::now(), command.get_program().display().to_string());
    let spawned = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let used = spawned.map_err(|error| format!("{program}: {error}"))?.wait4()?;
    if used.status.code().is_none() {
        return Err(format!("{program} ended with {}", used.status).into());
    }
    Ok(Cost {
        wall_seconds: start.elapsed().as_secs_f64(),
        processor_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        peak_bytes: used.rusage.maxrss,
    })
}

/// The medians of ours and of the peer's, taken in turn so that a busy machine slows both.
pub fn in_turn(rounds: usize, ours: impl Fn() -> Result<f64>, peer: impl Fn() -> Result<f64>) -> Result<[f64; 2]> {
    let pairs: Vec<[f64; 2]> = (0..rounds).map(|_| Ok([ours()?, peer()?])).collect::<Result<_>>()?;
    Ok([0, 1].map(|side| {
        let mut values: Vec<f64> = pairs.iter().map(|pair| pair[side]).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    }))
}
