//! Where the target's conventions differ from OpenGL's: depth, the direction of y, and instances.
//!
//! Inputs are put right before `main` does anything, and outputs after it has done all.

use crate::ir::{Expr, ExprId, ExprKind, Module, StageLayout, StmtKind, Storage, Usage, Variable, VariableId};
use crate::lang::{BinaryOp, Builtin, BuiltinVariable, Precision, Stage, Type, UnaryOp, Winding};
use crate::lower::context::Lowering;
use crate::lower::reach::written_exprs;
use crate::source::Span;
use crate::target::Capabilities;

const FLIP_NAME: &str = "gl_FlipY";
/// The uniform by which a flipped `gl_FragCoord` is mirrored.
const HEIGHT_NAME: &str = "gl_FramebufferHeight";

const XY: &[u8] = &[0, 1];
const Y: &[u8] = &[1];
const Z: &[u8] = &[2];
const W: &[u8] = &[3];

/// Whether y is negated.
#[derive(Clone, Copy, PartialEq)]
enum Flip {
    Never,
    Always,
    /// As this specialization constant says.
    Chosen(VariableId),
}

impl Flip {
    fn of(cx: &mut Lowering) -> Flip {
        let options = &cx.config.options;
        if !options.flip_y_by_constant {
            return if options.flip_y { Flip::Always } else { Flip::Never };
        }
        let mut constant = cx.module.draft_variable(FLIP_NAME, Type::BOOL, Storage::Global, None);
        constant.initializer = Some(cx.module.splat(Type::BOOL, options.flip_y));
        constant.qualifiers.layout.constant_id = Some(cx.config.vulkan.flip_constant_id);
        Flip::Chosen(cx.module.add_global(constant))
    }

    fn choose(self, module: &mut Module, flipped: ExprId, upright: ExprId) -> ExprId {
        match self {
            Flip::Never => upright,
            Flip::Always => flipped,
            Flip::Chosen(constant) => {
                let is_flipped = module.mention(constant);
                module.select(is_flipped, flipped, upright, Span::NONE)
            }
        }
    }

    /// `value`, negated where y is.
    fn turn(self, module: &mut Module, value: ExprId) -> ExprId {
        self.turn_unless(false, module, value)
    }

    /// With `is_inverted`, it is negated where y is not.
    fn turn_unless(self, is_inverted: bool, module: &mut Module, value: ExprId) -> ExprId {
        if !matches!(self, Flip::Chosen(_)) {
            let is_negated = (self == Flip::Always) != is_inverted;
            return if is_negated { module.unary(UnaryOp::Negate, value, Span::NONE) } else { value };
        }
        let up = if is_inverted { -1.0 } else { 1.0 };
        let (down, up) = (module.float(-up), module.float(up));
        let sign = self.choose(module, down, up);
        module.operate(value, BinaryOp::Multiply, sign)
    }
}

fn component(module: &mut Module, vector: VariableId, which: &[u8]) -> ExprId {
    let whole = module.mention(vector);
    module.components(whole, which)
}

/// Remaps the depth of `gl_Position` and flips its y, as the options ask, in the stage that feeds the rasterizer.
pub fn adjust_position(cx: &mut Lowering) {
    let options = &cx.config.options;
    let is_asked = has_y_up(cx) || options.remap_depth || options.flip_y || options.flip_y_by_constant;
    let is_last = cx.neighbours.next_stage.is_none_or(|next| next == Stage::Fragment);
    if !is_asked || !is_last || cx.module.stage == Stage::Fragment {
        return;
    }
    let Some(position) = cx.module.builtin_variable(BuiltinVariable::Position) else { return };
    let flip = Flip::of(cx);
    if cx.module.stage == Stage::Geometry {
        adjust_each_vertex(cx, position, flip);
    } else {
        cx.end_main_with(|cx| emit_adjustment(cx, position, flip));
    }
}

/// Such a target flips by itself, so the picture is upright where the shader does not.
fn has_y_up(cx: &Lowering) -> bool {
    cx.config.target.backend().can.contains(Capabilities::Y_UP)
}

fn emit_adjustment(cx: &mut Lowering, position: VariableId, flip: Flip) {
    let is_inverted = has_y_up(cx);
    if flip != if is_inverted { Flip::Always } else { Flip::Never } {
        let [target, y] = [Y, Y].map(|which| component(cx.module, position, which));
        let turned = flip.turn_unless(is_inverted, cx.module, y);
        cx.emit_store(target, turned);
    }
    if cx.config.options.remap_depth {
        // From -w…w to 0…w.
        let [target, z, w] = [Z, Z, W].map(|which| component(cx.module, position, which));
        let (sum, half) = (cx.module.operate(z, BinaryOp::Add, w), cx.module.float(0.5));
        let remapped = cx.module.operate(sum, BinaryOp::Multiply, half);
        cx.emit_store(target, remapped);
    }
}

/// Outputs are undefined after a vertex, but drivers keep them and shaders count on that; so the position is put back.
fn adjust_each_vertex(cx: &mut Lowering, position: VariableId, flip: Flip) {
    for builtin in [Builtin::EmitVertex, Builtin::EmitStreamVertex] {
        let mut calls = calls_of(cx.module, &[builtin]);
        // Only the first stream is drawn.
        calls.retain(|&call| {
            cx.module.operands(cx.module[call].kind).all(|stream| cx.module.integer_value(stream) == Some(0))
        });
        emit_through_function(cx, &calls, position, flip);
    }
}

fn emit_through_function(cx: &mut Lowering, calls: &[ExprId], position: VariableId, flip: Flip) {
    let Some(&first) = calls.first() else { return };
    let function = cx.module.add_function("emitVertex", (Type::VOID, None), []);
    cx.define_helper(function, |cx| {
        let saved = cx.module.add_local("position", Type::VEC4, Some(Precision::High));
        cx.module[saved].initializer = Some(cx.module.mention(position));
        cx.emit_kind(StmtKind::Declare(saved));
        emit_adjustment(cx, position, flip);
        let emission = cx.module.duplicate(first);
        cx.emit_kind(StmtKind::Expr(emission));
        let (target, value) = (cx.module.mention(position), cx.module.mention(saved));
        cx.emit_store(target, value);
    });
    for &call in calls {
        let new = cx.module.call_function(function, &[]);
        cx.module.replace(call, new);
    }
}

fn calls_of(module: &Module, builtins: &[Builtin]) -> Vec<ExprId> {
    let is_call =
        |kind| matches!(kind, ExprKind::Builtin { overload, .. } if builtins.contains(&overload.get().builtin));
    written_exprs(module, |expr| is_call(expr.kind))
}

/// Makes the shader read a private copy of an input, if it reads that at all. `adjust` emits what puts the copy right.
fn adjust_input(cx: &mut Lowering, builtin: BuiltinVariable, adjust: impl FnOnce(&mut Lowering, VariableId)) {
    let Some(copy) = cx.module.builtin_variable(builtin).filter(|&input| cx.module.reaches(input)) else { return };
    let input = cx.module.add_global(cx.module[copy]);
    cx.module.demote(copy, builtin.spelling(), Storage::Global);
    cx.start_main_with(|cx| {
        let (target, value) = (cx.module.mention(copy), cx.module.mention(input));
        cx.emit_store(target, value);
        adjust(cx, copy);
    });
}

/// Makes `gl_InstanceID` count from 0, and `gl_InstanceIndex` from the first instance of the draw. Direct3D counts as the
/// one does, and the other targets as the other.
pub fn follow_base_instance(cx: &mut Lowering) {
    if cx.module.stage != Stage::Vertex {
        return;
    }
    let (builtin, op) = match cx.has(Capabilities::DIRECT3D) {
        true => (BuiltinVariable::InstanceIndex, BinaryOp::Add),
        false => (BuiltinVariable::InstanceID, BinaryOp::Subtract),
    };
    let module = &mut *cx.module;
    let Some(instance) = module.builtin_variable(builtin) else { return };
    let base = module.need_builtin(BuiltinVariable::BaseInstance, Type::INT, Storage::Input);
    module.replace_mentions(instance, |module| {
        let (instance, base) = (module.mention(instance), module.mention(base));
        module.operate(instance, op, base)
    });
}

/// Gives OpenGL's meaning to all that tells a fragment shader which way is up.
pub fn orient_fragments(cx: &mut Lowering) {
    if cx.module.stage != Stage::Fragment {
        return;
    }
    let flip = Flip::of(cx);
    // OpenGL counts a point's rows from the top, which without the flip is where Vulkan ends.
    if flip != Flip::Always && !cx.config.options.keep_orientation {
        adjust_input(cx, BuiltinVariable::PointCoord, |cx, copy| {
            let one = cx.module.float(1.0);
            mirror(cx, copy, one, |module, mirrored, raw| flip.choose(module, raw, mirrored));
        });
    }
    place_fragment(cx, flip);
    if flip == Flip::Never {
        return;
    }
    adjust_input(cx, BuiltinVariable::SamplePosition, |cx, copy| {
        let one = cx.module.float(1.0);
        mirror(cx, copy, one, |module, mirrored, raw| flip.choose(module, mirrored, raw));
    });
    turn_slopes_and_offsets(cx.module, flip);
}

/// Gives `gl_FragCoord` the origin and the pixel centres that the shader declares.
fn place_fragment(cx: &mut Lowering, flip: Flip) {
    let StageLayout { origin_upper_left, pixel_center_integer, .. } = cx.module.layout;
    if cx.config.target.backend().can.contains(Capabilities::FRAGMENT_ORIGINS) {
        if flip == Flip::Never {
            return;
        }
        (cx.module.layout.origin_upper_left, cx.module.layout.pixel_center_integer) = (false, false);
    }
    let may_mirror = flip != if origin_upper_left { Flip::Always } else { Flip::Never };
    if !may_mirror && !pixel_center_integer {
        return;
    }
    adjust_input(cx, BuiltinVariable::FragCoord, |cx, copy| {
        if may_mirror {
            let height = framebuffer_height(cx.module);
            mirror(cx, copy, height, |module, mirrored, raw| match origin_upper_left {
                true => flip.choose(module, raw, mirrored),
                false => flip.choose(module, mirrored, raw),
            });
        }
        if pixel_center_integer {
            let ([target, center], half) =
                ([XY; 2].map(|which| component(cx.module, copy, which)), cx.module.float(0.5));
            let corner = cx.module.operate(center, BinaryOp::Subtract, half);
            cx.emit_store(target, corner);
        }
    });
}

/// Direct3D gives a fragment its w, and OpenGL 1 / w.
pub fn invert_fragment_w(cx: &mut Lowering) {
    let module = &*cx.module;
    let is_position = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(it) if module[it].builtin == Some(BuiltinVariable::FragCoord));
    let leaves_w_out = |expr: &Expr| matches!(expr.kind, ExprKind::Swizzle { base, swizzle } if is_position(&module[base]) && !swizzle.components().contains(&W[0]));
    if module.builtin_variable(BuiltinVariable::FragCoord).is_none()
        || written_exprs(module, is_position).len() == written_exprs(module, leaves_w_out).len()
    {
        return;
    }
    adjust_input(cx, BuiltinVariable::FragCoord, |cx, copy| {
        let ([target, w], one) = ([W; 2].map(|which| component(cx.module, copy, which)), cx.module.float(1.0));
        let inverse = cx.module.operate(one, BinaryOp::Divide, w);
        cx.emit_store(target, inverse);
    });
}

/// Sets the y of `vector` to what `choose` picks of `extent - y` and `y`.
fn mirror(
    cx: &mut Lowering,
    vector: VariableId,
    extent: ExprId,
    choose: impl FnOnce(&mut Module, ExprId, ExprId) -> ExprId,
) {
    let [target, subtracted, raw] = [Y; 3].map(|which| component(cx.module, vector, which));
    let mirrored = cx.module.operate(extent, BinaryOp::Subtract, subtracted);
    let chosen = choose(cx.module, mirrored, raw);
    cx.emit_store(target, chosen);
}

fn framebuffer_height(module: &mut Module) -> ExprId {
    let height = module.draft_variable(HEIGHT_NAME, Type::FLOAT, Storage::Uniform, Some(Precision::High));
    let height = module.add_global(Variable { usage: Usage::VERBATIM, ..height });
    module.mention(height)
}

fn turn_slopes_and_offsets(module: &mut Module, flip: Flip) {
    for call in calls_of(module, &[Builtin::DFdy, Builtin::DFdyFine, Builtin::DFdyCoarse]) {
        module.wrap(call, |module, slope| flip.turn(module, slope));
    }
    for call in calls_of(module, &[Builtin::InterpolateAtOffset]) {
        let ExprKind::Builtin { arguments, .. } = module[call].kind else { continue };
        let (offset, x, y) = (module[arguments.id(1)], module.float(1.0), module.float(1.0));
        let y = flip.turn(module, y);
        let signs = module.make(module[offset].ty, &[x, y]);
        module[arguments.id(1)] = module.operate(offset, BinaryOp::Multiply, signs);
    }
}

/// Vulkan's tessellation domain has its origin at the upper left, so each order has the other's name.
pub fn swap_winding(cx: &mut Lowering) {
    if cx.module.stage == Stage::TessEvaluation && !cx.config.options.keep_orientation {
        let winding = &mut cx.module.layout.winding;
        *winding =
            Some(if *winding == Some(Winding::Clockwise) { Winding::CounterClockwise } else { Winding::Clockwise });
    }
}
