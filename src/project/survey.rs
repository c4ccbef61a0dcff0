//! What a look at a shader's words tells, before anything is known that a compile would need. It sees all sides of an `#if`.

use super::names::Naming;
use crate::lang::{Stage, Stages};
use crate::preprocess::{WrittenPath, raw_tokens};
use crate::source::TokenKind;
use hashbrown::HashMap;

/// Words that only one stage has. The first row that a shader matches gives its stage, but for the last two, which must
/// not both match.
const STAGE_CLUES: &[(Stage, &[&str])] = &[
    (
        Stage::Compute,
        &["local_size_x", "local_size_y", "local_size_z", "gl_GlobalInvocationID", "gl_LocalInvocationID"],
    ),
    (Stage::Geometry, &["EmitVertex", "EndPrimitive"]),
    (Stage::TessEvaluation, &["gl_TessCoord"]),
    (Stage::TessControl, &["gl_out", "gl_TessLevelOuter", "gl_TessLevelInner"]),
    (Stage::Vertex, &["gl_Position", "gl_PointSize", "gl_VertexID", "gl_InstanceID", "attribute"]),
    (
        Stage::Fragment,
        &[
            "gl_FragColor",
            "gl_FragData",
            "gl_FragCoord",
            "gl_FragDepth",
            "gl_FrontFacing",
            "gl_PointCoord",
            "discard",
            "dFdx",
            "dFdy",
            "fwidth",
        ],
    ),
];
const INTERFACE_WORDS: &[&str] = &["uniform", "attribute", "varying", "in", "out", "buffer", "shared"];
const STATEMENT_WORDS: &[&str] =
    &["if", "else", "for", "while", "do", "switch", "return", "discard", "break", "continue"];

bitflags::bitflags! {
    /// How a word is used.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Uses: u8 {
        const MENTIONED = 1;
        const DECLARED = 1 << 1;
        /// In the declaration of a uniform, an input or an output.
        const INTERFACE = 1 << 2;
        /// Outside all braces and parentheses.
        const GLOBAL = 1 << 3;
    }
}

#[derive(Debug, Default)]
pub struct Survey {
    /// Each path, and whether it is in brackets.
    pub includes: Vec<(String, bool)>,
    pub defines_function: bool,
    /// Whether something that only a function may hold stands outside all.
    pub has_loose_statement: bool,
    words: HashMap<String, Uses>,
}

impl Survey {
    pub fn of(text: &str) -> Survey {
        let mut surveyor = Surveyor::default();
        let mut follows_hash = false;
        for (kind, range) in raw_tokens(text) {
            let word = &text[range.clone()];
            let names_directive = std::mem::take(&mut follows_hash);
            match kind {
                TokenKind::Newline => surveyor.is_in_directive &= text[..range.start].ends_with('\\'),
                TokenKind::Hash => follows_hash = !std::mem::replace(&mut surveyor.is_in_directive, true),
                _ if names_directive && word == "include" => {
                    let line = text[range.end..].split(['\n', '\r']).next().unwrap_or_default();
                    let written = WrittenPath::find(line, true);
                    surveyor.survey.includes.extend(written.map(|it| (line[it.path].to_owned(), it.is_bracketed)));
                }
                _ => surveyor.token(kind, word),
            }
            if kind != TokenKind::Newline || surveyor.previous.0 != Some(TokenKind::Name) {
                surveyor.previous = (Some(kind), word);
            }
        }
        surveyor.survey
    }

    pub fn uses(&self, word: &str) -> Uses {
        self.words.get(word).copied().unwrap_or_default()
    }

    /// Whether it declares what only a whole shader can: a function, a uniform, an input or an output.
    pub fn has_globals(&self) -> bool {
        self.defines_function || INTERFACE_WORDS.iter().any(|word| self.uses(word).contains(Uses::GLOBAL))
    }
}

#[derive(Default)]
struct Surveyor<'a> {
    survey: Survey,
    previous: (Option<TokenKind>, &'a str),
    is_in_directive: bool,
    depth: usize,
    /// The tokens of the present global statement, as far as they lie outside brackets.
    statement: Vec<(TokenKind, &'a str)>,
    is_in_interface: bool,
}

impl<'a> Surveyor<'a> {
    fn token(&mut self, kind: TokenKind, word: &'a str) {
        let is_global = self.depth == 0 && !self.is_in_directive;
        if kind == TokenKind::Name && self.previous.0 != Some(TokenKind::Dot) {
            self.is_in_interface |= is_global && INTERFACE_WORDS.contains(&word);
            let follows_type = self.previous.0 == Some(TokenKind::Name) && !STATEMENT_WORDS.contains(&self.previous.1);
            let mut uses = Uses::MENTIONED;
            uses.set(Uses::DECLARED, follows_type || self.is_in_interface);
            uses.set(Uses::INTERFACE, self.is_in_interface && !self.is_in_directive);
            uses.set(Uses::GLOBAL, is_global);
            *self.survey.words.entry_ref(word).or_default() |= uses;
        }
        if self.is_in_directive {
            return;
        }
        if is_global {
            self.global_token(kind, word);
        }
        match kind {
            TokenKind::LeftParen | TokenKind::LeftBrace | TokenKind::LeftBracket => self.depth += 1,
            TokenKind::RightParen | TokenKind::RightBrace | TokenKind::RightBracket => {
                self.depth = self.depth.saturating_sub(1);
            }
            _ => {}
        }
    }

    fn global_token(&mut self, kind: TokenKind, word: &'a str) {
        use TokenKind::*;
        let mut ends = kind == Semicolon;
        match (&self.statement[..], kind) {
            ([], Name) => self.survey.has_loose_statement |= STATEMENT_WORDS.contains(&word),
            ([], LeftBrace | RightBrace | Increment | Decrement) => self.survey.has_loose_statement = true,
            ([(Name, "layout")], _) | ([(Name, _)], Name | LeftBracket | Semicolon) => {}
            ([(Name, _)], _) | ([(Name, _), (LeftBracket, _)], Assign | Dot | PlusAssign | StarAssign) => {
                self.survey.has_loose_statement = true;
            }
            ([.., (Name | LeftBracket, _), (Name, name), (LeftParen, _)], LeftBrace) => {
                self.survey.defines_function |= !STATEMENT_WORDS.contains(name);
                ends = true;
            }
            _ => {}
        }
        self.statement.push((kind, word));
        if ends {
            self.statement.clear();
            self.is_in_interface = false;
        }
    }
}

/// The surveys of a shader and of all that it includes, as one.
pub struct Surveys<'a>(pub Vec<&'a Survey>);

impl Surveys<'_> {
    pub fn uses(&self, word: &str) -> Uses {
        self.0.iter().fold(Uses::empty(), |uses, survey| uses | survey.uses(word))
    }

    pub fn mentions(&self, word: &str) -> bool {
        !self.uses(word).is_empty()
    }

    /// The names that it includes in brackets.
    pub fn bracketed(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|survey| &survey.includes).filter(|(_, is_bracketed)| *is_bracketed).map(|it| &*it.0)
    }

    /// The stage that the words prove. A shader's own outrank those of a library that serves several stages.
    pub fn stage(&self) -> Option<Stage> {
        let proven = |surveys: &[&Survey]| {
            let matches = |words: &[&str]| words.iter().any(|word| surveys.iter().any(|it| !it.uses(word).is_empty()));
            let mut rows = STAGE_CLUES.iter().filter(|(_, words)| matches(words)).map(|(stage, _)| *stage);
            rows.next().filter(|&first| first != Stage::Vertex || rows.next().is_none())
        };
        proven(&self.0[..1]).or_else(|| proven(&self.0))
    }

    /// The stage of a shader whose words prove none: what its chunks are named for, or else what has an output but
    /// no position.
    pub fn likely_stage(&self) -> Option<Stage> {
        let named = self.bracketed().filter_map(|name| Naming::new(name, None).stated);
        let named = named.fold(Stages::empty(), |stages, stage| stages | stage.into());
        let writes_color = self.uses("out").contains(Uses::GLOBAL) && !self.mentions("gl_Position");
        named.stages().next().filter(|&first| named == first.into()).or(writes_color.then_some(Stage::Fragment))
    }
}

/// What follows the `(` of the first function with this name. It is several times faster than a survey.
pub fn parameters_of<'a>(text: &'a str, function: &str) -> Option<&'a str> {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let mut comments = comments(text).peekable();
    memchr::memmem::find_iter(text.as_bytes(), function).find_map(|start| {
        while comments.next_if(|comment| comment.end <= start).is_some() {}
        let is_code = comments.peek().is_none_or(|comment| comment.start > start);
        let rest = &text[start + function.len()..];
        if !is_code || text[..start].ends_with(is_in_word) {
            return None;
        }
        let (kind, range) = raw_tokens(rest).find(|(kind, _)| *kind != TokenKind::Newline)?;
        (kind == TokenKind::LeftParen).then(|| &rest[range.end..])
    })
}

fn comments(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let (bytes, mut position) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = position + memchr::memchr(b'/', &bytes[position..])?;
            let length = match &bytes[start + 1..] {
                [b'/', rest @ ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map_or(rest.len(), |length| length + 2),
                _ => {
                    position = start + 1;
                    continue;
                }
            };
            position = start + 2 + length;
            return Some(start..position);
        }
    })
}
