//! The preprocessor: text in; tokens and what the directives asked for out.
//!
//! Three layers pull from each other: the reader lexes, the directive layer acts on `#` lines, and the expander
//! replaces macros. Depends on `source`, `diagnostic`, `config` and `lang`.

mod condition;
mod conditional;
mod define;
mod directive;
mod expand;
mod extension;
mod include;
mod interner;
mod macros;
mod paste;
mod reader;
mod scan;
mod surroundings;
mod version;
mod vet;

#[cfg(feature = "tools")]
pub use directive::Directive;
pub use extension::ExtensionState;
#[cfg(feature = "tools")]
pub use include::{INCLUDE_EXTENSION, LINE_EXTENSION, WrittenPath};
#[cfg(any(feature = "spirv-in", feature = "tools"))]
pub use interner::fixed_name;
#[cfg(feature = "tools")]
pub use scan::next_kind;
pub use surroundings::{Include, NamedText, Resolver, Surroundings};
pub use version::declared_version;

use crate::arena::Reuse;
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics, Place, Report};
use crate::lang::{Dialect, Extensions, Feature, Names, Profile, Spec, Version};
use crate::source::{Source, TextRange, Token, TokenFlags, TokenKind};
use conditional::Conditional;
use include::Includes;
use interner::Interner;
use macros::Macros;
use reader::Reader;

/// What the directives of a shader asked for.
#[derive(Default)]
pub struct Directives {
    pub version: Version,
    pub profile: Profile,
    pub is_webgl: bool,
    /// The extensions that the context offers in this version.
    pub offered: Extensions,
    /// Those that a directive enabled by name, and what they imply.
    pub named_extensions: Extensions,
    pub invariant_all: bool,
    /// `#pragma use_vulkan_memory_model`
    pub uses_memory_model: bool,
    pub optimize: Option<bool>,
    pub debug: Option<bool>,
    /// Each state, with the token from which it holds. Only WebGL 1 and desktop GLSL allow more than one.
    extension_states: Vec<(u32, ExtensionState)>,
    /// Each `#pragma` but `once`: the token after it, and its words.
    pub pragmas: Vec<(u32, TextRange)>,
    /// Whether the tokens end early, so that later stages would only add false errors.
    pub is_cut_short: bool,
}

crate::arena::reusable!(Directives {
    storage: extension_states, pragmas;
    values: version, profile, is_webgl, offered, named_extensions, invariant_all, uses_memory_model, optimize, debug, is_cut_short;
});

impl Directives {
    #[inline]
    pub fn dialect(&self) -> Dialect {
        Dialect::new(self.version, self.profile)
    }
}

/// The preprocessor's working storage, which a handle keeps between compiles.
#[derive(Default)]
pub struct Buffers {
    interner: Interner,
    macros: Macros,
    conditionals: Vec<Conditional>,
    /// Tokens to read before any more text, last first.
    pending: Vec<Token>,
    /// The directive that is being acted on.
    line: Vec<Token>,
    /// A stack of the conditions and macro arguments that are being expanded.
    scratch: Vec<Token>,
    /// A stack of places in `scratch`, where arguments end.
    bounds: Vec<usize>,
    /// A stack of macros whose expansions ended while arguments were being read.
    ended: Vec<Token>,
}

/// Where the preprocessor writes.
pub struct Output<'a> {
    pub source: &'a mut Source,
    pub names: &'a mut Names,
    pub directives: &'a mut Directives,
    pub diagnostics: &'a mut Diagnostics,
}

pub fn preprocess(
    strings: &[&str],
    surroundings: Option<&Surroundings>,
    config: &Config,
    buffers: &mut Buffers,
    output: Output,
) {
    let Output { source, names, directives, diagnostics } = output;
    // A further unit of the same shader goes on where the last one ended, and has its names.
    if source.tokens.pop().is_none() {
        buffers.interner.reset(config.hash_seed);
    }
    buffers.reset();
    directives.reset();
    (directives.is_webgl, directives.version) = (config.spec.is_webgl(), config.spec.default_version());
    let mut preprocessor = Preprocessor {
        reader: Reader::default(),
        longest_token: if config.spec == Spec::WebGl { 256 } else { 1024 },
        progress: Progress::Start,
        is_in_condition: false,
        macro_work: 0,
        macro_depth: 0,
        argument_depth: 0,
        includes: None,
        config,
        buffers,
        source,
        names,
        directives,
        diagnostics,
    };
    preprocessor.open(strings);
    if let Some(surroundings) = surroundings {
        preprocessor.enter_surroundings(surroundings);
    }
    preprocessor.run();
}

impl Buffers {
    fn reset(&mut self) {
        self.macros.reset();
        self.conditionals.clear();
        self.pending.clear();
        self.scratch.clear();
        self.bounds.clear();
        self.ended.clear();
    }
}

/// How far into the text the reader is, which decides what `#version` and `#extension` may do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Progress {
    Start,
    AfterDirective,
    AfterToken,
}

struct Preprocessor<'a> {
    config: &'a Config,
    buffers: &'a mut Buffers,
    source: &'a mut Source,
    names: &'a mut Names,
    directives: &'a mut Directives,
    diagnostics: &'a mut Diagnostics,
    reader: Reader,
    longest_token: usize,
    progress: Progress,
    /// Whether `defined` is an operator.
    is_in_condition: bool,
    macro_work: u64,
    macro_depth: u32,
    argument_depth: u32,
    /// A browser's compile has none.
    includes: Option<Box<Includes<'a>>>,
}

impl Preprocessor<'_> {
    fn open(&mut self, strings: &[&str]) {
        let limit = self.config.limits.source_bytes;
        let start = self.source.map.buffer().len();
        let fits = start + strings.iter().map(|string| string.len()).sum::<usize>() <= limit as usize;
        let mut whole = TextRange::new(start, start);
        for string in if fits && !strings.is_empty() { strings } else { &[""] } {
            whole.end = self.source.map.add_string(string).end;
        }
        self.reader = Reader::new(self.source.map.without_continuations(whole));
        // Few texts have a token for every three bytes, and growing would leave copies behind.
        self.source.tokens.reserve(((whole.end - whole.start) / 3).min(self.config.limits.tokens) as usize);
        if !fits {
            self.exceed(Place::Nowhere, format!("the source is longer than {limit} bytes (limit `source_bytes`)"));
        }
    }

    fn run(&mut self) {
        let limit = self.config.limits.tokens as usize;
        loop {
            if self.buffers.pending.is_empty() && self.progress == Progress::AfterToken {
                self.copy_plain_tokens();
            }
            if let Some(&token) = self.source.tokens.get(limit) {
                self.exceed(token, format!("the shader has more than {limit} tokens (limit `tokens`)"));
                self.source.tokens.truncate(limit);
                break;
            }
            let mut token = self.next_expanded();
            if token.kind == TokenKind::End {
                if self.leave_file() {
                    continue;
                }
                break;
            }
            if token.flags.contains(TokenFlags::SUSPECT) && !self.vet(&mut token) {
                continue;
            }
            self.source.tokens.push(token);
        }
        self.leave_start();
        self.finish_conditionals(0);
        self.source.tokens.push(self.reader.end_token());
    }

    #[cold]
    fn report(&mut self, code: Code, place: impl Into<Place>, message: impl Into<String>) -> Report<'_> {
        self.diagnostics.report(self.source, code, place, message)
    }

    /// Reports a limit, and reads no further.
    #[cold]
    fn exceed(&mut self, place: impl Into<Place>, message: String) {
        if !self.directives.is_cut_short {
            self.report(Code::LimitExceeded, place, message);
        }
        self.stop();
    }

    fn stop(&mut self) {
        self.directives.is_cut_short = true;
        self.reader.skip_to_end();
        self.buffers.pending.clear();
    }

    fn spelling(&self, token: Token) -> &str {
        self.source.spelling(token)
    }

    /// Whether the shader has the feature at this point of the text, or the rule holds for it.
    #[inline(always)]
    fn has(&self, feature: Feature) -> bool {
        let enabled = || self.directives.extensions_at(u32::MAX).enabled;
        feature.is_built() && feature.gate().is_open(self.directives.dialect(), self.source.map.stage, enabled())
    }
}
