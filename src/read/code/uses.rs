//! Counts where each result of a function is used, which decides whether its expression can move there.
//!
//! An epoch is a run of instructions in one block that ends with the first that has an effect. What is read from memory
//! keeps its value to the end of its epoch.

use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::{Reader, Result};
use spirv::{GlslStd450Op, Op};

#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// A literal that looks like an id may count too, which costs at most a variable.
    pub count: u32,
    block: Id,
    epoch: u32,
    /// For a label, the epoch in which its block ends.
    last_epoch: u32,
    pub leaves_block: bool,
    pub leaves_epoch: bool,
    pub feeds_phi: bool,
    /// Whether it leaves its block inside a pointer or a handle, whose uses do not tell of it.
    pub is_hidden: bool,
}

impl Uses {
    #[inline]
    fn add(&mut self, block: Id, epoch: u32) {
        self.count = self.count.saturating_add(1);
        self.leaves_block |= self.block != block;
        self.leaves_epoch |= self.epoch != epoch;
    }
}

impl Reader<'_> {
    pub(super) fn count_uses(&mut self, body: &[Instruction]) -> Result<()> {
        let (mut block, mut epoch, mut phis) = (0, 0, Vec::new());
        let mut passing = Vec::with_capacity(body.len() / 2);
        for instruction in body {
            self.word = instruction.word;
            match instruction.op {
                Op::Label => (block, epoch) = (instruction.operand(0)?, epoch + 1),
                Op::Phi => phis.push(instruction),
                Op::CompositeExtract | Op::CompositeConstruct => passing.push(instruction),
                _ if self.is_path(instruction)? => passing.push(instruction),
                _ if instruction.ends_block() => self.state(block)?.uses.last_epoch = epoch,
                _ => {}
            }
            self.for_each_use(instruction, |uses| uses.add(block, epoch));
            if let Some(position) = instruction.result_position() {
                let uses = &mut self.state(instruction.operand(position)?)?.uses;
                (uses.block, uses.epoch) = (block, epoch);
            }
            epoch += u32::from(has_effect(instruction));
        }
        for phi in phis {
            for &[value, parent] in phi.from(2).as_chunks().0 {
                let epoch = self.state(parent)?.uses.last_epoch;
                let uses = &mut self.state(value)?.uses;
                uses.add(parent, epoch);
                uses.feeds_phi = true;
            }
        }
        passing.into_iter().rev().try_for_each(|instruction| self.pass_uses_on(instruction))
    }

    /// Whether it gives a pointer or a handle.
    #[inline]
    fn is_path(&self, instruction: &Instruction) -> Result<bool> {
        use Op::*;
        Ok(match instruction.op {
            AccessChain | InBoundsAccessChain | PtrAccessChain | ImageTexelPointer | SampledImage | Image => true,
            Load | CopyObject | ConvertUToAccelerationStructureKHR => {
                !matches!(self.shape(instruction.operand(0)?)?, Shape::Numeric(_) | Shape::Struct(_))
            }
            _ => false,
        })
    }

    /// No variable can hold a path, so its operands are used wherever it is. And a composite or a part that nothing uses
    /// is not read, so its operands lose a use.
    #[inline]
    fn pass_uses_on(&mut self, instruction: &Instruction) -> Result<()> {
        let own = self.state(instruction.operand(1)?)?.uses;
        if matches!(instruction.op, Op::CompositeExtract | Op::CompositeConstruct) {
            if own.count == 0 {
                self.for_each_use(instruction, |uses| uses.count = uses.count.saturating_sub(1));
            }
        } else if own.count > 1 || own.leaves_block || own.leaves_epoch {
            self.for_each_use(instruction, |uses| {
                uses.count = uses.count.saturating_add(own.count.saturating_sub(1));
                uses.leaves_block |= own.leaves_block;
                uses.leaves_epoch |= own.leaves_epoch;
                uses.is_hidden |= own.leaves_block;
            });
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_unused(&mut self, instruction: &Instruction) -> Result<bool> {
        Ok(self.state(instruction.operand(1)?)?.uses.count == 0)
    }

    /// Visits each value as often as the instruction's text mentions it.
    #[inline]
    fn for_each_use(&mut self, instruction: &Instruction, mut visit: impl FnMut(&mut Uses)) {
        let rows;
        let (first, most) = match instruction.op {
            Op::Phi | Op::Label | Op::Line | Op::SelectionMerge | Op::LoopMerge | Op::Branch | Op::Variable => return,
            Op::BranchConditional | Op::Switch => (0, 1),
            Op::Store | Op::CopyMemory => (0, 2),
            Op::Load | Op::CompositeExtract | Op::ArrayLength => (2, 1),
            Op::VectorShuffle if instruction.operands.get(2) == instruction.operands.get(3) => (2, 1),
            Op::CompositeConstruct if self.repeated_scalar(instruction).is_some() => (2, 1),
            Op::CompositeInsert | Op::VectorShuffle => (2, 2),
            Op::ExtInst => (4, usize::MAX),
            _ => (instruction.result_position().map_or(0, |position| position + 1), usize::MAX),
        };
        let mut operands = &instruction.from(first)[..most.min(instruction.from(first).len())];
        if instruction.op == Op::CompositeConstruct
            && let Some((found, count)) = self.transposed_rows(instruction)
        {
            rows = found;
            operands = &rows[..count];
        }
        for slot in operands.iter().filter_map(|&operand| self.module.find(operand)) {
            visit(&mut self.states[slot].uses);
        }
    }
}

#[inline]
fn has_effect(instruction: &Instruction) -> bool {
    use Op::*;
    const WRITES: [u32; 2] = [GlslStd450Op::Modf as u32, GlslStd450Op::Frexp as u32];
    match instruction.op {
        FunctionCall | ReportIntersectionKHR | RayQueryProceedKHR | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => {
            true
        }
        ExtInst => instruction.operands.get(3).is_some_and(|number| WRITES.contains(number)),
        op => instruction.is_statement() || (AtomicLoad as u32..=AtomicXor as u32).contains(&(op as u32)),
    }
}
