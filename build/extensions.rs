//! `extensions.txt`.

use super::dialect::{Dialect, Profile, Version};
use super::{Gates, Names, table};

/// The Rust expression for a set of extensions.
pub fn set(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let each = names.into_iter().map(|name| format!("Extension::{}, ", name.as_ref()));
    format!("Extensions::of(&[{}])", each.collect::<String>())
}

pub fn generate(gates: &Gates, names: &mut Names) -> String {
    let mut rows = table::read("extensions.txt");
    rows.retain(|row| gates.read(row.column(1)).is_built());
    rows.sort_by_key(|row| row.column(0).to_lowercase());
    names.add_group("EXTENSIONS", rows.iter().map(|row| format!("GL_{}", row.column(0))));
    let variants: Vec<_> = rows.iter().map(|row| (row.column(0).to_owned(), row.column(4).to_owned())).collect();
    let attributes = "/// A language extension, named as in `#extension` but without `GL_`.\n\
                      #[allow(non_camel_case_types)]\n#[non_exhaustive]";
    let implied: Vec<_> = rows.iter().map(|row| set(row.words(3))).collect();
    // Only editors read these. In a table of their own, the linker leaves them out of other programs.
    let summaries: Vec<_> = rows.iter().map(|row| format!("{:?}", row.column(4))).collect();
    let implying = set(rows.iter().filter(|row| !row.column(3).is_empty()).map(|row| row.column(0)));
    table::enumeration("Extension", attributes, &variants)
        + &table::array("IMPLIED", "Extensions", &implied)
        + &table::array("SUMMARIES", "&str", &summaries)
        + &by_dialect(gates, &rows)
        + &format!("const IMPLYING: Extensions = {implying};\n")
        + &in_webgl("1", &rows)
        + &in_webgl("2", &rows)
}

fn in_webgl(version: &str, rows: &[table::Row]) -> String {
    let offered = rows.iter().filter(|row| row.words(2).contains(&version));
    format!("const IN_WEBGL{version}: Extensions = {};\n", set(offered.map(|row| row.column(0))))
}

/// For each profile and version, the extensions that it has.
fn by_dialect(gates: &Gates, rows: &[table::Row]) -> String {
    let extensions: Vec<_> = rows.iter().map(|row| (row.column(0), gates.read(row.column(1)).core)).collect();
    let of_dialect = |dialect| set(extensions.iter().filter(|(_, all)| all.has(dialect)).map(|(name, _)| name));
    let of_profile = |&profile: &Profile| {
        let sets: Vec<_> = Version::ALL.iter().map(|&version| of_dialect(Dialect::new(version, profile))).collect();
        format!("[{}]", sets.join(", "))
    };
    let profiles: Vec<_> = Profile::ALL.iter().map(of_profile).collect();
    table::array("BY_DIALECT", "[Extensions; Version::ALL.len()]", &profiles)
}
