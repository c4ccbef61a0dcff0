//! What `mediump` holds, and the `precision` statements, which the IR does not keep.

use crate::ir::{ExprId, Module};
use crate::lang::{Precision, Type};
use crate::source::{Source, Span};
use hashbrown::HashMap;
use std::cell::OnceCell;

/// The range of normal 16-bit floats.
pub const LARGEST_HALF: f32 = 65504.0;
pub const SMALLEST_HALF: f32 = 1.0 / 16384.0;

pub const HIGHP_MACRO: &str = "GL_FRAGMENT_PRECISION_HIGH";
/// How many bytes a statement may stand from the `#if` and the `#endif` around it.
const CONDITIONAL_REACH: usize = 512;

/// The precision of an operation on these operands, if it is below `highp`.
#[inline]
pub fn reduced(module: &Module, operands: &[ExprId]) -> Option<Precision> {
    operands.iter().map(|&operand| module[operand].precision).max()?.filter(|&it| it != Precision::High)
}

#[derive(Clone, Copy)]
pub struct PrecisionStatement {
    pub span: Span,
    /// What it gives way to when [`HIGHP_MACRO`] has its other value.
    pub alternative: Option<Precision>,
}

/// The statements at global scope, by the name of their type. They are found on the first question.
pub struct PrecisionStatements<'a> {
    source: &'a Source,
    by_type: OnceCell<HashMap<&'a str, Vec<PrecisionStatement>>>,
}

impl<'a> PrecisionStatements<'a> {
    pub fn of(source: &'a Source) -> PrecisionStatements<'a> {
        PrecisionStatements { source, by_type: OnceCell::new() }
    }

    /// The statement that gives `ty` its default at `place`.
    pub fn before(&self, place: Span, ty: Type) -> Option<PrecisionStatement> {
        let statements = self.by_type.get_or_init(|| self.find()).get(ty.precision_key().keyword()?)?;
        statements[..statements.partition_point(|it| it.span.start < place.start)].last().copied()
    }

    fn find(&self) -> HashMap<&'a str, Vec<PrecisionStatement>> {
        let (source, mut depth) = (self.source, 0);
        let mut by_type: HashMap<_, Vec<_>> = HashMap::new();
        for (index, &token) in (0..).zip(&source.tokens) {
            match source.spelling(token) {
                "{" => depth += 1,
                "}" => depth -= 1,
                "precision" if depth == 0 => {
                    let [precision, ty] = [1, 2].map(|ahead| source.spelling(source.token(index + ahead)));
                    let alternative = alternative(source.map.buffer(), token.offset as usize, precision, ty);
                    by_type
                        .entry(ty)
                        .or_default()
                        .push(PrecisionStatement { span: Span::new(index, index + 3), alternative });
                }
                _ => {}
            }
        }
        by_type
    }
}

/// The other precision that `ty` gets in the conditional around `offset`, if that tests [`HIGHP_MACRO`].
fn alternative(text: &str, offset: usize, precision: &str, ty: &str) -> Option<Precision> {
    let near = |range: std::ops::Range<usize>| String::from_utf8_lossy(&text.as_bytes()[range]);
    let before = near(offset.saturating_sub(CONDITIONAL_REACH)..offset);
    let after = near(offset..text.len().min(offset + CONDITIONAL_REACH));
    let (before, after) = (before.rsplit_once("#if")?.1, after.split_once("#endif")?.0);
    if !before.lines().next()?.contains(HIGHP_MACRO) || before.contains("#endif") {
        return None;
    }
    let words = [before, after].into_iter().flat_map(|text| text.split(|it: char| it.is_whitespace() || it == ';'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let other = words.windows(3).find(|it| it[0] == "precision" && it[1] != precision && it[2] == ty)?;
    Precision::from_spelling(other[1])
}
