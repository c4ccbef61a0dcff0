//! The memory of the strings and arrays that C reads. Nothing in it moves until it is reset.

use crate::boundary::{ChamferStatus, Outcome};
use bumpalo::Bump;
use serde::Serialize;
use std::ffi::c_char;
use std::fmt::{Display, Write};

const MOST_KEPT_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Pool(Bump);

impl Pool {
    /// Frees everything, and keeps the capacity unless a large shader has grown it.
    pub fn reset(&mut self) {
        if self.0.allocated_bytes() > MOST_KEPT_BYTES { self.0 = Bump::new() } else { self.0.reset() }
    }

    /// A copy with a NUL at its end.
    pub fn text(&self, text: &str) -> *const c_char {
        if text.is_empty() {
            return c"".as_ptr();
        }
        let copy = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        copy[..text.len()].copy_from_slice(text.as_bytes());
        copy.as_ptr().cast()
    }

    pub fn display(&self, value: impl Display) -> *const c_char {
        let mut text = bumpalo::collections::String::with_capacity_in(32, &self.0);
        _ = write!(text, "{value}\0");
        text.into_bump_str().as_ptr().cast()
    }

    pub fn json(&self, value: &impl Serialize) -> Outcome<*const c_char> {
        serde_json::to_string(value).map(|json| self.text(&json)).map_err(|_| ChamferStatus::InternalError)
    }

    pub fn one<T: Copy>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }

    /// The first element and the count.
    pub fn array<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> (*const T, usize) {
        let items = bumpalo::collections::Vec::from_iter_in(items, &self.0).into_bump_slice();
        (if items.is_empty() { std::ptr::null() } else { items.as_ptr() }, items.len())
    }
}
