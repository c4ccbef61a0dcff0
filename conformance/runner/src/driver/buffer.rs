//! Lays values out in a uniform or storage buffer.

use crate::scene::Values;
use anyhow::{Context, Result};
use chamfer::bindings;
use chamfer::reflect::Numeric;

/// Where one member lies, in bytes.
pub struct Member {
    pub name: String,
    pub ty: Numeric,
    pub elements: u32,
    pub offset: u32,
    pub array_stride: u32,
    pub matrix_stride: u32,
    pub row_major: bool,
}

impl Member {
    /// One that a layout or a translation lists.
    pub fn listed(member: &bindings::Member) -> Result<Member> {
        let &bindings::Member { size, offset, array_stride, matrix_stride, row_major, .. } = member;
        let ty = member.ty.as_numeric().filter(|_| !member.half).context("a scene has only 32-bit numbers")?;
        Ok(Member { name: member.name.clone(), ty, elements: size, offset, array_stride, matrix_stride, row_major })
    }
}

/// What lies between the members, so that a read from the wrong place does not pass for zero.
const PADDING: u32 = 0x4B1D_4B1D;

pub fn fill(bytes: u32, members: &[Member], values: &Values) -> Vec<u32> {
    let mut words = vec![PADDING; bytes.div_ceil(4) as usize];
    for member in members {
        let (columns, rows) = (u32::from(member.ty.columns), u32::from(member.ty.rows));
        let (column_stride, row_stride) = match member.row_major && member.ty.is_matrix() {
            true => (4, member.matrix_stride),
            false => (member.matrix_stride, 4),
        };
        let components = 0..member.elements.max(1) * columns * rows;
        for (at, word) in components.zip(values.words(&member.name, member.ty.scalar)) {
            let (element, column, row) = (at / (columns * rows), at / rows % columns, at % rows);
            let offset = member.offset + element * member.array_stride + column * column_stride + row * row_stride;
            words[offset as usize / 4] = word;
        }
    }
    words
}
