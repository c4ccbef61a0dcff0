//! The table of macros.

use crate::arena::{Arena, Id, List, index_by_id};
use crate::lang::Name;
use crate::source::Token;

/// The table by name grows by this many at once, since each macro tends to have the newest name.
const GROWTH: usize = 256;

#[derive(Clone, Copy)]
pub struct Macro {
    pub kind: MacroKind,
    /// Whether its expansion is being read, during which its own name is left alone.
    pub is_expanding: bool,
}

/// All but `Defined` are predefined.
#[derive(Clone, Copy)]
pub enum MacroKind {
    Line,
    File,
    Number(u32),
    Defined(Definition),
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub name: Token,
    /// `None` for an object macro.
    pub parameters: Option<List<Token>>,
    pub body: List<Token>,
    /// Whether the body has a `##`.
    pub pastes: bool,
}

#[derive(Default)]
pub struct Macros {
    /// By name, as far as the last one that was ever a macro.
    by_name: Vec<Option<Id<Macro>>>,
    /// The names that were given a macro. Clearing those is quicker than filling the table again.
    defined: Vec<Name>,
    macros: Arena<Macro>,
    pub tokens: Arena<Token>,
    /// By name: its position among the parameters of the macro that is being defined.
    pub parameter_positions: Vec<Option<u32>>,
}

index_by_id!(Macros { macros: Macro, tokens: Token });

impl Macros {
    #[inline]
    pub fn find(&self, name: Name) -> Option<Id<Macro>> {
        self.by_name.get(name.index()).copied().flatten()
    }

    pub fn reset(&mut self) {
        self.defined.drain(..).for_each(|name| self.by_name[name.index()] = None);
        self.macros.clear();
        self.tokens.clear();
    }

    pub fn define(&mut self, name: Name, kind: MacroKind) {
        self.define_all([name], kind);
    }

    /// The names share one macro, so it must be one that expands to no others.
    pub fn define_all(&mut self, names: impl IntoIterator<Item = Name>, kind: MacroKind) {
        let id = self.macros.add(Macro { kind, is_expanding: false });
        for name in names {
            if self.by_name.len() <= name.index() {
                self.by_name.resize((name.index() + 1).next_multiple_of(GROWTH), None);
            }
            self.by_name[name.index()] = Some(id);
            self.defined.push(name);
        }
    }

    pub fn undefine(&mut self, name: Name) {
        if let Some(slot) = self.by_name.get_mut(name.index()) {
            *slot = None;
        }
    }
}
