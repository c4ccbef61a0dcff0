//! Statements, as structured control flow. What control cannot reach is left out.

use super::emitter::{Emitter, Exits, Home};
use super::limits::Limit;
use super::writer::SpirvVersion;
use crate::arena::List;
use crate::ir::{
    Block, Case, Contents, ExprId, FlowHint, Loop, LoopCount, LoopKind, Stmt, StmtKind, Usage, VariableId,
};
use crate::lang::Type;
use crate::source::Span;
use spirv::{Capability, LoopControl, Op, SelectionControl, StorageClass, Word};

impl Emitter<'_> {
    pub fn statements(&mut self, block: Block) {
        for stmt in &self.module[block] {
            if self.block.is_none() || !self.may_go_on() {
                return;
            }
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        if self.settings.debug_info {
            self.mark_line(stmt.span);
        }
        match stmt.kind {
            StmtKind::Declare(variable) => self.declaration(variable),
            StmtKind::Expr(expr) => self.evaluate(expr),
            StmtKind::Block(block) | StmtKind::Sequence(block) => self.statements(block),
            StmtKind::If { condition, accept, reject, hint } => self.branch(condition, accept, reject, hint),
            StmtKind::Loop(ref repeat) => self.repeat(repeat, stmt.span),
            StmtKind::Switch { selector, cases, hint } => self.switch(selector, cases, hint, stmt.span),
            StmtKind::Break => {
                self.exits.is_merge_reached = true;
                self.jump(self.exits.merge);
            }
            StmtKind::Continue => {
                self.jump(self.exits.next_iteration);
            }
            StmtKind::Return(Some(expr)) if self.module[expr].ty != Type::VOID => {
                let value = self.value(expr);
                self.end_block(Op::ReturnValue, [value]);
            }
            StmtKind::Return(call) => {
                if let Some(call) = call {
                    self.evaluate(call);
                }
                self.end_block(Op::Return, []);
            }
            StmtKind::Demote => {
                self.out.require(Capability::DemoteToHelperInvocation);
                self.out.body.add(Op::DemoteToHelperInvocation, []);
            }
            StmtKind::Discard | StmtKind::TerminateInvocation => {
                let op = if self.out.version >= SpirvVersion(6) { Op::TerminateInvocation } else { Op::Kill };
                self.end_block(op, []);
            }
        }
    }

    /// Whether a local or a parameter can stay the value that it starts with. Arrays are kept in memory to be indexed.
    #[inline]
    pub fn needs_no_memory(&self, id: VariableId) -> bool {
        let variable = &self.module[id];
        // Passes do not always note that they write a local of their own.
        let may_change =
            if variable.storage().is_parameter() { Usage::WRITTEN } else { Usage::WRITTEN | Usage::GENERATED };
        !variable.usage.intersects(may_change)
            && (variable.ty.is_numeric() || !self.module.types.contents(variable.ty).contains(Contents::ARRAY))
            && !self.settings.debug_info
    }

    pub fn declare_local(&mut self, id: VariableId) -> Word {
        let pointer = self.local_variable(self.module[id].ty.into());
        self.describe(pointer, id);
        pointer
    }

    fn declaration(&mut self, id: VariableId) {
        // All ray queries lie in one storage class, so that any can be passed to a function.
        if self.module.types.innermost(self.module[id].ty) == Type::RAY_QUERY {
            self.declare_plain(id, StorageClass::Private);
            return;
        }
        let variable = &self.module[id];
        if variable.qualifiers.is_const() && variable.initializer.is_some_and(|it| self.module[it].value.is_some()) {
            return;
        }
        let first_new = self.out.id_bound();
        let value = variable.initializer.map(|initializer| (self.value(initializer), &self.module[initializer]));
        if let Some((value, initializer)) = value.filter(|_| self.needs_no_memory(id)) {
            if value >= first_new && initializer.value.is_none() {
                self.name(value, self.module.name(variable.name));
            }
            self.tables.homes[id.index()] = Home::Value(value);
            return;
        }
        let pointer = self.declare_local(id);
        self.tables.homes[id.index()] = Home::Memory(pointer, StorageClass::Function);
        if let Some((value, _)) = value {
            self.out.body.add(Op::Store, [pointer, value]);
        }
    }

    #[inline]
    pub fn start_block(&mut self, label: Word) {
        self.out.body.add(Op::Label, [label]);
        self.block = Some(label);
    }

    #[inline]
    pub fn end_block<const N: usize>(&mut self, op: Op, operands: [Word; N]) {
        self.out.body.add(op, operands);
        self.block = None;
    }

    /// Ends the open block, if there is one, and gives its label.
    pub fn jump(&mut self, target: Word) -> Option<Word> {
        let label = self.block?;
        self.end_block(Op::Branch, [target]);
        Some(label)
    }

    /// Starts a selection that `close_construct` ends at `merge`.
    pub fn open_selection(&mut self, merge: Word, hint: Option<FlowHint>, span: Span) {
        let control = match hint {
            Some(FlowHint::Straighten) => SelectionControl::FLATTEN,
            Some(FlowHint::Keep) => SelectionControl::DONT_FLATTEN,
            None => SelectionControl::NONE,
        };
        self.out.body.add(Op::SelectionMerge, [merge, control.bits()]);
        self.open_construct(span);
    }

    fn open_construct(&mut self, span: Span) {
        self.nesting += 1;
        self.is_within(Limit::NESTING, self.nesting as usize, span);
    }

    pub fn close_construct(&mut self, merge: Word, is_reached: bool) {
        self.nesting -= 1;
        self.start_block(merge);
        if !is_reached {
            self.end_block(Op::Unreachable, []);
        }
    }

    #[inline(never)]
    fn branch(&mut self, condition: ExprId, accept: Block, reject: Block, hint: Option<FlowHint>) {
        if let Some(holds) = self.module.bool_value(condition).filter(|_| hint != Some(FlowHint::Keep)) {
            return self.statements(if holds { accept } else { reject });
        }
        let value = self.value(condition);
        let (accept_label, merge) = (self.out.fresh_id(), self.out.fresh_id());
        let reject_label = if reject.is_empty() { merge } else { self.out.fresh_id() };
        self.open_selection(merge, hint, self.module[condition].span);
        self.end_block(Op::BranchConditional, [value, accept_label, reject_label]);
        let mut is_reached = reject.is_empty();
        for (label, block) in [(accept_label, accept), (reject_label, reject)] {
            if label != merge {
                self.start_block(label);
                self.statements(block);
                is_reached |= self.jump(merge).is_some();
            }
        }
        self.close_construct(merge, is_reached);
    }

    /// The mask, and its operands. Counts are only hints, which versions before 1.4 cannot give.
    fn loop_control(&self, hint: Option<FlowHint>, span: Span) -> (LoopControl, Vec<Word>) {
        let mut control = match hint {
            Some(FlowHint::Straighten) => LoopControl::UNROLL,
            Some(FlowHint::Keep) => LoopControl::DONT_UNROLL,
            None => LoopControl::NONE,
        };
        let all = &self.module.notes.loop_counts;
        if all.is_empty() || self.out.version < SpirvVersion(4) {
            return (control, Vec::new());
        }
        let own = all[all.partition_point(|it| it.0 < span.start)..].iter().take_while(|it| it.0 == span.start);
        let mut counts = [None; 5];
        for &(_, kind, count) in own {
            control |= match kind {
                LoopCount::MinIterations => LoopControl::MIN_ITERATIONS,
                LoopCount::MaxIterations => LoopControl::MAX_ITERATIONS,
                LoopCount::IterationMultiple => LoopControl::ITERATION_MULTIPLE,
                // SPIR-V forbids them on a loop that is not to be unrolled.
                LoopCount::PeelCount | LoopCount::PartialCount if hint == Some(FlowHint::Keep) => continue,
                LoopCount::PeelCount => LoopControl::PEEL_COUNT,
                LoopCount::PartialCount => LoopControl::PARTIAL_COUNT,
            };
            counts[kind as usize] = Some(count);
        }
        (control, counts.into_iter().flatten().collect())
    }

    #[inline(never)]
    fn repeat(&mut self, repeat: &Loop, span: Span) {
        self.statements(repeat.init);
        let [header, first, next_iteration, merge] = std::array::from_fn(|_| self.out.fresh_id());
        let (control, counts) = self.loop_control(repeat.hint, span);
        self.jump(header);
        self.start_block(header);
        self.out.body.add_list(Op::LoopMerge, [merge, next_iteration, control.bits()], &counts);
        self.open_construct(span);
        self.jump(first);
        self.start_block(first);

        let condition = repeat.condition.filter(|&condition| self.module.bool_value(condition) != Some(true));
        let (before, after) = if repeat.kind == LoopKind::DoWhile { (None, condition) } else { (condition, None) };
        let outer =
            std::mem::replace(&mut self.exits, Exits { merge, is_merge_reached: condition.is_some(), next_iteration });
        if let Some(condition) = before {
            let (holds, body) = (self.value(condition), self.out.fresh_id());
            self.end_block(Op::BranchConditional, [holds, body, merge]);
            self.start_block(body);
        }
        self.statements(repeat.body);
        self.jump(next_iteration);

        self.start_block(next_iteration);
        if let Some(step) = repeat.step {
            self.evaluate(step);
        }
        match after.map(|condition| self.value(condition)) {
            Some(holds) => self.end_block(Op::BranchConditional, [holds, header, merge]),
            None => self.end_block(Op::Branch, [header]),
        }
        let inner = std::mem::replace(&mut self.exits, outer);
        self.close_construct(merge, inner.is_merge_reached);
    }

    #[inline(never)]
    fn switch(&mut self, selector: ExprId, cases: List<Case>, hint: Option<FlowHint>, span: Span) {
        let cases = &self.module[cases];
        if !self.is_within(Limit::SWITCH_CASES, cases.iter().filter(|case| case.label.is_some()).count(), span) {
            return;
        }
        let selector = self.value(selector);
        // Labels in a row share the block of the first statement after them.
        let bodies = || cases.iter().map(|case| case.body).filter(|body| !body.is_empty());
        let first_label = self.out.id_bound();
        for _ in bodies() {
            self.out.fresh_id();
        }
        // It follows the last block's label, so labels at the very end lead to it.
        let merge = self.out.fresh_id();

        let (mark, mut label, mut default) = (self.mark(), first_label, merge);
        for case in cases {
            match case
                .label
                .and_then(|label| Some(self.module.value(label)?[0].integer(self.module[label].ty.scalar()?)))
            {
                Some(value) => self.tables.operands.extend([value as Word, label]),
                None => default = label,
            }
            label += Word::from(!case.body.is_empty());
        }
        self.open_selection(merge, hint, span);
        self.out.body.add_list(Op::Switch, [selector, default], &self.tables.operands[mark..]);
        self.tables.operands.truncate(mark);
        self.block = None;

        let is_merge_reached = default == merge || cases.last().is_some_and(|case| case.body.is_empty());
        let outer = self.exits;
        self.exits = Exits { merge, is_merge_reached, ..outer };
        for (label, body) in (first_label..).zip(bodies()) {
            self.jump(label);
            self.start_block(label);
            self.statements(body);
        }
        let is_reached = self.jump(merge).is_some() || self.exits.is_merge_reached;
        self.exits = outer;
        self.close_construct(merge, is_reached);
    }
}
