//! Valid programs with their tokens edited, through the link, the lints and every back end.

#![no_main]

use chamfer_fuzz::{Case, exercise_program, mutate_tokens};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise_program(&Case::parse(&String::from_utf8_lossy(bytes))));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate_tokens(buffer, size, most, seed)
});
