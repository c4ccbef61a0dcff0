//! From a name in the source to its name in the output. Reflection and the back ends both ask here, so they agree.
//!
//! An answer depends only on the spelling and on the [`Naming`], so the stages of a program agree too. Names that no
//! one looks up, and that must be unique, are numbered by the writer instead.
//!
//! Depends on `ir`, `config` and `lang`.

use crate::config::{Config, NameHash, PixelLocalStorage, Target};
use crate::ir::{Module, Storage, StructKind};
use crate::lang::{Builtin, BuiltinSet, Dialect, Extensions, Keyword, Name, Profile, TargetWord, Type, Version};
use std::collections::BinaryHeap;
use std::fmt::{self, Write};

const PREFIX: &str = "_u";

/// No name starts with a digit, so this is not how a name with [`PREFIX`] starts.
const ESCAPED_PREFIX: &str = "_u0";

/// What stands for `gl_` in the names of the fixed-function pipeline, where the target has none.
const FIXED_FUNCTION_PREFIX: &str = "ff_";

/// A driver may define any macro that starts so.
const MACRO_PREFIX: &str = "GL_";

/// Drivers take no longer name.
const LONGEST_NAME: usize = 1024;

/// The built-ins that passes call in the midst of the shader's own code, but for those whose names are likely.
const CALLED_BY_PASSES: &[Builtin] = &[
    Builtin::Barrier,
    Builtin::MemoryBarrierShared,
    Builtin::MemoryBarrier,
    Builtin::PackUnorm4x8,
    Builtin::UnpackUnorm4x8,
    Builtin::UintBitsToFloat,
    Builtin::TexelFetch,
    Builtin::ImageLoad,
    Builtin::ImageStore,
];

/// How the names of one shader, or of one program, are mapped.
#[derive(Clone, Debug)]
pub struct Naming {
    scheme: Scheme,
    /// Desktop GLSL takes `__` in a name. ESSL 1.00 and WebGL do not.
    escapes: bool,
}

#[derive(Clone, Debug)]
enum Scheme {
    Prefix,
    Hash {
        hash: NameHash,
        /// Sorted by hash, and then by spelling.
        collisions: Vec<Collision>,
    },
    Keep(Taken),
}

/// A name whose hash an earlier one has.
#[derive(Clone, Debug)]
struct Collision {
    hash: u64,
    spelling: String,
    /// What sets it apart.
    number: u32,
}

/// What keeps a name from being kept.
#[derive(Clone, Copy, Debug)]
struct Taken {
    target: Target,
    version: Version,
    extensions: Extensions,
    /// The built-ins that some stage hides, though the output needs them.
    hidden: BuiltinSet,
    /// For a shader alone, those of them that another stage may not need.
    hidden_alone: BuiltinSet,
}

/// A name in the output. It displays as that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapped<'a> {
    Kept(&'a str),
    Prefixed(&'a str),
    /// With a `0` after each `_`.
    Escaped(&'a str),
    Hashed {
        hash: u64,
        collision: u32,
    },
    /// The name of a built-in, without `gl_`.
    FixedFunction(&'a str),
}

impl Naming {
    /// `modules` are the stages of a program as the checker left them, or one shader alone.
    pub fn new<'a>(config: &Config, modules: impl IntoIterator<Item = &'a Module>) -> Naming {
        let mut modules = modules.into_iter().peekable();
        let escapes = config.target.is_essl() && modules.peek().is_some_and(|first| !first.dialect().is_es());
        let scheme = match &config.options.name_hash {
            _ if config.options.keep_names || config.target == Target::Minified => {
                Scheme::Keep(Taken::new(config, modules))
            }
            Some(hash) => Scheme::Hash { hash: hash.clone(), collisions: collisions(hash, modules) },
            None => Scheme::Prefix,
        };
        Naming { scheme, escapes }
    }

    #[inline(always)]
    fn escapes(&self) -> bool {
        cfg!(feature = "desktop-in") && self.escapes
    }

    /// Whether names stay as written, where they can.
    pub fn keeps_names(&self) -> bool {
        matches!(self.scheme, Scheme::Keep(_))
    }

    /// Whether the caller's hash stands for each name.
    pub fn hashes_names(&self) -> bool {
        matches!(self.scheme, Scheme::Hash { .. })
    }

    /// Whether another stage, if it is translated apart, may keep a name that this shader cannot.
    pub fn may_differ_elsewhere(&self, name: Name) -> bool {
        let Scheme::Keep(taken) = &self.scheme else { return false };
        Builtin::named(name).is_some_and(|builtin| taken.hidden_alone.contains(builtin))
    }

    /// The name of a variable, a function, a structure or a block. Names of the language itself stay as they are.
    #[cfg_attr(for_speed, inline(always))]
    pub fn of<'a>(&self, module: &'a Module, name: Name) -> Mapped<'a> {
        self.map(module, name, true)
    }

    /// The name of a field of `owner`, which is a structure, a block or an array of either.
    #[inline]
    pub fn of_field<'a>(&self, module: &'a Module, owner: Type, name: Name) -> Mapped<'a> {
        match module.types.as_struct(module.types.innermost(owner)).map(|definition| definition.kind) {
            Some(StructKind::Builtin) => Mapped::Kept(module.name(name)),
            // Another stage may declare the same block without an instance name.
            kind => self.map(module, name, kind == Some(StructKind::Block)),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn map<'a>(&self, module: &'a Module, name: Name, is_in_scope: bool) -> Mapped<'a> {
        match self.scheme {
            Scheme::Prefix if !name.is_fixed() && !self.escapes() => prefixed(module.name(name)),
            _ => self.map_any(module, name, is_in_scope),
        }
    }

    #[inline(never)]
    fn map_any<'a>(&self, module: &'a Module, name: Name, is_in_scope: bool) -> Mapped<'a> {
        let spelling = module.name(name);
        let is_main = name == Name::MAIN && is_in_scope;
        if name.is_fixed() && (name == Name::EMPTY || is_main || spelling.starts_with("gl_")) {
            return Mapped::Kept(spelling);
        }
        match &self.scheme {
            Scheme::Prefix | Scheme::Keep(_) if self.escapes() && needs_escape(spelling) => Mapped::Escaped(spelling),
            Scheme::Prefix => prefixed(spelling),
            Scheme::Keep(taken) if taken.includes(name, spelling, is_in_scope) => prefixed(spelling),
            Scheme::Keep(_) => Mapped::Kept(spelling),
            Scheme::Hash { hash, collisions } => {
                let hash = hash.of(spelling);
                let found = collisions.binary_search_by(|other| (other.hash, &*other.spelling).cmp(&(hash, spelling)));
                Mapped::Hashed { hash, collision: found.map_or(0, |position| collisions[position].number) }
            }
        }
    }
}

/// A name that stays as it is cannot be what a shorter one becomes: the checker refuses so long a one with the prefix.
#[inline]
fn prefixed(spelling: &str) -> Mapped<'_> {
    if spelling.len() + PREFIX.len() <= LONGEST_NAME { Mapped::Prefixed(spelling) } else { Mapped::Kept(spelling) }
}

fn needs_escape(spelling: &str) -> bool {
    spelling.contains("__") || spelling.starts_with(ESCAPED_PREFIX)
}

fn collisions<'a>(hash: &NameHash, modules: impl IntoIterator<Item = &'a Module>) -> Vec<Collision> {
    let mut hashed = BinaryHeap::new();
    for module in modules {
        let declared = (module.variables.all().iter().map(|variable| variable.name))
            .chain(module.functions.all().iter().map(|function| function.name))
            .chain(module.types.structs().map(|(_, definition)| definition.name))
            .chain(module.types.fields.all().iter().map(|field| field.name));
        hashed.extend(declared.map(|name| module.name(name)).map(|spelling| (hash.of(spelling), spelling)));
    }
    // A heap sorts with a tenth of the code of `sort`.
    let mut hashed = hashed.into_sorted_vec();
    hashed.dedup();
    let mut collisions = Vec::new();
    for alike in hashed.chunk_by(|(one, _), (next, _)| one == next) {
        for (&(hash, spelling), number) in alike[1..].iter().zip(1..) {
            collisions.push(Collision { hash, spelling: spelling.to_owned(), number });
        }
    }
    collisions
}

impl Taken {
    fn new<'a>(config: &Config, modules: impl IntoIterator<Item = &'a Module>) -> Taken {
        let mut taken = Taken {
            target: config.target,
            version: Version::Es100,
            extensions: Extensions::NONE,
            hidden: BuiltinSet::default(),
            hidden_alone: BuiltinSet::default(),
        };
        let mut stages = 0;
        for module in modules {
            stages += 1;
            // Vulkan GLSL has the words of desktop GLSL, whatever its version.
            let is_vulkan = module.is_for_vulkan() || config.target == Target::Vulkan;
            let version = if is_vulkan { Version::Gl460 } else { module.version };
            taken.version = std::cmp::max_by_key(taken.version, config.essl_version(version), |it| it.number());
            taken.extensions |= module.notes.enabled_extensions;
            for builtin in interface_names(module).filter_map(Builtin::named) {
                if always_needs(config, version, builtin) {
                    taken.hidden.insert(builtin);
                } else if stage_needs(config, module, builtin) {
                    taken.hidden.insert(builtin);
                    taken.hidden_alone.insert(builtin);
                }
            }
        }
        if stages > 1 {
            taken.hidden_alone = BuiltinSet::default();
        }
        taken
    }

    #[inline]
    fn includes(&self, name: Name, spelling: &str, is_in_scope: bool) -> bool {
        if self.target == Target::Minified {
            // The text is in the source's own language, so only the new order of its declarations can be in the way.
            return is_in_scope && Builtin::named(name).is_some_and(|builtin| self.hidden.contains(builtin));
        }
        if name.is_fixed() && !spelling.starts_with(MACRO_PREFIX) {
            return self.includes_fixed(name, is_in_scope);
        }
        // `_ulayout` must make way for `layout`.
        let stem = spelling.trim_start_matches(PREFIX);
        if stem.starts_with(MACRO_PREFIX) {
            return self.target.is_glsl() || self.target == Target::Vulkan;
        }
        if !self.version.is_es() && !self.target.keeps_fixed_function() && is_fixed_function_name(stem) {
            return is_in_scope;
        }
        stem.len() < spelling.len() && {
            let fixed = Name::all_fixed().find(|fixed| fixed.fixed_spelling() == stem);
            fixed.is_some_and(|fixed| self.includes_fixed(fixed, is_in_scope))
        }
    }

    fn includes_fixed(&self, name: Name, is_in_scope: bool) -> bool {
        if !self.target.is_glsl() && self.target != Target::Vulkan {
            return false;
        }
        let dialect =
            Dialect::new(self.version, if self.target == Target::Vulkan { Profile::Vulkan } else { Profile::Core });
        if let Some(keyword) = Keyword::named(name).filter(|keyword| !keyword.is_foreign_to(dialect)) {
            let gate = keyword.gate.get();
            return self.target.is_desktop()
                || !self.version.is_es()
                || keyword.is_reserved_in(dialect)
                || gate.stages.stages().any(|stage| gate.is_open(dialect, stage, self.extensions));
        }
        match name.in_targets() {
            Some(TargetWord::AddedFunction) => is_in_scope && self.target.is_desktop(),
            Some(TargetWord::AddedVariable) => is_in_scope,
            None => is_in_scope && Builtin::named(name).is_some_and(|builtin| self.hidden.contains(builtin)),
        }
    }
}

fn is_fixed_function_name(spelling: &str) -> bool {
    let stem = spelling.strip_prefix(FIXED_FUNCTION_PREFIX);
    stem.is_some_and(|stem| stem.starts_with(|first: char| first.is_ascii_uppercase()))
}

/// The names at global scope that stages, or the caller, must agree on.
fn interface_names(module: &Module) -> impl Iterator<Item = Name> {
    let variables = module.globals.iter().map(|&id| &module[id]).filter(|it| it.storage().is_interface());
    let nameless = variables.clone().filter(|variable| variable.name == Name::EMPTY);
    let members = nameless.flat_map(|block| &module[module.types.fields_of(block.ty)]).map(|field| field.name);
    let types = module.types.structs().filter(|(_, definition)| definition.kind != StructKind::Local);
    variables.map(|variable| variable.name).chain(members).chain(types.map(|(_, definition)| definition.name))
}

/// Whether the output of any stage may need the built-in's name. Stages that are translated apart agree on these.
fn always_needs(config: &Config, version: Version, builtin: Builtin) -> bool {
    if config.target == Target::Minified {
        return false;
    }
    let options = &config.options;
    if !version.is_es() && config.target.is_essl() {
        return builtin.overloads().any(|overload| overload.get().gate.get().possible.has_version(Version::Es320));
    }
    let is_lifted = !version.is_es() || version == Version::Es100 && config.target != Target::Essl;
    let is_lookup = || Builtin::ALL.iter().any(|&old| old != builtin && old.modern() == builtin);
    let clamps = options.clamp_indices
        || !version.is_es()
        || options.clamp_point_size
        || options.clamp_frag_depth
        || options.pixel_local_storage != PixelLocalStorage::Native;
    is_lifted && (is_lookup() || config.target == Target::Essl300 && is_in_essl_300(builtin))
        || builtin == Builtin::Clamp && clamps
        || builtin == Builtin::Transpose && options.rewrite_row_major
        || CALLED_BY_PASSES.contains(&builtin)
}

/// There the built-in functions share the global scope, so no global can hide one.
fn is_in_essl_300(builtin: Builtin) -> bool {
    builtin.overloads().any(|overload| overload.get().gate.get().core.has_version(Version::Es300))
}

/// Whether the output of this stage calls it. Told before any pass runs, since reflection runs none.
fn stage_needs(config: &Config, module: &Module, builtin: Builtin) -> bool {
    let has_buffer = || module.globals.iter().any(|&id| module[id].storage() == Storage::Buffer);
    module.notes.builtins.contains(builtin) || builtin == Builtin::Max && config.options.clamp_indices && has_buffer()
}

impl Mapped<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub fn write_to(self, text: &mut impl Write) -> fmt::Result {
        let spelling = match self {
            Mapped::Kept(spelling) => spelling,
            Mapped::Prefixed(spelling) => text.write_str(PREFIX).map(|()| spelling)?,
            Mapped::FixedFunction(stem) => text.write_str(FIXED_FUNCTION_PREFIX).map(|()| stem)?,
            Mapped::Escaped(spelling) => return write_escaped(spelling, text),
            Mapped::Hashed { hash, collision } => return write_hashed(hash, collision, text),
        };
        text.write_str(spelling)
    }
}

#[cold]
fn write_escaped(spelling: &str, text: &mut impl Write) -> fmt::Result {
    text.write_str(ESCAPED_PREFIX)?;
    for letter in spelling.chars() {
        text.write_char(letter)?;
        if letter == '_' {
            text.write_char('0')?;
        }
    }
    Ok(())
}

#[inline(never)]
fn write_hashed(hash: u64, collision: u32, text: &mut impl Write) -> fmt::Result {
    write!(text, "webgl_{hash:x}")?;
    if collision > 0 { write!(text, "_{collision}") } else { Ok(()) }
}

impl fmt::Display for Mapped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.write_to(formatter)
    }
}
