//! Prints each miss as it comes, and the totals at the end.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How one case did in one trial, such as `verdict` or `glsl330, work-arounds`.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub trial: String,
    pub outcome: Outcome,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Outcome {
    Right,
    Wrong(String),
    /// Wrong, and the driver does no better with the untranslated source.
    SourceWrongToo(String),
    /// Refused by name, for a version of GLSL that lacks a feature.
    NotHeld,
}

#[derive(Default)]
struct Totals {
    right: usize,
    wrong: usize,
    source_wrong_too: usize,
    not_held: usize,
}

#[derive(Default)]
pub struct Report(BTreeMap<String, Totals>);

impl Report {
    pub fn record(&mut self, id: &str, Finding { trial, outcome }: Finding) {
        let totals = self.0.entry(trial.clone()).or_default();
        match outcome {
            Outcome::Right => totals.right += 1,
            Outcome::NotHeld => totals.not_held += 1,
            Outcome::Wrong(why) => {
                totals.wrong += 1;
                println!("WRONG {id} [{trial}]: {why}");
            }
            Outcome::SourceWrongToo(why) => {
                totals.source_wrong_too += 1;
                println!("source wrong too: {id} [{trial}]: {why}");
            }
        }
    }

    /// Prints the totals, and says whether nothing was wrong.
    pub fn conclude(&self) -> bool {
        println!("{:24} {:>7} {:>7} {:>17} {:>9}", "", "right", "wrong", "source wrong too", "not held");
        for (trial, Totals { right, wrong, source_wrong_too, not_held }) in &self.0 {
            println!("{trial:24} {right:7} {wrong:7} {source_wrong_too:17} {not_held:9}");
        }
        self.0.values().all(|totals| totals.wrong == 0)
    }
}
