//! The reader of SPIR-V: a module in, the Vulkan GLSL of one of its entry points out.
//!
//! The checker then reads that text like any other. So nothing of a hostile module reaches the IR unchecked, and every
//! writer and all of reflection serve modules too.
//!
//! `binary` finds the instructions, types and decorations. `code` turns functions into statements, and `globals`
//! declares what they turned out to need. Depends on `lang`, and on `preprocess` for the reserved names.

/// The module as it is stored.
mod binary {
    pub mod index;
    pub mod notes;
    pub mod shapes;
    pub mod words;
}

/// Function bodies.
mod code {
    mod addresses;
    mod atomics;
    mod calls;
    mod carries;
    mod composites;
    mod copies;
    mod flow;
    pub mod functions;
    mod images;
    mod instructions;
    mod operators;
    pub mod places;
    mod rays;
    pub mod statements;
    mod subgroups;
    pub mod uses;
    pub mod values;
}

/// What stands before the functions.
mod globals {
    pub mod blocks;
    pub mod builtins;
    mod capabilities;
    mod constants;
    mod header;
    pub mod layouts;
    pub mod names;
    pub mod qualifiers;
    pub mod types;
    mod variables;
}

mod buffers;
pub mod declared;
mod text;

pub use buffers::Buffers;

use crate::lang::{Limits, Stage};
use binary::index::{Entry, Module, Tables};
use binary::words::{self, Id};
use code::values::State;
use hashbrown::HashMap;
use std::fmt;
use std::mem::take;
use text::{Buffer, Section, Text};

/// What to take from a SPIR-V module, for [`Compiler::read_spirv`](crate::Compiler::read_spirv). The default takes its
/// only entry point as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The stage of the entry point, where the module has several.
    pub stage: Option<Stage>,
    /// The name of the entry point, where the module has several.
    pub entry_point: Option<String>,
    /// Specialization constants that become plain ones: each `constant_id` with its value. A `bool` is 0 or 1.
    pub constants: Vec<(u32, f64)>,
    /// Resources that move: each set and binding with the new ones.
    pub bindings: Vec<([u32; 2], [u32; 2])>,
}

impl Reading {
    /// Takes this entry point as it is.
    pub fn of(entry_point: &EntryPoint) -> Reading {
        Reading { stage: Some(entry_point.stage), entry_point: Some(entry_point.name.clone()), ..Reading::default() }
    }
}

/// An entry point of a SPIR-V module, from [`spirv_entry_points`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
}

/// Why a SPIR-V module cannot be read. It displays as `word 12: …`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unreadable {
    /// Where the instruction starts, in words from the start of the module.
    pub word: u32,
    /// What is wrong with it, or what GLSL lacks for it.
    pub message: String,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "word {}: {}", self.word, self.message)
    }
}

impl std::error::Error for Unreadable {}

/// Boxed, so that the results of the many small steps stay small.
type Refusal = Box<Unreadable>;
type Result<T> = std::result::Result<T, Refusal>;

#[cold]
fn refusal(word: u32, message: impl Into<String>) -> Refusal {
    Box::new(Unreadable { word, message: message.into() })
}

#[inline]
fn refuse<T>(word: u32, message: impl Into<String>) -> Result<T> {
    Err(refusal(word, message))
}

/// The entry points of a SPIR-V module, in either byte order.
///
/// # Errors
///
/// If the bytes are no module.
pub fn spirv_entry_points(module: &[u8]) -> std::result::Result<Vec<EntryPoint>, Unreadable> {
    let limits = Limits::default();
    let list = |words: Vec<u32>| {
        Ok(Module::index(&words, &limits, Tables::default())?.entries.into_iter().map(|it| it.point).collect())
    };
    words::of_bytes(module, &limits, Vec::new()).and_then(list).map_err(|refusal| *refusal)
}

/// Leaves one entry point in `buffers.whole`, as Vulkan GLSL, and tells its stage.
pub fn read(bytes: &[u8], reading: &Reading, limits: &Limits, buffers: &mut Buffers) -> Result<Stage> {
    let words = words::of_bytes(bytes, limits, take(&mut buffers.words))?;
    let module = Module::index(&words, limits, take(&mut buffers.tables))?;
    let entry = module.choose_entry(reading)?;
    let mut reader = Reader {
        module: &module,
        entry,
        stage: entry.point.stage,
        reading,
        limits,
        has_memory_model: false,
        captures: false,
        locks_whole_shader: false,
        local_size: None,
        word: entry.word,
        steps: 0,
        depth: 0,
        buffer: take(&mut buffers.pieces),
        states: take(&mut buffers.states),
        extensions: Vec::new(),
        names: take(&mut buffers.names),
        body: Default::default(),
        builtins: Vec::new(),
        extents: HashMap::new(),
        references: Default::default(),
        payloads: HashMap::new(),
        paddings: HashMap::new(),
        structures: HashMap::new(),
        specializations: HashMap::new(),
        strides: None,
        declarations: take(&mut buffers.declarations),
        functions: take(&mut buffers.functions),
    };
    reader.run(&mut buffers.whole)?;
    let Reader { stage, buffer, states, names, declarations, functions, .. } = reader;
    (buffers.pieces, buffers.declarations, buffers.functions) = (buffer, declarations, functions);
    (buffers.states, buffers.names, buffers.tables) = (states, names, module.into_tables());
    buffers.words = words;
    Ok(stage)
}

struct Reader<'a> {
    module: &'a Module<'a>,
    entry: &'a Entry<'a>,
    stage: Stage,
    reading: &'a Reading,
    limits: &'a Limits,
    /// Whether the module has the Vulkan memory model, and whether it has transform feedback.
    has_memory_model: bool,
    captures: bool,
    /// Whether the fragment interlock goes around the entry point, since GLSL cannot have it where the module does.
    locks_whole_shader: bool,
    /// The constants that give the work group's size.
    local_size: Option<[Id; 3]>,
    /// The instruction that is being read.
    word: u32,
    /// Parts of types and values that have been walked, and how deep the present walk is.
    steps: usize,
    depth: u32,
    buffer: Buffer,
    /// For each definition of the module, in its order.
    states: Vec<State>,
    extensions: Vec<&'static str>,
    names: globals::names::Names,
    body: code::functions::Body,
    builtins: Vec<globals::builtins::Used>,
    extents: HashMap<globals::layouts::Question, Option<globals::layouts::Extent>>,
    references: globals::blocks::References,
    /// The location of each payload of a ray.
    payloads: HashMap<Id, u32>,
    /// Of each structure that has offsets.
    paddings: HashMap<Id, globals::layouts::Padding>,
    /// The name of each structure that is declared, by the name that the module gives it and the text of its members.
    structures: HashMap<Vec<u8>, Text>,
    /// For each number, the specialization constant that is declared with it.
    specializations: HashMap<u32, Id>,
    /// The stride of the arrays of each type, once it is needed.
    strides: Option<HashMap<Id, u32>>,
    declarations: Section,
    functions: Section,
}

impl Reader<'_> {
    /// The functions come first, since their code decides how some globals are declared.
    fn run(&mut self, whole: &mut Section) -> Result<()> {
        self.reset();
        self.require_capabilities()?;
        let functions = self.reachable_functions()?;
        let variables = self.name_globals()?;
        for function in functions {
            self.function(function)?;
        }
        self.lock_whole_shader()?;
        self.declare_variables(&variables)?;
        self.declare_references()?;
        self.redeclare_builtins()?;
        whole.clear();
        self.header(whole)?;
        whole.append(&self.declarations);
        whole.append(&self.functions);
        Ok(())
    }

    /// Forgets what the buffers hold of the module before.
    fn reset(&mut self) {
        self.states.clear();
        self.states.resize(self.module.definitions.len(), State::default());
        self.names.reset(self.module);
        self.buffer.clear();
        self.declarations.clear();
        self.functions.clear();
    }

    fn refuse<T>(&self, message: impl Into<String>) -> Result<T> {
        refuse(self.word, message)
    }

    /// Refuses what SPIR-V has and GLSL lacks.
    fn lack<T>(&self, what: impl fmt::Display) -> Result<T> {
        self.refuse(format!("GLSL cannot express {what}"))
    }

    #[inline]
    fn state(&mut self, id: Id) -> Result<&mut State> {
        let slot = self.module.slot(id, self.word)?;
        Ok(&mut self.states[slot])
    }

    fn require(&mut self, extension: &'static str) {
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    /// Counts one step, since a small module can describe a huge value.
    #[inline]
    fn spend(&mut self) -> Result<()> {
        self.spend_many(1)
    }

    #[inline]
    fn spend_many(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        let bytes = self.buffer.len() + self.declarations.len() + self.functions.len();
        if self.steps > self.limits.tokens as usize || bytes > 4 * self.limits.source_bytes as usize {
            return Err(self.overspent());
        }
        Ok(())
    }

    #[cold]
    fn overspent(&self) -> Refusal {
        let Limits { source_bytes, tokens, .. } = *self.limits;
        let problem = match self.steps > tokens as usize {
            true => format!("the module has more than {tokens} parts (limit `tokens`)"),
            false => format!("the module's text is longer than {source_bytes} bytes (limit `source_bytes`)"),
        };
        refusal(self.word, problem)
    }

    /// Runs `read` one level further down, unless that is too deep for the stack.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend()?;
        if self.depth >= self.limits.module_depth {
            let limit = self.limits.module_depth;
            return self.refuse(format!("this is nested more than {limit} deep (limit `module_depth`)"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}
