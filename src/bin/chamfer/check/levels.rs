//! `--allow`, `--warn` and `--deny`.

use chamfer::Code;
use chamfer::lint::Level;
use chamfer::project::Settings;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Command};
use std::ffi::OsStr;

const ALL: &str = "all";

#[derive(Args)]
#[command(
    next_help_heading = "Lint rules and warnings such as W0103 (`chamfer explain` lists them; `all` is every rule)"
)]
pub struct Levels {
    /// Turns rules off
    #[arg(long, short = 'A', value_name = "RULES", value_delimiter = ',')]
    #[arg(value_parser = RuleName, hide_possible_values = true)]
    allow: Vec<String>,
    /// Makes rules warn
    #[arg(long, short = 'W', value_name = "RULES", value_delimiter = ',')]
    #[arg(value_parser = RuleName, hide_possible_values = true)]
    warn: Vec<String>,
    /// Makes the findings of rules errors
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    #[arg(value_parser = RuleName, hide_possible_values = true)]
    deny: Vec<String>,
}

/// It lists the names only when it is asked, which few runs do.
#[derive(Clone)]
struct RuleName;

impl RuleName {
    fn all() -> impl Iterator<Item = PossibleValue> {
        Code::with_levels().map(Code::id).chain([ALL]).map(PossibleValue::new)
    }
}

impl TypedValueParser for RuleName {
    type Value = String;

    fn parse_ref(&self, command: &Command, argument: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        PossibleValuesParser::new(RuleName::all()).parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(RuleName::all()))
    }
}

impl Levels {
    /// A rule's own name outranks `all`, and then the strictest level counts.
    pub fn apply(&self, settings: &mut Settings) {
        let lists = [(&self.deny, Level::Deny), (&self.warn, Level::Warn), (&self.allow, Level::Allow)];
        let level_of =
            |name: &str| lists.iter().find(|(list, _)| list.iter().any(|it| it == name)).map(|(_, level)| *level);
        for code in Code::with_levels() {
            let of_all = level_of(ALL).filter(|_| matches!(code, Code::Lint(_)));
            if let Some(level) = level_of(code.id()).or(of_all) {
                settings.set_level(code, level);
            }
        }
    }
}
