//! Short names for all that neither the API nor another stage looks up.

use super::census::{Access, for_each_access, for_each_root};
use crate::arena::List;
use crate::ir::{FunctionId, Module, Node, QualifierFlags, Stmt, StmtKind, StructKind, Usage, VariableId};
use crate::lang::{Name, StructId, Type};
use crate::lower::context::Lowering;
use crate::lower::header::StructMark;
use crate::preprocess::fixed_name;
use hashbrown::HashSet;

/// The commonest in GLSL come first, which helps a compressor.
const LETTERS: &[u8] = b"etoranicvlfsmupxdgyhbzwkjqCPTMRSDLFNAEIUVBGOWXYZHJKQ";

/// Also marks the structures that nothing uses.
pub fn shorten_names(cx: &mut Lowering) {
    let module = &mut *cx.module;
    let interface = module.globals.iter().copied().filter(|&id| !is_private(module, id));
    let shared_structs = structs_within(module, interface.clone().map(|id| module[id].ty));
    let mut taken: HashSet<String> = interface.map(|id| module.name(module[id].name).to_owned()).collect();
    for &id in &shared_structs {
        let fields = module[module.types[id].fields].iter().map(|field| field.name);
        taken.extend(fields.chain([module.types[id].name]).map(|name| module.name(name).to_owned()));
    }
    let used_structs = structs_within(module, used_types(module));
    let mut namer = Namer { module, taken, names: Vec::new(), tried: 0, structs: 0, slots: Vec::new() };
    let mut renamed = Vec::new();
    for (id, definition) in namer.module.types.structs() {
        if !used_structs.contains(&id) {
            cx.header.struct_marks.insert(id, StructMark::Unused);
        } else if !shared_structs.contains(&id) && matches!(definition.kind, StructKind::Global | StructKind::Local) {
            renamed.push(id);
        }
    }
    namer.rename_structs(&renamed);
    namer.rename_globals();
}

fn is_private(module: &Module, id: VariableId) -> bool {
    !module[id].storage().is_interface() && module[id].builtin.is_none()
}

fn used_types(module: &Module) -> impl Iterator<Item = Type> + use<> {
    let mut types: HashSet<_> = module.globals.iter().map(|&id| module[id].ty).collect();
    for &function in &module.call_order {
        types.insert(module[function].result);
        types.extend(module[module[function].parameters].iter().map(|parameter| parameter.ty));
    }
    let initializers = module.globals.iter().filter_map(|&global| module[global].initializer);
    for root in initializers.map(Node::Expr).chain(module.reachable_stmts().map(Node::Stmt)) {
        module.walk(root, &mut |node| {
            match node {
                Node::Expr(id) if module[id].becomes_literal() => return false,
                Node::Expr(id) => types.extend(Some(module[id].ty).filter(|ty| !ty.is_numeric())),
                Node::Stmt(id) => {
                    if let StmtKind::Declare(local) = module[id].kind {
                        types.insert(module[local].ty);
                    }
                }
            }
            true
        });
    }
    types.into_iter()
}

fn structs_within(module: &Module, types: impl Iterator<Item = Type>) -> HashSet<StructId> {
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(types));
    while let Some(ty) = pending.pop() {
        if let Some(id) = module.types.innermost(ty).as_struct().filter(|&id| found.insert(id)) {
            pending.extend(module[module.types[id].fields].iter().map(|field| field.ty));
        }
    }
    found
}

/// Gives out slots, which are positions in one list of short names.
struct Namer<'a> {
    module: &'a mut Module,
    taken: HashSet<String>,
    names: Vec<Name>,
    /// How many spellings have been looked at.
    tried: usize,
    /// The structures have the first slots, which not even a field takes: some parsers know a type by its name alone.
    structs: usize,
    /// The slots that the present function's locals may take, by how many others are in scope.
    slots: Vec<usize>,
}

impl Namer<'_> {
    fn name(&mut self, slot: usize) -> Name {
        while self.names.len() <= slot {
            let spelling = spelling(self.tried);
            self.tried += 1;
            if !self.taken.contains(&spelling) && fixed_name(&spelling).is_none() {
                self.names.push(self.module.names.add(&spelling));
            }
        }
        self.names[slot]
    }

    fn rename_structs(&mut self, ids: &[StructId]) {
        self.structs = ids.len();
        for (slot, &id) in ids.iter().enumerate() {
            self.module.types[id].name = self.name(slot);
            self.module.types[id].kind = StructKind::Global;
            for (field, slot) in self.module.types[id].fields.ids().zip(self.structs..) {
                self.module[field].name = self.name(slot);
            }
        }
    }

    fn rename_variable(&mut self, id: VariableId, slot: usize) {
        self.module[id].name = self.name(slot);
        self.module[id].usage |= Usage::VERBATIM;
    }

    fn rename_globals(&mut self) {
        let mut slots = self.structs..;
        let mut variable_slots = vec![None; self.module.variables.all().len()];
        let mut function_slots = vec![None; self.module.functions.all().len()];
        let functions = self.module.call_order.clone();
        for (&function, slot) in functions[..functions.len() - 1].iter().zip(&mut slots) {
            self.module[function].name = self.name(slot);
            self.module[function].usage |= Usage::VERBATIM;
            function_slots[function.index()] = Some(slot);
        }
        let globals: Vec<_> = self.module.globals.iter().copied().filter(|&id| is_private(self.module, id)).collect();
        for (global, slot) in globals.into_iter().zip(slots) {
            self.rename_variable(global, slot);
            variable_slots[global.index()] = Some(slot);
        }
        for function in functions {
            // A local may hide any global that its function does not mention.
            let mut mentioned = HashSet::new();
            for_each_root(self.module, function, |root| {
                for_each_access(self.module, root, &mut |access| match access {
                    Access::Read { variable, .. } | Access::Write { variable, .. } => {
                        mentioned.extend(variable_slots[variable.index()]);
                    }
                    Access::Call(callee) => mentioned.extend(function_slots[callee.index()]),
                    Access::Builtin(_) => {}
                });
            });
            self.rename_locals(function, &mentioned);
        }
    }

    fn rename_locals(&mut self, function: FunctionId, mentioned: &HashSet<usize>) {
        self.slots.clear();
        let parameters = self.module[function].parameters;
        for (in_scope, parameter) in parameters.ids().enumerate() {
            self.rename_local(parameter, in_scope, mentioned);
            self.module[parameter].qualifiers.flags -= QualifierFlags::CONST;
        }
        self.rename_in(self.module[function].body.unwrap_or_default(), parameters.len(), mentioned);
    }

    fn rename_local(&mut self, local: VariableId, in_scope: usize, mentioned: &HashSet<usize>) {
        if in_scope == self.slots.len() {
            let next = self.slots.last().map_or(self.structs, |last| last + 1);
            self.slots.extend((next..).find(|slot| !mentioned.contains(slot)));
        }
        self.rename_variable(local, self.slots[in_scope]);
    }

    /// Gives how many locals are in scope after `stmts`.
    fn rename_in(&mut self, stmts: List<Stmt>, mut in_scope: usize, mentioned: &HashSet<usize>) -> usize {
        for stmt in stmts.ids() {
            match self.module[stmt].kind {
                StmtKind::Declare(local) => {
                    self.rename_local(local, in_scope, mentioned);
                    in_scope += 1;
                }
                StmtKind::If { accept, reject, .. } => {
                    self.rename_in(accept, in_scope, mentioned);
                    self.rename_in(reject, in_scope, mentioned);
                }
                StmtKind::Loop(repeat) => {
                    let in_body = self.rename_in(repeat.init, in_scope, mentioned);
                    self.rename_in(repeat.body, in_body, mentioned);
                }
                StmtKind::Switch { cases, .. } => {
                    cases
                        .ids()
                        .fold(in_scope, |in_scope, case| self.rename_in(self.module[case].body, in_scope, mentioned));
                }
                _ => {}
            }
        }
        in_scope
    }
}

/// All names of one letter, then those of two, and so on.
fn spelling(number: usize) -> String {
    let last = char::from(LETTERS[number % LETTERS.len()]);
    let mut spelling = (number / LETTERS.len()).checked_sub(1).map_or(String::new(), spelling);
    spelling.push(last);
    spelling
}
