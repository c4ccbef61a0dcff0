//! The shapes of GL's types, and the packing of variables that the caller describes.

use crate::boundary::{self, ChamferStatus, Outcome, guarded};
use chamfer::reflect::{RegisterMap, Type};

/// So many variables of one type and one length.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChamferPackingItem {
    /// The `GLenum` of a basic type.
    pub gl_type: u32,
    /// The elements of each; 1 for no array.
    pub elements: u32,
    /// How many such variables there are: more than one for a field of an array of structures.
    pub copies: u32,
}

/// Whether the variables pack into `vectors` rows by Appendix A of ESSL 1.00. An opaque type counts as a scalar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_fits_packing(
    vectors: u32,
    items: *const ChamferPackingItem,
    count: usize,
    fits: *mut bool,
) -> ChamferStatus {
    guarded(|| {
        // SAFETY: the caller's pointers are null or valid.
        let (items, fits) = unsafe { (boundary::array(items, count)?, boundary::output(fits)?) };
        let types = items.iter().map(|item| basic_type(item.gl_type)).collect::<Outcome<Vec<_>>>()?;
        let variables: u64 = items.iter().map(|item| u64::from(item.copies)).sum();
        if variables > 4 * u64::from(vectors) {
            fits.write(false);
            return Ok(());
        }
        if variables > chamfer::Limits::default().reflected_variables.into() {
            return Err(ChamferStatus::TooLarge);
        }
        let each =
            items.iter().zip(types).flat_map(|(item, ty)| (0..item.copies).map(move |_| ("", ty, item.elements)));
        fits.write(RegisterMap::pack(vectors, each).fits());
        Ok(())
    })
}

/// The columns and rows of a basic type as GLSL counts them: 1 and 3 for `vec3`, and 1 and 1 for an opaque type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chamfer_type_shape(gl_type: u32, columns: *mut u32, rows: *mut u32) -> ChamferStatus {
    guarded(|| {
        let shape = basic_type(gl_type)?.as_numeric().map_or([1, 1], |numeric| [numeric.columns, numeric.rows]);
        if columns.is_null() || rows.is_null() {
            return Err(ChamferStatus::NullArgument);
        }
        for (place, size) in [columns, rows].into_iter().zip(shape) {
            // SAFETY: the caller's pointers are valid. They are used in turn, since they may be the same.
            unsafe { boundary::output(place) }?.write(size.into());
        }
        Ok(())
    })
}

fn basic_type(gl_type: u32) -> Outcome<Type> {
    Type::from_gl_enum(gl_type).ok_or(ChamferStatus::OutOfRange)
}
