//! Puts the body of a function that is called once in the place of that call.
//!
//! Its parameters and its result become locals, and so keep their precisions. Most of those are inlined in turn.

use super::DEEPEST;
use super::census::{Census, Effects, for_each_index_access, is_local};
use crate::ir::{
    Block, Contents, ExprId, ExprKind, Function, FunctionId, Module, Node, QualifierFlags, Stmt, StmtId, StmtKind,
    Storage, Variable, VariableId,
};
use crate::lang::{BinaryOp, Type};
use crate::lower::context::Lowering;
use crate::lower::drivers::constructors::is_path;

/// A larger body stays a function, so that a long chain of calls takes no quadratic time.
const MOST_NODES: usize = 4000;

/// Whether it changed anything.
pub fn inline_functions(module: &mut Module, census: &Census) -> bool {
    let heights = vec![None; module.functions.all().len()];
    let mut inliner =
        Inliner { module, census, heights, has_inlinable: false, hoisted: Vec::new(), has_changed: false };
    for position in 0..inliner.module.call_order.len() {
        let function = inliner.module.call_order[position];
        inliner.block(inliner.module[function].body.unwrap_or_default(), 0);
        if census.calls(function) == 1 {
            let height = height_if_inlinable(inliner.module, function);
            inliner.heights[function.index()] = height;
            inliner.has_inlinable |= height.is_some();
        }
    }
    inliner.has_changed
}

/// A function with a result must have a `return`, even if none of them can run.
pub fn restore_returns(cx: &mut Lowering) {
    for position in 0..cx.module.call_order.len() {
        let id = cx.module.call_order[position];
        let Function { result, result_precision, body: Some(body), .. } = cx.module[id] else { continue };
        if result == Type::VOID || cx.module.any_stmt(body, |kind| matches!(kind, StmtKind::Return(_))) {
            continue;
        }
        let local = cx.module.add_local("result", result, result_precision);
        let ending = [StmtKind::Declare(local), StmtKind::Return(Some(cx.module.mention(local)))];
        let ending = cx.module.stmts.add_list(ending.map(Stmt::generated));
        cx.module[id].body = Some(cx.module.join(body, ending));
    }
}

struct Inliner<'a> {
    module: &'a mut Module,
    census: &'a Census,
    /// For each function that can be inlined, the levels of its statements.
    heights: Vec<Option<u16>>,
    has_inlinable: bool,
    /// What must run before the present statement.
    hoisted: Vec<StmtKind>,
    has_changed: bool,
}

/// It must leave only at its end. ESSL 1.00 cannot copy arrays, as parameters would need.
fn height_if_inlinable(module: &Module, id: FunctionId) -> Option<u16> {
    let function = &module[id];
    let body = function.body?;
    let returns_last = matches!(module[body].last(), Some(Stmt { kind: StmtKind::Return(Some(_)), .. }));
    let before_return = body.first(body.len() - usize::from(returns_last));
    let is_copied = |ty| {
        let contents = module.types.contents(ty);
        !contents.contains(Contents::ARRAY) || contents.intersects(Contents::OPAQUE)
    };
    let fits = (returns_last || function.result == Type::VOID)
        && !module.any_stmt(before_return, |kind| matches!(kind, StmtKind::Return(_)))
        && is_copied(function.result)
        && module[function.parameters].iter().all(|parameter| is_copied(parameter.ty));
    let mut nodes = 0;
    let height = body.ids().map(|stmt| measure(module, Node::Stmt(stmt), &mut nodes)).max().unwrap_or(0);
    (fits && nodes <= MOST_NODES).then_some(height)
}

/// The levels of statements from `node` down. It counts all nodes.
fn measure(module: &Module, node: Node, nodes: &mut usize) -> u16 {
    *nodes += 1;
    let mut below = 0;
    module.for_each_child(node, |child| below = below.max(measure(module, child, nodes)));
    below + u16::from(matches!(node, Node::Stmt(_)))
}

impl Inliner<'_> {
    fn block(&mut self, stmts: Block, depth: u16) {
        stmts.ids().for_each(|stmt| self.stmt(stmt, depth + 1));
    }

    fn stmt(&mut self, id: StmtId, depth: u16) {
        let kind = self.module[id].kind;
        let head = match kind {
            StmtKind::Declare(local) => self.module[local].initializer,
            StmtKind::Expr(expr) => Some(expr),
            StmtKind::Return(value) => value,
            StmtKind::If { condition, accept, reject, .. } => {
                self.block(accept, depth);
                self.block(reject, depth);
                Some(condition)
            }
            StmtKind::Switch { selector, cases, .. } => {
                cases.ids().for_each(|case| self.block(self.module[case].body, depth));
                Some(selector)
            }
            StmtKind::Loop(repeat) => return self.block(repeat.body, depth),
            _ => None,
        };
        let Some(head) = head.filter(|_| self.has_inlinable) else { return };
        let is_void = self.module[head].ty == Type::VOID;
        let is_gone = self.hoist_from_head(head, depth) && is_void;
        if !self.hoisted.is_empty() {
            self.hoisted.extend((!is_gone).then_some(kind));
            self.module.expand(id, self.hoisted.drain(..).map(Stmt::generated));
            self.has_changed = true;
        }
    }

    /// Whether `head` itself was a call that is now inlined.
    fn hoist_from_head(&mut self, head: ExprId, depth: u16) -> bool {
        let ExprKind::Assign { op, target, value } = self.module[head].kind else {
            return self.hoist_from_value(head, depth);
        };
        let (mut has_index, mut effects) = (false, Effects::empty());
        for_each_index_access(self.module, target, &mut |access| {
            has_index = true;
            effects |= self.census.effects_of_access(self.module, access);
        });
        let sees_effects = (op.is_some() || has_index) && !self.census.is_pure(self.module, value);
        if !sees_effects && !effects.intersects(Effects::WRITES) {
            self.hoist_from_value(value, depth);
        }
        false
    }

    /// Nothing can tell when the parts of a pure value are computed. Of any other, only the whole can move.
    fn hoist_from_value(&mut self, value: ExprId, depth: u16) -> bool {
        if self.census.is_pure(self.module, value) {
            self.hoist_from_operands(value, depth);
        }
        self.hoist(value, depth)
    }

    fn hoist_from_operands(&mut self, id: ExprId, depth: u16) {
        let always_evaluated = match self.module[id].kind {
            _ if self.module[id].value.is_some() || self.module[id].ty == Type::VOID => 0,
            ExprKind::Select { .. } | ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or | BinaryOp::Comma, .. } => 1,
            _ => usize::MAX,
        };
        let operands = self.module[id].kind.operands();
        for position in 0..operands.count.min(always_evaluated) {
            let operand = operands.get(self.module, position);
            if self.module[operand].ty != Type::VOID {
                self.hoist_from_operands(operand, depth);
                self.hoist(operand, depth);
            }
        }
    }

    fn hoist(&mut self, call: ExprId, depth: u16) -> bool {
        let ExprKind::Call { function, arguments } = self.module[call].kind else { return false };
        let (callee, arguments) = (self.module[function], self.module[arguments].to_vec());
        let has_room = self.heights[function.index()].is_some_and(|height| depth + height <= DEEPEST);
        if !has_room || !self.can_bind(function, &arguments) {
            return false;
        }
        let mut body = callee.body.unwrap_or_default();
        let mut bound = Vec::new();
        for (parameter, argument) in callee.parameters.ids().zip(arguments) {
            if is_copied_in(self.module, parameter) {
                let Variable { qualifiers, initializer, .. } = &mut self.module[parameter];
                qualifiers.storage = Storage::Local;
                qualifiers.flags -= QualifierFlags::CONST;
                *initializer = Some(argument);
                self.hoisted.push(StmtKind::Declare(parameter));
            } else {
                bound.push((parameter, argument));
            }
        }
        bind(self.module, body, &bound);
        let mut result = None;
        if let Some(&Stmt { kind: StmtKind::Return(Some(value)), .. }) = self.module[body].last() {
            let local = self.module.add_local("result", callee.result, callee.result_precision);
            self.module[local].initializer = Some(value);
            let mention = self.module.mention(local);
            self.module.replace(call, mention);
            body = body.first(body.len() - 1);
            result = Some(StmtKind::Declare(local));
        }
        self.hoisted.push(StmtKind::Sequence(body));
        self.hoisted.extend(result);
        true
    }

    /// A handle, and a variable that is written back, stand for their parameters.
    fn can_bind(&self, function: FunctionId, arguments: &[ExprId]) -> bool {
        let module = &*self.module;
        let mut written = Vec::new();
        module[function].parameters.ids().zip(arguments).all(|(parameter, &argument)| {
            if is_copied_in(module, parameter) {
                return self.census.is_pure(module, argument);
            }
            let has_precision = module[argument].precision == module[parameter].qualifiers.precision;
            if !module[parameter].storage().is_written_back() {
                return has_precision && is_path(module, argument);
            }
            let ExprKind::Variable(variable) = module[argument].kind else { return false };
            let is_new = !written.contains(&variable);
            written.push(variable);
            has_precision && is_new && is_local(module, variable)
        })
    }
}

fn is_copied_in(module: &Module, parameter: VariableId) -> bool {
    module[parameter].storage() == Storage::ParameterIn && !module.types.is_opaque(module[parameter].ty)
}

fn bind(module: &mut Module, body: Block, bound: &[(VariableId, ExprId)]) {
    let mut mentions = Vec::new();
    for stmt in body.ids() {
        module.walk(Node::Stmt(stmt), &mut |node| {
            if let Node::Expr(id) = node
                && let ExprKind::Variable(variable) = module[id].kind
                && let Some(&(_, argument)) = bound.iter().find(|&&(parameter, _)| parameter == variable)
            {
                mentions.push((id, argument));
            }
            true
        });
    }
    for (mention, argument) in mentions {
        let copy = module.duplicate(argument);
        module.replace(mention, copy);
    }
}
