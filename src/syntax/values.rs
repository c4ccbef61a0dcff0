//! The values that the grammar's actions take from tokens.

use super::chain::Operator;
use super::tree::{Literal, StmtKind};
use crate::lang::{BinaryOp, Keyword, Meaning, QualifierWord, Scalar, SizedNumber, SyntaxWord, Type, UnaryOp};
use crate::source::{Source, Token, TokenKind};

/// Each of these is for the tokens of one terminal.
impl Token {
    #[inline]
    pub(super) fn literal(self, source: &Source) -> Literal {
        match self.kind {
            TokenKind::Float => Literal::Float(f32::from_bits(self.value)),
            TokenKind::Int => Literal::Int(self.value as i32),
            TokenKind::Uint => Literal::Uint(self.value),
            TokenKind::Quoted => Literal::String,
            TokenKind::SizedNumber if Scalar::HAS_OTHER_WIDTHS => {
                Literal::Sized(SizedNumber::parse(source.spelling(self)).0)
            }
            _ => match self.meaning() {
                Meaning::Yuv(standard) => Literal::Yuv(standard),
                meaning => Literal::Bool(meaning == Meaning::Bool(true)),
            },
        }
    }

    #[inline]
    pub(super) fn ty(self) -> Type {
        let Meaning::Type(ty) = self.meaning() else { unreachable!("no type") };
        ty
    }

    #[inline]
    pub(super) fn qualifier(self) -> QualifierWord {
        let Meaning::Qualifier(word) = self.meaning() else { unreachable!("no qualifier") };
        word
    }

    pub(super) fn jump(self) -> StmtKind {
        match self.meaning() {
            Meaning::Syntax(SyntaxWord::Break) => StmtKind::Break,
            Meaning::Syntax(SyntaxWord::Continue) => StmtKind::Continue,
            Meaning::Syntax(SyntaxWord::Discard) => StmtKind::Discard,
            Meaning::Syntax(SyntaxWord::Demote) => StmtKind::Demote,
            Meaning::Syntax(SyntaxWord::IgnoreIntersection) => StmtKind::IgnoreIntersection,
            Meaning::Syntax(SyntaxWord::TerminateRay) => StmtKind::TerminateRay,
            _ => StmtKind::TerminateInvocation,
        }
    }

    #[inline]
    pub(super) fn operator(self) -> Operator {
        self.kind.binary_op().map_or_else(|| Operator::Assign(Some(self.assigning_op())), Operator::Binary)
    }

    fn assigning_op(self) -> BinaryOp {
        match self.kind {
            TokenKind::PlusAssign => BinaryOp::Add,
            TokenKind::MinusAssign => BinaryOp::Subtract,
            TokenKind::StarAssign => BinaryOp::Multiply,
            TokenKind::SlashAssign => BinaryOp::Divide,
            TokenKind::PercentAssign => BinaryOp::Remainder,
            TokenKind::ShiftLeftAssign => BinaryOp::ShiftLeft,
            TokenKind::ShiftRightAssign => BinaryOp::ShiftRight,
            TokenKind::AmpersandAssign => BinaryOp::BitAnd,
            TokenKind::CaretAssign => BinaryOp::BitXor,
            _ => BinaryOp::BitOr,
        }
    }

    #[inline]
    pub(super) fn prefix_op(self) -> UnaryOp {
        match self.kind {
            TokenKind::Plus => UnaryOp::Plus,
            TokenKind::Minus => UnaryOp::Negate,
            TokenKind::Bang => UnaryOp::Not,
            TokenKind::Tilde => UnaryOp::BitNot,
            TokenKind::Increment => UnaryOp::PreIncrement,
            _ => UnaryOp::PreDecrement,
        }
    }

    #[inline]
    pub(super) fn postfix_op(self) -> UnaryOp {
        if self.kind == TokenKind::Increment { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement }
    }

    #[inline]
    fn meaning(self) -> Meaning {
        Keyword::named(self.name()).map_or(Meaning::None, |keyword| keyword.meaning)
    }
}
