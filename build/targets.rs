//! `targets.txt`.

use super::{Names, table};

pub fn add_names(names: &mut Names) {
    let rows = table::read("targets.txt");
    for (kind, group, has_constants) in [
        ("keyword", "DESKTOP_KEYWORDS", false),
        ("function", "DESKTOP_FUNCTIONS", false),
        ("called", "ADDED_FUNCTIONS", true),
        ("variable", "ADDED_VARIABLES", true),
    ] {
        let words: Vec<_> = rows.iter().filter(|row| row.column(0) == kind).flat_map(|row| row.words(1)).collect();
        names.add_group(group, words.iter().map(|&word| word.to_owned()));
        for word in words.iter().filter(|_| has_constants) {
            names.add_constant(&word.to_uppercase(), word);
        }
    }
}
