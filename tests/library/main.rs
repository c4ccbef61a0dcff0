//! Tests of the library. They enter through source text and the public API, so that they outlive refactoring.

mod builtins;
mod catalogue;
mod diagnostics;
mod editor;
mod includes;
mod extensions;
mod folding;
mod link;
mod lint;
mod outputs;
mod project;
mod reflection;
mod rules;
mod limits;
mod parser;
mod preprocessor;
mod support;
