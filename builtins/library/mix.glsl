// FXC has no `select`, and old versions of GLSL only mix floats.

#define MIX_BY_FLAGS(scalar, two, three, four) \
    scalar mix_(scalar a, scalar b, bool is_b) { return is_b ? b : a; } \
    two mix_(two a, two b, bvec2 is_b) { return two(is_b.x ? b.x : a.x, is_b.y ? b.y : a.y); } \
    three mix_(three a, three b, bvec3 is_b) { return three(is_b.x ? b.x : a.x, is_b.y ? b.y : a.y, is_b.z ? b.z : a.z); } \
    four mix_(four a, four b, bvec4 is_b) { \
        return four(is_b.x ? b.x : a.x, is_b.y ? b.y : a.y, is_b.z ? b.z : a.z, is_b.w ? b.w : a.w); \
    }
MIX_BY_FLAGS(float, vec2, vec3, vec4)
MIX_BY_FLAGS(int, ivec2, ivec3, ivec4)
MIX_BY_FLAGS(uint, uvec2, uvec3, uvec4)
MIX_BY_FLAGS(bool, bvec2, bvec3, bvec4)
