//! Finds declarations and scopes by punctuation, and looks up each name that does not follow a dot.

use super::symbols::DefaultPrecision;
use super::{Element, Kind, Shape, Symbol, SymbolId, Symbols, Target, Tokens};
use crate::arena::Id;
use crate::lang::{BuiltinVariable, Meaning, Name, QualifierWord, SyntaxWord, Type};
use crate::source::{Span, TokenKind};
use hashbrown::HashMap;

const STILL_OPEN: u32 = u32::MAX;

/// The symbols, and by token what each name stands for.
pub fn find(tokens: Tokens<'_>) -> (Symbols<'_>, Vec<Option<Target>>) {
    let mut finder = Finder {
        tokens,
        symbols: Symbols { scope_ends: vec![STILL_OPEN], ..Symbols::default() },
        targets: vec![None; tokens.count() as usize],
        innermost: vec![None; tokens.module.names.count()],
        precisions: HashMap::new(),
        frame: Frame::new(Region::Statements(None), 0),
        outer: Vec::new(),
        qualified_from: 0,
        written: None,
    };
    let mut token = 0;
    while token < tokens.count() {
        token = finder.read(token);
    }
    finder.close_all(tokens.count() - 1);
    finder.join_prototypes();
    (finder.symbols, finder.targets)
}

struct Finder<'a> {
    tokens: Tokens<'a>,
    symbols: Symbols<'a>,
    targets: Vec<Option<Target>>,
    /// By name: its latest declaration, whose scope may have closed since.
    innermost: Vec<Option<SymbolId>>,
    /// By type: its `precision` statements, whose scopes may have closed too.
    precisions: HashMap<Type, Vec<DefaultPrecision>>,
    frame: Frame,
    outer: Vec<Frame>,
    /// Where the latest run of qualifiers starts.
    qualified_from: u32,
    /// The latest type. A name right after it is declared.
    written: Option<WrittenType>,
}

struct Frame {
    region: Region,
    scope: usize,
    /// The parentheses and brackets that are open in the present statement.
    depth: u32,
    /// The type of the present declaration, and its latest name.
    declaration: Option<(WrittenType, SymbolId)>,
}

#[derive(Clone, Copy)]
enum Region {
    /// The global scope, or what stands between braces, which may be the body of a function.
    Statements(Option<SymbolId>),
    Parameters(SymbolId),
    /// The braces of a structure or a block, whose qualifiers start at the token.
    Members(SymbolId, u32),
    /// A `for` or a `while`, up to the end of its body.
    Loop {
        is_in_header: bool,
    },
}

#[derive(Clone, Copy)]
struct WrittenType {
    qualified_from: u32,
    span: Span,
    shape: Shape,
}

impl Frame {
    fn new(region: Region, scope: usize) -> Frame {
        Frame { region, scope, depth: 0, declaration: None }
    }
}

impl Finder<'_> {
    /// Reads what starts at `token`, and gives the token after it.
    fn read(&mut self, token: u32) -> u32 {
        let next = match (self.tokens.meaning(token), self.tokens.identifier(token)) {
            (Some(Meaning::Qualifier(_)), _) => return token + 1,
            (Some(Meaning::Syntax(SyntaxWord::Layout)), _) => return self.layout(token),
            (Some(meaning), _) => self.keyword(token, meaning),
            (None, Some(_)) if self.tokens.kind_before(token) == TokenKind::Dot => token + 1,
            (None, Some(name)) => self.identifier(token, name),
            (None, None) => self.punctuation(token),
        };
        self.qualified_from = next;
        next
    }

    /// The names of a layout's items are not the shader's, but their values may use constants.
    fn layout(&mut self, mut token: u32) -> u32 {
        let mut depth = 0;
        loop {
            token += 1;
            match self.tokens.kind(token) {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if depth == 1 => return token + 1,
                TokenKind::Semicolon | TokenKind::LeftBrace | TokenKind::RightBrace | TokenKind::End => return token,
                _ if depth == 0 => return token,
                TokenKind::RightParen => depth -= 1,
                _ if depth == 1
                    && matches!(self.tokens.kind_before(token), TokenKind::LeftParen | TokenKind::Comma) => {}
                _ => self.look_up(token),
            }
        }
    }

    fn keyword(&mut self, token: u32, meaning: Meaning) -> u32 {
        match meaning {
            Meaning::Type(ty) => return self.note_type(token, token + 1, Element::Keyword(ty)),
            Meaning::Syntax(SyntaxWord::For | SyntaxWord::While) => self.open(Region::Loop { is_in_header: true }),
            Meaning::Syntax(SyntaxWord::Struct) if self.tokens.kind(token + 1) == TokenKind::LeftBrace => {
                return self.open_members(token, Name::EMPTY, Kind::Struct);
            }
            Meaning::Syntax(SyntaxWord::Struct) if self.tokens.kind(token + 2) == TokenKind::LeftBrace => {
                let name = self.tokens.identifier(token + 1).unwrap_or(Name::EMPTY);
                return self.open_members(token + 1, name, Kind::Struct);
            }
            Meaning::Syntax(SyntaxWord::Precision) => {
                if let (Some(Meaning::Qualifier(word)), Some(Meaning::Type(ty))) =
                    (self.tokens.meaning(token + 1), self.tokens.meaning(token + 2))
                    && let Some(precision) = word.precision()
                {
                    let (span, scope) = (Span::new(token, token + 3), self.frame.scope);
                    self.precisions.entry(ty).or_default().push(DefaultPrecision { precision, span, scope });
                    return span.end;
                }
            }
            _ => {}
        }
        token + 1
    }

    fn identifier(&mut self, token: u32, name: Name) -> u32 {
        let known = self.find(name);
        let is_type = known.is_some_and(|id| self.symbols[id].kind == Kind::Struct);
        if let Some(written) = self.type_of_declarator(token)
            && BuiltinVariable::named(name).is_none()
            // After a word that is no type, a known name more likely starts the next statement.
            && (written.shape.element != Element::Unknown || known.is_none() && Target::builtin(name).is_none())
            && let Some(next) = self.declarator(token, name, written)
        {
            return next;
        }
        if self.outer.is_empty() && self.qualified_from < token && self.tokens.kind(token + 1) == TokenKind::LeftBrace {
            return self.open_members(token, name, Kind::Block);
        }
        self.look_up(token);
        match (known, self.targets[token as usize]) {
            (Some(id), _) if is_type => self.note_type(token, token + 1, Element::Declared(id)),
            (_, None) => self.note_type(token, token + 1, Element::Unknown),
            _ => token + 1,
        }
    }

    fn type_of_declarator(&self, token: u32) -> Option<WrittenType> {
        let continues = self.tokens.kind_before(token) == TokenKind::Comma && self.frame.depth == 0;
        let continued = self.frame.declaration.filter(|_| continues).map(|(written, _)| written);
        self.written.filter(|written| written.span.end == token).or(continued)
    }

    fn note_type(&mut self, start: u32, end: u32, element: Element) -> u32 {
        let (sizes, rank) = self.dimensions(end);
        let (span, shape) = (Span::new(start, sizes.end), Shape { element, rank });
        self.written = Some(WrittenType { qualified_from: self.qualified_from, span, shape });
        sizes.end
    }

    /// The closed pairs of brackets from `start` on, and how many they are.
    fn dimensions(&mut self, start: u32) -> (Span, usize) {
        use TokenKind::*;
        let (mut end, mut rank) = (start, 0);
        while self.tokens.kind(end) == LeftBracket {
            let stops = |&token: &u32| {
                matches!(self.tokens.kind(token), LeftBracket | RightBracket | Semicolon | LeftBrace | RightBrace | End)
            };
            let Some(closing) = (end + 1..).find(stops).filter(|&it| self.tokens.kind(it) == RightBracket) else {
                break;
            };
            (end..closing).for_each(|token| self.look_up(token));
            (end, rank) = (closing + 1, rank + 1);
        }
        (Span::new(start, end), rank)
    }

    fn declarator(&mut self, token: u32, name: Name, written: WrittenType) -> Option<u32> {
        if self.tokens.kind(token + 1) == TokenKind::LeftParen {
            return self.function(token, name, written);
        }
        let is_const = |token| self.tokens.meaning(token) == Some(Meaning::Qualifier(QualifierWord::Const));
        let (kind, parent) = match self.frame.region {
            Region::Parameters(function) => (Kind::Parameter, Some(function)),
            Region::Members(owner, _) => (Kind::Field, Some(owner)),
            _ if (written.qualified_from..written.span.start).any(is_const) => (Kind::Constant, None),
            _ => (Kind::Variable, None),
        };
        let (dimensions, rank) = self.dimensions(token + 1);
        let id = self.add(token, name, kind, written, parent);
        let symbol = &mut self.symbols[id];
        (symbol.dimensions, symbol.end) = (dimensions, dimensions.end);
        symbol.shape.rank += rank;
        match parent.filter(|_| kind == Kind::Field) {
            Some(owner) => self.symbols.fields.extend([((owner, self.tokens.name(name)), id)]),
            None => self.bind(id),
        }
        if kind != Kind::Parameter {
            self.frame.declaration = Some((written, id));
        }
        // Whatever the statement before it left open is over.
        self.frame.depth = 0;
        Some(dimensions.end)
    }

    /// A definition ends whatever was left open before it. Elsewhere than at global scope, anything else is a call.
    fn function(&mut self, token: u32, name: Name, written: WrittenType) -> Option<u32> {
        use TokenKind::*;
        let stops = |&it: &u32| matches!(self.tokens.kind(it), LeftParen | RightParen | Semicolon | LeftBrace | End);
        let closing = (token + 2..).find(stops)?;
        let has_body = self.tokens.kind(closing) == RightParen && self.tokens.kind(closing + 1) == LeftBrace;
        if !has_body && !self.outer.is_empty() {
            return None;
        }
        self.close_all(written.qualified_from.saturating_sub(1));
        self.frame = Frame::new(Region::Statements(None), 0);
        let id = self.add(token, name, Kind::Function, written, None);
        self.bind(id);
        self.open(Region::Parameters(id));
        Some(token + 2)
    }

    fn open_members(&mut self, token: u32, name: Name, kind: Kind) -> u32 {
        let shape = Shape { element: Element::Declared(Id::new(self.symbols.all.all().len())), rank: 0 };
        let start = token - u32::from(kind == Kind::Struct && name != Name::EMPTY);
        let qualified_from = if kind == Kind::Block { self.qualified_from } else { start };
        let id =
            self.add(token, name, kind, WrittenType { qualified_from, span: Span::new(start, token), shape }, None);
        if kind == Kind::Struct {
            self.bind(id);
        }
        self.open(Region::Members(id, self.qualified_from));
        token + 2
    }

    fn punctuation(&mut self, token: u32) -> u32 {
        use TokenKind::*;
        match (self.tokens.kind(token), self.frame.region) {
            (LeftParen | LeftBracket, _) => {
                // The parenthesis of a loop's header does not count, so that a comma there goes on declaring.
                let opens_header = matches!(self.tokens.meaning(token.wrapping_sub(1)), Some(Meaning::Syntax(word))
                    if matches!(word, SyntaxWord::For | SyntaxWord::While));
                self.frame.depth += u32::from(!opens_header);
            }
            (RightParen | RightBracket, _) if self.frame.depth > 0 => self.frame.depth -= 1,
            (Comma | RightParen, Region::Parameters(function)) => self.unnamed_parameter(token, function),
            (RightParen, Region::Loop { .. }) => {
                self.end_declaration(token);
                self.frame.region = Region::Loop { is_in_header: false };
            }
            (Comma, _) if self.frame.depth == 0 => self.end_declarator(token),
            (Semicolon, Region::Loop { is_in_header: true }) => self.end_declaration(token),
            (Semicolon, _) => self.end_statement(token),
            (LeftBrace, Region::Parameters(function)) => {
                self.symbols[function].has_body = true;
                self.frame = Frame::new(Region::Statements(Some(function)), self.frame.scope);
            }
            (LeftBrace, region) => {
                if let Region::Loop { .. } = region {
                    self.frame.region = Region::Loop { is_in_header: false };
                }
                self.open(Region::Statements(None));
            }
            (RightBrace, _) => return self.close_braces(token),
            _ => {}
        }
        token + 1
    }

    fn unnamed_parameter(&mut self, token: u32, function: SymbolId) {
        let is_parameter = |it: &WrittenType| it.span.end == token && it.shape != Shape::of(Type::VOID);
        if let Some(written) = self.written.filter(is_parameter) {
            self.add(token, Name::EMPTY, Kind::Parameter, written, Some(function));
        }
    }

    fn end_declarator(&mut self, token: u32) {
        if let Some((_, id)) = self.frame.declaration {
            self.symbols[id].end = token;
        }
    }

    fn end_declaration(&mut self, token: u32) {
        self.end_declarator(token);
        (self.frame.declaration, self.frame.depth) = (None, 0);
    }

    fn end_statement(&mut self, token: u32) {
        self.end_declaration(token);
        if !self.tokens.is_word(token + 1, SyntaxWord::Else) {
            self.close_unbraced(token);
        }
    }

    fn close_unbraced(&mut self, token: u32) {
        while matches!(self.frame.region, Region::Loop { .. } | Region::Parameters(_)) {
            self.close(token);
        }
    }

    fn close_braces(&mut self, token: u32) -> u32 {
        self.close_unbraced(token);
        let region = self.frame.region;
        self.close(token);
        let Region::Members(owner, qualified_from) = region else {
            self.end_statement(token);
            return token + 1;
        };
        if self.symbols[owner].kind == Kind::Block && self.tokens.kind(token + 1) == TokenKind::Semicolon {
            self.symbols[owner].children.clone().into_iter().for_each(|member| self.bind(member));
        }
        self.qualified_from = qualified_from;
        self.note_type(self.symbols[owner].written_type.start, token + 1, Element::Declared(owner))
    }

    fn open(&mut self, region: Region) {
        let inner = Frame::new(region, self.symbols.scope_ends.len());
        self.symbols.scope_ends.push(STILL_OPEN);
        self.outer.push(std::mem::replace(&mut self.frame, inner));
    }

    /// Closes the present frame, unless it is the global one, with `token` as its last.
    fn close(&mut self, token: u32) {
        let Some(outer) = self.outer.pop() else { return };
        let Frame { region, scope, .. } = std::mem::replace(&mut self.frame, outer);
        self.symbols.scope_ends[scope] = token;
        if let Region::Statements(Some(owner)) | Region::Parameters(owner) | Region::Members(owner, _) = region {
            self.symbols[owner].end = token + 1;
        }
    }

    /// Closes scopes that lack their `}`. The place after `token` still lies in them.
    fn close_all(&mut self, token: u32) {
        while !self.outer.is_empty() {
            let scope = self.frame.scope;
            self.close(token);
            self.symbols.scope_ends[scope] = token + 1;
        }
    }

    fn add(&mut self, token: u32, name: Name, kind: Kind, written: WrittenType, parent: Option<SymbolId>) -> SymbolId {
        let id = Id::new(self.symbols.all.all().len());
        let default_precision = self.default_precision(written.shape);
        self.symbols.all.add(Symbol {
            name,
            kind,
            token,
            qualifiers: Span::new(written.qualified_from, written.span.start),
            written_type: written.span,
            dimensions: Span::NONE,
            end: token + 1,
            shape: written.shape,
            default_precision,
            children: Vec::new(),
            parent,
            scope: None,
            hidden: None,
            principal: id,
            has_body: false,
        });
        parent.inspect(|&parent| self.symbols[parent].children.push(id));
        if name != Name::EMPTY {
            self.targets[token as usize] = Some(Target::Symbol(id));
        }
        id
    }

    fn default_precision(&mut self, shape: Shape) -> Option<DefaultPrecision> {
        let statements = self.precisions.get_mut(&shape.precision_key()?)?;
        while statements.pop_if(|it| self.symbols.scope_ends[it.scope] != STILL_OPEN).is_some() {}
        statements.last().copied()
    }

    fn bind(&mut self, id: SymbolId) {
        let name = self.symbols[id].name;
        if name != Name::EMPTY {
            (self.symbols[id].hidden, self.symbols[id].scope) = (self.find(name), Some(self.frame.scope));
            self.innermost[name.index()] = Some(id);
        }
    }

    fn find(&mut self, name: Name) -> Option<SymbolId> {
        let (symbols, latest) = (&self.symbols, &mut self.innermost[name.index()]);
        while let Some(id) = *latest
            && symbols[id].scope.is_some_and(|scope| symbols.scope_ends[scope] != STILL_OPEN)
        {
            *latest = symbols[id].hidden;
        }
        *latest
    }

    fn look_up(&mut self, token: u32) {
        let name = self.tokens.identifier(token).filter(|_| self.tokens.kind_before(token) != TokenKind::Dot);
        let Some(name) = name else { return };
        // In its own initializer, a name still means what it hides.
        let initialized = self.frame.declaration.map(|(_, id)| id);
        let found = self.find(name).map(|id| self.symbols[id].hidden.filter(|_| Some(id) == initialized).unwrap_or(id));
        self.targets[token as usize] = found.map(Target::Symbol).or_else(|| Target::builtin(name));
    }

    /// Lets a function's definition, or else its first prototype, stand for all its prototypes.
    fn join_prototypes(&mut self) {
        let symbols = &mut self.symbols;
        let mut functions: Vec<SymbolId> = symbols.all.ids().filter(|&id| symbols[id].kind == Kind::Function).collect();
        functions.sort_by_key(|&id| !symbols[id].has_body);
        let mut principals = HashMap::new();
        for id in functions {
            let parameters: Vec<Shape> = symbols[id].children.iter().map(|&it| symbols[it].shape).collect();
            let principal = *principals.entry((symbols[id].name, parameters)).or_insert(id);
            if !symbols[id].has_body {
                symbols[id].principal = principal;
            }
        }
    }
}
