//! What `shadow2D` and its kin give.

use crate::ir::{ExprId, Module};
use crate::lang::{Scalar, Type};

/// Their `vec4`, from the `float` that a newer lookup gives: OpenGL reads a depth texture as a luminance by default.
pub fn as_luminance(module: &mut Module, passed: ExprId) -> ExprId {
    let (gray, one) = (module.make(Type::vector(Scalar::Float, 3), &[passed]), module.float(1.0));
    module.make(Type::VEC4, &[gray, one])
}
