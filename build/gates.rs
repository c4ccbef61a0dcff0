//! Gates, whose syntax `builtins/README.md` gives, and the features that are nothing but a gate with a name.

use super::{extensions, table};

/// The distinct gates of all tables. A row holds an index into them.
#[derive(Default)]
pub struct Gates(Vec<String>);

impl Gates {
    /// The Rust expression for the id of the gate that `text` describes.
    pub fn id(&mut self, text: &str) -> String {
        let gate = parse(text);
        let index = self.0.iter().position(|known| *known == gate).unwrap_or_else(|| {
            self.0.push(gate);
            self.0.len() - 1
        });
        format!("GateId({index})")
    }

    pub fn generate(&self) -> String {
        table::array("GATES", "Gate", &self.0)
    }
}

fn parse(text: &str) -> String {
    let (mut core, mut from, mut until) = ("None".to_owned(), "100", "320");
    let mut names = Vec::new();
    let mut stages = "Stages::all()".to_owned();
    for part in text.split(',').map(str::trim) {
        match part.split_whitespace().collect::<Vec<_>>()[..] {
            ["from", version] => from = version,
            ["until", version] => until = version,
            ["in", ref listed @ ..] => {
                let each = listed.iter().map(|stage| format!(".union(Stages::{})", stage.to_uppercase()));
                stages = format!("Stages::empty(){}", each.collect::<String>());
            }
            _ => {
                for choice in part.split(" or ").filter(|choice| !choice.is_empty()) {
                    match choice.strip_prefix("x_") {
                        Some(name) => names.extend([format!("EXT_{name}"), format!("OES_{name}")]),
                        None if choice.parse::<u16>().is_ok() => core = format!("Some(Version::Es{choice})"),
                        None => names.push(choice.to_owned()),
                    }
                }
            }
        }
    }
    let extensions = extensions::set(&names);
    format!(
        "Gate {{ core: {core}, from: Version::Es{from}, until: Version::Es{until}, \
         extensions: {extensions}, stages: {stages} }}"
    )
}

pub fn generate_features(gates: &mut Gates) -> String {
    let rows = table::read("features.txt");
    let variants: Vec<_> = rows.iter().map(|row| (row.column(0).to_owned(), row.column(2).to_owned())).collect();
    let facts: Vec<_> = rows.iter().map(|row| format!("({}, {:?})", gates.id(row.column(1)), row.column(2))).collect();
    table::enumeration("Feature", "/// A piece of syntax or meaning that some versions lack.", &variants)
        + &table::array("FEATURES", "(GateId, &str)", &facts)
}
