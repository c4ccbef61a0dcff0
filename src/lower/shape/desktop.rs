//! The older and the doubled names of desktop GLSL, which no other language has.

use crate::ir::{ExprKind, Module, Storage};
use crate::lang::{Builtin, BuiltinVariable, Feature, Interpolation, Scalar, Type};
use crate::lower::context::Lowering;
use crate::lower::luminance::as_luminance;

/// Ensures: no lookup is a `shadow…` function that gives a `vec4`, and no built-in variable has an `ARB` name if it has
/// another.
pub fn modernize_builtins(cx: &mut Lowering) {
    if cx.module.version.is_es() {
        return;
    }
    modernize_variables(cx.module);
    // Built-ins have the precisions of GLSL ES, which here mean nothing.
    if Feature::IgnoredPrecision.is_in(cx.module.dialect()) {
        super::precision::ignore_precision(cx);
    }
    let module = &mut *cx.module;
    let is_old = |builtin: Builtin| builtin.spelling().starts_with("shadow");
    if !module.notes.builtins.iter().any(is_old) {
        return;
    }
    for id in module.exprs.ids() {
        let ExprKind::Builtin { overload, arguments } = module[id].kind else { continue };
        let (builtin, values) = (overload.get().builtin, module[arguments].to_vec());
        if is_old(builtin) && module[id].ty == Type::VEC4 {
            let passed = module.call_builtin(builtin.modern(), &values);
            let color = as_luminance(module, passed);
            module.replace(id, color);
        }
    }
}

fn modernize_variables(module: &mut Module) {
    use BuiltinVariable::*;
    for position in 0..module.globals.len() {
        let old = module.globals[position];
        let (modern, is_mask) = match module[old].builtin {
            Some(InstanceIDARB) => (InstanceID, false),
            Some(DrawIDARB) => (DrawID, false),
            Some(BaseVertexARB) => (BaseVertex, false),
            Some(BaseInstanceARB) => (BaseInstance, false),
            Some(SubGroupSizeARB) => (SubgroupSize, false),
            Some(SubGroupInvocationARB) => (SubgroupInvocationID, false),
            Some(SubGroupEqMaskARB) => (SubgroupEqMask, true),
            Some(SubGroupGeMaskARB) => (SubgroupGeMask, true),
            Some(SubGroupGtMaskARB) => (SubgroupGtMask, true),
            Some(SubGroupLeMaskARB) => (SubgroupLeMask, true),
            Some(SubGroupLtMaskARB) => (SubgroupLtMask, true),
            _ => continue,
        };
        let ty = if is_mask { Type::vector(Scalar::Uint, 4) } else { module[old].ty };
        let new = module.need_builtin(modern, ty, Storage::Input);
        module[new].qualifiers.interpolation = Some(Interpolation::Flat);
        module.replace_mentions(old, |module| {
            let value = module.mention(new);
            if !is_mask {
                return value;
            }
            let low = module.components(value, &[0, 1]);
            module.call_builtin(Builtin::PackUint2x32, &[low])
        });
    }
}
