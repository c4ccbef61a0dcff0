//! What a look at a text's words tells, before anything is known that a compile would need. It sees all sides of an `#if`.

mod conditions;
mod placeholders;
mod stage;
mod walk;

pub use conditions::{Branch, Need, Wanted};
pub use walk::included_path;

use crate::lang::{Builtin, Keyword};
use crate::source::TextRange;
use crate::written::Written;
use fnv::FnvBuildHasher;
use hashbrown::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;

bitflags::bitflags! {
    /// How a word is used.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Uses: u16 {
        const MENTIONED = 1;
        /// In code or in a macro's body, where something must have declared it.
        const NEEDED = 1 << 1;
        const CALLED = 1 << 2;
        const DECLARED = 1 << 3;
        /// Declared outside all functions, or defined as a macro.
        const EXPORTED = 1 << 4;
        const MACRO = 1 << 5;
        /// In the declaration of a uniform, an input or an output.
        const INTERFACE = 1 << 6;
        /// In code, outside all braces and parentheses.
        const GLOBAL = 1 << 7;
        /// In the condition of an `#if` or its kin.
        const TESTED = 1 << 8;
        /// In a `layout(…)`.
        const LAYOUT = 1 << 9;
    }
}

bitflags::bitflags! {
    /// What a text has somewhere.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Marks: u16 {
        /// Something that only a function may hold, outside all.
        const LOOSE_STATEMENT = 1;
        const UNBALANCED = 1 << 1;
        /// A directive that GLSL does not have.
        const FOREIGN_DIRECTIVE = 1 << 2;
        /// A pragma that GLSL does not have.
        const FOREIGN_PRAGMA = 1 << 3;
        /// A character that GLSL does not have, outside directives.
        const STRAY_CHARACTER = 1 << 4;
        const FLOAT_PRECISION = 1 << 5;
        const VERSION = 1 << 6;
        const MACRO = 1 << 7;
        /// A declaration or a statement that only GLSL has.
        const PLAINLY_GLSL = 1 << 8;
        /// An `#include` that is followed by arguments.
        const INCLUDE_ARGUMENTS = 1 << 9;
        /// A declaration of a floating-point type that has no precision before it.
        const BARE_FLOAT = 1 << 10;
        /// A floating-point uniform outside all blocks, which Vulkan does not have.
        const LOOSE_UNIFORM = 1 << 11;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Use {
    pub uses: Uses,
    /// Where it is first [needed](Uses::NEEDED).
    pub first: TextRange,
}

#[derive(Debug)]
pub struct Included {
    pub path: String,
    pub is_bracketed: bool,
}

/// A function that has a body.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub parameters: usize,
    pub offset: u32,
}

#[derive(Debug, Default)]
pub struct Survey {
    pub marks: Marks,
    pub includes: Vec<Included>,
    pub functions: Vec<Function>,
    /// The number in its first `#version`, wherever that stands.
    pub version: Option<u32>,
    /// Where a host puts in text, such as `${size}`.
    pub placeholders: Vec<Range<usize>>,
    /// The groups of its conditionals that macros can switch on.
    pub branches: Vec<Branch>,
    /// A foreign directive or pragma is here as `#name`, and an included path as `<path>`.
    words: HashMap<String, Use>,
}

impl Survey {
    pub fn of(text: &str) -> Survey {
        let written = Written::read(text);
        let placeholders = placeholders::find(&written);
        let mut survey = Survey { placeholders, branches: conditions::branches(&written), ..Survey::default() };
        walk::walk(&written, &mut survey);
        survey
    }

    pub fn uses(&self, word: &str) -> Uses {
        self.words.get(word).map(|it| it.uses).unwrap_or_default()
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    pub fn words(&self) -> impl Iterator<Item = (&str, Use)> {
        self.words.iter().map(|(word, used)| (&**word, *used))
    }

    /// The words that it needs, and does not declare itself.
    pub fn needs(&self) -> impl Iterator<Item = (&str, Use)> {
        self.words().filter(|(_, used)| used.uses.is_lacking())
    }

    /// A number that is the same for texts with the same words.
    pub fn fingerprint(&self) -> u64 {
        let hasher = FnvBuildHasher::default();
        self.words.keys().fold(0, |sum, word| sum.wrapping_add(hasher.hash_one(word)))
    }

    pub fn has(&self, marks: Marks) -> bool {
        self.marks.intersects(marks)
    }

    pub fn mains(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.name == "main")
    }

    /// Whether it declares what only a whole shader can: a function, a uniform, an input or an output.
    pub fn has_globals(&self) -> bool {
        !self.functions.is_empty() || walk::INTERFACE_WORDS.iter().any(|word| self.uses(word).contains(Uses::GLOBAL))
    }

    pub fn is_run_of_statements(&self) -> bool {
        self.has(Marks::LOOSE_STATEMENT) && !self.has_globals()
    }
}

impl Uses {
    /// Whether the word is needed, and not declared.
    pub fn is_lacking(self) -> bool {
        self.contains(Uses::NEEDED) && !self.contains(Uses::DECLARED)
    }
}

/// The surveys of a shader and of all that it includes, as one.
pub struct Surveys<'a>(pub Vec<&'a Survey>);

impl Surveys<'_> {
    pub fn uses(&self, word: &str) -> Uses {
        self.0.iter().fold(Uses::empty(), |uses, survey| uses | survey.uses(word))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.0.iter().any(|survey| survey.mentions(word))
    }

    pub fn declares(&self, word: &str) -> bool {
        self.uses(word).contains(Uses::DECLARED)
    }

    /// Whether the word is needed, and none declares it.
    pub fn lacks(&self, word: &str) -> bool {
        self.uses(word).is_lacking()
    }

    pub fn has(&self, marks: Marks) -> bool {
        self.0.iter().any(|survey| survey.has(marks))
    }

    pub fn defines(&self, name: &str, parameters: Option<usize>) -> bool {
        let mut functions = self.0.iter().flat_map(|survey| &survey.functions);
        functions.any(|function| function.name == name && parameters.is_none_or(|count| count == function.parameters))
    }

    /// Whether it declares its inputs or outputs as ESSL 3.00 and GLSL 1.30 do.
    pub fn is_modern(&self) -> bool {
        ["in", "out", "layout"].iter().any(|word| self.uses(word).contains(Uses::GLOBAL))
    }

    /// Whether it uses the fixed-function state that only desktop GLSL has.
    pub fn has_fixed_function(&self) -> bool {
        const NAMES: &[&str] = &[
            "ftransform",
            "gl_Vertex",
            "gl_Normal",
            "gl_Color",
            "gl_TexCoord",
            "gl_MultiTexCoord0",
            "gl_ModelViewMatrix",
            "gl_ModelViewProjectionMatrix",
            "gl_LightSource",
        ];
        NAMES.iter().any(|name| self.lacks(name))
    }

    /// Whether it uses what only Vulkan's GLSL has.
    pub fn is_for_vulkan(&self) -> bool {
        const LAYOUTS: &[&str] =
            &["set", "push_constant", "local_size_x_id", "constant_id", "input_attachment_index", "buffer_reference"];
        const NAMES: &[&str] = &[
            "gl_VertexIndex",
            "gl_InstanceIndex",
            "gl_ViewIndex",
            "subpassInput",
            "nonuniformEXT",
            "debugPrintfEXT",
            "EmitMeshTasksEXT",
            "SetMeshOutputsEXT",
            "traceRayEXT",
            "rayQueryEXT",
            "accelerationStructureEXT",
        ];
        LAYOUTS.iter().any(|word| self.uses(word).contains(Uses::LAYOUT))
            || NAMES.iter().any(|word| self.lacks(word))
            || self.uses("texture2D").contains(Uses::INTERFACE | Uses::GLOBAL)
    }
}

/// Whether some version of GLSL gives the word a meaning, or reserves it.
pub fn is_of_the_language(word: &str) -> bool {
    let is_word = |name| Keyword::named(name).is_some() || Builtin::named(name).is_some();
    ["gl_", "GL_"].iter().any(|prefix| word.starts_with(prefix))
        || ["__LINE__", "__FILE__", "__VERSION__"].contains(&word)
        || crate::preprocess::fixed_name(word).is_some_and(is_word)
}

/// Whether it is spelled as macros are.
pub fn is_in_capitals(word: &str) -> bool {
    word.len() > 1
        && word.contains(|it: char| it.is_ascii_uppercase())
        && !word.contains(|it: char| it.is_ascii_lowercase())
}
