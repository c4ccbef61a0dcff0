//! `extensions.txt`.

use super::{Names, table};

/// The Rust expression for a set of extensions.
pub fn set(names: &[impl AsRef<str>]) -> String {
    let each = names.iter().map(|name| format!("Extension::{}, ", name.as_ref()));
    format!("Extensions::of(&[{}])", each.collect::<String>())
}

pub fn generate(names: &mut Names) -> String {
    let rows = table::read("extensions.txt");
    names.add_group("EXTENSIONS", rows.iter().map(|row| format!("GL_{}", row.column(0))));
    let variants: Vec<_> = rows.iter().map(|row| (row.column(0).to_owned(), row.column(4).to_owned())).collect();
    let attributes = "/// A language extension, named as in `#extension` but without `GL_`.\n\
                      #[allow(non_camel_case_types)]\n#[non_exhaustive]";
    let facts: Vec<_> = rows.iter().map(facts).collect();
    // Only editors read these. In a table of their own, the linker leaves them out of other programs.
    let summaries: Vec<_> = rows.iter().map(|row| format!("{:?}", row.column(4))).collect();
    table::enumeration("Extension", attributes, &variants)
        + &table::array("FACTS", "Facts", &facts)
        + &table::array("SUMMARIES", "&str", &summaries)
}

fn facts(row: &table::Row) -> String {
    let [first, last] = row.words(1)[..] else { panic!("extensions.txt: {} needs two versions", row.column(0)) };
    let (webgl1, webgl2) = (row.words(2).contains(&"1"), row.words(2).contains(&"2"));
    format!(
        "Facts {{ first: Version::Es{first}, last: Version::Es{last}, webgl1: {webgl1}, webgl2: {webgl2}, \
         implies: {} }}",
        set(&row.words(3))
    )
}
