//! Shaders inside scripts and pages.

mod page;
mod script;

pub use page::shaders_in_page;
pub use script::shaders_in_script;

use crate::lang::Stage;
use std::ops::Range;

/// A shader's text, in its host.
pub struct Literal<'a> {
    pub bytes: Range<usize>,
    /// The variable, property or `id` that names it.
    pub name: &'a str,
    /// The stage that its host states.
    pub stage: Option<Stage>,
    /// Where the innermost braces around it open, which the stages of one material share.
    pub scope: usize,
    /// Whether a backslash starts one of JavaScript's escapes.
    pub has_escapes: bool,
    /// Whether the script adds text to it, so that what the browser gets is not known.
    pub is_interpolated: bool,
}

/// Where a text and its host are in step again, after an escape.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub text: usize,
    pub host: usize,
}

impl Literal<'_> {
    /// The text that the script sees, and the way back to the host.
    pub fn cook(&self, host: &str) -> (String, Vec<Anchor>) {
        let mut rest = &host[self.bytes.clone()];
        // Loaders trim the text, since `#version` must stand in the first line.
        if rest.trim_ascii_start().starts_with("#version") {
            rest = rest.trim_ascii_start();
        }
        let mut text = String::with_capacity(rest.len());
        let mut anchors = vec![Anchor { text: 0, host: self.bytes.end - rest.len() }];
        while let Some((before, escape)) = rest.split_once('\\').filter(|_| self.has_escapes) {
            let character;
            (character, rest) = unescape(escape);
            text += before;
            text.extend(character);
            anchors.push(Anchor { text: text.len(), host: self.bytes.end - rest.len() });
        }
        (text + rest, anchors)
    }
}

/// What the escape after a backslash stands for, and the text after it.
fn unescape(escape: &str) -> (Option<char>, &str) {
    let mut characters = escape.chars();
    let (first, rest) = (characters.next(), characters.as_str());
    let digits = match first {
        Some('\n') => return (None, rest),
        Some('\r') => return (None, rest.strip_prefix('\n').unwrap_or(rest)),
        Some('x') => rest.split_at_checked(2),
        Some('u') if rest.starts_with('{') => {
            let length = rest[1..].bytes().take_while(u8::is_ascii_hexdigit).count();
            rest[1 + length..].strip_prefix('}').map(|after| (&rest[1..=length], after))
        }
        Some('u') => rest.split_at_checked(4),
        _ => None,
    };
    if let Some((Ok(number), rest)) = digits.map(|(digits, rest)| (u32::from_str_radix(digits, 16), rest)) {
        return (Some(char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER)), rest);
    }
    let named = [('n', '\n'), ('r', '\r'), ('t', '\t'), ('v', '\x0B'), ('f', '\x0C'), ('b', '\x08'), ('0', '\0')];
    (named.iter().find(|(letter, _)| Some(*letter) == first).map(|(_, meaning)| *meaning).or(first), rest)
}
