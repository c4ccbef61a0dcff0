//! Who calls whom: recursion, missing bodies, the depth of calls, and the order in which functions are written out.

use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{Function, FunctionId};
use crate::lang::{Feature, Resource};
use crate::source::Span;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Call {
    /// `None` in a global's initializer, which `main` will run.
    caller: Option<FunctionId>,
    callee: FunctionId,
    span: Span,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The next of its calls to follow.
    next_call: usize,
    state: State,
    /// The longest chain of calls from it, itself included.
    depth: u32,
    is_reached: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    New,
    Open,
    Done,
}

#[derive(Default)]
pub struct CallGraph {
    calls: Vec<Call>,
    /// By function.
    nodes: Vec<Node>,
    /// The functions being visited. The walk keeps its own stack, since a chain of calls can be of any length.
    path: Vec<FunctionId>,
    /// Each function that has a body, with the expressions in that.
    pub bodies: Vec<(FunctionId, Range<usize>)>,
    pub return_in_main: Option<Span>,
    pub first_discard: Option<Span>,
}

crate::arena::reusable!(CallGraph { storage: calls, nodes, path, bodies; values: return_in_main, first_discard });

impl CallGraph {
    pub fn add(&mut self, caller: Option<FunctionId>, callee: FunctionId, span: Span) {
        self.calls.push(Call { caller, callee, span });
    }

    /// The next call of `caller` that has not been followed.
    fn next_call(&mut self, caller: FunctionId) -> Option<Call> {
        let node = &mut self.nodes[caller.index()];
        let call = *self.calls.get(node.next_call).filter(|call| call.caller == Some(caller))?;
        node.next_call += 1;
        Some(call)
    }

    fn calls_of(&self, caller: FunctionId) -> impl Iterator<Item = &Call> {
        self.calls[..self.nodes[caller.index()].next_call]
            .iter()
            .rev()
            .take_while(move |call| call.caller == Some(caller))
    }
}

impl Checker<'_> {
    pub(super) fn order_calls(&mut self) {
        let (graph, main) = (&mut self.buffers.calls, self.module.main);
        graph.calls.iter_mut().for_each(|call| call.caller = call.caller.or(main));
        let rank = |call: &Call| (call.caller.map_or(0, |caller| caller.index() + 1), call.span.start as usize);
        graph.calls.sort_unstable_by_key(rank);
        graph.nodes.resize(self.module.functions.all().len(), Node::default());
        for (position, call) in graph.calls.iter().enumerate().rev() {
            if let Some(caller) = call.caller {
                graph.nodes[caller.index()].next_call = position;
            }
        }
        for function in self.module.functions.ids().filter(|&function| Some(function) != main).chain(main) {
            self.visit_calls(function);
        }
        self.keep_reached_functions();
        self.check_bodies();
    }

    /// Adds `root` to the order, after all that it calls.
    fn visit_calls(&mut self, root: FunctionId) {
        self.enter_function(root);
        while let Some(&function) = self.buffers.calls.path.last() {
            match self.buffers.calls.next_call(function) {
                Some(call) => self.follow_call(call),
                None => self.leave_function(function),
            }
        }
    }

    fn enter_function(&mut self, function: FunctionId) {
        let graph = &mut self.buffers.calls;
        if graph.nodes[function.index()].state == State::New {
            graph.nodes[function.index()].state = State::Open;
            graph.path.push(function);
        }
    }

    fn follow_call(&mut self, Call { callee, span, .. }: Call) {
        let function = self.module[callee];
        if self.buffers.calls.nodes[callee.index()].state == State::Open {
            self.report_for_link(
                Code::Recursion,
                span,
                format!("this call makes `{}` recursive", self.name(function.name)),
            )
            .label(function.span, "it leads back here");
        }
        self.enter_function(callee);
    }

    fn leave_function(&mut self, function: FunctionId) {
        let graph = &mut self.buffers.calls;
        let depth = 1 + graph.calls_of(function).map(|call| graph.nodes[call.callee.index()].depth).max().unwrap_or(0);
        (graph.nodes[function.index()].state, graph.nodes[function.index()].depth) = (State::Done, depth);
        graph.path.pop();
        self.module.call_order.push(function);
        let limit = Resource::MaxCallStackDepth;
        if self.config.options.limit_call_stack_depth && depth == self.config.resources.count(limit).saturating_add(1) {
            self.check_resource(self.module[function].span, depth.into(), limit, "the depth of calls from here is");
        }
    }

    fn keep_reached_functions(&mut self) {
        let graph = &mut self.buffers.calls;
        if let Some(main) = self.module.main {
            graph.nodes[main.index()].is_reached = true;
        }
        // Callers come after their callees, so one sweep from the end reaches everything.
        for &caller in self.module.call_order.iter().rev() {
            let Node { is_reached: true, next_call, .. } = graph.nodes[caller.index()] else { continue };
            for call in graph.calls[..next_call].iter().rev().take_while(|call| call.caller == Some(caller)) {
                graph.nodes[call.callee.index()].is_reached = true;
            }
        }
        self.module.call_order.retain(|function| graph.nodes[function.index()].is_reached);
        let unreached = &mut self.module.notes.unreached;
        for (_, body) in graph.bodies.iter().filter(|(function, _)| !graph.nodes[function.index()].is_reached) {
            match unreached.last_mut() {
                Some(last) if last.end == body.start => last.end = body.end,
                _ => unreached.push(body.clone()),
            }
        }
    }

    /// Desktop GLSL needs only the bodies that `main` reaches.
    fn check_bodies(&mut self) {
        let needs_all = !Feature::SeveralUnits.is_in(self.dialect);
        for position in 0..self.buffers.calls.calls.len() {
            let Call { caller, callee, span } = self.buffers.calls.calls[position];
            let Function { name, body: None, span: declared, .. } = self.module[callee] else { continue };
            let is_needed =
                caller.is_some_and(|caller| needs_all || self.buffers.calls.nodes[caller.index()].is_reached);
            if is_needed && !self.tree.is_cut_short && self.buffers.excused.insert(name) {
                let message = format!("`{}` is called, but has no body", self.name(name));
                self.report_for_link(Code::UndefinedFunction, span, message).label(declared, "declared here");
            }
        }
    }
}
