//! The stages, types and variables that the target lacks: they are refused, or something else takes their place.

use super::scan::has_any;
use crate::diagnostic::{Code, Place};
use crate::ir::{
    Bits, Contents, ExprId, ExprKind, Field, Length, Module, Node, Qualifiers, StmtKind, Storage, Usage, VariableId,
};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Precision, Sampling, Scalar, TextureClass, Type};
use crate::lower::context::Lowering;
use crate::lower::reach::written_exprs;
use crate::source::Span;
use crate::target::{Capabilities, Foreign, Supply};

/// Refuses a stage, a type or a built-in variable that the target has no way to express.
pub fn refuse_missing(cx: &mut Lowering) {
    let (module, target) = (&*cx.module, cx.config.target.backend().foreign());
    cx.record.foreign.unheld = unheld_contents(module, target);
    let problem = if !target.stages.has(module.stage) {
        Some((module[module.entry_point()].span, format!("{} shaders", module.stage.description())))
    } else if module.layout.blend_equations != 0 {
        Some((module[module.entry_point()].span, "advanced blending".to_owned()))
    } else {
        missing_variable(module, target).or_else(|| missing_type(module, target, cx.record.foreign.unheld))
    };
    if cx.config.options.flip_y_by_constant && !cx.has(Capabilities::OVERRIDES) {
        let message = format!("the option `flip_y_by_constant` is not implemented for {}", target.name);
        cx.report(Code::OptionUnavailable, Place::Nowhere, message).help("translate with and without `flip_y`");
    } else if let Some((span, what)) = problem {
        cx.report(Code::TargetLacksFeature, span, format!("{} has no {what}", target.name));
    }
}

fn missing_variable(module: &Module, target: &Foreign) -> Option<(Span, String)> {
    module.globals.iter().find_map(|&id| {
        let (variable, format) = (&module[id], module[id].qualifiers.layout.format);
        let is_missing =
            |builtin| is_port(variable.storage()) && (target.variable)(builtin, module.stage) == Supply::Missing;
        let what = match variable.builtin {
            Some(builtin) if variable.qualifiers.layout.location.is_none() && is_missing(builtin) => {
                format!("`{}`", builtin.spelling())
            }
            None if is_image(module, target, variable.ty) && !(target.holds_image)(format) => {
                format.map_or("images without a format".to_owned(), |format| format!("images of the format `{format}`"))
            }
            None if variable.storage() == Storage::InputOutput => "way to read the framebuffer".to_owned(),
            _ => return None,
        };
        let mentions = written_exprs(module, |expr| matches!(expr.kind, ExprKind::Variable(it) if it == id));
        mentions.iter().map(|&mention| module[mention].span).rfind(|&span| span != Span::NONE).map(|span| (span, what))
    })
}

pub fn is_port(storage: Storage) -> bool {
    storage == Storage::Input || storage.is_output()
}

/// Whether it is Vulkan's `sampler` or `samplerShadow`.
pub fn is_lone_sampler(ty: Type) -> bool {
    ty == Type::SAMPLER || ty == Type::SHADOW_SAMPLER
}

/// Whether it is an image of a type that the target has.
fn is_image(module: &Module, target: &Foreign, ty: Type) -> bool {
    let ty = module.types.innermost(ty);
    ty.as_texture().is_some_and(|texture| texture.class == TextureClass::Image) && (target.holds)(ty)
}

/// A type's summary does not tell a double from an integer of 64 bits. So one in any structure counts for all.
fn unheld_contents(module: &Module, target: &Foreign) -> Contents {
    let holds = |scalar| (target.holds)(Type::vector(scalar, 1));
    let is_double = |field: &Field| module.types.innermost(field.ty).scalar() == Some(Scalar::Double);
    let mut contents = Contents::empty();
    contents.set(Contents::NARROW, !holds(Scalar::Float16));
    contents.set(Contents::WIDE, !holds(Scalar::Int64) || module.types.fields.all().iter().any(is_double));
    contents
}

/// The part of a type that the target cannot hold. `in_structs` is what the [`Record`](super::Record) has noted.
pub fn unheld(module: &Module, target: &Foreign, in_structs: Contents, ty: Type) -> Option<Type> {
    const UNUSUAL: Contents = Contents::WIDE.union(Contents::NARROW).union(Contents::SAMPLER).union(Contents::IMAGE);
    let contents = module.types.contents(ty);
    if !contents.intersects(UNUSUAL) {
        return None;
    }
    let innermost = module.types.innermost(ty);
    let is_held = match innermost.as_struct() {
        _ if is_lone_sampler(innermost) => true,
        Some(_) => !contents.intersects(in_structs),
        None => (target.holds)(innermost),
    };
    (!is_held).then_some(innermost)
}

fn missing_type(module: &Module, target: &Foreign, in_structs: Contents) -> Option<(Span, String)> {
    let unheld = |ty| unheld(module, target, in_structs, ty);
    let describe = |ty: Type| match ty.keyword() {
        Some(keyword) => format!("type like `{keyword}`"),
        None => format!("types for the numbers in `{}`", module.types.describe(ty, &module.names)),
    };
    let is_unheld = |ty: Type| !ty.is_plain_numeric() && unheld(ty).is_some();
    let may_have_one = if module.is_essl() && module.notes.used_extensions.is_empty() {
        // It can only be a handle, and each of those comes from a uniform.
        let fields = module.types.fields.all().iter().map(|field| field.ty);
        module.globals.iter().map(|&id| module[id].ty).chain(fields).any(is_unheld)
    } else {
        has_any(module, |expr| is_unheld(expr.ty))
    };
    if !may_have_one {
        return None;
    }
    let mut first = None;
    for root in module.reachable_stmts() {
        module.walk(Node::Stmt(root), &mut |node| {
            let (ty, span, is_leaf) = match node {
                Node::Expr(id) => (module[id].ty, module[id].span, module[id].becomes_literal()),
                Node::Stmt(id) => match module[id].kind {
                    StmtKind::Declare(local) => (module[local].ty, module[local].span, false),
                    _ => return true,
                },
            };
            if first.is_none_or(|(span, _)| span == Span::NONE) {
                first = unheld(ty).map(|ty| (span, ty)).or(first);
            }
            !is_leaf
        });
    }
    first.map(|(span, ty)| (span, describe(ty)))
}

/// Makes each built-in input and output that the target lacks a uniform, or a plain variable.
pub fn supply_variables(cx: &mut Lowering) {
    let target = cx.config.target.backend().foreign();
    for position in 0..cx.module.globals.len() {
        let id = cx.module.globals[position];
        let variable = &mut cx.module.variables[id];
        let Some(builtin) =
            variable.builtin.filter(|_| is_port(variable.storage()) && variable.qualifiers.layout.location.is_none())
        else {
            continue;
        };
        match (target.variable)(builtin, cx.module.stage) {
            Supply::Port(_) | Supply::Varying => {}
            Supply::Uniform => {
                (variable.builtin, variable.usage) = (None, variable.usage | Usage::VERBATIM);
                variable.qualifiers = Qualifiers::plain(Storage::Uniform, Some(Precision::High));
            }
            Supply::Private | Supply::Missing => make_private(cx, id, builtin),
        }
    }
}

fn make_private(cx: &mut Lowering, id: VariableId, builtin: BuiltinVariable) {
    cx.module.demote(id, builtin.spelling(), Storage::Global);
    match builtin {
        // A point is one pixel.
        BuiltinVariable::PointCoord => cx.module[id].initializer = Some(cx.module.splat(cx.module[id].ty, 0.5)),
        BuiltinVariable::HelperInvocation if cx.module.reaches(id) => cx.start_main_with(|cx| {
            let (target, value) = (cx.module.mention(id), covers_no_sample(cx.module));
            cx.emit_store(target, value);
        }),
        BuiltinVariable::SamplePosition if cx.module.reaches(id) => cx.start_main_with(|cx| {
            let (target, value) = (cx.module.mention(id), place_in_pixel(cx.module));
            cx.emit_store(target, value);
        }),
        _ => {}
    }
}

fn place_in_pixel(module: &mut Module) -> ExprId {
    let position = module.need_builtin(BuiltinVariable::FragCoord, Type::VEC4, Storage::Input);
    module[position].qualifiers.sampling = Some(Sampling::Sample);
    let position = module.mention(position);
    let position = module.components(position, &[0, 1]);
    module.call_builtin(Builtin::Fract, &[position])
}

fn covers_no_sample(module: &mut Module) -> ExprId {
    let ty = module.types.array_of(Type::INT, Length::Fixed(1));
    let masks = module.need_builtin(BuiltinVariable::SampleMaskIn, ty, Storage::Input);
    let masks = module.mention(masks);
    let (mask, none) = (module.element(masks, 0), module.splat(Type::INT, Bits(0)));
    module.operate(mask, BinaryOp::Equal, none)
}
