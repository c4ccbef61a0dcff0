//! The SPIR-V columns of `functions.txt` and `variables.txt`.

use super::table;

/// The `Recipe` that a function's column names, for the overload with this result.
pub fn recipe(column: &str, result: &str) -> String {
    let (word, opcodes) = match column.split_once(' ') {
        Some(both) => both,
        None if column.starts_with(char::is_lowercase) => return format!("Recipe::{}", table::variant_name(column)),
        None => ("plain", column),
    };
    let (signed, unsigned) = opcodes.split_once('/').unwrap_or((opcodes, opcodes));
    let opcode = if result == "uint" { unsigned } else { signed };
    let opcode = match opcode.strip_prefix("Op") {
        Some(core) => format!("Opcode::Core(Op::{core})"),
        None => format!("Opcode::Extended(GlslStd450Op::{opcode})"),
    };
    format!("Recipe::{}({opcode})", table::variant_name(word))
}

pub fn generate_variables() -> String {
    let arm = |row: &table::Row| {
        let words = row.words(4);
        let capability = words.get(1).map_or("None".to_owned(), |word| format!("Some(Capability::{word})"));
        let variable = table::variant_name(row.column(0));
        Some(format!("BuiltinVariable::{variable} => Some((BuiltIn::{}, {capability})),\n", words.first()?))
    };
    let mut arms: Vec<_> = table::read("variables.txt").iter().filter_map(arm).collect();
    arms.sort();
    arms.dedup();
    format!(
        "fn counterpart(variable: BuiltinVariable) -> Option<(BuiltIn, Option<Capability>)> {{\n\
         match variable {{\n{}_ => None,\n}}\n}}\n",
        arms.concat()
    )
}
