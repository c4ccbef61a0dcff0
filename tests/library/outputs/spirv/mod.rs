//! SPIR-V, and the layout that goes with it.

#[cfg(feature = "vulkan-in")]
mod build_script;
mod code;
#[cfg(feature = "desktop-in")]
pub mod desktop;
mod layout;
#[cfg(feature = "vulkan-in")]
pub mod opengl;
mod options;
mod refusals;
#[cfg(feature = "vulkan-in")]
pub mod vulkan;
#[cfg(feature = "vulkan-in")]
mod vulkan_extensions;

use super::case::{self, Case};
use rspirv::binary::Disassemble;
use std::collections::HashMap;

fn vertex(version: u32, body: &str) -> Case {
    case::vertex(version, body).to("spirv")
}

fn fragment(version: u32, body: &str) -> Case {
    case::fragment(version, body).to("spirv")
}

fn compute(body: &str) -> Case {
    case::compute(body).to("spirv")
}

/// The module's instructions, each ended by `;`. An id shows as `%` and its name, as its scalar value, or as `_`.
///
/// It fails unless the module parses, and each id is defined once and below the bound.
#[track_caller]
pub fn listing(words: &[u32]) -> String {
    let module = rspirv::dr::load_words(words).unwrap();
    let text = module.disassemble();
    let lines = text.lines().filter(|line| !line.starts_with(';'));
    let lines: Vec<Vec<&str>> = lines.map(|line| line.split_whitespace().collect()).collect();
    let mut shown = HashMap::new();
    for line in &lines {
        let (id, short) = match line[..] {
            [id, "=", "OpConstant", _, value] => (id, value),
            [id, "=", ..] if id.starts_with('%') => (id, "_"),
            _ => continue,
        };
        assert!(id[1..].parse::<u32>().unwrap() < words[3], "{id} is past the bound in\n{text}");
        assert!(shown.insert(id, short.to_owned()).is_none(), "{id} is defined twice in\n{text}");
    }
    for line in &lines {
        if let ["OpName", id, name] = line[..] {
            assert!(shown.insert(id, format!("%{}", name.trim_matches('"'))).is_some(), "{id} is only named");
        }
    }
    let show = |word: &&str| match word.strip_prefix('%').is_some_and(|number| number.parse::<u32>().is_ok()) {
        true => shown.get(word).unwrap_or_else(|| panic!("{word} is not defined in\n{text}")).clone(),
        false => (*word).to_owned(),
    };
    lines.iter().map(|line| line.iter().map(show).collect::<Vec<_>>().join(" ") + ";\n").collect()
}
