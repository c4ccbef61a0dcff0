//! Names as a person would choose them: the source's where the language allows, and else with a number after them.

use super::super::buffer::Piece;
use super::super::{POSTFIX, Writer};
use super::ForeignLanguage;
use crate::arena::Id;
use crate::ir::{Field, FunctionId, Node, StmtKind, Storage, StructKind, Usage, Variable, VariableId};
use crate::lang::{BuiltinVariable, Name, StructId, Type};
use crate::lower::shape::foreign::is_port;
use crate::source::Span;
use hashbrown::{DefaultHashBuilder, HashMap, HashSet};
use std::hash::BuildHasher;

/// A made-up name keeps this much of its hint.
const LONGEST_HINT: usize = 64;

/// The hash of a spelling. Two that collide only cost one of them a number.
type Key = u64;

#[derive(Default)]
pub struct Spellings {
    hasher: DefaultHashBuilder,
    /// The words of the language that they were listed for, which stay from one shader to the next.
    reserved: (&'static str, HashSet<Key>),
    /// What is taken in the whole text, and in this function or structure; each with the last number put after it.
    everywhere: HashMap<Key, u32>,
    here: HashMap<Key, u32>,
    /// The kept names of the source's locals, which nothing at the top may have.
    locals: HashSet<Key>,
    /// The function being written, until its own locals have been entered in `here`.
    unlisted: Option<FunctionId>,
    /// The names of the source that a function or a structure has got.
    claimed: HashSet<Name>,
    samplers: HashMap<VariableId, Piece>,
    /// The members of blocks that are in scope by themselves.
    members: HashMap<(VariableId, Id<Field>), Piece>,
    spelling: String,
}

/// Where a name is declared, and so what it must differ from.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Module,
    Function,
    Structure,
}

impl Spellings {
    fn is_reserved(&self, spelling: &str, key: Key) -> bool {
        let is_the_compilers = match spelling.as_bytes() {
            [b'_', rest @ ..] => !matches!(rest, [b'a'..=b'z' | b'0'..=b'9', ..]),
            _ => false,
        };
        is_the_compilers || self.reserved.1.contains(&key)
    }

    fn key(&self, spelling: &str) -> Key {
        self.hasher.hash_one(spelling)
    }

    /// Says whether it was free.
    fn take(&mut self, key: Key, scope: Scope) -> bool {
        let is_taken_outside = match scope {
            Scope::Module => self.locals.contains(&key),
            Scope::Function => self.everywhere.contains_key(&key),
            Scope::Structure => false,
        };
        !is_taken_outside && self.taken(scope).try_insert(key, 1).is_ok()
    }

    fn taken(&mut self, scope: Scope) -> &mut HashMap<Key, u32> {
        if scope == Scope::Module { &mut self.everywhere } else { &mut self.here }
    }

    /// Makes `spelling` an identifier with the letters and digits of these pieces, which nothing else has.
    fn choose(&mut self, prefix: &str, hint: [&str; 2], scope: Scope) {
        self.spelling.clear();
        self.spelling.push_str(prefix);
        for piece in hint.into_iter().filter(|piece| !piece.is_empty()) {
            let piece = &piece[..piece.len().min(LONGEST_HINT)];
            if piece.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                self.add_word(piece, prefix);
            } else {
                let words = piece.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
                words.for_each(|word| self.add_word(word, prefix));
            }
        }
        if self.spelling.as_bytes().first().is_none_or(u8::is_ascii_digit) {
            self.spelling.insert_str(0, "unnamed");
        }
        let (stem, stem_key) = (self.spelling.len(), self.key(&self.spelling));
        let mut key = stem_key;
        if self.is_reserved(&self.spelling, key) {
            self.spelling.push('_');
            key = self.key(&self.spelling);
        } else if self.take(key, scope) {
            return;
        }
        while self.is_reserved(&self.spelling, key) || !self.take(key, scope) {
            let number = self.taken(scope).entry(stem_key).or_insert(1);
            *number += 1;
            let number = *number;
            self.spelling.truncate(stem);
            self.spelling.extend(["_", itoa::Buffer::new().format(number)]);
            key = self.key(&self.spelling);
        }
    }

    fn add_word(&mut self, word: &str, prefix: &str) {
        if self.spelling.len() > prefix.len() {
            self.spelling.push('_');
        }
        self.spelling.push_str(word);
    }
}

impl<L: ForeignLanguage> Writer<'_, L> {
    /// Must come before the first declaration.
    pub fn start_names(&mut self) {
        let (module, spellings) = (self.module, &mut *self.spellings);
        if spellings.reserved.0 != L::TARGET.name {
            let words =
                L::TARGET.reserved.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
            spellings.reserved = (L::TARGET.name, words.map(|word| spellings.key(word)).collect());
        }
        spellings.everywhere.clear();
        spellings.locals.clear();
        spellings.claimed.clear();
        spellings.samplers.clear();
        spellings.members.clear();
        if !self.naming.keeps_names() {
            return;
        }
        let locals = module.variables.all().iter().filter(|it| is_local(it) && keeps_name(it));
        spellings.locals.extend(locals.map(|it| spellings.hasher.hash_one(module.name(it.name))));
        let declared = module.globals.iter().map(|&id| &module[id]).filter(|it| !is_port(it.storage()));
        let variables = declared.filter(|it| keeps_name(it)).map(|it| it.name);
        let functions =
            module.functions.all().iter().filter(|it| !it.usage.contains(Usage::GENERATED)).map(|it| it.name);
        let structs = module.types.structs().filter(|(_, it)| it.kind == StructKind::Global).map(|(_, it)| it.name);
        for name in variables.chain(functions).chain(structs) {
            spellings.everywhere.insert(spellings.key(module.name(name)), 1);
        }
    }

    /// Must come before a function's parameters.
    pub fn start_function(&mut self, id: FunctionId) {
        self.spellings.here.clear();
        self.spellings.unlisted = Some(id).filter(|_| self.naming.keeps_names());
    }

    fn list_locals(&mut self, function: FunctionId) {
        let (module, spellings) = (self.module, &mut *self.spellings);
        let mut enter = |local: VariableId| {
            if keeps_name(&module[local]) {
                spellings.here.insert(spellings.key(module.name(module[local].name)), 1);
            }
        };
        module[function].parameters.ids().for_each(&mut enter);
        for stmt in module[function].body.unwrap_or_default().ids() {
            module.walk(Node::Stmt(stmt), &mut |node| {
                let Node::Stmt(stmt) = node else { return false };
                if let StmtKind::Declare(local) = module[stmt].kind {
                    enter(local);
                }
                true
            });
        }
    }

    fn is_usable(&self, name: Name) -> bool {
        let is_mapped = !self.naming.keeps_names() && (!name.is_fixed() || name != Name::EMPTY && name != Name::MAIN);
        let is_reserved = |spelling| self.spellings.is_reserved(spelling, self.spellings.key(spelling));
        is_mapped || name != Name::EMPTY && !is_reserved(self.module.name(name))
    }

    /// What comes from the source gets a prefix here too, unless names are kept. None of the source's has that one.
    fn made_up(&mut self, hint: [&str; 2], span: Span, scope: Scope) {
        if let Some(function) = self.spellings.unlisted.take_if(|_| scope == Scope::Function) {
            self.list_locals(function);
        }
        let is_foreign = span != Span::NONE && !self.naming.keeps_names();
        let hint = if is_foreign && self.naming.hashes_names() { ["", hint[1]] } else { hint };
        self.spellings.choose(if is_foreign { "_v" } else { "" }, hint, scope);
        self.text.push(&self.spellings.spelling);
    }

    fn own_or_made_up(&mut self, name: Name, is_own: bool, span: Span, scope: Scope) {
        match is_own && self.is_usable(name) {
            true => self.mapped(self.naming.of(self.module, name)),
            false => self.made_up([self.module.name(name), ""], span, scope),
        }
    }

    fn scope_of(&self, id: VariableId) -> Scope {
        if is_local(&self.module[id]) { Scope::Function } else { Scope::Module }
    }

    pub fn name_variable(&mut self, id: VariableId) {
        let (variable, start) = (&self.module[id], self.text.len());
        self.own_or_made_up(variable.name, keeps_name(variable), variable.span, self.scope_of(id));
        self.declared.variables[id.index()] = self.text.since(start);
    }

    /// The mention of a variable.
    #[inline(always)]
    pub fn variable_or_alias(&mut self, id: VariableId) {
        let name = self.declared.variables[id.index()];
        if name.is_empty() { self.undeclared(id) } else { self.text.repeat(name) }
    }

    /// What stands for an alias binds as tightly as a name, and is copied from here on.
    #[inline(never)]
    fn undeclared(&mut self, id: VariableId) {
        let (Some(alias), start) = (self.language.record().alias(id), self.text.len()) else {
            return self.variable_name(id);
        };
        self.expr(alias, POSTFIX);
        self.declared.variables[id.index()] = self.text.since(start);
    }

    /// Declares the name of a texture's sampler, or of one by itself.
    pub fn name_sampler(&mut self, texture: VariableId) {
        if self.module[texture].ty.as_texture().is_none() {
            return self.name_variable(texture);
        }
        let (variable, start) = (&self.module[texture], self.text.len());
        self.made_up([self.module.name(variable.name), "sampler"], variable.span, self.scope_of(texture));
        self.spellings.samplers.insert(texture, self.text.since(start));
    }

    pub fn sampler_name(&mut self, texture: VariableId) {
        if self.module[texture].ty.as_texture().is_none() {
            return self.variable_name(texture);
        }
        let borrowed = self.language.record().borrowed_samplers.iter().find(|it| it.texture == texture);
        let texture = borrowed.map_or(texture, |it| it.lender);
        self.text.repeat(self.spellings.samplers.get(&texture).copied().unwrap_or_default());
    }

    /// Of several overloads, the first keeps the name. The entry point's is the writer's to spell.
    pub fn name_function(&mut self, id: FunctionId) {
        let (function, start) = (&self.module[id], self.text.len());
        let is_own = !function.usage.contains(Usage::GENERATED) && self.spellings.claimed.insert(function.name);
        self.own_or_made_up(function.name, is_own, function.span, Scope::Module);
        self.declared.functions[id.index()] = self.text.since(start);
    }

    /// Must come before the structure's fields.
    pub fn name_struct(&mut self, id: StructId) {
        let (module, definition) = (self.module, &self.module.types[id]);
        let is_own = definition.kind == StructKind::Global && self.spellings.claimed.insert(definition.name);
        self.declare_struct(id, |writer| {
            writer.own_or_made_up(definition.name, is_own, definition.span, Scope::Module)
        });
        self.spellings.here.clear();
        self.spellings.unlisted = None;
        if self.naming.keeps_names() {
            for field in module[definition.fields].iter().filter(|field| is_of_the_source(field)) {
                self.spellings.here.insert(self.spellings.key(module.name(field.name)), 1);
            }
        }
    }

    pub fn name_field(&mut self, owner: StructId, id: Id<Field>) {
        let (field, start) = (&self.module[id], self.text.len());
        match is_of_the_source(field) && self.is_usable(field.name) {
            true => self.mapped(self.naming.of_field(self.module, Type::from_struct(owner), field.name)),
            false => self.made_up([self.module.name(field.name), ""], field.span, Scope::Structure),
        }
        self.declared.fields[id.index()] = self.text.since(start);
    }

    /// Declares a block's member as a name of the whole text.
    #[cfg(feature = "hlsl")]
    pub fn name_member(&mut self, block: VariableId, id: Id<Field>, is_loose: bool) {
        let (module, start) = (self.module, self.text.len());
        // A loose uniform was a global, so no other has its name, and no made-up one its prefix.
        if is_loose && !self.naming.keeps_names() && is_of_the_source(&module[id]) && !module[id].name.is_fixed() {
            self.mapped(self.naming.of(module, module[id].name));
            self.declared.fields[id.index()] = self.text.since(start);
        } else {
            self.made_up([module.name(module[id].name), ""], module[id].span, Scope::Module);
            self.spellings.members.insert((block, id), self.text.since(start));
        }
    }

    #[cfg(feature = "hlsl")]
    pub fn member_name(&mut self, block: VariableId, id: Id<Field>) {
        let own = Some(self.declared.fields[id.index()]).filter(|name| !name.is_empty());
        self.text.repeat(own.or_else(|| self.spellings.members.get(&(block, id)).copied()).unwrap_or_default());
    }

    /// Writes a name that nothing else in the text has, and gives it for further use.
    #[cfg(any(feature = "hlsl", feature = "msl"))]
    pub fn name_own_global(&mut self, hint: &str) -> Piece {
        let start = self.text.len();
        self.made_up([hint, ""], Span::NONE, Scope::Module);
        self.text.since(start)
    }

    /// Writes a name that nothing else in this structure or function has, and gives it for further use.
    pub fn name_own(&mut self, hint: &str) -> Piece {
        let start = self.text.len();
        self.made_up([hint, ""], Span::NONE, Scope::Function);
        self.text.since(start)
    }
}

fn is_local(variable: &Variable) -> bool {
    variable.storage() == Storage::Local || variable.storage().is_parameter()
}

fn keeps_name(variable: &Variable) -> bool {
    !variable.usage.intersects(Usage::GENERATED | Usage::SHADOWS | Usage::VERBATIM)
        && BuiltinVariable::named(variable.name).is_none()
}

fn is_of_the_source(field: &Field) -> bool {
    !field.usage.intersects(Usage::GENERATED | Usage::VERBATIM)
}
