//! What a rule looks at: one valid shader, its analysis, and the rest of its program.

use super::allow::Allowances;
use super::analysis::{Analysis, Components, Site, Unused, Values, reduced, tests_for_highp};
use super::settings::Settings;
use crate::config::Config;
use crate::ir::{ExprId, ExprKind, FunctionId, Module, Usage, VariableId};
use crate::lang::{BinaryOp, Builtin, Precision, Resource, Stage};
use crate::link::Program;
use crate::shader::Shader;
use crate::source::{Source, Span};
use std::cell::OnceCell;

#[derive(Clone, Copy)]
pub struct Analyzed<'a> {
    pub shader: &'a Shader,
    pub analysis: &'a Analysis,
}

pub struct Subject<'a> {
    pub shader: &'a Shader,
    pub module: &'a Module,
    pub source: &'a Source,
    pub analysis: &'a Analysis,
    pub values: Values<'a>,
    /// Its program, linked or not.
    pub program: Option<&'a Program<'a>>,
    /// The valid shaders of its program, itself among them, in the order of the pipeline.
    pub stages: &'a [Analyzed<'a>],
    pub config: &'a Config,
    pub settings: &'a Settings,
    pub allowances: &'a Allowances<'a>,
    unused: OnceCell<Unused<'a>>,
}

/// A call of a built-in function that can run.
#[derive(Clone, Copy)]
pub struct BuiltinCall<'a> {
    pub site: &'a Site,
    pub builtin: Builtin,
    pub arguments: &'a [ExprId],
}

/// A value that goes into a variable or a parameter below `highp`.
#[derive(Clone, Copy)]
pub struct ReducedStore {
    pub value: ExprId,
    pub precision: Precision,
}

impl<'a> Subject<'a> {
    pub fn new(
        Analyzed { shader, analysis }: Analyzed<'a>,
        stages: &'a [Analyzed<'a>],
        program: Option<&'a Program<'a>>,
        config: &'a Config,
        settings: &'a Settings,
        allowances: &'a Allowances<'a>,
    ) -> Subject<'a> {
        let (module, source) = (shader.module(), shader.source());
        let (values, unused) = (Values { module, analysis }, OnceCell::new());
        Subject { shader, module, source, analysis, values, program, stages, config, settings, allowances, unused }
    }

    /// Its program, if that linked.
    pub fn linked(&self) -> Option<&'a Program<'a>> {
        self.program.filter(|program| program.is_valid())
    }

    pub fn stage(&self, stage: Stage) -> Option<Analyzed<'a>> {
        self.stages.iter().copied().find(|other| other.shader.stage() == stage)
    }

    /// The calls of the built-in functions that `is_wanted` picks, callees' before their callers'.
    pub fn builtin_calls(&self, is_wanted: impl Fn(Builtin) -> bool) -> impl Iterator<Item = BuiltinCall<'a>> {
        let module = self.module;
        let wanted = self.analysis.builtin_calls.iter().filter(move |(builtin, _)| is_wanted(*builtin));
        wanted.filter_map(move |(builtin, site)| match module[site.expr].kind {
            ExprKind::Builtin { arguments, .. } => {
                Some(BuiltinCall { site, builtin: *builtin, arguments: &module[arguments] })
            }
            _ => None,
        })
    }

    /// The calls of the shader's own functions, each with its callee and arguments, callees' before their callers'.
    pub fn calls(&self) -> impl Iterator<Item = (&'a Site, FunctionId, &'a [ExprId])> {
        let module = self.module;
        self.analysis.calls.iter().filter_map(move |site| match module[site.expr].kind {
            ExprKind::Call { function, arguments } => Some((site, function, &module[arguments])),
            _ => None,
        })
    }

    /// The binary operations and compound assignments, each with its operator and operands.
    pub fn operations(&self) -> impl Iterator<Item = (ExprId, BinaryOp, ExprId, ExprId)> {
        self.analysis.operations.iter().filter_map(|it| Some((it.expr, it.op?, it.left, it.right)))
    }

    /// Assignments, arguments, and the initializers of variables that are read.
    pub fn reduced_stores(&self) -> impl Iterator<Item = ReducedStore> {
        let module = self.module;
        let into_variable = move |variable: VariableId, value| {
            let precision = module[variable].qualifiers.precision.filter(|&it| it != Precision::High)?;
            Some(ReducedStore { value, precision })
        };
        let declarations = self.analysis.declarations.iter().filter(|&&id| module[id].usage.contains(Usage::USED));
        let initializers = declarations.filter_map(move |&id| into_variable(id, module[id].initializer?));
        let assignments = self.analysis.operations.iter().filter(|operation| operation.op.is_none());
        let assignments = assignments
            .filter_map(|it| Some(ReducedStore { value: it.right, precision: reduced(module, &[it.left])? }));
        let arguments = self.calls().flat_map(|(_, callee, arguments)| module[callee].parameters.ids().zip(arguments));
        initializers.chain(assignments).chain(arguments.filter_map(move |(id, &value)| into_variable(id, value)))
    }

    /// Whether it computes in `mediump` by choice, and not as its fallback for a GPU that has nothing better.
    pub fn trusts_reduced_precision(&self) -> bool {
        self.config.resources[Resource::FragmentPrecisionHigh] != 0 || !tests_for_highp(self.source)
    }

    pub fn unused(&self) -> &Unused<'a> {
        self.unused.get_or_init(|| Unused::of(self.shader, self.analysis))
    }

    /// A variable's name, with a swizzle if `components` are only some of a vector's. A nameless block goes by its type.
    pub fn part_name(&self, variable: VariableId, components: Components) -> String {
        let size = self.module[variable].ty.as_numeric().filter(|it| it.is_vector()).map_or(0, |it| it.components());
        let letters = "xyzw".char_indices().take(size).filter(|(position, _)| components >> position & 1 != 0);
        let letters: String = letters.map(|(_, letter)| letter).collect();
        let block = self.module.types.as_struct(self.module[variable].ty).filter(|_| self.name(variable).is_empty());
        let name = block.map_or(self.name(variable), |block| self.module.name(block.name));
        if letters.len() == size { name.to_owned() } else { format!("{name}.{letters}") }
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.module[expr].span
    }

    pub fn name(&self, variable: VariableId) -> &'a str {
        self.module.name(self.module[variable].name)
    }
}
