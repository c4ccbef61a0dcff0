//! Whether a new name is free.

use super::Refusal;
use crate::editor::Analysis;
use crate::editor::index::{Kind, Referent, Symbol, SymbolId, Target};
use crate::lang::{Builtin, Keyword, Name};
use hashbrown::HashSet;

impl Analysis<'_> {
    /// Refuses a name that nothing may be called.
    pub(super) fn check_is_free(&self, word: usize, name: &str) -> Result<(), Refusal> {
        let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let has_reserved_part =
            ["gl_", "GL_", "webgl_", "_webgl_"].iter().any(|it| name.starts_with(it)) || name.contains("__");
        let tokens = self.index.tokens();
        let is_the_languages = |fixed: Name| {
            let is_function = Builtin::named(fixed)
                .is_some_and(|function| function.overloads().any(|id| tokens.is_open(id.get().gate.get())));
            is_function || fixed == Name::MAIN || fixed == Name::DEFINED || Keyword::named(fixed).is_some()
        };
        let problem = match crate::preprocess::fixed_name(name) {
            _ if !is_identifier => "is no name",
            _ if has_reserved_part => "is reserved",
            Some(fixed) if is_the_languages(fixed) => "is a word of the language",
            _ if !self.index.macros.named(name).is_empty() => "is a macro",
            _ => return Ok(()),
        };
        Err(Refusal { reason: format!("`{}` {problem}", name.escape_debug()), location: self.index.locate_word(word) })
    }

    /// Refuses a name that would change what any word stands for.
    pub(super) fn check_no_capture(&self, id: SymbolId, renamed: &[usize], new_name: &str) -> Result<(), Refusal> {
        let (index, symbols) = (&self.index, self.index.symbols());
        let (symbol, tokens) = (&symbols[id], &index.checked.source.tokens);
        let is_bare = !symbol.scope.is_empty() || symbol.kind == Kind::Block;
        let is_use = |&token: &u32| self.is_symbol(index.checked.meanings.target(token), id);
        let mut uses: Vec<u32> = (0..tokens.len() as u32).filter(is_use).collect();
        uses.extend(renamed.iter().filter(|&&it| index.words[it].is_off).map(|&it| index.words[it].tokens_before));
        uses.sort_unstable();
        let holds_a_use = |other: &Symbol| {
            uses.get(uses.partition_point(|&token| token < other.scope.start)).is_some_and(|&it| it < other.scope.end)
        };
        let lines: HashSet<usize> = renamed.iter().filter_map(|&word| index.words[word].directive).collect();
        let clashes = |&word: &usize| match index.referent(word) {
            Some(Referent::MacroParameter(_)) => index.words[word].directive.is_some_and(|line| lines.contains(&line)),
            Some(Referent::Name(Target::Symbol(other))) => {
                let other = &symbols[other];
                let is_global = |it: &Symbol| it.is_global() || it.kind == Kind::Block;
                let shares_scope = is_global(other) && is_global(symbol) || other.scope.end == symbol.scope.end;
                let is_sibling = other.parent.is_some() && other.parent == symbol.parent;
                is_sibling || is_bare && (shares_scope || holds_a_use(other))
            }
            Some(_) => false,
            None if !is_bare => index.words[word].is_off && self.may_declare(word),
            None => {
                let is_in_reach = symbol.is_global() || symbol.is_in_scope_at(index.words[word].tokens_before);
                is_in_reach && !self.follows_dot(word) && !self.is_layout_item(word)
            }
        };
        match self.words_spelled(new_name).find(clashes) {
            Some(word) => Err(self.refuse(word, "is taken")),
            None => Ok(()),
        }
    }
}
