//! HLSL, which glslang turns into SPIR-V for Vulkan. Microsoft's compilers are in no package of Debian's.

use super::vulkan::Interface;
use super::{Code, Module};
use anyhow::{Context, Result, ensure};
use chamfer::bindings::Binding;
use chamfer::{Stage, Translation};
use std::collections::HashMap;
use std::fs;
use std::process::Command;

/// Each letter of a register gets a run of bindings, and each stage all four.
const LETTERS: [&[&str]; 4] = [
    &["--shift-UBO-binding"],
    &["--shift-sampler-binding"],
    &["--shift-texture-binding"],
    &["--shift-uav-binding", "--shift-image-binding"],
];
const RUN: u32 = 32;

/// It remembers the last text of each stage, since a process takes long, and options or programs often share one.
#[derive(Default)]
pub struct Glslang(HashMap<(Stage, u32), (String, Vec<u32>)>);

impl Glslang {
    pub fn compile(&mut self, translations: &[Translation]) -> Result<Code> {
        let (mut interface, mut modules) = (Interface::default(), Vec::<Module>::new());
        for (first, translation) in (0..).step_by(LETTERS.len() * RUN as usize).zip(translations) {
            let (stage, text) = (translation.stage(), translation.text().context("HLSL is text")?);
            let last = self.0.entry((stage, first)).or_default();
            if last.0 != text {
                *last =
                    (text.to_owned(), words(stage, text, first).with_context(|| format!("glslang refuses\n{text}"))?);
            }
            modules.push((stage, last.1.clone()));
            let bindings: Vec<_> = translation.bindings().iter().map(|it| shifted(it.clone(), first)).collect();
            interface.add_bindings(stage, &bindings)?;
        }
        Ok(Code::Bound(modules, interface))
    }
}

fn shifted(mut binding: Binding, first: u32) -> Binding {
    let (number, letter) = match &mut binding {
        Binding::UniformBuffer(buffer) => (&mut buffer.binding, 0),
        Binding::Sampler(handle) => (&mut handle.binding, 1),
        Binding::StorageBuffer(buffer) => (&mut buffer.binding, if buffer.read_only { 2 } else { 3 }),
        Binding::Texture(handle) | Binding::Image(handle) => {
            (&mut handle.binding, if handle.read_only { 2 } else { 3 })
        }
        _ => return binding,
    };
    *number += first + letter * RUN;
    binding
}

fn words(stage: Stage, text: &str, first: u32) -> Result<Vec<u32>> {
    let folder = tempfile::tempdir()?;
    let (source, module) = (folder.path().join(format!("shader.{}", stage.suffix())), folder.path().join("shader.spv"));
    fs::write(&source, without_tails(text))?;
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["-D", "-V", "-e", "main", "--invert-y", "--hlsl-offsets", "--hlsl-iomap", "--hlsl-dx-position-w"]);
    for (shift, flags) in (first..).step_by(RUN as usize).zip(LETTERS) {
        glslang.args(flags.iter().flat_map(|&flag| [flag.to_owned(), shift.to_string()]));
    }
    let output = glslang.arg(&source).arg("-o").arg(&module).output().context("cannot run `glslangValidator`")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    Ok(fs::read(module)?.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
}

/// Microsoft's compilers pack a field into the last register of an array or a matrix of three rows, so the text pads it.
/// glslang starts a new register by itself.
fn without_tails(text: &str) -> String {
    let has_tail = |line: &str| {
        let (ty, declarator) = line.trim_start().trim_start_matches("row_major ").split_once(' ').unwrap_or_default();
        let is_numeric = ["float", "int", "uint"].iter().any(|scalar| ty.starts_with(scalar));
        is_numeric && (ty.ends_with("x3") || ty.ends_with('3') && declarator.contains('['))
    };
    let pairs = text.lines().zip(std::iter::once("").chain(text.lines()));
    let kept = pairs.filter(|&(line, before)| !(line.starts_with("    uint padding") && has_tail(before)));
    kept.flat_map(|(line, _)| [line, "\n"]).collect()
}
