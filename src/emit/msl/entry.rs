//! The entry point, and the structure through which other functions reach the globals.

use super::declarations::is_constant;
use super::{Msl, Writer};
use crate::ir::{ExprId, ExprKind, FunctionId, Module, Node, Storage, VariableId};
use crate::lang::{BuiltinVariable, Stage};
use crate::lower::shape::foreign::{Access, Holder, Resource};
use crate::target::msl::MSL;
use crate::target::{ResourceKind, Supply};

/// A global that only the entry point can declare.
#[derive(Clone, Copy)]
enum Given {
    /// The structure of the attributes or the varyings.
    Ports(VariableId),
    /// A built-in input, and its attribute.
    Builtin(VariableId, &'static str),
    Resource(Resource),
    /// A built-in input, and the function that gives it.
    Computed(VariableId, &'static str),
    Shared(VariableId),
}

impl Given {
    fn of_global(module: &Module, id: VariableId) -> Option<Given> {
        let supply = module[id].builtin.map(|builtin| (MSL.variable)(builtin, module.stage));
        match (module[id].storage(), supply) {
            (Storage::Input, Some(Supply::Port(port))) => Some(match port.strip_suffix("()") {
                Some(function) => Given::Computed(id, function),
                None => Given::Builtin(id, port),
            }),
            (Storage::Input, _) => Some(Given::Ports(id)),
            (Storage::Shared, _) => Some(Given::Shared(id)),
            _ => None,
        }
    }

    fn is_parameter(&self) -> bool {
        !matches!(self, Given::Computed(..) | Given::Shared(_))
    }
}

fn mentions_a_global(module: &Module, function: FunctionId) -> bool {
    let is_global = |id: VariableId| {
        let storage = module[id].storage();
        storage != Storage::Local && !storage.is_parameter() && !is_constant(module, id)
    };
    let is_mention = |expr: ExprId| matches!(module[expr].kind, ExprKind::Variable(id) if is_global(id));
    let mut stmts = module[function].body.unwrap_or_default().ids();
    stmts.any(|stmt| module.find_expr(Node::Stmt(stmt), is_mention).is_some())
}

impl Writer<'_, Msl<'_>> {
    pub(super) fn functions(&mut self) {
        let (module, record) = (self.module, self.language.record);
        let inputs =
            module.globals.iter().filter_map(|&id| Given::of_global(module, id).filter(|_| record.alias(id).is_none()));
        let mut given = Vec::with_capacity(record.resources.len() + 2);
        given.extend(inputs);
        given.extend(record.resources.iter().copied().map(Given::Resource));
        let others = &module.call_order[..module.call_order.len() - 1];
        let free = others.iter().take_while(|&&function| !mentions_a_global(module, function)).count();
        others[..free].iter().for_each(|&function| self.function(function));
        if free == others.len() {
            self.open_entry(&given, true);
            self.private_globals();
            self.stmts(module[module.entry_point()].body.unwrap_or_default());
        } else {
            self.shader_structure(&given, &module.call_order[free..]);
            self.open_entry(&given, false);
            self.run_shader(&given);
        }
        self.close();
        self.text.push("\n");
    }

    fn private_globals(&mut self) {
        let module = self.module;
        for &id in
            module.globals.iter().filter(|&&id| module[id].storage() == Storage::Global && !is_constant(module, id))
        {
            self.text.indent(1);
            self.variable(id);
            self.text.push(";\n");
        }
    }

    fn shader_structure(&mut self, given: &[Given], methods: &[FunctionId]) {
        self.text.push("\nstruct Shader ");
        self.open();
        for &field in given {
            self.text.push(if let Given::Ports(_) = field { "    thread " } else { "    " });
            self.given_type(field);
            self.text.push(if let Given::Ports(_) | Given::Shared(_) = field { "& " } else { " " });
            self.given_name(field, true);
            self.text.push(";\n");
        }
        self.private_globals();
        methods.iter().for_each(|&method| self.function(method));
        self.close();
        self.text.push(";\n");
    }

    fn run_shader(&mut self, given: &[Given]) {
        self.text.push("    Shader ");
        let shader = self.name_own("shader");
        self.text.push(" = {");
        self.list(given, |writer, &field| writer.given_name(field, false));
        self.text.push("};\n    return ");
        self.text.repeat(shader);
        self.text.push(".run();\n");
    }

    /// Up to the last of the locals that only the entry point can have.
    fn open_entry(&mut self, given: &[Given], are_names_new: bool) {
        let module = self.module;
        self.start_function(module.entry_point());
        self.text.push(match module.stage {
            Stage::Vertex => "\nvertex ",
            Stage::Fragment if module.layout.early_fragment_tests => "\n[[early_fragment_tests]] fragment ",
            Stage::Fragment => "\nfragment ",
            _ => "\nkernel ",
        });
        self.type_name(module[module.entry_point()].result);
        self.text.push(" main0(");
        let parameters = given.iter().filter(|it| it.is_parameter());
        let has_several = parameters.clone().count() > 1;
        for (position, &parameter) in parameters.enumerate() {
            self.text.push_if(position > 0, ",");
            self.text.push_if(has_several, "\n    ");
            self.declare_given(parameter, are_names_new);
        }
        self.text.push(if has_several { "\n) " } else { ") " });
        self.open();
        for &local in given.iter().filter(|it| !it.is_parameter()) {
            self.text.indent(1);
            self.declare_given(local, are_names_new);
            self.text.push(";\n");
        }
    }

    fn declare_given(&mut self, given: Given, is_name_new: bool) {
        self.given_type(given);
        self.text.push(" ");
        self.given_name(given, is_name_new);
        match given {
            Given::Ports(_) => self.text.push(" [[stage_in]]"),
            Given::Builtin(_, attribute) => {
                [" [[", attribute, "]]"].into_iter().for_each(|piece| self.text.push(piece))
            }
            Given::Resource(Resource { kind, slot, .. }) => {
                let opening = match kind {
                    ResourceKind::UniformBuffer | ResourceKind::StorageBuffer => " [[buffer(",
                    ResourceKind::Texture | ResourceKind::Image => " [[texture(",
                    ResourceKind::Sampler => " [[sampler(",
                };
                self.numbered_piece(opening, slot.binding, ")]]");
            }
            Given::Computed(id, function) => {
                [" = ", function, "("].into_iter().for_each(|piece| self.text.push(piece));
                if self.module[id].builtin == Some(BuiltinVariable::SamplePosition) {
                    self.sample_id();
                }
                self.text.push(")");
            }
            Given::Shared(_) => {}
        }
    }

    pub(super) fn sample_id(&mut self) {
        let sample = self.module.builtin_variable(BuiltinVariable::SampleID);
        self.variable_name(sample.expect("a pass has asked for it"));
    }

    fn given_type(&mut self, given: Given) {
        match given {
            Given::Ports(id) | Given::Builtin(id, _) | Given::Computed(id, _) => self.type_name(self.module[id].ty),
            Given::Resource(resource) => self.resource_type(resource),
            Given::Shared(id) => {
                self.text.push("threadgroup ");
                let is_atomic = self.language.record.layouts.atomics.contains(&Holder::Variable(id));
                self.stored_type(self.module[id].ty, is_atomic);
            }
        }
    }

    fn resource_type(&mut self, Resource { variable, kind, access, .. }: Resource) {
        let ty = self.module[variable].ty;
        let space = match (kind, ty.as_texture()) {
            (ResourceKind::Sampler, _) => return self.text.push("sampler"),
            (_, Some(texture)) => return self.texture_type(texture, (kind == ResourceKind::Image).then_some(access)),
            (ResourceKind::UniformBuffer, None) => "constant ",
            (_, None) if access == Access::Read => "const device ",
            (_, None) => "device ",
        };
        self.text.push(space);
        self.type_name(ty);
        self.text.push("&");
    }

    fn given_name(&mut self, given: Given, is_new: bool) {
        let id = match given {
            Given::Resource(Resource { variable, kind: ResourceKind::Sampler, .. }) => {
                return if is_new { self.name_sampler(variable) } else { self.sampler_name(variable) };
            }
            Given::Resource(resource) => resource.variable,
            Given::Ports(id) | Given::Builtin(id, _) | Given::Computed(id, _) | Given::Shared(id) => id,
        };
        if is_new { self.name_variable(id) } else { self.variable_name(id) }
    }
}
