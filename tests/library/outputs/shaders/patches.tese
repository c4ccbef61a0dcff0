#version 320 es
layout(quads, fractional_odd_spacing, cw, point_mode) in;
in vec3 smoothed[];
patch in vec4 middle[2];
patch in Shared { float size; } whole;
out gl_PerVertex { vec4 gl_Position; };
layout(location = 2) out Surface { vec3 normal; layout(location = 5) mat2 frame; float last; };

void main() {
    normal = smoothed[1] * gl_TessCoord * whole.size;
    gl_Position = gl_in[0].gl_Position + middle[1] * gl_TessLevelOuter[gl_PrimitiveID];
}
