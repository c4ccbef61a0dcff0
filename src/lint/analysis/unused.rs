//! The names that a shader declares and does not use, not even in switched-off text or in a macro.

use super::facts::Analysis;
use crate::ir::{Function, FunctionId, Storage, Usage, Variable, VariableId};
use crate::lang::Name;
use crate::preprocess::Directive;
use crate::shader::Shader;
use crate::source::{Source, Span, TextRange, TokenKind};
use crate::written::{Word, Written};
use hashbrown::HashMap;
use std::cell::OnceCell;

pub struct Unused<'a> {
    shader: &'a Shader,
    /// What this compile does not use.
    variables: Vec<VariableId>,
    functions: Vec<FunctionId>,
    /// It takes another reading of the text, so it waits until a rule has a name to ask about.
    last_mentions: OnceCell<HashMap<&'a str, Option<u32>>>,
}

impl<'a> Unused<'a> {
    pub fn of(shader: &'a Shader, analysis: &Analysis) -> Unused<'a> {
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
        let functions = uncalled.filter(|(_, it)| is_own(it.name, it.span)).map(|(id, _)| id).collect();
        Unused { shader, variables, functions, last_mentions: OnceCell::new() }
    }

    pub fn variables(&self, is_wanted: impl Fn(&Variable) -> bool) -> impl Iterator<Item = VariableId> {
        let (module, source) = (self.shader.module(), self.shader.source());
        let is_out_of_reach = move |variable: &Variable, mention: u32| {
            variable.storage() == Storage::Local && mention < source.token(variable.span.start).offset
        };
        let wanted = self.variables.iter().copied().filter(move |&id| is_wanted(&module[id]));
        wanted.filter(move |&id| self.last_mention(module[id].name).is_none_or(|it| is_out_of_reach(&module[id], it)))
    }

    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        let functions = self.functions.iter().map(|&id| &self.shader.module()[id]);
        functions.filter(|function| self.last_mention(function.name).is_none())
    }

    fn last_mention(&self, name: Name) -> Option<u32> {
        let module = self.shader.module();
        let variables = self.variables.iter().map(|&id| module[id].name);
        let names = variables.chain(self.functions.iter().map(|&id| module[id].name)).map(|name| module.name(name));
        self.last_mentions.get_or_init(|| last_mentions(self.shader.source(), names))[module.name(name)]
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
    let has_macros = || memchr::memmem::find(source.map.buffer().as_bytes(), b"define").is_some();
    // Without either, the text need not be read again.
    if mentions.is_empty() || source.skipped.is_empty() && !has_macros() {
        return mentions;
    }
    let mut note = |word: &str, offset: u32| {
        if let Some(last) = mentions.get_mut(word) {
            *last = Some(offset).max(*last);
        }
    };
    let written = Written::read(source.map.buffer());
    let is_name = |word: &&Word| word.kind == TokenKind::Name;
    // A macro may drop its arguments.
    let calls = source.expansions.all().iter().map(|it| it.call).filter(|&call| source.map.text(call).ends_with(')'));
    let mut ranges: Vec<TextRange> = source.skipped.iter().copied().chain(calls).collect();
    // All that one call expands to has that call's range.
    ranges.dedup();
    for range in ranges {
        written.words_in(range).iter().filter(is_name).for_each(|word| note(written.spelling(word), range.end));
    }
    for definition in written.directives.iter().filter(|directive| directive.kind == Some(Directive::Define)) {
        written.operands(definition).filter(is_name).for_each(|word| note(written.spelling(word), u32::MAX));
    }
    mentions
}
