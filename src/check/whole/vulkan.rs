//! The rules of Vulkan GLSL that can be judged only once the whole shader has been read.

use crate::check::Checker;
use crate::config::VulkanVersion;
use crate::diagnostic::{Code, Place};
use crate::ir::{Modes, StmtKind, Storage, Variable};
use crate::lang::{BuiltinVariable, Feature, Memory, Primitive, Type};
use crate::source::Span;
use hashbrown::HashSet;

/// Picks some of a shader's globals.
type Kind = fn(&Variable) -> bool;

/// What a shader has at most one of.
const SINGLES: [(Kind, &str); 6] = [
    (|it| it.qualifiers.layout.push_constant, "block of push constants"),
    (|it| it.qualifiers.layout.shader_record, "shader record"),
    (|it| it.storage() == Storage::IncomingRayPayload, "`rayPayloadInEXT`"),
    (|it| it.storage() == Storage::IncomingCallableData, "`callableDataInEXT`"),
    (|it| it.storage() == Storage::HitAttribute, "`hitAttributeEXT`"),
    (|it| it.storage() == Storage::TaskPayload, "`taskPayloadSharedEXT`"),
];

impl Checker<'_> {
    pub(super) fn check_whole_for_vulkan(&mut self) {
        if self.stage.has_work_groups() {
            self.settle_local_size();
            self.check_derivative_groups();
        }
        if self.has_used(Feature::MeshStage) || self.has_used(Feature::RayStage) {
            self.require_vulkan_version(
                VulkanVersion::V1_2,
                Span::token(0),
                &format!("a {} shader", self.stage.description()),
            );
        }
        let mut untaken = std::mem::take(&mut self.interface.vulkan.untaken);
        if !untaken.is_empty() {
            let statements = self.module.stmts.all().iter();
            let lone: HashSet<_> = statements
                .filter_map(|stmt| if let StmtKind::Expr(expr) = stmt.kind { Some(expr) } else { None })
                .collect();
            untaken.retain(|expr| !lone.contains(expr));
        }
        for untaken in untaken {
            let message = match self.type_of(untaken) {
                Type::STRING => "a string can only be the format of `debugPrintfEXT`",
                _ => "a handle can be made only as the argument of a built-in function",
            };
            // A call that was refused for another reason has not taken it either.
            if !self.diagnostics.has_errors() {
                self.report(Code::InvalidConstructor, self.span_of(untaken), message);
            }
        }
        if self.module.layout.post_depth_coverage && !self.module.layout.early_fragment_tests {
            self.report(Code::MissingLayout, Place::Nowhere, "`post_depth_coverage` needs `early_fragment_tests` too");
        }
        self.check_mesh_indices();
        self.check_narrow_uses();
        self.check_singles();
        self.note_memory_model();
    }

    fn check_mesh_indices(&mut self) {
        let indices = [
            (BuiltinVariable::PrimitivePointIndicesEXT, Primitive::Points),
            (BuiltinVariable::PrimitiveLineIndicesEXT, Primitive::Lines),
            (BuiltinVariable::PrimitiveTriangleIndicesEXT, Primitive::Triangles),
        ];
        for (builtin, primitive) in indices {
            if let Some(span) = self.first_use(builtin)
                && self.module.layout.output_primitive != Some(primitive)
            {
                self.report(
                    Code::ConflictingLayout,
                    span,
                    format!("this is only for a mesh shader that gives `{primitive}`"),
                );
            }
        }
    }

    fn check_singles(&mut self) {
        for (is_of_kind, what) in SINGLES {
            let spans: Vec<Span> = self.globals().filter(|it| is_of_kind(it)).map(|it| it.span).take(2).collect();
            if let [first, second] = spans[..] {
                self.report(Code::InvalidBlock, second, format!("a shader has only one {what}"))
                    .label(first, "the first is here");
            }
        }
        let shared = |is_block| {
            self.globals()
                .find(|it| it.storage() == Storage::Shared && self.module.types.is_block(it.ty) == is_block)
                .map(|it| it.span)
        };
        if let (Some(block), Some(variable)) = (shared(true), shared(false)) {
            self.report(
                Code::InvalidBlock,
                variable,
                "beside a `shared` block, all `shared` variables must be in blocks",
            )
            .label(block, "the block");
        }
    }

    fn check_derivative_groups(&mut self) {
        let layout = self.module.layout;
        let [x, y, z] = layout.local_size.unwrap_or([1; 3]).map(u64::from);
        let is_known = layout.local_size_ids == [None; 3];
        let has_extension = self.has(Feature::DerivativeGroup, self.end_of_shader());
        let problem = match layout.modes & (Modes::DERIVATIVE_QUADS | Modes::DERIVATIVE_LINEAR) {
            Modes::DERIVATIVE_QUADS if is_known && (x % 2, y % 2) != (0, 0) => {
                "with `derivative_group_quadsKHR`, `local_size_x` and `local_size_y` must be even"
            }
            Modes::DERIVATIVE_LINEAR if is_known && x.wrapping_mul(y).wrapping_mul(z) % 4 != 0 => {
                "with `derivative_group_linearKHR`, the size of a work group must be a multiple of 4"
            }
            modes if modes.is_empty() && has_extension => {
                "`GL_KHR_compute_shader_derivatives` needs `derivative_group_quadsKHR` or `derivative_group_linearKHR`"
            }
            _ => return,
        };
        self.report(Code::InvalidLayout, Place::Nowhere, problem);
    }

    /// The older memory model has only `coherent`.
    fn note_memory_model(&mut self) {
        let scoped = (Memory::ANY_COHERENT - Memory::COHERENT) | Memory::NON_PRIVATE;
        let variables = self.module.variables.all().iter().map(|variable| variable.qualifiers.memory);
        let members = self.module.types.fields.all().iter().map(|member| member.qualifiers.memory);
        if self.directives.uses_memory_model || variables.chain(members).any(|memory| memory.intersects(scoped)) {
            self.module.layout.modes |= Modes::MEMORY_MODEL;
        }
    }
}
