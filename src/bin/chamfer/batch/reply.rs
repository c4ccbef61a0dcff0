//! A reply. Its outer levels are written by hand, so that code can go past the JSON escaper.

use super::request::Request;
use base64_simd::AsOut;
use chamfer::{Compiler, Diagnostic, Shader, Stage, TranslateError, Translation};
use serde::Serialize;
use serde_json::value::RawValue;
use std::io::{self, Write};

#[derive(Serialize)]
struct Refusal<'a> {
    id: Option<&'a RawValue>,
    error: &'a str,
}

/// The reply to a request for code alone, whose shaders need not be kept.
pub fn write_compiled(output: &mut impl Write, request: &Request, compiler: &mut Compiler) -> io::Result<()> {
    open_shaders(output, request)?;
    for (position, shader) in request.shaders.iter().enumerate() {
        open_shader(output, position, &[], Some(compiler.compile(shader.stage, &shader.source)))?;
        output.write_all(b"}")?;
    }
    output.write_all(b"]}")
}

/// In the link, each of `joined` stands for all the shaders of its stage.
pub fn write(
    output: &mut impl Write,
    request: &Request,
    shaders: &[Shader],
    joined: &[Shader],
    compiler: &mut Compiler,
) -> io::Result<()> {
    let links = request.link && shaders.iter().all(Shader::is_valid);
    let single = shaders.iter().filter(|shader| joined.iter().all(|other| other.stage() != shader.stage()));
    let program = links.then(|| compiler.link(&single.chain(joined).collect::<Vec<_>>()));
    let mut linked =
        program.as_ref().filter(|it| it.is_valid() && request.wants_code()).map(|it| compiler.translate_program(it));
    let wants_layout = request.reflect && compiler.config().target.is_for_vulkan();
    open_shaders(output, request)?;
    for (position, shader) in shaders.iter().enumerate() {
        let translation = match &mut linked {
            Some(translations) => take_stage(translations, shader.stage()),
            None => (request.wants_code() && !request.link && shader.is_valid()).then(|| compiler.translate(shader)),
        };
        open_shader(output, position, shader.diagnostics(), translation)?;
        if request.wants_read_text() && shader.is_valid() {
            write_code(output, shader.file_text(0).unwrap_or_default())?;
        }
        match request.reflect.then(|| compiler.reflect(shader)) {
            Some(Ok(reflection)) => write_field(output, "reflection", &reflection)?,
            Some(Err(error)) => write_field(output, "reflection_error", &error.to_string())?,
            None => {}
        }
        if wants_layout
            && !request.link
            && let Ok(layout) = compiler.vulkan_layout(shader)
        {
            write_field(output, "vulkan", &layout)?;
        }
        output.write_all(b"}")?;
    }
    output.write_all(b"]")?;
    if let Some(Ok(layout)) = program.as_ref().filter(|_| wants_layout).map(|it| compiler.program_vulkan_layout(it)) {
        write_field(output, "vulkan", &layout)?;
    }
    if let Some(program) = &program {
        write_field(output, "link", program)?;
    }
    output.write_all(b"}")
}

type Translated<T> = Result<T, TranslateError>;

/// A program that cannot be translated has no code at all, and the error goes to the stage that is to blame.
fn take_stage(all: &mut Translated<Vec<Translation>>, stage: Stage) -> Option<Translated<Translation>> {
    match all {
        Ok(translations) => Some(Ok(translations.swap_remove(translations.iter().position(|it| it.stage() == stage)?))),
        Err(error) => (error.stage() == Some(stage)).then(|| Err(error.clone())),
    }
}

fn open_shaders(output: &mut impl Write, request: &Request) -> io::Result<()> {
    output.write_all(b"{")?;
    if let Some(id) = request.id {
        write!(output, "\"id\":{},", id.get())?;
    }
    output.write_all(b"\"shaders\":[")
}

/// Starts a shader's object, with its verdict, log and code.
fn open_shader(
    output: &mut impl Write,
    position: usize,
    diagnostics: &[Diagnostic],
    translation: Option<Translated<Translation>>,
) -> io::Result<()> {
    let more = match &translation {
        Some(Ok(translation)) => translation.warnings(),
        Some(Err(error)) => error.diagnostics(),
        None => &[],
    };
    output.write_all(if position == 0 { b"{" } else { b",{" })?;
    let is_ok = !diagnostics.iter().any(Diagnostic::is_error) && !matches!(translation, Some(Err(_)));
    output.write_all(if is_ok { b"\"ok\":true" } else { b"\"ok\":false" })?;
    output.write_all(b",\"log\":\"")?;
    for list in [diagnostics, more].into_iter().filter(|list| !list.is_empty()) {
        write_escaped(output, &chamfer::info_log(list))?;
    }
    output.write_all(b"\"")?;
    let Some(Ok(translation)) = translation else { return Ok(()) };
    if !translation.bindings().is_empty() {
        write_field(output, "bindings", &translation.bindings())?;
    }
    match translation.spirv() {
        Some(words) => write_spirv(output, words),
        None => write_code(output, translation.text().unwrap_or_default()),
    }
}

fn write_field(output: &mut impl Write, name: &str, value: &impl Serialize) -> io::Result<()> {
    [",\"", name, "\":"].iter().try_for_each(|piece| output.write_all(piece.as_bytes()))?;
    Ok(serde_json::to_writer(output, value)?)
}

fn write_code(output: &mut impl Write, code: &str) -> io::Result<()> {
    output.write_all(b",\"code\":\"")?;
    write_escaped(output, code)?;
    output.write_all(b"\"")
}

/// For lines of printable ASCII. Finding their few special characters is several times faster than the general escaper.
fn write_escaped(output: &mut impl Write, lines: &str) -> io::Result<()> {
    let (bytes, mut start) = (lines.as_bytes(), 0);
    for end in memchr::memchr3_iter(b'\n', b'"', b'\\', bytes) {
        output.write_all(&bytes[start..end])?;
        output.write_all(&[b'\\', if bytes[end] == b'\n' { b'n' } else { bytes[end] }])?;
        start = end + 1;
    }
    output.write_all(&bytes[start..])
}

fn write_spirv(output: &mut impl Write, words: &[u32]) -> io::Result<()> {
    /// A multiple of three, so that only the last piece is padded.
    const PIECE_WORDS: usize = 3 * 64;
    let (mut bytes, mut digits) = ([[0; 4]; PIECE_WORDS], [0; PIECE_WORDS / 3 * 16]);
    output.write_all(b",\"spirv\":\"")?;
    for piece in words.chunks(PIECE_WORDS) {
        bytes.iter_mut().zip(piece).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        output.write_all(base64_simd::STANDARD.encode(bytes[..piece.len()].as_flattened(), digits[..].as_out()))?;
    }
    output.write_all(b"\"")
}

pub fn write_error(output: &mut impl Write, id: Option<&RawValue>, error: &str) -> io::Result<()> {
    Ok(serde_json::to_writer(output, &Refusal { id, error })?)
}
