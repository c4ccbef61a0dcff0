//! The variables in sight, and which of them the expression that is being made may still read or write.

use super::types::Type;

/// They are few, so that they shadow each other. Some mean something in an output, or look like its own names.
const NAMES: [&str; 18] = [
    "a",
    "b",
    "c",
    "d",
    "e",
    "g",
    "h",
    "i",
    "j",
    "s",
    "u",
    "x",
    "_ua",
    "a_1",
    "noise1",
    "texture2D",
    "row_major",
    "ftransform",
];
/// The bit of `trace`, which only observations touch.
const TRACE: u128 = 1;

#[derive(Clone)]
pub struct Variable {
    pub name: &'static str,
    pub ty: Type,
    is_writable: bool,
    bit: u128,
}

/// Two sets of variables.
#[derive(Clone, Copy, Default)]
pub struct Access {
    reads: u128,
    writes: u128,
}

impl Access {
    fn add(&mut self, other: Access) {
        self.reads |= other.reads;
        self.writes |= other.writes;
    }
}

#[derive(Default)]
pub struct Scopes {
    /// Outermost first.
    variables: Vec<Variable>,
    /// Where each open scope but the global one starts.
    starts: Vec<usize>,
    /// What has happened in no defined order with what comes next.
    unsequenced: Access,
    /// All that the current function does.
    function: Access,
}

impl Scopes {
    pub fn enter(&mut self) {
        self.starts.push(self.variables.len());
    }

    pub fn leave(&mut self) {
        self.variables.truncate(self.starts.pop().expect("a scope is open"));
    }

    pub fn begin_function(&mut self) {
        self.function = Access::default();
        self.enter();
    }

    /// What it does to the globals.
    pub fn end_function(&mut self) -> Access {
        self.leave();
        let globals = self.next_bit() - 1;
        Access { reads: self.function.reads & globals, writes: self.function.writes & globals }
    }

    fn next_bit(&self) -> u128 {
        TRACE << (self.variables.len() + 1)
    }

    pub fn innermost(&self) -> &[Variable] {
        &self.variables[self.starts.last().map_or(0, |&start| start)..]
    }

    /// Those that the innermost scope has not taken.
    pub fn free_names(&self) -> Vec<&'static str> {
        NAMES.into_iter().filter(|&name| self.innermost().iter().all(|variable| variable.name != name)).collect()
    }

    pub fn declare(&mut self, name: &'static str, ty: Type, is_writable: bool) -> Variable {
        let variable = Variable { name, ty, is_writable, bit: self.next_bit() };
        self.variables.push(variable.clone());
        variable
    }

    pub fn readable(&self) -> Vec<Variable> {
        let is_hidden = |it: &Variable| self.variables.iter().any(|other| other.name == it.name && other.bit > it.bit);
        self.variables.iter().filter(|it| !is_hidden(it) && self.unsequenced.writes & it.bit == 0).cloned().collect()
    }

    pub fn writable(&self) -> Vec<Variable> {
        self.readable().into_iter().filter(|it| it.is_writable && self.unsequenced.reads & it.bit == 0).collect()
    }

    pub fn allows(&self, access: Access) -> bool {
        let Access { reads, writes } = self.unsequenced;
        access.reads & writes == 0 && access.writes & (reads | writes) == 0
    }

    pub fn record(&mut self, access: Access) {
        self.unsequenced.add(access);
        self.function.add(access);
    }

    pub fn read(&mut self, variable: &Variable) {
        self.record(Access { reads: variable.bit, writes: 0 });
    }

    pub fn write(&mut self, variable: &Variable) {
        self.record(Access { reads: 0, writes: variable.bit });
    }

    pub fn write_trace(&mut self) {
        self.record(Access { reads: 0, writes: TRACE });
    }

    pub fn unsequenced(&self) -> Access {
        self.unsequenced
    }

    /// Passes a sequence point: goes back to an earlier state, and gives the one to `record` afterwards.
    pub fn rewind(&mut self, earlier: Access) -> Access {
        std::mem::replace(&mut self.unsequenced, earlier)
    }

    pub fn end_expression(&mut self) {
        self.unsequenced = Access::default();
    }
}
