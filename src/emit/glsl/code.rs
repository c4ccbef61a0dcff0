//! What GLSL makes of each kind of statement and expression.

use super::{Glsl, Writer};
use crate::arena::List;
use crate::emit::text::{ANYTHING, ASSIGNMENT, POSTFIX};
use crate::ir::{Contents, Expr, ExprId, ExprKind, StmtKind, Storage, VariableId};
use crate::lang::{BinaryOp, Builtin, Type};

impl Writer<'_, Glsl<'_>> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn stmt(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Declare(variable) => self.variable(variable, &self.module[variable].qualifiers),
            StmtKind::Expr(expr) => self.expr(expr, ANYTHING),
            StmtKind::Block(block) | StmtKind::Sequence(block) => return self.braces(block),
            StmtKind::If { condition, accept, reject, .. } => return self.branch(condition, accept, reject),
            StmtKind::Loop(ref repeat) => return self.repeat(repeat),
            StmtKind::Switch { selector, cases, .. } => return self.switch(selector, cases),
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => self.jump(kind),
            StmtKind::TerminateInvocation if self.can_terminate() => self.text.push("terminateInvocation"),
            StmtKind::Demote => self.text.push("demote"),
            StmtKind::Discard | StmtKind::TerminateInvocation => self.text.push("discard"),
        }
        self.text.push(";");
    }

    /// Whether the text is in the source's language, and so has asked for `EXT_terminate_invocation`.
    fn can_terminate(&self) -> bool {
        if self.module.is_essl() { self.language.edition.is_es() } else { self.language.is_for_vulkan() }
    }

    /// It only chooses, and so needs no frame of its own.
    #[inline(never)]
    pub(super) fn compound(&mut self, expr: &Expr, floor: u8) {
        if let Some(value) = expr.value.filter(|_| expr.ty.is_numeric() || matches!(expr.kind, ExprKind::Literal)) {
            return self.literal(expr.ty, value, floor);
        }
        match expr.kind {
            // Only ESSL 1.00 counts a sequence as constant.
            ExprKind::Binary { op: BinaryOp::Comma, right, .. } if expr.value.is_some() => self.expr(right, floor),
            ExprKind::Binary { op, left, right } => self.binary(op, left, right, floor),
            ExprKind::Assign { op, target, value } => self.assignment(op, target, value, floor),
            ExprKind::Select { condition, accept, reject } => self.conditional(condition, accept, reject, floor),
            ExprKind::Unary { op, operand } => self.unary(op, operand, floor),
            ExprKind::Index { base, index } if self.language.is_for_vulkan() => self.index_for_vulkan(base, index),
            ExprKind::Index { base, index } => self.index(base, index),
            ExprKind::Field { base, index } => self.selection(base, index),
            ExprKind::Swizzle { base, ref swizzle } => self.swizzle(base, swizzle),
            ExprKind::Referent(reference) => self.expr(reference, floor),
            ExprKind::Length(base) => self.length(base),
            ExprKind::Construct(arguments) => self.constructor(expr.ty, arguments),
            ExprKind::Call { function, arguments } => self.call(function, arguments),
            ExprKind::Builtin { overload, arguments } => self.builtin(overload.get().builtin, arguments),
            ExprKind::Variable(_) | ExprKind::Literal | ExprKind::Error => unreachable!("it has no operands"),
        }
    }

    /// `nonuniformEXT` counts only where a descriptor is chosen, and is never wrong there.
    #[cold]
    fn index_for_vulkan(&mut self, base: ExprId, index: ExprId) {
        let module = self.module;
        let is_bound = |root: VariableId| matches!(module[root].storage(), Storage::Uniform | Storage::Buffer);
        let is_descriptor = module.types.contents(module[base].ty).intersects(Contents::OPAQUE | Contents::BLOCK)
            && module.root_variable(base).is_some_and(is_bound);
        if !is_descriptor || module[index].value.is_some() || !module.notes.has_non_uniform() {
            return self.index(base, index);
        }
        self.expr(base, POSTFIX);
        self.text.push("[nonuniformEXT(");
        self.expr(index, ASSIGNMENT);
        self.text.push(")]");
    }

    #[cold]
    fn length(&mut self, base: ExprId) {
        self.expr(base, POSTFIX);
        self.text.push(".length()");
    }

    #[inline(never)]
    fn constructor(&mut self, ty: Type, arguments: List<ExprId>) {
        self.type_name(ty);
        self.dimensions(ty);
        self.arguments(arguments);
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, arguments: List<ExprId>) {
        // For a source in desktop GLSL, the passes have chosen among the synonyms.
        let name = if self.module.is_essl() { self.language.edition.function_name(builtin) } else { builtin.name() };
        self.text.push(name.fixed_spelling());
        self.arguments(arguments);
        if self.language.edition.widens_result(builtin) {
            self.text.push(".x");
        }
    }
}
