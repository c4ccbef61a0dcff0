//! The conformance runner: checks chamfer's verdicts, and draws its output on real drivers.
//!
//! Cases come from files (`case`) or from the generator (`generate`). `trial` translates each for an `output`, has a
//! `driver` draw its `scene`, and asks its `judge`. That happens in `workers`, whose findings make the `report`.

mod case;
mod driver;
mod generate;
mod judge;
mod output;
mod report;
mod scene;
mod trial;
mod workers;

use anyhow::{Result, ensure};
use case::Case;
use clap::{Parser, Subcommand};
use generate::{Dialect, Generated};
use output::{OptionSet, Output};
use report::Outcome;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use trial::{Trials, VERDICT};
use workers::Share;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The outputs to draw [default: all; for generated programs, one of each language]
    #[arg(long, global = true, value_delimiter = ',')]
    to: Vec<Output>,
    /// The options to draw each output with
    #[arg(long, global = true, value_delimiter = ',', default_value = "default,work-arounds")]
    options: Vec<OptionSet>,
    /// How many processes draw at once [default: one for each core]
    #[arg(long, global = true)]
    jobs: Option<NonZeroUsize>,
    /// Print each program that goes to a driver as text
    #[arg(long, global = true)]
    show: bool,
    #[arg(long, global = true, hide = true)]
    share: Option<Share>,
}

#[derive(Subcommand)]
enum Command {
    /// Check the verdict of each case, and draw the executable ones
    Run(Selection),
    /// Check only the verdicts, which needs no driver
    Verdicts(Selection),
    /// Generate programs, and compare what each output draws with what the source draws
    Generate {
        /// The seed of the first program; each next one has the next number
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// How many programs
        #[arg(long, default_value = "100")]
        count: NonZeroUsize,
        /// The language that they are written in
        #[arg(long, default_value = "essl")]
        from: Dialect,
    },
    /// Print a generated program that fails, without the statements that it does not need for that
    Shrink {
        seed: u64,
        /// The language that it is written in
        #[arg(long, default_value = "essl")]
        from: Dialect,
    },
}

#[derive(clap::Args)]
struct Selection {
    /// Case files: .toml, .jsonl or .jsonl.gz
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Take only the cases whose id contains this
    #[arg(long, default_value = "")]
    filter: String,
    /// Take only every Nth case
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
}

impl Selection {
    fn cases(&self, share: Share) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for file in &self.files {
            cases.extend(case::read(file)?.into_iter().filter(|case| case.id.contains(&self.filter)));
        }
        ensure!(!cases.is_empty(), "no case is selected");
        Ok(share.of(cases.into_iter().step_by(self.every.get())).collect())
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let passed = match arguments.share {
        Some(share) => work(&arguments, share).map(|()| true),
        None if matches!(arguments.command, Command::Shrink { .. }) => work(&arguments, Share::ALL).map(|()| true),
        None => workers::supervise(arguments.jobs).map(|report| report.conclude()),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(workers::CANNOT_RUN)
        }
    }
}

fn work(arguments: &Arguments, share: Share) -> Result<()> {
    // SAFETY: this process has one thread so far.
    unsafe { driver::configure_mesa() };
    let chosen_or = |usual: &[Output]| if arguments.to.is_empty() { usual.to_vec() } else { arguments.to.clone() };
    let dialect = match arguments.command {
        Command::Generate { from, .. } | Command::Shrink { from, .. } => Some(from),
        Command::Run(_) | Command::Verdicts(_) => None,
    };
    ensure!(dialect.is_some() || !arguments.to.contains(&Output::Msl), "Metal is drawn only for generated programs");
    let (cases, outputs): (Box<dyn Iterator<Item = Case>>, _) = match arguments.command {
        Command::Run(ref selection) => (Box::new(selection.cases(share)?.into_iter()), chosen_or(Output::TRANSLATED)),
        Command::Verdicts(ref selection) => (Box::new(selection.cases(share)?.into_iter()), Vec::new()),
        Command::Generate { seed, count, from } => {
            let seeds = share.of((seed..=u64::MAX).take(count.get()));
            (Box::new(seeds.map(move |seed| Generated::new(seed, from).case())), chosen_or(Output::ONE_OF_EACH))
        }
        Command::Shrink { seed, from } => return shrink(arguments, seed, from, chosen_or(Output::ONE_OF_EACH)),
    };
    let source_api = dialect.unwrap_or_default().api();
    let mut trials = Trials::new(outputs, arguments.options.clone(), source_api, arguments.show)?;
    for case in cases {
        workers::announce(&case.id);
        trials.run(&case, workers::send);
    }
    Ok(())
}

fn shrink(arguments: &Arguments, seed: u64, dialect: Dialect, outputs: Vec<Output>) -> Result<()> {
    let mut trials = Trials::new(outputs, arguments.options.clone(), dialect.api(), false)?;
    let mut fails = |case: &Case| {
        let mut is_drawn_wrong = false;
        trials.run(case, |finding| {
            is_drawn_wrong |= finding.trial != VERDICT && matches!(finding.outcome, Outcome::Wrong(_))
        });
        is_drawn_wrong
    };
    let program = Generated::new(seed, dialect);
    ensure!(fails(&program.case()), "every output of seed {seed} draws what its source does");
    let program = program.shrunk(fails);
    program.uniforms.0.iter().for_each(|(name, values)| println!("// {name} = {values:?}"));
    print!("{}", program.source);
    Ok(())
}
