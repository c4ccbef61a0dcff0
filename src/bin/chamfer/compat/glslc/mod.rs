//! `glslc`: each file is compiled by itself, and one that fails does not stop the others.

mod flags;
mod log;

use super::Outcome;
use super::build::{Input, hex_lines, make_rule, to_bytes};
use super::glslang::GLSLANG_VERSION;
use crate::assembly::disassemble;
use crate::disk;
use crate::sources::is_standard_stream;
use crate::staged::{Output, write_outputs};
use crate::terminal::defused;
use chamfer::{Code, Compiler, Preprocessed, Spec, Stage};
use flags::{Encoding, File, Flags, Task, stage_named};
use log::Log;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::slice::from_ref;

const FAILED: u8 = 1;
const WORDS_PER_LINE: usize = 4;
const STAGE_PRAGMA: &str = "shader_stage";

const HELP: &str = "\
Usage: glslc [options] file...

This is chamfer, with the command line of glslc. It reads GLSL, and no HLSL. The file - is standard input.
A stage comes from -fshader-stage, from #pragma shader_stage(STAGE), or from the file's suffix.

  -c                      compile each file to NAME.spv; without it, one file goes to a.spv
  -S, -E                  write assembly, or print the preprocessed text
  -o FILE                 write there; - is standard output
  -mfmt=bin|c|num         write words, an initializer list of C, or hexadecimal numbers
  -fshader-stage=STAGE    the stage of the files after it
  -DNAME[=VALUE]          define a macro
  -I FOLDER               look for included files there too
  -std=VERSION            read this version, such as 450core or 310es, whatever #version says
  --target-env=ENV        opengl, or vulkan1.0 to vulkan1.4; --target-spv= takes spv1.0 to spv1.6
  -flimit=\"NAME VALUE\"    set a limit
  -g                      keep debug information
  -O, -Os                 strip the names, unless -g keeps them; no optimizer runs
  -M, -MD                 print the rules of make, or write them beside the output
  -MF FILE, -MT TARGET    write them there, or for this target
  -fauto-bind-uniforms    number the descriptors that have no binding
  -fauto-map-locations    number the inputs and outputs that have no location
  -fubo-binding-base [STAGE] N
                          shift the bindings of uniform blocks; likewise ssbo, image, texture, sampler
  -finvert-y              negate gl_Position.y in a vertex shader
  -w, -Werror             hide warnings, or make them errors
";

pub fn run(arguments: Vec<OsString>, printed: &mut String) -> Outcome {
    let flags = Flags::parse(arguments)?;
    if flags.task >= Task::Version {
        let version = format!("shaderc (chamfer {})\nglslang {GLSLANG_VERSION}\n", env!("CARGO_PKG_VERSION"));
        *printed += if flags.task == Task::Help { HELP } else { &version };
        return Ok(0);
    }
    let (mut compiler, mut log) = (Compiler::new(Spec::Gles32), Log::new(&flags));
    for file in &flags.files {
        if let Err(reason) = build(file, &flags, &mut compiler, &mut log) {
            log.fail(&reason);
        }
    }
    Ok(if log.finish() { 0 } else { FAILED })
}

fn build(file: &File, flags: &Flags, compiler: &mut Compiler, log: &mut Log) -> Outcome<()> {
    let input = read(file, flags, compiler)?;
    let Some(product) = product(&input, flags, compiler, log)? else { return Ok(()) };
    let own_file = Some(file.path.clone()).filter(|path| !is_standard_stream(path));
    let sources: Vec<PathBuf> = own_file.into_iter().chain(input.included.take()).collect();
    let usual_name = output_name(&file.path, if flags.task == Task::Assemble { "spvasm" } else { "spv" });
    let named = flags.output.clone().filter(|_| flags.task != Task::List).unwrap_or(usual_name);
    let rule = || make_rule(from_ref(flags.rules_target.as_ref().unwrap_or(&named)), &sources);
    let output = flags.output.clone().unwrap_or_else(|| match flags.task {
        Task::Link => "a.spv".into(),
        Task::Compile | Task::Assemble => named.clone(),
        _ => "-".into(),
    });
    let mut results = Vec::new();
    if flags.task == Task::List {
        results.push((flags.rules_file.clone().unwrap_or(output), rule()?.into_bytes()));
    } else {
        results.push((output, product));
        if flags.writes_rules {
            results.push((flags.rules_file.clone().unwrap_or_else(|| with_suffix(&named, "d")), rule()?.into_bytes()));
        }
    }
    deliver(&results, sources).map_err(|error| error.to_string())
}

fn read(File { path, stage }: &File, flags: &Flags, compiler: &mut Compiler) -> Outcome<Input> {
    let (name, text) = match is_standard_stream(path) {
        true => ("<stdin>".to_owned(), disk::read_stdin()),
        false => (path.display().to_string(), disk::read(path)),
    };
    let text = text.map_err(|error| format!("cannot open input file: '{name}': {error}"))?;
    if path.extension().is_some_and(|suffix| suffix == "hlsl" || suffix == "spvasm") {
        return Err(format!("'{name}': chamfer reads neither HLSL nor assembly"));
    }
    let stated = stage.or(stage_by_suffix(path));
    let mut input = Input::new(name, stated.unwrap_or(Stage::Vertex), text, &flags.build);
    if stage.is_some() || stated.is_some() && !input.text.contains(STAGE_PRAGMA) || flags.task >= Task::Preprocess {
        return Ok(input);
    }
    let found = stage_by_pragma(&flags.build.preprocess_as_opengl(compiler, &input)?)?.or(stated);
    let advice = "name it with -fshader-stage, with #pragma shader_stage, or with the file's suffix";
    input.stage = found.ok_or_else(|| format!("'{}': the stage is not known; {advice}", input.name))?;
    Ok(input)
}

fn stage_by_suffix(path: &Path) -> Option<Stage> {
    Stage::from_suffix(path.extension()?.to_str()?)
}

/// The preprocessor has warned of each such pragma that is switched on, and so tells where they stand.
fn stage_by_pragma(preprocessed: &Preprocessed) -> Outcome<Option<Stage>> {
    let mut found = None;
    let pragmas = preprocessed.diagnostics().iter().filter(|diagnostic| diagnostic.code == Code::UnknownPragma);
    for at in pragmas.filter_map(|pragma| pragma.location.as_ref()) {
        let text = preprocessed.files().file_text(at.file).unwrap_or_default();
        if text.get(at.bytes.clone()) != Some(STAGE_PRAGMA) {
            continue;
        }
        let operand = text[at.bytes.end..].split([')', '\r', '\n']).next().unwrap_or_default();
        let word = operand.trim_matches([' ', '\t', '(']);
        let stage = stage_named(word).ok_or_else(|| format!("#pragma {STAGE_PRAGMA}: there is no stage '{word}'"))?;
        if found.replace(stage).is_some_and(|earlier| earlier != stage) {
            return Err(format!("#pragma {STAGE_PRAGMA} names two stages"));
        }
    }
    Ok(found)
}

/// What the task makes of a file, unless that has errors.
fn product(input: &Input, flags: &Flags, compiler: &mut Compiler, log: &mut Log) -> Outcome<Option<Vec<u8>>> {
    if flags.task >= Task::Preprocess {
        let result = flags.build.preprocess(compiler, input)?;
        let passes = log.report(result.diagnostics(), input, result.files());
        return Ok(passes.then(|| defused(result.text()).into_owned().into_bytes()));
    }
    let shader = flags.build.check(compiler, input)?;
    if !log.report(shader.diagnostics(), input, (&shader).into()) {
        return Ok(None);
    }
    let (diagnostics, modules) = flags.build.link(compiler, from_ref(input), from_ref(&shader))?;
    let (true, [module]) = (log.report(&diagnostics, input, (&shader).into()), &modules[..]) else { return Ok(None) };
    let numbers = || hex_lines(&module.words, WORDS_PER_LINE).join(",\n");
    Ok(Some(match flags.encoding {
        _ if flags.task == Task::Assemble => {
            defused(&disassemble(&module.words).map_err(|error| error.to_string())?).into_owned().into_bytes()
        }
        Some(Encoding::List) => format!("{{{}}}\n", numbers()).into_bytes(),
        Some(Encoding::Numbers) => (numbers() + "\n").into_bytes(),
        Some(Encoding::Binary) | None => to_bytes(&module.words),
    }))
}

/// It lies in the current folder, and keeps the input's suffix only if that names a stage.
fn output_name(input: &Path, suffix: &str) -> PathBuf {
    let name = Path::new(input.file_name().filter(|_| !is_standard_stream(input)).unwrap_or("a".as_ref()));
    if stage_by_suffix(name).is_some() { with_suffix(name, suffix) } else { name.with_extension(suffix) }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{suffix}"));
    name.into()
}

fn deliver(results: &[(PathBuf, Vec<u8>)], sources: Vec<PathBuf>) -> io::Result<()> {
    let outputs = results.iter().map(|(path, bytes)| Output { path, bytes });
    let (streams, files): (Vec<_>, Vec<_>) = outputs.partition(|output| is_standard_stream(output.path));
    write_outputs(&files, sources, |path| path.display().to_string())?;
    streams.iter().try_for_each(|output| io::stdout().write_all(output.bytes))?;
    io::stdout().flush()
}
