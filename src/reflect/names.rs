//! The way from names in the source to names in translated code, and back.

use super::{Reflection, Variable};
use crate::lang::{Name, Type};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Source,
    Mapped,
}

impl<'a> Reflection<'a> {
    /// Each name that the shader declares, of a variable, function, structure, field or block, with its mapped name.
    ///
    /// Translated code numbers a local name further where that keeps it apart from another.
    pub fn name_map(&self) -> BTreeMap<&'a str, String> {
        let module = self.module;
        let variables = module.variables.all().iter().filter(|it| it.builtin.is_none()).map(|it| it.name);
        let functions = module.functions.all().iter().map(|function| function.name).filter(|&name| name != Name::MAIN);
        let structs = module.types.structs().map(|(_, definition)| definition.name);
        let fields = module.types.structs().flat_map(|(id, definition)| {
            let owner = Type::from_struct(id);
            let is_own = !module.name(definition.name).starts_with("gl_");
            module[definition.fields].iter().filter(move |_| is_own).map(move |field| (field.name, Some(owner)))
        });
        let mut map = BTreeMap::new();
        for (name, owner) in variables.chain(functions).chain(structs).map(|name| (name, None)).chain(fields) {
            let spelling = module.name(name);
            if !spelling.is_empty() && !spelling.starts_with("gl_") {
                map.entry(spelling).or_insert_with(|| match owner {
                    Some(owner) => self.naming.of_field(module, owner, name).to_string(),
                    None => self.naming.of(module, name).to_string(),
                });
            }
        }
        map
    }

    /// What translated code calls a path that the API would take, such as `lights[0].color` or `Camera.view`.
    ///
    /// It is `None` if the interface has no such path, or an index is out of range.
    pub fn mapped_path(&self, path: &str) -> Option<String> {
        self.respell(path, Spelling::Source, Spelling::Mapped)
    }

    /// The reverse of [`mapped_path`](Self::mapped_path), for the names that a driver reports.
    pub fn source_path(&self, mapped_path: &str) -> Option<String> {
        self.respell(mapped_path, Spelling::Mapped, Spelling::Source)
    }

    fn respell(&self, path: &str, from: Spelling, to: Spelling) -> Option<String> {
        let nameless = self.interface().filter(|variable| variable.name().is_empty());
        let mut roots = self.interface().chain(nameless.flat_map(|block| block.fields()));
        roots.find_map(|root| respell_from(root, path, from, to))
    }
}

fn respell_from(root: Variable, path: &str, from: Spelling, to: Spelling) -> Option<String> {
    let mut parts = Vec::new();
    let mut parent: Option<Variable> = None;
    for part in path.split('.') {
        let (name, indices) = part.split_at(part.find('[').unwrap_or(part.len()));
        let is_named = |variable: &Variable| spell(*variable, from) == name;
        let variable = match parent {
            None => Some(root).filter(is_named)?,
            // The members of an array of blocks are named without an index.
            Some(parent) if parent.ty.is_array() && !parent.is_block() => return None,
            Some(parent) => parent.fields().find(is_named)?,
        };
        parts.push(spell(variable, to) + indices);
        parent = Some(indexed(variable, indices)?);
    }
    Some(parts.join("."))
}

/// What `[1][2]` picks.
fn indexed<'a>(mut variable: Variable<'a>, mut indices: &str) -> Option<Variable<'a>> {
    while !indices.is_empty() {
        let (digits, rest) = indices.strip_prefix('[')?.split_once(']')?;
        let index: u32 = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
        variable.array_sizes().next().filter(|&size| index < size || size == 0)?;
        (variable, indices) = (variable.element(index), rest);
    }
    Some(variable)
}

fn spell(variable: Variable, spelling: Spelling) -> String {
    match spelling {
        Spelling::Source => variable.link_name().to_owned(),
        Spelling::Mapped => variable.mapped_link_name().to_string(),
    }
}
