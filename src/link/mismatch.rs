//! Puts a difference between two declarations into words.

use super::Linker;
use super::compare::{Aspect, Difference, field_count, written_location};
use crate::diagnostic::{Code, Place, Report};
use crate::ir::Usage;
use crate::lang::{Sampling, Type};
use crate::reflect::Variable;
use crate::source::{Token, TokenKind};

impl<'a> Linker<'a, '_> {
    /// `kind` is what the API calls `variable`, such as "uniform block".
    pub(super) fn report_mismatch(&mut self, code: Code, kind: &str, variable: Variable, difference: Difference<'a>) {
        if self.diagnostics.is_full() {
            return;
        }
        let Difference { aspect, path, earlier, later } = difference;
        let subject = match aspect {
            Aspect::FieldName => format!("a field of {kind} `{}{}`", variable.link_name(), parent_of(&path)),
            _ => format!("{kind} `{}{path}`", variable.link_name()),
        };
        let (here, there) = (describe(aspect, later), describe(aspect, earlier));
        let (stage, other_stage) = (later.stage().description(), earlier.stage().description());
        let message = format!("{subject} is {here} in the {stage} shader, but {there} in the {other_stage} shader");
        let report = self.report_pair(code, later, message, earlier, format!("{there} here"));
        if aspect == Aspect::Precision {
            explain_precisions(report, [later, earlier]);
        }
    }
}

fn parent_of(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// What follows "is".
fn describe(aspect: Aspect, variable: Variable) -> String {
    let layout = variable.qualifiers.layout;
    let word = |word: Option<&str>, otherwise: &str| word.map_or(otherwise.to_owned(), |word| format!("`{word}`"));
    let flag = |is_set: bool, word: &str| format!("{}`{word}`", if is_set { "" } else { "not " });
    let number =
        |number: Option<u32>, name: &str| number.map_or(format!("without a {name}"), |it| format!("at {name} {it}"));
    match aspect {
        Aspect::Type | Aspect::StructName => {
            format!("`{}`", variable.types().describe(variable.ty, &variable.reflection.module.names))
        }
        Aspect::FieldCount => match field_count(variable) {
            1 => "made of 1 field".to_owned(),
            count => format!("made of {count} fields"),
        },
        Aspect::FieldName => format!("named `{}`", variable.name()),
        Aspect::Precision => word(variable.precision().map(|it| it.spelling()), "without a precision"),
        Aspect::Interpolation => format!("`{}`", variable.interpolation()),
        Aspect::Sampling => word(variable.sampling().map(|it| it.spelling()), "neither `centroid` nor `sample`"),
        Aspect::Patch => flag(variable.is_patch(), "patch"),
        Aspect::Invariance => flag(variable.is_invariant(), "invariant"),
        Aspect::Location | Aspect::WrittenLocation => number(written_location(variable), "location"),
        Aspect::Binding | Aspect::WrittenBinding => number(variable.binding(), "binding"),
        Aspect::CounterOffset | Aspect::MemberOffset => number(layout.offset, "offset"),
        Aspect::Component => number(Some(layout.component.unwrap_or(0).into()), "component"),
        Aspect::Sample => flag(variable.sampling() == Some(Sampling::Sample), "sample"),
        Aspect::Initializer => {
            let (module, source) = (variable.reflection.module, variable.reflection.shader.source());
            let value = module[variable.root]
                .initializer
                .filter(|_| !module.is_essl())
                .map(|value| source.map.text(source.range(module[value].span)));
            word(value.and_then(|text| text.lines().next()), "not initialized")
        }
        Aspect::Format => word(variable.format().map(|it| it.spelling()), "without a format"),
        Aspect::Memory => {
            let words: Vec<_> = variable.memory().words().map(|it| it.spelling()).collect();
            word(Some(words.join(" ").as_str()).filter(|it| !it.is_empty()), "without memory qualifiers")
        }
        Aspect::Packing => word(layout.packing.map(|it| it.spelling()), "`shared`"),
        Aspect::InstanceName if variable.name().is_empty() => "without an instance name".to_owned(),
        Aspect::InstanceName => format!("given the instance name `{}`", variable.name()),
        Aspect::BlockMatrixOrder | Aspect::MemberMatrixOrder => {
            word(layout.matrix_order.map(|it| it.spelling()), "`column_major`")
        }
    }
}

/// The precision of a declaration is often not in it: it is a default, or hides in a macro.
fn explain_precisions(mut report: Report, variables: [Variable; 2]) {
    let mut help = Vec::new();
    for variable in variables {
        let (Some(precision), Some(ty)) = (variable.precision(), variable.basic_type()) else { continue };
        let source = variable.reflection.shader.source();
        let is_written = variable.usage.contains(Usage::EXPLICIT_PRECISION);
        let token = if is_written { written_precision(variable) } else { default_precision(variable, ty) };
        match token {
            Some(token) => {
                if !is_written {
                    report = report.label_in(source, token.into(), format!("this default makes it `{precision}`"));
                }
                if source.brought_by(token).is_some() {
                    report =
                        report.label_in(source, Place::Text(token.range()), format!("a macro makes it `{precision}`"));
                }
            }
            None if is_written => {}
            None => {
                let (ty, stage) = (default_keyword(ty), variable.stage().description());
                help.push(format!("`{ty}` is `{precision}` in a {stage} shader unless it says otherwise"));
            }
        }
    }
    help.push("write the same precision in both declarations".to_owned());
    report.help(help.join("\n"));
}

fn written_precision(variable: Variable) -> Option<Token> {
    let source = variable.reflection.shader.source();
    let spelling = variable.precision()?.spelling();
    let before = source.tokens.get(..variable.span.start as usize)?;
    before.iter().rev().copied().find(|&token| source.spelling(token) == spelling)
}

/// The qualifier of the last global `precision` statement for `ty` before the variable.
fn default_precision(variable: Variable, ty: Type) -> Option<Token> {
    let source = variable.reflection.shader.source();
    let mut depth = 0u32;
    let mut found = None;
    for window in source.tokens.get(..variable.span.start as usize)?.windows(4) {
        match window[0].kind {
            TokenKind::LeftBrace => depth += 1,
            TokenKind::RightBrace => depth = depth.saturating_sub(1),
            _ if depth > 0 || window[3].kind != TokenKind::Semicolon => {}
            _ if source.spelling(window[0]) == "precision" && source.spelling(window[2]) == default_keyword(ty) => {
                found = Some(window[1]);
            }
            _ => {}
        }
    }
    found
}

/// The type whose default precision `ty` takes.
fn default_keyword(ty: Type) -> &'static str {
    ty.precision_key().keyword().unwrap_or_default()
}
