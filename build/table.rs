//! Reads the files of `builtins/`, and writes the shapes of Rust that every generator needs.

/// For an enum that has the variants of every dialect, so that rules need no `cfg` to name them.
pub const MAY_BE_UNBUILT: &str = "#[allow(dead_code, reason = \"a build may lack the rows of a variant\")]";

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

/// The rows of `builtins/FILE`, and then those of `builtins/desktop/FILE` and `builtins/vulkan/FILE` if they exist.
pub fn read(file: &str) -> Vec<Row> {
    let paths = ["", "desktop/", "vulkan/"].map(|folder| format!("builtins/{folder}{file}"));
    let mut rows = Vec::new();
    for path in paths.iter().filter(|&path| *path == paths[0] || std::path::Path::new(path).exists()) {
        let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
        let facts = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        rows.extend(facts.map(|line| Row(line.split('|').map(|column| column.trim().to_owned()).collect())));
    }
    rows
}

/// How many of the last rows of a table are those of `builtins/vulkan/`.
pub fn vulkan_rows(file: &str) -> usize {
    read(&format!("vulkan/{file}")).len()
}

/// `gl_ViewID_OVR` becomes `ViewIDOVR`, and `dFdx` becomes `DFdx`.
pub fn variant_name(name: &str) -> String {
    let words = name.trim_start_matches("gl_").split('_').filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// `MatrixOrder` becomes `MATRIX_ORDER`.
pub fn constant_name(variant: &str) -> String {
    let mut name = String::new();
    for letter in variant.chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}

/// An enum of `(name, documentation)` variants.
pub fn variants(name: &str, attributes: &str, variants: &[(String, String)]) -> String {
    let declared: String = variants.iter().map(|(variant, doc)| format!("    /// {doc}\n    {variant},\n")).collect();
    let derived = "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]";
    format!("{attributes}\n{derived}\npub enum {name} {{\n{declared}}}\n")
}

/// The constant `ALL` of such an enum.
pub fn list_of(name: &str, variants: &[(String, String)]) -> String {
    let listed: String = variants.iter().map(|(variant, _)| format!("Self::{variant}, ")).collect();
    format!(
        "impl {name} {{\n    /// Every one, in the order of its table.\n    pub const ALL: &[Self] = &[{listed}];\n}}\n"
    )
}

/// An enum with the list of all its variants.
pub fn enumeration(name: &str, attributes: &str, all: &[(String, String)]) -> String {
    variants(name, attributes, all) + &list_of(name, all)
}

pub fn array(name: &str, element: &str, items: &[String]) -> String {
    let listed: String = items.iter().map(|item| format!("    {item},\n")).collect();
    format!("static {name}: [{element}; {}] = [\n{listed}];\n", items.len())
}
