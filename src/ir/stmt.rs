//! Statements.

use super::{ExprId, VariableId};
use crate::arena::{Id, List};
use crate::source::Span;

pub type StmtId = Id<Stmt>;

/// Statements in a scope of their own, whether or not the source had braces around them.
pub type Block = List<Stmt>;

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

const _: () = assert!(size_of::<Stmt>() <= 40);

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// Starts a local variable, and runs its initializer.
    Declare(VariableId),
    Expr(ExprId),
    Block(Block),
    /// Statements with no scope of their own. A pass puts one where it turns a statement into several, or none.
    Sequence(List<Stmt>),
    If {
        condition: ExprId,
        accept: Block,
        reject: Block,
        #[cfg_attr(not(feature = "spirv"), expect(dead_code, reason = "only SPIR-V has hints"))]
        hint: Option<FlowHint>,
    },
    Loop(Loop),
    /// All the cases share one scope, and each falls through into the next.
    Switch {
        selector: ExprId,
        cases: List<Case>,
        #[cfg_attr(not(feature = "spirv"), expect(dead_code, reason = "only SPIR-V has hints"))]
        hint: Option<FlowHint>,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
    TerminateInvocation,
    /// The invocation goes on as a helper.
    Demote,
}

/// A variable that the source declares in a condition is declared in `init`, and assigned in `condition`.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub kind: LoopKind,
    /// Declarations or one expression, in a scope around the loop.
    pub init: List<Stmt>,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Block,
    #[cfg_attr(not(feature = "spirv"), expect(dead_code, reason = "only SPIR-V has hints"))]
    pub hint: Option<FlowHint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    For,
    While,
    DoWhile,
}

/// One label, and the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// `None` for `default`. Otherwise it has a value.
    pub label: Option<ExprId>,
    pub body: List<Stmt>,
    pub span: Span,
}

/// What a control-flow attribute asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowHint {
    /// `unroll` or `flatten`
    Straighten,
    /// `dont_unroll` or `dont_flatten`
    Keep,
}

/// What an attribute says of the iterations of a loop, in the order of SPIR-V's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopCount {
    MinIterations,
    MaxIterations,
    IterationMultiple,
    PeelCount,
    PartialCount,
}

impl Stmt {
    /// A statement that no one wrote.
    pub fn generated(kind: StmtKind) -> Stmt {
        Stmt { kind, span: Span::NONE }
    }
}
