//! Each stage and feature through the Rust API, on a warm handle.

use crate::cases::Case;
use chamfer::{Compiler, Config, Options, Shader, Spec, Style, Target, VulkanVersion, format, lint};
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 7;

/// A job from source text on. Each includes the stages before it.
pub struct Feature {
    pub name: &'static str,
    configure: fn(&mut Config),
    run: fn(&mut Compiler, &Case),
}

pub const FEATURES: &[Feature] = &[
    Feature { name: "preprocess to text", configure: |_| {}, run: preprocess },
    Feature { name: "parse", configure: |_| {}, run: parse },
    Feature { name: "check", configure: |_| {}, run: |compiler, case| with_shaders(compiler, case, |_, _| {}) },
    Feature { name: "check, lint", configure: |_| {}, run: run_lints },
    Feature { name: "check, reflect", configure: |_| {}, run: reflect },
    Feature { name: "check, link", configure: |_| {}, run: link },
    Feature { name: WITH_MISTAKES, configure: |_| {}, run: render_mistakes },
    Feature { name: "ESSL", configure: |_| {}, run: translate },
    Feature { name: "ESSL, no safety", configure: |config| set_options(config, SAFETY, false), run: translate },
    Feature { name: "ESSL, embedding", configure: |config| set_options(config, EMBEDDING, true), run: translate },
    Feature { name: "ESSL, work-arounds", configure: |config| set_options(config, WORK_AROUNDS, true), run: translate },
    Feature { name: "ESSL 3.00", configure: |config| config.target = Target::Essl300, run: translate },
    Feature { name: "GLSL", configure: |config| config.target = Target::Glsl, run: translate },
    Feature { name: "SPIR-V", configure: |config| config.target = Target::Spirv(VulkanVersion::V1_0), run: translate },
    Feature { name: "WGSL", configure: |config| config.target = Target::Wgsl, run: translate },
    Feature { name: "HLSL", configure: |config| config.target = Target::Hlsl, run: translate },
    Feature { name: "Metal", configure: |config| config.target = Target::Msl, run: translate },
    Feature { name: "minified", configure: |config| config.target = Target::Minified, run: translate },
    Feature { name: "format", configure: |_| {}, run: run_formatter },
];

const WITH_MISTAKES: &str = "check with mistakes, render";
const SAFETY: &str = "Safety";
const EMBEDDING: &str = "Embedding";
const WORK_AROUNDS: &str = "Work-arounds for drivers";

fn set_options(config: &mut Config, group: &str, value: bool) {
    let options: Vec<_> = Options::ALL.iter().filter(|option| option.group == group).collect();
    assert!(!options.is_empty(), "no option is in the group `{group}`");
    options.iter().for_each(|option| option.set(&mut config.options, value));
}

impl Feature {
    pub fn compiler(&self, spec: Spec) -> Compiler {
        let mut config = Config::new(spec);
        (self.configure)(&mut config);
        Compiler::new(config)
    }

    /// What it is run on. For mistakes, every product becomes one with a misspelled name.
    pub fn input(&self, case: &Case) -> Case {
        let product = if self.name == WITH_MISTAKES { " * x" } else { " * " };
        let shaders = case.shaders.iter().map(|(stage, text)| (*stage, text.replace(" * ", product))).collect();
        Case { shaders, context: case.context.clone(), ..*case }
    }

    pub fn run(&self, compiler: &mut Compiler, case: &Case) {
        (self.run)(compiler, case);
    }
}

/// The shortest of several rounds, which is the one least disturbed.
fn best_time(mut job: impl FnMut()) -> Duration {
    let round = |_| {
        let start = Instant::now();
        job();
        start.elapsed()
    };
    (0..ROUNDS).map(round).min().unwrap_or_default()
}

pub fn print_table(cases: &[Case]) {
    let sources = || cases.iter().flat_map(|case| &case.shaders);
    let (count, bytes) = (sources().count() as f64, sources().map(|(_, text)| text.len()).sum::<usize>() as f64);
    println!("\n{count} shaders, {:.1} MB\n", bytes / 1e6);
    println!("| Feature | µs a shader | MB/s | Allocations a shader, median |\n| --- | ---: | ---: | ---: |");
    for feature in FEATURES {
        let mut compilers: Vec<Compiler> = Spec::ALL.iter().map(|&spec| feature.compiler(spec)).collect();
        let cases: Vec<Case> = cases.iter().map(|case| feature.input(case)).collect();
        let mut run = |case: &Case| feature.run(&mut compilers[case.spec as usize], case);
        let seconds = best_time(|| cases.iter().for_each(&mut run)).as_secs_f64();
        let count_allocations =
            |case: &Case| allocation_counter::measure(|| run(case)).count_total / case.shaders.len() as u64;
        let mut allocations: Vec<u64> = cases.iter().map(count_allocations).collect();
        allocations.sort_unstable();
        let (name, median) = (feature.name, allocations[allocations.len() / 2]);
        println!("| {name} | {:.1} | {:.0} | {median} |", seconds * 1e6 / count, bytes / seconds / 1e6);
    }
}

fn with_shaders(compiler: &mut Compiler, case: &Case, job: impl FnOnce(&mut Compiler, &[Shader])) {
    let shaders: Vec<Shader> = case.shaders.iter().map(|(stage, text)| compiler.check(*stage, text)).collect();
    job(compiler, black_box(&shaders));
    shaders.into_iter().for_each(|shader| compiler.recycle(shader));
}

fn with_each(compiler: &mut Compiler, case: &Case, job: impl Fn(&mut Compiler, &Shader)) {
    with_shaders(compiler, case, |compiler, shaders| shaders.iter().for_each(|shader| job(compiler, shader)));
}

fn preprocess(compiler: &mut Compiler, case: &Case) {
    case.shaders.iter().for_each(|(stage, text)| drop(black_box(compiler.preprocess(*stage, text))));
}

fn parse(compiler: &mut Compiler, case: &Case) {
    case.shaders.iter().for_each(|(stage, text)| drop(black_box(compiler.parse(*stage, text))));
}

fn run_formatter(_: &mut Compiler, case: &Case) {
    case.shaders.iter().for_each(|(_, text)| drop(black_box(format::format(text, &format::Style::default()))));
}

fn run_lints(compiler: &mut Compiler, case: &Case) {
    with_each(compiler, case, |compiler, shader| drop(black_box(compiler.lint(shader, &lint::Settings::default()))));
}

fn reflect(compiler: &mut Compiler, case: &Case) {
    with_each(compiler, case, |compiler, shader| {
        let Ok(lists) = compiler.reflect(shader) else { return };
        let inputs = lists.attributes().chain(lists.input_varyings()).chain(lists.uniforms());
        for variable in inputs.chain(lists.output_varyings()).chain(lists.outputs()) {
            black_box((variable.name(), variable.is_active()));
        }
    });
}

fn link(compiler: &mut Compiler, case: &Case) {
    with_shaders(compiler, case, |compiler, shaders| {
        let program = compiler.link(&shaders.iter().collect::<Vec<_>>());
        black_box((program.attributes(), program.uniforms(), program.uniform_blocks()));
    });
}

fn translate(compiler: &mut Compiler, case: &Case) {
    with_each(compiler, case, |compiler, shader| drop(black_box(compiler.translate(shader))));
}

fn render_mistakes(compiler: &mut Compiler, case: &Case) {
    with_each(compiler, case, |_, shader| {
        black_box(chamfer::render(shader.diagnostics(), &[("shader", shader)], Style::Plain));
    });
}
