//! The bound on lists that unfold structures, which can be of any size.

use super::{Block, Tally, Variable};
use crate::lang::Limits;

/// What is left of the entries, and of the bytes of their names, that one list may have.
pub struct Budget {
    entries: u64,
    bytes: u64,
}

impl Budget {
    pub fn new(limits: &Limits) -> Budget {
        Budget { entries: limits.reflected_variables.into(), bytes: limits.output_bytes.into() }
    }

    /// Whether there is room for the variable's entries.
    pub fn take_entries(&mut self, variable: Variable) -> bool {
        self.take(variable, variable.tally(), variable.tally().entries.into())
    }

    /// Whether there is room for the entries of each block of the array.
    pub fn take_block(&mut self, block: Block) -> bool {
        let entries = block.fields().map(|member| u64::from(block.listed_part(member).tally().entries));
        self.take(block.0, block.0.tally(), entries.sum::<u64>().saturating_mul(block.count().into()))
    }

    /// Whether there is room for the variable and its fields at any depth.
    pub fn take_tree(&mut self, variable: Variable) -> bool {
        self.take(variable, variable.tally(), variable.tally().nodes.into())
    }

    fn take(&mut self, variable: Variable, tally: Tally, entries: u64) -> bool {
        let bytes = entries.saturating_mul(u64::from(tally.longest_path) + variable.link_name().len() as u64);
        let has_room = entries <= self.entries && bytes <= self.bytes;
        if has_room {
            self.entries -= entries;
            self.bytes -= bytes;
        }
        has_room
    }
}
