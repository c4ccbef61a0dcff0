//! Numbers of 8, 16 and 64 bits.

use super::{for_vulkan, kernel};
use crate::outputs::case::Case;
use chamfer::Code;

const SIZED: &str = "EXT_shader_explicit_arithmetic_types";

fn computing(members: &str, statements: &str) -> Case {
    kernel(&[SIZED], members, statements)
}

#[test]
fn they_keep_their_bytes_in_a_buffer() {
    computing("uint8_t a; f16vec3 h; int16_t s; u64vec2 l;", "a = uint8_t(200); h = f16vec3(1.5); l.x = 1ul << 63;")
        .has(&[
            "uchar a; char padding[7]; packed_half3 h; short s; ulong2 l;",
            "b.a = uchar(200);",
            "b.h = half3(half(1.5));",
            "b.l.x = ulong(9223372036854775808ul);",
        ]);
}

#[test]
fn what_cpp_promotes_is_converted_back() {
    computing("uint16_t u, w; bool less;", "less = u + w < ~u; u = u * w; w *= u;").has(&[
        "ushort(b.u + b.w) < ushort(~b.u)",
        "b.u = ushort(b.u * uint(b.w));",
        "b.w *= uint(b.u);",
    ]);
}

#[test]
fn a_shift_counts_in_the_width_of_what_it_shifts() {
    computing("u8vec2 bytes; int n;", "bytes >>= n;").has(&["b.bytes >>= uchar2(uchar(b.n));"]);
}

#[test]
fn a_function_that_metal_lacks_for_them_is_computed_in_32_bits() {
    computing("float16_t h; bool is_nan;", "is_nan = isnan(h); h = mod(sqrt(h), h);")
        .has(&["as_type<uint>(float(b.h))", "b.h = half(mod(float(sqrt(b.h)), float(b.h)));"]);
}

#[test]
fn packing_keeps_the_bits() {
    computing("uint word; u8vec4 bytes; int64_t wide;", "bytes = unpack8(word); wide = sign(pack64(ivec2(word)));")
        .has(&["as_type<uchar4>(b.word)", "clamp(as_type<long>(int2(int(b.word))), long(-1), long(1))"]);
}

#[test]
fn an_array_in_std140_has_room_for_two_longs_but_no_type_for_halves() {
    let block =
        |member: &str| format!("#extension GL_{SIZED} : require\nlayout(binding = 0) uniform U {{ {member} }};");
    for_vulkan(&block("int64_t a[2];"), "vec4(a[1])").has(&["array<long2, 2> a;", "u.a[1].x"]);
    for_vulkan(&block("float16_t a[2];"), "vec4(a[1])").is_refused(Code::TargetLacksFeature, "as `a` does");
}

#[test]
fn doubles_and_wide_atomics_and_varyings_are_refused() {
    computing("double d; int64_t l;", "l = 1;").is_refused(Code::TargetLacksFeature, "the numbers in `B`");
    kernel(&[SIZED, "EXT_shader_atomic_int64"], "int64_t l;", "atomicAdd(l, 1l);")
        .is_refused(Code::TargetLacksFeature, "`atomicAdd`");
    for_vulkan(&format!("#extension GL_{SIZED} : require\nlayout(location = 0) flat in int64_t l;"), "vec4(l)")
        .is_refused(Code::TargetLacksFeature, "of 64 bits");
}
