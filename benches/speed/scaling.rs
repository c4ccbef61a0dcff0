//! What ten times the input costs, for each feature.

use crate::Result;
use crate::cases::Case;
use crate::features::FEATURES;
use chamfer::{Spec, Stage};
use serde::{Deserialize, Serialize};
use std::process::{Command, Stdio};
use std::time::Instant;

const SMALL: usize = 4_000;
const LARGE: usize = 40_000;
const ROUNDS: usize = 5;
/// More bytes than the two lines of any shape have.
const LONGEST_LINES: usize = 128;

/// A kind of large shader: a line for the global scope and one for `main`, where `@` stands for a running number.
pub struct Shape {
    pub name: &'static str,
    global: &'static str,
    local: &'static str,
}

pub const SHAPES: &[Shape] = &[
    Shape { name: "statements", global: "", local: "sum += sin(x * @.0);" },
    Shape { name: "branches", global: "", local: "if (x > @.0) { float t; t = x * x; sum += t; }" },
    Shape { name: "functions", global: "float f@(float a) { return a * @.0; }", local: "sum += f@(x);" },
    Shape { name: "constants", global: "const float c@ = @.0;", local: "sum += x * c@;" },
    Shape { name: "macros", global: "#define M@(a) (a * @.0)", local: "sum += M@(x);" },
    Shape { name: "uniforms", global: "uniform vec2 u@;", local: "sum += x * u@[int(x)];" },
];

impl Shape {
    pub fn fragment_shader(&self, size: usize) -> String {
        // Made in one piece. What is freed on the way would serve the job, and hide some of its memory.
        let mut text = String::with_capacity(LONGEST_LINES * (size + 1));
        let head = "#version 300 es\nprecision highp float;\nin float x;\nout float sum;\n";
        for (before, line) in [(head, self.global), ("void main() {\nsum = 0.0;\n", self.local)] {
            text += before;
            text.extend((0..size).map(|number| line.replace('@', &number.to_string()) + "\n"));
        }
        text + "}\n"
    }

    fn case(&self, size: usize) -> Case {
        let vertex = "#version 300 es\nout float x;\nvoid main() { x = 1.0; gl_Position = vec4(x); }".to_owned();
        let shaders = vec![(Stage::Vertex, vertex), (Stage::Fragment, self.fragment_shader(size))];
        Case { spec: Spec::Gles3, shaders, context: Default::default() }
    }
}

/// Runs in a process of its own: an allocator keeps a small job's memory for the next, and returns a large one's.
pub fn print_cost(feature: usize, shape: usize, size: usize) -> Result {
    let (feature, shape) = (&FEATURES[feature], &SHAPES[shape]);
    let run = |case: &Case| feature.run(&mut feature.compiler(case.spec), case);
    // Loading the code is no part of the job.
    run(&feature.input(&shape.case(1)));
    // The plain one stays, since its memory would serve the job once it is freed.
    let plain = shape.case(size);
    let case = feature.input(&plain);
    let (before, start) = (kilobytes("VmRSS:")?, Instant::now());
    run(&case);
    let cost = Cost { seconds: start.elapsed().as_secs_f64(), kilobytes: kilobytes("VmHWM:")? - before };
    println!("{}", serde_json::to_string(&cost)?);
    Ok(())
}

/// Resident memory, now or at its peak, as Linux tells it.
fn kilobytes(field: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").map_err(|_| "`scaling` needs Linux's /proc")?;
    let amount = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    Ok(amount.ok_or("the process's status has no memory figures")?.trim().parse()?)
}

/// One measure of a job, at both sizes.
#[derive(Clone, Copy)]
struct Growth {
    small: f64,
    large: f64,
}

impl Growth {
    const UNMEASURED: Growth = Growth { small: f64::INFINITY, large: f64::INFINITY };

    fn keep_least(&mut self, small: f64, large: f64) {
        *self = Growth { small: self.small.min(small), large: self.large.min(large) };
    }
}

/// What `print_cost` prints.
#[derive(Serialize, Deserialize)]
struct Cost {
    seconds: f64,
    kilobytes: f64,
}

fn cost(feature: usize, shape: usize, size: usize) -> Result<Cost> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--cost-of").args([feature, shape, size].map(|number| number.to_string()));
    Ok(serde_json::from_slice(&command.stderr(Stdio::inherit()).output()?.stdout)?)
}

/// The two columns of a measure, from its growth for each shape.
fn columns(growths: &[Growth]) -> String {
    let in_all = growths.iter().map(|it| it.large).sum::<f64>() / growths.iter().map(|it| it.small).sum::<f64>();
    let ratios = growths.iter().map(|growth| growth.large / growth.small).zip(SHAPES);
    let (worst, shape) = ratios.max_by(|(one, _), (other, _)| one.total_cmp(other)).expect("there are shapes");
    format!("{in_all:.1}x | {worst:.1}x ({})", shape.name)
}

pub fn print_table() -> Result {
    println!("\nTen times the input, over {} kinds of shader\n", SHAPES.len());
    println!("| Feature | Time, in all | Time, worst | Memory, in all | Memory, worst |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (position, feature) in FEATURES.iter().enumerate() {
        let mut times = vec![Growth::UNMEASURED; SHAPES.len()];
        let mut memories = times.clone();
        for shape in 0..SHAPES.len() {
            for _ in 0..ROUNDS {
                let (small, large) = (cost(position, shape, SMALL)?, cost(position, shape, LARGE)?);
                times[shape].keep_least(small.seconds, large.seconds);
                memories[shape].keep_least(small.kilobytes, large.kilobytes);
            }
        }
        println!("| {} | {} | {} |", feature.name, columns(&times), columns(&memories));
    }
    Ok(())
}
