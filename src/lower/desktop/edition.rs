//! The version, the profile and the `#extension` lines of the text.

use super::interface;
use super::needs::{Fit, Unmet};
use crate::config::Target;
use crate::diagnostic::Code;
use crate::ir::{ExprKind, Module};
use crate::lang::{Behavior, BinaryOp, Dialect, Extension, Extensions, Feature, Precision, Profile, Type, Version};
use crate::lower::context::Lowering;
use crate::lower::header::Edition;
use crate::lower::luminance::as_luminance;
use crate::source::Span;

/// These only let a shader say what the program could set through the API.
const LAYOUTS: Extensions = Extensions::of(&[
    Extension::ARB_explicit_attrib_location,
    Extension::ARB_explicit_uniform_location,
    Extension::ARB_separate_shader_objects,
    Extension::ARB_shading_language_420pack,
]);

/// What GLSL 4.60, which no target names, took in.
const LATEST: Extensions = Extensions::of(&[
    Extension::ARB_shader_atomic_counter_ops,
    Extension::ARB_shader_draw_parameters,
    Extension::ARB_shader_group_vote,
]);

/// What gives ESSL a feature of desktop GLSL, as it is there.
const FOR_ESSL: Extensions = Extensions::of(&[
    Extension::ANGLE_base_vertex_base_instance_shader_builtin,
    Extension::ANGLE_multi_draw,
    Extension::EXT_blend_func_extended,
    Extension::EXT_clip_cull_distance,
    Extension::EXT_conservative_depth,
    Extension::EXT_geometry_point_size,
    Extension::EXT_tessellation_point_size,
    Extension::EXT_texture_query_lod,
    Extension::EXT_texture_shadow_lod,
    Extension::NV_shader_noperspective_interpolation,
    Extension::OES_sample_variables,
    Extension::OES_shader_multisample_interpolation,
]);

/// A shader that uses no others can be written with `attribute`, `varying` and `texture2D`.
const OLD_STYLE: Extensions = Extensions::of(&[
    Extension::ARB_compatibility,
    Extension::ARB_draw_buffers,
    Extension::ARB_draw_instanced,
    Extension::ARB_shader_texture_lod,
    Extension::ARB_texture_rectangle,
]);

/// Chooses the first dialect of the target that holds the shader, and fits the shader to it. If none does, it refuses
/// the shader.
pub fn choose_edition(cx: &mut Lowering) {
    if cx.module.is_essl() && cx.config.target != Target::Vulkan {
        return;
    }
    let takes_subroutines = cx.config.target.is_essl() || cx.config.target == Target::Vulkan;
    if let Some(&(feature, span)) =
        cx.module.notes.unportable.iter().find(|(it, _)| *it != Feature::Subroutine || !takes_subroutines)
    {
        return refuse_unportable(cx, feature, span);
    }
    let mut last = None;
    for (dialect, allowed) in candidates(cx) {
        let fit = Fit::of(cx.module, dialect, allowed);
        if fit.unmet.is_empty() {
            return adopt(cx, fit);
        }
        last = Some(fit);
    }
    if let Some(fit) = last {
        fit.unmet.iter().for_each(|unmet| refuse(cx, unmet, fit.dialect));
    }
}

/// The dialects to try, best first, each with the extensions that it may ask for.
fn candidates(cx: &Lowering) -> Vec<(Dialect, Extensions)> {
    let module = &*cx.module;
    let own = module.notes.enabled_extensions | module.notes.used_extensions;
    let core = |version| Dialect::new(version, Profile::Core);
    // ESSL has these too, but drivers and browsers lack them.
    let in_essl = FOR_ESSL | (own - Extension::ARB_texture_rectangle.into());
    match cx.config.target {
        Target::Essl300 => vec![(core(Version::Es300), in_essl)],
        Target::Essl => {
            let lowest = cx.neighbours.version.max(300);
            let is_allowed =
                |version: &&Version| cx.config.target_essl.map_or(version.number() >= lowest, |it| it == **version);
            Version::ES.iter().filter(is_allowed).map(|&it| (core(it), in_essl)).collect()
        }
        Target::GlslCore(version) => {
            let allowed = own | LAYOUTS | LATEST;
            Version::from_number(version.number()).map(|version| (core(version), allowed)).into_iter().collect()
        }
        Target::Vulkan => {
            let dialect = Dialect::new(Version::Gl460, Profile::Vulkan);
            vec![(dialect, Extensions::extending(dialect))]
        }
        _ if module.profile == Profile::Vulkan => {
            core(Version::Gl450).and_later().map(|dialect| (dialect, own | LATEST)).collect()
        }
        _ => {
            let is_old_style = (module.notes.used_extensions - OLD_STYLE).is_empty();
            let can_be = |dialect: &Dialect| is_old_style || dialect.version().is_at_least(Version::Gl130);
            module.dialect().and_later().filter(can_be).map(|dialect| (dialect, own)).collect()
        }
    }
}

fn adopt(cx: &mut Lowering, fit: Fit) {
    let version = fit.dialect.version();
    if version.is_es() {
        cx.header.edition = Edition::Es(version.number());
        // An operation on literals and booleans has no other precision.
        cx.header.default_precisions.extend([(Type::FLOAT, Precision::High), (Type::INT, Precision::High)]);
    } else {
        cx.header.edition = Edition::Desktop(version.number());
    }
    cx.header.profile = fit.dialect.profile();
    if fit.dialect == Dialect::new(Version::Gl140, Profile::Compatibility) {
        cx.header.add_directive(Extension::ARB_compatibility.spelling(), Behavior::Enable, None);
    }
    let mut extensions = fit.extensions;
    if fit.dialect.profile() == Profile::Vulkan && !cx.module.is_essl() {
        // Some only widen what a function or a block takes.
        extensions |= cx.module.notes.used_extensions & Extensions::extending(fit.dialect);
    }
    for extension in extensions.iter() {
        // WebGL has a name of its own for it.
        let fallback = Some(Extension::ANGLE_clip_cull_distance.spelling());
        let fallback = fallback.filter(|_| extension == Extension::EXT_clip_cull_distance);
        cx.header.add_directive(extension.spelling(), Behavior::Require, fallback);
    }
    respell(cx.module, &fit);
    interface::fit_interface(cx, fit.dialect);
}

/// Gives built-in functions and variables the names that they have in the dialect.
fn respell(module: &mut Module, fit: &Fit) {
    for &(id, overload) in &fit.calls {
        let ExprKind::Builtin { arguments, .. } = module[id].kind else { continue };
        let is_narrower = module[id].ty != overload.get().result;
        module[id].kind = ExprKind::Builtin { overload, arguments };
        if is_narrower {
            module[id].ty = overload.get().result;
            module.wrap(id, as_luminance);
        }
    }
    // Outside `precise`, which such a dialect lacks too, it means no more than this.
    for &id in fit.fused.iter().rev() {
        let operands: Vec<_> = module.operands(module[id].kind).collect();
        let &[left, right, addend] = &operands[..] else { continue };
        let product = module.operate(left, BinaryOp::Multiply, right);
        let sum = module.operate(product, BinaryOp::Add, addend);
        module.replace(id, sum);
    }
    for &(id, builtin) in &fit.variables {
        (module[id].name, module[id].builtin) = (builtin.name(), Some(builtin));
    }
}

fn refuse_unportable(cx: &mut Lowering, feature: Feature, span: Span) {
    if feature == Feature::Subroutine {
        let message = "a subroutine is not translated to desktop GLSL: it would become a uniform, which the program sets otherwise";
        cx.report(Code::TargetLacksFeature, span, message).help("for ESSL and SPIR-V, it becomes a `uint` uniform");
    } else {
        cx.report(Code::TargetLacksFeature, span, "bindless samplers and images are checked, but not translated");
    }
}

fn refuse(cx: &mut Lowering, unmet: &Unmet, dialect: Dialect) {
    let (what, asked) = (&unmet.what, dialect.version());
    let later = unmet.gate.and_then(|gate| gate.core_versions(dialect).find(|version| !asked.is_at_least(*version)));
    let report = match later {
        Some(version) => cx.report(
            Code::TargetLacksFeature,
            unmet.span,
            format!("{what} needs {version}, and the target is {asked}"),
        ),
        None => cx.report(Code::TargetLacksFeature, unmet.span, format!("{asked} cannot hold {what}")),
    };
    if later.is_some() {
        let target = if asked.is_es() { "essl" } else { "glsl" };
        report.help(format!("the target `{target}` chooses a version that holds the shader"));
    }
}
