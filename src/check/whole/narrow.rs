//! Numbers of 8 and 16 bits that a shader may store, but not compute with: GL_EXT_shader_16bit_storage.

use crate::check::Checker;
use crate::ir::{Contents, ExprId, ExprKind, Storage};
use crate::lang::{BinaryOp, Builtin, Feature, Type};
use crate::source::Span;

const ARITHMETIC: [(Contents, Feature); 3] =
    [(Contents::FLOAT16, Feature::Float16), (Contents::INT16, Feature::Int16), (Contents::INT8, Feature::Int8)];

impl Checker<'_> {
    pub(super) fn check_narrow_uses(&mut self) {
        let unpacks = [Builtin::Unpack8, Builtin::Unpack16].iter().any(|&it| self.module.notes.builtins.contains(it));
        if !unpacks && !self.has(Feature::NarrowStorage, self.end_of_shader()) {
            return;
        }
        let mut reported = Contents::empty();
        for id in self.module.variables.ids() {
            let variable = self.module[id];
            let is_in_block = self.module.types.is_block(variable.ty);
            if !is_in_block && !matches!(variable.storage(), Storage::Uniform | Storage::Buffer) {
                self.require_arithmetic(variable.ty, variable.span, &mut reported);
            }
        }
        // An operand comes before what takes it.
        let first = self.module.exprs.all().iter().position(|expr| self.module.types.is_narrow(expr.ty));
        for id in self.module.exprs.ids().skip(first.unwrap_or(usize::MAX)) {
            if let Some(operand) = self.computed_narrow(id) {
                self.require_arithmetic(self.type_of(operand), self.span_of(id), &mut reported);
            }
        }
    }

    /// The narrow operand or result of an expression that does more than load, store or convert it.
    fn computed_narrow(&self, id: ExprId) -> Option<ExprId> {
        let is_narrow = |&expr: &ExprId| self.module.types.is_narrow(self.type_of(expr));
        let (kind, ty) = (self.module[id].kind, self.type_of(id));
        let computes = match kind {
            ExprKind::Binary { op, .. } => op != BinaryOp::Comma,
            ExprKind::Unary { .. } | ExprKind::Builtin { .. } | ExprKind::Call { .. } => true,
            ExprKind::Assign { op, .. } => op.is_some() || !ty.is_numeric(),
            ExprKind::Index { base, .. } => self.type_of(base).is_numeric(),
            ExprKind::Swizzle { swizzle, .. } => swizzle.components().len() > 1,
            ExprKind::Construct(arguments) => {
                return Some(id).filter(|id| is_narrow(id) && (!ty.is_numeric() || arguments.len() > 1));
            }
            _ => false,
        };
        if !computes {
            return None;
        }
        // An operator computes with what is converted for it, but a function of the shader does not.
        let as_written = |operand: ExprId| match self.module[operand].kind {
            ExprKind::Construct(parts)
                if !matches!(kind, ExprKind::Call { .. })
                    && self.span_of(self.module[parts][0]) == self.span_of(operand) =>
            {
                self.module[parts][0]
            }
            _ => operand,
        };
        self.module.operands(kind).map(as_written).find(is_narrow).or(Some(id).filter(is_narrow))
    }

    /// One `#extension` mends all uses of a width, so each is reported once.
    fn require_arithmetic(&mut self, ty: Type, span: Span, reported: &mut Contents) {
        for (width, feature) in ARITHMETIC {
            if (self.module.types.contents(ty) - *reported).contains(width)
                && !span.is_empty()
                && !self.require(feature, span)
            {
                *reported |= width;
            }
        }
    }
}
