//! Modules with edited instructions, and now and then any bytes, through the reader and every writer.

#![no_main]

use chamfer::reflect::declared::Declarations;
use chamfer::{Compiler, Reading, Spec, Stage, Target, VulkanVersion};
use chamfer_fuzz::{TARGETS, edit_instructions, replace};
use std::hint::black_box;
use std::sync::LazyLock;

/// It stands in for an input that is no module, so that a run needs no seeds.
static GENUINE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut compiler = Compiler::new(Spec::WebGl2);
    compiler.config_mut().target = Target::Spirv(VulkanVersion::V1_1);
    let translation = compiler.compile(Stage::Fragment, include_str!("../../examples/terrain.frag")).unwrap();
    translation.spirv().unwrap().iter().flat_map(|word| word.to_le_bytes()).collect()
});

libfuzzer_sys::fuzz_target!(|module: &[u8]| {
    let mut reading = Reading::default();
    if let Some(entry_point) = chamfer::spirv_entry_points(module).unwrap_or_default().last() {
        black_box(Declarations::of(module, entry_point).ok());
        reading = Reading::of(entry_point);
    }
    let mut compiler = Compiler::new(Spec::Vulkan);
    let shader = compiler.read_spirv(module, &reading);
    assert!(shader.diagnostics().iter().all(|error| error.message.starts_with("word ")), "an error names no word");
    // One writer for each input, since most of the time would otherwise not go to the reader.
    compiler.config_mut().target = TARGETS[crc32fast::hash(module) as usize % TARGETS.len()];
    black_box(compiler.translate(&shader).ok());
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    if seed.is_multiple_of(8) {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let module = if buffer[..size].starts_with(&GENUINE[..4]) { &buffer[..size] } else { &GENUINE };
    let edited = edit_instructions(module, seed);
    replace(&mut buffer[..most], &edited)
});
