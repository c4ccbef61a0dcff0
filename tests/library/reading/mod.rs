//! The reader of SPIR-V.

mod assembler;
mod declared;
mod foreign;
mod hostile;
mod instructions;
mod round_trips;

use chamfer::{Compiler, Reading, Shader, Spec};

fn read_with(module: &[u8], reading: &Reading) -> Shader {
    Compiler::new(Spec::Vulkan).read_spirv(module, reading)
}

/// The module's GLSL, with each run of blanks as one.
#[track_caller]
fn text_with(module: &[u8], reading: &Reading) -> String {
    let shader = read_with(module, reading);
    let text = shader.file_text(0).unwrap();
    assert!(shader.is_valid(), "{}\n{text}", shader.info_log());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(module: &[u8], pieces: &[&str]) {
    let text = text_with(module, &Reading::default());
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "`{piece}` is not in: {text}"));
}

#[track_caller]
fn refusal(module: &[u8], reading: &Reading) -> String {
    read_with(module, reading).diagnostics().first().expect("the module is read").message.clone()
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
