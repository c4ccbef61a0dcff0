//! The variables of the fixed-function pipeline.

use super::needs::first_use;
use crate::diagnostic::Code;
use crate::ir::{Expr, ExprId, ExprKind, Length, Module, Storage, StructKind, Usage, Variable, VariableId};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Name, Precision, Stage, Type};
use crate::lower::context::{FixedInput, Lowering};
use crate::lower::header::StructMark;
use crate::lower::reach::{mentioned_variables, written_exprs};
use crate::naming::Mapped;
use crate::source::Span;
use hashbrown::HashMap;

/// Declares the attributes, varyings and state of the fixed-function pipeline as the shader's own: `gl_Vertex` becomes
/// `ff_Vertex`. The program sets them as it would any other.
///
/// Why: only the compatibility profile has them.
///
/// Ensures: no such built-in is left, and no `ftransform`.
pub fn replace_fixed_function(cx: &mut Lowering) {
    if cx.module.version.is_es() || cx.module.is_for_vulkan() || cx.config.target.keeps_fixed_function() {
        return;
    }
    expand_ftransform(cx.module);
    refuse_members(cx);
    supply_next_stage(cx);
    let is_mentioned = mentioned_variables(cx.module);
    for id in cx.module.globals.clone() {
        let Some(builtin) = cx.module[id].builtin else { continue };
        let Some(stem) = builtin.fixed_function_stem(cx.module.stage) else { continue };
        if cx.module[id].storage() != Storage::Output && !is_mentioned[id.index()] {
            cx.module.globals.retain(|&global| global != id);
            continue;
        }
        match builtin {
            BuiltinVariable::TexCoord => split_coordinates(cx, id, stem),
            BuiltinVariable::ClipVertex => {
                report_ignored(cx, id, "nothing is clipped by `gl_ClipVertex`", "write `gl_ClipDistance`");
                cx.module.demote(id, "clipVertex", Storage::Global);
            }
            BuiltinVariable::BackColor | BuiltinVariable::BackSecondaryColor => {
                report_ignored(cx, id, "back faces get the front colour", "choose a colour by `gl_FrontFacing`");
                cx.module.demote(id, "backColor", Storage::Global);
            }
            _ => {
                let name = ordinary_name(cx.module, stem);
                cx.module[id] = ordinary(cx.module[id], name);
                declare_struct(cx, cx.module[id].ty);
            }
        }
        if matches!(builtin, BuiltinVariable::FrontColor | BuiltinVariable::FrontSecondaryColor) {
            clamp_color(cx, id);
        }
    }
}

/// The varyings of the fixed-function pipeline that a fragment shader reads.
pub fn fixed_inputs(module: &Module) -> Vec<FixedInput> {
    let inputs = module.globals.iter().map(|&id| &module[id]).filter(|it| it.storage() == Storage::Input);
    let read = inputs.filter(|input| module.stage == Stage::Fragment && input.usage.contains(Usage::USED));
    let described = read.filter_map(|input| {
        input.builtin?.fixed_function_stem(module.stage)?;
        let (output, length) = (input.builtin?.written_as(module.stage), module.types.element_count(input.ty));
        Some(FixedInput { output, length, interpolation: input.qualifiers.interpolation })
    });
    described.collect()
}

/// The pairs of `ff_` varyings between lowered stages.
#[cfg(feature = "shape")]
pub fn fixed_varyings<'a>(producer: &'a Module, consumer: &'a Module) -> Vec<(VariableId, VariableId)> {
    let named = |module: &'a Module, storage| {
        let is_fixed =
            move |id: &VariableId| module[*id].storage() == storage && module[*id].usage.contains(Usage::VERBATIM);
        module.globals.iter().copied().filter(is_fixed).map(|id| (module.name(module[id].name), id))
    };
    let outputs: HashMap<_, _> = named(producer, Storage::Output).collect();
    named(consumer, Storage::Input).filter_map(|(name, input)| Some((*outputs.get(name)?, input))).collect()
}

/// A built-in input may be read though nothing writes it. One of the shader's own must be declared on both sides.
fn supply_next_stage(cx: &mut Lowering) {
    let module = &mut *cx.module;
    for &FixedInput { output, length, interpolation } in &cx.neighbours.fixed_inputs {
        let ty = if output == BuiltinVariable::FogFragCoord { Type::FLOAT } else { Type::VEC4 };
        if output != BuiltinVariable::TexCoord {
            let id = module.need_builtin(output, ty, Storage::Output);
            module[id].qualifiers.interpolation = interpolation;
        } else if module.builtin_variable(output).is_none() {
            let ty = module.types.array_of(ty, Length::Fixed(length));
            let id = module.need_builtin(output, ty, Storage::Output);
            module[id].qualifiers.precision = Some(Precision::High);
        }
    }
}

fn ordinary_name(module: &mut Module, stem: &str) -> Name {
    module.names.add(&Mapped::FixedFunction(stem).to_string())
}

fn ordinary(builtin: Variable, name: Name) -> Variable {
    let usage = Usage::VERBATIM | builtin.usage & (Usage::USED | Usage::WRITTEN);
    Variable { name, builtin: None, usage, ..builtin }
}

fn declare_struct(cx: &mut Lowering, ty: Type) {
    if let Some(id) = cx.module.types.innermost(ty).as_struct() {
        cx.header.struct_marks.insert(id, StructMark::Declared);
    }
}

fn expand_ftransform(module: &mut Module) {
    let is_it = |expr: &Expr| matches!(expr.kind, ExprKind::Builtin { overload, .. } if overload.get().builtin == Builtin::Ftransform);
    for call in written_exprs(module, is_it) {
        let matrix =
            module.need_builtin(BuiltinVariable::ModelViewProjectionMatrix, Type::matrix(4, 4), Storage::Uniform);
        let vertex = module.need_builtin(BuiltinVariable::Vertex, Type::VEC4, Storage::Input);
        let (matrix, vertex) = (module.mention(matrix), module.mention(vertex));
        let product = module.binary(BinaryOp::Multiply, matrix, vertex, Type::VEC4, Span::NONE);
        module.replace(call, product);
    }
}

/// A stage that both takes and gives such a varying would need two names for it, and its neighbours could not know which.
fn refuse_members(cx: &mut Lowering) {
    let module = &*cx.module;
    let is_fixed = |builtin: BuiltinVariable| builtin.fixed_function_stem(Stage::Vertex).is_some();
    let is_member = |expr: &Expr| match expr.kind {
        ExprKind::Field { base, index } => module[module.field_of(base, index)].builtin.is_some_and(is_fixed),
        _ => false,
    };
    if let Some(&first) = written_exprs(module, is_member).last() {
        let message = "only the compatibility profile takes a varying of the fixed-function pipeline into this stage";
        let help = "declare a varying of your own, or choose the target `glsl`";
        cx.report(Code::TargetLacksFeature, cx.module[first].span, message).help(help);
        return;
    }
    // A block that lists one is as good undeclared.
    for position in 0..cx.module.globals.len() {
        let (id, types) = (cx.module.globals[position], &cx.module.types);
        let Some(block) = types.as_struct(types.innermost(cx.module[id].ty)) else { continue };
        if block.kind == StructKind::Block && cx.module[block.fields].iter().any(|it| it.builtin.is_some_and(is_fixed))
        {
            cx.module[id].usage -= Usage::REDECLARED;
        }
    }
}

fn report_ignored(cx: &mut Lowering, id: VariableId, effect: &str, help: &str) {
    if cx.module[id].usage.contains(Usage::USED) {
        let message = format!("{effect} here, whatever the program enables");
        cx.report(Code::StateNotKept, first_use(cx.module, id), message).help(help);
    }
}

/// OpenGL clamps the colours of vertices, unless the program turns that off.
fn clamp_color(cx: &mut Lowering, color: VariableId) {
    // A geometry shader has handed its vertices on by the end of `main`.
    if cx.module.stage == Stage::Geometry {
        return;
    }
    cx.end_main_with(|cx| {
        let module = &mut *cx.module;
        let (target, value) = (module.mention(color), module.mention(color));
        let (low, high) = (module.float(0.0), module.float(1.0));
        let clamped = module.call_builtin(Builtin::Clamp, &[value, low, high]);
        cx.emit_store(target, clamped);
    });
}

/// Each element of `gl_TexCoord` becomes a varying of its own, since the stages may disagree on the array's length.
fn split_coordinates(cx: &mut Lowering, array: VariableId, stem: &str) {
    let module = &mut *cx.module;
    let model = module[array];
    let is_array = |kind| matches!(kind, ExprKind::Variable(it) if it == array);
    let position = |module: &Module, expr: &Expr| match expr.kind {
        ExprKind::Index { base, index } if is_array(module[base].kind) => module.integer_value(index),
        _ => None,
    };
    let elements = written_exprs(module, |expr| position(module, expr).is_some());
    let is_whole = written_exprs(module, |expr| is_array(expr.kind)).len() > elements.len();
    let mut varyings = HashMap::new();
    let mut varying = |module: &mut Module, position: i64| -> ExprId {
        let id = *varyings.entry(position).or_insert_with(|| {
            let name = ordinary_name(module, &format!("{stem}{position}"));
            module.add_global(Variable { ty: Type::VEC4, ..ordinary(model, name) })
        });
        module.mention(id)
    };
    let wanted = cx.neighbours.fixed_inputs.iter().find(|input| input.output == BuiltinVariable::TexCoord);
    for position in 0..wanted.map_or(0, |input| input.length) {
        if module.is_full() {
            return;
        }
        varying(module, position.into());
    }
    if !is_whole {
        module.globals.retain(|&global| global != array);
        for element in elements {
            let new = varying(module, position(module, &module[element]).unwrap_or(0));
            module.replace(element, new);
        }
        return;
    }
    if module.stage == Stage::Geometry {
        let span = first_use(module, array);
        let message = "only the compatibility profile lets a geometry shader write `gl_TexCoord` at a run-time index";
        cx.report(Code::TargetLacksFeature, span, message);
        return;
    }
    module.demote(array, "texCoord", Storage::Global);
    let copy = |cx: &mut Lowering| {
        for position in 0..cx.module.types.element_count(model.ty) {
            if cx.has_failed() {
                return;
            }
            let whole = cx.module.mention(array);
            let (element, varying) = (cx.module.element(whole, position), varying(cx.module, position.into()));
            match model.storage() {
                Storage::Input => cx.emit_store(element, varying),
                _ => cx.emit_store(varying, element),
            }
        }
    };
    match model.storage() {
        Storage::Input => cx.start_main_with(copy),
        _ => cx.end_main_with(copy),
    }
}
