//! A syntax tree as an indented outline: a line for each node, with its place.

use crate::disk::Disk;
use chamfer::ast::*;
use chamfer::one_line;
use chamfer::project::Input;
use std::fmt::Display;

#[derive(Clone, Copy)]
enum Node<'a> {
    Declaration(Id<Declaration>),
    Variables(&'a Variables),
    Declarator(&'a Declarator),
    Parameter(&'a Parameter),
    Qualifier(&'a Qualifier),
    LayoutItem(&'a LayoutItem),
    Type(Id<TypeSpecifier>),
    Dimension(&'a Dimension),
    Attribute(&'a Attribute),
    Stmt(Id<Stmt>),
    Expr(Id<Expr>),
    /// A part of a `for`, any of which may be missing.
    Clause(&'static str, Span, Clause),
}

#[derive(Clone, Copy)]
enum Clause {
    Stmt(Id<Stmt>),
    Condition(Condition),
}

/// What foreign files declare is left out.
pub fn outline(ast: &Ast, input: &Input, disk: &Disk) -> Result<String, String> {
    let limits = input.config.limits;
    let own = ast.declarations().iter().filter(|&&id| !ast.files().is_foreign(ast.locate(ast[id].span).file));
    let mut pending: Vec<(Node, usize)> = own.rev().map(|&id| (Node::Declaration(id), 0)).collect();
    let mut text = String::new();
    while let Some((node, depth)) = pending.pop() {
        if text.len() > limits.output_bytes as usize {
            return Err(format!("the outline is longer than {} bytes (limit `output_bytes`)", limits.output_bytes));
        }
        let mut line = Line { ast, words: String::new(), children: Vec::new() };
        let place = input.place(ast.files(), &ast.locate(line.describe(node)));
        let path = place.file.path();
        let file = if path == input.unit.path() { String::new() } else { disk.name_of(path) + ":" };
        text += &one_line(&format!("{}{} @{file}{}:{}", "  ".repeat(depth), line.words, place.line, place.column));
        text.push('\n');
        pending.extend(line.children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    Ok(text)
}

struct Line<'a> {
    ast: &'a Ast,
    words: String,
    children: Vec<Node<'a>>,
}

impl<'a> Line<'a> {
    fn say(&mut self, words: impl Display, children: impl IntoIterator<Item = Node<'a>>) -> &mut Self {
        self.words = words.to_string();
        self.and(children)
    }

    fn and(&mut self, children: impl IntoIterator<Item = Node<'a>>) -> &mut Self {
        self.children.extend(children);
        self
    }

    fn named(&self, kind: &str, name: Identifier) -> String {
        format!("{kind} {}", self.ast.name(name.name))
    }

    fn qualifiers(&self, list: List<Qualifier>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.ast[list].iter().map(Node::Qualifier)
    }

    fn statements(&self, list: List<Id<Stmt>>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.ast[list].iter().copied().map(Node::Stmt)
    }

    /// Fills in the words and the children of a node, and gives its span.
    fn describe(&mut self, node: Node<'a>) -> Span {
        let ast = self.ast;
        match node {
            Node::Declaration(id) => self.declaration(&ast[id]),
            Node::Variables(variables) => {
                self.say("variables", self.qualifiers(variables.qualifiers)).and([Node::Type(variables.ty)]);
                self.and(ast[variables.declarators].iter().map(Node::Declarator));
                ast[variables.ty].span
            }
            Node::Declarator(declarator) => {
                self.say(
                    self.named("declarator", declarator.name),
                    ast[declarator.dimensions].iter().map(Node::Dimension),
                );
                self.and(declarator.initializer.map(Node::Expr));
                declarator.name.span()
            }
            Node::Parameter(parameter) => {
                self.say("parameter", self.qualifiers(parameter.qualifiers)).and([Node::Type(parameter.ty)]);
                self.and(parameter.declarator.as_ref().map(Node::Declarator));
                ast[parameter.ty].span
            }
            Node::Qualifier(qualifier) => {
                match qualifier.kind {
                    QualifierKind::Word(word) => self.say(format!("qualifier {word}"), []),
                    QualifierKind::Layout(items) => self.say("layout", ast[items].iter().map(Node::LayoutItem)),
                    _ => self.say("broken", []),
                };
                qualifier.span
            }
            Node::LayoutItem(item) => {
                self.say(format!("item {}", ast.text(item.span)), item.value.map(Node::Expr));
                item.span
            }
            Node::Type(id) => self.type_specifier(&ast[id]),
            Node::Dimension(dimension) => {
                self.say("dimension", dimension.size.map(Node::Expr));
                dimension.span
            }
            Node::Attribute(attribute) => {
                self.say(self.named("attribute", attribute.name), attribute.argument.map(Node::Expr));
                attribute.name.span()
            }
            Node::Stmt(id) => self.statement(&ast[id]),
            Node::Expr(id) => self.expression(&ast[id]),
            Node::Clause(name, span, clause) => {
                let child = match clause {
                    Clause::Stmt(id) => Node::Stmt(id),
                    Clause::Condition(Condition::Expr(id)) => Node::Expr(id),
                    Clause::Condition(Condition::Declaration(id)) => Node::Variables(&ast[id]),
                };
                self.say(name, [child]);
                span
            }
        }
    }

    fn declaration(&mut self, declaration: &'a Declaration) -> Span {
        let ast = self.ast;
        match &declaration.kind {
            DeclarationKind::Variables(variables) => _ = self.describe(Node::Variables(variables)),
            DeclarationKind::Function(function) => {
                let kind = if function.body.is_some() { "function" } else { "prototype" };
                self.say(self.named(kind, function.name), self.qualifiers(function.qualifiers));
                self.and([Node::Type(function.result)]).and(ast[function.parameters].iter().map(Node::Parameter));
                self.and(self.statements(function.body.unwrap_or_default()));
            }
            DeclarationKind::Precision { qualifier, ty } => {
                _ = self.say(format!("precision {qualifier}"), [Node::Type(*ty)])
            }
            DeclarationKind::Block(block) => {
                self.say(self.named("block", block.name), self.qualifiers(block.qualifiers));
                self.and(ast[block.members].iter().map(Node::Variables));
                self.and(block.instance.map(|id| Node::Declarator(&ast[id])));
            }
            DeclarationKind::Defaults(qualifiers) => _ = self.say("defaults", self.qualifiers(*qualifiers)),
            DeclarationKind::Requalification { qualifiers, names } => {
                self.say("requalification", self.qualifiers(*qualifiers)).and(ast[*names].iter().map(Node::Declarator));
            }
            DeclarationKind::Empty => _ = self.say("empty", []),
            _ => _ = self.say("broken", []),
        }
        declaration.span
    }

    fn type_specifier(&mut self, specifier: &TypeSpecifier) -> Span {
        let ast = self.ast;
        match specifier.base {
            BaseType::Builtin(ty) => self.say(format!("type {}", ty.keyword().unwrap_or_default()), []),
            BaseType::Named(name) => self.say(format!("type {}", ast.name(name)), []),
            BaseType::Struct { name, fields } => {
                let words = name.map_or("struct".to_owned(), |name| self.named("struct", name));
                self.say(words, ast[fields].iter().map(Node::Variables))
            }
            _ => self.say("broken", []),
        };
        self.and(ast[specifier.dimensions].iter().map(Node::Dimension));
        specifier.span
    }

    fn statement(&mut self, statement: &Stmt) -> Span {
        let ast = self.ast;
        match statement.kind {
            StmtKind::Expr(id) => return self.expression(&ast[id]),
            StmtKind::Declaration(id) => return self.declaration(&ast[id]),
            StmtKind::Compound(body) => self.say("compound", self.statements(body)),
            StmtKind::If { condition, accept, reject } => {
                self.say("if", [Node::Expr(condition), Node::Stmt(accept)]).and(reject.map(Node::Stmt))
            }
            StmtKind::Loop { init, condition, step, body } => {
                let span = |condition| match condition {
                    Condition::Expr(id) => ast[id].span,
                    Condition::Declaration(id) => ast[ast[id].ty].span,
                };
                let clause = |name, condition| Node::Clause(name, span(condition), Clause::Condition(condition));
                self.say("loop", init.map(|id| Node::Clause("init", ast[id].span, Clause::Stmt(id))))
                    .and(condition.map(|condition| clause("condition", condition)))
                    .and(step.map(|id| clause("step", Condition::Expr(id))))
                    .and([Node::Stmt(body)])
            }
            StmtKind::DoWhile { body, condition } => self.say("do", [Node::Stmt(body), Node::Expr(condition)]),
            StmtKind::Switch { selector, body } => {
                let body = self.statements(body);
                self.say("switch", [Node::Expr(selector)]).and(body)
            }
            StmtKind::Label(value) => self.say(if value.is_some() { "case" } else { "default" }, value.map(Node::Expr)),
            StmtKind::Return(value) => self.say("return", value.map(Node::Expr)),
            StmtKind::Attributed { attributes, stmt } => {
                self.say("attributed", ast[attributes].iter().map(Node::Attribute)).and([Node::Stmt(stmt)])
            }
            StmtKind::Empty => self.say("empty", []),
            StmtKind::Break => self.say("break", []),
            StmtKind::Continue => self.say("continue", []),
            StmtKind::Discard => self.say("discard", []),
            StmtKind::TerminateInvocation => self.say("terminateInvocation", []),
            _ => self.say("broken", []),
        };
        statement.span
    }

    fn expression(&mut self, expression: &Expr) -> Span {
        let ast = self.ast;
        match expression.kind {
            ExprKind::Name(name) => self.say(format!("name {}", ast.name(name)), []),
            ExprKind::Literal(literal) => self.say(format!("literal {}", literal_text(literal)), []),
            ExprKind::Unary(op, operand) => self.say(format!("unary {op:?}"), [Node::Expr(operand)]),
            ExprKind::Binary { op, left, right, .. } => self.say(format!("binary {op}"), [left, right].map(Node::Expr)),
            ExprKind::Assign { op, target, value, .. } => {
                self.say(format!("assign {}=", op.map_or("", BinaryOp::spelling)), [target, value].map(Node::Expr))
            }
            ExprKind::Conditional { condition, accept, reject } => {
                self.say("conditional", [condition, accept, reject].map(Node::Expr))
            }
            ExprKind::Index(base, index) => self.say("index", [Node::Expr(base)]).and(index.map(Node::Expr)),
            ExprKind::Field(base, name) => self.say(format!("field {}", ast.name(name)), [Node::Expr(base)]),
            ExprKind::Method(base, name) => self.say(format!("method {}", ast.name(name)), [Node::Expr(base)]),
            ExprKind::Call(callee, arguments) => match callee {
                Callee::Name(name) => self.say(format!("call {}", ast.name(name)), []),
                Callee::Type(ty) => self.say(format!("construct {}", ty.keyword().unwrap_or_default()), []),
                Callee::Array(ty) => self.say("construct", [Node::Type(ty)]),
                _ => self.say("broken", []),
            }
            .and(ast[arguments].iter().copied().map(Node::Expr)),
            _ => self.say("broken", []),
        };
        expression.span
    }
}

fn literal_text(literal: Literal) -> String {
    match literal {
        Literal::Float(value) => format!("{value:?}"),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) => format!("{value}u"),
        Literal::Bool(value) => value.to_string(),
        Literal::Yuv(standard) => standard.to_string(),
        other => format!("{other:?}"),
    }
}
