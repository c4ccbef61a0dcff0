//! Who does a project's work. The library starts no thread itself.

use crate::compiler::Compiler;
use std::sync::OnceLock;

/// Runs tasks that do not depend on each other. A [`Compiler`] runs them one by one; a caller with threads can do better.
pub trait Workers {
    /// Calls `task` once with each number below `count`, in any order, and with any compiler. A task changes the
    /// compiler's [`Config`](crate::Config).
    fn run(&mut self, count: usize, task: &(dyn Fn(usize, &mut Compiler) + Sync));
}

impl Workers for Compiler {
    fn run(&mut self, count: usize, task: &(dyn Fn(usize, &mut Compiler) + Sync)) {
        (0..count).for_each(|index| task(index, self));
    }
}

/// The results are in the order of the items.
pub fn map<T: Sync, R: Send + Sync>(
    workers: &mut dyn Workers,
    items: &[T],
    task: impl Fn(&T, &mut Compiler) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    workers.run(items.len(), &|index, compiler| drop(results[index].set(task(&items[index], compiler))));
    results.into_iter().map(|result| result.into_inner().expect("the workers run every task")).collect()
}
