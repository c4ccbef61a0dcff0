// Functions that HLSL lacks. No shift is by 32, which would be one by 0.

#define BIT_FIELDS(vec, scalar) \
    vec bitfieldExtract_(vec value, int offset, int bits) { \
        return bits == 0 ? vec(0) : value << (32 - offset - bits) >> (32 - bits); \
    } \
    vec bitfieldInsert_(vec base, vec insert, int offset, int bits) { \
        scalar mask = scalar(bits == 0 ? 0u : 0xffffffffu >> (32 - bits) << offset); \
        return base & ~mask | insert << offset & mask; \
    }
BIT_FIELDS(int, int)
BIT_FIELDS(ivec2, int)
BIT_FIELDS(ivec3, int)
BIT_FIELDS(ivec4, int)
BIT_FIELDS(uint, uint)
BIT_FIELDS(uvec2, uint)
BIT_FIELDS(uvec3, uint)
BIT_FIELDS(uvec4, uint)
