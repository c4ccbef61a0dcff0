//! The inputs or the outputs of a stage, as the fields of a structure.

use super::takes_primitives;
use super::transfers::{End, Transfer};
use crate::ir::{Field, Layout, Module, QualifierFlags, Qualifiers, Storage, StructKind, Usage, Variable, VariableId};
use crate::lang::{BuiltinVariable, Name, Precision, Scalar, Stage, Type};
use crate::lower::context::Lowering;
use crate::lower::shape::foreign::ports::{Port, for_each_leaf, is_on_side};
use crate::lower::shape::foreign::uses::Use;
use crate::source::Span;
use crate::target::{Capabilities, Supply};

/// Direct3D matches two stages by the order of their ports.
fn rank(builtin: Option<BuiltinVariable>) -> u8 {
    match builtin {
        Some(BuiltinVariable::Position | BuiltinVariable::FragCoord) => 0,
        Some(BuiltinVariable::Layer) => 1,
        Some(BuiltinVariable::PrimitiveID) => 2,
        _ => 3,
    }
}

/// What an input or an output belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    /// The invocation.
    Lone,
    /// It is an array with an element for each vertex of a primitive.
    PerVertex,
    Patch,
}

impl Group {
    fn of(qualifiers: &Qualifiers, may_be_array: bool, stage: Stage) -> Group {
        match qualifiers.is_patch() {
            true => Group::Patch,
            false if may_be_array && qualifiers.is_per_vertex(stage) => Group::PerVertex,
            false => Group::Lone,
        }
    }

    fn of_port(port: &Port, is_input: bool, stage: Stage) -> Group {
        let qualifiers = Qualifiers::plain(if is_input { Storage::Input } else { Storage::Output }, None);
        if port.is_patch { Group::Patch } else { Group::of(&qualifiers, true, stage) }
    }
}

/// The inputs or the outputs.
#[derive(Default)]
pub struct Side {
    pub fields: Vec<Field>,
    pub builtins: Vec<Field>,
    pub copies: Vec<Transfer>,
    /// The variables that are no more than their end.
    pub aliases: Vec<(VariableId, End)>,
}

impl Side {
    pub fn gather(cx: &mut Lowering, is_input: bool, group: Group) -> Side {
        let (module, record, backend) = (&mut *cx.module, &cx.record.foreign, cx.config.target.backend());
        let (stage, is_direct3d) = (module.stage, backend.can.contains(Capabilities::DIRECT3D));
        let mut ports = if is_input { &record.inputs } else { &record.outputs }.clone();
        ports.retain(|port| Group::of_port(port, is_input, stage) == group);
        let (fields, aliases) = (ports.iter().map(field_for).collect(), Vec::with_capacity(ports.len() + 1));
        let mut side = Side { fields, aliases, ..Side::default() };
        let belongs = |it: &Variable| {
            is_on_side(it.storage(), is_input) && Group::of(&it.qualifiers, it.ty.is_array(), stage) == group
        };
        let mut variables: Vec<_> = module.globals.iter().copied().filter(|&id| belongs(&module[id])).collect();
        variables.sort_by_key(|&id| rank(module[id].builtin));
        let starts_after_position = variables.first().is_some_and(|&id| matches!(rank(module[id].builtin), 1 | 2));
        if is_direct3d && stage == Stage::Fragment && starts_after_position {
            side.builtins.push(unused_position(module));
        }
        for id in variables {
            let (uses, first_copy) = (record.uses.of(id), side.copies.len());
            side.add_leaves(module, id, &ports);
            let supply = module[id].builtin.map(|builtin| (backend.foreign().variable)(builtin, stage));
            let is_wanted = uses.contains(Use::MENTIONED) || module[id].builtin == Some(BuiltinVariable::Position);
            if is_wanted && matches!(supply, Some(Supply::Port(_))) {
                let Variable { name, ty, qualifiers, builtin, usage, span, .. } = module[id];
                side.add_builtin(module, id, &[], Field { name, ty, qualifiers, builtin, usage, span }, is_direct3d);
            } else if group == Group::PerVertex {
                side.add_builtin_members(module, id);
            }
            let is_alias = |copy: &Transfer| {
                let (own, end) = (module[id].ty, side.field(copy.end).ty);
                // Metal's array of distances cannot be passed or assigned as a whole.
                copy.path.is_empty()
                    && (own == end && !own.is_array() || is_input && own == Type::INT && end == Type::UINT)
            };
            match &side.copies[first_copy..] {
                _ if !uses.contains(Use::MENTIONED) => side.copies.truncate(first_copy),
                [only] if is_alias(only) && !uses.contains(Use::OUTSIDE_MAIN) && !takes_primitives(stage) => {
                    side.aliases.push((id, only.end));
                    side.copies.truncate(first_copy);
                }
                _ => make_private(module, id),
            }
        }
        module.globals.retain(|&id| !belongs(&module.variables[id]));
        if group == Group::PerVertex && side.builtins.is_empty() {
            side.builtins.push(unused_position(module));
        }
        for field in side.fields.iter_mut().filter(|field| field.name == Name::EMPTY) {
            field.name = module.names.add("unused");
        }
        side
    }

    fn field(&self, end: End) -> &Field {
        match end {
            End::Field(index) => &self.fields[index],
            End::Builtin(position) => &self.builtins[position],
        }
    }

    /// A port is named after the first variable that lies there.
    fn add_leaves(&mut self, module: &mut Module, variable: VariableId, ports: &[Port]) {
        let first = self.copies.len();
        for_each_leaf(module, variable, &mut |leaf| {
            let found =
                ports.binary_search_by_key(&(leaf.port.location, leaf.port.index), |port| (port.location, port.index));
            let copy = |index| Transfer {
                variable,
                vertex: None,
                path: leaf.path.to_vec(),
                end: End::Field(index),
                component: leaf.component,
            };
            self.copies.extend(found.map(copy));
        });
        for copy in &self.copies[first..] {
            let End::Field(index) = copy.end else { continue };
            let (field, Variable { name, span, usage, builtin, .. }) = (&mut self.fields[index], module[variable]);
            if field.name != Name::EMPTY {
                continue;
            }
            (field.name, field.span) = (name, span);
            if copy.path.is_empty() && builtin.is_none() {
                field.usage = usage & Usage::GENERATED;
            } else {
                field.name = module.names.add(&path_name(module, variable, &copy.path));
            }
        }
    }

    /// Of `gl_in` or `gl_out`.
    fn add_builtin_members(&mut self, module: &Module, block: VariableId) {
        for (position, &member) in (0..).zip(&module[module.types.fields_of(module.type_per_vertex(block))]) {
            if member.builtin == Some(BuiltinVariable::Position)
                || is_distance(&member) && member.usage.contains(Usage::USED)
            {
                self.add_builtin(module, block, &[position], member, true);
            }
        }
    }

    /// `part` describes what lies at `path` in the variable.
    fn add_builtin(&mut self, module: &Module, variable: VariableId, path: &[u32], part: Field, packs_distances: bool) {
        let mut qualifiers = Qualifiers::plain(Storage::Local, Some(Precision::High));
        qualifiers.flags.set(
            QualifierFlags::INVARIANT,
            part.qualifiers.is_invariant() || module.layout.invariant_all && module.stage != Stage::Fragment,
        );
        qualifiers.sampling = part.qualifiers.sampling;
        let mut field = Field { qualifiers, usage: Usage::GENERATED, span: Span::NONE, ..part };
        let mut copy = |element: Option<u32>, position: usize, component| {
            let path = path.iter().copied().chain(element).collect();
            self.copies.push(Transfer { variable, vertex: None, path, end: End::Builtin(position), component });
        };
        if packs_distances && is_distance(&part) {
            // Four to a vector, whose number is its location.
            let (count, first) = (module.types.element_count(part.ty), self.builtins.len());
            (0..count).for_each(|it| copy(Some(it), first + it as usize / 4, (it % 4) as u8));
            for location in 0..count.div_ceil(4) {
                field.qualifiers.layout.location = Some(location);
                self.builtins
                    .push(Field { ty: Type::vector(Scalar::Float, (count - 4 * location).min(4) as u8), ..field });
            }
            return;
        }
        let innermost = module.types.innermost(part.ty);
        let is_integer = innermost.scalar() == Some(Scalar::Int);
        copy((is_integer && part.ty.is_array()).then_some(0), self.builtins.len(), 0);
        self.builtins
            .push(Field { ty: if is_integer { innermost.with_scalar(Scalar::Uint) } else { part.ty }, ..field });
    }
}

fn is_distance(field: &Field) -> bool {
    matches!(field.builtin, Some(BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance))
}

pub fn declare(module: &mut Module, name: &str, ports: &[Field], builtins: &[Field]) -> Option<Type> {
    let fields = module.types.fields.add_list(ports.iter().chain(builtins).copied());
    (!fields.is_empty()).then(|| {
        let name = module.names.add(name);
        module.types.add_struct(name, StructKind::Local, fields, Span::NONE)
    })
}

fn unused_position(module: &mut Module) -> Field {
    let (name, builtin) = (module.names.add("position"), Some(BuiltinVariable::Position));
    Field {
        name,
        ty: Type::VEC4,
        qualifiers: Qualifiers::default(),
        builtin,
        usage: Usage::GENERATED,
        span: Span::NONE,
    }
}

fn field_for(port: &Port) -> Field {
    let layout = Layout { location: Some(port.location), index: port.index, ..Layout::default() };
    let qualifiers =
        Qualifiers { interpolation: port.interpolation, sampling: port.sampling, layout, ..Qualifiers::default() };
    let ty = Type::from_numeric(port.shape);
    Field { name: Name::EMPTY, ty, qualifiers, builtin: None, usage: Usage::GENERATED, span: Span::NONE }
}

/// Such as `lights_1_color`.
fn path_name(module: &Module, variable: VariableId, path: &[u32]) -> String {
    let (mut name, mut ty) = (module.name(module[variable].name).to_owned(), module.type_per_vertex(variable));
    for &position in path {
        let (part, step) = match module.types.indexed(ty) {
            Some((part, _)) => (part, position.to_string()),
            None => {
                let field = &module[module.types.fields_of(ty).id(position as usize)];
                (field.ty, module.name(field.name).to_owned())
            }
        };
        name.extend(["_", &step]);
        ty = part;
    }
    name
}

pub fn make_private(module: &mut Module, id: VariableId) {
    let variable = &mut module[id];
    variable.qualifiers = Qualifiers::plain(Storage::Global, variable.qualifiers.precision);
    if variable.builtin.take().is_some() {
        variable.usage |= Usage::GENERATED;
    }
}
