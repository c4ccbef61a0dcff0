//! As `token_edits`, for Vulkan GLSL.

#![no_main]

use chamfer::Spec;
use chamfer_fuzz::{Case, exercise_program, mutate_tokens};

libfuzzer_sys::fuzz_target!(|text: &str| exercise_program(&Case::parse(text).under(Spec::Vulkan)));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_tokens(buffer, size, most, seed)
});
