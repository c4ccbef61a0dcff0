//! A link, and its results.

use crate::boundary::{self, ChamferStatus, Outcome, guarded};
use crate::compiler::{CHAMFER_CHECK_ONLY, ChamferCode, ChamferCompiler, info_log};
use crate::diagnostics::ChamferDiagnostic;
use crate::pool::Pool;
use crate::reflection::ChamferVariable;
use crate::stage_info::signed;
use chamfer::reflect::Entry;
use chamfer::{ActiveBlock, Compiler, Diagnostic, Program};
use std::ffi::c_char;

/// A flag of `chamfer_link`: the shaders may be any part of a pipeline.
pub const CHAMFER_SEPARABLE: u32 = 2;

/// The results of a link. It does not depend on the compilers that it came from.
pub struct ChamferProgram {
    link: ChamferLink,
    _pool: Pool,
}

/// One line of what `glGetActiveUniform` and its kin return. A signed number is -1 where it does not apply.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferEntry {
    /// Its path, such as `"lights[1].color"`. That of an array ends in `[0]`.
    pub name: *const c_char,
    /// That path in translated code.
    pub mapped_name: *const c_char,
    /// The `GLenum` of one element's type.
    pub gl_type: u32,
    /// The number of elements: 1 for no array, and 0 for one that the bound buffer sizes.
    pub size: u32,
    /// Written in some stage, or for an attribute or a fragment output the first that is free.
    pub location: i32,
    /// Written in some stage.
    pub binding: i32,
    /// In bytes, from the start of its block or of its atomic counter buffer.
    pub offset: i32,
    /// In a storage block, the outermost dimension of the member that holds it.
    pub top_level_array_size: i32,
    /// In a storage block, the bytes between the elements of that dimension.
    pub top_level_array_stride: i32,
    /// The innermost variable or field, with its qualifiers and strides.
    pub variable: ChamferVariable,
}

/// Some entries.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferEntries {
    /// Null if there is none.
    pub items: *const ChamferEntry,
    /// The number of `items`.
    pub count: usize,
}

/// One block of a program. Each element of an array of blocks is one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferActiveBlock {
    /// Its block name, with the index for an element of an array.
    pub name: *const c_char,
    /// That name in translated code.
    pub mapped_name: *const c_char,
    /// The bytes that its buffer must have.
    pub size: u32,
    /// Its own binding, or -1.
    pub binding: i32,
    /// All its members, flattened.
    pub members: ChamferEntries,
}

/// Some blocks of a program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferActiveBlocks {
    /// Null if there is none.
    pub items: *const ChamferActiveBlock,
    /// The number of `items`.
    pub count: usize,
}

/// The outcome of a link. The lists of a program that did not link are empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferLink {
    /// Whether it linked, and was translated if that was asked for.
    pub is_valid: bool,
    /// The diagnostics as text, for `getProgramInfoLog`.
    pub log: *const c_char,
    /// Its errors and warnings.
    pub diagnostics: *const ChamferDiagnostic,
    /// The number of `diagnostics`.
    pub diagnostic_count: usize,
    /// The active attributes.
    pub attributes: ChamferEntries,
    /// The active fragment outputs.
    pub outputs: ChamferEntries,
    /// The active uniforms outside blocks.
    pub uniforms: ChamferEntries,
    /// The `uniform` blocks.
    pub uniform_blocks: ChamferActiveBlocks,
    /// The `buffer` blocks.
    pub storage_blocks: ChamferActiveBlocks,
    /// The stages in the order of the pipeline, translated so that their names, locations and bindings agree.
    pub code: *const ChamferCode,
    /// The number of stages in `code`.
    pub code_count: usize,
    /// Where SPIR-V or Vulkan GLSL has its sets, bindings and locations, as JSON, or empty.
    pub vulkan_layout: *const c_char,
    /// For WGSL, HLSL and Metal, a JSON array with what to bind for each of `code`. Otherwise it is empty.
    pub bindings: *const c_char,
}

fn entries(list: Vec<Entry>, pool: &Pool) -> ChamferEntries {
    let (items, count) = pool.array(list.into_iter().map(|entry| ChamferEntry {
        name: pool.text(&entry.name),
        mapped_name: pool.text(&entry.mapped_name),
        gl_type: entry.ty.gl_enum(),
        size: entry.size,
        location: signed(entry.location),
        binding: signed(entry.binding),
        offset: signed(entry.offset),
        top_level_array_size: signed(entry.top_level_array_size),
        top_level_array_stride: signed(entry.top_level_array_stride),
        variable: ChamferVariable::new(entry.variable, pool),
    }));
    ChamferEntries { items, count }
}

fn blocks(list: Vec<ActiveBlock>, pool: &Pool) -> ChamferActiveBlocks {
    let (items, count) = pool.array(list.into_iter().map(|active| ChamferActiveBlock {
        name: pool.text(&active.name),
        mapped_name: pool.text(&active.mapped_name),
        size: active.block.size(),
        binding: signed(active.binding),
        members: entries(active.members, pool),
    }));
    ChamferActiveBlocks { items, count }
}

fn describe(program: &Program, compiler: &mut Compiler, wants_code: bool, pool: &Pool) -> Outcome<ChamferLink> {
    let translated =
        if wants_code && program.is_valid() { compiler.translate_program(program) } else { Ok(Vec::new()) };
    let (translations, errors) = match &translated {
        Ok(translations) => (translations.as_slice(), [].as_slice()),
        Err(error) => ([].as_slice(), error.diagnostics()),
    };
    let all = program.diagnostics().iter().chain(translations.iter().flat_map(|it| it.warnings())).chain(errors);
    let (diagnostics, diagnostic_count) = pool.array(all.clone().map(|it| ChamferDiagnostic::new(it, pool)));
    let (code, code_count) = pool.array(translations.iter().map(|it| ChamferCode::new(it.stage(), Some(it), pool)));
    let has_layout = compiler.config().target.is_for_vulkan() && !translations.is_empty();
    let layout = if has_layout { compiler.program_vulkan_layout(program).ok() } else { None };
    let bindings: Vec<_> = translations.iter().map(|translation| translation.bindings()).collect();
    Ok(ChamferLink {
        bindings: if compiler.config().target.lists_bindings() { pool.json(&bindings)? } else { c"".as_ptr() },
        is_valid: !all.clone().any(Diagnostic::is_error),
        log: pool.text(&info_log(all)),
        diagnostics,
        diagnostic_count,
        attributes: entries(program.attributes(), pool),
        outputs: entries(program.outputs(), pool),
        uniforms: entries(program.uniforms(), pool),
        uniform_blocks: blocks(program.uniform_blocks(), pool),
        storage_blocks: blocks(program.storage_blocks(), pool),
        code,
        code_count,
        vulkan_layout: layout.map_or(Ok(c"".as_ptr()), |layout| pool.json(&layout))?,
    })
}

/// Links the latest shaders of `count` compilers, with the settings of the first, and translates them.
///
/// `flags` is any of `CHAMFER_CHECK_ONLY` and `CHAMFER_SEPARABLE`. A shader that is not valid makes the link fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_link(
    compilers: *const *mut ChamferCompiler,
    count: usize,
    flags: u32,
    program: *mut *mut ChamferProgram,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid, and the array has `count` elements.
        let (handles, output) = unsafe { (boundary::array(compilers, count)?, boundary::output(program)?) };
        // SAFETY: each is null or valid. They are only read, so one may stand in the array twice.
        let handles = handles.iter().map(|&handle| unsafe { boundary::shared(handle) }).collect::<Outcome<Vec<_>>>()?;
        if flags & !(CHAMFER_CHECK_ONLY | CHAMFER_SEPARABLE) != 0 {
            return Err(ChamferStatus::OutOfRange);
        }
        let mut compiler = Compiler::new(handles.first().ok_or(ChamferStatus::OutOfRange)?.config().clone());
        let shaders = handles.iter().map(|handle| handle.shader()).collect::<Outcome<Vec<_>>>()?;
        let program =
            if flags & CHAMFER_SEPARABLE == 0 { compiler.link(&shaders) } else { compiler.link_separable(&shaders) };
        let pool = Pool::default();
        let link = describe(&program, &mut compiler, flags & CHAMFER_CHECK_ONLY == 0, &pool)?;
        output.write(Box::into_raw(Box::new(ChamferProgram { link, _pool: pool })));
        Ok(())
    })
}

/// The outcome of the link that made a program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_get_link(
    program: *const ChamferProgram,
    link: *mut *const ChamferLink,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (program, link) = unsafe { (boundary::shared(program)?, boundary::output(link)?) };
        link.write(&program.link);
        Ok(())
    })
}

/// Frees a program. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_program_destroy(program: *mut ChamferProgram) {
    // SAFETY: the caller gives up a handle from `chamfer_link`.
    unsafe { boundary::destroy(program) }
}
