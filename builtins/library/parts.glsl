// Functions that give a number in two parts. `below` and `same` compare component by component.

#define WITH_OUT_PARAMETERS(vec, ivec, uvec, below, same) \
    vec modf_(vec x, out vec whole) { \
        whole = trunc(x); \
        return mix(x - whole, vec(0.0), same(x, whole)); \
    } \
    vec frexp_(vec x, out ivec exponent) { \
        uvec bits = floatBitsToUint(x); \
        ivec biased = ivec(bits >> 23u & 0xFFu); \
        exponent = mix(biased - 126, ivec(0), same(biased, ivec(0))); \
        return mix(uintBitsToFloat(bits & 0x807FFFFFu | 0x3F000000u), x, same(biased, ivec(0))); \
    } \
    uvec uaddCarry_(uvec x, uvec y, out uvec carry) { \
        carry = uvec(below(x + y, x)); \
        return x + y; \
    } \
    uvec usubBorrow_(uvec x, uvec y, out uvec borrow) { \
        borrow = uvec(below(x, y)); \
        return x - y; \
    } \
    uvec high_product(uvec x, uvec y) { \
        uvec first = (x >> 16u) * (y & 0xFFFFu) + ((x & 0xFFFFu) * (y & 0xFFFFu) >> 16u); \
        uvec second = (x & 0xFFFFu) * (y >> 16u) + (first & 0xFFFFu); \
        return (x >> 16u) * (y >> 16u) + (first >> 16u) + (second >> 16u); \
    } \
    void umulExtended_(uvec x, uvec y, out uvec high, out uvec low) { \
        high = high_product(x, y); \
        low = x * y; \
    } \
    void imulExtended_(ivec x, ivec y, out ivec high, out ivec low) { \
        high = ivec(high_product(uvec(x), uvec(y)) - uvec(x >> 31u & y) - uvec(y >> 31u & x)); \
        low = ivec(uvec(x) * uvec(y)); \
    }
#define IS_BELOW(x, y) (x < y)
#define IS_SAME(x, y) (x == y)
WITH_OUT_PARAMETERS(float, int, uint, IS_BELOW, IS_SAME)
WITH_OUT_PARAMETERS(vec2, ivec2, uvec2, lessThan, equal)
WITH_OUT_PARAMETERS(vec3, ivec3, uvec3, lessThan, equal)
WITH_OUT_PARAMETERS(vec4, ivec4, uvec4, lessThan, equal)
