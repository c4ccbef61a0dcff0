//! Spreads the cases over copies of this process, so that a driver that crashes costs one case and not the run.

use crate::report::{Finding, Outcome, Report};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader};
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::sync::Mutex;
use std::{env, thread};

/// The exit code for a bad case file or a missing driver.
pub const CANNOT_RUN: u8 = 2;

/// The cases of one worker: `first`, and each `step`th after it.
#[derive(Clone, Copy)]
pub struct Share {
    first: usize,
    step: usize,
}

impl Share {
    pub const ALL: Share = Share { first: 0, step: 1 };

    pub fn of<T>(self, all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        all.skip(self.first).step_by(self.step)
    }
}

impl FromStr for Share {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Share> {
        let (first, step) = text.split_once('+').context("expected FIRST+STEP")?;
        Ok(Share { first: first.parse()?, step: step.parse::<NonZeroUsize>()?.get() })
    }
}

/// One line from a worker.
#[derive(Serialize, Deserialize)]
enum Message {
    NextCase(String),
    Finding(Finding),
}

impl Message {
    fn print(&self) {
        println!("{}", serde_json::to_string(self).expect("a message has only strings"));
    }
}

/// Says which case the findings that follow, or a crash, belong to.
pub fn announce(id: &str) {
    Message::NextCase(id.to_owned()).print();
}

pub fn send(finding: Finding) {
    Message::Finding(finding).print();
}

/// Runs this process's own command line in `jobs` workers.
pub fn supervise(jobs: Option<NonZeroUsize>) -> Result<Report> {
    let step = jobs.map_or_else(thread::available_parallelism, Ok)?.get();
    let report = Mutex::new(Report::default());
    thread::scope(|scope| {
        let report = &report;
        let watchers: Vec<_> =
            (0..step).map(|first| scope.spawn(move || watch(Share { first, step }, report))).collect();
        watchers.into_iter().try_for_each(|watcher| watcher.join().expect("a watcher does not panic"))
    })?;
    Ok(report.into_inner()?)
}

/// Starts a worker, and after each crash another at the next case.
fn watch(mut share: Share, report: &Mutex<Report>) -> Result<()> {
    let record = |id: &str, finding| report.lock().expect("a watcher does not panic").record(id, finding);
    loop {
        let mut worker = Command::new(env::current_exe()?)
            .arg(format!("--share={}+{}", share.first, share.step))
            .args(env::args_os().skip(1))
            .stdout(Stdio::piped())
            .spawn()?;
        let mut current = String::new();
        for line in BufReader::new(worker.stdout.take().context("a worker has no output")?).lines() {
            let line = line?;
            match serde_json::from_str(&line) {
                Ok(Message::NextCase(id)) => (current, share.first) = (id, share.first + share.step),
                Ok(Message::Finding(finding)) => record(&current, finding),
                Err(_) => eprintln!("{line}"), // The driver's own words.
            }
        }
        let status = worker.wait()?;
        match status.code() {
            Some(0) => return Ok(()),
            Some(code) if code == i32::from(CANNOT_RUN) => bail!("the cases were not run"),
            _ => ensure!(!current.is_empty(), "a worker ended before its first case: {status}"),
        }
        record(&current, Finding { trial: "crashes".to_owned(), outcome: Outcome::Wrong(status.to_string()) });
    }
}
