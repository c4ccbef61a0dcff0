//! The compiler handle, a compile, and the getters of its results.

use crate::binary::ShaderBinary;
use crate::boundary::{self, ChamferStatus, Outcome, guarded};
use crate::diagnostics::ChamferDiagnostic;
use crate::pool::Pool;
use crate::reflection::ChamferReflection;
use crate::stages::{numbered_stage, stage_number};
use chamfer::reflect::Reflection;
use chamfer::{Compiler, Config, Diagnostic, Shader, Stage, Translation};
use std::borrow::Cow;
use std::ffi::c_char;

/// A flag of `chamfer_compile` and `chamfer_link`: gives the verdict, and no code.
pub const CHAMFER_CHECK_ONLY: u32 = 1;

/// A flag of `chamfer_compile`, for desktop GLSL: each string is a shader of its own, as in a program that has several
/// of one stage attached. They give one result, and `chamfer_link` tells whether they agree.
pub const CHAMFER_SEVERAL_SHADERS: u32 = 4;

/// The settings of a context, and the results of its latest compile.
pub struct ChamferCompiler {
    compiler: Compiler,
    target: String,
    latest: Option<Latest>,
    pool: Pool,
}

struct Latest {
    shader: Shader,
    string_count: usize,
    has_several_shaders: bool,
    translation: Option<Translation>,
    is_valid: bool,
    /// In the pool, once they have been asked for.
    reflection: Option<*const ChamferReflection>,
    names: Option<(*const ChamferName, usize)>,
}

/// One stage's translation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferCode {
    /// Such as `CHAMFER_VERTEX_SHADER`.
    pub stage: u32,
    /// The code of a text target, or empty.
    pub text: *const c_char,
    /// The bytes of `text` before its NUL.
    pub text_length: usize,
    /// The words of a SPIR-V module, or null.
    pub spirv: *const u32,
    /// The number of words.
    pub spirv_count: usize,
}

/// The outcome of a compile.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferShader {
    /// Whether it compiled, and was translated if that was asked for. There may still be warnings.
    pub is_valid: bool,
    /// The number in its `#version`, such as 300 or 450.
    pub version: u32,
    /// The diagnostics as a browser's `getShaderInfoLog` gives them.
    pub log: *const c_char,
    /// Its errors and warnings.
    pub diagnostics: *const ChamferDiagnostic,
    /// The number of `diagnostics`.
    pub diagnostic_count: usize,
    /// Its translation, if there is one.
    pub code: ChamferCode,
}

/// A name that the shader declares.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferName {
    /// In the source.
    pub name: *const c_char,
    /// In translated code.
    pub mapped_name: *const c_char,
}

impl ChamferCode {
    pub(crate) fn new(stage: Stage, translation: Option<&Translation>, pool: &Pool) -> ChamferCode {
        let text = translation.and_then(Translation::text).unwrap_or_default();
        let words = translation.and_then(Translation::spirv).unwrap_or_default();
        let (spirv, spirv_count) = pool.array(words.iter().copied());
        ChamferCode { stage: stage_number(stage), text: pool.text(text), text_length: text.len(), spirv, spirv_count }
    }
}

pub(crate) fn info_log<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> String {
    diagnostics.map(|diagnostic| format!("{diagnostic}\n")).collect()
}

impl ChamferCompiler {
    pub(crate) fn new(config: Config, target: &str) -> ChamferCompiler {
        ChamferCompiler {
            compiler: Compiler::new(config),
            target: target.to_owned(),
            latest: None,
            pool: Pool::default(),
        }
    }

    pub(crate) fn config(&self) -> &Config {
        self.compiler.config()
    }

    /// Results are made on demand, so they must not outlive the settings that they depend on.
    pub(crate) fn config_mut(&mut self) -> &mut Config {
        self.clear();
        self.compiler.config_mut()
    }

    pub(crate) fn shader(&self) -> Outcome<&Shader> {
        self.latest.as_ref().map(|latest| &latest.shader).ok_or(ChamferStatus::NoResult)
    }

    fn clear(&mut self) {
        self.recycle_latest();
        self.pool.reset();
    }

    fn recycle_latest(&mut self) {
        if let Some(latest) = self.latest.take() {
            self.compiler.recycle(latest.shader);
        }
    }

    /// Keeps the shader that `check` makes of so many strings, and translates it unless the flags say otherwise.
    pub(crate) fn compile(
        &mut self,
        string_count: usize,
        flags: u32,
        check: impl FnOnce(&mut Compiler) -> Shader,
    ) -> *const ChamferShader {
        let (wants_code, has_several_shaders) = (flags & CHAMFER_CHECK_ONLY == 0, flags & CHAMFER_SEVERAL_SHADERS != 0);
        self.recycle_latest();
        let shader = check(&mut self.compiler);
        // Only now, since the strings may be an earlier result.
        self.pool.reset();
        let translated = (wants_code && shader.is_valid()).then(|| self.compiler.translate(&shader));
        let later = match &translated {
            Some(Ok(translation)) => translation.warnings(),
            Some(Err(error)) => error.diagnostics(),
            None => &[],
        };
        let (pool, all) = (&self.pool, shader.diagnostics().iter().chain(later));
        let is_valid = !all.clone().any(Diagnostic::is_error);
        let log = pool.text(&info_log(all.clone()));
        let (diagnostics, diagnostic_count) =
            pool.array(all.map(|diagnostic| ChamferDiagnostic::new(diagnostic, pool)));
        let translation = translated.and_then(Result::ok);
        let code = ChamferCode::new(shader.stage(), translation.as_ref(), pool);
        let version = shader.version().number();
        self.latest = Some(Latest {
            shader,
            string_count,
            has_several_shaders,
            translation,
            is_valid,
            reflection: None,
            names: None,
        });
        pool.one(ChamferShader { is_valid, version, log, diagnostics, diagnostic_count, code })
    }

    fn valid(&self) -> Outcome<&Latest> {
        self.latest.as_ref().filter(|latest| latest.is_valid).ok_or(ChamferStatus::NoResult)
    }

    fn valid_mut(&mut self) -> Outcome<&mut Latest> {
        self.latest.as_mut().filter(|latest| latest.is_valid).ok_or(ChamferStatus::NoResult)
    }

    fn reflect(&self) -> Outcome<Reflection<'_>> {
        self.compiler.reflect(&self.valid()?.shader).map_err(|_| ChamferStatus::TooLarge)
    }

    fn binary(&self) -> Outcome<Vec<u8>> {
        let Latest { shader, string_count, has_several_shaders, translation, .. } = self.valid()?;
        let warnings = translation.iter().flat_map(Translation::warnings);
        let binary = ShaderBinary {
            stage: shader.stage().to_string(),
            sources: (0..*string_count).filter_map(|string| shader.file_text(string)).map(str::to_owned).collect(),
            has_several_shaders: *has_several_shaders,
            log: info_log(shader.diagnostics().iter().chain(warnings)),
            code: translation.as_ref().and_then(Translation::text).unwrap_or_default().to_owned(),
            spirv: translation.as_ref().and_then(Translation::spirv).unwrap_or_default().to_vec(),
            bindings: serde_json::to_value(translation.as_ref().map_or(&[][..], Translation::bindings))
                .map_err(|_| ChamferStatus::InternalError)?,
            reflection: serde_json::to_value(self.reflect()?).map_err(|_| ChamferStatus::InternalError)?,
            ..ShaderBinary::of_settings(self.config(), &self.target)
        };
        binary.write().map_err(|_| ChamferStatus::InternalError)
    }
}

/// Frees a compiler and its results. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_compiler_destroy(compiler: *mut ChamferCompiler) {
    // SAFETY: the caller gives up a handle from `chamfer_compiler_create`.
    unsafe { boundary::destroy(compiler) }
}

/// Forgets the results of the latest compile, and keeps the settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_compiler_clear(compiler: *mut ChamferCompiler) -> ChamferStatus {
    // SAFETY: the caller's pointer is null or valid.
    guarded(|| unsafe { boundary::exclusive(compiler) }.map(ChamferCompiler::clear))
}

/// Checks `count` strings as one shader, and translates it.
///
/// `flags` is any of `CHAMFER_CHECK_ONLY` and `CHAMFER_SEVERAL_SHADERS`.
///
/// `lengths` gives the bytes of each string, or is null if each ends in a NUL. Bytes that are not UTF-8 are allowed in
/// comments; each counts as U+FFFD in the offsets of diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_compile(
    compiler: *mut ChamferCompiler,
    stage: u32,
    strings: *const *const c_char,
    lengths: *const usize,
    count: usize,
    flags: u32,
    shader: *mut *const ChamferShader,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid, and both arrays have `count` elements.
        let (compiler, texts, shader) = unsafe {
            (boundary::exclusive(compiler)?, boundary::texts(strings, lengths, count)?, boundary::output(shader)?)
        };
        if flags & !(CHAMFER_CHECK_ONLY | CHAMFER_SEVERAL_SHADERS) != 0 {
            return Err(ChamferStatus::OutOfRange);
        }
        let stage = numbered_stage(stage).ok_or(ChamferStatus::OutOfRange)?;
        let strings: Vec<&str> = texts.iter().map(Cow::as_ref).collect();
        let check =
            if flags & CHAMFER_SEVERAL_SHADERS == 0 { Compiler::check_strings } else { Compiler::check_together };
        shader.write(compiler.compile(count, flags, |compiler| check(compiler, stage, &strings)));
        Ok(())
    })
}

/// The variable lists and stage facts of the latest compile, which must be valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_reflection(
    compiler: *mut ChamferCompiler,
    reflection: *mut *const ChamferReflection,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, output) = unsafe { (boundary::exclusive(compiler)?, boundary::output(reflection)?) };
        let reflection = match compiler.valid()?.reflection {
            Some(known) => known,
            None => compiler.pool.one(ChamferReflection::new(&compiler.reflect()?, &compiler.pool)),
        };
        compiler.valid_mut()?.reflection = Some(reflection);
        output.write(reflection);
        Ok(())
    })
}

/// The same as JSON, which also has what only desktop and Vulkan GLSL declare, such as the initial values of uniforms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_reflection_json(
    compiler: *mut ChamferCompiler,
    json: *mut *const c_char,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, json) = unsafe { (boundary::exclusive(compiler)?, boundary::output(json)?) };
        json.write(compiler.pool.json(&compiler.reflect()?)?);
        Ok(())
    })
}

/// Each name that the latest compile declares, sorted by its bytes. The compile must be valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_names(
    compiler: *mut ChamferCompiler,
    names: *mut *const ChamferName,
    count: *mut usize,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, names, count) =
            unsafe { (boundary::exclusive(compiler)?, boundary::output(names)?, boundary::output(count)?) };
        let pool = &compiler.pool;
        let pair =
            |(name, mapped): (&str, String)| ChamferName { name: pool.text(name), mapped_name: pool.text(&mapped) };
        let (first, length) = match compiler.valid()?.names {
            Some(known) => known,
            None => pool.array(compiler.reflect()?.name_map().into_iter().map(pair)),
        };
        compiler.valid_mut()?.names = Some((first, length));
        names.write(first);
        count.write(length);
        Ok(())
    })
}

/// Where the code of the latest compile has its sets, bindings and locations, as JSON. The compile must be valid,
/// and its target SPIR-V or Vulkan GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_vulkan_layout(
    compiler: *mut ChamferCompiler,
    json: *mut *const c_char,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, json) = unsafe { (boundary::exclusive(compiler)?, boundary::output(json)?) };
        let layout = compiler.compiler.vulkan_layout(&compiler.valid()?.shader).ok();
        let layout = layout.filter(|_| compiler.config().target.is_for_vulkan()).ok_or(ChamferStatus::NoResult)?;
        json.write(compiler.pool.json(&layout)?);
        Ok(())
    })
}

/// What to bind for the code of the latest compile, as a JSON array. The compile must be valid, and translated to
/// WGSL, HLSL or Metal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_bindings(
    compiler: *mut ChamferCompiler,
    json: *mut *const c_char,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, json) = unsafe { (boundary::exclusive(compiler)?, boundary::output(json)?) };
        let translation = compiler.valid()?.translation.as_ref().filter(|_| compiler.config().target.lists_bindings());
        json.write(compiler.pool.json(&translation.ok_or(ChamferStatus::NoResult)?.bindings())?);
        Ok(())
    })
}

/// The latest compile's source, settings and results as one blob, for a cache. The compile must be valid.
///
/// `ShaderBinary::read` in the crate `chamfer-c` reads it back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_binary(
    compiler: *mut ChamferCompiler,
    bytes: *mut *const u8,
    size: *mut usize,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (compiler, bytes, size) =
            unsafe { (boundary::exclusive(compiler)?, boundary::output(bytes)?, boundary::output(size)?) };
        let (first, count) = compiler.pool.array(compiler.binary()?);
        bytes.write(first);
        size.write(count);
        Ok(())
    })
}
