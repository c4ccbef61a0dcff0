//! The entry points of HLSL's geometry, hull and domain shaders. Each copies its ports, and calls what was `main`.

use super::declare_output;
use super::invocations::Invocations;
use super::sides::{Group, Side, declare, make_private};
use super::transfers::{End, Transfer, field_of};
use crate::ir::{
    ExprId, ExprKind, Field, FunctionId, Length, Module, Node, Qualifiers, Stmt, StmtKind, Storage, Usage, Variable,
    VariableId,
};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Primitive, Scalar, Stage, Type};
use crate::lower::context::Lowering;
use crate::lower::reach::written_exprs;
use crate::source::Span;

/// The macro that says how many vertices a patch has when it is given to a stage.
pub const PATCH_VERTICES: &str = "PATCH_VERTICES";

/// What a writer must know of such a stage. An array among the parameters of an entry point is the whole primitive.
#[derive(Default)]
pub struct Primitives {
    /// The structures of ports.
    pub structs: Vec<Type>,
    /// The second entry point of a hull shader.
    pub patch_function: Option<FunctionId>,
    /// What a geometry shader emits. It is the result of this function.
    pub vertex_function: Option<FunctionId>,
    /// The functions that emit a vertex or end a primitive, themselves or through others.
    pub emitters: Vec<FunctionId>,
}

/// DXC refuses a geometry shader that writes no position, so one without a vertex gets one that it never emits.
pub fn emit_something(cx: &mut Lowering) {
    if cx.module.stage != Stage::Geometry
        || !written_exprs(cx.module, |it| is_call_of(it.kind, Builtin::EmitVertex)).is_empty()
    {
        return;
    }
    let number = cx.module.need_builtin(BuiltinVariable::PrimitiveIDIn, Type::INT, Storage::Input);
    cx.start_main_with(|cx| {
        let (number, zero) = (cx.module.mention(number), cx.module.int(0));
        let (never, emission) =
            (cx.module.operate(number, BinaryOp::Less, zero), cx.module.call_builtin(Builtin::EmitVertex, &[]));
        cx.emit_if(never, |cx| cx.emit_kind(StmtKind::Expr(emission)));
    });
}

pub fn wrap_primitive_entry(cx: &mut Lowering) {
    let wrap = match cx.module.stage {
        Stage::Geometry => wrap_geometry,
        Stage::TessControl => wrap_hull,
        Stage::TessEvaluation => wrap_domain,
        _ => return,
    };
    let shade = cx.module.entry_point();
    (cx.module[shade].name, cx.module[shade].usage) = (cx.module.names.add("shade"), Usage::GENERATED);
    if let Some(count) = take(cx.module, BuiltinVariable::PatchVerticesIn) {
        cx.start_main_with(|cx| {
            let (target, value) = (cx.module.mention(count), patch_vertices(cx.module));
            cx.emit_store(target, value);
        });
    }
    cx.module.main = Some(wrap(cx, shade));
}

fn wrap_geometry(cx: &mut Lowering, shade: FunctionId) -> FunctionId {
    let (inputs, outputs) = (Inputs::gather(cx), Ports::of_one_vertex(cx));
    let vertex = define(cx, "vertex", outputs.ty, Vec::new(), |cx, _| outputs.emit_return(cx, None, |_, _| {}));
    cx.module.call_order.rotate_right(1);
    let parameters = inputs.parameters(cx.module);
    let main = define(cx, "main", Type::VOID, parameters, |cx, main| {
        inputs.emit_copies(cx, main);
        emit_call(cx, shade);
    });
    let (module, record) = (&*cx.module, &mut cx.record.foreign.primitives);
    record.vertex_function = Some(vertex);
    for &function in &module.call_order {
        let mut emits = function == main;
        for stmt in module[function].body.unwrap_or_default().ids() {
            module.walk(Node::Stmt(stmt), &mut |node| {
                if let Node::Expr(id) = node {
                    emits |= match module[id].kind {
                        ExprKind::Call { function, .. } => record.emitters.contains(&function),
                        kind => is_call_of(kind, Builtin::EmitVertex) || is_call_of(kind, Builtin::EndPrimitive),
                    };
                }
                !emits
            });
        }
        record.emitters.extend(emits.then_some(function));
    }
    main
}

pub(super) fn is_call_of(kind: ExprKind, builtin: Builtin) -> bool {
    matches!(kind, ExprKind::Builtin { overload, .. } if overload.get().builtin == builtin)
}

/// One entry point gives a vertex, and the other what belongs to the patch. Each runs the invocations that it depends on.
fn wrap_hull(cx: &mut Lowering, shade: FunctionId) -> FunctionId {
    let invocations = Invocations::split(cx, shade);
    let (levels, inputs) = (Levels::take(cx.module), Inputs::gather(cx));
    let vertex = Ports::gather(cx, false, Group::PerVertex, "Output", &[]);
    let fields = levels.fields(cx.module);
    let patch = Ports::gather(cx, false, Group::Patch, "Patch", &fields);
    let run_all = define(cx, "shade_patch", Type::VOID, Vec::new(), |cx, _| invocations.emit_all(cx));
    let mut parameters = inputs.parameters(cx.module);
    let patch_function = define(cx, "patch_constants", patch.ty, parameters.clone(), |cx, function| {
        inputs.emit_copies(cx, function);
        emit_call(cx, run_all);
        patch.emit_return(cx, None, |cx, output| levels.emit_copies(cx, output, false));
    });
    cx.record.foreign.primitives.patch_function = Some(patch_function);
    parameters.push(builtin_parameter(cx.module, BuiltinVariable::InvocationID, Type::UINT));
    define(cx, "main", vertex.ty, parameters, |cx, main| {
        let own = cx.module[main].parameters.id(cx.module[main].parameters.len() - 1);
        inputs.emit_copies(cx, main);
        if invocations.are_independent() {
            invocations.emit_one(cx, 0, own);
        } else {
            emit_call(cx, run_all);
        }
        vertex.emit_return(cx, Some(own), |_, _| {});
    })
}

fn wrap_domain(cx: &mut Lowering, shade: FunctionId) -> FunctionId {
    let (levels, position) = (Levels::take(cx.module), take(cx.module, BuiltinVariable::TessCoord));
    let (inputs, outputs, fields) = (Inputs::gather(cx), Ports::of_one_vertex(cx), levels.fields(cx.module));
    let patch = Ports::gather(cx, true, Group::Patch, "Patch", &fields);
    let is_triangle = cx.module.layout.input_primitive == Some(Primitive::Triangles);
    let mut parameters = inputs.parameters(cx.module);
    let first_own = parameters.len();
    parameters.push(cx.module.draft_variable("patch", patch.ty, Storage::ParameterIn, None));
    parameters.push(builtin_parameter(
        cx.module,
        BuiltinVariable::TessCoord,
        Type::vector(Scalar::Float, if is_triangle { 3 } else { 2 }),
    ));
    define(cx, "main", outputs.ty, parameters, |cx, main| {
        let [whole, location] = [0, 1].map(|position| cx.module[main].parameters.id(first_own + position));
        inputs.emit_copies(cx, main);
        patch.emit_copies(cx, None, &|module| module.mention(whole), true);
        levels.emit_copies(cx, whole, true);
        if let Some(position) = position {
            let (target, given, zero) =
                (cx.module.mention(position), cx.module.mention(location), cx.module.float(0.0));
            let value = if is_triangle { given } else { cx.module.make(cx.module[position].ty, &[given, zero]) };
            cx.emit_store(target, value);
        }
        emit_call(cx, shade);
        outputs.emit_return(cx, None, |_, _| {});
    })
}

/// It comes last in `call_order`.
pub(super) fn define(
    cx: &mut Lowering,
    hint: &str,
    result: Type,
    parameters: Vec<Variable>,
    build: impl FnOnce(&mut Lowering, FunctionId),
) -> FunctionId {
    let function = cx.module.add_function(hint, (result, None), parameters);
    cx.module[function].body = Some(cx.stmts(|cx| build(cx, function)));
    cx.module.call_order.push(function);
    function
}

pub(super) fn emit_call(cx: &mut Lowering, function: FunctionId) {
    let call = cx.module.call_function(function, &[]);
    cx.emit_kind(StmtKind::Expr(call));
}

/// Makes a built-in a private variable, which the caller then fills or reads.
pub(super) fn take(module: &mut Module, builtin: BuiltinVariable) -> Option<VariableId> {
    module.builtin_variable(builtin).inspect(|&id| make_private(module, id))
}

fn builtin_parameter(module: &mut Module, builtin: BuiltinVariable, ty: Type) -> Variable {
    Variable { builtin: Some(builtin), ..module.draft_variable(builtin.spelling(), ty, Storage::ParameterIn, None) }
}

/// A uniform that is no resource is not declared, and so is written by its name.
fn patch_vertices(module: &mut Module) -> ExprId {
    let count = module.draft_variable(PATCH_VERTICES, Type::INT, Storage::Uniform, None);
    let count = module.add_global(count);
    module.mention(count)
}

/// One structure of inputs or outputs.
struct Ports {
    side: Side,
    ty: Type,
}

impl Ports {
    /// `last` are further fields.
    fn gather(cx: &mut Lowering, is_input: bool, group: Group, name: &str, last: &[Field]) -> Ports {
        let side = Side::gather(cx, is_input, group);
        let builtins = [&side.builtins, last].concat();
        let ty = declare(cx.module, name, &side.fields, &builtins).expect("it has a position or the levels");
        cx.record.foreign.primitives.structs.push(ty);
        Ports { side, ty }
    }

    fn of_one_vertex(cx: &mut Lowering) -> Ports {
        cx.module.need_builtin(BuiltinVariable::Position, Type::VEC4, Storage::Output);
        Ports::gather(cx, false, Group::Lone, "Output", &[])
    }

    fn emit_copies(
        &self,
        cx: &mut Lowering,
        vertex: Option<VariableId>,
        whole: &dyn Fn(&mut Module) -> ExprId,
        is_input: bool,
    ) {
        let end = |module: &mut Module, end: End| {
            let (whole, index) = match end {
                End::Field(index) => (whole(module), index),
                End::Builtin(position) => (whole(module), self.side.fields.len() + position),
            };
            module.field(whole, index as u32, Span::NONE)
        };
        for copy in &self.side.copies {
            Transfer { vertex, ..copy.clone() }.emit(cx, &end, is_input);
        }
    }

    fn emit_return(&self, cx: &mut Lowering, vertex: Option<VariableId>, more: impl FnOnce(&mut Lowering, VariableId)) {
        let output = cx.module.add_local("output", self.ty, None);
        declare_output(cx, output);
        self.emit_copies(cx, vertex, &|module| module.mention(output), false);
        more(cx, output);
        let result = cx.module.mention(output);
        cx.emit_kind(StmtKind::Return(Some(result)));
    }
}

/// The vertices of a primitive, and then the built-in inputs that each are a parameter.
struct Inputs {
    vertices: Ports,
    array: Type,
    lone: Side,
}

impl Inputs {
    fn gather(cx: &mut Lowering) -> Inputs {
        let vertices = Ports::gather(cx, true, Group::PerVertex, "Input", &[]);
        let count = cx.module.layout.input_primitive.and_then(Primitive::input_vertices).unwrap_or(1);
        let array = cx.module.types.array_of(vertices.ty, Length::Fixed(count));
        Inputs { vertices, array, lone: Side::gather(cx, true, Group::Lone) }
    }

    fn parameters(&self, module: &mut Module) -> Vec<Variable> {
        let mut parameters = vec![module.draft_variable("input", self.array, Storage::ParameterIn, None)];
        for field in &self.lone.builtins {
            parameters.extend(field.builtin.map(|builtin| builtin_parameter(module, builtin, field.ty)));
        }
        parameters
    }

    fn emit_copies(&self, cx: &mut Lowering, function: FunctionId) {
        let parameters = cx.module[function].parameters;
        let end = |module: &mut Module, (End::Builtin(position) | End::Field(position)): End| {
            module.mention(parameters.id(1 + position))
        };
        self.lone.copies.iter().for_each(|copy| copy.emit(cx, &end, true));
        if self.vertices.side.copies.is_empty() {
            return;
        }
        let (first, count) = (cx.module.int(0), cx.module.types.element_count(self.array));
        let copying = cx.stmts(|cx| {
            cx.count(first, count, 1, |cx, counter| {
                let vertex = |module: &mut Module| {
                    let [all, index] = [parameters.id(0), counter].map(|it| module.mention(it));
                    module.index(all, index, Span::NONE)
                };
                self.vertices.emit_copies(cx, Some(counter), &vertex, true);
            })
        });
        if let [Stmt { kind: StmtKind::Loop(repeat), .. }] = cx.module[copying]
            && let Some(condition) = repeat.condition.filter(|_| cx.module.stage != Stage::Geometry)
            && let ExprKind::Binary { left, .. } = cx.module[condition].kind
        {
            cx.module[condition].kind = ExprKind::Binary { op: BinaryOp::Less, left, right: patch_vertices(cx.module) };
        }
        cx.emit_kind(StmtKind::Sequence(copying));
    }
}

/// The outer and the inner tessellation levels, each with how many of them the domain has.
struct Levels([(BuiltinVariable, Option<VariableId>, u32); 2]);

impl Levels {
    fn take(module: &mut Module) -> Levels {
        let [outer, inner] = match module.layout.input_primitive {
            Some(Primitive::Quads) => [4, 2],
            Some(Primitive::Isolines) => [2, 0],
            _ => [3, 1],
        };
        let levels = [(BuiltinVariable::TessLevelOuter, outer), (BuiltinVariable::TessLevelInner, inner)];
        Levels(levels.map(|(builtin, count)| (builtin, take(module, builtin), count)))
    }

    fn fields(&self, module: &mut Module) -> Vec<Field> {
        let field = |&(builtin, _, count): &(BuiltinVariable, _, u32)| Field {
            name: module.names.add(builtin.spelling()),
            ty: module.types.array_of(Type::FLOAT, Length::Fixed(count)),
            qualifiers: Qualifiers::default(),
            builtin: Some(builtin),
            usage: Usage::GENERATED,
            span: Span::NONE,
        };
        self.0.iter().filter(|level| level.2 > 0).map(field).collect()
    }

    fn emit_copies(&self, cx: &mut Lowering, patch: VariableId, is_input: bool) {
        let fields = cx.module.types.fields_of(cx.module[patch].ty);
        for &(builtin, variable, count) in &self.0 {
            let index = cx.module[fields].iter().position(|field| field.builtin == Some(builtin));
            let Some((variable, index)) = variable.zip(index) else { continue };
            for position in 0..count {
                let arrays = [cx.module.mention(variable), field_of(cx.module, patch, index)];
                let [own, end] = arrays.map(|array| cx.module.element(array, position));
                if is_input { cx.emit_store(own, end) } else { cx.emit_store(end, own) }
            }
        }
    }
}
