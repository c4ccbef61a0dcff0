//! From blocks and merge instructions to `if`, loops and `switch`: SPIR-V 1.6 §2.11.
//!
//! Each block is read once. A phi is a variable, which each edge into its block assigns.

use super::statements::{Block, Condition, Line, Statement};
use super::values::{Meaning, Traits, Value};
use crate::lang::{BinaryOp, Bits, Scalar};
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::{Text, text};
use crate::read::{Reader, Result};
use hashbrown::HashMap;
use spirv::Op;

/// What stands around the block that is being read.
#[derive(Clone, Copy)]
pub enum Construct {
    If {
        merge: Id,
    },
    /// `leaves_loop` is the flag by which a case also leaves the loop around it.
    Switch {
        merge: Id,
        next_case: Option<Id>,
        leaves_loop: Option<Value>,
    },
    Loop {
        merge: Id,
        step: Id,
    },
    /// A loop's continue construct.
    Step {
        merge: Id,
        header: Id,
    },
}

/// What a branch is in the text.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// The target's statements come next.
    Onward,
    /// It is where the innermost construct ends anyway.
    End,
    Break,
    Continue,
    /// Out of the loop, through each `switch` inside it.
    BreakThroughSwitch,
}

impl<'a> Reader<'a> {
    /// Reads the block, and those after it, up to the end of the innermost construct.
    pub(super) fn blocks_from(&mut self, first: Id) -> Result<()> {
        let mut next = Some(first);
        while let Some(label) = next {
            let block = self.block(label)?;
            if std::mem::replace(&mut self.state(label)?.is_done, true) {
                return self.refuse(format!("the control flow that leads to %{label} is not structured"));
            }
            next = match block.iter().rfind(|instruction| instruction.op == Op::LoopMerge) {
                Some(merge) => self.read_loop(label, block, merge.take(0)?)?,
                None => self.read_block(label, block)?,
            };
        }
        Ok(())
    }

    /// The instructions after the label, up to the one that ends the block.
    fn block(&self, label: Id) -> Result<&'a [Instruction<'a>]> {
        let position = self.module.definition(label, self.word)?.position();
        let rest =
            self.module.instructions.get(position..self.body.range.end).filter(|_| self.body.range.contains(&position));
        let Some((Instruction { op: Op::Label, .. }, rest)) = rest.and_then(<[_]>::split_first) else {
            return self.refuse(format!("%{label} is no block of this function"));
        };
        match rest.iter().position(|instruction| instruction.ends_block() || instruction.op == Op::Label) {
            Some(last) if rest[last].ends_block() => Ok(&rest[..=last]),
            _ => self.refuse(format!("the block %{label} has no end")),
        }
    }

    /// Gives the block that comes next in the same scope.
    fn read_block(&mut self, label: Id, block: &[Instruction]) -> Result<Option<Id>> {
        let mut merge = None;
        for pair in block.windows(2) {
            self.word = pair[0].word;
            match pair[0].op {
                Op::SelectionMerge => merge = Some(pair[0].operand(0)?),
                _ => self.instruction(&pair[0], &pair[1])?,
            }
        }
        let last = &block[block.len() - 1];
        self.word = last.word;
        match (last.op, merge) {
            (Op::Branch, _) => self.edge(label, last.operand(0)?),
            (Op::BranchConditional, _) => self.conditional(label, last, merge),
            (Op::Switch, Some(merge)) => self.switch(label, last, merge),
            _ => self.exit(last).map(|()| None),
        }
    }

    fn exit(&mut self, instruction: &Instruction) -> Result<()> {
        let text = match instruction.op {
            Op::Return => text!(self, "return"),
            Op::ReturnValue => text!(self, "return ", self.value(instruction.operand(0)?)?.text),
            Op::Kill | Op::TerminateInvocation => text!(self, "discard"),
            Op::IgnoreIntersectionKHR => text!(self, "ignoreIntersectionEXT"),
            Op::TerminateRayKHR => text!(self, "terminateRayEXT"),
            Op::EmitMeshTasksEXT => self.call_with_uints("EmitMeshTasksEXT", &instruction.take::<3>(0)?)?.text,
            Op::Unreachable => return self.unreachable(),
            _ => return self.refuse("a switch needs a merge instruction"),
        };
        self.emit(Statement::Exit(text));
        Ok(())
    }

    /// GLSL wants a `return` in each function with a result, even if nothing can get to it.
    fn unreachable(&mut self) -> Result<()> {
        let result = self.module.instructions[self.body.range.start].operand(0)?;
        if self.body.constructs.is_empty() && !matches!(self.shape(result)?, Shape::Void) {
            let text = text!(self, "return ", self.zero(result)?.text);
            self.emit(Statement::Exit(text));
        }
        Ok(())
    }

    fn way_to(&self, target: Id) -> Result<Way> {
        let mut is_in_switch = false;
        for (outward, &construct) in self.body.constructs.iter().rev().enumerate() {
            let ends = match construct {
                Construct::If { merge } => target == merge,
                Construct::Switch { merge, .. } if target == merge && !is_in_switch => return Ok(Way::Break),
                Construct::Switch { next_case, .. } => Some(target) == next_case,
                Construct::Loop { merge, .. } | Construct::Step { merge, .. } if target == merge => {
                    return Ok(if is_in_switch { Way::BreakThroughSwitch } else { Way::Break });
                }
                Construct::Loop { step, .. } if target == step => {
                    return Ok(if outward == 0 { Way::End } else { Way::Continue });
                }
                Construct::Step { header, .. } => target == header,
                Construct::Loop { .. } => break,
            };
            if ends {
                return if outward == 0 { Ok(Way::End) } else { self.lack("this jump out of a nested selection") };
            }
            is_in_switch |= matches!(construct, Construct::Switch { .. });
        }
        Ok(Way::Onward)
    }

    /// Takes the edge. Gives `target` if its statements come next.
    fn edge(&mut self, from: Id, target: Id) -> Result<Option<Id>> {
        self.assign_phis(from, target)?;
        self.go_to(target)
    }

    fn go_to(&mut self, target: Id) -> Result<Option<Id>> {
        match self.way_to(target)? {
            Way::Onward => return Ok(Some(target)),
            Way::End => {}
            Way::Break => self.emit(Statement::Break),
            Way::Continue => self.emit(Statement::Continue),
            Way::BreakThroughSwitch => self.break_through_switch(),
        }
        Ok(None)
    }

    fn break_through_switch(&mut self) {
        let innermost = self.body.constructs.iter().rposition(|it| matches!(it, Construct::Switch { .. })).unwrap_or(0);
        let Construct::Switch { merge, next_case, leaves_loop } = self.body.constructs[innermost] else { return };
        let flag = leaves_loop.unwrap_or_else(|| self.temporary("bool", "leavesLoop"));
        self.body.constructs[innermost] = Construct::Switch { merge, next_case, leaves_loop: Some(flag) };
        self.set_flag(flag, true);
        self.emit(Statement::Break);
    }

    fn set_flag(&mut self, flag: Value, is_set: bool) {
        let value = self.literal(is_set.into(), Scalar::Bool);
        self.assign(flag, value);
    }

    /// They all take their values at once, so one that mentions a phi is set aside if another may be assigned first.
    fn assign_phis(&mut self, from: Id, target: Id) -> Result<()> {
        let head = self.module.instructions[self.module.definition(target, self.word)?.position() + 1..].iter();
        let mut copies: Vec<(Id, Value)> = Vec::new();
        for phi in head.take_while(|it| matches!(it.op, Op::Phi | Op::Line | Op::NoLine)) {
            self.spend_many(1 + phi.operands.len() / 32)?;
            let (Op::Phi, &[ty, id, ref pairs @ ..]) = (phi.op, phi.operands) else { continue };
            let Some(&[source, _]) = pairs.as_chunks().0.iter().find(|[_, parent]| *parent == from) else {
                return self.refuse(format!("the phi %{id} has no value for the block %{from}"));
            };
            if source == id || self.state(id)?.uses.count == 0 {
                continue;
            }
            if self.is_handle(ty)? {
                return self.lack("a choice between handles");
            }
            self.name_local(id)?;
            self.state(id)?.meaning = Meaning::Stored;
            let mut value = self.value(source)?;
            if value.traits.contains(Traits::PHI) && self.mentions_any(value.text, &copies)? {
                let (ty, old) = (self.type_name(ty)?, value);
                value = self.temporary(ty, "previous");
                self.assign(value, old);
            }
            copies.push((id, value));
        }
        copies.into_iter().try_for_each(|(phi, value)| self.assign_local(phi, value.text))
    }

    fn mentions_any(&mut self, text: Text, copies: &[(Id, Value)]) -> Result<bool> {
        const MOST_SEARCHED: usize = 16;
        for &(phi, _) in copies.iter().take(MOST_SEARCHED) {
            let name = self.state(phi)?.name;
            let is_part_of_name = |&letter: &u8| letter.is_ascii_alphanumeric() || letter == b'_';
            if self.buffer.get(text).split(|letter| !is_part_of_name(letter)).any(|word| word == self.buffer.get(name))
            {
                return Ok(true);
            }
        }
        Ok(copies.len() > MOST_SEARCHED)
    }

    /// The edge, and all that follows it within the innermost construct, in a scope of its own.
    fn arm(&mut self, from: Id, target: Id) -> Result<Block> {
        self.scoped(|this| this.edge(from, target)?.map_or(Ok(()), |next| this.blocks_from(next)))
    }

    fn conditional(&mut self, label: Id, branch: &Instruction, merge: Option<Id>) -> Result<Option<Id>> {
        let [test, accept, reject] = branch.take(0)?;
        if accept == reject && merge.is_none() {
            return self.edge(label, accept);
        }
        let condition = Condition { value: self.value(test)?, is_negated: false };
        if merge.is_none() {
            // One way leaves, so the other needs no `else`.
            let leaves = |target| self.way_to(target).map(|way| !matches!(way, Way::Onward | Way::End));
            for (condition, exit, rest) in [(condition, accept, reject), (condition.negated(), reject, accept)] {
                if leaves(exit)? {
                    let accept = self.arm(label, exit)?;
                    self.emit(Statement::If { condition, accept, reject: Block::new() });
                    return self.edge(label, rest);
                }
            }
        }
        self.body.constructs.extend(merge.map(|merge| Construct::If { merge }));
        let statement = match accept == reject {
            true => {
                let always = Condition { value: self.literal(true.into(), Scalar::Bool), is_negated: false };
                Statement::If { condition: always, accept: self.arm(label, accept)?, reject: Block::new() }
            }
            false => match (self.arm(label, accept)?, self.arm(label, reject)?) {
                (accept, reject) if accept.is_empty() => {
                    Statement::If { condition: condition.negated(), accept: reject, reject: accept }
                }
                (accept, reject) => Statement::If { condition, accept, reject },
            },
        };
        self.word = branch.word;
        if !matches!(&statement, Statement::If { accept, .. } if accept.is_empty()) {
            self.emit(statement);
        }
        merge.map_or(Ok(None), |merge| self.leave_construct(merge))
    }

    fn leave_construct(&mut self, merge: Id) -> Result<Option<Id>> {
        self.body.constructs.pop();
        self.go_to(merge)
    }

    fn switch(&mut self, label: Id, branch: &Instruction, merge: Id) -> Result<Option<Id>> {
        let (selector, labels) = self.selector_and_labels(branch)?;
        let mut targets: Vec<(Id, Vec<Text>)> = Vec::new();
        let mut positions: HashMap<Id, usize> = HashMap::new();
        for (case, target) in labels.into_iter().chain([(text!(self, "default"), branch.operand(1)?)]) {
            let position = *positions.entry(target).or_insert(targets.len());
            targets.resize_with(targets.len().max(position + 1), || (target, Vec::new()));
            targets[position].1.push(case);
        }
        let targets = self.in_order_of_fallthrough(targets, &positions, merge)?;
        let start = self.body.lines.len();
        let cases = self.cases(label, targets, merge)?;
        self.word = branch.word;
        let Some(Construct::Switch { leaves_loop, .. }) = self.body.constructs.pop() else { return Ok(None) };
        if let Some(flag) = leaves_loop {
            self.set_flag(flag, false);
            self.body.lines[start..].rotate_right(1);
        }
        self.emit(Statement::Switch { selector, cases });
        if let Some(value) = leaves_loop {
            let accept = self.scoped(|this| this.leave_loop())?;
            self.emit(Statement::If {
                condition: Condition { value, is_negated: false },
                accept,
                reject: Block::new(),
            });
        }
        self.go_to(merge)
    }

    /// GLSL switches only on 32 bits, so a wider selector is first turned into the position of its case.
    fn selector_and_labels(&mut self, branch: &Instruction) -> Result<(Text, Vec<(Text, Id)>)> {
        let (selector, mut labels) = (branch.operand(0)?, Vec::new());
        let scalar = self.numeric_of(selector)?.scalar;
        if scalar.bytes() <= 4 {
            let wide = Scalar::integer(4, scalar.is_signed());
            for &[number, target] in branch.from(2).as_chunks().0 {
                labels.push((text!(self, "case ", self.literal(Bits::from(number), wide).text), target));
            }
            return Ok((self.converted(selector, wide)?.text, labels));
        }
        let (selector, mut choices) = (self.repeatable(selector)?, Vec::new());
        for (position, &[low, high, target]) in (0_u32..).zip(branch.from(2).as_chunks().0) {
            let number = self.literal(Bits(u64::from(high) << 32 | u64::from(low)), scalar);
            let test = self.binary(selector, BinaryOp::Equal, number);
            choices.push(text!(self, test.text, " ? ", position, " : "));
            labels.push((text!(self, "case ", position), target));
        }
        Ok((text!(self, &choices, "-1"), labels))
    }

    fn leave_loop(&mut self) -> Result<()> {
        let merge = self.body.constructs.iter().rev().find_map(|construct| match *construct {
            Construct::Loop { merge, .. } | Construct::Step { merge, .. } => Some(merge),
            _ => None,
        });
        merge.map_or(Ok(()), |merge| self.go_to(merge).map(drop))
    }

    /// It leaves the `switch` among the constructs.
    fn cases(&mut self, label: Id, targets: Vec<(Id, Vec<Text>)>, merge: Id) -> Result<Vec<(Vec<Text>, Block)>> {
        let mut own_blocks = Vec::new();
        for &(target, _) in &targets {
            // A case may also be entered from the one before it, so its phis are assigned before the `switch`.
            let is_own = target != merge && matches!(self.way_to(target), Ok(Way::Onward));
            if is_own {
                self.assign_phis(label, target)?;
            }
            own_blocks.push(is_own.then_some(target));
        }
        self.body.constructs.push(Construct::Switch { merge, next_case: None, leaves_loop: None });
        let mut cases = Vec::new();
        for (position, (target, labels)) in targets.into_iter().enumerate() {
            if let Some(Construct::Switch { next_case, .. }) = self.body.constructs.last_mut() {
                *next_case = own_blocks.get(position + 1).copied().flatten();
            }
            let body = match own_blocks[position] {
                Some(_) => self.scoped(|this| this.blocks_from(target))?,
                None => self.arm(label, target)?,
            };
            cases.push((labels, body));
        }
        Ok(cases)
    }

    /// The operands list a case just before the one that it falls into, but say nothing of where the default goes.
    fn in_order_of_fallthrough(
        &mut self,
        mut targets: Vec<(Id, Vec<Text>)>,
        positions: &HashMap<Id, usize>,
        merge: Id,
    ) -> Result<Vec<(Id, Vec<Text>)>> {
        let mut successors = Vec::new();
        for &(target, _) in &targets {
            successors.push(if target == merge { None } else { self.fallthrough_of(target, positions, merge)? });
        }
        let mut has_predecessor = vec![false; targets.len()];
        successors.iter().flatten().for_each(|&successor| has_predecessor[successor] = true);
        let mut ordered = Vec::new();
        for first in (0..targets.len()).filter(|&position| !has_predecessor[position]) {
            for position in std::iter::successors(Some(first), |&position| successors[position]) {
                if targets[position].1.is_empty() {
                    return self.refuse("two cases fall into one");
                }
                ordered.push((targets[position].0, std::mem::take(&mut targets[position].1)));
            }
        }
        if ordered.len() == targets.len() { Ok(ordered) } else { self.refuse("the cases fall into each other") }
    }

    /// The other case that this one leads to, found along the merges of what it holds.
    fn fallthrough_of(&mut self, case: Id, positions: &HashMap<Id, usize>, merge: Id) -> Result<Option<usize>> {
        let mut pending = vec![case];
        while let Some(label) = pending.pop() {
            self.spend()?;
            if label == merge || !matches!(self.way_to(label), Ok(Way::Onward)) {
                continue;
            }
            if let Some(&position) = positions.get(&label).filter(|_| label != case) {
                return Ok(Some(position));
            }
            let block = self.block(label)?;
            self.spend_many(block.len() / 32)?;
            let (last, own_merge) =
                (block[block.len() - 1], block.iter().rfind(|it| matches!(it.op, Op::SelectionMerge | Op::LoopMerge)));
            match (own_merge, last.op) {
                (Some(own_merge), _) => pending.push(own_merge.operand(0)?),
                (None, Op::Branch) => pending.push(last.operand(0)?),
                (None, Op::BranchConditional) => pending.extend(last.take::<2>(1)?),
                _ => {}
            }
        }
        Ok(None)
    }

    fn read_loop(&mut self, header: Id, block: &[Instruction], [merge, step]: [Id; 2]) -> Result<Option<Id>> {
        let word = block[0].word;
        self.body.constructs.push(Construct::Loop { merge, step });
        let mut body =
            self.scoped(|this| this.read_block(header, block)?.map_or(Ok(()), |next| this.blocks_from(next)))?;
        self.body.constructs.pop();
        self.body.constructs.push(Construct::Step { merge, header });
        let step = if step == header { Block::new() } else { self.scoped(|this| this.blocks_from(step))? };
        self.word = word;
        let statement =
            match (self.step_expressions(&step)?, step.first().filter(|_| step.len() == 1).and_then(exit_condition)) {
                (Some(step), _) => {
                    let condition = body.first().and_then(exit_condition);
                    body.drain(..usize::from(condition.is_some()));
                    Statement::Loop {
                        condition: condition.map(Condition::negated),
                        step,
                        body,
                        mentions: self.body.mentions,
                    }
                }
                (None, Some(condition)) => Statement::DoWhile { body, condition: condition.negated() },
                (None, None) => self.loop_with_long_step(body, step),
            };
        self.emit(statement);
        self.leave_construct(merge)
    }

    /// The statements as the third part of a `for`, if each is an expression.
    fn step_expressions(&mut self, step: &Block) -> Result<Option<Vec<Text>>> {
        if !step.iter().all(|line| matches!(line.statement, Statement::Expression(_) | Statement::Start { .. })) {
            return Ok(None);
        }
        let mut expressions = Vec::new();
        for line in step {
            match line.statement {
                Statement::Start { variable, value } => {
                    self.declare_ahead(variable)?;
                    expressions.push(text!(self, self.state(variable)?.name, " = ", value));
                }
                Statement::Expression(text) => expressions.push(text),
                _ => {}
            }
        }
        Ok(Some(expressions))
    }

    /// The step follows the body. If a `continue` must reach it too, it starts each round but the first.
    fn loop_with_long_step(&mut self, mut body: Block, step: Block) -> Statement {
        if continues(&body) {
            let (flag, outer) = (self.temporary("bool", "hasLooped"), std::mem::take(&mut self.body.lines));
            self.emit(Statement::If {
                condition: Condition { value: flag, is_negated: false },
                accept: step,
                reject: Block::new(),
            });
            self.set_flag(flag, true);
            body.splice(..0, std::mem::replace(&mut self.body.lines, outer));
            self.set_flag(flag, false);
        } else {
            body.extend(step);
        }
        Statement::Loop { condition: None, step: Vec::new(), body, mentions: self.body.mentions }
    }
}

/// The condition of `if (…) { break; }`.
fn exit_condition(line: &Line) -> Option<Condition> {
    match &line.statement {
        Statement::If { condition, accept, reject } if reject.is_empty() => {
            matches!(accept[..], [Line { statement: Statement::Break, .. }]).then_some(*condition)
        }
        _ => None,
    }
}

/// Whether the block has a `continue` of the loop around it.
fn continues(block: &Block) -> bool {
    block.iter().any(|line| match &line.statement {
        Statement::Continue => true,
        Statement::If { accept, reject, .. } => continues(accept) || continues(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|(_, body)| continues(body)),
        _ => false,
    })
}
