//! `layouts.txt`.

use super::{Gates, features, table};

pub fn generate(gates: &Gates) -> String {
    let (mut words, mut keys) = (Vec::new(), Vec::new());
    for row in table::read("layouts.txt") {
        let (kind, feature) = (table::constant_name(row.column(2)), row.column(3));
        let values = match row.column(1).split_once("..") {
            None => "None".to_owned(),
            Some((lowest, "")) => format!("Some(({lowest}, i32::MAX))"),
            Some((lowest, highest)) => format!("Some(({lowest}, {highest}))"),
        };
        let word = |name| {
            format!(
                "LayoutWord {{ spelling: {name:?}, key: LayoutKey::{}, values: {values}, kind: Layouts::{kind}, \
                 feature: Feature::{feature} }}",
                table::variant_name(name)
            )
        };
        keys.extend(row.words(0).into_iter().map(|name| (table::variant_name(name), format!("`{name}`"))));
        if gates.read(&features::gate_of(feature)).is_built() {
            words.extend(row.words(0).into_iter().map(|name| (name.len(), word(name))));
        }
    }
    words.sort_by_key(|&(length, _)| length);
    let words: Vec<String> = words.into_iter().map(|(_, word)| word).collect();
    let attributes = format!("/// A word of `layout(…)`.\n{}", table::MAY_BE_UNBUILT);
    table::variants("LayoutKey", &attributes, &keys) + &table::array("WORDS", "LayoutWord", &words)
}
