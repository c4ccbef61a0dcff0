//! `variables.txt` and `constants.txt`.

use super::{Gates, Names, table, types};

pub fn generate(gates: &mut Gates, names: &mut Names) -> String {
    let rows = table::read("variables.txt");
    let mut spellings: Vec<_> = rows.iter().map(|row| row.column(0).to_owned()).collect();
    spellings.sort();
    spellings.dedup();
    let variants: Vec<_> = spellings.iter().map(|name| (table::variant_name(name), format!("`{name}`"))).collect();
    names.add_group("VARIABLES", spellings);
    let forms: Vec<_> = rows.iter().map(|row| form(row, gates)).collect();
    table::enumeration("BuiltinVariable", "/// A built-in variable.\n#[allow(clippy::upper_case_acronyms)]", &variants)
        + &table::array("FORMS", "VariableForm", &forms)
}

fn form(row: &table::Row, gates: &mut Gates) -> String {
    let variable = table::variant_name(row.column(0));
    let words = row.words(1).into_iter().map(|word| format!("QualifierWord::{}, ", table::variant_name(word)));
    let (element, size) = row.column(2).split_once('[').unwrap_or((row.column(2), ""));
    let element = match element {
        "gl_PerVertex" | "gl_DepthRangeParameters" => format!("Element::{}", table::variant_name(element)),
        _ => format!("Element::Plain({})", types::expression(element)),
    };
    let shape = match size.strip_suffix(']') {
        None => "Shape::Single".to_owned(),
        Some("") => "Shape::Unsized".to_owned(),
        Some(size) => format!("Shape::Sized({})", amount(size)),
    };
    format!(
        "VariableForm {{ variable: BuiltinVariable::{variable}, qualifiers: &[{}], element: {element}, \
         shape: {shape}, gate: {} }}",
        words.collect::<String>(),
        gates.id(row.column(3))
    )
}

fn amount(text: &str) -> String {
    match text.parse::<i32>() {
        Ok(number) => format!("Amount::Fixed({number})"),
        Err(_) => format!("Amount::Of(Resource::{text})"),
    }
}

pub fn generate_constants(gates: &mut Gates, names: &mut Names) -> String {
    let rows = table::read("constants.txt");
    names.add_group("CONSTANTS", rows.iter().map(|row| row.column(0).to_owned()));
    let mut constant = |row: &table::Row| {
        let components: Vec<_> = row.words(2).into_iter().map(amount).collect();
        format!(
            "BuiltinConstant {{ precision: Precision::{}, components: &[{}], gate: {} }}",
            table::variant_name(row.column(1).trim_end_matches('p')),
            components.join(", "),
            gates.id(row.column(3))
        )
    };
    table::array("CONSTANTS", "BuiltinConstant", &rows.iter().map(&mut constant).collect::<Vec<_>>())
}
