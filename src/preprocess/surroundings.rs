//! What a caller may put around a shader's own text: preludes, and the way to the files that it includes.

use crate::lang::Version;
use std::sync::Arc;

/// What stands around a shader, for [`Compiler::check_in`](crate::Compiler::check_in). The default is nothing, as in a
/// browser.
///
/// ```
/// use chamfer::{Compiler, Include, NamedText, Spec, Stage, Surroundings};
///
/// let resolver = |include: &Include| match include.path {
///     "half.glsl" => Ok(NamedText::new("half.glsl", "const float HALF = 0.5;")),
///     _ => Err("there is no such chunk".to_owned()),
/// };
/// let preludes = [NamedText::new("engine", "precision mediump float;")];
/// let mut surroundings = Surroundings::default();
/// surroundings.preludes = &preludes;
/// surroundings.resolver = Some(&resolver);
/// surroundings.includes_freely = true;
///
/// let source = "#include \"half.glsl\"\nvoid main() { gl_FragColor = vec4(HALF); }";
/// assert!(Compiler::new(Spec::WebGl).check_in(Stage::Fragment, source, &surroundings).is_valid());
/// ```
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Surroundings<'a> {
    /// The name that the resolver knows the shader's own text by.
    pub name: &'a str,
    /// The version of a shader that has no `#version`.
    pub version: Version,
    /// What is read after `#version`, and before the rest. The shader's lines keep their numbers.
    pub preludes: &'a [NamedText],
    /// Whether the shader's `#extension` lines count as standing above the preludes' declarations.
    pub hoists_extensions: bool,
    /// Finds included files. With one, a shader may enable `GL_GOOGLE_include_directive` and
    /// `GL_GOOGLE_cpp_style_line_directive`.
    pub resolver: Option<&'a dyn Resolver>,
    /// Whether those two are on from the start, and an `#include` may be written as bundlers take it: with its path
    /// bare or in single quotes, and with a `;`.
    pub includes_freely: bool,
}

/// A prelude, or an included file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedText {
    /// What diagnostics call it. One file has one name, by which `#pragma once` and cycles are told.
    pub name: String,
    /// What it holds.
    pub text: Arc<str>,
    /// Whether it is part of an engine, so that lints pass it over. A prelude, and what it includes, always is.
    pub is_foreign: bool,
}

impl NamedText {
    /// A text of the shader's own author.
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> NamedText {
        NamedText { name: name.into(), text: text.into(), is_foreign: false }
    }
}

/// What an `#include` asks for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Include<'a> {
    /// What stands between the quotes or brackets.
    pub path: &'a str,
    /// Whether it is written `<path>`.
    pub is_bracketed: bool,
    /// The name of the file in which the directive stands.
    pub includer: &'a str,
}

/// Finds the files that a shader includes. A closure will do.
pub trait Resolver {
    /// The file that `include` means, or why there is none.
    fn resolve(&self, include: &Include) -> Result<NamedText, String>;
}

impl<F: Fn(&Include) -> Result<NamedText, String>> Resolver for F {
    fn resolve(&self, include: &Include) -> Result<NamedText, String> {
        self(include)
    }
}
