//! The packing functions of ESSL 3.00, which desktop GLSL got late.

use crate::lang::Builtin;
use crate::lower::context::Lowering;
use crate::lower::header::Dialect;
use crate::lower::stand_in::{self, StandIn};

/// Each with the first version whose drivers all have the function.
const STAND_INS: [(u32, StandIn); 6] = [
    (410, StandIn { builtin: Builtin::PackUnorm2x16, parameters: &["v"], body: PACK_UNORM }),
    (410, StandIn { builtin: Builtin::UnpackUnorm2x16, parameters: &["p"], body: UNPACK_UNORM }),
    (420, StandIn { builtin: Builtin::PackSnorm2x16, parameters: &["v"], body: PACK_SNORM }),
    (420, StandIn { builtin: Builtin::UnpackSnorm2x16, parameters: &["p"], body: UNPACK_SNORM }),
    (420, StandIn { builtin: Builtin::PackHalf2x16, parameters: &["v"], body: PACK_HALF }),
    (420, StandIn { builtin: Builtin::UnpackHalf2x16, parameters: &["p"], body: UNPACK_HALF }),
];

/// Replaces the packing functions that the version lacks by code of our own.
pub fn emulate_packing(cx: &mut Lowering) {
    for (version, stand_in) in &STAND_INS {
        if cx.header.dialect < Dialect::Desktop(*version) {
            stand_in::replace_calls(cx, stand_in, |_| true);
        }
    }
}

const PACK_UNORM: &str = "\
uvec2 halves = uvec2(round(clamp(v, 0.0, 1.0) * 65535.0));
return halves.x | halves.y << 16;";

const UNPACK_UNORM: &str = "return vec2(uvec2(p & 0xFFFFu, p >> 16)) / 65535.0;";

const PACK_SNORM: &str = "\
uvec2 halves = uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)));
return halves.x & 0xFFFFu | halves.y << 16;";

const UNPACK_SNORM: &str = "return clamp(vec2(ivec2(uvec2(p << 16, p)) >> 16) / 32767.0, -1.0, 1.0);";

/// Rounds to even. The cases are: NaN, too large, subnormal, and normal.
const PACK_HALF: &str = "\
uint result = 0u;
for (int i = 0; i < 2; ++i) {
    uint bits = floatBitsToUint(v[i]);
    uint size = bits & 0x7FFFFFFFu;
    uint narrow = size > 0x7F800000u ? 0x7E00u
        : size >= 0x477FF000u ? 0x7C00u
        : size < 0x38800000u ? uint(roundEven(abs(v[i]) * 16777216.0))
        : (size - 0x38000000u + 0xFFFu + (size >> 13 & 1u)) >> 13;
    result |= (narrow | bits >> 16 & 0x8000u) << 16 * i;
}
return result;";

/// The cases are: subnormal, infinite or NaN, and normal.
const UNPACK_HALF: &str = "\
vec2 result;
for (int i = 0; i < 2; ++i) {
    uint bits = p >> 16 * i;
    uint size = bits & 0x7FFFu;
    uint wide = size < 0x400u ? floatBitsToUint(float(size) / 16777216.0)
        : (size << 13) + (size >= 0x7C00u ? 0x70000000u : 0x38000000u);
    result[i] = uintBitsToFloat(wide | (bits & 0x8000u) << 16);
}
return result;";
