// The targets' own remainders truncate.

#define MOD(vec, divisor) vec mod_(vec x, divisor y) { return x - y * floor(x / y); }
MOD(float, float)
MOD(vec2, vec2)
MOD(vec3, vec3)
MOD(vec4, vec4)
MOD(vec2, float)
MOD(vec3, float)
MOD(vec4, float)
