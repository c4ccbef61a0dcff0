// No target inverts a matrix.

mat2 inverse_(mat2 m) {
    return mat2(vec2(m[1].y, -m[0].y), vec2(-m[1].x, m[0].x)) * (1.0 / determinant(m));
}

mat3 inverse_(mat3 m) {
    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant(m));
}

// The rows of the adjugate, from the cross products of the columns' upper parts.
mat4 inverse_(mat4 m) {
    vec3 s = cross(m[0].xyz, m[1].xyz);
    vec3 t = cross(m[2].xyz, m[3].xyz);
    vec3 u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    vec3 v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    mat4 rows = mat4(
        vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
        vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
        vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
        vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)));
    return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));
}
