//! What a rule looks at: one valid shader, its analysis, and the rest of its program.

use super::allow::Allowances;
use super::analysis::{Analysis, Site, Unused, Values};
use super::settings::Device;
use crate::config::Config;
use crate::ir::{ExprId, ExprKind, Module, VariableId};
use crate::lang::{Builtin, Stage};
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
    pub device: Device,
    pub allowances: &'a Allowances<'a>,
    unused: OnceCell<Unused>,
}

/// A call of a built-in function that can run.
#[derive(Clone, Copy)]
pub struct BuiltinCall<'a> {
    pub site: &'a Site,
    pub builtin: Builtin,
    pub arguments: &'a [ExprId],
}

impl<'a> Subject<'a> {
    pub fn new(
        Analyzed { shader, analysis }: Analyzed<'a>,
        stages: &'a [Analyzed<'a>],
        program: Option<&'a Program<'a>>,
        config: &'a Config,
        device: Device,
        allowances: &'a Allowances<'a>,
    ) -> Subject<'a> {
        let (module, source) = (shader.module(), shader.source());
        let (values, unused) = (Values { module, analysis }, OnceCell::new());
        Subject { shader, module, source, analysis, values, program, stages, config, device, allowances, unused }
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

    pub fn unused(&self) -> &Unused {
        self.unused.get_or_init(|| Unused::of(self.shader, self.analysis))
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.module[expr].span
    }

    pub fn name(&self, variable: VariableId) -> &'a str {
        self.module.name(self.module[variable].name)
    }
}
