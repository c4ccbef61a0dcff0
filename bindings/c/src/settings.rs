//! Making a compiler, and changing what it checks against. Names are those of the manual.

use crate::angle;
use crate::binary::target_named;
use crate::boundary::{self, ChamferStatus, Outcome, guarded};
use crate::compiler::ChamferCompiler;
use chamfer::{Config, NameHash, Resource, Resources, Setting, Spec};
use std::ffi::c_char;

/// An ordinary GPU with every extension of the spec, and the safe options.
pub const CHAMFER_DEFAULTS_ORDINARY: u32 = 0;
/// The least that the spec guarantees with no extension, and the safe options.
pub const CHAMFER_DEFAULTS_MINIMUM: u32 = 1;
/// ANGLE's: the limits of `InitBuiltInResources` with no extension, and every option off, the safety options too.
pub const CHAMFER_DEFAULTS_ANGLE: u32 = 2;

/// From a name and its length to 64 bits. It must always give the same value for a name,
/// must not unwind, and must not call the library.
pub type ChamferHash = Option<unsafe extern "C" fn(name: *const c_char, length: usize) -> u64>;

/// Makes a compiler.
///
/// `spec` is `"webgl"`, `"webgl2"`, `"gles2"`, `"gles3"`, `"gles31"`, `"gles32"`, `"gl"` for desktop GLSL, or
/// `"vulkan"`.
///
/// `target` is `"essl"`, `"essl300"`, `"minified"`, `"glsl"`, one of `"glsl130"` to `"glsl450"`, `"wgsl"`, `"hlsl"`,
/// `"msl"`, `"vulkan"` for Vulkan GLSL, or for SPIR-V one of `"vulkan1.0"` to `"vulkan1.4"`,
/// the first of which is also called `"spirv"`. `"spirv-opengl"` is SPIR-V for OpenGL.
///
/// `defaults` is a `CHAMFER_DEFAULTS_` constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_compiler_create(
    spec: *const c_char,
    target: *const c_char,
    defaults: u32,
    compiler: *mut *mut ChamferCompiler,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (spec, target, compiler) =
            unsafe { (boundary::name(spec)?, boundary::name(target)?, boundary::output(compiler)?) };
        let mut config = Config::new(known(Spec::from_spelling(spec))?);
        match defaults {
            CHAMFER_DEFAULTS_ORDINARY => {}
            CHAMFER_DEFAULTS_MINIMUM => config.resources = Resources::minimum(config.spec),
            CHAMFER_DEFAULTS_ANGLE => config = Config::angle_defaults(config.spec),
            _ => return Err(ChamferStatus::OutOfRange),
        }
        config.target = known(target_named(target))?;
        compiler.write(Box::into_raw(Box::new(ChamferCompiler::new(config, target))));
        Ok(())
    })
}

/// Sets a limit, named as in `ShBuiltInResources`. The three axes of a work-group limit end in `X`, `Y` and `Z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_resource(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    value: i32,
) -> ChamferStatus {
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, name, |config, name| set(config, Setting::Resource(name, value))) }
}

/// Reads a limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_resource(
    compiler: *const ChamferCompiler,
    name: *const c_char,
    value: *mut i32,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, name, value) =
            unsafe { (boundary::shared(compiler)?, boundary::name(name)?, boundary::output(value)?) };
        value.write(compiler.config().resources[known(Resource::from_spelling(name))?]);
        Ok(())
    })
}

/// Sets a bound on the work that one shader can cause, such as `"source_bytes"`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_limit(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    value: u32,
) -> ChamferStatus {
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, name, |config, name| set(config, Setting::Limit(name, value))) }
}

/// Chooses the sets, bindings and locations of SPIR-V, with JSON such as `{"set": 1, "locations": {"position": 3}}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_vulkan_choices(
    compiler: *mut ChamferCompiler,
    json: *const c_char,
) -> ChamferStatus {
    let choose = |config: &mut Config, json: &str| {
        config.vulkan = known(serde_json::from_str(json).ok())?;
        Ok(())
    };
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, json, choose) }
}

/// Offers an extension or takes it away. It is named as in `#extension`, such as `"GL_EXT_frag_depth"`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_extension(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    is_offered: bool,
) -> ChamferStatus {
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, name, |config, name| set(config, Setting::Extension(name, is_offered))) }
}

/// Turns an option such as `"keep_names"` on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_option(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    is_on: bool,
) -> ChamferStatus {
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, name, |config, name| set(config, Setting::Switch(name, is_on))) }
}

/// Sets an option that takes one of several words, such as `"pixel_local_storage"` to `"images"`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_choice(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    word: *const c_char,
) -> ChamferStatus {
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, name, |config, name| set(config, Setting::Choice(name, boundary::name(word)?))) }
}

/// Turns an option on or off by its field in ANGLE's `ShCompileOptions`, such as `"initGLPosition"`.
///
/// One that concerns only other targets has no effect. Turning on one that applies and is not implemented gives
/// `CHAMFER_STATUS_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_angle_option(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    is_on: bool,
) -> ChamferStatus {
    // SAFETY: the caller's pointers are null or valid.
    unsafe { change(compiler, name, |config, name| angle::set_option(config, name, is_on)) }
}

/// Maps each name to `webgl_` and its hash in hexadecimal. With null, a name becomes `_u` and the name again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_set_name_hash(compiler: *mut ChamferCompiler, hash: ChamferHash) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointer is null or valid.
        let compiler = unsafe { boundary::exclusive(compiler) }?;
        let wrapped = hash.map(|hash| {
            NameHash::new(move |name| {
                // ANGLE's names end in a NUL, and a function written for it may rely on that.
                let terminated = [name, "\0"].concat();
                // SAFETY: the caller's function takes any string with its length.
                unsafe { hash(terminated.as_ptr().cast(), name.len()) }
            })
        });
        compiler.config_mut().options.name_hash = wrapped;
        Ok(())
    })
}

/// The pointers must be null or valid.
unsafe fn change(
    compiler: *mut ChamferCompiler,
    name: *const c_char,
    apply: impl FnOnce(&mut Config, &str) -> Outcome,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the same promise as this function's.
        let (compiler, name) = unsafe { (boundary::exclusive(compiler)?, boundary::name(name)?) };
        apply(compiler.config_mut(), name)
    })
}

fn set(config: &mut Config, setting: Setting) -> Outcome {
    config.set(setting).map_err(|_| ChamferStatus::OutOfRange)
}

fn known<T>(found: Option<T>) -> Outcome<T> {
    found.ok_or(ChamferStatus::OutOfRange)
}
