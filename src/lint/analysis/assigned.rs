//! Which scalars of each variable have been assigned, on some path and on every path.
//!
//! A variable's state only grows. A branch is undone when it ends, and what it gained is merged with the other's, so
//! the work is that of the assignments, and not of all the variables.

use crate::arena::reusable;
use crate::ir::{ExprId, VariableId};

/// A bit for each scalar of a variable. One with more than 64 is taken as a whole.
pub type Components = u64;

#[derive(Clone, Copy, PartialEq)]
pub struct Assignment {
    pub on_some_path: Components,
    pub on_every_path: Components,
}

impl Assignment {
    pub const NONE: Assignment = Assignment::of(0);
    pub const WHOLE: Assignment = Assignment::of(Components::MAX);

    pub const fn of(components: Components) -> Assignment {
        Assignment { on_some_path: components, on_every_path: components }
    }
}

/// A read of something that may have no value yet.
#[derive(Clone, Copy)]
pub struct UnsetRead {
    pub variable: VariableId,
    pub expr: ExprId,
    /// The first token of its statement.
    pub(super) statement: u32,
    /// Those that it reads and that may be unset.
    pub components: Components,
    /// Whether no path at all has assigned them.
    pub is_certain: bool,
}

/// How a branch ends, for the code after it.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Falls,
    /// With `break` or `continue`, so that what it assigned can still be read.
    Jumps,
    Returns,
}

/// A branch that has been undone.
#[derive(Clone, Copy)]
pub struct Branch {
    first_gain: usize,
    ending: Ending,
}

#[derive(Default)]
pub struct Assigned {
    /// By variable.
    states: Vec<Assignment>,
    /// The earlier state for each change.
    trail: Vec<(VariableId, Assignment)>,
    /// A stack of what branches gained.
    gains: Vec<(VariableId, Assignment)>,
    /// By variable: what the first of two branches surely assigned. It is zero outside a merge.
    in_first: Vec<Components>,
}

reusable!(Assigned { storage: states, trail, gains, in_first; values: });

impl Assigned {
    pub fn make_room(&mut self, variables: usize) {
        self.states.resize(variables, Assignment::WHOLE);
        self.in_first.resize(variables, 0);
    }

    #[inline]
    pub fn state(&self, variable: VariableId) -> Assignment {
        self.states[variable.index()]
    }

    pub fn start(&mut self, variable: VariableId, state: Assignment) {
        self.states[variable.index()] = state;
    }

    #[inline]
    pub fn grow(&mut self, variable: VariableId, gain: Assignment) {
        let state = &mut self.states[variable.index()];
        let grown = Assignment {
            on_some_path: state.on_some_path | gain.on_some_path,
            on_every_path: state.on_every_path | gain.on_every_path,
        };
        if grown != *state {
            self.trail.push((variable, std::mem::replace(state, grown)));
        }
    }

    /// Where a branch starts, for [`undo`](Self::undo).
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize, ending: Ending) -> Branch {
        let first_gain = self.gains.len();
        for (variable, earlier) in self.trail.drain(mark..).rev() {
            self.gains.push((variable, std::mem::replace(&mut self.states[variable.index()], earlier)));
        }
        Branch { first_gain, ending }
    }

    /// Goes on after the two branches that were undone last.
    pub fn merge(&mut self, first: Branch, second: Branch) {
        let gains = std::mem::take(&mut self.gains);
        let (of_first, of_second) = (&gains[first.first_gain..second.first_gain], &gains[second.first_gain..]);
        for &(variable, gain) in of_first.iter().filter(|_| first.ending != Ending::Returns) {
            self.in_first[variable.index()] |= gain.on_every_path;
            let on_every_path = if second.ending == Ending::Falls { 0 } else { gain.on_every_path };
            self.grow(variable, Assignment { on_every_path, ..gain });
        }
        for &(variable, gain) in of_second.iter().filter(|_| second.ending != Ending::Returns) {
            let on_every_path = match (first.ending, second.ending) {
                (Ending::Falls, Ending::Falls) => gain.on_every_path & self.in_first[variable.index()],
                (Ending::Falls, _) => 0,
                _ => gain.on_every_path,
            };
            self.grow(variable, Assignment { on_every_path, ..gain });
        }
        of_first.iter().for_each(|(variable, _)| self.in_first[variable.index()] = 0);
        self.gains = gains;
        self.gains.truncate(first.first_gain);
    }
}
