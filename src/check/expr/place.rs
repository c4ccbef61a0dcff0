//! What may be read, and what may be written.

use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{Contents, ExprId, ExprKind, QualifierFlags, Storage, Usage, VariableId};
use crate::lang::{BuiltinVariable, Feature, Memory, Stage};

impl Checker<'_> {
    /// `expr`, if its value can be taken.
    #[inline]
    pub(super) fn read(&mut self, expr: ExprId) -> ExprId {
        if self.has_unreadable {
            self.check_readable(expr);
        }
        self.whole(expr)
    }

    /// `expr`, if it can stand for itself, and not only for its parts.
    #[inline]
    pub(super) fn whole(&mut self, expr: ExprId) -> ExprId {
        if self.type_of(expr).is_numeric() { expr } else { self.whole_aggregate(expr) }
    }

    #[inline(never)]
    fn whole_aggregate(&mut self, expr: ExprId) -> ExprId {
        let (contents, span) = (self.module.types.contents(self.type_of(expr)), self.span_of(expr));
        if contents.contains(Contents::BLOCK) {
            self.fail(Code::InvalidOperands, span, "a block is not a value; use one of its members")
        } else if contents.contains(Contents::UNSIZED) {
            self.fail(Code::UnsizedUse, span, "an array without a known size cannot be used as a whole")
        } else {
            expr
        }
    }

    #[cold]
    fn check_readable(&mut self, expr: ExprId) {
        let Some(storage) = self.storage_of(expr) else { return };
        // An image's qualifiers are about its texels, and the handle can always be passed on.
        let is_handle = self.module.types.contents(self.type_of(expr)).contains(Contents::IMAGE);
        if storage == Storage::PixelLocalOut {
            self.report(Code::MemoryAccess, self.span_of(expr), "`__pixel_local_outEXT` storage cannot be read");
        } else if !is_handle && self.memory_of(expr).contains(Memory::WRITE_ONLY) {
            self.report(Code::MemoryAccess, self.span_of(expr), "this is `writeonly`, and cannot be read");
        }
    }

    /// Where a variable or a part of one lies. What a reference points at is in a buffer.
    pub(super) fn storage_of(&self, expr: ExprId) -> Option<Storage> {
        let of_reference = || self.module.root_reference(expr).map(|_| Storage::Buffer);
        self.module.root_variable(expr).map(|id| self.module[id].storage()).or_else(of_reference)
    }

    /// The memory qualifiers of a variable or a part of one.
    pub(super) fn memory_of(&self, expr: ExprId) -> Memory {
        let of_step = |step: ExprId| match self.module[step].kind {
            ExprKind::Variable(id) => self.module[id].qualifiers.memory,
            ExprKind::Field { base, index } => self.module[self.module.field_of(base, index)].qualifiers.memory,
            _ => Memory::empty(),
        };
        std::iter::successors(Some(expr), |&step| self.module[step].kind.base()).map(of_step).collect()
    }

    /// Notes that `target` is written, and tells whether it can be.
    #[inline]
    pub(super) fn write(&mut self, target: ExprId) -> bool {
        let (mut step, mut parent) = (target, None);
        let root = loop {
            match self.module[step].kind {
                ExprKind::Variable(id) => break id,
                ExprKind::Swizzle { swizzle, .. } if swizzle.repeats() => {
                    return self.refuse_write(target, "a swizzle that repeats a component", None);
                }
                ExprKind::Field { base, index } => {
                    let field = self.module.field_of(base, index);
                    self.module[field].usage |= Usage::WRITTEN;
                    (step, parent) = (base, Some(step));
                }
                ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => (step, parent) = (base, Some(step)),
                ExprKind::Referent(_) if self.is_vulkan() => {
                    if self.memory_of(target).contains(Memory::READ_ONLY) {
                        self.report(
                            Code::IgnoredQualifier,
                            self.span_of(target),
                            "this is `readonly`, which glslang does not enforce through a reference",
                        );
                    }
                    return true;
                }
                ExprKind::Error => return false,
                _ if self.module[step].value.is_some() => return self.refuse_write(target, "a constant", None),
                _ => return self.refuse_write(target, "the result of an expression", None),
            }
        };
        let variable = &mut self.module[root];
        variable.usage |= Usage::WRITTEN;
        let what = match variable.storage() {
            _ if variable.ty.is_error() => return false,
            _ if variable.qualifiers.flags.intersects(QualifierFlags::CONST | QualifierFlags::READ_ONLY) => {
                "a constant"
            }
            Storage::Uniform => "a uniform",
            Storage::Input | Storage::PixelLocalIn => "an input",
            Storage::Buffer if Feature::ShaderRecord.is_built() && variable.qualifiers.layout.shader_record => {
                "a shader record"
            }
            Storage::Buffer if self.memory_of(target).contains(Memory::READ_ONLY) => {
                self.report(Code::MemoryAccess, self.span_of(target), "this is `readonly`, and cannot be written");
                return false;
            }
            Storage::HitAttribute if Feature::HitAttribute.is_built() && self.stage != Stage::Intersection => {
                "a hit attribute outside an intersection shader"
            }
            Storage::TaskPayload if Feature::TaskPayload.is_built() && self.stage == Stage::Mesh => {
                "the payload of a task in a mesh shader"
            }
            Storage::Output if self.stage == Stage::TessControl && !self.is_own_vertex(root, parent) => {
                "another invocation's vertex; index it by `gl_InvocationID`"
            }
            Storage::Local if self.is_fixed_loop_index(root) => {
                return self.report_changed_index(root, self.span_of(target));
            }
            _ => return true,
        };
        self.refuse_write(target, what, Some(root))
    }

    /// Whether a control shader's write to `root`, through the index or field `first_step`, stays with its own vertex.
    fn is_own_vertex(&self, root: VariableId, first_step: Option<ExprId>) -> bool {
        if !self.module[root].qualifiers.is_per_vertex(self.stage) {
            return true;
        }
        let Some(ExprKind::Index { index, .. }) = first_step.map(|step| self.module[step].kind) else { return false };
        let ExprKind::Variable(id) = self.module[index].kind else { return false };
        self.module[id].builtin == Some(BuiltinVariable::InvocationID)
    }

    #[cold]
    fn refuse_write(&mut self, target: ExprId, what: &str, root: Option<VariableId>) -> bool {
        let declared = root.map(|id| self.module[id].span).unwrap_or_default();
        self.report(Code::NotAssignable, self.span_of(target), format!("cannot write to {what}"))
            .label(declared, "declared here");
        false
    }
}
