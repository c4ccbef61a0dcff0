//! `variables.txt`, `structs.txt` and `constants.txt`.

use super::{Gates, Names, table, types};

pub fn generate(gates: &mut Gates, names: &mut Names) -> String {
    let mut rows = table::read("variables.txt");
    let mut spellings: Vec<_> = rows.iter().map(|row| row.column(0).to_owned()).collect();
    spellings.sort();
    spellings.dedup();
    // A row without a gate is only a member of a built-in block.
    rows.retain(|row| row.column(3).is_empty() || gates.read(row.column(3)).is_built());
    let (built, left_out): (Vec<_>, Vec<_>) =
        spellings.into_iter().partition(|name| rows.iter().any(|row| row.column(0) == name));
    let variant = |name: &String| (table::variant_name(name), format!("`{name}`"));
    let variants: Vec<_> = built.iter().chain(&left_out).map(variant).collect();
    let list = table::list_of("BuiltinVariable", &variants[..built.len()]);
    names.add_group("VARIABLES", built);
    rows.sort_by(|one, other| one.column(0).cmp(other.column(0)));
    let forms: Vec<_> = rows.iter().map(|row| form(row, gates, names)).collect();
    let attributes =
        format!("/// A built-in variable.\n#[allow(clippy::upper_case_acronyms)]\n{}", table::MAY_BE_UNBUILT);
    table::variants("BuiltinVariable", &attributes, &variants) + &list + &table::array("FORMS", "VariableForm", &forms)
}

fn form(row: &table::Row, gates: &mut Gates, names: &mut Names) -> String {
    let variable = table::variant_name(row.column(0));
    let words = row.words(1).into_iter().map(|word| format!("QualifierWord::{}, ", table::variant_name(word)));
    let (element, size) = row.column(2).split_once('[').unwrap_or((row.column(2), ""));
    let element = match element {
        "gl_PerVertex" => "Element::PerVertex".to_owned(),
        "gl_MeshPerPrimitiveEXT" => "Element::PerPrimitive".to_owned(),
        _ if element.starts_with("gl_") => format!("Element::Struct(&{})", structure(element, names)),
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

fn structure(name: &str, names: &mut Names) -> String {
    let row = table::read("structs.txt").into_iter().find(|row| row.column(0) == name);
    let row = row.unwrap_or_else(|| panic!("structs.txt has no `{name}`"));
    let mut fields = String::new();
    for (ty, own_names) in row.column(1).split(", ").filter_map(|declaration| declaration.split_once(' ')) {
        for field in own_names.split(' ') {
            fields += &format!("({}, {}), ", names.expression(field), types::expression(ty));
        }
    }
    format!("BuiltinStruct {{ name: {}, fields: &[{fields}] }}", names.expression(name))
}

fn amount(text: &str) -> String {
    match text.trim_end_matches('u').parse::<i32>() {
        Ok(number) => format!("Amount::Fixed({number})"),
        Err(_) => format!("Amount::Of(Resource::{text})"),
    }
}

pub fn generate_constants(gates: &mut Gates, names: &mut Names) -> String {
    let mut rows = table::read("constants.txt");
    rows.retain(|row| gates.read(row.column(3)).is_built());
    names.add_group("CONSTANTS", rows.iter().map(|row| row.column(0).to_owned()));
    let mut constant = |row: &table::Row| {
        let components: Vec<_> = row.words(2).into_iter().map(amount).collect();
        format!(
            "BuiltinConstant {{ scalar: Scalar::{}, precision: Precision::{}, components: &[{}], gate: {} }}",
            if row.column(2).ends_with('u') { "Uint" } else { "Int" },
            table::variant_name(row.column(1).trim_end_matches('p')),
            components.join(", "),
            gates.id(row.column(3))
        )
    };
    table::array("CONSTANTS", "BuiltinConstant", &rows.iter().map(&mut constant).collect::<Vec<_>>())
}
