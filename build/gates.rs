//! Gates, whose syntax `builtins/README.md` gives.

use super::dialect::{Dialect, Dialects, Profile, Version};
use super::{extensions, table};
use std::collections::BTreeSet;

const STAGES: [&str; 14] = [
    "vertex",
    "control",
    "evaluation",
    "geometry",
    "fragment",
    "compute",
    "task",
    "mesh",
    "raygen",
    "intersection",
    "any_hit",
    "closest_hit",
    "miss",
    "callable",
];

#[derive(Clone, PartialEq)]
pub struct Gate {
    pub core: Dialects,
    possible: Dialects,
    extensions: BTreeSet<String>,
    /// A bit for each of [`STAGES`].
    stages: u16,
}

/// The distinct gates of all tables. A row holds an index into them.
pub struct Gates {
    list: Vec<Gate>,
    /// Each extension, with the dialects of this build that have it.
    extensions: Vec<(String, Dialects)>,
}

impl Gates {
    pub fn new() -> Gates {
        let extension = |row: &table::Row| (row.column(0).to_owned(), parse(row.column(1)).core);
        Gates { list: Vec::new(), extensions: table::read("extensions.txt").iter().map(extension).collect() }
    }

    /// The gate that `text` describes, without the dialects and extensions that this build leaves out.
    pub fn read(&self, text: &str) -> Gate {
        let mut gate = parse(text);
        let mut reached = gate.core.0;
        gate.extensions.retain(|name| {
            let known = self.extensions.iter().find(|(known, _)| known == name);
            let (_, dialects) = known.unwrap_or_else(|| panic!("builtins/ names an unknown extension `{name}`"));
            reached |= dialects.0 & gate.possible.0;
            dialects.0 & gate.possible.0 != 0
        });
        gate.possible = Dialects(reached);
        gate
    }

    /// The Rust expression for the id of the gate that `text` describes.
    pub fn id(&mut self, text: &str) -> String {
        let gate = self.read(text);
        let index = self.list.iter().position(|known| *known == gate).unwrap_or_else(|| {
            self.list.push(gate);
            self.list.len() - 1
        });
        format!("GateId({index})")
    }

    pub fn generate(&self) -> String {
        let expression = |Gate { core, possible, extensions, stages }: &Gate| {
            let extensions = extensions::set(extensions);
            format!(
                "Gate {{ core: {core:?}, possible: {possible:?}, extensions: {extensions}, \
                 stages: Stages::from_bits_retain({stages}) }}"
            )
        };
        table::array("GATES", "Gate", &self.list.iter().map(expression).collect::<Vec<_>>())
    }
}

impl Gate {
    /// Whether anything in this build opens it.
    pub fn is_built(&self) -> bool {
        self.possible.0 != 0
    }

    /// Whether it is open wherever `other` is.
    pub fn covers(&self, other: &Gate) -> bool {
        let extensions_are_covered = other.possible.0 & !self.core.0 == 0
            || other.possible.0 & !self.possible.0 == 0 && other.extensions.is_subset(&self.extensions);
        other.core.0 & !self.core.0 == 0 && other.stages & !self.stages == 0 && extensions_are_covered
    }
}

/// Whether some version of desktop GLSL has it without an extension, whatever this build reads.
pub fn is_core_on_desktop(text: &str) -> bool {
    let ways = text.split(',').next().unwrap_or_default().split(" or ");
    ways.filter_map(|way| way.split_once(' ')).any(|(family, _)| matches!(family, "gl" | "opengl" | "compat"))
}

/// The dialects of this build that `keeps` picks.
fn dialects(keeps: impl Fn(Version, Profile) -> bool) -> Dialects {
    let all = Version::ALL.iter().flat_map(|&version| Profile::ALL.iter().map(move |&profile| (version, profile)));
    let built = all.filter(|&(version, profile)| match profile {
        Profile::Vulkan => cfg!(feature = "vulkan-in") && version.suits_vulkan(),
        _ => version.is_es() || cfg!(feature = "desktop-in"),
    });
    let kept = built.filter(|&(version, profile)| keeps(version, profile));
    kept.map(|(version, profile)| Dialect::new(version, profile)).collect()
}

fn parse(text: &str) -> Gate {
    let mut parts = text.split(',').map(str::trim);
    let (core, possible) = (Dialects::default(), dialects(|_, _| true));
    let mut gate = Gate { core, possible, extensions: BTreeSet::new(), stages: (1 << STAGES.len()) - 1 };
    for way in parts.next().unwrap_or_default().split(" or ").filter(|way| !way.is_empty()) {
        match (way.split_once(' '), way.strip_prefix("x_")) {
            _ if way == "vulkan" => gate.core.0 |= allowed_by(&["only", "vulkan"]).0,
            (Some(("vulkan", numbers)), _) => {
                gate.core.0 |= versions("gl", numbers).0 & allowed_by(&["only", "vulkan"]).0
            }
            (Some(("opengl", numbers)), _) => {
                gate.core.0 |= versions("gl", numbers).0 & allowed_by(&["not", "vulkan"]).0
            }
            (Some(("compat", numbers)), _) => {
                gate.core.0 |= versions("gl", numbers).0 & allowed_by(&["compat"]).0;
                gate.possible.0 &= allowed_by(&["not", "vulkan"]).0;
            }
            (Some((family, numbers)), _) => gate.core.0 |= versions(family, numbers).0,
            (None, Some(name)) => gate.extensions.extend([format!("EXT_{name}"), format!("OES_{name}")]),
            (None, None) => gate.extensions.extend([way.to_owned()]),
        }
    }
    for limit in parts {
        match limit.split_whitespace().collect::<Vec<_>>()[..] {
            ["in", ref stages @ ..] => gate.stages &= stages.iter().copied().map(stage_bit).sum::<u16>(),
            ref words => gate.possible.0 &= allowed_by(words).0,
        }
    }
    gate.core.0 &= gate.possible.0;
    gate
}

/// `es 300` or `gl 110-120`.
fn versions(family: &str, numbers: &str) -> Dialects {
    let (first, last) = numbers.split_once('-').map_or((numbers, None), |(first, last)| (first, Some(last)));
    let (first, last) = (version(family, first), last.map(|last| version(family, last)));
    dialects(|version, _| version.is_at_least(first) && last.is_none_or(|last| last.is_at_least(version)))
}

/// A limit on one family leaves the other alone.
fn allowed_by(limit: &[&str]) -> Dialects {
    match *limit {
        ["from", family, number] => {
            let first = version(family, number);
            dialects(|version, _| version.is_es() != first.is_es() || version.is_at_least(first))
        }
        ["until", family, number] => {
            let last = version(family, number);
            dialects(|version, _| version.is_es() != last.is_es() || last.is_at_least(version))
        }
        ["only", "es"] => dialects(|version, _| version.is_es()),
        ["only", "gl"] => dialects(|version, _| !version.is_es()),
        ["only", "vulkan"] => dialects(|_, profile| profile == Profile::Vulkan),
        ["not", "vulkan"] => dialects(|_, profile| profile != Profile::Vulkan),
        ["compat"] => dialects(|version, profile| version.is_es() || profile == Profile::Compatibility),
        _ => panic!("builtins/ has an unknown part of a gate: `{}`", limit.join(" ")),
    }
}

fn version(family: &str, number: &str) -> Version {
    let version = number.parse().ok().and_then(Version::from_number);
    let fitting = version.filter(|version| family == if version.is_es() { "es" } else { "gl" });
    fitting.unwrap_or_else(|| panic!("builtins/ names an unknown version `{family} {number}`"))
}

fn stage_bit(name: &str) -> u16 {
    let position = STAGES.iter().position(|stage| *stage == name);
    1 << position.unwrap_or_else(|| panic!("builtins/ names an unknown stage `{name}`"))
}
