//! Making a value fit a type, where the dialect converts it, and explaining where it does not.

use crate::check::Checker;
use crate::diagnostic::{Code, Report};
use crate::ir::{ExprId, ExprKind};
use crate::lang::{Conversion, Scalar, Type};
use crate::source::Span;

/// How to mend a value that has the right shape and the wrong kind of number.
pub struct Advice {
    pub help: String,
    /// A literal, and what to write in its place.
    pub edit: Option<(Span, String)>,
}

impl Checker<'_> {
    /// The implicit conversion that the shader has here between two types.
    #[inline]
    pub(in crate::check) fn conversion(&self, from: Type, to: Type, span: Span) -> Option<Conversion> {
        Conversion::of(from, to).filter(|conversion| self.is_open(conversion.gate.get(), span))
    }

    /// `value` as a `ty`, if it is one or may become one.
    #[inline]
    pub(in crate::check) fn converted(&mut self, value: ExprId, ty: Type) -> Option<ExprId> {
        if self.type_of(value) == ty { Some(value) } else { self.convert(value, ty) }
    }

    fn convert(&mut self, value: ExprId, ty: Type) -> Option<ExprId> {
        let span = self.span_of(value);
        let conversion = self.conversion(self.type_of(value), ty, span)?;
        // The conversion is now written out, so the output does not need the extension.
        let needed = self.module.notes.used_extensions;
        self.pass(conversion.gate.get(), span);
        self.module.notes.used_extensions = needed;
        Some(self.convert_to(value, ty))
    }

    pub(in crate::check) fn convert_to(&mut self, value: ExprId, ty: Type) -> ExprId {
        let arguments = self.module.arguments.add_list([value]);
        self.module.construct(ty, arguments, self.span_of(value))
    }

    /// Two operands with one kind of component, if conversions can give them that.
    pub(super) fn with_common_scalar(&mut self, left: ExprId, right: ExprId) -> Option<(ExprId, ExprId)> {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        match self.converted(left, left_type.with_scalar(right_type.scalar()?)) {
            Some(left) => Some((left, right)),
            None => Some((left, self.converted(right, right_type.with_scalar(left_type.scalar()?))?)),
        }
    }

    /// `value` as a `ty`, or else an error. `reason` at `place` says why it must be one: "the variable is".
    #[inline]
    pub(in crate::check) fn coerce(&mut self, value: ExprId, ty: Type, place: Span, reason: &str) -> ExprId {
        self.converted(value, ty).unwrap_or_else(|| self.report_mismatch(value, ty, place, reason))
    }

    #[cold]
    pub(in crate::check) fn report_mismatch(&mut self, value: ExprId, ty: Type, place: Span, reason: &str) -> ExprId {
        let (found, span) = (self.type_of(value), self.span_of(value));
        if !found.is_error() && !ty.is_error() {
            let (wanted, given) = (self.describe(ty), self.describe(found));
            let namesake = (wanted == given).then_some("they are two structures of one name");
            let advice = self.advice(value, ty);
            self.report(Code::TypeMismatch, span, format!("expected {wanted}, found {given}"))
                .label(place, format!("{reason} {wanted}"))
                .help_if(namesake)
                .advise(advice);
        }
        self.module.error(span)
    }

    /// How to make `value` a `ty`, where only the kind of number is wrong.
    pub(super) fn advice(&self, value: ExprId, ty: Type) -> Option<Advice> {
        let (found, scalar) = (self.type_of(value), ty.scalar()?);
        if found == ty || found.with_scalar(scalar) != ty {
            return None;
        }
        let version = self.dialect.version();
        let language = if self.is_es() { version.language().to_owned() } else { version.to_string() };
        let reason = format!("{language} does not convert {} to {}", self.describe(found), self.describe(ty));
        let literal = match self.module[value].kind {
            ExprKind::Unary { operand, .. } => operand,
            _ => value,
        };
        let span = self.span_of(literal);
        let is_decimal = self.spelling(span).bytes().all(|byte| byte.is_ascii_digit());
        let number = self.module.integer_value(literal).filter(|_| is_decimal && span.end == span.start + 1);
        let replacement = match (number, scalar) {
            (Some(number @ 0..), Scalar::Float) => format!("{number}.0"),
            (Some(number @ 0..), Scalar::Uint) if literal == value => format!("{number}u"),
            _ => return Some(Advice { help: format!("wrap it in `{}(…)`: {reason}", ty.keyword()?), edit: None }),
        };
        Some(Advice { help: format!("write `{replacement}`: {reason}"), edit: Some((span, replacement)) })
    }
}

pub trait Advise {
    fn advise(self, advice: Option<Advice>) -> Self;
}

impl Advise for Report<'_> {
    fn advise(self, advice: Option<Advice>) -> Self {
        match advice {
            Some(Advice { help, edit: Some((span, replacement)) }) => self.help(help).fix(span, replacement),
            Some(Advice { help, edit: None }) => self.help(help),
            None => self,
        }
    }
}
