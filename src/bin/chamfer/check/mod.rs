//! `chamfer check`.

mod baseline;
mod fix;
mod formats;
mod levels;
mod watch;

pub use formats::gaps;

use crate::disk::Disk;
use crate::modules::ModuleArguments;
use crate::search::{module_hint, search};
use crate::sources::{Sources, is_standard_stream};
use crate::terminal::{FAILED, HAS_ERRORS};
use baseline::BaselineArguments;
use chamfer::project::{Coverage, Problem, Report};
use chamfer::{Compiler, Severity, Spec};
use clap::Args;
use formats::Printer;
use levels::Levels;
use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Args)]
pub struct Check {
    /// Files, SPIR-V modules and folders; `-` is standard input
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    printer: Printer,
    /// Applies the fixes that are certain, and that break no other shader
    #[arg(long, conflicts_with = "watch")]
    fix: bool,
    /// Shows what --fix would change, and writes nothing; exits 1 if that is anything
    #[arg(long, conflicts_with_all = ["watch", "format", "statistics", "verbose"])]
    diff: bool,
    /// Checks again on each save
    #[arg(long, short)]
    watch: bool,
    /// Makes warnings exit 1 too
    #[arg(long)]
    deny_warnings: bool,
    /// Exits 0 even if there is no shader to check
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    baseline: BaselineArguments,
    #[command(flatten)]
    levels: Levels,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    modules: ModuleArguments,
}

impl Check {
    pub fn run(self) -> io::Result<ExitCode> {
        if (self.fix || self.diff || self.watch) && self.paths.iter().any(|path| is_standard_stream(path)) {
            return Err(io::Error::other("--fix, --diff and --watch need files, not standard input"));
        }
        let mut opened = self.sources.open(&self.paths)?;
        self.levels.apply(&mut opened.settings);
        let given = opened.paths.clone();
        let modules = self.modules.take_from(&mut opened)?;
        if (self.fix || self.diff || self.watch) && !modules.is_empty() {
            return Err(io::Error::other("--fix, --diff and --watch need source text, not SPIR-V modules"));
        }
        if self.watch {
            return watch::watch(&opened, |report| self.tell(report, &given, &opened.disk));
        }
        let (project, found) = search(&opened.disk, &opened.settings, &opened.paths);
        // The end of the process frees these faster.
        let project = ManuallyDrop::new(project);
        let mut report = ManuallyDrop::new(found.check(&project));
        if !modules.is_empty() {
            project.check_modules(&modules, &mut Compiler::new(Spec::Vulkan), &mut report);
        }
        let mended = if self.fix || self.diff { fix::mend(&report, &opened) } else { Vec::new() };
        if self.diff && report.problems.is_empty() && has_checked(&report) {
            fix::show(&mended, &opened, self.printer.colors)?;
            return Ok(ExitCode::from(if mended.is_empty() { 0 } else { HAS_ERRORS }));
        }
        if !self.diff && !mended.is_empty() {
            *report = fix::write(&mended, &opened);
        }
        self.tell(&mut report, &given, &opened.disk)?;
        let fails = report.count(Severity::Error) > 0 || self.deny_warnings && !report.findings.is_empty();
        Ok(ExitCode::from(match fails {
            _ if !report.problems.is_empty() => FAILED,
            true => HAS_ERRORS,
            false => 0,
        }))
    }

    /// Brings the report into its final form, and prints it.
    fn tell(&self, report: &mut Report, given: &[PathBuf], disk: &Disk) -> io::Result<()> {
        if !self.allow_empty && report.problems.is_empty() && !has_checked(report) {
            report.problems.extend(given.iter().map(|path| nothing_found(path, disk)));
        }
        self.baseline.apply(report, given, disk)?;
        self.printer.print(report, disk)
    }
}

fn has_checked(report: &Report) -> bool {
    report.covered.iter().any(|covered| !matches!(covered.coverage, Coverage::None(_)))
}

fn nothing_found(path: &Path, disk: &Disk) -> Problem {
    let mut problem = *Problem::new(path, "found no shader that can be checked");
    let left_out = "a search leaves out hidden files, `node_modules`, and what is ignored or excluded; ";
    let usual = || format!("{}--allow-empty lets such a run pass", if path.is_dir() { left_out } else { "" });
    problem.help = Some(module_hint(path, disk).unwrap_or_else(usual));
    problem
}
