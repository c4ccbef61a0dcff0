//! Linear algebra.

use super::{Folded, Operand, UNDEFINED};
use crate::lang::{Bits, Numeric};

pub fn from_fn(shape: Numeric, element: &dyn Fn(usize, usize) -> f64) -> Folded {
    let rows = usize::from(shape.rows);
    (0..shape.components())
        .map(|position| Bits::of_real(shape.scalar, element(position / rows, position % rows)))
        .collect()
}

/// A vector is a row on the left, and a column on the right.
pub fn product(mut left: Operand, right: Operand) -> Folded {
    if left.shape.is_vector() {
        left.shape = Numeric { columns: left.shape.rows, rows: 1, ..left.shape };
    }
    let terms = 0..usize::from(right.shape.rows);
    let element = |column, row| terms.clone().map(|term| left.element(term, row) * right.element(column, term)).sum();
    from_fn(Numeric { columns: right.shape.columns, ..left.shape }, &element)
}

pub fn determinant(matrix: Operand) -> f64 {
    let all = (1 << matrix.shape.rows) - 1;
    minor(matrix, all, all)
}

pub fn inverse(matrix: Operand) -> Folded {
    let all = (1 << matrix.shape.rows) - 1;
    let whole = minor(matrix, all, all);
    if whole == 0.0 {
        return std::iter::repeat_n(UNDEFINED, matrix.scalars.len()).collect();
    }
    let cofactor = |column: usize, row: usize| sign(column + row) * minor(matrix, all ^ 1 << column, all ^ 1 << row);
    from_fn(matrix.shape, &|column, row| cofactor(row, column) / whole)
}

/// The determinant of the columns and rows whose bits are set.
fn minor(matrix: Operand, columns: u8, rows: u8) -> f64 {
    if columns == 0 {
        return 1.0;
    }
    let column = columns.trailing_zeros() as usize;
    let term = |(position, row): (usize, usize)| {
        sign(position) * matrix.element(column, row) * minor(matrix, columns ^ 1 << column, rows ^ 1 << row)
    };
    (0..4).filter(|row| rows & 1 << row != 0).enumerate().map(term).sum()
}

fn sign(position: usize) -> f64 {
    if position.is_multiple_of(2) { 1.0 } else { -1.0 }
}
