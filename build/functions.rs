//! The overloads of `functions.txt`, grouped by name.

use super::signatures::{self, Signature};
use super::{Gates, Names, gates, spirv, table, types};
use std::collections::HashMap;

/// A function and its overloads. It has none if this build leaves them all out.
pub struct Family {
    pub name: String,
    newer_name: Option<String>,
    overloads: Vec<Signature>,
    /// Whether this build knows its name: for its overloads, or since desktop GLSL as a target always has it.
    pub is_named: bool,
}

pub fn families(gates: &Gates) -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for overload in signatures::all() {
        let position = families.iter().position(|family| family.name == overload.name).unwrap_or_else(|| {
            let newer_name = overload.newer_name().map(str::to_owned);
            families.push(Family { name: overload.name.clone(), newer_name, overloads: Vec::new(), is_named: false });
            families.len() - 1
        });
        let (Family { overloads, is_named, .. }, gate) = (&mut families[position], gates.read(&overload.gate));
        let is_built = gate.is_built() || overload.has("kept");
        *is_named |= is_built || gates::is_core_on_desktop(&overload.gate);
        // A general line may cover an overload that an earlier line has already given.
        let mut alike = overloads.iter().filter(|known| known.parameters == overload.parameters);
        if is_built && !alike.any(|known| gates.read(&known.gate).covers(&gate)) {
            overloads.push(overload);
        }
    }
    families
}

/// The families that are named come first.
pub fn generate(families: &[Family], gates: &mut Gates, names: &mut Names) -> String {
    let variant = |family: &Family| (table::variant_name(&family.name), format!("`{}`", family.name));
    let variants: Vec<_> = families.iter().map(variant).collect();
    let families = &families[..families.partition_point(|family| family.is_named)];
    names.add_group("FUNCTIONS", families.iter().map(|family| family.name.clone()));

    let mut bounds = vec![0];
    for family in families {
        bounds.push(bounds[bounds.len() - 1] + family.overloads.len());
    }
    let bounds: Vec<_> = bounds.iter().map(usize::to_string).collect();
    let mut pool = Pool::default();
    let overloads: Vec<_> = all_overloads(families).map(|signature| overload(signature, gates, &mut pool)).collect();
    let most_parameters = all_overloads(families).map(|signature| signature.parameters.len()).max().unwrap_or(0);
    let modern = |it: &Family| format!("Builtin::{}", table::variant_name(it.newer_name.as_ref().unwrap_or(&it.name)));
    table::variants(
        "Builtin",
        &format!("/// A built-in function, with all its overloads.\n{}", table::MAY_BE_UNBUILT),
        &variants,
    ) + &table::list_of("Builtin", &variants[..families.len()])
        + &table::array("MODERN", "Builtin", &families.iter().map(modern).collect::<Vec<_>>())
        + &table::array("OVERLOAD_BOUNDS", "u16", &bounds)
        + &table::array("OVERLOADS", "Overload", &overloads)
        + &table::array("PARAMETERS", "Type", &pool.types)
        + &table::array("ROLES", "Role", &pool.roles)
        + &format!("const MAX_PARAMETERS: usize = {most_parameters};\n")
}

/// The SPIR-V back end's table, which runs beside `OVERLOADS`.
pub fn generate_recipes(families: &[Family]) -> String {
    let recipes: Vec<_> = all_overloads(families).map(|it| spirv::recipe(&it.spirv, &it.result)).collect();
    table::array("RECIPES", "Recipe", &recipes)
}

fn all_overloads(families: &[Family]) -> impl Iterator<Item = &Signature> {
    families.iter().flat_map(|family| &family.overloads)
}

/// The parameters of all overloads, with each distinct list once.
#[derive(Default)]
struct Pool {
    types: Vec<String>,
    roles: Vec<String>,
    starts: HashMap<(Vec<String>, Vec<String>), usize>,
}

impl Pool {
    fn start_of(&mut self, types: Vec<String>, roles: Vec<String>) -> usize {
        *self.starts.entry((types, roles)).or_insert_with_key(|(types, roles)| {
            self.types.extend_from_slice(types);
            self.roles.extend_from_slice(roles);
            self.types.len() - types.len()
        })
    }
}

fn overload(signature: &Signature, gates: &mut Gates, pool: &mut Pool) -> String {
    let parameters: Vec<_> = signature.parameters.iter().map(|p| types::expression(&p.ty)).collect();
    let roles: Vec<_> =
        signature.parameters.iter().map(|p| format!("Role::{}", table::variant_name(&p.role))).collect();
    let has = |word| signature.has(word);
    let takes_texture = parameters.first().is_some_and(|first| first.starts_with("Type::texture"));
    let precision = match &signature.precision {
        Some(word) => format!("Fixed(Precision::{})", table::variant_name(word.trim_end_matches('p'))),
        None if has("first") || takes_texture => "OfFirst(1)".to_owned(),
        None if has("first2") => "OfFirst(2)".to_owned(),
        None => format!("OfFirst({})", parameters.len()),
    };
    let has_effects = has("effects") || roles.iter().any(|role| role == "Role::Out");
    let (count, first) = (parameters.len(), parameters.first().map_or("Type::VOID".to_owned(), String::clone));
    let start = pool.start_of(parameters, roles);
    format!(
        "Overload {{ builtin: Builtin::{}, result: {}, precision: ResultPrecision::{precision}, first: {first}, \
         start: {start}, count: {count}, has_effects: {has_effects}, gate: {} }}",
        table::variant_name(&signature.name),
        types::expression(&signature.result),
        gates.id(&signature.gate)
    )
}
