//! The typed IR: what the checker builds, the passes rewrite, and reflection, lints and back ends read.
//!
//! It keeps structured statements, expression trees, names and spans. Every node is a small `Copy` value in one of the
//! module's arenas. Scopes are gone: a use points at its declaration, structures belong to the module, and every
//! declaration states its precision.
//!
//! The checker bounds the depth of statements, expressions and types, so later walks may recurse. A module with errors
//! holds error nodes and goes only to tools; passes and back ends see sound ones.
//!
//! Depends on `source`, `lang` and `arena`.

pub mod block_layout;
mod budget;
mod build;
mod copy;
mod declarations;
mod expr;
mod fold;
mod generate;
mod import;
mod rewrite;
mod stage;
mod stmt;
mod types;
mod value;
mod verify;
mod vulkan_types;
mod walk;

pub use crate::lang::Bits;
use crate::source::Span;
#[cfg(feature = "shape")]
pub use copy::CopyCode;
pub use declarations::{
    Capture, Function, FunctionId, Layout, QualifierFlags, Qualifiers, Storage, Usage, Variable, VariableId,
};
pub use expr::{Expr, ExprFlags, ExprId, ExprKind, Swizzle};
pub use import::Import;
pub use stage::{Modes, StageLayout};
use std::ops::Range;
pub use stmt::{Block, Case, FlowHint, Loop, LoopCount, LoopKind, Stmt, StmtId, StmtKind};
#[cfg(feature = "spirv")]
pub use types::Array;
pub use types::{Contents, Field, Length, StructKind, Types};
pub use value::Constants;
pub use vulkan_types::{Cooperative, Reference};
pub use walk::Node;

use crate::arena::{Arena, index_by_id, reusable};
use crate::lang::{
    BuiltinSet, BuiltinVariable, Dialect, Extensions, Feature, Features, Name, Names, Profile, Stage, Type, Version,
};

/// One shader.
#[derive(Default)]
pub struct Module {
    pub stage: Stage,
    pub version: Version,
    pub profile: Profile,
    pub layout: StageLayout,
    pub names: Names,
    pub types: Types,
    pub constants: Constants,
    pub variables: Arena<Variable>,
    pub functions: Arena<Function>,
    pub stmts: Arena<Stmt>,
    pub cases: Arena<Case>,
    pub exprs: budget::Exprs,
    /// The arguments of calls and constructors.
    pub arguments: Arena<ExprId>,
    /// The variables and blocks at global scope, in the order of their declarations. A built-in variable is among them
    /// from its first mention.
    pub globals: Vec<VariableId>,
    /// The functions that the shader can reach, callees before their callers, and `main` last.
    pub call_order: Vec<FunctionId>,
    pub main: Option<FunctionId>,
    pub notes: Notes,
}

reusable!(Module {
    storage: names, types, constants, variables, functions, stmts, cases, exprs, arguments, globals, call_order, notes;
    values: stage, version, profile, layout, main;
});

index_by_id!(Module {
    variables: Variable,
    functions: Function,
    stmts: Stmt,
    cases: Case,
    exprs: Expr,
    arguments: ExprId,
    types.fields: Field,
});

/// What was noticed while the module was built, so that a pass need not search, and can be skipped if it has no work.
/// It covers uncalled functions too.
#[derive(Default)]
pub struct Notes {
    /// Every `Index` whose index has no value.
    pub dynamic_indices: Vec<ExprId>,
    /// Operations that would lose precision if their folded operands were written as literals.
    pub precision_from_constants: Vec<ExprId>,
    /// In order: the expressions of each body that the shader cannot reach, which are most of an engine's shader.
    pub unreached: Vec<Range<usize>>,
    /// The built-in functions of calls that were not folded.
    pub builtins: BuiltinSet,
    pub features: Features,
    /// The uses of the features that leave no trace in the IR, and that a target may refuse.
    pub unportable: Vec<(Feature, Span)>,
    /// By the first token of the loop, and in its order.
    pub loop_counts: Vec<(u32, LoopCount, u32)>,
    /// The extensions that an `#extension` line enabled by name, and what those imply.
    pub enabled_extensions: Extensions,
    /// The extensions without which the shader would not have compiled.
    pub used_extensions: Extensions,
    pub has_discard: bool,
    /// Whether it was checked for SPIR-V for OpenGL.
    pub follows_gl_spirv: bool,
    /// Whether `out gl_PerVertex { … };` is written. Its members are the built-ins that have a span.
    pub redeclares_outputs: bool,
    /// Whether a sampler, or what holds one, is an operand of `,`.
    pub has_opaque_sequence: bool,
}

impl Notes {
    /// Whether the source has `nonuniformEXT`, as a call or as a qualifier.
    pub fn has_non_uniform(&self) -> bool {
        !(self.used_extensions & Feature::NonUniform.gate().extensions).is_empty()
    }
}

reusable!(Notes {
    storage: dynamic_indices, unreached, unportable, loop_counts, precision_from_constants;
    values: builtins, features, enabled_extensions, used_extensions, has_discard, follows_gl_spirv, redeclares_outputs,
        has_opaque_sequence;
});

impl Module {
    /// Whether the source is for OpenGL ES or WebGL.
    #[inline]
    pub fn is_essl(&self) -> bool {
        !cfg!(feature = "desktop-in") || self.version.is_es() && self.profile != Profile::Vulkan
    }

    #[inline]
    pub fn dialect(&self) -> Dialect {
        Dialect::new(self.version, self.profile)
    }

    #[inline]
    pub fn is_for_vulkan(&self) -> bool {
        Feature::Vulkan.is_in(self.dialect())
    }

    #[inline]
    pub fn follows_gl_spirv(&self) -> bool {
        cfg!(feature = "vulkan-in") && self.notes.follows_gl_spirv
    }

    /// Whether the source is written for SPIR-V, with its specialization constants and its numbers.
    #[inline]
    pub fn is_for_spirv(&self) -> bool {
        self.is_for_vulkan() || self.follows_gl_spirv()
    }

    #[inline]
    pub fn name(&self, name: Name) -> &str {
        self.names.get(name)
    }

    /// The built-in variable, if the shader mentions it.
    pub fn builtin_variable(&self, builtin: BuiltinVariable) -> Option<VariableId> {
        self.globals.iter().copied().find(|&id| self[id].builtin == Some(builtin))
    }

    /// Whether it is a built-in variable, or an instance of `gl_PerVertex`.
    #[cfg(feature = "shape")]
    pub fn is_builtin(&self, id: VariableId) -> bool {
        let members = &self[self.types.fields_of(self.types.innermost(self[id].ty))];
        self[id].builtin.is_some() || members.first().is_some_and(|member| member.builtin.is_some())
    }

    /// Whether an input or output of a tessellation stage belongs to the patch, and not to each of its vertices.
    pub fn is_per_patch(&self, id: VariableId) -> bool {
        let members = &self[self.types.fields_of(self.types.innermost(self[id].ty))];
        self[id].qualifiers.is_patch() || members.iter().any(|member| member.qualifiers.is_patch())
    }

    /// The type of one vertex of a per-vertex input or output, and of any other variable its own.
    pub fn type_per_vertex(&self, id: VariableId) -> Type {
        let Variable { ty, qualifiers, .. } = self[id];
        self.types.as_array(ty).filter(|_| qualifiers.is_per_vertex(self.stage)).map_or(ty, |array| array.element)
    }

    /// The members of an `in` or `out` block whose first location is `start`. One without a location of its own follows
    /// the member before it.
    pub fn member_locations(&self, block: Type, start: Option<u32>) -> impl Iterator<Item = (&Field, Option<u32>)> {
        self[self.types.fields_of(block)].iter().scan(start, |next, member| {
            let location = member.qualifiers.layout.location.or(*next);
            *next = location.map(|first| first.saturating_add(self.types.locations(member.ty)));
            Some((member, location))
        })
    }

    /// The variable at the root of a chain of indices, fields and swizzles.
    pub fn root_variable(&self, mut expr: ExprId) -> Option<VariableId> {
        loop {
            match self[expr].kind {
                ExprKind::Variable(variable) => return Some(variable),
                kind => expr = kind.base()?,
            }
        }
    }

    /// Whether something in the expression is `nonuniformEXT`.
    #[inline]
    pub fn is_non_uniform(&self, expr: ExprId) -> bool {
        let is_marked = |id: ExprId| match self[id].kind {
            ExprKind::Variable(it) if self[it].qualifiers.flags.contains(QualifierFlags::NON_UNIFORM) => true,
            _ => self[id].flags.contains(ExprFlags::NON_UNIFORM),
        };
        self.notes.has_non_uniform() && self.find_expr(Node::Expr(expr), is_marked).is_some()
    }

    /// The field that `base.index` selects.
    pub fn field_of(&self, base: ExprId, index: u32) -> crate::arena::Id<Field> {
        self.types.fields_of(self[base].ty).id(index as usize)
    }
}
