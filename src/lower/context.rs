//! What a pass works with.

use super::header::Header;
use super::library::{Library, Original};
use crate::arena::{List, Reuse, reusable};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostics, Place, Report};
use crate::ir::{ExprId, FunctionId, Loop, LoopKind, Module, Qualifiers, Stmt, StmtKind, Usage, VariableId};
use crate::lang::{BinaryOp, BuiltinVariable, Extension, Precision, Resource, Stage, Type, UnaryOp, Version};
use crate::sort::sort_by_rank;
use crate::source::{Source, Span};
use crate::target::Capabilities;
use hashbrown::HashMap;
use std::ops::ControlFlow;
use std::ops::Range;

/// What the passes leave for a back end. It lives on the compiler's handle, and keeps its capacity.
#[derive(Default)]
pub struct Lowered {
    pub module: Module,
    pub header: Header,
    #[cfg(feature = "shape")]
    pub record: super::shape::Record,
    scratch: Scratch,
    library: Library,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// Statements on their way into a list.
    pending: Vec<Stmt>,
    /// The function that zeroes each large structure.
    pub zeroing_functions: HashMap<Type, FunctionId>,
    /// The functions of the library that stand at the front of `call_order`, each with its copy.
    pub imported: Vec<(Original, FunctionId)>,
    /// The functions that this pass has defined, each with the one that it must follow.
    new_helpers: Vec<(FunctionId, Option<FunctionId>)>,
    /// The last function in `call_order` before the shader's own.
    pub last_helper: Option<FunctionId>,
}

reusable!(Scratch { storage: pending, zeroing_functions, imported, new_helpers; values: last_helper });

/// What a shader must agree on with the other stages of its program.
#[derive(Default)]
pub struct Neighbours {
    /// The number of the lowest version of the target's language that holds them.
    pub version: u32,
    /// Its inputs and outputs, each with the qualifiers of its other end. `None` for a shader alone.
    pub partners: Option<Vec<(VariableId, Qualifiers)>>,
    /// Whether a stage of the program comes before it.
    #[cfg_attr(
        not(feature = "desktop-in"),
        expect(dead_code, reason = "only desktop GLSL may read what is not written")
    )]
    pub is_fed: bool,
    /// What the next stage reads of the fixed-function pipeline's varyings.
    #[cfg(feature = "desktop-in")]
    pub fixed_inputs: Vec<FixedInput>,
    /// The resources of the program that OpenGL must know by other names.
    #[cfg(feature = "vulkan-in")]
    pub renames: Vec<super::vulkan_glsl::namesakes::Rename>,
    #[cfg(feature = "vulkan-in")]
    pub misfits: Vec<super::vulkan_glsl::varyings::Misfit>,
    /// What the stages before it have made of them.
    #[cfg(feature = "vulkan-in")]
    pub sampler_names: super::SamplerNames,
    /// The stage that it feeds, as far as that is known.
    #[cfg_attr(not(feature = "shape"), expect(dead_code, reason = "only `shape` reads it"))]
    pub next_stage: Option<Stage>,
}

impl Neighbours {
    /// Those of the stage before `next`.
    pub fn before(next: Option<&Module>) -> Neighbours {
        Neighbours {
            next_stage: next.map(|next| next.stage),
            #[cfg(feature = "desktop-in")]
            fixed_inputs: next.map(super::desktop::fixed_function::fixed_inputs).unwrap_or_default(),
            ..Neighbours::default()
        }
    }
}

#[cfg(feature = "desktop-in")]
pub struct FixedInput {
    /// What the stage before calls it.
    pub output: BuiltinVariable,
    pub length: u32,
    pub interpolation: Option<crate::lang::Interpolation>,
}

pub struct Lowering<'a> {
    pub module: &'a mut Module,
    pub config: &'a Config,
    pub(super) header: &'a mut Header,
    pub(super) neighbours: &'a Neighbours,
    #[cfg(feature = "shape")]
    pub(super) record: &'a mut super::shape::Record,
    pub(super) scratch: &'a mut Scratch,
    pub(super) library: &'a mut Library,
    source: &'a Source,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(
        lowered: &'a mut Lowered,
        source: &'a Source,
        config: &'a Config,
        neighbours: &'a Neighbours,
        diagnostics: &'a mut Diagnostics,
    ) -> Lowering<'a> {
        let Lowered { module, header, scratch, library, .. } = lowered;
        module.limit_nodes(config.limits.ir_nodes);
        header.reset();
        scratch.reset();
        Lowering {
            #[cfg(feature = "shape")]
            record: &mut lowered.record,
            module,
            config,
            header,
            neighbours,
            scratch,
            library,
            source,
            diagnostics,
        }
    }

    /// Whether the target has all of these.
    pub fn has(&self, capabilities: Capabilities) -> bool {
        self.config.target.backend().can.contains(capabilities)
    }

    /// An error refuses the shader, and no pass runs after this one.
    pub fn report(&mut self, code: Code, place: impl Into<Place>, message: impl Into<String>) -> Report<'_> {
        self.diagnostics.report(self.source, code, place, message)
    }

    /// Whether the shader will be refused. A loop whose length a type decides, and not the code, saves time by asking.
    pub fn has_failed(&self) -> bool {
        self.diagnostics.has_errors() || self.module.is_full()
    }

    /// It breaks if the pass has refused the shader.
    pub(super) fn finish_pass(&mut self, name: &str) -> ControlFlow<()> {
        if self.has_failed() {
            self.report_if_full();
            return ControlFlow::Break(());
        }
        if !self.scratch.new_helpers.is_empty() {
            self.place_helpers();
        }
        self.verify(name);
        ControlFlow::Continue(())
    }

    #[cold]
    fn report_if_full(&mut self) {
        if self.module.is_full() && !self.diagnostics.has_errors() {
            let limit = self.config.limits.ir_nodes;
            let message = format!("the translation takes more than {limit} nodes (limit `ir_nodes`)");
            self.report(Code::LimitExceeded, Place::Nowhere, message);
        }
    }

    pub(super) fn verify(&self, culprit: &str) {
        if cfg!(debug_assertions)
            && let Err(problem) = self.module.verify()
        {
            panic!("{culprit} broke the IR: {problem}");
        }
    }

    /// The list of the statements that `build` emits. Calls may nest.
    pub fn stmts(&mut self, build: impl FnOnce(&mut Self)) -> List<Stmt> {
        let start = self.scratch.pending.len();
        build(self);
        self.module.stmts.add_from(&mut self.scratch.pending, start)
    }

    /// Adds a statement to the list that [`stmts`](Self::stmts) is building.
    pub fn emit(&mut self, stmt: Stmt) {
        if !self.module.is_full() {
            self.scratch.pending.push(stmt);
        }
    }

    pub fn emit_kind(&mut self, kind: StmtKind) {
        self.emit(Stmt::generated(kind));
    }

    /// Makes what `build` emits run before all that `main` does so far.
    pub fn start_main_with(&mut self, build: impl FnOnce(&mut Self)) {
        let stmts = self.stmts(build);
        if !stmts.is_empty() {
            self.module.prepend(self.module.entry_point(), stmts);
        }
    }

    /// Makes what `build` emits run after all that `main` does so far.
    pub fn end_main_with(&mut self, build: impl FnOnce(&mut Self)) {
        let stmts = self.stmts(build);
        self.module.append_to_main(stmts);
    }

    /// Emits `target = value;`.
    pub fn emit_store(&mut self, target: ExprId, value: ExprId) {
        let store = self.module.store(target, value);
        self.emit(store);
    }

    /// Emits `if (condition) { … }`.
    pub fn emit_if(&mut self, condition: ExprId, build: impl FnOnce(&mut Self)) {
        let accept = self.stmts(build);
        let branch = self.module.when(condition, accept);
        self.emit(branch);
    }

    /// Emits a loop from `start` to below `end`. From a constant `start`, it keeps to Appendix A of ESSL 1.00.
    pub fn count(&mut self, start: ExprId, end: u32, stride: u32, build: impl FnOnce(&mut Self, VariableId)) {
        let precision = if end.saturating_add(stride) < 1024 { Precision::Medium } else { self.highest_precision() };
        let end = self.module.int(end as i32);
        self.count_at(precision, start..end, stride, build);
    }

    /// The same for any range of `int`s.
    pub fn count_at(
        &mut self,
        precision: Precision,
        Range { start, end }: Range<ExprId>,
        stride: u32,
        build: impl FnOnce(&mut Self, VariableId),
    ) {
        let module = &mut *self.module;
        let counter = module.add_local("i", Type::INT, Some(precision));
        (module[counter].initializer, module[counter].usage) = (Some(start), Usage::GENERATED | Usage::WRITTEN);
        let init = module.stmts.add_list([Stmt::generated(StmtKind::Declare(counter))]);
        let (compared, stepped) = (module.mention(counter), module.mention(counter));
        let condition = Some(module.operate(compared, BinaryOp::Less, end));
        let step = Some(if stride == 1 {
            module.unary(UnaryOp::PreIncrement, stepped, Span::NONE)
        } else {
            let stride = module.int(stride as i32);
            module.assign(Some(BinaryOp::Add), stepped, stride, Span::NONE)
        });
        let body = self.stmts(|cx| build(cx, counter));
        self.emit_kind(StmtKind::Loop(Loop { kind: LoopKind::For, init, condition, step, body, hint: None }));
    }

    /// Gives a function its body. After this pass it stands behind the earlier helpers, and before the shader's own
    /// functions.
    pub fn define_helper(&mut self, function: FunctionId, build: impl FnOnce(&mut Self)) {
        self.define_helper_after(None, function, build);
    }

    /// The same, for a function that calls `callee`, one of the shader's own.
    pub fn define_helper_after(
        &mut self,
        callee: Option<FunctionId>,
        function: FunctionId,
        build: impl FnOnce(&mut Self),
    ) {
        self.module[function].body = Some(self.stmts(build));
        self.scratch.new_helpers.push((function, callee));
    }

    /// Enters the functions that a pass has defined in `call_order`.
    #[cold]
    fn place_helpers(&mut self) {
        let Scratch { new_helpers, last_helper, .. } = self.scratch;
        let order = &mut self.module.call_order;
        let mut ranks = vec![0; self.module.functions.all().len()];
        order.iter().zip(1..).for_each(|(function, rank)| ranks[function.index()] = rank);
        let front = last_helper.map_or(0, |last| ranks[last.index()]);
        for (function, callee) in new_helpers.drain(..) {
            ranks[function.index()] = callee.map_or(front, |callee| ranks[callee.index()].max(front));
            if callee.is_none() {
                *last_helper = Some(function);
            }
            order.push(function);
        }
        sort_by_rank(order, |function| (ranks[function.index()] as usize, 0));
    }

    /// The elements of `gl_FragData` that the shader may write.
    pub fn draw_buffers(&self) -> u32 {
        if self.module.version.is_es() && !self.module.notes.enabled_extensions.contains(Extension::EXT_draw_buffers) {
            return 1;
        }
        let is_dual = self.module.builtin_variable(BuiltinVariable::SecondaryFragDataEXT).is_some();
        self.config.resources.count(if is_dual { Resource::MaxDualSourceDrawBuffers } else { Resource::MaxDrawBuffers })
    }

    /// The highest precision that this shader may use.
    pub fn highest_precision(&self) -> Precision {
        let is_optional = self.module.version == Version::Es100 && self.module.stage == Stage::Fragment;
        let is_missing = is_optional && self.config.resources[Resource::FragmentPrecisionHigh] == 0;
        if is_missing { Precision::Medium } else { Precision::High }
    }
}
