//! What the fuzz targets share: the form of an input, the promises that must hold for it, and edits of it.

mod case;
mod edits;
mod instructions;
mod promises;

pub use case::Case;
pub use instructions::edit_instructions;
pub use promises::{TARGETS, exercise_front, exercise_program};

/// A mutator of libFuzzer's kind, for a [`Case`].
pub fn mutate_tokens(buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let edited = edits::edit_tokens(&String::from_utf8_lossy(&buffer[..size]), seed);
    replace(&mut buffer[..most], edited.as_bytes())
}

/// Puts as much of `edited` into the buffer as fits, and tells how much that is.
pub fn replace(buffer: &mut [u8], edited: &[u8]) -> usize {
    let size = edited.len().min(buffer.len());
    buffer[..size].copy_from_slice(&edited[..size]);
    size
}
