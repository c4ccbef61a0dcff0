//! Operators, shared by the AST and the IR.

use super::words;

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `+x`
    Plus,
    /// `-x`
    Negate,
    /// `!x`
    Not,
    /// `~x`
    BitNot,
    /// `++x`
    PreIncrement,
    /// `--x`
    PreDecrement,
    /// `x++`
    PostIncrement,
    /// `x--`
    PostDecrement,
}

impl UnaryOp {
    /// How it is written.
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::BitNot => "~",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        }
    }

    /// Whether it stands after its operand.
    pub fn is_postfix(self) -> bool {
        matches!(self, UnaryOp::PostIncrement | UnaryOp::PostDecrement)
    }

    /// Whether it changes its operand.
    pub fn writes(self) -> bool {
        !matches!(self, UnaryOp::Plus | UnaryOp::Negate | UnaryOp::Not | UnaryOp::BitNot)
    }
}

words! {
    /// An operator between two operands, assignment aside.
    pub enum BinaryOp {
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        Add = "+",
        Subtract = "-",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        Less = "<",
        Greater = ">",
        LessEqual = "<=",
        GreaterEqual = ">=",
        Equal = "==",
        NotEqual = "!=",
        BitAnd = "&",
        BitXor = "^",
        BitOr = "|",
        And = "&&",
        Xor = "^^",
        Or = "||",
        Comma = ",",
    }
}

impl BinaryOp {
    /// The precedence of `=`, `+=` and the like. `?:` lies between it and `||`.
    pub(crate) const ASSIGNMENT_PRECEDENCE: u8 = 1;

    /// A higher number binds more tightly. All these operators group from the left.
    pub fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Multiply | Divide | Remainder => 13,
            Add | Subtract => 12,
            ShiftLeft | ShiftRight => 11,
            Less | Greater | LessEqual | GreaterEqual => 10,
            Equal | NotEqual => 9,
            BitAnd => 8,
            BitXor => 7,
            BitOr => 6,
            And => 5,
            Xor => 4,
            Or => 3,
            Comma => 0,
        }
    }

    /// Whether it is one of `<`, `>`, `<=`, `>=`, `==` and `!=`.
    pub fn is_comparison(self) -> bool {
        (BinaryOp::Less..=BinaryOp::NotEqual).contains(&self)
    }
}
