//! Any bytes, as the text of a shader.

#![no_main]

use chamfer_fuzz::{Case, exercise_front};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise_front(&Case::parse(&String::from_utf8_lossy(bytes))));
