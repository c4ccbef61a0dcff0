// Functions that only Metal lacks.

#define FOR_METAL(vec, ivec, uvec) \
    vec radians_(vec angle) { return angle * 0.017453292519943295; } \
    vec degrees_(vec angle) { return angle * 57.29577951308232; } \
    ivec sign_(ivec x) { return clamp(x, -1, 1); } \
    ivec findLSB_(uvec x) { return findMSB(x & -x); } \
    ivec findLSB_(ivec x) { return findLSB_(uvec(x)); } \
    ivec findMSB_(ivec x) { return findMSB(uvec(x ^ (x >> 31u))); }
FOR_METAL(float, int, uint)
FOR_METAL(vec2, ivec2, uvec2)
FOR_METAL(vec3, ivec3, uvec3)
FOR_METAL(vec4, ivec4, uvec4)
