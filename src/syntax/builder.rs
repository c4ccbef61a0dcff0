//! What the grammar's actions call. Lists that can nest are gathered on stacks, and move into the tree when they end.

use super::chain::PendingOperator;
use super::tree::*;
use crate::arena::{Id, List, Reuse};
use crate::lang::{Name, Type};
use crate::source::Span;

/// The height of a stack at the start of a list.
pub type Mark = u32;

pub struct Stack<T>(pub Vec<T>);

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Stack(Vec::new())
    }
}

impl<T> Stack<T> {
    #[inline]
    pub fn mark(&self) -> Mark {
        self.0.len() as Mark
    }

    /// Adds to the list that starts at `start`, or starts one.
    #[inline]
    pub fn push(&mut self, start: Option<Mark>, item: T) -> Mark {
        let start = start.unwrap_or(self.mark());
        self.0.push(item);
        start
    }
}

/// Declares the builder, with a stack for each kind of list and a method of the same name that ends such a list.
macro_rules! builder {
    ($($stack:ident: $item:ty),* $(,)?) => {
        #[derive(Default)]
        pub struct Builder {
            pub tree: Tree,
            /// The token after the last whole declaration at global scope.
            pub parsed_up_to: u32,
            pub operators: Stack<PendingOperator>,
            $(pub $stack: Stack<$item>,)*
        }

        impl Builder {
            /// Forgets the lists that a syntax error left open.
            pub fn abandon_declaration(&mut self) {
                self.operators.0.clear();
                $(self.$stack.0.clear();)*
            }

            $(
                #[inline]
                pub fn $stack(&mut self, start: Option<Mark>) -> List<$item> {
                    start.map_or(List::EMPTY, |start| self.tree.$stack.add_from(&mut self.$stack.0, start as usize))
                }
            )*
        }
    };
}

builder! {
    variables: Variables,
    dimensions: Dimension,
    stmt_lists: Id<Stmt>,
    expr_lists: Id<Expr>,
}

impl Builder {
    pub fn reset(&mut self) {
        self.tree.reset();
        self.parsed_up_to = 0;
        self.abandon_declaration();
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn expr(&mut self, kind: ExprKind, span: Span) -> Id<Expr> {
        self.tree.exprs.add(Expr { kind, span })
    }

    #[inline]
    pub fn stmt(&mut self, kind: StmtKind, span: Span) -> Id<Stmt> {
        self.tree.stmts.add(Stmt { kind, span })
    }

    #[inline]
    pub fn declaration(&mut self, kind: DeclarationKind, span: Span) -> Id<Declaration> {
        self.tree.declarations.add(Declaration { kind, span })
    }

    #[inline]
    pub fn add_global(&mut self, declaration: Id<Declaration>) {
        self.parsed_up_to = self.tree[declaration].span.end;
        self.tree.unit.push(declaration);
    }

    /// Nearly every type is one keyword, whose node is best written in place.
    pub fn plain_type(&mut self, ty: Type, token: u32) -> Id<TypeSpecifier> {
        self.tree.types.add(TypeSpecifier {
            base: BaseType::Builtin(ty),
            dimensions: List::EMPTY,
            span: Span::token(token),
        })
    }

    pub fn type_specifier(&mut self, base: BaseType, dimensions: Option<Mark>, span: Span) -> Id<TypeSpecifier> {
        let dimensions = self.dimensions(dimensions);
        self.tree.types.add(TypeSpecifier { base, dimensions, span })
    }

    #[inline]
    pub fn declarator(
        &mut self,
        name: Identifier,
        dimensions: Option<Mark>,
        initializer: Option<Id<Expr>>,
    ) -> Declarator {
        Declarator { name, dimensions: self.dimensions(dimensions), initializer }
    }

    pub fn function(&mut self, function: Function, span: Span) -> Id<Declaration> {
        self.declaration(DeclarationKind::Function(function), span)
    }

    /// Gives a function's declaration its body.
    pub fn define(&mut self, prototype: Id<Declaration>, body: List<Id<Stmt>>, end: u32) -> Id<Declaration> {
        if let DeclarationKind::Function(function) = &mut self.tree[prototype].kind {
            function.body = Some(body);
        }
        self.extend_to(prototype, end)
    }

    /// Gives a function attributes, before those that it has.
    pub fn with_attributes(&mut self, prototype: Id<Declaration>, before: List<Attribute>) -> Id<Declaration> {
        if let DeclarationKind::Function(function) = self.tree[prototype].kind {
            let all = [&self.tree[before], &self.tree[function.attributes]].concat();
            let attributes = self.tree.attributes.add_list(all);
            self.tree[prototype].kind = DeclarationKind::Function(Function { attributes, ..function });
        }
        prototype
    }

    pub fn extend_to(&mut self, declaration: Id<Declaration>, end: u32) -> Id<Declaration> {
        self.tree[declaration].span.end = end;
        declaration
    }

    #[inline]
    pub fn call(&mut self, callee: Callee, arguments: Option<Mark>, span: Span) -> Id<Expr> {
        let arguments = self.expr_lists(arguments);
        self.expr(ExprKind::Call(callee, arguments), span)
    }

    /// `a[i][j]`, whose brackets were read before it was clear that `a` is no type.
    pub fn indexed_name(&mut self, name: Name, start: u32, brackets: Mark) -> Id<Expr> {
        let mut base = self.expr(ExprKind::Name(name), Span::token(start));
        for Dimension { size, span } in self.dimensions.0.drain(brackets as usize..) {
            base = self.tree.exprs.add(Expr { kind: ExprKind::Index(base, size), span: Span::new(start, span.end) });
        }
        base
    }
}
