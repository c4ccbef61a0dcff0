//! `glslangValidator`.

mod flags;
mod log;

use super::build::{Input, Module, hex_lines, make_rule, to_bytes, waits_for_link};
use super::{COMPILE_FAILED, Outcome};
use crate::assembly::disassemble;
use crate::disk;
use crate::staged::{Output, write_outputs};
use crate::terminal::{defused, leading_name, say};
use chamfer::{Compiler, Diagnostic, ShaderFiles, Spec, Stage};
use flags::{Flags, Task};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const LINK_FAILED: u8 = 3;
const WORDS_PER_LINE: usize = 8;

/// The release whose command line this follows. Build systems read it from the first line of `--version`.
pub const GLSLANG_VERSION: &str = "16.6.0";

const HELP: &str = "\
Usage: glslangValidator [option]... [file]...

This is chamfer, with the command line of glslangValidator. It reads GLSL, and no HLSL.
A file's suffix gives its stage: .vert, .frag, .comp and their kin, perhaps before .glsl.

  -S STAGE            the stage, whatever the suffix
  --stdin             read standard input; needs -S
  -DNAME[=VALUE]      define a macro; -UNAME undefines one
  -IFOLDER            look for included files there too
  -PTEXT              read this text right after #version
  -d                  without #version, read GLSL 1.10 and not ESSL 1.00
  --glsl-version V    read this version, such as 450 or 310es, whatever #version says
  -r                  let a fragment shader go without a default precision for float
  -E                  print the preprocessed text
  -l                  link the files
  -V                  link, and write SPIR-V for Vulkan to STAGE.spv
  -G                  the same for OpenGL
  --target-env ENV    the same for opengl, or vulkan1.0 to vulkan1.4; spirv1.0 to spirv1.6 choose that version
  -R                  with -V, take desktop GLSL that is written for OpenGL too
  -o FILE             write the SPIR-V there
  -x, --vn NAME       write it as hexadecimal numbers, or as a C array
  -H, --spirv-dis     print its assembly too
  -g, -g0             keep debug information, or strip all names
  -e NAME --sep main  give the entry point this name
  --aml, --amb        number the inputs and outputs, or the descriptors, that have no layout
  --sub [STAGE] N     shift the bindings of uniform blocks; likewise --sbb buffers, --sib images,
                      --stb textures, --ssb samplers, --scsb combined samplers, --sab structures
  --rsb [STAGE] SET   the set of the descriptors that name none
  --invert-y          negate gl_Position.y in a vertex shader
  --depfile FILE      write the rules of make for it
  --error-column      print columns; --absolute-path prints whole paths
  --quiet, -w, -s     print no file names, no warnings, or nothing
  -v, --version       print the version
";

pub fn run(arguments: Vec<OsString>, printed: &mut String) -> Outcome {
    let mut flags = Flags::parse(arguments)?;
    if let Some(name) = flags.take_idle_entry_point() {
        say(&format!("Warning: as in glslang, the entry point stays `main`; add `--sep main` to call it `{name}`"));
    }
    *printed += &match flags.task {
        Task::Compile => return compile(&flags, printed),
        Task::Preprocess => return preprocess(&flags, printed),
        Task::Help => HELP.to_owned(),
        Task::BareVersion => format!("{GLSLANG_VERSION}\n"),
        Task::Version => {
            let own = concat!("chamfer ", env!("CARGO_PKG_VERSION"));
            format!(
                "Glslang Version: 11:{GLSLANG_VERSION}\nESSL Version: OpenGL ES GLSL 3.20 {own}\nGLSL Version: 4.60 {own}\n"
            )
        }
    };
    Ok(0)
}

fn read_inputs(flags: &Flags) -> Outcome<Vec<Input>> {
    let stdin = flags.reads_stdin.then(|| (Path::new("stdin"), disk::read_stdin()));
    let mut inputs = Vec::new();
    for (path, text) in stdin.into_iter().chain(flags.files.iter().map(|path| (path.as_path(), disk::read(path)))) {
        let name = path.display().to_string();
        let text = text.map_err(|error| format!("unable to open input file {name}: {error}"))?;
        let suffix = name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.').map(|(_, suffix)| suffix);
        let stage = flags.stage.or(suffix.and_then(Stage::from_suffix));
        let stage = stage.ok_or_else(|| format!("{name}: the suffix names no stage, and there is no -S"))?;
        inputs.push(Input::new(name, stage, text, &flags.build));
    }
    Ok(inputs)
}

fn preprocess(flags: &Flags, printed: &mut String) -> Outcome {
    let (mut compiler, mut code) = (Compiler::new(Spec::Gles32), 0);
    for input in read_inputs(flags)? {
        let result = flags.build.preprocess(&mut compiler, &input)?;
        let diagnostics: Vec<_> = result.diagnostics().iter().collect();
        eprint!("{}", defused(&log::of_compile(&diagnostics, (&input, result.files()), flags)));
        match diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            true => code = COMPILE_FAILED,
            false => *printed += result.text(),
        }
    }
    Ok(code)
}

fn compile(flags: &Flags, printed: &mut String) -> Outcome {
    let (mut compiler, inputs) = (Compiler::new(Spec::Gles32), read_inputs(flags)?);
    let (mut shaders, mut has_errors) = (Vec::new(), false);
    // Without a link, each file is done with before the next.
    for program in inputs.chunks(if flags.links { inputs.len() } else { 1 }) {
        shaders.drain(..).for_each(|shader| compiler.recycle(shader));
        shaders = flags.build.check_program(&mut compiler, program)?;
        for (input, shader) in program.iter().zip(&shaders) {
            let diagnostics: Vec<_> = shader.diagnostics().iter().filter(|it| !waits_for_link(it)).collect();
            let log = log::of_compile(&diagnostics, (input, shader.into()), flags);
            if !flags.hides_names && (flags.links || inputs.len() > 1 || !log.is_empty()) {
                *printed += &format!("{}\n", leading_name(chamfer::one_line(&input.name)));
            }
            *printed += &log;
            has_errors |= diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        }
    }

    let code = match (has_errors, flags.links) {
        (true, _) => COMPILE_FAILED,
        (false, false) => return Ok(0),
        (false, true) => {
            let (diagnostics, modules) = flags.build.link(&mut compiler, &inputs, &shaders)?;
            let compiled: Vec<_> = inputs.iter().zip(shaders.iter().map(ShaderFiles::from)).collect();
            let log = log::lines(diagnostics.iter(), &compiled, flags);
            *printed += &if log.is_empty() { log } else { log + "\n" };
            if !diagnostics.iter().any(Diagnostic::is_error) {
                return write(&modules, &inputs, flags, printed).map(|()| 0);
            }
            LINK_FAILED
        }
    };
    if flags.build.environment.wants_spirv() && !flags.hides_log {
        *printed += "SPIR-V is not generated for failed compile or link\n";
    }
    Ok(code)
}

fn write(modules: &[Module], inputs: &[Input], flags: &Flags, printed: &mut String) -> Outcome<()> {
    if flags.output.is_some() && modules.len() > 1 {
        return Err("-o holds only one stage".to_owned());
    }
    for module in modules.iter().filter(|_| flags.shows_assembly) {
        *printed += &disassemble(&module.words).map_err(|error| error.to_string())?;
    }
    let default_path = |module: &Module| PathBuf::from(format!("{}.spv", module.stage.suffix()));
    let paths: Vec<_> = modules.iter().map(|it| flags.output.clone().unwrap_or_else(|| default_path(it))).collect();
    let contents: Vec<_> = modules.iter().map(|module| encode(&module.words, flags)).collect();
    let mut outputs: Vec<_> = paths.iter().zip(&contents).map(|(path, bytes)| Output { path, bytes }).collect();
    let included = inputs.iter().flat_map(|input| input.included.take());
    let sources: Vec<PathBuf> = flags.files.iter().cloned().chain(included).collect();
    let rule;
    if let Some(path) = &flags.depfile {
        rule = make_rule(&paths, &sources)?;
        outputs.push(Output { path, bytes: rule.as_bytes() });
    }
    write_outputs(&outputs, sources, |path| path.display().to_string()).map_err(|error| error.to_string())
}

fn encode(words: &[u32], flags: &Flags) -> Vec<u8> {
    if !flags.writes_hex {
        return to_bytes(words);
    }
    let numbers = hex_lines(words, WORDS_PER_LINE).join(",\n\t");
    let text = match &flags.variable_name {
        Some(name) => format!("#pragma once\nconst uint32_t {name}[] = {{\n\t{numbers}\n}};\n"),
        None => format!("\t{numbers}\n"),
    };
    text.into_bytes()
}
