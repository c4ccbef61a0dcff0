//! The rules across the stages of a program.
//!
//! Depends on `reflect`, `shader`, `ir`, `diagnostic`, `config` and `lang`.

mod program;

pub use program::Program;
