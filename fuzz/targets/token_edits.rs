//! Valid programs with their tokens edited, through the link, the lints and every back end.

#![no_main]

use chamfer_fuzz::{Case, edit_tokens, exercise_program};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise_program(&Case::parse(&String::from_utf8_lossy(bytes))));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let edited = edit_tokens(&String::from_utf8_lossy(&buffer[..size]), seed);
    let size = edited.len().min(most);
    buffer[..size].copy_from_slice(&edited.as_bytes()[..size]);
    size
});
