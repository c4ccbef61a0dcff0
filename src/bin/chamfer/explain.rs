//! `chamfer explain`: the manual page of a diagnostic code or a lint rule.

use chamfer::Code;
use chamfer::lint::Rule;
use clap::Args;
use clap::builder::PossibleValuesParser;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(Args)]
pub struct Explain {
    /// A code such as E0301, or a rule such as mediump-range [default: a list of all]
    #[arg(ignore_case = true, hide_possible_values = true, value_parser = PossibleValuesParser::new(codes().map(Code::id)))]
    code: Option<String>,
}

fn codes() -> impl Iterator<Item = Code> {
    Code::ALL.iter().copied().chain(Rule::all().map(Code::Lint))
}

impl Explain {
    pub fn run(self) -> io::Result<ExitCode> {
        let text = match self.code.and_then(|id| codes().find(|code| code.id().eq_ignore_ascii_case(&id))) {
            Some(code @ Code::Lint(rule)) => {
                format!("# {rule} (default: {})\n\n{}", rule.default_level(), code.explanation())
            }
            Some(code) => format!("# {}\n\n{}", code.id(), code.explanation()),
            None => codes().map(|code| format!("{}  {}\n", code.id(), code.summary())).collect(),
        };
        io::stdout().write_all(text.as_bytes()).map(|()| ExitCode::SUCCESS)
    }
}
