//! `<script type="x-shader/…">` in HTML, and the marked literals of its other scripts.

use super::{Literal, shaders_in_script};
use crate::project::names::Naming;

pub fn shaders_in_page(host: &str) -> Vec<Literal<'_>> {
    // Tags are in either letter case. This copy has the same offsets.
    let lowercase = host.to_ascii_lowercase();
    let past = |from: usize, end: &str| lowercase[from..].find(end).map(|found| from + found + end.len());
    let (mut found, mut position) = (Vec::new(), 0);
    while let Some(tag) = past(position, "<") {
        position = tag;
        let after_name = lowercase[tag..].strip_prefix("script");
        if lowercase[tag..].starts_with("!--") {
            position = past(tag, "-->").unwrap_or(host.len());
        } else if after_name.is_some_and(|rest| rest.starts_with(|it: char| it == '>' || it.is_ascii_whitespace())) {
            let (attributes, rest) = attributes(&host[tag + "script".len()..]);
            let attribute =
                |wanted| attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|it| it.1);
            let start = host.len() - rest.len();
            position = lowercase[start..].find("</script").map_or(host.len(), |length| start + length);
            match attribute("type").unwrap_or_default().to_ascii_lowercase().strip_prefix("x-shader/") {
                Some(_) if attribute("src").is_some() => {}
                Some(kind) => found.push(Literal {
                    bytes: start..position,
                    name: attribute("id").unwrap_or_default(),
                    stage: Naming::new(kind, None).mentioned,
                    scope: 0,
                    has_escapes: false,
                    is_interpolated: false,
                }),
                None => found.extend(shaders_in_script(host, start..position)),
            }
        }
    }
    found
}

/// The names and values at the start of `rest`, and the text after the tag's `>`.
fn attributes(mut rest: &str) -> (Vec<(&str, &str)>, &str) {
    let ends_word = |character: char| character == '>' || character.is_ascii_whitespace();
    let mut attributes = Vec::new();
    loop {
        rest = rest.trim_ascii_start();
        if rest.is_empty() || rest.starts_with('>') {
            return (attributes, rest.get(1..).unwrap_or_default());
        }
        let (name, value);
        (name, rest) = rest.split_at(rest.find(|it| it == '=' || ends_word(it)).unwrap_or(rest.len()));
        let Some(written) = rest.trim_ascii_start().strip_prefix('=').map(str::trim_ascii_start) else { continue };
        (value, rest) = match written.chars().next() {
            Some(quote @ ('"' | '\'')) => written[1..].split_once(quote).unwrap_or_default(),
            _ => written.split_at(written.find(ends_word).unwrap_or(written.len())),
        };
        attributes.push((name, value));
    }
}
