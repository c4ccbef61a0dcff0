//! ANGLE's translator as Firefox and Servo ship it. It has no link step and no SPIR-V here.

use mozangle::shaders::{self, ffi, BuiltInResources, CompileOptions};
use serde_json::{json, Value};
use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::time::{Duration, Instant};

/// Handles are kept between requests, as a browser keeps them.
pub struct Angle {
    handles: HashMap<String, ffi::ShHandle>,
}

impl Angle {
    pub fn new() -> Self {
        shaders::initialize().expect("ANGLE starts");
        Self { handles: HashMap::new() }
    }

    pub fn answer(&mut self, request: &Value) -> Value {
        let options = options(request);
        let results: Vec<Value> = crate::shaders(request)
            .into_iter()
            .map(|(stage, source)| {
                let key = format!(
                    "{stage}{}{}{}{}",
                    request["spec"], request["output"], request["extensions"], request["resources"]
                );
                let handle = *self.handles.entry(key).or_insert_with(|| construct(request, stage));
                if handle.is_null() {
                    return json!({"ok": false, "log": "ANGLE refuses this configuration"});
                }
                let Ok(source) = CString::new(source) else {
                    return json!({"ok": false, "log": "NUL in the source"});
                };
                unsafe {
                    let ok = ffi::GLSLangCompile(handle, &source.as_ptr(), 1, &options) != 0;
                    let log = CStr::from_ptr(ffi::GLSLangGetInfoLog(handle)).to_string_lossy();
                    let code = CStr::from_ptr(ffi::GLSLangGetObjectCode(handle)).to_string_lossy();
                    json!({"ok": ok, "log": log, "code": code})
                }
            })
            .collect();
        json!({ "shaders": results })
    }
}

/// The time from nothing to the ESSL of a small shader. ANGLE is shut down afterwards.
pub fn first_compile() -> Duration {
    let request = json!({"spec": "webgl2", "output": "essl"});
    let source = CString::new(include_str!("../../small.frag")).expect("no NUL");
    let options = options(&request);
    let start = Instant::now();
    shaders::initialize().expect("ANGLE starts");
    let handle = construct(&request, "fragment");
    assert!(unsafe { ffi::GLSLangCompile(handle, &source.as_ptr(), 1, &options) } != 0);
    let time = start.elapsed();
    unsafe { ffi::GLSLangDestructCompiler(handle) };
    shaders::finalize().expect("ANGLE stops");
    time
}

/// What a browser asks for: limits, clamping and initialisation, and no driver work-arounds.
fn options(request: &Value) -> CompileOptions {
    let translate = request["output"].as_str().is_some_and(|output| output != "none");
    let webgl = request["spec"].as_str().is_some_and(|spec| spec.starts_with("webgl"));
    let mut options = unsafe { CompileOptions::new() };
    options.set_variables(1);
    options.set_limitExpressionComplexity(1);
    options.set_limitCallStackDepth(1);
    options.set_enforcePackingRestrictions(webgl.into());
    options.set_emulateGLDrawID(1);
    options.set_emulateGLBaseVertexBaseInstance(1);
    options.set_objectCode(translate.into());
    options.set_clampIndirectArrayBounds(translate.into());
    options.set_initGLPosition(translate.into());
    options.set_initOutputVariables(translate.into());
    options.set_initializeUninitializedLocals(translate.into());
    options
}

fn construct(request: &Value, stage: &str) -> ffi::ShHandle {
    use ffi::{ShShaderOutput::*, ShShaderSpec::*};
    let stage = match stage {
        "vertex" => 0x8B31,
        "fragment" => 0x8B30,
        "compute" => 0x91B9,
        "geometry" => 0x8DD9,
        "tess_control" => 0x8E88,
        _ => 0x8E87,
    };
    let spec = match request["spec"].as_str() {
        Some("webgl") => SH_WEBGL_SPEC,
        Some("webgl2") => SH_WEBGL2_SPEC,
        Some("gles2") => SH_GLES2_SPEC,
        Some("gles3") => SH_GLES3_SPEC,
        Some("gles31") => SH_GLES3_1_SPEC,
        _ => SH_GLES3_2_SPEC,
    };
    let output = match request["output"].as_str() {
        Some("glsl330") => SH_GLSL_330_CORE_OUTPUT,
        Some("glsl450") => SH_GLSL_450_CORE_OUTPUT,
        Some("glsl") => SH_GLSL_COMPATIBILITY_OUTPUT,
        _ => SH_ESSL_OUTPUT,
    };
    let mut resources = BuiltInResources::default();
    resources.FragmentPrecisionHigh = 1;
    resources.MaxDualSourceDrawBuffers = 1;
    for extension in request["extensions"].as_array().into_iter().flatten() {
        let name = extension.as_str().unwrap_or_default();
        set(&mut resources, name.trim_start_matches("GL_"), 1);
    }
    resources.OVR_multiview |= resources.OVR_multiview2;
    for (name, value) in request["resources"].as_object().into_iter().flatten() {
        if let Some(value) = value.as_i64() {
            set(&mut resources, name, value as i32);
        }
    }
    unsafe { ffi::GLSLangConstructCompiler(stage, spec as u32, output as u32, &resources) }
}

fn set(resources: &mut BuiltInResources, name: &str, value: i32) {
    macro_rules! by_name {
        ($($field:ident)*) => {
            match name {
                $(stringify!($field) => resources.$field = value,)*
                _ => {}
            }
        };
    }
    by_name! {
        MaxVertexAttribs MaxVertexUniformVectors MaxVaryingVectors MaxVertexTextureImageUnits
        MaxCombinedTextureImageUnits MaxTextureImageUnits MaxFragmentUniformVectors MaxDrawBuffers
        OES_standard_derivatives OES_EGL_image_external OES_EGL_image_external_essl3
        NV_EGL_stream_consumer_external ARB_texture_rectangle EXT_blend_func_extended
        EXT_draw_buffers EXT_frag_depth EXT_shader_texture_lod EXT_shader_framebuffer_fetch
        EXT_shader_framebuffer_fetch_non_coherent NV_shader_framebuffer_fetch
        NV_shader_noperspective_interpolation ARM_shader_framebuffer_fetch OVR_multiview
        OVR_multiview2 EXT_multisampled_render_to_texture EXT_multisampled_render_to_texture2
        EXT_YUV_target EXT_geometry_shader OES_geometry_shader OES_shader_io_blocks
        EXT_shader_io_blocks EXT_gpu_shader5 EXT_shader_non_constant_global_initializers
        OES_texture_storage_multisample_2d_array OES_texture_3D ANGLE_shader_pixel_local_storage
        ANGLE_texture_multisample ANGLE_multi_draw ANGLE_base_vertex_base_instance
        WEBGL_video_texture APPLE_clip_distance OES_texture_cube_map_array
        EXT_texture_cube_map_array EXT_shadow_samplers OES_shader_multisample_interpolation
        OES_shader_image_atomic EXT_tessellation_shader OES_texture_buffer EXT_texture_buffer
        OES_sample_variables EXT_clip_cull_distance EXT_primitive_bounding_box
        OES_primitive_bounding_box ANGLE_base_vertex_base_instance_shader_builtin
        ANDROID_extension_pack_es31a KHR_blend_equation_advanced NV_draw_buffers
        FragmentPrecisionHigh MaxVertexOutputVectors MaxFragmentInputVectors MinProgramTexelOffset
        MaxProgramTexelOffset MaxFragmentUniformBlocks MaxVertexUniformBlocks
        MaxDualSourceDrawBuffers MaxViewsOVR MaxExpressionComplexity MaxCallStackDepth
        MaxFunctionParameters MinProgramTextureGatherOffset MaxProgramTextureGatherOffset
        MaxImageUnits MaxSamples MaxVertexImageUniforms MaxFragmentImageUniforms
        MaxComputeImageUniforms MaxCombinedImageUniforms MaxUniformLocations
        MaxCombinedShaderOutputResources MaxComputeUniformComponents MaxComputeTextureImageUnits
        MaxComputeAtomicCounters MaxComputeAtomicCounterBuffers MaxVertexAtomicCounters
        MaxFragmentAtomicCounters MaxCombinedAtomicCounters MaxAtomicCounterBindings
        MaxVertexAtomicCounterBuffers MaxFragmentAtomicCounterBuffers
        MaxCombinedAtomicCounterBuffers MaxAtomicCounterBufferSize MaxUniformBufferBindings
        MaxShaderStorageBufferBindings MaxComputeUniformBlocks MaxGeometryUniformComponents
        MaxGeometryUniformBlocks MaxGeometryInputComponents MaxGeometryOutputComponents
        MaxGeometryOutputVertices MaxGeometryTotalOutputComponents MaxGeometryTextureImageUnits
        MaxGeometryAtomicCounterBuffers MaxGeometryAtomicCounters MaxGeometryShaderStorageBlocks
        MaxGeometryShaderInvocations MaxGeometryImageUniforms MaxTessControlInputComponents
        MaxTessControlOutputComponents MaxTessControlTextureImageUnits
        MaxTessControlUniformComponents MaxTessControlTotalOutputComponents
        MaxTessControlImageUniforms MaxTessControlAtomicCounters MaxTessControlAtomicCounterBuffers
        MaxTessControlUniformBlocks MaxTessPatchComponents MaxPatchVertices MaxTessGenLevel
        MaxTessEvaluationInputComponents MaxTessEvaluationOutputComponents
        MaxTessEvaluationTextureImageUnits MaxTessEvaluationUniformComponents
        MaxTessEvaluationImageUniforms MaxTessEvaluationAtomicCounters
        MaxTessEvaluationAtomicCounterBuffers MaxTessEvaluationUniformBlocks SubPixelBits
        MaxClipDistances MaxCullDistances MaxCombinedClipAndCullDistances
        MaxPixelLocalStoragePlanes MaxColorAttachmentsWithActivePixelLocalStorage
        MaxCombinedDrawBuffersAndPixelLocalStoragePlanes
    }
}
