//! The names that a shader declares and does not use, not even in switched-off text or in a macro.

use super::facts::Analysis;
use crate::ir::{FunctionId, Storage, Usage, VariableId};
use crate::lang::Name;
use crate::shader::Shader;
use crate::source::{Source, Span, TextRange};
use hashbrown::HashMap;

pub struct Unused {
    pub variables: Vec<VariableId>,
    pub functions: Vec<FunctionId>,
}

impl Unused {
    pub fn of(shader: &Shader, analysis: &Analysis) -> Unused {
        let (module, source) = (shader.module(), shader.source());
        let is_own = |name: Name, span: Span| !module.name(name).starts_with('_') && is_in_own_text(source, span);
        let mut variables = analysis.declarations.clone();
        variables.retain(|&id| {
            let variable = &module[id];
            !variable.usage.contains(Usage::USED)
                && variable.builtin.is_none()
                && !module.types.is_block(variable.ty)
                && is_own(variable.name, variable.span)
        });
        // Overloads come as a family, of which a shader takes what it needs.
        let mut is_called = vec![false; module.names.count()];
        is_called[Name::MAIN.index()] = true;
        for function in module.functions.all().iter().filter(|function| function.usage.contains(Usage::USED)) {
            is_called[function.name.index()] = true;
        }
        let uncalled = module.functions.entries().filter(|(_, it)| !is_called[it.name.index()]);
        let mut functions: Vec<_> = uncalled.filter(|(_, it)| is_own(it.name, it.span)).map(|(id, _)| id).collect();

        let names = variables.iter().map(|&id| module[id].name).chain(functions.iter().map(|&id| module[id].name));
        let last_mentions = last_mentions(source, names.map(|name| module.name(name)));
        let last_mention = |name| last_mentions[module.name(name)];
        functions.retain(|&id| last_mention(module[id].name).is_none());
        variables.retain(|&id| match last_mention(module[id].name) {
            Some(offset) => {
                module[id].storage() == Storage::Local && offset < source.token(module[id].span.start).offset
            }
            None => true,
        });
        Unused { variables, functions }
    }
}

/// Whether something starts in the shader itself, and not in a macro, a prelude or a file that others may include too.
pub fn is_in_own_text(source: &Source, span: Span) -> bool {
    let token = source.token(span.start);
    let origin = source.map.origin_at(token.offset);
    !span.is_empty() && token.expansion.is_none() && origin.directive.is_none() && !origin.is_foreign
}

/// A test of whether text that this compile leaves out has a word, which must be one of `names`.
pub fn is_mentioned_while_off<'a>(source: &Source, names: impl Iterator<Item = &'a str>) -> impl Fn(&str) -> bool {
    let last_mentions = last_mentions(source, names);
    move |name| last_mentions.get(name).is_some_and(Option::is_some)
}

/// For each name, where switched-off text has it last. A macro that has it may be used anywhere.
fn last_mentions<'a>(source: &Source, names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, Option<u32>> {
    let mut mentions: HashMap<_, _> = names.map(|name| (name, None)).collect();
    if mentions.is_empty() {
        return mentions;
    }
    // By first byte, a bit for each length, so that few words are hashed.
    let length_bit = |word: &[u8]| 1u64 << (word.len() % 64);
    let mut lengths = [0u64; 256];
    for name in mentions.keys().map(|name| name.as_bytes()).filter(|name| !name.is_empty()) {
        lengths[usize::from(name[0])] |= length_bit(name);
    }
    // A macro may drop its arguments.
    let calls = source.expansions.all().iter().map(|it| it.call).filter(|&call| source.map.text(call).ends_with(')'));
    let skipped = source.skipped.iter().copied().chain(calls).map(|range| (range, range.end));
    for (range, offset) in skipped.chain(macro_lines(source).map(|range| (range, u32::MAX))) {
        let words = source.map.text(range).as_bytes().split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
        for word in words.filter(|word| !word.is_empty() && lengths[usize::from(word[0])] & length_bit(word) != 0) {
            if let Some(last) = str::from_utf8(word).ok().and_then(|word| mentions.get_mut(word)) {
                *last = Some(offset).max(*last);
            }
        }
    }
    mentions
}

/// The rest of each line that has the word `define`. The buffer also holds a copy without line continuations.
fn macro_lines(source: &Source) -> impl Iterator<Item = TextRange> {
    let text = source.map.buffer().as_bytes();
    let mut end = 0;
    memchr::memmem::find_iter(text, b"define").filter_map(move |start| {
        if start < end || !text.get(start + "define".len())?.is_ascii_whitespace() {
            return None;
        }
        end = memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
        Some(TextRange::new(start, end))
    })
}
