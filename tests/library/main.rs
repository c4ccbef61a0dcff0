//! Tests of the library. They enter through source text and the public API, so that they outlive refactoring.

mod ast;
mod builtins;
mod bundle;
mod catalogue;
mod diagnostics;
mod editor;
mod extensions;
mod folding;
mod format;
mod fuzz_findings;
mod handle;
mod includes;
mod limits;
mod link;
mod lint;
mod outputs;
mod parser;
mod preprocessor;
mod project;
mod promises;
#[cfg(all(feature = "spirv", feature = "spirv-in"))]
mod reading;
mod reflection;
mod rules;
mod settings;
mod support;
#[cfg(feature = "cli")]
mod translated;
mod upgrade;
