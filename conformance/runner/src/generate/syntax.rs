//! The text of expressions, with only the parentheses that the grammar needs.

use std::fmt::Display;

/// From the loosest to the tightest. Unary operators come next, and postfix ones last.
const PRECEDENCE: [&[&str]; 14] = [
    &[","],
    &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="],
    &["?"],
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const ASSIGNMENT: usize = 1;
const CONDITIONAL: usize = 2;
const UNARY: usize = PRECEDENCE.len();
const POSTFIX: usize = UNARY + 1;

#[derive(Clone)]
pub struct Expr {
    pub text: String,
    precedence: usize,
}

impl Expr {
    /// A name or a literal.
    pub fn atom(text: impl Display) -> Expr {
        let text = text.to_string();
        Expr { precedence: if text.starts_with('-') { UNARY } else { POSTFIX }, text }
    }

    pub fn call(callee: impl Display, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        let arguments: Vec<_> = arguments.into_iter().map(Expr::assignable).collect();
        Expr::atom(format!("{callee}({})", arguments.join(", ")))
    }

    pub fn prefix(self, operator: &str) -> Expr {
        Expr { text: format!("{operator}{}", self.at_least(POSTFIX)), precedence: UNARY }
    }

    pub fn postfix(self, suffix: impl Display) -> Expr {
        Expr::atom(format!("{}{suffix}", self.at_least(POSTFIX)))
    }

    pub fn binary(self, operator: &str, right: Expr) -> Expr {
        let precedence = PRECEDENCE.iter().position(|row| row.contains(&operator)).expect("it is a binary operator");
        let right = right.at_least(if precedence == ASSIGNMENT { precedence } else { precedence + 1 });
        let space = if operator == "," { "" } else { " " };
        Expr { text: format!("{}{space}{operator} {right}", self.at_least(precedence)), precedence }
    }

    pub fn select(self, accept: Expr, reject: Expr) -> Expr {
        let text = format!("{} ? {} : {}", self.at_least(CONDITIONAL + 1), accept.text, reject.assignable());
        Expr { text, precedence: CONDITIONAL }
    }

    /// Its text as an argument or an initializer.
    pub fn assignable(self) -> String {
        self.at_least(ASSIGNMENT)
    }

    fn at_least(self, precedence: usize) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text }
    }
}
