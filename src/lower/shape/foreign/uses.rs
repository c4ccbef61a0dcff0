//! What the output does with each variable. What it does not reach is left out, and so needs no binding.

use super::intrinsics::{Intrinsics, Operation};
use super::missing::{is_lone_sampler, is_port};
use crate::diagnostic::Code;
use crate::ir::{ExprId, ExprKind, Module, Node, StmtId, StmtKind, Storage, Usage, VariableId};
use crate::lang::{Memory, Role, Stage};
use crate::lower::context::Lowering;
use crate::target::{Capabilities, Foreign, Spelling};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Use: u8 {
        const MENTIONED = 1;
        const OUTSIDE_MAIN = 1 << 1;
        /// A texture that needs its sampler, here or in a function that it is passed to.
        const SAMPLED = 1 << 2;
        const LOADED = 1 << 3;
        /// By an image or atomic function.
        const STORED = 1 << 4;
    }
}

#[derive(Default)]
pub struct Uses {
    /// By the index of the variable.
    each: Vec<Use>,
    /// The resources and parameters whose size is asked for, with repeats.
    pub measured: Vec<VariableId>,
}

impl Uses {
    #[inline]
    pub fn of(&self, variable: VariableId) -> Use {
        self.each.get(variable.index()).copied().unwrap_or_default()
    }

    /// For an input that a later pass needs.
    #[cfg(feature = "msl")]
    pub fn note_mention(&mut self, variable: VariableId) {
        self.each.resize(self.each.len().max(variable.index() + 1), Use::empty());
        self.each[variable.index()] |= Use::MENTIONED;
    }

    pub fn forget(&mut self, variable: VariableId, uses: Use) {
        self.each[variable.index()] -= uses;
    }

    /// Whether the shader changes a buffer or an image.
    pub fn is_written(&self, module: &Module, id: VariableId) -> bool {
        self.of(id).contains(Use::STORED)
            || module[id].storage() == Storage::Buffer && module[id].usage.contains(Usage::WRITTEN)
    }
}

struct Survey<'a> {
    module: &'a Module,
    /// The target, if it may lack a function.
    lacking: Option<&'a Foreign>,
    intrinsics: &'a Intrinsics,
    uses: &'a mut [Use],
    measured: &'a mut Vec<VariableId>,
    is_called: Vec<bool>,
    /// Each texture that is passed to a function, and the parameter; callers first.
    passed: Vec<(VariableId, VariableId)>,
    missing: Option<ExprId>,
}

/// Also refuses the call of a built-in function that the target lacks.
pub fn survey_uses(cx: &mut Lowering) {
    let (module, record, backend) = (&*cx.module, &mut cx.record.foreign, cx.config.target.backend());
    let Uses { each: uses, measured } = &mut record.uses;
    measured.clear();
    uses.clear();
    uses.resize(module.variables.all().len(), Use::empty());
    let (target, intrinsics, is_called) =
        (backend.foreign(), &record.intrinsics, vec![false; module.functions.all().len()]);
    let lacking = record.may_lack_a_function.then_some(target);
    let mut survey =
        Survey { module, lacking, intrinsics, uses, measured, is_called, passed: Vec::new(), missing: None };
    survey.run();
    let Survey { is_called, missing, .. } = survey;
    if let Some((call, ExprKind::Builtin { overload, .. })) = missing.map(|call| (call, module[call].kind)) {
        let message = format!("{} has nothing that stands for `{}`", target.name, overload.get().builtin.spelling());
        cx.report(Code::TargetLacksFeature, cx.module[call].span, message);
    }
    let (module, uses) = (&mut *cx.module, &cx.record.foreign.uses);
    module.call_order.retain(|function| is_called[function.index()]);
    module.globals.retain(|&id| {
        let variable = &module.variables[id];
        is_port(variable.storage())
            || uses.of(id).contains(Use::MENTIONED)
            || variable.qualifiers.layout.constant_id.is_some()
    });
    match module.stage {
        Stage::Vertex if !backend.can.contains(Capabilities::VERTEX_STORES) => refuse_stores(cx),
        // A hull shader runs each invocation once for the patch, and again for the vertices.
        Stage::TessControl => refuse_stores(cx),
        _ => {}
    }
}

fn refuse_stores(cx: &mut Lowering) {
    let module = &mut *cx.module;
    for position in 0..module.globals.len() {
        let id = module.globals[position];
        if cx.record.foreign.uses.is_written(module, id) {
            let (span, target) = (module[id].span, cx.config.target.backend().foreign().name);
            let message =
                format!("in {target} a {} shader cannot write a buffer or an image", module.stage.description());
            cx.report(Code::TargetLacksFeature, span, message);
            return;
        }
        if module[id].storage() == Storage::Buffer && module.stage == Stage::Vertex {
            module[id].qualifiers.memory |= Memory::READ_ONLY;
        }
    }
}

impl Survey<'_> {
    fn run(&mut self) {
        let module = self.module;
        self.is_called[module.entry_point().index()] = true;
        for &function in module.call_order.iter().rev() {
            let mention =
                if module.main == Some(function) { Use::MENTIONED } else { Use::MENTIONED | Use::OUTSIDE_MAIN };
            if self.is_called[function.index()] {
                module[function].body.unwrap_or_default().ids().for_each(|stmt| self.note_stmt(stmt, mention));
            }
        }
        for &global in module.globals.iter().rev() {
            if let Some(value) =
                module[global].initializer.filter(|_| self.uses[global.index()].contains(Use::MENTIONED))
            {
                self.note(value, Use::MENTIONED | Use::OUTSIDE_MAIN);
            }
        }
        for &(texture, parameter) in self.passed.iter().rev() {
            self.uses[texture.index()] |= self.uses[parameter.index()] & Use::SAMPLED;
        }
    }

    fn note_stmt(&mut self, id: StmtId, mention: Use) {
        let module = self.module;
        match module[id].kind {
            StmtKind::Expr(effect) => self.note(effect, mention),
            StmtKind::Declare(local) => module[local].initializer.into_iter().for_each(|it| self.note(it, mention)),
            _ => module.for_each_child(Node::Stmt(id), |child| match child {
                Node::Stmt(inner) => self.note_stmt(inner, mention),
                Node::Expr(expr) => self.note(expr, mention),
            }),
        }
    }

    #[inline(always)]
    fn note(&mut self, id: ExprId, mention: Use) {
        let expr = &self.module[id];
        match expr.kind {
            ExprKind::Variable(variable) => self.uses[variable.index()] |= mention,
            _ if expr.becomes_literal() => {}
            _ => self.note_below(id, &expr.kind, mention),
        }
    }

    fn note_below(&mut self, id: ExprId, kind: &ExprKind, mention: Use) {
        if let ExprKind::Call { .. } | ExprKind::Builtin { .. } = kind {
            self.note_call(id);
        }
        self.module.all_operands(kind, |operand| {
            self.note(operand, mention);
            true
        });
    }

    #[inline(never)]
    fn note_call(&mut self, call: ExprId) {
        let module = self.module;
        let (subject, kind) = match module[call].kind {
            ExprKind::Builtin { overload, arguments } => {
                let spelling = self.lacking.map(|target| (target.function)(overload.get()));
                if matches!(spelling, Some(Spelling::Missing | Spelling::Library)) {
                    self.missing = Some(call);
                }
                let [Role::Memory | Role::Updated, ..] = overload.get().roles() else { return };
                (module[arguments.id(0)], Use::LOADED | Use::STORED)
            }
            ExprKind::Call { function, arguments } => match self.intrinsics.get(function).map(|it| it.operation) {
                Some(_) if module[arguments].iter().any(|&it| is_lone_sampler(module[it].ty)) => return,
                Some(operation) if operation.takes_sampler() => (module[arguments.id(0)], Use::SAMPLED),
                Some(Operation::Fetch) => (module[arguments.id(0)], Use::LOADED),
                Some(Operation::Store) => (module[arguments.id(0)], Use::STORED),
                Some(_) => return self.measured.extend(module.root_variable(module[arguments.id(0)])),
                None => {
                    self.is_called[function.index()] = true;
                    for (&argument, parameter) in module[arguments].iter().zip(module[function].parameters.ids()) {
                        let texture = module[argument].ty.as_texture().and_then(|_| module.root_variable(argument));
                        self.passed.extend(texture.map(|texture| (texture, parameter)));
                    }
                    return;
                }
            },
            _ => return,
        };
        if let Some(root) = module.root_variable(subject) {
            self.uses[root.index()] |= kind;
        }
    }
}
