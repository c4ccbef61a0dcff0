//! Functions: which are needed, their signatures, and calls of them.

use super::places::{Form, Place};
use super::statements::{Block, Statement};
use super::values::{Declared, Meaning, Traits, Value};
use crate::lang::Stage;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::{Id, Instruction};
use crate::read::globals::qualifiers::OF_MEMORY;
use crate::read::text::{Text, put, text};
use crate::read::{Reader, Result};
use spirv::{Op, StorageClass};

/// The function that is being read.
#[derive(Default)]
pub struct Body {
    /// Where its instructions lie among the module's.
    pub range: std::ops::Range<usize>,
    pub lines: Block,
    /// The innermost open scope, and for each scope so far whether it is open.
    pub scope: u32,
    pub open_scopes: Vec<bool>,
    /// How many times a variable has been mentioned.
    pub mentions: u32,
    /// The variables to declare at its start, and the declarations of those that no id stands for.
    pub ahead: Vec<Id>,
    pub temporaries: Vec<Text>,
    /// For each local variable of a handle, what it holds.
    pub handles: hashbrown::HashMap<Id, Place>,
    pub constructs: Vec<super::flow::Construct>,
}

impl Body {
    /// Whether this is the expression of a specialization constant, where there are no statements.
    pub fn is_outside(&self) -> bool {
        self.open_scopes.is_empty()
    }
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    id: Id,
    /// Where its instructions start among the module's.
    start: usize,
    /// From `OpFunction` up to `OpFunctionEnd`.
    instructions: &'a [Instruction<'a>],
}

impl<'a> Reader<'a> {
    fn find_function(&self, id: Id) -> Result<Function<'a>> {
        let start = self.module.definition(id, self.word)?.position();
        let rest = &self.module.instructions[start..];
        match rest[1..].iter().position(|it| matches!(it.op, Op::FunctionEnd | Op::Function)) {
            Some(last) if rest[0].op == Op::Function && rest[last + 1].op == Op::FunctionEnd => {
                Ok(Function { id, start, instructions: &rest[..=last] })
            }
            _ => self.refuse(format!("%{id} is no function")),
        }
    }

    /// Those that the entry point reaches, callees first.
    pub(in crate::read) fn reachable_functions(&mut self) -> Result<Vec<Function<'a>>> {
        let entry = self.find_function(self.entry.function)?;
        let (mut order, mut path) = (Vec::new(), vec![(entry, entry.instructions)]);
        let may_lock = self.stage == Stage::Fragment && self.extensions.contains(&"GL_ARB_fragment_shader_interlock");
        self.state(self.entry.function)?.is_done = true;
        while let Some((function, rest)) = path.pop() {
            let Some(call) = rest.iter().position(|instruction| instruction.op == Op::FunctionCall) else {
                self.count_uses(function.instructions)?;
                self.locks_whole_shader |= may_lock && hides_interlock(function.instructions, function.id == entry.id);
                order.push(function);
                continue;
            };
            path.push((function, &rest[call + 1..]));
            self.word = rest[call].word;
            let callee = rest[call].operand(2)?;
            if !std::mem::replace(&mut self.state(callee)?.is_done, true) {
                path.push(self.find_function(callee).map(|callee| (callee, callee.instructions))?);
            }
        }
        Ok(order)
    }

    fn parameters_of(&self, function: Id) -> Result<impl Iterator<Item = &'a Instruction<'a>> + use<'a>> {
        let rest = &self.module.instructions[self.module.definition(function, self.word)?.position() + 1..];
        let head = rest.iter().take_while(|it| !matches!(it.op, Op::Label | Op::FunctionEnd));
        Ok(head.filter(|instruction| instruction.op == Op::FunctionParameter))
    }

    pub(in crate::read) fn function(&mut self, Function { id, start, instructions }: Function) -> Result<()> {
        self.word = instructions[0].word;
        let name = if id == self.entry.function && !self.locks_whole_shader {
            text!(self, "main")
        } else {
            self.name_global(id)?
        };
        let lines = Block::with_capacity(instructions.len() / 4);
        self.body =
            Body { range: start..start + instructions.len(), lines, open_scopes: vec![true], ..Body::default() };
        self.parameters_of(id)?.try_for_each(|parameter| self.enter_parameter(parameter))?;
        if id == self.entry.function {
            self.initialize_outputs()?;
        }
        let Some(first) = instructions.iter().find(|instruction| instruction.op == Op::Label) else {
            return self.lack("a function that is linked in later");
        };
        self.blocks_from(first.operand(0)?)?;
        let mut lines = std::mem::take(&mut self.body.lines);
        lines.pop_if(|last| matches!(last.statement, Statement::Exit(text) if self.buffer.get(text) == b"return"));
        self.word = instructions[0].word;
        self.print_head(id, name)?;
        self.print(&lines, 1)?;
        put!(self.functions, "}\n");
        self.body = Body::default();
        self.names.leave_function();
        // Only now can it be called, so that recursion is refused.
        let state = self.state(id)?;
        (state.name, state.meaning) = (name, Meaning::Value(Value::default()));
        Ok(())
    }

    /// A critical section that is too wide is only slower.
    pub(in crate::read) fn lock_whole_shader(&mut self) -> Result<()> {
        if self.locks_whole_shader {
            let name = self.state(self.entry.function)?.name;
            put!(self.functions, "\nvoid main() {\n    beginInvocationInterlockARB();\n    ", name);
            put!(self.functions, "();\n    endInvocationInterlockARB();\n}\n");
        }
        Ok(())
    }

    fn enter_parameter(&mut self, parameter: &Instruction) -> Result<()> {
        let [ty, id] = parameter.take(0)?;
        let value = Value::atom(self.name_local(id)?, Traits::empty());
        self.state(id)?.meaning = match self.shape(ty)? {
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => Meaning::Value(value),
            Shape::Pointer { class, pointee } => Meaning::Place(Place::of_variable(id, value, pointee, class)),
            _ if self.is_handle(ty)? => {
                Meaning::Place(Place::of_variable(id, value, ty, StorageClass::UniformConstant))
            }
            _ => Meaning::Value(value),
        };
        self.state(id)?.declared = Declared::Ahead;
        Ok(())
    }

    fn print_head(&mut self, id: Id, name: Text) -> Result<()> {
        let mut parameters = Vec::new();
        for parameter in self.parameters_of(id)? {
            let [ty, id] = parameter.take(0)?;
            let state = *self.state(id)?;
            let ty = if let Meaning::Place(place) = state.meaning { place.ty } else { ty };
            let declaration = self.variable_declaration(id, ty)?;
            let memory = self.module.decorations(id) & OF_MEMORY;
            parameters.push(text!(self, state.is_written.then_some("inout "), memory, declaration));
        }
        let (result, signature) = (self.type_name(self.type_of(id)?)?, self.buffer.call(name, parameters));
        let attributes = if id == self.entry.function { self.entry_attributes() } else { String::new() };
        self.functions.mark(self.word);
        put!(self.functions, "\n", result, " ", signature, attributes.as_str(), " {\n");
        for temporary in std::mem::take(&mut self.body.temporaries) {
            put!(self.functions, "    ", temporary, ";\n");
        }
        for variable in std::mem::take(&mut self.body.ahead) {
            put!(self.functions, "    ", self.local_declaration(variable)?, ";\n");
        }
        Ok(())
    }

    /// `next` is the instruction after the call.
    pub(super) fn call_function(&mut self, instruction: &Instruction, next: &Instruction) -> Result<()> {
        let [_, id, function] = instruction.take(0)?;
        let callee = *self.state(function)?;
        if !matches!(callee.meaning, Meaning::Value(_)) {
            return self.refuse("this call is recursive");
        }
        let mut arguments = Vec::new();
        for (parameter, &argument) in self.parameters_of(function)?.zip(instruction.from(3)) {
            let parameter = *self.state(parameter.operand(1)?)?;
            arguments.push(match parameter.meaning {
                Meaning::Place(_) => self.reference_argument(argument, parameter.is_written, parameter.compares)?,
                _ => self.value(argument)?,
            });
        }
        let call = self.call(callee.name, &arguments);
        let is_taken_at_once = match next.op {
            Op::ReturnValue => next.operand(0)? == id,
            Op::Store => next.operand(1)? == id && self.op_of(next.operand(0)?)? == Op::Variable,
            _ => false,
        };
        if is_taken_at_once && self.state(id)?.uses.count == 1 {
            self.state(id)?.meaning = Meaning::Value(call);
            return Ok(());
        }
        self.define_here(instruction, call)
    }

    /// GLSL copies an argument in and out, which differs from a pointer only if the callee reaches it another way too.
    fn reference_argument(&mut self, id: Id, is_written: bool, compares: Option<bool>) -> Result<Value> {
        let place = self.place(id)?;
        if self.is_handle(place.ty)? {
            return self.handle(id, compares);
        }
        if !is_written {
            return self.load(place);
        }
        if place.form != Form::Plain {
            return self.lack("a pointer to this as an argument");
        }
        self.state(place.root)?.is_written = true;
        self.reach(place)
    }
}

/// GLSL has the interlock only in `main`, outside all control flow.
fn hides_interlock(body: &[Instruction], is_entry: bool) -> bool {
    body.iter().any(|it| matches!(it.op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT))
        && !(is_entry && body.iter().filter(|it| it.op == Op::Label).count() == 1)
}
