//! `chamfer batch` beside the other compilers, which `benches/peers` puts behind the same protocol.

use crate::Result;
use crate::cases::{Case, distinct_shaders};
use crate::chart::Bar;
use crate::process::{CHAMFER, Cost, in_turn, measure};
use crate::scaling::SHAPES;
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use tempfile::NamedTempFile;

const ROUNDS: usize = 7;

/// What is raced, the peer, and the output.
const RACES: [(&str, &str, &str); 5] = [
    ("Validate", "ANGLE", "none"),
    ("To ESSL", "ANGLE", "essl"),
    ("To GLSL", "ANGLE", "glsl"),
    ("To SPIR-V", "glslang", "spirv"),
    ("To SPIR-V", "naga", "spirv"),
];

/// The peers' program with its first argument.
pub fn peer(argument: &str) -> Result<Command> {
    let built = || concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/target/release/peers").into();
    let program = std::env::var_os("CHAMFER_PEERS").map_or_else(built, PathBuf::from);
    if !program.exists() {
        return Err("build the peers first: cargo build --release --manifest-path benches/peers/Cargo.toml".into());
    }
    let mut command = Command::new(program);
    command.arg(argument.to_lowercase());
    Ok(command)
}

fn ours() -> Command {
    let mut command = Command::new(CHAMFER);
    command.arg("batch");
    command
}

fn file_of(requests: &[Value]) -> Result<NamedTempFile> {
    let mut file = NamedTempFile::new()?;
    file.write_all(requests.iter().map(|request| format!("{request}\n")).collect::<String>().as_bytes())?;
    Ok(file)
}

fn cost(mut command: Command, requests: &NamedTempFile) -> Result<Cost> {
    measure(command.stdin(requests.reopen()?))
}

/// The requests for which the compiler does the whole job. A refusal is quick, and would flatter it.
fn accepted(mut command: Command, requests: Vec<Value>) -> Result<Vec<Value>> {
    let output = command.stdin(file_of(&requests)?.reopen()?).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let is_done = |request: &Value, reply: &Value| {
        reply["shaders"][0]["ok"] == true && (request["output"] != "spirv" || reply["shaders"][0]["spirv"].is_string())
    };
    let answered = requests.into_iter().zip(replies.map_while(|reply| reply.ok()));
    Ok(answered.filter(|(request, reply)| is_done(request, reply)).map(|(request, _)| request).collect())
}

/// Gives each race's name and how many times as fast we were.
pub fn print_races(cases: &[Case]) -> Result<Vec<Bar>> {
    println!("\n| Job | Peer | Shaders | chamfer, ms | Peer, ms | Ratio |\n| --- | --- | ---: | ---: | ---: | ---: |");
    let mut bars = Vec::new();
    for (job, name, output) in RACES {
        let requests = distinct_shaders(cases).into_iter().map(|(case, stage, source)| {
            let shaders = [json!({"stage": stage.spelling(), "source": source})];
            let mut request = json!({"spec": case.spec.spelling(), "output": output, "shaders": shaders});
            case.context.iter().for_each(|(field, value)| request[field] = value.clone());
            request
        });
        let requests = accepted(ours(), accepted(peer(name)?, requests.collect())?)?;
        // With fewer, the race would only time how the processes start.
        if requests.len() < 100 {
            println!("| {job} | {name} | {} | | | too few |", requests.len());
            continue;
        }
        let file = file_of(&requests)?;
        let milliseconds = |command| Ok(cost(command, &file)?.processor_seconds * 1e3);
        let times = in_turn(ROUNDS, || milliseconds(ours()), || milliseconds(peer(name)?))?;
        println!(
            "| {job} | {name} | {} | {:.1} | {:.0} | {:.1}x |",
            requests.len(),
            times.ours,
            times.peer,
            times.ratio()
        );
        bars.push(Bar { name: format!("{job}, beside {name}"), ratio: times.ratio() });
    }
    Ok(bars)
}

/// Our peak and the peer's, in MB, unless we refuse the shader.
fn peaks(source: &str, name: &str, output: &str) -> Result<Option<[f64; 2]>> {
    let shaders = [json!({"stage": "fragment", "source": source})];
    let requests = accepted(ours(), vec![json!({"spec": "gles3", "output": output, "shaders": shaders})])?;
    if requests.is_empty() {
        return Ok(None);
    }
    let file = file_of(&requests)?;
    Ok(Some([cost(ours(), &file)?, cost(peer(name)?, &file)?].map(|it| it.peak_bytes as f64 / 1e6)))
}

pub fn print_memory() -> Result {
    println!("\n| Shader | Source, MB | ESSL, beside ANGLE | SPIR-V, beside glslang | SPIR-V, beside naga |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for shape in SHAPES {
        let source = shape.fragment_shader(40_000);
        print!("| {} | {:.1} |", shape.name, source.len() as f64 / 1e6);
        for (name, output) in [("ANGLE", "essl"), ("glslang", "spirv"), ("naga", "spirv")] {
            match peaks(&source, name, output)? {
                Some([own, other]) => print!(" {own:.0} of {other:.0} MB, {:.2} |", own / other),
                None => print!(" past a limit |"),
            }
        }
        println!();
    }
    Ok(())
}
