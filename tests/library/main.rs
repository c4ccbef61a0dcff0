//! Tests of the library. They enter through source text and the public API, so that they outlive refactoring.

mod catalogue;
mod editor;
mod includes;
mod link;
mod outputs;
mod project;
mod lint;
mod reflection;
mod support;
