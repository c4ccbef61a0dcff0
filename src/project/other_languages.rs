//! Tells shaders from the files of other languages that have the same extensions.
//!
//! It goes by how a text starts, and takes it for GLSL when in doubt, so that no broken shader goes unchecked.

use crate::preprocess::raw_tokens;
use crate::source::TokenKind;
use std::path::Path;

/// F# and Forth, the C shell, and Groovy.
const SHARED_EXTENSIONS: &[&str] = &["fs", "csh", "gsh"];

/// No shader starts with one of these words, or with one of these characters.
const FIRST_WORDS: &[&str] = &[
    "namespace",
    "module",
    "open",
    "let",
    "type",
    "exception",
    "printfn",
    "set",
    "setenv",
    "alias",
    "source",
    "echo",
    "def",
    "println",
];
const FIRST_CHARACTERS: [char; 4] = ['(', '[', ':', '\\'];

pub fn has_shared_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SHARED_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)))
}

pub fn is_in_other_language(text: &str) -> bool {
    let is_foreign = |token: &str| FIRST_WORDS.contains(&token) || token.starts_with(FIRST_CHARACTERS);
    text.starts_with("#!") || first_token_of_code(text).is_some_and(is_foreign)
}

/// F# has GLSL's `//` and `#if` too, and a shell's comments look like directives.
fn first_token_of_code(text: &str) -> Option<&str> {
    let mut is_in_directive = false;
    for (kind, range) in raw_tokens(text) {
        match kind {
            TokenKind::Newline => is_in_directive &= text[..range.start].ends_with('\\'),
            TokenKind::Hash => is_in_directive = true,
            _ if !is_in_directive => return text.get(range),
            _ => {}
        }
    }
    None
}
