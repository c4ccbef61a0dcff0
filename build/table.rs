//! Reads the files of `builtins/`, and writes the shapes of Rust that every generator needs.

/// One line of a table.
pub struct Row(Vec<String>);

impl Row {
    /// Trailing columns may be left out, and are then empty.
    pub fn column(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }

    pub fn words(&self, index: usize) -> Vec<&str> {
        self.column(index).split_whitespace().collect()
    }
}

pub fn read(file: &str) -> Vec<Row> {
    let path = format!("builtins/{file}");
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let facts = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    facts.map(|line| Row(line.split('|').map(|column| column.trim().to_owned()).collect())).collect()
}

/// `gl_ViewID_OVR` becomes `ViewIDOVR`, and `dFdx` becomes `DFdx`.
pub fn variant_name(name: &str) -> String {
    let words = name.trim_start_matches("gl_").split('_').filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// An enum of `(name, documentation)` variants, with the list `ALL`.
pub fn enumeration(name: &str, attributes: &str, variants: &[(String, String)]) -> String {
    let declared: String = variants.iter().map(|(variant, doc)| format!("    /// {doc}\n    {variant},\n")).collect();
    let listed: String = variants.iter().map(|(variant, _)| format!("Self::{variant}, ")).collect();
    format!(
        "{attributes}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n\
         pub enum {name} {{\n{declared}}}\n\
         impl {name} {{\n    /// Every one, in the order of its table.\n    pub const ALL: &[Self] = &[{listed}];\n}}\n"
    )
}

pub fn array(name: &str, element: &str, items: &[String]) -> String {
    format!("static {name}: [{element}; {}] = [\n    {},\n];\n", items.len(), items.join(",\n    "))
}
