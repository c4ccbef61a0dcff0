//! The words for a syntax error.

use super::feed::{is_keyword, is_reserved};
use super::misspelling::meant_keyword;
use crate::diagnostic::{Code, Diagnostics, Unavailable, one_of};
use crate::lang::{Builtin, Keyword, Meaning, Name};
use crate::preprocess::Directives;
use crate::source::{Source, Span, TextRange, TokenKind};

pub struct SyntaxError<'a> {
    pub source: &'a Source,
    pub directives: &'a Directives,
    /// The token that no rule takes.
    pub position: u32,
    /// The terminals that one would have taken, as the grammar spells them.
    pub expected: Vec<String>,
}

/// A statement's keywords and qualifiers stand among its first tokens.
const MOST_WORDS_SOUGHT: usize = 64;

#[derive(Clone, Copy)]
pub struct Misspelling {
    pub position: u32,
    pub name: Name,
    pub keyword: &'static str,
}

impl SyntaxError<'_> {
    /// The offending token, if it is a word that this version reserves.
    pub fn reserved_word(&self) -> Option<Name> {
        let (name, keyword) = self.shut_keyword(self.position)?;
        is_reserved(keyword, self.directives).then_some(name)
    }

    /// Whether a `;` would have ended a statement, and a line or a block ends just here.
    pub fn lacks_semicolon(&self) -> bool {
        let token = self.source.token(self.position);
        let line = |position| self.source.locate(Span::token(position)).line;
        self.expects("\";\"")
            && !self.expects("broken")
            && token.kind != TokenKind::Invalid
            && self.reserved_word().is_none()
            && (token.kind == TokenKind::RightBrace || line(self.position - 1) < line(self.position))
    }

    /// Whether a body follows a prototype in a function. `statement` is as in `report`.
    pub fn is_nested_function(&self, statement: u32) -> bool {
        let spelling = |position| self.source.spelling(self.source.token(position));
        self.expects("\";\"")
            && self.expected.iter().all(|terminal| terminal == "\";\"" || terminal == "\"[\"")
            && spelling(self.position) == "{"
            && spelling(self.position - 1) == ")"
            && spelling(statement) != "do"
    }

    /// `statement` is the first token of the statement that holds the error.
    pub fn report(&self, statement: u32, diagnostics: &mut Diagnostics) {
        let (source, span) = (self.source, Span::token(self.position));
        let token = source.token(self.position);
        if token.kind == TokenKind::Invalid {
            return;
        }
        if self.is_nested_function(statement) {
            diagnostics
                .report(source, Code::MisplacedStatement, span, "a function cannot be defined inside another")
                .help("a `}` may be missing before it");
            return;
        }
        // In an older version, a newer keyword is a name, and the error falls somewhere after it.
        let culprit = match self.reserved_word() {
            Some(_) => self.position,
            None => (statement..=self.position).find(|&it| self.shut_keyword(it).is_some()).unwrap_or(self.position),
        };
        if let Some((name, keyword)) = self.shut_keyword(culprit) {
            return self.report_keyword(culprit, name, keyword, diagnostics);
        }
        if self.lacks_semicolon() {
            let previous = source.range(Span::token(self.position - 1));
            diagnostics
                .report(source, Code::Syntax, span, format!("expected `;` before {}", self.found()))
                .shown_at(previous)
                .help("add it after this")
                .guess(TextRange { start: previous.end, end: previous.end }, ";");
            return;
        }
        let is_keyword = token.as_name().and_then(Keyword::named).is_some();
        let message = match self.wanted() {
            Some(wanted) => format!("expected {wanted}, found {}", self.found()),
            None => format!("{} cannot stand here", self.found()),
        };
        let help = (is_keyword && self.expects("name")).then_some("a keyword cannot be used as a name");
        diagnostics.report(source, Code::Syntax, span, message).help_if(help);
    }

    /// The misspelt keyword in the statement up to the error. Only a word that is new, or is among `known`, can be one.
    pub fn misspelling(&self, statement: u32, known: &[Name]) -> Option<Misspelling> {
        let source = self.source;
        (statement..=self.position).take(MOST_WORDS_SOUGHT).find_map(|position| {
            let name = source.token(position).as_name().filter(|&name| Builtin::named(name).is_none())?;
            let keyword = meant_keyword(source, self.directives, position)?;
            let is_new = source.tokens[..position as usize].iter().all(|earlier| earlier.as_name() != Some(name));
            (is_new || known.contains(&name)).then_some(Misspelling { position, name, keyword })
        })
    }

    pub fn report_misspelling(&self, misspelling: Misspelling, diagnostics: &mut Diagnostics) {
        let (source, word) = (self.source, Span::token(misspelling.position));
        let message = format!("unknown word `{}`", source.spelling(source.token(misspelling.position)));
        diagnostics
            .report(source, Code::Syntax, Span::token(self.position), message)
            .shown_at(word)
            .help(format!("did you mean `{}`?", misspelling.keyword))
            .guess(word, misspelling.keyword);
    }

    fn report_keyword(&self, position: u32, name: Name, keyword: &Keyword, diagnostics: &mut Diagnostics) {
        let (spelling, span, version) = (name.fixed_spelling(), Span::token(position), self.directives.version);
        let is_meant_as_name = self.expects("name") && !self.expects("builtin_type") && position == self.position;
        if keyword.meaning == Meaning::None || is_meant_as_name {
            diagnostics.report(
                self.source,
                Code::ReservedWord,
                span,
                format!("`{spelling}` is a reserved word in {version}"),
            );
            return;
        }
        let (stage, offered) = (self.source.map.stage, self.directives.offered);
        Unavailable { gate: keyword.gate.get(), dialect: self.directives.dialect(), stage, offered }.report(
            diagnostics,
            self.source,
            span,
            spelling,
        );
    }

    /// The token at `position`, if it is a keyword elsewhere but not here.
    fn shut_keyword(&self, position: u32) -> Option<(Name, &'static Keyword)> {
        let name = self.source.token(position).as_name()?;
        let keyword = Keyword::named(name)?;
        let matters = keyword.meaning != Meaning::None || is_reserved(keyword, self.directives);
        (matters && !is_keyword(keyword, self.directives, self.source.map.stage, position)).then_some((name, keyword))
    }

    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected == terminal)
    }

    fn found(&self) -> String {
        match self.source.token(self.position) {
            token if token.kind == TokenKind::End => "the end of the shader".to_owned(),
            token => format!("`{}`", self.source.spelling(token)),
        }
    }

    /// The likeliest of the expected terminals, in plain words.
    fn wanted(&self) -> Option<String> {
        if self.expects("broken") {
            let is_at_end = self.source.token(self.position).kind == TokenKind::End;
            let what = if self.expects("\"if\"") { "a statement" } else { "a declaration" };
            return Some(if is_at_end && self.expects("\"}\"") { "`}`" } else { what }.to_owned());
        }
        if self.expected == ["qualifier"] {
            return Some("`lowp`, `mediump` or `highp`".to_owned());
        }
        if self.expects("literal") {
            return Some("an expression".to_owned());
        }
        let is_punctuation = |word: &&str| ["\";\"", "\")\"", "\"]\"", "\":\"", "\"{\"", "\"while\""].contains(word);
        let expected = self.expected.iter().map(String::as_str);
        let mut choices: Vec<String> = expected.filter(is_punctuation).map(|word| word.replace('"', "`")).collect();
        match (self.expects("builtin_type"), self.expects("name"), self.expected.len()) {
            (true, ..) => choices.insert(0, "a type".to_owned()),
            (_, true, _) => choices.insert(0, "a name".to_owned()),
            (.., 1) if choices.is_empty() => choices.push(self.expected[0].replace('"', "`")),
            _ => {}
        }
        (!choices.is_empty()).then(|| one_of(choices))
    }
}
