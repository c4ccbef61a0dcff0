//! `keywords.txt`.

use super::{Gates, Names, table, types};

pub fn generate(gates: &mut Gates, names: &mut Names) -> String {
    let rows = table::read("keywords.txt");
    names.add_group("KEYWORDS", rows.iter().map(|row| row.column(0).to_owned()));
    let keywords: Vec<_> = rows.iter().map(|row| keyword(row, gates)).collect();
    table::array("KEYWORDS", "Keyword", &keywords)
}

fn keyword(row: &table::Row, gates: &mut Gates) -> String {
    let meaning = match row.words(1)[..] {
        [] => "Meaning::None".to_owned(),
        ["Type"] => format!("Meaning::Type({})", types::expression(row.column(0))),
        ["Bool", value] => format!("Meaning::Bool({value})"),
        ["Yuv", standard] => format!("Meaning::Yuv(YuvStandard::{standard})"),
        [kind, word] => format!("Meaning::{kind}({kind}Word::{word})"),
        _ => panic!("keywords.txt: unknown meaning `{}`", row.column(1)),
    };
    let reserved = match row.words(3)[..] {
        [first, last, ..] => format!("Some((Version::Es{first}, Version::Es{last}))"),
        _ => "None".to_owned(),
    };
    let (gate, only_webgl) = (gates.id(row.column(2)), row.column(3).ends_with("webgl"));
    format!("Keyword {{ meaning: {meaning}, gate: {gate}, reserved: {reserved}, only_webgl: {only_webgl} }}")
}
