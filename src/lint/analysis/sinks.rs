//! Follows a [`Trace`] into the functions that a value is passed to.

use super::facts::Analysis;
use super::origins::{Origins, Trace};
use crate::ir::{ExprId, ExprKind, FunctionId, Module};
use hashbrown::HashMap;

/// Places that a value with some property must not reach. `T` describes one.
pub struct Sinks<T> {
    /// Each with the source that reaches it.
    reached: Vec<(T, ExprId)>,
    /// The first sink that each parameter of each function reaches.
    by_parameter: HashMap<(FunctionId, usize), T>,
}

impl<T> Default for Sinks<T> {
    fn default() -> Self {
        Sinks { reached: Vec::new(), by_parameter: HashMap::new() }
    }
}

impl<T: Copy> Sinks<T> {
    /// Adds a sink in `function`, which gets a value with this trace.
    pub fn add(&mut self, function: FunctionId, trace: Trace, sink: T) {
        if let Some(source) = trace.source {
            return self.reached.push((sink, source));
        }
        let positions = 0..(u32::BITS - trace.parameters.leading_zeros()) as usize;
        for position in positions.filter(|&position| trace.has_parameter(position)) {
            self.by_parameter.entry((function, position)).or_insert(sink);
        }
    }

    /// The sinks that are reached, directly or through calls, each with its source.
    pub fn reached(mut self, module: &Module, analysis: &Analysis, trace: fn(Origins) -> Trace) -> Vec<(T, ExprId)> {
        if self.by_parameter.is_empty() {
            return self.reached;
        }
        for site in &analysis.calls {
            let ExprKind::Call { function, arguments } = module[site.expr].kind else { continue };
            for (position, &argument) in module[arguments].iter().enumerate() {
                if let Some(&sink) = self.by_parameter.get(&(function, position)) {
                    self.add(site.function, trace(analysis.origins(argument)), sink);
                }
            }
        }
        self.reached
    }
}
