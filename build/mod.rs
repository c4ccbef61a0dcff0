//! One generator for each file of `builtins/`, which returns Rust source, and one for the grammar.

mod conversions;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../src/lang/dialect.rs"]
mod dialect;
mod extensions;
mod features;
mod functions;
mod gates;
mod keywords;
mod layouts;
mod names;
pub mod parser;
mod readings;
mod resources;
mod signatures;
mod spirv;
mod table;
mod targets;
mod types;
mod variables;

use gates::Gates;
use names::Names;

/// Every generated file, with its name.
pub fn tables() -> Vec<(&'static str, String)> {
    let (mut gates, mut names) = (Gates::new(), Names::default());
    // The parser counts on the keywords being the first names.
    let keyword_rows = keywords::rows();
    let keywords = keywords::generate(&keyword_rows, &mut gates, &mut names);
    let mut families = functions::families(&gates);
    families.sort_by_cached_key(|family| {
        (!family.is_named, keyword_rows.iter().position(|row| row.column(0) == family.name).unwrap_or(usize::MAX))
    });
    let functions = functions::generate(&families, &mut gates, &mut names);
    targets::add_names(&mut names);
    vec![
        ("keywords.rs", keywords),
        ("functions.rs", functions),
        ("variables.rs", variables::generate(&mut gates, &mut names)),
        ("constants.rs", variables::generate_constants(&mut gates, &mut names)),
        ("extensions.rs", extensions::generate(&gates, &mut names)),
        ("features.rs", features::generate(&mut gates)),
        ("conversions.rs", conversions::generate(&mut gates)),
        ("layouts.rs", layouts::generate(&gates)),
        ("resources.rs", resources::generate()),
        ("spirv_recipes.rs", functions::generate_recipes(&families)),
        ("spirv_variables.rs", spirv::generate_variables()),
        ("spirv_functions.rs", readings::generate_functions()),
        ("spirv_builtins.rs", readings::generate_variables()),
        ("names.rs", names.generate()),
        ("gates.rs", gates.generate()),
    ]
}
