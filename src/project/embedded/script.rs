//! Template literals in JavaScript and TypeScript that are marked `/* glsl */` or tagged `glsl`.
//!
//! This is no parser. It knows only what can hide a backtick: comments, strings, templates and regular expressions.

use super::Literal;
use std::ops::Range;

/// After these words, a `/` starts a regular expression.
const WORDS_BEFORE_OPERAND: &[&str] = &["return", "typeof", "case", "in", "of", "else", "void", "yield", "await"];

pub fn shaders_in_script(host: &str, bytes: Range<usize>) -> Vec<Literal<'_>> {
    let text = &host[..bytes.end];
    let mut scanner = Scanner { text, position: bytes.start, ..Scanner::default() };
    if ["glsl", "GLSL"]
        .iter()
        .any(|mark| memchr::memmem::find(host[bytes.clone()].as_bytes(), mark.as_bytes()).is_some())
    {
        scanner.run();
    }
    scanner.found
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    position: usize,
    /// Where each open `{` stands, or `None` for a template's `${`.
    braces: Vec<Option<usize>>,
    /// The last token, and the one before it.
    previous: [&'a str; 2],
    /// What the present statement or property assigns to.
    target: &'a str,
    follows_mark: bool,
    /// Up to here, a `/` is known to start no regular expression.
    unclosed_until: usize,
    found: Vec<Literal<'a>>,
}

impl<'a> Scanner<'a> {
    fn run(&mut self) {
        while let Some(&byte) = self.text.as_bytes().get(self.position) {
            let (start, rest) = (self.position, &self.text[self.position..]);
            self.position += 1;
            match byte {
                _ if byte.is_ascii_whitespace() => continue,
                b'/' if rest.starts_with("//") || rest.starts_with("/*") => {
                    self.comment(start);
                    continue;
                }
                b'/' if self.expects_operand() => self.regular_expression(),
                b'"' | b'\'' => self.string(byte),
                b'`' => self.template(),
                b'{' => self.braces.push(Some(start)),
                b'}' if self.braces.pop() == Some(None) => drop(self.template_part()),
                b'=' | b':' if self.previous[1] != ":" => self.target = self.previous[0].trim_matches(['"', '\'']),
                b',' | b';' => self.target = "",
                _ if is_in_word(byte) => self.position = start + rest.bytes().take_while(|&it| is_in_word(it)).count(),
                _ => {}
            }
            self.previous = [&self.text[start..self.position], self.previous[0]];
            self.follows_mark = false;
        }
    }

    fn comment(&mut self, start: usize) {
        let rest = &self.text[start + 2..];
        if self.text[start..].starts_with("//") {
            self.position = start + 2 + rest.find(['\n', '\r']).unwrap_or(rest.len());
        } else {
            let (words, after) = rest.split_once("*/").unwrap_or((rest, ""));
            self.position = self.text.len() - after.len();
            self.follows_mark = words.trim_matches(['*', ' ', '\t']).eq_ignore_ascii_case("glsl");
        }
    }

    fn expects_operand(&self) -> bool {
        let previous = self.previous[0];
        // `</` and `} />` close an element of JSX.
        let ends_operand = |byte| is_in_word(byte) || b")]}<\"'`".contains(&byte);
        WORDS_BEFORE_OPERAND.contains(&previous) || !previous.bytes().next_back().is_some_and(ends_operand)
    }

    fn regular_expression(&mut self) {
        if self.position < self.unclosed_until {
            return;
        }
        let (bytes, mut end, mut is_in_class) = (self.text.as_bytes(), self.position, false);
        while let Some(&byte) = bytes.get(end).filter(|byte| !matches!(byte, b'\n' | b'\r')) {
            end += if byte == b'\\' { 2 } else { 1 };
            match byte {
                b'/' if !is_in_class => return self.position = end,
                b'[' | b']' => is_in_class = byte == b'[',
                _ => {}
            }
        }
        self.unclosed_until = end;
    }

    /// A line end closes it too, so that an apostrophe in the text of JSX does little harm.
    fn string(&mut self, quote: u8) {
        self.skip_past(|rest| [quote, b'\n', b'\r'].contains(&rest[0]));
    }

    fn template(&mut self) {
        let start = self.position;
        let is_tagged = self.previous[0] == "glsl";
        let scope = self.braces.last().copied().flatten().map_or(0, |brace| brace + 1);
        let is_whole = self.template_part();
        if self.follows_mark || is_tagged {
            let is_joined = self.previous[usize::from(is_tagged)] == "+"
                || self.previous[usize::from(is_tagged)] == "=" && self.target == "+"
                || self.text[self.position..].trim_ascii_start().starts_with('+');
            self.found.push(Literal {
                bytes: start..self.position - usize::from(is_whole),
                name: self.target,
                stage: None,
                scope,
                has_escapes: true,
                is_interpolated: !is_whole || is_joined,
            });
        }
    }

    /// Goes past the next `` ` `` or `${`, and tells whether that was the template's end.
    fn template_part(&mut self) -> bool {
        let stop = self.skip_past(|rest| rest[0] == b'`' || rest.starts_with(b"${"));
        if stop == Some(b'$') {
            self.position += 1;
            self.braces.push(None);
        }
        stop == Some(b'`')
    }

    /// Goes past the first byte that is not escaped and at which `stops` holds, and gives that byte.
    fn skip_past(&mut self, stops: impl Fn(&[u8]) -> bool) -> Option<u8> {
        while let Some(rest @ [first, ..]) = self.text.as_bytes().get(self.position..) {
            self.position += match rest {
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', _, ..] => 2,
                _ => 1,
            };
            if stops(rest) {
                return Some(*first);
            }
        }
        None
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}
