// Functions that HLSL lacks.

#define HYPERBOLIC_INVERSES(vec) \
    vec asinh_(vec x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.0)); } \
    vec acosh_(vec x) { return log(x + sqrt(x * x - 1.0)); } \
    vec atanh_(vec x) { return 0.5 * log((1.0 + x) / (1.0 - x)); }
HYPERBOLIC_INVERSES(float)
HYPERBOLIC_INVERSES(vec2)
HYPERBOLIC_INVERSES(vec3)
HYPERBOLIC_INVERSES(vec4)
