//! One generator for each file of `builtins/`, which returns Rust source, and one for the grammar.

mod extensions;
mod functions;
mod gates;
mod keywords;
mod names;
pub mod parser;
mod resources;
mod spirv;
mod table;
mod targets;
mod types;
mod variables;

use gates::Gates;
use names::Names;

/// Every generated file, with its name.
pub fn tables() -> Vec<(&'static str, String)> {
    let (mut gates, mut names) = (Gates::default(), Names::default());
    targets::add_names(&mut names);
    vec![
        ("keywords.rs", keywords::generate(&mut gates, &mut names)),
        ("functions.rs", functions::generate(&mut gates, &mut names)),
        ("variables.rs", variables::generate(&mut gates, &mut names)),
        ("constants.rs", variables::generate_constants(&mut gates, &mut names)),
        ("extensions.rs", extensions::generate(&mut names)),
        ("features.rs", gates::generate_features(&mut gates)),
        ("resources.rs", resources::generate()),
        ("spirv_recipes.rs", functions::generate_recipes()),
        ("spirv_variables.rs", spirv::generate_variables()),
        ("names.rs", names.generate()),
        ("gates.rs", gates.generate()),
    ]
}
