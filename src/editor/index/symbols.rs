//! What a shader declares, and what a name can stand for.

use super::Tokens;
use crate::arena::{Arena, Id};
use crate::lang::{
    self, Builtin, BuiltinConstant, BuiltinVariable, COMPONENT_SETS, Name, OverloadId, Precision, Scalar, Type,
};
use crate::source::Span;
use hashbrown::HashMap;

/// What sort of thing a name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A variable, local, global or built in.
    Variable,
    /// A `const` variable, or a built-in constant.
    Constant,
    /// A function's parameter.
    Parameter,
    /// A function, of the shader or built in.
    Function,
    /// A structure.
    Struct,
    /// An interface block.
    Block,
    /// A field, a block's member, or a swizzle.
    Field,
    /// A macro.
    Macro,
    /// A type with a keyword.
    Type,
    /// Any other keyword, or a word of a directive.
    Keyword,
}

pub type SymbolId = Id<Symbol>;

pub struct Symbol {
    /// [`Name::EMPTY`] for a structure or a parameter that has none.
    pub name: Name,
    pub kind: Kind,
    /// The token of the name.
    pub token: u32,
    pub qualifiers: Span,
    /// The type before the name, with any array sizes that stand there.
    pub written_type: Span,
    /// The array sizes after the name.
    pub dimensions: Span,
    /// The token after the declaration, or after the body.
    pub end: u32,
    /// For a function, that of its result.
    pub shape: Shape,
    /// The `precision` statement that holds for its type.
    pub default_precision: Option<DefaultPrecision>,
    /// Fields, members or parameters.
    pub children: Vec<SymbolId>,
    pub parent: Option<SymbolId>,
    /// The scope in which its bare name means it. A field has none.
    pub scope: Option<usize>,
    /// What the name meant before, which for a function is the previous overload.
    pub hidden: Option<SymbolId>,
    /// Itself, or for a prototype the declaration that stands for the function.
    pub principal: SymbolId,
    pub has_body: bool,
}

/// A type, as far as finding members and choosing overloads needs it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub element: Element,
    /// The number of array dimensions.
    pub rank: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Element {
    Unknown,
    Keyword(Type),
    /// A structure or a block.
    Declared(SymbolId),
    PerVertex,
    DepthRange,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Symbol(SymbolId),
    Function(Builtin, Option<OverloadId>),
    Variable(BuiltinVariable),
    Constant(Name),
    /// A swizzle, `length`, or a field of `gl_DepthRange`, with its type.
    Part(Type),
}

/// A `precision` statement.
#[derive(Clone, Copy)]
pub struct DefaultPrecision {
    pub precision: Precision,
    pub span: Span,
    pub scope: usize,
}

#[derive(Default)]
pub struct Symbols<'a> {
    pub all: Arena<Symbol>,
    /// By their owner and their name.
    pub fields: HashMap<(SymbolId, &'a str), SymbolId>,
    /// By scope: the token that closes it. The global scope is the first.
    pub scope_ends: Vec<u32>,
}

crate::arena::index_by_id!(Symbols<'_> { all: Symbol });

impl Shape {
    pub const UNKNOWN: Shape = Shape { element: Element::Unknown, rank: 0 };

    pub fn of(ty: Type) -> Shape {
        Shape { element: Element::Keyword(ty), rank: 0 }
    }

    /// The type whose default precision it takes, if it takes one.
    pub fn precision_key(self) -> Option<Type> {
        match self.element {
            Element::Keyword(ty) if ty.takes_precision() => Some(ty.precision_key()),
            _ => None,
        }
    }

    pub fn numeric(self) -> Option<lang::Numeric> {
        match self {
            Shape { element: Element::Keyword(ty), rank: 0 } => ty.as_numeric(),
            _ => None,
        }
    }
}

impl Target {
    pub fn builtin(name: Name) -> Option<Target> {
        (Builtin::named(name).map(|function| Target::Function(function, None)))
            .or_else(|| BuiltinVariable::named(name).map(Target::Variable))
            .or_else(|| BuiltinConstant::named(name).map(|_| Target::Constant(name)))
    }
}

impl Symbols<'_> {
    /// The symbols whose scopes hold the place before `token`, the latest first.
    pub fn in_scope(&self, token: u32) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        let is_in_scope = move |symbol: &Symbol| {
            symbol.token < token && symbol.scope.is_some_and(|scope| token <= self.scope_ends[scope])
        };
        self.all.entries().rev().filter(move |(_, symbol)| is_in_scope(symbol))
    }

    pub fn look_up(&self, spelling: &str, token: u32, tokens: Tokens) -> Option<Target> {
        match self.in_scope(token).find(|(_, symbol)| tokens.name(symbol.name) == spelling) {
            Some((id, _)) => Some(Target::Symbol(id)),
            None => Name::all_fixed().find(|name| name.fixed_spelling() == spelling).and_then(Target::builtin),
        }
    }

    /// The overloads that are declared up to `latest`, the latest first. A prototype and its definition are both there.
    pub fn overloads(&self, latest: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(latest), |&id| self[id].hidden).take_while(|&id| self[id].kind == Kind::Function)
    }

    pub fn shape_of(&self, target: Target, tokens: Tokens) -> Shape {
        match target {
            Target::Symbol(id) => self[id].shape,
            Target::Function(_, overload) => overload.map_or(Shape::UNKNOWN, |id| Shape::of(id.get().result)),
            Target::Constant(name) => BuiltinConstant::named(name).map_or(Shape::UNKNOWN, |it| Shape::of(it.ty())),
            Target::Part(ty) => Shape::of(ty),
            Target::Variable(variable) => tokens.form_of(variable).map_or(Shape::UNKNOWN, |form| {
                let element = match form.element {
                    lang::Element::Plain(ty) => Element::Keyword(ty),
                    lang::Element::PerVertex => Element::PerVertex,
                    lang::Element::DepthRangeParameters => Element::DepthRange,
                };
                Shape { element, rank: usize::from(!matches!(form.shape, lang::Shape::Single)) }
            }),
        }
    }

    /// The names that may follow a value of this type and a dot, but for swizzles.
    pub fn members<'a>(&self, base: Shape, tokens: Tokens<'a>) -> Vec<(&'a str, Target)> {
        match base.element {
            _ if base.rank > 0 => vec![("length", Target::Part(Type::INT))],
            Element::Declared(id) => {
                self[id].children.iter().map(|&field| (tokens.name(self[field].name), Target::Symbol(field))).collect()
            }
            Element::PerVertex => crate::check::PER_VERTEX.map(|it| (it.spelling(), Target::Variable(it))).into(),
            Element::DepthRange => {
                [Name::NEAR, Name::FAR, Name::DIFF].map(|it| (it.fixed_spelling(), Target::Part(Type::FLOAT))).into()
            }
            Element::Keyword(_) | Element::Unknown => Vec::new(),
        }
    }

    pub fn member(&self, base: Shape, spelling: &str, tokens: Tokens) -> Option<Target> {
        if let Shape { element: Element::Declared(owner), rank: 0 } = base {
            return self.fields.get(&(owner, spelling)).copied().map(Target::Symbol);
        }
        match base.numeric() {
            Some(vector) if vector.is_vector() => swizzle(vector.scalar, vector.rows, spelling).map(Target::Part),
            _ => self.members(base, tokens).into_iter().find(|(name, _)| *name == spelling).map(|(_, target)| target),
        }
    }
}

fn swizzle(scalar: Scalar, size: u8, spelling: &str) -> Option<Type> {
    let is_of_set = |set: &&[u8; 4]| spelling.bytes().all(|letter| set[..size.into()].contains(&letter));
    let is_swizzle = (1..=4).contains(&spelling.len()) && COMPONENT_SETS.iter().any(is_of_set);
    is_swizzle.then(|| Type::vector(scalar, spelling.len() as u8))
}
