//! What only OpenGL has.

use crate::config::PixelLocalStorage;
use crate::diagnostic::{Code, Place};
use crate::lang::{BuiltinVariable, Extension, Extensions, Feature, Stage};
use crate::lower::context::Lowering;
use crate::lower::embedding::multiview::MULTIVIEW;

const INEXPRESSIBLE: Extensions =
    Extensions::of(&[Extension::EXT_YUV_target, Extension::EXT_shader_pixel_local_storage]);

/// Refuses a shader that only OpenGL has a way to run.
pub fn refuse_inexpressible(cx: &mut Lowering) {
    let (code, target) =
        foreign_name(cx).map_or((Code::NotInVulkan, "Vulkan"), |name| (Code::TargetLacksFeature, name));
    if let Some(extension) = (cx.module.notes.used_extensions & INEXPRESSIBLE).iter().next() {
        cx.report(code, Place::Nowhere, format!("{target} has nothing that stands for `{extension}`"));
    }
    let is_bindless = |feature| matches!(feature, Feature::BindlessHandle | Feature::BindlessLayout);
    if let Some(&(_, span)) = cx.module.notes.unportable.iter().find(|(feature, _)| is_bindless(*feature)) {
        cx.report(code, span, format!("{target} has no bindless handles")).help("index an array of samplers");
    }
    refuse_emulations(cx);
}

/// That of the target, if it is WGSL, HLSL or Metal.
#[cfg_attr(not(feature = "foreign"), expect(unused_variables))]
fn foreign_name(cx: &Lowering) -> Option<&'static str> {
    #[cfg(feature = "foreign")]
    if cx.has(crate::target::Capabilities::FOREIGN) {
        return Some(cx.config.target.backend().foreign().name);
    }
    None
}

/// Vulkan has each of these features itself. To pass over the option would make the embedder draw the wrong things.
fn refuse_emulations(cx: &mut Lowering) {
    let (module, options) = (&*cx.module, &cx.config.options);
    let writes = |builtin| module.stage == Stage::Vertex && module.builtin_variable(builtin).is_some();
    let has_views = !(module.notes.enabled_extensions & MULTIVIEW).is_empty();
    let has_planes = module.notes.used_extensions.contains(Extension::ANGLE_shader_pixel_local_storage);
    let are_plain_images = matches!(options.pixel_local_storage, PixelLocalStorage::Native | PixelLocalStorage::Images);
    let (option, instead) = if options.instanced_multiview && has_views {
        ("instanced_multiview", "use Vulkan's `multiview`")
    } else if options.emulate_clip_distance_state && writes(BuiltinVariable::ClipDistance) {
        ("emulate_clip_distance_state", "Vulkan clips by every distance that the shader writes")
    } else if options.emulate_clip_origin && writes(BuiltinVariable::Position) {
        ("emulate_clip_origin", "use `flip_y_by_constant`, or a viewport with a negative height")
    } else if has_planes && !are_plain_images {
        ("pixel_local_storage", "planes are storage images there: choose `images`")
    } else {
        return;
    };
    let target = foreign_name(cx);
    let message = format!("the option `{option}` is not implemented for {}", target.unwrap_or("SPIR-V"));
    let report = cx.report(Code::OptionUnavailable, Place::Nowhere, message);
    if target.is_none() {
        report.help(instead);
    }
}

/// Refuses what cannot become SPIR-V for OpenGL.
#[cfg(feature = "vulkan-in")]
pub fn refuse_for_opengl(cx: &mut Lowering) {
    use crate::ir::Contents;
    let (module, options) = (&*cx.module, &cx.config.options);
    let mut globals = module.globals.iter().map(|&id| &module[id]);
    let holds_handle = |ty| {
        let contents = module.types.contents(ty);
        contents.contains(Contents::STRUCT) && contents.intersects(Contents::OPAQUE)
    };
    if module.is_for_vulkan() {
        cx.report(Code::TargetLacksFeature, Place::Nowhere, "Vulkan GLSL is not translated to SPIR-V for OpenGL")
            .help("if the shader is written for OpenGL, choose the spec `gl`");
    } else if !module.follows_gl_spirv() {
        let message = "for SPIR-V for OpenGL, a shader must be checked with that target";
        cx.report(Code::TargetLacksFeature, Place::Nowhere, message);
    } else if let Some(span) = globals.find(|it| holds_handle(it.ty)).map(|it| it.span) {
        cx.report(Code::TargetLacksFeature, span, "a sampler in a structure is not translated to SPIR-V for OpenGL")
            .help("make it a uniform of its own");
    } else if options.half_float_uniforms {
        cx.report(Code::OptionUnavailable, Place::Nowhere, "the option `half_float_uniforms` is only for Vulkan");
    }
}
