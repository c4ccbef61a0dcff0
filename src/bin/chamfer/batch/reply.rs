//! A reply.

use super::request::Request;
use chamfer::reflect::Reflection;
use chamfer::{Compiler, Program, Shader};
use serde::Serialize;
use serde_json::value::RawValue;
use std::io::{self, Write};

#[derive(Serialize)]
struct Reply<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a RawValue>,
    shaders: Vec<ShaderReply<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<&'a Program<'a>>,
}

#[derive(Serialize)]
struct ShaderReply<'a> {
    ok: bool,
    log: String,
    #[serde(flatten)]
    reflection: Option<Reflected<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reflected<'a> {
    Reflection(Box<Reflection<'a>>),
    ReflectionError(String),
}

impl<'a> Reflected<'a> {
    fn of(shader: &'a Shader, compiler: &Compiler) -> Reflected<'a> {
        match compiler.reflect(shader) {
            Ok(reflection) => Reflected::Reflection(Box::new(reflection)),
            Err(error) => Reflected::ReflectionError(error.to_string()),
        }
    }
}

#[derive(Serialize)]
struct Refusal<'a> {
    id: Option<&'a RawValue>,
    error: &'a str,
}

pub fn write(
    output: &mut impl Write,
    request: &Request,
    shaders: &[Shader],
    compiler: &mut Compiler,
) -> io::Result<()> {
    let links = request.link && shaders.iter().all(Shader::is_valid);
    let program = links.then(|| compiler.link(&shaders.iter().collect::<Vec<_>>()));
    let shaders = shaders.iter().map(|shader| ShaderReply {
        ok: shader.is_valid(),
        log: shader.info_log(),
        reflection: request.reflect.then(|| Reflected::of(shader, compiler)),
    });
    let shaders = shaders.collect();
    Ok(serde_json::to_writer(output, &Reply { id: request.id, shaders, link: program.as_ref() })?)
}

pub fn write_error(output: &mut impl Write, id: Option<&RawValue>, error: &str) -> io::Result<()> {
    Ok(serde_json::to_writer(output, &Refusal { id, error })?)
}
