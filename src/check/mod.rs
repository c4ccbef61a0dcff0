//! The validator: a syntax tree in; a typed module and diagnostics out, in one walk.
//!
//! It always gives a module. What is wrong gets the error type, which matches everything, so that one mistake gives
//! one message and the walk goes on to find the next.
//!
//! Depends on `syntax` and `preprocess` for their output, and on `ir`, `diagnostic`, `config`, `source` and `lang`.

mod builtins;
mod declare;
mod expr;
mod gating;
mod names;
mod precision;
mod record;
mod scope;
mod stmt;
mod units;
mod whole;

#[cfg(feature = "tools")]
pub use precision::predeclared_precisions;
pub use record::Record;
pub use units::Unit;

use crate::arena::{Id, Reuse};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics, Place, Report};
use crate::ir::{self, ExprId, FunctionId, Module};
use crate::lang::{Dialect, Feature, Name, Profile, Resource, Stage, StructId, Type};
use crate::preprocess::Directives;
use crate::source::{Source, Span};
use crate::syntax::tree::{self, Tree};
use hashbrown::{HashMap, HashSet};

/// What the earlier stages made of a shader.
#[derive(Clone, Copy)]
pub struct Parsed<'a> {
    pub source: &'a Source,
    pub directives: &'a Directives,
    pub tree: &'a Tree,
    pub unit: Unit,
}

/// The checker's working storage, which a handle keeps between compiles.
#[derive(Default)]
pub struct Buffers {
    pub record: Record,
    scopes: scope::Scopes,
    precisions: precision::Defaults,
    overloads: declare::Overloads,
    builtins: builtins::Mentions,
    /// One more than the highest constant index so far, for the arrays whose size or cost follows from it.
    indexed_lengths: HashMap<whole::Sizable, u32>,
    calls: whole::CallGraph,
    /// The position of each field in its structure.
    field_positions: HashMap<(StructId, Name), u32>,
    /// Names whose declarations were wrong or missing, and that have been reported.
    excused: HashSet<Name>,
    /// The enclosing loops and switches, innermost last.
    enclosing: Vec<stmt::Enclosing>,
    /// Loops that nothing but their condition can end.
    closed_loops: Vec<(Span, Option<ExprId>)>,
    // Stacks on which lists are gathered.
    stmts: Vec<ir::Stmt>,
    cases: Vec<ir::Case>,
    arguments: Vec<ExprId>,
    parameters: Vec<ir::Variable>,
    fields: Vec<ir::Field>,
    operators: Vec<Id<tree::Expr>>,
    /// Only between the units of one shader.
    earlier: Option<Box<units::Earlier>>,
}

crate::arena::reusable!(Buffers {
    storage: scopes, precisions, overloads, builtins, indexed_lengths, calls, field_positions, excused, enclosing, closed_loops, stmts,
        cases, arguments, parameters, fields, operators, record;
    values: earlier;
});

/// `module` is empty but for the names that the preprocessor gave it. `for_link` gets the errors that desktop GLSL leaves
/// to the link.
pub fn check(
    parsed: Parsed,
    config: &Config,
    buffers: &mut Buffers,
    module: &mut Module,
    diagnostics: &mut Diagnostics,
    for_link: &mut Diagnostics,
) {
    let Parsed { source, directives, tree, unit } = parsed;
    let (stage, dialect) = (source.map.stage, directives.dialect());
    if unit.is_first {
        (module.stage, module.version, module.profile) = (stage, directives.version, directives.profile);
        module.constants.budget = config.limits.constant_scalars;
        buffers.reset();
    } else {
        module.version =
            if directives.version.is_at_least(module.version) { directives.version } else { module.version };
        module.profile = if directives.profile == Profile::Core { module.profile } else { directives.profile };
        buffers.scopes.reset();
    }
    module.layout.invariant_all |= directives.invariant_all;
    module.notes.enabled_extensions |= directives.named_extensions;
    module.exprs.reserve(tree.exprs.all().len());
    module.stmts.reserve(tree.stmts.all().len());
    module.variables.reserve(tree.declarators.all().len() + tree.parameters.all().len());
    buffers.scopes.prepare(&module.names);
    let interface = buffers.earlier.as_mut().map(|earlier| std::mem::take(&mut earlier.interface));
    module.notes.follows_gl_spirv = config.follows_gl_spirv();
    let mut checker = Checker {
        source,
        directives,
        tree,
        config,
        stage,
        dialect,
        is_webgl: config.spec.is_webgl(),
        is_for_spirv: Feature::Vulkan.is_in(dialect) || config.follows_gl_spirv(),
        may_have_reserved_part: module.names.may_have_reserved_part(),
        buffers,
        module,
        diagnostics,
        for_link,
        function: None,
        nesting: Nesting::default(),
        deepest_tree: deepest_tree(config),
        interface: interface.unwrap_or_default(),
        has_unreadable: false,
        has_broken_text: tree.is_cut_short,
        has_given_up: false,
    };
    checker.run(unit);
}

fn deepest_tree(config: &Config) -> u32 {
    let complexity = config.resources.count(Resource::MaxExpressionComplexity);
    config.limits.syntax_depth.min(if config.options.limit_expression_complexity { complexity } else { u32::MAX })
}

struct Checker<'a> {
    source: &'a Source,
    directives: &'a Directives,
    tree: &'a Tree,
    config: &'a Config,
    stage: Stage,
    dialect: Dialect,
    is_webgl: bool,
    is_for_spirv: bool,
    may_have_reserved_part: bool,
    buffers: &'a mut Buffers,
    module: &'a mut Module,
    diagnostics: &'a mut Diagnostics,
    for_link: &'a mut Diagnostics,
    function: Option<CurrentFunction>,
    nesting: Nesting,
    /// The most levels of statements and unfolded expressions.
    deepest_tree: u32,
    interface: declare::Interface,
    /// Whether any variable cannot be read, so that each read must be looked at.
    has_unreadable: bool,
    /// Whether the parser left text out, so that what seems to be missing may not be.
    has_broken_text: bool,
    /// Whether a limit was passed, after which nothing more is reported.
    has_given_up: bool,
}

/// The function whose body is being checked.
#[derive(Clone, Copy)]
struct CurrentFunction {
    id: FunctionId,
    first_return: Option<Span>,
}

#[derive(Default)]
struct Nesting {
    /// The checker's own recursion.
    calls: u32,
    /// Levels of the tree above the present statement, as browsers count them.
    tree: u32,
    /// Enclosing branches and loops.
    control: u32,
}

impl Checker<'_> {
    fn run(&mut self, unit: Unit) {
        self.predeclare_precisions();
        if unit.is_first {
            self.check_stage_exists();
        }
        for &declaration in self.tree.declarations() {
            if self.should_stop() {
                return;
            }
            self.declaration(declaration);
        }
        if Feature::SeveralUnits.is_built() && !(unit.is_first && unit.is_last) {
            self.end_unit(unit);
        }
        if unit.is_last && !self.should_stop() {
            self.check_whole_shader();
        }
    }

    #[inline]
    fn should_stop(&self) -> bool {
        self.has_given_up || self.diagnostics.is_full()
    }

    /// Runs `check` one level further down, unless that is too deep for the stack.
    #[inline(always)]
    fn nested<T>(&mut self, levels: u32, span: Span, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.nesting.calls + levels > self.config.limits.syntax_depth {
            self.report_too_deep(span);
            return None;
        }
        self.nesting.calls += levels;
        let result = check(self);
        self.nesting.calls -= levels;
        Some(result)
    }

    #[cold]
    fn report_too_deep(&mut self, span: Span) {
        let limit = self.config.limits.syntax_depth;
        self.give_up(span.first_token(), format!("this is nested more than {limit} deep (limit `syntax_depth`)"));
    }

    #[cold]
    fn give_up(&mut self, span: Span, message: String) {
        self.report(Code::LimitExceeded, span, message);
        self.has_given_up = true;
    }

    #[cold]
    #[inline(never)]
    fn report(&mut self, code: Code, place: impl Into<Place>, message: impl Into<String>) -> Report<'_> {
        if self.has_given_up {
            return Report::dropped(self.source);
        }
        self.diagnostics.report(self.source, code, place, message)
    }

    /// For what is an error of the compile in GLSL ES, and only of the link in desktop GLSL.
    #[cold]
    #[inline(never)]
    fn report_for_link(&mut self, code: Code, place: impl Into<Place>, message: impl Into<String>) -> Report<'_> {
        if Feature::SeveralUnits.is_in(self.dialect) {
            self.for_link.report(self.source, code, place, message)
        } else {
            self.report(code, place, message)
        }
    }

    /// Reports, and gives an expression of the error type.
    #[cold]
    #[inline(never)]
    fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> ExprId {
        self.report(code, span, message);
        self.module.error(span)
    }

    /// Reports if `needed` is more than the context has of `resource`, and tells whether it fits.
    #[inline]
    fn check_resource(&mut self, span: Span, needed: u64, resource: Resource, what: &str) -> bool {
        let fits = needed <= self.config.resources.count(resource).into();
        if !fits {
            self.report_resource(span, needed, resource, what);
        }
        fits
    }

    #[cold]
    fn report_resource(&mut self, span: Span, needed: u64, resource: Resource, what: &str) {
        let available = self.config.resources.count(resource);
        self.report(Code::ResourceExceeded, span, format!("{what} {needed}, but `{resource}` is {available}"));
    }

    #[inline(always)]
    fn is_es(&self) -> bool {
        self.dialect.is_es()
    }

    /// Whether the shader is for OpenGL ES or WebGL.
    #[inline(always)]
    fn is_essl(&self) -> bool {
        self.module.is_essl()
    }

    fn name(&self, name: Name) -> &str {
        self.module.name(name)
    }

    /// The text of the first token.
    fn spelling(&self, span: Span) -> &str {
        self.source.spelling(self.source.token(span.start))
    }

    #[cold]
    #[inline(never)]
    fn describe(&self, ty: Type) -> String {
        format!("`{}`", self.module.types.describe(ty, &self.module.names))
    }

    fn type_of(&self, expr: ExprId) -> Type {
        self.module[expr].ty
    }

    fn span_of(&self, expr: ExprId) -> Span {
        self.module[expr].span
    }
}
