//! What a shader offers to the API and to other stages, as views of its module. Nothing here runs unless it is asked for.
//!
//! Depends on `shader`, `ir`, `config` and `lang`.

pub(crate) mod block_layout;
