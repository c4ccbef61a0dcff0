//! `functions.txt`: each line becomes its concrete overloads, grouped by name.

use super::{Gates, Names, spirv, table, types};

const MAX_PARAMETERS: usize = 5;

#[derive(Clone)]
struct Parameter {
    ty: String,
    role: String,
}

#[derive(Clone)]
struct Signature {
    name: String,
    parameters: Vec<Parameter>,
    result: String,
    precision: Option<String>,
    gate: String,
    spirv: String,
    traits: Vec<String>,
}

fn families() -> Vec<Vec<Signature>> {
    let mut families: Vec<Vec<Signature>> = Vec::new();
    for row in table::read("functions.txt") {
        for overload in with_and_without_optional(parse(&row)).iter().flat_map(concrete_forms) {
            match families.iter_mut().find(|family| family[0].name == overload.name) {
                Some(family) if family.iter().any(|known| repeats(known, &overload)) => {}
                Some(family) => family.push(overload),
                None => families.push(vec![overload]),
            }
        }
    }
    families
}

pub fn generate(gates: &mut Gates, names: &mut Names) -> String {
    let families = families();
    let spellings: Vec<_> = families.iter().map(|family| family[0].name.clone()).collect();
    let variants: Vec<_> = spellings.iter().map(|name| (table::variant_name(name), format!("`{name}`"))).collect();
    names.add_group("FUNCTIONS", spellings);

    let mut bounds = vec![0];
    for family in &families {
        bounds.push(bounds[bounds.len() - 1] + family.len());
    }
    let bounds: Vec<_> = bounds.iter().map(usize::to_string).collect();
    let overloads: Vec<_> = families.iter().flatten().map(|signature| overload(signature, gates)).collect();
    table::enumeration("Builtin", "/// A built-in function, with all its overloads.", &variants)
        + &table::array("OVERLOAD_BOUNDS", "u16", &bounds)
        + &table::array("OVERLOADS", "Overload", &overloads)
}

/// The SPIR-V back end's table, which runs beside `OVERLOADS`.
pub fn generate_recipes() -> String {
    let recipes: Vec<_> = families().iter().flatten().map(|it| spirv::recipe(&it.spirv, &it.result)).collect();
    table::array("RECIPES", "Recipe", &recipes)
}

/// A general line may cover an overload that an earlier line has already given, in the same stages.
fn repeats(known: &Signature, new: &Signature) -> bool {
    let same_types = known.parameters.iter().map(|p| &p.ty).eq(new.parameters.iter().map(|p| &p.ty));
    same_types && !new.gate.contains("in ")
}

fn parse(row: &table::Row) -> Signature {
    let malformed = || panic!("functions.txt: cannot read `{}`", row.column(0));
    let (name, rest) = row.column(0).split_once('(').unwrap_or_else(malformed);
    let (parameters, result) = rest.split_once(") -> ").unwrap_or_else(malformed);
    let parameter = |text: &str| {
        let (ty, role) = text.split_once(' ').unwrap_or((text, "value"));
        Parameter { ty: ty.to_owned(), role: role.to_owned() }
    };
    let (precision, result) = result.split_once(' ').map_or((None, result), |(word, ty)| (Some(word), ty));
    Signature {
        name: name.to_owned(),
        parameters: parameters.split(", ").filter(|text| !text.is_empty()).map(parameter).collect(),
        result: result.to_owned(),
        precision: precision.map(str::to_owned),
        gate: row.column(1).to_owned(),
        spirv: row.column(2).to_owned(),
        traits: row.words(3).into_iter().map(str::to_owned).collect(),
    }
}

fn with_and_without_optional(mut long: Signature) -> Vec<Signature> {
    let mut short = long.clone();
    let Some(last) = long.parameters.last_mut().filter(|last| last.role.ends_with('?')) else { return vec![long] };
    last.role.pop();
    if last.role == "bias" {
        long.gate += ", in fragment";
    }
    short.parameters.pop();
    vec![short, long]
}

/// One signature for each way to choose its generic types.
fn concrete_forms(generic: &Signature) -> Vec<Signature> {
    let choices =
        (1..=4).flat_map(|size| (2..=4).flat_map(move |rows| ["", "i", "u"].map(|texel| (size, rows, texel))));
    let form = |(size, rows, texel)| {
        let mut signature = generic.clone();
        for ty in signature.parameters.iter_mut().map(|parameter| &mut parameter.ty).chain([&mut signature.result]) {
            *ty = concrete_type(ty, size, rows, texel)?;
        }
        Some(signature)
    };
    let mut forms: Vec<Signature> = Vec::new();
    for new in choices.filter_map(form) {
        if !forms.iter().any(|known| known.parameters.iter().zip(&new.parameters).all(|(a, b)| a.ty == b.ty)) {
            forms.push(new);
        }
    }
    forms
}

/// `None` where the generic type has no form for this choice.
fn concrete_type(generic: &str, size: u8, rows: u8, texel: &str) -> Option<String> {
    let scalar = |prefix: &str| match prefix {
        "i" => "int",
        "u" => "uint",
        "b" => "bool",
        _ => "float",
    };
    let any_size = |prefix| if size == 1 { scalar(prefix).to_owned() } else { format!("{prefix}vec{size}") };
    let wide = |name: String| (size > 1).then_some(name);
    match generic {
        "genF" => Some(any_size("")),
        "genI" => Some(any_size("i")),
        "genU" => Some(any_size("u")),
        "genB" => Some(any_size("b")),
        "vec" | "ivec" | "uvec" | "bvec" => wide(format!("{generic}{size}")),
        "vecC" => wide(format!("vec{size}")),
        "vecR" => Some(format!("vec{rows}")),
        "matN" => wide(format!("mat{size}x{size}")),
        "matCxR" => wide(format!("mat{size}x{rows}")),
        "matRxC" => wide(format!("mat{rows}x{size}")),
        _ if generic.starts_with('n') && texel.is_empty() => None,
        "gscalar" | "nscalar" => Some(scalar(texel).to_owned()),
        _ if generic.starts_with(['g', 'n']) => Some(format!("{texel}{}", &generic[1..])),
        _ => Some(generic.to_owned()),
    }
}

fn overload(signature: &Signature, gates: &mut Gates) -> String {
    let mut parameters: Vec<_> = signature.parameters.iter().map(|p| types::expression(&p.ty)).collect();
    let mut roles: Vec<_> =
        signature.parameters.iter().map(|p| format!("Role::{}", table::variant_name(&p.role))).collect();
    let has = |word: &str| signature.traits.iter().any(|known| known == word);
    let takes_texture = parameters.first().is_some_and(|first| first.starts_with("Type::texture"));
    let precision = match &signature.precision {
        Some(word) => format!("Fixed(Precision::{})", table::variant_name(word.trim_end_matches('p'))),
        None if has("first") || takes_texture => "OfFirst(1)".to_owned(),
        None if has("first2") => "OfFirst(2)".to_owned(),
        None => format!("OfFirst({})", parameters.len()),
    };
    let has_effects = has("effects") || roles.iter().any(|role| role == "Role::Out");
    let count = parameters.len();
    assert!(count <= MAX_PARAMETERS, "functions.txt: `{}` has too many parameters", signature.name);
    parameters.resize(MAX_PARAMETERS, "Type::VOID".to_owned());
    roles.resize(MAX_PARAMETERS, "Role::Value".to_owned());
    format!(
        "Overload {{ builtin: Builtin::{}, result: {}, precision: ResultPrecision::{precision}, count: {count}, \
         parameters: [{}], roles: [{}], has_effects: {has_effects}, gate: {} }}",
        table::variant_name(&signature.name),
        types::expression(&signature.result),
        parameters.join(", "),
        roles.join(", "),
        gates.id(&signature.gate)
    )
}
