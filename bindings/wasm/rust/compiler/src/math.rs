//! The C functions behind `f64::sin` and its kin, from JavaScript's `Math`.
//!
//! Constant folding needs them. Rust's own, which these replace at the link, are 10 kB of the gzipped module. A folded
//! value is rounded to 32 bits, far above the last digits in which engines differ.

macro_rules! from_javascript {
    ($($name:ident($($parameter:ident),+),)*) => {
        mod javascript {
            use wasm_bindgen::prelude::*;

            #[wasm_bindgen(js_namespace = Math)]
            extern "C" {
                $(pub fn $name($($parameter: f64),+) -> f64;)*
                pub fn pow(base: f64, exponent: f64) -> f64;
            }
        }

        $(
            #[unsafe(no_mangle)]
            extern "C" fn $name($($parameter: f64),+) -> f64 {
                javascript::$name($($parameter),+)
            }
        )*
    };
}

from_javascript! {
    sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(y, x),
    sinh(x), cosh(x), tanh(x), asinh(x), acosh(x),
    exp(x), log(x), log1p(x), log2(x),
}

#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    // JavaScript gives NaN for some of these.
    let is_one = base == 1.0 || base == -1.0 && exponent.is_infinite();
    if is_one { 1.0 } else { javascript::pow(base, exponent) }
}

#[unsafe(no_mangle)]
extern "C" fn exp2(exponent: f64) -> f64 {
    javascript::pow(2.0, exponent)
}
