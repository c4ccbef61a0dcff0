//! `resources.txt`.

use super::table;

pub fn generate() -> String {
    let rows = table::read("resources.txt");
    let documented = |row: &table::Row| (row.column(0).to_owned(), format!("{} on an ordinary GPU.", row.column(3)));
    let variants: Vec<_> = rows.iter().map(documented).collect();
    let attributes = "/// A limit of the GPU, named as in ANGLE's `ShBuiltInResources`.\n#[non_exhaustive]";
    let facts: Vec<_> = rows.iter().map(facts).collect();
    table::enumeration("Resource", attributes, &variants) + &table::array("FACTS", "Facts", &facts)
}

fn facts(row: &table::Row) -> String {
    let mut minimums = row.words(2);
    minimums.resize(4, minimums[minimums.len() - 1]);
    let (name, angle, ordinary) = (row.column(0), row.column(1), row.column(3));
    format!("Facts {{ name: {name:?}, angle: {angle}, minimums: [{}], ordinary: {ordinary} }}", minimums.join(", "))
}
