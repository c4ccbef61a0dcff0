//! Where C's pointers become references, and panics become a status.
//!
//! Each `unsafe` function here asks the same of its caller: a pointer is null, or else valid for the whole call.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChamferStatus {
    /// It did what was asked. A shader or a program with errors is a result like any other.
    Ok = 0,
    /// A pointer is null.
    NullArgument = 1,
    /// A number or a name is not among those that the call takes.
    OutOfRange = 2,
    /// The option exists in ANGLE and would change the result, but is not implemented.
    Unsupported = 3,
    /// The compiler holds no such result: it has not compiled, or has been cleared, or the shader is not valid.
    NoResult = 4,
    /// The shader's structures unfold to more variables than the limits allow.
    TooLarge = 5,
    /// A bug in the library. The handle may still be destroyed.
    InternalError = 6,
}

pub type Outcome<T = ()> = Result<T, ChamferStatus>;

/// Runs the body of an exported function.
pub fn guarded(body: impl FnOnce() -> Outcome) -> ChamferStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(outcome) => outcome.err().unwrap_or(ChamferStatus::Ok),
        Err(_) => ChamferStatus::InternalError,
    }
}

pub unsafe fn shared<'a, T>(pointer: *const T) -> Outcome<&'a T> {
    // SAFETY: it is null or valid, and only one thread uses a handle at a time.
    unsafe { pointer.as_ref() }.ok_or(ChamferStatus::NullArgument)
}

pub unsafe fn exclusive<'a, T>(pointer: *mut T) -> Outcome<&'a mut T> {
    // SAFETY: it is null or valid, and only one thread uses a handle at a time.
    unsafe { pointer.as_mut() }.ok_or(ChamferStatus::NullArgument)
}

/// A place for a result, which C may have left uninitialized.
pub unsafe fn output<'a, T>(pointer: *mut T) -> Outcome<&'a mut std::mem::MaybeUninit<T>> {
    // SAFETY: `MaybeUninit<T>` has the layout of `T`, and asks nothing of the bytes.
    unsafe { exclusive(pointer.cast()) }
}

/// An empty array may be null.
pub unsafe fn array<'a, T>(first: *const T, count: usize) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(ChamferStatus::NullArgument),
        _ if count > isize::MAX as usize / size_of::<T>() => Err(ChamferStatus::OutOfRange),
        // SAFETY: it points at `count` elements, whose size has just been checked.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// The bytes of a string: `length` of them, or with `None` those before its NUL.
unsafe fn bytes<'a>(text: *const c_char, length: Option<usize>) -> Outcome<&'a [u8]> {
    match length {
        // SAFETY: it points at `length` bytes.
        Some(length) => unsafe { array(text.cast(), length) },
        None if text.is_null() => Err(ChamferStatus::NullArgument),
        // SAFETY: it points at a string that ends in a NUL.
        None => Ok(unsafe { CStr::from_ptr(text) }.to_bytes()),
    }
}

/// `count` strings, with their `lengths` unless that is null.
pub unsafe fn texts<'a>(
    strings: *const *const c_char,
    lengths: *const usize,
    count: usize,
) -> Outcome<Vec<Cow<'a, str>>> {
    // SAFETY: each array has `count` elements.
    let (strings, lengths) =
        unsafe { (array(strings, count)?, array(lengths, if lengths.is_null() { 0 } else { count })?) };
    // SAFETY: each string has its length, or a NUL.
    let text = |(position, &string)| unsafe { bytes(string, lengths.get(position).copied()) }.map(decode);
    strings.iter().enumerate().map(text).collect()
}

/// Checking alone is several times faster than the lossy conversion.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// A name, which is out of range if it is not UTF-8.
pub unsafe fn name<'a>(text: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the same promise as this function's.
    str::from_utf8(unsafe { bytes(text, None) }?).map_err(|_| ChamferStatus::OutOfRange)
}

/// Frees a handle that `Box::into_raw` made, unless it is null.
pub unsafe fn destroy<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: the library made it from a box, and the caller gives it up.
        let owned = unsafe { Box::from_raw(handle) };
        guarded(|| {
            drop(owned);
            Ok(())
        });
    }
}

/// The name of a status, such as `"null argument"`. The string is static, and any number is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn chamfer_status_text(status: u32) -> *const c_char {
    let texts =
        [c"ok", c"null argument", c"out of range", c"unsupported", c"no result", c"too large", c"internal error"];
    texts.get(status as usize).unwrap_or(&c"unknown status").as_ptr()
}

/// The library's version, such as `"0.1.0"`. The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn chamfer_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
