//! Built-in outputs whose size, or existence, follows from what the shader did with them.

use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{ExprKind, Usage};
use crate::lang::{BuiltinVariable, Resource, Stage};

impl Checker<'_> {
    pub(super) fn settle_array_sizes(&mut self) {
        let (mut total, mut place) = (0, None);
        for builtin in [BuiltinVariable::ClipDistance, BuiltinVariable::CullDistance] {
            let mention = *self.mention(builtin);
            let Some(id) = mention.variable else { continue };
            self.size_implicit_array(id, mention.indexed_length.max(1));
            total += u64::from(self.module.types.element_count(self.module[id].ty));
            place = mention.first_use.or(Some(self.module[id].span));
        }
        if let Some(span) = place {
            let what = "the number of clip and cull distances is";
            self.check_resource(span, total, Resource::MaxCombinedClipAndCullDistances, what);
        }
        if place.is_some() || matches!(self.stage, Stage::TessControl | Stage::Geometry) {
            self.retype_early_uses();
        }
    }

    /// Uses of an array from before its size was known get its final type.
    fn retype_early_uses(&mut self) {
        for id in self.module.exprs.ids() {
            let ExprKind::Index { base, index } = self.module[id].kind else { continue };
            let ExprKind::Variable(variable) = self.module[base].kind else { continue };
            let ty = self.module[variable].ty;
            if std::mem::replace(&mut self.module[base].ty, ty) == ty {
                continue;
            }
            let count = self.module.types.as_array(ty).and_then(|array| array.length.fixed()).unwrap_or(u32::MAX);
            if let Some(position) = self.module.integer_value(index).filter(|&position| position >= count.into()) {
                let message = format!("the index {position} is out of range for length {count}");
                self.report(Code::IndexOutOfRange, self.span_of(index), message);
            }
        }
    }

    /// A vertex shader that redeclares one of its built-in outputs has only those that it redeclares.
    pub(super) fn check_separable_outputs(&mut self) {
        let pair = [BuiltinVariable::Position, BuiltinVariable::PointSize];
        let is_redeclared = pair
            .map(|it| self.mention(it).variable.is_some_and(|id| self.module[id].usage.contains(Usage::REDECLARED)));
        if is_redeclared[0] != is_redeclared[1] {
            let other = pair[usize::from(is_redeclared[0])];
            if let Some(span) = self.first_use(other) {
                let message =
                    format!("`{}` must be redeclared too, since the other built-in output is", other.spelling());
                self.report(Code::InvalidRedeclaration, span, message);
            }
        }
    }
}
