//! Shaders as authors keep them: in files and in scripts, with includes, preludes, programs and a `chamfer.toml`.
//!
//! A [`Project`] gets its files through [`Files`], so they may lie on a disk, in an editor or in a map.
//!
//! ```
//! use chamfer::project::{Project, Settings};
//! use chamfer::{Compiler, Spec};
//! use std::collections::BTreeMap;
//! use std::path::PathBuf;
//!
//! let files = BTreeMap::from([
//!     (PathBuf::from("/game/dot.vert"), "#include \"size.glsl\"\nvoid main() { gl_PointSize = SIZE; }".to_owned()),
//!     (PathBuf::from("/game/size.glsl"), "\nconst float SIZE = 4;".to_owned()),
//! ]);
//! let project = Project::new(&files, Settings::default());
//! let report = project.check(&["/game/dot.vert".into()], &mut Compiler::new(Spec::WebGl));
//! let place = &report.findings[0].place;
//! assert_eq!((place.file.path().to_str(), place.line, place.column), (Some("/game/size.glsl"), 2, 20));
//! ```
//!
//! [`Project::check`] does everything. Its steps are public too: [`Project::units`] finds the shaders in a file,
//! [`Project::plan`] groups them into programs, [`Project::prepare`] makes each an [`Input`] for a compiler, and
//! [`findings`] carries diagnostics back to the files.
//
// It may depend on the whole compiler. A check goes through it in this order:
//
// 1. Find: `store` reads a file, `embedded` finds its strings, and each text is a `unit`, with a `survey` of its words.
//    `sections` splits one that holds several stages.
// 2. Plan: `role` tells shaders from chunks, and `pairing` makes programs.
// 3. Read: `reading` chooses a version and an `engine`, asking the project's `habits` if it must, and `conventions`
//    settles OpenGL or Vulkan. `input` then adds a `preamble`, and applies `glslify` and `rewrite` to the text.
// 4. Judge: `verdict` reports all of a whole shader, and otherwise what `doubt` is sure of. `branches` and `slips` look
//    at what the compile did not see. `outcome` gathers the report.

mod branches;
mod bundle;
mod check;
mod conventions;
mod coverage;
mod doubt;
mod embedded;
mod engine;
mod files;
mod finding;
mod glslify;
mod habits;
mod includes;
mod input;
mod lookup;
#[cfg(feature = "toml")]
mod manifest;
#[cfg(feature = "spirv-in")]
mod modules;
mod names;
mod other_languages;
mod outcome;
mod pairing;
mod placing;
mod plan;
mod preamble;
mod reading;
mod report;
mod rewrite;
mod role;
mod sections;
mod settings;
mod slips;
mod splice;
mod store;
mod survey;
mod unit;
mod verdict;
mod workers;

pub use coverage::{Coverage, Covered, Gap, Inferred};
pub use files::{Files, Place, SourceFile, normalize, resolve};
pub use finding::{Edit, Finding, Problem};
pub use habits::Memory;
pub use input::Input;
#[cfg(feature = "spirv-in")]
pub use modules::ModuleEntry;
pub use names::{MANIFEST_NAME, glsl_extensions, may_hold_shaders};
pub use pairing::Pairing;
pub use placing::findings;
pub use plan::Plan;
pub use report::Report;
pub use settings::{Define, Prelude, Profile, Settings, Variant};
pub use unit::Unit;
pub use workers::Workers;

use engine::Dependency;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use store::{Memo, Store};

/// A view of some files at one moment. It reads each at most once, so make a new one when they change.
///
/// Paths are told apart as they are spelled. Give absolute ones, after [`normalize`].
pub struct Project<'a> {
    store: Store<'a>,
    /// The caller's, which outrank those of `chamfer.toml`.
    settings: Settings,
    pairing: Pairing,
    memory: Memory,
    /// Those of the files in the first plan.
    planned_folders: OnceLock<Vec<PathBuf>>,
    /// By folder, the engines that the packages in and above it hold or depend on.
    engines: Memo<Arc<[Dependency]>>,
}

impl<'a> Project<'a> {
    /// A project of these files. `settings` outrank those of any `chamfer.toml`, which is read only with the feature
    /// `toml`.
    pub fn new(files: &'a dyn Files, settings: Settings) -> Project<'a> {
        Project {
            store: Store::new(files, &settings),
            settings,
            pairing: Pairing::default(),
            memory: Memory::default(),
            planned_folders: OnceLock::new(),
            engines: Memo::default(),
        }
    }

    /// Shares what it learns of the files around its shaders with other projects, which then need not read them.
    pub fn with_memory(self, memory: &Memory) -> Project<'a> {
        Project { memory: memory.clone(), ..self }
    }

    /// Chooses how shaders are grouped into programs.
    pub fn with_pairing(self, pairing: Pairing) -> Project<'a> {
        Project { pairing, ..self }
    }
}
